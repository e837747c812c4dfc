"""What a player is asked to look at: a picture, a pixel, thumbnails, costs.

A probe is plain data, made where the window is and read where the engine is, after every frame and every edit.
"""

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..errors import Error
from .report import around

if TYPE_CHECKING:
    from .player import Player

NOTHING_NEW: Any = ...
Size = tuple[int, int]


@dataclass(frozen=True)
class Probe:
    is_last: ClassVar[bool] = False  # It is read after the others.

    def nodes(self) -> Sequence[int]:
        """Those that it looks at, whose state must therefore step."""
        return ()

    def read(self, player: "Player", memory: dict[Any, Any]) -> Any:
        """Its finding, or `NOTHING_NEW`. `memory` lasts for as long as some probe has this one's key."""
        raise NotImplementedError


def is_news(memory: dict[Any, Any], *stamp: object) -> bool:
    before, memory["stamp"] = memory.get("stamp"), stamp
    return before != stamp


@dataclass(frozen=True)
class NodeProbe(Probe):
    node: int

    def nodes(self) -> Sequence[int]:
        return (self.node,)


@dataclass(frozen=True, eq=False)
class Shown:
    pixels: np.ndarray
    corner: Sequence[float]  # Where the picture's top left is among those pixels,
    zoom: float  # and how many of them one of its own covers.
    size: Size
    about: str
    orbits: bool = False  # It is a view of points or a scene, which a `Picture` can turn.


@dataclass(frozen=True)
class Picture(NodeProbe):
    """A node as the viewer shows it. With no `zoom` it is fitted."""

    size: Size
    channel: str = "RGB"
    corner: Sequence[float] = (0, 0)
    zoom: float | None = None
    tiled: bool = False
    orbit: Sequence[float] = (0, 0, 0)

    def read(self, player: "Player", memory: dict[Any, Any]) -> Shown | None:
        from ..cook.geometry import ORBIT
        from ..gpu.present import fitted, present

        for name, value in zip(ORBIT, self.orbit, strict=True):
            player.feed(name, value)
        texture, version = player.texture(self.node)
        if not is_news(memory, self, version):
            return NOTHING_NEW
        if texture is None:
            return None
        corner, zoom = (self.corner, self.zoom) if self.zoom else fitted(texture.size, self.size, 1 + self.tiled)
        pixels = present(
            player.device,
            texture,
            self.size,
            corner,
            zoom,
            -1 if self.channel == "RGB" else "RGBA".index(self.channel),
            self.tiled,
        )
        family = player.engine.family(player.path(self.node))
        if family == "pop" or family.startswith("scene."):
            return Shown(pixels, corner, zoom, texture.size, "Drag to orbit, scroll to come closer", orbits=True)
        return Shown(pixels, corner, zoom, texture.size, "{} x {}  {}".format(*texture.size, texture.format))


@dataclass(frozen=True)
class AttributeRows(NodeProbe):
    """Some of a node's points, as `Engine.rows` gives them; None while it has a fault."""

    first: int
    count: int

    def read(self, player: "Player", memory: dict[Any, Any]) -> Any:
        if not is_news(memory, self, player.moment):
            return NOTHING_NEW
        try:
            return player.engine.rows(player.frame, player.path(self.node), self.first, self.count)
        except Error:
            return None


@dataclass(frozen=True)
class Pixel(NodeProbe):
    """x and y, from the top left, and then the value of each channel there."""

    x: int
    y: int

    def read(self, player: "Player", memory: dict[Any, Any]) -> tuple[float, ...] | None:
        from ..gpu.present import pixel

        texture, version = player.texture(self.node)
        if not is_news(memory, self, version):
            return NOTHING_NEW
        is_inside = texture and self.x < texture.size[0] and self.y < texture.size[1]
        return (self.x, self.y, *pixel(texture, self.x, self.y)) if texture and is_inside else None


@dataclass(frozen=True)
class Histogram(NodeProbe):
    """Counts of red, green and blue in 64 bins, from an even sample of the pixels."""

    def read(self, player: "Player", memory: dict[Any, Any]) -> np.ndarray | None:
        texture, version = player.texture(self.node)
        if not is_news(memory, self, version):
            return NOTHING_NEW
        if texture is None:
            return None
        sample = np.nan_to_num(player.device.resample(texture, (128, 128)).download()).clip(0, 1)
        return np.array([np.histogram(sample[..., channel], 64, (0, 1))[0] for channel in range(3)])


