"""Whether a picture tiles, and whether a codestream is in the safe profile."""

import struct

import numpy as np


def seam(picture):
    """How much more the last row or column differs from the first than any other pair of neighbours does."""
    ratios = []
    for lines in (picture, picture.swapaxes(0, 1)):
        steps = np.sqrt(((np.roll(lines, -1, 0) - lines).reshape(len(lines), -1) ** 2).mean(axis=1))
        ratios.append(steps[-1] / steps[:-1].max())
    return max(ratios)


def is_safe_profile(data):
    if data[:4] != b"\xff\x4f\xff\x51" or data[-2:] != b"\xff\xd9":
        return False
    segments, at = {}, 2
    while (marker := data[at : at + 2].hex()) != "ff90":
        (length,) = struct.unpack_from(">H", data, at + 2)
        segments[marker], at = data[at + 4 : at + 2 + length], at + 2 + length
    width, height = struct.unpack_from(">II", segments["ff51"], 2)
    components, depth = struct.unpack_from(">HB", segments["ff51"], 34)
    return (
        width == height
        and components in (3, 4)
        and depth == 7
        and [segments["ff52"][k] for k in (4, 5, 9)] == [0, 5, 1]
    )
