"""A take: all that went into an engine during a performance, so that another can be given the same.

The file is a run of msgpack maps: a head, and then one for each time that the picture was shown. Each is whole once
written, so a crash loses nothing.

    {"take": 1, "fps": 60, "values": {"amount": 0.5}}
    {"frame": 12, "values": {"blur1.radius": 0.1}, "was": {"blur1.radius": 0}, "pulses": ["burst"],
     "feeds": {"bass": 0.8}, "black": false, "frozen": false}

A record has only what changed. `was` is a parameter's value before its first move.
"""

from collections.abc import Callable, Collection, Iterator
from typing import Any

import msgpack
import numpy as np

from ..errors import Error, FileError
from ..graph.document import Change
from ..graph.files import Asset
from ..media.arrays import white
from .engine import Engine

VERSION = 1
_TYPES = {"frame": int, "values": dict, "was": dict, "pulses": list, "feeds": dict, "black": bool, "frozen": bool}


class Take:
    def __init__(self, asset: Asset) -> None:
        self._asset = asset
        head = next(self._maps(), {})
        if head.get("take") != VERSION or not isinstance(head.get("fps"), int | float):
            raise FileError(
                "is not a take that this release reads; `nodegraph play --record` makes one", file=asset.name
            )
        self.fps, self.frames = head["fps"], 0
        self.values: dict[str, Any] = dict(head["values"]) if isinstance(head.get("values"), dict) else {}
        self.feeds: set[str] = set()
        for record in self.records():
            self.frames = max(self.frames, record["frame"] + 1)
            self.values = record.get("was", {}) | self.values
            self.feeds.update(record.get("feeds", ()))
        if not self.frames:
            raise FileError("the take holds no frames", file=asset.name)

    @property
    def name(self) -> str:
        return self._asset.name

    def records(self) -> Iterator[dict[str, Any]]:
        maps = self._maps()
        next(maps)
        for record in maps:
            if "frame" not in record or not all(type(value) is _TYPES.get(key) for key, value in record.items()):
                raise FileError("the take is damaged", file=self.name)
            yield record

    def _maps(self) -> Iterator[dict[str, Any]]:
        with self._asset.open() as file:
            try:
                for found in msgpack.Unpacker(file):
                    yield found if isinstance(found, dict) else {}
            except (ValueError, msgpack.UnpackException):
                raise FileError("is not a take, or is damaged", file=self.name) from None


class Replay:
    """Steps an engine as the performance did. It edits the engine's graph, except the parameters that are `kept`.

    State steps on just the frames that were shown. One that the machine dropped is drawn at its own time from the
    state before it, so the video is smooth, and what follows is still what was seen.
    """

    def __init__(self, take: Take, engine: Engine, kept: Collection[str] = ()) -> None:
        self._take, self._engine, self._kept = take, engine, kept
        self.rewind()

    def rewind(self) -> None:
        self._records = self._take.records()
        self._next: dict[str, Any] | None = next(self._records)
        self._shown, self._asked, self._is_black = 0, 0, False
        self._frozen: Any = None
        for name in self._take.feeds:
            self._engine.feed(name, None)
        self._set(self._take.values)
        self._engine.reset()

    def render(self, frame: int, render: Callable[[int], Any]) -> Any:
        """`render` is `Engine.render`, with its options."""
        engine = self._engine
        if frame < self._asked:
            self.rewind()
        self._asked = frame
        while (record := self._next) and record["frame"] <= frame:
            if engine.frame is not None:  # Undo any frame drawn in between.
                engine.skip_to(self._shown, self._shown / engine.fps)
                engine.go_to(self._shown)
            if "frozen" in record:
                self._frozen = render(self._shown) if record["frozen"] else None
            self._is_black = record.get("black", self._is_black)
            self._shown = max(record["frame"], self._shown)  # An engine that was restarted may repeat a few.
            engine.skip_to(self._shown)
            self._set(record.get("values", {}))
            for name in record.get("pulses", ()):
                engine.set(self._checked(name, True)[0], True)
            for name, value in record.get("feeds", {}).items():
                engine.feed(name, value)
            engine.go_to(self._shown)
            self._next = next(self._records, None)
        engine.skip_to(self._shown, frame / engine.fps)
        picture = render(self._shown) if self._frozen is None else self._frozen
        return _blacked(picture) if self._is_black and isinstance(picture, np.ndarray) else picture

    def _set(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            if name not in self._kept:
                self._engine.graph.apply(self._checked(name, value)[1])

    def _checked(self, name: Any, value: Any) -> tuple[str, Change]:
        path, _, word = str(name).rpartition(".")
        try:
            node = self._engine.graph[path]
            node.interface.param(word).coerce(value)
        except Error as error:
            raise FileError(f"the take does not fit this graph: {error.cause}", file=self._take.name) from None
        return name, Change((*node.keys, "params", word) if path else ("exposed", word, "default"), value)


def _blacked(picture: np.ndarray) -> np.ndarray:
    black = np.zeros_like(picture)
    if picture.ndim == 2:  # NV12: luma, and below it chroma.
        black[: len(black) * 2 // 3], black[len(black) * 2 // 3 :] = 16, 128
    else:
        black[..., 3] = white(black.dtype)
    return black
