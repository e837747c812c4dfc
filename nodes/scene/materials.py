"""Materials. The built-in ones are written in the same GLSL as a user's."""

from collections.abc import Mapping
from dataclasses import replace

from nodegraph.api import (
    Build,
    GraphError,
    Interface,
    Node,
    Operator,
    Param,
    Port,
    ShaderError,
    geometry,
    operator,
    shader_interface,
    unknown,
)

_OUT = (Port("out", "scene.material"),)
_PLAIN_VERTEX = "void main() {\n    gl_Position = TDWorldToProj(TDDeform(P));\n}\n"
_TEMPLATE = {
    "vertex": "out vec3 normal;\n\nvoid main() {\n    normal = TDDeformNorm(N);\n"
    "    gl_Position = TDWorldToProj(TDDeform(P));\n}\n",
    "pixel": "uniform float stripes;  // 8 [0, 40] Stripes across the surface.\nin vec3 normal;\nout vec4 color;\n\n"
    "void main() {\n    float band = 0.7 + 0.3 * step(0.5, fract(iUV.x * stripes));\n"
    "    color = vec4((normalize(normal) * 0.5 + 0.5) * band, 1.0);\n}\n",
}


def _blending(default: str) -> list[Param]:
    help = "Solid hides what is behind it and casts shadows; over is see-through; add is light."
    return [
        Param("blend", "menu", default, help, options=("solid", "over", "add"), group="Blending"),
        Param("depth_test", "bool", True, "Let solid things in front of it hide it.", group="Blending"),
    ]


def _material(node: Build, vertex: geometry.Unit, pixel: geometry.Unit, **more: bool) -> geometry.Materials:
    wired = {f"has_{port.name}": node.input(port.name) is not None for port in node.interface.inputs}
    given = {name: value for name, value in wired.items() if name not in node.interface.by_name}
    extend = "hold" if more.get("is_sprite") else "repeat"
    stages = [geometry.supplied(node, unit, given, "mipmap", extend) for unit in (vertex, pixel)]
    blend = node.constant("blend")
    rules = geometry.Rules("add" if blend == "add" else "over", node.constant("depth_test"), blend == "solid")
    return geometry.Materials.of(geometry.Material(stages[0], stages[1], rules, node.output(0).stage, **more))


def _built_in(name: str, vertex: str, blend: str) -> Operator:
    def units() -> list[geometry.Unit]:
        return [geometry.library_unit(f"parts/scene/{file}.glsl") for file in (vertex, name)]

    def describe() -> Interface:
        first, second = map(shader_interface, units())
        params = [param for param in (*first.params, *second.params) if param.help]
        return Interface(second.inputs, _OUT, [*params, *_blending(blend)], second.help)

    def lower(node: Build) -> geometry.Materials:
        is_sprite = name == "sprite"
        return _material(node, *units(), is_sprite=is_sprite, is_round=not (is_sprite and node.input()))

    return Operator(f"scene.{name}", "scene", describe, lower)


constant = _built_in("constant", "mesh_vertex", "solid")
lit = _built_in("lit", "mesh_vertex", "solid")
sprite = _built_in("sprite", "sprite_vertex", "over")


def _read_stage(node: Node, code: Mapping[str, str], stage: str) -> geometry.Unit:
    try:
        unit = geometry.read_unit(code.get(stage) or _PLAIN_VERTEX, node.includes)
        if unit.kind != "main":
            raise ShaderError("it must define void main()")
        if stage == "pixel" and [found.type for found in unit.outputs[:1]] != ["vec4"]:
            raise ShaderError("it has no output: declare one, as in 'out vec4 color;'")
    except ShaderError as error:
        raise ShaderError(f"in the {stage} shader: {error.cause}", line=error.line) from None
    return unit


def _declare(node: Node) -> Interface:
    code = {"pixel": node.code} if isinstance(node.code, str) else node.code
    for stage, text in code.items():
        if stage not in _TEMPLATE or not isinstance(text, str):
            raise GraphError(f"in its 'code': {unknown('text', stage, _TEMPLATE)}")
    units = [_read_stage(node, code, stage) for stage in _TEMPLATE]
    found = [shader_interface(unit) for unit in units]
    inputs = {port.name: port for interface in found for port in interface.inputs}
    params: dict[str, Param] = {}
    for param in (*found[0].params, *found[1].params):
        # Of a uniform that both stages declare, the one with a comment counts.
        if param.name not in params or params[param.name] == Param(param.name, param.type):
            params[param.name] = param
    if taken := params.keys() & {"blend", "depth_test"}:
        raise ShaderError(f"a uniform cannot be called '{taken.pop()}', which is a parameter of every material")
    params |= {param.name: param for param in _blending("solid")}
    return replace(glsl.interface, inputs=list(inputs.values()), params=list(params.values()), code=units)


@operator("scene.glsl", outputs=_OUT, params=_blending("solid"), declare=_declare, language="glsl", template=_TEMPLATE)
def glsl(node: Build) -> geometry.Materials:
    """Your own material: a vertex and a pixel shader in TouchDesigner's dialect, with P, N, iUV, TDDeform and
    TDWorldToProj. Uniforms become parameters, and samplers inputs. It draws faces, edges and points alike."""
    return _material(node, *node.interface.code)
