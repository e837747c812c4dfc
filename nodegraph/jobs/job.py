"""The jobs themselves. Each loads what does its work only when it is run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .events import Tell, ignore

if TYPE_CHECKING:
    from ..graph.graph import Graph

COOK_SECONDS = 60  # The time limit of jobs that cook a stranger's graph.


@dataclass(frozen=True, kw_only=True)
class Job:
    time_limit: float | None = None  # Seconds that it may cook without an event. `Running` holds it to that.

    def run(self, tell: Tell = ignore) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class Render(Job):
    """The fields are the options of `nodegraph render`. The result is the list of files written."""

    source: "str | Graph"
    output: str
    size: tuple[int, int] | None = None
    fps: Fraction | float | None = None
    start: int = 0
    frames: int | None = None
    values: Mapping[str, Any] = field(default_factory=dict)  # Text is read as if typed.
    inputs: Mapping[str, str] = field(default_factory=dict)  # By `in` node; "" is the first.
    sweeps: Mapping[str, str] = field(default_factory=dict)
    preset: str | None = None
    node: str | None = None
    audio: str | None = None
    take: str | None = None
    depth: int | None = None
    codec: str | None = None
    crf: float | None = None
    encoder_preset: str = "veryfast"
    fuse: bool = True
    stats: str | None = None
    sheet: str | None = None
    resume: bool = False
    workers: int | None = None
    scheduler: str | None = None
    device: int | None = None

    def run(self, tell: Tell = ignore) -> list[Path]:
        from .render import render

        return render(self, tell)


@dataclass(frozen=True)
class Pack(Job):
    """Write a specimen with a thumbnail. The result is the size of each file embedded, by where it came from."""

    source: "str | Graph"
    output: str
    allow: Sequence[Path] = ()
    time_limit: float | None = field(default=COOK_SECONDS, kw_only=True)

    def run(self, tell: Tell = ignore) -> dict[str, int]:
        from .trial import pack

        return pack(self, tell)


@dataclass(frozen=True)
class Export(Job):
    """Write a text graph, an ISF shader or a web page. The result is the files written, and its notices."""

    source: "str | Graph"
    output: str
    allow: Sequence[Path] = ()
    time_limit: float | None = field(default=COOK_SECONDS, kw_only=True)

    def run(self, tell: Tell = ignore) -> tuple[list[Path], list[str]]:
        from .exporting import export

        return export(self, tell)


@dataclass(frozen=True)
class Check(Job):
    """Load, compile and cook each, small, and tell a `Verdict` on it. The result is whether all passed."""

    sources: Sequence["str | Graph"]
    thorough: bool = False
    time_limit: float | None = field(default=COOK_SECONDS, kw_only=True)

    def run(self, tell: Tell = ignore) -> bool:
        from .trial import check

        return check(self, tell)


@dataclass(frozen=True)
class Compare(Job):
    """Measure two graphs, stills or clips. The result is what `nodegraph compare --json` prints."""

    first: "str | Graph"
    second: "str | Graph"
    sheet: str | None = None
    start: int = 0
    frames: int | None = None
    values: Mapping[str, Any] = field(default_factory=dict)  # These two are for the first that is a graph.
    preset: str | None = None
    time_limit: float | None = field(default=COOK_SECONDS, kw_only=True)

    def run(self, tell: Tell = ignore) -> dict[str, Any]:
        from .judging.comparison import compare

        return compare(self, tell)


@dataclass(frozen=True)
class Doctor(Job):
    """Try the driver, which may crash, and look for the rest. The result is a `Facility` for each."""

    time_limit: float | None = field(default=COOK_SECONDS, kw_only=True)

    def run(self, tell: Tell = ignore) -> list[Any]:
        from .doctor import examine

        return list(examine())
