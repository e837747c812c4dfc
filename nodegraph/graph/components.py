"""Edits that move nodes between components and between graphs: group, ungroup, copy, paste, embed."""

import itertools
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ..errors import GraphError
from ..lang import syntax
from ..lang.syntax import is_expression
from . import assets, references, schema, text
from .document import ROOT, Path, without_ids
from .graph import Graph, Ref
from .node import Node
from .params import Param, has_expression, plain
from .wiring import rewire

SEED_STRIDE = 7919  # A node's randomness follows its own seed plus this many times its graph's.
_GAP = 220  # Between a new port and the nodes that it serves.


def group(graph: Graph, refs: Iterable[Ref], name: str = "") -> Node:
    """Move sibling nodes into a new component, with a port for each wire that crosses its edge."""
    chosen = {graph[ref] for ref in refs}
    if len(owners := {node.parent for node in chosen}) != 1 or not (owner := owners.pop()):
        raise GraphError("choose one or more nodes of the same component to group")
    siblings = owner.children
    members = {key: node for key, node in siblings.items() if node in chosen and node.op not in ("in", "out")}
    if not members:
        raise GraphError("'in' and 'out' nodes are ports, and stay where they are")
    entering: dict[str, str] = {}
    leaving: dict[str, str] = {}

    def port(ports: dict[str, str], stem: str, wire: str) -> str:
        # Inner names must not hide outer ones from the expressions that move in.
        names = (f"{stem}{serial}" for serial in itertools.count(1))
        return ports.setdefault(
            wire, next(n for n in names if n not in references.visible(owner) and n not in ports.values())
        )

    def enter(wire: str) -> str:
        return wire if wire.partition(".")[0] in members else port(entering, "in", wire)

    def leave(wire: str) -> str:
        if wire.partition(".")[0] not in members:
            return wire
        out = port(leaving, "out", wire)
        return component.name if wire == next(iter(leaving)) else f"{component.name}.{out}"

    with graph.edit("Group"), references.kept(graph.root):
        used = {node.name for node in graph}  # A name used nowhere else can be reached from everywhere.
        name = name or next(new for serial in itertools.count(1) if (new := f"group{serial}") not in used)
        component = graph.add("component", name=name, parent=owner)
        graph.configure(component, seed=owner.setting("seed"))
        rewire(members.values(), enter)
        rewire((node for key, node in siblings.items() if key not in members), leave)
        if not leaving:
            read = {wire.partition(".")[0] for node in members.values() for ws in node.wires.values() for wire in ws}
            port(leaving, "out", next((key for key in reversed(members) if key not in read), next(iter(members))))
        places = [node.table["pos"] for node in members.values() if "pos" in node.table]
        xs, ys = zip(*places, strict=True) if places else ((), ())
        for row, inner in enumerate(entering.values()):
            graph.add("in", name=inner, parent=component, pos=[min(xs) - _GAP, min(ys) + 160 * row] if places else None)
        for key, node in members.items():
            graph.move(node, component, key)
        for row, (wire, inner) in enumerate(leaving.items()):
            out = graph.add(
                "out", name=inner, parent=component, pos=[max(xs) + _GAP, min(ys) + 160 * row] if places else None
            )
            graph.configure(out, inputs=[wire])
        graph.configure(component, inputs=list(entering) or None)
        graph.configure(component, pos=[round(sum(xs) / len(xs)), round(sum(ys) / len(ys))] if places else None)
    return component


