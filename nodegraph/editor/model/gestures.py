"""What the mouse does to a board.

A gesture is a generator that is sent the pointer on each frame until its button is let go. It changes the graph
only then, so that one drag is one undo step and Escape leaves no trace.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Protocol

from . import arranging, wiring
from .board import Board, Wire
from .cards import FRAME_HEADER, Card, Frame, Socket
from .geometry import Point, Rect
from .pointer import CLICK_SLACK, Button, Pointer
from .view import View

ZOOM_PER_NOTCH = 1.2
GRID = 10
Hit = Socket | Card | Frame | Wire | None
Gesture = Generator[None, Pointer, None]


class Host(Protocol):
    """What gestures ask of the window."""

    def search(self, at: Point, wired: Socket | Wire | None) -> None: ...
    def open(self, hit: Card | Frame) -> None: ...
    def menu(self, hit: Hit) -> None: ...


@dataclass(frozen=True)
class Loose:
    """A wire in the hand."""

    start: Socket
    end: Point
    fits: frozenset[Socket]
    lifted: Socket | None  # The input that it was pulled from.


class Gestures:
    def __init__(self, board: Board, view: View, host: Host) -> None:
        self.board, self.view, self.host = board, view, host
        self.hover: Hit = None
        self.box: Rect | None = None
        self.loose: Loose | None = None
        self._gesture: Gesture | None = None

    @property
    def busy(self) -> bool:
        return self._gesture is not None

    def update(self, pointer: Pointer) -> None:
        if pointer.wheel:
            self.view.zoom_about(pointer.at, ZOOM_PER_NOTCH**pointer.wheel)
        if self._gesture is None:
            self.hover = self._hit(self._world(pointer)) if pointer.over else None
            if pointer.over and pointer.pressed is not None:
                self._gesture = self._begin(pointer)
                self._resume(None)
        else:
            self._resume(pointer)

    def cancel(self) -> None:
        if self._gesture:
            self._gesture = self.hover = self.box = self.loose = None
            self.board.forget_previews()

    def _resume(self, pointer: Pointer | None) -> None:
        assert self._gesture
        try:
            self._gesture.send(pointer)  # type: ignore[arg-type]
        except StopIteration:
            self._gesture = self.box = self.loose = None
        except BaseException:
            self.cancel()
            raise

    def _world(self, pointer: Pointer) -> Point:
        return self.view.lens.to_world(pointer.at)

    @property
    def _reach(self) -> float:
        return min(max(10, 8 / self.view.lens.zoom), 24)

    def _hit(self, at: Point) -> Hit:
        board, reach = self.board, self._reach
        return (
            board.socket_at(at, reach) or board.card_at(at) or board.wire_at(at, reach / 2) or board.frame_at(at, reach)
        )

    def _begin(self, press: Pointer) -> Gesture:
        hit = self.hover
        if press.pressed is not Button.LEFT or press.alt:
            yield from self._pan(press, hit)
        elif isinstance(hit, Socket):
            yield from self._wire(press, hit)
        elif press.double and isinstance(hit, Card | Frame):
            self.host.open(hit)
        elif press.double and not isinstance(hit, Card | Frame):
            while (yield).down:
                pass
            self.host.search(self._world(press), hit)
        elif isinstance(hit, Card):
            yield from self._drag_cards(press, hit)
        elif isinstance(hit, Frame):
            yield from self._drag_frame(press, hit)
        else:
            yield from self._select_box(press)

    def _pan(self, press: Pointer, hit: Hit) -> Gesture:
        pointer, travelled = press, 0.0
        while pointer.down:
            before, pointer = pointer, (yield)
            self.view.pan(pointer.at - before.at)
            travelled += math.dist(pointer.at, before.at)
        if press.pressed is Button.RIGHT and travelled < CLICK_SLACK:
            if isinstance(hit, Card) and hit.node not in self.board.selection:
                self.board.select([hit.node])
            elif isinstance(hit, Frame):
                self.board.select([], frame=hit.key)
            self.host.menu(hit)

    def _select_box(self, press: Pointer) -> Gesture:
        kept = self.board.selection if press.shift or press.ctrl else []
        start, pointer = self._world(press), press
        while pointer.down:
            pointer = yield
            self.box = Rect.around([start, self._world(pointer)])
            self.board.select([*kept, *(card.node for card in self.board.cards_in(self.box))])

    def _drag_cards(self, press: Pointer, card: Card) -> Gesture:
        board, adding = self.board, press.shift or press.ctrl
        was_selected, others = card.node in board.selection, [n for n in board.selection if n != card.node]
        board.select([*others, card.node] if adding or was_selected else [card.node])
        starts = {node: board.place_of(node) for node in board.selection}
        wired = any(card.node.id in (w.source.node, w.target.node) for w in board.wires if w.kind == "wire")
        grip, pointer, shift = self._world(press), press, None
        while pointer.down:
            pointer = yield
            if shift is not None or math.dist(pointer.at, press.at) >= CLICK_SLACK:
                shift = (card.rect.start + self._world(pointer) - grip).snapped(GRID) - card.rect.start
                board.preview({node.id: start + shift for node, start in starts.items()})
                self.hover = self._wire_under(board.cards[card.node.id]) if len(starts) == 1 and not wired else None
        if shift is None:
            board.select([card.node] if not adding else others if was_selected else board.selection)
            return
        with board.graph.edit("Insert" if self.hover else "Move"):
            arranging.move(board, {node: start + shift for node, start in starts.items()})
            if isinstance(self.hover, Wire):
                wiring.splice(board, card, self.hover)

    def _wire_under(self, card: Card) -> Wire | None:
        wire = self.board.wire_at(card.picture.center, card.rect.size.y / 2)
        return wire if wire and wiring.splice_ends(self.board, card, wire) else None

    def _drag_frame(self, press: Pointer, frame: Frame) -> Gesture:
        board, grip, pointer = self.board, self._world(press), press
        board.select([], frame=frame.key)
        resizing = grip.y > frame.rect.top + FRAME_HEADER
        held = [] if resizing else [card for card in board.cards_in(frame.rect) if frame.rect.holds(card.rect.center)]
        rect, shift = frame.rect, Point(0, 0)
        while pointer.down:
            pointer = yield
            shift = (self._world(pointer) - grip).snapped(GRID)
            size = Point(*(max(side, 80) for side in frame.rect.size + shift))
            rect = Rect.at(frame.rect.start, size) if resizing else Rect.at(frame.rect.start + shift, frame.rect.size)
            board.frames[frame.key] = replace(frame, rect=rect)
            board.preview({card.node.id: card.rect.start + shift for card in held})
        if rect != frame.rect:
            with board.graph.edit("Move"):
                arranging.set_frame(board, frame.key, pos=rect.start.snapped(), size=rect.size.snapped())
                arranging.move(board, {card.node: card.rect.start + shift for card in held})

    def _wire(self, press: Pointer, socket: Socket) -> Gesture:
        """From a free socket, a new wire. From a wired input, the loose end of the wire that was there."""
        board, pointer, end = self.board, press, None
        old = next((wire for wire in board.wires if wire.target == socket), None)
        start, lifted = (old.source, socket) if old else (socket, None)
        fits = frozenset(wiring.fitting(board, start))
        while pointer.down:
            pointer = yield
            at = self._world(pointer)
            card, near = board.card_at(at), board.socket_at(at, self._reach * 1.5)
            self.hover = end = near if near in fits else card and wiring.best(card, fits)
            self.loose = Loose(start, board.point(end) if end else at, fits, lifted)
        if end == socket or math.dist(pointer.at, press.at) < CLICK_SLACK:
            return
        with board.graph.edit("Connect" if end else "Disconnect"):
            if end:
                wiring.join(board, start, end)
            if lifted:
                wiring.cut(board, lifted)
        on_canvas = Rect.at((0, 0), self.view.size).holds(pointer.at)
        if not (end or lifted or card or near) and on_canvas:
            self.host.search(at, start)