@dataclass(frozen=True)
class Values(Probe):
    """What some parameters come to now, or the `Error` that says why they do not."""

    parameters: Sequence[tuple[int, str]]

    def read(self, player: "Player", memory: dict[Any, Any]) -> dict[tuple[int, str], Any]:
        found: dict[tuple[int, str], Any] = {}
        for id, name in self.parameters:
            try:
                path = player.path(id)
                found[id, name] = player.engine.value(f"{path}.{name}")
                if (error := player.reporter.health.errors.get(path)) and f"'{name}'" in error.cause.partition(":")[0]:
                    raise error
            except Error as error:
                found[id, name] = Error(error.cause.removeprefix(f"parameter '{name}': "))
        return found if is_news(memory, repr(found)) else NOTHING_NEW


@dataclass(frozen=True)
class Thumbnails(Probe):
    """Small pictures, in turn. While playing they share a fixed part of the time, however many they are."""

    ids: Sequence[int]
    size: Size

    is_last = True
    SHARE = 0.1
    FIRST_DISCOUNT = 0.2  # A node's first picture compiles a shader: at full price a new screenful would fill slowly.
    PAUSED_TURN = 0.05  # Seconds, after which edits are heard again.

    def nodes(self) -> Sequence[int]:
        return self.ids

    def read(self, player: "Player", memory: dict[Any, Any]) -> dict[int, np.ndarray]:
        from ..gpu.present import fitted, present

        sent: dict[int, object] = memory.setdefault("sent", {})
        if memory.get("probe") != self:
            memory["probe"], memory["turns"] = self, deque(sorted(self.ids, key=sent.__contains__))
            sent = memory["sent"] = {id: sent[id] for id in self.ids if id in sent}
        if is_news(memory, self, player.moment):
            memory["unchecked"] = len(self.ids)
        playing, now, found = player.clock.playing, time.monotonic(), {}
        earned, memory["since"] = min(now - memory.get("since", 0), 1) * self.SHARE, now
        credit = min(memory.get("credit", 0), 0) + earned if playing else self.PAUSED_TURN
        while credit > 0 and memory["unchecked"]:
            id, memory["unchecked"] = memory["turns"][0], memory["unchecked"] - 1
            memory["turns"].rotate(-1)
            price = self.FIRST_DISCOUNT if playing and id not in sent else 1
            # One side for most zooms, so that zooming plans nothing anew: a tiny picture costs nearly as much.
            texture, version = player.texture(id, side=max(self.size[0], 160))
            player.reporter.note_version(id, version)
            if sent.get(id) != (version, self.size):
                sent[id] = version, self.size
                found[id] = (
                    present(player.device, texture, self.size, *fitted(texture.size, self.size)) if texture else _BLANK
                )
            credit, now = credit - (time.monotonic() - now) * price, time.monotonic()
        memory["credit"] = credit
        if memory["unchecked"] and not playing:
            player.look_again()
        return found or NOTHING_NEW


_BLANK = np.array([[[13, 14, 17, 255]]], np.uint8)


@dataclass(frozen=True)
class Costs(Probe):
    """Milliseconds a frame for each node that cooks, by path; a component's is that of all inside it."""

    apart: bool = False  # Cook with no fusion, to time each node alone.

    SECONDS = 0.5

    def read(self, player: "Player", memory: dict[Any, Any]) -> dict[str, float]:
        player.texture(None)
        now, since = time.monotonic(), memory.get("since")
        frames = player.frames - memory.get("frames", 0)
        if since and (not frames or (player.clock.playing and now < since + self.SECONDS)):
            return NOTHING_NEW
        before = memory.get("totals", {})
        totals = {path: node["ms"] for path, node in player.engine.stats()["nodes"].items()}
        memory.update(since=now, frames=player.frames, totals=totals)
        costs: dict[str, float] = {}
        for path, total in totals.items():
            if (spent := total - before.get(path, total)) > 0:
                for each in (path, *around(path)):
                    costs[each] = costs.get(each, 0) + spent / frames
        return costs if since else NOTHING_NEW
