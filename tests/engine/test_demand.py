import threading

import numpy as np
import pytest
from cooking import COUNT, UV, VALUE, cooks, engine, red, render, uv_grid

import nodegraph as ng
from nodegraph.cook import runner

SHIFT = "uniform float by; // 0\nvec2 warp(vec2 uv) { return uv + by; }"
GAIN = "uniform float k; // 1\nvec4 recolor(vec4 c) { return c * k; }"
WHOLE = "out vec4 c; void main() { c = texture(sTD2DInputs[0], vUV.st) + 1.0; }"


@pytest.fixture
def graph():
    return ng.Graph(size=(8, 4))


def test_arrays_have_the_top_row_first(graph):
    graph.add("out", graph.add("glsl", code=UV))
    u, v = uv_grid(8, 4)
    np.testing.assert_allclose(render(graph)[..., :2], np.dstack([u, v]), atol=1e-6)
    np.testing.assert_array_equal(render(graph, dtype="uint8")[..., 1], np.rint(v * 255))
    np.testing.assert_array_equal(render(graph, dtype="uint16")[..., 1], np.rint(v * 65535))


def test_a_static_source_cooks_once_and_an_undemanded_node_never(graph):
    source = graph.add("glsl", name="source", code=UV)
    graph.add("null", source, name="unused")
    graph.add("glsl", source, name="idle", code=GAIN, k="=time")
    graph.add("out", graph.add("glsl", source, name="moving", code=SHIFT, by="=time"))
    cooking = engine(graph)
    for frame in range(5):
        cooking.render(frame)
    assert cooks(cooking) == {"source": 1, "unused": 0, "idle": 0, "moving": 5, "out": 5}


def test_a_value_that_holds_still_cooks_nothing(graph):
    graph.add("out", graph.add("glsl", name="steps", code=VALUE, v="=floor(frame / 3)"))
    cooking = engine(graph)
    assert [red(cooking, frame) for frame in range(6)] == [0, 0, 0, 1, 1, 1]
    assert cooks(cooking)["steps"] == 2


def test_changing_a_number_neither_replans_nor_compiles(graph):
    graph.expose("level", default=1)
    source = graph.add("glsl", code=VALUE, v="=level")
    gain = graph.add("glsl", source, code=GAIN)
    graph.add("out", gain)
    cooking = engine(graph)
    cooking.render()
    before = cooking.session.plans, cooking.stats()["compiles"]
    graph.set(gain, "k", 3)
    graph.set("", "level", 2)
    assert red(cooking) == 6
    cooking.set("level", 4)
    graph.set(gain, "k", 1)
    graph.configure(size=(6, 6))
    assert cooking.render().shape == (6, 6, 4)
    assert red(cooking) == 4
    assert (cooking.session.plans, cooking.stats()["compiles"]) == before


def test_headless_a_value_is_baked_in_until_it_is_first_changed(graph):
    gain = graph.add("glsl", graph.add("glsl", code=VALUE, v="=frame"), name="gain", code=GAIN, k=3.25)
    graph.add("out", gain)
    for live, plans in ((True, 1), (False, 2)):
        cooking = engine(graph, live=live)
        assert red(cooking, 2) == 6.5
        for k in (4, 5, 6):
            cooking.set("gain.k", k)
            assert red(cooking, 2) == 2 * k
        assert cooking.session.plans == plans


def test_an_edit_to_the_structure_recooks_only_what_it_touches(graph):
    first = graph.add("glsl", graph.add("glsl", name="source", code=UV), name="first", code=WHOLE)
    second = graph.add("glsl", first, name="second", code=WHOLE)
    out = graph.add("out", second)
    cooking = engine(graph)
    cooking.render()
    graph.rename("source", "renamed")
    graph.connect(graph.add("glsl", second, name="third", code=WHOLE), out)
    assert red(cooking) == pytest.approx(3.0625, abs=0.01)
    assert cooks(cooking) == {"renamed": 1, "first": 1, "second": 2, "out": 2, "third": 1}


