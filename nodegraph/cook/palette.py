"""A palette's stops as a row of colours."""

from collections.abc import Sequence

import numpy as np

PALETTE_WIDTH = 1024


def bake_palette(stops: Sequence[tuple[float, Sequence[float]]]) -> np.ndarray:
    """Each texel holds the colour at its centre. Colour is mixed by its alpha, so a clear stop tints nothing."""
    ordered = sorted(stops, key=lambda stop: stop[0])
    places, colors = np.array([at for at, _ in ordered]), np.array([color for _, color in ordered])
    centres = (np.arange(PALETTE_WIDTH) + 0.5) / PALETTE_WIDTH
    weights = np.maximum(colors[:, 3], 1e-6)
    total = np.interp(centres, places, weights)
    channels = [np.interp(centres, places, colors[:, channel] * weights) / total for channel in range(3)]
    return np.stack([*channels, np.interp(centres, places, colors[:, 3])], axis=-1)[None].astype(np.float32)
