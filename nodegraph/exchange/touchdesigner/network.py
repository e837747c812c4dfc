"""A network as a tree of operators, the same whatever version of the format it came in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from ... import limits
from ...errors import Error, FileError, GraphError, LimitError
from ...graph.files import Asset
from .custom import Custom, read_pages
from .parsing import VALUES, parse
from .project import Project
from .values import expect, text_of, value_of

NEWEST = (2, 2)
_FAMILY = re.compile(r"(TOP|CHOP|POP|SOP|MAT|DAT|COMP)$")
_NAME = re.compile(r"[\w-]+")


@dataclass(eq=False, repr=False)
class Op:
    name: str
    type: str
    parent: "Op | None"
    fields: dict[str, Any]  # As written, over its type's defaults.
    pars: dict[str, Any] = field(default_factory=dict)  # Those that are set, with sequences under their long names.
    customs: dict[str, Custom] = field(default_factory=dict)
    flags: dict[str, bool] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)  # Paths; empty for a gap.
    comp_inputs: list[str] = field(default_factory=list)
    children: dict[str, "Op"] = field(default_factory=dict)
    annotations: list[Any] = field(default_factory=list)
    fault: str = ""  # Why it cannot be carried over, whatever its type.

    @cached_property
    def family(self) -> str:
        return match[0] if (match := _FAMILY.search(self.type)) else ""

    @property
    def is_icon(self) -> bool:
        """Whether its children only draw it in TouchDesigner's viewport."""
        return self.type.endswith(("cameraCOMP", "lightCOMP"))

    @cached_property
    def upstream(self) -> "Op | None":
        """What it takes its kind of data from: across a component's border too, and through a Select."""
        if self.family == "COMP":
            return next(iter(self.ports("out")), None)
        if self.parent and self.type == f"in{self.family}":
            wired = self.parent.inputs[self.parent.ports("in").index(self) :][:1] if self.parent.parent else []
            if any(wired):
                return self.parent.find(wired[0])
        named = self.pars.get(self.family.lower()) if self.type == f"select{self.family}" else None
        return self.find(named if isinstance(named, str) else next(filter(None, self.inputs), ""))

    @property
    def origin(self) -> "Op":
        """The far end of its `upstream`s."""
        op, seen = self, set()
        while op.upstream and op not in seen:
            seen.add(op)
            op = op.upstream
        return op

    @cached_property
    def lineage(self) -> tuple["Op", ...]:
        """Itself, and each component round it."""
        return (self, *(self.parent.lineage if self.parent else ()))

    @property
    def path(self) -> str:
        return "/".join(op.name for op in reversed(self.lineage[:-1]))

    @cached_property
    def custom_parts(self) -> dict[str, tuple[Custom, int]]:
        return {part: (custom, index) for custom in self.customs.values() for index, part in enumerate(custom.parts)}

    def walk(self) -> Iterator["Op"]:
        yield self
        for child in self.children.values():
            yield from child.walk()

    def ports(self, side: str) -> list["Op"]:
        """Its In or Out operators, in the order of its connectors."""
        return [port for port in self._ports if port.type.startswith(side)]

    @cached_property
    def _ports(self) -> list["Op"]:
        ports = [child for child in self.children.values() if child.is_port]
        orders = {port: order if type(order := port.pars.get("connectorder")) in (int, float) else 0 for port in ports}
        return sorted(ports, key=lambda port: (orders[port], _natural(port.name)))

    @property
    def is_port(self) -> bool:
        return bool(self.family) and self.type.removesuffix(self.family) in ("in", "out")

    @cached_property
    def shortcuts(self) -> list["Op"]:
        return [op for op in self.walk() if "opshortcut" in op.pars]

    def find(self, path: str) -> "Op | None":
        return next(self.matching(path), None)

    def matching(self, pattern: str) -> Iterator["Op"]:
        """What a path names from here, as `op()` reads it: `a` is a sibling, `./a` a child, `..` the parent."""
        root, parts = self.lineage[-1], [part for part in pattern.strip().split("/") if part]
        if pattern.strip().startswith("/"):
            home = [part for part in text_of(root.fields.get("network_path")).split("/") if part]
            found, parts = [root] if parts[: len(home)] == home else [], parts[len(home) :]
        elif parts in (["."], [".."]) or parts[:1] == ["."]:
            found = [self]
        else:
            found = [self.parent or self] if parts else []
        for part in parts:
            found = list(dict.fromkeys(after for op in found for after in op._step(part)))
        return iter(found)

    def _step(self, part: str) -> list["Op"]:
        if part in (".", ".."):
            return [self] if part == "." else [self.parent] if self.parent else []
        if _NAME.fullmatch(part):
            return [self.children[part]] if part in self.children else []
        return [child for name, child in self.children.items() if fnmatchcase(name, part)]


