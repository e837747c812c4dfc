"""The edge of what several filled shapes cover together, with no edges left where they overlap."""

from typing import NamedTuple

import numpy as np

from nodegraph.api import limits

CROSSINGS = limits.Limit(20_000, "crossings in a drawing's outlines")
GRID = 2**28  # Clipper works in integers.
LONGEST_MITER = 20


class Shape(NamedTuple):
    rings: list[np.ndarray]
    rule: str = ""  # SVG's `nonzero` or `evenodd`. With none, the rings are the figure just as they are drawn.


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a.real * b.imag - a.imag * b.real


def united(shapes: list[Shape], gap: float) -> list[np.ndarray]:
    """Shapes within -1..1 as rings that do not cross. Those that lie within `gap` of each other are joined."""
    import pyclipper

    def filled(paths: list, rule: str) -> list:
        return pyclipper.SimplifyPolygons(paths, pyclipper.PFT_EVENODD if rule == "evenodd" else pyclipper.PFT_NONZERO)

    CROSSINGS.check(_crossings([ring for shape in shapes for ring in shape.rings]))
    whole = [
        ([(ring[:, None].view(float) * GRID).round().astype(int) for ring in rings], rule) for rings, rule in shapes
    ]
    paths = filled([path for shape in whole for path in filled(*shape)], "nonzero")
    # A curve that two shapes share is flattened twice, which would leave a crack between them.
    for growth in (gap, -gap) if len(shapes) > 1 and paths else ():
        offset = pyclipper.PyclipperOffset(LONGEST_MITER)
        offset.AddPaths(paths, pyclipper.JT_MITER, pyclipper.ET_CLOSEDPOLYGON)
        paths = offset.Execute(growth * GRID)
    return [np.array(path) @ [1, 1j] / GRID for path in paths]


def _crossings(rings: list[np.ndarray]) -> int:
    """Uniting takes time and memory for each, so they are counted first."""
    starts, ends = np.concatenate(rings), np.concatenate([np.roll(ring, -1) for ring in rings])
    (left, low), (right, high) = (
        [f(starts.real, ends.real), f(starts.imag, ends.imag)] for f in (np.minimum, np.maximum)
    )
    count = 0
    for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
        near = (left <= right[index]) & (right >= left[index]) & (low <= high[index]) & (high >= low[index])
        a, b = starts[near] - start, ends[near] - start
        edge = end - start
        count += int(((cross(edge, a) * cross(edge, b) < 0) & (cross(b - a, a) * cross(b - a, a - edge) < 0)).sum())
        if count > 2 * CROSSINGS.most:
            break
    return count // 2 + count % 2
