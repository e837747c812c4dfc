"""Renders whose inputs or outputs have a length of their own: clips, sounds, sequences and channels."""

from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from signals import number_of, numbered, tone, write_clip, write_wave

import nodegraph as ng
from nodegraph.jobs import Pack, Render


def numbers_in(path):
    with av.open(path) as video:
        return [number_of(frame.to_ndarray(format="rgb24")) for frame in video.decode(video=0)]


def test_a_clip_through_a_specimen_keeps_its_size_rate_length_and_sound():
    write_clip(Path("clip.mp4"), [numbered(index) for index in range(12)], rate=24, sound=tone(440, 0.5))
    Pack("clock.toml", "a.specimen").run()
    Render("a.specimen", "out.mp4", inputs={"": "clip.mp4"}).run()
    assert numbers_in("out.mp4") == list(range(12))
    with av.open("out.mp4") as video:
        stream = video.streams.video[0]
        assert (stream.width, stream.height, stream.average_rate) == (64, 48, 24)
        assert np.hstack([frame.to_ndarray() for frame in video.decode(audio=0)]).std() == pytest.approx(0.35, abs=0.02)
    Render("a.specimen", "rest.mp4", inputs={"": "clip.mp4"}, start=8).run()
    assert numbers_in("rest.mp4") == [8, 9, 10, 11]


def test_a_numbered_sequence_is_one_input():
    for index in range(8, 12):
        Image.fromarray(numbered(index)).save(f"{index}.png")
    Render("clock.toml", "out.mp4", inputs={"": "%d.png"}).run()
    assert numbers_in("out.mp4") == [8, 9, 10, 11]


def test_a_sound_drives_the_picture_and_sets_the_length():
    write_wave("song.wav", np.r_[np.zeros(48_000), tone(80, 1)])
    written = Render("clock.toml", "%d.npy", audio="song.wav", values={"level": "=bass"}).run()
    assert len(written) == 20
    assert np.load("5.npy")[0, 0, 1] == 0
    assert np.load("15.npy")[0, 0, 1] > 0.5
    with pytest.raises(ng.Error, match=r"seed\.png: has no sound"):
        Render("clock.toml", "a.mp4", audio="seed.png").run()


def test_channels_over_time_are_one_table():
    graph = ng.Graph(fps=4)
    graph.add("out", graph.add("chop.constant", value="=time"))
    Render(graph, "a.csv", frames=250).run()
    assert np.loadtxt("a.csv", skiprows=1).tolist() == [frame / 4 for frame in range(250)]
    with pytest.raises(ng.Error, match=r"write it to \.csv"):
        Render(graph, "a.png").run()


def test_the_seed_can_be_swept():
    graph = ng.Graph(size=(8, 8))
    graph.add("out", graph.add("noise"))
    Render(graph, "{seed}.npy", sweeps={"seed": "1..3"}).run()
    graph.configure(seed=2)
    with ng.Engine(graph) as engine:
        assert [np.array_equal(np.load(f"{seed}.npy"), engine.render()) for seed in (1, 2, 3)] == [False, True, False]
