"""How much memory a plan cannot do without, known before anything is made."""

from contextlib import suppress
from typing import Any

from ..errors import Error
from ..gpu.textures import bytes_of
from ..lang.expr import Expr, evaluate
from ..limits import IMAGE_SIDE
from .plan import Plan
from .stages import Formula, Image, Number, Output, Variable, underlying


def least_memory(plan: Plan) -> int:
    """State, held twice while it steps, and the one stage that has most to hold at once."""
    known: dict[Expr, Any] = {}

    def value_of(leaf: Expr) -> Any:
        if isinstance(leaf, Variable):
            return leaf.value
        if leaf not in known:
            known[leaf] = 0.0  # For a size that only cooking can tell.
            if isinstance(leaf, Number) and isinstance(leaf.stage, Formula) and leaf.stage.trees:
                with suppress(Error, AttributeError, RecursionError):
                    known[leaf] = evaluate(leaf.stage.trees[leaf.index], value_of)
        return known[leaf]

    def weight(output: Output | None) -> int:
        if not isinstance(output, Image):
            return 0
        sides = [
            value_of(side) if isinstance(side, Variable | Number) else getattr(side, "value", 0)
            for side in map(underlying, output.size)
        ]
        # A side past the limit is its own node's error.
        return bytes_of((int(sides[0]), int(sides[1])), output.depth) if max(sides) <= IMAGE_SIDE.most else 0

    reached = [stage for stage in plan.order if stage.is_reached]
    held = {output: weight(output) for stage in reached if stage.is_kept for output in stage.outputs}
    state = sum(2 * weight(slot.writer) for slot in plan.slots if slot.is_reached)
    return max(state, *(sum(held.get(each, 0) for each in {*stage.reads(), *stage.outputs}) for stage in reached), 0)
