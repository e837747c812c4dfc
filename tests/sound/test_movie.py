from fractions import Fraction

import numpy as np
import pytest
from cooking import engine
from PIL import Image
from signals import number_of, numbered, write_clip

import nodegraph as ng
from nodegraph.graph.files import Files

PICTURES = [numbered(index) for index in range(5)]
COLORS = np.array([[[255, 0, 0], [0, 200, 60]], [[30, 60, 220], [128, 128, 128]]], np.uint8)


def quarters(colors=COLORS):
    return colors.repeat(24, axis=0).repeat(32, axis=1)


def movie(path, **params):
    graph = ng.Graph(fps=30)
    graph.add("out", graph.add("movie", file=path, **params))
    return graph


def first_frame(path):
    with engine(movie(path)) as cook:
        return cook.render(0)


def corners(picture):
    height, width = picture.shape[:2]
    return picture[height // 4 :: height // 2, width // 4 :: width // 2] * 255


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({}, "0123401234"),
        ({"speed": 0.5}, "0011223344"),
        ({"speed": 2}, "0241302413"),
        ({"speed": -1}, "0432104321"),
        ({"reverse": True}, "4321043210"),
        ({"ending": "hold"}, "0123444444"),
        ({"ending": "ping_pong"}, "0123432101"),
        ({"cue_point": 2 / 30, "cue": "=frame == 4"}, "2340234012"),
        ({"speed": "=1 if frame < 3 else 0"}, "0123333333"),
    ],
)
def test_ways_to_play(tmp_path, params, expected):
    with engine(movie(write_clip(tmp_path / "a.mp4", PICTURES), **params)) as cook:
        assert "".join(str(number_of(cook.render(frame))) for frame in range(10)) == expected
        assert number_of(cook.render(7)) == int(expected[7])


@pytest.mark.parametrize(
    ("name", "codec", "pixels", "settings"),
    [
        ("a.mp4", "libx264", "yuv420p", {}),
        ("a.mp4", "libx264", "yuv420p", {"colorspace": 1, "color_range": 1}),
        ("a.mp4", "libx264", "yuv420p", {"colorspace": 1, "color_range": 2}),
        ("a.mkv", "ffv1", "yuv420p10le", {"colorspace": 9, "color_range": 1}),
        ("a.mkv", "ffv1", "yuv444p", {"colorspace": 1, "color_range": 1}),
        ("a.mov", "prores_ks", "yuv422p10le", {"colorspace": 1}),
        ("a.mov", "mjpeg", "yuvj420p", {"color_range": 2}),
        ("a.mov", "qtrle", "rgb24", {}),
    ],
)
def test_matrix_and_range_are_honoured(tmp_path, name, codec, pixels, settings):
    picture = first_frame(write_clip(tmp_path / name, [quarters()] * 2, codec, pixels, **settings))
    np.testing.assert_allclose(corners(picture)[..., :3], COLORS, atol=2.5)
    assert (picture[..., 3] == 1).all()


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [("a.mov", "prores_ks", "yuva444p10le"), ("a.webm", "libvpx-vp9", "yuva420p"), ("a.mov", "png", "rgba")],
)
def test_alpha_is_kept_and_premultiplied(tmp_path, name, codec, pixels):
    alpha = np.array([[[255], [128]], [[0], [64]]], np.uint8)
    picture = first_frame(write_clip(tmp_path / name, [quarters(np.dstack([COLORS, alpha]))] * 2, codec, pixels))
    np.testing.assert_allclose(corners(picture), np.dstack([COLORS * (alpha / 255), alpha]), atol=3)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotation_and_pixel_aspect(tmp_path, turns):
    path = write_clip(tmp_path / "a.mp4", [quarters()] * 2, rotation=90 * turns, sample_aspect_ratio=Fraction(3, 2))
    picture = first_frame(path)
    assert picture.shape[:2] == ((96, 48) if turns % 2 else (48, 96))
    np.testing.assert_allclose(corners(picture)[..., :3], np.rot90(COLORS, turns), atol=3)


def test_hdr_is_brought_to_the_standard_range(tmp_path):
    greys = np.array([[0, 110], [190, 255]], np.uint8)[..., None].repeat(3, axis=2)
    tags = {"colorspace": 9, "color_primaries": 9, "color_trc": 18, "color_range": 1}
    levels = corners(first_frame(write_clip(tmp_path / "a.mkv", [quarters(greys)] * 2, "ffv1", "yuv420p10le", **tags)))
    black, middle, paper, peak = levels[..., 1].ravel()
    assert black < 20 and black < middle < paper < peak and peak > 240 and abs(paper - 190) > 5


def test_a_sequence_plays_in_natural_order_and_packs(tmp_path):
    for index in (1, 2, 10, 9):
        Image.fromarray(numbered(index)).save(tmp_path / f"shot {index}.png")
    graph = movie("shot *.png", rate=15)
    graph.files = Files(tmp_path)
    graph.save(tmp_path / "a.specimen")
    for picture in tmp_path.glob("*.png"):
        picture.unlink()
    with engine(ng.load(tmp_path / "a.specimen")) as cook:
        assert [number_of(cook.render(frame)) for frame in range(0, 10, 2)] == [1, 2, 9, 10, 1]


def test_a_truncated_clip_stops_a_render_but_not_a_show(tmp_path):
    path = write_clip(tmp_path / "cut.mp4", [numbered(index) for index in range(60)])
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(ng.Error, match=r"cut\.mp4.*truncated"):
        first_frame(path)
    with engine(movie(path), live=True) as cook:
        assert number_of(cook.render(3)) == 3
        assert "truncated" in cook.notices()["movie1"][0]


def test_an_edit_elsewhere_does_not_reopen_the_clip(tmp_path):
    path = write_clip(tmp_path / "a.mp4", PICTURES)
    graph = movie(path)
    with engine(graph) as cook:
        cook.render(0)
        path.unlink()
        graph.add("null")
        assert number_of(cook.render(1)) == 1
