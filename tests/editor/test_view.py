"""The maths behind the canvas, the search and the sliders."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nodegraph.editor.model.atlas import Atlas
from nodegraph.editor.model.fuzzy import ranked
from nodegraph.editor.model.geometry import Point, Rect, distance_to_curve, wire_curve
from nodegraph.editor.model.numbers import Scale
from nodegraph.editor.model.view import View

points = st.builds(Point, st.floats(-900, 900), st.floats(-900, 900))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(points, points, st.lists(st.floats(0.3, 3), min_size=1, max_size=6))
def test_what_is_under_the_cursor_stays_there_on_every_frame_of_a_zoom(pan, cursor, factors):
    view = View(0.1, 4)
    view.pan(pan)
    under = view.lens.to_world(cursor)
    for factor in factors:
        view.zoom_about(cursor, factor)
        view.glide(1 / 60)
    while view.glide(1 / 60):
        assert view.lens.to_screen(under) == pytest.approx(cursor, abs=1e-6)
    assert view.lens == view.goal and 0.1 <= view.lens.zoom <= 4


def test_gliding_does_not_depend_on_the_frame_rate():
    fast, slow = View(0.1, 4), View(0.1, 4)
    for view, frames in ((fast, 8), (slow, 2)):
        view.zoom_about(Point(100, 50), 3)
        for _ in range(frames):
            view.glide(0.064 / frames)
    assert 1 < fast.lens.zoom == pytest.approx(slow.lens.zoom) and slow.lens.zoom < 3


def test_framing_centres_an_area_and_comes_no_closer_than_asked():
    view = View(0.1, 4)
    view.size = Point(800, 600)
    view.frame(Rect(100, 100, 1700, 500))
    view.arrive()
    assert view.visible == Rect(100, -300, 1700, 900)
    view.frame(Rect(0, 0, 10, 10), closest=1)
    assert view.goal.zoom == 1


def test_distance_to_a_level_wire_is_the_distance_to_a_line():
    curve = wire_curve(Point(0, 0), Point(300, 0))
    assert distance_to_curve(Point(140, 7), curve) == pytest.approx(7)
    assert distance_to_curve(Point(-3, 4), curve) == pytest.approx(5)


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("blur", "blur"),
        ("BL", "blur"),
        ("zb", "zoom_blur"),
        ("rd", "reaction-diffusion"),
        ("noise", "noise"),
        ("pop noi", "pop.noise"),
        ("kscope", "kaleidoscope"),
        ("kaliedoscope", "kaleidoscope"),
        ("glow", "bloom"),
        ("qqq", None),
    ],
)
def test_search(query, best):
    names = ["zoom_blur", "bloom", "blur", "pop.noise", "noise", "reaction-diffusion", "kaleidoscope"]
    found = ranked(query, names, lambda name: (name, "Makes bright parts glow." * (name == "bloom")))
    assert next(iter(found), None) == best


def test_a_slider_gives_short_numbers_within_the_limits_and_finer_ones_with_shift():
    scale = Scale(0, 1, least=0)
    assert scale.rounded(0.123456, scale.step(200, fine=False)) == 0.123
    assert scale.rounded(0.123456, scale.step(200, fine=True)) == 0.1235
    assert (scale.rounded(-3, 0.01), scale.rounded(7, 0.01)) == (0, 7)
    assert Scale(0, 10, whole=True).rounded(2.6, 0.1) == 3


@pytest.mark.parametrize("count", [1, 17, 300, 2000])
def test_thumbnails_share_one_texture_without_overlap_and_outlast_a_change_of_size(count):
    texture = np.zeros((720, 1280, 4), np.uint8)

    def write(pixels, x, y):
        texture[y : y + len(pixels), x : x + pixels.shape[1]] = pixels

    atlas = Atlas((1280, 720), write)
    atlas.want([0], 320)
    atlas.receive(0, np.full((180, 320, 4), 7, np.uint8))
    atlas.want(list(range(count)), 320)
    for node in range(1, count):
        atlas.receive(node, np.full((*atlas.slot[::-1], 4), (node + 7) % 251, np.uint8))
    assert len(atlas.places) == count and count * math.prod(atlas.slot) <= 1280 * 720
    for node, (left, top, right, bottom) in atlas.places.items():
        assert (texture[top:bottom, left:right] == (node + 7) % 251).all()
