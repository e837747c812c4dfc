"""Operators that remember frames, fed a new random picture on each."""

import numpy as np
import pytest
from images.pictures import U, V, close, grey, patch, rgba, speckle

import nodegraph as ng

CLIP = np.array([rgba(*speckle(seed)) for seed in range(20)], "f4")


def play(op, *others, before=lambda engine, frame: None, **settings):
    results = []
    with ng.Engine(patch(op, 1 + len(others), **settings)) as engine:
        for name, image in zip("b", others, strict=False):
            engine.set_input(name, image)
        for frame, picture in enumerate(CLIP):
            engine.set_input("a", picture)
            before(engine, frame)
            results.append(engine.render(frame))
    return np.array(results)


@pytest.mark.parametrize(
    ("mode", "join"),
    [
        ("maximum", np.maximum),
        ("over", lambda now, faded: now + faded * (1 - now[..., 3:])),
        ("add", lambda now, faded: np.minimum(now + faded, [np.inf] * 3 + [1])),
        ("average", lambda now, faded: now * (1 - 0.5**0.25) + faded),
    ],
)
def test_trails(mode, join):
    wanted = CLIP[0] * (mode == "average")
    for picture, got in zip(CLIP, play("trails", mode=mode, half_life=0.1, fps=40), strict=True):
        wanted = join(picture, wanted * 0.5**0.25)
        close(got, wanted)


def test_delay():
    close(play("delay", frames=5), CLIP[(np.arange(20) - 5).clip(0)], 1e-3)


def test_delay_keeps_recording_while_it_looks_at_the_present():
    got = play("delay", frames=8, amount="=0 if frame < 12 else 6.5 / 8")
    close(got[:12], CLIP[:12], 1e-3)
    close(got[12:], (CLIP[5:13] + CLIP[6:14]) / 2, 1e-3)


def test_delay_forgets_on_reset():
    got = play("delay", frames=4, reset="=frame == 10")
    close(got[10:], CLIP[(np.arange(10, 20) - 4).clip(10)], 1e-3)


@pytest.mark.parametrize(("maps", "share"), [([], 1 - V), ([grey(U)], U)])
def test_time_displace(maps, share):
    weights = (1 - abs(15 * share - np.arange(20)[::-1, None, None])).clip(0)
    close(play("time_displace", *maps, frames=15)[-1], (weights[..., None] * CLIP).sum(0), 1e-3)
