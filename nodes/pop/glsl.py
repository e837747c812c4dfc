"""The user's own compute shader over points."""

import re

from nodegraph.api import (
    Build,
    GraphError,
    Interface,
    Listing,
    Node,
    Points,
    Port,
    ShaderError,
    geometry,
    operator,
    shader_interface,
)

from .declare import POINTS_OUT

_INPUTS = [Port("points", "pop", "The points to change, then any others to read.", many=True)]
_TEMPLATE = """\
uniform float time;
uniform float height;  // 0.1 [0, 0.5] How high the ripples are.

void main() {
    uint id = TDIndex();
    vec3 p = TDIn_P(0, id);
    P[id] = p + vec3(0.0, 0.0, height * sin(20.0 * length(p.xy) - 3.0 * time));
}
"""


def _declare(node: Node) -> Interface:
    if not isinstance(code := node.code, str):
        raise GraphError("its 'code' must be text")
    found = shader_interface(unit := geometry.read_unit(code, node.includes))
    return Interface([*_INPUTS, *found.inputs], POINTS_OUT, found.params, found.help, unit, unset=found.unset)


@operator("pop.glsl", inputs=_INPUTS, outputs=POINTS_OUT, declare=_declare, language="glsl", template=_TEMPLATE)
def glsl(node: Build) -> Points:
    """Your own GLSL for each point: void point(), where attributes are variables, or a void main() in TouchDesigner's
    dialect, which can read any point of any input. Uniforms become parameters, and 'out float Heat;' an attribute."""
    unit: geometry.Unit = node.interface.code
    clouds = [points or geometry.no_points(node) for points in node.inputs() or [None]]
    points, head = clouds[0], _random_access(unit, clouds)
    if unit.kind == "point":
        return geometry.each_point(node, points, unit, head=head if head.parts else None)

    own = geometry.declared(unit, points)
    types = {name: type for name, (type, _) in (geometry.STANDARD | own).items()}
    types |= {name: buffer.element.type for name, buffer in points.attributes.items()}
    indexed = {name: _indices(unit, name) for name in types if not unit.declarations_of(name)}
    written = [name for name in types if indexed.get(name) or name in own]
    for name in written:
        if name in points and points[name].element.length:
            raise ShaderError(f"'{name}' is an array, which can only be read: use TDIn_{name}(0, i, k)")
    if all(_is_own_index(unit, index) for name in written for index in indexed.get(name, ())):
        # Then an output can be a plain variable, which is quicker, and lets the next operator fuse.
        text = re.sub(rf"(?<![\w.])({'|'.join(written) or '(?!)'})[ \t]*\[[^\]\n]*\]", r"\1", unit.body.text)
        return geometry.each_point(
            node, points, unit, head=head, body=Listing(text, unit.body.origins), written=written
        )

    # It writes to other points, so every output must hold its input before any thread starts.
    routine = geometry.Routine(node)
    routine.stage.attributes = points.names
    outputs = {name: routine.buffer(types[name], points.count) for name in written}
    for name, buffer in outputs.items():
        first = own[name][1] if name in own else geometry.default(name, types[name])
        value = "old(PointIndex)" if name in points else f"{types[name]}({first})"
        copy = geometry.read_unit(f"void main() {{ copy[PointIndex] = {value}; }}")
        routine.run(copy, points.count, {"old": points[name]} if name in points else {}, {"copy": buffer})
    routine.run(unit, points.count, {}, outputs, head=head)
    routine.finish(*outputs.values())
    return points.having(outputs)


def _indices(unit: geometry.Unit, name: str) -> list[str]:
    """What stands in the brackets after each use of a name."""
    openings = [place + 1 for place in unit.mentions(name) if unit.texts[place + 1] == "["]
    return ["".join(unit.texts[opening + 1 : unit.closing(opening)]) for opening in openings]


def _is_own_index(unit: geometry.Unit, index: str) -> bool:
    """Whether it is TDIndex(), or a variable that only ever holds that."""
    if re.fullmatch(own := r"TDIndex\(\)|u?int\(TDIndex\(\)\)", index):
        return True
    if not index.isidentifier() or unit.declarations_of(index) != 1 or unit.assignments(index) != 1:
        return False
    after = "".join(unit.texts[unit.mentions(index)[0] + 1 :][:10])
    return bool(re.match(f"=({own});", after))


def _random_access(unit: geometry.Unit, clouds: list[Points]) -> geometry.Code:
    """Define the `TDIn_` functions that a shader calls, and their kin. A read past the end gives 0."""
    code = geometry.Code()
    names = sorted(
        {m[1] for word in unit.words - unit.own if (m := re.fullmatch(r"(?:TDIn_|cTDArraySize_)(\w+)", word))}
    )
    if names or "TDInputNumPoints" in unit.words:
        code.uniform("uint", "ng_counts", [points.count for points in clouds], len(clouds))
        code.add(f"uint TDInputNumPoints(uint source) {{ return source < {len(clouds)}u ? ng_counts[source] : 0u; }}")
        code.add("uint TDInputNumPoints() { return ng_counts[0]; }")
    for name in names:
        calls = [unit.texts[i + 2] for i, text in enumerate(unit.texts) if text == f"TDIn_{name}"]
        named = {
            0 if first == ")" else int(first.rstrip("uU")) for first in calls if re.fullmatch(r"\)|\d+[uU]?", first)
        }
        for source in sorted(named):
            if source >= len(clouds):
                raise GraphError(f"TDIn_{name} reads input {source}, which is not wired")
            if name not in clouds[source]:
                raise GraphError(f"input {source}: " * (len(clouds) > 1) + clouds[source].lacks(name))
        element = next((points for points in clouds if name in points), clouds[0])[name].element
        type, cases = element.type, []
        for source, points in enumerate(clouds):
            if name in points and points[name].element == element:
                code.reader(reader := f"ng_input{source}_{name}", points[name])
                place = f", int(min(k, {element.length - 1}u))" * bool(element.length)
                cases.append(f"if (source == {source}u && i < ng_counts[{source}]) return {reader}(int(i){place});")
            elif source in named:
                raise GraphError(f"'{name}' is a {element} on one input and a {points[name].element} on another")
        code.add(
            f"const uint cTDArraySize_{name} = {element.length or 1}u;",
            f"{type} TDIn_{name}(uint source, uint i, uint k) {{ {' '.join(cases)} return {type}(0); }}",
            f"{type} TDIn_{name}(uint source, uint i) {{ return TDIn_{name}(source, i, 0u); }}",
            f"{type} TDIn_{name}(uint source) {{ return TDIn_{name}(source, TDIndex(), 0u); }}",
            f"{type} TDIn_{name}() {{ return TDIn_{name}(0u); }}",
        )
    return code
