"""Pictures in time: which one shows when, and decoding the next few on a thread while this one is drawn."""

import re
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from typing import IO

import numpy as np

from ..errors import FileError
from .pixels import Pixels
from .stills import read_still


class Footage:
    size: tuple[int, int]  # as shown: upright, with square pixels
    rate: Fraction
    duration: float
    times: np.ndarray  # when each frame begins, from 0
    slack = 1e-6  # how late a timestamp may be by rounding alone
    turn = (1, 0, 0, 1)  # a, b, c, d: a stored (x, y), with y down, shows at (a x + c y, b x + d y)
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


class Sequence(Footage):
    """Stills in natural order, so that 9 comes before 10. All show at the first one's size."""

    def __init__(self, files: Mapping[str, Callable[[], IO[bytes]]], name: str, rate: Fraction) -> None:
        super().__init__(name)
        if not files:
            raise FileError("matches no pictures", file=name)
        self._files = sorted(files.items(), key=lambda item: natural_order(item[0]))
        self.rate, self.duration = rate, float(len(files) / rate)
        self.times = np.arange(len(files)) / float(rate)
        height, width = self.pixels(0).planes[0].shape[:2]
        self.size = (width, height)

    def _decode(self, index: int) -> Pixels:
        name, open_file = self._files[index]
        with open_file() as file:
            still = read_still(file, name)
        return Pixels.rgba(still.pixels, still.premultiplied)


def natural_order(name: str) -> list[str | int]:
    return [int(part) if index % 2 else part.casefold() for index, part in enumerate(re.split(r"(\d+)", name))]
