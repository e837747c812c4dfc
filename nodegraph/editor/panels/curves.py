"""The curve editor: click for a new key, drag one to move it, and right-click one to remove it."""

import math
from contextlib import suppress
from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ...errors import Error
from ...graph.curves import EASINGS, Key, read_curves, value_at
from ...live.probes import Probe, Values
from ..kit import theme, widgets
from ..kit.theme import px
from ..model.geometry import Point, Rect
from ..model.numbers import number_text
from ..model.pointer import Button, Pointer
from .binding import Binding
from .panel import Panel

if TYPE_CHECKING:
    from ..app import Editor


class CurvesPanel(Panel):
    title = "Curves"

    @staticmethod
    def offered(editor: "Editor") -> bool:
        return bool(editor.board.active and editor.board.active.op == "chop.keyframes")

    @staticmethod
    def subject(editor: "Editor") -> object:
        return editor.board.active

    def build(self) -> None:
        self.node = node = self.editor.board.selection[-1]
        self.binding = Binding(self.editor, [node], node.interface.param("curves"))
        self._name, self._chosen = "", 0
        self._grip: Point | None = None
        self._span = Rect(0, 0, 1, 1)  # The times and the values in view.
        with widgets.row():
            self._names = widgets.choice([], self._choose_channel, self.width - 2 * px(theme.ROW + 8), "channel")
            widgets.icon("+", self._ask_name, "Add a channel", user_data="add channel")
            widgets.icon("✕", lambda: self._write(None), "Remove this channel")
        self._size = Point(self.width, max(self.height - px(72), px(120)))
        self._face = dpg.add_drawlist(*self._size, label="curve")
        self._curves_layer, self._playhead = (dpg.add_draw_node(parent=self._face) for _ in range(2))
        with widgets.row():
            self._fields = {}
            for part in ("at", "value"):
                widgets.label(part, theme.MUTED)
                self._fields[part] = widgets.entry(
                    "", lambda text, part=part: self._type(part, text), f"key {part}", width=px(70)
                )
            widgets.label("ease", theme.MUTED)
            self._ease = widgets.choice(list(EASINGS), lambda ease: self._replace(ease=ease), px(100), "ease")
        widgets.attend(self._face, self._attend)
        self._seen, self._time_seen = widgets.Watch(), widgets.Watch()

    @property
    def _curves(self) -> dict[str, tuple[Key, ...]]:
        with suppress(Error):
            return read_curves(self.binding.value)
        return {}

    @property
    def _keys(self) -> list[Key]:
        return list(self._curves.get(self._name, ()))

    def _choose_channel(self, name: str) -> None:
        self._name = name

    def _ask_name(self) -> None:
        def add(name: str) -> None:
            self._name = name.strip() or "value"
            self._write(self._keys or [Key(0, 0)])

        self.editor.dialogs.prompt("Add a channel", f"value{len(self._curves) + 1}", add, "Add")

    def _write(self, keys: list[Key] | None) -> None:
        curves = {name: found for name, found in {**self._curves, self._name: keys}.items() if found}
        self.binding.set(
            {name: [key.to_table() for key in found] for name, found in curves.items()} or None, dragging=True
        )

    def _put(self, others: list[Key], key: Key) -> None:
        self._chosen = sum(other.at <= key.at for other in others)
        self._write([*others[: self._chosen], key, *others[self._chosen :]])

    def _replace(self, **parts: object) -> None:
        if keys := self._keys:
            self._put(keys, keys.pop(self._chosen)._replace(**parts))  # type: ignore[arg-type]

    def _type(self, part: str, text: str) -> None:
        self._seen.forget()
        with suppress(ValueError):
            if math.isfinite(number := float(text)):
                self._replace(**{part: number})

    def _place(self, at: float, value: float) -> Point:
        span, size = self._span, self._size
        return Point((at - span.left) / span.size.x * size.x, (1 - (value - span.top) / span.size.y) * size.y)

    def _key_at(self, point: Point) -> dict[str, float]:
        """Rounded to about a pixel."""
        span, size = self._span, self._size
        at, value = span.left + point.x / size.x * span.size.x, span.top + (1 - point.y / size.y) * span.size.y
        digits = [2 - math.floor(math.log10(side)) for side in span.size]
        return {
            "at": round(max(at, min(span.left + 0.05 * span.size.x, 0)), digits[0]),
            "value": round(value, digits[1]),
        }

    def _attend(self, pointer: Pointer) -> None:
        at, keys = pointer.at - widgets.area_of(self._face).start, self._keys
        if pointer.pressed is not None and dpg.is_item_hovered(self._face) and keys:
            distance, nearest = min((math.dist(self._place(*key[:2]), at), index) for index, key in enumerate(keys))
            if distance < px(9):
                self._chosen = nearest
            if pointer.pressed is Button.RIGHT and distance < px(9) and len(keys) > 1:
                self._write(keys[:nearest] + keys[nearest + 1 :])
            elif pointer.pressed is Button.LEFT:
                self._grip = at
                if distance >= px(9):
                    self._put(keys, Key(**self._key_at(at), ease="smooth"))
        elif self._grip is not None and at != self._grip:
            self._grip = at
            self._replace(**self._key_at(at))
        if Button.LEFT not in pointer.down:
            self._grip = None

    def probes(self) -> dict[str, Probe]:
        return {"values": Values(((self.node.id, "position"),))}

    def update(self) -> None:
        curves, engine = self._curves, self.editor.engine
        self._name = self._name if self._name in curves else next(iter(curves), "value")
        keys = self._keys
        self._chosen = max(min(self._chosen, len(keys) - 1), 0)
        if self._seen.changed(curves, self._name, self._chosen, self._grip is None):
            if self._grip is None:  # The view holds still under the hand.
                box = Rect.around(
                    [Point(0, 0), Point(1, 1), *(Point(*key[:2]) for each in curves.values() for key in each)]
                )
                self._span = Rect(
                    *(box.start - Point(box.size.x * 0.06, box.size.y * 0.15)), *(box.end + box.size * 0.15)
                )
            dpg.configure_item(self._names, items=list(curves), default_value=self._name)
            for part, field in self._fields.items():
                widgets.refill(field, number_text(getattr(keys[self._chosen], part)) if keys else "")
            dpg.set_value(self._ease, keys[self._chosen].ease if keys else "")
            with widgets.inside(self._curves_layer):
                self._draw(curves)
        time = engine.results.get("values", {}).get((self.node.id, "position"))
        if self._time_seen.changed(time, self._span):
            with widgets.inside(self._playhead):
                if isinstance(time, float) and self._span.left < time < self._span.right:
                    x = self._place(time, 0).x
                    dpg.draw_line((x, 0), (x, self._size.y), color=theme.ACCENT, thickness=theme.scale)

    def _draw(self, curves: dict[str, tuple[Key, ...]]) -> None:
        span, size = self._span, self._size
        dpg.draw_rectangle((0, 0), size, fill=theme.WELL, color=theme.CLEAR, rounding=px(5))
        for at in _ticks(span.left, span.right):
            x = self._place(at, 0).x
            dpg.draw_line((x, 0), (x, size.y), color=theme.RAISED if at else theme.LINE)
            dpg.draw_text((x + px(3), size.y - px(16)), f"{at:g} s", size=px(14), color=theme.FAINT)
        for value in _ticks(span.top, span.bottom):
            y = self._place(0, value).y
            dpg.draw_line((0, y), (size.x, y), color=theme.RAISED if value else theme.LINE)
            dpg.draw_text((px(3), y - px(15)), f"{value:g}", size=px(14), color=theme.FAINT)
        times = [span.left + span.size.x * x / size.x for x in range(0, int(size.x), 2)]
        for name, keys in sorted(curves.items(), key=lambda each: each[0] == self._name):
            color = theme.FAMILIES["chop"] if name == self._name else theme.FAINT
            dpg.draw_polyline([self._place(at, value_at(keys, at)) for at in times], color=color, thickness=px(1.5))
        for index, key in enumerate(self._keys):
            fill = theme.ACCENT if index == self._chosen else theme.TEXT
            dpg.draw_circle(self._place(*key[:2]), px(4.5), fill=fill, color=theme.WELL)


def _ticks(low: float, high: float) -> list[float]:
    """Up to six round numbers."""
    power = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 6)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
