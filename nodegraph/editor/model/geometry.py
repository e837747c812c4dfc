"""Points, rectangles and the curves of wires. y points down, as on the screen."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple


class Point(NamedTuple):
    x: float
    y: float

    def __add__(self, other: Sequence[float]) -> "Point":  # type: ignore[override]
        return Point(self.x + other[0], self.y + other[1])

    def __sub__(self, other: Sequence[float]) -> "Point":
        return Point(self.x - other[0], self.y - other[1])

    def __mul__(self, factor: float) -> "Point":  # type: ignore[override]
        return Point(self.x * factor, self.y * factor)

    def __truediv__(self, divisor: float) -> "Point":
        return Point(self.x / divisor, self.y / divisor)

    def snapped(self, step: float = 1) -> "Point":
        return Point(round(self.x / step) * step, round(self.y / step) * step)


ORIGIN = Point(0, 0)


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, corner: Sequence[float], size: Sequence[float]) -> "Rect":
        return cls(corner[0], corner[1], corner[0] + size[0], corner[1] + size[1])

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Rect":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def union(cls, rects: Iterable["Rect"]) -> "Rect":
        return cls.around(corner for rect in rects for corner in (rect.start, rect.end))

    @property
    def start(self) -> Point:
        return Point(self.left, self.top)

    @property
    def end(self) -> Point:
        return Point(self.right, self.bottom)

    @property
    def size(self) -> Point:
        return Point(self.right - self.left, self.bottom - self.top)

    @property
    def center(self) -> Point:
        return (self.start + self.end) / 2

    def grown(self, margin: float) -> "Rect":
        return Rect(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def holds(self, point: Sequence[float]) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def meets(self, other: "Rect") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def fitted(self, size: Sequence[float]) -> "Rect":
        """The largest rectangle of that shape, centred in this one."""
        inner = Point(*size) * min(self.size.x / size[0], self.size.y / size[1])
        return Rect.at(self.center - inner / 2, inner)


Curve = tuple[Point, Point, Point, Point]


def wire_curve(start: Point, end: Point) -> Curve:
    """A cubic that leaves and arrives heading right, and swings wider when it has to double back."""
    reach = min(max(abs(end.x - start.x) / 2, abs(end.y - start.y) / 4, 24), 200)
    return start, start + Point(reach, 0), end - Point(reach, 0), end


def along(curve: Curve, steps: int) -> list[Point]:
    a, b, c, d = curve
    fractions = [step / steps for step in range(steps + 1)]
    return [a * (1 - t) ** 3 + b * (3 * t * (1 - t) ** 2) + c * (3 * t * t * (1 - t)) + d * t**3 for t in fractions]


def distance_to_curve(point: Point, curve: Curve) -> float:
    return min(_distance_to_segment(point, *segment) for segment in pairwise(along(curve, 16)))


def _distance_to_segment(point: Point, start: Point, end: Point) -> float:
    span, offset = end - start, point - start
    fraction = (span.x * offset.x + span.y * offset.y) / (span.x**2 + span.y**2 or 1)
    return math.dist(point, start + span * min(max(fraction, 0), 1))
