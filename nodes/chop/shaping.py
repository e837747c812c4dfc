"""Picking, joining and doing sums on channels."""

import fnmatch
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from nodegraph.api import Build, Channels, GraphError, Param, Port, Samples, unknown

from ..common import all_params
from .common import INPUT, chop, one_each, wired, words

_MANY = [Port("inputs", "chop", "The channels to join.", many=True)]
_COMBINATIONS: dict[str, Callable[[Sequence[np.ndarray]], np.ndarray]] = {
    "add": lambda rows: reduce(np.add, rows),
    "subtract": lambda rows: reduce(np.subtract, rows),
    "multiply": lambda rows: reduce(np.multiply, rows),
    "divide": lambda rows: reduce(np.divide, rows),
    "average": lambda rows: reduce(np.add, rows) / len(rows),
    "minimum": lambda rows: reduce(np.minimum, rows),
    "maximum": lambda rows: reduce(np.maximum, rows),
    "length": lambda rows: reduce(np.hypot, rows, np.zeros(1)),
}
_FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "none": np.positive,
    "negate": np.negative,
    "abs": np.abs,
    "square": np.square,
    "root": np.sqrt,
    "inverse": np.reciprocal,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": np.round,
    "fract": lambda x: x % 1,
}


def _all_wired(node: Build) -> list[Channels]:
    return [signal for signal in node.inputs() if signal] or [wired(node)]


def _stretched(inputs: Sequence[Samples]) -> list[np.ndarray]:
    """Their values at one length, that of the longest: a single sample is held, and a shorter curve is stretched."""
    length = max(each.values.shape[1] for each in inputs)
    places = np.linspace(0, 1, length)
    return [
        each.values
        if each.values.shape[1] == length
        else np.array([np.interp(places, np.linspace(0, 1, len(row)), row) for row in each.values]).reshape(-1, length)
        for each in inputs
    ]


@chop(
    "math",
    inputs=_MANY,
    params=[
        Param("combine", "menu", "add", "How inputs are joined, channel by channel.", options=tuple(_COMBINATIONS)),
        Param("across", "menu", "none", "Then joins all channels into the first.", options=("none", *_COMBINATIONS)),
        Param("function", "menu", "none", "Then this is applied.", options=tuple(_FUNCTIONS)),
        Param("pre_add", "float", 0, "Added before multiplying.", range=(-1, 1)),
        Param("multiply", "float", 1, "The gain.", range=(-2, 2)),
        Param("add", "float", 0, "Added after multiplying.", range=(-1, 1)),
        Param("from_range", "vec2", (0, 1), "Last, this range is mapped onto the next.", range=(-1, 1)),
        Param("to_range", "vec2", (0, 1), "What the ends of that range become.", range=(-1, 1)),
        Param("clamp", "bool", False, "Keep within it."),
    ],
)
def math(node: Build) -> Channels:
    """Joins inputs, scales them and maps one range onto another. A result that is no number becomes 0."""
    return node.call(_calculate, _all_wired(node), **all_params(node), returns=Channels())


def _calculate(
    inputs: list[Samples], combine: float, across: float, function: float, from_range: Any, to_range: Any, **line: float
) -> Samples:
    names, joins = max((each.names for each in inputs), key=len), list(_COMBINATIONS.values())
    if any(len(each.names) not in (1, len(names)) for each in inputs):
        raise GraphError(f"its inputs have {' and '.join(str(len(each.names)) for each in inputs)} channels")
    with np.errstate(all="ignore"):
        values = joins[int(combine)](_stretched(inputs))
        if across and names:
            names, values = names[:1], joins[int(across) - 1](list(values))[None]
        values = (list(_FUNCTIONS.values())[int(function)](values) + line["pre_add"]) * line["multiply"] + line["add"]
        share = (values - from_range[0]) / (from_range[1] - from_range[0])
        values = to_range[0] + (share.clip(0, 1) if line["clamp"] else share) * (to_range[1] - to_range[0])
    return Samples(names, np.nan_to_num(values, posinf=0, neginf=0))


@chop(
    "select",
    inputs=INPUT,
    params=[
        Param("names", "text", "*", "The channels to keep, in order. * stands for any letters, and ? for one."),
        Param("rename", "text", help="New names for the first of them."),
    ],
)
def select(node: Build) -> Channels:
    """Keeps, reorders and renames channels."""
    return node.call(_select, wired(node), node.param("names"), node.param("rename"), returns=Channels())


def _select(samples: Samples, patterns: str, rename: str) -> Samples:
    kept: dict[str, None] = {}
    for pattern in words(patterns):
        if pattern not in samples.names and set("*?[").isdisjoint(pattern):
            raise GraphError(unknown("channel", pattern, samples.names))
        kept |= dict.fromkeys(name for name in samples.names if name == pattern or fnmatch.fnmatchcase(name, pattern))
    new = words(rename)[: len(kept)]
    return Samples(_distinct([*new, *list(kept)[len(new) :]]), samples.values[list(map(samples.names.index, kept))])


@chop("merge", inputs=_MANY)
def merge(node: Build) -> Channels:
    """All the channels of all its inputs. A name that is taken gains a number: value, value2, value3."""
    return node.call(_merge, _all_wired(node), returns=Channels())


def _merge(inputs: list[Samples]) -> Samples:
    names = _distinct([name for each in inputs for name in each.names])
    return Samples(names, np.vstack(_stretched(inputs))) if names else one_each((), ())


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    taken: dict[str, None] = {}
    for name in names:
        serial, free = 1, name
        while free in taken:
            free = f"{name}{(serial := serial + 1)}"
        taken[free] = None
    return tuple(taken)
