"""Whole comparisons, of files and graphs whose numbers are known."""

import json
from pathlib import Path

import numpy as np
import pytest
from commands import nodegraph
from PIL import Image
from pytest import approx

import nodegraph as ng
from nodegraph.jobs import Compare, Render

WAVE = """uniform float phase; uniform float lift;
vec4 source(vec2 uv) { return vec4(vec3(0.4 + lift + 0.3 * sin(6.283185 * (4.0 * uv.x + phase))), 1.0); }"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def wave(seconds=2.0):
    """Four upright stripes, which slide by one of themselves each second."""
    graph = ng.Graph(size=(192, 48), fps=24, duration=seconds)
    graph.expose("lift", default=0)
    graph.add("out", graph.add("glsl", code=WAVE, phase="=time", lift="=lift"))
    return graph


def plain(name, color, size=(16, 8)):
    Image.new("RGBA", size, color).save(name)
    return name


def test_a_graph_against_its_own_still():
    Render(wave(), "still.npy", size=(96, 24), start=5).run()
    result = Compare(wave(), "still.npy", start=5, values={"lift": "0.1"}).run()
    a, b = result["a"], result["b"]
    assert (a["size"], a["frames"], a["temporal"]) == ((96, 24), 1, None)
    assert result["psnr"] == approx(20, abs=0.05)
    assert (a["luminance"], b["luminance"], b["contrast"]) == approx((0.5, 0.4, 0.3 / 2**0.5), abs=0.002)
    assert result["apart"]["luminance_histogram"] == approx(0.1, abs=0.01)
    assert result["apart"]["hue_histogram"] is None
    assert (b["horizontal"]["half"], b["vertical"]["half"]) == (approx(1 / 6, abs=0.01), None)
    assert Compare(wave(), "still.npy", start=5).run()["identical"]


def test_time_in_a_clip_of_another_rate():
    Render(wave(), "clip.mp4", fps=12, crf=4).run()
    result = Compare(wave(), "clip.mp4").run()
    assert result["psnr"] > 40
    for side in result["a"], result["b"]:
        assert (side["frames"], side["rate"]) == (24, 12)
        assert side["temporal"]["correlation"] == approx(np.cos(2 * np.pi * np.arange(13) / 12), abs=0.02)
        assert side["temporal"]["half"] == approx(1 / 6, abs=0.005)
        assert side["loop_seam"] == approx(1, abs=0.05)
        assert side["motion"] == approx(12 * 0.6 * np.sin(np.pi / 12) * 2 / np.pi, rel=0.03)


def test_half_a_loop_has_a_seam():
    Render(wave(), "f%02d.png", frames=13).run()
    assert Compare("f%02d.png", "f00.png").run()["a"]["loop_seam"] == approx(1 / np.sin(np.pi / 24), rel=0.03)


def test_two_stills_of_different_sizes():
    result = Compare(plain("red.png", "#ff000080"), plain("blue.png", "#0000ff", (1, 1)), "sheet.jpg").run()
    assert (result["psnr"], result["identical"]) == (None, False)
    assert result["apart"]["hue_histogram"] == approx(1)
    assert result["a"]["luminance"] == approx(0.2126 / 2, abs=0.002)  # Over black.
    assert result["a"]["tones"]["shadows"] == {"share": 1, "warm": 1, "cool": 0}
    assert result["b"]["tones"]["shadows"] == {"share": 1, "warm": 0, "cool": 1}


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (Compare("a.png", "gone.png"), "gone.png"),
        (Compare("a.png", "a.png", "a.png"), "also an input"),
        (Compare("a.png", "a.png", "sheet.txt"), "the sheet is a .png"),
        (Compare("a.png", "a.png", values={"x": "1"}), "are for a graph"),
        (Compare("a.png", "text.mp4"), "text.mp4"),
    ],
)
def test_mistakes(job, message):
    before = Path(plain("a.png", "red")).read_bytes()
    Path("text.mp4").write_text("words")
    with pytest.raises(ng.Error, match=message):
        job.run()
    assert Path("a.png").read_bytes() == before


def test_the_command_and_its_sheet():
    files = plain("a.png", "#ff3300"), plain("b.png", "#0033ff")
    table = [line.split() for line in nodegraph("compare", *files, "-o", "sheet.png").stdout.decode().splitlines()]
    assert ["luminance", "0.356", "0.215", "-0.140"] in table
    assert ["PSNR", "1.8", "dB"] in table
    sheet = Image.open("sheet.png")
    assert (sheet.getpixel((280, 150)), sheet.getpixel((840, 150))) == ((255, 51, 0), (0, 51, 255))
    assert json.loads(nodegraph("compare", *files, "--json").stdout)["psnr"] == approx(10 * np.log10(1.5), abs=0.01)
