"""Putting the converted operators together as one graph's table."""

from contextlib import suppress
from typing import Any

from ...errors import Error, GraphError, LimitError
from ..importing import placeholder
from .layout import frames, position
from .network import Network, Op
from .reading import Values, is_component
from .site import Site, Table
from .table import KINDS
from .top import Formats, Top

_DATA = ("textDAT", "tableDAT", "infoDAT", "nullDAT", "selectDAT", "fileinDAT")  # Read where they are used.
_DEFAULT_SIZE = [256, 256]


class Assembly:
    def __init__(self, network: Network) -> None:
        self.root, self.values = network.root, Values(network)
        self.formats, self.scopes = Formats(self.values), self.values.scopes
        self._made: dict[Op, dict[str, Table]] = {}
        self._follows_graph = False
        for remark in network.remarks:
            self.values.note(self.root, remark)

    def table(self) -> Table:
        self._convert_inside(self.root)
        nothing_out = not any(port.family == "TOP" for port in self.root.ports("out"))
        if nothing_out and (shown := _shown(self.root)):
            out = {"op": "out", "inputs": [self.scopes.wire(shown, self.root)]}
            self.scopes.bodies[self.root].nodes[self.scopes.fresh("out")] = out
        comment, tags = self.root.fields.get("comment"), self.root.fields.get("tags")
        return {
            "name": self.root.name,
            "description": comment if isinstance(comment, str) else "",
            **{key: self._credit(key) for key in ("author", "license")},
            "tags": [tag for tag in tags if isinstance(tag, str)] if isinstance(tags, list) else [],
            "size": _DEFAULT_SIZE if self._follows_graph else None,
            **self._body(self.root),
        }

    def _credit(self, key: str) -> str:
        """The format has no field for these, so authors put them in custom parameters."""
        custom = self.root.customs.get(key.title())
        return value if custom and isinstance(value := custom.values[0], str) else ""

    def _convert_inside(self, component: Op) -> None:
        for custom in component.customs.values():
            if custom.kind:
                self.values.expose(component, custom)
        for op in component.children.values():
            if op.type not in _DATA:
                self._made[op] = self._nodes(op)

    def _nodes(self, op: Op) -> dict[str, Table]:
        """The nodes that an operator becomes. The one with its name comes last."""
        try:
            nodes = self._converted(op)
        except LimitError as error:
            raise error.at(node=op.path) from None
        except (Error, RecursionError) as error:
            op.fault = error.cause if isinstance(error, Error) else "it is nested too deeply"
            self.values.notes.pop(op, None)
            nodes = {op.name: placeholder(f"{op.type or 'no type'}: {op.fault}", **self._wires(op))}
        if not op.flags.get("bypass") or op.is_port:
            return nodes
        first = self._wires(op).get("inputs", [])[:1]
        is_alike = (
            len(nodes) == 1 and (own := nodes[op.name]).get("inputs", [])[:1] == first and own["op"] != "placeholder"
        )
        return {op.name: nodes[op.name] | {"bypass": True} if is_alike else {"op": "null", "inputs": first}}

    def _wires(self, op: Op) -> Table:
        site, wires = Site(op, self.values), [""] * len(op.inputs)
        for index, path in enumerate(op.inputs):
            with suppress(Error):
                wires[index] = site.wire(op.find(path))
        return {"inputs": wires} if any(wires) else {}

    def _converted(self, op: Op) -> dict[str, Table]:
        if op.fault:
            raise GraphError(op.fault)
        if op.flags.get("lock") and op.family in ("TOP", "CHOP", "POP", "SOP"):
            raise GraphError("it is locked, and a network does not hold what it had frozen")
        if op.type.lower().endswith(("executedat", "execdat")):
            return {op.name: placeholder(f"the script in this {op.type}: scripts are never run", needed=False)}
        if is_component(op):
            return self._component(op)
        if op.type not in KINDS:
            raise GraphError("there is no operator like it here")
        site = Top(op, self.values, self.formats) if op.family == "TOP" else Site(op, self.values)
        nodes = site.convert(op.name)
        self._follows_graph |= isinstance(site, Top) and site.follows_graph and site.last["op"] != "in"
        for source in filter(None, site.sources):
            if source.family == "COMP" and sum(port.family == op.family for port in source.ports("out")) > 1:
                self.values.note(
                    op, f"which output of '{source.name}' it reads, which is not in the file; it has the first"
                )
        return nodes

    def _component(self, op: Op) -> dict[str, Table]:
        body = self.scopes.bodies[op]
        wires = Site(op, self.values).inputs
        if op.type in KINDS:  # An object, which also has a place in a scene.
            body.nodes |= Site(op, self.values, scope=op).convert(self.scopes.shape_of(op).name)
        self._convert_inside(op)
        body.inputs |= {port.name: wire for port, wire in zip(op.ports("in"), wires, strict=False) if wire}
        return {op.name: {"op": "component"}}

    def _body(self, component: Op) -> Table:
        """Its nodes, with the ports in the order of TouchDesigner's connectors; the first out is what is rendered."""
        body = self.scopes.bodies[component]
        outs = component.ports("out")
        if not component.parent:
            outs.sort(key=lambda port: port.family != "TOP")
        ports = {port: place for place, port in enumerate([*component.ports("in"), *outs])}
        is_placed = any("position" in op.fields for op in component.children.values())
        nodes = self._notes(component) if not component.parent else {}
        nodes |= body.nodes
        for op in sorted(
            component.children.values(), key=lambda op: (op.type.startswith("out"), ports.get(op, len(ports)))
        ):
            made = self._made.get(op, {})
            if made and made[op.name]["op"] == "component":
                inner = self.scopes.bodies[op]
                parts = {"inputs": inner.inputs, "params": inner.params, **self._body(op)}
                made[op.name] |= {key: value for key, value in parts.items() if value}
            if made and isinstance(comment := op.fields.get("comment"), str) and comment:
                made[op.name]["comment"] = comment
            made = self._notes(op) | made
            for rise, table in enumerate(reversed(made.values()) if is_placed else ()):
                table["pos"] = position(op, rise)
            nodes |= made
        return {
            "warmup": body.warmup or None,
            "exposed": body.exposed,
            "frames": frames(component),
            "nodes": nodes | body.ports,
        }

    def _notes(self, op: Op) -> dict[str, Any]:
        notes = self.values.notes.get(op)
        return (
            {self.scopes.fresh(f"{op.name}_note".lstrip("_")): placeholder("; ".join(notes), needed=False)}
            if notes
            else {}
        )


def _shown(root: Op) -> Op | None:
    """What a network with no Out TOP shows: its viewer's TOP, or else the last that nothing reads."""
    for key in ("opviewer", "top"):
        if isinstance(path := root.pars.get(key), str) and (named := root.find(path)) and named.family == "TOP":
            return named
    read = {op.find(path) for op in root.walk() for path in op.inputs}

    def merit(op: Op) -> tuple[Any, ...]:
        is_end = op.type == "outTOP" or op not in read
        return op.family == "TOP", -len(op.lineage), bool(op.flags.get("display")), is_end, position(op)[0]

    live = [op for op in _reachable(root) if op.family in (("TOP",) if root.ports("out") else ("TOP", "POP", "CHOP"))]
    return max(reversed(live), key=merit, default=None)


def _reachable(component: Op) -> list[Op]:
    return [found for op in component.children.values() for found in (_reachable(op) if is_component(op) else [op])]
