"""A node's `inputs`: writing them, checking them, and mending them when the nodes at their ends change."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import Error, GraphError
from .node import Node, Wires, mismatch

Source = Node | str | None  # A sibling, "name" or "name.port"; None or "" is no wire.


def write(node: Node, wires: Wires) -> None:
    """Write all of a node's wires: by position, unless they are by name already or position cannot say it."""
    many = [port.name for port in node.interface.inputs if port.many]
    inputs: Any
    if isinstance(node.table.get("inputs"), dict) or (many and many != list(wires)[-1:]):
        inputs = {port: found if port in many else found[0] for port, found in wires.items() if any(found)}
    else:
        inputs = [wire for found in wires.values() for wire in found or [""]]
        while inputs and not inputs[-1]:
            inputs.pop()
    node.graph.configure(node, inputs=inputs or None)


def rewire(nodes: Iterable[Node], replacement: Callable[[str], str]) -> None:
    """Pass each wire into these nodes through `replacement`, leaving them otherwise as they were written."""

    def replaced(inputs: Any) -> Any:
        if isinstance(inputs, dict):
            return {port: new for port, wires in inputs.items() if (new := replaced(wires))}
        if isinstance(inputs, list):
            new = [replaced(wire) for wire in inputs]
            while new != inputs and new and not new[-1]:
                new.pop()
            return new
        return inputs and replacement(inputs)

    for node in list(nodes):
        if (inputs := node.table.get("inputs")) and (new := replaced(inputs)) != inputs:
            node.graph.change((*node.keys, "inputs"), new or None)


@contextmanager
def keeping_ports(component: Node) -> Iterator[None]:
    """Let a component's `in` and `out` nodes be renamed or removed, and keep the wires outside on the same ones."""
    if not component.parent:
        yield
        return
    inner, wires = component.children, component.wires
    outs = [node for node in inner.values() if node.op == "out"]
    names = [node.name for node in outs]
    yield
    kept = {inner[port].name: found for port, found in wires.items() if port in inner and inner[port].exists}
    if (new := {port.name: kept.get(port.name, []) for port in component.interface.inputs}) != wires:
        write(component, new)

    def moved(wire: str) -> str:
        name, _, port = wire.partition(".")
        old = next((out for out, was in zip(outs, names, strict=True) if port in ("", was)), None)
        if name != component.name or old is None:
            return wire
        return "" if not old.exists else f"{name}.{old.name}" if port else wire

    rewire(component.parent.children.values(), moved)


def name_of(node: Node, source: Source) -> str:
    if isinstance(source, Node) and node.graph[source].parent != node.parent:
        raise GraphError(f"'{source.path}' is in another component", node=node.path)
    return source.name if isinstance(source, Node) else source or ""


def check(node: Node, only: str = "") -> None:
    wires, complaint = node.wires_for(node.interface)
    try:
        if complaint:
            raise GraphError(complaint)
        for port in node.interface.inputs:
            for wire in filter(lambda wire: wire and only in ("", wire), wires[port.name]):
                source, output = node.source(wire)
                family = source.family(output.name) if only else output.family
                if not port.accepts(family):
                    raise mismatch(port, family, wire)
                if source == node or (only and node in upstream(source)):
                    raise GraphError(f"a wire from '{wire}' would make a cycle; close the loop with a feedback node")
    except Error as error:
        raise error.at(node=node.path) from None


def upstream(node: Node) -> set[Node]:
    """The siblings that feed a node through wires, however far back."""
    found: set[Node] = set()
    pending: list[Node] = [node]
    assert node.parent
    while pending:
        names = [wire.partition(".")[0] for wires in pending.pop().wires.values() for wire in wires]
        sources = {source for source in map(node.parent.child, names) if source} - found
        found |= sources
        pending += sources
    return found
