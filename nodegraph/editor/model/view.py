"""A pan and a zoom, for the canvas and the viewer alike."""

import math
from dataclasses import dataclass, replace

from .geometry import ORIGIN, Point, Rect

EASING_SECONDS = 0.045


@dataclass(frozen=True)
class Lens:
    """screen = world * zoom + offset"""

    offset: Point = ORIGIN
    zoom: float = 1.0

    def to_screen(self, world: Point) -> Point:
        return world * self.zoom + self.offset

    def to_world(self, screen: Point) -> Point:
        return (screen - self.offset) / self.zoom


class View:
    """The lens on screen glides to a goal. Zoom and offset ease by one fraction, so what is under the cursor stays."""

    def __init__(self, least: float, most: float) -> None:
        self.least, self.most = least, most
        self.lens = self.goal = Lens()
        self.size = Point(1, 1)

    @property
    def visible(self) -> Rect:
        return Rect.at(self.lens.to_world(ORIGIN), self.size / self.lens.zoom)

    def pan(self, by: Point) -> None:
        self.lens = replace(self.lens, offset=self.lens.offset + by)
        self.goal = replace(self.goal, offset=self.goal.offset + by)

    def zoom_about(self, screen: Point, factor: float) -> None:
        zoom = min(max(self.goal.zoom * factor, self.least), self.most)
        self.goal = Lens(screen - self.lens.to_world(screen) * zoom, zoom)

    def center_on(self, world: Point, zoom: float) -> None:
        self.goal = Lens((self.size / 2 - world * zoom).snapped(), zoom)

    def frame(self, area: Rect, closest: float = math.inf) -> None:
        zoom = min(self.size.x / area.size.x, self.size.y / area.size.y, closest)
        self.center_on(area.center, max(zoom, self.least))

    def arrive(self) -> None:
        self.lens = self.goal

    def glide(self, seconds: float) -> bool:
        """Move towards the goal; say whether anything moved."""
        lens, goal = self.lens, self.goal
        if lens == goal:
            return False
        left = math.exp(-seconds / EASING_SECONDS)
        self.lens = Lens(goal.offset + (lens.offset - goal.offset) * left, goal.zoom + (lens.zoom - goal.zoom) * left)
        if abs(self.lens.zoom / goal.zoom - 1) < 1e-3 and math.dist(self.lens.offset, goal.offset) < 0.5:
            self.arrive()
        return True
