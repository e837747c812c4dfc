"""The `shape_field` operator: a figure gives each pixel a coordinate, and a palette colours it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from nodegraph.api import Asset, Build, GraphError, Image, Interface, Node, Param, Port, Read, fn, operator

from .inks import SIZE, bake_inks
from .outline import Outline, matched
from .svg import read_document, read_path

SHAPES = ("disc", "ring", "polygon", "star", "heart")
RING, POLYGON, STAR = 1, 2, 3
RAYS = 4096
MOST_BANDS = 64

_FIGURE = [
    Param("shape", "menu", help="The figure. A path takes its place.", options=SHAPES),
    Param("points", "int", 5, "The polygon's corners, or the star's spikes.", 3, 12),
    Param("star_valley", "float", 0.45, "The radius of the star's valleys, with its tips at 1.", 0.05, 0.95),
    Param("star_curve", "float", 0, "Above 0 hollows the star's edges; below 0 swells them.", -0.9, 0.9),
    Param("star_jitter", "float", 0, "Makes the star's spikes unequal.", 0, 1),
    Param("star_exact", "bool", True, "True distances. Off, a star is measured as Ritmolux measures it."),
    Param("path", "text", help="SVG path data, which is filled even-odd; or the name of an .svg file."),
    Param("morph_to", "text", help="A second path or .svg file, which the first turns into."),
    Param("morph", "float", 0, "Progress from path to morph_to.", 0, 1),
    Param(
        "samples", "int", 0, "Redraws a path with this many evenly spaced points. Under 3 keeps it as drawn.", 0, 1024
    ),
]
_PLACE = [
    Param("scale", "float", 0.6, "The figure's radius.", 0.01, 20, (0.05, 2), "half-heights"),
    Param("pan_x", "float", 0, "Moves the figure right.", range=(-2, 2), unit="half-heights"),
    Param("pan_y", "float", 0, "Moves the figure up.", range=(-2, 2), unit="half-heights"),
    Param("rotation", "float", 0, "Turns the figure anticlockwise, in place.", range=(-3.1416, 3.1416), unit="radians"),
]
_RINGS = [
    Param(
        "coord_mode", "menu", help="Contours parallel to the outline, or copies of it.", options=("distance", "copies")
    ),
    Param("gamma", "float", 1, "Below 1 packs the contours towards the middle.", 0.05, 20, (0.25, 4)),
    Param("color_span", "float", 0.6, "How much of the palette lies between centre and outline.", range=(0, 1)),
    Param(
        "color_center", "float", 0, "The palette's place at the centre. Rising, it draws the rings in.", range=(-1, 1)
    ),
    Param("palette_steps", "int", 0, "Bands to one cycle of the palette; 0 and 1 are smooth.", 0, MOST_BANDS),
    Param(
        "rings", "float", 0, "Above 0, this many bands inside the outline, in place of color_span.", 0, None, (0, 32)
    ),
    Param(
        "ring_spacing", "float", 0, "Above 0, bands this wide whatever the figure.", 0, None, (0, 0.3), "half-heights"
    ),
]
_COLOR = [
    Param("palette", "palette", "spectrum", "The colours, mixed in linear light. It repeats."),
    Param("palette_b", "palette", "ember", "The colours that palette_mix fades to."),
    Param("palette_mix", "float", 0, "Fades from palette to palette_b.", 0, 1),
    Param("saturation", "float", 1, "0 is grey.", range=(0, 2)),
    Param("palette_contour", "float", 0, "The strength of the line between bands.", 0, 1),
    Param("contour_color", "color", "#000000", "That line's colour."),
    Param("contour_width", "float", 1, "How far that line reaches to each side.", 0, None, (0, 8), "pixels"),
    Param("stroke", "float", 0, "Above 0, draws only the outline, this far to each side in units of d.", 0, 1),
    Param("cutout", "bool", False, "Leaves all but the figure, or its stroke, transparent."),
]
_GROUPS = {"Figure": _FIGURE, "Place": _PLACE, "Rings": _RINGS, "Colour": _COLOR}
_PARAMS = [replace(param, group=group) for group, params in _GROUPS.items() for param in params]
_OUTPUTS = [
    Port("out"),
    Port("distance", help="The coordinate d before gamma: 0 deep inside, 1 on the outline."),
    Port("offset", help="How far outside the outline, in half-heights; negative inside."),
]
_FADE = "uniform float palette_mix; vec4 blend(vec4 a, vec4 b) { return mix(a, b, palette_mix); }"
_DISTANCE = "vec4 recolor(vec4 c) { return c.rrra; }"
_OFFSET = "vec4 recolor(vec4 c) { return vec4(vec3((c.r - 1.0) * c.g), 1.0); }"


def _names_file(value: Any) -> bool:
    return isinstance(value, str) and value.lower().endswith(".svg")


def _declare(node: Node) -> Interface:
    """A path that names a file is a file parameter, so that packing and moving the graph carry it along."""
    params = [
        replace(p, type="file") if p.type == "text" and _names_file(node.params.get(p.name)) else p for p in _PARAMS
    ]
    return replace(node.operator.interface, params=params)


@operator("shape_field", category="source", outputs=_OUTPUTS, params=_PARAMS, declare=_declare)
def shape_field(node: Build) -> dict[str, Image]:
    """Fill the frame with the nested contours of one figure: a disc, ring, polygon, star, heart or SVG path."""
    path, target = _drawing(node, "path"), _drawing(node, "morph_to")
    _notice_ignored(node, bool(path), bool(target))
    if path:
        figure = _drawn_figure(node, path, target)
    else:
        figure = node.draw("parts/shape_figures.glsl", [], {"copies": node.param("coord_mode")}, format="rgba32f")
    palettes = [
        node.call(bake_inks, node.param(name), returns=Image(SIZE, "rgba32f")) for name in ("palette", "palette_b")
    ]
    inks = node.draw(_FADE, palettes, size=SIZE, format="rgba16f", filter="nearest")
    bands = node.draw("parts/shape_bands.glsl", [Read(inks)], size=(MOST_BANDS + 1, 1), format="rgba32f")
    *rgb, opacity = node.param("contour_color")
    line = [fn.select(c > 0.04045, ((fn.max(c, 0) + 0.055) / 1.055) ** 2.4, c / 12.92) for c in rgb]
    uniforms = {"contour_color": (*line, opacity), "color_center": fn.fract(node.param("color_center"))}
    color = node.draw("parts/shape_color.glsl", [Read(figure), Read(inks), Read(bands)], uniforms, format="rgba16f")
    return {"out": color, "distance": node.draw(_DISTANCE, [figure]), "offset": node.draw(_OFFSET, [figure])}


def _drawing(node: Build, name: str) -> Asset | str:
    value = node.constant(name)
    if not isinstance(value, str):
        return value.asset if value.name else ""
    return node.instance.node.graph.files.asset(value) if _names_file(value) else value.strip()


@dataclass(frozen=True, eq=False)
class _Figure:
    segments: np.ndarray  # Two rows, the target's on top, of (x, y, x, y).
    inradii: tuple[float, float]
    is_seen_from_center: bool


@lru_cache(maxsize=32)
def _figure(path: Asset | str, target: Asset | str, samples: int) -> _Figure:
    def outline(name: str, drawing: Asset | str) -> Outline:
        try:
            shapes = read_path(drawing) if isinstance(drawing, str) else read_document(drawing.read())
            # A morph visits every segment on every frame, so it gives up what a fifth of a pixel would show.
            return Outline.fit(shapes, samples if samples >= 3 else 0, 5e-4 if target else 5e-5)
        except GraphError as error:
            raise GraphError(f"parameter '{name}': {error.cause}") from None

    first = outline("path", path)
    last = outline("morph_to", target) if target else first
    ends = np.array([each.segments for each in reversed(matched(first, last) if target else (first, first))])
    segments = np.ascontiguousarray(ends.transpose(0, 2, 1), np.complex64).view(np.float32)
    return _Figure(segments, (first.inradius, last.inradius), first.seen_from_center and last.seen_from_center)


def _segments(figure: _Figure) -> np.ndarray:
    return figure.segments


def _drawn_figure(node: Build, path: Asset | str, target: Asset | str) -> Image:
    figure = _figure(path, target, node.constant("samples"))
    segments = node.call(_segments, figure, returns=Image((figure.segments.shape[1], 2), "rgba32f"))
    morph, side = (node.param("morph"), 256) if target else (0, 512)
    if not figure.is_seen_from_center:
        text = "parts of the path are hidden from its centre, so coord_mode copies draws only its farthest edge"
        node.notice(text, when=node.param("coord_mode"))

    def measured(copies: bool) -> Image:
        uniforms = {
            "copies": copies,
            "morphs": bool(target),
            "morph": morph,
            "inradius": fn.mix(*figure.inradii, morph),
        }
        size = (RAYS, 1) if copies else (side, side)
        table = node.draw("parts/shape_table.glsl", [segments], uniforms, size=size, format="rgba32f")
        return node.draw("parts/shape_path.glsl", [Read(table, "nearest")], uniforms, format="rgba32f")

    mode = node.fixed("coord_mode")
    return (
        measured(mode == "copies") if mode else node.select(node.param("coord_mode"), [measured(False), measured(True)])
    )


def _notice_ignored(node: Build, has_path: bool, has_target: bool) -> None:
    def ignored(name: str, why: str, when: Any = 1) -> None:
        param = node.interface.param(name)
        default = param.options.index(param.default) if param.options else param.default
        node.notice(f"{name} is ignored: {why}", when=fn.both(when, 1 - fn.equal(node.param(name), default)))

    shape = -1 if has_path else node.param("shape")
    is_star = fn.equal(shape, STAR)
    for name in ("star_valley", "star_curve", "star_jitter"):
        ignored(name, "the figure is not a star", 1 - is_star)
    ignored("points", "the figure is neither a polygon nor a star", 1 - is_star - fn.equal(shape, POLYGON))
    ignored("coord_mode", "a ray meets the ring twice, so it has no scaled copies", fn.equal(shape, RING))
    ignored("palette_contour", "there are no bands until palette_steps is 2 or more", node.param("palette_steps") < 2)
    ignored("color_span", "rings or ring_spacing is set", node.param("rings") + node.param("ring_spacing") > 0)
    ignored("rings", "ring_spacing is set", node.param("ring_spacing") > 0)
    ignored(*(("shape", "a path takes its place") if has_path else ("samples", "there is no path")))
    if not (has_path and has_target):
        ignored("morph", "it needs both a path and a morph_to")
    if has_target and not has_path:
        node.notice("morph_to is ignored: there is no path")
