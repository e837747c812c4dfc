"""Makes a player's reports: it reads the probes, examines the graph's health, and leaves out what has not changed."""

import time
from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .probes import NOTHING_NEW, Probe
from .report import Health, Report, Status, around

if TYPE_CHECKING:
    from .player import Player

ROUTINE_SECONDS = 0.1  # Between reports that have only the frame number to tell.
HEALTH_SECONDS = 0.5  # Between examinations, while playing and untouched.


class Reporter:
    def __init__(self, player: "Player", serial: int) -> None:
        self.player, self._serial = player, serial
        self.probes: dict[str, tuple[Probe, dict[Any, Any]]] = {}
        self.health = Health()
        self._status: Status | None = None
        self._cooked_at: deque[float] = deque(maxlen=120)
        self._reported_at = self._examined_at = 0.0
        self._plans = self._counted = self._shown = 0
        self._may_move: frozenset[str] = frozenset()
        self._versions: dict[int, tuple[int, int, int]] = {}
        self._is_resting: dict[int, bool] = {}
        self._examined: object = None

    def watch(self, key: str, probe: Probe | None) -> None:
        _, memory = self.probes.pop(key, (None, {}))
        if probe:
            self.probes[key] = probe, memory

    def count_frame(self) -> None:
        """Only frames that are looked at count towards the rate: the rest have stepped state and cooked no picture."""
        if self._counted != self.player.frames:
            self._counted, self._shown = self.player.frames, self._shown + 1
            self._cooked_at.append(time.monotonic())

    def note_version(self, node: int, version: int) -> None:
        """The plan knows what may change with time. Only looking tells that, say, noise at speed 0 does not."""
        now = self.player.graph.revision, self.player.frame, version
        revision, frame, before = self._versions.get(node, now)
        if revision != now[0] or frame != now[1] or node not in self._versions:
            self._versions[node] = now
        if revision == now[0] and frame != now[1]:
            self._is_resting[node] = before == version

    def examine_soon(self) -> None:
        self._examined_at = 0

    def report(self) -> Report | None:
        player, now, health = self.player, time.monotonic(), None
        self.count_frame()
        # Thumbnails go last, so that they are not charged for cooking what the viewer wants anyway.
        probes = sorted(self.probes.items(), key=lambda each: (each[1][0].is_last, each[0]))
        read = {key: player.attempt(probe.read, player, memory) for key, (probe, memory) in probes}
        findings = {key: found for key, found in read.items() if found is not NOTHING_NEW}
        if not player.clock.playing or now > self._examined_at + HEALTH_SECONDS:
            self._examined_at = now
            health = self.health if player.attempt(self._examine) is True else None
        before, status = self._status, self._read_status(now)
        is_routine = (
            before
            and replace(before, frame=status.frame, fps=status.fps, shown=status.shown) == status
            and status.playing
        )
        is_quiet = status == before or (is_routine and now < self._reported_at + ROUTINE_SECONDS)
        if is_quiet and not (findings or health or player.edits or player.news):
            return None
        report = Report(self._serial, status, health, findings, player.edits, player.news)
        self._status, self._reported_at, player.edits, player.news = status, now, [], []
        return report

    def _read_status(self, now: float) -> Status:
        player, times = self.player, self._cooked_at
        while len(times) > 2 * player.clock.playing and times[0] < now - player.clock.playing:
            times.popleft()
        fps = (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 and times[-1] > times[0] else 0
        plans = player.engine.session.plans
        return Status(
            player.frame,
            player.clock.playing,
            player.clock.rate,
            fps,
            player.device.compiles,
            plans,
            self._shown,
            "mouse_x" in player.engine.session.given.feeds,
        )

    def _examine(self) -> bool:
        """Says whether the health has changed."""
        engine, graph = self.player.engine, self.player.graph
        errors = engine.errors()
        if self._plans != engine.session.plans:
            engine.prepare()
            self._plans, errors = engine.session.plans, engine.errors()
            self._may_move = frozenset(each for path in engine.animated() for each in (path, *around(path)))
        resting = (id for id, rests in self._is_resting.items() if rests and id in graph.paths)
        animated = self._may_move.difference(map(self.player.path, resting))
        notices = {path: "\n".join(texts) for path, texts in engine.notices().items()}
        notices = {outer: f"{path}: {text}" for path, text in notices.items() for outer in around(path)} | notices
        files = frozenset(graph.files.paths())
        before, self._examined = self._examined, ({p: str(e) for p, e in errors.items()}, notices, animated, files)
        if before == self._examined:
            return False
        self.health = Health({}, notices, animated, files).with_errors(errors)
        self.player.look_again()  # Probes that tell of errors have read the old ones.
        return True
