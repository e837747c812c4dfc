"""Numbers that describe pictures. A picture is floats, height x width x channels; a `grey` has no channel axis."""

from collections.abc import Sequence

import numpy as np

STEP = 1 / 255
LUMINANCE_BINS, HUE_BINS = 32, 36
TONE_BANDS = ("shadows", "midtones", "highlights")
_NEUTRAL = 0.05  # Less chroma than this is neither warm nor cool.


def luminance(picture: np.ndarray) -> np.ndarray:
    """BT.709's weights on display values, over black."""
    return picture[..., :3] @ np.array([0.2126, 0.7152, 0.0722], picture.dtype)


def hue_and_chroma(picture: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """HSV's hue in degrees, and the distance from the weakest channel to the strongest."""
    red, green, blue = (picture[..., channel] for channel in range(3))
    most = np.maximum(np.maximum(red, green), blue)
    chroma = most - np.minimum(np.minimum(red, green), blue)
    turn = np.where(
        most == red, green - blue, np.where(most == green, blue - red + 2 * chroma, red - green + 4 * chroma)
    )
    return 60 * turn / np.maximum(chroma, 1e-9) % 360, chroma


def luminance_histogram(grey: np.ndarray) -> np.ndarray:
    bins = np.clip(grey * LUMINANCE_BINS, 0, LUMINANCE_BINS - 1).astype(int)
    return np.bincount(bins.ravel(), minlength=LUMINANCE_BINS) / grey.size


def hue_histogram(hue: np.ndarray, chroma: np.ndarray) -> np.ndarray:
    """Each pixel counts by its chroma, so the bins add up to the mean chroma. The first is centred on red."""
    bins = np.rint(hue * HUE_BINS / 360).astype(int) % HUE_BINS
    return np.bincount(bins.ravel(), chroma.ravel(), HUE_BINS) / hue.size


def temperatures(grey: np.ndarray, hue: np.ndarray, chroma: np.ndarray) -> np.ndarray:
    """For each third of the tonal range, the shares of the picture that are neutral, warm and cool."""
    is_warm, is_cool = (hue >= 330) | (hue < 90), (hue >= 150) & (hue < 270)
    kinds = (is_warm + 2 * is_cool) * (chroma >= _NEUTRAL)
    bands = np.clip(grey * 3, 0, 2).astype(int)
    return np.bincount((bands * 3 + kinds).ravel(), minlength=9).reshape(3, 3) / grey.size


def autocovariance(values: np.ndarray, axis: int, lags: int) -> np.ndarray:
    """The mean product of values that lie 0, 1... `lags` apart along an axis. Their mean must be taken out first."""
    rows = np.moveaxis(values, axis, -1).reshape(-1, length := values.shape[axis])
    power = np.mean(np.abs(np.fft.rfft(rows, 2 * length)) ** 2, axis=0, dtype=float)
    steps = np.arange(min(lags, length - 1) + 1)
    return np.fft.irfft(power)[steps] / (length - steps)


def correlation(covariance: np.ndarray) -> np.ndarray:
    """What never varies is wholly like itself at any distance."""
    return np.clip(covariance / covariance[0], -1, 1) if covariance[0] > 1e-10 else np.ones_like(covariance)


def half_distance(curve: np.ndarray) -> float | None:
    """The lag at which a correlation first falls to a half, if it does."""
    if not (below := np.flatnonzero(curve <= 0.5)).size:
        return None
    lag = below[0]
    return float(lag - (0.5 - curve[lag]) / (curve[lag - 1] - curve[lag]))


def softened(grey: np.ndarray) -> np.ndarray:
    """A 3 x 3 binomial blur."""
    wide = np.pad(grey, 1, "reflect")
    rows = wide[:-2] + 2 * wide[1:-1] + wide[2:]
    return (rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) / 16


def fine_detail(grey: np.ndarray) -> float:
    """The root mean square of what a blur of one pixel takes away."""
    return float(np.sqrt(np.mean((grey - softened(grey)) ** 2)))


def thin_lines(grey: np.ndarray) -> float:
    """Contrast times area, of lines up to two pixels wide, light or dark. Edges and dots do not count.

    A pixel is on a line if it and two more each way along it all stand out, the same way, from both sides.
    """
    height, width = grey.shape
    wide = np.pad(grey, 4, "edge")
    strongest = np.zeros_like(grey)
    for down, right in (0, 1), (1, 0), (1, 1), (1, -1):
        up, left = (0, 2) if down else (2, 0)  # Across the line.
        middle, *sides = (
            wide[2 + way * up : height + 6 + way * up, 2 + way * left : width + 6 + way * left] for way in (0, -1, 1)
        )
        for ridge in middle - np.maximum(*sides), np.minimum(*sides) - middle:
            along = [ridge[2 + k * down :, 2 + k * right :][:height, :width] for k in range(-2, 3)]
            strongest = np.maximum(strongest, np.minimum.reduce(along))
    return float(strongest.mean())


def difference(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.abs(a - b).mean())


def psnr(mean_square: float) -> float:
    return float(-10 * np.log10(mean_square)) if mean_square else float("inf")


def loop_seam(frames: Sequence[np.ndarray]) -> float:
    """The jump from the last frame to the first, in units of the larger step beside it. About 1 is seamless."""
    ordinary = max(difference(frames[0], frames[1]), difference(frames[-2], frames[-1]), STEP / 10)
    return difference(frames[-1], frames[0]) / ordinary


def tile_seam(picture: np.ndarray, axis: int) -> float:
    """The jump from one edge to the other, in units of the largest between two neighbouring columns, or rows."""
    lines = np.moveaxis(picture, axis, 0)
    steps = np.abs(np.roll(lines, -1, 0) - lines).reshape(len(lines), -1).mean(axis=1)
    return float(steps[-1] / steps[:-1].max(initial=STEP / 10))


def stretches(square: np.ndarray, other: np.ndarray) -> bool:
    """Whether a grey of another shape holds the square one's pattern pulled to fit, rather than cropped or widened.

    Stripes along an axis have no shape to lose, so edges must be there, and match, in both directions.
    """
    side = max(min(other.shape) // 2, 2)
    strengths = [float(np.linalg.norm(slope)) for slope in _slopes(square, side)]
    if min(strengths) < max(0.2 * max(strengths), side * STEP / 20):
        return False

    def match(a: np.ndarray, b: np.ndarray) -> float:
        pairs = zip(_slopes(a, side), _slopes(b, side), strict=True)
        return min(float(np.vdot(p, q) / max(np.linalg.norm(p) * np.linalg.norm(q), 1e-12)) for p, q in pairs)

    return match(square, other) > max(0.85, match(square, _middle(other, square)), match(_middle(square, other), other))


def _slopes(grey: np.ndarray, side: int) -> Sequence[np.ndarray]:
    from PIL import Image

    small = Image.fromarray(grey.astype(np.float32)).resize((side, side), Image.Resampling.BILINEAR)
    return np.gradient(np.asarray(small))


def _middle(grey: np.ndarray, like: np.ndarray) -> np.ndarray:
    """The largest part of it that has another's shape."""
    spare = np.subtract(grey.shape, np.multiply(like.shape, np.divide(grey.shape, like.shape).min()))
    top, left = (spare // 2).astype(int)
    return grey[top : grey.shape[0] - top, left : grey.shape[1] - left]


def warp_share(before: np.ndarray, after: np.ndarray) -> float:
    """How much of a small change between two greys is one slide, turn, zoom or shear of the whole."""
    before, after = (softened(softened(grey))[3:-3, 3:-3] for grey in (before, after))
    change = (after - before).ravel()
    if not change.any() or min(before.shape) < 2:
        return 0.0
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in before.shape), indexing="ij")
    slopes = np.gradient((before + after) / 2)
    moves = np.stack([(slope * place).ravel() for slope in slopes for place in (1, x, y)], axis=1)
    left = change - moves @ np.linalg.lstsq(moves, change)[0]
    return float(1 - left @ left / (change @ change))
