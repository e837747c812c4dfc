"""Opening any file that holds a graph, and the table of other programs' formats."""

import os
import re
from collections.abc import Callable
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..errors import Error, FileError, unknown
from ..graph import storage
from ..graph.files import Asset
from ..graph.graph import Graph
from ..graph.node import Node


def _lazy(module: str, function: str) -> Callable[..., Any]:
    """A format's code is loaded only for a file of that format."""
    return lambda *args: getattr(import_module(f".{module}", __name__), function)(*args)


def _toml(asset: Asset) -> Graph:
    """Ritmolux's presets are TOML too."""
    head = asset.text.partition("\n[")[0]
    is_preset = (
        "system" in (keys := re.findall(r"""^[ \t]*["']?(\w+)["']?[ \t]*=""", head, re.M)) and "nodegraph" not in keys
    )
    return _lazy("ritmolux", "read")(asset) if is_preset else storage.read(asset)


READERS: dict[str, Callable[[Asset], Graph]] = {
    ".toml": _toml,
    ".specimen": storage.read,
    **dict.fromkeys((".tdn", ".tdxn"), _lazy("touchdesigner", "read")),
    **dict.fromkeys((".fs", ".isf", ".glsl", ".frag"), _lazy("shader_files", "read")),
    ".json": _lazy("shadertoy", "read"),
    ".field": _lazy("field_files", "read"),
}
# From an engine and the stem of the file's name to an `export.program.Export`.
WRITERS = {".fs": _lazy("export.isf", "write"), ".html": _lazy("export.web", "write")}


def gallery() -> dict[str, Path]:
    """The graphs that ship with nodegraph, by name."""
    folder = Path(str(files("nodegraph.graphs")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def read(asset: Asset) -> Graph:
    if asset.suffix not in READERS:
        raise FileError(f"cannot open '{asset.name}' as a graph: its name must end in one of {', '.join(READERS)}")
    return READERS[asset.suffix](asset)


def read_linked(component: Node) -> Graph:
    """A gallery graph is not linked by its name, since the patch would then change with each release's gallery."""
    name = component.table["file"]
    if not component.graph.files.exists(name) and (stem := name.removesuffix(".toml")) in gallery():
        raise FileError(
            f"cannot find the file '{name}'; to use the gallery's, "
            f"copy it beside the graph with `nodegraph export {stem} -o {stem}.toml` and link that"
        )
    return read(component.asset)


def load(file: str | os.PathLike[str]) -> Graph:
    """Open a graph, a specimen, a gallery graph by its name, or a file of any format that can be imported."""
    name = os.fspath(file)
    is_gallery = not Path(name).suffix and not Path(name).is_file() and Path(name).name == name
    if is_gallery and name not in gallery():
        raise FileError(f"there is no file '{name}', and it is an {unknown('gallery graph', name, gallery())}")
    try:
        graph = read(Asset.at(gallery()[name] if is_gallery else name))
    except Error as error:
        error.file = name
        raise
    graph.origin = name
    if is_gallery:
        graph.path = None  # Saving it asks for a name, and leaves the installed one alone.
    return graph
