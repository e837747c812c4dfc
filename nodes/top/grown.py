"""Grown textures: patterns that tile by construction, and the tools that weather them."""

from dataclasses import replace
from typing import Any

import numpy as np

from nodegraph.api import (
    Build,
    Data,
    GraphError,
    Image,
    Number,
    Operator,
    Param,
    Port,
    Read,
    by_content,
    fn,
    library_shader,
    notify,
    operator,
    shader_interface,
)

from ..common import GOLDEN, mixed, whole_pixels

_CHANNEL = Param(
    "channel", "menu", help="What is read from the first input.", options=("luminance", "red", "green", "blue", "alpha")
)
_REGION = Port("region", help="Only where this is more than half white counts. Unwired, everywhere.")


def _pattern(name: str, *outputs: Port) -> Operator:
    """A shader that is drawn once for each port, so that each can fuse, and only those in use cook."""
    file = f"parts/{name}.glsl"

    def lower(node: Build) -> dict[str, Image]:
        return {port.name: node.draw(file, [], {"port": k}, format="rgba32f") for k, port in enumerate(outputs)}

    return Operator(name, "texture", lambda: replace(shader_interface(library_shader(file)), outputs=outputs), lower)


voronoi = _pattern(
    "voronoi",
    Port("out", help="The distance to the nearest site, in cells."),
    Port("f1", help="The distance to the nearest site, in heights."),
    Port("f2", help="The distance to the second nearest, in heights."),
    Port("joints", help="f2 - f1: 0 where two cells meet."),
    Port("index", help="The cell's number."),
    Port("tone", help="A random value for each cell."),
)
masonry = _pattern(
    "masonry",
    Port("height", help="0 in a joint, 1 on a stone's face."),
    Port("joints", help="1 in a joint, 0 on a stone."),
    Port("index", help="The stone's number, course by course from the bottom."),
    Port("tone", help="A random value for each stone."),
)


@operator(
    "spectral_noise",
    category="texture",
    params=[
        Param("beta", "float", 1.5, "Amplitude falls as frequency to this power: more is smoother.", -8, 8, (0, 3)),
        Param("low", "float", 2, "The lowest frequency, in cycles a metre.", 0, None, (0, 32)),
        Param(
            "high", "float", 32, "The highest. For warps and normal maps, keep to 8 pixels a cycle.", 0, None, (1, 256)
        ),
        Param("metres", "float", 1, "The tile's real height.", 0.01, 100, (0.25, 8)),
        Param("range", "menu", help="From 0 to 1, or with mean 0 and deviation 1.", options=("unit", "standard")),
        Param("seed", "int", 0, "Picks another pattern."),
    ],
)
def spectral_noise(node: Build) -> Image:
    """Noise made of whole numbers of waves across the tile, so that it tiles, with its spectrum in your hands."""
    band = [node.param(end) * node.param("metres") for end in ("low", "high")]
    arguments = (*whole_pixels(node.size), node.param("beta"), *band, node.param("range"), node.seed)
    return node.call(_spectral, *arguments, returns=Image(node.size, "r32f"))


def _uniform(counters: np.ndarray) -> np.ndarray:
    """A number in (0, 1) for each integer."""
    return ((mixed(counters.astype(np.uint64) * GOLDEN) >> 12) + 0.5) / 2**52


def _spectral(
    width: float, height: float, beta: float, low: float, high: float, standard: float, seed: float
) -> np.ndarray:
    noise = _waves(width, height, beta, low, high, seed)
    if not noise.any():
        notify(f"no wave from {low:g} to {high:g} cycles fits this tile, so it is flat: widen the band")
        return noise + (0 if standard else 0.5)
    return noise if standard else (noise - noise.min()) / np.ptp(noise)


