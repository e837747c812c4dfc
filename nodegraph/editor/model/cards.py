"""The shapes on the canvas: a card for each node, its sockets, and comment frames. Lengths are canvas units."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from ...errors import Error
from ...graph import references
from ...graph.node import Node
from ...graph.params import Param
from .geometry import Point, Rect

WIDTH, HEADER, PICTURE = 160, 24, 90
SIZE = Point(WIDTH, HEADER + PICTURE)
SOCKET_GAP = 20
FRAME_HEADER = 30
FRAME_COLOR = "#8890b0"


@dataclass(frozen=True)
class Socket:
    """A place for a wire's end. A `param` socket is a parameter that names a node, such as feedback's target."""

    node: int
    side: Literal["in", "out", "param"]
    name: str
    family: str
    offset: Point  # From the card's corner.
    index: int = 0  # Among a node's outputs, or among the wires of a port that takes many.
    source: str = ""  # What is wired to it.


@dataclass(frozen=True)
class Card:
    node: Node
    name: str
    path: str
    op: str
    family: str
    rect: Rect
    sockets: tuple[Socket, ...]
    uses: frozenset[int]  # The siblings that its expressions read.
    bypass: bool
    comment: str
    fault: str  # What is wrong with it that shows without cooking.

    @property
    def picture(self) -> Rect:
        return Rect.at(self.rect.start + Point(0, HEADER), (WIDTH, PICTURE))

    def on(self, side: str) -> list[Socket]:
        return [socket for socket in self.sockets if socket.side == side]


@dataclass(frozen=True)
class Frame:
    key: str
    title: str
    rect: Rect
    color: tuple[float, ...]
    text: str = ""


def read_card(node: Node, corner: Point) -> Card:
    interface, wires = node.interface, node.wires
    family = _family(node) if interface.outputs else "any"
    inputs = [
        (port.name, family if port.family == "any" else port.family, index, source)
        for port in interface.inputs
        for index, source in enumerate([*wires[port.name], ""] if port.many else wires[port.name] or [""])
    ]
    if interface.spare_input and all(source for *_, source in inputs):
        inputs.append(("", "top", len(inputs), ""))
    outputs = [(port.name, _family(node, port.name), index, "") for index, port in enumerate(interface.outputs)]
    body = max(PICTURE, SOCKET_GAP * max(len(inputs), len(outputs)))

    def column(side: Any, x: float, ports: list[tuple[str, str, int, str]]) -> Iterator[Socket]:
        for row, (name, family, index, source) in enumerate(ports):
            y = HEADER + body / 2 + SOCKET_GAP * (row - (len(ports) - 1) / 2)
            yield Socket(node.id, side, name, family, Point(x, y), index, source)

    named = [param.name for param in interface.params if param.type == "node"]
    below = [
        Socket(node.id, "param", name, family, Point(WIDTH * (index + 1) / (len(named) + 1), HEADER + body), 0, source)
        for index, name in enumerate(named)
        for source in [str(node.value(name))]
    ]
    return Card(
        node,
        node.name,
        node.path,
        node.op,
        family,
        Rect.at(corner, (WIDTH, HEADER + body)),
        (*column("in", 0, inputs), *column("out", WIDTH, outputs), *below),
        _siblings_used(node),
        node.table.get("bypass", False),
        node.table.get("comment", ""),
        _fault(node),
    )


def _family(node: Node, port: str = "") -> str:
    """A feedback with no input carries what its target does."""
    family = node.family(port)
    for param in node.interface.params if family == "any" else ():
        with suppress(Error):
            if param.type == "node":
                source, output = node.source(str(node.value(param.name)))
                return source.family(output.name)
    return family


def _siblings_used(node: Node) -> frozenset[int]:
    depth = len(node.keys)
    found = (used for inner in (node, *node.walk()) for used, _, exposed in references.used_by(inner) if not exposed)
    near = (used.keys[:depth] for used in found if len(used.keys) >= depth)
    assert node.parent
    siblings = (node.parent.child(keys[-1]) for keys in near if keys[:-1] == node.keys[:-1])
    return frozenset(sibling.id for sibling in siblings if sibling and sibling != node)


def _fault(node: Node) -> str:
    try:
        node.check(node.interface)
    except Error as error:
        return f"line {error.line}: {error.cause}" if error.line else error.cause
    return ""


def read_frame(key: str, table: dict[str, Any]) -> Frame:
    def value(name: str, kind: str, default: Any) -> Any:
        try:
            return tuple(map(float, Param(name, kind).coerce(table.get(name, default))))
        except (Error, ValueError):
            return Param(name, kind).coerce(default)

    rect = Rect.at(value("pos", "vec2", (0, 0)), [max(side, 80) for side in value("size", "vec2", (400, 240))])
    color = value("color", "color", FRAME_COLOR)
    return Frame(key, str(table.get("title", key)), rect, color, str(table.get("text", "")))
