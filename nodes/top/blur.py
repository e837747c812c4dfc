"""A Gaussian blur whose cost hardly depends on its radius: shrink, blur across, blur down, enlarge."""

from typing import Any

from nodegraph.api import Build, Image, Param, Port, Read, fn, operator

_SIGMA_IN_BLOCKS = 2.6  # At least this much blur is left for the small image, so that enlarging it shows no facets.
_FIRST_SHRINK = 4.4  # Blocks of two pixels have no room for facets, so they serve from this sigma up.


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
    blurred = node.select(is_shrunk, [image, shrunk])
    for direction in ((1, 0), (0, 1)):
        uniforms = {"sigma": left, "direction": direction}
        blurred = node.draw("parts/blur_line.glsl", [Read(blurred, extend=extend)], uniforms, size=size)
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
