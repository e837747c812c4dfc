"""A comparison in words, for the terminal and the sheet. It loads nothing heavy."""

from typing import Any

Row = tuple[str, str, str, str]  # The measure, A, B, and how they differ.
_NONE = "-"


def rows(result: dict[str, Any]) -> list[Row]:
    a, b, apart = result["a"], result["b"], result["apart"]

    def pair(label: str, form: str, *keys: str) -> Row:
        first, second = (_at(side, keys) for side in (a, b))
        gap = None if first is None or second is None else second - first
        return label, _shown(first, form), _shown(second, form), _shown(gap, f"+z{form}")

    def distance(label: str, key: str) -> Row:
        return label, "", "", _NONE if apart[key] is None else f"{apart[key]:.3f} apart"

    tones = [
        pair(f"{band}: {kind}", ".0%", "tones", band, kind) for band in a["tones"] for kind in ("share", "warm", "cool")
    ]
    in_time = [
        pair("time to half correlation, s", ".3f", "temporal", "half"),
        distance("temporal autocorrelation", "temporal"),
        pair("change a second", ".3f", "motion"),
        pair("loop seam, in steps", ".1f", "loop_seam"),
    ]
    psnr = "identical" if result["identical"] else _NONE if result["psnr"] is None else f"{result['psnr']:.1f} dB"
    return [
        ("size", "{}x{}".format(*a["size"]), "{}x{}".format(*b["size"]), ""),
        ("frames", str(a["frames"]), str(b["frames"]), ""),
        pair("luminance", ".3f", "luminance"),
        pair("contrast", ".3f", "contrast"),
        distance("luminance histogram", "luminance_histogram"),
        pair("chroma", ".3f", "chroma"),
        distance("hue histogram", "hue_histogram"),
        *tones,
        pair("feature width, heights", ".3f", "horizontal", "half"),
        pair("feature height, heights", ".3f", "vertical", "half"),
        distance("horizontal autocorrelation", "horizontal"),
        distance("vertical autocorrelation", "vertical"),
        pair("fine detail", ".4f", "fine_detail"),
        pair("thin lines", ".4f", "thin_lines"),
        *(in_time if a["temporal"] or b["temporal"] else ()),
        ("PSNR", "", "", psnr),
    ]


def _at(table: Any, keys: tuple[str, ...]) -> float | None:
    for key in keys:
        table = table and table[key]
    return table


def _shown(number: float | None, form: str) -> str:
    return _NONE if number is None else format(number, form)
