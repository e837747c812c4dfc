import numpy as np
import pytest
from cooking import engine, psnr

import nodegraph as ng

MODES = {"hold": "edge", "zero": "constant", "repeat": "wrap", "mirror": "symmetric"}


def exact(image, sigma, mode):
    reach = int(sigma * 5) + 1
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    image = np.pad(image, ((reach, reach), (reach, reach), (0, 0)), mode)
    for axis in (0, 1):
        image = np.apply_along_axis(np.convolve, axis, image, kernel / kernel.sum(), "valid")
    return image


@pytest.fixture(scope="module")
def blurring():
    graph = ng.Graph()
    graph.add("out", graph.add("blur", graph.add("in"), name="blur"))
    picture = np.kron(np.random.default_rng(2).random((10, 15, 4)), np.ones((9, 9, 1)))[:87, :131].astype(np.float32)
    cooking = engine(graph)
    cooking.set_input(None, picture)
    return cooking, picture


@pytest.mark.parametrize("extend", MODES)
@pytest.mark.parametrize("sigma", [0.6, 1.7, 2, 3.5, 5.1, 5.3, 10.67, 30])
def test_blur_is_a_gaussian_right_up_to_the_edge(blurring, sigma, extend):
    cooking, picture = blurring
    cooking.graph.configure("blur", extend=extend)
    cooking.set("blur.radius", 3 * sigma / 87)
    assert psnr(cooking.render(), exact(picture, sigma, MODES[extend])) > 50


def test_radius_zero_changes_nothing_and_no_radius_compiles(blurring):
    cooking, picture = blurring
    cooking.set("blur.radius", 0.5)
    cooking.render()
    before = cooking.stats()["compiles"], cooking.session.plans
    cooking.set("blur.radius", 0)
    np.testing.assert_allclose(cooking.render(), picture, atol=1e-4)
    cooking.set("blur.radius", 1e9)
    assert np.isfinite(cooking.render()).all()
    assert (cooking.stats()["compiles"], cooking.session.plans) == before
