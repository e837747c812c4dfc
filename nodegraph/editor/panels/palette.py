"""A colour swatch, and the palette editor: click the bar for a new stop, and drag a stop along it."""

from collections.abc import Callable, Sequence

import dearpygui.dearpygui as dpg
import numpy as np

from ...graph.palettes import PALETTES
from ..kit import theme, widgets
from ..kit.theme import px
from ..model.pointer import Button, Pointer
from .binding import Binding

Stop = tuple[float, Sequence[float]]
CUSTOM = "custom"


def to_bytes(rgba: Sequence[float]) -> list[int]:
    return [round(255 * min(max(part, 0), 1)) for part in rgba]


def to_hex(rgba: Sequence[float]) -> str:
    return "#" + bytes(to_bytes(rgba)[: 3 if rgba[3] >= 1 else 4]).hex()


def color_swatch(name: str, changed: Callable[[Sequence[float]], object]) -> Callable[[Sequence[float]], None]:
    """A swatch that opens a picker. Gives the function that shows a colour in it."""
    item = dpg.add_color_edit(
        label=name,
        no_inputs=True,
        no_label=True,
        no_tooltip=True,
        no_options=True,
        alpha_bar=True,
        alpha_preview=dpg.mvColorEdit_AlphaPreviewHalf,
        callback=changed,
    )
    widgets.takes_keys(item)
    # While it is being dragged the picker keeps its own value, which is finer than the one saved.
    return lambda rgba: None if dpg.is_item_active(item) else dpg.set_value(item, to_bytes(rgba))


class PaletteEditor:
    def __init__(self, binding: Binding, width: int) -> None:
        self.binding, self.width, self.inset = binding, width, px(6)
        self._chosen = 0
        self._grip: float | None = None
        with dpg.group() as item:
            self._bar = dpg.add_drawlist(width, px(36), label=binding.param.name)
            with widgets.row():
                self._names = widgets.choice(
                    list(PALETTES), binding.set, width - 3 * px(theme.ROW + 6), f"{binding.param.name}.name"
                )
                self._show_color = color_swatch(f"{binding.param.name}.stop", self._recolor)
                widgets.icon("✕", self._remove, "Remove this stop")
                widgets.icon(
                    "⇄", lambda: self._write([(1 - at, rgba) for at, rgba in reversed(self._stops)]), "Reverse"
                )
        widgets.attend(item, self._update)
        self._drawn = widgets.Watch()

    @property
    def _stops(self) -> list[Stop]:
        return list(self.binding.plain())

    def refresh(self) -> None:
        stops = self._stops
        self._chosen = min(self._chosen, len(stops) - 1)
        if not self._drawn.changed(stops, self._chosen):
            return
        dpg.set_value(self._names, self.binding.value if isinstance(self.binding.value, str) else CUSTOM)
        self._show_color(stops[self._chosen][1])
        height, step = px(22), px(2)
        with widgets.inside(self._bar):
            for x in range(self.inset, self.width - self.inset, step):
                dpg.draw_rectangle(
                    (x, 0), (x + step, height), fill=to_bytes(_color_at(stops, self._fraction(x))), color=theme.CLEAR
                )
            for index, (at, rgba) in enumerate(stops):
                edge = theme.ACCENT if index == self._chosen else theme.MUTED
                dpg.draw_circle((self._x(at), px(29)), px(5), fill=to_bytes(rgba), color=edge, thickness=px(1.5))

    def _x(self, at: float) -> float:
        return self.inset + at * (self.width - 2 * self.inset)

    def _fraction(self, x: float) -> float:
        return round(min(max((x - self.inset) / (self.width - 2 * self.inset), 0), 1), 3)

    def _update(self, pointer: Pointer) -> None:
        x = pointer.at.x - widgets.area_of(self._bar).left
        if pointer.pressed is Button.LEFT and dpg.is_item_hovered(self._bar):
            stops, self._grip = self._stops, x
            self._chosen = min(range(len(stops)), key=lambda index: abs(self._x(stops[index][0]) - x))
            if abs(self._x(stops[self._chosen][0]) - x) > px(8):
                self._put(stops, (self._fraction(x), _color_at(stops, self._fraction(x))))
            self.refresh()
        elif self._grip is not None and x != self._grip:
            stops, self._grip = self._stops, x
            self._put(stops, (self._fraction(x), stops.pop(self._chosen)[1]))
        if Button.LEFT not in pointer.down:
            self._grip = None

    def _put(self, others: list[Stop], stop: Stop) -> None:
        self._chosen = sum(at < stop[0] for at, _ in others)
        others.insert(self._chosen, stop)
        self._write(others)

    def _recolor(self, rgba: Sequence[float]) -> None:
        self._write([(at, rgba if index == self._chosen else old) for index, (at, old) in enumerate(self._stops)])

    def _remove(self) -> None:
        self._write([stop for index, stop in enumerate(self._stops) if index != self._chosen] or self._stops)

    def _write(self, stops: list[Stop]) -> None:
        self.binding.set([{"at": round(at, 6), "color": to_hex(rgba)} for at, rgba in stops], dragging=True)


def _color_at(stops: list[Stop], at: float) -> list[float]:
    places, colors = zip(*stops, strict=True)
    return [float(np.interp(at, places, channel)) for channel in zip(*colors, strict=True)]
