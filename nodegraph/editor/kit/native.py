"""What Dear PyGui has no call for, reached through the GLFW that its Linux build exports."""

import ctypes
import os
import select
import sys
from collections.abc import Callable
from ctypes import POINTER, byref, c_char_p, c_float, c_int, c_void_p
from pathlib import Path

import numpy as np
from dearpygui import _dearpygui

GL_TEXTURE_2D, GL_RGBA, GL_UNSIGNED_BYTE, GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT = 0x0DE1, 0x1908, 0x1401, 0x1000, 0x1001


def has_display() -> bool:
    """Dear PyGui aborts the process when there is none, so ask first."""
    if sys.platform != "linux":
        return True
    try:
        x11 = ctypes.CDLL("libX11.so.6")
    except OSError:
        return False
    x11.XOpenDisplay.restype = c_void_p
    # The connection stays open: an X server resets itself when its last client leaves.
    return bool(x11.XOpenDisplay(None))


def find() -> "Native | None":
    return Native() if sys.platform == "linux" else None


class Native:
    def __init__(self) -> None:
        self._glfw = ctypes.CDLL(_dearpygui.__file__)
        self._x11, self._gl = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libGL.so.1")
        self._glfw.glfwGetCurrentContext.restype = self._glfw.glfwGetX11Display.restype = c_void_p
        self._window = c_void_p(self._glfw.glfwGetCurrentContext())
        self._display = c_void_p(self._glfw.glfwGetX11Display())

    def content_scale(self) -> float:
        across, down = c_float(1), c_float(1)
        self._glfw.glfwGetWindowContentScale(self._window, byref(across), byref(down))
        return across.value

    def clipboard(self) -> str:
        self._glfw.glfwGetClipboardString.restype = c_char_p
        return (self._glfw.glfwGetClipboardString(self._window) or b"").decode(errors="replace")

    def wait_for_input(self, seconds: float) -> bool:
        if not self._x11.XPending(self._display):
            select.select([self._x11.XConnectionNumber(self._display)], [], [], seconds)
        return bool(self._x11.XPending(self._display))

    def on_drop(self, receive: Callable[[Path], object]) -> None:
        @ctypes.CFUNCTYPE(None, c_void_p, c_int, POINTER(c_char_p))
        def dropped(window: int, count: int, paths: list[bytes]) -> None:
            for path in paths[:count]:
                receive(Path(os.fsdecode(path)))

        self._dropped = dropped  # GLFW keeps only a bare pointer to it.
        self._glfw.glfwSetDropCallback(self._window, dropped)

    def texture_named(self, size: tuple[int, int]) -> int | None:
        """The GL name of the texture of that size."""
        for name in filter(self._gl.glIsTexture, range(1, 256)):
            self._gl.glBindTexture(GL_TEXTURE_2D, name)
            width, height = c_int(), c_int()
            self._gl.glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, byref(width))
            self._gl.glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, byref(height))
            if (width.value, height.value) == size:
                return name
        return None

    def upload(self, name: int, x: int, y: int, pixels: np.ndarray) -> None:
        pixels = np.ascontiguousarray(pixels)
        height, width = pixels.shape[:2]
        self._gl.glBindTexture(GL_TEXTURE_2D, name)
        address = c_void_p(pixels.ctypes.data)
        self._gl.glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, GL_RGBA, GL_UNSIGNED_BYTE, address)
