"""Pictures of things that have no camera: bare points in a render, thumbnails and the viewer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...lang.expr import Expr, as_expr, fn
from ..stages import Image, Number, Signal
from .drawing import Scene
from .points import Points, Shapes
from .pointwise import Routine, each_point
from .scene import (
    IDENTITY,
    Camera,
    Environment,
    Environments,
    Geometry,
    Materials,
    Shape,
    Vector,
    matrix,
    orbiting,
    square,
)

if TYPE_CHECKING:
    from ..build import Build

ORBIT = ("orbit.azimuth", "orbit.elevation", "orbit.zoom")  # The feeds that turn the viewer; zoom is in doublings.


def framing(node: "Build", shapes: Sequence[tuple[Expr, Shape]], orbit: Sequence[Any] = (0, 0, 0)) -> Camera:
    """A camera that holds still on things about a unit across, and follows only those far larger, smaller or away."""
    extents = []
    for when, shape in shapes:
        points, routine = shape.instances or shape.points, Routine(node)
        extent = routine.buffer("vec4", 1)
        reads = {"P": points["P"], "Alive": points.attributes.get("Alive")}
        routine.run("parts/pop/extent.glsl", 1, reads, {"extent": extent}, {"count": points.count})
        routine.finish(extent)
        extents.append((when, extent, shape.place))
    *target, away = node.call(_framed, extents, returns=tuple(Number() for _ in range(4)))
    place = matrix(node, orbiting, IDENTITY, target, 25 + orbit[0], 18 + orbit[1], away * 2 ** -as_expr(orbit[2]), 0)
    return Camera(place, near=away / 100, far=away * 1000)


def _framed(extents: list[tuple[float, np.ndarray, Vector]]) -> list[float]:
    shown = [(extent[0].astype(float), square(place)) for when, extent, place in extents if when and extent[0, 3] > 0]
    if not shown:
        return [0.0, 0.0, 0.0, 2.6]
    centres = np.array([place[:3] @ [*extent[:3], 1] for extent, place in shown])
    centre = centres.mean(axis=0)
    radii = [extent[3] * np.abs(np.linalg.norm(place[:3, :3], axis=0)).max() for extent, place in shown]
    radius = max(np.max(radii + np.linalg.norm(centres - centre, axis=1)), 1e-9)
    scale = float(np.clip(1, radius / 0.55, radius / 0.15))
    target = centre * max(1 - 0.3 * scale / max(float(np.linalg.norm(centre)), 1e-30), 0)
    return [*target.tolist(), 2.6 * scale]


def preview(node: "Build", signal: Signal, side: int | None) -> Image:
    environment = Environment()
    if isinstance(signal, Environments):
        environment = signal.chosen(node, environment)
    if isinstance(signal, Geometry):
        shapes = signal.items
    elif isinstance(signal, Points):
        shapes = [(as_expr(1), Shape(signal))]
    else:
        shapes = [(as_expr(1), Shape(_ball(node), [signal] if isinstance(signal, Materials) else []))]
    camera = framing(node, shapes, [node.feed(name) for name in ORBIT] if side is None else (0, 0, 0))
    width, height = node.scope.root.size
    scale = 1 if side is None else side / fn.max(width, height)
    size = [node.formula(length * scale) for length in (width, height)]
    return Scene(node, shapes, camera, size, environment=environment).color((0.07, 0.07, 0.08, 1))


def _ball(node: "Build") -> Points:
    """Something to show a material on."""
    sheet, routine = {"columns": 33, "rows": 17}, Routine(node)
    faces = Shapes(routine.buffer("uint", 2 * 32 * 16, 3), as_expr(2 * 32 * 16))
    routine.run("parts/pop/sheet_faces.glsl", faces.count, {}, {"corners": faces.corners}, sheet)
    routine.finish(faces.corners)
    points = Points(as_expr(33 * 17), {}, {"faces": faces})
    return each_point(node, points, "parts/pop/sphere.glsl", sheet | {"radius": 0.7})
