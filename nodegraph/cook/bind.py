"""Giving meaning to the names in a user's expression, and spreading its vectors into trees of single numbers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import takewhile
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from ..errors import ExpressionError, unknown
from ..graph.params import Param, read_palette
from ..graph.references import enclosing, find_exposed, find_node
from ..lang.expr import FUNCTIONS, Apply, Const, Expr, Name, apply, as_expr, fn
from ..media.heard import NAMES as AUDIO_NAMES
from .listening import bin_at
from .stages import Channels, Image, pick_number

if TYPE_CHECKING:
    from .build import Build
    from .flatten import Instance
    from .scope import Scope

Vector = tuple[Expr, ...]


@dataclass(frozen=True)
class Choice:
    """A menu's value, or a quoted word: as a number it is the index."""

    index: Expr
    options: tuple[str, ...]

    def among(self, options: Sequence[str]) -> Expr:
        """Its index in another list of options; -1 where it is not one of them."""
        if tuple(options[: len(self.options)]) == self.options:
            return self.index
        return pick_number(self.index, [Const(float(options.index(o) if o in options else -1)) for o in self.options])


@dataclass(frozen=True)
class Thing:
    """A text, palette or file: it can be chosen and compared, and takes no arithmetic."""

    tree: Expr
    type: str


Value = Vector | Choice | Thing

# The names that mean something everywhere, from the component in which they are used.
NAMES: dict[str, Callable[["Scope"], Expr]] = {
    "time": lambda scope: scope.time,
    "frame": lambda scope: scope.frame,
    "dt": lambda scope: scope.dt,
    "fps": lambda scope: scope.fps,
    "width": lambda scope: scope.size[0],
    "height": lambda scope: scope.size[1],
    "aspect": lambda scope: scope.size[0] / scope.size[1],
    "pi": lambda scope: Const(math.pi),
    "tau": lambda scope: Const(math.tau),
    **{name: methodcaller("feed", name) for name in AUDIO_NAMES},
}
# Functions that need the node: those with memory, and any that read the graph's inputs. Each has its argument counts.
NODE_FUNCTIONS: dict[str, tuple[range, Callable[..., Expr]]] = {
    "bin": (range(1, 2), bin_at),
    "integrate": (range(1, 2), lambda node, label, rate: node.integrate(rate, label)),
    "lag": (
        range(2, 4),
        lambda node, label, x, attack, release=None: node.lag(x, attack, attack if release is None else release, label),
    ),
}
_ALIASES = {"lerp": "mix", "int": "trunc", "fabs": "abs"}
_VECTOR_FUNCTIONS = ("vec", "vec2", "vec3", "vec4", "length", "float", "bool")


