"""A view of one node in a graph. It holds no data of its own, so it stays true through renaming and undo."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .. import limits
from ..errors import Error, GraphError, unknown
from ..lang.glsl import Reader
from .document import ID, ROOT, Path, children
from .files import Asset
from .operators import FAMILY_NAMES, Interface, Operator, Port, find_operator
from .params import Param
from .schema import COMPONENT_SETTINGS, IMAGE_KEYS, NODE_KEYS, SETTINGS, TABLES

if TYPE_CHECKING:
    from .graph import Graph

Wires = dict[str, list[str]]  # For each input port, what is wired to it: "name", "name.port", or "" for a gap.


@dataclass(frozen=True)
class Node:
    """The graph itself is one too: `graph.root`, a component with no parent."""

    graph: "Graph" = field(repr=False)
    id: int

    def __repr__(self) -> str:
        return f"<Node {self.path!r} ({self.op})>" if self.exists else "<Node, removed>"

    @property
    def exists(self) -> bool:
        return self.id in self.graph.paths

    @property
    def keys(self) -> Path:
        """The way to its table, for a `Change`."""
        if not self.exists:
            raise GraphError("the node has been removed from its graph")
        return self.graph.paths[self.id]

    @property
    def table(self) -> dict[str, Any]:
        """Its data, to be read and never changed."""
        return self.graph.at(self.keys)

    @property
    def name(self) -> str:
        return self.keys[-1] if self.id != ROOT else ""

    @property
    def path(self) -> str:
        return "/".join(self.keys[1::2])

    @property
    def op(self) -> str:
        return self.table.get("op", "" if self.id != ROOT else "component")

    @property
    def params(self) -> dict[str, Any]:
        """The values that are set; the rest are at their defaults."""
        return self.table.get("params", {})

    @property
    def parent(self) -> "Node | None":
        return Node(self.graph, self.graph.at(self.keys[:-2])[ID]) if self.id != ROOT else None

    @property
    def children(self) -> dict[str, "Node"]:
        return {name: Node(self.graph, table[ID]) for name, table in children(self.table).items()}

    def child(self, name: str) -> "Node | None":
        table = children(self.table).get(name)
        return None if table is None else Node(self.graph, table[ID])

    def walk(self) -> Iterator["Node"]:
        """Every node inside it, at any depth, short of linked files."""
        for child in self.children.values():
            yield child
            yield from child.walk()

    @property
    def exposed(self) -> dict[str, Param]:
        tables = self.table.get("exposed", {}) if self.op == "component" else {}
        return {name: Param(name, **table) for name, table in tables.items()}

    @property
    def presets(self) -> dict[str, dict[str, Any]]:
        """A component's own, or its linked file's."""
        linked = self.interface.linked
        return linked.presets if linked else self.table.get("presets", {})

    def preset(self, name: str) -> tuple["Node", dict[str, Any]]:
        """The component that a preset is for, and its values: `calm` is this one's, and `deck/calm` is a child's."""
        if name in self.presets:
            return self, self.presets[name]
        first, _, rest = name.partition("/")
        if rest and (child := self.child(first)):
            return child.preset(rest)
        inner = [f"{child.name}/{each}" for child in self.children.values() for each in child.presets]
        raise GraphError(unknown("preset", name, [*self.presets, *inner]), node=self.path)

    def set_by_preset(self, name: str | None) -> list[str]:
        """The parameters that a preset sets, named as `--set` names them."""
        owner, values = self.preset(name) if name else (self, {})
        return [f"{owner.path}.{word}".removeprefix(".") for word in values]

    def setting(self, key: str) -> Any:
        return self.table.get(key, SETTINGS[key].default)

    @property
    def operator(self) -> Operator:
        if not self.op:
            raise GraphError("it needs an 'op', as in op = \"blur\"")
        return find_operator(self.op)

    @property
    def interface(self) -> Interface:
        """Its ports and parameters. If they cannot be known, a stand-in that keeps its wires and holds the error."""
        cache = self.graph.interfaces
        if self.id not in cache:
            cache[self.id] = self._interface()
        return cache[self.id]

    def _interface(self) -> Interface:
        if self.id == ROOT:
            return Interface(params=list(self.exposed.values()))
        try:
            operator = self.operator
            return operator.declare(self) if operator.declare else operator.interface
        except Error as error:
            inputs = self.table.get("inputs", [])
            names = inputs if isinstance(inputs, dict) else [f"input{index}" for index in range(self.wired)]
            ports = [
                Port(name, "any", many=isinstance(inputs, dict) and isinstance(inputs[name], list)) for name in names
            ]
            return Interface(ports, [Port("out", "any")], error=error)

    def value(self, name: str) -> Any:
        """A parameter as it is written, or its default."""
        return self.params[name] if name in self.params else self.interface.param(name).default

    @property
    def asset(self) -> Asset:
        if not self.table.get("file"):
            raise GraphError("it needs a 'file'")
        return self.graph.files.asset(self.table["file"])

    @property
    def code(self) -> Any:
        """Its source text: its `code`, its `file`'s, or else its operator's template."""
        if "code" in self.table and "file" in self.table:
            raise GraphError("it has both 'code' and 'file'; keep one")
        return self.asset.text if "file" in self.table else self.table.get("code", self.operator.template)

    @property
    def includes(self) -> Reader:
        """Finds what its code includes: beside the file that asks, or else beside the graph."""

        def read(name: str, within: str) -> tuple[str, str]:
            files = self.graph.files
            asker = files.top.asset(within) if within else self.asset if "file" in self.table else None
            asset = (asker.files if asker and (asker.files.exists(name) or not files.exists(name)) else files).asset(
                name
            )
            return asset.name, asset.text

        return read

    @property
    def wired(self) -> int:
        """How many inputs it uses by position; for a table, as far as the last named `inputN`."""
        inputs = self.table.get("inputs", [])
        if isinstance(inputs, dict):
            numbered = [int(name[5:]) + 1 for name in inputs if re.fullmatch(r"input\d{1,2}", name)]
            return max(numbered) + len(inputs) - len(numbered) if numbered else 0
        return 1 if isinstance(inputs, str) else len(inputs)

    @property
    def wires(self) -> Wires:
        return self.wires_for(self.interface)[0]

    def wires_for(self, interface: Interface) -> tuple[Wires, str]:
        """Its wires by port, and a complaint about any that have no port."""
        inputs = self.table.get("inputs", [])
        wires: Wires = {port.name: [] for port in interface.inputs}
        if isinstance(inputs, dict):
            complaint = next((unknown("input", name, wires) for name in inputs if name not in wires), "")
            for port in interface.inputs:
                given = inputs.get(port.name, [])
                wires[port.name] = [given] if isinstance(given, str) else list(given)
                if len(wires[port.name]) > 1 and not port.many:
                    complaint = f"input '{port.name}' takes one wire"
        else:
            rest = [inputs] if isinstance(inputs, str) else inputs
            for port in interface.inputs:
                count = len(rest) if port.many else 1
                wires[port.name], rest = rest[:count], rest[count:]
            complaint = (
                f"'{self.op}' has {len(wires)} input(s), so '{rest[-1]}' is wired to nothing" if any(rest) else ""
            )
        for sources in wires.values():
            while sources and not sources[-1]:
                sources.pop()
        return wires, complaint

    def source(self, wire: str) -> tuple["Node", Port]:
        """The sibling and the output that one of its wires comes from."""
        name, _, port = wire.partition(".")
        assert self.parent
        if not (node := self.parent.child(name)):
            raise GraphError(f"a wire comes from an {unknown('node', name, children(self.parent.table))}")
        return node, node.output(port)

    def output(self, name: str = "") -> Port:
        outputs = self.interface.outputs
        if self.interface.error:
            return Port(name or "out", "any")
        if not outputs:
            raise GraphError(f"'{self.name}' has no output: put an 'out' node in it")
        if found := next((port for index, port in enumerate(outputs) if name in ("", port.name, str(index))), None):
            return found
        raise GraphError(f"'{self.name}' has an {unknown('output', name, (port.name for port in outputs))}")

    def family(self, port: str = "", depth: int = 0) -> str:
        """What an output carries, following the wires back through nodes that carry anything."""
        node, output, seen = self, self.output(port), set()
        while output.family == "any" and node not in seen and depth <= limits.NESTING.most:
            seen.add(node)
            linked = node.interface.linked
            inner = (linked.root if linked else node).child(output.name)
            if inner and (family := inner.family(depth=depth + 1)) != "any":
                return family
            try:
                node, output = node.source(next(wire for wires in node.wires.values() for wire in wires if wire))
            except (StopIteration, Error):
                break
        return output.family

    @property
    def idle_keys(self) -> tuple[str, ...]:
        """Node keys that would do nothing on it."""
        if self.op == "component":
            return ("code", *(key for key in IMAGE_KEYS if key != "size"))
        operator = self.operator
        return () if operator.language else ("code",) if operator.reads_file else ("code", "file")

    def check(self, interface: Interface) -> None:
        """Raise the first fault in its keys and values."""
        if interface.error:
            raise interface.error
        known = (*NODE_KEYS, *((*TABLES, *COMPONENT_SETTINGS) if self.op == "component" else ()))
        for key, value in self.table.items():
            if key in IMAGE_KEYS:
                IMAGE_KEYS[key].coerce(value)
            elif key != ID and key not in known:
                hint = f"'{key}' is a parameter: write params.{key}" if key in interface.by_name else None
                raise GraphError(hint or unknown("key", key, known))
        if idle := next((key for key in self.idle_keys if key in self.table), None):
            files = [f"params.{param.name}" for param in interface.params if param.type in ("file", "text")]
            advice = f"; did you mean {' or '.join(files)}?" if idle == "file" and files else ""
            advice = "; set it on a node inside" if self.op == "component" else advice
            raise GraphError(f"'{self.op}' takes no '{idle}'{advice}")
        for name, value in self.params.items():
            if name in IMAGE_KEYS and name not in interface.by_name:
                raise GraphError(f"'{name}' is a key of the node itself: write {name} = ..., not params.{name}")
            interface.param(name).coerce(value)


def mismatch(port: Port, family: str, wire: str) -> GraphError:
    wanted = " or ".join(FAMILY_NAMES.get(name, name) for name in port.family.split("|"))
    given = FAMILY_NAMES.get(family, family)
    return GraphError(f"input '{port.name}' takes {wanted} ({port.family}), but '{wire}' gives {given} ({family})")
