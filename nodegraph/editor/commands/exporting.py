"""Making things from the graph: specimens, stills and video. Each is a job that the command line could run too."""

import copy
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dearpygui.dearpygui as dpg

from ...errors import Error
from ...graph import components
from ...graph.assets import Bundle, OutsideError
from ...graph.graph import Graph
from ...graph.params import Param
from ...jobs.job import Pack, Render
from ...live import still
from ...live.player import Player
from ...media.codecs import VIDEOS
from ...media.formats import FORMATS
from .. import findings
from ..kit import theme, widgets
from ..kit.files import FileChooser
from ..kit.theme import px
from ..model.settings import specimen_folder
from .components import chosen_component
from .registry import command

if TYPE_CHECKING:
    from ..app import Editor


def snapshot(editor: "Editor") -> Graph:
    editor.shell.sidebar.flush()
    return copy.deepcopy(editor.graph)


def with_consent(
    editor: "Editor", graph: Graph, then: Callable[[list[Path]], object], allow: tuple[Path, ...] = ()
) -> None:
    """Ask about each file outside the graph's folder that would be embedded, then pass on those allowed."""
    try:
        # A graph that has never been saved has no folder of its own, whatever the working directory holds.
        bundle = Bundle(graph, allow)
        on_disk = (asset.path.resolve() for asset in bundle.sources.values() if asset.path and not editor.graph.path)
        outside = next((path for path in on_disk if path not in allow), None)
    except OutsideError as error:
        outside = error.path
    if outside is None:
        then(list(allow))
        return
    text = f"{outside}\n\nis outside the graph's folder. Whoever gets what you export will get this file too."
    choices = {"Cancel": None, "Embed it": lambda: with_consent(editor, graph, then, (*allow, outside))}
    editor.dialogs.ask(f"Embed {outside.name}?", text, choices)


@command("Component", "Export specimen…", "Ctrl+E", section=True)
def export_specimen(editor: "Editor") -> None:
    """The selected component; or else the one that is open, which at the top is the whole graph."""
    node = chosen_component(editor) or editor.board.scope
    editor.shell.sidebar.flush()
    graph = copy.deepcopy(components.extract(node))

    def done(path: Path, embedded: dict[str, int]) -> None:
        editor.say(f"Exported {path}" + (f", with {', '.join(embedded)}" if embedded else ""))
        findings.judge(editor, path)

    def write(path: Path) -> None:
        def start(allow: list[Path]) -> None:
            editor.jobs.start(
                f"Exporting {path.name}", Pack(graph, str(path), allow), lambda result: done(path, result)
            )

        with_consent(editor, graph, start)

    folder = editor.session.folder
    with suppress(OSError):
        specimen_folder().mkdir(parents=True, exist_ok=True)
        folder = specimen_folder()
    title = f"Export {node.name or 'the whole graph'} as a specimen"
    suggestion = folder / f"{node.name or editor.session.stem}.specimen"
    FileChooser(editor.dialogs, title, suggestion, write, [".specimen"], saving=True)


@command("File", "Save a still…", "F12", when=lambda editor: editor.viewed, section=True)
def save_still(editor: "Editor") -> None:
    """What the viewer shows now, taken from the live engine: no replay could give a state that was played by hand."""
    node = editor.viewed
    assert node
    was_playing = editor.engine.status.playing
    editor.engine.call(Player.play, False)

    def resume() -> None:
        editor.engine.call(Player.play, was_playing)

    def write(path: Path) -> None:
        editor.engine.call(still.save, node.id, path)
        resume()

    title, suggestion = f"Save {node.name} as a still", editor.session.suggestion(".png")
    FileChooser(editor.dialogs, title, suggestion, write, FORMATS, saving=True, cancelled=resume)


@command("File", "Render…", "Ctrl+R")
def render(editor: "Editor") -> None:
    graph, dialogs = editor.graph, editor.dialogs
    asked = {
        Param("size", "vec2", min=1): "{} x {}".format(*graph.size),
        Param("fps", "float", min=0.001): f"{graph.fps:g}",
        Param("start", "int", min=0): "0",
        Param("frames", "int", min=1): str(max(round(graph.duration * graph.fps), 1)),
    }

    def proceed() -> None:
        try:
            options: dict[str, Any] = {
                param.name: param.coerce(param.parse(dpg.get_value(field).lstrip("=")))
                for param, field in fields.items()
            }
        except Error as error:
            dpg.configure_item(note, default_value=error.cause, color=theme.ERROR)
            return
        size = tuple(map(round, options.pop("size")))
        options["size"] = None if size == graph.size else size
        suggestion = editor.session.suggestion(".mp4" if options["frames"] > 1 else ".png")
        suffixes = dict.fromkeys([suggestion.suffix, *VIDEOS, *FORMATS])
        FileChooser(dialogs, "Render to", suggestion, lambda path: start(path, options), suffixes, saving=True)

    def start(path: Path, options: dict[str, Any]) -> None:
        job = Render(snapshot(editor), str(path), **options)
        editor.jobs.start(f"Rendering {path.name}", job, lambda _: editor.say(f"Rendered {path}"))

    with dialogs.open("Render"):
        fields = {}
        for param, text in asked.items():
            with widgets.row(xoffset=px(110)):
                widgets.label(param.name, theme.MUTED)
                fields[param] = widgets.field(
                    text, width=dialogs.width - px(110), label=f"##{param.name}", auto_select_all=True
                )
        note = widgets.label(
            "It runs in the background. A name such as frame%04d.png makes a sequence.",
            theme.FAINT,
            "small",
            wrap=dialogs.width,
        )
        dialogs.buttons({"Cancel": None, "Choose a file…": proceed}, stay=True)