class Binder:
    """Binds the expressions of one parameter. `owner` is the node that holds any memory."""

    def __init__(self, owner: "Build", label: str, lookup: Callable[[tuple[str, ...]], Value]) -> None:
        self.owner, self.label, self.lookup = owner, label, lookup
        self._memories = 0

    def bind(self, tree: Expr) -> Value:
        match tree:
            case Const(str(text)):
                return Choice(Const(0.0), (text,))
            case Name(path):
                return self.lookup(path)
            case Apply(".", (inner, Const(part))):
                return components(self.bind(inner), (part,))
            case Apply(function, args):
                return self._call(_ALIASES.get(function, function), [self.bind(arg) for arg in args])
        return (tree,)

    def _call(self, name: str, args: list[Value]) -> Value:
        if name not in FUNCTIONS and name not in NODE_FUNCTIONS and name not in _VECTOR_FUNCTIONS:
            known = (*FUNCTIONS, *NODE_FUNCTIONS, *_ALIASES, *_VECTOR_FUNCTIONS)
            raise ExpressionError(unknown("function", name, filter(str.isidentifier, known)))
        is_numeric = [isinstance(arg, tuple) for arg in args]
        if name == "select" and len(args) == 3 and not any(is_numeric[1:]):
            a, b, rebuild = _alike(args[1], args[2])
            return rebuild(fn.select(single(args[0]), a, b))
        if name in ("==", "!=") and not any(is_numeric):
            return (apply(name, *_alike(*args)[:2]),)
        vectors = [numbers(arg) for arg in args]
        if name in _VECTOR_FUNCTIONS:
            return self._vector_call(name, [tree for vector in vectors for tree in vector])
        if name in ("hash", "noise") and len(vectors) == 1:
            vectors.append((self.owner.scope.seed,))
        if name in ("min", "max") and len(vectors) > 2:
            half = len(args) // 2
            return self._call(
                name, [self._call(name, part) if part[1:] else part[0] for part in (args[:half], args[half:])]
            )
        if name in NODE_FUNCTIONS:
            counts, function = NODE_FUNCTIONS[name]
        else:
            counts, function = range(FUNCTIONS[name].arity, FUNCTIONS[name].arity + 1), None
        if len(vectors) not in counts:
            raise ExpressionError(f"{name}() takes {' or '.join(map(str, counts))} argument(s), not {len(vectors)}")
        width = max(map(len, vectors))
        if any(len(vector) not in (1, width) for vector in vectors):
            raise ExpressionError(f"cannot combine vectors of {' and '.join(str(len(v)) for v in vectors)} numbers")
        # A number used for every component is worked out once, or nested vectors would multiply the work.
        spread = [vector if len(vector) == width else (self.owner.formula(vector[0]),) * width for vector in vectors]
        if function is None:
            return tuple(apply(name, *lane) for lane in zip(*spread, strict=True))
        self._memories += 1
        lanes = enumerate(zip(*spread, strict=True))
        return tuple(function(self.owner, (self.label, name, self._memories, index), *lane) for index, lane in lanes)

    def _vector_call(self, name: str, trees: list[Expr]) -> Vector:
        width = int(name[-1]) if name[-1].isdigit() else len(trees)
        if len(trees) not in (1, width) or not 0 < width <= (16 if name == "length" else 10_000):
            raise ExpressionError(f"{name}() cannot take {len(trees)} numbers")
        if name == "length":
            return (reduce(fn.hypot, trees, as_expr(0)),)
        if name == "bool":
            return tuple(apply("!=", tree, 0) for tree in trees)
        return tuple(trees) if len(trees) == width else (self.owner.formula(trees[0]),) * width


def _alike(a: Value, b: Value) -> tuple[Expr, Expr, Callable[[Expr], Value]]:
    """Two words, texts, palettes or files as trees that can be compared, and how to make another like them."""
    if isinstance(a, Choice) and isinstance(b, Choice):
        options = tuple(
            dict.fromkeys(a.options + b.options if len(a.options) >= len(b.options) else b.options + a.options)
        )
        return a.among(options), b.among(options), lambda index: Choice(index, options)
    kind = next(value.type for value in (a, b) if isinstance(value, Thing))
    return thing(a, kind), thing(b, kind), lambda tree: Thing(tree, kind)


def numbers(value: Value) -> Vector:
    if isinstance(value, Thing) or (isinstance(value, Choice) and len(value.options) == 1):
        raise ExpressionError(
            f"expected a number, not a {value.type if isinstance(value, Thing) else 'word in quotes'}"
        )
    return (value.index,) if isinstance(value, Choice) else value


def single(value: Value) -> Expr:
    if len(vector := numbers(value)) != 1:
        raise ExpressionError(f"expected one number, not {len(vector)}; pick one, as in .x")
    return vector[0]


def thing(value: Value, type: str) -> Expr:
    if isinstance(value, Thing) and value.type == type:
        return value.tree
    if isinstance(value, Choice) and type in ("text", "palette"):
        return pick_number(value.index, [Const(o if type == "text" else read_palette(o)) for o in value.options])
    if isinstance(value, tuple) and type == "text":
        return apply(".text", single(value))
    raise ExpressionError(f"expected a {type}")


def components(value: Value, parts: tuple[str, ...]) -> Value:
    for part in parts:
        vector = numbers(value)
        letters = next((letters for letters in ("xyzw", "rgba") if set(part) <= set(letters[: len(vector)])), "")
        if part.isdigit() and int(part) < len(vector):
            value = (vector[int(part)],)
        elif letters and 0 < len(part) <= 4 and len(set(part)) == len(part):
            value = tuple(vector[letters.index(letter)] for letter in part)
        else:
            raise ExpressionError(f"a value of {len(vector)} number(s) has no component '{part}'")
    return value


