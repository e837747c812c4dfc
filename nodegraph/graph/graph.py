"""`Graph`: a patch, and the undoable edits that scripts and the editor both make to it."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import Error, GraphError, unknown
from . import references, schema, wiring
from .document import ID, ROOT, Change, Document, children
from .files import Files
from .node import Node
from .operators import Interface, find_operator
from .params import Param, plain
from .wiring import Source

Ref = Node | str  # A node, or its path: "blur1", "group1/blur1".


class Graph(Document):
    """Keyword arguments are the file's settings: `size`, `fps`, `name` and so on."""

    def __init__(self, data: dict[str, Any] | None = None, files: Files | None = None, **settings: Any) -> None:
        data = plain({**(data or {"nodegraph": schema.VERSION}), **settings})
        schema.check_document(data)
        super().__init__(data)
        self.files = files or Files(Path.cwd())
        self.path: Path | None = None  # The file that it came from or was last saved to.
        self.origin = ""  # What messages call it: the name by which it was opened.
        self.digest = ""  # Of that file as it was then, to notice when another program writes it.
        self.original = b""  # Its text then, to keep its comments.
        self.original_paths: dict[int, tuple[str, ...]] = {}
        self.thumbnail = b""
        self.interfaces: dict[int, Interface] = {}
        self._serials: dict[tuple[int, str], int] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "interfaces": {}}

    def __repr__(self) -> str:
        return f"<Graph {self.title!r}, {len(self.paths) - 1} nodes>"

    def _changed(self, change: Change) -> None:
        if change == RELOAD:
            self.files.forget()
            self.interfaces.clear()
        table = self.data
        self.interfaces.pop(ROOT, None)
        for key, name in zip(change.path[::2], change.path[1::2], strict=False):
            table = children(table).get(name, {}) if key == "nodes" else {}
            if change.path[-1] != "pos":
                self.interfaces.pop(table.get(ID, ROOT), None)
        if change.value is None and change.path[-2:-1] == ("nodes",):
            self._serials.clear()

    # Reading

    @property
    def root(self) -> Node:
        return Node(self, ROOT)

    @property
    def nodes(self) -> dict[str, Node]:
        return self.root.children

    @property
    def exposed(self) -> dict[str, Param]:
        return self.root.exposed

    @property
    def presets(self) -> dict[str, dict[str, Any]]:
        return self.data.get("presets", {})

    @property
    def title(self) -> str:
        return self.data.get("name") or Path(self.path or self.origin or "Untitled").stem

    @property
    def size(self) -> tuple[int, int]:
        width, height = schema.SETTINGS["size"].coerce(self.root.setting("size"))
        return round(width), round(height)

    @property
    def fps(self) -> float:
        return self.root.setting("fps")

    @property
    def duration(self) -> float:
        return self.root.setting("duration")

    def __getitem__(self, ref: Ref) -> Node:
        if isinstance(ref, Node):
            if ref.graph is not self:
                raise GraphError(f"node '{ref.path}' belongs to another graph")
            return ref
        node = self.root
        for name in ref.split("/") if ref else ():
            if not (child := node.child(name)):
                raise GraphError(unknown("node", name, children(node.table)))
            node = child
        return node

    def nearest(self, path: str) -> Node:
        """The node of that path; for one inside a linked file, the component that links it; at worst, the root."""
        node = self.root
        for name in path.split("/"):
            if not (child := node.child(name)):
                break
            node = child
        return node

    def __iter__(self) -> Iterator[Node]:
        return self.root.walk()

    def free_name(self, stem: str, parent: Ref = "", numbered: bool = True) -> str:
        """A name that no node in that component has: `blur1`, `blur2`; or, unless `numbered`, the stem itself."""
        owner = self[parent]
        taken = references.visible(owner)
        if not numbered and stem not in children(owner.table):
            return stem
        stem = re.sub(r"\W", "_", stem.rpartition(".")[2]).rstrip("0123456789") or "node"
        serial = self._serials.get((owner.id, stem), 1)
        while f"{stem}{serial}" in taken:
            serial += 1
        self._serials[owner.id, stem] = serial
        return f"{stem}{serial}"

    # Nodes

    def add(self, op: str, /, *inputs: Source, name: str = "", parent: Ref | None = None, **values: Any) -> Node:
        """Add a node, wired from `inputs` by position. Keywords are its parameters or else its own keys.

        Where an operator has a parameter named like a key, such as `size`, the keyword is the parameter and
        `configure` sets the key. `params={...}` holds any whose names cannot be keywords.
        """
        find_operator(op)
        first = next((source for source in inputs if isinstance(source, Node)), None)
        owner = self[parent] if parent is not None else (first and first.parent) or self.root
        name = name or self.free_name(op, owner, numbered=op not in ("in", "out") or owner.id != ROOT)
        self._check_free(owner, name)
        with self.edit(f"Add {op}"):
            self.change((*owner.keys, "nodes", name), {"op": op})
            node = Node(self, children(owner.table)[name][ID])
            params = values.pop("params", {})
            self.configure(node, **{key: values.pop(key) for key in ("code", "file") if key in values})
            keys = [key for key in values if key in schema.NODE_KEYS and key not in node.interface.by_name]
            self.configure(node, **{key: values.pop(key) for key in keys})
            if inputs:
                self.configure(node, inputs=[wiring.name_of(node, source) for source in inputs])
                wiring.check(node)
            for key, value in (params | values).items():
                self.set(node, key, value)
        return node

    def insert(self, name: str, table: Mapping[str, Any], parent: Ref = "") -> Node:
        """Add a node from its table, as a file would hold it, under this name or the nearest free one."""
        owner = self[parent]
        name = self.free_name(name, owner, numbered=False)
        schema.check_document({"nodegraph": schema.VERSION, "nodes": {name: plain(table)}})
        self._check_free(owner, name)
        with self.edit(f"Add {name}"):
            self.change((*owner.keys, "nodes", name), table)
        return Node(self, children(owner.table)[name][ID])

    def remove(self, *refs: Ref, heal: bool = False) -> None:
        """Remove nodes and the wires from them. With `heal`, what each fed is fed by its first input instead."""
        nodes = [self[ref] for ref in refs]
        with self.edit("Delete"):
            for owner in {node.parent for node in nodes if node.parent}:
                if not owner.exists:
                    continue
                doomed = {node.name: node for node in nodes if node.exists and node.parent == owner}
                feeds = {name: next(iter(node.wires.values()), [])[:1] if heal else [] for name, node in doomed.items()}

                def healed(wire: str, feeds: dict[str, list[str]] = feeds) -> str:
                    for _ in range(len(feeds)):
                        if (name := wire.partition(".")[0]) not in feeds:
                            return wire
                        wire = "".join(feeds[name])
                    return "" if wire.partition(".")[0] in feeds else wire

                with wiring.keeping_ports(owner):
                    wiring.rewire((node for name, node in owner.children.items() if name not in doomed), healed)
                    for node in doomed.values():
                        self.change(node.keys)

    def rename(self, ref: Ref, name: str) -> None:
        """Rename a node, and rewrite every wire, expression and target that refers to it."""
        node = self[ref]
        assert node.parent, "the graph's own name is a setting"
        if name != node.name:
            with self.edit("Rename"):
                self.rename_all(node.parent, {node.name: name})

    def rename_all(self, parent: Ref, names: Mapping[str, str]) -> None:
        owner = self[parent]

        def renamed(wire: str) -> str:
            name, dot, port = wire.partition(".")
            return names.get(name, name) + dot + port

        with self.edit("Rename"), references.kept(self.root), wiring.keeping_ports(owner):
            places = {name: index for index, name in enumerate(children(owner.table))}
            for old, new in names.items():
                self._check_free(owner, new)
                self.move(Node(self, children(owner.table)[old][ID]), owner, new, places[old])
            wiring.rewire(owner.children.values(), renamed)

    def move(self, node: Node, owner: Node, name: str, index: int | None = None) -> None:
        """Put a node's table elsewhere, keeping its identity. Wires and references are the caller's to mend."""
        old, table = node.path, node.table
        self.change(node.keys)
        self.change((*owner.keys, "nodes", name), table, index)
        self._rename_controls(
            lambda key: node.path + key[len(old) :] if key.startswith((f"{old}.", f"{old}/")) else key
        )

    def configure(self, ref: Ref = "", /, **keys: Any) -> None:
        """Set a node's own keys (`code`, `size`, `pos`...), or with no node the graph's settings. None unsets."""
        node = self[ref]
        with self.edit(f"Set {', '.join(keys)}"):
            for key, value in plain(keys).items():
                is_setting = node.id == ROOT or (node.op == "component" and key in schema.COMPONENT_SETTINGS)
                try:
                    if value is not None and is_setting:
                        schema.check_setting(key, value)
                    elif value is not None:
                        if key not in schema.NODE_KEYS:
                            raise GraphError(unknown("key", key, schema.NODE_KEYS))
                        schema.check_key(key, value)
                        if key in schema.IMAGE_KEYS:
                            schema.IMAGE_KEYS[key].coerce(value)
                except Error as error:
                    raise error.at(node=node.path) from None
                setting = schema.SETTINGS.get(key) if is_setting else None
                default = plain(setting.default) if setting else _UNSET.get(key)
                if value != node.table.get(key, default):
                    self.change((*node.keys, key), None if value == default else value)
                if key in ("code", "file") and value is not None:
                    self._drop_stale_params(node)

    def _drop_stale_params(self, node: Node) -> None:
        """New code keeps the values of the uniforms that it still has."""
        if not node.interface.error:
            for name, value in list(node.params.items()):
                try:
                    node.interface.param(name).coerce(value)
                except GraphError:
                    self.change((*node.keys, "params", name))

    # Parameters

    def set(self, ref: Ref, name: str, value: Any) -> None:
        """Set a node's parameter, or with `""` for the node, one that the graph exposes. None resets it."""
        node = self[ref]
        with self.edit(f"Set {name}"):
            if value is None:
                return self.change((*node.keys, "params", name))
            try:
                if node.interface.error:
                    raise node.interface.error
                param = node.interface.param(name)
                value = plain(value.name if isinstance(value, Node) else value)
                is_default = param.coerce(value) == param.coerce(param.default)
            except Error as error:
                raise error.at(node=node.path) from None
            keys = ("exposed", name, "default") if node.id == ROOT else (*node.keys, "params", name)
            if (new := None if is_default and node.id != ROOT else value) != self.at(keys):
                self.change(keys, new)
                if param.type == "text" and node.id != ROOT and node.operator.declare:
                    self._drop_stale_params(node)  # It may list the node's other parameters.

    def expose(self, name: str, type: str = "float", default: Any = None, *, parent: Ref = "", **notes: Any) -> None:
        """Declare an exposed parameter, or declare it anew. `notes` are `min`, `max`, `range`, `help` and so on."""
        schema.check_exposed_name(name)
        table = plain({"type": type, "default": default, **notes})
        param = Param.from_table(name, {key: value for key, value in table.items() if value is not None})
        with self.edit(f"Expose {name}"):
            self.change((*self[parent].keys, "exposed", name), param.to_table())

    def promote(self, ref: Ref, name: str, exposed_name: str = "") -> str:
        """Expose a node's parameter on the component around it, at its present value. Returns the name it got."""
        node = self[ref]
        assert node.parent
        taken = {"nodes", "time", "frame", "dt", "width", "height", "aspect"}
        taken |= {key for outer in references.enclosing(node.parent) for key in outer.exposed}
        taken |= {"speed", "restart"} & node.parent.params.keys()
        choices = (name, re.sub(r"\W", "_", f"{node.name}_{name}"), *(f"{name}{n}" for n in range(2, len(taken) + 3)))
        exposed_name = exposed_name or next(
            choice for choice in choices if choice not in taken and choice.isidentifier()
        )
        table = node.interface.param(name).to_table() | {"default": node.value(name)}
        with self.edit(f"Expose {exposed_name}"):
            self.expose(exposed_name, **table, parent=node.parent)
            self.set(node, name, f"={exposed_name}")
        return exposed_name

    def rename_exposed(self, old: str, new: str, parent: Ref = "") -> None:
        owner = self[parent]
        if new in owner.exposed:
            raise GraphError(f"there is already an exposed parameter '{new}'")
        with self.edit("Rename"), references.kept(self.root, {(owner.id, old): new}):
            schema.check_exposed_name(new)
            owner.interface.param(old)
            for table in (("exposed",), ("params",), *(("presets", name) for name in owner.table.get("presets", {}))):
                self._rename_key((*owner.keys, *table), old, new)
            prefix = f"{owner.path}." if owner.path else ""
            self._rename_controls(lambda key: prefix + new if key == prefix + old else key)

    def set_preset(self, name: str, values: Mapping[str, Any] | None, parent: Ref = "") -> None:
        """Store a named set of exposed values; None removes it."""
        owner = self[parent]
        for key, value in (values or {}).items():
            owner.interface.param(key).coerce(plain(value))
        with self.edit(f"Preset {name}"):
            self.change((*owner.keys, "presets", name), values)

    def _rename_key(self, table: tuple[str, ...], old: str, new: str) -> None:
        if old in (entries := self.at(table) or {}):
            self.change((*table, new), entries[old], list(entries).index(old))
            self.change((*table, old))

    def _rename_controls(self, rename: Callable[[str], str]) -> None:
        for key in list(self.data.get("controls", {})):
            if rename(key) != key:
                self._rename_key(("controls",), key, rename(key))

    # Wires

    def connect(self, source: Source, target: Ref, port: int | str = 0, index: int | None = None) -> None:
        """Wire an output to an input. On a port that takes many it goes last, or in place of the one at `index`."""
        node = self[target]
        ports, wires = node.interface.inputs, node.wires
        if isinstance(port, int):
            many = next((i for i, found in enumerate(ports) if found.many), None)
            if many is not None and port >= len(ports) - 1 == many and (port > many or index is None):
                port, index = many, port - many
            if port >= len(ports) + node.interface.spare_input:
                raise GraphError(f"'{node.op}' has {len(ports)} input(s)", node=node.path)
            port = ports[port].name if port < len(ports) else f"input{port}"
            wires.setdefault(port, [])
        elif port not in wires:
            raise GraphError(unknown("input", port, wires), node=node.path)
        if not any(found.many for found in ports if found.name == port):
            index = 0
        index = len(wires[port]) if index is None else index
        wires[port] += [""] * (index + 1 - len(wires[port]))
        wires[port][index] = wiring.name_of(node, source)
        with self.edit("Connect" if source else "Disconnect"):
            wiring.write(node, wires)
            if source:
                wiring.check(node, only=wires[port][index])

    def disconnect(self, target: Ref, port: int | str = 0, index: int = 0) -> None:
        self.connect(None, target, port, index if isinstance(port, str) else None)

    def _check_free(self, owner: Node, name: str) -> None:
        schema.check_name(name)
        if owner.op != "component" or "file" in owner.table:
            raise GraphError(f"'{owner.path}' is not a component that holds its own nodes")
        if name in children(owner.table):
            raise GraphError(f"there is already a node '{name}'")

    # Files

    def save(self, path: str | os.PathLike[str] | None = None, *, overwrite: bool = False) -> None:
        """Write it as TOML, or as a specimen if the name ends so. See `storage.save`."""
        from .storage import save

        save(self, path, overwrite=overwrite)

    def reload_files(self) -> None:
        """Read again the shaders, pictures and linked graphs that it names."""
        self.apply(RELOAD)


RELOAD = Change(("nodegraph",), schema.VERSION)  # Changes nothing, and tells a copy that files have changed.
_UNSET = {"bypass": False, "comment": "", "passes": 1}
