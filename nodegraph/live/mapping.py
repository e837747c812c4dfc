"""An entry in a graph's `controls` table: which knob, pad or key moves which parameter or recalls which preset."""

import re
from collections.abc import Mapping as Table
from dataclasses import dataclass
from typing import Any

from ..errors import GraphError, unknown
from ..graph.graph import Graph
from ..graph.node import Node
from ..graph.params import Param

PRESET = "preset/"  # begins the key of a control that recalls a preset
KEYS = {
    param.name: param
    for param in (
        Param("midi", "text", help='"cc 7", "note 36", "program 2" or "pitch".'),
        Param("channel", "int", 0, "From 1 to 16; 0 is any.", min=0, max=16),
        Param("key", "text", help='A key in the output window, such as "a" or "space".'),
        Param("range", "vec2", help="The values at the two ends of the travel. Left out, the slider's."),
        Param("toggle", "bool", help="Each press goes to the other end."),
        Param("takeover", "bool", help="The knob does nothing until it reaches the value, so nothing jumps."),
        Param("fade", "float", 0, "How long a preset takes to arrive.", min=0, unit="seconds"),
    )
}
_MIDI = re.compile(r"pitch|(cc|note|program) (\d\d?|1[01]\d|12[0-7])")


@dataclass(frozen=True)
class Move:
    """A control at a position, from 0 to 1."""

    source: str  # "cc 7", "note 36", "key a"
    position: float
    channel: int = 0

    @staticmethod
    def of(message: Any) -> "Move | None":
        """What a MIDI message moved, if anything."""
        match message.type:
            case "control_change":
                source, position = f"cc {message.control}", message.value / 127
            case "note_on" | "note_off":
                source, position = f"note {message.note}", message.velocity / 127 * (message.type == "note_on")
            case "program_change":
                source, position = f"program {message.program}", 1.0
            case "pitchwheel":
                source, position = "pitch", 0.5 + message.pitch / (16382 if message.pitch > 0 else 16384)
            case _:
                return None
        return Move(source, position, message.channel + 1)

    @property
    def pressed(self) -> bool:
        return self.position >= 0.5 if self.source.startswith(("cc", "pitch")) else self.position > 0


@dataclass(frozen=True)
class Mapping:
    midi: str = ""
    channel: int = 0
    key: str = ""
    range: tuple[float, float] | None = None
    toggle: bool = False
    takeover: bool = False
    fade: float | None = None

    @staticmethod
    def read(name: str, table: Table[str, Any]) -> "Mapping":
        try:
            for key, value in table.items():
                if key not in KEYS:
                    raise GraphError(unknown("key", key, KEYS))
                if "'=" in repr(value) and key != "key":
                    raise GraphError(f"'{key}' must be a plain value, not an expression")
            values = {key: KEYS[key].coerce(value) for key, value in table.items()}
            values["key"] = values.get("key", "").lower()
            values["midi"] = re.sub(r"(?<=[a-z])\s*0*(?=\d)", " ", values.get("midi", "").strip().lower())
            if values["midi"] and not _MIDI.fullmatch(values["midi"]):
                raise GraphError(f"'midi' must be like {KEYS['midi'].help[:-1]}, not '{table['midi']}'")
        except GraphError as error:
            raise GraphError(f"control '{name}': {error.cause.removeprefix('parameter ')}") from None
        return Mapping(**values)

    def hears(self, move: Move) -> bool:
        return move.source == f"key {self.key}" or (move.source == self.midi and self.channel in (0, move.channel))


@dataclass(frozen=True)
class Target:
    """A parameter, or one number in a vector or a colour."""

    node: Node
    param: Param
    part: int | None = None

    @staticmethod
    def named(graph: Graph, name: str) -> "Target":
        """`amount`, `blur1.radius` or `group1/blur1.radius`; any may end in a part, as `tint.g` does."""
        path, *rest = name.split(".")
        if not rest or (path in graph.exposed and not graph.root.child(path)):
            path, rest = "", [path, *rest]
        node = graph[path]
        param = node.interface.param(rest[0])
        if len(rest) == 1:
            return Target(node, param)
        parts = {letter: index for letters in ("xyzw", "rgba") for index, letter in enumerate(letters[: param.width])}
        if len(rest) > 2 or param.width < 2 or rest[1] not in parts:
            raise GraphError(f"'{rest[0]}' has no part '{'.'.join(rest[1:])}'", node=node.path)
        return Target(node, param, parts[rest[1]])

    @property
    def value(self) -> Any:
        """In its plain form, with a menu's option as its number."""
        value = self.param.coerce(self.node.value(self.param.name))
        if value in self.param.options:
            return self.param.options.index(value)
        return value[self.part] if self.part is not None and isinstance(value, tuple) else value

    @property
    def travel(self) -> tuple[float, float]:
        param = self.param
        if param.options:
            return 0, len(param.options) - 1
        low, high = param.range or (param.min or 0, max((param.min or 0) + 1, 1) if param.max is None else param.max)
        return low, high

    def given(self, *numbers: float) -> Any:
        """Its value with these numbers, rounded and held within its limits, so that no knob causes an error."""
        param = self.param
        low, high = self.travel if param.options else (param.min, param.max)
        values: list[Any] = [min(max(x, x if low is None else low), x if high is None else high) for x in numbers]
        if param.type in ("bool", "pulse"):
            values = [x >= 0.5 for x in values]
        elif param.type in ("int", "menu"):
            values = [param.options[round(x)] if param.options else round(x) for x in values]
        if self.part is not None:
            whole = Target(self.node, param).value
            others = list(whole) if isinstance(whole, tuple) else [0.0] * param.width
            values = [*others[: self.part], *values, *others[self.part + 1 :]]
        return values[0] if len(values) == 1 else values
