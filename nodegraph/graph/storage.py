"""Opening, saving, packing and unpacking graphs."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import limits
from ..atomic import replacing
from ..errors import Error, FileError
from . import assets, specimen, text
from .files import Asset, Files, decode, explained
from .graph import Graph
from .schema import check_version


class ChangedOnDisk(FileError):
    """Saving would overwrite what another program has written since the graph was opened."""


def read(asset: Asset) -> Graph:
    """The graph in a `.specimen`, or else in TOML. Its own files are found from where that file lies."""
    try:
        is_specimen = asset.suffix == ".specimen"
        (limits.SPECIMEN_BYTES if is_specimen else limits.TEXT_BYTES).check(asset.size)
        data = asset.read()
        if is_specimen:
            graph = specimen.decode(data)
        else:
            table = text.loads(decode(data, asset.name))
            check_version(table)
            graph = Graph(table, asset.files)
    except Error as error:
        raise error.at(file=asset.name) from None
    _remember(graph, asset.path, data, is_specimen)
    return graph


def save(graph: Graph, path: str | os.PathLike[str] | None = None, *, overwrite: bool = False) -> None:
    """Write a graph, whole or not at all. Its file is not overwritten if another program has changed it, unless asked.

    In another folder its files are renamed so that they are still found, and any that it carries are put beside it.
    """
    if (target := Path(path).absolute() if path else graph.path) is None:
        raise FileError("the graph has no file yet: say where to save it")
    if not overwrite and graph.path and target.resolve() == graph.path.resolve() and changed_on_disk(graph):
        raise ChangedOnDisk(f"'{target}' has been changed by another program since it was opened")
    if target.suffix.lower() == ".specimen":
        pack(graph, target, thumbnail=graph.thumbnail)
        graph.path, graph.digest = target, Asset.at(target).digest
        return
    if target.suffix.lower() != ".toml":
        raise FileError(f"cannot save '{target.name}': a graph's name ends in .toml or .specimen")
    moving = graph.files.folder != target.parent or bool(graph.files.prefix or graph.files.former)
    saved = Graph(graph.to_dict(), graph.files) if moving else graph
    if moving:
        assets.rebase(saved, target.parent)
    data = as_text(graph, saved.to_dict())
    _write_all(target.parent, graph.files.embedded, overwrite=False)
    with replacing(target) as file:
        file.write(data)
    if moving:
        assets.rebase(graph, target.parent)
        former = (graph.files.folder / graph.files.prefix, *graph.files.former) if graph.files.folder else ()
        graph.files = Files(target.parent, former=tuple(dict.fromkeys(former)))
        graph.interfaces.clear()
    graph.files.embedded = {}
    _remember(graph, target, data, is_specimen=False)


def changed_on_disk(graph: Graph) -> bool:
    return bool(graph.path and graph.path.is_file() and Asset.at(graph.path).digest != graph.digest)


def pack(
    graph: Graph, path: str | os.PathLike[str], *, allow: Sequence[Path] = (), thumbnail: bytes = b""
) -> assets.Bundle:
    """Write a specimen, and return what went into it. Files outside the graph's folder must lie in one of `allow`."""
    bundle = assets.Bundle(graph, allow)
    if any(asset.path and asset.path.resolve() == Path(path).resolve() for asset in bundle.sources.values()):
        raise FileError(f"'{path}' is also one of the graph's own files; write the specimen elsewhere")
    with replacing(Path(path)) as file:
        file.writelines(specimen.encode(bundle, thumbnail))
    return bundle


def unpack(graph: Graph, folder: str | os.PathLike[str], *, overwrite: bool = False) -> list[Path]:
    """Write a specimen's graph and its files into a folder. The graph's own path comes first in the list returned."""
    contents = graph.files.embedded
    name = f"{graph.path.stem if graph.path else 'graph'}.toml"
    while name in contents:
        name = f"main-{name}"
    return _write_all(Path(folder), {name: text.dumps(graph.to_dict()).encode(), **contents}, overwrite)


def _write_all(folder: Path, contents: Mapping[str, bytes], overwrite: bool) -> list[Path]:
    paths = {folder / name: data for name, data in contents.items()}
    for path, data in paths.items():
        with explained(path, "write"):
            if not path.resolve().is_relative_to(folder.resolve()):
                raise FileError(f"'{path}' leads out of '{folder}' through a link")
            if path.exists() and not overwrite and path.read_bytes() != data:
                raise FileError(f"'{path}' exists already, with other contents")
    for path, data in paths.items():
        with explained(path, "write"):
            path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(data)
    return list(paths)


def as_text(graph: Graph, data: dict[str, Any]) -> bytes:
    moved = {was: graph.paths.get(key, ("removed", str(key))) for key, was in graph.original_paths.items() if was}
    toml = text.dumps(data, decode(graph.original, graph.path), moved)
    is_crlf = graph.original.partition(b"\n")[0].endswith(b"\r")
    try:
        return toml.replace("\n", "\r\n" if is_crlf else "\n").encode()
    except UnicodeEncodeError as error:
        raise FileError(f"cannot save the text {error.object[error.start : error.end]!r}: it is not Unicode") from None


def _remember(graph: Graph, path: Path | None, data: bytes, is_specimen: bool) -> None:
    graph.path, graph.digest = path, hashlib.sha256(data).hexdigest()
    graph.original, graph.original_paths = b"" if is_specimen else data, dict(graph.paths)
