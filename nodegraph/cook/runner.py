"""Cooking on demand.

A change marks all that is downstream as stale. Asking for a result then takes two walks, each only through what it
must. `refresh` finds which stale tasks have really changed, from their numbers and their inputs' versions, and
draws nothing. `cook` runs those whose values are missing. Between the two, a texture may have been dropped to save
memory: it is then made again, and nothing after it is. Neither walk recurses, so a graph may be as deep as it likes.
"""

import itertools
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ..errors import Error
from ..lang.expr import Expr
from .lowering import as_error
from .stages import ANIMATED, Formula, Output, Slot, Stage, Variable
from .tasks import TASKS, Rejected, Task, Upstream

if TYPE_CHECKING:
    from ..gpu.device import Device
    from .flatten import Instance

_versions = itertools.count(1)
# Results that no task is waiting for are kept, oldest dropped first, up to so many bytes: a little for those that
# change every frame, which matter only when paused, and more for those that an edit further down would need again.
_PASSING_BYTES, _LASTING_BYTES = 48 << 20, 512 << 20


class _Shelf:
    def __init__(self, room: int) -> None:
        self.room = room
        self.tasks: OrderedDict[Task, int] = OrderedDict()

    def take(self, task: Task) -> None:
        self.room += self.tasks.pop(task, 0)

    def put(self, task: Task) -> None:
        self.tasks[task] = nbytes = sum([cell.value.nbytes for cell in task.cells if cell.value is not None])
        self.room -= nbytes
        while self.room < 0:
            oldest, nbytes = self.tasks.popitem(last=False)
            self.room += nbytes
            _drop(oldest)


def _drop(task: Task) -> None:
    task.is_ready = False
    for cell in task.cells:
        cell.value = None


