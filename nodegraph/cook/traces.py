"""A picture of channels, for thumbnails and the viewer."""

from collections import deque
from typing import TYPE_CHECKING

import numpy as np

from .stages import Channels, Image, Number, Read, Samples

if TYPE_CHECKING:
    from .build import Build

_COLUMNS, _TRACES, _SECONDS = 256, 8, 4


class _Traces:
    """Channels of one sample are drawn as their recent past. Only the picture remembers it: it is no state."""

    def __init__(self) -> None:
        self._past: deque[tuple[float, np.ndarray]] = deque()

    def __call__(self, samples: Samples, time: float) -> tuple[np.ndarray, float, float]:
        """The traces from 0 to 1, a row each; how many there are; and where 0 lies."""
        values = np.nan_to_num(samples.values[:_TRACES], posinf=0, neginf=0)
        traces = np.zeros((_TRACES, _COLUMNS), np.float32)
        if not values.size:
            return traces, 0, 0.5
        if values.shape[1] == 1:
            while self._past and (self._past[-1][0] >= time or len(self._past[-1][1]) != len(values)):
                self._past.pop()
            self._past.append((time, values[:, 0]))
            while len(self._past) > 1 and self._past[1][0] < time - _SECONDS:
                self._past.popleft()
            places = [(at - time) / _SECONDS + 1 for at, _ in self._past]
            values = np.array([then for _, then in self._past]).T
        else:
            places = np.linspace(0, 1, values.shape[1]).tolist()
        low = min(values.min(), 0)
        span = max(values.max(), 1 if values.max() >= 0 else 0) - low
        for trace, row in zip(traces[::-1], values, strict=False):
            trace[:] = (np.interp(np.linspace(0, 1, _COLUMNS), places, row) - low) / span
        return traces, len(values), -low / span


def draw_traces(node: "Build", channels: Channels) -> Image:
    returns = (Image((_COLUMNS, _TRACES), "r32f"), Number(), Number())
    traces, count, zero = node.call(node.resource("scope", _Traces), channels, node.scope.root.time, returns=returns)
    return node.draw("parts/scope.glsl", [Read(traces)], {"count": count, "zero": zero}, size=(480, 270))
