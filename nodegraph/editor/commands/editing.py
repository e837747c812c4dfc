"""The Edit menu, and the part of the Node menu that adds and arranges."""

from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ...errors import Error
from ...graph import components
from ..model import arranging
from .registry import command, selected

if TYPE_CHECKING:
    from ..app import Editor


def _anything_selected(editor: "Editor") -> bool:
    return bool(editor.board.selection or editor.board.selected_frame)


def _several(editor: "Editor") -> bool:
    return len(editor.board.selection) > 1


@command("Edit", "Undo", "Ctrl+Z", when=lambda editor: editor.graph.undo_label)
def undo(editor: "Editor") -> None:
    editor.say(f"Undid: {editor.graph.undo_label}")
    editor.graph.undo()


@command("Edit", "Redo", "Ctrl+Shift+Z", "Ctrl+Y", when=lambda editor: editor.graph.redo_label)
def redo(editor: "Editor") -> None:
    editor.say(f"Redid: {editor.graph.redo_label}")
    editor.graph.redo()


@command("Edit", "Cut", "Ctrl+X", when=selected, section=True)
def cut(editor: "Editor") -> None:
    copy(editor)
    arranging.delete(editor.board)


@command("Edit", "Copy", "Ctrl+C", when=selected)
def copy(editor: "Editor") -> None:
    dpg.set_clipboard_text(components.copy(editor.graph, editor.board.selection))
    editor.say("Copied as text: it can be pasted here, in a file or in a chat")


@command("Edit", "Paste", "Ctrl+V")
def paste(editor: "Editor") -> None:
    editor.layout = "patch"
    try:
        arranging.paste(editor.board, editor.window.clipboard(), editor.spot())
    except Error as error:
        raise Error(f"the clipboard holds no patch: {error}") from None


@command("Edit", "Duplicate", "Ctrl+D", when=selected)
def duplicate(editor: "Editor") -> None:
    board = editor.board
    arranging.paste(board, components.copy(editor.graph, board.selection), like=board.selection)


@command("Edit", "Delete", "Delete", "Backspace", when=_anything_selected)
def delete(editor: "Editor") -> None:
    arranging.delete(editor.board)


@command("Edit", "Select all", "Ctrl+A", section=True)
def select_all(editor: "Editor") -> None:
    editor.board.select(editor.board.scope.children.values())


@command("Edit", "Select nothing", "Escape")
def select_nothing(editor: "Editor") -> None:
    editor.board.select([])
    editor.layout = "patch"


@command("Node", "Add node…", "Tab")
def add(editor: "Editor") -> None:
    editor.layout = "patch"
    editor.shell.finder.open(editor.shell.canvas.world_at_pointer())


@command("Node", "Rename…", "F2", when=_anything_selected, section=True)
def rename(editor: "Editor") -> None:
    board = editor.board
    if node := board.active:
        editor.dialogs.prompt("Rename the node", node.name, lambda name: editor.graph.rename(node, name), "Rename")
    else:
        frame = board.frames[board.selected_frame]
        editor.dialogs.prompt(
            "Title of the frame", frame.title, lambda text: arranging.set_frame(board, frame.key, title=text)
        )


@command("Node", "Bypass", "B", when=selected)
def bypass(editor: "Editor") -> None:
    nodes = editor.board.selection
    wanted = not all(node.table.get("bypass") for node in nodes)
    with editor.graph.edit("Bypass"):
        for node in nodes:
            editor.graph.configure(node, bypass=wanted)


@command("Node", "Align in a row", "R", when=_several, section=True)
def align_row(editor: "Editor") -> None:
    arranging.align(editor.board, 0)


@command("Node", "Align in a column", "Shift+R", when=_several)
def align_column(editor: "Editor") -> None:
    arranging.align(editor.board, 1)


@command("Node", "Tidy", "L")
def tidy(editor: "Editor") -> None:
    arranging.tidy(editor.board)
    if not _several(editor):
        editor.shell.canvas.frame()


@command("Node", "Comment frame…", "C")
def comment(editor: "Editor") -> None:
    corner = editor.spot()
    editor.dialogs.prompt(
        "Title of the frame", "Notes", lambda title: arranging.add_frame(editor.board, title, corner), "Add"
    )
