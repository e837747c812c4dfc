"""Sound, footage and control. `python benchmarks/live.py soak 600` plays for that many seconds and reports memory."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import av
import mido
import psutil
from harness import NODEGRAPH, beyond, command, compare, report
from peers.chain import CHAIN, GSTREAMER_ENV, ffmpeg, gstreamer
from pythonosc.udp_client import SimpleUDPClient

import nodegraph as ng
from nodegraph.gpu.device import Device
from nodegraph.live.desk import MidiIn, OscIn
from nodegraph.live.player import Player
from nodegraph.live.report import Status
from nodegraph.media.analysis import Hearing
from nodegraph.media.audio import AudioFile

# A drum at 120 BPM, a tone and hiss.
SONG = "aevalsrc='0.6*sin(380*t)*exp(-9*mod(t,0.5))+0.1*sin(2765*t)+0.05*random(0)':s=44100:d={}"


def generate(path: Path, source: str, *options: object) -> Path:
    command("ffmpeg", "-f", "lavfi", "-i", source, *options, path)()
    return path


def clip(path: Path, frames: int, size: str = "1920x1080") -> Path:
    """One group of pictures, which is the worst case for playing backwards."""
    options = ("-frames:v", frames, "-pix_fmt", "yuv420p", "-preset", "veryfast", "-colorspace", "bt709")
    return generate(path, f"testsrc2=s={size}:r=30", *options)


def grade(folder: Path) -> None:
    """The chain workload, with a clip in place of its source."""
    graph = ng.load(CHAIN)
    graph.change(("nodes", "plasma"), {"op": "in"})
    graph.save(folder / "grade.toml")
    clips, output = {frames: clip(folder / f"{frames}.mp4", frames) for frames in (36, 4)}, folder / "graded.mp4"
    sink = f"x264enc speed-preset=veryfast pass=qual quantizer=20 ! mp4mux ! filesink location={output}"
    encoder = ["-pix_fmt", "yuv420p", "-c:v", "libx264", "-preset", "veryfast", "-crf", 20, output]
    commands = {
        "nodegraph": lambda n: [
            NODEGRAPH,
            "render",
            folder / "grade.toml",
            "--input",
            clips[n],
            "--crf",
            20,
            "-o",
            output,
        ],
        "GStreamer": lambda n: gstreamer(n, sink, clip=clips[n]),
        "ffmpeg": lambda n: [*ffmpeg(n, folder, clips[n]), *encoder],
    }
    for words in commands.values():
        command(*words(4), env=GSTREAMER_ENV)()  # Fills the shader cache.
    contenders = {
        name: beyond(*(command(*words(n), env=GSTREAMER_ENV) for n in clips)) for name, words in commands.items()
    }
    times = compare(contenders, rounds=2, per=32, warm=False)
    report("A 1080p clip through 12 operators to H.264, a frame", times, faster={"GStreamer": 2, "ffmpeg": 1})


def playback(folder: Path, frames: int = 120) -> None:
    path, device = clip(folder / "play.mp4", frames), Device()

    def show(graph: ng.Graph) -> None:
        with ng.Engine(graph, device=device, live=True) as engine, device:
            for frame in range(frames):
                engine.texture(frame)
                device.finish()

    def movie(**params: object) -> ng.Graph:
        graph = ng.Graph(fps=30)
        graph.add("out", graph.add("movie", file=path, ending="hold", **params))
        return graph

    one_pass = ng.Graph(size=(1920, 1080))
    still = one_pass.add("checker", format="rgba8")
    one_pass.add(
        "out", one_pass.add("glsl", still, code="uniform float time;\nvec4 recolor(vec4 c) { return c * time; }")
    )

    def floor() -> None:
        with av.open(str(path)) as container:
            container.streams.video[0].thread_type = "AUTO"
            for _ in container.decode(video=0):
                pass
        show(one_pass)

    contenders = {"forward": partial(show, movie()), "decoding and one pass": floor}
    times = compare(contenders | {"reverse": partial(show, movie(reverse=True))}, rounds=2, per=frames, warm=False)
    report(
        "Playing a 1080p clip, a frame",
        {name: times[name] for name in contenders},
        within={"decoding and one pass": 1.3},
    )
    report("Playing it backwards", {name: times[name] for name in ("reverse", "forward")}, within={"forward": 3})


def analysis(folder: Path) -> None:
    minute = generate(folder / "minute.mp3", SONG.format(60), "-ac", 2)
    hour = folder / "hour.mp3"
    command("ffmpeg", "-stream_loop", 59, "-i", minute, "-c", "copy", hour)()
    sound = AudioFile(partial(hour.open, "rb"), hour.name, Hearing())
    began = time.process_time()
    sound.at(300, 0)
    print(f"Analysis of a stereo MP3: {300 / (time.process_time() - began):.0f}x real time (target: 100x)")
    for seconds in (600, 3590):
        tempo = sound.at(seconds, 0).names["tempo"]
        print(f"  after {seconds} s: {psutil.Process().memory_info().rss / 2**20:.1f} MiB resident, {tempo:.1f} BPM")


def latency() -> None:
    """Counts the frames shown between a message's arrival and its picture, in a real player."""
    graph = ng.Graph(size=(16, 16))
    graph.expose("red")
    graph.add("out", graph.add("constant", color=["=red", 0, 0]))
    graph.change(("controls", "red"), {"midi": "cc 1"})
    with Device() as device:
        player = Player(device)
        player.open(graph, 1, Status(), set(), {}, careful=False)
        player.attach("osc", OscIn, "0")
        player.attach("midi", MidiIn, "none")
        line = Mock(is_clear=False)
        while not (port := re.search(r"OSC: .*:(\d+)", " ".join(player.news))):
            player.turn(line)
        osc, midi = (player.companions[name].device for name in ("osc", "midi"))
        senders = {
            osc: partial(SimpleUDPClient("127.0.0.1", int(port[1])).send_message, "/red"),
            midi: lambda value: midi._hear(mido.Message("control_change", control=1, value=127 * value)),
        }
        for inlet, send in senders.items():
            counts = []
            for value in [1, 0] * 25:
                send(value)
                while inlet._arrived.empty():
                    time.sleep(0.001)
                before = player.frames
                while player.texture(None)[0].download()[0, 0, 0] != value:
                    time.sleep(player.turn(line) or 0)
                counts.append(player.frames - before)
            print(
                f"{inlet.kind}: {len(counts)} messages, each in the picture within {max(counts)} frame(s) (target: 1)"
            )
        for name in ("osc", "midi"):
            player.attach(name, None)


