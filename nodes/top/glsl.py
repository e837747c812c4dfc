"""The user's own shader as a node."""

from nodegraph.api import (
    Build,
    GraphError,
    Image,
    Interface,
    Node,
    expand,
    isf,
    isf_shader,
    operator,
    read_shader,
    shade,
    shader_interface,
    shadertoy,
)

from . import isf_node, shadertoy_node

_TEMPLATE = """\
uniform float time;
uniform float rings;  // 6 [1, 40] Rings across the frame.

vec4 source(vec2 uv) {
    vec2 p = (uv - 0.5) * uResolution / uResolution.y;
    return vec4(0.5 + 0.5 * cos(6.2832 * length(p) * rings - time + vec3(0.0, 0.7, 1.4)), 1.0);
}
"""


def _declare(node: Node) -> Interface:
    code, vertex = node.code, ""
    if isinstance(code, dict) and code.keys() <= {"pixel", "vertex"} and isf.is_isf(code.get("pixel", "")):
        code, vertex = code["pixel"], code.get("vertex", "")
    if isinstance(code, dict) and code.keys() == {"common", "pixel"}:
        return shadertoy_node.declare(shadertoy.read_with_common(code["common"], code["pixel"], node.includes))
    if not isinstance(code, str):
        raise GraphError("its 'code' must be text, or a table of 'pixel' and ISF's 'vertex' or Shadertoy's 'common'")
    if isf.is_isf(code):
        return isf_node.declare(isf_shader.read_isf(code, vertex, node.includes))
    if "mainImage" in code and shadertoy.is_shadertoy(listing := expand(code, node.includes)):
        return shadertoy_node.declare(shadertoy.read_shadertoy(listing))
    return shader_interface(read_shader(code, node.includes), node.wired)


@operator("glsl", category="code", declare=_declare, language="glsl", template=_TEMPLATE)
def glsl(node: Build) -> dict[str, Image]:
    """Your own GLSL: a source, colour map, warp or blend that fuses with its neighbours, or a whole fragment or
    compute shader in TouchDesigner's dialect, an ISF shader or a Shadertoy tab. Each uniform becomes a parameter."""
    if isinstance(node.interface.code, isf_shader.Isf):
        return {"out": isf_node.lower(node)}
    if isinstance(node.interface.code, shadertoy.Tab):
        return {"out": shadertoy_node.lower(node)}
    return shade(node, node.interface.code)
