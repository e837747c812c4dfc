"""Channels from the world outside. In a headless render the mouse and the keys are 0, unless a take moves them."""

from string import ascii_lowercase, digits
from typing import Any

import numpy as np

from nodegraph.api import AUDIO_NAMES, BANDS, WAVEFORM, Build, Channels, GraphError, Param, Samples, samples_of, unknown

from .common import NAME, chop, numbers, one_each, words

_MOUSE = ("x", "y", "left", "middle", "right", "wheel")


@chop("mouse")
def mouse(node: Build) -> Channels:
    """The pointer over the picture: x and y from 0 at the bottom left to 1, left, middle, right, and wheel."""
    return numbers(node, _MOUSE, [node.feed(f"mouse_{name}") for name in _MOUSE])


# As a browser numbers them; letters and digits have their ASCII codes.
_CODES = {"backspace": 8, "tab": 9, "enter": 13, "shift": 16, "ctrl": 17, "alt": 18, "escape": 27, "space": 32}
_CODES |= {"left": 37, "up": 38, "right": 39, "down": 40, **{key: ord(key.upper()) for key in ascii_lowercase + digits}}


@chop(
    "keyboard",
    params=[
        Param("keys", "text", "space", "Letters, digits, or names such as space, up and enter."),
        Param(
            "by_code", "bool", False, "Give all keys as one channel, `keys`, with a sample for each browser key code."
        ),
    ],
)
def keyboard(node: Build) -> Channels:
    """A channel for each key, which is 1 while it is down."""
    return node.call(_pressed, node.feed("keys"), node.param("keys"), node.param("by_code"), returns=Channels())


def _pressed(feed: Any, keys: str, by_code: float) -> Samples:
    down, names = (feed or "").split(), words(keys.lower())
    if by_code:
        return Samples(("keys",), np.isin([range(256)], [_CODES.get(key, -1) for key in down]).astype(float))
    for name in set(names) - _CODES.keys():
        raise GraphError(unknown("key", name, _CODES))
    return one_each(names, [name in down for name in names])


@chop("audio")
def audio(node: Build) -> Channels:
    """Every audio name that expressions have, such as bass, beat and tempo, as a channel."""
    return numbers(node, AUDIO_NAMES, [node.feed(name) for name in AUDIO_NAMES])


@chop(
    "spectrum",
    params=[
        Param(
            "scale",
            "menu",
            "pitch",
            "By pitch, from 35 Hz to 18 kHz, against its recent peak; or linear, to 12 kHz, from -100 to -30 dB.",
            options=("pitch", "linear"),
        ),
        Param("samples", "int", BANDS, "How many it has.", min=1, max=16_384, range=(8, 512)),
        NAME,
    ],
)
def spectrum(node: Build) -> Channels:
    """The graph's sound as levels from 0 to 1, from low notes to high."""
    is_linear = node.constant("scale") == "linear"
    levels = (
        node.call(_linear, node.feed("waveform")) if is_linear else node.call(samples_of, node.feed("spectrum"), BANDS)
    )
    return node.call(_resampled, node.param("name"), levels, node.param("samples"), returns=Channels())


def _linear(feed: Any) -> np.ndarray:
    """As Web Audio's analyser has it, which shaders written for the web expect."""
    magnitudes = np.abs(np.fft.rfft(samples_of(feed, WAVEFORM) * np.blackman(WAVEFORM)))[: WAVEFORM // 4] / WAVEFORM
    return np.clip((20 * np.log10(magnitudes + 1e-9) + 100) / 70, 0, 1)


def _resampled(name: str, levels: np.ndarray, count: float) -> Samples:
    if count < len(levels):  # A narrow peak must not fall between two samples.
        return Samples((name,), np.maximum.reduceat(levels, np.arange(int(count)) * len(levels) // int(count))[None])
    return Samples((name,), np.interp(np.linspace(0, len(levels) - 1, int(count)), range(len(levels)), levels)[None])


@chop("waveform", params=[Param("samples", "int", 1024, "How many it has.", min=1, max=WAVEFORM), NAME])
def waveform(node: Build) -> Channels:
    """The samples of the graph's sound around this frame, at 48 kHz, from -1 to 1."""
    return node.call(_middle, node.param("name"), node.feed("waveform"), node.param("samples"), returns=Channels())


def _middle(name: str, feed: Any, count: float) -> Samples:
    return Samples((name,), samples_of(feed, WAVEFORM)[None, (WAVEFORM - int(count)) // 2 :][:, : int(count)])
