"""The Component menu."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...exchange import READERS
from ...graph import components
from ...graph.node import Node
from ...graph.operators import registry
from ..kit.files import FileChooser
from ..model import arranging, catalog
from ..model.settings import specimen_folder
from .registry import command, selected

if TYPE_CHECKING:
    from ..app import Editor


def chosen_component(editor: "Editor") -> Node | None:
    node = editor.board.active
    return node if node and node.op == "component" else None


def _linked(editor: "Editor") -> bool:
    return bool((node := chosen_component(editor)) and "file" in node.table)


def _is_shader(editor: "Editor") -> bool:
    node = editor.board.active
    return bool(node and node.op in registry() and node.operator.source)


@command("Component", "Group", "Ctrl+G", when=selected)
def group(editor: "Editor") -> None:
    arranging.group(editor.board)


@command("Component", "Ungroup", "Ctrl+Shift+G", when=chosen_component)
def ungroup(editor: "Editor") -> None:
    arranging.ungroup(editor.board)


@command("Component", "Enter component", "I", "Enter", when=chosen_component, section=True)
def enter(editor: "Editor") -> None:
    node = chosen_component(editor)
    assert node

    def embed_and_enter() -> None:
        embed(editor)
        editor.enter(node)

    if "file" in node.table:
        text = f"Its nodes are in {node.table['file']}. To change them here, the graph needs a copy of its own."
        editor.dialogs.ask(f"{node.name} is linked", text, {"Cancel": None, "Embed a copy": embed_and_enter})
    else:
        editor.enter(node)


@command("Component", "Leave component", "U", when=lambda editor: editor.board.scope.parent)
def leave(editor: "Editor") -> None:
    left = editor.board.scope
    assert left.parent
    editor.enter(left.parent)
    editor.board.select([left])


def _place(editor: "Editor", link: bool) -> None:
    corner = editor.spot()

    def add(path: Path) -> None:
        editor.layout = "patch"
        catalog.add(editor.session, editor.board, catalog.Entry(path.stem, "file", path=path), corner, link=link)

    start = specimen_folder() if specimen_folder().is_dir() else editor.session.folder
    FileChooser(editor.dialogs, "Place a link to" if link else "Place a copy of", start, add, READERS)


@command("Component", "Place linked…", "Ctrl+L", section=True)
def place_linked(editor: "Editor") -> None:
    _place(editor, link=True)


@command("Component", "Place embedded…", "Ctrl+Shift+L")
def place_embedded(editor: "Editor") -> None:
    _place(editor, link=False)


@command("Component", "Embed", when=_linked)
def embed(editor: "Editor") -> None:
    assert editor.board.active
    components.embed(editor.graph, editor.board.active)


@command("Component", "Open as GLSL", "Ctrl+Shift+O", when=_is_shader, section=True)
def open_as_glsl(editor: "Editor") -> None:
    """It becomes a glsl node with the operator's own code, keeping its wires and values."""
    node = editor.board.active
    assert node and node.operator.source
    with editor.graph.edit("Open as GLSL"):
        editor.graph.configure(node, op="glsl", code=node.operator.source())
    editor.shell.sidebar.show("Code")
