"""The value of a constant in GLSL, such as a uniform's `= vec3(PI / 2.0)`."""

import ast
import math
import re
import warnings
from collections.abc import Sequence

from ..errors import Error
from .expr import ARITHMETIC_FAULTS, FUNCTIONS, Apply, as_expr, evaluate
from .glsl import Item
from .syntax import OPERATORS

Lanes = list[float]  # Whole numbers stay `int`, since GLSL divides them as such.
_RESPELLED = [
    (r"(?<![\w.])((?:\d++\.?\d*+|\.\d+)(?:[eE][-+]?\d+)?)(?:[fFuU]|lf|LF)\b", r"\1"),
    (r"(?<![\w.+-])0(?=\d+(?![\w.]))", "0o"),
    (r"\b\w++ \[[\w ]*\] \(", "array("),
    (r"\{", "array("),
    (r"\}", ")"),
]
_LARGEST = 160_000  # As many numbers as the longest array of the largest matrices.


def constant(text: str, items: Sequence[Item]) -> Lanes | None:
    """Its numbers, with the constants and macros among `items` followed; None if it takes more than arithmetic."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return [float(lane) for lane in _Constants(items).value(text)]
    except (*ARITHMETIC_FAULTS, SyntaxError, RecursionError, MemoryError, Error):
        return None


class _Constants:
    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._known: dict[str, Lanes] = {"true": [1], "false": [0]}

    def value(self, text: str) -> Lanes:
        for pattern, replacement in _RESPELLED:
            text = re.sub(pattern, replacement, text)
        return self._lanes(ast.parse(text, mode="eval").body)

    def _lanes(self, node: ast.expr) -> Lanes:
        match node:
            case ast.Constant(int() | float() as number):
                return [number]
            case ast.Name(name):
                if name not in self._known:
                    self._known[name] = self._defined(name)
                return self._known[name]
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
                return [-lane if isinstance(op, ast.USub) else lane for lane in self._lanes(operand)]
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as op, right):
                lanes = self._lanes(left), self._lanes(right)
                is_whole = all(isinstance(lane, int) for side in lanes for lane in side)
                return [math.trunc(x) if is_whole else x for x in _each(OPERATORS[type(op)], lanes)]
            case ast.Call(ast.Name(name), args, []) if args:
                return _called(name, [self._lanes(arg) for arg in args])
        raise ValueError

    def _defined(self, name: str) -> Lanes:
        for item in self._items:
            if name in item.names and item.type == "define":
                return self.value(" ".join(word.text for word in item.words[3:]))
            if name in item.names and item.kind == "variable" and "const" in item.qualifiers:
                text = next(text for found, _, text in item.declarators() if found == name)
                return _called("array" if "[" in text else item.type, [self.value(text)])
        raise ValueError


def _each(function: str, args: Sequence[Lanes]) -> Lanes:
    width = max(map(len, args))
    lanes = zip(*(arg * width if len(arg) == 1 else arg for arg in args), strict=True)
    return [evaluate(Apply(function, tuple(map(as_expr, lane))), lambda leaf: None) for lane in lanes]


def _called(name: str, args: list[Lanes]) -> Lanes:
    if name in FUNCTIONS and len(args) == FUNCTIONS[name].arity:
        return _each(name, args)
    flat = [lane for arg in args for lane in arg]
    if name == "array" and len(flat) <= _LARGEST:
        return flat
    if name in ("length", "normalize"):
        return [math.hypot(*flat)] if name == "length" else [lane / math.hypot(*flat) for lane in flat]
    if not (made := re.fullmatch(r"float|u?int|bool|([iub]?vec|mat)([234])", name)):
        raise ValueError
    side = int(made[2] or 1)
    width = side * side if made[1] == "mat" else side
    if len(flat) == 1:
        flat = [flat[0] * (made[1] != "mat" or index % (side + 1) == 0) for index in range(width)]
    if len(flat) < width:
        raise ValueError
    return [bool(lane) if name[0] == "b" else int(lane) if name[0] in "iu" else float(lane) for lane in flat[:width]]
