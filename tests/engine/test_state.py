import math

import numpy as np
import pytest
from cooking import COUNT, UV, VALUE, add_counter, cooks, engine, red, render

import nodegraph as ng
from nodegraph.graph import components

ADD = "vec4 blend(vec4 a, vec4 b) { return a + b; }"
GRAY_SCOTT = """
out vec4 next;
vec2 at(int x, int y) { return texture(sTD2DInputs[0], vUV.st + vec2(x, y) * uTD2DInfos[0].res.xy).rg; }
void main() {
    vec2 c = at(0, 0);
    vec2 spread = 0.2 * (at(1, 0) + at(-1, 0) + at(0, 1) + at(0, -1))
        + 0.05 * (at(1, 1) + at(-1, 1) + at(1, -1) + at(-1, -1)) - c;
    float reaction = c.x * c.y * c.y;
    next = vec4(c + vec2(1.0, 0.5) * spread + vec2(0.037 * (1.0 - c.x) - reaction, reaction - 0.097 * c.y), 0.0, 1.0);
}"""


@pytest.fixture
def graph():
    return ng.Graph(size=(4, 4))


@pytest.mark.parametrize(("steps", "frame"), [(1, 149), (10, 14), (150, 0)])
def test_gray_scott_matches_numpy(steps, frame):
    state = np.dstack([np.ones((48, 48)), np.zeros((48, 48))])
    state[18:30, 20:28] = 0.3 + 0.3 * np.random.default_rng(1).random((12, 8, 2))
    graph = ng.Graph()
    loop = graph.add("feedback", graph.add("in"), target="react", steps=steps)
    graph.add("out", graph.add("glsl", loop, name="react", code=GRAY_SCOTT, extend="repeat"))
    cooking = engine(graph)
    cooking.set_input(None, np.dstack([state, np.zeros((48, 48))]))
    for _ in range(150):
        weights = {(x, y): (-1, 0.2, 0.05)[abs(x) + abs(y)] for x in (-1, 0, 1) for y in (-1, 0, 1)}
        spread = sum(weight * np.roll(state, shift, (0, 1)) for shift, weight in weights.items())
        u, v = state[..., 0], state[..., 1]
        state = state + (1, 0.5) * spread + np.dstack([0.037 * (1 - u) - u * v * v, u * v * v - 0.097 * v])
    assert state[..., 1].max() > 0.2
    np.testing.assert_allclose(cooking.render(frame)[..., :2], state, atol=1e-4)


@pytest.mark.parametrize(("steps", "warmup"), [(1, 0), (3, 0), (1, 4), (2, 5)])
def test_a_loop_goes_round_steps_times_a_frame_however_the_frame_is_reached(graph, steps, warmup):
    graph.configure(warmup=warmup)
    graph.add("out", add_counter(graph, steps=steps))
    cooking = engine(graph)
    frames = [0, 1, 1, 7, 3, 4]
    assert [red(cooking, frame) for frame in frames] == [(frame + 1 + warmup) * steps for frame in frames]


def test_a_replay_cooks_only_the_stateful_part(graph):
    graph.add("out", graph.add("glsl", add_counter(graph), name="after", code=COUNT))
    cooking = engine(graph)
    assert red(cooking, 30) == 32
    assert cooks(cooking) == {"count_loop": 31, "count": 31, "after": 1, "out": 1}


def test_time_holds_still_across_steps(graph):
    loop = graph.add("feedback", target="sum", steps=4)
    graph.add("out", graph.add("glsl", loop, graph.add("glsl", code=VALUE, v="=frame"), name="sum", code=ADD))
    assert red(engine(graph), 3) == 4 * (0 + 1 + 2 + 3)


def test_coupled_loops_step_together(graph):
    a = graph.add("feedback", graph.add("glsl", code=VALUE, v=1), target="sum", steps=5)
    b = graph.add("feedback", target="carried", steps=5)
    graph.add("null", a, name="carried")
    graph.add("out", graph.add("glsl", a, b, name="sum", code=ADD))
    cooking = engine(graph)
    assert [red(cooking, 0), red(cooking, 1)] == [8, 89]  # Fibonacci numbers.


