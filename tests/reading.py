"""A small sample of each text format, and one way to see what any of them gives."""

from pathlib import Path

import numpy as np
from cooking import UV, engine

import nodegraph as ng
from nodegraph.exchange import read
from nodegraph.graph.files import Files

SAMPLES = {path.name: path.read_bytes() for path in sorted((Path(__file__).parent / "readers/samples").iterdir())}
READ_BY = {".csv": "chop.csv", ".svg": "shape_field", ".cube": "lut"}


def opened(name, data):
    """The graph that uses this file, with the other samples beside it."""
    files = Files(None, SAMPLES | {name: data})
    if (suffix := Path(name).suffix) not in READ_BY:
        return read(files.asset("shader.glsl" if name == "included.glsl" else name))
    graph = ng.Graph({"nodegraph": 1}, files)
    inputs = [graph.add("glsl", code=UV)] if suffix == ".cube" else []
    graph.add("out", graph.add(READ_BY[suffix], *inputs, **{"path" if suffix == ".svg" else "file": name}))
    return graph


def result(graph):
    with engine(graph, size=(8, 8)) as cooking:
        made = cooking.render(2)
    return {name: np.asarray(part).tolist() for name, part in made.items()} if isinstance(made, dict) else made.tolist()
