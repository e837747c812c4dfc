"""Drawings that are kept from frame to frame, and made again only when what they show has changed."""

from collections.abc import Callable, Mapping
from typing import Any

import dearpygui.dearpygui as dpg


class Layer:
    def __init__(self, parent: int, draw: Callable[..., None]) -> None:
        self._item, self._draw = dpg.add_draw_node(parent=parent), draw
        self._drawn: dict[Any, tuple[tuple[Any, ...], int]] = {}

    def __len__(self) -> int:
        return len(self._drawn)

    def show(self, wanted: Mapping[Any, tuple[Any, ...]]) -> None:
        """Show just these things: for each, the arguments to draw it with."""
        for key, (arguments, item) in list(self._drawn.items()):
            if wanted.get(key) != arguments:
                dpg.delete_item(item)
                del self._drawn[key]
        for key, arguments in wanted.items():
            if key not in self._drawn:
                with dpg.draw_node(parent=self._item) as item:
                    self._draw(*arguments)
                self._drawn[key] = arguments, item
