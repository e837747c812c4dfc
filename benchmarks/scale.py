"""Graphs that nothing was tuned to, and sizes ten times the usual: what must grow no faster than the job."""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import compare, report

import nodegraph as ng
from nodegraph.graph.operators import registry

os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"  # Compile times are cold ones.


def random_graph(seed, count, size):
    """Shader operators picked at random, each wired from recent nodes, on animated and still sources."""
    rng, graph = random.Random(seed), ng.Graph(size=size)
    shaders = [op for op, found in registry().items() if found.source and found.interface.inputs and op != "scatter"]
    nodes = [graph.add("circle"), graph.add("ramp", rotation="=time * 20")]
    for _ in range(count - 3):
        op = rng.choice(shaders)
        nodes.append(graph.add(op, nodes[-1], *rng.choices(nodes[-6:], k=len(registry()[op].interface.inputs) - 1)))
    graph.add("out", nodes[-1])
    return graph


def frames(graph, count, **options):
    engine, clock = ng.Engine(graph, **options), iter(range(10**6))
    return lambda: [engine.render(next(clock), dtype="uint8").shape for _ in range(count)]


def fusion():
    for live in (False, True):
        ratios = []
        for seed in range(10):
            graph = random_graph(seed, 6 + 4 * seed, (640, 360))
            times = compare({fuse: frames(graph, 2, fuse=fuse, live=live) for fuse in (True, False)}, rounds=3)
            ratios.append(times[False].cpu / times[True].cpu)
        shown = " ".join(f"{ratio:.2f}" for ratio in ratios)
        print(f"Unfused / fused on random graphs, {'live' if live else 'headless'}: {shown} (target: none under 0.91)")


def compiling():
    """Live, so that no value is baked at either size."""

    def first_frames(count):
        return lambda: [frames(random_graph(seed, count, (16, 16)), 1, live=True)() for seed in range(500 // count)]

    times = compare(
        {"500 nodes once": first_frames(500), "50 nodes ten times": first_frames(50)}, per=500, rounds=1, warm=False
    )
    report("Plan, cold compile and first frame, a node", times, within={"50 nodes ten times": 1.3})


def editing():
    graph = random_graph(0, 500, (16, 16))
    engine, rng, counts = ng.Engine(graph, live=True), random.Random(1), []
    engine.render()
    whole = engine.stats()["compiles"]
    for node in rng.sample(list(graph)[3:-1], 8):
        before = engine.stats()["compiles"]
        graph.connect(graph.add("hsv", next(iter(node.wires.values()))[0], hue=20), node)
        engine.render()
        counts.append(engine.stats()["compiles"] - before)
    print(f"Passes compiled after inserting one node among 500: {counts}, of {whole}")


def large_specimen():
    with tempfile.TemporaryDirectory() as name:
        folder, block = Path(name), os.urandom(1 << 20)
        for size in (100, 1024):
            with (folder / "clip.mp4").open("wb") as clip:
                clip.writelines([block] * size)
            (folder / "g.toml").write_text('nodegraph = 1\n[nodes.clip]\nop = "movie"\nfile = "clip.mp4"')
            for verb, code in {"pack": "ng.load('g.toml').save('g.specimen')", "load": "ng.load('g.specimen')"}.items():
                child = subprocess.Popen([sys.executable, "-c", f"import nodegraph as ng; {code}"], cwd=folder)
                _, status, used = os.wait4(child.pid, 0)
                assert status == 0
                seconds, peak = used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
                print(f"{verb} {size} MiB: {seconds:.1f} s CPU, {peak:.0f} MiB at most")


if __name__ == "__main__":
    for part in (large_specimen, fusion, compiling, editing):
        if not sys.argv[1:] or part.__name__ in sys.argv:
            part()
