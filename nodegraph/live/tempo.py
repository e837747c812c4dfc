"""A beat that is given and not heard: tapped, or sent as MIDI clock. While there is one, it replaces the analysis's."""

from collections import deque

import numpy as np

from ..media.heard import meter

_TICKS = 24  # of MIDI clock in a beat


class Metronome:
    def __init__(self) -> None:
        self._taps: deque[float] = deque(maxlen=8)
        self._ticks: deque[float] = deque(maxlen=4 * _TICKS)
        self._tempo, self._counted = 0.0, -1
        self._anchor = (0.0, 0.0)  # a time, and the beats gone by then
        self._reach = np.inf  # how many beats it may run on from there

    def tap(self, now: float) -> None:
        """The first tap after a pause starts a bar, and the second gives a tempo."""
        if self._taps and now - self._taps[-1] > 2:
            self._taps.clear()
        beats = self._anchor[1] + 1 if self._taps else np.ceil(self._beats(now) / 4) * 4
        self._taps.append(now)
        self._anchor, self._reach = (now, beats), np.inf
        self._tempo = _rate(self._taps) or self._tempo

    def clock(self, kind: str, now: float) -> None:
        """Follow a MIDI `clock` or `start` message."""
        if kind == "start":
            self._counted = -1
            return
        if self._ticks and now - self._ticks[-1] > 0.5:
            self._ticks.clear()
        self._ticks.append(now)
        self._counted += 1
        self._anchor, self._reach = (now, self._counted / _TICKS), 1 / _TICKS
        if len(self._ticks) > _TICKS // 2:
            self._tempo = _rate(self._ticks) / _TICKS

    def clear(self) -> None:
        self._tempo = 0.0
        self._taps.clear()

    def names(self, now: float) -> dict[str, float]:
        if self._reach < np.inf and now - self._anchor[0] > 2:  # the sender has gone
            self._tempo = 0.0
        return meter(self._tempo, self._beats(now)) if self._tempo else {}

    def _beats(self, now: float) -> float:
        since, beats = self._anchor
        return float(beats + min(max(now - since, 0) * self._tempo / 60, self._reach))


def _rate(times: deque[float]) -> float:
    """Events a minute, by a line fitted through them all, which evens out a shaky hand or cable."""
    if len(times) < 2 or times[-1] <= times[0]:
        return 0.0
    return float(60 / np.polyfit(np.arange(len(times)), np.array(times) - times[0], 1)[0])
