"""The shared GLSL, against NumPy and SciPy."""

import colorsys
import itertools
import re
from importlib.resources import files

import numpy as np
import pytest
from images.pictures import U, V, close, rgba, run, speckle
from scipy.spatial.transform import Rotation

LIBRARY = (files("nodegraph.shaders") / "lib" / "touchdesigner.glsl").read_text()
PERMUTATION = [int(n) for n in re.findall(r"\d+", re.search(r"int\[256\]\((.*?)\)", LIBRARY, re.S)[1])]
POINTS = np.random.default_rng(1).uniform(-40, 40, (16, 32, 4)).astype("f4")


def evaluate(expression, values, include=""):
    """A GLSL expression of `p`, for each pixel of `values`."""
    header = f'#include "lib/{include}.glsl"\n' if include else ""
    return run("glsl", values, code=f"{header}vec4 recolor(vec4 p) {{ return vec4({expression}); }}")


def td_gradient(cell):
    def h(a, b):
        return PERMUTATION[(a + PERMUTATION[b & 255]) & 255]

    x, y, *rest = (int(c) for c in cell)
    if len(cell) == 4:
        index, bits = h(h(x, y) % 255, h(*rest) % 255) & 31, 3
    else:
        index, bits = (h(h(x, y) % 255, *rest) if rest else h(x, y)) & 15, 2
        index = {12: 5, 13: 7, 14: 2, 15: 0}.get(index, index)
    signs = [-1.0 if index >> bit & 1 else 257 / 255 for bit in reversed(range(bits))]
    return np.insert(signs, index >> bits, 1 / 255)[: len(cell)]


def td_perlin(p):
    f = p - np.floor(p)
    fade = 6 * f**5 - 15 * f**4 + 10 * f**3
    corners = map(np.array, itertools.product((0, 1), repeat=len(p)))
    return sum(np.where(c, fade, 1 - fade).prod() * td_gradient(np.floor(p) + c) @ (f - c) for c in corners)


def td_simplex(p):
    n = len(p)
    reach, scale = {2: (0.5, 70), 3: (0.6, 32), 4: (0.6, 27)}[n]
    skewed = p + p.sum() * (np.sqrt(n + 1) - 1) / n
    steps = np.eye(n)[np.argsort(-(skewed % 1))]
    total = 0
    for corner in np.floor(skewed) + np.vstack([np.zeros(n), steps.cumsum(0)]):
        offset = p - corner + corner.sum() * (1 - 1 / np.sqrt(n + 1)) / n
        total += max(reach - offset @ offset, 0) ** 4 * td_gradient(corner) @ offset
    return scale * total


def test_the_permutation_is_perlins():
    assert PERMUTATION[:4] == [151, 160, 137, 91]
    assert sorted(PERMUTATION) == list(range(256))


@pytest.mark.parametrize(("name", "reference"), [("TDPerlinNoise", td_perlin), ("TDSimplexNoise", td_simplex)])
def test_touchdesigner_noise(name, reference):
    got = evaluate(f"{name}(p.xy), {name}(p.xyz), {name}(p), 1.0", POINTS)
    wanted = [[reference(p[:n]) for n in (2, 3, 4)] for p in POINTS.reshape(-1, 4).astype(float)]
    close(got.reshape(-1, 4)[:, :3], wanted)


@pytest.mark.parametrize(
    ("matrix", "wanted"),
    [
        ("TDRotateX(0.3) * TDRotateY(0.5) * TDRotateZ(0.7)", Rotation.from_euler("XYZ", [0.3, 0.5, 0.7]).as_matrix()),
        ("TDRotateOnAxis(1.0, vec3(0.6, 0.0, 0.8))", Rotation.from_rotvec([0.6, 0, 0.8]).as_matrix()),
        ("TDCreateRotMatrix(vec3(1, 0, 0), vec3(0, 1, 0))", [[0, -1, 0], [1, 0, 0], [0, 0, 1]]),
        ("TDRotateToVector(vec3(2, 0, 0), vec3(0, 1, 0))", [[0, 0, 1], [0, 1, 0], [-1, 0, 0]]),
        ("TDScale(2.0, 3.0, 4.0)", np.diag([2, 3, 4])),
    ],
)
def test_touchdesigner_matrices(matrix, wanted):
    got = evaluate(f"TDTranslate(1.0, 2.0, 3.0) * vec4({matrix} * p.xyz, 1.0)", POINTS)
    close(got[..., :3], POINTS[..., :3] @ np.transpose(wanted) + [1, 2, 3])


def test_touchdesigner_colour():
    rgb, _ = speckle(0)
    hsv = np.apply_along_axis(lambda c: colorsys.rgb_to_hsv(*c), 2, rgb)
    close(evaluate("TDRGBToHSV(p.rgb), 1.0", rgba(rgb)), rgba(hsv))
    close(evaluate("TDHSVToRGB(p.rgb), 1.0", rgba(hsv)), rgba(rgb))
    shift = 255 * (evaluate("TDDither(p)", rgba(rgb)) - rgba(rgb))[..., :3]
    assert abs(shift).max() < 0.51 and abs(shift.mean()) < 0.03 and shift.std() > 0.25


def test_hashes_are_even_and_unrelated_to_their_neighbours():
    cells = np.dstack([*np.mgrid[-128:128, -128:128], np.zeros((256, 256, 2))])
    values = evaluate("random2(hash(ivec2(p.xy), 0)), random2(hash(ivec2(p.xy), 1))", cells, "hash")
    counts = np.histogram(values, 64, (0, 1))[0]
    assert abs(counts / counts.mean() - 1).max() < 0.06
    shifted = [np.roll(values[..., 0], step, (0, 1)) for step in ((0, 1), (1, 0), (1, 1))]
    related = np.corrcoef([layer.ravel() for layer in (*np.moveaxis(values, 2, 0), *shifted)])
    close(related, np.eye(7), 0.015)


def test_simplex_slope_is_the_derivative_of_its_value():
    points = POINTS / 10
    slope = evaluate("simplex_slope(p.xyz, 3)", points, "noise")[..., :3]
    steps = [f"vec3({axis}) * 0.002" for axis in ("1, 0, 0", "0, 1, 0", "0, 0, 1")]
    rises = [f"simplex_slope(p.xyz + {step}, 3).w - simplex_slope(p.xyz - {step}, 3).w" for step in steps]
    close(evaluate(", ".join([*rises, "0.0"]), points, "noise")[..., :3] / 0.004, slope, 0.01)


def test_noises_are_continuous_bounded_and_periodic():
    calls = "value_noise({0}), perlin_noise({0}), simplex_noise({0}), cellular({0}).x"
    points = np.dstack([U * 9 - 4, V * 7 - 3, U * 11 + V * 5 - 8, U])
    here, nearby, later = (
        evaluate(calls.format("p.xyz, 5, 3"), points + step, "noise") for step in (0, 0.002, np.array([0, 0, 3, 0]))
    )
    close(later, here)
    close(nearby, here, 0.03)
    assert abs(here).max() <= 1 and (here.std((0, 1)) > 0.12).all()
