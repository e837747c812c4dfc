"""Operators that move, colour and join points."""

from itertools import accumulate

from nodegraph.api import Build, Const, Expr, GraphError, Param, Points, Port, geometry, operator

from .declare import POINTS_OUT, around, glsl_operator, incoming

# What pop.color can read beside attributes, as GLSL.
_MEASURES = {
    "speed": "length(PartVel)",
    "age": "(PartLifeSpan > 0.0 ? PartAge / PartLifeSpan : 0.0)",
    "index": "(float(PointIndex) / float(max(PointCount - 1, 1)))",
}


@glsl_operator("pop.transform", "parts/pop/transform.glsl")
def transform(node: Build) -> Points:
    return geometry.each_point(node, incoming(node), "parts/pop/transform.glsl")


@glsl_operator("pop.noise", "parts/pop/noise.glsl")
def noise(node: Build) -> Points:
    return geometry.each_point(node, incoming(node), "parts/pop/noise.glsl")


@glsl_operator(
    "pop.color",
    "parts/pop/color.glsl",
    params=[
        Param(
            "attribute",
            "text",
            "P.y",
            "An attribute, or one component of it. A vector gives its length. Or speed; or age or index, 0 to 1.",
        )
    ],
)
def color(node: Build) -> Points:
    """Colour points by looking an attribute up in a palette."""
    points = incoming(node)
    name, dot, component = node.constant("attribute").strip().partition(".")
    if name in _MEASURES and name not in points and not dot:
        value = _MEASURES[name]
    else:
        width = points[name].element.width
        if dot and (width == 1 or component not in (*"xyzw"[:width], *"rgba"[:width])):
            raise GraphError(f"'{name}' is a {points[name].element}, which has no component '{component}'")
        value = f"float({name}{dot}{component})" if dot or width == 1 else f"length(vec{width}({name}))"
    return geometry.each_point(node, points, around("parts/pop/color.glsl", f"#define VALUE ({value})"))


@glsl_operator("pop.normals", "parts/pop/normals.glsl")
def normals(node: Build) -> Points:
    points = incoming(node)
    if not (faces := points.shapes.get("faces")):
        node.notice("its input has no faces, so it passes it on")
        return points
    routine, head = geometry.Routine(node), geometry.Code()
    sums = routine.buffer("int", points.count, 3, cleared=True)
    reads = {"P": points["P"], "Seam": points.attributes.get("Seam"), "faces": faces.corners}
    routine.run("parts/pop/face_normals.glsl", faces.count, reads, {"sums": sums})
    routine.finish(sums)
    head.reader("sums", sums)
    return geometry.each_point(node, points, "parts/pop/normals.glsl", head=head)


@operator("pop.merge", inputs=[Port("points", "pop", "The sets of points, in order.", many=True)], outputs=POINTS_OUT)
def merge(node: Build) -> Points:
    """Join points, faces and edges into one set. Points that lack an attribute get its default; arrays are dropped."""
    clouds: list[Points] = [points for points in node.inputs() if points]
    if len(clouds) < 2:
        return clouds[0] if clouds else geometry.no_points(node)
    starts = _starts(node, [points.count for points in clouds])
    routine, total = geometry.Routine(node), geometry.counted(node, starts[-1])
    types = geometry.common_attributes(clouds)
    joined = {name: routine.buffer(type, total) for name, type in types.items()}
    for points, start in zip(clouds, starts, strict=False):
        for name, type in types.items():
            value = "part(PointIndex)" if name in points else geometry.default(name, type)
            unit = geometry.read_unit(f"uniform int first;\nvoid main() {{ joined[first + PointIndex] = {value}; }}")
            reads = {"part": points[name]} if name in points else {}
            routine.run(unit, points.count, reads, {"joined": joined[name]}, {"first": start})
    routine.finish(*joined.values())
    kinds = [kind for kind in geometry.SHAPES if any(kind in points.shapes for points in clouds)]
    return Points(total, joined, {kind: _joined_shapes(node, kind, clouds, starts) for kind in kinds})


def _starts(node: Build, counts: list[Expr]) -> list[Expr]:
    return list(accumulate([Const(0.0), *counts], lambda total, count: node.formula(total + count)))


def _joined_shapes(node: Build, kind: str, clouds: list[Points], offsets: list[Expr]) -> geometry.Shapes:
    parts = [(points.shapes[kind], at) for points, at in zip(clouds, offsets, strict=False) if kind in points.shapes]
    starts, routine = _starts(node, [shapes.count for shapes, _ in parts]), geometry.Routine(node)
    joined = routine.buffer("uint", starts[-1], geometry.SHAPES[kind])
    unit = around("parts/pop/join_shapes.glsl", f"const int CORNERS = {geometry.SHAPES[kind]};")
    for (shapes, offset), first in zip(parts, starts, strict=False):
        routine.run(
            unit, shapes.count, {"corners": shapes.corners}, {"joined": joined}, {"first": first, "offset": offset}
        )
    routine.finish(joined)
    return geometry.Shapes(joined, starts[-1])
