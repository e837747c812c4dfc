"""The graph's sound, as the live values that expressions and operators read.

From a file they are a function of the frame. Whatever is fed to the engine, from a microphone or a take, wins.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import Error
from ..graph.files import Asset
from ..graph.graph import Graph
from ..lang.expr import Expr, fn
from ..media.analysis import BANDS, Hearing
from ..media.heard import NAMES
from .stages import pick_number

if TYPE_CHECKING:
    from ..media.audio import AudioFile
    from .build import Build

_BINS = [f"bin{band}" for band in range(BANDS)]
FEEDS = frozenset([*NAMES, *_BINS, "spectrum", "waveform"])


def bin_at(node: "Build", label: object, x: Expr) -> Expr:
    """`bin(x)`. Each band is a number of its own, so that an export needs nothing new to print it."""
    bands = [node.feed(name) for name in _BINS]
    place = node.formula(fn.clamp(x, 0, 1) * (BANDS - 1))
    return fn.mix(pick_number(place, bands), pick_number(place + 1, bands), fn.fract(place))


def sound_file(graph: Graph) -> Asset | None:
    name = graph.root.setting("audio")
    return graph.files.asset(name) if name else None


def hearing_of(graph: Graph) -> Hearing:
    return Hearing(*(graph.root.setting(f"audio_{key}") for key in ("gain", "gate", "offset")))


def samples_of(feed: Any, count: int) -> np.ndarray:
    """The `spectrum` or `waveform` feed, which travels as the bytes of half floats, and is 0 in silence."""
    return np.frombuffer(feed, np.float16).astype(float) if isinstance(feed, bytes) else np.zeros(count)


class Listening:
    def __init__(self, graph: Graph, live: bool) -> None:
        self.graph, self.live = graph, live
        self.fed: dict[str, Any] = {}
        self.error: Error | None = None
        self.on_progress: Callable[[], object] = lambda: None  # Reaching far into a long file takes seconds.
        self._opened: tuple[Any, AudioFile | None] = (None, None)

    def check(self) -> None:
        """Raise what has kept a live engine from hearing its file."""
        if self.error:
            raise self.error.with_traceback(None)

    def values(self, wanted: frozenset[str], time: float, dt: float, since: float) -> Mapping[str, Any]:
        """The feeds for a frame, which follows the last one shown by `since` seconds."""
        found: dict[str, Any] = {}
        if "spectrum" not in self.fed or not wanted <= {*self.fed, *_BINS}:
            try:
                if sound := self._sound():
                    found = sound.at(time, dt, since).feeds(waveform="waveform" in wanted)
            except Error as error:
                if not self.live:
                    raise
                self.error, self._opened = error, (self._opened[0], None)
        found |= self.fed
        if not wanted.isdisjoint(_BINS):
            found = dict(zip(_BINS, samples_of(found.get("spectrum"), BANDS).tolist(), strict=True)) | found
        return {name: found.get(name, 0.0) for name in wanted}

    def _sound(self) -> "AudioFile | None":
        former, self._opened = self._opened, (None, None)  # If the file has gone, it is opened afresh when it is back.
        asset, hearing = sound_file(self.graph), hearing_of(self.graph)
        self._opened = former
        if self._opened[0] != (key := (asset and asset.stamp, hearing.gain, hearing.gate)):
            self._opened, self.error = (key, None), None
            if asset:
                from ..media.audio import AudioFile

                self._opened = (key, AudioFile(asset.open, asset.name, hearing, self.on_progress))
        if sound := self._opened[1]:
            sound.offset = hearing.offset
        return sound
