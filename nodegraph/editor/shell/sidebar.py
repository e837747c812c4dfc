"""A strip of tabs, and the panel that is chosen."""

from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ..kit import theme, widgets
from ..kit.theme import px
from ..model.geometry import Rect
from ..panels import PANELS, Panel

if TYPE_CHECKING:
    from ..app import Editor


class Sidebar:
    def __init__(self, editor: "Editor") -> None:
        self.editor = editor
        self.strip, self.page = widgets.pane(theme.BAR, (6, 4)), widgets.pane(None, scrolls=True)
        self.foot = widgets.pane(theme.BAR, (12, 8))
        with widgets.inside(self.foot):
            self._remark = widgets.label("")
        self.title = PANELS[0].title
        self.panel: Panel | None = None
        self._size, self._page_area = (0, 0), widgets.NOWHERE
        self._tabs_seen, self._subject_seen, self._remark_seen = (widgets.Watch() for _ in range(3))

    def place(self, area: Rect) -> None:
        self._page_area = page = area._replace(top=area.top + px(32))
        widgets.place(self.strip, area._replace(bottom=page.top))
        widgets.place(self.page, page)
        widgets.place(self.foot, widgets.NOWHERE)
        self._remark_seen.forget()
        self._size = round(page.size.x) - px(28), round(page.size.y) - px(20)

    def show(self, title: str) -> None:
        self.title = title

    def flush(self) -> None:
        if self.panel:
            self.panel.flush()

    def update(self) -> None:
        editor = self.editor
        offered = {kind.title: kind for kind in PANELS if kind.offered(editor)}
        kind = offered.get(self.title, PANELS[0])
        if self._tabs_seen.changed(kind, offered):
            with widgets.inside(self.strip), widgets.row(horizontal_spacing=px(2)):
                for title in offered:
                    widgets.flat(title, lambda title=title: self.show(title), lit=title == kind.title)
        if self._subject_seen.changed(kind, kind.subject(editor), self._size):
            self.flush()
            self.panel = None
            with widgets.inside(self.page):
                self.panel = kind(editor, *self._size)
            dpg.set_y_scroll(self.page, 0)
            editor.window.wake()
        if self.panel:
            self.panel.update()
            self._show_remark(*self.panel.remark())

    def _show_remark(self, text: str, color: theme.Color) -> None:
        if self._remark_seen.changed(text, color):
            width, page = self._size[0], self._page_area
            lines = sum(1 + int(theme.text_width(line, px(16)) // (0.9 * width)) for line in text.splitlines())
            top = page.bottom - px(16 * min(lines, 6) + 18) * bool(text)
            widgets.relabel(self._remark, text, color=color, wrap=width)
            widgets.place(self.page, page._replace(bottom=top))
            widgets.place(self.foot, page._replace(top=top) if text else widgets.NOWHERE)
            self.editor.window.wake(2)
