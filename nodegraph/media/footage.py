"""Pictures in time: which one shows when, and decoding the next few on a thread while this one is drawn."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from typing import IO

import numpy as np

from ..errors import FileError
from .pixels import Pixels
from .stills import read_still


class Footage:
    size: tuple[int, int]  # as shown: upright, with square pixels
    sample: Pixels  # one frame, whose layout the rest share
    rate: Fraction
    duration: float
    times: np.ndarray  # when each frame begins, from 0
    slack = 1e-6  # how late a timestamp may be by rounding alone
    has_sound = False
    fault = ""  # why the file is not whole, though what is there plays
    notice = ""  # the latest damage met while decoding

    def __init__(self, name: str) -> None:
        self.name = name
        self._decoder = ThreadPoolExecutor(1, "decode")
        self._coming: dict[int, Future[Pixels]] = {}

    def index_at(self, time: float) -> int:
        """The last frame whose timestamp is not after the time."""
        return max(int(np.searchsorted(self.times, time + self.slack, "right")) - 1, 0)

    def pixels(self, index: int, ahead: Iterable[int] = ()) -> Pixels:
        """A frame. `ahead` are those that will be asked for next, in order."""
        wanted = dict.fromkeys([index, *ahead])
        for stale in self._coming.keys() - wanted:
            self._coming.pop(stale).cancel()
        self._coming = {each: self._coming.get(each) or self._decoder.submit(self._decode, each) for each in wanted}
        return self._coming[index].result()

    def _decode(self, index: int) -> Pixels:
        raise NotImplementedError


class Stills(Footage):
    """A sequence of pictures, each with its opener and name. All show at the first one's size."""

    def __init__(self, files: Sequence[tuple[Callable[[], IO[bytes]], str]], rate: Fraction) -> None:
        super().__init__(files[0][1])
        self._files, self.rate, self.duration = files, rate, float(len(files) / rate)
        self.times = np.arange(len(files)) / float(rate)
        self._damaged: set[int] = set()
        self.sample = self._read(0)
        height, width = self.sample.planes[0].shape[:2]
        self.size = (width, height)

    def _decode(self, index: int) -> Pixels:
        """A damaged picture holds the nearest whole one before it, in whatever order they are asked for."""
        for earlier in range(index, 0, -1):
            if earlier not in self._damaged:
                try:
                    return self._read(earlier)
                except FileError as error:
                    self._damaged.add(earlier)
                    self.notice = str(error)
        return self.sample

    def _read(self, index: int) -> Pixels:
        open_file, name = self._files[index]
        with open_file() as file:
            still = read_still(file, name)
        # An opaque frame may be followed by one with alpha, so a picture of integers always counts as straight.
        return Pixels.rgba(still.pixels, still.premultiplied and still.pixels.dtype.kind == "f")
