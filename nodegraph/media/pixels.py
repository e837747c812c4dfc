"""A decoded frame as textures, with the matrix that makes them an RGB picture.

The conversion is left to a shader, which fuses with whatever reads the picture. FFmpeg's quick conversion to RGB is
out by up to three 8-bit steps, and its exact one costs more than decoding.
"""

from dataclasses import dataclass, replace

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc, VideoReformatter

# The weights of red and blue in luma, by FFmpeg's number for the matrix.
_BT709, _BT601, _BT2020 = (0.2126, 0.0722), (0.299, 0.114), (0.2627, 0.0593)
_WEIGHTS = {1: _BT709, 4: (0.30, 0.11), 5: _BT601, 6: _BT601, 7: (0.212, 0.087), 9: _BT2020, 10: _BT2020}


@dataclass(frozen=True)
class Pixels:
    """Either luma and two-channel chroma, or one four-channel plane. The top row is first."""

    planes: tuple[np.ndarray, ...]
    to_rgba: np.ndarray  # 4 x 5: from a texel's four channels and 1, to colour and alpha
    premultiplied: bool = False

    @staticmethod
    def rgba(pixels: np.ndarray, premultiplied: bool = False) -> "Pixels":
        return Pixels((pixels,), np.eye(4, 5), premultiplied)

    def turned(self, a: int, b: int, c: int, d: int) -> "Pixels":
        """Show what is at (x, y) at (a x + c y, b x + d y), as a clip's display matrix asks.

        Rows are laid out in memory from the bottom, as a texture takes them, so that the engine has none to copy.
        """

        def turn(plane: np.ndarray) -> np.ndarray:
            texels = plane.view(f"u{plane.shape[2] * plane.itemsize}")[..., 0]  # whole ones move several times faster
            shown = texels.T[::b, ::c] if b else texels[::d, ::a]
            return np.ascontiguousarray(shown[::-1])[..., None].view(plane.dtype)[::-1]

        return replace(self, planes=tuple(map(turn, self.planes)))


def pixels_of(frame: av.VideoFrame, reformatter: VideoReformatter) -> Pixels:
    layout = frame.format
    deep = max(component.bits for component in layout.components) > 8
    dtype = np.dtype(np.uint16 if deep else np.uint8)
    if frame.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67):  # HDR, as phones record it
        frame = reformatter.reformat(
            frame, format="rgba64le", dst_color_trc=ColorTrc.BT709, dst_color_primaries=ColorPrimaries.BT709
        )
        return Pixels.rgba(_plane(frame, 0, np.dtype(np.uint16), 4))
    if layout.is_rgb or layout.has_palette or len(layout.components) < 3:
        frame = reformatter.reformat(frame, format="rgba64le" if deep else "rgba", threads=1)
        return Pixels.rgba(_plane(frame, 0, dtype, 4))

    full = frame.color_range == ColorRange.JPEG or layout.name.startswith("yuvj")
    matrix = _yuv_matrix(frame, full, dtype)
    if len(layout.components) == 4:
        name, matrix = "ayuv64le" if deep else "ayuv", matrix[:, [3, 0, 1, 2, 4]]
    elif layout.chroma_height(2) == 1:
        name = "p016le" if deep else "nv12"
    else:
        name = "p416le" if deep else "nv24"
    levels = ColorRange.JPEG if full else ColorRange.MPEG
    frame = reformatter.reformat(frame, format=name, src_color_range=levels, dst_color_range=levels, threads=1)
    if len(frame.planes) == 1:
        return Pixels((_plane(frame, 0, dtype, 4),), matrix)
    return Pixels((_plane(frame, 0, dtype, 1), _plane(frame, 1, dtype, 2)), matrix)


def _plane(frame: av.VideoFrame, index: int, dtype: np.dtype, channels: int) -> np.ndarray:
    plane = frame.planes[index]
    rows = np.frombuffer(memoryview(plane), dtype).reshape(plane.height, -1)
    return rows[:, : plane.width * channels].reshape(plane.height, plane.width, channels)


def _yuv_matrix(frame: av.VideoFrame, full: bool, dtype: np.dtype) -> np.ndarray:
    # A clip that does not say is taken as players take it: by its size.
    red, blue = _WEIGHTS.get(frame.colorspace, _BT709 if frame.width >= 1280 or frame.height > 576 else _BT601)
    green = 1 - red - blue
    from_differences = np.array(
        [[1, 0, 2 - 2 * red], [1, blue * (2 * blue - 2) / green, red * (2 * red - 2) / green], [1, 2 - 2 * blue, 0]]
    )
    steps = 255 if dtype.itemsize == 1 else 65535 / 256  # 8-bit steps in a texel of 1
    spans, zeros = np.array([255, 255, 255] if full else [219, 224, 224]), np.array([0 if full else 16, 128, 128])
    matrix = np.eye(4, 5)
    matrix[:3, :3], matrix[:3, 4] = from_differences * steps / spans, from_differences @ (-zeros / spans)
    return matrix
