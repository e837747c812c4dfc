"""The search that adds nodes: a list that narrows as one types, with the best match's help and picture."""

import time
from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ..kit import theme, widgets
from ..kit.theme import px
from ..model import catalog, fuzzy
from ..model.board import Wire
from ..model.cards import HEADER, PICTURE, SIZE, WIDTH, Socket
from ..model.catalog import Entry
from ..model.geometry import Point, Rect
from .paint import color_of

if TYPE_CHECKING:
    from ..app import Editor

BOX, LIST_WIDTH, ROWS = Point(580, 364), 284, 12
DWELL_SECONDS = 0.2  # A picture is asked for only once the choice has rested this long.


class Finder:
    def __init__(self, editor: "Editor") -> None:
        self.editor, self.is_open = editor, False
        self.window = dpg.add_window(
            no_title_bar=True, no_move=True, no_resize=True, no_scrollbar=True, no_scroll_with_mouse=True, show=False
        )
        dpg.bind_item_theme(self.window, theme.style(WindowBorderSize=(1,), WindowPadding=(12, 12)))
        side = px(BOX.x - LIST_WIDTH - 36)
        with widgets.inside(self.window):
            self._query = widgets.field(hint="Search operators, the gallery and your specimens", width=-1)
            with widgets.row(horizontal_spacing=px(12)):
                self._list = dpg.add_drawlist(px(LIST_WIDTH), px(ROWS * 26))
                with dpg.group():
                    self._preview = dpg.add_drawlist(side, side * 9 // 16)
                    self._help = widgets.label("", theme.MUTED, "small", wrap=side)
        self.found: list[Entry] = []
        self._index = self._first = 0
        self._early = ""
        self._query_seen, self._list_seen, self._choice_seen, self._preview_seen = (widgets.Watch() for _ in range(4))

    def open(self, at: Point | None, wired: Socket | Wire | None = None) -> None:
        """To add at a place on the board, from a socket or into a wire; given neither, from the selection."""
        editor, board = self.editor, self.editor.board
        selected = [board.cards[node.id].on("out")[:1] for node in board.selection]
        self._wired = wired if isinstance(wired, Wire) else [wired] if wired else [each[0] for each in selected if each]
        ends = [wired.source, wired.target] if isinstance(wired, Wire) else [wired] if wired else []
        self._entries = [
            entry
            for entry in catalog.entries(editor.session.path and editor.session.folder)
            if all(map(entry.fits, ends))
        ]
        grip = (
            Point(0 if wired.side == "out" else WIDTH, HEADER + PICTURE / 2) if isinstance(wired, Socket) else SIZE / 2
        )
        self._corner = at - grip if at and not board.card_at(at) else editor.spot(beside_selection=True)
        size, screen = BOX * theme.scale, editor.window.size
        wanted = editor.window.pointer.at - (px(40), px(24)) if at else (screen - size) / 2
        self._area = Rect.at(
            [max(min(a, b - c - px(8)), 0) for a, b, c in zip(wanted, screen, size, strict=True)], size
        )
        widgets.place(self.window, self._area)
        dpg.set_value(self._query, "")
        dpg.show_item(self.window)
        dpg.focus_item(self._query)
        self.is_open, self._pointer = True, editor.window.pointer.at
        self._early = ""
        self._query_seen.forget()

    def close(self) -> None:
        self.is_open = False
        dpg.hide_item(self.window)

    def update(self) -> None:
        if not self.is_open:
            return
        window = self.editor.window
        if self._query_seen.changed(query := self._read_query()):
            self.found = fuzzy.ranked(
                query, self._entries, lambda entry: (entry.name, f"{entry.category} {entry.help}")
            )
            self._index = self._first = 0
        self._move(sum({"Down": 1, "Up": -1}.get(key, 0) for key in window.keys) - window.notches)
        pointer, over = window.pointer, dpg.is_item_hovered(self._list)
        row = self._first + int((pointer.at.y - widgets.area_of(self._list).top) // px(26))
        if over and row < len(self.found) and (pointer.at != self._pointer or pointer.pressed is not None):
            self._index = row
        self._pointer = pointer.at
        clicked = pointer.pressed is not None
        if "Escape" in window.keys or (clicked and not self._area.holds(pointer.at)):
            self.close()
        elif self.found and ({"Enter", "Shift+Enter"} & set(window.keys) or (clicked and over and row == self._index)):
            self.close()
            catalog.add(
                self.editor.session,
                self.editor.board,
                self.found[self._index],
                self._corner,
                self._wired,
                link=pointer.shift or "Shift+Enter" in window.keys,
            )
        else:
            widgets.keep_focus(self._query)
            self._draw()

    def _read_query(self) -> str:
        """The field takes two frames to get the keyboard. Letters typed before then still count."""
        keys = self.editor.window.keys
        if not dpg.is_item_active(self._query) or dpg.is_item_activated(self._query):
            self._early += "".join(key.lower() for key in keys if len(key) == 1)
        elif any(key.endswith(("Backspace", "Delete", "Ctrl+A")) for key in keys):
            self._early = ""
        return self._early + dpg.get_value(self._query)

    def _move(self, by: int) -> None:
        self._index = max(min(self._index + by, len(self.found) - 1), 0)
        self._first = min(max(self._first, self._index - ROWS + 1), self._index)

    def _draw(self) -> None:
        entry = self.found[self._index] if self.found else None
        if self._list_seen.changed(self.found, self._index, self._first):
            with widgets.inside(self._list):
                for row, each in enumerate(self.found[self._first : self._first + ROWS]):
                    _draw_row(each, px(26) * row, each is entry)
        if self._choice_seen.changed(entry):
            self._chosen_at = time.monotonic()
            help = " ".join(entry.help.partition("\n\n")[0].split()) if entry else "Nothing matches."
            widgets.relabel(
                self._help, help + "\n\nEnter copies it in; Shift+Enter links the file." * bool(entry and entry.path)
            )
        dwelt = time.monotonic() > self._chosen_at + DWELL_SECONDS
        if not dwelt:
            self.editor.window.wake(1)
        slot = self.editor.previews.slots([entry] if entry else [], make=dwelt).get(entry)
        if self._preview_seen.changed(slot):
            with widgets.inside(self._preview):
                self.editor.previews.draw(
                    slot, Rect(0, 0, dpg.get_item_width(self._preview), dpg.get_item_height(self._preview))
                )


def _draw_row(entry: Entry, top: int, chosen: bool) -> None:
    width = px(LIST_WIDTH)
    if chosen:
        dpg.draw_rectangle((0, top), (width, top + px(26)), fill=theme.HOVER, color=theme.CLEAR, rounding=px(4))
    dpg.draw_circle(
        (px(12), top + px(13)), px(4), fill=theme.ACCENT if entry.path else color_of(entry.family), color=theme.CLEAR
    )
    room = theme.text_width(entry.category, px(14)) + px(8)
    dpg.draw_text(
        (px(24), top + px(5)), theme.clipped(entry.name, width - room - px(30), px(16)), size=px(16), color=theme.TEXT
    )
    dpg.draw_text(
        (round(width - room), top + px(6)), entry.category, size=px(14), color=theme.MUTED if chosen else theme.FAINT
    )
