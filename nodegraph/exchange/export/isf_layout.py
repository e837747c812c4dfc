"""Arranging a program as ISF's passes, which all run on every frame, in one order, each into a buffer of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import networkx as nx

from ...cook.build import BLANK
from ...cook.stages import Draw, Image, Select, Slot, Stage
from ...lang.expr import Const, Expr, as_expr, fn
from ...lang.shader import read_shader
from .program import Program, refusal

Route = frozenset[tuple[Select, int]]  # What some switches must pick for a stage to be needed.
_MOST_ROUTES = 64


@dataclass(eq=False)
class Buffer:
    """One pass. It draws `image`; or copies it; or, as a latch, copies what a later pass drew on the last frame."""

    image: Image
    when: Expr
    is_copy: bool = False
    latches: "Buffer | None" = None
    is_persistent: bool = False
    cell: int = 0  # Its place in a row of pictures that share one pass...
    cells: int = 1  # ...and how many those are.
    name: str = ""


def is_blank(stage: Stage) -> bool:
    return isinstance(stage, Draw) and stage.shader is read_shader(BLANK) and stage.images[0].depth.startswith("rgba")


class Layout:
    def __init__(self, program: Program) -> None:
        self.program = program
        for why, stages in {
            "ISF cannot repeat a pass, so these need 'steps' of 1": [
                slot for slot in program.slots if program.fold(slot.steps) != Const(1.0)
            ],
            "ISF has no 'warmup', which these would need": [slot for slot in program.slots if slot.start < 0],
        }.items():
            if stages:
                raise refusal(stages, program.target, why)
        self.demand = _demands(program)
        self.drawn: dict[Image, Buffer] = {}
        self.held: dict[Stage, Buffer] = {}  # Where each slot's last value is.
        self._order = nx.DiGraph()
        self._readers: dict[Slot, list[Buffer]] = {}
        self._pending: list[Buffer] = []
        # The last pass shows the picture, after every write, so it cannot be the one to read a slot.
        sources = list(self._sources(program.picture))
        is_plain = sources == [program.picture] and isinstance(program.picture.stage, Draw)
        self.result = self._buffer(program.picture) if is_plain else None
        if any(isinstance(source.stage, Slot) for source in sources):
            self.result = self._added(Buffer(program.picture, Const(1.0), is_copy=True))
        elif not is_plain:
            for source in sources:
                self._buffer(source)
        while self._pending:
            self._connect(self._pending.pop())
        for slot, readers in self._readers.items():
            self._read_before_writing(slot, readers)
        # None of a generation reads another of it.
        self.generations: list[list[Buffer]] = list(nx.topological_generations(self._order))
        self.is_result_last = bool(self.result and not self.result.is_persistent and not self._order[self.result])
        self.is_result_last &= not any(self.result in readers for readers in self._readers.values())

    def _added(self, buffer: Buffer) -> Buffer:
        self._order.add_node(buffer)
        self._pending.append(buffer)
        return buffer

    def _buffer(self, image: Image) -> Buffer:
        if image not in self.drawn:
            self.drawn[image] = self._added(Buffer(image, self.demand[image.stage]))
        return self.drawn[image]

    def _sources(self, image: Image) -> Iterator[Image]:
        """The draws and the slots that reading an image may come to."""
        seen, pending = set(), [image]
        while pending:
            if (image := self.program.image(pending.pop())) in seen:
                continue
            seen.add(image)
            if isinstance(stage := image.stage, Select | Slot):
                pending += stage.reads()  # type: ignore[arg-type]
            if isinstance(stage, Slot | Draw) and not is_blank(stage) and not self.program.is_baked(stage):
                yield image

    def _connect(self, buffer: Buffer) -> None:
        for read in [buffer.image] if buffer.is_copy else self.program.reads(buffer.image.stage):
            for source in self._sources(read):
                if isinstance(slot := source.stage, Slot):
                    self._readers.setdefault(slot, []).append(buffer)
                    self.held[slot] = self.held.get(slot) or self._writer(slot)
                else:
                    self._order.add_edge(self._buffer(source), buffer)

    def _writer(self, slot: Slot) -> Buffer:
        image = self.program.image(slot.writer or slot.initial)
        is_own = isinstance(image.stage, Draw) and list(self._sources(image)) == [image]
        if is_own and self.demand[image.stage] == self.demand[slot]:
            buffer = self._buffer(image)
        else:
            buffer = self._added(Buffer(image, self.demand[slot], is_copy=True))
        buffer.is_persistent = True
        return buffer

    def _read_before_writing(self, slot: Slot, readers: list[Buffer]) -> None:
        writer = self.held[slot]
        readers = [reader for reader in readers if reader is not writer]
        if nx.descendants(self._order, writer).isdisjoint(readers):
            self._order.add_edges_from((reader, writer) for reader in readers)
        else:  # One of them needs both this frame's value and the last.
            self.held[slot] = latch = Buffer(writer.image, self.demand[slot], latches=writer)
            self._order.add_edges_from((latch, later) for later in (writer, *readers))


def _demands(program: Program) -> dict[Stage, Expr]:
    """For each stage, whether the picture needs it. A pass that is not needed is skipped, and its state rests."""
    routes: dict[Stage, set[Route]] = {stage: set() for stage in program.dag}
    pending: list[tuple[Stage, Route]] = [(program.picture.stage, frozenset())]
    for stage, route in pending:
        if any(known <= route for known in routes[stage]):
            continue
        route = _shortest(route, routes[stage]) if len(routes[stage]) < _MOST_ROUTES else frozenset()
        routes[stage] = {known for known in routes[stage] if not route <= known} | {route}
        options = []
        if isinstance(stage, Select) and isinstance(stage.outputs[0], Image):
            options = [program.image(option).stage for option in stage.options]
            pending += [(option, route | {(stage, index)}) for index, option in enumerate(options)]
        pending += [(need, route) for need in program.dag[stage] if need not in options]
    places = {stage: index for index, stage in enumerate(program.dag)}

    def picked(switch: Select, index: int) -> Expr:
        return fn.equal(fn.floor(fn.clamp(switch.index, 0, len(switch.options) - 1)), index)

    def test(found: set[Route]) -> Expr:
        """In a fixed order, so that equal demands are equal trees."""
        ordered = sorted(sorted((places[switch], index, picked(switch, index)) for switch, index in r) for r in found)
        return reduce(fn.either, (reduce(fn.both, (pick[2] for pick in route), as_expr(1)) for route in ordered))

    return {stage: test(found) for stage, found in routes.items()}


def _shortest(route: Route, known: set[Route]) -> Route:
    """A route less any switch whose other options all lead to the same stage."""
    for switch, index in route:
        rest = route - {(switch, index)}
        others = (rest | {(switch, k)} for k in range(len(switch.options)) if k != index)
        if all(any(each <= other for each in known) for other in others):
            return _shortest(rest, known)
    return route
