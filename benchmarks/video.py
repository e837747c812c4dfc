"""W1, `chain.toml` at 1080p as far as encoder-ready frames, and W5, the same to H.264 as a whole process."""

import itertools
import tempfile
from fractions import Fraction
from pathlib import Path

from harness import NODEGRAPH, PEERS, beyond, command, compare, report
from peers.chain import CHAIN, GSTREAMER_ENV, ffmpeg, gstreamer

import nodegraph as ng
from nodegraph.media.codecs import Encoding
from nodegraph.media.video import Segment

SHADERFLOW = Path(__file__).parent / "peers" / "shaderflow_chain.py"
X264 = ["-pix_fmt", "yuv420p", "-c:v", "libx264", "-preset", "veryfast", "-crf", "20"]


def to_frames(engine: ng.Engine, folder: Path, frames: int = 16) -> None:
    peers = {
        "GStreamer": lambda count: command(*gstreamer(count, "fakesink"), env=GSTREAMER_ENV),
        "ShaderFlow": lambda count: command(PEERS, SHADERFLOW, count, folder / "raw.yuv"),
        "ffmpeg": lambda count: command(*ffmpeg(count, folder), "-pix_fmt", "yuv420p", "-f", "null", "-"),
    }
    clock = itertools.count()
    contenders = {"nodegraph": lambda: [engine.render(next(clock), dtype="nv12") for _ in range(frames)]}
    contenders |= {name: beyond(run(frames + 2), run(2)) for name, run in peers.items()}
    times = compare(contenders, rounds=3, per=frames)
    report("W1: a 1080p frame, ready to encode", times, faster={"GStreamer": 8, "ShaderFlow": 8, "ffmpeg": 2})


def to_h264(engine: ng.Engine, folder: Path, frames: int = 120) -> None:
    pictures, video = [engine.render(frame, dtype="nv12") for frame in range(frames)], folder / "out.mp4"

    def encode_alone() -> None:
        segment = Segment(video, Encoding("h264", "mp4", Fraction(60), 20, "veryfast"))
        for picture in pictures:
            segment.write(picture)
        segment.close()

    sink = f"x264enc speed-preset=veryfast pass=qual quantizer=20 ! mp4mux ! filesink location={video}"
    contenders = {
        "nodegraph": command(NODEGRAPH, "render", CHAIN, "-o", video, "--frames", frames, "--crf", 20),
        "GStreamer": command(*gstreamer(frames, sink), env=GSTREAMER_ENV),
        "ShaderFlow": command(PEERS, SHADERFLOW, frames, video),
        "ffmpeg": command(*ffmpeg(frames, folder), *X264, video),
        "x264 alone": encode_alone,
    }
    times = compare(contenders, rounds=1, warm=False)  # A peer takes a minute, and W1 has filled every cache.
    report("W5: 120 such frames to H.264", times, faster={"GStreamer": 5, "ShaderFlow": 5}, within={"x264 alone": 2.2})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ng.Engine(ng.load(CHAIN)) as chain:
        to_frames(chain, Path(scratch))
        to_h264(chain, Path(scratch))
