"""The commands that judge: `check` and `compare`."""

import json
from typing import Annotated

import typer

from ..errors import Error
from ..jobs import Check, Compare, Event, Verdict
from ..jobs.judging.table import rows
from . import completion, options
from .terminal import AsJson, TimeLimit, plain, run, say


def check(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="Graphs, specimens, gallery names or imports.", autocompletion=completion.files
        ),
    ],
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Also judge motion, cost, each parameter's ends, seams, help and files.")
    ] = False,
    as_json: AsJson = False,
    time_limit: TimeLimit = Check.time_limit,
) -> None:
    """Load, compile and cook each file, small, and print a line on each: ok or FAILED."""
    verdicts: list[Verdict] = []

    def show(event: Event) -> None:
        if isinstance(event, Verdict):
            verdicts.append(event)
            lines = [f"FAILED {event.file}: {event.fault}" if event.fault else f"ok     {event.file}"]
            lines += [f"  {finding.level:7} {finding.text}" for finding in event.findings]
            for line in () if as_json else lines:
                print(plain(line.replace("\n", " ")), flush=True)

    while rest := files[len(verdicts) :]:
        try:
            run(Check(rest, thorough, time_limit=time_limit), show, has_bar=False)
        except Error as error:  # One file has hung or crashed its process. The rest get another.
            if len(verdicts) < len(files):
                show(Verdict(files[len(verdicts)], error.cause))
    if as_json:
        reports = [
            {"file": file, "ok": not fault, "fault": fault, "findings": [each._asdict() for each in findings]}
            for file, fault, findings in verdicts
        ]
        print(json.dumps(reports, indent=2))
    raise typer.Exit(any(verdict.fault for verdict in verdicts))


def compare(
    file: Annotated[
        str,
        typer.Argument(metavar="A", help="A graph, a still, a clip or a sequence.", autocompletion=completion.files),
    ],
    reference: Annotated[
        str, typer.Argument(metavar="B", help="Another, such as the look to match.", autocompletion=completion.files)
    ],
    sheet: Annotated[
        str | None, typer.Option("--output", "-o", metavar="SHEET", help="Draw both, with plots: .png .jpg .webp.")
    ] = None,
    start: Annotated[int, typer.Option(metavar="N", min=0, help="A graph's first frame.")] = 0,
    frames: Annotated[int | None, typer.Option(metavar="N", min=1, help="Measure no more than so many.")] = None,
    values: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="For the first graph.", autocompletion=completion.values),
    ] = None,
    preset: Annotated[
        str | None, typer.Option(metavar="NAME", help="For the first graph.", autocompletion=completion.presets)
    ] = None,
    as_json: AsJson = False,
    time_limit: TimeLimit = Compare.time_limit,
) -> None:
    """Match a patch to a still or a clip by numbers: tone, colour, texture, motion and PSNR."""
    settings = options.pairs(values, "--set")
    result = run(Compare(file, reference, sheet, start, frames, settings, preset, time_limit=time_limit))
    if as_json:
        print(json.dumps(result, indent=2))
    else:
        print(plain(f"A  {file}\nB  {reference}"))
        for label, a, b, gap in [("", "A", "B", "B - A"), *rows(result)]:
            print(f"{label:28}{a:>12}{b:>12}{gap:>14}".rstrip())
    if sheet:
        say(f"wrote {sheet}")
