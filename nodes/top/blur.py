"""A Gaussian blur whose cost hardly depends on its radius: shrink, blur across, blur down, enlarge."""

import math
from collections.abc import Sequence
from typing import Any

from nodegraph.api import Build, Image, Param, Port, Read, fn, operator

_SIGMA_IN_BLOCKS = 2.6  # At least this much blur is left for the small image, so that enlarging it shows no facets.
_SIGMA_IN_PITCHES = 0.78  # The coarsest grid on which a Gaussian does not alias, and the most that three samples span.
_FIRST_SHRINK = 4.4  # Blocks of two pixels have no room for facets, so they serve from this sigma up.


def _lines(node: Build, image: Image, size: Sequence[Any], extend: str, **uniforms: Any) -> Image:
    for direction, sides in (((1, 0), (size[0], image.size[1])), ((0, 1), size)):
        reads = [Read(image, extend=extend)]
        image = node.draw("parts/blur_line.glsl", reads, uniforms | {"direction": direction}, size=sides)
    return image


def _smoothed(node: Build, image: Image, size: Sequence[Any], sigma: Any, extend: str) -> Image:
    """A wide Gaussian is two narrower ones, and what lies between them is smooth enough for a coarser grid."""
    is_split = sigma > 1.6
    each = node.formula(sigma / fn.select(is_split, math.sqrt(2), 1))
    pitch = node.formula(fn.select(is_split, each / _SIGMA_IN_PITCHES, 1))
    margin = is_split * 4
    coarse_size = [node.formula(fn.ceil(side / pitch) + 2 * margin) for side in size]
    coarse = _lines(node, image, coarse_size, extend, sigma=each, pitch=pitch, start=-margin * pitch)
    between = node.select(is_split, [image, coarse])
    return _lines(node, between, size, extend, sigma=each / pitch, pitch=1 / pitch, start=margin)


def gaussian(node: Build, image: Image, sigma: Any) -> Image:
    """Blur an image by a standard deviation in its own pixels, with the node's `extend` beyond its edge."""
    extend = node.key("extend") or "hold"
    sigma = node.formula(fn.clamp(sigma, 0, 2 * fn.max(*image.size)))
    # Blocks of an even side take a quarter of the samples; no block needs more than a driver's limit on loops.
    block = node.formula(fn.clamp(2 * fn.floor(sigma / _SIGMA_IN_BLOCKS / 2), 1 + (sigma >= _FIRST_SHRINK), 4096))
    is_shrunk = block > 1
    # Averaging blocks and enlarging them again is itself a blur, of a known variance.
    left = node.formula(fn.sqrt(sigma**2 - is_shrunk * (block**2 - 1) / 12 - is_shrunk * block**2 / 6) / block)
    # A margin holds what lies beyond the edge, which the small image's own edge could not stand for.
    margin = node.formula(is_shrunk * (1 if extend in ("hold", "zero") else fn.ceil(left * 3.5) + 1))
    size = [node.formula(fn.ceil(side / block) + 2 * margin) for side in image.size]
    grid = {"block": block, "margin": margin}
    shrunk = node.draw("parts/blur_shrink.glsl", [Read(image, extend=extend)], grid, size=size)
    blurred = _smoothed(node, node.select(is_shrunk, [image, shrunk]), size, left, extend)
    return node.draw(
        "parts/blur_enlarge.glsl", [Read(blurred)], grid | {"full": image.size}, size=node.sized(image.size)
    )


@operator(
    "blur",
    category="neighbourhood",
    inputs=[Port("image", help="The picture to soften.")],
    params=[
        Param(
            "radius",
            "float",
            0.03,
            "How far it reaches: three standard deviations.",
            min=0,
            range=(0, 0.3),
            unit="heights",
        ),
        Param("unit", "menu", help="What the radius is measured in.", options=("heights", "pixels")),
    ],
)
def blur(node: Build) -> Image:
    """Gaussian blur. Its cost is nearly the same at any radius."""
    image = node.image()
    return gaussian(node, image, node.param("radius") * fn.select(node.param("unit"), 1, image.size[1]) / 3)
