"""What a job says while it runs."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Progress(NamedTuple):
    done: int
    total: int


class Notice(NamedTuple):
    text: str


class Verdict(NamedTuple):
    """On one file of a check."""

    file: str
    fault: str = ""


class Scratch(NamedTuple):
    """A folder of unfinished work. A job that is killed cannot remove it, so whoever runs the job must."""

    folder: Path
    is_worth_keeping: bool = False


Event = Progress | Notice | Verdict | Scratch
Tell = Callable[[Event], object]


def ignore(event: Event) -> None:
    pass
