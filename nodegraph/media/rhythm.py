"""Rhythm from spectral flux: single onsets, and a steady beat with a tempo and a phase."""

import numpy as np

ROWS_PER_SECOND = 100

_TEMPI = np.arange(59, 202, 0.1)
_MEMORY = 8 * ROWS_PER_SECOND
_REVIEW = ROWS_PER_SECOND // 2  # rows between estimates


class Onsets:
    """Counts the peaks of the flux that stand out from the moments before them."""

    _CONTEXT, _REST = 30, 10

    def __init__(self) -> None:
        self._recent = np.zeros(self._CONTEXT)
        self._row, self._count, self._last = 0, 0, 0

    def feed(self, flux: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the count so far and the row of the latest. A peak is known one row after it."""
        series = np.concatenate([self._recent, flux])
        self._recent = series[-self._CONTEXT :]
        spans = np.lib.stride_tricks.sliding_window_view(series, self._CONTEXT + 1)
        peak = spans[:, -2]
        found = (peak >= spans[:, -1]) & (peak > spans[:, -3]) & (peak > 0.2 + 1.5 * spans[:, :-2].mean(axis=1))
        counts, lasts = np.full(len(flux), self._count), np.full(len(flux), self._last)
        for at in np.flatnonzero(found).tolist():
            if not self._count or self._row + at - self._last >= self._REST:
                self._count, self._last = self._count + 1, self._row + at
                counts[at:], lasts[at:] = self._count, self._last
        self._row += len(flux)
        return counts, lasts


class BeatClock:
    """Counts beats. It is steered towards what it hears and never set, so its phase neither jumps nor runs backwards.

    Through a break with no pulse it keeps the last tempo.
    """

    def __init__(self) -> None:
        self._flux = np.zeros(0)
        self._until_review = _REVIEW
        self._tempo = self._beats = self._step = 0.0

    def feed(self, flux: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the tempo (0 until one is heard) and the beats gone by."""
        tempo, beats = np.empty(len(flux)), np.empty(len(flux))
        start = 0
        while count := min(len(flux) - start, self._until_review):
            span = slice(start, start + count)
            tempo[span], beats[span] = self._tempo, self._beats + self._step * np.arange(1, count + 1)
            self._flux = np.concatenate([self._flux, flux[span]])[-_MEMORY:]
            self._beats += self._step * count
            self._until_review -= count
            start += count
            if not self._until_review:
                self._until_review = _REVIEW
                self._review()
        return tempo, beats

    def _review(self) -> None:
        pulse = np.convolve(self._flux, [1, 3, 4, 3, 1], "same")
        heard = _tempo_of(pulse, self._tempo) if len(pulse) >= 2 * ROWS_PER_SECOND else 0.0
        self._tempo = heard or self._tempo
        self._step = self._tempo / 60 / ROWS_PER_SECOND
        if heard:
            error = (_phase_of(pulse, 1 / self._step) - self._beats + 0.5) % 1 - 0.5
            self._step += 0.8 * error / _REVIEW


def _tempo_of(pulse: np.ndarray, current: float) -> float:
    """The tempo at which the pulse repeats itself, or 0 if it does not."""
    spectrum = np.fft.rfft(pulse - pulse.mean(), 2 * _MEMORY)
    likeness = np.fft.irfft(spectrum.real**2 + spectrum.imag**2)[: len(pulse)]
    if likeness[0] < 1e-12:
        return 0.0
    likeness = likeness / likeness[0] * len(pulse) / np.arange(len(pulse), 0, -1)
    lags = np.outer(60 * ROWS_PER_SECOND / _TEMPI, np.arange(1, 5))
    usable = lags <= len(pulse) * 0.55
    scores = (np.interp(lags, np.arange(len(pulse)), likeness) * usable).sum(axis=1) / usable.sum(axis=1)
    if scores.max() < 0.2:
        return 0.0
    # What repeats every beat also repeats every second and third, so take the fastest pulse that fits nearly as well.
    # The tempo in force is favoured, so that a song that fits two does not flit between them.
    best = int(scores.argmax())
    for factor in (3, 2, 1.5):
        near = np.flatnonzero(np.abs(_TEMPI / (_TEMPI[best] * factor) - 1) < 0.01)
        if len(near):
            faster = near[scores[near].argmax()]
            enough = 0.55 if abs(_TEMPI[faster] - current) < 3 else 0.75
            if scores[faster] > enough * scores[best]:
                best = faster
                break
    return float(np.clip(_TEMPI[best], 60, 200))


def _phase_of(pulse: np.ndarray, period: float) -> float:
    """The fraction of a period since the latest beat, found by sliding a comb over the pulse."""
    phases, teeth = np.arange(64) / 64, np.arange(8)
    rows = len(pulse) - 2 - (phases[:, None] + teeth) * period  # one row late, as the onsets are
    return float(phases[(np.interp(rows, np.arange(len(pulse)), pulse, left=0) * 0.85**teeth).sum(axis=1).argmax()])
