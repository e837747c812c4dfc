"""How each kind of stage runs. A task holds a stage's last result, and what that was made from."""

import math
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from ..errors import Error, ExpressionError, LimitError, ShaderError
from ..lang.expr import ARITHMETIC_FAULTS, Expr, fault, to_python
from . import values
from .codegen import Pass, whole
from .stages import Call, Draw, Failure, Formula, Number, Output, Select, Stage, is_whole

if TYPE_CHECKING:
    from ..gpu.programs import Program
    from .runner import Runner

CLEANED = "a value that is not finite became 0"

_running: ContextVar["Task"] = ContextVar("running")


def notify(text: str) -> None:
    """From inside a call: put a notice on its node, until it next runs."""
    if task := _running.get(None):
        task.notices = [*task.notices, text]


class Cell:
    """Where one output's value is put. It is None while there is none, and also, live, after a fault."""

    __slots__ = ("task", "value")

    def __init__(self, task: "Task") -> None:
        self.task = task
        self.value: Any = None


class Task:
    """A subclass says what its stage reads (`prepare`) and how to make its outputs (`run`)."""

    members: Sequence[Stage] = ()  # The stages that have cooked when it has.
    recipe: Any = None  # Equal, in two plans, if equal numbers and inputs would give the same result.
    inputs: Sequence[Cell] = ()
    notices: Sequence[str] = ()
    is_pass = False
    chooses = False  # Its numbers decide which of its inputs it needs.
    is_held = False  # Its value is wanted again each frame, so it is never dropped.
    has_failed = False  # Live: it, or one before it, has a fault, so its values are only stand-ins.

    def __init__(self, runner: "Runner", stage: Any) -> None:
        self.runner, self.stage = runner, stage
        self.cells = [Cell(self) for _ in stage.outputs]
        self.readers: list[Task] = []
        self.sources: list[Task] = []  # Those whose values its numbers need.
        self.needs: list[Task] = []  # Those whose values it needs in order to run.
        self.is_prepared = False
        self.is_stale = True  # Something before it has changed, so it may have.
        self.is_ready = False  # Its cells hold the values for its version.
        self.numbers: tuple[Any, ...] = ()
        self.signature: Any = None
        self.version = 0
        self.changed_at = -1
        self.error: Error | None = None
        self.cooks, self.seconds = 0, 0.0
        self.is_pooled = all(output.is_pooled for output in stage.outputs)

    def prepare(self) -> None:
        """Find its inputs. It is put off until the task is first demanded."""
        self.members = [self.stage]
        self.watch(self.stage.numbers(), self.stage.reads())

    def watch(self, numbers: Sequence[Expr], reads: Sequence[Output]) -> None:
        self._evaluate, found = to_python(numbers)
        self._leaves = [self.runner.holder(leaf, self) for leaf in found]
        self.sources = list(dict.fromkeys(leaf.task for leaf in self._leaves if isinstance(leaf, Cell)))
        self.inputs = [self.runner.holder(read, self) for read in reads]
        self.needs = list(dict.fromkeys(cell.task for cell in self.inputs))

    def evaluate(self) -> tuple[Any, ...]:
        try:
            return self._evaluate(self._leaves)
        except ARITHMETIC_FAULTS as error:
            raise fault(error) from None

    def choose(self) -> None:
        """Narrow `needs`, now that its numbers are known."""

    def made_from(self) -> Any:
        return self.numbers, [task.version for task in self.needs]

    def run(self) -> Sequence[Any]:
        raise NotImplementedError

    def noticed(self) -> list[tuple[Stage, str]]:
        """Its notices, each with the stage whose node it is about."""
        return [(self.stage, text) for text in self.notices]

    def fallback(self) -> Sequence[Any]:
        """Live, its values while it has a fault."""
        return [0.0 if isinstance(output, Number) else None for output in self.stage.outputs]


