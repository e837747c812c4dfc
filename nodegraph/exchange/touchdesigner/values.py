"""Values as a network file writes them. The YAML type does not give the parameter's: `off` may be a menu's token."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...errors import GraphError

_SHAPES: dict[type, str] = {dict: "a map", list: "a list", str: "text"}


@dataclass(frozen=True)
class Python:
    """An expression or a bind. It is translated, and never run."""

    source: str


def value_of(written: Any) -> Any:
    """A constant, or `Python`."""
    match written:
        case {"expr": str(source)} | {"bind": str(source)}:
            return Python(source)
        case str() if written[:2] in ("==", "~~"):
            return written[1:]
        case str() if written[:1] in ("=", "~"):
            return Python(written[1:])
    return written


def is_live(value: Any) -> bool:
    return isinstance(value, Python)


def expect(value: Any, shape: type, what: str) -> Any:
    """A field that must have this shape; left out, it is empty."""
    if value is None:
        return shape()
    if not isinstance(value, shape):
        raise GraphError(f"{what} must be {_SHAPES[shape]}, not {_shown(value)}")
    return value


def number(value: Any) -> float:
    if isinstance(value, str):
        value = {"on": 1, "true": 1, "off": 0, "false": 0, "": 0}.get(value.lower(), value)
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(float(value)):
            return float(value)
    raise GraphError(f"expected a number, not {_shown(value)}")


def text_of(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | dict):
        raise GraphError(f"expected text, not {_shown(value)}")
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def _shown(value: Any) -> str:
    return _SHAPES[type(value)] if isinstance(value, list | dict) else repr(value)[:60]
