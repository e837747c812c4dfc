"""The `edit` command."""

from typing import Annotated

import typer


def edit(
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="What to open; with none, the start screen.")
    ] = None,
) -> None:
    """Open the editor."""
    from .. import editor

    editor.edit(file)
