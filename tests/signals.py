"""Sounds and clips whose every sample and frame is known."""

import wave
from fractions import Fraction

import av
import numpy as np


def tone(hertz, seconds=1.0, level=0.5, rate=48_000):
    return level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def clicks(times, seconds, rate=48_000):
    samples, click = np.zeros(round(seconds * rate)), tone(2000, 0.01, 0.8, rate)
    for time in times:
        span = samples[round(time * rate) :][: len(click)]
        span += click[: len(span)]
    return samples


def write_wave(path, *channels, rate=48_000):
    with wave.open(str(path), "wb") as file:
        file.setparams((len(channels), 2, rate, 0, "NONE", ""))
        file.writeframes(np.round(np.stack(channels, axis=1) * 32767).astype("<i2").tobytes())
    return path


def numbered(index, size=(64, 48)):
    """A picture that spells its number in eight stripes, which survive any codec."""
    bits = (index >> np.arange(8)) & 1
    return np.broadcast_to((bits * 255).repeat(size[0] // 8)[None, :, None], (size[1], size[0], 3)).astype(np.uint8)


def number_of(picture):
    row = picture[len(picture) // 2, :, 0]
    stripes = row[len(row) // 16 :: len(row) // 8]
    return int(((stripes > (127 if picture.dtype == np.uint8 else 0.5)) << np.arange(8)).sum())


def write_clip(path, pictures, codec="libx264", pixels="yuv420p", rate=30, milliseconds=None, sound=None, **settings):
    """`settings` are attributes of the encoder, and `rotation`."""
    with av.open(str(path), "w", options={"movflags": "+faststart"} if path.suffix == ".mp4" else {}) as output:
        stream = output.add_stream(codec, rate, pix_fmt=pixels)
        stream.height, stream.width = pictures[0].shape[:2]
        tick = Fraction(1, 1000) if milliseconds else 1 / Fraction(rate)
        if "rotation" in settings:
            stream.set_display_rotation(settings.pop("rotation"))
        for name, value in {"time_base": tick, "gop_size": 12, **settings}.items():
            setattr(stream.codec_context, name, value)
        track = None if sound is None else output.add_stream("aac", 48_000, layout="mono")
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24" if picture.shape[2] == 3 else "rgba")
            matrix = {1: "ITU709", 9: "BT2020"}.get(settings.get("colorspace"))
            frame = frame.reformat(format=pixels, dst_colorspace=matrix, dst_color_range=settings.get("color_range"))
            frame.pts, frame.time_base = milliseconds[index] if milliseconds else index, tick
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
        if track:
            frame = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "fltp", "mono")
            frame.sample_rate, frame.pts = 48_000, 0
            output.mux([*track.encode(frame), *track.encode(None)])
    return path
