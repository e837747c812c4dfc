"""Components opened out into one DAG of node instances, in an order in which each can be lowered."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import networkx as nx

from .. import limits
from ..errors import Error, GraphError, LimitError, unknown
from ..graph.graph import Graph
from ..graph.node import Node
from ..graph.operators import Interface, registry
from ..graph.params import Param

Key = tuple[Any, ...]


@dataclass(frozen=True)
class Wire:
    source: "Instance"
    port: str
    text: str  # As the user wrote it.


@dataclass(eq=False, repr=False)
class Instance:
    """One use of a node. A linked component's nodes have an instance for each node that links it."""

    node: Node
    parent: "Instance | None"
    key: Key  # The same in every plan, through renaming, grouping and undo.
    path: str
    interface: Interface
    op: str
    is_bypassed: bool = False
    body: Node | None = None  # For a component, the node or linked graph whose children it holds.
    children: dict[str, "Instance"] = field(default_factory=dict)
    wires: dict[str, list[Wire | None]] = field(default_factory=dict)
    error: Error | None = None
    is_stand_in: bool = False  # It has an error, but runs with its last good code.
    signals: dict[str, Any] = field(default_factory=dict)  # By output port, once it is lowered.
    notices: list[tuple[str, Any]] = field(default_factory=list)  # Each with the number that says if it holds, or None.
    needs: list["Instance"] = field(default_factory=list)  # Nodes that it reads other than through wires.

    def child(self, name: str) -> "Instance | None":
        return self.children.get(name)

    @cached_property
    def exposed(self) -> Mapping[str, Param]:
        return self.body.exposed if self.body else {}

    @property
    def is_linked(self) -> bool:
        return self.body is not None and self.body != self.node

    def ports(self, op: str) -> list["Instance"]:
        return [child for child in self.children.values() if child.op == op]

    def sources(self) -> Iterator["Instance"]:
        return (wire.source for wires in self.wires.values() for wire in wires if wire)

    def walk(self) -> Iterator["Instance"]:
        for child in self.children.values():
            yield child
            yield from child.walk()

    def fail(self, error: Error) -> None:
        if not self.error or self.is_stand_in:
            self.error, self.is_stand_in = self.own(error), False

    def own(self, error: Error) -> Error:
        """A copy of an error that names this node; the error itself may be shared by other instances."""
        if error.file:  # It lies in a file that this node links.
            return type(error)(str(error), node=self.path)
        own = type(error)(error.cause, node=error.node or self.path, line=error.line)
        own.__cause__ = error.__cause__
        return own

    def outlet(self, port: str) -> tuple["Instance", str]:
        """Where an output really comes from: for a component, from one of its `out` nodes."""
        inner = self.children.get(port) if not self.error and not self.is_bypassed else None
        return (inner, "out") if inner else (self, port)


@dataclass
class History:
    """What a live engine remembers about code, so that a bad edit leaves the last good shader running."""

    good: dict[Key, Interface] = field(default_factory=dict)
    rejected: dict[Key, Error] = field(default_factory=dict)  # By the driver.


def flatten(graph: Graph, history: History) -> tuple[Instance, list[Instance]]:
    """The root, and every instance below it with each after those wired into it."""
    root = Instance(graph.root, None, (), "", graph.root.interface, "component", body=graph.root)
    instances: list[Instance] = []
    limits.NODES.check(_count(graph.root, {}, 0))
    _open(root, (), [str(graph.path.resolve())] if graph.path else [], instances, history)
    for instance in instances:
        try:
            _connect(instance)
        except Error as error:
            instance.wires = {}
            instance.fail(error)
    for instance in instances:  # Only now is it known which components have faults, and so cannot be seen into.
        for wires in instance.wires.values():
            wires[:] = [wire and Wire(*wire.source.outlet(wire.port), wire.text) for wire in wires]
    dag = nx.DiGraph()
    dag.add_nodes_from(instances)
    dag.add_edges_from((source, instance) for instance in instances for source in instance.sources())
    for knot in knots(dag):
        names = [edge[0].path for edge in nx.find_cycle(dag.subgraph(knot))]
        shown = " -> ".join([*names[:12], *["..."] * (len(names) > 12), names[0]])
        for instance in knot:
            instance.fail(GraphError(f"the wires {shown} make a cycle; close a loop with a feedback node instead"))
            instance.wires = {}
        dag.remove_edges_from(list(dag.in_edges(knot)))
    return root, list(nx.topological_sort(dag))


