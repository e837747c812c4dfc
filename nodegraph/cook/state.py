"""State: what slots hold from one frame to the next, and which of them step.

A frame never changes what a slot holds. It only notes what the slot's writer gave, and that is committed when the
frame advances, so a frame may be cooked any number of times.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from .. import limits
from .plan import Plan
from .runner import Runner
from .stages import ANIMATED, Image, Slot
from .tasks import Task, Upstream

Held = tuple[Any, int]  # A value, and the version of the task that made it.


@dataclass
class State:
    kind: Any  # What sort of value it holds; a slot that comes to hold another sort starts again.
    start: int
    held: Held | None = None
    next: Held | None = None


class SlotTask(Task):
    stage: Slot
    chooses = is_held = True
    recipe = "slot"

    def __init__(self, runner: Runner, stage: Slot, memory: "Memory") -> None:
        super().__init__(runner, stage)
        self.memory = memory
        self.state = memory.state(stage)
        self.inner: Held | None = None  # While a frame goes round its loop more than once, the last time's result.
        self.current: Held | None = None

    @property
    def writer(self) -> Task:
        assert self.stage.writer
        task = self.runner.task(self.stage.writer.stage)
        task.is_held = True
        return task

    @property
    def steps(self) -> int:
        return int(self.numbers[0]) if self.numbers else 1

    def choose(self) -> None:
        if not self.stage.writer and self.stage.owner.error:
            raise self.stage.owner.error
        self.memory.visit(self)
        self.current = self.inner or (None if self.numbers[1] else self.state.held)
        self.needs = [] if self.current else [self.inputs[0].task]

    def made_from(self) -> Any:
        return self.numbers[2:], self.current[1] if self.current else self.needs[0].version

    def run(self) -> Sequence[Any]:
        if not self.current and self.needs[0].has_failed:
            raise Upstream
        value = self.current[0] if self.current else self.inputs[0].value
        if isinstance(self.stage.previous, Image):
            size = (max(int(self.numbers[2] + 0.5), 1), max(int(self.numbers[3] + 0.5), 1))
            return [value if value.size == size else self.runner.device.resample(value, size)]
        return [value]

    def written(self) -> Held | None:
        assert self.stage.writer
        writer = self.writer
        value = self.runner.value(self.stage.writer)
        return None if writer.has_failed else (value, writer.version)


class Memory:
    """Every slot's state. It outlasts plans, so an edit keeps it all."""

    def __init__(self) -> None:
        self.states: dict[Hashable, State] = {}
        self._tasks: list[SlotTask] = []
        self._visited: dict[SlotTask, None] | None = None
        self._looped: dict[Hashable, list[SlotTask]] = {}  # The slots of each loop that has gone round this frame.

    def follow(self, plan: Plan, runner: Runner) -> None:
        self._plan, self._runner, self._tasks, self._looped = plan, runner, [], {}
        self._loops: defaultdict[Hashable, list[Slot]] = defaultdict(list)
        for slot in plan.slots:
            self._loops[_loop(slot)].append(slot)
        # A node with a fault has no slots for now, and keeps its state until it is mended.
        names, faulty = {slot.name for slot in plan.slots}, {i.key for i in plan.instances if i.error}
        self.states = {name: state for name, state in self.states.items() if name in names or name[0] in faulty}  # type: ignore[index]
        self.moves = any(slot.is_reached and slot.pace == ANIMATED for slot in plan.slots)

    def task(self, runner: Runner, slot: Slot) -> SlotTask:
        self._tasks.append(SlotTask(runner, slot, self))
        return self._tasks[-1]

    def state(self, slot: Slot) -> State:
        kind = type(slot.previous)
        if slot.name not in self.states or self.states[slot.name].kind != kind:
            self.states[slot.name] = State(kind, slot.start)
        self.states[slot.name].start = slot.start
        return self.states[slot.name]

    def visit(self, task: SlotTask) -> None:
        """A slot is demanded. If its loop runs several times a frame, run all but the last time now."""
        if self._visited is not None:
            self._visited[task] = None
        loop = _loop(task.stage)
        if task.steps < 2 or loop in self._looped or not task.stage.writer:
            return
        limits.REPEATS.check(task.steps * self._plan.passes.get(task.stage.loop, 1))
        runner = self._runner
        self._looped[loop] = slots = [cast(SlotTask, runner.task(slot)) for slot in self._loops[loop] if slot.writer]
        try:
            runner.refresh(task)
            step = 1
            while stepping := [slot for slot in self._demanded(slots) if slot.steps > step]:
                for slot, written in zip(stepping, [slot.written() for slot in stepping], strict=True):
                    slot.inner = written
                runner.invalidate(stepping)
                for slot in stepping:
                    runner.refresh(slot)
                step += 1
        except BaseException:
            self._rewind(loop)
            raise

    def _demanded(self, slots: list[SlotTask]) -> list[SlotTask]:
        """Those of a loop's slots that have been met, and those that their writers demand in turn."""
        met: list[SlotTask] = []
        while len(met) < len(met := [slot for slot in slots if not slot.is_stale]):
            for slot in met:
                self._runner.refresh(slot.writer)
        return met

    def settle(self, outs: Iterable[Task], others: Iterable[Task]) -> None:
        """Find the slots that this frame demands, and cook what will be written to them."""
        for loop, slots in list(self._looped.items()):
            if any(slot.writer.is_stale for slot in slots if slot.steps > 1):
                self._rewind(loop)
        self._runner.invalidate(self._tasks)  # So that the walk below meets each one that is demanded.
        for state in self.states.values():
            state.next = None
        try:
            for roots, may_step_reached in ((outs, True), (others, False)):
                self._visited, done = {}, set()
                for root in roots:
                    self._runner.refresh(root)
                while pending := [task for task in self._visited if task not in done]:
                    done.update(pending)
                    for task in pending:
                        if task.stage.writer and (may_step_reached or not task.stage.is_reached):
                            task.state.next = task.written()
        finally:
            self._visited = None

    def commit(self, frame: int) -> None:
        """Leave a frame."""
        for state in self.states.values():
            if state.next and frame >= state.start:
                state.held = state.next
            state.next = None
        self.rewind()

    def restore(self, states: Mapping[Hashable, State]) -> None:
        """Put back what some slots held, and empty the rest."""
        for name, state in self.states.items():
            saved = states.get(name)
            state.held, state.next = (saved.held, saved.next) if saved else (None, None)
        self.rewind()

    def rewind(self) -> None:
        for loop in list(self._looped):
            self._rewind(loop)
        if self._tasks:
            self._runner.invalidate(self._tasks)

    def _rewind(self, loop: Hashable) -> None:
        for slot in (slots := self._looped.pop(loop)):
            slot.inner = None
        self._runner.invalidate(slots)


def _loop(slot: Slot) -> Hashable:
    return slot if slot.loop is None else slot.loop
