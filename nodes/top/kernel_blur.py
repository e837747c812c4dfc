"""A blur that is exact tap for tap, for when its shape matters more than its cost."""

from nodegraph.api import Build, Image, Param, Port, fn, operator

_KERNELS = ("catmull", "gaussian", "box", "triangle", "hann", "blackman")


@operator(
    "kernel_blur",
    category="neighbourhood",
    inputs=[Port("image", help="The picture to soften.")],
    params=[
        Param("kernel", "menu", help="How the weights fall away from the middle.", options=_KERNELS),
        Param("taps", "float", 7, "Samples across its whole width.", 1, 4096, (1, 64)),
        Param("spacing", "vec2", (1, 1), "The distance between samples, across and up.", range=(0, 8), unit="pixels"),
        Param("rotation", "float", 0, "Turns both directions counter-clockwise.", range=(-90, 90), unit="degrees"),
    ],
)
def kernel_blur(node: Build) -> Image:
    """Blur with a chosen kernel, as TouchDesigner's Blur TOP does; along one direction, if the other's spacing is 0.
    Its cost grows with its width, so prefer blur for a wide one."""
    across, up = node.param("spacing")
    cos, sin = fn.cos(fn.radians(node.param("rotation"))), fn.sin(fn.radians(node.param("rotation")))
    image = node.image()
    for stride in ((across * cos, across * sin), (-up * sin, up * cos)):
        image = node.draw("parts/kernel_line.glsl", [image], {"stride": stride})
    return image
