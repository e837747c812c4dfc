"""What a job says while it runs."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple


class Progress(NamedTuple):
    done: int
    total: int


class Notice(NamedTuple):
    text: str


LEVELS = FAULT, WARNING, NOTE = "fault", "warning", "note"  # It fails the check; it may be meant; it is just so.


class Finding(NamedTuple):
    """One result of a thorough check."""

    check: str
    level: str
    text: str
    node: str = ""
    parameter: str = ""
    numbers: Mapping[str, float] = {}


class Verdict(NamedTuple):
    """On one file of a check."""

    file: str
    fault: str = ""
    findings: tuple[Finding, ...] = ()


class Scratch(NamedTuple):
    """A folder of unfinished work. A job that is killed cannot remove it, so whoever runs the job must."""

    folder: Path
    is_worth_keeping: bool = False


Event = Progress | Notice | Verdict | Scratch
Tell = Callable[[Event], object]


def ignore(event: Event) -> None:
    pass
