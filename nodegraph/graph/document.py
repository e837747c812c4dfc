"""A graph as plain data, which changes in one way only: by a `Change`, whose inverse is kept for undo."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from .params import plain
from .schema import TABLES, VERSION

ID = "\0"  # The key of a node's identity, which outlasts renaming, grouping and undo, and is never saved.
ROOT = 0
Path = tuple[str, ...]


@dataclass(frozen=True)
class Change:
    """Put `value` at a path of keys, such as `("nodes", "blur1", "params", "radius")`; None takes it away."""

    path: Path
    value: Any = None
    index: int | None = None  # Its place among its siblings, if it is new and not to be last.


@dataclass
class Step:
    label: str
    inverses: list[Change] = field(default_factory=list)
    merge: object = None


def children(table: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return table.get("nodes", {}) if table.get("op", "component") == "component" else {}


def without_ids(table: dict[str, Any]) -> dict[str, Any]:
    nodes = {name: without_ids(node) for name, node in children(table).items()}
    return {key: nodes if key == "nodes" and nodes else plain(value) for key, value in table.items() if key != ID}


def _is_node(path: Path) -> bool:
    return len(path) % 2 == 0 and all(key == "nodes" for key in path[::2])


class Document:
    def __init__(self, data: dict[str, Any] | None = None) -> None:
        self.data: dict[str, Any] = {"nodegraph": VERSION, **(data or {}), ID: ROOT}
        self.paths: dict[int, Path] = {}  # Of each node's table, by its identity.
        self.listeners: list[Callable[[Change], None]] = []
        self.revision = 0  # Counts changes, undoing included.
        self._undo: list[Step] = []
        self._redo: list[Step] = []
        self._open: Step | None = None
        self._index(self.data, ())

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "listeners": [], "_undo": [], "_redo": [], "_open": None}

    def to_dict(self) -> dict[str, Any]:
        """A copy of the data, as a file holds it."""
        return without_ids(self.data)

    def at(self, path: Path) -> Any:
        value: Any = self.data
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def change(self, path: Path, value: Any = None, index: int | None = None) -> None:
        """Make one undoable change."""
        if value is None and self.at(path) is None:
            return
        with self.edit("Change") as step:
            step.inverses.append(self.apply(Change(path, value, index)))

    def apply(self, change: Change) -> Change:
        """Make a change with no record of it, as a copy in another process does, and return its inverse."""
        *parents, key = change.path
        table = self.data
        for parent in parents:
            table = table.setdefault(parent, {})
        old, value = table.get(key), plain(change.value)
        place = list(table).index(key) if value is None and old is not None else None
        is_node = _is_node(change.path)
        if is_node and old is not None:
            self._unindex(old)
        if value is None:
            table.pop(key, None)
            if not table and parents and parents[-1] in (*TABLES, "params") and _is_node(tuple(parents[:-1])):
                del self.at(tuple(parents[:-1]))[parents[-1]]
        else:
            later = list(table)[change.index :] if old is None and change.index is not None else []
            table[key] = value
            for name in later:
                table[name] = table.pop(name)
            if is_node:
                self._index(value, change.path)
        self.revision += 1
        self._changed(change)
        for listener in list(self.listeners):
            listener(Change(change.path, plain(value), change.index))
        return Change(change.path, old, place)

    @contextmanager
    def edit(self, label: str, merge: object = None) -> Iterator[Step]:
        """Make all that happens inside one undo step, or nothing if it fails.

        Successive edits with the same `merge` key, such as the moves of one drag, become one step.
        """
        outermost = self._open is None
        step = self._open = self._open or Step(label, merge=merge)
        start = len(step.inverses)
        try:
            yield step
        except BaseException:
            while len(step.inverses) > start:
                self.apply(step.inverses.pop())
            raise
        finally:
            if outermost:
                self._open = None
        if outermost and step.inverses:
            self._redo.clear()
            if merge is not None and self._undo and self._undo[-1].merge == merge:
                self._undo[-1].inverses += step.inverses
            else:
                self._undo.append(step)

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    def undo(self) -> bool:
        """Take back the last step; False if there is none."""
        return self._turn(self._undo, self._redo)

    def redo(self) -> bool:
        return self._turn(self._redo, self._undo)

    def clear_history(self) -> None:
        self._undo.clear()
        self._redo.clear()

    def _turn(self, source: list[Step], target: list[Step]) -> bool:
        if not source:
            return False
        step = source.pop()
        target.append(Step(step.label, [self.apply(change) for change in reversed(step.inverses)]))
        return True

    def _changed(self, change: Change) -> None:
        """For a subclass that caches anything."""

    def _index(self, table: dict[str, Any], path: Path) -> None:
        if ID not in table:
            table[ID] = secrets.randbits(62) + 1
        self.paths[table[ID]] = path
        for key in (*TABLES, "params"):
            if table.get(key) == {}:
                del table[key]
        for name, node in children(table).items():
            self._index(node, (*path, "nodes", name))

    def _unindex(self, table: dict[str, Any]) -> None:
        del self.paths[table[ID]]
        for node in children(table).values():
            self._unindex(node)
