"""`shape_field` against brute-force distances to outlines drawn here, and against its colour formulas."""

import re

import numpy as np
import pytest
from fields.one_node import engine_for, render
from scipy.ndimage import map_coordinates

import nodegraph as ng
from nodegraph.graph import storage

TRIANGLE, SQUARE = "M 0 0 H 4 L 2 3 Z", "M 0 0 h 4 v 4 h -4 z"
SPIKES = [0.030200, 0.659163, 0.478497, 0.496322, 0.158082, 0.503187, 0.942638, 0.493760,
          0.107112, 0.303094, 0.437509, 0.272592]  # fmt: skip


def circle(count=720, radius=1):
    return radius * np.exp(2j * np.pi * np.arange(count) / count)


def star(points=5, valley=0.45, curve=0, jitter=0):
    along, spikes = np.linspace(0, 1, 9), []
    for spike in range(points):
        tip, dip = 1 + jitter * (2 * SPIKES[spike] - 1), valley * np.exp(1j * np.pi / points)
        side = tip * (1 - along) ** 2 + (1 - curve) * (tip + dip) * along * (1 - along) + dip * along**2
        spikes.append(np.append(side[:0:-1].conj(), side[:-1]) * np.exp(2j * np.pi * spike / points))
    return np.concatenate(spikes)


def heart():
    right = np.append(0, 0.25 + 0.75j + 2**0.5 / 4 * np.exp(1j * np.pi * np.linspace(-0.25, 0.75, 200)))
    return (np.append(right, -right[-2:0:-1].conj()) - 0.552j) / 0.65


def crossings(points, directions, rings):
    """How far along each ray each edge is met, or 0."""
    starts = np.concatenate(rings)
    edges, offsets = np.concatenate([np.roll(ring, -1) for ring in rings]) - starts, starts - points[..., None]
    with np.errstate(all="ignore"):
        turn = (directions[..., None].conj() * edges).imag
        reach, along = (offsets.conj() * edges).imag / turn, (offsets.conj() * directions[..., None]).imag / turn
    return np.where((reach > 0) & (along >= -1e-12) & (along < 1), reach, 0)


def signed_distance(points, *rings):
    starts = np.concatenate(rings)
    edges, offsets = np.concatenate([np.roll(ring, -1) for ring in rings]) - starts, points[..., None] - starts
    size = np.abs(offsets - edges * (offsets / edges).real.clip(0, 1)).min(-1)
    return size * (-1) ** (crossings(points, np.exp(0.1234j + 0 * points), rings) > 0).sum(-1)


def multiple(points, ring):
    return 1 / crossings(0 * points, points, [ring]).max(-1)


def grid(width, height, scale=0.6):
    x, y = (np.arange(width) + 0.5 - width / 2), (height / 2 - 0.5 - np.arange(height))[:, None]
    return (x + 1j * y) * 2 / height / scale


def coordinate(size=(46, 30), **params):
    return render("shape_field", size=size, port="distance", **params)[..., 0]


def at(points, /, **params):
    """d at exact places: a frame of one pixel, with the figure moved under it."""
    with engine_for("shape_field", size=(1, 1), port="distance", scale=1, **params) as engine:
        found = []
        for point in np.atleast_1d(points):
            engine.set("node.pan_x", -point.real)
            engine.set("node.pan_y", -point.imag)
            found.append(engine.render()[0, 0, 0])
    return np.array(found)


def path_of(*rings):
    return "".join("M" + " ".join(f"{z.real:.7f},{-z.imag:.7f}" for z in ring) + "Z" for ring in rings)


def least(ring):
    return -signed_distance(np.array(0j), ring)


FIGURES = {
    "disc": ({"shape": "disc"}, circle(), 1),
    "triangle": ({"shape": "polygon", "points": 3}, circle(3), 0.5),
    "pentagon": ({"shape": 2}, circle(5), np.cos(np.pi / 5)),
    "star": ({"shape": "star"}, star(), 0.45),
    "star of 12": ({"shape": 3, "points": 12}, star(12), 0.45),
    "thin star": ({"shape": 3, "points": 7, "star_valley": 0.18}, star(7, 0.18), 0.18),
    "blunt star": ({"shape": 3, "points": 3, "star_valley": 0.9}, star(3, 0.9), least(star(3, 0.9))),
    "hollow star": ({"shape": 3, "star_curve": 0.5}, star(curve=0.5), least(star(curve=0.5))),
    "ragged star": (
        {"shape": 3, "points": 12, "star_curve": -0.3, "star_jitter": 0.7},
        star(12, curve=-0.3, jitter=0.7),
        least(star(12, curve=-0.3)),
    ),
    "heart": ({"shape": "heart"}, heart(), 0.63725),
}


