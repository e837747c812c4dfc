"""The components being written, and how a node in one reaches what lies in another.

In TouchDesigner a path reaches anywhere. Our wires join siblings and our names are found from the inside out, so a
far wire is led through new ports, and a name that a nearer one would hide is handed in as a parameter.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...lang.expr import Expr, Name
from ...lang.syntax import written
from .network import Op


@dataclass
class Body:
    nodes: dict[str, dict[str, Any]] = field(default_factory=dict)
    exposed: dict[str, dict[str, Any]] = field(default_factory=dict)
    params: dict[str, Any] = field(default_factory=dict)
    warmup: int = 0
    # What far wires have added:
    ports: dict[str, dict[str, Any]] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)


class Scopes:
    def __init__(self, root: Op) -> None:
        self.bodies: dict[Op, Body] = defaultdict(Body)
        self._taken = {name for op in root.walk() for name in (op.name, *op.customs)}
        self._shapes: dict[Op, Op] = {}
        self._serials: Counter[str] = Counter()
        self._added: dict[tuple[Op, str, Any], str] = {}

    def fresh(self, base: str) -> str:
        """A name that nothing has in any component, so that it hides nothing."""
        name = base
        while name in self._taken:
            self._serials[base] += 1
            name = f"{base}{self._serials[base] + 1}"
        self._taken.add(name)
        return name

    def shape_of(self, component: Op) -> Op:
        """Stands for the node inside a Geometry COMP that places it in a scene."""
        if component not in self._shapes:
            self._shapes[component] = Op(self.fresh("geometry"), "", component, {})
        return self._shapes[component]

    def wire(self, source: Op, scope: Op) -> str:
        """What a node in `scope` calls the output of `source`."""
        assert source.parent
        wire, home = source.name, source.parent
        while home.parent and home not in scope.lineage:
            wire, home = f"{home.name}.{self._port(home, 'out', source, wire)}", home.parent
        for inner in reversed(scope.lineage[: scope.lineage.index(home)]):
            wire = self._port(inner, "in", source, wire)
        return wire

    def _port(self, component: Op, side: str, source: Op, wire: str) -> str:
        if (component, side, source) not in self._added:
            self._added[component, side, source] = name = self.fresh(f"{source.name}_{side}")
            body = self.bodies[component]
            body.ports[name] = {"op": side, "inputs": [wire]} if side == "out" else {"op": side}
            if side == "in":
                body.inputs[name] = wire
        return self._added[component, side, source]

    def node(self, op: Op, parts: tuple[str, ...], scope: Op) -> Expr:
        """`nodes.op.parts`, as an expression in `scope` must say it."""
        assert op.parent
        home = next(outer for outer in op.parent.lineage if outer in scope.lineage)
        path = [inner.name for inner in reversed(op.lineage[: op.lineage.index(home)])]
        return self._named(Name(("nodes", *path, *parts)), home, scope, lambda inner: path[0] in inner.children)

    def exposed(self, holder: Op, parts: tuple[str, ...], scope: Op) -> Expr:
        if holder not in scope.lineage:
            return self.node(holder, parts, scope)
        return self._named(Name(parts), holder, scope, lambda inner: parts[0] in inner.customs)

    def _named(self, name: Name, home: Op, scope: Op, hides: Callable[[Op], bool]) -> Expr:
        hider = next(filter(hides, reversed(scope.lineage[: scope.lineage.index(home)])), None)
        if hider is None:
            return name
        if (hider, "alias", name) not in self._added:
            self._added[hider, "alias", name] = alias = self.fresh(
                f"outer_{name.path[name.path[0] == 'nodes']}".replace("-", "_")
            )
            self.bodies[hider].exposed[alias] = {"type": "float", "default": 0, "group": "From outside"}
            self.bodies[hider].params[alias] = written(name)
        return Name((self._added[hider, "alias", name],))
