"""Which thumbnail lies where in the one texture that they share. The more are in view, the smaller each is."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from .geometry import Rect

SLOT_WIDTHS = (320, 160, 80, 32, 16)
REMEMBERED = 1000  # Pictures kept for nodes out of view, so that panning back finds them filled.


class Atlas:
    def __init__(self, size: tuple[int, int], write: Callable[[np.ndarray, int, int], None]) -> None:
        """The size is 16:9, as each slot is."""
        self._width, self._write = size[0], write
        self.slot = (0, 0)
        self.places: dict[Any, Rect] = {}  # Of those in view that have a picture yet.
        self.revision = 0
        self.wanted: list[Any] = []
        self._free: list[Rect] = []
        self._pictures: OrderedDict[Any, np.ndarray] = OrderedDict()

    def want(self, nodes: list[Any], shown_width: float) -> None:
        """Say which nodes are in view, and how many pixels wide their pictures are drawn."""
        roomy = [width for width in SLOT_WIDTHS if (self._width // width) ** 2 >= len(nodes)] or [SLOT_WIDTHS[-1]]
        width = min((width for width in roomy if width * 1.3 >= shown_width), default=roomy[0])
        if width != self.slot[0]:
            self.slot, self.places = (width, width * 9 // 16), {}
            across = range(self._width // width)
            self._free = [Rect.at((x * width, y * self.slot[1]), self.slot) for y in across for x in across]
        elif nodes == self.wanted:
            return
        self.wanted = nodes[: (self._width // width) ** 2]
        for node in self.places.keys() - set(self.wanted):
            self._free.append(self.places.pop(node))
        for node in self.wanted:
            if node in self._pictures and node not in self.places:
                self._show(node)
        self.revision += 1

    def receive(self, node: Hashable, picture: np.ndarray) -> None:
        self._pictures[node] = picture
        self._pictures.move_to_end(node)
        if len(self._pictures) > max(REMEMBERED, len(self.wanted)):
            self._pictures.popitem(last=False)
        if node in self.places or node in self.wanted:
            self._show(node)

    def _show(self, node: Hashable) -> None:
        if node not in self.places:
            self.places[node] = self._free.pop()
            self.revision += 1
        picture, (width, height) = self._pictures[node], self.slot
        if picture.shape[:2] != (height, width):  # It stands in until one of the right size comes.
            rows, columns = (
                np.arange(new) * old // new for new, old in zip((height, width), picture.shape, strict=False)
            )
            picture = picture[rows][:, columns]
        self._write(picture, int(self.places[node].left), int(self.places[node].top))