@pytest.mark.parametrize("name", FIGURES)
def test_both_coordinates_are_exact_inside_and_out(name):
    params, ring, inradius = FIGURES[name]
    points = grid(46, 30)
    assert coordinate(**params) == pytest.approx((1 + signed_distance(points, ring) / inradius).clip(0), abs=2e-4)
    assert coordinate(**params, coord_mode=1) == pytest.approx(multiple(points, ring), rel=1e-4)
    outline = ring[:: 1 + len(ring) // 20]
    assert at(outline, **params) == pytest.approx(1, abs=1e-4)
    assert at(2 * outline, **params, coord_mode="copies") == pytest.approx(2, abs=2e-4)


def test_the_offset_is_in_half_heights():
    found = render("shape_field", size=(46, 30), port="offset", shape="star", scale=0.8)[..., 0]
    assert found == pytest.approx(0.8 * signed_distance(grid(46, 30, 0.8), star()), abs=1e-4)


def test_the_ring_has_one_coordinate_and_says_so():
    assert at([0, 0.4, 0.7j, -1], shape="ring") == pytest.approx([7 / 3, 1, 0, 1], abs=1e-5)
    assert (coordinate(shape=1, coord_mode=1) == coordinate(shape=1)).all()
    with engine_for("shape_field", shape="=frame", coord_mode=1) as engine:
        notices = [(engine.render(frame), engine.notices().get("node"))[1] for frame in range(3)]
    assert notices == [None, ["coord_mode is ignored: a ray meets the ring twice, so it has no scaled copies"], None]


def test_the_heart_has_its_published_measures():
    assert 1 / at([1, 1j, -1j], shape=4, coord_mode=1) == pytest.approx([0.83525, 0.68923, 0.84923], abs=1e-4)
    assert at([0, 0.0520j], shape=4) == pytest.approx([0.0577, 0], abs=2e-4)
    corners = (16 / 9 + np.array([1j, -1j])) / 0.6
    assert at(corners, shape=4) == pytest.approx([4.72, 5.24], abs=0.006)
    assert at(corners, shape=1) == pytest.approx(1 + (abs(corners) - 1) / 0.3)


def test_the_inexact_star_is_the_one_that_imports_expect():
    inexact, points = {"shape": 3, "star_exact": False}, grid(46, 30)
    assert 1 / (at(2, **inexact, points=7, star_valley=0.18)[0] - 1) == pytest.approx(0.09281, abs=1e-5)
    for count, error in ((5, 0.06597), (12, 0.24822)):
        assert 0.45 - 1 / (at(2, **inexact, points=count)[0] - 1) == pytest.approx(error, abs=1e-5)
    inside = signed_distance(points, star()) < 0
    assert coordinate(**inexact)[inside] == pytest.approx(coordinate(shape=3, coord_mode=1)[inside])
    own_spike = abs(coordinate(**inexact, star_jitter=0.8) - 1) - abs(coordinate(shape=3, star_jitter=0.8) - 1)
    assert own_spike.min() > -1e-5 and own_spike.max() > 0.2


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"shape": 4}, {8 / 9: 0.023, 1 / 9: 0.552}),
        ({"shape": 2}, {0.5: 0, 1.5: 0.014, 2: 0.025}),
        ({"shape": 3}, {0.25: 0.134, 0.5: 0.061, 0.75: 0.013}),
        ({"shape": 3, "star_exact": False}, {0.5: 0, 1.25: 0.022, 1.5: 0.049, 2: 0.092}),
        ({"shape": 3, "star_curve": 0.5}, {0.25: 0.143, 0.5: 0.130, 0.75: 0.093}),
    ],
)
def test_how_far_contours_are_from_scaled_copies(params, expected):
    side, radii = 800, np.linspace(0, 1.95, 1000)
    rays = circle(360)[:, None] * radii * side / 4
    d = map_coordinates(coordinate((side, side), scale=0.5, **params), [399.5 - rays.imag, 399.5 + rays.real], order=1)

    def contour(level):
        last = len(radii) - 1 - (d < level)[:, ::-1].argmax(axis=1)
        return np.array([np.interp(level, row[k : k + 2], radii[k : k + 2]) for row, k in zip(d, last, strict=True)])

    ratios = {level: contour(level) / contour(1) for level in expected}
    assert {level: ratio.std() / ratio.mean() for level, ratio in ratios.items()} == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("size", [(80, 40), (40, 80)])
