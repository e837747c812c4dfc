"""One frame's worth of the analysis: the values of the audio names in expressions."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .analysis import DELAY
from .rhythm import ROWS_PER_SECOND

WAVEFORM = 2048  # samples
_LEVELS = ("bass", "mid", "treb", "onset")
NAMES = (
    *_LEVELS,
    *(f"{name}_raw" for name in _LEVELS),
    *("novelty", "beat", "beat_index", "time_since_beat"),
    *("tempo", "beat_phase", "beat_in_bar", "bar_phase", "bar_index"),
)


@dataclass(frozen=True)
class Heard:
    names: dict[str, float]
    spectrum: np.ndarray
    waveform: Callable[[], np.ndarray]  # read only if a graph shows it

    def feeds(self, waveform: bool) -> dict[str, float | bytes]:
        """As an engine is fed it. Arrays go as bytes, which compare, pickle and record as plain values do."""
        arrays = {"spectrum": self.spectrum, **({"waveform": self.waveform()} if waveform else {})}
        return {**self.names, **{name: array.astype(np.float16).tobytes() for name, array in arrays.items()}}

    @staticmethod
    def rows_in(time: float) -> float:
        """Where a moment of the sound falls among the rows."""
        return (time + DELAY) * ROWS_PER_SECOND - 1

    @staticmethod
    def row_at(time: float) -> int:
        return math.floor(Heard.rows_in(time) + 1e-6)

    @staticmethod
    def of(rows: np.ndarray, last: int, since: float, waveform: Callable[[], np.ndarray]) -> "Heard":
        """Sum up `rows`, of which the first was the previous frame's last.

        `last` is the number of the last row, and the frame comes `since` rows after it.
        """
        own, row = rows[1:] if len(rows) > 1 else rows, rows[-1]
        tempo, count = float(row["tempo"]), int(row["beat_index"])
        names = {
            **dict(zip(_LEVELS, own["levels"].max(axis=0).tolist(), strict=True)),
            **{f"{name}_raw": raw for name, raw in zip(_LEVELS, own["raw"].max(axis=0).tolist(), strict=True)},
            "novelty": float(row["novelty"]),
            "beat": float(count != rows[0]["beat_index"]),
            "beat_index": float(count),
            "time_since_beat": max(last + since - int(row["last_beat"]), 0) / ROWS_PER_SECOND,
            **meter(tempo, max(float(row["beats"]) + since * tempo / 60 / ROWS_PER_SECOND, 0)),
        }
        return Heard(names, own["spectrum"].max(axis=0).astype(np.float32), waveform)


def meter(tempo: float, beats: float) -> dict[str, float]:
    """The names that follow a steady beat, four to the bar."""
    return {
        "tempo": tempo,
        "beat_phase": beats % 1,
        "beat_in_bar": beats // 1 % 4,
        "bar_phase": beats / 4 % 1,
        "bar_index": beats // 4,
    }
