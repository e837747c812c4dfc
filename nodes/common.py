"""What operators of several families share."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from nodegraph.api import Build, Expr, fn

GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # SplitMix64's step between one state and the next.


def mixed(state: np.ndarray) -> np.ndarray:
    """SplitMix64's output for each state."""
    state = (state ^ state >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ state >> 27) * np.uint64(0x94D049BB133111EB)
    return state ^ state >> 31


def whole_pixels(size: Iterable[Any]) -> list[Expr]:
    """The sides that a texture of this size really has."""
    return [fn.max(fn.floor(side + 0.5), 1) for side in size]


def all_params(node: Build, but: str = "") -> dict[str, Any]:
    return {name: node.param(name) for name in node.interface.by_name if name != but}
