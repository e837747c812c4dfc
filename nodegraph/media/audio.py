"""Sound from a file: its samples, and what the analysis hears at any time in it."""

import itertools
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO

import av
import numpy as np

from ..errors import FileError
from .analysis import RATE, ROW, Analyzer, Hearing
from .container import open_media, picture_stream
from .heard import WAVEFORM, Heard

_SLIP = RATE // 25  # A jump in the timestamps smaller than this is their rounding, and no gap.
_PADDING = 0.1  # Seconds that an encoder may add to its packets, and that only a true header leaves out.


def read_sound(file: IO[bytes], name: str, start: float = 0, channels: int = 1) -> Iterator[np.ndarray]:
    """Blocks of float32 samples at `RATE`, a row a channel, from `start` seconds until the sound ends.

    Samples are placed by their timestamps, so a lost or damaged packet is a silence and what follows stays in step.
    In a clip, time 0 is the first picture.
    """
    with open_media(file, name) as container:
        stream = _sound_stream(container, name)
        origin = _origin(container, stream) + start
        given = 0
        for time, block in _decoded(container, stream, channels):
            ahead = 0 if time is None else round((time - origin) * RATE) - given
            if given and abs(ahead) < _SLIP:
                ahead = 0
            for done in range(0, ahead, RATE):
                yield np.zeros((channels, min(RATE, ahead - done)), np.float32)
            block = block[:, max(-ahead, 0) :]
            given += max(ahead, 0) + block.shape[1]
            if block.size:
                yield block


def check_sound(open_file: Callable[[], IO[bytes]], name: str) -> None:
    with open_file() as file, open_media(file, name) as container:
        _sound_stream(container, name)


def sound_length(open_file: Callable[[], IO[bytes]], name: str) -> float:
    """In seconds, from its packets: with no length in the header, FFmpeg guesses one from the first bit rate."""
    with open_file() as file, open_media(file, name) as container:
        stream = _sound_stream(container, name)
        ends = (
            (each.pts + (each.duration or 0)) * each.time_base
            for each in container.demux(stream)
            if each.pts is not None
        )
        measured = max(float(max(ends, default=0)) - _origin(container, stream), 0)
        stated = (container.duration or 0) / av.time_base
        return stated if abs(stated - measured) < _PADDING else measured


def _sound_stream(container: av.container.InputContainer, name: str) -> av.AudioStream:
    if not container.streams.audio:
        raise FileError("has no sound", file=name)
    return container.streams.audio[0]


def _origin(container: av.container.InputContainer, stream: av.AudioStream) -> float:
    first = picture_stream(container) or stream
    return float((first.start_time or 0) * (first.time_base or 0))


def _decoded(
    container: av.container.InputContainer, stream: av.AudioStream, channels: int
) -> Iterator[tuple[float | None, np.ndarray]]:
    def frames() -> Iterator[av.AudioFrame]:
        for packet in container.demux(stream):
            with suppress(av.InvalidDataError):
                yield from packet.decode()

    # A broadcast, or files joined end to end, may change its layout or rate on the way.
    for (_, layout, _), run in itertools.groupby(frames(), lambda each: (each.format.name, each.layout, each.rate)):
        # Mono goes to both sides at its own level, where FFmpeg's mix would lower it.
        resampler = av.AudioResampler("fltp", "mono" if layout.nb_channels == 1 else "stereo", RATE, RATE // 4)
        for decoded in itertools.chain(run, [None]):
            for frame in resampler.resample(decoded):
                block = frame.to_ndarray()
                block = block.mean(axis=0, keepdims=True) if len(block) > channels else block
                yield frame.time, np.broadcast_to(block, (channels, frame.samples))


def resampler(rate: int) -> Callable[[np.ndarray], np.ndarray]:
    """Brings successive blocks of mono float32 samples from a rate to `RATE`."""
    converter = av.AudioResampler("flt", "mono", RATE)

    def convert(samples: np.ndarray) -> np.ndarray:
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.sample_rate = rate
        return np.concatenate([samples[:0], *(each.to_ndarray()[0] for each in converter.resample(frame))])

    return convert


class _Spool:
    """A stream of records, computed as far as anyone has asked. They wait on disk, so that memory stays flat."""

    def __init__(self, blocks: Iterator[np.ndarray], dtype: np.dtype) -> None:
        self._blocks, self._dtype, self._count = blocks, dtype, 0
        self._file = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def read(self, start: int, stop: int) -> np.ndarray:
        """Records from `start` up to `stop`, with zeros for those before the first."""
        self._file.seek(self._count * self._dtype.itemsize)
        while self._count < stop:
            block = next(self._blocks)
            self._file.write(block.tobytes())
            self._count += len(block)
        records = np.zeros(stop - start, self._dtype)
        self._file.seek(max(start, 0) * self._dtype.itemsize)
        self._file.readinto(records[max(-start, 0) :].view(np.uint8).data)
        return records


class AudioFile:
    """What is heard at a time depends on the file and that time alone. After the end there is silence."""

    def __init__(
        self,
        open_file: Callable[[], IO[bytes]],
        name: str,
        hearing: Hearing,
        on_progress: Callable[[], object] = lambda: None,
    ) -> None:

        def samples() -> Iterator[np.ndarray]:
            with open_file() as file:
                for block in itertools.chain(read_sound(file, name), itertools.repeat(np.zeros((1, RATE), np.float32))):
                    on_progress()
                    yield block[0]

        check_sound(open_file, name)
        self.offset = hearing.offset
        self._rows = _Spool(map(Analyzer(hearing).feed, samples()), ROW)
        self._samples = _Spool(samples(), np.dtype(np.float32))

    def at(self, time: float, dt: float, since: float = 0) -> Heard:
        """What a frame shows.

        It owns the sound within half a frame of it, so no click falls between two frames, and that of any frames
        dropped in the `since` seconds before it.
        """
        time -= self.offset
        first, last = Heard.row_at(time + dt / 2 - max(dt, since)), Heard.row_at(time + dt / 2)
        start = round(time * RATE) - WAVEFORM // 2
        waveform = partial(self._samples.read, start, start + WAVEFORM)
        return Heard.of(self._rows.read(first, last + 1), last, Heard.rows_in(time) - last, waveform)
