import io
import subprocess
import wave
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from nodegraph.errors import FileError
from nodegraph.media.codecs import CODECS, Encoding
from nodegraph.media.video import Segment, Soundtrack, join_segments

VIDEOS = [("h264", "mp4"), ("h264", "mov"), ("prores", "mov"), ("vp9", "webm")]


def flat(color, size=(32, 32)):
    return np.full((size[1], size[0], 4), color, np.uint8)


def write(folder, encoding, *ranges, sound=None):
    segments = [folder / f"{index}.part" for index in range(len(ranges))]
    for segment, frames in zip(segments, ranges, strict=True):
        deep = CODECS[encoding.codec].depth == 16
        encoder = Segment(segment, encoding)
        for frame in frames:
            encoder.write(frame.astype(np.uint16) * 257 if deep else frame)
        encoder.close()
    join_segments(folder / "joined", segments, encoding, sound)
    return folder / "joined"


def tone(seconds, rate=44100):
    """Half a second of silence, then a tone."""
    time, file = np.arange(int(seconds * rate)) / rate, io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes((np.sin(time * 2765) * (time >= 0.5) * 16384).astype("<i2").tobytes())
    return lambda: io.BytesIO(file.getvalue())


@pytest.mark.parametrize(("codec", "container"), VIDEOS)
def test_red_is_bt709_and_tagged(tmp_path, codec, container):
    with av.open(write(tmp_path, Encoding(codec, container, Fraction(30)), [flat((255, 0, 0, 255))] * 2)) as video:
        frame = next(video.decode(video=0))
        assert (frame.colorspace, frame.color_primaries, frame.color_trc, frame.color_range) == (1, 1, 1, 1)
        dtype, scale = ("<u2", 2 ** (frame.format.components[0].bits - 8)) if codec == "prores" else ("u1", 1)
        samples = [np.frombuffer(plane, dtype)[4] / scale for plane in frame.planes[:3]]
        assert samples == pytest.approx([63, 102, 240], abs=1)


@pytest.mark.parametrize(("codec", "container"), VIDEOS)
def test_joined_segments_have_every_frame_at_its_time(tmp_path, codec, container):
    rate, frames = Fraction(30000, 1001), [flat((level, level, level, 255)) for level in range(0, 240, 8)]
    with av.open(write(tmp_path, Encoding(codec, container, rate), frames[:1], frames[1:17], frames[17:])) as video:
        decoded = list(video.decode(video=0))
        assert [frame.time for frame in decoded] == pytest.approx([index / rate for index in range(30)], abs=6e-4)
        assert [int(frame.to_ndarray(format="rgb24")[9, 9, 1]) for frame in decoded] == pytest.approx(
            range(0, 240, 8), abs=3
        )
        assert video.duration / av.time_base == pytest.approx(30 / rate, abs=2e-3)
        assert video.streams.video[0].average_rate == rate


def test_h264_starts_fast_and_pads_odd_sides(tmp_path):
    path = write(tmp_path, Encoding("h264", "mp4", Fraction(30)), [flat(200, (33, 17))])
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    with av.open(path) as video:
        frame = next(video.decode(video=0))
        assert (frame.width, frame.height, frame.format.name) == (34, 18, "yuv420p")
        assert frame.to_ndarray(format="rgb24")[-1, -1, 0] == pytest.approx(200, abs=3)


@pytest.mark.parametrize(
    ("codec", "container", "decoder"), [("prores", "mov", "prores"), ("vp9", "webm", "libvpx-vp9")]
)
def test_alpha_survives(tmp_path, codec, container, decoder):
    path = write(tmp_path, Encoding(codec, container, Fraction(30)), [flat((0, 255, 0, 60))], [flat((0, 255, 0, 180))])
    decode = ["ffmpeg", "-v", "error", "-c:v", decoder, "-i", path, "-f", "rawvideo", "-pix_fmt", "rgba", "-"]
    pixels = np.frombuffer(subprocess.check_output(decode), np.uint8).reshape(2, -1, 4)
    assert pixels[:, 99, 3].tolist() == pytest.approx([60, 180], abs=2)
    if codec == "vp9":
        with av.open(path) as video:
            assert "alpha_mode" in map(str.lower, video.streams.video[0].metadata)


def test_a_gif_keeps_time_and_colour(tmp_path):
    frames = [flat((index * 8, 77, 201, 255)) for index in range(30)]
    gif = Image.open(write(tmp_path, Encoding("gif", "gif", Fraction(30)), frames[:7], frames[7:]))
    shown = [(frame.info["duration"], frame.convert("RGB").getpixel((3, 3))) for frame in ImageSequence.Iterator(gif)]
    assert sum(duration for duration, _ in shown) == 1000
    assert [color for _, color in shown] == [(index * 8, 77, 201) for index in range(30)]
    assert gif.info["loop"] == 0


@pytest.mark.parametrize(("codec", "container"), VIDEOS)
def test_sound_keeps_its_place_and_a_short_one_ends_in_silence(tmp_path, codec, container):
    sound = Soundtrack(tone(1.0), "tone.wav", start=0.25)
    with av.open(write(tmp_path, Encoding(codec, container, Fraction(10)), [flat(0)] * 10, sound=sound)) as video:
        resampler = av.AudioResampler("fltp")
        samples = np.hstack([resampler.resample(frame)[0].to_ndarray()[0] for frame in video.decode(audio=0)])
    loud = np.flatnonzero(np.abs(samples) > 0.25) / 48000
    assert (loud[0], loud[-1]) == pytest.approx((0.25, 0.75), abs=0.003)
    assert len(samples) / 48000 == pytest.approx(1, abs=0.025)
    assert samples.max() == pytest.approx(0.5, abs=0.08)


def test_a_file_that_is_no_sound_is_named(tmp_path):
    with pytest.raises(FileError, match=r"notes\.txt"):
        sound = Soundtrack(lambda: io.BytesIO(b"some words"), "notes.txt")
        write(tmp_path, Encoding("h264", "mp4", Fraction(10)), [flat(0)], sound=sound)
