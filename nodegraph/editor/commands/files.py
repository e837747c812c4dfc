"""The File menu, and every question that stands between the user and lost work."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import Error
from ...exchange import READERS
from ...graph.graph import Graph
from ...graph.storage import ChangedOnDisk
from ..kit.files import FileChooser
from ..model import autosave, catalog
from ..model.session import Session
from .registry import command

if TYPE_CHECKING:
    from ..app import Editor

Then = Callable[[], object]


def _nothing() -> None:
    pass


def after_asking(editor: "Editor", then: Then) -> None:
    """Do something that closes the graph, once its changes are saved or knowingly given up."""
    editor.shell.sidebar.flush()
    if not editor.session.unsaved:
        then()
        return
    choices = {"Don't save": then, "Cancel": None, "Save": lambda: save(editor, then)}
    editor.dialogs.ask(f"Save the changes to {editor.session.name}?", "They will be lost if you do not.", choices)


@command("File", "New", "Ctrl+N")
def new(editor: "Editor") -> None:
    after_asking(editor, lambda: editor.open(Session(Graph())))


@command("File", "Open…", "Ctrl+O")
def choose_and_open(editor: "Editor") -> None:
    def choose() -> None:
        FileChooser(editor.dialogs, "Open", editor.session.folder, lambda path: _open(editor, path), READERS)

    after_asking(editor, choose)


def open_file(editor: "Editor", path: str | Path) -> None:
    after_asking(editor, lambda: _open(editor, path))


def _open(editor: "Editor", path: str | Path) -> None:
    try:
        session = Session.open(path)
    except Error as error:
        editor.dialogs.tell(f"{Path(path).name} could not be opened", str(error))
    else:
        editor.open(session)


@command("File", "Revert", when=lambda editor: editor.session.path)
def revert(editor: "Editor") -> None:
    path = editor.session.path
    assert path
    if editor.session.unsaved:
        choices = {"Revert": lambda: _open(editor, path), "Cancel": None}
        editor.dialogs.ask(f"Go back to {path.name} as it is on disk?", "Your unsaved changes will be lost.", choices)
    else:
        _open(editor, path)


@command("File", "Save", "Ctrl+S", section=True)
def save(editor: "Editor", then: Then = _nothing) -> None:
    if path := editor.session.path:
        _write(editor, path, then)
    else:
        save_as(editor, then)


@command("File", "Save as…", "Ctrl+Shift+S")
def save_as(editor: "Editor", then: Then = _nothing) -> None:
    start = editor.session.suggestion(".toml")
    FileChooser(editor.dialogs, "Save as", start, lambda path: _write(editor, path, then), [".toml"], saving=True)


def _write(editor: "Editor", path: Path, then: Then, overwrite: bool = False) -> None:
    editor.shell.sidebar.flush()
    elsewhere: dict[str, Then | None] = {"Cancel": None, "Save as…": lambda: save_as(editor, then)}
    try:
        editor.session.save(path, overwrite)
    except ChangedOnDisk:
        text = "Another program has written to it since you opened it. Overwriting loses what that wrote."
        choices = {"Overwrite": lambda: _write(editor, path, then, overwrite=True), **elsewhere}
        editor.dialogs.ask(f"{path.name} has changed on disk", text, choices)
    except Error as error:
        editor.dialogs.ask(
            f"{path.name} could not be saved", f"{error}\n\nYour work is still open, and unchanged.", elsewhere
        )
    else:
        editor.autosave.discard()
        editor.settings.remember(path)
        editor.say(f"Saved {path}")
        then()


@command("File", "Quit", "Ctrl+Q", section=True)
def quit(editor: "Editor") -> None:
    def stop() -> None:
        editor.session.give_up()
        editor.is_running = False

    if job := editor.jobs.current:
        choices = {"Stop it and quit": lambda: after_asking(editor, stop), "Cancel": None}
        editor.dialogs.ask("A job is still running", job.caption, choices)
    else:
        after_asking(editor, stop)


def drop(editor: "Editor", path: Path) -> None:
    """A graph dropped where there is nothing yet is opened; anything else is added."""
    if not editor.graph.nodes and path.suffix.lower() == ".toml":
        return open_file(editor, path)
    editor.layout = "patch"
    catalog.add(editor.session, editor.board, catalog.Entry(path.name, "file", path=path), editor.spot(), link=True)


def offer_recovery(editor: "Editor") -> None:
    if not (orphan := next(iter(autosave.orphans()), None)):
        return

    def recover() -> None:
        editor.open(orphan.recover())
        editor.autosave.write(editor.session)
        orphan.discard()

    def discard() -> None:
        orphan.discard()
        offer_recovery(editor)

    when = time.strftime("%d %B, %H:%M", time.localtime(orphan.when))
    text = f"The editor was stopped while {orphan.name} had unsaved changes ({when})."
    editor.dialogs.ask("Recover unsaved work?", text, {"Discard it": discard, "Not now": None, "Recover": recover})
