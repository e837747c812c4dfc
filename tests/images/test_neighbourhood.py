"""Operators that read many pixels, against SciPy."""

import numpy as np
import pytest
from images.pictures import HEIGHT, LUMA, U, V, close, grey, grid, plane, rgba, run, sample, speckle, to_uv, turn
from scipy import ndimage

RGB = speckle(1)[0]
PICTURE = rgba(RGB)


def gaussian(image, sigma):
    return ndimage.gaussian_filter(image, (sigma, sigma, 0), mode="nearest")


def test_edge():
    sobel = np.hypot(*(ndimage.sobel(RGB @ LUMA, axis, mode="nearest") for axis in (0, 1)))
    close(run("edge", PICTURE, strength=1.5, black=0.1), grey(np.clip(1.5 * sobel / 4 - 0.1, 0, 1)))


def test_slope():
    down, across = (0.02 * HEIGHT * rise[1:-1, 1:-1] for rise in np.gradient(RGB @ LUMA))
    close(run("slope", PICTURE, strength=0.02)[1:-1, 1:-1, :2], 0.5 + np.dstack([across, -down]))
    close(run("slope", PICTURE, strength=0.02, vector="curl")[1:-1, 1:-1, :2], 0.5 + np.dstack([-down, -across]))


def test_sharpen():
    soft = ndimage.convolve(RGB, np.outer([1, 2, 1], [1, 2, 1])[..., None] / 16, mode="nearest")
    close(run("sharpen", PICTURE, amount=0.7), rgba((RGB + 0.7 * (RGB - soft)).clip(0)))


def test_chromatic():
    red, blue = (sample(PICTURE, *to_uv(plane() * scale)) for scale in (0.9, 1.1))
    close(run("chromatic", PICTURE, amount=0.05), rgba(np.dstack([red[..., 0], RGB[..., 1], blue[..., 2]])), 1e-3)


@pytest.mark.parametrize("shape", ["dots", "lines"])
def test_halftone_covers_the_area_that_the_tone_asks_for(shape):
    tones = np.linspace(0, 1, 9)
    got = run("halftone", grey(np.tile(tones.repeat(96), (96, 1))), cells=7, angle=37, shape=shape)[..., :3]
    close(got.reshape(96, 9, 96, 3).mean((0, 2)), tones[:, None], 0.03)
    assert np.mean((got < 0.05) | (got > 0.95)) > 0.8


@pytest.mark.parametrize(
    ("pixels", "reference"),
    [
        (3, ndimage.maximum_filter),
        (-2, ndimage.minimum_filter),
        (9, ndimage.maximum_filter),
        (-14, ndimage.minimum_filter),
    ],
)
def test_dilate_square(pixels, reference):
    side = 2 * abs(pixels) + 1
    got = run("dilate", PICTURE, radius=pixels / HEIGHT, shape="square")
    close(got, reference(PICTURE, (side, side, 1), mode="nearest"))


@pytest.mark.parametrize("pixels", [1, 3, 8, 13])
def test_dilate_grows_a_point_into_a_disc(pixels):
    point = np.zeros((33, 33, 4))
    point[16, 16] = 1
    got, apart = run("dilate", point, radius=pixels / 33)[..., 3], np.hypot(*np.mgrid[-16:17, -16:17])
    close(got[apart <= pixels * 0.95], 1)
    close(got[apart > pixels * 1.09 + 0.6], 0)


def test_zoom_blur_is_the_mean_along_a_spiral():
    smooth = gaussian(PICTURE, 2)
    copies = [sample(smooth, *to_uv(plane() * np.exp(-0.4 * t) * turn(20 * (t - 0.5)))) for t in np.linspace(0, 1, 64)]
    close(run("zoom_blur", smooth, amount=0.4, spin=20)[6:-6, 6:-6], np.mean(copies, 0)[6:-6, 6:-6], 0.012)


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_luma_blur(share):
    got = run("luma_blur", PICTURE, grey((U > 0.5) * share), radius=0.3)
    close(got, np.where(U[..., None] > 0.5, gaussian(PICTURE, 3.2 * share), PICTURE), 4e-3)


def test_luma_blur_has_the_variance_asked_for_between_its_levels():
    line = np.zeros((32, 49))
    line[:, 24] = 1
    spread = run("luma_blur", grey(line), grey(line * 0 + 0.7), radius=0.3)[16, :, 0]
    assert spread @ np.arange(-24, 25) ** 2 == pytest.approx((0.7 * 3.2) ** 2, rel=0.02)


def test_bloom_adds_three_gaussians_of_what_is_over_the_threshold():
    u, v = grid(128, 128)
    lamp = 0.3 + 1.7 * np.exp(-((u - 0.4) ** 2 + (v - 0.6) ** 2) / 0.004)
    bright = (lamp - 0.6).clip(0)[..., None]
    glow = np.mean([gaussian(bright, 128 * 0.3 / 3 / narrower) for narrower in (9, 3, 1)], 0)[..., 0]
    close(run("bloom", grey(lamp), softness=0, radius=0.3, intensity=1), grey(lamp + glow), 0.03)


def test_bloom_brings_alpha_for_its_glow():
    got = run("bloom", rgba(np.ones_like(RGB) * [1, 0.5, 0], np.hypot(U - 0.5, V - 0.5) < 0.1), radius=0.6)
    around = got[np.hypot(U - 0.5, V - 0.5) > 0.1]
    assert around[:, 3].max() > 0.1
    close(around, around[:, 3:] * [1, 0.5, 0, 1], 1e-3)
