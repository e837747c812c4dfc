"""Writing a take while it is performed. `cook.take` has the format, and reads it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgpack

from ..cook.take import VERSION
from ..errors import FileError
from ..graph.document import Change
from ..graph.files import explained
from ..graph.graph import Graph
from ..graph.params import plain
from ..jobs.inputs import LENT
from .desk import Desk
from .player import Companion, Player

_UNRECORDED = {"time", "frame", "camera"}


def begin_take(path: Path, graph: Graph, also: Iterable[str] = ()) -> None:
    """Write the head. `also` are `node.param`s whose values, like the exposed ones, may not be the file's."""
    values = {name: _value(graph, name) for name in (*graph.exposed, *also)}
    values = {name: value for name, value in values.items() if not str(value).startswith(LENT)}
    if path.exists():
        raise FileError(f"'{path}' exists, and a take is never written over; choose another name")
    with explained(path, "write"), path.open("xb") as file:
        file.write(msgpack.packb({"take": VERSION, "fps": graph.fps, "values": values}))


def _value(graph: Graph, name: str) -> Any:
    path, _, word = name.rpartition(".")
    return plain(graph[path].value(word))


class Recorder(Companion):
    """Adds to a take that has been begun. It starts the graph again, since a take must be able to replay its state."""

    rank = 2

    def __init__(self, player: Player, path: Path) -> None:
        self.desk, self.graph, self.path = Desk.of(player), player.graph, path
        with explained(path, "write"):
            with path.open("rb") as file:
                maps = msgpack.Unpacker(file)
                is_new = len(list(zip(range(2), maps, strict=False))) < 2  # Else the engine has been restarted.
            self._file = path.open("ab", buffering=0)
        self._began = Graph(self.graph.to_dict(), self.graph.files)
        self._moved: dict[str, None] = {}
        self._known: set[str] = set()
        self._last: dict[str, Any] = {"frame": -1, "black": False, "frozen": False}
        self._feeds: dict[str, Any] = {}
        self._frames = player.frames if is_new else -1
        self.graph.listeners.append(self._note)
        if is_new:
            player.reset()

    def _note(self, change: Change) -> None:
        match change.path:
            case ("exposed", name, "default"):
                self._moved[name] = None
            case (*keys, "params", name) if keys:
                self._moved[f"{'/'.join(keys[1::2])}.{name}"] = None
            case ("nodes", *_, key) if key not in ("pos", "comment"):
                self.desk.notify(
                    "the take holds parameters alone: it will render with the nodes that the graph has then"
                )

    def after(self, player: Player) -> None:
        if self._file.closed or player.frames == self._frames:
            return
        if player.frame < self._last["frame"] or player.graph is not self.graph:
            self.desk.notify(f"the take ends here, since time has gone back; it is in '{self.path}'")
            return self.close()
        player.engine.go_to(player.frame)
        session = player.engine.session
        feeds = {name: each.value for name, each in session.given.feeds.items() if name not in _UNRECORDED}
        now = {"frame": player.frame, "black": self.desk.is_black, "frozen": self.desk.is_frozen}
        moved = [name for name in self._moved if _has(self.graph, name) and _has(self._began, name)]
        changes = {
            "values": {name: _value(self.graph, name) for name in moved},
            "was": {name: _value(self._began, name) for name in moved if name not in self._known},
            "pulses": player.pulses,
            "feeds": {name: value for name, value in feeds.items() if value != self._feeds.get(name)},
        }
        record: dict[str, Any] = {key: value for key, value in now.items() if value != self._last[key]}
        record |= {key: value for key, value in changes.items() if value}
        self._known.update(moved)
        self._last, self._feeds, self._moved = now, feeds, {}
        try:
            self._file.write(msgpack.packb({"frame": player.frame} | record) if record else b"")
        except OSError as error:
            self.desk.notify(f"the take ends here: cannot write '{self.path}': {error.strerror}")
            self.close()

    def close(self) -> None:
        if not self._file.closed:
            self._file.close()
            self.graph.listeners.remove(self._note)


def _has(graph: Graph, name: str) -> bool:
    path, _, word = name.rpartition(".")
    node = graph.nearest(path)
    return node.path == path and word in node.interface.by_name
