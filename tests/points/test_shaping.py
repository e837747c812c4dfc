import numpy as np
import pytest
from clouds import add_cloud, brute_neighbors, ended, new_graph
from cooking import cooks, device, engine, render
from scipy.spatial.transform import Rotation

import nodegraph as ng
from nodegraph.gpu.device import Device

PLACES = np.random.default_rng(0).normal(size=(70, 3)).astype(np.float32)


def made(op, *then, **params):
    graph = new_graph()
    node = graph.add(op, **params)
    for later, its in then:
        node = graph.add(later, node, **its)
    return render(ended(graph, node))


def face_vectors(mesh):
    a, b, c = np.moveaxis(mesh["P"][mesh.faces].astype(float), 1, 0)
    return np.cross(b - a, c - a) / 2


@pytest.mark.parametrize(
    ("op", "params", "area"),
    [
        ("pop.grid", {"size": (2, 3)}, 6),
        ("pop.grid", {"plane": "xz", "rows": 3}, 1),
        ("pop.box", {"size": (4, 2, 1), "columns": 3}, 28),
        ("pop.sphere", {"radius": 2}, 16 * np.pi),
        ("pop.torus", {}, 4 * np.pi**2 * 0.5 * 0.2),
    ],
)
def test_surfaces_have_their_area_and_face_outward(op, params, area):
    mesh = made(op, **params)
    vectors = face_vectors(mesh)
    assert np.linalg.norm(vectors, axis=1).sum() == pytest.approx(area, rel=0.01)
    assert (np.einsum("fi,fi->f", vectors, mesh["N"][mesh.faces[:, 0]]) >= 0).all()
    assert (mesh["Tex"].min(axis=0).tolist(), mesh["Tex"].max(axis=0).tolist()) == ([0, 0, 0], [1, 1, 0])
    np.testing.assert_allclose(made(op, ("pop.normals", {}), **params)["N"], mesh["N"], atol=0.02)


def test_line():
    line = made("pop.line", count=3, end=(0.5, 2, 0))
    np.testing.assert_allclose(line["P"], [[-0.5, 0, 0], [0, 1, 0], [0.5, 2, 0]])
    assert line.edges.tolist() == [[0, 1], [1, 2]]
    assert [len(made("pop.line", count=count)["P"]) for count in (0, 1)] == [0, 1]


def test_scatter_is_even():
    radii = np.linalg.norm(made("pop.scatter", count=8000)["P"], axis=1)
    assert radii.max() <= 0.5
    assert (radii < 0.25).mean() == pytest.approx(1 / 8, abs=0.015)
    disc = made("pop.scatter", count=8000, shape="disc", size=(4, 2, 1))["P"] / [2, 1, 1]
    assert (np.linalg.norm(disc, axis=1) < 0.5).mean() == pytest.approx(1 / 4, abs=0.015)
    covered = made("pop.box", ("pop.scatter", {"count": 8000}), size=(4, 2, 1))
    np.testing.assert_allclose(np.bincount(covered["Material"]) / 8000, np.array([2, 2, 4, 4, 8, 8]) / 28, atol=0.015)
    np.testing.assert_allclose(np.abs(covered["P"] / [2, 1, 0.5]).max(axis=1), 1, atol=1e-5)


def test_transform():
    graph, params = (
        new_graph(),
        {"translate": (1, 2, 3), "rotate": (20, 400, -70), "scale": (2, 1, -0.5), "pivot": (0, 1, 0)},
    )
    found = render(ended(graph, graph.add("pop.transform", add_cloud(graph, P=PLACES, N=PLACES), **params)))
    change = Rotation.from_euler("xyz", params["rotate"], degrees=True).as_matrix() * params["scale"]
    np.testing.assert_allclose(found["P"], (PLACES - [0, 1, 0]) @ change.T + [1, 3, 3], atol=1e-5)
    normals = PLACES @ np.linalg.inv(change)
    np.testing.assert_allclose(found["N"], normals / np.linalg.norm(normals, axis=1, keepdims=True), atol=1e-5)
    assert list(found) == ["P", "N"]


def test_merge_fills_in_attributes_and_renumbers_faces():
    graph = new_graph()
    parts = [add_cloud(graph, P=PLACES, Color=np.zeros((70, 4))), graph.add("pop.box"), graph.add("pop.line", count=2)]
    found = render(ended(graph, graph.add("pop.merge", *parts)))
    np.testing.assert_array_equal(found["P"][:70], PLACES)
    np.testing.assert_array_equal(found["Color"][:, 0], [0] * 70 + [1] * 26)
    np.testing.assert_array_equal(found.faces, made("pop.box").faces + 70)
    assert found.edges.tolist() == [[94, 95]]


