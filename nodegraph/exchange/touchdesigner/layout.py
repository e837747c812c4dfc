"""Where things stand in the editor. TouchDesigner's y runs upward, from a tile's bottom left corner."""

from typing import Any

from ...errors import Error
from .network import Op
from .values import number

_SCALE = 1.4  # Our cards are that much larger than its tiles.
_STEP = (-30, -130)  # From a node to the helper that feeds it.


def _numbers(fields: dict[str, Any], key: str, default: list[float]) -> list[float]:
    given = fields.get(key)
    try:
        return [*map(number, given[: len(default)]), *default[len(given) :]] if isinstance(given, list) else default
    except Error:
        return default


def _top_left(fields: dict[str, Any], size: list[float]) -> list[int]:
    (x, y), height = _numbers(fields, "position", [0, 0]), _numbers(fields, "size", size)[1]
    return [_scaled(x), _scaled(-y - height)]


def _scaled(length: float) -> int:
    return round(min(max(length, -1e9), 1e9) * _SCALE)


def position(op: Op, rise: int = 0) -> list[int]:
    return [at + rise * step for at, step in zip(_top_left(op.fields, [200, 100]), _STEP, strict=True)]


def frames(component: Op) -> dict[str, Any]:
    found = {}
    for serial, note in enumerate(note for note in component.annotations if isinstance(note, dict)):
        title, text = (value if isinstance(value := note.get(key), str) else "" for key in ("title", "text"))
        found[f"frame{serial + 1}"] = {
            "title": title,
            **({"text": text} if text else {}),
            "pos": _top_left(note, [400, 200]),
            "size": list(map(_scaled, _numbers(note, "size", [400, 200]))),
            "color": _numbers(note, "color", [0.545] * 3),
        }
    return found
