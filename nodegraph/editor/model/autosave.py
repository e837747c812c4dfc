"""A copy of unsaved work, kept in the user's state folder until it is saved or knowingly thrown away."""

import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgpack
import psutil

from ...atomic import replacing
from ...errors import FileError
from ...graph import storage, text
from ...graph.files import Files, explained
from ...graph.graph import Graph
from .session import Session
from .settings import state_folder

QUIET_SECONDS = 0.5  # It is written this long after the last edit,
LONGEST_SECONDS = 10  # and at least this often while edits go on.


def _home() -> Path:
    return state_folder() / "autosave"


class Autosave:
    def __init__(self) -> None:
        self.folder = _home() / f"{os.getpid()}-{time.time_ns()}"
        self._seen: tuple[Session, int] | None = None
        self._edited = self._first_edited = 0.0
        self._carried: set[str] | None = None

    def update(self, session: Session, now: float) -> None:
        if self._seen != (session, session.graph.revision):
            self._seen, self._edited = (session, session.graph.revision), now
            self._first_edited = self._first_edited or now
        elif self._first_edited and now > self._edited + QUIET_SECONDS:
            self.write(session)
        if self._first_edited and now > self._first_edited + LONGEST_SECONDS:
            self.write(session)

    def write(self, session: Session) -> None:
        self._first_edited = 0
        if not session.unsaved:
            return self.discard()
        graph, files = session.graph, session.graph.files
        with explained(self.folder, "write"):
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        if self._carried != set(files.embedded):  # A specimen's files may be large, and seldom change.
            with replacing(self.folder / "files") as file:
                msgpack.pack(files.embedded, file)
            self._carried = set(files.embedded)
        places = {"path": graph.path, "folder": files.folder and files.folder / files.prefix, "fence": files.fence}
        record = {key: place and os.fsencode(place) for key, place in places.items()}
        with replacing(self.folder / "graph") as file:
            toml = storage.as_text(graph, graph.to_dict())
            msgpack.pack(
                {**record, "name": session.name, "digest": graph.digest, "text": toml}, file, unicode_errors="replace"
            )

    def discard(self) -> None:
        self._carried = None
        shutil.rmtree(self.folder, ignore_errors=True)


@dataclass(frozen=True)
class Orphan:
    """What an editor that is no longer running left unsaved."""

    folder: Path
    name: str
    when: float

    def recover(self) -> Session:
        with explained(self.folder):
            record, embedded = (msgpack.unpackb((self.folder / name).read_bytes()) for name in ("graph", "files"))
        path, folder, fence = (record[key] and Path(os.fsdecode(record[key])) for key in ("path", "folder", "fence"))
        graph = Graph(text.loads(record["text"].decode()), Files(folder, embedded, fence))
        graph.path, graph.digest = path, record["digest"]
        graph.original, graph.original_paths = record["text"], dict(graph.paths)
        return Session(graph, saved=False)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def orphans() -> list[Orphan]:
    """Newest first."""
    found = []
    for file in _home().glob("*/graph"):
        with suppress(OSError, ValueError, FileError):
            if not _is_running(*map(int, file.parent.name.split("-"))):
                found.append(Orphan(file.parent, msgpack.unpackb(file.read_bytes())["name"], file.stat().st_mtime))
    return sorted(found, key=lambda orphan: -orphan.when)


def _is_running(pid: int, since_ns: int) -> bool:
    """A process that began later has only inherited the number."""
    try:
        process = psutil.Process(pid)
        return process.create_time() < since_ns / 1e9 + 1 and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
