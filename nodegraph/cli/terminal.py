"""What the commands share: their common arguments, and showing a job's progress."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Annotated, Any

import typer

from ..jobs import Event, Job, Notice, Progress, Running
from . import completion

File = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="A graph, a specimen, a gallery name or an import.", autocompletion=completion.files
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
TimeLimit = Annotated[
    float | None, typer.Option(min=0, metavar="SECONDS", help="Give up if cooking stalls for this long; 0 is never.")
]


def plain(text: str) -> str:
    """A stranger's text, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def say(text: str) -> None:
    print(plain(text), file=sys.stderr)


def run(job: Job, on_event: Callable[[Event], object] = lambda event: None, has_bar: bool = True) -> Any:
    """Run a job in a child process, with its notices and a progress bar, and return its result."""
    gc.freeze()  # All that is loaded by now stays, so neither process need ever walk it again.
    running = Running(job)
    try:
        with running, _bar() as advance:
            for event in running:
                if isinstance(event, Progress) and has_bar:
                    advance(event)
                elif isinstance(event, Notice):
                    say(f"notice: {event.text}")
                on_event(event)
    finally:
        if running.kept:
            say(f"The finished frames are kept in '{running.kept.folder}': add --resume to go on from them.")
    return running.result


@contextmanager
def _bar() -> Iterator[Callable[[Progress], None]]:
    bar = None

    def advance(progress: Progress) -> None:
        nonlocal bar
        if bar is None and progress.total > 1 and sys.stderr.isatty():
            from rich import console
            from rich import progress as bars

            columns = bars.BarColumn(), bars.MofNCompleteColumn(), "frames", bars.TimeRemainingColumn()
            bar = bars.Progress(*columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False)
            stack.enter_context(bar).add_task("", total=progress.total, completed=progress.done)
        if bar:
            bar.update(bar.task_ids[0], completed=progress.done)

    with ExitStack() as stack:
        yield advance
