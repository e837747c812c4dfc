"""A part of the window that we draw on ourselves, and whose pointer we read ourselves."""

from dataclasses import replace

import dearpygui.dearpygui as dpg

from ..model.geometry import ORIGIN, Rect
from ..model.pointer import Pointer
from . import theme, widgets

_MIDDLE = 20_000


class Surface:
    """Dear PyGui rounds the wheel to whole notches, which loses a trackpad's small steps. Scrolling does not, so a
    tall, empty, transparent child lies over the drawing, and how far it has scrolled is the wheel."""

    def __init__(self, color: theme.Color | None = None) -> None:
        self.pane = widgets.pane(color, padding=(0, 0))
        self.area = Rect(0, 0, 1, 1)
        self.drawing = dpg.add_drawlist(1, 1, parent=self.pane)
        self._cover = dpg.add_child_window(parent=self.pane, pos=(0, 0), border=False, no_scrollbar=True)
        dpg.add_spacer(parent=self._cover, height=2 * _MIDDLE)
        self._scroll = 0.0

    def place(self, area: Rect) -> None:
        self.area = area
        widgets.place(self.pane, area)
        widgets.place(self._cover, Rect.at(ORIGIN, area.size))
        dpg.configure_item(self.drawing, width=round(area.size.x), height=round(area.size.y))

    def read(self, pointer: Pointer) -> Pointer:
        """The pointer in this surface's own pixels."""
        before, self._scroll = self._scroll, dpg.get_y_scroll(self._cover)
        notches = (before - self._scroll) / theme.px(5 * theme.FONTS["text"][1])
        if abs(self._scroll - _MIDDLE) > _MIDDLE * 0.9:
            dpg.set_y_scroll(self._cover, _MIDDLE)
        recentred = abs(before - self._scroll) > _MIDDLE / 2
        over = dpg.is_item_hovered(self._cover)
        return replace(pointer, at=pointer.at - self.area.start, wheel=0 if recentred else notches, over=over)