@by_content
def _waves(width: float, height: float, beta: float, low: float, high: float, seed: float) -> np.ndarray:
    """Each wave's strength and phase follow from its own frequency, so size and band change no other wave."""
    up = np.rint(np.fft.fftfreq(int(height), 1 / height)).astype(np.int64)
    across = np.arange(min(width // 2, high * width / height + 1) + 1, dtype=np.int64)
    cycles = np.hypot(up[:, None], across * height / width)
    rows, columns = np.nonzero((cycles >= max(low, 1e-9)) & (cycles <= high))
    counters = (int(seed) % 2**30 << 33) + (up[rows] % 2**16 << 17) + (columns << 1)
    waves = np.sqrt(-np.log(_uniform(counters))) * np.exp(2j * np.pi * _uniform(counters + 1))
    spectrum = np.zeros(cycles.shape, complex)
    # The transform pairs off the waves of the first column, which halves their power.
    spectrum[rows, columns] = waves * cycles[rows, columns] ** -beta * np.where(columns, 1, np.sqrt(2))
    noise = np.fft.irfft2(spectrum, (int(height), int(width)))
    return (noise / (noise.std() or 1)).astype(np.float32)


def _plane(node: Build, image: Image | None, channel: Any = 0) -> Data:
    """One channel of a picture, as an array of the node's size."""
    width, height = whole_pixels(node.size)
    uniforms, size = {"channel": channel, "width": width}, (fn.ceil(width / 4), height)
    packed = node.draw("parts/plane.glsl", [Read(image, "nearest")], uniforms, size=size, format="rgba32f")
    return node.call(_unpacked, packed, width)


def _unpacked(packed: np.ndarray, width: float) -> np.ndarray:
    return packed.reshape(len(packed), -1)[:, : int(width)]


def _ranked(node: Build, weight: Any, region: Any) -> tuple[Read, Number]:
    field = _plane(node, node.input("image"), node.param("channel"))
    ranks, count = node.call(_ranks, field, weight, region, returns=(Image(node.size, "r32f"), Number()))
    return Read(ranks, "nearest"), count


def _ranks(field: np.ndarray, weight: Any, region: Any) -> tuple[np.ndarray, float]:
    """Each pixel's place in the order, from 0 to 1, or -1 outside the region; and how many are in it."""
    inside = np.broadcast_to(region > 0.5, field.shape)
    if not inside.any():
        notify("its region is empty, so it gives nothing")
    ranks = np.full(inside.shape, -1, np.float32)
    ranks[inside] = _places((field * weight)[inside])
    return ranks, float(inside.sum())


@by_content
def _places(values: np.ndarray) -> np.ndarray:
    places = np.empty(len(values), np.float32)
    places[np.argsort(values, kind="stable")] = (np.arange(len(values)) + 0.5) / max(len(values), 1)
    return places


@operator(
    "coverage",
    category="texture",
    inputs=[
        Port("image", help="The field. Its highest values are covered first."),
        _REGION,
        Port("weight", help="Multiplies the field before the cut, so that the cover gathers where this is bright."),
    ],
    params=[
        Param("share", "float", 0.3, "How much of the region is covered.", 0, 1),
        Param("softness", "float", 0, "Blurs the cut, keeping the mean.", 0, 1),
        _CHANNEL,
    ],
)
def coverage(node: Build) -> Image:
    """A white mask over a stated share of the picture, whatever the range of its values. Ties go in reading order."""
    weight, region = (_plane(node, node.input(port)) if node.input(port) else 1 for port in ("weight", "region"))
    ranks, _ = _ranked(node, node.call(np.negative, weight), region)
    return node.draw("parts/coverage.glsl", [ranks], format="rgba16f")


@operator(
    "rank",
    category="texture",
    inputs=[
        Port("image", help="The order: its lowest values vanish first."),
        Port("region", help="Only where this is more than half white is ranked. Unwired, what is opaque in the image."),
        Port("color", help="The colours to keep. Unwired, white."),
    ],
    params=[
        Param("low", "float", 70, "The alpha, out of 255, of the first pixel to vanish.", 1, 255),
        Param("high", "float", 245, "The alpha of the last.", 1, 255),
        Param("whole", "bool", True, "Whole levels, as an 8-bit file holds them. Off, a cutoff moves smoothly."),
        _CHANNEL,
    ],
)
def rank(node: Build) -> Image:
    """Store in alpha the order in which pixels vanish, so that one cutoff can move a front across them."""
    region = node.input("region")
    seen = _plane(node, region) if region else _plane(node, node.input("image"), _CHANNEL.options.index("alpha"))
    ranks, count = _ranked(node, 1, seen)
    return node.draw("parts/ladder.glsl", [ranks, node.input("color")], {"count": count})


@operator(
    "distance",
    category="texture",
    inputs=[Port("mask", help="What to measure to.")],
    params=[
        Param("threshold", "float", 0.5, "Values above this are the mask.", range=(0, 1)),
        Param("signed", "bool", False, "Inside the mask, gives minus the distance to the nearest pixel outside it."),
        Param("wrap", "bool", False, "Measures across the edges, for a tile."),
        Param("unit", "menu", help="What the distance is measured in.", options=("heights", "pixels")),
        _CHANNEL,
    ],
)
def distance(node: Build) -> Image:
    """The exact Euclidean distance to the nearest pixel of a mask. With an empty mask it is the frame's diagonal."""
    mask = _plane(node, node.input(), node.param("channel"))
    arguments = (node.param(name) for name in ("threshold", "signed", "wrap", "unit"))
    return node.call(_distance, mask, *arguments, returns=Image(node.size, "r32f"))


def _distance(plane: np.ndarray, threshold: float, signed: float, wrap: float, in_pixels: float) -> np.ndarray:
    mask = plane > threshold
    if not mask.any():
        notify("its mask is empty, so every distance is the frame's diagonal")
    pixels = _distance_to(mask, bool(wrap))
    if signed:
        pixels = pixels - _distance_to(~mask, bool(wrap))
    return pixels if in_pixels else pixels / len(mask)


@by_content
def _distance_to(mask: np.ndarray, wrap: bool) -> np.ndarray:
    if not mask.any():
        return np.full(mask.shape, np.hypot(*mask.shape), np.float32)
    pixels = _euclidean(mask)
    if not wrap:
        return pixels
    # Wrapping only brings things nearer, so nothing further off than the plain distances can matter.
    rows, columns = (min(int(pixels.max()), side // 2) + 1 for side in mask.shape)
    return _euclidean(np.pad(mask, ((rows, rows), (columns, columns)), "wrap"))[rows:-rows, columns:-columns]


def _euclidean(mask: np.ndarray) -> np.ndarray:
    """SciPy finds each pixel's nearest; its own arithmetic from there takes as long again."""
    from scipy.ndimage import distance_transform_edt

    nearest = distance_transform_edt(~mask, return_distances=False, return_indices=True)
    nearest[0] -= np.arange(mask.shape[0], dtype=np.int32)[:, None]
    nearest[1] -= np.arange(mask.shape[1], dtype=np.int32)
    nearest *= nearest
    return np.sqrt(nearest[0] + nearest[1], dtype=np.float32)


@operator(
    "atlas",
    category="texture",
    inputs=[Port("images", help="The pictures to pack, in reading order; or the one atlas to pick from.", many=True)],
    params=[
        Param(
            "mode", "menu", help="Pack the inputs into a grid, or pick one cell out of one.", options=("pack", "pick")
        ),
        Param("columns", "int", 2, "Cells across.", 1, 256, (1, 16)),
        Param("rows", "int", 2, "Cells down.", 1, 256, (1, 16)),
        Param(
            "column",
            "int",
            0,
            "The cell to pick, from the left. Past the last it goes on to the next row.",
            0,
            None,
            (0, 15),
        ),
        Param("row", "int", 0, "The cell to pick, from the top. Past the last it starts again.", 0, None, (0, 15)),
    ],
)
def atlas(node: Build) -> Image:
    """Pack pictures into the cells of one texture, or pick a cell out again. A cell has the first picture's size."""
    columns, rows, images = node.param("columns"), node.param("rows"), node.inputs()
    natural = next((image.size for image in images if image), node.scope.size)

    def place(index: Any) -> dict[str, Any]:
        return {"grid": (columns, rows), "cell": (index % columns, index // columns)}

    if node.constant("mode") == "pick":
        if len(images) > 1:
            raise GraphError("it picks a cell from one input; to join several, set mode to pack")
        index = node.formula((node.param("row") * columns + node.param("column")) % (columns * rows))
        size = node.sized([natural[0] / columns, natural[1] / rows])
        return node.draw("parts/atlas_pick.glsl", [node.input()], place(index), size=whole_pixels(size))
    node.notice("it has more inputs than cells, so the last are left out", when=columns * rows < len(images))
    size = node.sized([natural[0] * columns, natural[1] * rows])
    packed = node.blank(size)
    for number, image in enumerate(images):
        packed = node.draw("parts/atlas_pack.glsl", [Read(packed), image], place(number), size=size)
    return packed
