"""The one audio analysis: mono samples in, a row of measures out for every hundredth of a second.

It is causal, and where the stream is cut into blocks makes no difference, so a file and a microphone are heard alike.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .rhythm import ROWS_PER_SECOND, BeatClock, Onsets

RATE = 48_000
HOP = RATE // ROWS_PER_SECOND
# Long enough that a tone 50 Hz from a band's edge leaks less than 60 dB across it.
WINDOW = 3072
# How long after a sound its row comes. A file is read this far ahead, so that the picture is on time.
DELAY = 0.026
BANDS = 64

ROW = np.dtype(
    [
        ("levels", "f4", 4),  # bass, mid, treb and onset, as fractions of their own recent peaks
        ("raw", "f4", 4),  # the same, unscaled: a full-scale sine is 1
        ("novelty", "f4"),
        ("beat_index", "i4"),
        ("last_beat", "i4"),  # the row of the latest detection
        ("tempo", "f4"),
        ("beats", "f8"),  # musical beats gone by; the fraction is the phase
        ("spectrum", "f2", BANDS),
    ]
)

_PEAK_SECONDS = 2.5
_RANGE = 10 ** (-59 / 20)  # what is this far below the loudest band counts as silence


@dataclass(frozen=True)
class Hearing:
    """How a graph listens."""

    gain: float = 0.0  # decibels
    gate: float = -80.0  # decibels below full scale, after the gain; a quieter band is silent
    offset: float = 0.0  # seconds by which the picture is delayed


def _shares(edges: np.ndarray) -> np.ndarray:
    """The share of each FFT bin (rows) that lies in each band (columns)."""
    width = RATE / WINDOW
    low = (np.arange(WINDOW // 2 + 1)[:, None] - 0.5) * width
    return np.clip(np.minimum(low + width, edges[1:]) - np.maximum(low, edges[:-1]), 0, None) / width


_TAPER = np.kaiser(WINDOW, 9)
_TAPER = (_TAPER * 2 / np.sqrt(WINDOW * np.sum(_TAPER**2))).astype(np.float32)
_SHARES = np.hstack([_shares(np.array([20, 250, 4000, 18_000])), _shares(np.geomspace(35, 18_000, BANDS + 1))])
# Each band is a short run of bins. Summing runs is cheaper than a matrix product, and wakes no BLAS threads.
_BAND, _BIN = np.nonzero(_SHARES.T)
_SHARE = _SHARES[_BIN, _BAND].astype(np.float32)
_BAND_STARTS = np.searchsorted(_BAND, np.arange(BANDS + 3))


class _Peak:
    """The recent peak of each column, decaying exponentially."""

    def __init__(self) -> None:
        self._last: np.ndarray | float = 1e-12

    def __call__(self, values: np.ndarray) -> np.ndarray:
        decay = np.exp(np.arange(1, len(values) + 1)[:, None] / -(_PEAK_SECONDS * ROWS_PER_SECOND))
        peaks = np.maximum(np.maximum.accumulate(values / decay), self._last) * decay
        self._last = np.maximum(peaks[-1], 1e-12)
        return peaks


class Analyzer:
    def __init__(self, hearing: Hearing) -> None:
        self.hearing = hearing
        self._pending = np.zeros(WINDOW - HOP, np.float32)
        self._loudest, self._level_peak, self._spectrum_peak = _Peak(), _Peak(), _Peak()
        self._previous = np.zeros((1, BANDS))
        self._timbre = np.zeros((2, BANDS))
        self._onsets, self._clock = Onsets(), BeatClock()

    def feed(self, samples: np.ndarray) -> np.ndarray:
        """Take the next samples, at `RATE`, and give the rows that they complete."""
        self._pending = np.concatenate([self._pending, np.nan_to_num(samples, posinf=0, neginf=0)], dtype=np.float32)
        if len(self._pending) < WINDOW:
            return np.zeros(0, ROW)
        windows = sliding_window_view(self._pending, WINDOW)[::HOP]
        self._pending = self._pending[len(windows) * HOP :]
        return np.concatenate([self._measure(windows[start : start + 100]) for start in range(0, len(windows), 100)])

    def _measure(self, windows: np.ndarray) -> np.ndarray:
        transform = np.fft.rfft(windows * _TAPER)
        power = transform.real**2 + transform.imag**2
        amplitudes = np.sqrt(np.add.reduceat(power[:, _BIN] * _SHARE, _BAND_STARTS, axis=1), dtype=np.float64)
        amplitudes *= 10 ** (self.hearing.gain / 20)
        loudest = self._loudest(amplitudes[:, :3].max(axis=1, keepdims=True))
        floor = np.maximum(loudest * _RANGE, 10 ** (self.hearing.gate / 20))
        amplitudes[amplitudes < floor] = 0
        # Roots keep a hi-hat visible, and audible to the onsets, beside a bass drum.
        spectrum = np.sqrt(amplitudes[:, 3:])
        flux = np.diff(spectrum, axis=0, prepend=self._previous).clip(0).mean(axis=1, keepdims=True)
        self._previous = spectrum[-1:]
        flux[flux < 0.004 * np.sqrt(loudest)] = 0  # the ripple of a held note

        rows = np.zeros(len(windows), ROW)
        rows["raw"] = raw = np.hstack([amplitudes[:, :3], flux])
        rows["levels"] = raw / self._level_peak(raw)
        rows["spectrum"] = spectrum / np.sqrt(self._spectrum_peak(amplitudes[:, 3:].max(axis=1, keepdims=True)))
        rows["novelty"] = self._novelty(spectrum)
        rows["beat_index"], rows["last_beat"] = self._onsets.feed(rows["levels"][:, 3])
        rows["tempo"], rows["beats"] = self._clock.feed(flux[:, 0])
        return rows

    def _novelty(self, spectrum: np.ndarray) -> np.ndarray:
        """The sine of the angle between the last half second's spectrum and the last four seconds'."""
        decay = np.exp(np.arange(1, len(spectrum) + 1)[:, None] / (np.array([-0.5, -4]) * ROWS_PER_SECOND))[..., None]
        means = (self._timbre + np.cumsum(spectrum[:, None] / decay, axis=0)) * decay
        self._timbre = means[-1]
        lengths = np.linalg.norm(means, axis=2).prod(axis=1)
        cosine = np.divide(means.prod(axis=1).sum(axis=1), lengths, out=np.ones(len(means)), where=lengths > 1e-9)
        return np.sqrt(np.clip(1 - cosine**2, 0, 1))
