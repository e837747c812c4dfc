"""What operators lower to: stages, their outputs, and slots. All of it is plain data.

The scheduler and the exporters know nothing else. A stage's numbers are expression trees over variables and other
stages' outputs, so changing a number never changes a stage.
"""

import copy
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ..errors import Error, GraphError, unknown
from ..lang.expr import Const, Expr, as_expr, fn, leaves
from ..lang.shader import Shader

if TYPE_CHECKING:
    from .build import Build
    from .flatten import Instance

Size = tuple[Expr, Expr]
STILL, FED, ANIMATED = range(3)  # How often a value may change: with an edit, with a new input, with every frame.


class Variable(Expr):
    """A number that is set from outside: one component of a parameter, the time, a level of the sound."""

    __slots__ = ("is_fixed", "is_frozen", "name", "pace", "value")

    def __init__(self, name: tuple[Any, ...], value: Any, pace: int = STILL) -> None:
        self.name, self.value, self.pace = name, value, pace
        self.is_fixed = False  # It is not expected to change, so it may be written into a shader.
        self.is_frozen = False  # The plan's shape depends on it, so changing it replans.


class Output(Expr):
    """One result of a stage. An operator makes one unattached, to say what a call returns."""

    stage: "Stage"
    index: int
    is_pooled: ClassVar[bool] = False  # Its value holds GPU memory (`nbytes`), and may be dropped and made again.

    def like(self) -> Self:
        """Another of the same kind, for another stage."""
        return copy.copy(self)

    def __bool__(self) -> bool:
        """An input is tested for being wired."""
        return True

    def upload(self, device: Any, result: Any) -> Any:
        """What a call returned, as other stages read it."""
        return result


class Number(Output):
    """A small value that expressions can use, and that counts as changed only when it differs."""


class Data(Output):
    """Any Python object. Those who read it must not change it."""


class Signal:
    """What a wire carries: some outputs and numbers, under names. Nodes that carry any family need no more."""

    family: ClassVar[str]

    def parts(self) -> dict[str, Expr]:
        assert isinstance(self, Output)
        return {"": self}

    def rebuilt(self, parts: Mapping[str, Any]) -> Self:
        """The same kind of signal, made of other parts."""
        return parts[""]

    def present(self, values: Mapping[str, Any]) -> Any:
        """What `Engine.render` returns, from the value of each part."""
        return values[""]

    def preview(self, node: "Build", side: int | None) -> "Image | None":
        """A picture of it: for the viewer, or for a thumbnail that will be shrunk to `side`."""
        return None

    @classmethod
    def select(cls, node: "Build", index: Expr, options: Sequence[Any]) -> "Signal":
        """One of several signals of this family, of which only the chosen one cooks. A gap is None."""
        if None in options:
            raise GraphError("every input up to the last must be wired")
        parts = [option.parts() for option in options]
        shared = [name for name in parts[0] if all(name in other for other in parts)]
        return options[0].rebuilt({name: node.pick(index, [found[name] for found in parts]) for name in shared})

    def loop(self, node: "Build", target: Callable[[], "Signal"], steps: Expr, reset: Expr) -> "Signal":
        """This signal the first time round, and after that the target's previous result."""
        slots = {name: node.slot(name, part, steps=steps, reset=reset) for name, part in self.parts().items()}

        def close() -> None:
            signal = target()
            if signal.family != self.family:
                raise GraphError(f"its target is of the family {signal.family}, but its input is {self.family}")
            parts = signal.parts()
            for name, slot in slots.items():
                if name not in parts:
                    raise GraphError(f"its target lacks the '{name}' that its input has")
                node.write(slot, parts[name])

        node.later(close)
        return self.rebuilt({name: slot.previous for name, slot in slots.items()})


class Image(Output, Signal):
    """A picture. A `format` left out is settled by the plan, as `depth`."""

    family = "top"
    is_pooled = True

    def __init__(self, size: Sequence[Any], format: str | None = None) -> None:
        self.size: Size = (as_expr(size[0]), as_expr(size[1]))
        self.format = format
        self.depth = format or "rgba16f"

    def upload(self, device: Any, result: Any) -> Any:
        return device.pool.upload(result, self.depth)

    @classmethod
    def select(cls, node: "Build", index: Expr, options: Sequence[Any]) -> Signal:
        return super().select(node, index, [option or node.blank() for option in options])


class Channels(Data, Signal):
    """Named channels. Its value is a `Samples`."""

    family = "chop"

    def preview(self, node: "Build", side: int | None) -> Image:
        from .traces import draw_traces

        return draw_traces(node, self)

    def present(self, values: Mapping[str, Any]) -> Any:
        return {name: row.copy() for name, row in zip(values[""].names, values[""].values, strict=True)}


@dataclass(frozen=True, eq=False)
class Samples:
    """The value of `Channels`: a row of `values` for each name. The last sample is the newest."""

    names: tuple[str, ...]
    values: Any  # float64, channels by samples

    def sample(self, name: str) -> float:
        if name not in self.names and not (name.isdigit() and int(name) < len(self.names)):
            raise GraphError(unknown("channel", name, self.names))
        row = self.values[self.names.index(name) if name in self.names else int(name)]
        return float(row[-1]) if len(row) else 0.0


