"""What the tests of points share: graphs that start from arrays, and NumPy references."""

import io

import numpy as np

import nodegraph as ng

NONE = 2**32 - 1


def new_graph(size=(48, 32), **settings):
    return ng.Graph(size=size, **settings)


def add_file(graph, name, data, **params):
    graph.files.embedded[name] = data
    return graph.add("pop.file", file=name, **params)


def add_cloud(graph, **arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return add_file(graph, f"cloud{len(graph.files.embedded)}.npz", file.getvalue())


def ended(graph, node):
    graph.add("out", node)
    return graph


def brute_neighbors(points, radius, most, include_self=False, rows=slice(None)):
    """Every pair, in float32, as the definition has it; for all points, or those of `rows`."""
    points = np.asarray(points, np.float32)
    with np.errstate(all="ignore"):
        x, y, z = np.moveaxis(points[None] - points[rows, None], -1, 0)
        squared = x * x + y * y + z * z
        squared[~(squared <= min(np.float32(radius) ** 2, np.float32(3e38)))] = np.inf
    if not include_self:
        squared[np.arange(len(squared)), np.arange(len(points))[rows]] = np.inf
    order = np.argsort(squared, axis=1, kind="stable")[:, :most]
    lists = np.full((len(squared), most), NONE, np.uint32)
    lists[:, : order.shape[1]] = np.where(np.take_along_axis(squared, order, 1) < np.inf, order, NONE)
    return lists
