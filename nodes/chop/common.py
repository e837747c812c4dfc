"""What channel operators share."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nodegraph.api import Build, Channels, Data, GraphError, Operator, Param, Port, Samples, operator

INPUT = [Port("input", "chop", "The channels to work on.")]
NAME = Param("name", "text", "value", "What its channel is called.")


def chop(name: str, **declaration: Any) -> Callable[[Callable[[Build], Any]], Operator]:
    return operator(f"chop.{name}", **{"outputs": [Port("out", "chop")], **declaration})


def words(text: str) -> tuple[str, ...]:
    """Channel names, apart by spaces or commas."""
    names = tuple(text.replace(",", " ").split())
    if len(set(names)) < len(names):
        raise GraphError(f"two channels share a name in '{text}'")
    return names


def one_each(names: Sequence[str], values: Sequence[float]) -> Samples:
    return Samples(tuple(names), np.array(values, float).reshape(len(names), 1))


def numbers(node: Build, names: Any, values: Sequence[Any]) -> Channels:
    """Channels of one sample each, from expressions."""
    return node.call(one_each, names, list(values), returns=Channels())


def wired(node: Build) -> Channels:
    """Its input; unwired, one channel of 0."""
    return node.input() or numbers(node, ["value"], [0])


def with_memory(node: Build, step: Callable[..., tuple[np.ndarray, Any]], /, **arguments: Any) -> Channels:
    """Run `step(values, state, **arguments)`, which gives new values and the next frame's state.

    The state is None at first, on the node's `reset`, and when the channels change their number or length.
    """
    slot = node.slot("state", node.call(_nothing), reset=node.param("reset"))
    channels, state = node.call(_step, step, wired(node), slot.previous, arguments, returns=(Channels(), Data()))
    node.write(slot, state)
    return channels


RESET = Param("reset", "pulse", help="Start again.")


def _nothing() -> tuple[Any, Any]:
    return None, None


def _step(step: Callable[..., Any], samples: Samples, held: tuple[Any, Any], arguments: dict[str, Any]) -> Any:
    values = np.nan_to_num(samples.values, posinf=0, neginf=0)
    result, state = step(values, held[1] if held[0] == values.shape else None, **arguments)
    return Samples(samples.names, result), (values.shape, state)
