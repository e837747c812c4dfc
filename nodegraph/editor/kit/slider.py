"""A number: drag it (finely with Shift), or click it and type."""

import dearpygui.dearpygui as dpg

from ..model.numbers import Scale, number_text
from ..model.pointer import CLICK_SLACK, Button, Pointer
from . import theme, widgets
from .theme import px


class Slider:
    def __init__(
        self,
        name: str,
        width: int,
        scale: Scale,
        dragged: widgets.Action,
        typed: widgets.Action,
        unit: str = "",
        height: int = theme.ROW,
    ) -> None:
        self.width, self.height, self.scale, self.unit = width, px(height), scale, unit
        self._dragged = dragged
        self._value, self._text, self._source = 0.0, "", ""
        self._color: theme.Color = theme.TEXT
        self._grip: float | None = None  # Where the pointer last was, while the button is down.
        self._reached: float | None = None  # The unrounded value, once a press has become a drag.
        self._drawn = widgets.Watch()
        with dpg.group() as self.item:
            self._face = dpg.add_drawlist(width, self.height, label=name)
            self._entry = widgets.entry("", typed, width=width, show=False, auto_select_all=True)
        widgets.attend(self.item, self._update)

    def show(self, value: float, text: str = "", source: str = "", color: theme.Color = theme.TEXT) -> None:
        """`source` is what a click offers for editing; with an expression there, the slider does not drag."""
        self._value, self._color = value, color
        self._text, self._source = text or number_text(value), source or f"{value:.10g}"
        self._draw()

    def _update(self, pointer: Pointer) -> None:
        if dpg.is_item_deactivated(self._entry):
            self._swap(typing=False)
        if pointer.pressed is Button.LEFT and dpg.is_item_hovered(self._face):
            self._grip, self._reached = pointer.at.x, None
        elif self._grip is not None and not self._source.startswith("="):
            self._drag(pointer.at.x - self._grip, pointer)
        if self._grip is not None and Button.LEFT not in pointer.down:
            self._grip = None
            if self._reached is None:
                widgets.refill(self._entry, self._source)
                self._swap(typing=True)
                dpg.focus_item(self._entry)
        self._draw()

    def _drag(self, moved: float, pointer: Pointer) -> None:
        if moved and (self._reached is not None or abs(moved) >= CLICK_SLACK):
            step = self.scale.step(self.width, pointer.shift)
            self._grip = pointer.at.x
            self._reached = self.scale.held((self._value if self._reached is None else self._reached) + moved * step)
            self._dragged(self.scale.rounded(self._reached, step))

    def _swap(self, typing: bool) -> None:
        dpg.configure_item(self._face, show=not typing)
        dpg.configure_item(self._entry, show=typing)

    def _draw(self) -> None:
        lit = self._grip is not None or dpg.is_item_hovered(self._face)
        # The bar grows from zero, either way.
        left, right = sorted(round(self.scale.fraction(value) * self.width) for value in (0, self._value))
        if not self._drawn.changed(left, right, self._text, self._color, lit):
            return
        width, height, size = self.width, self.height, px(16)
        fill = theme.FILL if self._color == theme.TEXT else theme.mix(theme.RAISED, self._color, 0.18)
        unit = self.unit if width > px(130) else ""
        unit_width = theme.text_width(unit, px(14))
        with widgets.inside(self._face):
            face = theme.HOVER if lit else theme.RAISED
            dpg.draw_rectangle((0, 0), (width, height), fill=face, color=theme.CLEAR, rounding=px(4))
            if right > left:
                fill = theme.mix(fill, theme.TEXT, 0.08 * lit)
                dpg.draw_rectangle((left, 0), (right, height), fill=fill, color=theme.CLEAR, rounding=px(4))
            text = theme.clipped(self._text, width - unit_width - px(14), size)
            dpg.draw_text((px(8), (height - size) // 2), text, size=size, color=self._color)
            dpg.draw_text((width - unit_width - px(8), (height - px(14)) // 2), unit, size=px(14), color=theme.MUTED)
