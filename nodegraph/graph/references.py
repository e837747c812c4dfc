"""What the names in expressions and `node` parameters refer to, and keeping that so while the graph is rearranged.

A name is looked for in the component that uses it, then in each one around that.
"""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, Protocol, Self, TypeVar

from ..errors import ExpressionError, GraphError, LimitError
from ..lang import syntax
from .document import Path, children
from .node import Node
from .operators import Interface
from .params import Param


class Scoped(Protocol):
    """A node as it is written, or one instance of it in a flattened graph."""

    @property
    def parent(self) -> Self | None: ...
    @property
    def exposed(self) -> Mapping[str, Param]: ...
    @property
    def interface(self) -> Interface: ...
    def child(self, name: str) -> Self | None: ...


S = TypeVar("S", bound=Scoped)
Rewrite = Callable[[Node, Path, bool], str | None]  # (scope, name, whether it is a `node` parameter's) to new text


def enclosing(scope: S) -> Iterator[S]:
    current: S | None = scope
    while current is not None:
        yield current
        current = current.parent


def visible(scope: Node) -> Mapping[str, Any]:
    """The node names that mean something in a component. A new node there must not hide one from further out."""
    return ChainMap(*(children(outer.table) for outer in enclosing(scope)))


def find_exposed(scope: S, name: str) -> S | None:
    return next((outer for outer in enclosing(scope) if name in outer.exposed), None)


def find_node(scope: S, path: Path, spare: int) -> tuple[S, Path] | None:
    """The node that a path begins with, and the rest of the path, which is at least `spare` long."""
    node = next((found for outer in enclosing(scope) if path and (found := outer.child(path[0]))), None)
    rest = path[1:]
    while node and len(rest) > spare and (inner := node.child(rest[0])):
        if spare and rest[0] in node.interface.by_name:
            break
        node, rest = inner, rest[1:]
    return (node, rest) if node else None


def split_target(text: str) -> tuple[Path, str]:
    """The path and the port of `group/name.port`."""
    path, _, port = text.partition(".")
    return tuple(path.split("/")), port


def rewrite(nodes: list[Node], replacement: Rewrite) -> None:
    """Offer each name that these nodes use to `replacement`."""
    for node in nodes:
        for scope, keys, value, is_target in _sites(node):
            new = replacement(scope, (value,), True) if is_target else _respell(value, scope, replacement)
            if new is not None and new != value:
                node.graph.change((*node.keys, *keys), new)


def _sites(node: Node) -> list[tuple[Node, Path, Any, bool]]:
    """Each value that may hold a name, with the component in which its names are looked for."""
    sites: list[tuple[Node, Path, Any, bool]] = []
    table = node.table
    if parent := node.parent:
        sites += [(parent, (key,), table[key], False) for key in ("size", "passes", "file") if key in table]
        # A default that the node's code gives is respelled by setting the parameter, which leaves the code alone.
        declared = node.interface.params if node.op != "component" and table.keys() & {"code", "file"} else ()
        defaults = {param.name: param.default for param in declared if syntax.is_expression(param.default)}
        for name, value in (defaults | node.params).items():
            param = node.interface.by_name.get(name)
            sites.append(
                (parent, ("params", name), value, bool(param and param.type == "node" and isinstance(value, str)))
            )
    if node.op == "component":
        sites += [
            (node, ("exposed", name, "default"), e.get("default"), False)
            for name, e in table.get("exposed", {}).items()
        ]
        for preset, values in table.get("presets", {}).items():
            sites += [(node, ("presets", preset, name), value, False) for name, value in values.items()]
    return sites


def _respell(value: Any, scope: Node, replacement: Rewrite) -> Any:
    if isinstance(value, list):
        return [_respell(item, scope, replacement) for item in value]
    if isinstance(value, dict):
        return {key: _respell(item, scope, replacement) for key, item in value.items()}
    with suppress(ExpressionError, LimitError):  # An expression that cannot be read is left as it is.
        if syntax.is_expression(value):
            return syntax.respell(value, lambda name: replacement(scope, name, False))
    return value


def resolve(scope: Node, name: Path, is_target: bool) -> tuple[Node, Path, bool] | None:
    """What a name refers to: a node, the rest of the name, and whether that starts with an exposed parameter."""
    if is_target:
        path, port = split_target(name[0])
        found = find_node(scope, path, 0)
        return (found[0], (port,), False) if found and not found[1] else None
    if name[0] == "nodes":
        found = find_node(scope, name[1:], 1)
        return (*found, False) if found else None
    owner = find_exposed(scope, name[0])
    return (owner, name, True) if owner else None


def used_by(node: Node) -> list[tuple[Node, Path, bool]]:
    """What a node's values refer to, as `resolve` gives it."""
    found = []
    rewrite([node], lambda *site: found.append(resolve(*site)))
    return [target for target in found if target]


@contextmanager
def kept(root: Node, renamed: Mapping[tuple[int, str], str] | None = None) -> Iterator[None]:
    """Let nodes be renamed and moved, then spell again each name that would now mean something else.

    `renamed` gives new names for parameters, by their node's identity and their old name.
    """
    meanings: dict[tuple[int, Path, bool], tuple[Node, Path, bool] | None] = {}
    users = []
    for node in (root, *root.walk()):
        count = len(meanings)

        def note(scope: Node, name: Path, is_target: bool, user: int = node.id) -> None:
            meanings[user, (str(scope.id == user), *name), is_target] = resolve(scope, name, is_target)

        rewrite([node], note)
        users += [node] * (len(meanings) > count)
    yield
    for node in filter(lambda user: user.exists, users):

        def spell(scope: Node, name: Path, is_target: bool, user: int = node.id) -> str | None:
            meaning = meanings.get((user, (str(scope.id == user), *name), is_target))
            if not meaning or not meaning[0].exists:
                return None
            target, rest, is_exposed = meaning
            if rest and not is_target:
                rest = ((renamed or {}).get((target.id, rest[0]), rest[0]), *rest[1:])
            if resolve(scope, name, is_target) == (target, rest, is_exposed):
                return None
            if is_exposed and find_exposed(scope, rest[0]) != target:
                raise GraphError(f"that would hide the parameter '{rest[0]}' from a node that uses it")
            if is_exposed:
                return syntax.dotted(rest)
            way = _way(scope, target)
            return (
                ".".join(filter(None, ["/".join(way), *rest])) if is_target else syntax.dotted(("nodes", *way, *rest))
            )

        rewrite([node], spell)


def _way(scope: Node, target: Node) -> Path:
    """The shortest path that finds the target from this component."""
    names = target.keys[1::2]
    ways = (names[start:] for start in reversed(range(len(names))))
    if not (way := next((way for way in ways if find_node(scope, way, 0) == (target, ())), None)):
        raise GraphError(f"that would hide '{target.path}' from a node that refers to it; choose another name")
    return way
