"""A long-lived texture that pictures are written into.

Dear PyGui's changeable textures are float32 and are uploaded whole on every frame. Where we can find a static
texture's GL name, we write bytes into it ourselves, and only what changed.
"""

import dearpygui.dearpygui as dpg
import numpy as np

from ..model.geometry import Rect
from .native import Native


class Sheet:
    def __init__(self, size: tuple[int, int], native: Native | None) -> None:
        """No two sheets may have one size: that is how their GL names are told apart."""
        self.size, self._native = size, native
        self._floats = np.zeros((size[1], size[0], 4), np.float32)
        self._name: int | None = None
        registry = dpg.add_texture_registry()
        if native:
            self.texture = dpg.add_static_texture(*size, self._floats.ravel(), parent=registry)
            dpg.render_dearpygui_frame()
            self._name = native.texture_named(size)
        if self._name is None:
            self.texture = dpg.add_raw_texture(*size, self._floats, format=dpg.mvFormat_Float_rgba, parent=registry)

    def write(self, pixels: np.ndarray, x: int = 0, y: int = 0) -> None:
        """Copy in RGBA bytes, top row first."""
        if self._native and self._name:
            self._native.upload(self._name, x, y, pixels)
        else:
            height, width = pixels.shape[:2]
            np.multiply(pixels, np.float32(1 / 255), out=self._floats[y : y + height, x : x + width])

    def corners(self, area: Rect) -> dict[str, tuple[float, float]]:
        """The arguments that make an image show that area."""
        width, height = self.size
        return {"uv_min": (area.left / width, area.top / height), "uv_max": (area.right / width, area.bottom / height)}
