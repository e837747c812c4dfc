"""Operators that spread each pixel far, and take several small passes to do it cheaply."""

import math
from typing import Any

from nodegraph.api import Build, Expr, Image, Param, Port, Read, fn, operator

from .blur import gaussian

CHANNELS = ("luminance", "red", "green", "blue", "alpha", "average", "maximum")


@operator(
    "bloom",
    category="neighbourhood",
    inputs=[Port("image", help="The picture whose highlights glow.")],
    params=[
        Param("threshold", "float", 0.6, "Only what is brighter than this glows.", min=0, range=(0, 2)),
        Param("softness", "float", 0.2, "How gradually the glow sets in about the threshold.", min=0, range=(0, 1)),
        Param("radius", "float", 0.2, "How far the faintest glow reaches.", min=0, range=(0, 0.6), unit="heights"),
        Param("intensity", "float", 1.5, "How bright the glow is.", min=0, range=(0, 6)),
        Param("tint", "color", "#ffffff", "Colours the glow."),
        Param("original", "float", 1, "How much of the picture is kept; 0 gives the glow alone.", 0, 1),
    ],
)
def bloom(node: Build) -> Image:
    """Make bright parts glow, with a hot core and a wide skirt. It looks the same at any size."""
    image = node.image()
    half = [node.formula(fn.ceil(side / 2)) for side in image.size]
    bright = node.draw("parts/bloom_bright.glsl", [Read(image, "nearest")], size=half)
    blurs = [gaussian(node, bright, node.param("radius") * half[1] / 3 / narrower) for narrower in (9, 3, 1)]
    glow = node.draw("parts/bloom_sum.glsl", blurs, size=half)
    return node.draw("parts/bloom_add.glsl", [image, Read(glow)])


@operator(
    "luma_blur",
    category="neighbourhood",
    inputs=[
        Port("image", help="The picture to soften."),
        Port("map", help="Sharp where this is black, softest where it is white. Unwired, the picture itself."),
    ],
    params=[
        Param("radius", "float", 0.06, "The widest blur, as blur has it.", min=0, range=(0, 0.3), unit="heights"),
        Param("channel", "menu", help="The part of the map that is read.", options=CHANNELS),
        Param("range", "vec2", (0, 1), "The map's values for no blur and for all of it.", range=(0, 1)),
    ],
)
def luma_blur(node: Build) -> Image:
    """Blur by a different amount at each pixel: depth of field, tilt-shift, frosted glass."""
    image = node.image()
    blurs = [gaussian(node, image, node.param("radius") * image.size[1] / 3 * share) for share in (0.25, 0.5, 1)]
    return node.draw("parts/luma_blur.glsl", [image, *blurs, node.input("map") or image])


@operator(
    "zoom_blur",
    category="neighbourhood",
    inputs=[Port("image", help="The picture to streak.")],
    params=[
        Param("amount", "float", 0.2, "Streaks run outward, by this share of the way from the centre.", -4, 4, (-1, 1)),
        Param("spin", "float", 0, "Degrees that they also sweep round it, half each way.", range=(-90, 90)),
        Param("center", "vec2", (0.5, 0.5), "The point that stays sharp.", range=(0, 1)),
    ],
)
def zoom_blur(node: Build) -> Image:
    """Streak the picture out from a point, or round it. Three passes of four samples make the mean of 64."""
    image = node.image()

    def moved(share: float, back: float = 0) -> tuple[Expr, Expr]:
        scale, angle = fn.exp(-node.param("amount") * share), fn.radians(node.param("spin")) * (share - back)
        return scale * fn.cos(angle), scale * fn.sin(angle)

    # The longest stride is taken first, so that no later pass needs what lies far beyond the edge.
    for stride, back in ((16, 0.5), (4, 0), (1, 0)):
        image = node.draw("parts/zoom_step.glsl", [image], {"first": moved(0, back), "next": moved(stride / 63)})
    return image


def _along(node: Build, image: Image, axis: tuple[int, int], reach: Expr) -> Image:
    """Dilate along a line. A long reach is a short one and then a few long strides, so it costs only its root."""
    stride = node.formula(fn.max(fn.floor(fn.sqrt(2 * fn.abs(reach))), 3))
    strides = node.formula(fn.sign(reach) * fn.max(fn.floor(fn.abs(reach) / stride - 0.5), 0))
    for length, steps in ((1, reach - strides * stride), (stride, strides)):
        uniforms = {"axis": (axis[0] * length, axis[1] * length), "reach": steps}
        grown = node.draw("parts/dilate_line.glsl", [image], uniforms, size=image.size, filter="nearest")
        image = node.select(fn.equal(steps, 0), [grown, image])
    return image


@operator(
    "dilate",
    category="neighbourhood",
    inputs=[Port("image", help="The picture or mask to thicken.")],
    params=[
        Param(
            "radius", "float", 0.005, "How far bright parts grow; below 0 they shrink.", -1, 1, (-0.05, 0.05), "heights"
        ),
        Param("shape", "menu", help="What a point grows into. Round is an octagon.", options=("round", "square")),
    ],
)
def dilate(node: Build) -> Image:
    """Grow bright and opaque parts, or erode them: the greatest or least of each channel nearby."""
    image = node.image()
    reach = node.param("radius") * image.size[1]
    diagonal: Any = 0
    lines = []
    if node.constant("shape") == "round":
        # Whole steps along both diagonals make a diamond, and a square slid round that makes an octagon.
        diagonal = node.formula(fn.trunc(reach * (1 - math.sqrt(0.5)) + 0.3 * fn.sign(reach)))
        lines = [((1, 1), diagonal), ((1, -1), diagonal)]
    for axis, steps in [((1, 0), reach - 2 * diagonal), ((0, 1), reach - 2 * diagonal), *lines]:
        image = _along(node, image, axis, node.formula(steps))
    return image
