"""What each node has cost, added up over every plan that an engine has had."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

from .flatten import Instance, Key
from .plan import Plan, stages_of
from .runner import Runner
from .stages import Formula, Stage


class Stats:
    def __init__(self) -> None:
        self.frames = self.passes = 0
        self._cooks: Counter[Key] = Counter()
        self._seconds: defaultdict[Key, float] = defaultdict(float)
        self.asked: set[Key] = set()

    def collect(self, plan: Plan, runner: Runner) -> None:
        """Move the counts out of a runner's tasks. A fused pass's time is shared evenly among its nodes."""
        runs: Counter[Hashable] = Counter()
        for task in runner.tasks.values():
            self.passes += task.cooks * task.is_pass
            members = [stage for stage in task.members if not stage.is_view]
            for stage in members:
                runs[stage] += task.cooks
                self._seconds[stage.owner.key] += task.seconds / len(members)
            task.cooks, task.seconds = 0, 0.0
        demanded = _behind(
            instance for instance in plan.instances if instance.key in self.asked or instance in plan.outs
        )
        for instance in plan.instances:
            own: list[Stage] = plan.lowering.build(instance).stages
            if instance.body or not any(_is_work(stage) for stage in own):
                own = stages_of(plan.signal(instance)) if instance in demanded else []  # It passes another's result on.
            self._cooks[instance.key] += max((runs[stage] for stage in own if _is_work(stage)), default=0)

    def report(self, plan: Plan, compiles: int) -> dict[str, Any]:
        nodes = {
            i.path: {"cooks": self._cooks[i.key], "ms": round(self._seconds[i.key] * 1000, 3)} for i in plan.root.walk()
        }
        return {"frames": self.frames, "passes": self.passes, "compiles": compiles, "nodes": nodes}


def _is_work(stage: Stage) -> bool:
    return not stage.is_view and not isinstance(stage, Formula)


def _behind(instances: Iterable[Instance]) -> set[Instance]:
    found = set(pending := list(instances))
    while pending:
        instance = pending.pop()
        around = [instance.parent] if instance.op == "out" and instance.parent else []
        inside = instance.ports("out")[:1] if instance.parent else []
        new = {*instance.sources(), *instance.needs, *around, *inside} - found
        found |= new
        pending += new
    return found