class FormulaTask(Task):
    stage: Formula

    def evaluate(self) -> tuple[Any, ...]:
        try:
            if self.stage.error:
                raise self.stage.error
            numbers = super().evaluate()
            for number in numbers:
                if type(number) is float and not math.isfinite(number):
                    raise fault(OverflowError())
        except AttributeError:
            raise ExpressionError(f"{self.stage.label}: it reads a channel of a node that has an error") from None
        except Error as error:
            raise values.labelled(error, self.stage.label) from None
        self._last = numbers
        return numbers

    def run(self) -> Sequence[Any]:
        return self.numbers

    def fallback(self) -> Sequence[Any]:
        return getattr(self, "_last", self.stage.fallback or super().fallback())


class FailureTask(Task):
    stage: Failure

    def evaluate(self) -> tuple[Any, ...]:
        raise self.stage.error


class SelectTask(Task):
    stage: Select
    chooses = True

    def prepare(self) -> None:
        super().prepare()
        self.recipe = [option.index for option in self.stage.options]

    def choose(self) -> None:
        self.numbers = (int(min(max(self.numbers[0], 0), len(self.inputs) - 1)),)
        self.needs = [self.inputs[self.numbers[0]].task]

    def run(self) -> Sequence[Any]:
        if self.needs[0].has_failed:
            raise Upstream
        return [self.inputs[self.numbers[0]].value]


class CallTask(Task):
    stage: Call

    def prepare(self) -> None:
        super().prepare()
        stage = self.stage
        shapes = [getattr(output, "depth", type(output)) for output in stage.outputs]
        self.recipe = (stage.function, _filled(stage.arguments(), _mark), list(stage.keywords), shapes)

    def run(self) -> Sequence[Any]:
        stage, numbers, inputs = self.stage, iter(self.numbers), iter(self.inputs)
        if any(cell.task.has_failed for cell in self.inputs):
            raise Upstream

        def value_of(part: Any) -> Any:
            if not is_whole(part):
                return next(numbers) if isinstance(part, Expr) else part
            value = next(inputs).value
            return value.download() if part.is_pooled else value

        args, keywords = _filled((stage.args, stage.keywords), value_of)
        self.notices = ()
        token = _running.set(self)
        try:
            result = stage.function(*args, **keywords)
        finally:
            _running.reset(token)
        results = result if stage.returns_many else [result]
        return [output.upload(self.runner.device, found) for output, found in zip(stage.outputs, results, strict=True)]


class Upstream(Exception):
    """Live, a task cannot run because one before it has a fault."""


def _mark(part: Any) -> Any:
    if isinstance(part, Expr):
        return (Expr, part.index if is_whole(part) else None)  # type: ignore[attr-defined]
    return (part.shape, part.tobytes()) if hasattr(part, "tobytes") else part


def _filled(value: Any, fill: Callable[[Any], Any]) -> Any:
    if type(value) is dict:
        return {key: _filled(item, fill) for key, item in value.items()}
    return type(value)(_filled(item, fill) for item in value) if type(value) in (list, tuple) else fill(value)


class Rejected(Exception):
    """The driver refused a pass. With an error it is one node's fault; without, the nodes compile only apart."""

    def __init__(self, stages: Sequence[Stage], error: ShaderError | None) -> None:
        self.stages, self.error = stages, error