@contextmanager
def display() -> Iterator[str]:
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "320x180x24"], stdout=subprocess.PIPE, text=True
    )
    with server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def soak(folder: Path, seconds: int) -> None:
    song, loop = generate(folder / "song.ogg", SONG.format(seconds)), clip(folder / "loop.mp4", 45, "160x90")
    graph = ng.load("footage-grade")
    graph.set("", "halation", "=bass")
    graph.save(folder / "show.toml")
    words = [folder / "show.toml", "--input", loop, "--audio", song, "--osc", 0, "--fps", 15, "--seconds", seconds]
    with display() as name:
        arguments = [str(word) for word in (NODEGRAPH, "play", *words, "--record", folder / "show.take", "--stats")]
        show = psutil.Popen(arguments, env=os.environ | {"DISPLAY": name}, stderr=subprocess.PIPE, text=True)
        port = next(found[1] for line in show.stderr if (found := re.search(r"OSC: .*:(\d+)", line)))
        osc = SimpleUDPClient("127.0.0.1", int(port))
        for tick in range(seconds // 2 - 3):
            osc.send_message("/preset", tick % len(graph.presets))
            time.sleep(2)
            if tick % 30 == 15 or tick == seconds // 2 - 4:
                resident = [each.memory_info().rss / 2**20 for each in (show, *show.children())]
                print(f"{2 * tick + 2:4} s: " + " + ".join(f"{each:.1f}" for each in resident) + " MiB", flush=True)
        print(show.communicate()[1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        parts = {"analysis": analysis, "grade": grade, "playback": playback, "latency": lambda _: latency()}
        if sys.argv[1:2] == ["soak"]:
            soak(Path(scratch), int(sys.argv[2]))
        else:
            for name in sys.argv[1:] or parts:
                parts[name](Path(scratch))
