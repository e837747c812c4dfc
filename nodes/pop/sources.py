"""Where points come from: sheets, solids, lines and random clouds."""

from typing import Any

from nodegraph.api import Build, Expr, GraphError, Param, Points, Port, fn, geometry

from .declare import around, glsl_operator


def sheet_params(columns: int, rows: int) -> list[Param]:
    return [
        Param("columns", "int", columns, "Points across.", min=2, range=(2, 256)),
        Param("rows", "int", rows, "Points from bottom to top.", min=2, range=(2, 256)),
    ]


def sheet_faces(node: Build, columns: Any, rows: Any, sheets: Any = 1) -> dict[str, geometry.Shapes]:
    routine, count = geometry.Routine(node), node.formula(2 * (columns - 1) * (rows - 1) * sheets)
    corners = routine.buffer("uint", count, 3)
    routine.run("parts/pop/sheet_faces.glsl", count, {}, {"corners": corners}, {"columns": columns, "rows": rows})
    routine.finish(corners)
    return {"faces": geometry.Shapes(corners, count)}


def strand_edges(node: Build, points: Expr, strands: Any = 1) -> dict[str, geometry.Shapes]:
    routine, count = geometry.Routine(node), node.formula(fn.max(points - 1, 0) * strands)
    corners = routine.buffer("uint", count, 2)
    routine.run("parts/pop/strand_edges.glsl", count, {}, {"corners": corners}, {"points": points})
    routine.finish(corners)
    return {"edges": geometry.Shapes(corners, count)}


def sheet(node: Build, file: str, sheets: int = 1, **given: Any) -> Points:
    columns, rows = (given.get(name) or node.param(name) for name in ("columns", "rows"))
    count = geometry.counted(node, columns * rows * sheets)
    shapes = sheet_faces(node, columns, count // (columns * sheets), sheets)  # Through `count`, which holds the limit.
    return geometry.each_point(node, Points(count, {}, shapes), file, given)


@glsl_operator("pop.grid", "parts/pop/grid.glsl", inputs=(), params=sheet_params(20, 20))
def grid(node: Build) -> Points:
    return sheet(node, "parts/pop/grid.glsl")


@glsl_operator("pop.sphere", "parts/pop/sphere.glsl", inputs=(), params=sheet_params(49, 25))
def sphere(node: Build) -> Points:
    return sheet(node, "parts/pop/sphere.glsl")


@glsl_operator("pop.torus", "parts/pop/torus.glsl", inputs=(), params=sheet_params(65, 25))
def torus(node: Build) -> Points:
    return sheet(node, "parts/pop/torus.glsl")


@glsl_operator("pop.box", "parts/pop/box.glsl", inputs=(), params=sheet_params(2, 2))
def box(node: Build) -> Points:
    return sheet(node, "parts/pop/box.glsl", sheets=6)


@glsl_operator(
    "pop.line",
    "parts/pop/line.glsl",
    inputs=(),
    params=[Param("count", "int", 32, "How many points.", min=0, range=(1, 256))],
)
def line(node: Build) -> Points:
    count = geometry.counted(node, node.param("count"))
    return geometry.each_point(node, Points(count, {}, strand_edges(node, count)), "parts/pop/line.glsl")


@glsl_operator(
    "pop.scatter",
    "parts/pop/scatter.glsl",
    inputs=[Port("surface", "pop", "A mesh to cover, whose attributes the points take on.")],
    params=[Param("count", "int", 2000, "How many points.", min=0, range=(1, 100_000))],
)
def scatter(node: Build) -> Points:
    count = geometry.counted(node, node.param("count"))
    if surface := node.input():
        return _scattered_over(node, surface, count)
    return geometry.each_point(node, Points(count), "parts/pop/scatter.glsl")


def _scattered_over(node: Build, surface: Points, count: Expr) -> Points:
    if not (faces := surface.shapes.get("faces")):
        raise GraphError("its input has no faces to scatter points over")
    routine = geometry.Routine(node)
    largest, shares = routine.buffer("uint", 1, cleared=True), routine.buffer("uint", faces.count)
    reads = {"P": surface["P"], "Alive": surface.attributes.get("Alive"), "faces": faces.corners, "largest": largest}
    for result in (largest, shares):
        routine.run("parts/pop/face_areas.glsl", faces.count, reads, {"result": result}, {"sharing": result is shares})
    routine.finish(tickets := routine.prefix_sums(shares, faces.count))

    head, declarations, lines = geometry.Code(), [], []
    head.reader("tickets", tickets)
    head.reader("faces", faces.corners)
    for name in surface.names:
        if not (element := surface[name].element).length:
            head.reader(at := f"surface_{name}", surface[name])
            mixed = " + ".join(f"{at}(corners.{k}) * shares.{k}" for k in "xyz")
            mixed = f"{at}(corners.x)" if element.type[0] in "iu" else mixed
            declarations.append(f"out {element} {name};")
            lines.append(f"{name} = {mixed};" + (" N *= inversesqrt(max(dot(N, N), 1e-30));" if name == "N" else ""))
    unit = around(
        "parts/pop/scatter_faces.glsl", *declarations, "void blend(ivec3 corners, vec3 shares) {", *lines, "}"
    )
    points = Points(node.formula(count * (faces.count > 0)))
    return geometry.each_point(node, points, unit, {"face_count": faces.count}, head=head)
