"""The Help menu."""

from itertools import groupby
from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ..kit import theme, widgets
from ..kit.theme import px
from ..kit.window import key_label
from .registry import command, in_menu_order

if TYPE_CHECKING:
    from ..app import Editor

MOUSE = {
    "Zoom": "Wheel",
    "Pan": "Right, middle or Alt drag",
    "Select several": "Drag, or Shift click",
    "Add a node": "Double click",
    "Connect": "Drag from a socket",
    "Add a wired node": "Drop a wire on nothing",
    "Insert": "Drop a node on a wire",
    "Change a number finely": "Shift drag",
    "Type a number": "Click it",
    "Write an expression": "= over a parameter",
}
COLUMNS = (("File", "Edit"), ("Node", "Component", "Play"), ("View", "Mouse"))


@command("Help", "Shortcuts", "F1")
def shortcuts(editor: "Editor") -> None:
    keyed = sorted((each for each in in_menu_order() if each.keys), key=lambda each: each.menu)
    sections = {
        menu: {each.label: each.keys[0] for each in found} for menu, found in groupby(keyed, lambda each: each.menu)
    }
    sections["Mouse"] = MOUSE
    with editor.dialogs.open("Shortcuts", 870):
        with widgets.row(horizontal_spacing=px(36)):
            for menus in COLUMNS:
                with dpg.group() as column:
                    for menu in menus:
                        widgets.heading(menu)
                        for label, keys in sections[menu].items():
                            with widgets.row(xoffset=px(156)):
                                widgets.label(label.rstrip("…"))
                                widgets.label(key_label(keys), theme.ACCENT)
                dpg.bind_item_theme(column, theme.style(ItemSpacing=(6, 4), FramePadding=(0, 0)))
        editor.dialogs.buttons({"Close": None})


@command("Help", "Start screen")
def start_screen(editor: "Editor") -> None:
    editor.board.select([])
    editor.layout = "start"
