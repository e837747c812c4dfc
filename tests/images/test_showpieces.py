"""The gallery's image graphs do what their descriptions say."""

import cooking
import numpy as np
import pytest
from images.pictures import close

import nodegraph as ng


def opened(name, size=(64, 48)):
    return cooking.engine(ng.load(name), size=size)


def test_the_kaleidoscope_cooks_its_glass_once():
    with opened("kaleidoscope") as engine:
        frames = [engine.render(frame) for frame in range(4)]
        assert (cooking.cooks(engine)["glass"], cooking.cooks(engine)["fold"]) == (1, 4)
    assert abs(frames[3] - frames[0]).mean() > 0.002


@pytest.mark.parametrize("name", ["fractal-vault", "twisted-type"])
def test_loops_have_no_seam(name):
    with opened(name) as engine:
        length = round(engine.graph.duration * engine.fps)
        last, first, second = (engine.render(frame) for frame in (length - 1, 0, 1))
    assert 0 < abs(first - last).mean() < 1.5 * abs(second - first).mean()


def test_the_chemistry_lives_and_has_no_chequerboard():
    with opened("reaction-diffusion") as engine:
        pattern = engine.render(node="react")[..., 1]
    assert pattern.std() > 0.05
    assert abs(np.diff(np.diff(pattern, axis=0), axis=1)).max() < 0.05


def test_pressure_takes_most_of_the_squeeze_out_of_the_fluid():
    def squeeze(water):
        return (np.gradient(water[..., 0], axis=1) - np.gradient(water[..., 1], axis=0))[2:-2, 2:-2].std()

    with opened("ink-fluid") as engine:
        pushed, velocity = (engine.render(node=name) for name in ("pushed", "velocity"))
    assert squeeze(velocity) < 0.7 * squeeze(pushed)
    assert squeeze(velocity) < 0.3 * velocity[..., 2].std()


def test_the_mould_repeats_exactly_and_finds_its_food():
    food = np.zeros((96, 128), "f4")
    food[:, 30:36] = 1
    runs = []
    for _ in range(2):
        with opened("slime-mould", (128, 96)) as engine:
            engine.set_input("food", food)
            runs.append(engine.render(node="scent")[..., 1])
    close(runs[0], runs[1], 0)
    assert runs[0][:, 30:36].mean() > 1.5 * runs[0].mean()


def test_flow_moves_paint_without_mixing_new_colours():
    stripes = np.zeros((48, 64, 3), "f4")
    stripes[:, :, 0], stripes[12:30, 20:44] = 1, (0, 1, 1)
    with opened("feedback-flow") as engine:
        engine.set_input("picture", stripes)
        marbled = engine.render(node="marbled")
    assert abs(marbled[..., :3] - stripes).mean() > 0.02
    assert np.mean(np.minimum(marbled[..., 0], marbled[..., 1]) < 0.02) > 0.8
