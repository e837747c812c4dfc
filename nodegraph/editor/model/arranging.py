"""Edits to where things are on the board. Each function is one undo step."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

from ...graph import components, layout
from ...graph.node import Node
from .board import SPACING, Board
from .cards import FRAME_HEADER, SIZE
from .geometry import Point, Rect


def move(board: Board, corners: Mapping[Node, Point], label: str = "Move") -> None:
    with board.graph.edit(label):
        for node, corner in corners.items():
            board.graph.configure(node, pos=corner.snapped())


def align(board: Board, axis: int) -> None:
    """Line the selection up in a row (axis 0) or a column (1), in its present order, with none overlapping."""
    places = {node: board.place_of(node) for node in board.selection}
    level = round(fmean(place[1 - axis] for place in places.values()), -1)
    reached = -float("inf")
    for node in sorted(places, key=lambda node: places[node][axis]):
        reached = max(places[node][axis], reached + SPACING[axis])
        places[node] = Point(level, reached) if axis else Point(reached, level)
    move(board, places, "Align")


def tidy(board: Board) -> None:
    """Lay out the selection, or everything if fewer than two nodes are selected."""
    nodes = board.selection if len(board.selection) > 1 else list(board.scope.children.values())
    if bounds := board.bounds(nodes):
        move(board, {node: bounds.start + place for node, place in layout.tidy(nodes).items()}, "Tidy")


def paste(board: Board, text: str, corner: Point | None = None, like: list[Node] | None = None) -> None:
    """Paste with the top left at a corner, or else below the originals that the copies are `like`."""
    originals = [board.place_of(node) for node in like or ()]
    with board.graph.edit("Duplicate" if like else "Paste"):
        nodes = components.paste(board.graph, text, board.scope)
        if not nodes:
            return
        written = [Point(*node.table["pos"]) for node in nodes if "pos" in node.table]
        if not (places := originals or written * (len(written) == len(nodes))):
            laid = layout.tidy(nodes)
            places = [Point(*laid[node]) for node in nodes]
        start = Rect.around(places).start
        shift = (corner or start).snapped(10) - start
        while any(board.cards_in(Rect.at(place + shift, SIZE)) for place in places):
            shift += Point(0, SPACING.y)
        move(board, {node: place + shift for node, place in zip(nodes, places, strict=True)})
    board.select(nodes)


def group(board: Board) -> None:
    with board.graph.edit("Group"):
        move(board, {node: board.place_of(node) for node in board.selection})
        board.select([components.group(board.graph, board.selection)])


def ungroup(board: Board) -> None:
    with board.graph.edit("Ungroup"):
        chosen = [node for node in board.selection if node.op == "component"]
        board.select([inner for node in chosen for inner in components.ungroup(board.graph, node)])


def add_frame(board: Board, title: str, corner: Point) -> None:
    """Around the selection, or at a corner."""
    around = board.bounds(board.selection) if board.selection else None
    rect = around.grown(24)._replace(top=around.top - 16 - FRAME_HEADER) if around else Rect.at(corner, (420, 220))
    key = next(key for serial in range(1, len(board.frames) + 2) if (key := f"frame{serial}") not in board.frames)
    set_frame(board, key, title=title, pos=rect.start.snapped(), size=rect.size.snapped())
    board.select([], frame=key)


def set_frame(board: Board, key: str, **values: Any) -> None:
    with board.graph.edit("Comment frame"):
        keys = (*board.scope.keys, "frames", key)
        board.graph.change(keys, (board.graph.at(keys) or {}) | values)


def delete(board: Board) -> None:
    with board.graph.edit("Delete"):
        board.graph.remove(*board.selection, heal=True)
        if board.selected_frame:
            board.graph.change((*board.scope.keys, "frames", board.selected_frame))
