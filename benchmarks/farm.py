"""What sharing a render costs: CPU time for each range and for each megabyte, on the client and on the workers.

The client's process also holds the scheduler, so its share is the part that more workers cannot divide.
"""

import os
import tempfile
import time
from dataclasses import replace

import psutil
from harness import Seconds, Timing, measure, report

import nodegraph as ng
from nodegraph.jobs import Progress, Render

ROUNDS = 3


def steady_cost(job: Render) -> tuple[Seconds, Seconds]:
    """Of this process and of its children, for each frame after the first fifth."""
    marks = []

    def mark(event):
        if isinstance(event, Progress) and (event.done == event.total or (event.done * 5 >= event.total and not marks)):
            others = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))
            marks.append((event.done, time.process_time(), others, time.perf_counter()))

    job.run(mark)
    frames, own, others, wall = (last - first for first, last in zip(*marks, strict=True))
    return Seconds(own / frames, wall / frames), Seconds(others / frames, wall / frames)


def shared(title: str, job: Render) -> None:
    rounds = [(steady_cost(job)[0], *steady_cost(replace(job, workers=2))) for _ in range(ROUNDS)]
    names = "one process, no farm", "client and scheduler", "workers"
    report(title, {name: Timing(list(costs)) for name, costs in zip(names, zip(*rounds, strict=True), strict=True)})


if __name__ == "__main__":
    graph = ng.Graph(size=(8, 8))
    graph.add("out", graph.add("glsl", name="flat", code="uniform float k; vec4 source(vec2 uv) { return vec4(k); }"))
    with tempfile.TemporaryDirectory() as scratch:
        ranges = Render(graph, os.path.join(scratch, "{flat.k}.npy"), sweeps={"flat.k": "0..1:200"}, sheet="")
        shared("Farm: a range of one tiny frame", ranges)
        shared("Farm: a frame of 1 MiB", Render(graph, os.path.join(scratch, "%d.npy"), size=(256, 256), frames=480))
        start = measure(Render(graph, os.path.join(scratch, "one.npy"), workers=2).run)
        print(f"Starting and stopping two local workers: {start.cpu:.1f} s of CPU time.")
