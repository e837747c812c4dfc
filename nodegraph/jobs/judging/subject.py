"""A graph under test: cooked small, with a test card if it needs a picture, and a beat if it needs a sound."""

import io
import wave
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ...cook.engine import Engine
from ...cook.listening import FEEDS
from ...cook.stages import Image
from ...errors import Error
from ...gpu.device import Device
from ...graph.graph import Graph
from ...graph.params import Param
from .measures import STEP

Size = tuple[int, int]
Frame = list[np.ndarray]  # What the outs give: an array for a picture, and one for each attribute or channel.
GLANCE, STARE = 96, 320  # The longer side, for a first look and for confirming what that seems to show.
_BRIEF, _BRIEF_WARMUP = (2,), 4  # The shortest look at a simulation cuts its warm-up too.
_BEAT = "test-beat.wav"


@dataclass(frozen=True)
class Take:
    frames: list[Frame]
    not_finite: str | None  # The first node that gave such a value.

    @property
    def pictures(self) -> list[np.ndarray]:
        """The first out's, as a screen would show them."""
        return [np.nan_to_num(frame[0]).clip(0, 1) for frame in self.frames]

    @property
    def is_flat(self) -> bool:
        return all(np.ptp(picture, axis=(0, 1)).max() < 3 * STEP for picture in self.pictures)

    def differs(self, other: "Take") -> bool:
        return any(map(differ, self.frames, other.frames))


def differ(first: Frame, second: Frame) -> bool:
    """By half an 8-bit step, anywhere."""
    return len(first) != len(second) or any(
        a.shape != b.shape or not np.allclose(a, b, rtol=0, atol=0.002, equal_nan=True)
        for a, b in zip(first, second, strict=True)
    )


class Subject:
    """It edits the graph that it is given. `alive` is called as each cook begins."""

    def __init__(self, graph: Graph, device: Device, alive: Callable[[], object]) -> None:
        self.graph, self.device, self.alive = graph, device, alive
        self.full_size = graph.size
        self.length = max(round(graph.duration * graph.fps), 1)
        self.tags = {tag.lower() for tag in graph.root.setting("tags")}
        self.outs = [name for name, node in graph.nodes.items() if node.op == "out"]
        self.bare: list[str] = []  # Inputs for pictures, with no demo source.
        self.shows_cards = False
        self._takes: dict[Any, Take] = {}
        self._engine: Engine | None = None
        self._made_for: tuple[Size, bool] | None = None
        for name, node in graph.nodes.items():
            if node.op == "in" and not any(node.wires.values()):
                with self.fresh_engine(self.size(GLANCE)) as engine:
                    faults = len(engine.errors())
                    engine.set_input(name, _test_card((16, 16)))
                    self.bare += [name] * (len(engine.errors()) <= faults)
        with self.engine(self.size(GLANCE)) as engine:
            plan = engine.session.plan
            self.is_picture = engine.family() == "top"
            self.is_data = plan.lowering.build(plan.outs[0]).constant("alpha") == "data"
            state = [slot.previous for slot in plan.slots if slot.is_reached and slot.previous.is_pooled]
            self.is_simulation = bool(state)
            working = {stage.owner.path for stage in plan.order if stage.is_reached}
            self.animated = [path for path in engine.animated() if path in working]
            self.hears_beat = bool(FEEDS.intersection(engine.session.given.feeds)) and not graph.root.setting("audio")
        if self.hears_beat:
            graph.files.embedded[_BEAT] = _test_beat()
            graph.configure(audio=_BEAT)
        self.warmup = graph.root.setting("warmup")
        # Which frames are looked at, from the cheapest look to the longest. Uneven times let no rhythm hide.
        if self.is_simulation:  # It must be stepped through all of its frames.
            self.brief: Sequence[int] = _BRIEF
            self.usual, self.throughout = self.at(0.05, 0.31), self.at(0.05, 0.31, 1.37)
            # Points cost as much to step however small the picture is.
            self.soon = self.usual if all(isinstance(each, Image) for each in state) else self.brief
        else:
            self.brief, self.soon = self.at(1.37), self.at(0.05, 1.37)
            self.usual = self.throughout = self.at(0.05, 1.37, *(graph.duration * (k + 0.618) / 8 for k in range(8)))
        if self.bare:  # An effect shows nothing without one. An optional input, such as a logo's, is left empty.
            self.shows_cards = not self.is_picture or self.take(self.soon, self.size(GLANCE)).is_flat

    def at(self, *seconds: float) -> Sequence[int]:
        return tuple(sorted({int(np.ceil(time * self.graph.fps)) for time in seconds}))

    def size(self, side: int) -> Size:
        width, height = (max(1, round(length * min(1, side / max(self.full_size)))) for length in self.full_size)
        return width, height

    def fresh_engine(self, size: Size, **options: Any) -> Engine:
        self.graph.configure(size=size)
        engine = Engine(self.graph, device=self.device, **options)
        engine.session.given.bakes = False  # Or each value tried would compile anew.
        for name in self.bare if self.shows_cards else ():
            engine.set_input(name, _test_card(size))
        return engine

    @contextmanager
    def engine(self, size: Size) -> Iterator[Engine]:
        """One is kept while it can be, so that what a parameter does not touch is not planned and cooked again."""
        self.alive()
        if not self._engine or self._made_for != (size, self.shows_cards) or self.graph.size != size:
            self.close()
            self._engine, self._made_for = self.fresh_engine(size), (size, self.shows_cards)
        try:
            self._engine.reset()
            yield self._engine
        except Error:
            self.close()
            raise

    def close(self) -> None:
        if self._engine:
            self._engine.close()
        self._engine = None

    @contextmanager
    def with_cards(self) -> Iterator[None]:
        before, self.shows_cards = self.shows_cards, True
        try:
            yield
        finally:
            self.shows_cards = before

    def take(self, frames: Sequence[int], size: Size, values: Mapping[str, Any] | None = None) -> Take:
        """Cook afresh, with some exposed parameters set. A pulse fires on the last frame."""
        if values:
            return self._take(frames, size, values)
        if (key := (frames, size, self.shows_cards)) not in self._takes:
            self._takes[key] = self._take(frames, size, {})
        return self._takes[key]

    def _take(self, frames: Sequence[int], size: Size, values: Mapping[str, Any]) -> Take:
        results, culprit = [], None
        pulses = {name for name in values if self.graph.exposed.get(name, Param(name)).type == "pulse"}
        is_brief = self.is_simulation and frames == _BRIEF
        self.graph.configure(warmup=min(self.warmup, _BRIEF_WARMUP) if is_brief else self.warmup)
        with self.engine(size) as engine:
            for name in self.graph.exposed:
                engine.set(name, None if name in pulses else values.get(name))
            for frame in frames:
                if pulses and frame == frames[-1]:
                    engine.go_to(frame)
                    for name in pulses:
                        engine.set(name, values[name])
                results.append([array for out in self.outs for array in _arrays(engine, frame, out)])
                if culprit is None and not _is_finite(results[-1]):
                    culprit = _first_not_finite(engine, frame)
            cleaned = [node for node, texts in engine.notices().items() if any("not finite" in text for text in texts)]
        if cleaned or pulses:
            self.close()  # Neither may linger into the next take.
        return Take(results, culprit or next(iter(cleaned), None))


