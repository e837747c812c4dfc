"""What must hold for any graph, tried on seeded random ones."""

import random

import numpy as np
import pytest
from cooking import engine, psnr, render
from patches import edit, random_graph, rearrange

import nodegraph as ng


def outcome(cooking, frame):
    try:
        return cooking.render(frame).tobytes()
    except ng.Error:
        return None


@pytest.mark.parametrize("seed", range(12))
def test_fused_agrees_with_unfused(seed):
    colors = random_graph(seed, warps=False)
    assert np.abs(render(colors, 3) - render(colors, 3, fuse=False)).max() < 1 / 255
    warped = random_graph(seed, size=(48, 32))
    assert psnr(render(warped, 3), render(warped, 3, fuse=False)) > 40


@pytest.mark.parametrize("seed", range(12))
def test_a_frame_is_the_same_however_it_is_reached(seed):
    graph = random_graph(seed)
    stepping, wandering = engine(graph), engine(graph)
    frames = [stepping.render(frame) for frame in range(9)]
    rng = random.Random(seed)
    for frame in (8, 2, 2, 7, 0, 5):
        wandering.render(frame, node=rng.choice(list(graph)) if seed % 3 == 0 else None)
        np.testing.assert_array_equal(wandering.render(frame), frames[frame])


@pytest.mark.parametrize("seed", range(12))
def test_after_any_edits_and_a_reset_an_engine_is_as_a_fresh_one(seed):
    graph, rng = random_graph(seed), random.Random(seed)
    cooking = engine(graph)
    for frame in range(10):
        edit(rng, graph)
        outcome(cooking, frame)
        if frame % 3 == 0:
            cooking.reset()
            assert outcome(cooking, frame) == outcome(engine(ng.Graph(graph.to_dict())), frame)


@pytest.mark.parametrize("seed", range(12))
def test_renaming_grouping_and_exposing_change_no_pixel(seed):
    graph, rng = random_graph(seed), random.Random(seed)
    before = render(graph, 4)
    for _ in range(10):
        rearrange(rng, graph)
        np.testing.assert_allclose(render(graph, 4), before, atol=1e-6)
