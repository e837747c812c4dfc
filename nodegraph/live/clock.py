"""The only place that reads the wall clock: it says which frame is due."""

import math
import time
from collections.abc import Callable


class Clock:
    """Frames fall due at the graph's rate times `rate`, whether or not the machine keeps up."""

    def __init__(self, fps: float, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._fps, self._rate, self._playing = fps, 1.0, False
        self._position, self._since = 0.0, now()

    @property
    def playing(self) -> bool:
        return self._playing

    @property
    def rate(self) -> float:
        return self._rate

    @property
    def position(self) -> float:
        """In frames, with their fraction."""
        return self._position + (self._now() - self._since) * self._fps * self._rate * self._playing

    @property
    def frame(self) -> int:
        return math.floor(self.position)

    @property
    def seconds(self) -> float:
        return self.position / self._fps

    def seconds_until(self, frame: int) -> float:
        return max(0, (frame - self.position) / (self._fps * self._rate)) if self._playing else math.inf

    def seek(self, position: float) -> None:
        self._position, self._since = max(position, 0), self._now()

    def play(self, playing: bool = True) -> None:
        self.seek(self.position)
        self._playing = playing

    def set_rate(self, rate: float) -> None:
        self.seek(self.position)
        self._rate = rate

    def set_fps(self, fps: float) -> None:
        self.seek(self.position)
        self._fps = fps
