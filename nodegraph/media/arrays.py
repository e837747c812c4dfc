"""Pictures as NumPy arrays. It loads no codec."""

from typing import Any

import numpy as np

DTYPES = {8: "uint8", 16: "uint16", 32: "float32"}  # By bits a sample.


def white(dtype: Any) -> int:
    """The value that stands for 1: unsigned integers span their whole range."""
    return np.iinfo(dtype).max if np.dtype(dtype).kind == "u" else 1


def as_rgba(pixels: np.ndarray) -> np.ndarray:
    """Widen grey, grey with alpha, or RGB to four channels of the same type."""
    pixels = np.atleast_3d(pixels)
    height, width, channels = pixels.shape
    if channels >= 4:
        return pixels[..., :4]
    rgba = np.empty((height, width, 4), pixels.dtype)
    for channel in range(3):  # One at a time is several times faster than all three.
        rgba[..., channel] = pixels[..., channel if channels == 3 else 0]
    rgba[..., 3] = pixels[..., 1] if channels == 2 else white(pixels.dtype)
    return rgba
