"""A clip's frames by number, in any order.

Opening reads every packet's timestamp and decodes nothing but the first frame. From then on a frame is known by its
timestamp, so seeking is exact, and a frame that will not decode is noticed by its absence.
"""

import bisect
import math
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from fractions import Fraction
from itertools import takewhile
from typing import IO

import av
import numpy as np
from av.sidedata.sidedata import Type as SideData
from av.video.reformatter import VideoReformatter

from .. import limits
from ..errors import FileError
from .container import open_media, picture_stream
from .footage import Footage
from .pixels import Pixels, pixels_of

# Backwards, frames are decoded forwards in runs of this size. Two runs are held: one showing and one on its way.
_RUN_BYTES = 256 << 20
_ALPHA_DECODERS = {"vp9": "libvpx-vp9", "vp8": "libvpx"}  # FFmpeg's own drop a WebM's alpha in silence


class Clip(Footage):
    def __init__(self, open_file: Callable[[], IO[bytes]], name: str) -> None:
        super().__init__(name)
        self._open = open_file
        with open_file() as file, open_media(file, name) as container:
            stream = picture_stream(container)
            if stream is None:
                raise FileError("has no video", file=name)
            limits.IMAGE_SIDE.check(max(stream.width, stream.height))
            self.has_sound = bool(container.streams.audio)
            self._index(container, stream)
            pixel_aspect = stream.sample_aspect_ratio or 1
        with closing(self._frames(0)) as frames:
            _, first = next(frames, (0, None))
        if first is None:
            raise FileError("has no frame that can be decoded", file=name)
        self.size = (round(first.width * pixel_aspect), first.height)
        self._turn = (1, 0, 0, 1)
        if display := first.side_data.get(SideData.DISPLAYMATRIX):
            a, b, _, c, d = np.sign(np.frombuffer(bytes(display), np.int32)[:5]).tolist()
            if abs(a) + abs(b) == abs(c) + abs(d) == 1:
                self._turn, self.size = (a, b, c, d), self.size[::-1] if b else self.size
        self._run_length = min(max(_RUN_BYTES // sum(plane.buffer_size for plane in first.planes), 1), 300)
        self._reformatter = VideoReformatter()
        self.sample = pixels_of(first, self._reformatter).turned(*self._turn)
        self._forwards: Iterator[tuple[int, av.VideoFrame]] = iter(())
        self._at: tuple[int, av.VideoFrame] = (-1, first)  # what was shown last, and for which number
        self._next: tuple[int, av.VideoFrame] | None = None  # one that came early, after a damaged one
        self._runs: dict[int, Future[dict[int, av.VideoFrame]]] = {}
        self._rewinder = ThreadPoolExecutor(1, "rewind")
        self._previous = -1

    def _index(self, container: av.container.InputContainer, stream: av.VideoStream) -> None:
        stamps, keys, end, whole = [], [], 0.0, True
        last = (-math.inf, 0)  # the timestamp and length of the last frame shown
        for packet in container.demux():
            if not packet.size:
                continue
            stamp = packet.pts if packet.pts is not None else packet.dts or 0
            end = max(end, float((stamp + (packet.duration or 0)) * packet.time_base))
            if packet.stream_index == stream.index:
                whole = not packet.is_corrupt
                if packet.is_keyframe:
                    keys.append((stamp, stamp if packet.dts is None else min(stamp, packet.dts)))
                if not packet.is_discard:
                    stamps.append(packet.pts)
                    last = max(last, (stamp, packet.duration or 0))
        if not stamps:
            raise FileError("is truncated: it holds no frames", file=self.name)

        tick = stream.time_base or Fraction(1)
        self.rate = Fraction(stream.guessed_rate or stream.average_rate or 25)
        # A bare stream has no timestamps, and AVI has them in the order of decoding: those are played by counting.
        counted = None in stamps or (container.format.name == "avi" and stream.codec_context.has_b_frames)
        self._stamps: list[int] = [] if counted else sorted({stamp or 0 for stamp in stamps})
        self._keys = [] if counted else sorted(keys)
        if counted:
            self.times = np.arange(len(stamps)) / float(self.rate)
        else:
            self.times = (np.array(self._stamps) - self._stamps[0]) * float(tick)
            self.slack += min(float(tick) / 2, 0.0005)  # Matroska rounds to milliseconds
        self.duration = float(self.times[-1]) + float(last[1] * tick if last[1] and not counted else 1 / self.rate)
        if abs(self.duration * self.rate - len(self.times)) > 1:  # a variable rate
            mean = Fraction(len(self.times) / self.duration).limit_denominator(1001)
            self.rate = self.rate if self.rate <= 2.5 * mean else mean

        promised = (container.duration or 0) / av.time_base
        listed = stream.frames if container.format.name == "avi" else 0
        if not whole or (not counted and end < promised - 0.25) or end < (listed - 2) * tick:
            self.fault = f"is truncated: it ends at {self.duration:.2f} s"

    def _decode(self, index: int) -> Pixels:
        step, self._previous = index - self._previous, index
        if step % len(self.times) > len(self.times) / 2 and -step % len(self.times) < 2 * self._run_length:
            frame = self._from_run(index)
        else:
            self._runs.clear()
            frame = self._step_to(index)
        return pixels_of(frame, self._reformatter).turned(*self._turn)

    def _step_to(self, index: int) -> av.VideoFrame:
        at = self._at[0]
        if at == index:
            return self._at[1]
        is_jump = not 0 <= at <= index or (index - at > 16 and self._key_before(index) > self._key_before(at))
        if is_jump:
            self._forwards, self._next = self._frames(index), None
        while following := self._next or next(self._forwards, None):
            self._next = following if following[0] > index else None
            if self._next:
                break
            self._at = following
            if following[0] == index:
                break
        if self._at[0] != index or self._at[1].is_corrupt:
            self._damaged(index)
        self._at = (index, self._last_before(index) if is_jump and self._at[0] != index else self._at[1])
        return self._at[1]

    def _from_run(self, index: int) -> av.VideoFrame:
        run = index // self._run_length
        self._forwards, self._at = iter(()), (-1, self._at[1])
        earlier = (run - 1) % -(-len(self.times) // self._run_length)
        self._runs = {
            each: self._runs.get(each) or self._rewinder.submit(self._run, each)
            for each in dict.fromkeys([run, earlier])
        }
        frames = self._runs[run].result()
        if index not in frames or frames[index].is_corrupt:
            self._damaged(index)
        self._at = (-1, frames.get(index) or self._last_before(index))
        return self._at[1]

    def _run(self, run: int) -> dict[int, av.VideoFrame]:
        first, found = run * self._run_length, {}
        with closing(self._frames(first)) as frames:
            for index, frame in frames:
                found[index] = frame
                if index >= first + self._run_length - 1:
                    break
        return found

    def _last_before(self, index: int) -> av.VideoFrame:
        """What a frame that will not decode holds, so that it looks the same however it is reached."""
        for doubling in range(index.bit_length() + 1):
            with closing(self._frames(max(index - 2**doubling, 0))) as frames:
                if found := deque(takewhile(lambda each: each[0] < index, frames), maxlen=1):
                    return found[0][1]
        return self._at[1]

    def _damaged(self, index: int) -> None:
        self.notice = f"{self.name}: the frame at {self.times[index]:.2f} s is damaged"

    def _key_before(self, index: int) -> int:
        return bisect.bisect_right(self._keys, self._stamps[index], key=lambda key: key[0]) - 1 if self._keys else 0

    def _frames(self, first: int) -> Generator[tuple[int, av.VideoFrame], None, None]:
        """The frames that decode, with their numbers, from `first` on."""
        with self._open() as file, open_media(file, self.name) as container:
            stream = picture_stream(container)
            assert stream is not None
            decoder = stream.codec_context
            if decoder.name in _ALPHA_DECODERS and "alpha_mode" in map(str.lower, stream.metadata):
                decoder = av.CodecContext.create(_ALPHA_DECODERS[decoder.name], "r")  # type: ignore[assignment]
            decoder.thread_type = "AUTO"
            index = -1
            for packet in self._packets(container, stream, self._key_before(first)):
                frames = []
                with suppress(av.FFmpegError):
                    frames = decoder.decode(packet)
                for frame in frames:
                    index = bisect.bisect_left(self._stamps, frame.pts or 0) if self._stamps else index + 1
                    if first <= index < len(self.times) and (not self._stamps or self._stamps[index] == frame.pts):
                        yield index, frame

    def _packets(self, container: av.container.InputContainer, stream: av.VideoStream, key: int) -> Iterator[av.Packet]:
        """Packets from a key frame on. Some formats seek roughly, so one that overshoots is sent further back."""
        if key <= 0:
            yield from container.demux(stream)
            return
        wanted = self._keys[key][0]
        for target in (wanted, self._keys[key][1], self._keys[key - 1][1], self._keys[0][1]):
            container.seek(target, stream=stream)
            packets = container.demux(stream)
            found = next((each for each in packets if each.is_keyframe and (each.pts or 0) >= wanted), None)
            if found is not None and found.pts == wanted:
                yield found
                yield from packets
                return
