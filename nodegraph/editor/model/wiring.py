"""Making and breaking wires between sockets. Each function is one undo step."""

from collections.abc import Iterable

from ...graph.node import Node
from ...graph.operators import Port
from ...graph.wiring import upstream
from .board import Board, Wire
from .cards import Card, Socket


def _takes(board: Board, target: Socket, source: Socket) -> bool:
    ports = board.cards[target.node].node.interface.inputs
    port = next((port for port in ports if target.side == "in" and port.name == target.name), None)
    return (port or Port("", "any" if target.side == "param" else target.family)).accepts(source.family)


def fitting(board: Board, start: Socket) -> set[Socket]:
    """The sockets that a wire from this one could end on: of its family, and making no cycle."""
    others = [socket for id, card in board.cards.items() if id != start.node for socket in card.sockets]
    if start.side == "out":
        before = {node.id for node in upstream(board.cards[start.node].node)}
        ends = (end for end in others if end.side == "param" or (end.side == "in" and end.node not in before))
        return {end for end in ends if _takes(board, end, start)}
    after = _downstream(board, start.node) if start.side == "in" else set()
    return {end for end in others if end.side == "out" and end.node not in after and _takes(board, start, end)}


def _downstream(board: Board, start: int) -> set[int]:
    import networkx as nx

    wires = nx.DiGraph((wire.source.node, wire.target.node) for wire in board.wires if wire.kind == "wire")
    return nx.descendants(wires, start) if start in wires else set()


def best(card: Card, among: Iterable[Socket]) -> Socket | None:
    """Where a wire dropped on a card's body goes: the first free socket that fits, or else the first."""
    fits = set(among)
    return min((socket for socket in card.sockets if socket in fits), key=lambda s: bool(s.source), default=None)


def join(board: Board, one: Socket, other: Socket) -> None:
    source, target = (one, other) if one.side == "out" else (other, one)
    name = board.cards[source.node].name
    _set(board, target, f"{name}.{source.name}" if source.index else name)


def cut(board: Board, *targets: Socket) -> None:
    with board.graph.edit("Disconnect"):
        for target in targets:
            _set(board, target, None)


def _set(board: Board, target: Socket, source: str | None) -> None:
    node = board.cards[target.node].node
    if target.side == "param":
        board.graph.set(node, target.name, source)
    elif target.name:
        board.graph.connect(source, node, target.name, target.index)
    else:
        board.graph.connect(source, node, target.index)


def splice_ends(board: Board, card: Card, wire: Wire) -> tuple[Socket, Socket] | None:
    """The input and output by which a card could be put into a wire."""
    if wire.kind != "wire" or card.node.id in (wire.source.node, wire.target.node):
        return None
    entry = next((socket for socket in card.on("in") if _takes(board, socket, wire.source)), None)
    exit = next((socket for socket in card.on("out") if _takes(board, wire.target, socket)), None)
    return (entry, exit) if entry and exit else None


def splice(board: Board, card: Card, wire: Wire) -> None:
    if ends := splice_ends(board, card, wire):
        with board.graph.edit("Insert"):
            join(board, wire.source, ends[0])
            join(board, ends[1], wire.target)


def card_of(board: Board, node: Node) -> Card:
    """A node's card as it is now, in the middle of an edit."""
    board.refresh()
    return board.cards[node.id]


def attach(board: Board, node: Node, sockets: Iterable[Socket]) -> None:
    """Wire a new node to each of these sockets that it has a free place for."""
    for socket in sockets:
        card = card_of(board, node)
        free = {end for end in fitting(board, socket) if end.side != "param" and not end.source}
        if end := best(card, free):
            join(board, socket, end)
