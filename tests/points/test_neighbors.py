import numpy as np
import pytest
from clouds import NONE, add_cloud, brute_neighbors, ended, new_graph
from cooking import engine, render
from scipy.spatial import cKDTree

import nodegraph as ng


def clouds():
    rng = np.random.default_rng(4)
    even = rng.random((900, 3)) - 0.5
    lattice = np.stack(np.meshgrid(*[np.arange(9) * 0.0625] * 3), -1).reshape(-1, 3)
    faulty = even.copy()
    faulty[::7, 0], faulty[3::11, 2], faulty[5::13] = np.nan, np.inf, -np.inf
    return {
        "even": even,
        "clumps": even[rng.integers(4, size=1200)] + rng.normal(size=(1200, 3)) * 0.02,
        "clumps within clumps": rng.normal(size=(1200, 3)) * 10.0 ** rng.uniform(-7, 0, (1200, 1)),
        "flat sheet": even * [1, 1, 0],
        "upright sheet": even * [0, 1, 1],
        "line": even * [40, 0, 0],
        "lattice": rng.permutation(lattice),
        "coincident": np.ones((700, 3)),
        "few places": even[rng.integers(30, size=900)] * 0.3,
        "signed zeros": rng.choice([0.0, -0.0, 0.01], (600, 3)),
        "far outliers": np.concatenate([even, even[:60] * 1e30, even[:60] + 3e5, even[:60] * 1e3 - 1e9]),
        "not finite": faulty,
        "one point": even[:1],
        "no points": even[:0],
    }


CLOUDS = clouds()


def neighbors(points, **params):
    graph = new_graph()
    return render(ended(graph, graph.add("pop.neighbor", add_cloud(graph, P=points), **params)))


@pytest.mark.parametrize("name", CLOUDS)
def test_lists_equal_brute_force(name):
    graph = new_graph()
    graph.add("pop.neighbor", add_cloud(graph, P=CLOUDS[name]), name="near")
    with engine(graph) as cooking:
        for radius in (0.125, 0.0, 0.013, 0.4, 1e6):
            cooking.set("near.radius", radius)
            found, expected = cooking.render(node="near"), brute_neighbors(CLOUDS[name], radius, 16)
            np.testing.assert_array_equal(found["Nebr"], expected, f"radius {radius}")
            np.testing.assert_array_equal(found["NumNebrs"], (expected != NONE).sum(axis=1))


@pytest.mark.parametrize(("most", "include_self"), [(1, False), (5, True), (40, False)])
def test_other_lengths(most, include_self):
    points = CLOUDS["clumps"]
    found = neighbors(points, radius=0.03, max_neighbors=most, include_self=include_self)
    np.testing.assert_array_equal(found["Nebr"], brute_neighbors(points, 0.03, most, include_self))


def test_a_crowd_past_the_drivers_loop_limit():
    points = np.random.default_rng(1).random((70_000, 3)).astype(np.float32) * 0.01
    points[0] = 0.5
    found = neighbors(points, radius=1)["Nebr"]
    expected = cKDTree(points).query(points[:500], 17)[0][:, 1:]
    np.testing.assert_allclose(np.linalg.norm(points[found[:500]] - points[:500, None], axis=-1), expected, rtol=1e-5)


def hollow(count):
    """A centre, and about it a sphere too large for one thread to search."""
    shell = unit(np.random.default_rng(3).normal(size=(count, 3)))
    return np.concatenate([np.zeros((1, 3)), shell]).astype(np.float32)


def test_the_centre_of_a_hollow_crowd():
    points = hollow(150_000)
    found = neighbors(points, radius=1.5)
    rows = [0, *np.argsort(points[:, 0])[::15_000]]
    np.testing.assert_array_equal(found["Nebr"][rows], brute_neighbors(points, 1.5, 16, rows=rows))