def test_a_figure_is_round_and_turns_in_place(size):
    assert coordinate(size) == pytest.approx(abs(grid(*size)), abs=1e-5)
    points = (grid(*size, 1) - (0.3 - 0.2j)) * np.exp(-0.7j) / 0.4
    found = coordinate(size, shape=2, points=3, pan_x=0.3, pan_y=-0.2, rotation=0.7, scale=0.4)
    assert found == pytest.approx(1 + signed_distance(points, circle(3)) / 0.5, abs=1e-4)


# Colour


def linear(encoded):
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def spectrum(u):
    return 0.5 + 0.5 * np.cos(2 * np.pi * (u[..., None] + (0.10, 0.42, 0.62)))


def light(size=(96, 96), **params):
    return linear(render("shape_field", size=size, **params)[..., :3])


def band_edges(**params):
    """The values of d at which a disc changes band, found to a small part of a pixel from the filtered edge."""
    side = 1200
    row = light((side, side + 1), palette="mono", scale=1.9, pan_x=-side / (side + 1), **params)[side // 2, :, 0]
    band = row * params["palette_steps"] - 0.5
    steps = np.abs(np.diff(band))
    groups = np.split(found := np.flatnonzero(steps > 0.02), np.flatnonzero(np.diff(found) > 1) + 1)
    return np.array([np.average(group + 1, weights=steps[group]) for group in groups]) * 2 / (side + 1) / 1.9


@pytest.mark.parametrize("gamma", [0.4, 1, 2.5])
def test_band_edges_follow_gamma(gamma):
    found = band_edges(palette_steps=8, color_span=1, gamma=gamma)
    assert found[:8] == pytest.approx((np.arange(1, 9) / 8) ** (1 / gamma), abs=0.001)


def test_span_counts_the_rings_and_a_rising_center_draws_them_in():
    assert band_edges(palette_steps=9, color_span=0.42)[:3] == pytest.approx(np.arange(1, 4) / 3.78, abs=0.001)
    assert band_edges(palette_steps=4, color_span=1, color_center=0.1)[:2] == pytest.approx([0.15, 0.4], abs=0.001)
    assert band_edges(palette_steps=8, rings=5)[:5] == pytest.approx(np.arange(1, 6) / 5, abs=0.001)
    assert band_edges(palette_steps=8, ring_spacing=0.57)[:4] == pytest.approx([0.1, 0.4, 0.7, 1], abs=0.001)


@pytest.mark.parametrize(("scale", "half", "outline"), [(0.25, 14, 30), (0.45, 26, 54), (0.7, 41, 84)])
def test_extent_in_pixels(scale, half, outline):
    is_dark = light((240, 240), scale=scale, color_span=1, palette_steps=2, palette="mono")[120, 120:, 0] < 0.5
    assert list(np.flatnonzero(np.diff(is_dark))[:2]) == [half, outline - 1]


def test_smooth_colour_follows_the_formulas():
    d = abs(grid(200, 200))
    u = d**0.8 * 0.6 + 0.2
    inks = 0.7 * spectrum(u) + 0.3 * (u % 1)[..., None]
    grey = (inks @ (0.299, 0.587, 0.114))[..., None]
    found = light((200, 200), gamma=0.8, color_center=0.2, palette_b="mono", palette_mix=0.3, saturation=0.5)
    clear = (d > 0.05) & (abs(u - 1) > 0.03)
    assert found[clear] == pytest.approx((grey + (inks - grey) * 0.5)[clear], abs=0.004)
    assert light(color_center=1) == pytest.approx(light(), abs=1e-3)


def test_stops_mix_in_linear_light_and_hold_at_the_ends():
    stops = [{"at": 0.25, "color": "#800000"}, {"at": 0.75, "color": [0, 1, 0]}]
    colors = [light((2, 2), palette=stops, color_span=0, color_center=u)[0, 0] for u in (0.1, 0.5, 0.9)]
    assert np.array(colors) == pytest.approx(np.array([[0.2159, 0, 0], [0.1079, 0.5, 0], [0, 1, 0]]), abs=0.002)


def test_bands_contours_and_stroke():
    d, banded = abs(grid(200, 200)), {"size": (200, 200), "palette_steps": 5, "color_span": 1}
    past, width = abs(d * 5 - np.round(d * 5)), sum(map(abs, np.gradient(d)))
    plain, clear = light(**banded), (past > 6 * width) & (d > 0.05)
    assert plain[clear] == pytest.approx(spectrum((np.floor(d * 5) + 0.5) / 5)[clear], abs=0.003)

    def falling(x):
        return (1 - x.clip(0, 1) ** 2 * (3 - 2 * x.clip(0, 1)))[..., None]

    lined = plain * (1 - 0.8 * falling(past / (5 * width)))
    assert light(**banded, palette_contour=0.8)[d > 0.3] == pytest.approx(lined[d > 0.3], abs=0.03)
    stroked = render("shape_field", **banded, stroke=0.08)
    assert linear(stroked[..., :3]) == pytest.approx(plain * falling((abs(d - 1) - 0.08) / (2 * width) + 0.5), abs=0.02)
    assert (stroked[..., 3] == 1).all()
    assert light(**banded, palette=["#808080"], palette_contour=1).std() < 1e-3
    red = light(**banded, palette_contour=1, contour_color="#ff0000", contour_width=4)[past < 0.5 * width]
    assert red.mean(axis=0) == pytest.approx([1, 0, 0], abs=0.02)


def test_a_cutout_has_the_figures_area_and_a_stroke_is_measured_in_inradii():
    def area(**params):
        return render("shape_field", size=(200, 200), cutout=True, **params)[..., 3].sum() / 60**2

    assert area() == pytest.approx(np.pi, rel=0.002)
    assert area(shape="ring", stroke=0.3) == pytest.approx(2 * np.pi * (1 + 0.4) * 2 * 0.3 * 0.3, rel=0.01)


def test_bands_thinner_than_pixels_fade_to_the_mean_and_edges_are_filtered():
    far = light(scale=0.01, palette="mono", palette_steps=2, palette_contour=1)[:20, :20]
    assert far == pytest.approx(0.5, abs=0.01)
    edge = light(palette="mono", palette_steps=2, color_span=0.5)[..., 0]
    assert len(np.unique(edge.round(2))) > 20
    ridge = light((200, 200), shape="ring", palette="mono", color_span=1, palette_steps=4)
    assert ridge[abs(abs(grid(200, 200)) - 0.7) < 0.05] == pytest.approx(0.125, abs=0.002)


@pytest.mark.parametrize("figure", [{"shape": "=frame % 5"}, {"path": TRIANGLE, "morph_to": SQUARE}])
def test_nothing_is_nan_at_any_end(figure):
    with engine_for("shape_field", size=(9, 9), coord_mode="=frame % 2", palette_steps=4, **figure) as engine:
        for param in engine.graph["node"].interface.params:
            for end in {param.min, param.max, *(param.range or ())} - {None}:
                engine.set(f"node.{param.name}", end)
                assert all(np.isfinite(engine.render(frame)).all() for frame in range(10)), (param.name, end)
            if param.width and param.type != "menu":
                engine.set(f"node.{param.name}", None)


@pytest.mark.parametrize(
    ("params", "ignored"),
    [
        ({"shape": 2, "star_curve": 0.2, "points": 4}, ["star_curve"]),
        ({"shape": 4, "points": 4, "morph": 0.5}, ["points", "morph"]),
        ({"palette_contour": 1, "morph_to": SQUARE}, ["palette_contour", "morph_to"]),
        ({"path": SQUARE, "shape": 3, "star_valley": 0.2}, ["star_valley", "shape"]),
        ({"shape": 3, "star_valley": 0.2, "palette_steps": 2, "palette_contour": 1}, []),
    ],
)
def test_an_ignored_setting_gets_a_notice(params, ignored):
    with engine_for("shape_field", **params) as engine:
        engine.render()
        assert [notice.split()[0] for notice in engine.notices().get("node", [])] == ignored


# Paths


def fitted(*rings):
    points = np.concatenate(rings)
    center = (points.real.min() + points.real.max() + 1j * (points.imag.min() + points.imag.max())) / 2
    return [(ring - center) * 2 / max(np.ptp(points.real), np.ptp(points.imag)) for ring in rings]


DRAWINGS = {
    "needles": fitted(star(9, 0.06)[::8]),
    "holed": fitted(circle(4), circle(3, 0.4) + 0.1, circle(5, 0.2) + 1.2j),
    "pentagram": fitted(circle(5)[[0, 2, 4, 1, 3]]),
    "flower of 500": fitted(circle(500) * (1 + 0.3 * np.cos(7 * np.angle(circle(500))))),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_path_is_exact_near_and_far(name):
    rings = DRAWINGS[name]
    with engine_for("shape_field", size=(70, 64), port="distance", path=path_of(*rings)) as engine:
        inradius = None
        for scale, slack in ((0.9, 3e-4), (0.1, 0.01), (0.01, 0.05)):
            engine.set("node.scale", scale)
            outward, expected = engine.render()[..., 0] - 1, signed_distance(grid(70, 64, scale), *rings)
            inradius = inradius or np.median(expected / outward)
            assert outward * inradius == pytest.approx(expected, abs=slack)
            assert outward.min() >= -1


def test_the_example_triangle_points_down_and_keeps_its_corners():
    corners, inradius = np.array([-1 + 0.75j, 1 + 0.75j, -0.75j]), 3 / (2 + 13**0.5)
    assert at([*corners, (0.75 - inradius) * 1j], path=TRIANGLE) == pytest.approx([1, 1, 1, 0], abs=1e-4)
    assert coordinate(path=TRIANGLE, coord_mode=1) == pytest.approx(multiple(grid(46, 30), corners), rel=1e-4)
    assert at(corners[2], path=TRIANGLE, samples=7) > 1.1


@pytest.mark.parametrize(
    "path",
    [
        "m100,200 40,0-20,30",
        "M.5.5h.4l-.2.3z",
        "M 0 0 L 4e0 00 L 4 0 Q 3 1.5 2 3 C 2 3 1. 1.5 0 0",
        '<svg><g transform="rotate(90 5 5) scale(2)"><polygon points="0,0 0,-4 3,-2"/></g>'
        '<rect width="9" height="9" style="fill:none"/><defs><circle r="3"/></defs></svg>',
    ],
)
def test_the_same_outline_however_written_draws_the_same(path):
    assert coordinate(path=path) == pytest.approx(coordinate(path=TRIANGLE), abs=1e-4)


HOLED = SQUARE + "M 1 1 h 2 v 2 h -2 z"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f'<path d="{HOLED}"/>', SQUARE),
        (f'<path d="{SQUARE} M 1 1 v 2 h 2 v -2 z"/>', HOLED),
        (f'<g fill-rule="evenodd"><path d="{HOLED}"/></g>', HOLED),
        (f'<g fill-rule="evenodd"><path style="fill-rule: nonzero" d="{HOLED}"/></g>', SQUARE),
        (
            "<style>/* b { } */ .a, .c {fill-rule:evenodd} .b {fill: none} .a {stroke: red}</style>"
            f'<path class="a" d="{HOLED}"/><circle class="c b" r="9"/>',
            HOLED,
        ),
        ('<rect width="3" height="4"/><path fill-rule="evenodd" d="M 1 0 v 4 h 3 v -4 z"/>', SQUARE),
        ('<path d="M 0 0 H 2 C 3 1 0 3 2 4 H 0 z"/><path d="M 4 4 H 2 C 0 3 3 1 2 0 H 4 z"/>', SQUARE),
    ],
)
def test_a_file_is_the_silhouette_of_its_shapes_each_by_its_own_rule(body, expected):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>'
    assert coordinate(path=svg) == pytest.approx(coordinate(path=expected), abs=1e-3)


