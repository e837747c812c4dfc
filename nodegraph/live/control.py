"""Turns MIDI, OSC and keys into edits of a graph, which are like any other: saved, undone and recorded in takes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..cook.palette import colors_at
from ..errors import Error, GraphError
from ..graph.graph import Graph
from ..graph.node import Node
from ..graph.params import Param, has_expression, read_palette
from ..lang.syntax import escape, is_expression
from .devices import Osc
from .mapping import PRESET, Mapping, Move, Target

FADE_SECONDS = 0.5


@dataclass(frozen=True)
class _Fade:
    start: Any
    end: Any
    began: float
    seconds: float


class Performer(Protocol):
    """What a controller plays: a `Player`."""

    graph: Graph

    def edit(self, node: int, name: str, value: Any) -> None: ...
    def pulse(self, node: int, name: str) -> None: ...


def learn(graph: Graph, name: str, move: Move) -> None:
    """Give a parameter, or `preset/name`, to the control that moved."""
    table = {**(graph.at(("controls", name)) or {}), "midi": move.source, "channel": move.channel}
    if (
        move.source.startswith("note")
        and not name.startswith(PRESET)
        and Target.named(graph, name).param.type == "bool"
    ):
        table.setdefault("toggle", True)
    with graph.edit("MIDI learn"):
        graph.change(("controls", name), table)


class Controller:
    """`resting` are the exposed values with no preset, if they are not those that the graph has now."""

    def __init__(
        self,
        player: Performer,
        notify: Callable[[str], None],
        fade: float = FADE_SECONDS,
        resting: dict[str, Any] | None = None,
    ) -> None:
        self.player, self.graph, self.fade = player, player.graph, fade
        self._notify = notify
        self._now = 0.0
        resting = resting or {name: param.default for name, param in self.graph.exposed.items()}
        self._resting = {self.graph.root: resting}  # A component's are noted when one of its presets is first recalled.
        self._fades: dict[tuple[Node, str], _Fade] = {}
        self._fading_at: dict[tuple[Node, str], Any] = {}
        self._last: dict[str, Move] = {}
        self._read: tuple[Any, dict[str, Mapping]] = (None, {})

    @property
    def is_fading(self) -> bool:
        return bool(self._fades)

    def advance(self, now: float) -> None:
        """Move fades on."""
        self._now = now
        for (node, name), fade in list(self._fades.items()):
            # Whoever else moves a parameter takes it out of the fade.
            param = node.interface.by_name.get(name) if node.exists else None
            if not param or node.value(name) != self._fading_at[node, name]:
                del self._fades[node, name]
                continue
            done = min((now - fade.began) / fade.seconds, 1)
            self.player.edit(node.id, name, fade.end if done == 1 else between(param, fade.start, fade.end, done))
            self._fading_at[node, name] = node.value(name)
            if done == 1:
                del self._fades[node, name]

    def receive(self, event: Move | Osc | str) -> None:
        """A text is a preset's name."""
        try:
            if isinstance(event, str):
                self.recall(event)
            elif isinstance(event, Osc):
                self._osc(event)
            else:
                self._move(event)
        except Error as error:
            self._notify(f"{getattr(event, 'address', getattr(event, 'source', event))}: {error}")

    def recall(self, preset: str, fade: float | None = None) -> None:
        """Go to a preset. What only other presets set goes back to rest, so it looks the same from wherever."""
        node, wanted = self.graph.root.preset(preset)
        seconds = self.fade if fade is None else fade
        rest = self._resting.setdefault(node, {name: node.value(name) for name in node.interface.by_name})
        resting = {name: rest[name] for values in node.presets.values() for name in values if name in rest}
        for name, value in (resting | wanted).items():
            node.interface.param(name).coerce(value)
            self._fades.pop((node, name), None)
            if seconds > 0:
                self._fades[node, name] = _Fade(node.value(name), value, self._now, seconds)
                self._fading_at[node, name] = node.value(name)
            else:
                self.player.edit(node.id, name, value)

    @property
    def mappings(self) -> dict[str, Mapping]:
        tables = self.graph.data.get("controls", {})
        if repr(tables) != self._read[0]:
            self._read = (repr(tables), {})
            for name, table in tables.items():
                try:
                    self._read[1][name] = Mapping.read(name, table)
                except Error as error:
                    self._notify(str(error))
        return self._read[1]

    def _move(self, move: Move) -> None:
        heard = {name: mapping for name, mapping in self.mappings.items() if mapping.hears(move)}
        for name, mapping in heard.items():
            before, self._last[name] = self._last.get(name), move
            struck = move.pressed and not (before and before.pressed and move.source.startswith("cc"))
            if not name.startswith(PRESET):
                self._turn(Target.named(self.graph, name), mapping, move, before, struck)
            elif struck:
                self.recall(name.removeprefix(PRESET), mapping.fade)
        kind, _, number = move.source.partition(" ")
        if not heard and move.pressed and kind in ("program", "key") and number.isdecimal():
            index = int(number) if kind == "program" else (int(number) - 1) % 10
            for preset in list(self.graph.presets)[index : index + 1]:
                self.recall(preset)

    def _turn(self, target: Target, mapping: Mapping, move: Move, before: Move | None, struck: bool) -> None:
        low, high = mapping.range or target.travel
        value = target.value
        # Where the parameter stands in the control's travel; an expression or a whole vector stands nowhere.
        at = min(max((value - low) / (high - low), 0), 1) if isinstance(value, int | float) and high != low else None
        if target.param.type == "pulse" or mapping.toggle:
            if struck:
                self._set(target, low if mapping.toggle and at is not None and at >= 0.5 else high)
            return
        if mapping.takeover and at is not None:
            ends = (move.position, (before or move).position)
            reach = max(1 / 127, 0.5 / abs(high - low) * (target.param.type in ("int", "menu", "bool")))
            if not min(ends) - reach <= at <= max(ends) + reach:
                return
        self._set(target, low + (high - low) * (move.pressed if target.param.type == "bool" else move.position))

    def _set(self, target: Target, *numbers: float) -> None:
        if target.param.type == "pulse":
            self.player.pulse(target.node.id, target.param.name)
        else:
            self.player.edit(target.node.id, target.param.name, target.given(*numbers))

    def _osc(self, message: Osc) -> None:
        path, values = message.address.strip("/").split("/"), message.values
        if not all(
            isinstance(value, str) or (isinstance(value, int | float) and math.isfinite(value)) for value in values
        ):
            raise GraphError("only finite numbers and text can be sent")
        if path[0] == "preset" and "preset" not in self.graph.exposed and not self.graph.root.child("preset"):
            self._osc_preset("/".join(path[1:]), values)
            return
        target = self._addressed(path)
        param = target.param
        if param.type in ("file", "node"):
            raise GraphError(f"a {param.type} parameter cannot be set from the network")
        if len(values) == 1 and isinstance(text := values[0], str):
            self.player.edit(target.node.id, param.name, escape(text) if param.type == "text" else param.parse(text))
        elif any(isinstance(value, str) for value in values) or not (values or param.type == "pulse"):
            raise GraphError("expected numbers, or one text")
        elif param.type != "pulse" or any(values) or not values:  # A button's release fires nothing.
            self._set(target, *values or [1])

    def _osc_preset(self, name: str, values: tuple[Any, ...]) -> None:
        """`/preset name [fade]`, `/preset index [fade]`, or a button at `/preset/name`."""
        if name:
            if all(values):
                self.recall(name)
            return
        match values:
            case (which, *fade) if len(fade) < 2 and not any(isinstance(seconds, str) for seconds in fade):
                names = list(self.graph.presets)
                self.recall(names[int(which)] if which in range(len(names)) else str(which), *fade)
            case _:
                raise GraphError("expected a preset's name or number, and perhaps the seconds of its fade")

    def _addressed(self, path: list[str]) -> Target:
        node, rest = self.graph.root, path
        while len(rest) > 1 and (child := node.child(rest[0])):
            node, rest = child, rest[1:]
        return Target.named(self.graph, ".".join(filter(None, [node.path, *rest])) or "/")


def between(param: Param, start: Any, end: Any, done: float) -> Any:
    """A value part of the way through a fade. What cannot be mixed changes half-way."""
    a, b, share = param.coerce(start), param.coerce(end), done * done * (3 - 2 * done)
    if param.type == "palette" and not (is_expression(a) or is_expression(b)):
        places = sorted({at for at, _ in (*a, *b)})
        first, last = (colors_at(read_palette(each), np.array(places)) for each in (start, end))
        colors = first * (1 - share) + last * share
        return [{"at": at, "color": color} for at, color in zip(places, colors.tolist(), strict=True)]
    if param.type in ("bool", "pulse", "menu") or not param.width or has_expression(a) or has_expression(b):
        return start if done < 0.5 else end
    mixed = np.clip(np.add(a, np.subtract(b, a) * share), np.minimum(a, b), np.maximum(a, b))
    return (np.round(mixed).astype(int) if param.type == "int" else mixed).tolist()
