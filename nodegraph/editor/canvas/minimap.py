"""The whole board in a corner, while some of it is out of view. Press on it to go there."""

import dearpygui.dearpygui as dpg

from ..kit import theme, widgets
from ..kit.theme import px
from ..model.board import Board
from ..model.geometry import Point, Rect
from ..model.pointer import Button, Pointer
from ..model.view import View
from .paint import color_of

SIZE = Point(168, 104)
CELL = 4  # Cards that fall in one cell of this many pixels are drawn once, so a large board costs no more.


class Minimap:
    def __init__(self, parent: int) -> None:
        self._item = dpg.add_draw_node(parent=parent)
        self._cards, self._outline = (dpg.add_draw_node(parent=self._item) for _ in range(2))
        self.area: Rect | None = None
        self._bounds: Rect | None = None
        self._map = self._box = Rect(0, 0, 1, 1)
        self._held = False
        self._board_seen, self._view_seen = widgets.Watch(), widgets.Watch()

    def steer(self, pointer: Pointer, view: View) -> bool:
        """Say whether the pointer is ours."""
        over = bool(self.area and pointer.over and self.area.holds(pointer.at))
        self._held = Button.LEFT in pointer.down and (self._held or (over and pointer.pressed is Button.LEFT))
        if self._held and self._bounds:
            view.center_on(self._bounds.start + (pointer.at - self._map.start) / self._scale, view.goal.zoom)
        return over or self._held

    def draw(self, board: Board, view: View, settled: bool) -> None:
        """While cards are being dragged the board is not `settled`, and their old places will do."""
        if settled and self._board_seen.changed(board, board.revision, view.size):
            self._draw_cards(board, view)
        if self._view_seen.changed(view.lens, view.size, self._bounds):
            visible = view.visible
            needed = self._bounds and (self._held or Rect.union([visible, self._bounds]) != visible)
            self.area = self._box if needed else None
            dpg.configure_item(self._item, show=bool(needed))
            if needed:
                box = self._box
                corners = (self._to_map(corner) for corner in (visible.start, visible.end))
                held = [(min(max(x, box.left), box.right), min(max(y, box.top), box.bottom)) for x, y in corners]
                with widgets.inside(self._outline):
                    dpg.draw_rectangle(*held, color=(*theme.TEXT, 150))

    @property
    def _scale(self) -> float:
        return self._map.size.x / self._bounds.size.x if self._bounds else 1

    def _to_map(self, world: Point) -> Point:
        assert self._bounds
        return self._map.start + (world - self._bounds.start) * self._scale

    def _draw_cards(self, board: Board, view: View) -> None:
        self._bounds, size = board.bounds(), SIZE * theme.scale
        self._box = Rect.at(view.size - size - (px(12), px(12)), size)
        if not self._bounds:
            return
        self._map = self._box.grown(-px(8)).fitted(self._bounds.size)
        cells = {self._to_map(card.rect.start).snapped(px(CELL)): card for card in board.cards.values()}
        with widgets.inside(self._cards):
            dpg.draw_rectangle(self._box.start, self._box.end, fill=theme.BAR, color=theme.RAISED, rounding=px(5))
            for card in cells.values():
                cell = self._to_map(card.rect.start).snapped()
                extent = Point(*(max(side * self._scale, px(2)) for side in card.rect.size)).snapped()
                dpg.draw_rectangle(
                    cell, cell + extent, fill=theme.mix(color_of(card.family), theme.BAR, 0.5), color=theme.CLEAR
                )