def test_color_by_speed():
    graph = new_graph()
    cloud = add_cloud(graph, P=PLACES, PartVel=PLACES)
    found = render(ended(graph, graph.add("pop.color", cloud, attribute="speed", range=(1, 2), palette="mono")))
    np.testing.assert_allclose(found["Color"][:, 1], np.clip(np.linalg.norm(PLACES, axis=1) - 1, 0, 1), atol=2e-3)


def test_to_an_image_and_back():
    graph = new_graph()
    image = graph.add("pop.to_image", add_cloud(graph, P=PLACES), name="data", columns=16)
    ended(graph, graph.add("pop.from_data", image))
    pixels = render(graph, node="data")
    assert pixels.shape == (5, 16, 4)
    np.testing.assert_array_equal(pixels.reshape(-1, 4)[:70], np.c_[PLACES, np.ones(70)])
    np.testing.assert_array_equal(render(graph)["P"], np.r_[PLACES, np.zeros((10, 3))])


def test_from_image_keeps_its_shape_and_drops_dark_pixels():
    graph = new_graph()
    ramp = graph.add("glsl", code="vec4 source(vec2 uv) { return vec4(uv.yyy, 1); }")
    found = render(ended(graph, graph.add("pop.from_image", ramp, rows=10, threshold=0.5, relief=1)))
    assert len(found["P"]) == 5 * 15
    assert np.ptp(found["P"][:, 0]) == pytest.approx(1.5)
    np.testing.assert_allclose(found["P"][:, 2], found["P"][:, 1] + 0.5, atol=0.02)
    assert found.faces.max() == 74


def chain():
    graph = new_graph()
    moved = graph.add("pop.transform", graph.add("pop.grid", name="sheet"), name="moved", rotate=("=time * 40", 0, 0))
    return ended(graph, graph.add("pop.color", graph.add("pop.noise", moved, name="rough")))


def test_a_run_is_one_dispatch_and_what_is_still_cooks_once():
    results = []
    for fuse, passes in ((True, 1), (False, 3)):
        with engine(chain(), fuse=fuse) as cooking:
            cooking.render(0)
            before = cooking.stats()["passes"]
            results.append(cooking.render(9))
            assert cooking.stats()["passes"] - before == passes
            assert (cooks(cooking)["sheet"], cooks(cooking)["rough"]) == (1, 2)
    for name in results[0]:
        np.testing.assert_allclose(results[0][name], results[1][name], atol=2e-3 if name == "Color" else 1e-5)


def test_an_untouched_attribute_shares_its_buffer_and_a_number_compiles_nothing():
    with engine(chain()) as cooking:
        cooking.render(0)
        compiles = device().compiles
        cooking.set("sheet.rows", 31)
        cooking.set("rough.amount", 2)
        assert len(cooking.render(1)["P"]) == 620
        assert device().compiles == compiles
        plan, runner = cooking.session.plan, cooking.session.runner
        with cooking.device:
            first, last = (
                runner.value(plan.signal(node)["Tex"]) for node in (plan.root.children["sheet"], plan.outs[0])
            )
        assert first is last


def test_switch_and_feedback_carry_points():
    graph = new_graph()
    loop = graph.add("feedback", add_cloud(graph, P=PLACES), target="step", steps=3)
    graph.add("pop.transform", loop, name="step", translate=(1, 0, 0))
    graph.add("switch", graph["step"], graph.add("pop.box", name="box"), name="choice", index="=frame > 1")
    with engine(ended(graph, graph["choice"])) as cooking:
        np.testing.assert_allclose(cooking.render(1)["P"], PLACES + np.array([6, 0, 0]), atol=1e-5)
        assert cooks(cooking)["box"] == 0
        assert len(cooking.render(2).faces) == 12


def shaded(code, *others, **params):
    graph = new_graph()
    near = graph.add("pop.neighbor", add_cloud(graph, P=PLACES), radius=9, max_neighbors=5, include_self=True)
    return render(
        ended(graph, graph.add("pop.glsl", near, *(add_cloud(graph, P=p) for p in others), code=code, **params))
    )