def ungroup(graph: Graph, ref: Ref) -> list[Node]:
    """Put a component's nodes in its place, with its exposed values written into them."""
    component = graph[ref]
    owner = component.parent
    if component.op != "component" or not owner:
        raise GraphError("only a component can be ungrouped", node=component.path)
    clock = {"speed", "restart"} & (component.params.keys() - component.exposed.keys())
    if own := clock | ({"size", "bypass"} & component.table.keys()):
        raise GraphError(f"its nodes cannot keep its '{min(own)}'; reset that first", node=component.path)
    with graph.edit("Ungroup"):
        if "file" in component.table:
            embed(graph, component)
        _write_in(graph, component)
        taken = references.visible(owner)
        graph.rename_all(component, _fresh_names(component.children, taken))
        inner, feeds, old_name = component.children, component.wires, component.name
        outs = [key for key, node in inner.items() if node.op == "out"]
        ports = [node for node in inner.values() if node.op in ("in", "out")]
        offset = _offset(component, list(inner.values()))

        def inside(wire: str) -> str:
            name, _, port = wire.partition(".")
            return wire if name != old_name else port or next(iter(outs), "")

        def through_output(scope: Node, name: Path, is_target: bool) -> str | None:
            found = references.resolve(scope, name, is_target)
            if not found or found[0] != component or found[2] or not outs:
                return None
            return (
                f"{old_name}/{found[1][0] or outs[0]}"
                if is_target
                else syntax.dotted(("nodes", old_name, outs[0], *found[1]))
            )

        references.rewrite(list(graph), through_output)
        with references.kept(graph.root):
            shift = SEED_STRIDE * (component.setting("seed") - owner.setting("seed"))
            for key, node in inner.items():
                graph.move(node, owner, key)
                if "pos" in node.table:
                    graph.configure(node, pos=[a + b for a, b in zip(node.table["pos"], offset, strict=True)])
                if shift and node.op != "component" and "seed" in node.interface.by_name:
                    seed = node.value("seed")
                    graph.set(node, "seed", f"=({seed[1:]}) + {shift}" if is_expression(seed) else seed + shift)
            graph.configure(owner, warmup=max(owner.setting("warmup"), component.setting("warmup")))
            for node in ports:
                graph.configure(
                    node, op="null", params=None, **({"inputs": feeds[node.name]} if feeds.get(node.name) else {})
                )
            rewire(owner.children.values(), inside)
            _carry_frames(component, owner, offset)
            graph.change(component.keys)
        named = {found[0] for node in graph for found in references.used_by(node)}
        graph.remove(*(n for n in ports if n not in named and not n.table.keys() & schema.IMAGE_KEYS.keys()), heal=True)
    return [node for node in inner.values() if node.exists]


def _carry_frames(component: Node, owner: Node, offset: list[int]) -> None:
    frames = component.table.get("frames", {})
    fresh = _fresh_names(frames, owner.table.get("frames", {}))
    for key, table in frames.items():
        with suppress(TypeError, ValueError):  # A place that cannot be read is left as it is written.
            table = table | {"pos": [a + b for a, b in zip(table.get("pos", (0, 0)), offset, strict=True)]}
        owner.graph.change((*owner.keys, "frames", fresh.get(key, key)), table)


def _offset(component: Node, inner: list[Node]) -> list[int]:
    places = [node.table["pos"] for node in inner if "pos" in node.table and node.op not in ("in", "out")]
    if not places or "pos" not in component.table:
        return [0, 0]
    return [round(component.table["pos"][axis] - round(sum(p[axis] for p in places) / len(places))) for axis in (0, 1)]


def unexpose(graph: Graph, name: str, parent: Ref = "") -> None:
    """Remove an exposed parameter, leaving its present value wherever it was used."""
    owner = graph[parent]
    with graph.edit(f"Remove {name}"):
        _write_in(graph, owner, name)
        for preset in list(owner.table.get("presets", {})):
            graph.change((*owner.keys, "presets", preset, name))
        graph.change((*owner.keys, "params", name))
        graph.change((*owner.keys, "exposed", name))


def _write_in(graph: Graph, component: Node, only: str = "") -> None:
    """Replace each use of a component's exposed parameters with their values."""
    for name, param in component.exposed.items():
        if only and name != only:
            continue
        value = component.value(name)

        def literal(scope: Node, path: Path, is_target: bool, name: str = name, param: Param = param) -> str | None:
            found = references.resolve(scope, path, is_target)
            if not found or found[0] != component or found[1][:1] != (name,):
                return None
            spelled = _as_code(
                param.coerce(component.value(name)) if param.type != "palette" else component.value(name)
            )
            return spelled + "".join(f"[{part}]" if part.isdigit() else f".{part}" for part in found[1][1:])

        for node in component.walk():
            for key, used in list(node.params.items()):
                is_whole = isinstance(used, str) and used.replace(" ", "") == f"={name}"
                if is_whole and node.parent and references.find_exposed(node.parent, name) == component:
                    with suppress(GraphError):  # Only an expression may be out of range, or of another type.
                        graph.set(node, key, value)
        references.rewrite([graph.root, *graph], literal)


