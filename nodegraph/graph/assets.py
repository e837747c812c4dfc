"""The files that a graph names, and giving them new names when the graph or the files move."""

import hashlib
import itertools
import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from .. import limits
from ..errors import Error, FileError, GraphError
from ..lang import glsl
from ..lang.syntax import is_expression
from . import text
from .document import Change
from .files import Asset, Files
from .graph import Graph
from .node import Node
from .operators import registry

# (the node, what the file is to it: "graph", "code" or "data"; its name) to its new name
Renamer = Callable[[Node, str, str], str]


def relocate(graph: Graph, rename: Renamer) -> None:
    """Pass every file name in a graph through `rename`. It is no edit, and cannot be undone."""
    changes: list[Change] = []
    for node in (graph.root, *graph):
        try:
            changes += _renamed(node, rename)
        except Error as error:
            raise error.at(node=node.path) from None
    for change in changes:
        if change.value != graph.at(change.path):
            graph.apply(change)


def _renamed(node: Node, rename: Renamer) -> Iterator[Change]:
    table, interface = node.table, node.interface
    is_file = {name for name, param in interface.by_name.items() if param.type == "file"}
    sites: list[tuple[str, ...]] = [("file",), ("audio",), *(("params", name) for name in is_file)]
    if node.op == "component":
        sites += [("exposed", name, "default") for name in is_file]
        sites += [("presets", preset, name) for preset in table.get("presets", {}) for name in is_file]
    has_code = node.op in registry() and bool(node.operator.language)
    for site in sites:
        name = node.graph.at((*node.keys, *site))
        if name and isinstance(name, str) and not is_expression(name):
            role = (
                "data" if site != ("file",) else "graph" if node.op == "component" else "code" if has_code else "data"
            )
            yield Change((*node.keys, *site), rename(node, role, name))
    code = table.get("code", "")
    for keys, part in (
        [(("code", key), part) for key, part in code.items()] if isinstance(code, dict) else [(("code",), code)]
    ):
        if part:
            yield Change(
                (*node.keys, *keys), _includes(part, node.graph.files, lambda name: rename(node, "code", name))
            )


def _includes(code: str, files: Files, rename: Callable[[str], str]) -> str:
    return glsl.replace_includes(
        code, lambda name: name if glsl.in_library(name) and not files.exists(name) else rename(name)
    )


def _copy(graph: Graph) -> Graph:
    return Graph(graph.to_dict(), graph.files)


def files_read(graph: Graph) -> list[Path]:
    """Every file on disk that a graph names: its data, its code and what that includes, and its links'."""
    linked: dict[str, Graph] = {}

    def touch(node: Node, role: str, name: str) -> str:
        with suppress(Error):
            node.graph.files.matching(name)
            if role == "graph" and node.interface.linked and node.asset.name not in linked:
                linked[node.asset.name] = node.interface.linked
                relocate(node.interface.linked, touch)
        return name

    with suppress(Error):
        relocate(graph, touch)
    return sorted(graph.files.paths())


def rebase(graph: Graph, folder: Path) -> None:
    """Rename a graph's files so that they are found from another folder."""
    files = graph.files
    there = Files(folder)

    def rename(node: Node, role: str, name: str) -> str:
        key = files.locate(name)
        if files.folder is None:
            # A name in a specimen that finds nothing there must not come to find one of the user's own files.
            files.matching(name)
            return name
        if key in files.embedded or Path(name).is_absolute():
            return key if files.prefix else name
        path = (files.asset(name).path if files.exists(name) else None) or files.folder / key
        return name if there.locate(name) == there.name_for(path) else there.name_for(path)

    relocate(graph, rename)


def adopt(other: Graph, files: Files) -> Graph:
    """A copy of a graph whose files another graph can find: those on disk where they are, the rest carried over."""
    copy = _copy(other)
    if other.files.folder is not None and files.folder is not None and not other.files.embedded:
        rebase(copy, files.folder)
        return copy
    bundle = Bundle(other, [Path(other.files.folder.anchor)] if other.files.folder else [])
    home = "assets/" + hashlib.sha256(repr(sorted(bundle.digests().items())).encode()).hexdigest()[:8]
    files.embedded.update({f"{home}/{name}": data for name, data in bundle.contents.items()})
    copy = Graph(bundle.data, Files(None, bundle.contents))
    relocate(copy, lambda node, role, name: f"{home}/{name}")
    return copy