@dataclass(eq=False, repr=False)
class Stage:
    outputs: Sequence[Output] = field(default=(), kw_only=True)
    owner: "Instance" = field(init=False)
    key: Hashable = field(init=False)  # Finds its last result again after a replan.
    # What the plan finds out:
    pace: int = field(init=False, default=STILL)
    loop: int | None = field(init=False, default=None)  # Which feedback loop it lies on.
    is_reached: bool = field(init=False, default=False)  # By an `out`.
    is_kept: bool = field(init=False, default=False)  # In memory, by the output's own plan.
    is_view: bool = field(init=False, default=False)  # Added only to look at something.

    def reads(self) -> Sequence[Output]:
        """The outputs whose values it takes whole."""
        return ()

    def numbers(self) -> Sequence[Expr]:
        return ()

    def sources(self) -> Iterator[Output]:
        yield from self.reads()
        yield from (leaf for leaf in leaves(self.numbers()) if isinstance(leaf, Output))


@dataclass(eq=False, repr=False)
class Formula(Stage):
    """Numbers that several stages share, or that a user wrote."""

    trees: Sequence[Expr] = ()
    label: str = ""  # How an error names it.
    fallback: Sequence[Any] = ()  # Live, its values while it has no others.
    error: Error | None = None

    def numbers(self) -> Sequence[Expr]:
        return self.trees


@dataclass(frozen=True)
class Read:
    """How a shader reads one input. No image is transparent black."""

    image: Image | None
    filter: str = "linear"
    extend: str = "hold"
    is_aligned: bool = False  # Each of its pixels covers whole pixels of the reader's, as a video's planes do.


@dataclass(eq=False, repr=False)
class Draw(Stage):
    """GLSL run for each pixel: a function that may be fused into its reader, or a whole pass."""

    shader: Shader
    inputs: Sequence[Read]
    uniforms: Mapping[str, Sequence[Expr]]
    tables: Mapping[str, Read] = field(default_factory=dict)  # Samplers that are not ports, such as palettes.
    pass_index: int = 0
    size: Size = field(kw_only=True)  # As the shader knows it; a thumbnail's outputs are smaller.
    flips: bool = False  # It writes the top row first, for reading back.
    bakes: bool = False  # Its fixed values are written into its text.
    cleans: bool = False  # What is not finite becomes 0.
    inlined: frozenset[int] = frozenset()  # The inputs that the plan has fused into it.

    @property
    def images(self) -> Sequence[Image]:
        return self.outputs  # type: ignore[return-value]

    def reads(self) -> Sequence[Output]:
        return [read.image for read in (*self.inputs, *self.tables.values()) if read.image]

    def numbers(self) -> Sequence[Expr]:
        return [*self.size, *(tree for trees in self.uniforms.values() for tree in trees)]


@dataclass(eq=False, repr=False)
class Link(Stage):
    """A stage whose task can do the work of the one before it too, so that a chain of them cooks as one."""

    previous: "Link | None" = field(init=False, default=None)
    is_fused: bool = field(init=False, default=False)  # The plan has said that it shall.


@dataclass(eq=False, repr=False)
class Call(Stage):
    """A Python function. Numbers reach it as floats, images as float32 arrays with the top row first."""

    function: Callable[..., Any]
    args: Sequence[Any]
    keywords: Mapping[str, Any]
    returns_many: bool = False

    def arguments(self) -> list[Any]:
        return [*self.args, *self.keywords.values()]

    def reads(self) -> Sequence[Output]:
        return [part for part in _flat(self.arguments()) if is_whole(part)]

    def numbers(self) -> Sequence[Expr]:
        return [part for part in _flat(self.arguments()) if isinstance(part, Expr) and not is_whole(part)]


def is_whole(value: Any) -> bool:
    return isinstance(value, Output) and not isinstance(value, Number)


def _flat(value: Any) -> Iterator[Any]:
    if type(value) in (list, tuple, dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _flat(item)
    else:
        yield value


@dataclass(eq=False, repr=False)
class Select(Stage):
    """Passes on one of its options, and demands no other."""

    index: Expr
    options: Sequence[Output]

    def reads(self) -> Sequence[Output]:
        return self.options

    def numbers(self) -> Sequence[Expr]:
        return [self.index]


@dataclass(eq=False, repr=False)
class Slot(Stage):
    """The only memory. Its output is what its writer gave the last time round, or `initial` the first time."""

    name: Hashable  # Of its state, which outlasts the plan.
    initial: Output
    steps: Expr
    reset: Expr
    start: int  # The first frame on which it steps.
    # If these hold still its writer gives back what it was given, so a replay may skip frames. None: no such promise.
    steady_while: Sequence[Expr] | None = None
    writer: Output | None = None

    @property
    def previous(self) -> Any:
        return self.outputs[0]

    def reads(self) -> Sequence[Output]:
        return [self.initial]

    def numbers(self) -> Sequence[Expr]:
        size = self.previous.size if isinstance(self.previous, Image) else ()
        return [self.steps, self.reset, *size, *(self.steady_while or ())]


@dataclass(eq=False, repr=False)
class Failure(Stage):
    """Stands for a node that could not be lowered. Demanding it raises its error; live, it is transparent."""

    error: Error


def pick_number(index: Expr, options: Sequence[Expr], first: int = 0) -> Expr:
    """The tree for `options[index]`, held at both ends, and only as deep as it must be."""
    if len(options) == 1:
        return options[0]
    half = len(options) // 2
    return fn.select(
        index < first + half,
        pick_number(index, options[:half], first),
        pick_number(index, options[half:], first + half),
    )


def underlying(tree: Expr) -> Expr:
    """A tree with any formulas that only rename it seen through, so that equal sizes compare equal."""
    while isinstance(tree, Number) and isinstance(tree.stage, Formula) and tree.stage.trees:
        inner = tree.stage.trees[tree.index]
        if not isinstance(inner, Variable | Number | Const):
            break
        tree = inner
    return tree
