"""A render from start to end: plan the shots, cook whichever parts are missing, and move the outputs into place."""

import copy
import hashlib
import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..errors import Error, FileError, MachineError, unknown
from ..exchange import load
from ..extras import optional
from ..gpu.context import devices, on_device
from ..graph.assets import files_read
from ..graph.files import Asset, explained
from ..graph.graph import Graph
from .events import Notice, Progress, Scratch, Tell
from .job import Render
from .outputs import Output, Stream, output_for
from .shots import Piece, Shot, assets_at, filled, shots_of, sound_of
from .staging import Staging, part_name
from .studio import Outcome, Studio
from .targets import identity, refuse_inputs, sources_of

WORTH_KEEPING = 10  # Seconds of work. A render that is stopped sooner leaves nothing behind.


def opened(source: str | Graph) -> Graph:
    """A graph that the job may edit, with no history."""
    graph = load(source) if isinstance(source, str) else source
    return copy.deepcopy(graph) if graph is source or graph.undo_label else graph


def render(job: Render, tell: Tell) -> list[Path]:
    if job.device is None:
        return _render(job, tell)
    if job.device not in (found := devices()):
        raise MachineError(unknown("device", str(job.device), map(str, found)))
    with on_device(job.device):
        return _render(job, tell)


def _render(job: Render, tell: Tell) -> list[Path]:
    output, graph = output_for(job), opened(job.source)
    if job.sweeps and job.sheet is None and output.family == "top":
        job = replace(job, sheet=_sheet_beside(job))
    if job.sheet and (output.family != "top" or Path(job.sheet).suffix.lower() not in (".png", ".jpg", ".webp")):
        raise FileError(f"cannot write '{job.sheet}': a contact sheet is of images, and is a .png, .jpg or .webp")
    try:
        shots = shots_of(job, graph, output)
        names = dict.fromkeys(name for shot in shots for name in shot.names())
        sources = [*files_read(graph), *(asset.path for name in names for asset in assets_at(name) if asset.path)]
        _check_targets(job, output, shots, [*sources_of(graph), *sources])
        if (stride := shots[0].frames.step) > 1:
            tell(Notice(f"players slow a GIF above 50 frames a second, so it has one frame in {stride}, in true time"))
        if isinstance(output, Stream):
            return _stream(job, graph, output, shots, tell)
        return _files(job, graph, output, shots, sources, tell)
    except Error as error:
        raise error.at(file=graph.origin) from error.__cause__


def _stream(job: Render, graph: Graph, output: Output, shots: list[Shot], tell: Tell) -> list[Path]:
    total, pieces = len(shots[0].frames), [(shots[0], range(len(shots[0].frames)))]
    outcome = _here(job, graph, output, pieces, Path(os.devnull), _Counter(0, total, tell))
    _report(outcome, shots, tell)
    if job.stats:
        with explained(job.stats, "write"):
            Path(job.stats).write_text(_summed(outcome.stats))
    return []


def _files(job: Render, graph: Graph, output: Output, shots: list[Shot], sources: list[Path], tell: Tell) -> list[Path]:
    ends = [
        os.path.abspath(target.parent)
        for shot in shots
        for target in output.targets(replace(shot, frames=shot.frames[:2]))
    ]
    staging = Staging(job.output, Path(os.path.commonpath(ends)))
    staging.open(
        _fingerprint(job, graph, shots, sources), job.resume, lambda: tell(Scratch(staging.folder, job.resume))
    )
    try:
        done = staging.parts()
        pieces = [(shot, gap) for shot in shots for gap in _gaps(len(shot.frames), done[shot.index])]
        total = sum(len(shot.frames) for shot in shots)
        counter = _Counter(total - sum(len(gap) for _, gap in pieces), total, tell, staging.folder)
        if job.resume:
            tell(Notice(f"resuming with {counter.done:,} of {total:,} frames done"))
        if job.workers or job.scheduler:
            optional("distributed", "farm")
            from .farm import farm

            outcome = farm(job, graph, output, pieces, staging.folder, counter, tell)
        else:
            outcome = _here(job, graph, output, pieces, staging.folder, counter)

        moves: dict[Path, Path] = {}
        done = staging.parts()
        whole = [shot for shot in shots if shot.index not in outcome.faults]
        if not whole:
            _report(outcome, shots, tell)  # It raises, while the frames so far can still be kept.
        with explained(job.output, "write"):
            for shot in whole:
                parts = [(frames, staging.folder / part_name(shot.index, frames)) for frames in done[shot.index]]
                moves |= output.assemble(shot, parts, sound_of(graph, shot.audio) if output.is_timed else None)
            if job.sheet:
                from .sheet import draw_sheet

                moves[draw_sheet(staging.folder, whole, job)] = Path(job.sheet)
            if job.stats:
                (stats := staging.folder / "stats.json").write_text(_summed(outcome.stats))
                moves[stats] = Path(job.stats)
        staging.commit(moves)
    except Error:
        if not (job.resume or counter.is_worth_keeping):
            staging.discard()
        raise
    staging.discard()
    _report(outcome, shots, tell)
    return list(moves.values())


