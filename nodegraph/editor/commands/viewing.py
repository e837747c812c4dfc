"""The View menu."""

from typing import TYPE_CHECKING

from ..kit import theme
from .registry import command, selected

if TYPE_CHECKING:
    from ..app import Editor

SCALES = (0.85, 1, 1.25, 1.5, 2, 3)


@command("View", "Frame all", "H", "Home")
def frame_all(editor: "Editor") -> None:
    editor.shell.canvas.frame()


@command("View", "Frame selection", "F")
def frame_selection(editor: "Editor") -> None:
    editor.shell.canvas.frame(selection_only=selected(editor))


@command("View", "Cook times", "T", checked=lambda editor: editor.show_costs)
def cook_times(editor: "Editor") -> None:
    editor.show_costs = not editor.show_costs


@command("View", "Pin the viewer", "P", checked=lambda editor: editor.pinned, section=True)
def pin(editor: "Editor") -> None:
    """Pin it to the selected node; or let it go, if it is pinned there already or nothing is selected."""
    wanted = editor.board.active or editor.viewed
    editor.pinned = None if wanted == editor.pinned else wanted


@command("View", "Large viewer", "V", checked=lambda editor: editor.layout == "viewer")
def large_viewer(editor: "Editor") -> None:
    editor.layout = "patch" if editor.layout == "viewer" else "viewer"


@command("View", "Tile the viewer", "Shift+T", checked=lambda editor: editor.tiled)
def tile_viewer(editor: "Editor") -> None:
    """Repeat the picture all round, to look for seams."""
    editor.tiled = not editor.tiled


def _offer_scale(scale: float) -> None:
    @command("View/Interface scale", f"{scale:.0%}", checked=lambda _: theme.scale == scale, section=scale == SCALES[0])
    def choose(editor: "Editor") -> None:
        editor.set_scale(scale)


for _scale in SCALES:
    _offer_scale(_scale)


@command("View", "Larger interface", "Ctrl+=")
def larger(editor: "Editor") -> None:
    editor.set_scale(next((scale for scale in SCALES if scale > theme.scale), SCALES[-1]))


@command("View", "Smaller interface", "Ctrl+-")
def smaller(editor: "Editor") -> None:
    editor.set_scale(next((scale for scale in reversed(SCALES) if scale < theme.scale), SCALES[0]))
