import json
import os
import shutil
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from commands import CLOCK, contents, nodegraph
from PIL import Image

import nodegraph as ng
from nodegraph.jobs import Notice, Progress, Render, Running
from nodegraph.media.stills import read_still


def pixels(path):
    with open(path, "rb") as file:
        return read_still(file).pixels


def frames_of(path):
    with av.open(path) as video:
        return [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode(video=0)]


def test_options_reach_the_picture():
    words = "--size 8x4 --start 7 --preset bright --set clock.opacity=0.5 --stats stats.json --depth 16"
    nodegraph("render", "clock.toml", "-o", "new/a.png", *words.split())
    picture = pixels("new/a.png") / 65535
    assert picture.shape == (4, 8, 4)
    assert picture[0, 0] == pytest.approx([7 / 255, 1, 7 / 8, 0.5], abs=1e-3)  # Straight alpha, top row first.
    stats = json.loads(Path("stats.json").read_text())
    assert (stats["frames"], stats["passes"], stats["nodes"]["clock"]["cooks"]) == (1, 1, 1)
    assert sorted(os.listdir()) == ["clock.toml", "new", "seed.png", "stateful.toml", "stats.json"]


def test_files_as_people_name_and_save_them():
    Path("my 図 folder").mkdir()
    Path("my 図 folder/Zażółć 100%.TOML").write_bytes(b"\xef\xbb\xbf" + CLOCK.replace("\n", "\r\n").encode())
    shutil.copy("seed.png", "a=b [1].PNG")
    nodegraph("render", "my 図 folder/Zażółć 100%.TOML", "--input", "a=b [1].PNG", "-o", "out: 図.PNG")
    assert np.array_equal(pixels("out: 図.PNG"), pixels("seed.png"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [("a.npy", [0, 0.1, 0.5]), ("a.exr", [0, 0.1, 0.5]), ("a.jpg", [0, 0.1, 1]), ("a.webp", [0, 0.2, 0.5])],
)
def test_each_format_has_its_own_alpha(name, expected):
    Render("clock.toml", name, values={"clock.opacity": 0.5}).run()
    picture = pixels(name)
    assert picture[8, 8, [0, 1, 3]] / (255 if picture.dtype == np.uint8 else 1) == pytest.approx(expected, abs=0.01)


def test_a_sequence_is_numbered_by_frame_and_lasts_the_duration():
    written = Render("clock.toml", "100%%/f%03d.png", start=5).run()
    assert written == [Path(f"100%/f{frame:03}.png") for frame in range(5, 15)]
    assert [pixels(path)[0, 0, 0] for path in written] == list(range(5, 15))


def test_an_unchanged_picture_leaves_its_file_alone():
    (path,) = Render("clock.toml", "a.png").run()
    os.utime(path, (1, 1))
    Render("clock.toml", "a.png").run()
    assert path.stat().st_mtime == 1


def test_a_raw_stream():
    stream = np.frombuffer(nodegraph("render", "clock.toml", "-o", "-", "--frames", 3).stdout, np.uint8)
    assert stream.reshape(3, 16, 32, 4)[:, 0, 0].tolist() == [[frame, 51, 247, 255] for frame in range(3)]


@pytest.mark.parametrize("size", [(32, 16), (33, 17), (6, 2), (1, 1)])
@pytest.mark.parametrize("fuse", [True, False])
def test_the_last_pass_makes_bt709(size, fuse):
    graph = ng.Graph(size=size)
    graph.add("out", graph.add("glsl", code="vec4 source(vec2 uv) { return vec4(uv, sin(uv.x * 40.0), 1.0); }"))
    with ng.Engine(graph, fuse=fuse) as engine:
        planes, passes, rgb = engine.render(dtype="nv12"), engine.stats()["passes"], engine.render()[..., :3].clip(0, 1)
    rgb = np.pad(rgb, [(0, size[1] % 2), (0, size[0] % 2), (0, 0)], mode="edge")
    luma = rgb @ [0.2126, 0.7152, 0.0722]
    chroma = (rgb[..., [2, 0]] - luma[..., None]) / [1.8556, 1.5748]
    chroma = chroma.reshape(len(luma) // 2, 2, -1, 2, 2).mean(axis=(1, 3)).reshape(len(luma) // 2, -1)
    assert np.abs(planes - np.vstack([16 + 219 * luma, 128 + 224 * chroma])).max() < 0.7
    assert passes == (1 if fuse else 2)


def test_a_shader_that_knows_its_pixel_makes_the_same_video():
    graph = ng.Graph(size=(16, 4))
    graph.add("out", graph.add("glsl", code="out vec4 c; void main() { c = vec4(floor(gl_FragCoord.x) / 15.0); }"))
    with ng.Engine(graph) as engine:
        assert engine.render(dtype="nv12")[0] == pytest.approx(np.linspace(16, 235, 16), abs=0.7)


def test_a_video_has_its_frames_its_rate_and_even_sides():
    events = []
    Render("clock.toml", "a.mp4", size=(33, 17), fps=29.97, frames=250, crf=1).run(events.append)
    frames = frames_of("a.mp4")
    assert [frame[8, 8, 0] for frame in frames] == pytest.approx(range(250), abs=4)
    assert frames[0].shape == (18, 34, 3)
    assert any(isinstance(event, Notice) and "34x18" in event.text for event in events)
    with av.open("a.mp4") as video:
        assert video.streams.video[0].average_rate == Fraction(30000, 1001)


def test_a_video_keeps_the_size_of_its_first_frame():
    Path("grows.toml").write_text(CLOCK.replace('op = "glsl"', 'op = "glsl"\nsize = ["=16 + frame * 2", 16]'))
    Render("grows.toml", "a.webm").run()
    assert {frame.shape for frame in frames_of("a.webm")} == {(16, 16, 3)}


def test_a_fast_gif_keeps_true_time():
    Render("clock.toml", "a.gif", fps=60).run()
    with Image.open("a.gif") as gif:
        delays = [gif.seek(index) or gif.info["duration"] for index in range(gif.n_frames)]
    assert sum(delays) == 1000
    assert min(delays) >= 20


def test_sweeps_and_their_contact_sheet():
    Render("clock.toml", "v/{level}-{clock.opacity}.png", sweeps={"level": "0..1:3", "clock.opacity": "1,0.5"}).run()
    found = {name: pixels(f"v/{name}")[0, 0, [1, 3]].tolist() for name in os.listdir("v") if name != "sheet.png"}
    levels, alphas = {"0": 0, "0.5": 128, "1": 255}, {"1": 255, "0.5": 128}
    assert found == {f"{a}-{b}.png": [green, alpha] for a, green in levels.items() for b, alpha in alphas.items()}
    assert {0, 128, 255} <= set(pixels("v/sheet.png")[..., 1].flat)


def test_a_batch_starts_each_photo_afresh_and_outlives_a_bad_one():
    Path("photos").mkdir()
    for name, size in ("a", (4, 6)), ("b", (9, 2)):
        Image.new("RGB", size, (size[0], 90, 200)).save(f"photos/{name}.png")
    Path("photos/ab.png").write_text("not a picture")
    failed = nodegraph(
        "render", "stateful.toml", "--input", "photos/*.png", "-o", "o/{input}.png", "--start", 3, status=1
    )
    assert "1 of 3" in failed.stderr
    assert "ab.png" in failed.stderr
    for name in "ab":
        Render("stateful.toml", f"alone/{name}.png", inputs={"": f"photos/{name}.png"}, start=3).run()
    assert contents("o") == contents("alone")


@pytest.mark.parametrize(
    ("output", "options", "cause"),
    [
        ("a.png", {"sweeps": {"level": "0,1"}}, r"written twice, for level = 0 and for level = 1; put \{level\}"),
        ("seed.png", {"inputs": {"": "seed.png"}}, "also an input"),
        ("{input}.png", {"inputs": {"": "*.png"}}, "also an input"),
        ("a.png", {"stats": "clock.toml"}, "also an input"),
        ("a.png", {"frames": 2}, "a-%04d.png"),
        ("a.pgn", {}, "did you mean '.png'"),
        ("a.npz", {}, "an image"),
        ("a.jpg", {"depth": 16}, "--depth of 8"),
        ("a.mp4", {"codec": "prores"}, "h264"),
        ("a.png", {"values": {"levle": "1"}}, "did you mean 'level'"),
        ("a.png", {"inputs": {"inn": "seed.png"}}, "did you mean 'in'"),
        ("a.png", {"inputs": {"": "*.jpg"}}, "no file matches"),
        ("{level}.png", {"sweeps": {"level": "0..1"}}, "how many"),
        ("{level}.png", {"sweeps": {"level": "0..1:999999999999"}}, "limit"),
        ("%d.png", {"frames": 10**12}, "limit"),
    ],
)
def test_refusals_leave_nothing(output, options, cause):
    before = contents(".")
    with pytest.raises(ng.Error, match=cause):
        Render("clock.toml", output, **options).run()
    assert contents(".") == before


def test_a_file_of_the_graph_is_no_output_under_any_name():
    os.symlink("seed.png", "link.png")
    with pytest.raises(ng.Error, match="also an input"):
        Render("stateful.toml", "link.png").run()


def test_a_job_runs_in_the_background_on_a_copy_of_a_graph():
    graph = ng.load("clock.toml")
    before = graph.to_dict()
    with Running(Render(graph, "%d.png", fps=2)) as running:
        assert list(running) == [Progress(done, 2) for done in range(3)]
    assert running.result == [Path("0.png"), Path("1.png")]
    Render(graph, "a.png", fps=5).run()
    assert graph.to_dict() == before


def test_the_image_operator():
    straight = np.random.default_rng(2).integers(0, 65536, (3, 5, 4), np.uint16)
    np.save("stored.npy", straight / 65535)
    graph = ng.Graph()
    image = graph.add("image", file="stored.npy")
    out = graph.add("out", image, alpha="data")
    Render(graph, "deep.png", depth=16).run()
    assert np.array_equal(pixels("deep.png"), straight)
    graph.configure(image, file="deep.png")
    graph.set(out, "alpha", "color")
    color, alpha = straight[..., :3] / 65535, straight[..., 3:] / 65535
    with ng.Engine(graph) as engine:
        assert np.allclose(engine.render(), np.dstack([color * alpha, alpha]), atol=1e-6)
        graph.set(image, "alpha", "data")
        assert np.allclose(engine.render(), straight / 65535, atol=1e-6)
        graph.set(image, "linear", True)
        encoded = np.where(color < 0.0031308, color * 12.92, 1.055 * color ** (1 / 2.4) - 0.055)
        assert np.allclose(engine.render()[..., :3], encoded, atol=1e-4)
        graph.configure(image, size=2)
        assert engine.render().shape == (6, 10, 4)


def test_a_fault_late_in_a_sequence_leaves_the_earlier_one_whole():
    Render("clock.toml", "f/%d.png").run()
    before = contents("f")
    with pytest.raises(ng.Error, match="clock"):
        Render("clock.toml", "f/%d.png", values={"level": "=1 / (frame - 8) ** 2"}).run()
    assert contents("f") == before
