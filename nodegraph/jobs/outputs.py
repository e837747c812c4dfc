"""What a render's frames become. Each kind says what it wants of the engine, writes parts, and assembles them."""

import math
import re
import shutil
import sys
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Protocol

import numpy as np

from ..errors import Error, FileError, unknown
from ..graph.files import Asset
from ..media.arrays import DTYPES
from ..media.codecs import CODECS, PRESETS, VIDEOS, Encoding
from ..media.formats import FORMATS
from .job import Render

if TYPE_CHECKING:
    from .shots import Shot

_NUMBER = re.compile(r"%%|%(0?\d{0,2})d")
Parts = list[tuple[range, Path]]


class Sink(Protocol):
    def write(self, frame: Any, /) -> object: ...
    def close(self) -> object: ...


class Output:
    family = "top"
    dtype = "uint8"
    alpha = "stored"
    is_timed = True  # Unless told otherwise, it lasts as long as the graph.
    is_one_size = False
    multiple = 1  # Of which its sides must be.
    longest = 240  # Frames in one part, which is the most that an interruption loses.

    def stride(self, fps: Fraction) -> int:
        return 1

    def targets(self, shot: "Shot") -> list[Path]:
        return [Path(shot.output)]

    def open(self, path: Path, shot: "Shot") -> Sink:
        raise NotImplementedError

    def assemble(self, shot: "Shot", parts: Parts, sound: Asset | None) -> dict[Path, Path]:
        """Make the finished files, still among the parts, and say where each goes."""
        raise NotImplementedError


class Stills(Output):
    longest = 1

    def __init__(self, job: Render, suffix: str) -> None:
        self._format = format = FORMATS[suffix]
        self.family, self.alpha = format.family, format.alpha
        self.dtype = DTYPES[_depth(job, suffix, format.depths)]
        self.is_timed = is_sequence(job.output)
        if not self.is_timed and (job.frames or 1) > 1:
            example = Path(job.output).with_stem(f"{Path(job.output).stem}-%04d")
            raise Error(f"'{job.output}' holds one frame; for {job.frames}, write a sequence such as '{example}'")

    def targets(self, shot: "Shot") -> list[Path]:
        return [Path(_numbered(shot.output, frame) if self.is_timed else shot.output) for frame in shot.frames]

    def open(self, path: Path, shot: "Shot") -> Sink:
        return _File(path.open("wb"), self._format.write)

    def assemble(self, shot: "Shot", parts: Parts, sound: Asset | None) -> dict[Path, Path]:
        return {path: target for (_, path), target in zip(parts, self.targets(shot), strict=True)}


class Table(Output):
    """Channels over several frames, in one CSV."""

    family = "chop"

    def open(self, path: Path, shot: "Shot") -> Sink:
        return _Rows(path)

    def assemble(self, shot: "Shot", parts: Parts, sound: Asset | None) -> dict[Path, Path]:
        with (whole := parts[0][1].with_suffix(".whole")).open("wb") as table:
            headers = set()
            for _, path in parts:
                with path.open("rb") as rows:
                    headers.add(header := rows.readline())
                    table.write(b"" if table.tell() else header)
                    shutil.copyfileobj(rows, table)
        if len(headers) > 1:
            raise _changing_channels()
        return {whole: Path(shot.output)}