def knots(graph: nx.DiGraph) -> list[set[Any]]:
    """The sets of nodes that lie on cycles."""
    found = nx.strongly_connected_components(graph)
    return [knot for knot in found if len(knot) > 1 or any(graph.has_edge(node, node) for node in knot)]


def _count(body: Node, counted: dict[int, int], depth: int) -> int:
    """How many instances it holds, with each linked file read once however often it is used."""
    total = len(children := body.children)
    for node in children.values():
        if node.op != "component" or depth >= limits.NESTING.most:
            continue
        if "file" not in node.table:
            total += _count(node, counted, depth + 1)
        elif node.graph.files.exists(node.table["file"]):
            if (file := id(node.asset)) not in counted and (linked := node.interface.linked):
                counted[file] = 0  # One that contains itself is named when it is opened.
                counted[file] = _count(linked.root, counted, depth + 1)
            total += counted.get(file, 0)
    return total


def _open(scope: Instance, prefix: Key, linking: list[str], instances: list[Instance], history: History) -> None:
    assert scope.body
    for name, node in scope.body.children.items():
        # A linked file's nodes go by name, which outlasts reading the file again.
        key = (*prefix, node.path) if prefix else (node.id,)
        path = f"{scope.path}/{name}".lstrip("/")
        instance = Instance(node, scope, key, path, node.interface, node.op, node.table.get("bypass", False))
        scope.children[name] = instance
        instances.append(instance)
        limits.NODES.check(len(instances))
        _check(instance, history)
        if instance.op != "component" or instance.error:
            continue
        linked = instance.interface.linked
        file = (
            [str(linked.path.resolve()) if linked.path else f"{id(node.asset.files.embedded)}:{node.asset.name}"]
            if linked
            else []
        )
        if file and file[0] in linking:
            instance.fail(GraphError(f"the component '{node.asset.name}' contains itself"))
            continue
        try:
            limits.NESTING.check(instance.path.count("/") + 1)
        except LimitError as error:
            raise error.at(node=instance.path) from None
        instance.body = linked.root if linked else node
        _open(instance, key if linked else prefix, linking + file, instances, history)


def _check(instance: Instance, history: History) -> None:
    error = instance.interface.error or history.rejected.get(instance.key)
    good = history.good.get(instance.key)
    if error and good and good.code is not None and instance.op in registry() and instance.node.operator.language:
        instance.interface, instance.error, instance.is_stand_in = good, instance.own(error), True
        return
    try:
        if error:
            raise error
        instance.node.check(instance.interface)
    except Error as fault:
        if not instance.is_bypassed:
            instance.fail(fault)


def _connect(instance: Instance) -> None:
    scope = instance.parent
    assert scope
    texts, complaint = instance.node.wires_for(instance.interface)
    if complaint and not instance.is_stand_in:
        raise GraphError(complaint)
    for port, found in texts.items():
        instance.wires[port] = []
        for text in found:
            if not text:
                instance.wires[port].append(None)
                continue
            node, output = instance.node.source(text)
            source = scope.children[node.name]
            if source.is_stand_in:
                output = next(
                    (p for p in source.interface.outputs if p.name == output.name), source.interface.outputs[0]
                )
            instance.wires[port].append(Wire(source, output.name, text))
    if instance.op == "in" and (outer := scope.wires.get(instance.node.name)):
        instance.wires = {port: list(outer) for port in texts}


def find(root: Instance, path: str) -> Instance:
    instance = root
    for name in path.split("/"):
        if name not in instance.children:
            raise GraphError(unknown("node", name, instance.children))
        instance = instance.children[name]
    return instance
