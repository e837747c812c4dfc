import numpy as np
import pytest
from cooking import engine
from signals import clicks, tone, write_wave

import nodegraph as ng
from nodegraph.graph.curves import EASINGS


@pytest.fixture
def graph():
    return ng.Graph(size=(40, 24), fps=10)


def series(graph, node, frames, channel="value"):
    with engine(graph) as cook:
        return np.array([cook.render(frame, node=node)[channel][-1] for frame in range(frames)])


def now(graph, node, frame=0):
    with engine(graph) as cook:
        return cook.render(frame, node=node)


def source(graph, expression):
    return graph.add("chop.constant", value=expression)


def test_a_constant_has_a_parameter_for_each_name(graph):
    node = graph.add("chop.constant", names="x, y", x=2, y="=time")
    assert now(graph, node, 5) == {"x": [2], "y": [0.5]}
    graph.set(node, "names", "y")
    assert now(graph, node, 5) == {"y": [0.5]}


@pytest.mark.parametrize(
    ("shape", "cycle"),
    [
        ("sine", [0, 1, 0, -1]),
        ("triangle", [0, 1, 0, -1]),
        ("saw", [0, 0.5, -1, -0.5]),
        ("square", [1, 1, -1, -1]),
        ("ramp", [0, 0.25, 0.5, 0.75]),
        ("pulse", [1, 1, 0, 0]),
    ],
)
def test_lfo_shapes(graph, shape, cycle):
    node = graph.add("chop.lfo", shape=shape, frequency=2.5, amplitude=2, offset=1)
    np.testing.assert_allclose(series(graph, node, 12), np.tile(cycle, 3) * 2 + 1, atol=1e-9)


def test_an_lfo_does_not_jump_when_its_rate_changes(graph):
    node = graph.add("chop.lfo", shape="ramp", frequency="=0.1 if frame < 20 else 0.7")
    np.testing.assert_allclose(np.diff(series(graph, node, 25)), [0.01] * 20 + [0.07] * 4)


def test_noise_is_smooth_bounded_and_seeded(graph):
    node = graph.add("chop.noise", names="x y", octaves=3, samples=2000, span=20)
    found = now(graph, node)
    assert np.abs(found["x"]).max() <= 1 and found["x"].std() > 0.2 and np.abs(np.diff(found["x"])).max() < 0.06
    assert abs(np.corrcoef(found["x"], found["y"])[0, 1]) < 0.5
    graph.configure(seed=1)
    assert not np.allclose(now(graph, node)["x"], found["x"])


def test_math_merge_and_select(graph):
    pair = graph.add("chop.constant", names="x y", x=3, y=4)
    scaled = graph.add("chop.math", pair, source(graph, 2), combine="multiply", from_range=(0, 10), to_range=(1, 2))
    length = graph.add("chop.math", pair, across="length", pre_add=1, multiply=2, add=3)
    merged = graph.add("chop.merge", scaled, length, graph.add("chop.math", function="inverse"))
    assert now(graph, merged) == {"x": [1.6], "y": [1.8], "x2": [15], "value": [0]}
    picked = now(graph, graph.add("chop.select", merged, names="y x*", rename="first"))
    assert list(picked.items()) == [("first", [1.8]), ("x", [1.6]), ("x2", [15])]
    with pytest.raises(ng.Error, match="unknown channel 'z'"):
        now(graph, graph.add("chop.select", merged, names="z"))


def test_lag_follows_its_formula(graph):
    node = graph.add("chop.lag", source(graph, "=0 < frame <= 10"), attack=0.5, release=0)
    np.testing.assert_allclose(series(graph, node, 12), [*(1 - np.exp(-np.arange(11) / 5)), 0])


@pytest.mark.parametrize(
    ("limit", "expected"),
    [("none", [0, 2, 4, 6, 8]), ("clamp", [0, 2, 4, 5, 5]), ("loop", [0, 2, 4, 1, 3]), ("zigzag", [0, 2, 4, 4, 2])],
)
def test_speed_sums_a_rate(graph, limit, expected):
    node = graph.add("chop.speed", source(graph, 20), limit=limit, high=5)
    np.testing.assert_allclose(series(graph, node, 5), expected)


def test_count_counts_rises_and_resets(graph):
    node = graph.add("chop.count", source(graph, "=frame % 3 > 0"), limit="loop", high=2, reset="=frame == 12")
    assert series(graph, node, 13).tolist() == [0, 1, 1, 1, 2, 2, 2, 0, 0, 0, 1, 1, 0]


@pytest.mark.parametrize(
    ("gate", "expected"),
    [
        ("=1 <= frame <= 6", [0, 0.5, 1, 0.75, 0.5, 0.5, 0.5, 0.25, 0]),
        ("=frame == 1", [0, 0.5, 1, 0.75, 0.5, 0.25, 0, 0, 0]),
    ],
)
def test_trigger_is_an_envelope(graph, gate, expected):
    node = graph.add("chop.trigger", source(graph, gate), attack=0.2, decay=0.2, sustain=0.5, release=0.4)
    np.testing.assert_allclose(series(graph, node, 9), expected, atol=1e-9)


def test_a_trail_is_the_same_stepped_to_or_asked_for(graph):
    node = graph.add("chop.trail", source(graph, "=frame"), samples=4)
    assert now(graph, node, 9)["value"].tolist() == [6, 7, 8, 9]
    assert now(graph, node, 1)["value"].tolist() == [0, 0, 0, 1]