class Video(Output):
    is_one_size = True

    def __init__(self, job: Render, suffix: str) -> None:
        from ..media.video import check_encoder

        fitting = [name for name, codec in CODECS.items() if suffix in codec.extensions]
        self._job, self._name, self._container = job, job.codec or fitting[0], suffix[1:]
        if self._name not in fitting:
            raise Error(f"for {suffix}, {unknown('codec', self._name, fitting)}")
        if job.encoder_preset not in PRESETS:
            raise Error(unknown("encoder preset", job.encoder_preset, PRESETS))
        if is_sequence(job.output):
            raise Error(f"'{job.output}' is numbered like a sequence, but a video is one file")
        check_encoder(self._name)
        self._codec = codec = CODECS[self._name]
        self.dtype = "nv12" if codec.pixels == "nv12" else DTYPES[codec.depth]
        self.alpha, self.multiple = "straight" if codec.alpha else "stored", codec.multiple
        _depth(job, self._name, (codec.depth,))

    def stride(self, fps: Fraction) -> int:
        return math.ceil(fps / (self._codec.fastest or fps))

    def open(self, path: Path, shot: "Shot") -> Sink:
        from ..media.video import Segment

        return Segment(path, self._encoding(shot))

    def assemble(self, shot: "Shot", parts: Parts, sound: Asset | None) -> dict[Path, Path]:
        from ..media.video import Soundtrack, join_segments

        track = Soundtrack(sound.open, sound.name, float(shot.frames.start / shot.fps)) if sound else None
        whole = parts[0][1].with_suffix(".whole")
        join_segments(whole, [path for _, path in parts], self._encoding(shot), track)
        return {whole: Path(shot.output)}

    def _encoding(self, shot: "Shot") -> Encoding:
        rate = shot.fps / shot.frames.step
        return Encoding(self._name, self._container, rate, self._job.crf, self._job.encoder_preset)


class Stream(Output):
    """Raw RGBA on standard output."""

    alpha = "straight"
    is_one_size = True
    longest = sys.maxsize

    def __init__(self, job: Render) -> None:
        self.dtype = DTYPES[_depth(job, "a raw stream", tuple(DTYPES))]
        if job.workers or job.scheduler or job.resume or job.sweeps or job.sheet:
            raise Error("a raw stream is one run of frames: it cannot be swept, resumed, shared or put on a sheet")
        if sys.stdout.isatty():
            raise Error("`-o -` writes raw pixels: pipe them into another program")

    def open(self, path: Path, shot: "Shot") -> Sink:
        return _File(open(1, "wb", closefd=False), lambda file, pixels: file.write(pixels.data))


def output_for(job: Render) -> Output:
    suffix = Path(job.output).suffix.lower()
    if job.output == "-":
        return Stream(job)
    if suffix in VIDEOS:
        return Video(job, suffix)
    if suffix not in FORMATS:
        known = [*FORMATS, *VIDEOS]
        cause = unknown("format", suffix, known) if suffix else f"end its name with one of {' '.join(known)}"
        raise FileError(f"cannot write '{job.output}': {cause}")
    is_table = FORMATS[suffix].family == "chop" and (job.frames or 1) > 1 and not is_sequence(job.output)
    return Table() if is_table else Stills(job, suffix)


def is_sequence(pattern: str) -> bool:
    return any(found[1] is not None for found in _NUMBER.finditer(pattern))


def _numbered(pattern: str, frame: int) -> str:
    return _NUMBER.sub(lambda found: "%" if found[1] is None else format(frame, f"{found[1]}d"), pattern)


def _depth(job: Render, what: str, depths: tuple[int, ...]) -> int:
    if job.depth not in (None, *depths):
        raise Error(f"{what} takes a --depth of {' or '.join(map(str, depths))}, not {job.depth}")
    return job.depth or depths[0]


def _changing_channels() -> Error:
    return Error("its channels change from frame to frame, so one table cannot hold them: write a sequence")


class _File:
    def __init__(self, file: IO[bytes], write: Any) -> None:
        self.write, self.close = partial(write, file), file.close


class _Rows:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._frames: list[dict[str, np.ndarray]] = []

    def write(self, channels: dict[str, np.ndarray]) -> None:
        if self._frames and channels.keys() != self._frames[0].keys():
            raise _changing_channels()
        self._frames.append(channels)

    def close(self) -> None:
        with self._path.open("wb") as file:
            FORMATS[".csv"].write(
                file, {name: np.hstack([each[name] for each in self._frames]) for name in self._frames[0]}
            )
