"""Short ways to write a TouchDesigner network, and to run it."""

import json

import numpy as np
from cooking import engine

import nodegraph as ng
from nodegraph.exchange import read
from nodegraph.exchange.importing import losses
from nodegraph.graph.files import Files

SHOW = "uniform vec4 v;\nout vec4 ink;\nvoid main() { ink = TDOutputSwizzle(v); }\n"


def op(name, type, /, *inputs, keys=(), **parameters):
    return {"name": name, "type": type, "inputs": list(inputs), "parameters": parameters, **dict(keys)}


def comp(name, *children, type="baseCOMP", **keys):
    return {"name": name, "type": type, "children": list(children), **keys}


def dat(name, content, type="textDAT"):
    return {"name": name, "type": type, "dat_content": content}


def sized(width, height, format="rgba32float"):
    return {"outputresolution": "custom", "resolutionw": width, "resolutionh": height, "format": format}


def shown(*values, name="show"):
    """Operators that make a one-pixel picture of up to four values."""
    block = {"name": "v", **{f"value{axis}": value for axis, value in zip("xyzw", values, strict=False)}}
    shader = op(name, "glslTOP", keys={"sequences": {"vec": [block]}}, pixeldat=f"{name}_text", **sized(1, 1))
    return [shader, dat(f"{name}_text", SHOW)]


def opened(text):
    return read(Files(None, {"network.tdn": text.encode()}).asset("network.tdn"))


def network(*operators, **keys):
    return opened(json.dumps({"format": "tdn", "version": "1.5", "operators": operators, **keys}))


def pixel(graph, frame=0, node=None, **settings):
    with engine(graph) as cooking:
        for name, value in settings.items():
            cooking.set(name, value)
        return cooking.render(frame, node=node)[0, 0].tolist()


def lost(graph):
    return {loss.node: loss.reason for loss in losses(graph)}


def through(type, /, *pictures, extra=(), frame=0, **parameters):
    """What one TOP makes of some arrays."""
    names = [f"in{index}" for index in range(len(pictures))]
    ports = [op(name, "inTOP", format="rgba32float") for name in names]
    graph = network(*ports, *extra, op("it", type, *names, **parameters), op("out1", "outTOP", "it"))
    with engine(graph) as cooking:
        for name, picture in zip(names, pictures, strict=True):
            cooking.set_input(name, np.asarray(picture, np.float32))
        return cooking.render(frame)


def loaded(folder, files, first=None):
    """Write some files, and open the first."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text if isinstance(text, str) else json.dumps(text))
    return ng.load(folder / (first or next(iter(files))))
