"""Keeps the drawing in step with the board, for just the part in view, and hands the pointer to the gestures."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ...live.probes import Thumbnails
from ..kit import theme, widgets
from ..kit.surface import Surface
from ..model import cards
from ..model.board import Wire
from ..model.cards import Card, Socket
from ..model.geometry import Point, Rect, wire_curve
from ..model.gestures import Gestures
from ..model.pointer import Pointer
from . import paint
from .host import CanvasHost
from .layer import Layer
from .minimap import Minimap

if TYPE_CHECKING:
    from ..app import Editor

MARGIN = 40  # Badges and comments reach this far beyond a card.
GRID = 100


class Canvas:
    def __init__(self, editor: "Editor") -> None:
        self.editor = editor
        self.surface = Surface()
        self.pointer = Pointer()
        self.gestures = Gestures(editor.board, editor.view, CanvasHost(editor))
        drawing = self.surface.drawing
        self._grid, self._world = dpg.add_draw_node(parent=drawing), dpg.add_draw_node(parent=drawing)
        self._frames, self._wires = Layer(self._world, paint.frame), Layer(self._world, paint.wire)
        self._cards, self._chosen = Layer(self._world, paint.card), Layer(self._world, paint.card)
        self._hand = dpg.add_draw_node(parent=self._world)
        self.minimap = Minimap(drawing)
        self._notes = dpg.add_draw_node(parent=drawing)
        self._view_seen, self._scene_seen, self._hand_seen, self._note_seen = (widgets.Watch() for _ in range(4))

    def place(self, area: Rect) -> None:
        self.surface.place(area)

    def world_at_pointer(self) -> Point | None:
        over = Rect.at((0, 0), self.surface.area.size).holds(self.pointer.at)
        return self.editor.view.lens.to_world(self.pointer.at) if over else None

    def frame(self, selection_only: bool = False) -> None:
        board = self.editor.board
        board.refresh()
        self.editor.view.size = self.surface.area.size
        bounds = board.bounds(board.selection if selection_only else ()) or Rect(0, 0, 800, 400)
        self.editor.view.frame(bounds.grown(56), closest=theme.scale * (1.5 if selection_only else 1))

    def rest(self) -> None:
        """Out of sight, it asks the engine for nothing."""
        self.editor.engine.watch("thumbnails", None)
        self._scene_seen.forget()

    def read_input(self) -> None:
        editor = self.editor
        editor.view.size = self.surface.area.size
        if self.gestures.board is not editor.board:
            self.gestures = Gestures(editor.board, editor.view, self.gestures.host)
        self.pointer = pointer = self.surface.read(editor.window.pointer)
        if not self.gestures.busy and self.minimap.steer(pointer, editor.view):
            pointer = replace(pointer, over=False)
        self.gestures.update(pointer)

    def update(self) -> None:
        editor, gestures = self.editor, self.gestures
        board, view, engine = editor.board, editor.view, editor.engine
        if view.glide(editor.window.seconds):
            editor.window.wake(2)
        if self._view_seen.changed(view.lens, view.size):
            zoom = dpg.create_scale_matrix([view.lens.zoom, view.lens.zoom, 1])
            dpg.apply_transform(self._world, dpg.create_translation_matrix(view.lens.offset) * zoom)
            self._draw_grid()
        lifted = gestures.loose.lifted if gestures.loose else None
        scene = (
            board,
            board.revision,
            board.selection,
            board.selected_frame,
            view.lens,
            view.size,
            gestures.hover,
            lifted,
        )
        costs = engine.results.get("costs") if editor.show_costs else None
        if self._scene_seen.changed(*scene, editor.atlas.revision, engine.health, editor.pinned, costs):
            self._draw_scene(lifted, costs or {})
        if self._hand_seen.changed(
            gestures.box, gestures.loose, gestures.hover, paint.detail(view.lens.zoom), board.revision
        ):
            self._draw_hand()
        self.minimap.draw(board, view, settled=not gestures.busy)
        self._draw_notes()

    def _draw_scene(self, lifted: Socket | None, costs: dict[str, float]) -> None:
        editor = self.editor
        board, view, health, atlas = editor.board, editor.view, editor.engine.health, editor.atlas
        detail, area = paint.detail(view.lens.zoom), view.visible.grown(MARGIN)
        near = board.cards_in(area)
        atlas.want([card.node.id for card in board.cards_in(view.visible)], cards.WIDTH * view.goal.zoom)
        editor.engine.watch("thumbnails", Thumbnails(tuple(atlas.wanted), atlas.slot))
        chosen, pinned = {node.id for node in board.selection}, editor.pinned and editor.pinned.id
        layers: tuple[dict[int, tuple[object, ...]], ...] = ({}, {})
        for card in near:
            id, path = card.node.id, card.path
            cost = f"{costs[path]:.2f} ms" if path in costs else ""
            faulty = bool(card.fault) or path in health.errors
            look = paint.Look(
                detail,
                atlas.places.get(id),
                id in chosen,
                faulty,
                path in health.notices,
                path in health.animated,
                id == pinned,
                cost,
            )
            layers[id in chosen][id] = (card, look, editor.thumbnails)
        self._cards.show(layers[0])
        self._chosen.show(layers[1])
        hover = self.gestures.hover
        wires = board.wires_in(area)
        self._wires.show(
            {wire: (wire, curve, detail, wire is hover) for wire, curve in wires if not lifted or wire.target != lifted}
        )
        frames = (frame for frame in board.frames.values() if frame.rect.meets(area))
        self._frames.show({frame.key: (frame, detail, frame.key == board.selected_frame) for frame in frames})

    def _draw_grid(self) -> None:
        lens, (width, height) = self.editor.view.lens, self.editor.view.size
        step = GRID * lens.zoom * 2 ** max(0, math.ceil(math.log2(theme.px(80) / (GRID * lens.zoom))))
        with widgets.inside(self._grid):
            for index in range(math.ceil(width / step)):
                x = round(lens.offset.x % step + index * step)
                dpg.draw_rectangle((x, 0), (x + 1, height), fill=theme.GRID, color=theme.CLEAR)
            for index in range(math.ceil(height / step)):
                y = round(lens.offset.y % step + index * step)
                dpg.draw_rectangle((0, y), (width, y + 1), fill=theme.GRID, color=theme.CLEAR)

    def _draw_hand(self) -> None:
        board, view, gestures = self.editor.board, self.editor.view, self.gestures
        detail = paint.detail(view.lens.zoom)
        with widgets.inside(self._hand):
            if gestures.box:
                paint.box(gestures.box)
            if loose := gestures.loose:
                ends = (board.point(loose.start), loose.end)
                paint.loose_wire(
                    wire_curve(*(ends if loose.start.side == "out" else ends[::-1])), loose.start.family, detail
                )
                for card in board.cards_in(view.visible):
                    for socket in loose.fits.intersection(card.sockets):
                        named = card.rect.grown(MARGIN).holds(loose.end)
                        paint.lit_socket(socket, board.point(socket), detail, named)
            elif isinstance(gestures.hover, Socket) and gestures.hover.node in board.cards:
                paint.lit_socket(gestures.hover, board.point(gestures.hover), detail, named=True)

    def _draw_notes(self) -> None:
        """What is wrong with the card under the pointer; or, on an empty board, how to begin."""
        editor, hover = self.editor, None if self.gestures.busy else self.gestures.hover
        text, color = self._remark(hover) if isinstance(hover, Card) else ("", theme.TEXT)
        if isinstance(hover, Wire):
            text = "Double-click to put a node here"
        if not self._note_seen.changed(text and self.pointer.at, text, not editor.board.cards, editor.view.size):
            return
        with widgets.inside(self._notes):
            if text:
                paint.note(self.pointer.at, text, color, editor.view.size)
            elif not editor.board.cards:
                hints = (
                    ("Press Tab to add a node", 24, theme.MUTED),
                    ("or drop a picture, a shader or a specimen here", 16, theme.FAINT),
                )
                for row, (hint, size, color) in enumerate(hints):
                    at = editor.view.size / 2 + Point(
                        -theme.text_width(hint, theme.px(size)) / 2, theme.px(34 * row - 34)
                    )
                    dpg.draw_text(at.snapped(), hint, size=theme.px(size), color=color)

    def _remark(self, card: Card) -> tuple[str, theme.Color]:
        health = self.editor.engine.health
        if fault := card.fault or str(health.errors.get(card.path, "")):
            return fault, theme.ERROR
        if card.path in health.notices:
            return health.notices[card.path], theme.NOTICE
        return "" if paint.detail(self.editor.view.lens.zoom) else card.name, theme.TEXT