def test_a_switch_cooks_only_what_shows(graph):
    options = [graph.add("glsl", name=f"v{n}", code=VALUE, v=f"={n} + 0 * time") for n in range(3)]
    graph.add("out", graph.add("switch", *options, name="pick", index=1, blend=True))
    cooking = engine(graph)
    assert red(cooking) == 1
    assert [cooks(cooking)[f"v{n}"] for n in range(3)] == [0, 1, 0]
    cooking.set("pick.index", 1.25)
    assert red(cooking) == 1.25
    assert cooks(cooking)["v0"] == 0
    cooking.set("pick.index", 7)
    assert red(cooking) == 2


def test_live_the_hidden_side_of_a_switch_is_compiled_ahead(graph):
    options = [graph.add("glsl", code=f"vec4 source(vec2 uv) {{ return vec4({n}.125); }}") for n in range(2)]
    graph.add("out", graph.add("switch", *options, name="pick"))
    cooking = engine(graph, live=True)
    cooking.render()
    cooking.prepare()
    compiles = cooking.stats()["compiles"]
    cooking.set("pick.blend", True)
    cooking.set("pick.index", 0.5)
    assert red(cooking) == 0.625
    assert cooking.stats()["compiles"] == compiles


def test_reading_a_parameter_cooks_nothing(graph):
    graph.add("glsl", name="other", code=VALUE, v="=frame * 2")
    graph.add("out", graph.add("glsl", code=VALUE, v="=nodes.other.v + 1"))
    cooking = engine(graph)
    assert red(cooking, 4) == 9
    assert cooks(cooking)["other"] == 0


def test_memory_follows_the_textures_alive_at_once(graph, monkeypatch):
    monkeypatch.setattr(runner, "_PASSING_BYTES", 0)
    node = graph.add("glsl", code=VALUE, v="=frame")
    for _ in range(60):
        node = graph.add("glsl", node, code=WHOLE)
    graph.add("out", node)
    with ng.Engine(graph) as cooking:
        assert [red(cooking, frame) for frame in range(20)] == list(range(60, 80))
        assert cooking.device.pool.nbytes <= 5 * 8 * 4 * 16


def test_a_dropped_texture_is_made_again_when_it_is_needed(graph, monkeypatch):
    monkeypatch.setattr(runner, "_LASTING_BYTES", 0)
    source = graph.add("glsl", graph.add("glsl", code=VALUE, v=1), code=WHOLE)
    graph.add("out", graph.add("glsl", source, name="gain", code=GAIN))
    cooking = engine(graph, fuse=False)
    assert red(cooking) == 2
    cooking.set("gain.k", 4)
    assert red(cooking) == 8


def test_a_very_deep_graph_needs_no_recursion(graph):
    node = graph.add("glsl", code=VALUE, v="=frame")
    for _ in range(1500):
        node = graph.add("glsl", node, code=COUNT)
    graph.add("out", node)
    assert red(engine(graph), 2) == 1502


def test_sizes(graph):
    source = graph.add("glsl", code=UV, size=["=width * 2", 6])
    half = graph.add("null", source, size=0.5)
    graph.add("out", graph.add("glsl", half, code=GAIN))
    assert render(graph).shape == (3, 8, 4)
    fitted = engine(graph, size=(4, 12)).render()  # The source is then 8 x 6, and the out 4 x 3.
    assert fitted.shape == (12, 4, 4)
    assert fitted[..., 3].sum(axis=0).tolist() == [3] * 4


def test_passes_feed_the_result_back(graph):
    code = "out vec4 c; void main() { c = texture(sTD2DInputs[0], vUV.st) * 2.0 + float(uTDPass); }"
    graph.add("out", graph.add("glsl", graph.add("glsl", code=VALUE, v=1), code=code, passes=3))
    assert red(engine(graph)) == ((1 * 2 + 0) * 2 + 1) * 2 + 2


