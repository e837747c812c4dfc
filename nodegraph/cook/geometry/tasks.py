"""How the stages that make and draw points run."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any

from ...errors import ShaderError
from ..stages import Image, Output, Stage
from ..tasks import CLEANED, TASKS, Rejected, Task, Upstream
from .code import GROUP, Buffer, Code, with_attributes
from .stages import Batch, Compute, Kernel, PointStep, Raster

if TYPE_CHECKING:
    from ...gpu.device import Device, Flag
    from ...gpu.programs import Program


class _Linked:
    """A program, and where each thing that its code names is to go."""

    def __init__(self, device: "Device", program: "Program", *codes: Code) -> None:
        self.device, self.program = device, program
        self._first_binding = int(program.gl.get("ng_Flag", None) is not None)  # A flag takes binding 0.
        lengths = [(name, len(trees)) for code in codes for name, trees in code.uniforms.items()]
        ends = accumulate(length for _, length in lengths)
        self.setters = [
            (setter, end - length, end)
            for (name, length), end in zip(lengths, ends, strict=True)
            if (setter := program.setter(name))
        ]
        self.images, self.buffers, self.writes = (
            [(member, found) for name, found in table.items() if (member := program.member(name)) is not None]
            for table in (
                {name: found for code in codes for name, found in getattr(code, kind).items()}
                for kind in ("images", "buffers", "writes")
            )
        )

    def bind(self, numbers: Sequence[float], values: Mapping[Any, Any]) -> None:
        device = self.device
        for setter, start, end in self.setters:
            setter(numbers[start:end])
        for unit, (sampler, read) in enumerate(self.images):
            sampler.value = unit
            device.bind(values.get(read.image), unit, read.filter, read.extend)
        for unit, (sampler, buffer) in enumerate(self.buffers, len(self.images)):
            device.buffers.bind(values[buffer], self.program, sampler, unit)
        for binding, (block, buffer) in enumerate(self.writes, self._first_binding):
            values[buffer].bind_for_writing(block, binding)


class _GeometryTask(Task):
    is_pass = True

    def follow(self, stage: Stage, codes: Sequence[Code], more: Any) -> None:
        """Watch what a stage reads, and note all that decides its result."""
        self._reads = stage.reads()
        self.watch(stage.numbers(), self._reads)
        self._linked: dict[int, _Linked] = {}
        self.recipe = (
            [code.listing.text for code in codes],
            [(read.filter, read.extend, read.image is None) for code in codes for read in code.images.values()],
            [(self.needs.index(cell.task), read.index) for cell, read in zip(self.inputs, self._reads, strict=True)],
            more,
        )

    def values(self) -> dict[Output, Any]:
        if any(need.has_failed for need in self.needs):
            raise Upstream
        return {read: cell.value for read, cell in zip(self._reads, self.inputs, strict=True)}


class ComputeTask(_GeometryTask):
    def prepare(self) -> None:
        self.members = [self.stage]
        self.plan(self.stage, self.stage.outputs)

    def plan(self, work: Compute, results: Sequence[Output]) -> None:
        self._work, self._results = work, results
        self._lengths = [len(kernel.code.numbers()) for kernel in work.kernels]
        self.follow(work, [kernel.code for kernel in work.kernels], [buffer.element for buffer in work.counts])

    def run(self) -> Sequence[Any]:
        device, work, values, numbers = self.runner.device, self._work, self.values(), iter(self.numbers)
        for buffer in work.counts:
            values[buffer] = device.buffers.take(buffer.element, int(next(numbers)))
        for buffer in work.cleared:
            values[buffer].clear()
        is_first = not self._linked
        for index, (kernel, length) in enumerate(zip(work.kernels, self._lengths, strict=True)):
            own = list(islice(numbers, length))
            groups = -(-int(own[0]) // GROUP)
            if kernel.gate and index not in self._linked and self._is_shut(values[kernel.gate[0]], kernel.gate[1]):
                continue
            if index not in self._linked and (groups or work.attributes):
                self._linked[index] = _Linked(device, self._compile(kernel), kernel.code)
            if groups:
                linked = self._linked[index]
                linked.bind(own, values)
                device.compute(linked.program, groups, kernel.gate and (values[kernel.gate[0]], kernel.gate[1]))
        if is_first:
            self.runner.compiled(self.members)
        return [values[result] for result in self._results]

    def _is_shut(self, gates: Any, place: int) -> bool:
        """On a software driver, where looking stalls nothing, a kernel is not compiled until its gate first opens."""
        return self.runner.device.is_software and not any(gates.gl.read(4, offset=place * 16))

    def _compile(self, kernel: Kernel) -> "Program":
        try:
            return self.runner.device.program(kernel.code.listing, compute=True)
        except ShaderError as error:
            alone = with_attributes(error, self._work.attributes) if len(self.members) == 1 else None
            raise Rejected(self.members, alone) from None


class PointStepTask(ComputeTask):
    """It cooks its own step and all those that the plan has fused into it."""

    stage: PointStep
    _flag: "Flag | None" = None  # A bit for each step that has met a value that is not finite.

    def prepare(self) -> None:
        steps: list[Any] = [self.stage]
        while steps[0].is_fused:
            steps.insert(0, steps[0].previous)
        self.members = steps
        inner = set(steps)
        given = {name: found for step in steps for name, found in step.before.items() if found.stage not in inner}
        written = {name for step in steps for name in step.written}
        outputs: dict[str, Any] = dict(zip(self.stage.names, self.stage.outputs, strict=True))
        made = {name: output for name, output in outputs.items() if name in written}
        self._has_flag = any(map(_cleans, steps))
        most = self.runner.device.most_writes - self._has_flag
        batches = [list(made.items())[start : start + most] for start in range(0, len(made), most)]
        work = _Run(
            [Kernel(_fused(steps, given, dict(batch))) for batch in batches],
            dict.fromkeys(made.values(), self.stage.count),
            attributes=self.stage.attributes,
        )
        work.carried = [given[name] for name in outputs if name not in made]
        self.plan(work, [made.get(name) or given[name] for name in outputs])

    def run(self) -> Sequence[Any]:
        if self._has_flag:
            self._flag = self._flag or self.runner.device.flag()
            self._flag.bind()
        return super().run()

    def noticed(self) -> list[tuple[Stage, str]]:
        bits = self._flag.read() if self._flag else 0
        return [(step, CLEANED) for place, step in enumerate(self.members) if bits >> place & 1]


def _cleans(step: PointStep) -> bool:
    return bool(step.source.unit.mentions("ng_cleaned"))


class _Run(Compute):
    carried: Sequence[Buffer] = ()

    def reads(self) -> Sequence[Output]:
        return [*super().reads(), *self.carried]


def _fused(steps: Sequence[PointStep], given: Mapping[str, Buffer], writes: Mapping[str, Buffer]) -> Code:
    code = Code.compute(steps[-1].count).include(steps[0].head)
    created = {name: found for step in steps for name, found in step.created.items()}
    code.add(*(f"{type} {name};" for name, (type, _) in created.items()))
    if any(map(_cleans, steps)):
        code.add("layout(std430, binding = 0) buffer ng_Flag { uint ng_flag; };", "bool ng_cleaned = false;")
    lines = []
    for name, buffer in given.items():
        code.reader(f"ng_old_{name}", buffer)
        if not buffer.element.length:
            code.add(f"{buffer.element.type} {name};")
            lines.append(f"{name} = ng_old_{name}(PointIndex);")
    for place, step in enumerate(steps):
        lines += [f"{name} = {type}({first});" for name, (type, first) in step.created.items()]
        lines.append(code.unit(step.source, f"n{place}", step.body))
        if _cleans(step):
            lines.append(f"if (ng_cleaned) atomicOr(ng_flag, {1 << place}u); ng_cleaned = false;")
    for name, buffer in writes.items():
        code.writer(f"ng_new_{name}", buffer)
        lines.append(f"ng_new_{name}[PointIndex] = {name};")
    return code.main(*lines)


class RasterTask(_GeometryTask):
    stage: Raster
    chooses = True

    def prepare(self) -> None:
        stage = self.stage
        self.members = [stage]
        self._lengths = [len(batch.numbers()) for batch in stage.batches]
        codes = [code for batch in stage.batches for code in (batch.vertex, batch.pixel)]
        self._image: Image = stage.outputs[0]  # type: ignore[assignment]
        self.follow(stage, codes, ([batch.rules for batch in stage.batches], self._image.depth))

    def _shown(self) -> Iterator[tuple[int, Batch, Sequence[float]]]:
        numbers = iter(self.numbers[7:])
        for index, (batch, length) in enumerate(zip(self.stage.batches, self._lengths, strict=True)):
            own = list(islice(numbers, length))
            if own[0] >= 1 and own[1] >= 1:
                yield index, batch, own

    def choose(self) -> None:
        stages = (read.stage for _, batch, _ in self._shown() for read in batch.reads())
        self.needs = list(map(self.runner.task, dict.fromkeys(stages)))

    def run(self) -> Sequence[Any]:
        device, values, (width, height, samples, *background) = self.runner.device, self.values(), self.numbers[:7]
        target = device.pool.take((int(width), int(height)), self._image.depth)
        with device.canvas(target, int(samples), background) as drawing:
            for index, batch, (vertices, instances, *numbers) in self._shown():
                if index not in self._linked:
                    self._linked[index] = _Linked(device, self._compile(batch), batch.vertex, batch.pixel)
                linked = self._linked[index]
                linked.bind(numbers, values)
                indices = values[batch.indices] if batch.indices else None
                drawing.draw(linked.program, batch.rules, int(vertices), int(instances), indices)
        return [target]

    def _compile(self, batch: Batch) -> "Program":
        self.runner.device.require_compute()
        authors = [batch.author or self.stage]
        try:
            program = self.runner.device.program(batch.pixel.listing, vertex=batch.vertex.listing)
        except ShaderError as error:
            raise Rejected(authors, error) from None
        self.runner.compiled(authors)
        return program


TASKS.update({Compute: ComputeTask, PointStep: PointStepTask, Raster: RasterTask})
