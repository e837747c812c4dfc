"""Places for nodes that have none: columns from left to right, each node level with its first input.

A wire that skips columns keeps its row clear, so that it passes behind no node.
"""

from collections import defaultdict
from collections.abc import Iterable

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
    column_of = {name: depth[knots.graph["mapping"][name]] for name in by_name}
    rows: dict[str, int] = {}
    busy_until: dict[int, int] = {}  # For each row, the last column that a node or a long wire takes up.
    spare: defaultdict[int, int] = defaultdict(int)  # For each column, a row above which none is free.
    for name in sorted(by_name, key=lambda name: (column_of[name], not wires.in_degree(name))):
        column = column_of[name]
        feeding = [source for source in wires.predecessors(name) if source in rows]
        row = rows[feeding[0]] if feeding else spare[column]
        if busy_until.get(row, -1) >= column:
            row = max(row, spare[column])
        while busy_until.get(row, -1) >= column:
            row += 1
        rows[name] = row
        busy_until[row] = max([column, *(column_of[reader] - 1 for reader in wires.successors(name))])
        while busy_until.get(spare[column], -1) >= column:
            spare[column] += 1
    return {by_name[name]: (column_of[name] * spacing[0], row * spacing[1]) for name, row in rows.items()}
