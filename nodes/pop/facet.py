"""Sharp edges on a mesh."""

from nodegraph.api import Build, Points, geometry

from .declare import around, glsl_operator, incoming

_CORNERS = "void main() { for (int k = 0; k < 3; k++) corners[3 * PointIndex + k] = uint(3 * PointIndex + k); }"


@glsl_operator("pop.facet", "parts/pop/facet.glsl")
def facet(node: Build) -> Points:
    points = incoming(node)
    if not (faces := points.shapes.get("faces")):
        node.notice("its input has no faces, so it passes it on")
        return points
    routine, head, count = geometry.Routine(node), geometry.Code(), geometry.counted(node, 3 * faces.count)
    corners = routine.buffer("uint", faces.count, 3)
    routine.run(geometry.read_unit(_CORNERS), faces.count, {}, {"corners": corners})
    routine.finish(corners)
    head.reader("faces", faces.corners)
    kept = [name for name in points.names if name != "Seam" and not points[name].element.length]
    for name in kept:
        head.reader(f"shared_{name}", points[name])
    unit = around(
        "parts/pop/facet.glsl",
        *(f"out {points[name].element} {name};" for name in kept),
        "void inherit(int source) {",
        *(f"{name} = shared_{name}(source);" for name in kept),
        "}",
    )
    return geometry.each_point(
        node, Points(count, {}, {"faces": geometry.Shapes(corners, faces.count)}), unit, head=head
    )