def test_a_tangle_is_refused_before_it_is_united():
    tangle = path_of(circle(801)[np.arange(801) * 400 % 801])
    with pytest.raises(ng.Error, match="crossings"):
        coordinate(path=f'<svg><path d="{tangle}"/></svg>')


def test_arcs_and_mirrored_controls():
    assert coordinate(path="M0 0a1 1 0 002 0A1,1,0,1,0,0,0") == pytest.approx(abs(grid(46, 30)), abs=1e-3)
    short, full = "M0 0Q1 2 2 0T4 0S5 5 2 5S0 1 0 0", "M0 0Q1 2 2 0Q3 -2 4 0C4 0 5 5 2 5C-1 5 0 1 0 0"
    assert coordinate(path=short) == pytest.approx(coordinate(path=full), abs=1e-5)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("L 1 1", "expected M at offset 0"),
        ("M 0 0 L 1 1 X 2", "an unknown command at offset 12"),
        ("M 0 0 L 1 Z", "L lacks a number at offset 10"),
        ("M 0 0 L 1 1 2", "L lacks a number at offset 13 of the path, its end"),
        ("M 0 0 h 1 v 1 Z 4", "a number after Z at offset 16"),
        ("M 0 0 A 1 1 0 2 0 1 1", "A lacks a flag, 0 or 1, at offset 14"),
        ("M 0 0 L 1e999 0", "too large a number at offset 8"),
        ("M 0 0 L 1 1 L 0 0", "three distinct points"),
        ("M 0 0 L 1 1 L 2 2", "not in one line"),
        ("<svg><path", "line 1, column 5"),
        ("<svg><text>a</text></svg>", "convert it to a path"),
        ("gone.svg", "cannot find the file"),
    ],
)
def test_a_bad_path_is_reported_with_its_place(path, cause):
    with pytest.raises(ng.Error, match=f"node 'node'.*{re.escape(cause)}"):
        coordinate(path=path)


