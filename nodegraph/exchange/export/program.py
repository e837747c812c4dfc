"""What an export must run: the engine's plan, less all that cannot change, which is worked out or baked here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import networkx as nx
import numpy as np

from ...cook.build import Build
from ...cook.codegen import Pass, whole
from ...cook.engine import Engine
from ...cook.stages import (
    FED,
    STILL,
    Call,
    Draw,
    Failure,
    Formula,
    Image,
    Number,
    Output,
    Select,
    Slot,
    Stage,
    Variable,
)
from ...errors import GraphError
from ...graph.params import Param
from ...lang.expr import Apply, Const, Expr, apply, evaluate, leaves
from ...lang.strict import Unsupported

Size = tuple[Expr, Expr]


@dataclass
class Export:
    """The files to write, the main one under the name "", and what the user should know of them."""

    files: dict[str, bytes]
    notices: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Inlet:
    """An `in` node, which whoever runs the export may feed."""

    name: str
    help: str
    is_fed: Variable
    size: Size
    has_stand_in: bool


def _fed(inlet: Inlet, is_fed: float) -> None:
    """Stands for the host's picture. Nothing demands it here, since nothing is fed."""


def refusal(stages: Iterable[Stage], target: str, why: str) -> GraphError:
    names = list(dict.fromkeys(f"'{stage.owner.path}'" for stage in stages))
    more = f" and {len(names) - 20} more" * (len(names) > 20)
    return GraphError(f"cannot export {target}: {why}: {', '.join(names[:20])}{more}")


