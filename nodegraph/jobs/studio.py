"""Cooking ranges of shots into parts. One process has one studio; on a farm, so has each worker."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from ..cook.engine import Engine
from ..cook.take import Replay, Take
from ..errors import Error, FileError, GraphError
from ..graph.files import explained
from ..graph.graph import Graph
from ..graph.operators import FAMILY_NAMES
from ..media.formats import suffixes_for
from .inputs import feed_from_file, inlet, lend
from .job import Render
from .outputs import Output, Sink
from .shots import Shot, assets_at, is_still, settings_among
from .staging import part_name, thumbnail_name

_AHEAD = 3  # Frames that cooking may run ahead of writing.


@dataclass
class Outcome:
    faults: dict[int, Error] = field(default_factory=dict)  # By shot.
    notices: dict[str, None] = field(default_factory=dict)
    stats: dict[str, Any] = field(default_factory=dict)  # By studio.

    def merge(self, later: "Outcome") -> None:
        self.faults |= later.faults
        self.notices |= later.notices
        for studio, stats in later.stats.items():
            self.stats[studio] = max(stats, self.stats.get(studio, stats), key=lambda each: each["frames"])


class Studio:
    """Its graph has no history, so `undo` takes back just the last shot.

    Frames are encoded and written on a thread, while the next are cooked.
    """

    def __init__(self, graph: Graph, job: Render, output: Output) -> None:
        self.graph, self.job, self.output, self._name = graph, job, output, os.urandom(8).hex()
        self.engine = Engine(graph, job.size, fuse=job.fuse, profile=bool(job.stats))
        self.notices: dict[str, None] = {}
        self.faults: dict[int, Error] = {}  # By shot.
        self._shot: Shot | None = None
        self._replay: Replay | None = None
        self._writer = ThreadPoolExecutor(1, "write")
        self._pending: deque[Future[object]] = deque()

    def shoot(self, shot: Shot, indexes: range, folder: Path, tick: Callable[[], object] = lambda: None) -> None:
        """Cook some of a shot's frames. A fault is that shot's alone, and goes to `faults`; a full disk is raised."""
        if shot.index in self.faults:
            return
        try:
            if shot != self._shot:
                self._shot = None
                self._set_up(shot)
                self._shot = shot
            for start in indexes[:: self.output.longest]:
                self._part(shot, range(start, min(start + self.output.longest, indexes.stop)), folder, tick)
        except _WriteError:
            raise
        except Error as error:
            self.faults[shot.index] = error
        else:
            for node, texts in self.engine.notices().items():
                self.notices |= dict.fromkeys(f"node '{node}': {text}" if node else text for text in texts)

    def flush(self, keep: int = 0) -> None:
        try:
            with explained(self.job.output, "write"):
                while len(self._pending) > keep:
                    self._pending.popleft().result()
        except Error as error:
            raise _WriteError(error.cause) from None

    def outcome(self) -> Outcome:
        """All that it has to tell so far, once the last frame is written."""
        self.flush()
        return Outcome(self.faults, self.notices, {self._name: self.engine.stats()} if self.job.stats else {})

    def close(self) -> None:
        self._writer.shutdown(cancel_futures=True)
        self.engine.close()
        self.graph.undo()

    def _part(self, shot: Shot, indexes: range, folder: Path, tick: Callable[[], object]) -> None:
        path, output = folder / part_name(shot.index, indexes), self.output
        draft = path.with_suffix(".draft")
        sink: Future[Sink] = self._later(output.open, draft, shot)
        for index in indexes:
            frame = self._render(shot.frames[index], dtype=output.dtype, alpha=output.alpha)
            self._later(lambda frame: sink.result().write(frame), frame)
            if self.job.sheet and index == len(shot.frames) // 2:
                from .sheet import save_thumbnail

                pixels = self._render(shot.frames[index], dtype="uint8")
                self._later(save_thumbnail, folder / thumbnail_name(shot.index), pixels)
            tick()
        writes = list(self._pending)

        def finish() -> None:
            sink.result().close()
            if not any(write.exception() for write in writes) and draft.exists():
                draft.replace(path)

        self._later(finish)

    def _render(self, frame: int, **options: Any) -> Any:
        render: Callable[[int], Any] = partial(self.engine.render, node=self.job.node, **options)
        return self._replay.render(frame, render) if self._replay else render(frame)

    def _later(self, work: Callable[..., Any], *args: Any) -> Future[Any]:
        self.flush(keep=_AHEAD)
        self._pending.append(self._writer.submit(work, *args))
        return self._pending[-1]

    def _set_up(self, shot: Shot) -> None:
        graph, engine, job = self.graph, self.engine, self.job
        values = {**shot.values, **shot.files}
        settings = settings_among(values, graph)
        graph.undo()
        with graph.edit("Shot"):
            graph.configure(fps=float(shot.fps), size=shot.size or graph.size, **settings)
            if shot.audio:
                graph.configure(audio=lend(graph, shot.audio, f"{shot.index}-audio"))
            for serial, (name, path) in enumerate(shot.inputs.items()):
                self._feed(name, path, f"{shot.index}-{serial}")
        engine.reset()
        if shot.take:
            kept = {*shot.values, *shot.files, *graph.root.set_by_preset(job.preset)}
            self._replay = Replay(Take(assets_at(shot.take)[0]), engine, kept)
        if job.preset:
            engine.preset(job.preset)
        for name, value in values.items():
            if name not in settings:
                engine.set(name, value)
        if (family := engine.family(job.node)) != self.output.family:
            raise self._mismatch(family)
        engine.go_to(shot.frames.start)  # Where a pulse fires, whichever range this studio is given.
        if self.output.is_one_size:
            engine.size = job.size  # So that frames of any other size are fitted to this shot's first.
            engine.size = width, height = engine.output_size(0 if shot.take else shot.frames.start, job.node)
            if (padded := tuple(side + -side % self.output.multiple for side in engine.size)) != engine.size:
                notice = f"the codec cannot hold {width}x{height}: the edge is repeated to {padded[0]}x{padded[1]}"
                self.notices[notice] = None

    def _feed(self, name: str, path: str, key: str) -> None:
        port = inlet(self.graph, name)
        if is_still(path):
            from ..media.stills import read_still

            with assets_at(path)[0].open() as file:
                still = read_still(file, path)
            self.engine.set_input(port.name, still.pixels, alpha="stored" if still.premultiplied else "straight")
        else:
            self.engine.set_input(port.name, None)
            feed_from_file(self.graph, name, path, key)

    def _mismatch(self, family: str) -> Error:
        fitting = suffixes_for(family)
        advice = f"write it to {' or '.join(fitting[:2])}" if fitting else "render a node that draws it"
        return GraphError(
            f"it gives {FAMILY_NAMES.get(family, family)}, which '{self.job.output}' cannot hold; {advice}",
            node=self.job.node or "",
        )


class _WriteError(FileError):
    pass
