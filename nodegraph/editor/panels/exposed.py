"""Declaring a component's exposed parameters: their names, ranges, help and order."""

from typing import TYPE_CHECKING, Any

import dearpygui.dearpygui as dpg

from ...graph import components
from ...graph.node import Node
from ...graph.params import EXPOSABLE, Param
from ..kit import theme, widgets
from ..kit.theme import px
from .panel import Panel
from .rows import LABEL_WIDTH

if TYPE_CHECKING:
    from ..app import Editor

# What each key of a declaration is read as, and for which types it is asked.
_NUMBERS = ("float", "int", "vec2", "vec3", "vec4")
NOTES = {
    "label": ("text", EXPOSABLE),
    "help": ("text", EXPOSABLE),
    "group": ("text", EXPOSABLE),
    "default": ("", tuple(set(EXPOSABLE) - {"palette", "pulse"})),
    "range": ("vec2", _NUMBERS),
    "min": ("float", _NUMBERS),
    "max": ("float", _NUMBERS),
    "unit": ("text", _NUMBERS),
    "options": ("words", ("menu",)),
}


def _component(editor: "Editor") -> Node:
    """The selected component, if it holds its own nodes; or else the one that is open."""
    node = editor.board.active
    return node if node and node.op == "component" and "file" not in node.table else editor.board.scope


class ExposedPanel(Panel):
    title = "Exposed"

    @staticmethod
    def subject(editor: "Editor") -> object:
        owner = _component(editor)
        return owner, [(param.name, param.type) for param in owner.exposed.values()]

    def build(self) -> None:
        self.owner = owner = _component(self.editor)
        self._fields: dict[tuple[str, str], int] = {}
        self._seen = widgets.Watch()
        widgets.label(f"What {owner.name or self.editor.graph.title} exposes", font="title", wrap=self.width)
        if not owner.exposed:
            self.hint(
                "Nothing yet. Click the diamond beside any parameter, or add one here and use its name in expressions."
            )
        for param in owner.exposed.values():
            with dpg.collapsing_header(label=f"{param.name}   ({param.type})", default_open=len(owner.exposed) < 3):
                self._declaration(param)
        widgets.choice(list(EXPOSABLE), self._add, px(180), "add", "Add a parameter")

    def _declaration(self, param: Param) -> None:
        graph, owner, name, width = self.editor.graph, self.owner, param.name, self.width - px(LABEL_WIDTH)
        with widgets.row(xoffset=px(LABEL_WIDTH)):
            widgets.label("name", theme.MUTED)
            with widgets.row():
                widgets.entry(
                    name,
                    lambda new: graph.rename_exposed(name, new.strip(), owner),
                    f"{name}.name",
                    width=width - 2 * px(theme.ROW + 6),
                )
                widgets.icon("↑", lambda: self._raise(name), "Move it up")
                widgets.icon(
                    "✕",
                    lambda: components.unexpose(graph, name, owner),
                    "Remove it, leaving its value wherever it is used",
                )
        for key in (key for key, (_, types) in NOTES.items() if param.type in types):
            with widgets.row(xoffset=px(LABEL_WIDTH)):
                widgets.label(key, theme.MUTED)
                self._fields[name, key] = widgets.entry(
                    "", lambda text, key=key: self._note(name, key, text), f"{name}.{key}", width=width
                )

    def _note(self, name: str, key: str, text: str) -> None:
        self._seen.forget()  # If it is refused, the field goes back to what holds.
        param, kind = self.owner.exposed[name], NOTES[key][0]
        value: Any = (
            [word.strip() for word in text.split(",")]
            if kind == "words"
            else (Param(key, kind) if kind else param).parse(text)
        )
        table: dict[str, Any] = param.to_table() | {key: value if text.strip() else None}
        if key == "options" and param.default not in value:
            table["default"] = None
        self.editor.graph.expose(name, **table, parent=self.owner)

    def _add(self, type: str) -> None:
        name = next(
            name
            for serial in range(1, len(self.owner.exposed) + 2)
            if (name := f"value{serial}") not in self.owner.exposed
        )
        self.editor.graph.expose(name, type, parent=self.owner, options=["one", "two"] if type == "menu" else None)

    def _raise(self, name: str) -> None:
        graph, tables = self.editor.graph, self.owner.table["exposed"]
        keys, table, index = (*self.owner.keys, "exposed", name), tables[name], list(tables).index(name)
        if index:
            with graph.edit("Reorder"):
                graph.change(keys)
                graph.change(keys, table, index - 1)

    def update(self) -> None:
        if self._seen.changed(self.editor.graph.revision):
            for (name, key), field in self._fields.items():
                value = self.owner.table["exposed"][name].get(key, "")
                widgets.refill(field, ", ".join(map(str, value)) if isinstance(value, list) else str(value))
