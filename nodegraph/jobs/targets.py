"""Making sure that a job writes over nothing that it reads."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..errors import FileError
from ..graph.assets import files_read
from ..graph.files import explained
from ..graph.graph import Graph


def sources_of(graph: Graph) -> list[Path]:
    """The file that a graph was opened or imported from, and all that it names."""
    own = [Path(name) for name in (graph.path, graph.origin) if name and os.path.isfile(name)]
    return [*own, *files_read(graph)]


def refuse_inputs(targets: Iterable[Path], sources: Iterable[Path]) -> None:
    read = set(map(identity, sources))
    for target in targets:
        with explained(target, "write"):
            if identity(target) in read:
                raise FileError(f"'{target}' is also an input; write the output elsewhere")


def identity(path: Path) -> object:
    """The same for any two names of one file."""
    try:
        return (found := path.stat()).st_dev, found.st_ino
    except FileNotFoundError:
        return os.path.normcase(os.path.realpath(path))
