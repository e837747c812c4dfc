"""Colour operators against formulas and libraries. Every picture has random alpha, so each is also a fringe test."""

import colorsys

import numpy as np
import pytest
from images.pictures import HEIGHT, LUMA, WIDTH, U, close, grey, plane, rgba, run, speckle
from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

RGB, ALPHA = speckle(1)
RGB_B, ALPHA_B = speckle(2)
PICTURE, OTHER = rgba(RGB, ALPHA), rgba(RGB_B, ALPHA_B)
LUMINANCE = (RGB @ LUMA)[..., None]


def recolors(op, wanted, tolerance=2e-4, **params):
    close(run(op, PICTURE, **params), rgba(np.broadcast_to(wanted, RGB.shape), ALPHA), tolerance)


@pytest.mark.parametrize("op", ["level", "hsv", "curves", "channel_mix", "reorder", "math", "lut"])
def test_defaults_change_nothing(op):
    recolors(op, RGB)


def test_level():
    x = (RGB + 0.2 * (1 - 2 * RGB) - 0.1) / 0.8 * 1.3
    x = (np.sign(x) * abs(x) ** (1 / 1.7) - 0.5) * 1.4 + 0.5
    low, high = np.array([0.1, 0, 0.2]), np.array([1, 0.8, 0.9])
    settings = {"invert": 0.2, "black": 0.1, "white": 0.9, "brightness": 1.3, "gamma": 1.7, "contrast": 1.4}
    got = run("level", PICTURE, **settings, low=list(low), high=list(high), limit="both", opacity=0.5)
    close(got, rgba(np.clip(low + (high - low) * x, 0, 1), ALPHA / 2))


def test_hsv():
    def shifted(color):
        hue, saturation, value = colorsys.rgb_to_hsv(*color)
        return colorsys.hsv_to_rgb((hue + 0.25) % 1, min(saturation * 1.3, 1), value * 0.8)

    recolors("hsv", np.apply_along_axis(shifted, 2, RGB), hue=90, saturation=1.3, value=0.8)


def test_hsv_changes_only_the_chosen_hues():
    red_blue_grey = rgba(np.array([[[1, 0, 0], [0, 0, 1], [0.5, 0.5, 0.5]]]))
    got = run("hsv", red_blue_grey, hue=120, value=0.5, target=350, range=60)
    close(got[0, :, :3], [[0, 0.5, 0], [0, 0, 1], [0.5, 0.5, 0.5]])


def test_lookup_by_palette():
    wanted = np.clip((LUMINANCE - 0.2) / 0.5, 0, 1)
    recolors("lookup", wanted * [-1, 0, 1] + [1, 0, 0], 3e-3, palette=["#ff0000", "#0000ff"], range=[0.2, 0.7])


def test_lookup_by_image():
    table = np.random.default_rng(3).random((1, 5, 3))
    wanted = np.dstack([np.interp(RGB[..., c], np.linspace(0, 1, 5), table[0, :, c]) for c in range(3)])
    close(run("lookup", PICTURE, rgba(table), channel="each"), rgba(wanted, ALPHA))


def test_curves_are_monotone_cubics():
    def curve(points):
        x, y = np.linspace(0, 1, 5), np.array(points)
        slopes = PchipInterpolator(x, y).derivative()(x)
        slopes[[0, -1]] = 4 * np.diff(y)[[0, -1]]
        return CubicHermiteSpline(x, y, slopes)

    reddened = np.dstack([curve([0, 0.6, 0.4, 0.9, 1])(RGB[..., 0]), RGB[..., 1:]])
    wanted = curve([0.05, 0.1, 0.5, 0.85, 0.9])(reddened)
    recolors("curves", wanted, red=[0.6, 0.4, 0.9], master=[0.1, 0.5, 0.85], ends=[0.05, 0.9])


def test_threshold():
    recolors("threshold", LUMINANCE >= 0.4, level=0.4)
    passed = 1 - np.clip((RGB[..., :1] - 0.4) / 0.2, 0, 1)
    close(run("threshold", PICTURE, softness=0.2, channel="red", invert=True, result="cutout"), PICTURE * passed)


def test_posterize():
    recolors("posterize", np.floor(RGB * 5) / 4, levels=5)
    value = RGB.max(2, keepdims=True)
    recolors("posterize", RGB / value * np.floor(value * 4) / 3, mode="value")


def test_monochrome():
    recolors("monochrome", (RGB + LUMINANCE * [1, 0.5, 0]) / 2, tint=[1, 0.5, 0], amount=0.5)