class DrawTask(Task):
    stage: Draw
    is_pass = True

    def prepare(self) -> None:
        stage = self.stage
        self._pass = code = Pass(stage)
        self._has_flag = stage.cleans and self.runner.device.version >= 430
        self._listing = code.listing(flag=self._has_flag)
        self._program: Program | None = None
        self._flag: Any = None
        self.members = code.members
        reads = [sampler.read.image for sampler in code.samplers if sampler.read.image]
        self.watch(
            [tree for trees in ((*map(whole, stage.images[0].size),), *code.uniforms.values()) for tree in trees], reads
        )
        how = [(s.read.filter, s.read.extend, s.read.image and s.read.image.index) for s in code.samplers]
        self.recipe = (
            self._listing.text,
            how,
            [image.depth for image in stage.images],
            [self.needs.index(c.task) for c in self.inputs],
        )

    def compile(self) -> "Program":
        device, is_compute = self.runner.device, self.stage.shader.kind == "compute"
        try:
            program = device.program(self._listing, is_compute)
        except ShaderError as error:
            raise self._blame(error) from None
        self._setters, start = [], 2
        for name, trees in self._pass.uniforms.items():
            if setter := program.setter(name):
                self._setters.append((setter, start, start + len(trees)))
            start += len(trees)
        units: dict[str, list[int]] = {}
        cells = iter(self.inputs)
        self._samplers = [(s, next(cells) if s.read.image else None) for s in self._pass.samplers]
        for unit, sampler in enumerate(self._pass.samplers):
            units.setdefault(sampler.name.partition("[")[0], []).append(unit)
        for name, found in units.items():
            if setter := program.setter(name):
                setter(found)
        self._flag = device.flag() if self._has_flag else None
        self._clears = "discard" in self.stage.shader.words
        self._program = program
        self.runner.compiled(self.members)
        return program

    def _blame(self, error: ShaderError) -> Rejected:
        if len(self.members) == 1:
            return Rejected(self.members, error)
        for member in reversed(self._pass.members):
            try:
                self.runner.device.program(Pass(member).listing(alone=True), member.shader.kind == "compute")
            except ShaderError as own:
                return Rejected([member], own)
        return Rejected(self.members, None)

    def run(self) -> Sequence[Any]:
        device, numbers, stage = self.runner.device, self.numbers, self.stage
        program = self._program or self.compile()
        size = (int(numbers[0]), int(numbers[1]))
        try:
            targets = [device.pool.take(size, image.depth) for image in stage.images]
        except LimitError as error:  # Of the nodes fused here, it is the fault of the one that states the size.
            stating = [member.owner for member in self.members if "size" in member.owner.node.table]
            raise error.at(node=stating[-1].path if stating else "") from None
        last = program.last
        for setter, start, end in self._setters:
            if last is None or numbers[start:end] != last[start:end]:
                setter(numbers[start:end])
        program.last = numbers
        for unit, (sampler, cell) in enumerate(self._samplers):
            texture, filter = cell.value if cell else None, sampler.read.filter
            if sampler.read.is_aligned and sampler.on_centers:
                filter = "nearest"
            elif sampler.own_pixel and texture and texture.size == size:
                filter = "nearest" if sampler.on_grid else "linear"  # The same picture as its node alone would see.
            device.bind(texture, unit, filter, sampler.read.extend)
        if self._flag is not None:
            self._flag.bind()
        if stage.shader.local_size:
            device.dispatch(program, targets, stage.shader.local_size)
        else:
            device.draw(program, targets, self._clears)
        return targets

    def warm(self) -> None:
        """Compile now. A software driver does most of that work at the first draw, so make one, of one pixel."""
        if not self._program:
            program = self.compile()
            if not self.stage.shader.local_size:
                device = self.runner.device
                for unit, (sampler, _) in enumerate(self._samplers):
                    is_exact = sampler.own_pixel and sampler.on_grid
                    like = device.pool.take((3, 3), sampler.read.image.depth) if sampler.read.image else None
                    device.bind(like, unit, "nearest" if is_exact else sampler.read.filter, sampler.read.extend)
                if self._flag is not None:
                    device.flag().bind()
                device.draw(program, [device.pool.take((1, 1), image.depth) for image in self.stage.images])

    def noticed(self) -> list[tuple[Stage, str]]:
        return [(self.stage, CLEANED)] if self.is_prepared and self._flag and self._flag.read() else []


# A new kind of stage needs only a row here.
TASKS: dict[type[Stage], Callable[["Runner", Any], Task]] = {
    Formula: FormulaTask,
    Failure: FailureTask,
    Select: SelectTask,
    Call: CallTask,
    Draw: DrawTask,
}