def test_glsl_reads_any_point_and_makes_attributes():
    code = """#version 430
    layout(local_size_x = 32) in;
    uniform float gain;
    out float Heat;
    out uvec2 Pair = uvec2(7, 8);
    void main() {
        const uint id = TDIndex();
        if (id >= TDNumElements()) return;
        vec3 N = TDIn_P(0, TDIn_Nebr(0, id, cTDArraySize_Nebr - 1));
        P[id] = N + TDIn_P(1, id % TDInputNumPoints(1));
        P[id].x += TDIn_P(0, 4294967295u).x;
        Heat[TDIndex()] = gain * TDIn_P().y;
        Color[id].r = 0.5;
    }"""
    found = shaded(code, np.eye(3), gain=2)
    farthest = brute_neighbors(PLACES, 9, 5, True)[:, 4]
    np.testing.assert_allclose(found["P"], PLACES[farthest] + np.eye(3)[np.arange(70) % 3], atol=1e-6)
    np.testing.assert_array_equal(found["Heat"], 2 * PLACES[:, 1])
    assert (found["Color"][3].tolist(), found["Pair"][3].tolist(), "N" in found) == ([0.5, 1, 1, 1], [7, 8], False)


def test_glsl_writes_to_other_points():
    found = shaded("void main() { uint i = TDIndex(); if (i < 5u) { i = 69u - i; P[i] = TDIn_P(); } }")
    np.testing.assert_array_equal(found["P"], np.r_[PLACES[:65], PLACES[4::-1]])


def test_glsl_knows_that_a_shifted_index_is_no_longer_its_own():
    found = shaded("void main() { uint i = TDIndex(); if (i == 3u) { i <<= 1; P[i] = TDIn_P(); } }")
    np.testing.assert_array_equal(found["P"], np.r_[PLACES[:6], PLACES[3:4], PLACES[7:]])


def test_glsl_reads_an_image():
    graph = new_graph()
    code = "uniform sampler2D map;\nvoid point() { Color = texture(map, Tex.xy); }"
    inputs = {
        "points": [graph.add("pop.grid").name],
        "map": graph.add("glsl", code="vec4 source(vec2 uv) { return uv.xyxy; }").name,
    }
    found = render(ended(graph, graph.add("pop.glsl", code=code, inputs=inputs)))
    np.testing.assert_allclose(found["Color"][:, :2], found["Tex"][:, :2], atol=0.02)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("void main() { P[TDIndex()] = TDIn_Vel(); }", "no attribute 'Vel'; they have P, NumNebrs, Nebr"),
        ("void main() { P[TDIndex()] = TDIn_P(1); }", "input 1, which is not wired"),
        ("void point() { P += N; }", "no attribute 'N'"),
        ("void point() {\n\n Heet = 1.0; }", "line 3: .*Heet.*attributes here are P, NumNebrs"),
        ("void main() {\n Heet[3] = 1.0; }", "line 2: .*Heet.*attributes here are P, NumNebrs"),
        ("out float P;\nvoid point() {}", "'P' is a vec3, not a float"),
        ("void point() { P.x = float(Nebr); }", "is an array"),
        ("vec4 source(vec2 uv) { return vec4(0); }", "must define"),
    ],
)
def test_glsl_faults_are_named(code, message):
    with pytest.raises(ng.Error, match=f"node '.*glsl1': .*{message}"):
        shaded(code)


def test_a_fault_in_a_fused_run_is_its_own_nodes_and_live_the_last_good_code_runs():
    graph = new_graph()
    own = graph.add("pop.glsl", graph.add("pop.line", count=1), name="own", code="void point() { P.y = 2.0; }")
    with engine(ended(graph, graph.add("pop.transform", own)), live=True) as cooking:
        cooking.render()
        graph.configure(own, code="void point() {\nP.y = nonsense; }")
        assert cooking.render()["P"][0, 1] == 2
        assert [(node, error.line) for node, error in cooking.errors().items()] == [("own", 2)]


@pytest.mark.parametrize("op", ["pop.scatter", "pop.grid"])
def test_too_many_points_are_refused(op):
    with pytest.raises(ng.Error, match="limit of 32,000,000 points"):
        made(op, **({"count": 32_000_001} if op == "pop.scatter" else {"rows": 10**5, "columns": 10**5}))


def test_without_compute_points_say_so_and_images_work():
    old, graph = Device(), chain()
    old.version = 410
    graph.add("glsl", name="picture")
    with ng.Engine(graph, device=old) as cooking:
        with pytest.raises(ng.Error, match=r"OpenGL 4\.3"):
            cooking.render()
        assert cooking.render(node="picture").shape == (32, 48, 4)
    old.close()
