"""The expression tree, and the one table of functions that prints it as Python, GLSL or JavaScript.

Operators build trees with Python's own arithmetic (`width / 2`) and with `fn` (`fn.max(x, 1)`). Every value is one
float64: vectors are tuples of trees. Subclasses of `Expr` elsewhere are leaves whose values the caller supplies.
"""

import math
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Literal

from ..errors import ExpressionError

Language = Literal["python", "glsl", "js"]


def _operator(function: str, swapped: bool = False) -> Callable[["Expr", Any], "Expr"]:
    return lambda self, other: apply(function, other, self) if swapped else apply(function, self, other)


class Expr:
    __slots__ = ()
    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", True)
    __mod__, __rmod__ = _operator("mod"), _operator("mod", True)
    __pow__, __rpow__ = _operator("pow"), _operator("pow", True)
    __lt__, __le__, __gt__, __ge__ = _operator("<"), _operator("<="), _operator(">"), _operator(">=")

    def __neg__(self) -> "Expr":
        return apply("negate", self)

    def __bool__(self) -> bool:
        """Python would take every tree as true, and an operator that branched on one would be silently wrong."""
        raise TypeError("a number has no value while the graph is planned: use fn.select, node.select or node.constant")


@dataclass(frozen=True, slots=True)
class Const(Expr):
    value: Any


@dataclass(frozen=True, slots=True)
class Name(Expr):
    """A dotted name as the user typed it, not yet bound to anything."""

    path: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Apply(Expr):
    function: str
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Function:
    """How a function is spelled in each language. A spelling left empty cannot be exported."""

    arity: int
    python: str
    glsl: str = ""
    js: str = ""


def _infix(symbol: str) -> Function:
    return Function(2, *[f"({{0}} {symbol} {{1}})"] * 3)


def _test(symbol: str) -> Function:
    test = f"({{0}} {symbol} {{1}})"
    return Function(2, f"float{test}", f"float{test}", f"Number{test}")


def _plain(name: str, arity: int = 1, glsl: str = "") -> Function:
    args = "({0})" if arity == 1 else "({0}, {1})"
    return Function(arity, name + args, (glsl or name) + args, f"Math.{name}{args}")


_MATH = "sin cos tan asin acos atan sinh cosh tanh exp log log2 sqrt".split()  # noqa: SIM905

FUNCTIONS: dict[str, Function] = {
    **{symbol: _infix(symbol) for symbol in "+-*/"},
    **{symbol: _test(symbol) for symbol in ("<", "<=", ">", ">=", "==", "!=")},
    **{name: _plain(name) for name in [*_MATH, "abs"]},
    **{
        name: Function(1, f"float({name}({{0}}))", f"{name}({{0}})", f"Math.{name}({{0}})")
        for name in ("floor", "ceil", "trunc")
    },
    "min": _plain("min", 2),
    "max": _plain("max", 2),
    "atan2": _plain("atan2", 2, glsl="atan"),
    "hypot": Function(2, "hypot({0}, {1})", "length(vec2({0}, {1}))", "Math.hypot({0}, {1})"),
    "negate": Function(1, "(-{0})", "(- {0})", "(- {0})"),
    "not": Function(1, "float(not {0})", "float({0} == 0.0)", "Number(!{0})"),
    "and": Function(2, "({0} and {1})", "({0} != 0.0 ? {1} : 0.0)", "({0} && {1})"),
    "or": Function(2, "({0} or {1})", "ng_or({0}, {1})", "({0} || {1})"),
    "select": Function(3, "({1} if {0} else {2})", "({0} != 0.0 ? {1} : {2})", "({0} ? {1} : {2})"),
    "//": Function(2, "({0} // {1})", "ng_quotient({0}, {1})", "Math.floor({0} / {1})"),
    "mod": Function(2, "({0} % {1})", "ng_mod({0}, {1})", "((a, b) => a - b * Math.floor(a / b))({0}, {1})"),
    "pow": Function(2, "pow({0}, {1})", "ng_pow({0}, {1})", "Math.pow({0}, {1})"),
    "round": Function(
        1,
        "round({0}, 0)",
        "roundEven({0})",
        "(x => Math.abs(x % 1) == 0.5 ? 2 * Math.round(x / 2) : Math.round(x))({0})",
    ),
    "log10": Function(1, "log10({0})", "(log({0}) / log(10.0))", "Math.log10({0})"),
    "sign": Function(1, "sign({0})", "sign({0})", "Math.sign({0})"),
    "fract": Function(1, "({0} % 1.0)", "fract({0})", "(x => x - Math.floor(x))({0})"),
    "radians": Function(1, "radians({0})", "radians({0})", "({0} * Math.PI / 180)"),
    "degrees": Function(1, "degrees({0})", "degrees({0})", "({0} * 180 / Math.PI)"),
    "clamp": Function(3, "min(max({0}, {1}), {2})", "min(max({0}, {1}), {2})", "Math.min(Math.max({0}, {1}), {2})"),
    "mix": Function(3, "mix({0}, {1}, {2})", "mix({0}, {1}, {2})", "((a, b, k) => a + (b - a) * k)({0}, {1}, {2})"),
    "step": Function(2, "float({1} >= {0})", "step({0}, {1})", "Number({1} >= {0})"),
    "smoothstep": Function(
        3, "smoothstep({0}, {1}, {2})", "ng_smoothstep({0}, {1}, {2})", "ng_smoothstep({0}, {1}, {2})"
    ),
    "hash": Function(2, "hash({0}, {1})", "ng_hash({0}, {1})", "ng_hash({0}, {1})"),
    "noise": Function(2, "noise({0}, {1})", "ng_noise({0}, {1})", "ng_noise({0}, {1})"),
    # The engine's own, which users cannot name: a channel's newest sample, any tuple, a number within a limit,
    # and a number as text.
    ".channel": Function(2, "{0}.sample({1})"),
    ".tuple": Function(0, "({all},)"),
    ".within": Function(2, "({0}.check({1}) or {1})"),
    ".text": Function(1, "format({0}, '.10g')"),
}