def as_value(param: Param, trees: Vector) -> Value:
    if param.type == "menu":
        return Choice(trees[0], tuple(param.options))
    return trees if param.width else Thing(trees[0], param.type)


def fitted(param: Param, value: Value) -> Vector:
    """An expression's value as the parameter holds it: its width, its type, and within its limits."""
    if not param.width:
        return (thing(value, param.type),)
    if param.type == "menu" and isinstance(value, Choice):
        if stray := next((option for option in value.options if option not in param.options), None):
            raise ExpressionError(unknown("option", stray, param.options))
        return (value.among(param.options),)
    if param.type == "color" and isinstance(value, Choice):
        colors: list[Any] = [Param(param.name, "color").coerce(option) for option in value.options]
        return tuple(pick_number(value.index, [Const(color[channel]) for color in colors]) for channel in range(4))
    vector = numbers(value)
    if param.type == "color" and not param.length and len(vector) in (1, 3):
        vector = (*vector * (3 // len(vector)), Const(1.0))
    if param.width == 3 and len(vector) == 4:  # A colour, for a vec3.
        vector = vector[:3]
    if len(vector) not in (1, param.width):
        raise ExpressionError(f"expected {param.width} number(s), not {len(vector)}")
    return tuple(limited(param, tree) for tree in vector) * (param.width // len(vector))


def limited(param: Param, tree: Expr) -> Expr:
    if param.type in ("bool", "pulse"):
        return apply("!=", tree, 0)
    low, high = (0, len(param.options) - 1) if param.type == "menu" else (param.min, param.max)
    tree = fn.floor(tree + 0.5) if param.type in ("int", "menu") else tree
    tree = tree if low is None else fn.max(tree, low)
    return tree if high is None else fn.min(tree, high)


def look_up(owner: "Build", scope: "Scope", path: tuple[str, ...]) -> Value:
    """What a name means to a node in this component."""
    name, component = path[0], scope.node.instance
    if name == "nodes":
        return _sibling(owner, component, path)
    holder = find_exposed(component, name)
    between = takewhile(lambda outer: outer is not holder, enclosing(component))
    # A linked graph was written without knowing its host, so the host cannot take `time` or `width` from it.
    if holder and not (name in NAMES and any(outer.is_linked for outer in between)):
        return components(owner.lowering.build(holder).value(name), path[1:])
    name, *parts = path[1:] if name == "math" and path[1:] else path
    if name in NAMES:
        return components((NAMES[name](scope),), tuple(parts))
    if component.child(name):
        raise ExpressionError(f"unknown name '{name}'; for the node, write nodes.{'.'.join(path)}")
    exposed = [word for outer in enclosing(component) for word in outer.exposed]
    raise ExpressionError(unknown("name", name, [*exposed, *NAMES, "nodes"]))


def _sibling(owner: "Build", component: "Instance", path: tuple[str, ...]) -> Value:
    if len(path) < 3:
        raise ExpressionError("name a node and then its parameter or channel, as in nodes.blur1.radius")
    if not (found := find_node(component, path[1:], 1)):
        raise ExpressionError(unknown("node", path[1], component.children))
    instance, (name, *parts) = found
    param = instance.interface.by_name.get(name)
    # Where a channel shares its name with a parameter, `nodes.x.channels.name` is the channel.
    if not (param and param.width) and isinstance(signal := owner.lowering.signal(instance), Channels):
        owner.instance.needs.append(instance)
        name, *parts = parts if name == "channels" and parts else (name, *parts)
        return components((apply(".channel", signal, name),), tuple(parts))
    if instance.error and not instance.is_stand_in:
        raise ExpressionError(f"it reads '{instance.path}', which has an error: {instance.error.cause}")
    if not param and name in ("width", "height", "aspect") and isinstance(signal, Image):
        width, height = signal.size
        return ({"width": width, "height": height, "aspect": width / height}[name],)
    if not param:
        raise ExpressionError(f"'{instance.path}' has an {unknown('parameter', name, instance.interface.by_name)}")
    return components(owner.lowering.build(instance).value(name), tuple(parts))
