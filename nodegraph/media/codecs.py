"""The video codecs, as a table that loads no codec library. A new one is a row of `CODECS`."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

PRESETS = ("ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow", "slower", "veryslow")


@dataclass(frozen=True)
class Encoding:
    codec: str
    container: str
    rate: Fraction
    crf: float | None = None
    preset: str = "veryfast"

    def quality(self, default: float) -> str:
        return f"{default if self.crf is None else self.crf:g}"


@dataclass(frozen=True)
class Codec:
    encoder: str
    extensions: tuple[str, ...]  # The first codec to name an extension is its default.
    pixels: str  # What the encoder takes.
    options: Callable[[Encoding], dict[str, str]] = lambda encoding: {}
    sound: str = ""
    alpha: bool = True
    depth: int = 8
    multiple: int = 1  # Of which the sides must be.
    segments: str = ""  # Their container, if it is not the output's.
    fastest: int | None = None  # Frames a second that players keep up with.


def _h264(encoding: Encoding) -> dict[str, str]:
    # Stitchable: every segment has the same headers, whatever it shows.
    return {"crf": encoding.quality(18), "preset": encoding.preset, "x264-params": "stitchable=1:chromaloc=1"}


def _vp9(encoding: Encoding) -> dict[str, str]:
    effort = max(0, 6 - PRESETS.index(encoding.preset))
    return {"crf": encoding.quality(24), "b": "0", "cpu-used": str(effort), "row-mt": "1", "auto-alt-ref": "0"}


def _prores(encoding: Encoding) -> dict[str, str]:
    # A fixed quantiser spares the search for one, which is most of the encoder's time.
    return {"profile": "4444", "vendor": "apl0", "flags": "+qscale", "global_quality": str(4 * 118)}


CODECS = {
    "prores": Codec("prores_ks", (".mov",), "yuva444p10le", _prores, "pcm_s16le", depth=16),
    "h264": Codec("libx264", (".mp4", ".mov"), "nv12", _h264, "aac", alpha=False, multiple=2),
    "vp9": Codec("libvpx-vp9", (".webm",), "yuva420p", _vp9, "libopus", multiple=2),
    "hap": Codec("hap", (".mov",), "rgba", lambda encoding: {"format": "hap_alpha"}, "pcm_s16le", multiple=4),
    "gif": Codec("ffvhuff", (".gif",), "rgb24", alpha=False, segments="nut", fastest=50),
}
VIDEOS = tuple(dict.fromkeys(extension for codec in CODECS.values() for extension in codec.extensions))