class Bundle:
    """A graph and every file that it needs, under names that all lie inside one folder."""

    def __init__(self, graph: Graph, allow: Sequence[Path] = ()) -> None:
        self.contents: dict[str, bytes] = {}
        self.sources: dict[str, Asset] = {}
        self._files = graph.files
        home = graph.files.folder / graph.files.prefix if graph.files.folder else None
        self._allowed = [folder.resolve() for folder in (home, graph.files.fence, *allow) if folder]
        self._outside: dict[str, str] = {}
        self._linking: list[str] = []
        self._size = 0
        self.data = self._graph(graph, "")

    def digests(self) -> dict[str, str]:
        return {name: hashlib.sha256(data).hexdigest() for name, data in self.contents.items()}

    def _graph(self, graph: Graph, folder: str) -> dict[str, Any]:
        copy = _copy(graph)

        def rename(node: Node, role: str, name: str) -> str:
            new = self._name(graph.files.locate(name))
            if role == "graph":
                new = self._linked(node, new)
            else:
                for asset in graph.files.matching(name):
                    self._add(asset, posixpath.join(posixpath.dirname(new), posixpath.basename(asset.name)), node, role)
            return _relative(new, folder, name)

        relocate(copy, rename)
        return copy.to_dict()

    def _name(self, key: str) -> str:
        """Its own name if it lies in the graph's folder; else one that tells nothing of where it came from."""
        if self._files.folder and Path(key).is_absolute():
            key = self._files.top.name_for(key)
        key = posixpath.relpath(key, self._files.prefix) if self._files.prefix and not Path(key).is_absolute() else key
        if not key.startswith("../") and not Path(key).is_absolute():
            return key
        folder, name = posixpath.split(key)
        if folder not in self._outside:
            homes = (f"outside{serial}" for serial in itertools.count(1))
            taken = {*self._outside.values(), *(name.partition("/")[0] for name in self._files.embedded)}
            taken.update(path.name for home in self._allowed[:1] for path in home.glob("outside*"))
            self._outside[folder] = next(home for home in homes if home not in taken)
        return f"{self._outside[folder]}/{name}"

    def _linked(self, node: Node, name: str) -> str:
        asset, linked = node.asset, node.interface.linked
        if linked is None:
            raise node.interface.error or GraphError(f"cannot link '{asset.name}'")
        if asset.name in self._linking:
            raise GraphError(f"the component '{asset.name}' contains itself")
        if asset.suffix not in (".toml", ".specimen"):
            name += ".toml"  # An import is carried as the graph that it became.
        if self._admit(asset, name):
            self._linking.append(asset.name)
            limits.NESTING.check(len(self._linking))
            data = None if asset.suffix == ".specimen" else self._graph(linked, posixpath.dirname(name))
            self._linking.pop()
            if data is None or (asset.suffix == ".toml" and data == linked.to_dict()):
                self.contents[name] = asset.read()
            else:
                self.contents[name] = text.dumps(data, asset.text if asset.suffix == ".toml" else "").encode()
        return name

    def _add(self, asset: Asset, name: str, node: Node, role: str) -> None:
        if not self._admit(asset, name):
            return
        folder = posixpath.dirname(name)
        self.contents[name] = asset.read()

        def include(included: str) -> str:
            found = node.graph.files.top.asset(node.includes(included, asset.name)[0])
            self._add(found, new := self._name(found.name), node, "code")
            return _relative(new, folder, included)

        if role == "code" and (code := _includes(asset.text, asset.files, include)) != asset.text:
            self.contents[name] = code.encode()
        companions = node.op in registry() and node.operator.companions
        for other in companions(asset) if companions else ():
            place = posixpath.normpath(posixpath.join(folder, other))
            if place.startswith("../") or Path(place).is_absolute():
                raise FileError(
                    f"'{asset.name}' names '{other}', which cannot be packed from outside the graph's folder"
                )
            self._add(asset.files.asset(other), place, node, "data")

    def _admit(self, asset: Asset, name: str) -> bool:
        """Whether the file is new to the bundle; an error if it may not be in it."""
        if name in self.sources:
            return False
        if asset.path and not any(asset.path.resolve().is_relative_to(folder) for folder in self._allowed):
            raise OutsideError(asset.path.resolve())
        self._size += asset.size
        limits.SPECIMEN_BYTES.check(self._size)
        self.sources[name] = asset
        return True


class OutsideError(FileError):
    """A graph names a file outside its folder, which the user has not agreed to share."""

    def __init__(self, path: Path | str, **place: Any) -> None:
        self.path = Path(path)
        super().__init__(
            f"'{path}' is outside the graph's folder; to embed it, pass --allow '{self.path.parent}'", **place
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return OutsideError, (self.path,), vars(self)


def _relative(name: str, folder: str, written: str) -> str:
    """A bundled file as seen from a folder of the bundle: as it was written, if that still finds it."""
    is_same = posixpath.normpath(posixpath.join(folder, written.replace("\\", "/"))) == name
    return written if is_same else posixpath.relpath(name, folder or ".")
