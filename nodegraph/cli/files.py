"""The commands that turn one file into another: `pack`, `unpack` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import Error, FileError
from ..jobs import Export, Pack
from .terminal import File, TimeLimit, plain, run, say

Allow = Annotated[
    list[Path] | None, typer.Option(metavar="DIR", help="Let files from this folder, outside the graph's, be embedded.")
]


def pack(
    file: File,
    output: Annotated[str, typer.Option("--output", "-o", metavar="X.specimen", help="The specimen to write.")],
    allow: Allow = None,
    time_limit: TimeLimit = Pack.time_limit,
) -> None:
    """Make a specimen: one file with the graph, all that it needs, and a thumbnail."""
    for name, size in run(Pack(file, output, allow or (), time_limit=time_limit)).items():
        print(plain(f"embedded {name} ({size:,} bytes)"))
    say(f"wrote {output}")


def unpack(
    file: Annotated[str, typer.Argument(metavar="X.specimen", help="The specimen to open up.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write into.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace files that are there already.")] = False,
) -> None:
    """Write a specimen's graph, as text, and its files into a folder."""
    from ..exchange import load
    from ..graph import storage

    if Path(file).suffix.lower() != ".specimen":
        raise FileError("only a .specimen can be unpacked", file=file)
    try:
        paths = storage.unpack(load(file), output, overwrite=overwrite)
    except Error as error:
        error.cause += "; pass --overwrite to replace it" * ("exists already" in error.cause)
        raise error.at(file=file) from None
    for path in paths:
        print(plain(f"wrote {path}"))


def export(
    file: File,
    output: Annotated[str, typer.Option("--output", "-o", metavar="OUT", help="X.toml, X.fs or X.html.")],
    allow: Allow = None,
    time_limit: TimeLimit = Export.time_limit,
) -> None:
    """Write a graph as a text graph (.toml), an ISF shader (.fs) or a web page (.html)."""
    paths, notices = run(Export(file, output, allow or (), time_limit=time_limit))
    for text in notices:
        say(f"notice: {text}")
    for path in paths:
        say(f"wrote {path}")
