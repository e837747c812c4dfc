"""Importing a Ritmolux preset whose system is `shape_field`."""

import ast
import math
import re
import warnings
from dataclasses import replace
from functools import reduce
from numbers import Real
from typing import Any

from .. import limits
from ..errors import Error, ExpressionError, FileError, unknown
from ..graph import text
from ..graph.files import Asset
from ..graph.graph import Graph
from ..graph.operators import find_operator
from ..graph.params import Param, read_palette
from ..lang.expr import Const, substitute
from ..lang.syntax import names, parse
from .importing import imported, placeholder
from .wrapping import Table, add, expose, finish, member, part

_SCENE = (
    "shape points star_valley star_curve star_jitter scale pan_x pan_y rotation coord_mode gamma color_span "  # noqa: SIM905
    "color_center palette_steps palette_contour palette_mix saturation stroke morph".split()
)
_EXPOSURE = Param("exposure", "float", 1, "Multiplies the light, before the highlights roll off.", 0, range=(0, 4))
_VARIABLES = {
    **{name: name for name in ("time", "pi", "tau", "beat", "beat_index", "time_since_beat", "tempo", "novelty")},
    **{name + raw: name + raw for name in ("bass", "mid", "treb", "onset") for raw in ("", "_raw")},
    **{name: name for name in ("beat_in_bar", "bar_index", "bar_phase")},
    "bar": "beat_phase",
    **dict.fromkeys(("index", "x", "y", "rad", "ang"), "0"),  # These belong to other scenes.
}
_FUNCTIONS = {
    **dict.fromkeys(("sin", "cos", "abs", "floor", "sqrt", "log", "bin", "hash", "noise"), 1),
    **dict.fromkeys(("min", "max", "pow", "mod"), 2),
    **dict.fromkeys(("clamp", "lerp", "smoothstep", "select"), 3),
}
_TABLES = ("system", "name", "params", "smoothing", "hold", "palette", "palette_b", "path", "generator")


def read(asset: Asset) -> Graph:
    preset = text.loads(asset.text)
    if (system := member(preset, "system", str)) != "shape_field":
        raise FileError(f"this Ritmolux preset's system is '{system}', and only 'shape_field' can be imported")
    declared = {**find_operator("shape_field").interface.by_name, "exposure": _EXPOSURE}
    written, smoothing, holds = (member(preset, key, dict, {}) for key in ("params", "smoothing", "hold"))
    values, dropped = {}, {key: "has no equal here" for key in preset if key not in _TABLES}
    for name, expression in written.items():
        try:
            if name in (*_SCENE, "exposure"):
                values[name] = _value(declared[name], str(expression), smoothing.get(name, 0), holds.get(name))
            elif not (name in ("trails", "bloom_amount") and re.fullmatch(r"[0. ]+", str(expression))):
                dropped[name] = "is no parameter of the scene; add such effects as nodes"
        except Error as error:
            raise type(error)(f"parameter '{name}': {error.cause}") from None
    dropped |= {f"{name}_hold": f"is on '{on}', not on the beat" for name, on in holds.items() if on != "beat"}
    if (seed := member(preset, "generator", dict, {}).get("seed", 0)) == "random":
        seed, dropped["seed"] = 0, "is 0 and not random, so that renders repeat"
    seed = member({"seed": seed}, "seed", int)
    values |= {key: _palette(preset, key) for key in ("palette", "palette_b") if key in preset}
    display = part("ritmolux_display", "shape", params={"exposure": values.pop("exposure", 1)})
    shape: Table = {"op": "shape_field", "params": values | _path(preset) | {"star_exact": False}}
    if "palette_mix" in values and "palette_b" not in values:
        shape["params"]["palette_b"] = "=palette" if "palette" in values else "spectrum"
    exposed = expose(shape, [replace(declared[name], group="") for name in values]) | expose(display, [_EXPOSURE])
    nodes = {"shape": shape, "display": display}
    for name, why in dropped.items():
        add(nodes, name, placeholder(f"'{name}' {why}", needed=False))
    about = {"name": member(preset, "name", str, ""), "seed": (seed ^ seed >> 32) & 0xFFFFFFFF or None}
    return imported(about | {"exposed": exposed, "nodes": finish(nodes, "display")}, asset)


