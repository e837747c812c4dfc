"""A graph played against the clock: edits and commands come in, and reports go out.

It lives in the engine's process (see `remote`). What has to happen there on every frame, such as sound, a controller
or the output window, is a `Companion`.
"""

import math
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..cook.process import Line
from ..errors import Error, MachineError
from ..graph.document import Change
from ..graph.files import Files
from ..graph.graph import Graph
from ..graph.node import Node
from .clock import Clock
from .probes import NOTHING_NEW, Costs, Probe
from .report import Report, Status
from .reporter import Reporter

if TYPE_CHECKING:
    from ..cook.engine import Engine
    from ..gpu.device import Device
    from ..gpu.textures import Texture
    from ..gpu.window import Window

MOST_QUEUED = 32  # Stages. A whole warmup waited for at once would be taken for a hang.
REPLAY_SECONDS = 0.1  # A long replay stops this often to show where it is, and to hear whether it is still wanted.


class Companion:
    """Runs beside the frames. Add one with `Player.attach`."""

    patience = math.inf  # The longest that it may go without `tend`, in seconds.
    rank = 0  # Those of a higher rank are called later.

    def tend(self, player: "Player") -> None:
        """Called between frames, and while paused."""

    def before(self, player: "Player", frame: int) -> None:
        """State has moved on to that frame, and nothing of it has cooked yet: the time to `engine.feed`."""

    def after(self, player: "Player") -> None:
        """The frame, or an edit, is ready to be shown."""

    def close(self) -> None:
        pass


