"""A parameter's declaration, and the one place where a value is checked against it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from .. import limits
from ..errors import Error, GraphError, unknown
from ..lang.syntax import is_expression, parse, unescape
from .palettes import PALETTES, from_hex

_WIDTHS = {"float": 1, "int": 1, "bool": 1, "pulse": 1, "menu": 1, "vec2": 2, "vec3": 3, "vec4": 4, "color": 4}
_BLANKS: dict[str, Any] = {
    "bool": False, "pulse": False, "color": (0, 0, 0, 1), "text": "", "file": "", "node": "",
    "palette": "mono", "data": (),
}  # fmt: skip
# Operators also have `node`, which names another node, and `data`, any lists and tables that they check themselves.
EXPOSABLE = (*_WIDTHS, "text", "palette", "file")
_DEPTH = limits.Limit(
    4 * limits.NESTING.most - 1, f"levels of tables and lists ({limits.NESTING.most} levels of nesting)"
)
HEX_COLOR = "#(x{3,4}|x{6}|x{8})|x{6}".replace("x", "[0-9a-fA-F]")


@dataclass(frozen=True)
class Param:
    """`min` and `max` are limits; `range` is the slider alone. With a `length` the value is a list of that many."""

    name: str
    type: str = "float"
    default: Any = None
    help: str = ""
    min: float | None = None
    max: float | None = None
    range: Sequence[float] | None = None
    unit: str = ""
    label: str = ""
    group: str = ""
    options: Sequence[str] = ()
    length: int = 0

    def __post_init__(self) -> None:
        if self.default is None:
            lowest = min(max(0, self.min or 0), math.inf if self.max is None else self.max)
            blank = _BLANKS.get(self.type, self.options[0] if self.options else lowest)
            object.__setattr__(self, "default", () if self.length else blank)

    @staticmethod
    def from_table(name: str, table: Mapping[str, Any]) -> "Param":
        """Read and check an `[exposed.name]` table."""
        try:
            return _declared(name, table)
        except GraphError as error:
            raise GraphError(
                f"exposed parameter '{name}': {error.cause.removeprefix(f'parameter {name!r}: ')}"
            ) from None

    def to_table(self) -> dict[str, Any]:
        blank = Param(self.name, self.type)
        keys = [
            f.name
            for f in fields(self)[1:]
            if f.name in ("type", "default") or getattr(self, f.name) != getattr(blank, f.name)
        ]
        return {key: plain(getattr(self, key)) for key in keys}

    @property
    def width(self) -> int:
        """How many numbers the value holds; 0 for text and the like."""
        return _WIDTHS.get(self.type, 0) * (self.length or 1)

    def coerce(self, value: Any) -> Any:
        """The value in its one plain form, or an error that says what is wrong with it.

        Vectors, colours and arrays become flat tuples, a menu its option, a palette its stops. Expressions are
        checked for syntax and passed on.
        """
        try:
            if is_expression(value) and self.type not in ("node", "data"):
                parse(value)
                return value
            return self._array(value) if self.length else self._one(value)
        except Error as error:
            raise type(error)(f"parameter '{self.name}': {error.cause}") from None

    def parse(self, text: str) -> Any:
        """A value as typed on a command line or in a field: `0.5`, `1,2`, `on`, `#ff8800`, `=time`."""
        if is_expression(text) or self.type in ("text", "file", "node") or text in self.options:
            return text
        words = [
            word for word in re.split(r"[\s,]+" if self.type != "vec2" else r"[\s,x]+", text.strip("[]() ")) if word
        ]
        if self.type == "palette" and len(words) > 1:
            return words
        switches = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
        try:
            values = [switches[word.lower()] if word.lower() in switches else float(word) for word in words]
        except ValueError:
            return text
        return values[0] if len(values) == 1 else values

    def _array(self, value: Any) -> tuple[Any, ...]:
        each = _WIDTHS[self.type]
        items = value if isinstance(value, list | tuple) else [value] * self.length
        flat = [
            part
            for item in items
            for part in (self._one(item) if isinstance(item, list | tuple) and each > 1 else [item])
        ]
        if not isinstance(value, list | tuple):
            flat *= each
        if len(flat) > self.width:
            raise GraphError(f"expected at most {self.width} numbers, not {len(flat)}")
        return (*map(self._number, flat), *[0.0] * (self.width - len(flat)))

    def _one(self, value: Any) -> Any:
        match self.type, value:
            case "float" | "int" | "bool" | "pulse", _:
                return self._number(value)
            case "menu", str() if value in self.options:
                return value
            case "menu", str():
                raise GraphError(unknown("option", value, self.options))
            case "menu", int() | float() if value in range(len(self.options)):
                return self.options[int(value)]
            case "color", str() if re.fullmatch(HEX_COLOR, value):
                return from_hex(value)
            case "color", int() | float():
                return self._one([value] * 3)
            case "color", list() | tuple() if len(value) in (3, 4):
                return (*map(self._number, value), 1.0)[:4]
            case "vec2" | "vec3" | "vec4", int() | float():
                return (self._number(value),) * _WIDTHS[self.type]
            case "vec2" | "vec3" | "vec4", list() | tuple() if len(value) == _WIDTHS[self.type]:
                return tuple(map(self._number, value))
            case "text" | "file" | "node", str():
                return unescape(value)
            case "palette", _:
                return read_palette(value)
            case "data", _:
                return value
        wanted = {
            "menu": f"one of {', '.join(self.options)}",
            "color": 'a colour, as "#ff8800" or [r, g, b]',
            **dict.fromkeys(("vec2", "vec3", "vec4"), f"a list of {self.type[-1]} numbers"),
        }
        raise _mismatch(wanted.get(self.type, "text in quotes"), value)

    def _number(self, value: Any) -> Any:
        if is_expression(value):
            parse(value)
            return value
        if self.type in ("bool", "pulse"):
            if value not in (0, 1):
                raise _mismatch("true or false", value)
            return bool(value)
        if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1.7e308:
            raise _mismatch("a number", value)
        if self.type == "int" and value != int(value):
            raise _mismatch("a whole number", value)
        if self.min is not None and value < self.min:
            raise GraphError(f"{value:g} is below its minimum of {self.min:g}")
        if self.max is not None and value > self.max:
            raise GraphError(f"{value:g} is above its maximum of {self.max:g}")
        return int(value) if self.type == "int" else float(value)


def _mismatch(wanted: str, value: Any) -> GraphError:
    hint = ""
    if isinstance(value, str) and "number" in wanted:
        hint = "; leave out the quotes" if re.fullmatch(r"[-+.\d]+", value) else "; an expression starts with '='"
    if wanted == "a number" and re.fullmatch(r"-?\d+,\d+|\[-?\d+\.0, \d+\.0\]", str(value)):
        hint = "; write a decimal point, as in 0.5, and not a comma"
    return GraphError(f"expected {wanted}, not {repr(value)[:60]}{hint}")


def has_expression(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return any(map(has_expression, value.values() if isinstance(value, dict) else value))
    return is_expression(value)


def plain(value: Any, depth: int = 0) -> Any:
    """A deep copy made of what a file can hold: tuples and NumPy's values become lists and numbers."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        _DEPTH.check(depth)
        return {key: plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        _DEPTH.check(depth)
        return [plain(item, depth + 1) for item in value]
    return value.as_posix() if hasattr(value, "as_posix") else value


def read_palette(value: Any) -> tuple[tuple[Any, Any], ...]:
    """A built-in's name, a list of `{at, color}` stops, or a list of evenly spaced colours."""
    if isinstance(value, str):
        if value not in PALETTES:
            raise GraphError(unknown("palette", value, PALETTES))
        return PALETTES[value]
    if not isinstance(value, list | tuple) or not value:
        raise _mismatch("a palette's name or a list of {at, color} stops", value)
    stops = []
    for index, stop in enumerate(value):
        if not isinstance(stop, Mapping):
            stop = {"at": index / max(len(value) - 1, 1), "color": stop}
        if stop.keys() != {"at", "color"}:
            raise _mismatch("a stop as {at, color}", stop)
        stops.append((Param("at")._one(stop["at"]), Param("color", "color").coerce(stop["color"])))
    return tuple(stops)


def _declared(name: str, table: Mapping[str, Any]) -> Param:
    if not isinstance(table, Mapping):
        raise _mismatch("a table with a type and a default", table)
    number, keys = Param(name), [f.name for f in fields(Param)[1:]]
    for key, value in table.items():
        if key not in keys:
            raise GraphError(unknown("key", key, keys))
        if key in ("type", "help", "unit", "label", "group") and not isinstance(value, str):
            raise _mismatch(f"text for '{key}'", value)
        if key in ("min", "max") and is_expression(number._one(value)):
            raise _mismatch(f"a plain value for '{key}'", value)
        if key == "range" and (not isinstance(value, list) or has_expression(Param(name, "vec2")._one(value))):
            raise _mismatch("a range as [low, high]", value)
        if key == "options" and not (isinstance(value, list) and all(isinstance(option, str) for option in value)):
            raise _mismatch("a list of names for 'options'", value)
        if key == "length" and (type(value) is not int or not 0 <= value < 10_000):
            raise _mismatch("a length below 10,000", value)
    param = Param(name, **table)
    if param.type not in EXPOSABLE:
        raise GraphError(unknown("type", param.type, EXPOSABLE))
    if param.type == "menu" and not param.options:
        raise GraphError("a menu needs 'options'")
    if param.length and (not param.width or param.type == "menu"):
        raise GraphError(f"a {param.type} cannot have a 'length'")
    param.coerce(param.default)
    return param
