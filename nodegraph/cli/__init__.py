"""The `nodegraph` command. A new command is a function, and a line of `COMMANDS`.

Nothing heavy is imported until a command runs, and those that cook leave it to their child process.
"""

import os
import signal
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from ..errors import Error
from . import describe, editing, files, judging, play, render
from .terminal import say

COMMANDS: list[Callable[..., None]] = [
    editing.edit,
    render.render,
    play.play,
    files.pack,
    files.unpack,
    files.export,
    judging.check,
    judging.compare,
    describe.info,
    describe.gallery,
    describe.ops,
    describe.schema,
    describe.doctor,
]

app = typer.Typer(pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]})
for command in COMMANDS:
    app.command()(command)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print("nodegraph", version("nodegraph"))
        raise typer.Exit


@app.callback()
def _nodegraph(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Patch real-time visuals in an editor, and render them with no display.

    FILE is a graph, a specimen, a gallery name, or any format that can be imported.
    """


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        app(_with_command(sys.argv[1:]), prog_name="nodegraph")
    except Error as error:
        say(f"error: {error}")
        sys.exit(1)


def _with_command(words: list[str]) -> list[str]:
    """With no command, or a file in its place, the command is `edit`."""
    if any(name.endswith("_COMPLETE") for name in os.environ):
        return words
    if words and (words[0].startswith("-") or words[0] in (command.__name__ for command in COMMANDS)):
        return words
    from ..exchange import gallery

    return ["edit", *words] if not words or "." in words[0] or words[0] in gallery() else words
