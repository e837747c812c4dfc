"""The editor.

    app        the frame loop, and what every part shares: the session, the board, the engine
    shell/     the window's layout: bars, viewer, tabs, start screen
    canvas/    the board on screen            panels/    the tabs, and a widget for each type of parameter
    commands/  all that is in the menus       kit/       Dear PyGui plumbing
    model/     geometry, gestures, search and saving, with no window

Input becomes undoable edits of the graph. Each part then compares what it shows with what is so, and redraws what
differs; so an undo, a controller and a click all reach the screen the same way. Pictures come from a
`live.remote.RemotePlayer`, and nothing here ever waits for it.
"""

from pathlib import Path

from ..errors import MachineError


def edit(file: str | Path | None = None) -> None:
    """Open the window, and return when it is closed."""
    from .kit.native import has_display

    if not has_display():
        raise MachineError("there is no display to open the editor on; `nodegraph render FILE -o OUT` needs none")
    from .app import Editor
    from .model.session import Session

    Editor(Session.open(file) if file else None).run()
