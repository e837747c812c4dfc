"""A graph kept cooking: its current plan, its place in time, and its state, through any edits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ..errors import Error
from ..gpu.device import Device
from ..graph.document import ID, Change
from ..graph.graph import RELOAD, Graph
from ..graph.params import Param, has_expression
from ..graph.schema import IMAGE_KEYS, SETTINGS
from . import values
from .budget import least_memory
from .flatten import History, Instance, Key
from .listening import FEEDS, Listening
from .lowering import Given, Name
from .plan import Plan, stages_of, unreached_slots
from .runner import Runner
from .stages import ANIMATED, Stage, Variable
from .state import Memory
from .stats import Stats
from .tasks import Rejected
from .views import Views

T = TypeVar("T")
# What changes nothing that cooks.
_UNCOOKED = {
    *("pos", "comment", "presets", "frames", "controls"),
    *("name", "description", "author", "license", "tags", "duration"),
    *("audio", "audio_gain", "audio_gate", "audio_offset"),
}


class Session:
    def __init__(self, graph: Graph, device: Device, live: bool, fused: bool) -> None:
        self.graph, self.device, self.live, self.fused = graph, device, live, fused
        self.given = Given(is_live=live, bakes=not live)
        self.history, self.memory, self.stats = History(), Memory(), Stats()
        self.listening = Listening(graph, live)
        self._heard: Any = None  # What the audio feeds were last made for.
        self._since = 0.0  # Seconds from the frame before.
        self.frame: int | None = None  # None before the first, and after a reset.
        self.plans = 0
        self.profile = False
        self.before_run: Callable[[Sequence[Stage]], None] | None = None
        self._plan: Plan | None = None
        self._is_outdated = True
        self._apart: set[Key] = set()
        self._watched: dict[Key, None] = {}  # Nodes that were asked for, with state beyond the outs' reach.
        self._pulses: list[tuple[Key, str]] = []
        self._fired: list[tuple[Key, str]] = []
        self._is_settled = False  # The slots have been given what this frame writes, and nothing has changed since.
        self._was_settled = False  # They have at some time: that is what the frame commits.

    # The plan

    @property
    def plan(self) -> Plan:
        if self._is_outdated or self._plan is None:
            self._replan()
        assert self._plan
        return self._plan

    def _replan(self) -> None:
        plan = Plan(self.graph, self.given, self.history, fused=self.fused, apart=self._apart)
        runner = Runner(self.device, self.live, self.memory.task)
        runner.compiled = self._compiled
        if self._plan:
            self.stats.collect(self._plan, self.runner)
            runner.inherit(self.runner, plan.instances)
            runner.tick = self.runner.tick
        self.runner: Runner = runner
        self.views = Views(plan)
        self.instances = {instance.key: instance for instance in (plan.root, *plan.instances)}
        self.history.good = {key: good for key, good in self.history.good.items() if key in self.instances}
        self.memory.follow(plan, runner)
        self._plan, self._is_outdated, self._is_settled = plan, False, False
        self._is_weighed = False
        self.plans += 1

    def outdate(self) -> None:
        self._is_outdated = True

    def _compiled(self, stages: Sequence[Stage]) -> None:
        if self.live:
            self.history.good |= {stage.owner.key: stage.owner.interface for stage in stages if not stage.is_view}

    def attempt(self, action: Callable[[], T]) -> T:
        """Do some cooking. If the driver refuses a pass, plan round it and try again."""
        while True:
            try:
                self.plan  # noqa: B018
                self.runner.profile, self.runner.before_run = self.profile, self.before_run
                return action()
            except Rejected as rejected:
                owner, keys = rejected.stages[0].owner, {stage.owner.key for stage in rejected.stages}
                if rejected.error is None and not keys <= self._apart:
                    self._apart |= keys
                elif not self.live or rejected.error is None or rejected.stages[0].is_view:
                    raise owner.own(rejected.error or Error("the driver refused its shader")) from None
                else:
                    if owner.is_stand_in or self.history.good.get(owner.key) is owner.interface:
                        del self.history.good[owner.key]
                    self.history.rejected[owner.key] = rejected.error
                self.outdate()

    # Edits

    def changed(self, change: Change) -> None:
        """Follow an edit to the graph: by setting variables if that is all that it takes, and else by replanning."""
        depth = 0
        while change.path[depth] == "nodes" and len(change.path) > depth + 2:
            depth += 2
        table, rest = self.graph.at(change.path[:depth]), change.path[depth:]
        self._heard = None
        if rest[0] in _UNCOOKED or not table:
            return
        key = (table[ID],) if depth else ()
        name = None
        match rest:
            case ("params", word) | ("exposed", word, "default"):
                name = ("parameter", word)
            case (word,):
                name = ("setting" if word in SETTINGS and (not depth or word != "size") else "key", word)
        if name and name[0] == "parameter":
            self.given.overrides.pop((key, name), None)
        if name == ("setting", "fps") and self.frame is not None:
            self.feed("time", self.frame / self.fps)
        if name and self._plan:
            self.given.edited.add((key, name))
        if not (name and self._assign(key, name)):
            rejected = self.history.rejected
            self.history.rejected = {
                k: error for k, error in rejected.items() if k[:1] != key and change != RELOAD and rest[0] != "nodes"
            }
            self.outdate()

    def override(self, key: Key, name: Name, value: Any) -> None:
        """Give a value that this engine uses in place of the graph's; None gives the graph's back."""
        if value is None:
            self.given.overrides.pop((key, name), None)
        else:
            self.given.overrides[key, name] = value
        if not self._assign(key, name):
            self.outdate()

    def _assign(self, key: Key, name: Name) -> bool:
        if self._is_outdated or not self._plan or not (instance := self.instances.get(key)):
            return False
        variables = self._plan.lowering.held.get((instance, name))
        if not variables or any(variable.is_frozen for variable in variables) or not instance.node.exists:
            return False
        param, written = self._current(instance, name)
        try:
            if (
                written is None
                or has_expression(written)
                or (name[0] == "key" and isinstance(written, list) != (len(variables) > 1))
            ):
                return False
            numbers = values.plain_numbers(param, param.coerce(written))
        except Error:
            return False
        for variable, number in zip(variables, numbers, strict=False):
            variable.is_fixed = False
            self.set(variable, number)
        return True

    def _current(self, instance: Instance, name: Name) -> tuple[Param, Any]:
        role, word = name
        override = self.given.overrides.get((instance.key, name))
        if role == "setting":
            assert instance.body
            return SETTINGS[word], instance.body.setting(word) if override is None else override
        if role == "key":
            return IMAGE_KEYS[word], instance.node.table.get(word)
        param = instance.interface.by_name[word]
        declared = instance.body.table["exposed"][word] if instance.body and word in instance.exposed else None
        written, is_default = self.plan.lowering.written(instance, param)
        return param, declared.get("default") if is_default and declared else written

    def set(self, variable: Variable, value: Any) -> None:
        if self._plan is None:
            variable.value = value
        elif self.runner.assign(variable, value):
            self._is_settled = False

    def feed(self, name: str, value: Any) -> None:
        self.set(self.given.feeds.setdefault(name, Variable((name,), 0.0, ANIMATED)), value)

    def give(self, name: str, value: Any) -> None:
        """A feed from outside. It holds, even against the graph's own sound, until it is None."""
        if name not in FEEDS:
            return self.feed(name, 0.0 if value is None else value)
        self.listening.fed.pop(name, None)
        self.listening.fed |= {} if value is None else {name: value}
        self._heard = None

    def _hear(self) -> None:
        feeds = self.given.feeds
        if self._heard != (now := (feeds["time"].value, self.fps, len(feeds))):
            if wanted := FEEDS.intersection(feeds):
                for name, value in self.listening.values(wanted, now[0], 1 / self.fps, self._since).items():
                    self.feed(name, value)
            self._heard = now

    def pulse(self, key: Key, name: str) -> None:
        """Make a parameter 1 for the next frame that cooks, and for that frame alone."""
        self._pulses.append((key, name))

    # Time

    @property
    def fps(self) -> float:
        return self.given.overrides.get(((), ("setting", "fps")), self.graph.fps)

    def reset(self) -> None:
        self.memory.restore({})
        self.frame = None

    def start_afresh(self) -> None:
        """Be as a new engine would: a value that was edited may be baked again, which can change a last bit."""
        self.reset()
        if self.given.bakes and self.given.edited:
            self.given.edited.clear()
            self.outdate()

    def watch(self, instances: Sequence[Instance]) -> None:
        """Say which nodes beyond the outs are being looked at, so that their own state steps."""
        self._watched = dict.fromkeys(instance.key for instance in instances)
        self._is_settled = False

    def go_to(self, frame: int, wanted: Instance | None = None) -> None:
        """Reach a frame by stepping every frame before it: on from here, or from the start if it lies behind."""
        plan = self.plan
        if not self._is_weighed and not self.live:  # Live, the node that finds no room has the error.
            self.device.pool.require(least_memory(plan) - self.device.pool.nbytes)
            self._is_weighed = True
        if self.frame is not None and frame < self.frame:
            self.reset()
        if wanted and wanted.key not in self._watched and unreached_slots(plan.signal(wanted)):
            self._catch_up(wanted)
        if self.frame is None:
            self._enter(min([0, *(slot.start for slot in plan.slots)]))
        assert self.frame is not None
        is_first = True
        while self.frame < frame:
            # Even with nothing that moves, one step is taken, on which a component's clock takes up a change of speed.
            is_idle = not plan.slots or (
                not is_first and not self.memory.moves and not self._watched and not self._fired
            )
            self._leave()
            self._enter(frame if is_idle else self.frame + 1)
            is_first = False
        self._fire()
        self._settle()

    def skip_to(self, frame: int, time: float | None = None) -> None:
        """Take one step, and call it this frame: how a live engine that has fallen behind keeps to the clock."""
        if self.frame is None or frame < self.frame:
            self.go_to(0)
        if frame != self.frame:
            self._leave()
            since = (frame - (self.frame or 0)) / self.fps
            self._enter(frame)
            self._since = min(since, 1)
        if time is not None:
            self.feed("time", float(time))

    def _catch_up(self, wanted: Instance) -> None:
        """Start stepping a node's own state: live from now, and otherwise by a replay that leaves the rest as it is."""
        self._watched[wanted.key] = None
        self._is_settled = False
        if self.live or self.frame is None:
            return
        frame, new = self.frame, {slot.name for slot in unreached_slots(self.plan.signal(wanted))}
        kept = {name: replace(state) for name, state in self.memory.states.items() if name not in new}
        self.reset()
        self.go_to(frame)
        self.memory.restore(self.memory.states | kept)
        self._is_settled = False

    def _enter(self, frame: int) -> None:
        for key, name in self._fired:
            self.override(key, ("parameter", name), None)
        self._fired, self.frame, self._since = [], frame, 0.0
        self._is_settled = self._was_settled = False
        self.feed("frame", float(frame))
        self.feed("time", frame / self.fps)
        self.runner.tick += 1
        self.device.pool.tidy()

    def _fire(self) -> None:
        for key, name in self._pulses:
            self.override(key, ("parameter", name), True)
        self._fired, self._pulses = self._fired + self._pulses, []

    def _leave(self) -> None:
        assert self.frame is not None
        if not self._was_settled:
            self._fire()
            self._settle()
        self.memory.commit(self.frame)

    def _settle(self) -> None:
        plan = self.plan
        self._hear()
        if plan.slots and not self._is_settled:
            watched = [self.instances[key] for key in self._watched if key in self.instances]
            others = [stage for instance in watched for stage in stages_of(plan.signal(instance))]
            self.memory.settle(map(self.runner.task, plan.roots), map(self.runner.task, others))
        self._is_settled = self._was_settled = True
