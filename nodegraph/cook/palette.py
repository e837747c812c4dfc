"""A palette's stops as a row of colours."""

from collections.abc import Sequence

import numpy as np

PALETTE_WIDTH = 1024
Stops = Sequence[tuple[float, Sequence[float]]]


def bake_palette(stops: Stops) -> np.ndarray:
    """Each texel holds the colour at its centre."""
    return colors_at(stops, (np.arange(PALETTE_WIDTH) + 0.5) / PALETTE_WIDTH)[None].astype(np.float32)


def colors_at(stops: Stops, wanted: np.ndarray) -> np.ndarray:
    """A row of RGBA for each place. Colour is mixed by its alpha, so a clear stop tints nothing."""
    ordered = sorted(stops, key=lambda stop: stop[0])
    places, colors = np.array([at for at, _ in ordered]), np.array([color for _, color in ordered])
    weights = np.maximum(colors[:, 3], 1e-6)
    total = np.interp(wanted, places, weights)
    channels = [np.interp(wanted, places, colors[:, channel] * weights) / total for channel in range(3)]
    return np.stack([*channels, np.interp(wanted, places, colors[:, 3])], axis=-1)
