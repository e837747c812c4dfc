"""What a player tells whoever drives it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..errors import Error, GraphError


@dataclass(frozen=True)
class Status:
    frame: int = 0
    playing: bool = True
    rate: float = 1
    fps: float = 0  # Frames really shown in a second.
    compiles: int = 0
    plans: int = 0
    shown: int = 0  # Frames looked at so far.
    reads_mouse: bool = False


@dataclass(frozen=True, eq=False)
class Health:
    """By node path. What holds for a node holds for the components around it too."""

    errors: Mapping[str, Error] = field(default_factory=dict)
    notices: Mapping[str, str] = field(default_factory=dict)
    animated: frozenset[str] = frozenset()  # Those that cook on every frame.
    files: frozenset[Path] = frozenset()  # Those that the engine has read.

    def with_errors(self, errors: Mapping[str, Error]) -> "Health":
        """Each is worded for showing on its node, and on the components around it."""
        own = {path: GraphError(error.cause, file=error.file, line=error.line) for path, error in errors.items()}
        outer = {parent: GraphError(f"{path}: {own[path]}") for path in own for parent in around(path)}
        return replace(self, errors={**outer, **self.errors, **own})


@dataclass(frozen=True)
class Report:
    serial: int
    status: Status
    health: Health | None  # Only when it has changed.
    findings: dict[str, Any]  # From each probe that has something new.
    edits: list[tuple[int, str, Any]]  # A node, a parameter and its value: see `Player.edit`.
    news: list[str]


def around(path: str) -> list[str]:
    """The paths of the components that hold a node."""
    names = path.split("/")
    return ["/".join(names[:depth]) for depth in range(1, len(names))]
