"""`nodegraph play` in a real window, with real packets, MIDI bytes and key events."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mido
import numpy as np
import psutil
import pytest
from editor_driver import xvfb
from PIL import Image, ImageGrab
from pythonosc.udp_client import SimpleUDPClient
from signals import tone, write_clip, write_wave

NODEGRAPH = Path(sys.executable).with_name("nodegraph")
GRAPH = """nodegraph = 1
size = [64, 48]
fps = 20

[exposed.red]
default = 0.2
[exposed.green]
default = 0

[presets.calm]
red = 0.4
[presets.wild]
red = 1

[controls.green]
midi = "cc 7"

[nodes.flat]
op = "glsl"
code = "uniform vec3 rgb; // 0\\nvec4 source(vec2 uv) { return vec4(rgb, 1.0); }"
params.rgb = ["=red", "=green", 0]

[nodes.out]
op = "out"
inputs = ["flat"]
"""
TRAILS = """
[exposed.clear]
type = "pulse"
[nodes.past]
op = "feedback"
params.target = "sum"
params.reset = "=clear"
[nodes.sum]
op = "glsl"
inputs = ["flat", "past"]
code = "vec4 blend(vec4 a, vec4 b) { return vec4(a.rg, fract(b.b + a.r * 0.0371), 1.0); }"
"""


@pytest.fixture(scope="module")
def display():
    with xvfb((160, 120)) as name:
        yield name


class Playing:
    def __init__(self, display, folder, graph, *words, **environment):
        self.display, self.file, self.log = display, folder / "show.toml", folder / "log"
        self.environment = os.environ | {"DISPLAY": display} | environment
        self.file.write_text(graph)
        with self.log.open("w") as log:
            command = [NODEGRAPH, "play", self.file, *words]
            self.process = subprocess.Popen(command, env=self.environment, stderr=log, cwd=folder)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.process.terminate()
        self.process.wait(60)
        print(self.log.read_text())
        assert failure or "Traceback" not in self.log.read_text()

    def until(self, condition):
        deadline = time.monotonic() + 90
        while not (found := condition()):
            assert time.monotonic() < deadline and self.process.poll() is None, self.pixel()
            time.sleep(0.03)
        return found

    def pixel(self, at=(80, 60)):
        return ImageGrab.grab(xdisplay=self.display).getpixel(at)

    def shows(self, *color, at=(80, 60)):
        self.until(lambda: np.abs(np.subtract(self.pixel(at)[: len(color)], color)).max() <= 2)

    def says(self, pattern, times=1):
        return self.until(lambda: re.findall(pattern, self.log.read_text())[times - 1 :])[-1]

    def osc(self, times=1):
        return SimpleUDPClient("127.0.0.1", int(self.says(r"OSC: 127\.0\.0\.1:(\d+) is connected", times)))

    def xdotool(self, *words):
        subprocess.run(["xdotool", *words], env=self.environment, check=True)

    def key(self, key):
        self.xdotool("mousemove", "80", "60", "key", key)

    def end(self):
        self.key("Escape")
        assert self.process.wait(60) == 0


def test_keys_osc_reloads_and_a_crash(display, tmp_path):
    with Playing(display, tmp_path, GRAPH, "--osc", "0", "--preset", "calm", "--set", "green=0.2", "--stats") as show:
        show.shows(102, 51, 0)
        assert show.pixel((2, 2)) == (0, 0, 0)
        show.key("2")
        show.shows(255, 51, 0)
        show.key("b")
        show.shows(0, 0, 0)
        show.key("b")
        show.key("F11")
        show.shows(255, 51, 0, at=(157, 117))

        osc = show.osc()
        osc._sock.sendto(b"/green\0\0,f\0\0\x01", ("127.0.0.1", osc._port))
        show.says("malformed")
        osc.send_message("/gren", 1.0)
        show.says("did you mean 'green'")
        show.key("f")
        show.key("w")
        show.says("worst frame")
        osc.send_message("/green", 0.6)
        osc.send_message("/unknown", 1)
        show.says("unknown parameter 'unknown'")
        assert show.pixel() == (255, 51, 0)
        osc.send_message("/freeze", 0)
        show.shows(255, 153, 0)

        for broken, cause in [("[nodes", "not reloaded"), (GRAPH.replace('"glsl"', '"glls"'), "unknown operator")]:
            show.file.write_text(broken)
            show.says(cause)
        show.file.write_text(GRAPH.replace("rgb, 1.0", "rgb, oops"))
        show.says("node 'flat'.*oops")
        assert show.pixel() == (255, 153, 0)
        show.file.write_text(GRAPH.replace('"=green", 0]', '"=green", 1]'))
        show.shows(255, 153, 255)

        max(psutil.Process(show.process.pid).children(), key=lambda child: child.memory_info().rss).kill()
        show.says("started again")
        show.osc(times=2).send_message("/red", 0.0)
        show.shows(0, 153, 255)
        show.end()
        assert len(re.findall(r"worst frame [\d.]+ ms", show.log.read_text())) == 2


def test_a_midi_port_that_comes_and_goes(display, tmp_path):
    graph = GRAPH.replace('"=green", 0]', '"=green", "=tempo > 0"]')
    with tempfile.TemporaryDirectory() as ports, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as cable:
        backend = {"MIDO_BACKEND": "midi_port", "MIDI_PORTS": ports, "PYTHONPATH": str(Path(__file__).parent)}

        def send(kind, **fields):
            cable.sendto(mido.Message(kind, **fields).bin(), f"{ports}/Knobs")

        with Playing(display, tmp_path, graph, "--midi", "knob", **backend) as show:
            show.says("no port matches 'knob'")
            for times, (value, level) in enumerate([(127, 255), (32, 64)], 1):
                Path(ports, "Knobs.port").touch()
                show.says("'Knobs' is connected", times)
                send("control_change", control=7, value=value)
                send("program_change", program=1)
                show.shows(255, level)
                show.until(lambda: send("clock") or show.pixel()[2] == 255)
                Path(ports, "Knobs.port").unlink()
                show.says("unplugged", times)


def test_a_take_renders_what_was_shown(display, tmp_path):
    graph = (
        GRAPH.replace('inputs = ["flat"]', 'inputs = ["sum"]').replace('"=green", 0', '"=green + bass / 2", 0') + TRAILS
    )
    write_wave(tmp_path / "hum.wav", tone(80, 100))
    with Playing(display, tmp_path, graph, "--osc", "0", "--record", "a.take", "--audio", "hum.wav", "--mute") as show:
        osc = show.osc()
        show.shows(51, 127)
        osc.send_message("/clear", [])
        osc.send_message("/preset", "wild")
        show.shows(255, 127)
        engine = max(psutil.Process(show.process.pid).children(), key=lambda child: child.memory_info().rss)
        engine.suspend()  # So that frames are dropped.
        time.sleep(0.3)
        engine.resume()
        osc.send_message("/red", 0.0)  # The loop now holds a sum of every frame that stepped.
        show.shows(0, 127)
        shown = show.pixel()
        osc.send_message("/blackout", 1)
        show.shows(0, 0, 0)
        show.end()
    render = [NODEGRAPH, "render", show.file, "--take", "a.take", "--size", "16x16", "-o", "%04d.png"]
    subprocess.run(render, cwd=tmp_path, check=True)
    frames = [Image.open(path).getpixel((8, 8))[:3] for path in sorted(tmp_path.glob("*.png"))]
    lit = [frame for frame in frames if any(frame)]
    assert frames[0][0] == 51 and max(frame[0] for frame in frames) == 255 and frames[-1] == (0, 0, 0)
    assert np.abs(np.subtract(lit[-1], shown)).max() <= 1
    again = subprocess.run([NODEGRAPH, "play", show.file, "--record", "a.take"], cwd=tmp_path, capture_output=True)
    assert again.returncode == 1 and b"never written over" in again.stderr


def test_sound_cards_and_a_camera(display, tmp_path):
    """ALSA's file plug-in stands in for the card, and a clip for the camera."""
    (tmp_path / "in.raw").write_bytes(np.repeat(tone(8000, 60), 2).astype("<f4").tobytes())
    (tmp_path / "alsa.conf").write_text(
        f'pcm.card {{ type file slave.pcm {{ type null }} file "/dev/null" infile "{tmp_path}/in.raw" }}\n'
        "pcm.default { type plug slave { pcm card rate 48000 channels 2 format FLOAT_LE } }"
    )
    write_clip(tmp_path / "camera.avi", [np.full((48, 64, 3), (0, 0, 255), np.uint8)] * 3, "mjpeg", "yuvj420p")
    graph = GRAPH.replace('inputs = ["flat"]', 'inputs = ["both"]').replace('"=green", 0', '"=treb > 0.5", 0')
    graph += """[nodes.eye]\nop = "camera"\n[nodes.both]\nop = "glsl"\ninputs = ["flat", "eye"]
code = "vec4 blend(vec4 a, vec4 b) { return vec4(a.rg, b.b, 1.0); }"
"""
    words = ("--audio-in", "default", "--camera", "camera.avi")
    with Playing(display, tmp_path, graph, *words, ALSA_CONFIG_PATH=str(tmp_path / "alsa.conf")) as show:
        show.shows(51, 255, 255)
        show.says("camera: .* gives no picture; waiting")
        show.says("camera: .* is connected", times=2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [((), "no display"), (("--preset", "wlid"), "did you mean 'wild'"), (("--osc", "loud"), "needs a port")],
)
def test_mistakes_are_told_at_once(tmp_path, words, cause):
    with Playing("", tmp_path, GRAPH, *words) as show:
        assert show.process.wait(60) == 1 and cause in show.log.read_text()