# What the spellings above call, for an exporter to put before them.
PRELUDES: dict[Language, dict[str, str]] = {
    "glsl": {
        "ng_or": "float ng_or(float a, float b) { return a != 0.0 ? a : b; }",
        # A GPU divides by a reciprocal, so that 30 / 3 may fall just short of 10.
        "ng_quotient": """float ng_quotient(float a, float b) {
    float near = floor(a / b + 0.5);
    return (a - near * b) * sign(b) < 0.0 ? near - 1.0 : near;
}""",
        "ng_mod": "float ng_mod(float a, float b) { return a - b * ng_quotient(a, b); }",
        "ng_pow": """float ng_pow(float a, float b) {
    return b == 0.0 ? 1.0 : pow(abs(a), b) * (a < 0.0 && mod(b, 2.0) == 1.0 ? -1.0 : 1.0);
}""",
        "ng_smoothstep": """float ng_smoothstep(float a, float b, float x) {
    return a == b ? step(a, x) : smoothstep(0.0, 1.0, (x - a) / (b - a));
}""",
        "ng_mix32": """uint ng_mix32(uint v) {
    v = (v ^ v >> 16) * 0x7FEB352Du;
    v = (v ^ v >> 15) * 0x846CA68Bu;
    return v ^ v >> 16;
}""",
        "ng_unit": """float ng_unit(uint v, float salt) {
    return float(ng_mix32(v ^ ng_mix32(uint(int(salt)))) >> 8) / 16777216.0;
}""",
        "ng_hash": "float ng_hash(float x, float salt) { return ng_unit(x == 0.0 ? 0u : floatBitsToUint(x), salt); }",
        "ng_noise": """float ng_noise(float x, float salt) {
    uint cell = uint(int(floor(x)));
    return mix(ng_unit(cell, salt), ng_unit(cell + 1u, salt), smoothstep(0.0, 1.0, fract(x)));
}""",
    },
    "js": {
        "ng_smoothstep": """function ng_smoothstep(a, b, x) {
    const t = a == b ? Number(x >= a) : Math.min(Math.max((x - a) / (b - a), 0), 1);
    return t * t * (3 - 2 * t);
}""",
        "ng_mix32": """function ng_mix32(v) {
    v = Math.imul(v ^ v >>> 16, 0x7FEB352D);
    v = Math.imul(v ^ v >>> 15, 0x846CA68B);
    return v ^ v >>> 16;
}""",
        "ng_unit": "function ng_unit(v, salt) { return (ng_mix32(v ^ ng_mix32(salt)) >>> 8) / 16777216; }",
        "ng_hash": """function ng_hash(x, salt) {
    return ng_unit(new Uint32Array(new Float32Array([x + 0]).buffer)[0], salt);
}""",
        "ng_noise": """function ng_noise(x, salt) {
    const cell = Math.floor(x), a = ng_unit(cell, salt);
    return a + (ng_unit(cell + 1, salt) - a) * ng_smoothstep(0, 1, x - cell);
}""",
    },
}


def _smoothstep(low: float, high: float, x: float) -> float:
    t = float(x >= low) if low == high else min(max((x - low) / (high - low), 0.0), 1.0)
    return t * t * (3 - 2 * t)


def _mix32(v: int) -> int:
    """The lowbias32 integer mixer."""
    v &= 0xFFFFFFFF
    v = (v ^ v >> 16) * 0x7FEB352D & 0xFFFFFFFF
    v = (v ^ v >> 15) * 0x846CA68B & 0xFFFFFFFF
    return v ^ v >> 16


