"""The built-in palettes, as sRGB stops."""

import math

Color = tuple[float, float, float, float]
Stops = tuple[tuple[float, Color], ...]


def from_hex(text: str) -> Color:
    digits = text.removeprefix("#")
    if len(digits) in (3, 4):
        digits = "".join(digit * 2 for digit in digits)
    red, green, blue, alpha = (byte / 255 for byte in bytes.fromhex(digits + "ff" * (len(digits) == 6)))
    return red, green, blue, alpha


def _even(colors: str) -> Stops:
    found = colors.split()
    return tuple((index / (len(found) - 1), from_hex(color)) for index, color in enumerate(found))


def _spectrum(at: float) -> Color:
    """Three cosines a third of a turn or so apart, in linear light."""
    linear = (0.5 + 0.5 * math.cos(math.tau * (at + phase)) for phase in (0.10, 0.42, 0.62))
    red, green, blue = (12.92 * v if v <= 0.0031308 else 1.055 * v ** (1 / 2.4) - 0.055 for v in linear)
    return red, green, blue, 1.0


PALETTES: dict[str, Stops] = {
    "mono": _even("000000 ffffff"),
    "spectrum": tuple((index / 64, _spectrum(index / 64)) for index in range(65)),
    "ember": _even("0a0406 5c0f14 c2331a f5861f ffe9b0"),
    "ice": _even("050b26 0f3b7a 1c93c4 7fe0ea f4fdff"),
    "aurora": _even("03140f 0f7a43 2ee6a0 1fa9c9 8a4fe0"),
    "sunset": _even("140b34 5b1a6e b8337a f4764f ffdf8a"),
    "ocean": _even("020c1b 073b5c 0e7c86 5fc9a8 f1f7d9"),
    "neon": _even("08021c 4a0fb0 f01fa0 ff9f45 f5ff9a"),
    "earth": _even("1b130e 4d3522 8a6a3c b9ad7a f2ecd5"),
    "coral": _even("0b1f33 17607a f2e3c6 f28a64 a62a4a"),
}