def _value(param: Param, expression: str, smoothing: Any, hold: Any) -> Any:
    """A constant as the plain value that it clamps and rounds to, and anything else as one of our expressions."""
    ours = translate(expression)
    if not names(ours) and isinstance(constant := _constant(ours), float):
        low, high = (0, len(param.options) - 1) if param.options else (param.min, param.max)
        constant = min(max(constant, -math.inf if low is None else low), math.inf if high is None else high)
        return param.coerce(constant if param.type == "float" else math.floor(constant + 0.5))
    if hold == "beat":  # Follow at once on a beat, and otherwise not at all.
        ours = f"lag({ours}, 0 if beat else 1e30)"
    times = smoothing if isinstance(smoothing, dict) else {"attack": smoothing, "release": smoothing}
    attack, release = (member(times, key, Real, 0) for key in ("attack", "release"))
    if attack or release:
        ours = f"lag({ours}, {attack})" if attack == release else f"lag({ours}, {attack}, {release})"
    return param.coerce(f"={ours}")


def _constant(expression: str) -> Any:
    if re.search(r"hash|noise|bin|lerp", expression):
        return None  # These are the engine's to work out.
    tree = substitute(parse(expression), lambda name: name)
    return tree.value if isinstance(tree, Const) else None


def translate(expression: str) -> str:
    """Its syntax is close enough to Python's to be parsed as that, and is never run."""
    limits.EXPRESSION.check(len(expression))
    line = re.sub(r"(?<![\w.])0+(?=\d)", "", " ".join(expression.split()))
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.unparse(_translated(ast.parse(line, mode="eval").body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ExpressionError(f"cannot read the expression '{line[:80]}'") from None


def _translated(node: ast.expr) -> ast.expr:
    """Where Ritmolux would carry an infinity on, ours would stop the render, so each such place gets a guard."""
    match node:
        case ast.Constant(int() | float()):
            return node
        case ast.Name(name):
            if name not in _VARIABLES:
                raise ExpressionError(unknown("name", name, _VARIABLES))
            return ast.Name(_VARIABLES[name])
        case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
            return ast.UnaryOp(op, _translated(operand))
        case ast.BinOp(left, ast.Div() as op, right) if not (isinstance(right, ast.Constant) and right.value):
            return ast.BinOp(_translated(left), op, ast.BoolOp(ast.Or(), [_translated(right), ast.Constant(1e-30)]))
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as op, right):
            return ast.BinOp(_translated(left), op, _translated(right))
        case ast.Compare(left, ops, rights):  # They group from the left, and do not chain.
            pairs = zip(ops, map(_translated, rights), strict=True)
            return reduce(lambda so_far, pair: ast.Compare(so_far, [pair[0]], [pair[1]]), pairs, _translated(left))
        case ast.Call(ast.Name(name) as function, args, []):
            if name not in _FUNCTIONS:
                raise ExpressionError(unknown("function", name, _FUNCTIONS))
            if len(args) != _FUNCTIONS[name]:
                raise ExpressionError(f"{name}() takes {_FUNCTIONS[name]} argument(s), not {len(args)}")
            args = [_translated(arg) for arg in args]
            if name in ("sqrt", "log"):
                args = [ast.Call(ast.Name("max"), [*args, ast.Constant(1e-38 if name == "log" else 0)], [])]
            return ast.Call(function, args, [])
    raise ExpressionError(f"'{ast.unparse(node)[:60]}' is not something that a preset's expression can hold")


def _palette(preset: Table, key: str) -> Any:
    table = member(preset, key, dict)
    if ("name" in table) == ("stops" in table):
        raise FileError(f"[{key}] must have one of 'name' and 'stops'")
    value = member(table, "name", str) if "name" in table else member(table, "stops", list)
    try:
        read_palette(value)
    except Error as error:
        raise FileError(f"[{key}]: {error.cause}") from None
    return value


def _path(preset: Table) -> Table:
    if "path" not in preset:
        return {}
    table = member(preset, "path", dict)
    for key in table.keys() - {"d", "morph_to", "samples"}:
        raise FileError(f"[path]: {unknown('key', key, ('d', 'morph_to', 'samples'))}")
    drawings = {"path": member(table, "d", str), "morph_to": member(table, "morph_to", str, "")}
    return {key: d for key, d in drawings.items() if d} | {"samples": member(table, "samples", int, 64)}
