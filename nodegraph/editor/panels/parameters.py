"""The selected nodes' parameters; with nothing selected, those that the open component exposes."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import dearpygui.dearpygui as dpg

from ...errors import Error
from ...graph import schema
from ...graph.node import Node
from ...graph.operators import registry
from ...graph.params import Param
from ...lang.syntax import is_expression
from ..canvas.paint import color_of
from ..kit import theme, widgets
from ..kit.theme import px
from ..model.numbers import number_text
from .binding import Binding, KeyBinding
from .panel import Panel
from .presets import preset_row

if TYPE_CHECKING:
    from ..app import Editor

AUTO = "auto"
FILE = Param("file", "file", help="The file that it reads.")
COMMENT = Param("comment", "text", help="A note, shown under the node.")
SIZE = Param("size", "text", AUTO, "Width x height in pixels, or one scale factor. Left to itself, its input's.")
IMAGE_KEYS = [
    replace(key, default=AUTO, options=(AUTO, *key.options)) if key.options else replace(key, range=(1, 16))
    for key in schema.IMAGE_KEYS.values()
    if key.name != "size"
]


class SizeBinding(KeyBinding):
    """`size` as text: `auto`, `0.5`, `640 x 360`, or two expressions with a semicolon between."""

    def read(self, node: Node) -> str:
        size = node.table.get("size", AUTO)
        parts = [
            part if isinstance(part, str) else number_text(part)
            for part in (size if isinstance(size, list) else [size])
        ]
        return ("; " if any(map(is_expression, parts)) else " x ").join(parts)

    def write(self, node: Node, value: Any) -> None:
        parts = [schema.IMAGE_KEYS["size"].parse(part.strip()) for part in (value or AUTO).split(";")]
        node.graph.configure(node, size=None if parts == [AUTO] else parts[0] if len(parts) == 1 else parts)


class ParametersPanel(Panel):
    title = "Parameters"

    @staticmethod
    def subject(editor: "Editor") -> object:
        nodes = editor.board.selection or [editor.board.scope]
        last = nodes[-1]
        return nodes, last.name, last.op, _shared(nodes), list(last.presets), "file" in last.table

    def build(self) -> None:
        editor, board = self.editor, self.editor.board
        self.nodes = nodes = board.selection or [board.scope]
        last = nodes[-1]
        if board.selection:
            self._heading(last)
        else:
            widgets.label(last.name or editor.graph.title, font="title")
            if description := last.table.get("description"):
                widgets.label(description, theme.MUTED, "small", wrap=self.width)
        dpg.add_spacer()
        if last.op == "component" and len(nodes) == 1 and last.interface.params:
            preset_row(editor, last, last.presets, self.width)
            dpg.add_spacer()
        takes_file = "file" in last.table or (last.op in registry() and last.operator.reads_file)
        self.rows.add([KeyBinding(editor, [last], FILE)] * (takes_file and len(nodes) == 1))
        self.rows.add(
            Binding(editor, nodes, param if last.parent else _as_saved(editor, param)) for param in _shared(nodes)
        )
        if board.selection:
            self._own_keys()
        elif not last.exposed:
            self.hint("Select a node to see its parameters. Those that you expose gather here.")

    def _heading(self, node: Node) -> None:
        graph, card = self.editor.graph, self.editor.board.cards[node.id]
        if len(self.nodes) > 1:
            widgets.label(f"{len(self.nodes)} nodes", font="title")
            widgets.label(
                "What they share is changed in all. Yellow names differ between them.",
                theme.MUTED,
                "small",
                wrap=self.width,
            )
            return
        with widgets.row():
            room = theme.text_width(node.op, px(16)) + px(12)
            name = widgets.entry(
                node.name,
                lambda name: graph.rename(node, name.strip()),
                "name",
                width=round(self.width - room),
                auto_select_all=True,
            )
            dpg.bind_item_font(name, theme.font("title"))
            dpg.bind_item_theme(name, theme.style(FrameBg=theme.CLEAR, FramePadding=(0, 2)))
            widgets.label(node.op, color_of(card.family))
        if help := node.interface.help or (registry()[node.op].help if node.op in registry() else ""):
            widgets.label(" ".join(help.partition("\n\n")[0].split()), theme.MUTED, "small", wrap=self.width)

    def _own_keys(self) -> None:
        editor, nodes = self.editor, self.nodes
        dpg.add_spacer()
        is_set = any(key in node.table for node in nodes for key in (*schema.IMAGE_KEYS, "comment"))
        with dpg.tree_node(label="Size, format and comment", default_open=is_set) as section:
            if all(editor.board.cards[node.id].family == "top" for node in nodes):
                keys = [] if any(node.op == "component" for node in nodes) else IMAGE_KEYS
                self.rows.add([SizeBinding(editor, nodes, SIZE), *(KeyBinding(editor, nodes, key) for key in keys)])
            self.rows.add([KeyBinding(editor, nodes, COMMENT)])
        dpg.bind_item_theme(section, theme.style(IndentSpacing=(0,)))

    def remark(self) -> tuple[str, theme.Color]:
        node, health = self.nodes[-1], self.editor.engine.health
        card = self.editor.board.cards.get(node.id)
        error: Error | str = (card and card.fault) or health.errors.get(node.path, "")
        if any(
            str(error).startswith(f"parameter '{row.binding.param.name}'") and row.complaint for row in self.rows.rows
        ):
            error = ""  # It is shown in its own row.
        return (str(error), theme.ERROR) if error else (health.notices.get(node.path, ""), theme.NOTICE)


def _shared(nodes: list[Node]) -> list[Param]:
    interfaces = {node.interface for node in nodes}

    def kind(param: Param | None) -> object:
        return param and (param.type, param.length, param.options)

    # An exposed parameter's default is its value, which is no reason to build the panel again in the middle of a drag.
    params = (replace(p, default=None) if nodes[-1].parent is None else p for p in nodes[-1].interface.params)
    return [p for p in params if all(kind(other.by_name.get(p.name)) == kind(p) for other in interfaces)]


def _as_saved(editor: "Editor", param: Param) -> Param:
    """At the top a value is its own default, so resetting goes back to the one that was saved."""
    saved = (editor.session.saved or {}).get("exposed", {}).get(param.name, {})
    now = editor.graph.exposed[param.name].default
    return replace(param, default=saved.get("default") if saved.get("type", "float") == param.type and saved else now)
