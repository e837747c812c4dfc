"""Expression trees that may also hold words, and writing them as a graph's values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ... import limits
from ...errors import GraphError
from ...lang import syntax
from ...lang.expr import Apply, Const, Expr, Name, apply, as_expr, fn
from .values import number

_SIZE = limits.Limit(4000, "terms in an expression, with the parameters that it reads written out")
ZERO, ONE = Const(0.0), Const(1.0)


@dataclass(frozen=True, slots=True)
class Token(Expr):
    """The chosen word of an exposed menu. `index` is the same parameter as a number."""

    index: Expr
    options: tuple[str, ...]


def pick(index: Expr, values: Sequence[Expr], first: int = 0) -> Expr:
    """`values[index]`, held at both ends."""
    if len(values) == 1:
        return values[0]
    half = len(values) // 2
    return fn.select(index < first + half, pick(index, values[:half], first), pick(index, values[half:], first + half))


def is_word(tree: Expr) -> bool:
    match tree:
        case Apply("select", (_, a, b)):
            return is_word(a) or is_word(b)
    return isinstance(tree, Token) or (isinstance(tree, Const) and isinstance(tree.value, str))


def for_each_case(tree: Expr, change: Callable[[Any], Any]) -> Expr:
    """Change each of the constants that a tree may come to. This is how words take part in arithmetic."""
    match tree:
        case Const(value):
            return as_expr(change(value))
        case Token(index, options):
            return pick(index, [as_expr(change(option)) for option in options])
        case Apply("select", (test, a, b)):
            return fn.select(test, for_each_case(a, change), for_each_case(b, change))
    raise GraphError("a number that changes is used as a word")


def numeric(tree: Expr) -> Expr:
    """A word is the number that it spells; a menu of other words is its index."""
    match tree:
        case Token(index, options) if not all(option.lstrip("-").replace(".", "", 1).isdigit() for option in options):
            return index
        case Token() | Const():
            return for_each_case(tree, number)
        case Apply("select", (test, a, b)) if is_word(tree):
            return fn.select(test, numeric(a), numeric(b))
    return tree


def check_size(tree: Expr) -> None:
    """Shared branches count each time, as they will when written, so this stops early."""
    stack, count = [tree], 0
    while stack and count <= _SIZE.most:
        count += 1
        stack += top.args if isinstance(top := stack.pop(), Apply) else ()
    if count > _SIZE.most:
        raise GraphError(f"it is past the limit of {_SIZE.most:,} {_SIZE.what}")


def simplified(tree: Expr) -> Expr:
    if not isinstance(tree, Apply):
        return tree.index if isinstance(tree, Token) else tree
    match tree.function, [simplified(arg) for arg in tree.args]:
        case ("*", [Const(0.0), _] | [_, Const(0.0)]) | ("/", [Const(0.0), Name() | Apply()]):
            return ZERO
        case (
            ("*", [Const(1.0), x])
            | ("+", [Const(0.0), x])
            | ("*" | "/", [x, Const(1.0)])
            | ("+" | "-", [x, Const(0.0)])
        ):
            return x
        case ("integrate" | "lag" | "bool") as function, args:
            return Apply(function, tuple(args))
        case function, args:
            return (
                tree
                if all(a is b for a, b in zip(args, tree.args, strict=True)) and function != "select"
                else apply(function, *args)
            )
    return tree


def plain(value: Any) -> Any:
    """A tree, or lists and tables of them, as a graph file holds it."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if not isinstance(value, Expr):
        return value
    tree = simplified(value)
    if not isinstance(tree, Const):
        return syntax.written(tree)
    if isinstance(tree.value, str):
        return syntax.escape(tree.value)
    rounded = float(f"{number(tree.value):.15g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded
