import numpy as np
import pytest
from clouds import add_cloud, ended, new_graph
from cooking import engine, render

import nodegraph as ng

ONE = {"rate": 0, "initial": 1, "life": 0, "spread": 0, "max_particles": 4}


def test_free_fall():
    graph = new_graph()
    ball = graph.add("pop.particle", **ONE, velocity=(1, 2, 0), mass=3, target="fall")
    found = render(ended(graph, graph.add("pop.force", ball, name="fall", strength=9.8)), 50)
    np.testing.assert_allclose(found["PartVel"], [[1, 2 - 9.8 * 50 / 60, 0]], atol=1e-4)
    np.testing.assert_allclose(found["P"], [[50 / 60, 2 * 50 / 60 - 9.8 * 50 * 51 / 2 / 3600, 0]], atol=1e-4)
    np.testing.assert_allclose(found["PartAge"], [50 / 60], atol=1e-5)


def test_forces_add_up_and_are_cleared_with_no_target_named():
    graph = new_graph()
    down = graph.add("pop.force", graph.add("pop.particle", **ONE), strength=2)
    found = render(ended(graph, graph.add("pop.force", down, direction=(1, -1, 0))), 30)
    np.testing.assert_allclose(found["PartForce"], [[1, -3, 0]])
    np.testing.assert_allclose(found["PartVel"], [[0.5, -1.5, 0]], atol=1e-5)


def test_drag_and_damping():
    graph = new_graph()
    ball = graph.add("pop.particle", **ONE, velocity=(3, 4, 0), mass=2, drag=0.8, damping=0.01)
    found = render(ended(graph, graph.add("pop.force", ball, kind="drag", strength=0.5)), 40)
    place, velocity = np.zeros(3), np.array([3.0, 4, 0])
    for _ in range(40):
        velocity = (velocity - (0.8 * np.linalg.norm(velocity) + 0.5) * velocity / 2 / 60) * 0.99
        place += velocity / 60
    np.testing.assert_allclose([found["P"][0], found["PartVel"][0]], [place, velocity], atol=1e-4)


