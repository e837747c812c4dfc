"""What can be added to a graph (operators, gallery graphs, specimens and dropped files), and adding it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...errors import Error
from ...exchange import gallery, load
from ...graph import components
from ...graph.node import Node
from ...graph.operators import Port, registry
from ...media import extensions
from . import wiring
from .board import Board, Wire
from .cards import Socket
from .geometry import Point
from .session import Session
from .settings import specimen_folder

# Listed first, before anything has been typed.
COMMON = ("noise", "image", "circle", "glsl", "transform", "level", "lookup", "blur", "composite", "feedback", "out")
# The operator for a dropped file. Any other is opened as a graph, and becomes a component.
OPERATOR_FOR = {
    **dict.fromkeys(extensions.STILLS, "image"),
    **dict.fromkeys(extensions.CLIPS, "movie"),
    **dict.fromkeys(extensions.MESHES, "pop.file"),
    **dict.fromkeys((".glsl", ".frag", ".comp"), "glsl"),
    ".field": "field",
    ".cube": "lut",
    ".csv": "chop.csv",
}


@dataclass(frozen=True)
class Entry:
    name: str
    category: str
    help: str = ""
    path: Path | None = None  # Of a graph or a specimen; an operator has none.
    inputs: Sequence[Port] = (Port("", "any"),)
    family: str = "any"

    def fits(self, socket: Socket) -> bool:
        if socket.side == "out":
            return any(port.accepts(socket.family) for port in self.inputs)
        return Port("", socket.family).accepts(self.family)


@cache
def operator_entry(name: str) -> Entry:
    operator = registry()[name]
    try:
        interface = operator.interface
    except Error as error:
        return Entry(name, operator.category, str(error))
    family = interface.outputs[0].family if interface.outputs else "any"
    inputs = interface.inputs or (Entry.inputs if operator.language else ())
    return Entry(name, operator.category, operator.help, inputs=tuple(inputs), family=family)


@cache
def gallery_entry(name: str) -> Entry:
    path, help = gallery()[name], ""
    with suppress(Error):
        help = load(path).data.get("description", "")
    return Entry(name, "gallery", help, path)


_unread = (read(name) for read, names in ((operator_entry, registry), (gallery_entry, gallery)) for name in names())


def read_ahead() -> None:
    """Read one more entry in an idle moment, so that the search opens at once."""
    next(_unread, None)


def entries(folder: Path | None = None) -> Iterator[Entry]:
    """With the specimens in the user's own folder, and in this one."""
    yield from map(operator_entry, sorted(registry(), key=lambda name: (*COMMON, name).index(name)))
    yield from map(gallery_entry, gallery())
    found = [*specimen_folder().rglob("*.specimen"), *(folder.glob("*.specimen") if folder else ())]
    for path in sorted(set(found)):
        yield Entry(path.stem, "specimen", f"In {path.parent}", path)


def add(
    session: Session, board: Board, entry: Entry, corner: Point, wired: Sequence[Socket] | Wire = (), link: bool = False
) -> Node:
    """Add it with its wires, as one undo step, and select it. A graph is copied in unless it is to be linked."""
    graph = board.graph
    with graph.edit(f"Add {entry.name}"):
        if entry.path is None:
            node = graph.add(entry.name, parent=board.scope)
            if template := node.operator.template:
                graph.configure(node, code=template)
        else:
            node = _add_file(session, board, entry.path, link)
        graph.configure(node, pos=board.free_spot(corner))
        if isinstance(wired, Wire):
            wiring.splice(board, wiring.card_of(board, node), wired)
        else:
            wiring.attach(board, node, wired)
    board.select([node])
    return node


def _add_file(session: Session, board: Board, path: Path, link: bool) -> Node:
    graph, op = board.graph, OPERATOR_FOR.get(path.suffix.lower(), "component")
    other = load(path) if op == "component" else None  # Refuses what is no graph, before anything has changed.
    name = graph.free_name(re.sub(r"\W+", "_", path.stem), board.scope, numbered=False)
    if other and not link:
        node = graph.add(op, name=name, parent=board.scope)
        components.embed(graph, node, other)
        return node
    return graph.add(op, name=name, parent=board.scope, file=session.name_for(path))