class Network:
    """A file, and all those that it refers to."""

    def __init__(self, asset: Asset) -> None:
        self.project = Project(asset)
        self.remarks: list[str] = []
        self._operators = self._values = 0
        self._documents: dict[str, dict[str, Any]] = {}
        document = self._document(asset)
        home = text_of(document.get("network_path", document.get("root")))
        fields = document | {"network_path": home, "children": document["operators"]}
        self.root = Op(home.rpartition("/")[2], text_of(document.get("type", "baseCOMP")), None, fields)
        self._describe(self.root, document)
        self._populate(self.root, fields, document, (asset.name,))
        for clone in [op for op in self.root.walk() if op.parent and op.pars.get("clone")]:
            self._clone(clone, ())

    def _document(self, asset: Asset) -> dict[str, Any]:
        if asset.name not in self._documents:
            try:
                self._documents[asset.name] = document = parse(asset.text)
                if (format := text_of(document.get("format", "tdn")).strip().lower()) not in ("tdn", "tdxn"):
                    raise FileError(f"its format is '{format}', not 'tdn' or 'tdxn'")
                version = text_of(document.get("version"))
            except Error as error:
                raise error.at(file=asset.name) from None
            if tuple(map(int, re.findall(r"\d{1,9}", version)[:2])) > NEWEST:
                self.remarks.append(f"'{asset.name}' is of version {version}; what that adds is ignored")
        return self._documents[asset.name]

    def _add(self, parent: Op, name: str, type: str, fields: dict[str, Any]) -> Op:
        self._operators += 1
        limits.NODES.check(self._operators)
        limits.NESTING.check(len(parent.lineage))
        op = Op(name, type, parent, fields)
        if not _NAME.fullmatch(name) or name in parent.children:
            op.name = f"operator_{self._operators}"
            op.fault = f"two operators are named '{name}'" if name in parent.children else f"{name!r} is not a name"
        parent.children[op.name] = op
        return op

    def _populate(self, parent: Op, fields: dict[str, Any], document: dict[str, Any], trail: tuple[str, ...]) -> None:
        parent.annotations = expect(fields.get("annotations"), list, "'annotations'") or parent.annotations
        defaults = expect(document.get("type_defaults"), dict, "'type_defaults'")
        for entry in expect(fields.get("children"), list, "'children'"):
            own = entry if isinstance(entry, dict) else {}
            name, type = (
                str(value) if isinstance(value := own.get(key), str | int) else "" for key in ("name", "type")
            )
            if type == "annotateCOMP":
                continue
            op = self._add(parent, name, type, own)
            try:
                usual = expect(defaults.get(type), dict, f"the defaults of {type}")
                parameters = [expect(source.get("parameters"), dict, "'parameters'") for source in (usual, own)]
                op.fields = usual | own | {"parameters": parameters[0] | parameters[1]}
                self._describe(op, document)
                if not op.is_icon:
                    self._fill(op, document, trail)
            except LimitError as error:
                raise error.at(node=op.path) from None
            except Error as error:
                op.fault = str(error)

    def _describe(self, op: Op, document: dict[str, Any]) -> None:
        fields = op.fields
        op.inputs, op.comp_inputs = (_wires(expect(fields.get(key), list, key)) for key in ("inputs", "comp_inputs"))
        flags = fields.get("flags")
        if not isinstance(flags, dict):
            flags = {flag.lstrip("-"): flag[:1] != "-" for flag in map(text_of, expect(flags, list, "'flags'"))}
        op.flags = flags
        written = dict(expect(fields.get("parameters"), dict, "'parameters'"))
        for sequence, blocks in expect(fields.get("sequences"), dict, "'sequences'").items():
            for index, block in enumerate(expect(blocks, list, f"the sequence '{sequence}'")):
                written |= {f"{sequence}{index}{key}": v for key, v in expect(block, dict, "a block").items()}
        op.pars = {name: value_of(value) for name, value in written.items() if value is not None}
        templates = expect(document.get("par_templates"), dict, "'par_templates'")
        op.customs = {custom.name: custom for custom in read_pages(fields.get("custom_pars"), templates)}
        self._count(op)

    def _count(self, op: Op) -> None:
        self._values += (
            len(op.pars) + len(op.flags) + len(op.inputs) + sum(20 + len(c.options) for c in op.customs.values())
        )
        VALUES.check(self._values)

    def _fill(self, op: Op, document: dict[str, Any], trail: tuple[str, ...]) -> None:
        if op.fields.get("tox_ref") or op.fields.get("palette_clone"):
            place = f"'{text_of(op.fields['tox_ref'])}'" if op.fields.get("tox_ref") else "TouchDesigner's palette"
            raise GraphError(f"its contents are in {place}, which only TouchDesigner can read")
        if op.fields.get("children") or not op.fields.get("tdn_ref"):
            return self._populate(op, op.fields, document, trail)
        asset = self.project.asset(text_of(op.fields["tdn_ref"]))
        if asset.name in trail:
            raise LimitError(f"the network '{asset.name}' contains itself")
        inner = self._document(asset)
        whole = Op(op.name, op.type, op.parent, inner)
        self._describe(whole, inner)
        op.pars, op.customs = whole.pars | op.pars, whole.customs | op.customs
        self._populate(op, inner | {"children": inner["operators"]}, inner, (*trail, asset.name))

    def _clone(self, clone: Op, trail: tuple[Op, ...]) -> None:
        """A clone that was saved without its contents has its master's."""
        path = clone.pars.get("clone")
        if clone.children or not path or clone.fault or not clone.pars.get("enablecloning", True):
            return
        master = clone.find(path) if isinstance(path, str) else None
        if master is clone:
            return
        if not master or master in (*trail, *clone.lineage):
            clone.fault = "it is a clone of a component that is not in the file, or that contains it"
            return
        limits.NESTING.check(len(trail))
        for inner in list(master.walk()):
            self._clone(inner, (*trail, clone))
        clone.customs, clone.fault = master.customs | clone.customs, master.fault
        self._copy(master, clone)

    def _copy(self, master: Op, clone: Op) -> None:
        for child in list(master.children.values()):
            twin = self._add(clone, child.name, child.type, child.fields)
            for key in ("pars", "customs", "flags", "inputs", "comp_inputs", "annotations", "fault"):
                setattr(twin, key, getattr(child, key))
            self._count(twin)
            self._copy(child, twin)


def _wires(entries: list[Any]) -> list[str]:
    wires: dict[int, str] = {}
    for place, entry in enumerate(entries):
        match entry:
            case {"source": str(source), **rest} if rest.keys() <= {"index"}:
                index = rest.get("index", place)
                if type(index) is not int or not 0 <= index < 1000:
                    raise GraphError("an input's index must be a whole number below 1,000")
                wires[index] = source
            case _:
                wires[place] = text_of(entry)
    return [wires.get(index, "") for index in range(max(wires, default=-1) + 1)]


def _natural(name: str) -> list[Any]:
    return [part.zfill(20) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name))]