def test_bypass_passes_input_0_on_even_if_the_node_is_broken(graph):
    graph.add("out", graph.add("glsl", graph.add("glsl", code=VALUE, v=5), code="nonsense", bypass=True))
    assert red(engine(graph)) == 5


@pytest.mark.parametrize("shape", [(3, 5), (3, 5, 3), (3, 5, 4)])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32, np.float64])
def test_an_array_comes_through_unchanged(graph, shape, dtype):
    graph.add("out", graph.add("in", graph.add("glsl", code=UV), name="photo"))
    full = np.iinfo(dtype).max if np.dtype(dtype).kind == "u" else 1
    array = (np.random.default_rng(0).random(shape) * full).astype(dtype)
    cooking = engine(graph)
    cooking.set_input("photo", array)
    expected = np.ones((3, 5, 4))
    expected[..., : 4 if shape[-1] == 4 else 3] = array.reshape(3, 5, -1) / full
    array[:] = 0  # The engine has its own copy.
    np.testing.assert_allclose(cooking.render(), expected, atol=1e-6)
    cooking.set_input("photo", None)
    assert cooking.render().shape == (4, 8, 4)


def test_straight_alpha_is_converted_at_the_border_unless_it_is_data(graph):
    out = graph.add("out", graph.add("in"))
    cooking = engine(graph)
    cooking.set_input(None, np.full((1, 1, 4), 0.5, np.float32), alpha="straight")
    assert cooking.render()[0, 0].tolist() == [0.25, 0.25, 0.25, 0.5]
    assert cooking.render(alpha="straight")[0, 0].tolist() == [0.5] * 4
    graph.set(out, "alpha", "data")
    assert cooking.render(alpha="straight")[0, 0].tolist() == [0.25, 0.25, 0.25, 0.5]


def test_engines_keep_their_own_values_and_work_from_any_thread(graph):
    graph.expose("level")
    graph.add("out", graph.add("glsl", code=VALUE, v="=level + frame"))
    engines, seen = [ng.Engine(graph) for _ in range(2)], {}
    engines[1].set("level", 100)

    def work(index):
        seen[index] = [red(engines[index % 2], frame) for frame in range(20)]

    threads = [threading.Thread(target=work, args=[index]) for index in range(4)]
    for action in ("start", "join"):
        for thread in threads:
            getattr(thread, action)()
    assert seen == {index: [100 * (index % 2) + frame for frame in range(20)] for index in range(4)}
    engines[0].close()
    assert red(engines[1]) == 100
    with pytest.raises(ng.Error, match="closed"):
        engines[0].render()


def test_thumbnails_never_change_the_output(graph):
    node = graph.add("glsl", code=UV, size=(64, 32))
    for _ in range(3):
        node = graph.add("glsl", graph.add("glsl", node, code=SHIFT, by="=time"), code=GAIN, k=0.9)
    graph.add("out", graph.add("blur", node))
    cooking, unwatched = engine(graph, live=True), engine(graph, live=True)
    for frame in range(3):
        for each in graph:
            texture, _ = cooking.texture(frame, each, side=16)
            assert texture.size == (16, 8)
        np.testing.assert_array_equal(cooking.render(frame), unwatched.render(frame))
    with cooking.device:
        small = cooking.texture(2, node, side=16)[0].download()
    np.testing.assert_allclose(small, cooking.render(2, node=node).reshape(8, 4, 16, 4, 4).mean(axis=(1, 3)), atol=0.05)


def test_an_engine_may_be_made_and_used_inside_another():
    graph = ng.Graph(size=(8, 4))
    graph.add("out", graph.add("glsl", code="vec4 source(vec2 uv) { return vec4(0.25); }"))
    with ng.Engine(graph) as outer, outer.device:
        with ng.Engine(graph) as inner:
            assert (inner.render() == 0.25).all()
        assert (outer.render() == 0.25).all()
