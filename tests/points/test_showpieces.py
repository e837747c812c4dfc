"""The gallery's point graphs do what their descriptions say."""

import numpy as np
import pytest
from cooking import cooks, engine
from scipy.spatial import cKDTree

import nodegraph as ng


def flown(alignment, frame):
    graph = ng.load("murmuration")
    graph.configure(warmup=0)
    with engine(graph) as cooking:
        cooking.set("birds", 500)
        cooking.set("alignment", alignment)
        return cooking.render(frame, node="fear")


def order_and_spacing(birds):
    """How alike neighbours' headings are once the whole swarm's drift is taken out, and how far apart they fly."""
    distances, others = cKDTree(birds["P"]).query(birds["P"], 7)
    own = birds["PartVel"] - birds["PartVel"].mean(axis=0)
    own /= np.linalg.norm(own, axis=1, keepdims=True)
    return (own[:, None] * own[others[:, 1:]]).sum(axis=-1).mean(), np.median(distances[:, 1])


def test_the_murmuration_aligns_keeps_its_spacing_and_repeats():
    birds = flown(9, 600)
    (order, spacing), (disorder, _) = order_and_spacing(birds), order_and_spacing(flown(0, 600))
    assert order > 0.85
    assert order - disorder > 0.3
    assert spacing > 0.04
    assert np.linalg.norm(birds["P"], axis=1).max() < 2
    again = flown(9, 600)
    assert all(rows.tobytes() == again[name].tobytes() for name, rows in birds.items())


@pytest.mark.parametrize(
    ("name", "count"), [("murmuration", "birds"), ("curl-trails", "strands"), ("strange-attractor", "grains")]
)
def test_they_move(name, count):
    graph = ng.load(name)
    graph.configure(warmup=20)
    with engine(graph, size=(64, 48)) as cooking:
        cooking.set(count, 400)
        first, later = cooking.render(0), cooking.render(30)
    assert np.isfinite(later).all()
    assert abs(later - first).max() > 0.1


def test_the_terrain_morphs_in_place_and_its_snow_does_not_clip():
    with engine(ng.load("ridged-terrain"), size=(96, 54)) as cooking:
        cooking.preset("noon")
        first, later = (cooking.render(frame, node="slopes")["P"] for frame in (0, 600))
        assert 0.8 < cooking.render(600)[..., :3].max() < 0.99
        cooking.render(601)
        assert cooks(cooking)["crags"] == 1
    np.testing.assert_array_equal(first[:, ::2], later[:, ::2])
    assert 0.03 < abs(later - first)[:, 1].mean() < 0.3
