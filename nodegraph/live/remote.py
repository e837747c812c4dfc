"""A `Player` in another process, kept in step with a graph here, and started again if it crashes or hangs.

Passes are fused and the driver runs them later, so the heartbeat of a player that has failed cannot say which node
was at fault. The next one therefore begins by cooking each node alone, and the node that stops it is held back.
Slow work looks just like endless work, and a new process forgets all state, so it is told of early and stopped late.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from ..cook.process import EngineProcess, Line
from ..errors import Error, GraphError
from ..graph.document import Change
from ..graph.graph import RELOAD, Graph
from ..graph.node import Node
from .player import Companion, Player
from .probes import Probe
from .report import Health, Report, Status

SLOW_SECONDS = 3  # One stage or compile that takes this long is named,
PATIENCE_SECONDS = 30.0  # and one that takes this long is taken for a hang.
MOST_FAILURES = 3  # In a row, with no node to blame.
HEALTHY_SECONDS = 10  # After running for this long, earlier failures are forgotten.


class RemotePlayer:
    def __init__(self, graph: Graph, serve: Callable[[Line], None] = Player.serve, niceness: int = 0) -> None:
        self.patience = PATIENCE_SECONDS
        self.graph, self._spawn = graph, partial(EngineProcess, serve, niceness)
        self.process = self._spawn()
        self.results: dict[str, Any] = {}  # The latest from each probe.
        self.fresh: dict[str, Any] = {}  # Those of them that came with the last poll.
        self.news: list[str] = []  # For the user; whoever shows them takes them out.
        self._probes: dict[str, Probe] = {}
        self.companions: dict[str, tuple[Any, ...]] = {}
        self._changes: list[Change] = []
        self._files_sent: object = None
        self.is_ready = False  # It has cooked this graph's first frame.
        self._serial = 0  # Tells reports on this graph from late ones on the last.
        graph.listeners.append(self._note)
        self.open(graph)

    def open(self, graph: Graph) -> None:
        """Play another graph, from its start."""
        self.graph.listeners.remove(self._note)
        graph.listeners.append(self._note)
        self.graph, self.status, self.health = graph, Status(), Health()
        self._reported = self.health
        self.results.clear()
        self._probes.clear()
        self.held: dict[int, str] = {}  # Nodes that are kept from cooking, and why.
        self._failures = 0
        is_busy = self.process.silent_seconds > 0.5 or (self._serial > 0 and not self.is_ready)
        self._begin(new_process=is_busy or not self.process.is_alive)

    @property
    def has_given_up(self) -> bool:
        return self._failures > MOST_FAILURES

    @property
    def delay(self) -> str:
        """What is keeping it, in words; empty while it keeps up."""
        if (seconds := self.process.silent_seconds) < SLOW_SECONDS or self.has_given_up:
            return ""
        where = f" at or near '{path}'" if (path := self.process.busy_with) else ""
        return f"The engine has been busy{where} for {seconds:.0f} seconds, and is given {self.patience:g}."

    def restart(self) -> None:
        """A new process, with nothing held back. What was held may only be slow, so it is given longer."""
        if self.held:
            self.patience *= 4
        self.held, self._failures = {}, 0
        self._mark_held()
        self._begin(new_process=True)

    def close(self) -> None:
        self.process.stop()

    def call(self, function: Callable[..., object], *arguments: Any) -> None:
        """Run `function(player, *arguments)` there, after every edit made so far. It must be importable by name."""
        self.flush()
        self.process.send((function, arguments))

    def attach(self, name: str, make: Callable[..., Companion] | None, *arguments: Any) -> None:
        """As `Player.attach`, and again in each new process."""
        self.companions.pop(name, None)
        if make:
            self.companions[name] = (make, *arguments)
        self.call(Player.attach, name, make, *arguments)

    def watch(self, key: str, probe: Probe | None) -> None:
        """Have a probe's findings put in `results[key]` from now on. It is cheap to say the same on every frame."""
        if self._probes.get(key) != probe:
            self.call(Player.watch, key, probe)
            if probe is None:
                del self._probes[key]
                self.results.pop(key, None)
            else:
                self._probes[key] = probe

    def flush(self) -> None:
        """Send the edits made since the last time, together, so that no half-made edit is ever cooked."""
        files = self.graph.files
        if self._files_sent != (now := (files.folder, len(files.embedded))):
            self._files_sent = now
            self.process.send((Player.relocate, (files, self.graph.path)))
        if self._changes:
            changes, self._changes = self._changes, []
            self.process.send((Player.apply, (changes, {id: self._is_bypassed(id) for id in self._released})))
            self._released.clear()

    def poll(self) -> bool:
        """Take in what has come, and see to a failure. Says whether anything is new."""
        self.flush()
        self.fresh = {}
        report: Report | None = self.process.receive()
        if report is None:
            return self._recover()
        if report.serial in (0, self._serial):  # 0: there is no driver, and so no player.
            self.is_ready, self._careful, self.status = True, False, report.status
            if time.monotonic() > self._began + HEALTHY_SECONDS:
                self._failures = 0
            self.fresh = {key: found for key, found in report.findings.items() if key in self._probes}
            self.results.update(self.fresh)
            self.news += report.news
            if report.health:
                self._reported = report.health
                self._mark_held()
            self._take_edits(report.edits)
        return True

    def _take_edits(self, edits: list[tuple[int, str, Any]]) -> None:
        """A run of moves of the same controls is one undo step."""
        unsent = len(self._changes)
        with self.graph.edit("Controller", merge=frozenset(edit[:2] for edit in edits)):
            for id, name, value in edits:
                with suppress(Error):
                    self.graph.set(Node(self.graph, id), name, value)
        del self._changes[unsent:]  # The player has them, and by now perhaps newer ones.

    def _note(self, change: Change) -> None:
        self._changes.append(change)
        for id in list(self.held):
            keys = self.graph.paths.get(id, ("",))
            rest = change.path[len(keys) :]
            is_its_own = change.path[: len(keys)] == keys and rest not in ((), ("pos",), ("comment",))
            if is_its_own or change == RELOAD:
                del self.held[id]
                self._released.add(id)
                self._mark_held()

    def _is_bypassed(self, id: int) -> bool:
        return id in self.graph.paths and bool(Node(self.graph, id).table.get("bypass"))

    def _mark_held(self) -> None:
        held = {Node(self.graph, id).path: GraphError(why) for id, why in self.held.items() if id in self.graph.paths}
        self.health = self._reported.with_errors(held)

    def _begin(self, new_process: bool, careful: bool = False) -> None:
        if new_process:
            self.process.stop()
            self.process = self._spawn()
        self.is_ready, self._careful, self._serial = False, careful, self._serial + 1
        self._began = time.monotonic()
        self._changes, self._released = [], set[int]()
        self._files_sent = self.graph.files.folder, len(self.graph.files.embedded)
        self.process.send((Player.open, (self.graph, self._serial, self.status, set(self.held), self._probes, careful)))
        for name, arguments in self.companions.items() if new_process else ():
            self.call(Player.attach, name, *arguments)

    def _recover(self) -> bool:
        is_stuck = self.process.silent_seconds > self.patience
        if (self.process.is_alive and not is_stuck) or self.has_given_up:
            return False
        what = f"ran for over {self.patience:g} seconds" if is_stuck else "crashed the engine"
        self._failures += 1
        culprit = self.graph.nearest(self.process.busy_with)
        if culprit.parent and culprit.id not in self.held and (self._careful or self._failures == MOST_FAILURES):
            self.held[culprit.id] = f"it {what}, and is held back until it is changed or the engine is restarted"
            self._failures = 0
            self._mark_held()
            self.news.append(f"'{culprit.path}' {what}. The engine has been started again without it.")
            self._begin(new_process=True)
        elif self.has_given_up:
            self.process.stop()
            self.status = replace(self.status, playing=False)
            self.news.append("The engine keeps failing, and has been stopped. You can still save, or restart it.")
        else:
            self.news.append(f"The engine {'hung' if is_stuck else 'crashed'} and is being started again.")
            self._begin(new_process=True, careful=True)
        return True