class Program:
    """Use it inside `with engine.device:`. With `sized_inputs` each input has its own size, and else the graph's."""

    def __init__(self, engine: Engine, target: str, *, sized_inputs: bool) -> None:
        self.graph, self.target, self._engine = engine.graph, target, engine
        self.inlets: list[Inlet] = []
        engine.session.given.bakes = False  # A control's value must not be written into a shader.
        for port in engine.session.plan.root.ports("in"):
            engine.session.given.inputs[port.key] = partial(self._inlet, sized_inputs)
        engine.session.outdate()
        if (family := engine.family()) != "top":
            raise GraphError(f"cannot export {target}: the graph's out gives {family}, not an image")
        engine.prepare()  # So that a fault in a shader is told in the user's own lines.
        self.plan = plan = engine.session.plan
        self.inlets = list({inlet.name: inlet for inlet in self.inlets}.values())
        picture = cast(Image, plan.signal(plan.outs[0]))
        self.is_data = plan.lowering.build(plan.outs[0]).constant("alpha") == "data"
        self.size = plan.lowering.setting(plan.root, "size")
        self.fps = plan.lowering.setting(plan.root, "fps")[0]
        self.feeds = dict(engine.session.given.feeds)
        exposed = {name: plan.lowering.held.get((plan.root, ("parameter", name)), ()) for name in self.graph.exposed}

        still = [stage for stage in _behind([picture.stage]) if _is_foreign(stage) and stage.pace == STILL]
        frozen = {leaf for stage in _behind(still) for leaf in leaves(stage.numbers())}
        self.controls: dict[str, tuple[Param, Sequence[Variable]]] = {
            name: (param, exposed[name])
            for name, param in self.graph.exposed.items()
            if param.width and exposed[name] and not any(v in frozen or v.is_frozen for v in exposed[name])
        }
        self.frozen = [name for name, variables in exposed.items() if variables and name not in self.controls]
        self._live: set[Expr] = {v for _, variables in self.controls.values() for v in variables}
        self._live |= {v for v in (*self.size, self.fps) if v not in frozen and not v.is_frozen}
        self._known: dict[Expr, Expr] = {}
        self.formulas: dict[Expr, Expr] = {}  # The tree of each number that is left to work out.
        self.passes: dict[Stage, Pass] = {}
        self._baked: dict[Stage, bool] = {}
        self._fold_all()
        if all(isinstance(side, Const) for side in self.sides(picture)) or not self._live >= {*self.size}:
            self._live -= {*self.size}  # The result has a size of its own, which it must keep in any host.
            self._fold_all()
        self.is_resizable = self.size[0] in self._live
        self.picture = self.image(picture)
        self.dag = self._needed()
        self.slots = [stage for stage in self.dag if isinstance(stage, Slot)]
        self._check()

    def _inlet(self, is_sized: bool, node: Build) -> Any:
        own, name = node.input(), node.instance.node.name
        if own is not None and not isinstance(own, Image):
            return own
        is_fed, width, height = (Variable((name, word), v, FED) for word, v in (("fed", 0.0), ("w", 1.0), ("h", 1.0)))
        size = (width, height) if is_sized else node.scope.size
        self.inlets.append(Inlet(name, node.instance.node.table.get("comment", ""), is_fed, size, own is not None))
        return node.select(is_fed, [own, node.call(_fed, self.inlets[-1], is_fed, returns=Image(size, "rgba8"))])

    # Numbers

    def _fold_all(self) -> None:
        """In the plan's order, so that no chain of formulas is followed by recursion."""
        self._known, self.formulas = {}, {}
        for stage in self.plan.order:
            for output in stage.outputs if stage.is_reached and not _is_foreign(stage) else ():
                if isinstance(output, Number):
                    self._known[output] = self._number(output)

    def _number(self, output: Number) -> Expr:
        stage, tree = output.stage, cast(Expr, output)
        if isinstance(stage, Formula) and not stage.error:
            tree = self.fold(stage.trees[output.index])
        elif isinstance(stage, Select) and isinstance(chosen := self._chosen(stage), Output):
            tree = self.fold(chosen)
        elif isinstance(stage, Slot) and self._is_steady(stage):
            tree = self.fold(stage.initial)
        if isinstance(tree, Apply):
            self.formulas[output] = tree
            return output
        return tree

    def _is_steady(self, slot: Slot) -> bool:
        return slot.steady_while is not None and all(isinstance(self.fold(t), Const) for t in slot.steady_while)

    def _chosen(self, stage: Select) -> Output | None:
        index = self.fold(stage.index)
        return _option(stage, index.value) if isinstance(index, Const) else None

    def fold(self, tree: Expr) -> Expr:
        """A tree over what can still change: controls, feeds, the size, and the numbers that follow from them."""
        match tree:
            case Apply("max", (Apply("floor", (Apply("+", (side, Const(0.5))),)), Const(1.0))) if (
                self.fold(side) in self.size
            ):
                return self.fold(side)  # The graph's own sides are whole already.
            case Apply(function, args):
                folded = [self.fold(arg) for arg in args]
                return Const(0.0) if function == "*" and Const(0.0) in folded else apply(function, *folded)
            case Variable() if tree.pace == STILL and tree not in self._live:
                return Const(tree.value)
            case Output() if tree in self._known:
                return self._known[tree]
            case Output() if tree.stage.pace == STILL and (_is_foreign(tree.stage) or not isinstance(tree, Number)):
                value = self._engine.session.runner.value(tree)
                return Const(float(value) if isinstance(value, int | float | np.number) else value)
        return tree

    def sides(self, image: Image) -> Size:
        return self.fold(whole(image.size[0])), self.fold(whole(image.size[1]))

    def now(self, tree: Expr) -> float:
        """A folded tree's value at the defaults."""

        def value(leaf: Any) -> Any:
            if isinstance(leaf, Variable):
                return leaf.value
            if isinstance(stage := leaf.stage, Select):
                return self.now(self.fold(_option(stage, self.now(self.fold(stage.index)))))
            return self.now(self.fold(stage.initial) if isinstance(stage, Slot) else self.formulas[leaf])

        return evaluate(tree, value)

    # Images

    def image(self, image: Any) -> Image:
        """An image seen through every choice that cannot change."""
        while isinstance(image.stage, Select) and (chosen := self._chosen(image.stage)):
            image = chosen
        return image

    def inlet(self, stage: Stage) -> Inlet | None:
        return stage.args[0] if isinstance(stage, Call) and stage.function is _fed else None

    def code(self, stage: Draw) -> Pass:
        """A draw's pass, with its uniforms and samplers found."""
        if stage not in self.passes:
            self.passes[stage] = Pass(stage)
            self.passes[stage].functions()
        return self.passes[stage]

    def is_baked(self, stage: Stage) -> bool:
        """What is not GLSL is, and so is a draw that only ever does the same to what is."""
        if stage not in self._baked:
            self._baked[stage] = stage.pace == STILL and _is_foreign(stage)
            if isinstance(stage, Draw) and stage.pace == STILL and not self._baked[stage]:
                reads, trees = self.reads(stage), self.trees(stage)
                is_fixed = all(isinstance(tree, Const) for tree in trees)
                self._baked[stage] = is_fixed and bool(reads) and all(self.is_baked(read.stage) for read in reads)
        return self._baked[stage]

    def pixels(self, image: Image) -> np.ndarray:
        """A baked image as it is stored, bottom row first."""
        return self._engine.session.runner.value(image).read()

    # What needs what

    def reads(self, stage: Stage) -> list[Image]:
        if isinstance(stage, Draw):
            found: Iterable[Any] = (sampler.read.image for sampler in self.code(stage).samplers)
        else:
            found = (*stage.reads(), getattr(stage, "writer", None))
        return [self.image(read) for read in found if isinstance(read, Image)]

    def trees(self, stage: Stage) -> list[Expr]:
        if isinstance(stage, Formula):
            return [self.formulas[output] for output in stage.outputs if output in self.formulas]
        if isinstance(stage, Draw):
            trees = [tree for trees in self.code(stage).uniforms.values() for tree in trees]
        else:
            held = (*stage.reads(), getattr(stage, "writer", None))
            trees = [*stage.numbers(), *(read for read in held if read and not isinstance(read, Image))]
        sides = (side for image in stage.outputs if isinstance(image, Image) for side in image.size)
        return [self.fold(tree) for tree in (*trees, *sides)]

    def needs(self, stage: Stage) -> Iterator[Stage]:
        if not self.is_baked(stage) and not _is_foreign(stage):
            yield from (read.stage for read in self.reads(stage))
            yield from (leaf.stage for leaf in leaves(self.trees(stage)) if isinstance(leaf, Output))

    def _needed(self) -> nx.DiGraph:
        """An edge from each stage to those that it needs; through a slot, these make cycles."""
        dag, pending = nx.DiGraph(), [self.picture.stage]
        dag.add_node(self.picture.stage)
        while pending:
            for need in list(self.needs(stage := pending.pop())):
                pending += [need] * (need not in dag)
                dag.add_edge(stage, need)
        return dag

    def _check(self) -> None:
        errors = self.plan.errors()
        for stage in self.dag:
            if isinstance(stage, Failure) or stage.owner.path in errors:
                raise errors.get(stage.owner.path) or cast(Failure, stage).error
        if found := [s for s in self.dag if _is_foreign(s) and s.pace != STILL and not self.inlet(s)]:
            behind = (s for s in _behind(found) if _is_foreign(s) and s.pace != STILL and not self.inlet(s))
            raise refusal([*found, *behind], self.target, "these nodes need compute shaders, or the CPU on each frame")

    def used_feeds(self) -> list[str]:
        used = {leaf for stage in self.dag if not _is_foreign(stage) for leaf in leaves(self.trees(stage))}
        return [name for name, variable in self.feeds.items() if variable in used and name not in ("time", "frame")]

    def notices(self) -> list[str]:
        fixed = [name for name in self.graph.exposed if name not in self.controls and name not in self.frozen]
        lists = {
            "frozen at their present values, since they feed what is baked or decide what is built": self.frozen,
            "left without a control, since they follow an expression or nothing reads them": fixed,
        }
        return [f"exposed parameters {what}: {', '.join(names)}" for what, names in lists.items() if names]

    def blame(self, error: Unsupported, members: Sequence[Stage]) -> GraphError:
        """`members` holds the draws in the order of their prefixes, which begin the names of their functions."""
        digits = error.within.partition("_")[0].rpartition("n")[2].rstrip("tu")
        return refusal(members[int(digits) :][:1] if digits.isdigit() else members, self.target, error.cause)


def _option(stage: Select, index: float) -> Output:
    return stage.options[int(min(max(index, 0), len(stage.options) - 1))]


def _is_foreign(stage: Stage) -> bool:
    """Whether it is work that a fragment shader cannot do."""
    if isinstance(stage, Draw):
        return stage.shader.kind == "compute"
    is_plain = all(isinstance(output, Image | Number) for output in stage.outputs)
    return not (is_plain and isinstance(stage, Formula | Select | Slot | Failure))


def _behind(stages: Iterable[Stage]) -> list[Stage]:
    """These stages and all before them."""
    found = dict.fromkeys(pending := list(stages))
    while pending:
        stage = pending.pop()
        for source in filter(None, (*stage.sources(), getattr(stage, "writer", None))):
            pending += [source.stage] * (source.stage not in found)
            found[source.stage] = None
    return list(found)
