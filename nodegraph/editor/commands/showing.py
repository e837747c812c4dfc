"""The Play menu's entries for a show."""

from typing import TYPE_CHECKING

from ...live import desk
from ..kit.files import FileChooser
from .registry import command

if TYPE_CHECKING:
    from ..app import Editor


@command("Play", "Output window", "F11", checked=lambda editor: editor.performance.is_on("screen"), section=True)
def output_window(editor: "Editor") -> None:
    editor.performance.show_output(not editor.performance.is_on("screen"))


@command("Play", "Perform", "F5", checked=lambda editor: editor.layout == "perform")
def perform(editor: "Editor") -> None:
    """Only the output, the presets and the exposed parameters."""
    editor.enter(editor.graph.root)
    editor.board.select([])
    editor.layout, editor.pinned = "patch" if editor.layout == "perform" else "perform", None


@command("Play", "Tap tempo", "Shift+Space")
def tap(editor: "Editor") -> None:
    editor.engine.call(desk.tap)


@command("Play", "Mute", "Shift+M", checked=lambda editor: editor.performance.is_muted)
def mute(editor: "Editor") -> None:
    editor.performance.is_muted = not editor.performance.is_muted


@command("Play", "Record a take…", "F9", checked=lambda editor: editor.performance.is_on("recorder"))
def record(editor: "Editor") -> None:
    """Or end the one that is being recorded."""
    if editor.performance.is_on("recorder"):
        path = editor.engine.companions["recorder"][1]
        editor.performance.record(None)
        return editor.say(f"The take is saved. Render it with --take '{path}'")
    paths = (editor.session.suggestion(f"-{serial}.take") for serial in range(1, 10_000))
    start = next(path for path in paths if not path.exists())
    FileChooser(editor.dialogs, "Record a take", start, editor.performance.record, [".take"], saving=True)