def test_channel_mix():
    matrix = np.random.default_rng(4).uniform(-1, 1, (4, 4))
    rows = dict(zip(("red", "green", "blue", "alpha"), matrix.tolist(), strict=True))
    close(run("channel_mix", PICTURE, **rows, offset=[0.1] * 4, values="data"), PICTURE @ matrix.T + 0.1)
    recolors(
        "channel_mix",
        RGB * [0, 1, 1] + RGB[..., 2:] * [0.5, 0, 0] + [0.1, 0, 0],
        red=[0, 0, 0.5, 0],
        offset=[0.1, 0, 0, 0],
    )


def test_reorder():
    got = run("reorder", PICTURE, OTHER, red="blue", green="luminance_b", blue="one", alpha="alpha_b")
    close(got, rgba(np.dstack([RGB[..., 2], RGB_B @ LUMA, np.ones_like(ALPHA)]), ALPHA_B))


FUNCTIONS = {
    "negate": np.negative, "absolute": np.abs, "square": np.square, "root": lambda x: np.sqrt(x.clip(0)),
    "inverse": np.reciprocal, "sine": lambda x: np.sin(2 * np.pi * x), "cosine": lambda x: np.cos(2 * np.pi * x),
    "fraction": lambda x: x % 1, "zigzag": lambda x: np.arccos(np.cos(np.pi * x)) / np.pi, "floor": np.floor,
    "ceiling": np.ceil, "round": np.round, "sign": np.sign, "clamp": lambda x: x.clip(0, 1), "exp": np.exp,
    "log": lambda x: np.log(np.where(x > 0, x, 1)), "length": lambda x: np.linalg.norm(x, axis=2, keepdims=True),
}  # fmt: skip
JOINS = {
    "add": np.add, "subtract": np.subtract, "multiply": np.multiply, "divide": np.divide, "minimum": np.minimum,
    "maximum": np.maximum, "average": lambda a, b: (a + b) / 2, "power": np.power,
}  # fmt: skip


@pytest.mark.parametrize("name", FUNCTIONS)
def test_math_functions(name):
    wanted = np.broadcast_to(1 + 2 * (FUNCTIONS[name]((RGB - 0.5) * 3 + 0.2) + 1) / 4, RGB.shape)
    got = run("math", PICTURE, function=name, pre_add=-0.5, gain=3, post_add=0.2, from_range=[-1, 3], to_range=[1, 3])
    np.testing.assert_allclose(got, rgba(wanted, ALPHA), rtol=2e-3, atol=2e-4)


@pytest.mark.parametrize("name", JOINS)
def test_math_joins(name):
    got = run("math", PICTURE, OTHER, combine=name, values="data")
    np.testing.assert_allclose(got, JOINS[name](PICTURE, OTHER), rtol=2e-4, atol=2e-4)


@pytest.mark.parametrize(
    ("curve", "formula"),
    [
        ("aces", lambda x: x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)),
        ("reinhard", lambda x: x / (1 + x)),
        ("exponential", lambda x: 1 - np.exp(-x)),
    ],
)
def test_tonemap(curve, formula):
    light = formula(4 * np.where(RGB <= 0.04045, RGB / 12.92, ((RGB + 0.055) / 1.055) ** 2.4)).clip(0, 1)
    wanted = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    recolors("tonemap", wanted, curve=curve, exposure=2)


@pytest.mark.parametrize(("pattern", "tolerance"), [("bayer", 0.004), ("even", 0.01), ("random", 0.04)])
def test_dither_keeps_the_mean_tone(pattern, tolerance):
    got = run("dither", rgba(np.full(RGB.shape, [0.1, 0.45, 0.8]), 0.5), levels=3, pattern=pattern)[..., :3] * 2
    assert set(np.unique(got.round(4))) == {0, 0.5, 1}
    close(got.mean((0, 1)), [0.1, 0.45, 0.8], tolerance)


def test_grain_has_the_stated_strength_and_rate():
    flat = grey(np.full((128, 128), 0.5))
    first, same, later = (run("grain", flat, amount=0.1, rate=30, frame=frame)[..., :3] for frame in (0, 1, 2))
    close(first.std((0, 1)), 0.1, 0.003)
    close(first.mean((0, 1)), 0.5, 0.003)
    close(same, first, 0)
    assert abs(np.corrcoef(first.ravel(), later.ravel())[0, 1]) < 0.03


def test_vignette():
    t = np.clip((abs(plane()) / np.hypot(WIDTH / HEIGHT, 1) * 2 - 0.7) / 0.8 + 0.5, 0, 1)[..., None]
    recolors("vignette", RGB + 0.6 * (3 * t**2 - 2 * t**3) * ([1, 0, 0] - RGB), color="#ff0000")


