"""Giving a graph the files that the user names on the command line."""

from pathlib import Path
from typing import cast

from ..errors import FileError, GraphError, unknown
from ..graph.graph import Graph
from ..graph.node import Node
from ..media import extensions
from .shots import assets_at

LENT = "input-"  # Begins the name of a file that has been lent.
# The operator that reads an input which is not a still.
READERS = (
    dict.fromkeys(extensions.CLIPS | extensions.STILLS, "movie")
    | dict.fromkeys(extensions.MESHES, "pop.file")
    | {".csv": "chop.csv"}
)


def inlet(graph: Graph, name: str) -> Node:
    """The `in` node of that name; with none, the first."""
    ports = {name: node for name, node in graph.nodes.items() if node.op == "in"}
    if not ports or (name and name not in ports):
        raise GraphError(unknown("input", name, ports) if ports else "the graph has no 'in' node for --input to feed")
    return ports[name or next(iter(ports))]


def feed_from_file(graph: Graph, name: str, path: str, key: str) -> None:
    """Wire a node that reads the file to an `in` node."""
    port, suffix = inlet(graph, name), Path(path).suffix.lower()
    if suffix not in READERS:
        raise FileError(f"cannot take '{path}' as an input: {unknown('format', suffix, READERS)}")
    timing = {"rate": graph.fps} if suffix in extensions.STILLS else {}  # A picture a frame.
    graph.connect(graph.add(READERS[suffix], file=lend(graph, path, key), params=timing), port)


def lend(graph: Graph, path: str, key: str) -> str:
    """Lend the graph one of the user's files, which a specimen could not otherwise reach. Gives its name there."""
    graph.files.embedded |= {f"{LENT}{key}/{asset.name}": cast(bytes, asset.source) for asset in assets_at(path)}
    return f"{LENT}{key}/{Path(path).name}"