def test_keyframes(graph):
    keys = [{"at": 0, "value": 0, "ease": "smooth"}, [0.4, 4, "hold"], [0.6, 1], [0.8, 3]]
    node = graph.add("chop.keyframes", curves={"value": keys}, ending="loop")
    np.testing.assert_allclose(series(graph, node, 10), [0, 0.625, 2, 3.375, 4, 4, 1, 2, 0, 0.625], atol=1e-9)
    graph.set(node, "curves", [[0, 1, "smoth"]])
    with pytest.raises(ng.Error, match="did you mean 'smooth'"):
        now(graph, node)


@pytest.mark.parametrize("ease", sorted(EASINGS.keys() - {"hold"}))
def test_every_ease_goes_from_one_key_to_the_next(ease):
    values = np.array([EASINGS[ease](t) for t in np.linspace(0, 1, 500)])
    assert (values[0], values[-1]) == pytest.approx((0, 1)) and np.abs(np.diff(values)).max() < 0.05


@pytest.mark.parametrize(
    "text",
    [
        "time,level\n0,1\n0.2,2.5\n",
        "\ufeffTime;level\r\n0;1\r\n0,2;2,5\r\n;\r\n",
        'My readings\n\n"time", "level",\n0, 1,\n0.2, 2.5,',
        "level\n1\n1.75\n2.5\n",
        "time\tlevel\n0\t1\n2e-1\t+2.5\n",
    ],
)
def test_a_table_as_people_save_it(graph, tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    node = graph.add("chop.csv", file=tmp_path / "a.csv")
    np.testing.assert_allclose(series(graph, node, 4, "level"), [1, 1.75, 2.5, 2.5])


def test_a_bad_cell_is_named(graph, tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n1,2\n3,high\n")
    with pytest.raises(ng.Error, match=r"line 3: 'b' holds 'high'"):
        now(graph, graph.add("chop.csv", file=tmp_path / "a.csv"))


def test_analyze_agrees_with_numpy(graph):
    picture = (
        np.random.default_rng(0).random((37, 53, 4), np.float32) * np.linspace(0, 1, 53, dtype=np.float32)[:, None]
    )
    picture[:9] *= 2
    node = graph.add("chop.analyze", graph.add("in"))
    with engine(graph) as cook:
        cook.set_input(None, picture)
        found = [values[0] for values in cook.render(node=node).values()]
    light = picture[..., :3] @ [0.2126, 0.7152, 0.0722]
    x = np.average((np.arange(53) + 0.5) / 53, weights=light.sum(axis=0))
    y = np.average((np.arange(37) + 0.5) / 37, weights=light.sum(axis=1)[::-1])
    np.testing.assert_allclose(found, [light.mean(), *picture.mean(axis=(0, 1)), 0, light.max(), x, y], atol=1e-5)


def test_channels_become_an_image_and_drive_a_uniform(graph):
    pair = graph.add("chop.constant", names="x y", x=0.25, y=3)
    assert now(graph, graph.add("chop.to_image", pair))[:, 0, 0].tolist() == [3, 0.25]
    assert now(graph, graph.add("chop.to_image", pair, layout="rgba")).tolist() == [[[0.25, 3, 0, 1]]]
    graph.add("chop.lfo", name="lfo", frequency=2.5)
    code = "uniform float k;\nvec4 source(vec2 uv) { return vec4(k); }"
    assert now(graph, graph.add("glsl", code=code, k="=nodes.lfo.value / 2"), 1)[0, 0, 0] == 0.5


def test_the_mouse_and_keys_are_fed(graph):
    node = graph.add("chop.merge", graph.add("chop.mouse"), graph.add("chop.keyboard", keys="A up"))
    with engine(graph) as cook:
        cook.feed("mouse_x", 0.25)
        cook.feed("keys", "a shift")
        found = cook.render(node=node)
    assert [found[name][0] for name in ("x", "y", "a", "up")] == [0.25, 0, 1, 0]


def test_a_scope_shows_the_recent_past(graph):
    node = source(graph, "=frame > 20")
    with engine(graph) as cook, cook.device:
        for frame in range(41):
            texture, _ = cook.texture(frame, node)
        heights = texture.download()[..., 1].argmax(axis=0) / texture.size[1]
    assert (heights[100], heights[400]) == pytest.approx((0.9, 0.1), abs=0.01)


def test_the_graphs_sound_reaches_expressions_and_channels(graph, tmp_path):
    node = graph.add("chop.constant", names="low high band", low="=bass", high="=treb", band="=bin(0.135)")
    curves = graph.add("chop.spectrum"), graph.add("chop.waveform")
    with engine(graph) as cook:
        assert cook.render(5, node=node) == {"low": [0], "high": [0], "band": [0]}
        graph.configure(audio=write_wave(tmp_path / "low.wav", tone(85)))
        found = cook.render(5, node=node)
        assert [found[name][0] for name in found] == pytest.approx([1, 0, 1], abs=0.1)
        assert [cook.render(5, node=each)["value"].max() for each in curves] == pytest.approx([1, 0.5], abs=0.01)
        graph.configure(audio=write_wave(tmp_path / "high.wav", tone(8000)))
        cook.feed("bass", 0.25)
        assert cook.render(5, node=node) == {"low": [0.25], "high": [pytest.approx(1, abs=0.01)], "band": [0]}
        cook.feed("bass", None)
        assert cook.render(5, node=node)["low"] == 0


def test_state_hears_every_frame_of_a_replay_and_a_dropped_frame_loses_no_beat(graph, tmp_path):
    graph.configure(audio=write_wave(tmp_path / "a.wav", clicks([0.3, 0.8, 1.3], 2)))
    graph.add("out", graph.add("chop.count", source(graph, "=beat")))
    assert now(graph, None, 19) == {"value": [3]}
    with engine(graph, live=True) as cook:
        for frame in (0, 5, 6, 10):
            cook.skip_to(frame)
            counted = cook.render(frame)
    assert counted == {"value": [2]}
