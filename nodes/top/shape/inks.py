"""A palette as a shape field reads it: in linear light, going round, and blurred to every width."""

from collections.abc import Sequence

import numpy as np

from nodegraph.api import Param

ENTRIES = 1024
SIZE = (ENTRIES + 2, 11)  # A column of padding at each end; a row for each blur, from 1 entry wide to all of them.
_SPECTRUM = Param("palette", "palette").coerce("spectrum")


def bake_inks(stops: Sequence[tuple[float, Sequence[float]]]) -> np.ndarray:
    ordered = sorted(stops, key=lambda stop: stop[0])
    colors = np.array([color for _, color in ordered], float)
    rgb = colors[:, :3].clip(0)
    colors[:, :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) * colors[:, 3:]
    centres = (np.arange(ENTRIES) + 0.5) / ENTRIES
    sharp = np.stack([np.interp(centres, [at for at, _ in ordered], channel) for channel in colors.T], axis=-1)
    if stops == _SPECTRUM:  # Its stops only sample this curve, too coarsely for its darkest parts.
        sharp[:, :3] = 0.5 + 0.5 * np.cos(2 * np.pi * (centres[:, None] + (0.10, 0.42, 0.62)))
    # Each box is two of the last, side by side.
    rows, boxed = [np.pad(sharp, ((1, 1), (0, 0)), "edge")], sharp
    for half in 2 ** np.arange(SIZE[1] - 1):
        boxed = (boxed + np.roll(boxed, -half, axis=0)) / 2
        centred = (np.roll(boxed, half, axis=0) + np.roll(boxed, half - 1, axis=0)) / 2
        rows.append(np.pad(centred, ((1, 1), (0, 0)), "wrap"))
    return np.array(rows[::-1], np.float32)
