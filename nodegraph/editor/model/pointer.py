"""The mouse as one frame saw it."""

from dataclasses import dataclass
from enum import IntEnum

from .geometry import ORIGIN, Point

CLICK_SLACK = 4  # Pixels that a press may wander and still be a click.


class Button(IntEnum):
    LEFT = 0
    RIGHT = 1
    MIDDLE = 2


@dataclass(frozen=True)
class Pointer:
    at: Point = ORIGIN
    down: frozenset[Button] = frozenset()
    pressed: Button | None = None
    double: bool = False
    wheel: float = 0
    ctrl: bool = False
    shift: bool = False
    alt: bool = False
    over: bool = False  # Whether it is on the surface that was asked, with no menu or dialog in the way.
