import subprocess
import tracemalloc
from functools import partial

import numpy as np
import pytest
from signals import clicks, numbered, tone, write_clip, write_wave

from nodegraph.errors import FileError
from nodegraph.media.analysis import Analyzer, Hearing
from nodegraph.media.audio import AudioFile, sound_length

BANDS = {"bass": 80, "mid": 1000, "treb": 9000}


def listen(path, **hearing):
    return AudioFile(partial(path.open, "rb"), path.name, Hearing(**hearing))


def levels(audio, time):
    names = audio.at(time, 1 / 60).names
    return {band: round(names[band], 1) for band in BANDS}


@pytest.mark.parametrize("band", BANDS)
@pytest.mark.parametrize(
    ("level", "rate", "sides"),
    [(0.9, 48_000, [1]), (0.002, 44_100, [1]), (0.5, 44_100, [1, 1]), (0.01, 48_000, [0, 1])],
)
def test_a_tone_lights_its_own_band(tmp_path, band, level, rate, sides):
    samples = tone(BANDS[band], 1, level, rate)
    audio = listen(write_wave(tmp_path / "a.wav", *(side * samples for side in sides), rate=rate))
    names = audio.at(0.5, 1 / 60).names
    assert [names[each] for each in BANDS if each != band] == [0, 0]
    assert names[band] == pytest.approx(1, abs=0.05)
    assert names[f"{band}_raw"] == pytest.approx(level * np.mean(sides), rel=0.03)


@pytest.mark.parametrize(("decibels", "treb"), [(-40, 1), (-60, 0)])
def test_a_band_far_below_the_loudest_stays_dark(tmp_path, decibels, treb):
    fade = np.minimum(np.arange(48_000) / 4800, 1)
    samples = fade * (tone(80, level=0.9) + tone(9000, level=0.9 * 10 ** (decibels / 20)))
    assert levels(listen(write_wave(tmp_path / "a.wav", samples)), 0.6) == {"bass": 1, "mid": 0, "treb": treb}


def test_a_level_is_a_fraction_of_a_peak_that_decays(tmp_path):
    audio = listen(write_wave(tmp_path / "a.wav", np.concatenate([tone(1000, 1, 0.8), tone(1000, 3, 0.2)])))
    assert audio.at(3, 0).names["mid"] == pytest.approx(0.25 * np.exp(2 / 2.5), rel=0.02)


def test_silence_is_heard_before_the_start_and_after_the_end(tmp_path):
    audio = listen(write_wave(tmp_path / "a.wav", tone(80)))
    assert levels(audio, -1) == levels(audio, 3) == dict.fromkeys(BANDS, 0)
    assert not audio.at(3, 1 / 60).spectrum.any() and not audio.at(3, 0).waveform().any()


def test_gain_gate_and_offset(tmp_path):
    path = write_wave(tmp_path / "a.wav", tone(1000, 0.5, level=0.01))
    assert levels(listen(path, gate=-30), 0.25)["mid"] == 0
    assert levels(listen(path, gate=-30, gain=20), 0.25)["mid"] == 1
    assert [levels(listen(path, offset=1), time)["mid"] for time in (0.25, 1.25)] == [0, 1]


def test_spectrum_and_waveform(tmp_path):
    audio = listen(write_wave(tmp_path / "a.wav", tone(1000)))
    assert audio.at(0.5, 0).spectrum.argmax() == int(64 * np.log(1000 / 35) / np.log(18_000 / 35))
    np.testing.assert_allclose(audio.at(0.5, 0).waveform(), tone(1000)[22_976:25_024], atol=1e-4)


def test_novelty_peaks_when_the_sound_changes(tmp_path):
    audio = listen(write_wave(tmp_path / "a.wav", np.concatenate([tone(100, 4), tone(5000, 2)])))
    assert audio.at(3.5, 0).names["novelty"] < 0.1 < 0.5 < audio.at(4.8, 0).names["novelty"]


