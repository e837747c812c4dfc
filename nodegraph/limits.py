"""The sizes past which input is refused at once."""

from dataclasses import dataclass

from .errors import LimitError


@dataclass(frozen=True)
class Limit:
    most: int
    what: str

    def check(self, amount: float) -> None:
        if amount > self.most:
            shown = f"{amount:,.0f}" if amount < 1e18 else "a number of over 18 digits"
            raise LimitError(f"{shown} is past the limit of {self.most:,} {self.what}")


IMAGE_SIDE = Limit(16_384, "pixels on an image's side")
NODES = Limit(50_000, "nodes after flattening")
NESTING = Limit(32, "levels of nesting")
TEXT_BYTES = Limit(64 << 20, "bytes (64 MiB) in a text file")
SPECIMEN_BYTES = Limit(4 << 30, "bytes (4 GiB) in a specimen")
EXPRESSION = Limit(10_000, "characters in an expression")
POINTS = Limit(32_000_000, "points in one POP")
REPEATS = Limit(10_000, "for steps x passes")
WARMUP = Limit(100_000, "frames of warmup")
LETTERS = Limit(10_000, "characters in a text node")
