"""Writing values that will not change into a shader's text, where the compiler can work them out once.

A software driver reads each uniform again for every few pixels and skips no branch, so this can halve a frame's cost.
It is done only headless, only for what cooks every frame, and never for what feeds state: a loop could grow a
difference in the last bit into another picture than the one that was seen live.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from ..errors import Error
from ..lang.expr import Expr, evaluate
from .stages import ANIMATED, STILL, Draw, Formula, Number, Stage, Variable

_MOST_USES = 8  # A shader used more often than this is likelier to gain from sharing one program.


def choose_baked(order: Iterable[Stage], feeding_state: Collection[Stage]) -> None:
    draws = [stage for stage in order if isinstance(stage, Draw) and stage.pace == ANIMATED and stage.is_reached]
    uses = Counter(stage.shader for stage in draws)
    for stage in draws:
        stage.bakes = uses[stage.shader] <= _MOST_USES and stage not in feeding_state


class _Changes(Exception):
    pass


def baked(trees: Sequence[Expr]) -> list[float] | None:
    """The trees' values, if they are fixed. Changing one of their variables after all will then replan."""
    known: dict[Expr, float] = {}

    def value_of(leaf: Expr) -> float:
        if leaf not in known:
            if isinstance(leaf, Variable) and leaf.is_fixed:
                known[leaf] = leaf.value
            elif (
                isinstance(leaf, Number)
                and isinstance(stage := leaf.stage, Formula)
                and stage.pace == STILL
                and stage.trees
            ):
                known[leaf] = evaluate(stage.trees[leaf.index], value_of)
            else:
                raise _Changes
        return known[leaf]

    try:
        numbers = [evaluate(tree, value_of) for tree in trees]
    except (_Changes, Error, RecursionError):
        return None
    if not all(math.isfinite(number) and abs(number) < 2**31 for number in numbers):
        return None
    for leaf in known:
        if isinstance(leaf, Variable):
            leaf.is_frozen = True
    return numbers
