"""Saving and recalling a component's presets."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import dearpygui.dearpygui as dpg

from ...graph.node import Node
from ..kit import theme, widgets
from ..kit.theme import px

if TYPE_CHECKING:
    from ..app import Editor


def recall(node: Node, name: str, values: Mapping[str, Any]) -> None:
    with node.graph.edit(f"Preset {name}"):
        for key, value in values.items():
            node.graph.set(node, key, value)


def store(node: Node, name: str) -> None:
    values = {key: node.value(key) for key, param in node.exposed.items() if param.type != "pulse"}
    node.graph.set_preset(name or "preset", values, node)


def preset_row(editor: "Editor", node: Node, presets: Mapping[str, Mapping[str, Any]], width: int) -> None:
    """A button for each, running on over as many lines as they need. A linked file's can only be recalled."""

    def ask_name() -> None:
        suggestion = f"preset {len(presets) + 1}"
        editor.dialogs.prompt("Save these values as a preset", suggestion, lambda name: store(node, name), "Save")

    def offer_menu(name: str) -> None:
        with editor.shell.popup.open():
            widgets.menu_item("Replace with the present values", lambda: store(node, name))
            widgets.menu_item("Delete", lambda: node.graph.set_preset(name, None, node))

    is_own, line, used = bool(node.exposed), 0, float(width)
    for name in [*presets, *[None] * is_own]:
        text = "+ Save preset" if name is None else name
        need = theme.text_width(text, px(16)) + px(24)
        if used + need > width:
            line, used = dpg.add_group(horizontal=True), 0
        used += need
        if name is None:
            widgets.flat(text, ask_name, parent=line)
            continue
        item = widgets.button(text, lambda name=name: recall(node, name, _current(node, presets, name)), parent=line)
        if is_own:
            widgets.on_right_click(item, lambda name=name: offer_menu(name))


def _current(node: Node, presets: Mapping[str, Mapping[str, Any]], name: str) -> Mapping[str, Any]:
    return node.table.get("presets", presets)[name]