def test_births_and_deaths():
    graph = new_graph()
    with engine(ended(graph, graph.add("pop.particle", rate=100, life=0.5, max_particles=64))) as cooking:
        for frame in range(0, 100, 7):
            born, dead = (max(frames, 0) * 100 // 60 for frames in (frame + 1, frame + 1 - 30))
            assert sorted(cooking.render(frame)["PartId"]) == list(range(dead, born))


def test_variance_bursts_the_cap_and_reset():
    graph = new_graph()
    graph.add("pop.particle", name="sparks", rate=0, burst_size=700, life=0.5, life_variance=0.25, max_particles=1000)
    with engine(ended(graph, graph["sparks"])) as cooking:
        assert len(cooking.render(0)["P"]) == 0
        cooking.set("sparks.burst", True)
        lives = cooking.render(0)["PartLifeSpan"]
        assert len(lives) == 700
        assert 0.25 <= lives.min() < 0.26 < 0.74 < lives.max() <= 0.75
        assert len(cooking.render(30)["P"]) == (np.round(lives * 60) > 30).sum()
        cooking.set("sparks.rate", 1e6)
        assert len(cooking.render(32)["P"]) == 1000
        cooking.set("sparks.rate", 0)
        cooking.set("sparks.reset", True)
        assert len(cooking.render(32)["P"]) == 0


def test_particles_inherit_and_keep_what_the_loop_writes():
    graph = new_graph()
    source = add_cloud(graph, P=np.eye(3), Heat=np.array([1.0, 2, 3]))
    sparks = graph.add("pop.particle", source, **ONE | {"initial": 3}, target="warm")
    graph.add("pop.glsl", sparks, name="warm", code="void point() { Heat *= 2.0; }")
    found = render(ended(graph, graph["warm"]), 2)
    np.testing.assert_array_equal(found["P"], np.eye(3))
    np.testing.assert_array_equal(found["Heat"], [8, 16, 24])


def test_a_frame_is_the_same_however_it_is_reached():
    graph = new_graph()
    sparks = graph.add("pop.particle", graph.add("pop.scatter"), life=0.2, life_variance=0.1, max_particles=80)
    ended(graph, graph.add("pop.force", sparks, kind="curl"))
    with engine(graph) as cooking:
        stepped = [cooking.render(frame) for frame in (3, 25, 9, 20)][-1]
    assert all(rows.tobytes() == stepped[name].tobytes() for name, rows in render(graph, 20).items())


def test_a_force_that_is_not_finite_does_not_spread():
    graph = new_graph()
    code = "uniform float zero;\nvoid point() { PartForce = vec3(1.0 / zero); }"
    found = render(ended(graph, graph.add("pop.glsl", graph.add("pop.particle", **ONE), code=code)), 3)
    np.testing.assert_array_equal(found["P"], [[0, 0, 0]])


def test_the_target_must_give_points():
    graph = new_graph()
    graph.add("glsl", name="picture")
    with pytest.raises(ng.Error, match="must give points"):
        render(ended(graph, graph.add("pop.particle", target="picture")))


def forces(places, *inputs, **params):
    graph = new_graph()
    images = [graph.add("glsl", code=code) for code in inputs]
    return render(ended(graph, graph.add("pop.force", add_cloud(graph, P=np.array(places, float)), *images, **params)))[
        "PartForce"
    ]


def test_attractor_vortex_container_and_image():
    places = [[0, 0, 0], [0.5, 0, 0], [0, 0, 50]]
    far = 8**0.5 / 100**2
    np.testing.assert_allclose(forces(places, kind="attractor"), [[0, 0, 0], [-1, 0, 0], [0, 0, -far]], rtol=1e-3)
    swirl = forces(places, kind="vortex", direction=(0, 1, 0))
    np.testing.assert_allclose(swirl, [[0, 0, 0], [0, 0, -1], [0.02, 0, 0]], rtol=1e-3)
    np.testing.assert_allclose(forces(places, kind="contain", strength=2), [[0, 0, 0], [0, 0, 0], [0, 0, -99]])
    field = forces([[0.375, -0.25, 0], [9, 0, 0]], "vec4 source(vec2 uv) { return vec4(uv, 0.5, 1); }", kind="image")
    np.testing.assert_allclose(field, [[0.25, -0.25, 0], [0, 0, 0]], atol=2e-3)


def test_curl_has_no_divergence():
    centres, step = np.random.default_rng(0).random((50, 1, 1, 3)), 1e-3
    places = centres + np.array([1, -1])[:, None, None] * np.eye(3) * step
    found = forces(places.reshape(-1, 3), kind="curl", radius=1).reshape(50, 2, 3, 3)
    slopes = (found[:, 0] - found[:, 1]) / (2 * step)
    assert np.abs(np.trace(slopes, axis1=1, axis2=2)).max() < 0.01 * np.abs(slopes).max()


def test_a_trail_is_its_particles_past_and_never_a_streak():
    graph = new_graph()
    sparks = graph.add("pop.particle", rate=60, life=0.2, spread=0, velocity=(6, 0, 0), max_particles=12)
    found = render(ended(graph, graph.add("pop.trail", sparks, length=8, every=1)), 40)
    ages = 40 - found["PartId"][::8].astype(int)
    assert sorted(ages) == list(range(12))
    expected = np.maximum(ages[:, None] - np.arange(8), 0) * 0.1
    np.testing.assert_allclose(found["P"][:, 0].reshape(12, 8), expected, atol=1e-5)
    assert len(found.edges) == 12 * 7
    assert (np.ptp(found["PartId"][found.edges], axis=1) == 0).all()


def test_ribbons_have_their_width_and_face_their_way():
    graph = new_graph()
    ball = graph.add("pop.particle", **ONE, velocity=(1, 0, 0))
    found = render(ended(graph, graph.add("pop.trail", ball, style="ribbons", length=4, width=0.2, taper=0)), 20)
    np.testing.assert_allclose(np.abs(found["P"][:, 1]), 0.1, atol=1e-6)
    a, b, c = np.moveaxis(found["P"][found.faces], 1, 0)
    assert len(a) == 6
    assert (np.cross(b - a, c - a)[:, 2] > 0).all()
    np.testing.assert_allclose(found["N"], [[0, 0, 1]] * 8, atol=1e-6)


@pytest.mark.parametrize("op", ["pop.particle", "feedback"])
def test_state_that_is_not_finite_becomes_zero_with_a_notice(op):
    graph = new_graph()
    start = add_cloud(graph, P=[[0, 0, 0]], PartVel=[[0, 0, 0]])
    loop = graph.add(op, start, name="loop", target="spoil", **(ONE if op == "pop.particle" else {}))
    code = "uniform float share; // 1\nvoid point() { PartVel.xy = vec2(1.0 / share, 2.0); }"
    graph.add("pop.glsl", loop, name="spoil", code=code, share="=frame != 2")
    with engine(ended(graph, loop)) as cooking:
        assert cooking.render(1)["PartVel"].tolist() == [[1, 2, 0]]
        assert cooking.notices() == {}
        assert cooking.render(3)["PartVel"].tolist() == [[0, 2, 0]]
        assert cooking.notices() == {"loop": ["a value that is not finite became 0"]}
