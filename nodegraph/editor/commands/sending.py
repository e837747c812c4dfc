"""Sending the graph to other programs: as an ISF shader, or as a web page."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...jobs.job import Export
from ..kit.files import FileChooser
from .exporting import snapshot, with_consent
from .registry import command

if TYPE_CHECKING:
    from ..app import Editor


def _export(editor: "Editor", what: str, suffix: str) -> None:
    graph = snapshot(editor)

    def done(result: tuple[list[Path], list[str]]) -> None:
        paths, notices = result
        editor.say(f"Exported {paths[0]}" + (f", with {len(paths) - 1} image(s) beside it" if paths[1:] else ""))
        if notices:
            text = "\n\n".join(f"{notice[0].upper()}{notice[1:]}." for notice in notices[:12])
            editor.dialogs.ask(f"Exported {paths[0].name}", text, {"OK": None})

    def write(path: Path) -> None:
        def start(allow: list[Path]) -> None:
            editor.jobs.start(f"Exporting {path.name}", Export(graph, str(path), allow), done)

        with_consent(editor, graph, start)

    FileChooser(editor.dialogs, f"Export as {what}", editor.session.suggestion(suffix), write, [suffix], saving=True)


@command("File", "Export as ISF…")
def export_isf(editor: "Editor") -> None:
    _export(editor, "an ISF shader", ".fs")


@command("File", "Export as a web page…")
def export_page(editor: "Editor") -> None:
    _export(editor, "a web page", ".html")
