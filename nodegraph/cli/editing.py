"""The `edit` command."""

from typing import Annotated

import typer

from . import completion


def edit(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="What to open; with none, the start screen.", autocompletion=completion.files
        ),
    ] = None,
) -> None:
    """Open the editor."""
    from .. import editor

    editor.edit(file)
