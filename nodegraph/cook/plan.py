"""The plan: every stage of a graph, with what follows from their order. It is rebuilt only when the structure changes.

networkx finds the order and the loops here, and is not used while frames cook.
"""

from collections.abc import Iterable
from typing import cast

import networkx as nx

from ..errors import Error, ExpressionError
from ..graph.graph import Graph
from ..lang.expr import leaves
from .baking import choose_baked
from .flatten import History, Instance, Key, flatten, knots
from .fusion import fuse
from .lowering import Given, Lowering
from .stages import ANIMATED, STILL, Draw, Formula, Image, Number, Output, Signal, Slot, Stage, Variable


class Plan:
    def __init__(
        self,
        graph: Graph,
        given: Given | None = None,
        history: History | None = None,
        *,
        fused: bool = True,
        apart: Iterable[Key] = (),
    ) -> None:
        """`apart` names nodes that must each have a pass to themselves."""
        self.fused = fused
        self.root, self.instances = flatten(graph, history or History())
        self.lowering = Lowering(given or Given())
        self.lowering.run(self.instances)
        self.outs = self.root.ports("out")
        self.slots = [stage for stage in self.lowering.stages if isinstance(stage, Slot)]
        for slot in self.slots:
            _follow_writer(slot)
        self.passes: dict[int | None, int] = {}  # For each feedback loop, the most `passes` of any node on it.
        self.order = self._ordered()
        self.roots = [stage for out in self.outs for stage in stages_of(self.signal(out))]
        for stage in _upstream(self.roots):
            stage.is_reached = True
        for slot in self.slots:
            _hold_precision(slot)
        for stage in self.order:
            settle(stage)
        if self.lowering.given.bakes:
            choose_baked(self.order, _upstream(slot for slot in self.slots if slot.steady_while is None))
        fuse(self.order, self.slots, self.fused, set(apart))

    def signal(self, instance: Instance, port: str = "") -> Signal:
        return self.lowering.signal(instance, port)

    def errors(self) -> dict[str, Error]:
        """What is wrong before anything is compiled or cooked, by node."""
        formulas = (stage for stage in self.order if isinstance(stage, Formula))
        found = {stage.owner.path: stage.error for stage in formulas if stage.error}
        return found | {instance.path: instance.error for instance in self.instances if instance.error}

    def _ordered(self) -> list[Stage]:
        dag = nx.DiGraph()
        dag.add_nodes_from(self.lowering.stages)
        dag.add_edges_from((source.stage, stage) for stage in self.lowering.stages for source in stage.sources())
        if not nx.is_directed_acyclic_graph(dag):
            for knot in knots(dag):  # Wires cannot make these, so each passes through an expression.
                names = ", ".join(sorted({stage.owner.path or "the graph" for stage in knot})[:12])
                for formula in (stage for stage in knot if isinstance(stage, Formula) and stage.label):
                    formula.error = formula.owner.own(
                        ExpressionError(f"{formula.label} depends on itself, through {names}")
                    )
                    formula.trees = ()
                    dag.remove_edges_from(list(dag.in_edges(formula)))
        order = list(nx.topological_sort(dag))
        if self.slots:
            dag.add_edges_from((slot.writer.stage, slot) for slot in self.slots if slot.writer)
            for number, knot in enumerate(knots(dag)):
                for stage in knot:
                    stage.loop = number
                self.passes[number] = 1 + max(self.lowering.build(stage.owner).pass_index for stage in knot)
        return order


def stages_of(signal: Signal) -> list[Stage]:
    return [leaf.stage for leaf in leaves(signal.parts().values()) if isinstance(leaf, Output)]


def _upstream(roots: Iterable[Stage], through_slots: bool = True) -> set[Stage]:
    found = set(pending := list(roots))
    while pending:
        stage = pending.pop()
        writer = [stage.writer] if through_slots and isinstance(stage, Slot) and stage.writer else []
        new = {output.stage for output in (*stage.sources(), *writer)} - found
        found |= new
        pending += new
    return found


def unreached_slots(signal: Signal) -> list[Slot]:
    """The state behind a signal that no `out` steps."""
    pending = [stage for stage in stages_of(signal) if not stage.is_reached]
    return [stage for stage in _upstream(pending) if isinstance(stage, Slot) and not stage.is_reached]


def _follow_writer(slot: Slot) -> None:
    """A stored image has its writer's size, unless that size follows from the stored image's own."""
    if isinstance(slot.previous, Image) and isinstance(slot.writer, Image):
        own = [cast(Number, side).stage for side in slot.previous.size]
        behind = _upstream(
            (leaf.stage for leaf in leaves(slot.writer.size) if isinstance(leaf, Output)), through_slots=False
        )
        if not behind.intersection([*own, slot]):
            for formula, side in zip(own, slot.writer.size, strict=True):
                cast(Formula, formula).trees = [side]


def _hold_precision(slot: Slot) -> None:
    if isinstance(slot.writer, Image) and isinstance(slot.writer.stage, Draw):
        slot.writer.stage.cleans = True
        slot.writer.format = slot.previous.format = slot.writer.format or "rgba32f"
        if (
            isinstance(slot.initial, Image)
            and isinstance(slot.initial.stage, Draw)
            and slot.writer.format.endswith("32f")
        ):
            slot.initial.format = slot.initial.format or "rgba32f"


def settle(stage: Stage) -> None:
    """Work out a stage's pace and precision from those of the stages before it."""
    paces = [
        leaf.pace if isinstance(leaf, Variable) else cast(Output, leaf).stage.pace for leaf in leaves(stage.numbers())
    ]
    stage.pace = max([*paces, *(read.stage.pace for read in stage.reads())], default=STILL)
    if isinstance(stage, Slot) and stage.writer and stage.steady_while is None:
        stage.pace = ANIMATED
    is_deep = any(isinstance(read, Image) and read.depth.endswith("32f") for read in stage.reads())
    is_deep = is_deep or stage.loop is not None
    for image in stage.outputs:
        if isinstance(image, Image):
            image.depth = image.format or ("rgba32f" if is_deep else "rgba16f")
