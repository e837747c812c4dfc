"""The folder beside a render's outputs in which its parts collect, until all are done and are renamed into place.

A part is a file that holds a range of one shot's frames: a still, or a segment of video. It gets its name only
when it is whole, so the names alone say what a resumed render has left to do.
"""

import filecmp
import hashlib
import json
import os
import shutil
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..atomic import replacing
from ..errors import FileError
from ..graph.files import explained


def part_name(shot: int, frames: range) -> str:
    return f"{shot}_{frames.start}_{frames.stop}.part"


def thumbnail_name(shot: int) -> str:
    return f"{shot}.thumbnail"


class Staging:
    def __init__(self, pattern: str, home: Path) -> None:
        """`home` is where the outputs go; until it exists, its nearest ancestor will do."""
        self.pattern = pattern
        home = next(folder for folder in (home, *home.parents) if folder.exists())
        self.folder = home / f".nodegraph-{hashlib.sha256(os.fsencode(os.path.abspath(pattern))).hexdigest()[:8]}"

    def open(self, fingerprint: str, resume: bool, claimed: Callable[[], object]) -> None:
        manifest = self.folder / "render.json"
        earlier = {}
        with suppress(OSError, ValueError):
            earlier = json.loads(manifest.read_text())
        if earlier and _is_running(earlier["pid"], manifest.stat().st_mtime):
            raise FileError(f"another render (process {earlier['pid']}) is writing '{self.pattern}'")
        if resume and earlier and earlier["fingerprint"] != fingerprint:
            raise FileError(
                f"cannot resume '{self.pattern}': the graph, its inputs or the settings have changed; "
                "leave out --resume to start again"
            )
        claimed()
        if not (resume and earlier):
            self.discard()
        with explained(self.pattern, "write"):
            self.folder.mkdir(exist_ok=True)
        with replacing(manifest) as file:  # Without it, a resumed render would start again.
            file.write(json.dumps({"pid": os.getpid(), "fingerprint": fingerprint}).encode())

    def parts(self) -> defaultdict[int, list[range]]:
        """For each shot, the ranges that are done, in order."""
        found = defaultdict(list)
        for shot, start, stop in sorted(tuple(map(int, p.stem.split("_"))) for p in self.folder.glob("*.part")):
            found[shot].append(range(start, stop))
        return found

    def commit(self, moves: dict[Path, Path]) -> None:
        for part, output in moves.items():
            with explained(output, "write"):
                target = output.resolve()
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.is_file() and filecmp.cmp(part, target, shallow=False):
                    continue  # So that whatever watches the file does not load it again.
                _move(part, target)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _move(part: Path, target: Path) -> None:
    if target.exists() and not target.is_file():  # A pipe or a device is written to, never replaced.
        with part.open("rb") as source, target.open("wb") as sink:
            return shutil.copyfileobj(source, sink)
    if target.exists():
        shutil.copymode(target, part)
    try:
        part.replace(target)
    except OSError:  # It lies on another disk, where `shutil.move` would copy over the old file in place.
        with part.open("rb") as source, replacing(target) as copy:
            shutil.copyfileobj(source, copy)


def _is_running(pid: int, since: float) -> bool:
    import psutil

    try:
        process = psutil.Process(pid)
        return pid != os.getpid() and process.create_time() <= since + 1 and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
