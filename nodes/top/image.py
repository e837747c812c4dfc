"""A still from a file."""

from typing import Any

from nodegraph.api import Asset, Build, Data, Image, Number, Param, Read, media, operator


@operator(
    "image",
    category="source",
    reads_file=True,
    params=[
        Param("alpha", "menu", help="With data, colour is not multiplied by alpha.", options=("color", "data")),
        Param("linear", "bool", False, "The file holds linear light, as a render's EXR does: encode it as sRGB."),
    ],
)
def image(node: Build) -> Image:
    """A picture from its `file`, upright and in sRGB: PNG, JPEG, WebP, TIFF, EXR, HDR and more, at full depth."""
    if node.file_name() is None:
        node.notice("it has no file, so it shows a test card")
        return node.draw("parts/test_card.glsl")
    with node.file().open() as file:
        format = "rgba32f" if media.stills.is_deep(file) else "rgba8"
    pixels, is_straight = node.call(_decode, node.file(), returns=(Data(), Number()))
    stored = node.upload(pixels, format)
    multiplies = is_straight * (node.constant("alpha") == "color")
    uniforms = {"straight": is_straight, "multiplies": multiplies}
    converted = node.draw("parts/image_colors.glsl", [stored], uniforms, size=stored.size)
    picture = node.select(multiplies + node.param("linear") > 0, [stored, converted])
    if (size := node.sized(picture.size)) == picture.size:
        return picture
    return node.draw("parts/copy.glsl", [Read(picture, node.key("filter") or "mipmap")], size=size)


def _decode(asset: Asset) -> tuple[Any, float]:
    with asset.open() as file:
        still = media.stills.read_still(file, asset.name)
    return still.pixels, float(not still.premultiplied)
