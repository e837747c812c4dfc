"""A drawing as a figure: closed rings of complex points, filled by the even-odd rule, within -1..1."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np

from nodegraph.api import GraphError, limits

from .filling import Shape, cross, united

SEGMENTS = limits.Limit(8192, "segments in an outline")
MATCHING_SAMPLES = 256


def nearest_on(points: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    edges = ends - starts
    along = ((points - starts) * edges.conjugate()).real / np.maximum(np.abs(edges) ** 2, 1e-30)
    return starts + edges * np.clip(along, 0, 1)


def area(ring: np.ndarray) -> float:
    return float(cross(ring, np.roll(ring, -1)).sum() / 2)


def simplified(ring: np.ndarray, tolerance: float) -> np.ndarray:
    """Douglas and Peucker's method, which keeps every corner."""
    closed = np.append(ring, ring[0])
    kept, spans = [0], [(0, len(ring))]
    while spans:
        first, last = spans.pop()
        between = closed[first + 1 : last]
        strays = np.abs(between - nearest_on(between, closed[first], closed[last]))
        if strays.max(initial=0) > tolerance:
            kept.append(middle := first + 1 + int(strays.argmax()))
            SEGMENTS.check(len(kept))
            spans += [(first, middle), (middle, last)]
    return ring[sorted(kept)]


def stations(ring: np.ndarray) -> np.ndarray:
    """How far round the ring each point is, from 0 up to 1."""
    lengths = np.cumsum(np.abs(np.roll(ring, -1) - ring))
    return np.append(0, lengths[:-1]) / lengths[-1]


def walk(ring: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return np.interp(shares, stations(ring), ring, period=1)


@dataclass
class Outline:
    rings: list[np.ndarray]

    @classmethod
    def fit(cls, shapes: list[Shape], samples: int, tolerance: float) -> "Outline":
        """Centre the drawing and scale its longer side to -1..1. `samples` redraws each ring in even steps."""
        shapes = [Shape([ring for ring in rings if len(np.unique(ring)) >= 3], rule) for rings, rule in shapes]
        points = np.concatenate([ring for shape in shapes for ring in shape.rings] or [np.zeros(1)])
        low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
        center, half = (low + high) / 2, max((high - low).real, (high - low).imag) / 2

        def reduced(rings: Iterable[np.ndarray]) -> list[np.ndarray]:
            return [ring for ring in (simplified(ring, tolerance) for ring in rings) if len(ring) >= 3]

        shapes = [Shape(reduced((ring - center) / half for ring in rings), rule) for rings, rule in shapes]
        rings = [ring for shape in shapes for ring in shape.rings]
        if rings and shapes[0].rule:
            SEGMENTS.check(sum(map(len, rings)))
            rings = reduced(united([shape for shape in shapes if shape.rings], 2 * tolerance))
        if not rings:
            raise GraphError("the path needs three distinct points that are not in one line, from offset 0")
        SEGMENTS.check(sum(samples or len(ring) for ring in rings))
        rings.sort(key=lambda ring: -round(abs(area(ring)), 6))
        return cls([walk(ring, np.arange(samples) / samples) for ring in rings] if samples else rings)

    @cached_property
    def segments(self) -> tuple[np.ndarray, np.ndarray]:
        return np.concatenate(self.rings), np.concatenate([np.roll(ring, -1) for ring in self.rings])

    def depths(self, points: np.ndarray) -> np.ndarray:
        """How far inside each point is, or 0."""
        starts, ends = self.segments
        depths = np.zeros(len(points))
        for some in np.array_split(np.arange(len(points)), 1 + len(points) * len(starts) // 200_000):
            at = points[some, None]
            rising = ends.imag > at.imag
            crossed = ((starts.imag > at.imag) != rising) & ((cross(ends - starts, at - starts) > 0) == rising)
            inside = crossed.sum(axis=1) % 2 == 1
            depths[some[inside]] = np.abs(at[inside] - nearest_on(at[inside], starts, ends)).min(axis=1)
        return depths

    @cached_property
    def inradius(self) -> float:
        """The depth of the deepest point: a grid's best few, each refined by halving."""
        steps = np.linspace(-1, 1, 97)
        points = (steps + 1j * steps[:, None]).ravel()
        around = (steps[::24] + 1j * steps[::24, None]).ravel()
        best = points[np.argsort(self.depths(points))[-8:]]
        for reach in 0.5 ** np.arange(14) / 24:
            tries = best[:, None] + reach * around
            best = tries[np.arange(len(best)), self.depths(tries.ravel()).reshape(tries.shape).argmax(axis=1)]
        return max(float(self.depths(best).max()), 1e-4)

    @property
    def seen_from_center(self) -> bool:
        starts, ends = self.segments
        return len(self.rings) == 1 and bool((cross(starts, ends) * area(self.rings[0]) > -1e-9).all())

    def touching(self, ring: np.ndarray) -> np.ndarray:
        """A ring of no size, on this outline, from which `ring` can grow without a jump."""
        options = nearest_on(ring.mean(), *self.segments)
        return np.full(len(ring), options[np.abs(options - ring.mean()).argmin()])


def partners(source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both rings with a point at every corner of either, paired so that the points travel least."""
    if area(source) * area(target) < 0:
        target = target[::-1]
    even = np.arange(MATCHING_SAMPLES) / MATCHING_SAMPLES
    shifts = np.concatenate([stations(target), even])
    travel = (np.abs(walk(target, shifts[:, None] + even) - walk(source, even)) ** 2).sum(axis=1)
    shift = shifts[travel.round(9).argmin()]
    shares = np.unique(np.concatenate([stations(source), stations(target) - shift]).round(9) % 1)
    return walk(source, shares), walk(target, shares + shift)


def matched(source: Outline, target: Outline) -> tuple[Outline, Outline]:
    """Two outlines with the same rings and points, to be mixed. Rings pair off by size."""
    pairs = [
        (source.touching(b), b) if a is None else (a, target.touching(a)) if b is None else partners(a, b)
        for a, b in zip_longest(source.rings, target.rings)
    ]
    return Outline([a for a, _ in pairs]), Outline([b for _, b in pairs])