def test_an_svg_file_is_packed_with_its_graph(tmp_path):
    drawing = tmp_path / "my mark.SVG"
    drawing.write_text(
        f'<?xml version="1.0"?>\r\n<svg xmlns="http://www.w3.org/2000/svg"><path d="{TRIANGLE}"/></svg>', "utf-8-sig"
    )
    nodes = 'nodes.mark = {op = "shape_field", params.path = "my mark.SVG"}\n'
    nodes += 'nodes.out = {op = "out", inputs = ["mark.distance"]}'
    (tmp_path / "mark.toml").write_text(f"nodegraph = 1\nsize = [46, 30]\n{nodes}")
    storage.pack(ng.load(tmp_path / "mark.toml"), tmp_path / "mark.specimen")
    drawing.unlink()
    with ng.Engine(ng.load(tmp_path / "mark.specimen")) as engine:
        assert engine.render()[..., 0] == pytest.approx(coordinate(path=TRIANGLE))


def test_a_morph_keeps_both_ends_and_moves_between():
    with engine_for(
        "shape_field", size=(46, 30), port="distance", path=TRIANGLE, morph_to=HOLED, morph="=frame / 500"
    ) as engine:
        first, second, middle, last = (engine.render(frame)[..., 0] for frame in (0, 1, 250, 500))
    assert first == pytest.approx(coordinate(path=TRIANGLE), abs=2e-3)
    assert last == pytest.approx(coordinate(path=HOLED), abs=2e-3)
    assert abs(second - first).max() < 0.02
    assert min(abs(middle - first).mean(), abs(middle - last).mean()) > 0.1


def test_a_square_morphing_to_its_own_reversed_outline_does_not_move():
    halfway = coordinate(path=SQUARE, morph_to="M 4 1.3 V 0 H 0 V 4 H 4 z", morph=0.5)
    assert halfway == pytest.approx(coordinate(path=SQUARE), abs=1e-4)


def test_moving_a_path_measures_its_segments_only_once():
    with engine_for("shape_field", path=TRIANGLE, rotation="=time", scale="=1 + time") as engine:
        engine.render(0)
        passes = engine.stats()["passes"]
        engine.render(1)
        assert engine.stats()["passes"] == passes + 1
