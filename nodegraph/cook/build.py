"""`Build`: all that an operator sees while it is lowered to stages."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ..errors import GraphError, unknown
from ..graph.components import SEED_STRIDE
from ..graph.files import Asset, FileName
from ..graph.params import Param, has_expression
from ..graph.references import find_node, split_target
from ..graph.schema import IMAGE_KEYS
from ..lang import glsl
from ..lang.expr import Apply, Expr, as_expr, fn
from ..lang.shader import Shader, parse_shader, read_shader
from ..lang.syntax import is_expression, parse
from . import bind, shading, values
from .flatten import Instance
from .palette import PALETTE_WIDTH, bake_palette
from .scope import Scope
from .stages import (
    Call,
    Data,
    Draw,
    Formula,
    Image,
    Number,
    Output,
    Read,
    Select,
    Signal,
    Size,
    Slot,
    Stage,
    underlying,
)

if TYPE_CHECKING:
    from .lowering import Lowering

S = TypeVar("S", bound=Stage)
T = TypeVar("T")
COPY = "parts/copy.glsl"
BLANK = "vec4 source(vec2 uv) { return vec4(0.0); }"
_SCALE, _FILE = Param("size", min=0), Param("file", "file")


@cache
def library_shader(name: str) -> Shader:
    """One of our own shader files, such as `parts/blur_line.glsl`."""
    if (text := glsl.library_text(name)) is None:
        raise GraphError(f"there is no built-in shader '{name}'")
    return parse_shader(glsl.expand(text))


class Build:
    """One node, as its operator's function meets it. Nothing here cooks: each method adds stages to the plan."""

    def __init__(self, lowering: "Lowering", instance: Instance) -> None:
        self.lowering, self.instance = lowering, instance
        self.interface = instance.interface
        self.stages: list[Stage] = []
        self.pass_index = 0  # Which of its `passes` is being lowered.
        self.wired: dict[str, list[Any]] = {}  # The signals on each input port; None for a gap.
        self.uses_size = False
        self._trees: dict[tuple[str, str], bind.Vector] = {}

    # What surrounds it

    @cached_property
    def scope(self) -> Scope:
        """The component that it lies in, with `time`, `frame`, `dt`, `fps`, `size` and `seed`."""
        return self.lowering.build(self.instance.parent).inside if self.instance.parent else self.inside

    @cached_property
    def inside(self) -> Scope:
        return Scope(self)

    @property
    def time(self) -> Expr:
        return self.scope.time

    @property
    def dt(self) -> Expr:
        return self.scope.dt

    @property
    def seed(self) -> Expr:
        """Its `seed` parameter, if it has one, mixed with the graph's."""
        return self.scope.seed * SEED_STRIDE + (self.param("seed") if "seed" in self.interface.by_name else 0)

    def feed(self, name: str) -> Expr:
        """A live value, 0 until `Engine.feed` gives it another."""
        return self.lowering.feed(name)

    @property
    def is_live(self) -> bool:
        """Whether the show must go on, where a headless render would stop."""
        return self.lowering.given.is_live

    def resource(self, key: Hashable, make: Callable[[], T]) -> T:
        """Something of its own that is slow to make, such as an open clip. It lasts while any plan refers to it."""
        resources, key = self.lowering.given.resources, (self.instance.key, key)
        resources[key] = found = resources.get(key) or make()
        return found

    # Its inputs

    def inputs(self, port: int | str = 0) -> list[Any]:
        """The signals on a port that takes many, with None for each gap."""
        return self.wired[port] if isinstance(port, str) else list(self.wired.values())[port]

    def input(self, port: int | str = 0) -> Any:
        """The signal on a port, or None if it is unwired."""
        return next(iter(self.inputs(port)), None)

    def image(self, port: int | str = 0) -> Image:
        """The image on a port, transparent black if it is unwired."""
        return self.input(port) or self.blank()

    def outputs_behind(self, port: int | str = 0) -> list[Signal]:
        """Every output of the node that is wired to a port."""
        wires = self.instance.wires[port] if isinstance(port, str) else list(self.instance.wires.values())[port]
        return self.lowering.all_outputs(self.instance, wires[0]) if wires and wires[0] else []

    def target(self, name: str = "target") -> Signal:
        """The signal that a `node` parameter names. It may lie downstream, so ask only inside `later`."""
        path, port = split_target(self.constant(name))
        assert self.instance.parent
        found = find_node(self.instance.parent, path, 0)
        if not found or found[1]:
            near = found[0] if found else self.instance.parent
            raise GraphError(f"parameter '{name}': {unknown('node', path[-1], near.children)}")
        self.instance.needs.append(found[0])
        return self.lowering.signal(found[0], found[0].node.output(port).name)

    def later(self, action: Callable[[], None]) -> None:
        """Do something once every node has been lowered."""
        self.lowering.postponed.append((self, action))

    # Its values

    def param(self, name: str) -> Any:
        """A parameter as a tree, or a tuple of them for a vector, colour or array. A menu is its index."""
        trees = self.trees(name)
        return trees if len(trees) > 1 or self.interface.by_name[name].length else trees[0]

    def value(self, name: str) -> bind.Value:
        return bind.as_value(self.interface.param(name), self.trees(name))

    def trees(self, name: str) -> bind.Vector:
        if ("param", name) not in self._trees:
            param = self.interface.param(name)
            written, is_default = self.lowering.written(self.instance, param)
            scope = self.inside if is_default and name in self.instance.exposed else self.scope
            self._trees["param", name] = values.parameter(self, param, written, scope)
        return self._trees["param", name]

    def _key(self, param: Param) -> bind.Vector:
        if ("key", param.name) not in self._trees:
            written = self.instance.node.table.get(param.name, param.default)
            self._trees["key", param.name] = values.parameter(self, param, written, self.scope, "key")
        return self._trees["key", param.name]

    def constant(self, name: str) -> Any:
        """A parameter's plain value, for what decides the stages themselves. Changing it replans."""
        return self._plain(self.interface.param(name), self.trees(name))

    def fixed(self, name: str) -> Any:
        """`constant`, or None if the parameter is an expression."""
        return (
            None
            if has_expression(self.lowering.written(self.instance, self.interface.param(name))[0])
            else self.constant(name)
        )

    def key(self, name: str) -> Any:
        """Its `format`, `filter`, `extend` or `passes`; None if it states none."""
        return self._plain(IMAGE_KEYS[name], self._key(IMAGE_KEYS[name])) if name in self.instance.node.table else None

    def _plain(self, param: Param, trees: bind.Vector) -> Any:
        return values.as_plain(param, [values.constant(self, param.name, tree) for tree in trees])

    def file_name(self, param: str = "") -> FileName | None:
        """What its `file` key, or else a `file` parameter, names. None if that is empty."""
        found = self.constant(param) if param else self._plain(_FILE, self._key(_FILE))
        return found if found and found.name else None

    def file(self, param: str = "") -> Asset:
        if not (found := self.file_name(param)):
            raise GraphError(f"it needs a file: set {f'params.{param}' if param else 'file'}")
        return found.asset

    def palette(self, name: str) -> Image:
        """A palette parameter as a row of straight-alpha colours."""
        return self.call(bake_palette, self.param(name), returns=Image((PALETTE_WIDTH, 1)))

    @property
    def size(self) -> Size:
        """The size that it states; else that of its first image input; else the graph's."""
        first = next(
            (signal for signals in self.wired.values() for signal in signals if isinstance(signal, Image)), None
        )
        return self.sized(first.size if first else self.scope.size)

    def sized(self, natural: Sequence[Any]) -> Size:
        """The size that it states, where a scale factor applies to `natural`; else `natural`."""
        self.uses_size = True
        stated = self.instance.node.table.get("size")
        if stated is None:
            return as_expr(natural[0]), as_expr(natural[1])
        if isinstance(stated, list) or (is_expression(stated) and self._is_vector(stated)):
            width, height = self._key(IMAGE_KEYS["size"])
            return width, height
        scale = 1 if self.pass_index else self._key(_SCALE)[0]  # What later passes read is scaled already.
        width, height = (self.formula(fn.max(fn.floor(side * scale + 0.5), 1)) for side in natural)
        return width, height

    def _is_vector(self, expression: str) -> bool:
        binder = bind.Binder(self, "size's width", partial(bind.look_up, self, self.scope))
        try:
            return len(bind.numbers(binder.bind(parse(expression)))) > 1
        except GraphError:
            return False  # A channel is not known yet, and is one number; any real fault is found when it is bound.

    def notice(self, text: str, when: Any = None) -> None:
        """Tell the user something that is not an error; with `when`, only while that is not 0."""
        self.instance.notices.append((text, None if when is None else self.output(when)))

    # Stages

    def add(self, stage: S, *outputs: Output) -> S:
        """Put a stage of any kind in the plan, with its outputs."""
        stage.owner, stage.key, stage.outputs = self.instance, (self.instance.key, len(self.stages)), outputs
        for index, output in enumerate(outputs):
            output.stage, output.index = stage, index
        self.stages.append(stage)
        self.lowering.stages.append(stage)
        return stage

    def formula(self, tree: Any) -> Expr:
        """The same number, worked out once however often it is used."""
        return self.output(tree) if isinstance(tree, Apply) else as_expr(tree)

    def output(self, value: Any) -> Output:
        return value if isinstance(value, Output) else self.add(Formula([as_expr(value)]), Number()).outputs[0]

    def draw(
        self,
        shader: Shader | str,
        inputs: Sequence[Image | Read | None] = (),
        uniforms: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> Image:
        """A shader's first output. See `draw_all`."""
        return self.draw_all(shader, inputs, uniforms, **options)[0]

    def draw_all(
        self,
        shader: Shader | str,
        inputs: Sequence[Image | Read | None] = (),
        uniforms: Mapping[str, Any] | None = None,
        *,
        size: Sequence[Any] | None = None,
        format: str | Sequence[str | None] | None = None,
        filter: str | None = None,
        extend: str | None = None,
    ) -> list[Image]:
        """Run GLSL of any kind that a `glsl` node takes: its text, or the name of one of our files.

        A uniform that is not given takes what its comment derives, or else the node's parameter of that name. An
        input that is not a `Read` is read with the `filter` and `extend` given, or else the node's own.
        """
        if isinstance(shader, str):
            shader = library_shader(shader) if shader.endswith(".glsl") else read_shader(shader)
        filter = filter or self.key("filter") or shader.settings.get("filter", "linear")
        extend = extend or self.key("extend") or shader.settings.get("extend", "hold")
        ports = shader.inputs(len(inputs))
        reads = [found if isinstance(found, Read) else Read(found, filter, extend) for found in inputs]
        reads += [Read(None)] * (len(ports) - len(reads))
        size = self.size if size is None else size
        stage = Draw(shader, reads, {}, pass_index=self.pass_index, size=(self.formula(size[0]), self.formula(size[1])))
        shading.supply(self, stage, uniforms or {})
        formats = (
            [format or shader.settings.get("format")] * len(shader.outputs)
            if format is None or isinstance(format, str)
            else format
        )
        return list(self.add(stage, *(Image(stage.size, each) for each in formats)).images)

    def blank(self, size: Sequence[Any] | None = None) -> Image:
        return self.draw(BLANK, size=size or self.size)

    def call(self, function: Callable[..., Any], /, *args: Any, returns: Any = None, **keywords: Any) -> Any:
        """Run a Python function when its arguments change, and only if its result is demanded.

        Trees arrive as floats, images as float32 arrays, top row first, and anything else as it is; lists, tuples
        and dicts of these are opened up. `returns` is `Data()` (the default), `Number()`, `Channels()`,
        `Image(size, format)`, or a tuple of them. A result outlasts a replan if the function and its plain
        arguments are equal, so prefer a function defined at the top level.
        """
        is_many = isinstance(returns, tuple)
        outputs = returns if is_many else (returns or Data(),)
        self.add(Call(function, args, keywords, is_many), *outputs)
        return outputs if is_many else outputs[0]

    def upload(self, array: Output, format: str | None = None) -> Image:
        """An image from a call's array, whose size only running it can tell."""
        return self.call(_same, array, returns=Image(self.call(_sides, array, returns=(Number(), Number())), format))

    def select(self, index: Any, options: Sequence[Any]) -> Any:
        """The signal at an index, held at both ends. No other is demanded."""
        signals = [option for option in options if option is not None]
        if len(families := {signal.family for signal in signals}) > 1:
            raise GraphError(f"its inputs are of different families: {' and '.join(sorted(families))}")
        return type(signals[0]).select(self, self.formula(index), options) if signals else self.blank()

    def pick(self, index: Expr, options: Sequence[Expr]) -> Expr:
        """`select`, for one part of a signal."""
        first = options[0]
        if all(underlying(option) == underlying(first) for option in options):
            return first
        chosen = self.output(first).like()
        if isinstance(chosen, Image):
            chosen.format = None
            width, height = (self.pick(index, [cast(Image, image).size[axis] for image in options]) for axis in (0, 1))
            chosen.size = width, height
        return self.add(Select(index, [self.output(option) for option in options]), chosen).outputs[0]

    def slot(
        self,
        label: Hashable,
        initial: Any,
        *,
        steps: Any = 1,
        reset: Any = 0,
        steady_while: Sequence[Expr] | None = None,
    ) -> Slot:
        """Memory: `slot.previous` is `initial`, and then whatever was given to `write`, the last time round."""
        initial = self.output(initial)
        previous = initial.like()
        if isinstance(previous, Image):  # The plan will make this the writer's size, unless that follows from it.
            previous.format = None
            width, height = (self.add(Formula([side]), Number()).outputs[0] for side in previous.size)
            previous.size = width, height
        name = (self.instance.key, self.pass_index, label)
        warmup = (self.inside if self.instance.body else self.scope).warmup
        return self.add(Slot(name, initial, as_expr(steps), as_expr(reset), -warmup, steady_while), previous)

    def write(self, slot: Slot, value: Any) -> None:
        slot.writer = self.output(value)
        if isinstance(value, Image) and not (isinstance(value.stage, Draw) and value.stage.shader.kind != "compute"):
            # What enters state is cleaned by the pass that draws it.
            slot.writer = self.draw(COPY, [Read(value, "nearest")], size=value.size, format=value.format)

    def clock(self, speed: Any, restart: Any = 0, host: Expr | None = None) -> Expr:
        """The time times `speed`, plus an offset that takes up any jump when the speed changes.

        Unlike `integrate`, it keeps up when frames are dropped, and needs no replay while the speed holds still.
        """
        speed, restart, host = as_expr(speed), as_expr(restart), self.time if host is None else host
        offset = self.slot("time offset", 0, steady_while=(speed, restart))
        former_speed = self.slot("time speed", speed, steady_while=(speed,))
        moved = self.formula(
            fn.select(restart, -speed * host, offset.previous + (former_speed.previous - speed) * host)
        )
        self.write(offset, moved)
        self.write(former_speed, speed)
        return self.formula(speed * host + moved)

    def integrate(self, rate: Any, label: Hashable = "integrate") -> Expr:
        """The sum so far of a rate in units a second: a phase that does not jump when the rate changes."""
        total = self.slot(label, 0)
        self.write(total, total.previous + rate * self.dt)
        return total.previous

    def lag(self, x: Any, attack: Any, release: Any, label: Hashable = "lag") -> Expr:
        """Follow `x`, with a time constant of `attack` seconds upward and `release` downward."""
        x = self.formula(x)
        held = self.slot(label, x)
        seconds = self.formula(fn.select(x > held.previous, attack, release))
        share = fn.select(seconds > 0, 1 - fn.exp(-fn.abs(self.dt) / seconds), 1)
        followed = self.formula(fn.select(share < 1, held.previous + (x - held.previous) * share, x))
        self.write(held, followed)
        return followed


def _same(array: Any) -> Any:
    return array


def _sides(array: Any) -> tuple[float, float]:
    return float(array.shape[1]), float(array.shape[0])
