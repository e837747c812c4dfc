"""Where a graph's files come from: its folder, or the specimen that carries them."""

import difflib
import glob
import hashlib
import io
import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from .. import limits
from ..errors import Error, FileError

_WILDCARD = re.compile(r"\*|%0?\d*d")


@contextmanager
def explained(name: object, action: str = "read") -> Iterator[None]:
    """Turn the system's complaint about a file into ours."""
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot {action} '{name}': {error.strerror or error}") from None
    except UnicodeDecodeError:
        raise FileError(f"'{name}' is not UTF-8 text; save it as UTF-8") from None


def decode(data: bytes, name: object) -> str:
    with explained(name):
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()


@dataclass(eq=False)
class Asset:
    """One file. Two are equal when their bytes are, so whatever is made from one is cached by content."""

    name: str
    source: Path | bytes = field(repr=False)
    files: "Files" = field(repr=False)  # Seen from the asset's own folder.

    @staticmethod
    def at(path: str | os.PathLike[str]) -> "Asset":
        """A file that the user names, as against one that a graph does."""
        return Files(Path(path).absolute().parent).asset(Path(path).name)

    @property
    def path(self) -> Path | None:
        return self.source if isinstance(self.source, Path) else None

    @property
    def suffix(self) -> str:
        return posixpath.splitext(self.name)[1].lower()

    @property
    def size(self) -> int:
        with explained(self.name):
            return self.source.stat().st_size if isinstance(self.source, Path) else len(self.source)

    def open(self) -> BinaryIO:
        with explained(self.name):
            return self.source.open("rb") if isinstance(self.source, Path) else io.BytesIO(self.source)

    def read(self) -> bytes:
        with explained(self.name):
            return self.source.read_bytes() if isinstance(self.source, Path) else self.source

    @cached_property
    def text(self) -> str:
        limits.TEXT_BYTES.check(self.size)
        return decode(self.read(), self.name)

    @cached_property
    def stamp(self) -> tuple[object, ...]:
        """Changes when the file does. Unlike `digest` it reads nothing, which matters for clips and sounds."""
        with explained(self.name):
            if isinstance(self.source, Path):
                return self.source, (found := self.source.stat()).st_size, found.st_mtime_ns
        return len(self.source), hash(self.source)

    @cached_property
    def digest(self) -> str:
        with self.open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Asset) and (self.suffix, self.digest) == (other.suffix, other.digest)
        )

    def __hash__(self) -> int:
        return hash(self.digest)


@dataclass
class Files:
    """Finds files by the names that a graph gives them. With no `folder`, nothing outside `embedded` is read."""

    folder: Path | None
    embedded: dict[str, bytes] = field(default_factory=dict, repr=False)
    fence: Path | None = None  # If set, nothing outside this folder is read.
    former: tuple[Path, ...] = ()  # Where the graph was before Save As: undoing may bring back a name from there.
    prefix: str = ""  # From `folder` to the linked file whose names these are.
    _seen: dict[str, Asset] = field(default_factory=dict, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_seen": {}}

    @property
    def top(self) -> "Files":
        return replace(self, prefix="")

    def locate(self, name: str) -> str:
        """The name as seen from the top graph."""
        return posixpath.normpath(posixpath.join(self.prefix, name.replace("\\", "/")))

    def asset(self, name: str) -> Asset:
        key = self.locate(name)
        if key not in self._seen:
            source = self.embedded[key] if key in self.embedded else self._on_disk(key)
            self._seen[key] = Asset(key, source, replace(self, prefix=posixpath.dirname(key)))
        return self._seen[key]

    def exists(self, name: str) -> bool:
        try:
            return bool(self.asset(name))
        except Error:
            return False

    def matching(self, pattern: str) -> list[Asset]:
        """The file of this name; or else, in natural order, those that a `*` or `%04d` in its last part matches."""
        folder, last = posixpath.split(self.locate(pattern))
        if not _WILDCARD.search(last) or self.exists(pattern):
            return [self.asset(pattern)]
        parts = re.split(f"({_WILDCARD.pattern})", last)
        wanted = re.compile(
            "".join(".*" if p == "*" else r"\d+" if i % 2 else re.escape(p) for i, p in enumerate(parts))
        )
        names = {posixpath.basename(name) for name in self.embedded if posixpath.dirname(name) == folder}
        if self.folder:
            names.update(name for name in glob.glob("*", root_dir=self.folder / folder))
        found = sorted(filter(wanted.fullmatch, names), key=_natural)
        if not found:
            raise FileError(f"no file matches '{pattern}'")
        return [self.asset(posixpath.join(posixpath.dirname(pattern.replace("\\", "/")), name)) for name in found]

    def name_for(self, path: str | os.PathLike[str]) -> str:
        """What a graph in this folder calls a file."""
        full = Path(path).absolute()
        same_drive = self.folder and full.anchor == self.folder.anchor
        return Path(os.path.relpath(full, self.folder)).as_posix() if same_drive else full.as_posix()

    def paths(self) -> list[Path]:
        """The files on disk that have been read so far."""
        return [asset.path for asset in self._seen.values() if asset.path]

    def forget(self) -> None:
        self._seen.clear()

    def _on_disk(self, key: str) -> Path:
        if set(key) & set("\b\t\n\f\r"):
            raise FileError(f"{key!r} is not the name of a file; write a path with / for \\, or in 'single quotes'")
        if self.folder is None:
            raise FileError(f"'{key}' is not in the specimen, which may read nothing outside itself")
        if "\0" in key or "://" in key:
            raise FileError(f"{key!r} is not the name of a file")
        with explained(key):
            path = next((path for folder in (self.folder, *self.former) if (path := folder / key).is_file()), None)
        if path is None:
            with explained(key):
                raise FileError(f"cannot find the file '{key}'{_why_missing(self.folder / key)}")
        if self.fence and not path.resolve().is_relative_to(self.fence.resolve()):
            raise FileError(f"'{key}' is outside the project's folder")
        return path


@dataclass(frozen=True, eq=False)
class FileName:
    """The value of a `file` parameter: a name, and the files among which it means something."""

    name: str
    files: Files

    @property
    def asset(self) -> Asset:
        return self.files.asset(self.name)

    def matching(self) -> list[Asset]:
        return self.files.matching(self.name)


def _why_missing(path: Path) -> str:
    if path.is_dir():
        return ": it is a folder"
    missing = next((part for part in (path, *path.parents) if part.parent.is_dir()), path)
    beside = {_folded(name): name for name in glob.glob("*", root_dir=missing.parent)}
    if (twin := beside.get(_folded(missing.name), missing.name)) != missing.name:  # Windows and macOS would find it.
        return f"; '{twin}' differs only in its capitals, or in how its accents are stored"
    near = difflib.get_close_matches(missing.name, [name for name in beside.values() if name != missing.name], 1)
    return f"; did you mean '{near[0]}'?" if near else ""


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _natural(name: str) -> list[Any]:
    return [int(part) if index % 2 else part.casefold() for index, part in enumerate(re.split(r"(\d+)", name))]