def _unit(v: int, salt: float) -> float:
    return (_mix32(v ^ _mix32(int(salt))) >> 8) / 2**24


def _hash(x: float, salt: float) -> float:
    return _unit(int.from_bytes(struct.pack("<f", x + 0.0), "little"), salt)


def _noise(x: float, salt: float) -> float:
    cell = math.floor(x)
    start = _unit(cell, salt)
    return start + (_unit(cell + 1, salt) - start) * _smoothstep(0, 1, x - cell)


_RUNTIME: dict[str, Any] = {
    "__builtins__": {f.__name__: f for f in (abs, min, max, round, float, format)},
    **vars(math),
    "sign": lambda x: float((x > 0) - (x < 0)),
    "mix": lambda a, b, k: a + (b - a) * k,
    "smoothstep": _smoothstep,
    "hash": _hash,
    "noise": _noise,
}
ARITHMETIC_FAULTS = (ZeroDivisionError, OverflowError, ValueError)


def fault(error: Exception) -> ExpressionError:
    """Word one of `ARITHMETIC_FAULTS` for the user."""
    if isinstance(error, ZeroDivisionError):
        return ExpressionError("division by zero")
    if isinstance(error, OverflowError):
        return ExpressionError("the result is too large for a number")
    return ExpressionError("a function was given a value outside its domain, such as the root of a negative number")


def as_expr(value: Any) -> Expr:
    if isinstance(value, Expr):
        return value
    return Const(float(value) if isinstance(value, int | float) else value)


def apply(function: str, *args: Any) -> Expr:
    """Build a call, working it out now if it can be, so that constants stay constants."""
    trees = tuple(map(as_expr, args))
    if function == "select" and isinstance(trees[0], Const):
        return trees[1] if trees[0].value else trees[2]
    if function == "select" and trees[1] == trees[2]:
        return trees[1]
    call = Apply(function, trees)
    if all(isinstance(tree, Const) for tree in trees):
        # A fault is left for the run, where a condition may keep it from ever being reached.
        with suppress(ExpressionError):
            return Const(evaluate(call, lambda leaf: None))
    return call


class _Builders:
    """`fn.sin(x)`, `fn.select(c, a, b)`, `fn.equal(a, b)`: the function table as attributes."""

    def __getattr__(self, name: str) -> Callable[..., Expr]:
        function = {"equal": "==", "both": "and", "either": "or"}.get(name, name)
        if function not in FUNCTIONS:
            raise AttributeError(name)
        return partial(apply, function)


fn = _Builders()


def leaves(trees: Iterable[Expr]) -> Iterator[Expr]:
    """Everything in the trees that is neither a call nor a constant."""
    stack = list(trees)
    while stack:
        tree = stack.pop()
        if isinstance(tree, Apply):
            stack += tree.args
        elif not isinstance(tree, Const):
            yield tree


def substitute(tree: Expr, replacement: Callable[[Any], Any]) -> Expr:
    """The tree with each leaf replaced, and whatever has become constant worked out."""
    if isinstance(tree, Apply):
        return apply(tree.function, *(substitute(arg, replacement) for arg in tree.args))
    return tree if isinstance(tree, Const) else as_expr(replacement(tree))


def spell(tree: Expr, language: Language, leaf: Callable[[Expr], str]) -> str:
    """Print a tree. `leaf` spells what is not a call or a finite number, so no text of the user's is ever printed."""
    if isinstance(tree, Apply):
        if not (spelling := getattr(FUNCTIONS[tree.function], language)):
            raise ExpressionError(f"'{tree.function.lstrip('.')}' has no meaning in {language}")
        args = [spell(arg, language, leaf) for arg in tree.args]
        return spelling.format(*args, all=", ".join(args))
    if isinstance(tree, Const) and type(tree.value) is float and math.isfinite(tree.value):
        return repr(tree.value)
    return leaf(tree)


def to_python(trees: Iterable[Expr]) -> tuple[Callable[[list[Any]], tuple[Any, ...]], list[Expr]]:
    """Compile trees into one function. It takes, for each leaf returned, an object whose `value` is that leaf's."""
    found: list[Expr] = []

    def leaf(tree: Expr) -> str:
        found.append(tree)
        return f"c[{len(found) - 1}].value"

    return _compile("".join(spell(tree, "python", leaf) + "," for tree in trees)), found


@lru_cache(maxsize=4096)
def _compile(body: str) -> Callable[[list[Any]], tuple[Any, ...]]:
    return eval(f"lambda c: ({body})", _RUNTIME)  # The text is made of the table's spellings and numbers alone.


def evaluate(tree: Expr, value_of: Callable[[Expr], Any]) -> Any:
    function, found = to_python([tree])
    try:
        return function([leaf if isinstance(leaf, Const) else Const(value_of(leaf)) for leaf in found])[0]
    except ARITHMETIC_FAULTS as error:
        raise fault(error) from None
