"""What the engine's tests share: one GL context, and short ways to write and run a graph."""

from functools import cache

import numpy as np

import nodegraph as ng
from nodegraph.gpu.device import Device
from nodegraph.graph import text

UV = "vec4 source(vec2 uv) { return vec4(uv, 0.0, 1.0); }"
COUNT = "vec4 recolor(vec4 c) { return c + 1.0; }"
VALUE = "uniform float v; // 0\nvec4 source(vec2 uv) { return vec4(v, v, v, 1.0); }"


@cache
def device():
    """Shared, so that tests share compiled programs."""
    return Device()


def engine(graph, **options):
    return ng.Engine(graph, device=device(), **options)


def render(graph, frame=0, *, fuse=True, **options):
    with engine(graph, fuse=fuse) as cooking:
        return cooking.render(frame, **options)


def parsed(toml, size=(8, 4)):
    return ng.Graph({"nodegraph": 1, "size": list(size), **text.loads(toml)})


def red(cooking, frame=0, node=None):
    return float(cooking.render(frame, node=node)[0, 0, 0])


def cooks(cooking):
    return {name: counts["cooks"] for name, counts in cooking.stats()["nodes"].items()}


def add_counter(graph, name="count", **feedback):
    """A loop whose picture is the number of times that it has gone round."""
    loop = graph.add("feedback", name=f"{name}_loop", target=name, **feedback)
    return graph.add("glsl", loop, name=name, code=COUNT)


def uv_grid(width, height):
    """The uv of each pixel's centre, top row first."""
    return np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height)[::-1] + 0.5) / height)


def psnr(a, b):
    return -10 * np.log10(np.mean((np.asarray(a, float) - b) ** 2) + 1e-20)