def _here(
    job: Render, graph: Graph, output: Output, pieces: Sequence[Piece], folder: Path, counter: "_Counter"
) -> Outcome:
    with closing(Studio(graph, job, output)) as studio:
        for shot, indexes in pieces:
            studio.shoot(shot, indexes, folder, counter)
        return studio.outcome()


class _Counter:
    def __init__(self, done: int, total: int, tell: Tell, folder: Path | None = None) -> None:
        self.done, self.is_worth_keeping = done, False
        self._total, self._tell, self._folder, self._began = total, tell, folder, time.monotonic()
        tell(Progress(done, total))

    def __call__(self, frames: int = 1) -> None:
        self.done += frames
        self._tell(Progress(self.done, self._total))
        is_long = self._folder and not self.is_worth_keeping and time.monotonic() - self._began > WORTH_KEEPING
        if is_long and self._folder and any(self._folder.glob("*.part")):
            self.is_worth_keeping = True
            self._tell(Scratch(self._folder, True))


def _report(outcome: Outcome, shots: list[Shot], tell: Tell) -> None:
    for text in outcome.notices:
        tell(Notice(text))
    faults = {str(error): error for error in outcome.faults.values()}
    if len(faults) == 1 and len(outcome.faults) == len(shots):
        raise next(iter(faults.values()))
    if faults:
        lines = [f"\n  {shots[index].label}: {error}" for index, error in sorted(outcome.faults.items())[:20]]
        rest = "; the rest were written" if len(outcome.faults) < len(shots) else ""
        raise Error(f"{len(outcome.faults)} of {len(shots)} renders failed{rest}:{''.join(lines)}")


def _gaps(count: int, done: list[range]) -> Iterator[range]:
    start = 0
    for frames in [*done, range(count, count)]:
        if start < frames.start:
            yield range(start, frames.start)
        start = frames.stop


def _check_targets(job: Render, output: Output, shots: list[Shot], sources: list[Path]) -> None:
    targets = [(shot.label or "the render", target) for shot in shots for target in output.targets(shot)]
    targets += [(option, Path(name)) for option, name in (("--sheet", job.sheet), ("--stats", job.stats)) if name]
    refuse_inputs((target for _, target in targets), sources)
    writers: dict[object, str] = {}
    for label, target in targets:
        if target.is_dir():
            raise FileError(f"'{target}' is a folder")
        if (file := identity(target)) in writers:
            names = " and ".join(f"{{{name}}}" for name in [*job.sweeps, *["input"] * bool(job.inputs)])
            advice = f"; put {names} in the output's name" if len(shots) > 1 else ""
            raise FileError(f"'{target}' would be written twice, for {writers[file]} and for {label}{advice}")
        writers[file] = label


def _fingerprint(job: Render, graph: Graph, shots: list[Shot], sources: list[Path]) -> str:
    """Of all that decides the frames."""
    settings = replace(
        job, source="", resume=False, workers=None, scheduler=None, stats=None, device=None, time_limit=None
    )
    stamps = [(path, _stamp(path)) for path in sources]
    carried = graph.digest if graph.files.embedded else ""
    return hashlib.sha256(
        ascii((version("nodegraph"), settings, graph.to_dict(), carried, shots, stamps)).encode()
    ).hexdigest()


def _stamp(path: Path) -> object:
    """A large file counts by its size and time, so that no clip is read for this."""
    found = path.stat()
    return Asset.at(path).digest if found.st_size <= 1 << 20 else (found.st_size, found.st_mtime_ns)


def _sheet_beside(job: Render) -> str:
    """`wall-{seed}.png` has its contact sheet in `wall-sheet.png`."""
    named = filled(job.output, dict.fromkeys([*job.sweeps, *job.inputs, "input"], "\1"))
    head = named.partition("\1")[0].partition("%")[0] if "\1" in named else f"{Path(named).with_suffix('')}-"
    return f"{head}sheet.png"


def _summed(stats: dict[str, Any]) -> str:
    def total(tables: list[Any]) -> Any:
        if not isinstance(tables[0], dict):
            return round(sum(tables), 3)
        keys = dict.fromkeys(key for table in tables for key in table)
        return {key: total([table[key] for table in tables if key in table]) for key in keys}

    return json.dumps(total([{"frames": 0, "passes": 0, "compiles": 0, "nodes": {}}, *stats.values()]), indent=2) + "\n"
