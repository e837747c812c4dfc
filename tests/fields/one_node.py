"""One node, called `node`, fed with arrays and cooked."""

import cooking
import numpy as np

import nodegraph as ng


def engine_for(op, *pictures, size=(4, 4), live=False, port="", **values):
    graph = ng.Graph(size=size)
    inputs = ["" if picture is None else graph.add("in", name=f"in{k}") for k, picture in enumerate(pictures)]
    graph.add(op, *inputs, name="node", **values)
    graph.add("out", f"node.{port}" if port else "node")
    engine = cooking.engine(graph, live=live)
    for k, picture in enumerate(pictures):
        if picture is not None:
            engine.set_input(f"in{k}", np.asarray(picture, np.float32))
    return engine


def render(op, *pictures, frame=0, **values):
    with engine_for(op, *pictures, **values) as engine:
        return engine.render(frame)