def test_cooking_a_frame_again_after_an_edit_never_steps(graph):
    loop = graph.add("feedback", target="sum", steps=2)
    amount = graph.add("glsl", code=VALUE, v=1)
    graph.add("out", graph.add("glsl", loop, amount, name="sum", code=ADD))
    cooking = engine(graph)
    assert red(cooking, 4) == 10
    for value in (5, 100):
        graph.set(amount, "v", value)
        assert red(cooking, 4) == 8 + 2 * value
    assert red(cooking, 5) == 408
    assert red(cooking, 4) == 1000  # Going back replays, with the graph as it is now.


def test_a_frame_commits_what_it_showed(graph):
    loop = graph.add("feedback", target="sum")
    graph.add("out", graph.add("glsl", loop, graph.add("in"), name="sum", code=ADD))
    cooking = engine(graph)
    for frame, value in enumerate([1, 10, 100]):
        cooking.set_input(None, np.full((4, 4), value, np.float32))
        total = red(cooking, frame)
    assert total == 111


def test_state_survives_renaming_grouping_and_undo(graph):
    count = add_counter(graph)
    graph.add("out", count)
    cooking = engine(graph)
    cooking.render(9)
    cooks_before = cooks(cooking)["count"]
    edits = [
        lambda: graph.rename(count, "tally"),
        lambda: components.group(graph, ["count_loop"]),
        lambda: components.group(graph, ["group1", count]),
        graph.undo,
        graph.undo,
        graph.undo,
    ]
    for frame, edit in enumerate(edits, start=10):
        edit()
        assert red(cooking, frame) == frame + 1
    assert cooks(cooking)["count"] == cooks_before + len(edits)


def test_a_new_stateful_node_starts_now(graph):
    out = graph.add("out", graph.add("glsl", code=UV))
    cooking = engine(graph)
    cooking.render(50)
    graph.connect(add_counter(graph), out)
    assert [red(cooking, 50), red(cooking, 52)] == [1, 3]
    cooking.reset()
    assert red(cooking, 52) == 53


def test_reset_is_a_pulse_or_an_expression(graph):
    graph.add("out", add_counter(graph))
    cooking = engine(graph)
    cooking.render(5)
    cooking.set("count_loop.reset", True)
    assert [red(cooking, frame) for frame in (6, 7, 8)] == [1, 2, 3]
    graph.set("count_loop", "reset", "=frame % 4 == 0")
    assert [red(cooking, frame) for frame in range(6)] == [1, 2, 3, 4, 1, 2]


def test_hidden_state_rests_and_looking_at_it_never_steps_it(graph):
    hidden = "=2 <= frame < 6"
    graph.add("out", graph.add("switch", add_counter(graph), graph.add("glsl", code=VALUE), index=hidden))
    cooking = engine(graph)
    assert [red(cooking, frame, "count") for frame in range(8)] == [1, 2, 3, 3, 3, 3, 3, 4]
    assert red(engine(graph), 7) == 4


def test_state_beyond_the_outs_is_replayed_when_asked_for_and_leaves_theirs_alone(graph):
    graph.add("out", add_counter(graph, "main"))
    add_counter(graph, "side")
    cooking = engine(graph)
    cooking.render(4)
    cooking.set("main_loop.steps", 10)
    assert red(cooking, 5) == 15
    assert cooks(cooking)["side"] == 0
    assert [red(cooking, 5, "side"), red(cooking, 5), red(cooking, 6), red(cooking, 8, "side")] == [6, 15, 25, 9]
    live = engine(graph, live=True)
    live.render(4)
    assert [red(live, 4, "side"), red(live, 5, "side")] == [1, 2]


def test_a_live_engine_that_falls_behind_drops_steps(graph):
    graph.add("out", add_counter(graph))
    graph.add("glsl", name="clock", code=VALUE, v="=time")
    cooking = engine(graph, live=True)
    cooking.render(0)
    cooking.skip_to(120)
    assert (red(cooking, 120), red(cooking, 120, "clock")) == (2, 2)


