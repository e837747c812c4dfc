"""What a double click, a right click or a dropped wire opens."""

from typing import TYPE_CHECKING

from ..commands import registry
from ..kit import widgets
from ..model import arranging, wiring
from ..model.board import Wire
from ..model.cards import Card, Frame, Socket
from ..model.geometry import Point
from ..model.gestures import Hit

if TYPE_CHECKING:
    from ..app import Editor

FRAME_COLORS = {
    "Grey": "#8890b0",
    "Violet": "#aa94ff",
    "Blue": "#5cb0ff",
    "Green": "#7ad684",
    "Amber": "#ffb854",
    "Red": "#ff686e",
}
_ON_CARD = (
    "Rename",
    "Bypass",
    "Pin the viewer",
    "Duplicate",
    "Group",
    "Ungroup",
    "Enter component",
    "Embed",
    "Open as GLSL",
    "Export specimen",
    "Delete",
)
_ON_NOTHING = ("Add node", "Paste", "Comment frame", "Tidy", "Frame all", "Leave component")


class CanvasHost:
    def __init__(self, editor: "Editor") -> None:
        self.editor = editor

    def search(self, at: Point, wired: Socket | Wire | None) -> None:
        self.editor.shell.finder.open(at, wired)

    def open(self, hit: Card | Frame) -> None:
        editor = self.editor
        if isinstance(hit, Frame):
            editor.board.select([], frame=hit.key)
            registry.find("Rename").run(editor)
        elif hit.op == "component":
            registry.find("Enter component").run(editor)
        else:
            editor.shell.sidebar.show("Code" if not hit.fault and hit.node.operator.language else "Parameters")

    def menu(self, hit: Hit) -> None:
        editor, board = self.editor, self.editor.board
        names: tuple[str, ...] = (
            _ON_CARD if isinstance(hit, Card) else ("Rename", "Delete") if isinstance(hit, Frame) else ()
        )
        with editor.shell.popup.open():
            for command in map(registry.find, names or _ON_NOTHING * (hit is None)):
                if command.enabled(editor):
                    command.menu_item(editor)
            if isinstance(hit, Frame):
                for name, color in FRAME_COLORS.items():
                    widgets.menu_item(name, lambda color=color: arranging.set_frame(board, hit.key, color=color))
            if isinstance(hit, Wire | Socket):
                ends = [wire.target for wire in board.wires if hit in (wire, wire.source, wire.target)]
                widgets.menu_item("Disconnect", lambda: wiring.cut(board, *ends), enabled=bool(ends))
