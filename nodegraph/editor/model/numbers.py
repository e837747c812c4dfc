"""How a slider turns pixels into numbers, and numbers into text."""

import math
from dataclasses import dataclass

FINE = 0.1
PIXELS_PER_WHOLE_STEP = 24


@dataclass(frozen=True)
class Scale:
    """`low` and `high` are the slider's ends. Dragging goes on past them, as far as `least` and `most`."""

    low: float = 0
    high: float = 1
    least: float = -math.inf
    most: float = math.inf
    whole: bool = False

    def fraction(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low or 1), 0), 1)

    def step(self, width: float, fine: bool) -> float:
        """What one pixel is worth."""
        step = (self.high - self.low or 1) / width
        return (max(step, 1 / PIXELS_PER_WHOLE_STEP) if self.whole else step) * (FINE if fine else 1)

    def held(self, value: float) -> float:
        return min(max(value, self.least), self.most)

    def rounded(self, value: float, step: float) -> float:
        """No more digits than a pixel can tell apart, so that the file stays readable."""
        return self.held(round(value) if self.whole else round(value, max(0, math.ceil(-math.log10(abs(step))))))


def number_text(value: float) -> str:
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"
