"""Between channels and images."""

import numpy as np

from nodegraph.api import Build, Channels, Image, Param, Port, Read, Samples, fn

from .common import INPUT, chop, one_each, wired

_BLOCK = 16
_MEASURES = ("mean", "r", "g", "b", "a", "min", "max", "x", "y")


@chop("analyze", inputs=[Port("image", "top", "The picture to measure.")])
def analyze(node: Build) -> Channels:
    """An image's luminance as mean, min and max; its mean r, g, b and a; and the centre of its light, x and y."""
    image = node.image()
    # The GPU sums blocks of pixels, so that little is read back.
    size = [fn.ceil(side / _BLOCK) for side in image.size]
    blocks = node.draw_all(
        "parts/measure.glsl", [Read(image, "nearest")], {"block": _BLOCK}, size=size, format="rgba32f"
    )
    return node.call(_measure, *blocks, returns=Channels())


def _measure(colors: np.ndarray, extremes: np.ndarray, moments: np.ndarray) -> Samples:
    count = extremes[..., 2].sum(dtype=float)
    x, y, weight, light = moments.sum(axis=(0, 1), dtype=float)
    center = (x / weight, y / weight) if weight else (0.5, 0.5)
    means = colors.sum(axis=(0, 1), dtype=float) / count
    return one_each(_MEASURES, [light / count, *means, extremes[..., 0].min(), extremes[..., 1].max(), *center])


@chop(
    "to_image",
    inputs=INPUT,
    outputs=[Port("out")],
    params=[
        Param(
            "layout",
            "menu",
            "rows",
            "A grey row a channel, from the bottom; or four channels a row.",
            options=("rows", "rgba"),
        )
    ],
)
def to_image(node: Build) -> Image:
    """Channels as a float image with a column for each sample, for a shader to read."""
    return node.upload(node.call(_picture, wired(node), node.param("layout")), "rgba32f")


def _picture(samples: Samples, as_colors: float) -> np.ndarray:
    values = samples.values if samples.values.size else np.zeros((1, 1))
    if not as_colors:
        return values[::-1].astype(np.float32)
    rows = np.zeros((-(-len(values) // 4) * 4, values.shape[1]), np.float32)
    rows[3::4] = 1
    rows[: len(values)] = values
    return rows.reshape(-1, 4, rows.shape[1]).swapaxes(1, 2)[::-1]