def test_resizing_resamples_state(graph):
    graph.add("out", add_counter(graph))
    cooking = engine(graph)
    cooking.render(4)
    graph.configure(size=(6, 2))
    assert cooking.render(5).tolist() == np.full((2, 6, 4), 6).tolist()


def test_an_unwired_feedback_takes_its_targets_size_and_precision(graph):
    count = add_counter(graph)
    graph.configure(count, size=(3, 2), format="rgba8")
    graph.add("out", count)
    assert render(graph, 3, node="count_loop").tolist() == np.ones((2, 3, 4)).tolist()


def test_what_is_not_finite_becomes_zero_with_a_notice(graph):
    code = "uniform float d; // 1\nvec4 recolor(vec4 c) { return c + vec4(1.0 / d, (d - d) / d, 1.0, 1.0); }"
    loop = graph.add("feedback", target="step")
    graph.add("out", graph.add("glsl", loop, name="step", code=code, d="=frame != 2"))
    cooking = engine(graph)
    cooking.render(1)
    assert cooking.notices() == {}
    assert cooking.render(4)[0, 0].tolist() == [2, 0, 5, 5]
    assert "not finite" in cooking.notices()["step"][0]
    graph.connect(graph.add("glsl", code=code, d=0), "out")
    assert np.isinf(cooking.render()[0, 0, 0])
    assert cooking.render(dtype="uint8")[0, 0].tolist() == [0, 0, 255, 255]
    assert "not finite" in cooking.notices()["out"][0]


def test_integrate_does_not_jump_when_its_rate_changes(graph):
    graph.expose("rate", default=6)
    graph.add("out", graph.add("glsl", code=VALUE, v="=integrate(rate)"))
    cooking = engine(graph)
    assert red(cooking, 10) == pytest.approx(1)
    cooking.set("rate", 60)
    assert [red(cooking, 10), red(cooking, 12)] == pytest.approx([1, 3])


def test_lag_follows_its_formula(graph):
    graph.add("out", graph.add("glsl", code=VALUE, v="=lag(1 <= frame <= 6, 0.05, 0.2)"))
    cooking = engine(graph)
    peak = 1 - math.exp(-6 / 60 / 0.05)
    assert [red(cooking, 6), red(cooking, 18)] == pytest.approx([peak, peak * math.exp(-12 / 60 / 0.2)])


def component(graph, fill, **values):
    node = graph.add("component")
    graph.add("out", fill(node), parent=node)
    for name, value in values.items():
        graph.set(node, name, value)
    return node


def test_a_component_has_its_own_clock(graph):
    clock = component(graph, lambda node: graph.add("glsl", code=VALUE, v="=time", parent=node), speed=2)
    graph.add("out", clock)
    cooking = engine(graph)
    assert red(cooking, 6_000_000) == 200_000  # With no replay.
    assert red(cooking, 60) == 2
    cooking.set(f"{clock.name}.speed", 0.5)
    assert [red(cooking, 60), red(cooking, 180)] == pytest.approx([2, 3])
    cooking.set(f"{clock.name}.restart", True)
    assert [red(cooking, 181), red(cooking, 301)] == pytest.approx([0, 1])
    graph.set(clock, "speed", "=1 + (frame >= 60)")
    assert red(cooking, 120) == pytest.approx(3)


def test_a_component_keeps_its_own_warmup(graph):
    inner = component(graph, lambda node: add_counter(graph, parent=node))
    graph.configure(inner, warmup=7)
    code = "vec4 blend(vec4 a, vec4 b) { return vec4(a.r, b.r, 0.0, 1.0); }"
    graph.add("out", graph.add("glsl", inner, add_counter(graph), code=code))
    assert render(graph, 2)[0, 0, :2].tolist() == [10, 3]


def test_steps_times_passes_has_a_limit(graph):
    graph.add("out", add_counter(graph, steps=2001))
    graph.configure("count", passes=5)
    with pytest.raises(ng.LimitError, match=r"count_loop.*10,005 is past the limit of 10,000"):
        render(graph)
