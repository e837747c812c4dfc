"""Places for nodes that have none: columns from left to right, each node level with what feeds it."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from .node import Node


def tidy(nodes: Iterable[Node], spacing: tuple[float, float] = (220, 160)) -> dict[Node, tuple[float, float]]:
    import networkx as nx

    by_name = {node.name: node for node in nodes}
    wires = nx.DiGraph()
    wires.add_nodes_from(by_name)
    for name, node in by_name.items():
        sources = (wire.partition(".")[0] for found in node.wires.values() for wire in found)
        wires.add_edges_from((source, name) for source in sources if source in by_name)
    knots = nx.condensation(wires)  # A faulty graph may have cycles, and must still be shown.
    depth = {knot: level for level, generation in enumerate(nx.topological_generations(knots)) for knot in generation}
    for knot in sorted(depth, key=depth.__getitem__, reverse=True):  # Draw each source up to its first reader.
        depth[knot] = min((depth[reader] - 1 for reader in knots.successors(knot)), default=depth[knot])
    columns = defaultdict(list)
    for name in by_name:
        columns[depth[knots.graph["mapping"][name]]].append(name)
    rows: dict[str, float] = {}
    for _, names in sorted(columns.items()):
        wanted = {name: fmean([rows[s] for s in wires.predecessors(name) if s in rows] or [1e9]) for name in names}
        row = -1.0
        for name in sorted(names, key=wanted.__getitem__):
            rows[name] = row = max(row + 1, wanted[name] if wanted[name] < 1e9 else 0)
    return {
        by_name[n]: (column * spacing[0], round(rows[n] * spacing[1]))
        for column, names in columns.items()
        for n in names
    }
