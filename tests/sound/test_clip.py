import io
from fractions import Fraction
from functools import partial

import av
import numpy as np
import pytest
from signals import number_of, numbered, tone, write_clip, write_wave

from nodegraph.errors import FileError
from nodegraph.media import clip as clips
from nodegraph.media.footage import Stills

COUNT = 60
PICTURES = [numbered(index) for index in range(COUNT)]


def opened(path):
    return clips.Clip(partial(path.open, "rb"), path.name)


def packets(path):
    with av.open(str(path)) as container:
        return [(packet.pos, packet.size) for packet in container.demux()]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("a.mp4", {}),
        ("a.mkv", {}),
        ("a.ts", {}),
        ("a.avi", {}),
        ("a.h264", {}),
        ("b.avi", {"codec": "mpeg4"}),
        ("b.mp4", {"codec": "libx265", "options": {"x265-params": "log-level=none", "preset": "ultrafast"}}),
        ("a.webm", {"codec": "libvpx"}),
        ("a.mov", {"codec": "mjpeg", "pixels": "yuvj420p"}),
        ("a.gif", {"codec": "gif", "pixels": "rgb8"}),
    ],
)
def test_every_frame_is_found_in_any_order(tmp_path, monkeypatch, name, settings):
    monkeypatch.setattr(clips, "_RUN_BYTES", 100_000)
    clip = opened(write_clip(tmp_path / name, PICTURES, rate=25, **settings))
    assert (len(clip.times), clip.rate, clip.size, clip.fault) == (COUNT, 25, (64, 48), "")
    assert clip.duration == pytest.approx(COUNT / 25)
    order = [*range(COUNT), 0, 1, *range(COUNT - 1, -1, -1), COUNT - 1, *np.random.default_rng(0).permutation(COUNT)]
    shown = [number_of(clip.pixels(index, order[at + 1 : at + 3]).planes[0]) for at, index in enumerate(order)]
    assert (shown, clip.notice) == (order, "")


def test_a_variable_rate_keeps_time(tmp_path):
    clip = opened(write_clip(tmp_path / "a.mp4", PICTURES[:5], milliseconds=[0, 30, 500, 520, 900]))
    assert [clip.index_at(time) for time in (-1, 0, 0.028, 0.03, 0.49, 0.5, 0.89, 5)] == [0, 0, 0, 1, 1, 2, 3, 4]


@pytest.mark.parametrize("rate", [30, Fraction(30000, 1001), 60])
def test_rounded_timestamps_repeat_no_frame(tmp_path, rate):
    clip = opened(write_clip(tmp_path / "a.mkv", PICTURES, rate=rate))
    assert [clip.index_at(float(frame / rate)) for frame in range(COUNT)] == list(range(COUNT))


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.mkv", "libx264"), ("a.avi", "mpeg4")])
def test_a_truncated_clip_says_so_and_plays_what_it_has(tmp_path, name, codec):
    path = write_clip(tmp_path / name, PICTURES, codec)
    path.write_bytes(path.read_bytes()[: packets(path)[40][0]])
    clip = opened(path)
    assert "truncated" in clip.fault
    assert number_of(clip.pixels(5).planes[0]) == 5


def test_a_damaged_frame_holds_the_picture_and_gives_a_notice(tmp_path):
    path = write_clip(tmp_path / "a.mov", PICTURES, "mjpeg", "yuvj420p")
    place, size = packets(path)[7]
    data = bytearray(path.read_bytes())
    data[place : place + size] = bytes(size)
    path.write_bytes(data)
    clip = opened(path)
    assert [number_of(clip.pixels(index).planes[0]) for index in range(5, 10)] == [5, 6, 6, 8, 9]
    assert clip.notice == "a.mov: the frame at 0.23 s is damaged"
    assert number_of(opened(path).pixels(7).planes[0]) == 6
    assert [number_of(clip.pixels(index).planes[0]) for index in (8, 7, 6, 50, 7)] == [8, 6, 6, 50, 6]


def test_files_that_are_not_clips_are_named(tmp_path):
    with pytest.raises(FileError, match=r"song\.wav: has no video"):
        opened(write_wave(tmp_path / "song.wav", tone(440)))
    (tmp_path / "notes.mp4").write_text("some words")
    with pytest.raises(FileError, match=r"notes\.mp4: cannot be read"):
        opened(tmp_path / "notes.mp4")


def test_a_damaged_still_holds_the_one_before_in_any_order():
    def still(level):
        np.save(file := io.BytesIO(), np.full((2, 2), level, np.uint8))
        return file.getvalue()

    files = [(partial(io.BytesIO, data), "shot") for data in (still(0), still(1), b"damaged", still(3))]
    footage = Stills(files, Fraction(25))
    assert [footage.pixels(index).planes[0][0, 0, 0] for index in (2, 3, 2, 0, 2)] == [1, 3, 1, 0, 1]
    assert "shot" in footage.notice
