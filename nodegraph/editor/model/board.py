"""One component as the canvas shows it: where everything is, what is selected, and what lies under a point."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...graph import layout
from ...graph.document import Change
from ...graph.node import Node
from .cards import FRAME_HEADER, SIZE, Card, Frame, Socket, read_card, read_frame
from .geometry import Curve, Point, Rect, distance_to_curve, wire_curve

SPACING = Point(220, 160)


@dataclass(frozen=True, eq=False)
class Wire:
    """A `loop` goes to a `param` socket, and a `reference` stands for an expression; both are drawn dashed."""

    kind: Literal["wire", "loop", "reference"]
    source: Socket
    target: Socket


class Board:
    def __init__(self, scope: Node) -> None:
        self.graph, self.scope = scope.graph, scope
        self.cards: dict[int, Card] = {}
        self.wires: list[Wire] = []
        self.curves: list[Curve] = []
        self.frames: dict[str, Frame] = {}
        self.selection: list[Node] = []  # In the order chosen.
        self.selected_frame = ""
        self.revision = 0
        self._placed: dict[int, Point] = {}  # Nodes with no `pos` stay where they were first shown.
        self._touched: set[str] | None = None  # None: anything may have changed.
        self.graph.listeners.append(self._note)
        self.refresh()

    # Following the graph

    def _note(self, change: Change) -> None:
        if self._touched is None or not self.scope.exists:
            self._touched = None
            return
        depth = len(self.scope.keys)
        if change.path[: depth + 1] == (*self.scope.keys, "nodes") and len(change.path) > depth + 2:
            self._touched.add(change.path[depth + 1])
        elif "exposed" not in change.path:
            self._touched = None

    def refresh(self) -> None:
        """Catch up with the graph. A changed number or a move reads only that node again."""
        touched, self._touched = self._touched, set()
        if touched is None:
            return self._read_all()
        moves = {}
        for node in filter(None, map(self.scope.child, touched)):
            old, new = self.cards[node.id], read_card(node, self.place_of(node))
            if new != replace(old, rect=new.rect):
                return self._read_all()
            if new.rect != old.rect:
                moves[node.id] = new.rect.start
        if moves:
            self.preview(moves)

    def _read_all(self) -> None:
        nodes = self.scope.children.values()
        self._place([node for node in nodes if "pos" not in node.table and node.id not in self._placed])
        cards = (read_card(node, self.place_of(node)) for node in nodes)
        # An unchanged card keeps its identity, which makes it quick to tell that it needs no redrawing.
        self.cards = {c.node.id: old if (old := self.cards.get(c.node.id, c)) == c else c for c in cards}
        self.frames = {key: read_frame(key, table) for key, table in self.scope.table.get("frames", {}).items()}
        self.selection = [node for node in self.selection if node.id in self.cards]
        self.selected_frame *= self.selected_frame in self.frames
        self.wires = list(self._read_wires())
        self.curves = [self.curve(wire) for wire in self.wires]
        self.output = next((card.node for card in self.cards.values() if card.op == "out"), None)
        self._ids = list(self.cards)
        self._rows = {id: row for row, id in enumerate(self._ids)}
        self._card_bounds = np.array([card.rect for card in self.cards.values()]).reshape(-1, 4)
        self._wire_bounds = np.array([Rect.around(curve) for curve in self.curves]).reshape(-1, 4)
        self.revision += 1

    def _read_wires(self) -> Iterator[Wire]:
        by_name = {card.name: card for card in self.cards.values()}
        for card in self.cards.values():
            drawn = set()
            for socket in card.sockets:
                name, _, port = socket.source.partition(".")
                outputs = by_name[name].on("out") if name in by_name else []
                if source := next((out for out in outputs if port in ("", out.name, str(out.index))), None):
                    yield Wire("wire" if socket.side == "in" else "loop", source, socket)
                    drawn |= {source.node} if socket.side == "param" else set()
            for used in card.uses - drawn:
                ends = (
                    Socket(id, "param", "", self.cards[used].family, Point(SIZE.x / 2, 0))
                    for id in (used, card.node.id)
                )
                yield Wire("reference", *ends)

    def _place(self, nodes: list[Node]) -> None:
        if not nodes:
            return
        siblings = self.scope.children.values()
        taken = [Rect.at(self.place_of(n), SIZE) for n in siblings if "pos" in n.table or n.id in self._placed]
        places = layout.tidy(siblings)
        for node in nodes:
            self._placed[node.id] = corner = _clear_of(taken, Point(*places[node]))
            taken += [Rect.at(corner, SIZE)] * bool(taken)  # A whole layout needs no checking against itself.

    def place_of(self, node: Node) -> Point:
        return Point(*node.table["pos"]) if "pos" in node.table else self._placed.get(node.id, Point(0, 0))

    def preview(self, corners: Mapping[int, Point]) -> None:
        """Show cards elsewhere, with no change to the graph."""
        for id, corner in corners.items():
            self.cards[id] = card = replace(self.cards[id], rect=Rect.at(corner, self.cards[id].rect.size))
            self._card_bounds[self._rows[id]] = card.rect
        for row, wire in enumerate(self.wires):
            if wire.source.node in corners or wire.target.node in corners:
                self.curves[row] = self.curve(wire)
                self._wire_bounds[row] = Rect.around(self.curves[row])
        self.revision += 1

    def forget_previews(self) -> None:
        self._touched = None

    # Selection

    @property
    def active(self) -> Node | None:
        return self.selection[-1] if self.selection else None

    def select(self, nodes: Iterable[Node], frame: str = "") -> None:
        self.selection, self.selected_frame = list(dict.fromkeys(nodes)), frame

    # Geometry

    def point(self, socket: Socket) -> Point:
        return self.cards[socket.node].rect.start + socket.offset

    def curve(self, wire: Wire) -> Curve:
        start, end = self.point(wire.source), self.point(wire.target)
        if wire.kind == "wire":
            return wire_curve(start, end)
        if wire.kind == "reference":
            foot = start._replace(y=self.cards[wire.source.node].rect.bottom)
            leaving = (foot, foot + Point(0, 60)) if foot.y + 20 < end.y else (start, start - Point(0, 60))
            return *leaving, end - Point(0, 60), end
        low = max(self.cards[wire.source.node].rect.bottom, end.y) + 110
        return start, Point(start.x + 110, low), Point(end.x, low), end

    def bounds(self, nodes: Iterable[Node] = ()) -> Rect | None:
        """Around these nodes or, given none, around everything."""
        rects = [self.cards[node.id].rect for node in nodes]
        if not rects and self.cards:
            low, high = self._card_bounds.min(axis=0).tolist(), self._card_bounds.max(axis=0).tolist()
            rects = [Rect(*low[:2], *high[2:]), *(frame.rect for frame in self.frames.values())]
        return Rect.union(rects) if rects else None

    def cards_in(self, area: Rect) -> list[Card]:
        return [self.cards[self._ids[row]] for row in _meeting(self._card_bounds, area)]

    def wires_in(self, area: Rect) -> list[tuple[Wire, Curve]]:
        return [(self.wires[row], self.curves[row]) for row in _meeting(self._wire_bounds, area.grown(2))]

    def free_spot(self, corner: Point) -> Point:
        """The nearest place, to the right or below, where a new card overlaps none."""
        corner, taken = corner.snapped(10), [card.rect for card in self.cards.values()]
        beside = [Point(card.rect.left + SPACING.x, corner.y) for card in self.cards_in(Rect.at(corner, SIZE).grown(9))]
        return min((_clear_of(taken, start) for start in (corner, *beside)), key=lambda spot: math.dist(spot, corner))

    def socket_at(self, point: Point, reach: float) -> Socket | None:
        near = [socket for card in self.cards_in(Rect(*point, *point).grown(reach)) for socket in card.sockets]
        nearest = min(near, key=lambda socket: math.dist(self.point(socket), point), default=None)
        return nearest if nearest and math.dist(self.point(nearest), point) <= reach else None

    def card_at(self, point: Point) -> Card | None:
        """Selected cards are drawn over the rest."""
        return max(
            self.cards_in(Rect(*point, *point))[::-1], key=lambda card: card.node in self.selection, default=None
        )

    def wire_at(self, point: Point, reach: float) -> Wire | None:
        near = self.wires_in(Rect(*point, *point).grown(reach))
        distances = {wire: distance_to_curve(point, curve) for wire, curve in near if wire.kind != "reference"}
        return min((wire for wire in distances if distances[wire] <= reach), key=distances.__getitem__, default=None)

    def frame_at(self, point: Point, reach: float) -> Frame | None:
        """A frame is held by its title, or by its lower right corner."""
        for frame in reversed(self.frames.values()):
            title = frame.rect._replace(bottom=frame.rect.top + FRAME_HEADER)
            if title.holds(point) or math.dist(point, frame.rect.end) < 2 * reach:
                return frame
        return None


def _meeting(bounds: np.ndarray, area: Rect) -> list[int]:
    left, top, right, bottom = bounds.T
    return np.flatnonzero(
        (left <= area.right) & (right >= area.left) & (top <= area.bottom) & (bottom >= area.top)
    ).tolist()


def _clear_of(taken: list[Rect], corner: Point) -> Point:
    """The first place at or below the corner where a card overlaps nothing."""
    column = [rect for rect in taken if rect.left - 10 < corner.x + SIZE.x and corner.x < rect.right + 10]
    for rect in sorted(column, key=lambda rect: rect.top):
        if rect.grown(10).meets(Rect.at(corner, SIZE)):
            corner = Point(corner.x, rect.bottom + SPACING.y - SIZE.y)
    return corner