def _as_code(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_code, value))}]"
    if is_expression(value):
        return f"({value[1:]})"
    return f"({value!r})" if isinstance(value, int | float) and value < 0 else repr(value)


def _fresh_names(names: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """New names for those that are taken, which meet neither those nor each other."""
    names, taken = list(names), set(taken)
    used, serials, fresh = {*names, *taken}, dict[str, int](), {}
    for name in filter(taken.__contains__, names):
        stem = re.sub(r"\d+$", "", name)
        while (new := f"{stem}{serials.setdefault(stem, 1)}") in used:
            serials[stem] += 1
        fresh[name] = new
        used.add(new)
    return fresh


def extract(component: Node) -> Graph:
    """A component as a graph of its own, at its present values: what Export specimen packs."""
    graph = component.graph
    if whole := graph if component.id == ROOT else component.interface.linked:
        alone = Graph(whole.to_dict(), whole.files)
    else:
        kept = (*schema.COMPONENT_SETTINGS, *schema.TABLES)
        own = {key: value for key, value in without_ids(component.table).items() if key in kept}
        host: dict[str, Any] = {key: graph.data[key] for key in ("size", "fps", "duration") if key in graph.data}
        alone = Graph({"nodegraph": schema.VERSION, "name": component.name, **host, **own}, graph.files)
    for name, value in component.params.items():
        if name in alone.exposed and not has_expression(value):
            if alone.exposed[name].type == "file" and component.interface.linked:
                continue  # Its name means something only beside the host.
            alone.set("", name, value)
    _carry_exposed(alone, list(component.walk()))
    return alone


def _carry_exposed(target: Graph, nodes: list[Node]) -> None:
    """Give a graph the exposed parameters from further out that these nodes, copied into it, still need."""
    inside = set(nodes)
    while nodes:
        for owner, rest, is_exposed in references.used_by(nodes.pop()):
            if is_exposed and owner not in inside and rest[0] not in target.exposed:
                table = owner.exposed[rest[0]].to_table() | {"default": plain(owner.value(rest[0]))}
                target.change(("exposed", rest[0]), table)


def copy(graph: Graph, refs: Iterable[Ref]) -> str:
    """Sibling nodes as the text of a graph, with the exposed parameters that they use."""
    nodes = [graph[ref] for ref in refs]
    alone = Graph({"nodegraph": schema.VERSION, "nodes": {node.name: without_ids(node.table) for node in nodes}})
    _carry_exposed(alone, [inner for node in nodes for inner in (node, *node.walk())])
    return text.dumps(alone.to_dict())


def paste(graph: Graph, toml: str, parent: Ref = "") -> list[Node]:
    """Add the nodes of a graph's text. They refer to each other, and keep outside wires whose sources are here."""
    fenced = re.search(r"```\w*\r?\n(.*?)```", toml, re.S)  # As a chat shows it.
    other = Graph(
        {"nodegraph": schema.VERSION, **text.loads(fenced[1] if fenced else toml.lstrip("\ufeff"))}, graph.files
    )
    owner = graph[parent]
    other.rename_all("", _fresh_names(other.nodes, references.visible(owner)))
    known = {*other.nodes, *owner.children}
    rewire(other.nodes.values(), lambda wire: wire if wire.partition(".")[0] in known else "")
    with graph.edit("Paste"):
        for name, param in other.exposed.items():
            if not references.find_exposed(owner, name):
                graph.change((*owner.keys, "exposed", name), param.to_table())
        return [graph.insert(name, without_ids(node.table), owner) for name, node in other.nodes.items()]


def embed(graph: Graph, ref: Ref, other: Graph | None = None) -> None:
    """Make a component hold its own copy of the graph that it links, or of `other`."""
    node = graph[ref]
    if not (other := other or node.interface.linked):
        raise node.interface.error or GraphError("it links no file", node=node.path)
    data = assets.adopt(other, graph.files).to_dict()
    with graph.edit("Embed"):
        table = {key: value for key, value in node.table.items() if key not in ("file", *schema.TABLES)}
        carried = [key for key in (*schema.COMPONENT_SETTINGS, *schema.TABLES) if key in data and key != "controls"]
        graph.change(node.keys, table | {key: data[key] for key in carried})
