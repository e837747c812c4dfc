"""Operators that change an image's size: resize, crop, fit and layout."""

from collections.abc import Sequence
from typing import Any

from nodegraph.api import Build, Expr, Image, Param, Port, Read, fn, operator

_METHODS = ("linear", "cubic", "lanczos", "area", "nearest")
_MODE = Param(
    "mode",
    "menu",
    help="Show all of it; fill the frame and lose the rest; distort it; match one side; or keep its pixels.",
    options=("contain", "cover", "stretch", "width", "height", "native"),
)
_BACKGROUND = Param("background", "color", "#00000000", "What shows behind and around.")
_WINDOW = """
uniform vec4 window;
vec2 warp(vec2 uv) { return window.xy + uv * window.zw; }
"""


def _whole(pixels: Any) -> Expr:
    return fn.floor(pixels + 0.5)


def _resampled(node: Build, image: Image, size: Sequence[Any], method: Any = 0) -> Image:
    result = image
    for axis, between in (((1, 0), (size[0], image.size[1])), ((0, 1), size)):
        uniforms = {"axis": axis, "method": method}
        result = node.draw("parts/resample.glsl", [Read(result, "nearest")], uniforms, size=between)
    return node.select(fn.both(*map(fn.equal, size, image.size)), [result, image])


def _fitted(node: Build, image: Image, below: Image, corner: Sequence[Any], room: Sequence[Any], align: Any) -> Image:
    """Lay an image in a rectangle of another, by the node's `mode`."""
    across, up = (space / side for space, side in zip(room, image.size, strict=True))
    scales = {"contain": fn.min(across, up), "cover": fn.max(across, up), "width": across, "height": up, "native": 1}
    mode = node.constant("mode")
    size = room if mode == "stretch" else [node.formula(fn.max(_whole(side * scales[mode]), 1)) for side in image.size]
    uniforms = {
        "corner": [corner[axis] + fn.floor((room[axis] - size[axis]) * align[axis]) for axis in (0, 1)],
        "window": [*corner, corner[0] + room[0], corner[1] + room[1]],
    }
    scaled = Read(_resampled(node, image, size), "nearest")
    return node.draw("parts/place.glsl", [below, scaled], uniforms, size=below.size)


def _backdrop(node: Build) -> Image:
    uniforms = {"color": node.param("background"), "values": 0}
    return node.draw("source/constant.glsl", [], uniforms, size=node.sized(node.scope.size))


@operator(
    "resize",
    category="space",
    inputs=[Port("image", help="The picture to resample.")],
    params=[Param("method", "menu", help="Cubic and lanczos are sharper, and ring a little.", options=_METHODS)],
    example={"size": 0.3},
)
def resize(node: Build) -> Image:
    """Resample to the node's size, which is [width, height] or a scale. Shrinking averages, so nothing aliases."""
    return _resampled(node, node.image(), node.size, node.param("method"))


@operator(
    "crop",
    category="space",
    inputs=[Port("image", help="The picture to trim.")],
    params=[
        Param(side, "float", 0.1, f"The share cut from the {side}; below 0 adds a margin.", -4, 1, (0, 0.5))
        for side in ("left", "right", "bottom", "top")
    ],
)
def crop(node: Build) -> Image:
    """Cut the edges off, on whole pixels. The result is smaller."""
    image = node.image()
    starts, sides = [], []
    for full, near, far in zip(image.size, ("left", "bottom"), ("right", "top"), strict=True):
        start = node.formula(fn.min(_whole(node.param(near) * full), full - 1))
        starts.append(start / full)
        sides.append(node.formula(fn.max(full - _whole(node.param(far) * full) - start, 1)))
    window = [*starts, sides[0] / image.size[0], sides[1] / image.size[1]]
    return node.draw(_WINDOW, [image], {"window": window}, size=node.sized(sides), extend=node.key("extend") or "zero")


@operator(
    "fit",
    category="space",
    inputs=[Port("image", help="A picture of any shape.")],
    params=[
        _MODE,
        Param("align", "vec2", (0.5, 0.5), "Where it sits: 0 is left or bottom, 1 right or top.", range=(0, 1)),
        _BACKGROUND,
    ],
)
def fit(node: Build) -> Image:
    """Put a picture in a frame of the graph's size, or the node's, without distorting it."""
    frame = _backdrop(node)
    return _fitted(node, node.image(), frame, (0, 0), frame.size, node.param("align"))


@operator(
    "layout",
    category="space",
    inputs=[Port("images", help="In reading order; a gap leaves its cell empty.", many=True)],
    params=[
        Param("columns", "int", 0, "Cells across; 0 makes the grid as square as it can.", min=0, range=(0, 8)),
        Param("gap", "float", 0, "The space between cells, and round them.", 0, 1, (0, 0.1), "heights"),
        _MODE,
        _BACKGROUND,
    ],
)
def layout(node: Build) -> Image:
    """Arrange pictures in a grid, in a frame of the graph's size, or the node's."""
    sheet, images = _backdrop(node), node.inputs()
    count = max(len(images), 1)
    columns = node.formula(fn.either(node.param("columns"), fn.ceil(fn.sqrt(count))))
    rows = node.formula(fn.ceil(count / columns))
    gap = node.formula(_whole(node.param("gap") * sheet.size[1]))
    pitch = [node.formula((side - gap) / cells) for side, cells in zip(sheet.size, (columns, rows), strict=True)]
    for index, image in enumerate(images):
        if image:
            cell = (index % columns, rows - 1 - index // columns)
            corner = [node.formula(_whole(cell[axis] * pitch[axis]) + gap) for axis in (0, 1)]
            room = [node.formula(fn.max(_whole((cell[axis] + 1) * pitch[axis]) - corner[axis], 1)) for axis in (0, 1)]
            sheet = _fitted(node, image, sheet, corner, room, (0.5, 0.5))
    return sheet
