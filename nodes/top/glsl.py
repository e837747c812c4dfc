"""The user's own shader as a node."""

from nodegraph.api import Build, GraphError, Image, Interface, Node, operator, read_shader, shade, shader_interface

_TEMPLATE = """\
uniform float time;
uniform float rings;  // 6 [1, 40] Rings across the frame.

vec4 source(vec2 uv) {
    vec2 p = (uv - 0.5) * uResolution / uResolution.y;
    return vec4(0.5 + 0.5 * cos(6.2832 * length(p) * rings - time + vec3(0.0, 0.7, 1.4)), 1.0);
}
"""


def _declare(node: Node) -> Interface:
    if not isinstance(code := node.code, str):
        raise GraphError("its 'code' must be text")
    return shader_interface(read_shader(code, node.includes), node.wired)


@operator("glsl", category="code", declare=_declare, language="glsl", template=_TEMPLATE)
def glsl(node: Build) -> dict[str, Image]:
    """Your own GLSL: a source, colour map, warp or blend that fuses with its neighbours, or a whole fragment or
    compute shader in TouchDesigner's dialect. Each uniform becomes a parameter."""
    return shade(node, node.interface.code)
