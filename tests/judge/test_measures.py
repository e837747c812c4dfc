"""Each measure, on pictures whose answer can be worked out."""

import colorsys

import numpy as np
import pytest
from pytest import approx

from nodegraph.jobs.judging import measures

Y, X = np.mgrid[:96, :128].astype(float)
NOISE = np.random.default_rng(1).normal(0, 0.1, (200, 200))


def test_luminance_of_the_primaries_and_of_a_ramp():
    assert measures.luminance(np.eye(3)[None]) == approx(np.array([[0.2126, 0.7152, 0.0722]]))
    assert measures.luminance_histogram((X + 0.5) / 128) == approx(np.full(32, 1 / 32))
    assert measures.luminance_histogram(np.array([[0.0, 0.0, 0.0, 1.0]]))[[0, 31]] == approx([0.75, 0.25])


def test_hue_agrees_with_colorsys():
    colors = np.random.default_rng(2).random((1, 200, 3))
    hue, chroma = measures.hue_and_chroma(colors)
    assert hue[0] == approx([360 * colorsys.rgb_to_hsv(*color)[0] for color in colors[0]])
    assert chroma == approx(np.ptp(colors, axis=2))


def test_hues_count_by_their_chroma():
    picture = np.array([[[1, 0, 0.01], [0.5, 0.5, 1], [0.3, 0.3, 0.3], [0, 1, 0]]])
    expected = np.zeros(36)
    expected[[0, 12, 24]] = 0.25, 0.25, 0.125
    assert measures.hue_histogram(*measures.hue_and_chroma(picture)) == approx(expected)


def test_warm_and_cool_by_tone():
    navy, grey, orange, green, cream = (0, 0, 0.5), (0.1,) * 3, (1, 0.4, 0), (0, 0.7, 0), (1, 0.9, 0.7)
    picture = np.array([[navy, navy, navy, grey, orange, green, cream, cream]])
    shares = measures.temperatures(measures.luminance(picture), *measures.hue_and_chroma(picture))
    assert shares * 8 == approx(np.array([[1, 0, 3], [1, 1, 0], [0, 2, 0]]))


def test_stripes_correlate_as_a_cosine_across_and_wholly_along():
    stripes = np.sin(2 * np.pi * np.arange(2400) / 24 + 1) * np.ones((8, 1))
    across, along = (measures.correlation(measures.autocovariance(stripes, axis, 30)) for axis in (1, 0))
    assert across == approx(np.cos(2 * np.pi * np.arange(31) / 24), abs=0.005)
    assert measures.half_distance(across) == approx(24 / 6, abs=0.02)
    assert along == approx(np.ones(8))
    assert measures.half_distance(along) is None


def test_noise_is_like_nothing_but_itself():
    assert measures.correlation(measures.autocovariance(NOISE, 0, 5)) == approx([1, 0, 0, 0, 0, 0], abs=0.02)


def test_fine_detail():
    assert measures.fine_detail((X + Y) % 2) == approx(0.5)
    assert measures.fine_detail(X / 128) < 0.001
    # One less the kernel has 3/4 in the middle, four of 1/8 and four of 1/16.
    assert measures.fine_detail(NOISE) == approx(0.1 * np.sqrt(9 / 16 + 4 / 64 + 4 / 256), rel=0.02)


@pytest.mark.parametrize("way", [(1, 0), (0, 1), (1, 1), (1, -1)], ids=["upright", "level", "rising", "falling"])
@pytest.mark.parametrize("contrast", [0.4, -0.4])
def test_thin_lines_are_their_contrast_times_their_area(way, contrast):
    place = np.tensordot(way, np.mgrid[:384, :384], 1)
    assert measures.thin_lines(0.5 + contrast * (place % 16 == 8)) == approx(0.4 / 16, rel=0.03)


@pytest.mark.parametrize("grey", [X > 60, X % 32 < 16, (X % 8 == 4) & (Y % 8 == 4), X / 128])
def test_edges_bars_dots_and_ramps_are_not_lines(grey):
    assert measures.thin_lines(grey.astype(float)) == 0


def test_psnr():
    assert (measures.psnr(0.1**2), measures.psnr(0)) == (approx(20), np.inf)


def test_seams():
    assert measures.loop_seam([np.sin(X / 128 * 2 * np.pi + turn * np.pi / 10) for turn in range(20)]) == approx(
        1, 0.01
    )
    assert measures.loop_seam([np.full((2, 2), step / 20) for step in range(20)]) == approx(19)
    assert (measures.tile_seam(X / 128, 1), measures.tile_seam(X / 128, 0)) == (approx(127), 0)
    assert measures.tile_seam(np.sin(X / 32 * 2 * np.pi), 1) == approx(1)
    assert measures.tile_seam((X % 32 < 16) * 1.0, 1) == 1  # A hard edge that happens to lie on the border.


def test_a_warp_is_told_from_a_change_of_shape():
    def pattern(x, y):
        return np.sin(x / 5) * np.cos(y / 7) + np.sin((x + y) / 9)

    assert measures.warp_share(pattern(X, Y), pattern(X * 1.005 + 0.3, Y + 0.004 * X)) > 0.99
    assert measures.warp_share(pattern(X, Y), pattern(X, Y) + 0.05 * np.sin(X / 3 - Y / 2)) < 0.05
    assert measures.warp_share(pattern(X, Y), pattern(X, Y)) == 0