class Runner:
    """Runs one plan. Live, a fault is recorded on its task and the rest cooks; otherwise it is raised."""

    def __init__(self, device: "Device", live: bool, make_slot: Callable[["Runner", Slot], Task]) -> None:
        self.device, self.live = device, live
        self.tasks: dict[Stage, Task] = {}
        self.tick = 0
        self.profile = False
        self.before_run: Callable[[Sequence[Stage]], None] | None = None
        self.compiled: Callable[[Sequence[Stage]], None] = lambda stages: None
        self._make_slot = make_slot
        self._watchers: dict[Variable, list[Task]] = {}
        self._passing, self._lasting = _Shelf(_PASSING_BYTES), _Shelf(_LASTING_BYTES)
        self._inherited: dict[Hashable, tuple[Any, ...]] = {}

    def inherit(self, former: "Runner", owners: Iterable["Instance"]) -> None:
        """Take over what the last plan made, for any task that turns out to be made the same way."""
        keys = {owner.key for owner in owners}
        for stage, task in former.tasks.items():
            if (
                task.recipe is not None
                and not task.has_failed
                and task.signature is not None
                and stage.owner.key in keys
            ):
                held = [cell.value for cell in task.cells]
                self._inherited[stage.key] = (task.recipe, task.signature, task.version, task.is_ready, held)
        for task in former.tasks.values():
            _drop(task)  # Tasks refer to each other, so their textures would otherwise wait for the collector.

    def task(self, stage: Stage) -> Task:
        if stage not in self.tasks:
            self.tasks[stage] = (
                self._make_slot(self, stage) if isinstance(stage, Slot) else TASKS[type(stage)](self, stage)
            )
        return self.tasks[stage]

    def holder(self, leaf: Expr, reader: Task) -> Any:
        """The object whose `value` is a leaf's, noting that `reader` must hear when it changes."""
        if isinstance(leaf, Output):
            task = self.task(leaf.stage)
            if task.readers[-1:] != [reader]:
                task.readers.append(reader)
            return task.cells[leaf.index]
        if isinstance(leaf, Variable):
            watchers = self._watchers.setdefault(leaf, [])
            if watchers[-1:] != [reader]:
                watchers.append(reader)
        return leaf

    def prepare(self, task: Task) -> None:
        task.prepare()
        task.is_prepared = True
        recipe, signature, version, is_ready, held = self._inherited.pop(task.stage.key, (None,) * 5)
        if recipe is not None and recipe == task.recipe:
            task.signature, task.version, task.is_ready = signature, version, is_ready
            for cell, value in zip(task.cells, held, strict=True):
                cell.value = value

    def assign(self, variable: Variable, value: Any) -> bool:
        if variable.value == value:
            return False
        variable.value = value
        self.invalidate(self._watchers.get(variable, ()))
        return True

    def invalidate(self, tasks: Iterable[Task]) -> None:
        pending = list(tasks)
        while pending:
            task = pending.pop()
            if not task.is_stale:
                task.is_stale = True
                pending += task.readers

    def value(self, output: Output) -> Any:
        task = self.task(output.stage)
        self.refresh(task)
        self.cook(task)
        return task.cells[output.index].value

    def refresh(self, root: Task) -> None:
        stack = [root]
        while stack:
            task = stack[-1]
            if task.is_stale and (waiting := self._check(task)):
                stack += waiting
            else:
                stack.pop()

    def _check(self, task: Task) -> list[Task] | None:
        """Bring a task's version up to date, or return the tasks that must be so first."""
        if not task.is_prepared:
            self.prepare(task)
        if waiting := [source for source in task.sources if source.is_stale]:
            return waiting
        if not task.chooses and (waiting := [need for need in task.needs if need.is_stale]):
            return waiting
        for source in task.sources:
            if not source.is_ready:
                self.cook(source)
        try:
            task.numbers = task.evaluate()
            if task.chooses:
                task.choose()
                if waiting := [need for need in task.needs if need.is_stale]:
                    return waiting
        except Error as error:
            self._fail(task, error)
            task.signature, task.version, task.is_stale = None, next(_versions), False
            return None
        signature = task.made_from()
        if signature != task.signature:
            task.signature, task.version, task.changed_at = signature, next(_versions), self.tick
            task.error, task.has_failed = None, False
            if type(task.stage) is Formula:  # Checking it was all the work.
                task.is_ready = True
                for cell, number in zip(task.cells, task.numbers, strict=True):
                    cell.value = number
            else:
                self._unshelve(task)
                _drop(task)
        task.is_stale = False
        return None

    def cook(self, root: Task) -> None:
        """Fill a refreshed task's cells."""
        if root.is_ready:
            return
        order: list[Task] = []
        uses: Counter[Task] = Counter()
        stack = [(root, iter(root.needs))]
        while stack:
            for need in stack[-1][1]:
                uses[need] += 1
                if uses[need] == 1:
                    self._unshelve(need)
                    if not need.is_ready:
                        stack.append((need, iter(need.needs)))
                        break
            else:
                order.append(stack.pop()[0])
        waiting = dict(uses)
        for task in order:
            self._run(task)
            for need in task.needs:
                waiting[need] -= 1
                if not waiting[need] and need.is_pooled:
                    self._shelve(need, uses[need])

    def _run(self, task: Task) -> None:
        if self.before_run:
            self.before_run(task.members)
        started = time.perf_counter()
        try:
            for cell, value in zip(task.cells, task.run(), strict=True):
                cell.value = value
        except Rejected:
            raise
        except Upstream:
            self._stand_in(task)
        except Exception as error:
            self._fail(task, as_error(error))
        if self.profile:
            self.device.finish()
        task.seconds += time.perf_counter() - started
        task.cooks += 1
        task.is_ready = True

    def _fail(self, task: Task, error: Error) -> None:
        own = task.stage.owner.own(error)
        if not self.live:
            raise own from error.__cause__
        task.error = own
        self._stand_in(task)

    def _stand_in(self, task: Task) -> None:
        for cell, value in zip(task.cells, task.fallback(), strict=True):
            cell.value = value
        task.has_failed = task.is_ready = True

    def _unshelve(self, task: Task) -> None:
        if task.is_pooled:
            self._passing.take(task)
            self._lasting.take(task)

    def _shelve(self, task: Task, uses: int) -> None:
        """Let a result be dropped when room is short, unless every frame would then have to make it again."""
        stage = task.stage
        if task.is_held or task.has_failed or any(reader.stage.pace > stage.pace for reader in task.readers):
            return
        is_passing = stage.pace == ANIMATED and task.changed_at == self.tick and uses >= len(task.readers)
        (self._passing if is_passing else self._lasting).put(task)
