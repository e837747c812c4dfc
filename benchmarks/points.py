"""Neighbours and flocking against SciPy's k-d tree and a Taichi grid, on even and clumped clouds."""

import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np
from harness import PEERS, ROOT, Seconds, compare, report
from scipy.spatial import cKDTree

import nodegraph as ng

K = 16


def make_cloud(points: int, is_clumped: bool) -> tuple[dict[str, np.ndarray], float]:
    """A unit cube, and a radius that holds 12 of its points. Clumps have 2,000 points each."""
    rng, radius = np.random.default_rng(7), (12 / points / (4 / 3 * np.pi)) ** (1 / 3)
    places = rng.random((points, 3)) - 0.5
    if is_clumped:
        places = places[rng.integers(points // 2000, size=points)] + rng.normal(size=(points, 3)) * 1.1 * radius
    return {"P": places.astype("f4"), "PartVel": rng.normal(size=(points, 3)).astype("f4") * 0.2}, radius


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors)), 1e-15)[..., None]


def tree_neighbors(places: np.ndarray, radius: float) -> np.ndarray:
    return cKDTree(places).query(places, K + 1, distance_upper_bound=radius)[1][:, 1:]


def tree_step(places: np.ndarray, velocities: np.ndarray, radius: float) -> tuple[np.ndarray, np.ndarray]:
    """`pop.flock` at its defaults, and the particles' move."""
    lists = tree_neighbors(places, radius)
    is_found = lists < len(places)
    others = np.where(is_found, lists, np.arange(len(places))[:, None])
    offsets = (places[others] - places[:, None]) / np.float32(radius)
    spans = np.einsum("nki,nki->nk", offsets, offsets)
    apart = np.einsum("nki,nk->ni", offsets, -1 / (np.sqrt(spans + 1e-30) * np.maximum(16 * spans, 1e-3)))
    heading = np.einsum("nki->ni", velocities[others]) - K * velocities
    mean = (3 * heading + 0.6 * np.einsum("nki->ni", offsets)) / np.maximum(is_found.sum(axis=1, keepdims=True), 1)
    steer = 0.3 * apart + mean + 2 * (0.4 * unit(velocities) - velocities)
    steer *= np.minimum(3 / np.linalg.norm(steer, axis=1, keepdims=True), 1)
    steer -= 2 * np.maximum(np.linalg.norm(places, axis=1, keepdims=True) - 1, 0) * unit(places)
    velocities = velocities + steer / 60
    return places + velocities / 60, velocities


@contextmanager
def taichi(file: Path, radius: float):
    command = [PEERS, ROOT / "benchmarks/peers/taichi_flock.py", file, str(radius)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def step() -> Seconds:
            print(file=process.stdin, flush=True)
            line = next(line for line in process.stdout if line.startswith("seconds"))
            return Seconds(*map(float, line.split()[1:]))

        yield step


def flocking(file: Path, points: int, radius: float) -> ng.Engine:
    graph = ng.Graph()
    source = graph.add("pop.file", file=str(file))
    birds = graph.add(
        "pop.particle", source, name="birds", max_particles=points, initial=points, rate=0, life=0, spread=0
    )
    graph.add("out", graph.add("pop.flock", birds, radius=radius, max_neighbors=K))
    return ng.Engine(graph)


def measure(folder: Path, points: int, is_clumped: bool) -> tuple[float, int]:
    title = f"{points:,} points, {'clumped' if is_clumped else 'even'}"
    (cloud, radius), file = make_cloud(points, is_clumped), folder / f"{points}{is_clumped}.npz"
    np.savez(file, **cloud)
    with flocking(file, points, radius) as engine, taichi(file, radius) as taichi_step:
        ours, frames = engine.render(1)["PartVel"], count(2)
        engine.set("birds.speed", 1e-4)  # Every step does all its work, on a cloud that keeps its shape.

        def step() -> None:
            frame = next(frames)
            engine.rows(frame, None, 0, 1)

        contenders = {"nodegraph": step, "cKDTree": lambda: tree_step(*cloud.values(), radius), "Taichi": taichi_step}
        times = compare(contenders, rounds=3 if points > 50_000 else 9)
        memory = engine.device.pool.nbytes
    for theirs in (tree_step(*cloud.values(), radius)[1], np.load(file)["after"]):
        assert (np.abs(ours - theirs).max(axis=1) > 1e-4).mean() < 1e-3, "the contenders do different work"
    report(f"A flocking step, {title}", times, faster={"cKDTree": 10}, within={"Taichi": 1.5})

    graph = ng.Graph()
    near = graph.add("pop.neighbor", graph.add("pop.file", file=str(file)), radius=f"={radius} + frame * 1e-12")
    graph.add("out", near)
    with ng.Engine(graph) as engine:
        frames = count()
        contenders = {
            "nodegraph": lambda: engine.render(next(frames)),
            "cKDTree": lambda: tree_neighbors(cloud["P"], radius),
        }
        found = compare(contenders, rounds=3 if points > 50_000 else 9)
    report(f"The nearest 16, read back, {title}", found, faster={"cKDTree": 2})
    return times["nodegraph"].cpu, memory


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for is_clumped in (False, True):
            small, large = (measure(Path(name), points, is_clumped) for points in (20_000, 200_000))
            time, memory = np.divide(large, small)
            print(f"Ten times the points: {time:.1f}x the time (target 13) and {memory:.1f}x the memory (target 10)")
