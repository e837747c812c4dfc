"""Writing video, in two steps: ranges of frames are encoded as segments, and segments are joined with the sound.

One process, a resumed render and a farm all go this way, so they make the same file. Joining copies packets. Only a
GIF is encoded then, from lossless segments, because its palette must have seen every frame.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import IO

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from ..errors import MachineError
from .analysis import RATE as SOUND_RATE
from .audio import read_sound
from .codecs import CODECS, Encoding

BT709 = 1  # FFmpeg's number for the primaries, the transfer curve and the matrix alike.
REORDERED = 2  # The most frames by which H.264 decodes ahead of showing, with pyramids of B-frames.


@dataclass(frozen=True)
class Soundtrack:
    open: Callable[[], IO[bytes]]
    name: str
    start: float = 0  # Seconds into the file at the first frame.


def check_encoder(codec: str) -> None:
    try:
        av.Codec(CODECS[codec].encoder, "w")
    except ValueError:
        raise MachineError(f"this PyAV has no {codec} encoder; `-o -` pipes frames to an ffmpeg that has") from None


class Segment:
    """Encodes frames of one size: RGBA, or else the two planes of NV12, one above the other."""

    def __init__(self, path: Path, encoding: Encoding) -> None:
        self._codec = codec = CODECS[encoding.codec]
        self._reformatter, self._tick, self._count = VideoReformatter(), 1 / encoding.rate, 0
        self._is_yuv = not av.VideoFormat(codec.pixels).is_rgb
        self._output = av.open(f"file:{path}", "w", format=codec.segments or encoding.container)
        stream = self._output.add_stream(codec.encoder, encoding.rate, codec.options(encoding))
        assert isinstance(stream, av.VideoStream)
        self._stream, stream.pix_fmt, stream.thread_type = stream, codec.pixels, "AUTO"
        if self._is_yuv:
            context = stream.codec_context
            context.colorspace = context.color_primaries = context.color_trc = BT709
            context.color_range = ColorRange.MPEG

    def write(self, pixels: np.ndarray) -> None:
        frame = av.VideoFrame.from_numpy_buffer(pixels, "nv12") if pixels.ndim == 2 else self._converted(pixels)
        if self._count == 0:
            self._stream.width, self._stream.height = frame.width, frame.height
        frame.pts, frame.time_base, frame.color_primaries, frame.color_trc = self._count, self._tick, BT709, BT709
        self._count += 1
        with _encoding():
            self._output.mux(self._stream.encode(frame))

    def close(self) -> None:
        with _encoding(), self._output:
            self._output.mux(self._stream.encode(None))

    def _converted(self, pixels: np.ndarray) -> av.VideoFrame:
        if any(margins := [-side % self._codec.multiple for side in pixels.shape[:2]]):
            pixels = np.pad(pixels, [(0, margins[0]), (0, margins[1]), (0, 0)], mode="edge")
        return self._reformatter.reformat(
            av.VideoFrame.from_ndarray(pixels, "rgba" if pixels.itemsize == 1 else "rgba64le"),
            format=self._codec.pixels,
            dst_colorspace=Colorspace.ITU709 if self._is_yuv else None,
            dst_color_range=ColorRange.MPEG if self._is_yuv else None,
            interpolation=Interpolation.AREA | Interpolation.ACCURATE_RND,
        )


@contextmanager
def _encoding() -> Iterator[None]:
    try:
        yield
    except OSError:
        raise  # The caller knows which output the disk had no room for.
    except av.FFmpegError as error:
        raise MachineError(f"the video encoder refused these frames or settings: {error.strerror}") from error


def join_segments(path: Path, segments: Sequence[Path], encoding: Encoding, sound: Soundtrack | None = None) -> None:
    options = {"movflags": "+faststart"} if encoding.container in ("mp4", "mov") else {}
    # By name, since moving the index to the front reads the file back.
    with _encoding(), av.open(f"file:{path}", "w", format=encoding.container, container_options=options) as output:
        if encoding.container == "gif":
            _write_gif(output, segments, encoding.rate)
        else:
            _copy_packets(output, segments, encoding, sound)


def _copy_packets(
    output: OutputContainer, segments: Sequence[Path], encoding: Encoding, sound: Soundtrack | None
) -> None:
    tick, count = 1 / encoding.rate, 0
    with ExitStack() as stack:
        template = stack.enter_context(av.open(f"file:{segments[0]}")).streams.video[0]
        stream = output.add_stream_from_template(template, opaque=True)
        if "alpha_mode" in template.metadata:
            stream.metadata["alpha_mode"] = "1"
        stream.time_base, stream.codec_context.framerate = tick, encoding.rate
        track = sound and _Track(output, sound, encoding, stack)
        for segment in segments:
            first = count
            with av.open(f"file:{segment}") as source:
                for packet in source.demux(video=0):
                    if packet.pts is None:
                        continue
                    packet.pts = first + round(packet.pts * packet.time_base / tick)
                    packet.dts = count - (REORDERED if encoding.codec == "h264" else 0)
                    packet.stream, packet.time_base, packet.duration = stream, tick, 1
                    output.mux(packet)
                    count += 1
                    if track:
                        track.write_until(count * tick)
        if track:
            track.finish()


class _Track:
    """A file's sound, cut or padded with silence to the video's length, and written alongside its frames."""

    def __init__(self, output: OutputContainer, sound: Soundtrack, encoding: Encoding, stack: ExitStack) -> None:
        self._output, self._written = output, 0
        stream = output.add_stream(CODECS[encoding.codec].sound, SOUND_RATE, layout="stereo")
        assert isinstance(stream, av.AudioStream)
        self._stream, stream.bit_rate = stream, 256_000
        self._pending = np.zeros((2, 0), np.float32)
        self._blocks = _samples(stack.enter_context(sound.open()), sound)

    def write_until(self, time: Fraction) -> None:
        wanted = round(time * SOUND_RATE) - self._written
        while self._pending.shape[1] < wanted:
            self._pending = np.hstack([self._pending, next(self._blocks)])
        samples, self._pending = np.hsplit(self._pending, [wanted])
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
        frame.sample_rate, frame.time_base, frame.pts = SOUND_RATE, Fraction(1, SOUND_RATE), self._written
        self._written += wanted
        self._output.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._output.mux(self._stream.encode(None))


def _samples(file: IO[bytes], sound: Soundtrack) -> Iterator[np.ndarray]:
    """Blocks of stereo samples from `sound.start` on, and then silence without end."""
    yield from read_sound(file, sound.name, sound.start, channels=2)
    yield from itertools.repeat(np.zeros((2, SOUND_RATE), np.float32))


def _write_gif(output: OutputContainer, segments: Sequence[Path], rate: Fraction) -> None:
    def frames() -> Iterator[av.VideoFrame]:
        count = itertools.count()
        for segment in segments:
            with av.open(f"file:{segment}") as source:
                for frame in source.decode(video=0):
                    frame.pts, frame.time_base = next(count), 1 / rate
                    yield frame

    first = next(frames())
    graph = av.filter.Graph()
    source = graph.add_buffer(width=first.width, height=first.height, format=first.format, time_base=1 / rate)
    graph.link_nodes(source, graph.add("palettegen"), graph.add("buffersink")).configure()
    for frame in frames():
        graph.push(frame)
        list(_pulled(graph))
    graph.push(None)
    (palette,) = _pulled(graph)

    # An ordered dither holds still from frame to frame, where error diffusion would crawl.
    graph = av.filter.Graph()
    use = graph.add("paletteuse", "dither=bayer:bayer_scale=4")
    pictures, palettes = (
        graph.add_buffer(width=each.width, height=each.height, format=each.format, time_base=1 / rate)
        for each in (first, palette)
    )
    pictures.link_to(use, 0, 0)
    palettes.link_to(use, 0, 1)
    use.link_to(graph.add("buffersink"))
    graph.configure()
    palette.pts = 0
    palettes.push(palette)
    palettes.push(None)

    # Delays are hundredths of a second. Rounding each frame's start, not its length, keeps the total true.
    stream = output.add_stream("gif", 100, width=first.width, height=first.height, pix_fmt="pal8")
    assert isinstance(stream, av.VideoStream)
    starts = itertools.pairwise(math.floor(index * 100 / rate + Fraction(1, 2)) for index in itertools.count())
    for picture in itertools.chain(frames(), [None]):
        pictures.push(picture)
        for frame in _pulled(graph):
            start, stop = next(starts)
            frame.pts, frame.time_base = start, Fraction(1, 100)
            for packet in stream.encode(frame):
                packet.duration = stop - start
                output.mux(packet)


def _pulled(graph: av.filter.Graph) -> Iterator[av.VideoFrame]:
    try:
        while True:
            yield graph.vpull()
    except (av.BlockingIOError, av.EOFError):
        return
