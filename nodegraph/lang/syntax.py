"""Reading the text of an expression: a subset of Python's syntax, parsed and never run."""

import ast
import keyword
import math
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from typing import Any

from .. import limits
from ..errors import ExpressionError
from .expr import Apply, Const, Expr, Name

_DEEPEST = 90  # Keeps the printed tree within what Python's and GLSL's parsers take.
OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "mod", ast.Pow: "pow",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "and", ast.Or: "or", ast.Not: "not", ast.USub: "negate",
}  # fmt: skip


def is_expression(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("=") and not value.startswith("==")


def unescape(text: str) -> str:
    return text[1:] if text.startswith("==") else text


def escape(text: str) -> str:
    return "=" + text if text.startswith("=") else text


@lru_cache(maxsize=4096)
def parse(text: str) -> Expr:
    """Read an expression, with or without its `=`. Vectors come back as calls of `vec`, components as calls of `.`."""
    return _convert(_syntax(text)[1], 0)


def dotted(path: tuple[str, ...]) -> str:
    """Spell a name's path so that `parse` reads it back."""
    plain = [part.isidentifier() and not keyword.iskeyword(part) for part in path]
    return path[0] + "".join(f".{part}" if ok else f"[{part!r}]" for part, ok in zip(path[1:], plain[1:], strict=True))


def written(tree: Expr) -> str:
    """The text that `parse` reads back as this tree, for importers. Numbers are given to 15 digits."""
    return "=" + ast.unparse(_unconvert(tree))


def _unconvert(tree: Expr) -> ast.expr:
    match tree:
        case Name(path):
            return ast.Name(dotted(path))
        case Const(str(text)):
            return ast.Constant(text)
        case Const(number):
            digits = ast.Name(f"{abs(number):.15g}")
            return ast.UnaryOp(ast.USub(), digits) if number < 0 else digits
    assert isinstance(tree, Apply)
    args = [_unconvert(arg) for arg in tree.args]
    match next((kind() for kind, function in OPERATORS.items() if function == tree.function), None):
        case ast.operator() as op:
            return ast.BinOp(args[0], op, args[1])
        case ast.cmpop() as op:
            return ast.Compare(args[0], [op], args[1:])
        case ast.boolop() as op:
            return ast.BoolOp(op, args)
        case ast.unaryop() as op:
            return ast.UnaryOp(op, args[0])
    return ast.IfExp(*args) if tree.function == "select" else ast.Call(ast.Name(tree.function), args, [])


def names(text: str) -> list[tuple[str, ...]]:
    return [path for _, path in _names(_syntax(text)[1])]


def respell(text: str, replacement: Callable[[tuple[str, ...]], str | None]) -> str:
    """Replace those names for which `replacement` gives new text, and leave the rest as it was typed."""
    line, root = _syntax(text)
    data = line.encode()  # The parser counts columns in bytes.
    changed = False
    for node, path in sorted(_names(root), key=lambda found: -found[0].col_offset):
        if (new := replacement(path)) is not None:
            data, changed = data[: node.col_offset] + new.encode() + data[node.end_col_offset :], True
    return "=" + data.decode() if changed else text


def _syntax(text: str) -> tuple[str, ast.expr]:
    body = text.removeprefix("=")
    limits.EXPRESSION.check(len(body))
    line = " ".join(body.replace("\xa0", " ").splitlines()).strip()
    try:
        with warnings.catch_warnings(action="ignore"):
            return line, ast.parse(line, mode="eval").body
    except (SyntaxError, ValueError) as error:
        raise ExpressionError(f"cannot read the expression '{line[:80]}': {error.args[0]}") from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None


def _too_deep() -> ExpressionError:
    return ExpressionError(f"the expression is past the limit of {_DEEPEST} operations one inside another")


def _path(node: ast.AST) -> tuple[str, ...]:
    """The parts of `a.b["c"][0]`, or nothing if the node is anything else."""
    parts = []
    while step := _step(node):
        node, part = step
        parts.append(part)
    return (node.id, *reversed(parts)) if isinstance(node, ast.Name) else ()


def _step(node: ast.AST) -> tuple[ast.expr, str] | None:
    match node:
        case ast.Attribute(value, part) | ast.Subscript(value, ast.Constant(str() | int() as part)):
            return value, str(part)
    return None


def _names(root: ast.expr) -> Iterator[tuple[ast.expr, tuple[str, ...]]]:
    stack: list[Any] = [root]
    while stack:
        node = stack.pop()
        if path := _path(node):
            yield node, path
        else:
            stack += node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)


def _convert(node: ast.expr, depth: int) -> Expr:
    if depth > _DEEPEST:
        raise _too_deep()

    def call(function: str, *args: ast.expr) -> Expr:
        return Apply(function, tuple(_convert(arg, depth + 1) for arg in args))

    if path := _path(node):
        return Name(path)
    if step := _step(node):
        return Apply(".", (_convert(step[0], depth + 1), Const(step[1])))
    match node:
        case ast.Constant(str(text)):
            return Const(text)
        case ast.Constant(int() | float() as number):
            if not abs(number) < 1.7e308 or not math.isfinite(number):
                raise ExpressionError("a number is too large")
            return Const(float(number))
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            return _balanced("+", _terms(node, depth + 1))
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return call(OPERATORS[type(op)], left, right)
        case ast.BinOp(op=ast.BitXor()):
            raise ExpressionError("'^' is not a power: write '**'")
        case ast.UnaryOp(ast.UAdd(), operand):
            return _convert(operand, depth + 1)
        case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
            return call(OPERATORS[type(op)], operand)
        case ast.BoolOp(op, values):
            return _balanced(OPERATORS[type(op)], [_convert(value, depth + 1) for value in values])
        case ast.Compare(left, ops, rights) if all(type(op) in OPERATORS for op in ops):
            pairs = zip(ops, [left, *rights], rights, strict=False)
            return _balanced("and", [call(OPERATORS[type(op)], a, b) for op, a, b in pairs])
        case ast.IfExp(test, body, otherwise):
            return call("select", test, body, otherwise)
        case ast.List(items) | ast.Tuple(items) if items:
            return call("vec", *items)
        case ast.Call(function, args, []) if (path := _path(function)) and path[:-1] in ((), ("math",)):
            return call(path[-1], *args)
        case ast.Subscript():
            raise ExpressionError("an index is a plain number from 0; to choose as it runs, write 'a if c else b'")
    raise ExpressionError(f"'{ast.unparse(node)[:60]}' is not allowed: an expression holds arithmetic, not code")


def _terms(node: ast.expr, depth: int) -> list[Expr]:
    terms = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        term = _convert(node.right, depth)
        terms.append(Apply("negate", (term,)) if isinstance(node.op, ast.Sub) else term)
        node = node.left
    return [_convert(node, depth), *reversed(terms)]


def _balanced(function: str, terms: list[Expr]) -> Expr:
    """Fold from the left, as Python does; a very long run is halved first, so that it stays shallow."""
    if len(terms) > 16:
        terms = [_balanced(function, terms[: len(terms) // 2]), _balanced(function, terms[len(terms) // 2 :])]
    return reduce(lambda left, right: Apply(function, (left, right)), terms)
