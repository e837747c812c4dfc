"""Python expressions as our own. The text is parsed into a tree and read; none of it is ever run."""

import ast
import math
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any, Protocol

from ... import limits
from ...errors import GraphError
from ...lang.expr import FUNCTIONS, Const, Expr, Name, apply, as_expr, fn
from ...lang.syntax import OPERATORS
from .network import Op
from .trees import ONE, ZERO, Token, check_size, for_each_case, is_word, numeric, pick
from .values import text_of

TIME, FRAME, DT, FPS = (Name((name,)) for name in ("time", "frame", "dt", "fps"))
_TIMELINE = 10  # Seconds. A network does not record its timeline, so this is a new project's.
_LOOPED_FRAME = FRAME % (_TIMELINE * FPS)
_NAMES: dict[str, Expr] = {
    **{"absTime.seconds": TIME, "absTime.frame": FRAME, "absTime.stepSeconds": DT, "absTime.step": ONE},
    **{"time.seconds": TIME % _TIMELINE, "time.frame": _LOOPED_FRAME + 1, "time.fraction": fn.fract(TIME / _TIMELINE)},
    **{"time.rate": FPS, "project.cookRate": FPS},
    **{f"math.{name}": Const(getattr(math, name)) for name in ("pi", "e", "tau")},
}
_MATH = (
    "sin cos tan asin acos atan atan2 sinh cosh tanh exp log log2 log10 sqrt floor ceil trunc hypot pow radians degrees"
)
# By name and count of arguments.
_FUNCTIONS: dict[tuple[str, int], Callable[..., Expr]] = {
    **{(f"math.{name}", FUNCTIONS[name].arity): getattr(fn, name) for name in _MATH.split()},
    **{("abs", 1): fn.abs, ("math.fabs", 1): fn.abs, ("pow", 2): fn.pow, ("round", 1): fn.round, ("int", 1): fn.trunc},
    ("float", 1): lambda x: x,
    ("round", 2): lambda x, digits: fn.round(x * 10**digits) / 10**digits,
    ("math.log", 2): lambda x, base: fn.log(x) / fn.log(base),
    ("math.fmod", 2): lambda x, y: x - y * fn.trunc(x / y),
    ("math.copysign", 2): lambda x, y: fn.select(y < 0, -fn.abs(x), fn.abs(x)),
    ("tdu.clamp", 3): fn.clamp,
    ("tdu.remap", 5): lambda x, a, b, c, d: c + (x - a) / (b - a) * (d - c),
}
_ON_WORDS: dict[str, Callable[[str], Any]] = {"len": len, "ord": ord, "str": str}


class Outside(GraphError):
    """It reads something that is not in the file."""


@dataclass(frozen=True)
class Par:
    op: Op
    name: str


@dataclass(frozen=True)
class Space:
    """Something whose attributes are wanted, such as `math` or an operator's `par`."""

    name: str
    op: Op


class Reader(Protocol):
    """What an expression can ask of the network."""

    def par(self, op: Op, name: str) -> Any: ...
    def output(self, op: Op, *parts: str) -> Expr: ...
    def table(self, op: Op) -> list[list[str]]: ...


@lru_cache(maxsize=4096)
def _syntax(source: str) -> ast.expr:
    limits.EXPRESSION.check(len(source))
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(f"(\n{source}\n)", mode="eval").body
    except (SyntaxError, ValueError, MemoryError) as error:
        raise GraphError(f"it is not a Python expression: {getattr(error, 'msg', 'it cannot be read')}") from None


