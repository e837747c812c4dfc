"""Stills from the command line: the first PNG, a PNG sequence, and one specimen over many photos."""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import NODEGRAPH, PEERS, command, compare, report
from peers import grade
from peers.chain import CHAIN, HEIGHT, WIDTH, ffmpeg
from PIL import Image

import nodegraph as ng


def afresh(folder: Path, *words: object):
    """A command that finds its folder empty."""

    def run() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        command(*words)()

    return run


def first_png(folder: Path) -> None:
    out = folder / "out"
    contenders = {
        "nodegraph": afresh(out, NODEGRAPH, "render", CHAIN, "-o", out / "first.png"),
        "ffmpeg": afresh(out, *ffmpeg(1, folder), out / "first.png"),
    }
    report("Command to first PNG", compare(contenders, rounds=7), within={"ffmpeg": 1.5})


def sequence(folder: Path, frames: int = 120) -> None:
    """ffmpeg is timed on its own chain, and also on only compressing our frames, whose files are the ones to match."""
    ours, theirs, same, raw = (folder / name for name in ("ours", "theirs", "same", "raw.rgba"))
    with ng.Engine(ng.load(CHAIN)) as engine, raw.open("wb") as file:
        file.writelines(engine.render(frame, dtype="uint8") for frame in range(frames))
    fastest = ["-compression_level", 1, "-pred", "up"]
    from_raw = f"ffmpeg -v error -f rawvideo -pix_fmt rgba -s {WIDTH}x{HEIGHT} -i".split()
    contenders = {
        "nodegraph": afresh(ours, NODEGRAPH, "render", CHAIN, "-o", ours / "%04d.png", "--frames", frames),
        "ffmpeg": afresh(theirs, *ffmpeg(frames, folder), theirs / "%04d.png"),
        "ffmpeg, only compressing ours": afresh(same, *from_raw, raw, same / "%04d.png"),
        "ffmpeg, its fastest compression": afresh(theirs, *ffmpeg(frames, folder), *fastest, theirs / "%04d.png"),
    }
    report("A 1080p PNG sequence, a frame", compare(contenders, rounds=2, per=frames, warm=False), faster={"ffmpeg": 3})
    our_bytes, their_bytes = (sum(path.stat().st_size for path in each.iterdir()) for each in (ours, same))
    print(
        f"Our files are {our_bytes / their_bytes:.2f}x the size of ffmpeg's of the same frames (target: 1.5x at most)."
    )


def photos(folder: Path, count: int = 200) -> None:
    (source := folder / "photos").mkdir()
    with ng.Engine(ng.load(CHAIN)) as engine:
        grain = np.random.default_rng(0).normal(0, 6, (HEIGHT, WIDTH, 1))
        picture = (engine.render(dtype="uint8")[..., :3] + grain).clip(0, 255).astype(np.uint8)
    for index in range(count):
        Image.fromarray(np.roll(picture, index, axis=1)).save(source / f"{index}.jpg", quality=90)
    graph, specimen, out = ng.Graph(), folder / "grade.specimen", folder / "out"
    graph.add("out", graph.add("glsl", graph.add("in"), code=grade.GRADE))
    graph.save(specimen)
    contenders = {
        "nodegraph": afresh(out, NODEGRAPH, "render", specimen, "--input", source / "*.jpg", "-o", out / "{input}.jpg"),
        "bare moderngl": afresh(out, sys.executable, grade.__file__, "moderngl", source, out),
        "OpenCV": afresh(out, PEERS, grade.__file__, "opencv", source, out),
    }
    times = compare(contenders, rounds=2, per=count, warm=False)
    report(f"A specimen over {count} 1080p photos, each", times, within={"bare moderngl": 1.2})


if __name__ == "__main__":
    for benchmark in first_png, sequence, photos:
        if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                benchmark(Path(scratch))