@pytest.mark.parametrize("tempo", [70, 83, 97.5, 120, 128, 140, 161, 174, 180])
def test_clicks_give_their_tempo_beats_and_phase(tmp_path, tempo):
    times = np.arange(0.3, 7.8, 60 / tempo)
    audio = listen(write_wave(tmp_path / "a.wav", clicks(times, 8)))
    frames = [audio.at(frame / 60, 1 / 60).names for frame in range(480)]
    assert all(names["tempo"] == pytest.approx(tempo, rel=0.02) for names in frames[240:])
    np.testing.assert_allclose(np.flatnonzero([names["beat"] for names in frames]), times * 60, atol=1)
    assert frames[-1]["beat_index"] == len(times)
    assert frames[-1]["time_since_beat"] == pytest.approx(479 / 60 - times[-1], abs=0.015)
    assert audio.at(times[-2] + 30 / tempo, 0).names["beat_phase"] == pytest.approx(0.5, abs=0.05)
    assert (np.diff([names["bar_index"] + names["bar_phase"] for names in frames]) >= 0).all()


@pytest.mark.parametrize("tempo", [88, 124, 140])
def test_a_drum_pattern_with_offbeats_gives_the_tempo_of_its_kick(tempo):
    rng, beat, time = np.random.default_rng(1), round(48_000 * 60 / tempo), np.arange(9600) / 48_000
    samples = tone(220, 14, 0.1) + tone(331, 14, 0.1)
    for index in range(12 * 48_000 // beat):
        samples[index * beat :][:9600] += (
            0.7 * np.sin(2 * np.pi * (55 * time - 2 * np.exp(-50 * time))) * np.exp(-18 * time)
        )
        samples[index * beat :][:9600] += index % 2 * 0.2 * rng.normal(size=9600) * np.exp(-25 * time)
        samples[index * beat + beat // 2 :][:9600] += 0.05 * np.diff(rng.normal(size=9601)) * np.exp(-80 * time)
    assert Analyzer(Hearing()).feed(samples)["tempo"][1100] == pytest.approx(tempo, rel=0.02)


def test_a_stream_is_heard_alike_however_it_is_cut():
    rng = np.random.default_rng(0)
    samples = clicks(np.arange(0.2, 4, 0.5), 4) + 0.01 * rng.normal(size=192_000)
    whole, analyzer = Analyzer(Hearing()).feed(samples), Analyzer(Hearing())
    cut = np.concatenate([analyzer.feed(part) for part in np.split(samples, np.sort(rng.integers(192_000, size=200)))])
    for name in whole.dtype.names:
        np.testing.assert_allclose(cut[name], whole[name], atol=2e-3)


def test_a_moment_sounds_the_same_however_it_is_reached(tmp_path):
    path = write_wave(tmp_path / "a.wav", clicks(np.arange(0.2, 6, 0.5), 6))
    wandering = listen(path)
    wandering.at(1, 0.1), wandering.at(9, 0.1)
    assert wandering.at(4.21, 0.1).names == listen(path).at(4.21, 0.1).names


def test_memory_does_not_grow_with_the_file(tmp_path):
    audio = listen(write_wave(tmp_path / "a.wav", tone(440)))
    audio.at(70, 0)
    tracemalloc.start()
    audio.at(200, 0)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 500_000  # the rows alone would be 2,400,000


def test_a_file_with_no_sound_is_named(tmp_path):
    with pytest.raises(FileError, match=r"mute\.mp4: has no sound"):
        listen(write_clip(tmp_path / "mute.mp4", [numbered(0)]))


def test_a_tag_that_is_not_utf_8_is_no_fault(tmp_path):
    ffmpeg("sine=80:d=1", "-metadata", b"title=Caf\xe9", path := tmp_path / "windows.wav")
    assert levels(listen(path), 0.5) == {"bass": 1, "mid": 0, "treb": 0}


@pytest.mark.parametrize(
    "how", ["-q:a 2 -write_xing 0 -f mp3", "-f adts", "-f webm -live 1", "-f mp3", "-f ogg", "-f ipod", "-f wav"]
)
def test_a_sound_has_its_true_length_whatever_its_header_says(tmp_path, how):
    ffmpeg("aevalsrc='random(0)*gt(t,2)':d=3", *how.split(), path := tmp_path / "quiet-start")
    assert sound_length(partial(path.open, "rb"), path.name) == pytest.approx(3, abs=0.06)


def ffmpeg(source, *words):
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, *words], check=True)