def _arrays(engine: Engine, frame: int, node: str) -> Frame:
    result = engine.render(frame, node=node)
    return [np.asarray(array) for array in (result.values() if isinstance(result, dict) else [result])]


def _is_finite(frame: Frame) -> bool:
    return all(np.isfinite(array).all() for array in frame)


def _first_not_finite(engine: Engine, frame: int) -> str:
    plan = engine.session.plan
    nodes = dict.fromkeys(stage.owner.path for stage in plan.order if stage.is_reached and stage.owner.path)
    shown = (path for path in nodes if engine.family(path) in ("top", "pop", "chop"))
    return next((path for path in shown if not _is_finite(_arrays(engine, frame, path))), plan.outs[0].path)


@cache
def _test_card(size: Size) -> np.ndarray:
    """Every hue, dark to light, with round spots, on a plane measured in heights."""
    width, height = size
    y, x = np.meshgrid(*((np.arange(side) + 0.5 - side / 2) / height for side in (height, width)), indexing="ij")
    colors = 0.5 + 0.5 * np.cos(2 * np.pi * (x[..., None] * 1.3 + np.array([0, 1, 2]) / 3))
    spots = np.hypot((x * 4 + 0.2) % 1 - 0.5, (y * 4 + 0.1) % 1 - 0.5) < 0.3
    return np.where(spots[..., None], 0.5 + y[..., None], colors * (0.55 - 0.9 * y[..., None])).astype(np.float32)


@cache
def _test_beat() -> bytes:
    """Twelve seconds at 120 beats a minute: a kick, a hat between the kicks, and a chord that swells."""
    rate = 24_000
    time = np.arange(12 * rate) / rate
    beat = time % 0.5
    kick = np.sin(2 * np.pi * 60 * beat) * np.exp(-beat * 12)
    hat = np.random.default_rng(0).uniform(-1, 1, len(time)) * np.exp(-((time + 0.25) % 0.5) * 20)
    chord = sum(np.sin(2 * np.pi * pitch * time) for pitch in (440, 660, 1100)) * (0.6 + 0.4 * np.sin(time * 3))
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(((0.55 * kick + 0.2 * hat + 0.07 * chord) * 32767).astype("<i2").tobytes())
    return file.getvalue()
