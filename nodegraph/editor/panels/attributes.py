"""The attributes of the points in the viewer, a page of rows at a time."""

from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg
import numpy as np

from ...live.probes import AttributeRows, Probe
from ..kit import theme, widgets
from ..kit.theme import px
from .panel import Panel

if TYPE_CHECKING:
    from ..app import Editor


def cell(value: np.ndarray) -> str:
    """Floats take one width, so that a column holds still while it changes."""
    numbers = value.ravel()
    if numbers.dtype.kind == "f":
        return " ".join(f"{x:z7.3f}" if abs(x) < 99.99 else f"{x:7.2g}" for x in numbers)
    return " ".join("-" if x == 0xFFFFFFFF else str(x) for x in numbers)


class AttributesPanel(Panel):
    title = "Points"

    @staticmethod
    def offered(editor: "Editor") -> bool:
        card = editor.viewed and editor.board.cards.get(editor.viewed.id)
        return bool(card and card.family == "pop")

    @staticmethod
    def subject(editor: "Editor") -> object:
        return editor.viewed

    def build(self) -> None:
        assert self.editor.viewed
        self._node, self._page, self._count = self.editor.viewed.id, max(self.height // px(29) - 3, 3), 0
        self._go(0)
        with widgets.row():
            widgets.flat("Previous", lambda: self._go(self.probe.first - self._page))
            widgets.flat("Next", lambda: self._go(self.probe.first + self._page))
            self._first = widgets.entry("0", self._jump, "First point", width=px(80))
            self._about = widgets.label("", theme.MUTED)
        self._holder = dpg.add_group()
        self.cells: list[list[int]] = []
        self._columns_seen, self._shown = widgets.Watch(), None

    def probes(self) -> dict[str, Probe]:
        return {"points": self.probe}

    def _go(self, first: int) -> None:
        self.probe = AttributeRows(self._node, max(min(first, self._count - 1), 0), self._page)

    def _jump(self, text: str) -> None:
        if text.strip().isdecimal():
            self._go(int(text))

    def update(self) -> None:
        found = self.editor.engine.results.get("points")
        if found is self._shown:
            return
        self._shown = found
        self._count, attributes = found or (0, dict[str, np.ndarray]())
        dpg.set_value(self._about, f"of {self._count:,}" if found else "Nothing has cooked")
        widgets.refill(self._first, str(self.probe.first))
        if self._columns_seen.changed(list(attributes)):
            self._lay_out(list(attributes))
        for row, (index, *cells) in enumerate(self.cells):
            is_there = bool(attributes) and row < len(attributes["P"])
            dpg.set_value(index, str(self.probe.first + row) if is_there else "")
            for item, values in zip(cells, attributes.values(), strict=True):
                dpg.set_value(item, cell(values[row]) if is_there else "")

    def _lay_out(self, names: list[str]) -> None:
        options = {"scrollX": True, "freeze_columns": 1, "row_background": True, "borders_innerV": True}
        with widgets.inside(self._holder), dpg.table(policy=dpg.mvTable_SizingFixedFit, height=-1, **options):
            for name in ("", *names):
                dpg.add_table_column(label=name)
            self.cells = []
            for _ in range(self._page):
                with dpg.table_row():
                    colors = (theme.FAINT, *[theme.TEXT] * len(names))
                    self.cells.append([widgets.label("", color, "mono") for color in colors])