def test_chroma_key_takes_the_screen_and_its_shadow_and_leaves_the_subject():
    screen, shadow, skin, yellow, spilt = [0.1, 0.8, 0.2], [0.05, 0.4, 0.1], [0.9, 0.6, 0.5], [1, 1, 0], [0.7, 0.8, 0.7]
    got = run("chroma_key", rgba(np.array([[screen, shadow, skin, yellow, spilt]])), key=screen)
    close(got[0], [[0] * 4, [0] * 4, [*skin, 1], [*yellow, 1], [0.7, 0.7, 0.7, 1]])


def test_premultiply():
    straight = np.dstack([RGB, ALPHA])
    close(run("premultiply", straight), PICTURE)
    close(run("premultiply", PICTURE, mode="divide"), straight)
    close(run("premultiply", PICTURE, mode="opaque"), rgba(RGB))
    close(run("premultiply", PICTURE, mode="over_black"), rgba(PICTURE[..., :3]))


def test_matte():
    close(run("matte", PICTURE, OTHER, grey(U)), OTHER + U[..., None] * (PICTURE - OTHER))


def lum(c):
    return (c @ [0.3, 0.59, 0.11])[..., None]


def set_lum(c, target):
    c = c + target - lum(c)
    low, high = c.min(2, keepdims=True), c.max(2, keepdims=True)
    c = np.where(low < 0, target + (c - target) * target / (target - low), c)
    return np.where(high > 1, target + (c - target) * (1 - target) / (high - target), c)


def set_sat(c, like):
    return (c - c.min(2, keepdims=True)) * np.ptp(like, axis=2, keepdims=True) / np.ptp(c, axis=2, keepdims=True)


def hard_light(s, b):
    return np.where(s <= 0.5, b * 2 * s, b + (2 * s - 1) - b * (2 * s - 1))


def soft_light(s, b):
    d = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    return np.where(s <= 0.5, b - (1 - 2 * s) * b * (1 - b), b + (2 * s - 1) * (d - b))


BLENDS = {
    "multiply": np.multiply,
    "screen": lambda s, b: 1 - (1 - s) * (1 - b),
    "overlay": lambda s, b: hard_light(b, s),
    "darken": np.minimum,
    "lighten": np.maximum,
    "color_dodge": lambda s, b: np.minimum(1, b / (1 - s)),
    "color_burn": lambda s, b: 1 - np.minimum(1, (1 - b) / s),
    "hard_light": hard_light,
    "soft_light": soft_light,
    "difference": lambda s, b: abs(s - b),
    "exclusion": lambda s, b: s + b - 2 * s * b,
    "divide": lambda s, b: np.minimum(1, b / s),
    "linear_burn": lambda s, b: (s + b - 1).clip(0),
    "linear_light": lambda s, b: (b + 2 * s - 1).clip(0, 1),
    "hue": lambda s, b: set_lum(set_sat(s, b), lum(b)),
    "saturation": lambda s, b: set_lum(set_sat(b, s), lum(b)),
    "color": lambda s, b: set_lum(s, lum(b)),
    "luminosity": lambda s, b: set_lum(b, lum(s)),
}
A, B = ALPHA[..., None], ALPHA_B[..., None]
RULES = {
    "over": PICTURE + OTHER * (1 - A),
    "under": PICTURE * (1 - B) + OTHER,
    "inside": PICTURE * B,
    "outside": PICTURE * (1 - B),
    "atop": PICTURE * B + OTHER * (1 - A),
    "xor": PICTURE * (1 - B) + OTHER * (1 - A),
    "add": np.minimum(PICTURE + OTHER, [np.inf, np.inf, np.inf, 1]),
    "subtract": rgba((RGB_B - RGB * A).clip(0), ALPHA_B),
    "average": (PICTURE + OTHER) / 2,
    "maximum": np.maximum(PICTURE, OTHER),
    "minimum": np.minimum(PICTURE, OTHER),
} | {mode: rgba((1 - B) * RGB + B * blend(RGB, RGB_B), ALPHA) + OTHER * (1 - A) for mode, blend in BLENDS.items()}


@pytest.mark.parametrize("mode", RULES)
def test_composite(mode):
    close(run("composite", PICTURE, OTHER, mode=mode), RULES[mode])


def test_composite_opacity_and_swap():
    close(run("composite", PICTURE, OTHER, swap=True, opacity=0.3), 0.3 * OTHER + PICTURE * (1 - 0.3 * B))