class Player:
    engine: "Engine"
    clock: Clock
    _is_wanted: bool  # A report may have something to tell.
    _is_unreported: bool  # No report has been made since the last frame.

    def __init__(self, device: "Device", beat: Callable[[str], None] = lambda path: None) -> None:
        self.device, self._beat = device, beat
        self.companions: dict[str, Companion] = {}
        self.news: list[str] = []
        self._queued = 0
        self.frames = 0  # Cooked so far.
        self.moment = 0  # Counts frames and edits: all that may change a picture.
        self.edits: list[tuple[int, str, Any]] = []
        self.pulses: list[str] = []  # Fired since the picture was last shown.
        self.window: Window | Error = MachineError("this engine has no window")

    @classmethod
    def serve(cls, line: Line, windowed: bool = True) -> None:
        from ..gpu.device import Device
        from ..gpu.window import Window

        window: Window | Error
        try:
            window = Window() if windowed else MachineError("this engine has no window")
        except Error as error:
            window = error
        try:
            device = window.device if isinstance(window, Window) else Device()
        except Error as error:
            line.send(Report(0, Status(playing=False), None, {}, [], [str(error)]))
            while True:
                line.receive(None)
        with device:
            player, wait = cls(device, line.beat), None
            player.window = window
            while True:
                for function, arguments in line.receive(wait):
                    player.attempt(function, player, *arguments)
                    player.touch()
                wait = player.turn(line)

    def turn(self, line: Line) -> float | None:
        """Do the next thing, and say how long there is until another."""
        for companion in list(self.companions.values()):
            self.attempt(companion.tend, self)
        is_due = self._goal is not None or (self.clock.playing and self.clock.frame > self.frame)
        if is_due and not (line.is_clear and self._is_unreported):
            self.attempt(self.advance)
            self._show()
        elif self._shown != self.moment:
            self._show()
        elif line.is_clear and self._is_wanted:
            self._is_wanted = self._is_unreported = False
            if report := self.reporter.report():
                line.send(report)
        if self._goal is not None or self._shown != self.moment or (line.is_clear and self._is_wanted):
            return 0
        wait = min([self.clock.seconds_until(self.frame + 1), *(each.patience for each in self.companions.values())])
        return None if wait == math.inf else wait

    def attempt(self, action: Callable[..., Any], *arguments: Any) -> Any:
        """A fault becomes news, once, and the show goes on."""
        try:
            return action(*arguments)
        except Error as error:
            text = str(error)
        except Exception as error:
            text = f"Internal error in the engine: {error!r}"
            if text not in self._told:
                traceback.print_exc()
        if text not in self._told:
            self._told.add(text)
            self.news.append(text)
        return NOTHING_NEW

    # The graph

    def open(
        self, graph: Graph, serial: int, status: Status, held: set[int], probes: Mapping[str, Probe], careful: bool
    ) -> None:
        """Begin where `status` says. With `careful`, first cook each node alone, so that one that hangs is known."""
        from ..cook.engine import Engine

        self.graph, self._held, self._told = graph, held, set[str]()
        self.reporter = Reporter(self, serial)
        for key, probe in probes.items():
            self.reporter.watch(key, probe)
        self._goal: int | None = None
        self._shown, self._is_unreported, self._is_wanted = -1, True, True
        self.clock = Clock(graph.fps)
        self._hold()
        if hasattr(self, "engine"):
            self.engine.close()
        self._is_careful = careful  # Profiling waits for each pass, so the heartbeat names the one that is running.
        if careful:
            with Engine(graph, live=True, fuse=False, device=self.device) as self.engine:
                self.attempt(self._enter, status.frame)
                for id in graph.paths:
                    self.texture(id or None)
        self.engine, self._is_careful = Engine(graph, live=True, device=self.device), False
        self.attempt(self._enter, status.frame)
        self.clock.set_rate(status.rate)
        self.clock.play(status.playing)

    def _enter(self, frame: int) -> None:
        self.engine.on_cook(self._before_work)
        self.engine.session.listening.on_progress = lambda: self._beat("")
        self._follow_probes()
        self.engine.skip_to(frame)
        self.engine.go_to(frame)
        self.clock.seek(frame)

    def _before_work(self, paths: Sequence[str]) -> None:
        self._queued = (self._queued + 1) % MOST_QUEUED
        if not self._queued:
            self.device.finish()
        self._beat(paths[-1])

    def apply(self, changes: Sequence[Change], released: Mapping[int, bool]) -> None:
        """`released` are nodes no longer held back, each with whether it is really bypassed."""
        for change in changes:
            self.graph.apply(change)
        self._held -= released.keys()
        for id, is_bypassed in released.items():
            if id in self.graph.paths:
                self.graph.apply(Change((*self.graph.paths[id], "bypass"), is_bypassed or None))
        self._hold()
        self.clock.set_fps(self.graph.fps)
        self._told.clear()
        self.reporter.examine_soon()

    def _hold(self) -> None:
        for id in self._held & self.graph.paths.keys():
            if not Node(self.graph, id).table.get("bypass"):
                self.graph.apply(Change((*self.graph.paths[id], "bypass"), True))

    def relocate(self, files: Files, path: Path | None) -> None:
        self.graph.files, self.graph.path = files, path
        self.graph.reload_files()

    def edit(self, node: int, name: str, value: Any) -> None:
        """Set a parameter from this side, as a controller does: at once here, and as an undoable edit over there."""
        self.graph.set(Node(self.graph, node), name, value)
        self.graph.clear_history()
        self.edits.append((node, name, value))
        self.touch()

    def pulse(self, node: int, name: str) -> None:
        self.engine.set(f"{self.path(node)}.{name}", True)
        self.pulses.append(f"{self.path(node)}.{name}")
        self.touch()

    def feed(self, name: str, value: Any) -> None:
        self.engine.feed(name, value)

    def attach(self, name: str, make: Callable[..., Companion] | None, *arguments: Any) -> None:
        """Put `make(player, *arguments)` in place of any companion of that name; None removes it."""
        if old := self.companions.pop(name, None):
            old.close()
        if make:
            self.companions[name] = make(self, *arguments)
        self.companions = dict(sorted(self.companions.items(), key=lambda each: each[1].rank))

    def path(self, node: int) -> str:
        return Node(self.graph, node).path

    # Time

    @property
    def frame(self) -> int:
        return self.engine.frame or 0

    def play(self, playing: bool) -> None:
        self._goal = None
        self.clock.seek(self.frame)
        self.clock.play(playing)

    def toggle(self) -> None:
        self.play(not self.clock.playing)

    def set_rate(self, rate: float) -> None:
        self.clock.set_rate(rate)

    def seek(self, frame: int) -> None:
        """Reach a frame as a render would, through every frame before it."""
        self._goal = max(frame, 0)

    def step(self, frames: int) -> None:
        self.clock.play(False)
        self.seek((self.frame if self._goal is None else self._goal) + frames)

    def reset(self) -> None:
        self.engine.reset()
        self.seek(0)

    def advance(self) -> None:
        """Cook the frame that is due, dropping any between; or go some of the way to the one sought."""
        self.frames, self._is_unreported = self.frames + 1, True
        self.touch()
        goal, self._goal = self._goal, None
        try:
            if goal is None:
                self.engine.skip_to(frame := self.clock.frame)
                for companion in self.companions.values():
                    self.attempt(companion.before, self, frame)
                self.engine.go_to(frame)
            else:
                self._replay_towards(goal)
            self.device.finish()
        except Exception:
            self.clock.play(False)  # A fault of the whole graph would come again on every frame.
            raise

    def _replay_towards(self, goal: int) -> None:
        deadline = time.monotonic() + REPLAY_SECONDS
        self.engine.go_to(self.frame if self.frame <= goal else 0)
        while self.frame < goal and time.monotonic() < deadline:
            self.engine.go_to(self.frame + 1 if self.engine.session.memory.moves else goal)
        self._goal = goal if self.frame < goal else None
        self.clock.seek(self.frame)

    # Looking

    def touch(self) -> None:
        """Something may have changed a picture."""
        self.moment += 1
        self._is_wanted = True

    def look_again(self) -> None:
        self._is_wanted = True

    def watch(self, key: str, probe: Probe | None) -> None:
        self.reporter.watch(key, probe)
        self._follow_probes()

    def _follow_probes(self) -> None:
        probes = [probe for probe, _ in self.reporter.probes.values()]
        costs, session = [probe for probe in probes if isinstance(probe, Costs)], self.engine.session
        session.profile = self._is_careful or bool(costs)
        if session.fused != (fused := not self._is_careful and not any(each.apart for each in costs)):
            session.fused = fused
            session.outdate()
        self.engine.watch(self.path(id) for probe in probes for id in probe.nodes() if id in self.graph.paths)

    def texture(self, node: int | None, side: int | None = None) -> tuple["Texture | None", int]:
        """A node's picture now, or the output's, with a version that changes when it does. A fault gives no picture."""
        self.reporter.count_frame()
        with suppress(Error):
            return self.engine.texture(self.frame, None if node is None else self.path(node), side)
        return None, 0

    def _show(self) -> None:
        self._shown = self.moment
        self.attempt(self.engine.session.listening.check)
        for companion in list(self.companions.values()):
            self.attempt(companion.after, self)
        self.pulses = []