def test_averages():
    points = CLOUDS["even"].astype(np.float32)
    found, lists = neighbors(points, radius=0.08, average="P"), brute_neighbors(points, 0.08, 16)
    expected = [
        points[row[row != NONE]].mean(axis=0) if row[0] != NONE else own for own, row in zip(points, lists, strict=True)
    ]
    np.testing.assert_allclose(found["NebrP"], expected, atol=1e-6)


def test_a_missing_attribute_is_named_with_those_that_exist():
    with pytest.raises(ng.Error, match=r"no attribute 'p' \(did you mean 'P'\?\); they have P"):
        neighbors(CLOUDS["even"], average="p")


def test_dead_particles_are_nobodys_neighbours():
    graph = new_graph()
    particles = graph.add("pop.particle", rate=600, life=0.2, life_variance=0.15, max_particles=300, spread=1)
    found = render(ended(graph, graph.add("pop.neighbor", particles, radius=0.05)), 40)
    assert 60 < len(found["P"]) < 200
    np.testing.assert_array_equal(found["Nebr"], brute_neighbors(found["P"], 0.05, 16))


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def test_a_flocking_step_matches_numpy():
    rng = np.random.default_rng(2)
    places, velocities = rng.normal(size=(2, 800, 3)).astype(np.float32) * 0.3
    graph = new_graph()
    source = add_cloud(graph, P=places, PartVel=velocities)
    birds = graph.add("pop.particle", source, rate=0, initial=800, life=0, spread=0, max_particles=800)
    params = {"separation": 0.5, "alignment": 2, "cohesion": 1.5, "cruise": 0.6, "thrust": 0.7, "max_force": 2}
    flock = graph.add("pop.flock", birds, radius=0.15, max_neighbors=16, bounds=0.5, containment=9, drag=0.3, **params)
    after = render(ended(graph, flock), 1)

    lists = brute_neighbors(places, 0.15, 16)
    others = np.where(lists == NONE, np.arange(800)[:, None], lists)
    count = np.maximum((lists != NONE).sum(axis=1, keepdims=True), 1)
    offsets = (places[others] - places[:, None]).astype(float) / 0.15
    apart = (-unit(offsets) / np.maximum(16 * (offsets**2).sum(axis=-1, keepdims=True), 1e-3)).sum(axis=1)
    steer = (
        0.5 * apart + (2 * (velocities[others] - velocities[:, None]).sum(axis=1) + 1.5 * offsets.sum(axis=1)) / count
    )
    steer += 0.7 * (0.6 * unit(velocities) - velocities)
    sizes = np.linalg.norm(steer, axis=1, keepdims=True)
    assert 50 < (sizes > 2).sum() < 750
    steer *= np.minimum(2 / sizes, 1)
    steer -= 9 * np.maximum(np.linalg.norm(places, axis=1, keepdims=True) - 0.5, 0) * unit(places) + 0.3 * velocities
    np.testing.assert_allclose(after["PartVel"], velocities + steer / 60, atol=2e-6)
    np.testing.assert_allclose(after["P"], places + (velocities + steer / 60) / 60, atol=1e-6)


def test_coincident_birds_part():
    graph = new_graph()
    birds = graph.add("pop.particle", rate=0, initial=50, life=0, spread=0)
    places = render(ended(graph, graph.add("pop.flock", birds, max_neighbors=16)), 30)["P"]
    assert np.isfinite(places).all()
    assert cKDTree(places).query(places, 2)[0][:, 1].min() > 1e-3


def test_a_bird_at_the_centre_of_a_hollow_crowd_follows_its_nearest():
    places = hollow(150_000)
    graph = new_graph()
    only_alignment = {"separation": 0, "cohesion": 0, "thrust": 0, "alignment": 1, "max_neighbors": 16}
    flock = graph.add("pop.flock", add_cloud(graph, P=places, PartVel=places), radius=1.5, **only_alignment)
    expected = places[brute_neighbors(places, 1.5, 16, rows=[0])[0]].mean(axis=0)
    np.testing.assert_allclose(render(ended(graph, flock))["PartForce"][0], expected, atol=1e-6)
