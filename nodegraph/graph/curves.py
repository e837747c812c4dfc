"""Keyframed curves: `{channel = [{at, value, ease}, ...]}`. The operator plays them, and the editor draws them."""

import bisect
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..errors import GraphError, unknown
from .params import Param

ENDINGS = ("loop", "ping_pong", "hold")  # What a curve, a table or a clip does when it runs out.


def _bounce(t: float) -> float:
    """A fall onto 1 and three hops, each a quarter as high as the last."""
    x = 2.75 * t
    return min(
        (x - middle) ** 2 + 1 - height for middle, height in ((0, 1), (1.5, 1 / 4), (2.25, 1 / 16), (2.625, 1 / 64))
    )


# The way from a key to the next, each from 0 at 0 to 1 at 1.
EASINGS: dict[str, Callable[[float], float]] = {
    "linear": lambda t: t,
    "smooth": lambda t: t * t * (3 - 2 * t),
    "in": lambda t: t**3,
    "out": lambda t: 1 - (1 - t) ** 3,
    "in_out": lambda t: 4 * t**3 if t < 0.5 else 1 - 4 * (1 - t) ** 3,
    "back": lambda t: 1 + 2.7 * (t - 1) ** 3 + 1.7 * (t - 1) ** 2,
    "elastic": lambda t: 1 - (1 - t) ** 4 * math.cos(7 * math.pi * t),
    "bounce": _bounce,
    "hold": lambda t: 0.0,
}


class Key(NamedTuple):
    at: float
    value: float
    ease: str = "linear"

    def to_table(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value != "linear"}


def read_curves(table: Any) -> dict[str, tuple[Key, ...]]:
    """A bare list is the curve of one channel, `value`. A key may also be `[at, value]` or `[at, value, ease]`."""
    curves = table if isinstance(table, dict) else {"value": table}
    for name, keys in curves.items():
        if not isinstance(keys, list | tuple) or not keys:
            raise GraphError(f"the curve '{name}' needs a list of keys, such as [{{at = 0, value = 1}}]")
    return {name: tuple(sorted(map(_key, keys), key=lambda key: key.at)) for name, keys in curves.items()}


def _key(written: Any) -> Key:
    try:
        key = Key(**written) if isinstance(written, dict) else Key(*written)
    except TypeError:
        raise GraphError(f"a key has an 'at', a 'value' and perhaps an 'ease'; not {repr(written)[:60]}") from None
    if not isinstance(key.ease, str) or key.ease not in EASINGS:
        raise GraphError(unknown("ease", str(key.ease), EASINGS))
    if isinstance(key.at, str) or isinstance(key.value, str):
        raise GraphError(f"a key holds plain numbers, not {repr(written)[:60]}")
    return Key(Param("at").coerce(key.at), Param("value").coerce(key.value), key.ease)


def value_at(keys: Sequence[Key], time: float) -> float:
    """Held before the first key and after the last."""
    index = bisect.bisect_right(keys, time + 1e-9, key=lambda key: key.at)
    if index in (0, len(keys)):
        return keys[max(index - 1, 0)].value
    start, end = keys[index - 1], keys[index]
    return start.value + (end.value - start.value) * EASINGS[start.ease]((time - start.at) / (end.at - start.at))
