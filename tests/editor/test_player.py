"""The player in its own process, as the window drives it."""

import time
from contextlib import closing
from operator import methodcaller

import numpy as np
import pytest

import nodegraph as ng
from nodegraph.live.clock import Clock
from nodegraph.live.player import Player
from nodegraph.live.probes import Costs, Picture, Thumbnails
from nodegraph.live.remote import RemotePlayer

SIZE = (64, 36)


@pytest.fixture(scope="module")
def remote():
    player = RemotePlayer(ng.Graph())
    player.patience = 120
    yield player
    player.close()


def until(remote, condition):
    deadline = time.monotonic() + 120
    while not (remote.poll() and condition()):
        assert time.monotonic() < deadline and not remote.news, remote.news
        time.sleep(0.002)


def loop():
    graph = ng.Graph(size=SIZE)
    graph.add("transform", graph.add("feedback", name="echo"), name="turned", rotation=7)
    graph.add("hsv", graph.add("noise", channels="rgb", speed=1), name="tinted", hue=30)
    graph.add("out", graph.add("composite", "tinted", "turned", name="mixed", opacity=0.4))
    graph.set("echo", "target", "mixed")
    graph.add("blur", "tinted", name="aside")
    return graph


def picture_at(remote, frame):
    remote.call(Player.play, False)
    remote.call(Player.reset)
    until(remote, lambda: remote.status.frame == 0 and not remote.status.playing)
    remote.call(Player.seek, frame)
    until(remote, lambda: remote.status.frame == frame)
    return remote.results["picture"].pixels


def test_thumbnails_and_timing_never_change_the_result(remote):
    remote.open(graph := loop())
    remote.watch("picture", Picture(graph["out"].id, SIZE))
    alone = picture_at(remote, 20)
    remote.watch("thumbnails", Thumbnails(tuple(node.id for node in graph), (32, 18)))
    remote.watch("costs", Costs())
    assert np.array_equal(picture_at(remote, 20), alone)
    assert "thumbnails" in remote.results and alone.std() > 5


def test_what_is_out_of_view_costs_nothing(remote):
    remote.open(graph := loop())
    remote.watch("thumbnails", Thumbnails((graph["tinted"].id,), (32, 18)))
    remote.watch("costs", Costs(apart=True))
    until(remote, lambda: "costs" in remote.results)
    assert {"mixed", "tinted", "turned"} <= remote.results["costs"].keys() and "aside" not in remote.results["costs"]
    remote.watch("thumbnails", Thumbnails((graph["aside"].id,), (32, 18)))
    until(remote, lambda: "aside" in remote.results["costs"])


def test_a_changed_number_is_in_the_very_next_picture_with_no_compile_or_plan(remote):
    graph = ng.Graph(size=SIZE)
    out = graph.add("out", level := graph.add("level", graph.add("constant", color="#ffffff")))
    remote.open(graph)
    remote.call(Player.play, False)
    remote.watch("picture", Picture(out.id, SIZE))
    until(remote, lambda: "picture" in remote.results and not remote.status.playing)
    before = remote.status
    for step in range(1, 6):
        graph.set(level, "brightness", step * 40 / 255)
        until(remote, lambda: "picture" in remote.fresh)
        assert (remote.results["picture"].pixels[..., :3] == step * 40).all()
    assert remote.status == before


def test_only_what_really_moves_keeps_its_badge(remote):
    graph = ng.Graph(size=SIZE)
    graph.add("noise", name="still"), graph.add("noise", name="moving", speed=1)
    remote.open(graph)
    remote.watch("thumbnails", Thumbnails(tuple(node.id for node in graph), (32, 18)))
    until(remote, lambda: remote.health.animated == {"moving"})


def test_slow_work_is_named_and_waited_for():
    graph = ng.Graph(size=SIZE)
    graph.add("out", graph.add("constant"))
    with closing(RemotePlayer(graph)) as remote:
        until(remote, lambda: remote.is_ready)
        process, told = remote.process, set()
        remote.call(methodcaller("attempt", time.sleep, 7))
        remote.call(Player.play, False)
        while remote.status.playing:
            remote.poll()
            told.add(remote.delay)
            time.sleep(0.02)
        assert remote.process is process and not remote.held and not remote.news
        assert any("busy" in text for text in told)


def test_the_clock_keeps_its_place_through_pauses_and_changes_of_rate():
    now = [0.0]
    clock = Clock(30, lambda: now[0])
    clock.play()
    now[0] = 2
    clock.set_rate(0.5)
    now[0] = 4
    assert clock.frame == 90 and clock.seconds_until(93) == pytest.approx(0.2)
    clock.play(False)
    now[0] = 100
    assert clock.frame == 90 and clock.seconds_until(91) == float("inf")
