"""The start screen: the gallery, and recent files."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ...exchange import gallery
from ..commands import files, registry
from ..kit import theme, widgets
from ..kit.theme import px
from ..model import catalog
from ..model.geometry import Rect
from ..model.pointer import Button

if TYPE_CHECKING:
    from ..app import Editor

SIDE, GAP, LEAST_TILE = 300, 20, 230


class StartScreen:
    def __init__(self, editor: "Editor") -> None:
        self.editor = editor
        self.side, self.page = widgets.pane(theme.PANEL, (32, 36)), widgets.pane(None, (36, 44), scrolls=True)
        self._tiles: dict[catalog.Entry, tuple[int, widgets.Watch]] = {}
        self._width, self._tile, self._seen = 0, 0, widgets.Watch()

    def place(self, area: Rect) -> None:
        widgets.place(self.side, area._replace(right=area.left + px(SIDE)))
        widgets.place(self.page, area._replace(left=area.left + px(SIDE)))
        self._width = round(area.size.x) - px(SIDE + 82)

    def update(self) -> None:
        editor = self.editor
        if self._seen.changed(self._width, editor.settings.recent):
            self._build_side()
            self._build_gallery()
        slots = editor.previews.slots([entry for entry, (tile, _) in self._tiles.items() if dpg.is_item_visible(tile)])
        for entry, (tile, seen) in self._tiles.items():
            slot, lit = slots.get(entry), dpg.is_item_hovered(tile)
            if seen.changed(slot, lit):
                self._draw_tile(entry, tile, slot, lit)
            if lit and editor.window.pointer.pressed is Button.LEFT:
                files.open_file(editor, entry.name)

    def _build_side(self) -> None:
        editor, width = self.editor, px(SIDE - 64)
        with widgets.inside(self.side):
            widgets.label("nodegraph", font="display")
            widgets.label("Patch pictures, points and sound.", theme.MUTED)
            dpg.add_spacer(height=px(18))
            for text, label in (("New patch", "New"), ("Open…", "Open"), ("Shortcuts", "Shortcuts")):
                run = registry.find(label).run
                widgets.button(text, lambda run=run: run(editor), primary=label == "New", width=width, height=px(34))
            dpg.add_spacer(height=px(14))
            if recent := [path for path in map(Path, editor.settings.recent) if path.is_file()]:
                widgets.heading("Recent")
            for path in recent:
                widgets.flat(
                    theme.clipped(path.name, width - px(16), px(16)),
                    lambda path=path: files.open_file(editor, path),
                    str(path),
                )

    def _build_gallery(self) -> None:
        columns = max(self._width // px(LEAST_TILE + GAP), 1)
        self._tile = (self._width - px(GAP) * (columns - 1)) // columns
        entries, self._tiles = list(map(catalog.gallery_entry, gallery())), {}
        with widgets.inside(self.page):
            widgets.label("Gallery", font="title")
            widgets.label("Open one and take it apart. Saving makes a copy of your own.", theme.MUTED)
            dpg.add_spacer(height=px(10))
            for start in range(0, len(entries), columns):
                with widgets.row(horizontal_spacing=px(GAP)):
                    for entry in entries[start : start + columns]:
                        tile = dpg.add_drawlist(self._tile, self._tile * 9 // 16 + px(74), label=entry.name)
                        self._tiles[entry] = tile, widgets.Watch()

    def _draw_tile(self, entry: catalog.Entry, tile: int, slot: Rect | None, lit: bool) -> None:
        picture = Rect(0, 0, self._tile, self._tile * 9 // 16)
        with widgets.inside(tile):
            self.editor.previews.draw(slot, picture)
            if lit:
                dpg.draw_rectangle(picture.grown(-1).start, picture.grown(-1).end, color=theme.ACCENT, thickness=px(2))
            dpg.draw_text(
                (0, picture.bottom + px(8)), entry.name, size=px(17), color=theme.ACCENT if lit else theme.TEXT
            )
            lines = textwrap.wrap(entry.help, round(self._tile / px(6.2)), max_lines=2, placeholder="…")
            dpg.draw_text((0, picture.bottom + px(29)), "\n".join(lines), size=px(14), color=theme.FAINT)