class Translator:
    """Reads the expressions of one operator, `me`. A value is a tree, an operator, a list, or None."""

    def __init__(self, me: Op, reader: Reader) -> None:
        self.me, self.reader = me, reader
        self._known: dict[ast.expr, Any] = {}

    def translate(self, source: str) -> Any:
        return self._value(_syntax(source))

    def _value(self, node: ast.expr) -> Any:
        found = self._read(node)
        found = self.reader.par(found.op, found.name) if isinstance(found, Par) else found
        if isinstance(found, Space):
            raise _refused(node)
        if isinstance(found, Expr):
            check_size(found)
        return found

    def _tree(self, node: ast.expr) -> Expr:
        if not isinstance(found := self._value(node), Expr):
            raise GraphError(f"'{_shown(node)}' is not a number or a word")
        return found

    def _truth(self, node: ast.expr) -> Expr:
        found = self._value(node)
        if not isinstance(found, Expr):
            return as_expr(bool(found))
        if isinstance(found, Token) and isinstance(self._read(node), Par):
            return found.index
        return for_each_case(found, bool) if is_word(found) else found

    def _read(self, node: ast.expr) -> Any:
        """Each part is read once, or nested parts that are looked at twice would double the work at every level."""
        if node not in self._known:
            self._known[node] = self._meaning(node)
        return self._known[node]

    def _meaning(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(None):
                return None
            case ast.Constant(str() | int() | float() as value) if isinstance(value, str) or abs(value) < 1e300:
                return as_expr(value)
            case ast.Name(name):
                return self.me if name == "me" else Space(name, self.me)
            case ast.Attribute(owner, name):
                return self._attribute(self._read(owner), name, node)
            case ast.Subscript(owner, key):
                return self._item(owner, key, node)
            case ast.Call(function, args, []) if isinstance(called := self._read(function), Space):
                return self._call(called, args, node)
            case ast.List(items) | ast.Tuple(items):
                return [self._value(item) for item in items]
            case ast.JoinedStr(parts):
                return Const("".join(self._word(part) for part in parts))
            case ast.FormattedValue(inner, -1, None):
                return self._value(inner)
            case ast.IfExp(test, a, b):
                if isinstance(condition := self._truth(test), Const):
                    return self._value(a if condition.value else b)
                return fn.select(condition, self._tree(a), self._tree(b))
            case ast.UnaryOp(ast.Not(), operand):
                return apply("not", self._truth(operand))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                tree = numeric(self._tree(operand))
                return -tree if isinstance(sign, ast.USub) else tree
            case ast.BoolOp(op, [first, *rest]):
                then = ast.BoolOp(op, rest) if rest[1:] else rest[0]
                if isinstance(decider := self._truth(first), Const):
                    return self._value(then if bool(decider.value) == isinstance(op, ast.And) else first)
                return apply(OPERATORS[type(op)], decider, numeric(self._tree(then)))
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                sides = self._tree(left), self._tree(right)
                if isinstance(op, ast.Add) and all(map(is_word, sides)):
                    return _pairs(*sides, lambda x, y: _short(text_of(x) + text_of(y)))
                return apply(OPERATORS[type(op)], *map(numeric, sides))
            case ast.Compare(left, ops, rights):
                return reduce(fn.both, map(self._compare, ops, [left, *rights], rights))
        raise _refused(node)

    def _compare(self, op: ast.cmpop, left: ast.expr, right: ast.expr) -> Expr:
        a, b = self._value(left), self._value(right)
        if isinstance(op, ast.In | ast.NotIn) and isinstance(b, list):
            holds = reduce(fn.either, (_equal(a, item) for item in b)) if b else ZERO
        elif isinstance(op, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
            holds = _equal(a, b)
        elif type(op) in OPERATORS and isinstance(a, Expr) and isinstance(b, Expr):
            return apply(OPERATORS[type(op)], numeric(a), numeric(b))
        else:
            raise _refused(ast.Compare(left, [op], [right]))
        return apply("not", holds) if isinstance(op, ast.NotIn | ast.NotEq | ast.IsNot) else holds

    def _word(self, node: ast.expr) -> str:
        if not isinstance(found := self._tree(node), Const):
            raise GraphError(f"'{_shown(node)}' names something, so it cannot change")
        return _short(text_of(found.value))

    def _attribute(self, owner: Any, name: str, node: ast.expr) -> Any:
        match owner, name:
            case Op(), "par" | "time" | "op" | "parent":
                return Space(name, owner)
            case Op(), "name":
                return Const(owner.name)
            case Op(), "digits" if digits := re.findall(r"\d{1,9}", owner.name):
                return as_expr(int(digits[-1]))
            case Op(), "inputs":
                return [owner.find(path) for path in owner.inputs if path]
            case Op(family="TOP"), "width" | "height" | "aspect":
                return self.reader.output(owner, name)
            case Op(family="COMP"), "width" | "height":
                return Par(owner, name[0])
            case Op(family="DAT"), "numRows" | "numCols":
                rows = self.reader.table(owner)
                return as_expr(len(rows) if name == "numRows" else max(map(len, rows), default=0))
            case Par(op, par), "menuIndex" if isinstance(token := self.reader.par(op, par), Token):
                return token.index
            case Par(op, par), "eval" | "val":
                value = self.reader.par(op, par)
                return value if name == "val" else _Evaluated("eval", op, value)
            case Par(op, par), _ if isinstance(target := self.reader.par(op, par), Op):
                return self._attribute(target, name, node)
            case Expr(), "eval" | "val":  # A channel, or a cell.
                return owner if name == "val" else _Evaluated("eval", self.me, owner)
            case Space("par", op), _:
                return Par(op, name)
            case Space("mod", op), "math":
                return Space(name, op)
            case Space("parent" | "op" | "iop" | "ipar" as kind, op), _:
                found = _shortcut(kind, op, name)
                return Space("par", found) if kind == "ipar" else found
            case Space(space, op), _:
                return _NAMES.get(f"{space}.{name}", Space(f"{space}.{name}", op))
        raise _refused(node)

    def _item(self, owner: ast.expr, key: ast.expr, node: ast.expr) -> Any:
        found = self._read(owner)
        match self.reader.par(found.op, found.name) if isinstance(found, Par) else found, key:
            case Space("par", op), _:
                return Par(op, self._word(key))
            case Op(family="CHOP") as chop, _:
                return self.reader.output(chop, "channels", self._word(key))
            case Op(family="DAT") as dat, ast.Tuple([row, column]):
                rows = self.reader.table(dat)
                place = _place(self._tree(column), rows[0] if rows else [])
                cells = [cells[place] if place < len(cells) else "" for cells in rows]
                if is_word(wanted := self._tree(row)):
                    return for_each_case(wanted, lambda word: cells[_place(Const(word), [r[0] for r in rows if r])])
                return _indexed([Const(cell) for cell in cells], wanted)
            case list(items), _:
                return _indexed(items, self._index(key))
            case Const(str(text)), _:
                return _indexed([Const(letter) for letter in text], self._index(key))
        raise _refused(node)

    def _index(self, node: ast.expr) -> Expr:
        tree = self._tree(node)
        return tree.index if isinstance(tree, Token) and isinstance(self._read(node), Par) else numeric(tree)

    def _call(self, called: Space, args: list[ast.expr], node: ast.expr) -> Any:
        name, op = called.name, called.op
        match name, args:
            case _, [] if isinstance(called, _Evaluated):
                return called.value
            case "parent", [] | [_]:
                steps = self._word(args[0]) if args else "1"
                if not re.fullmatch(r"[0-9]{1,9}", steps) or int(steps) >= len(op.lineage):
                    raise Outside(f"'{_shown(node)}' is outside this file")
                return op.lineage[int(steps)]
            case "op", [path]:
                if isinstance(found := self._value(path), Op) or found is None:
                    return found
                is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
                word = self._word(path)
                if not (found := op.find(f"./{word}" if is_method and op.children and word[:1] != "/" else word)):
                    raise Outside(f"there is no operator '{word}' in this file")
                return found
            case "bool", [value]:
                return apply("!=", self._truth(value), 0)
            case "int", [value]:
                return fn.trunc(self._index(value))
            case "len", [value] if isinstance(items := self._value(value), list):
                return as_expr(len(items))
            case "len" | "ord" | "str", [value]:
                return for_each_case(self._tree(value), lambda word: _ON_WORDS[name](text_of(word)))
            case "min" | "max" | "sum", [first, *rest]:
                items = [self._value(arg) for arg in args] if rest else self._value(first)
                if items and isinstance(items, list) and all(isinstance(item, Expr) for item in items):
                    return reduce(lambda a, b: apply("+" if name == "sum" else name, a, b), map(numeric, items))
            case _ if (name, len(args)) in _FUNCTIONS:
                return _FUNCTIONS[name, len(args)](*(numeric(self._tree(arg)) for arg in args))
        raise _refused(node)


@dataclass(frozen=True)
class _Evaluated(Space):
    """A parameter's `eval`, about to be called."""

    value: Any


def _shortcut(kind: str, op: Op, name: str) -> Op:
    if kind == "parent":
        found = (outer for outer in (*op.lineage[1:], op) if outer.pars.get("parentshortcut") == name)
    elif kind == "op":
        found = (named for named in op.lineage[-1].shortcuts if named.pars["opshortcut"] == name)
    else:
        found = (
            target
            for outer in op.lineage
            for key, value in outer.pars.items()
            if value == name and re.fullmatch(r"iop\d*shortcut\d*", key)
            if (target := outer.find(text_of(outer.pars.get(key.replace("shortcut", "op" if key[-1] == "t" else "")))))
        )
    if not (first := next(found, None)):
        raise Outside(f"'{kind}.{name}' is outside this file")
    return first


def _equal(a: Any, b: Any) -> Expr:
    if not (isinstance(a, Expr) and isinstance(b, Expr)):
        return as_expr(a is b)
    if isinstance(b, Token):
        a, b = b, a
    if isinstance(a, Token) and isinstance(b, Const) and isinstance(b.value, str):
        return fn.equal(a.index, a.options.index(b.value)) if b.value in a.options else ZERO
    if is_word(a) and is_word(b):
        return _pairs(a, b, lambda x, y: x == y)
    return fn.equal(numeric(a), numeric(b))


def _pairs(a: Expr, b: Expr, join: Callable[[Any, Any], Any]) -> Expr:
    if not (isinstance(a, Const) or isinstance(b, Const)):
        raise GraphError("it joins or compares two words that both change")
    return for_each_case(a, lambda x: for_each_case(b, lambda y: join(x, y)))


def _indexed(items: list[Any], index: Expr) -> Any:
    if isinstance(index, Const) and -len(items) <= index.value < len(items):
        return items[int(index.value)]
    if isinstance(index, Const) or not items or not all(isinstance(item, Expr) for item in items):
        raise GraphError("an index is out of range, or chooses among operators as it runs")
    return pick(index % len(items), items)


def _place(key: Expr, headings: list[str]) -> int:
    if not isinstance(key, Const) or (key.value not in headings if is_word(key) else key.value < 0):
        raise GraphError("it reads a row or column that the table lacks, or a column that changes")
    return headings.index(key.value) if is_word(key) else int(key.value)


def _short(word: str) -> str:
    if len(word) > limits.EXPRESSION.most:
        raise GraphError(f"a word is past the limit of {limits.EXPRESSION.most:,} characters")
    return word


def _shown(node: ast.expr) -> str:
    return ast.unparse(node)[:60]


def _refused(node: ast.expr) -> GraphError:
    return GraphError(f"'{_shown(node)}' cannot be translated, and Python is never run")
