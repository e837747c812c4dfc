"""Type, set by Pillow as one block of coverage, then placed and coloured on the GPU."""

import io
import math
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from nodegraph.api import Asset, Build, Data, FileError, Image, Number, Param, Read, limits, notify, operator

_WEIGHTS = ("thin", "light", "regular", "medium", "bold", "black")
_ALIGNS = ("left", "center", "right")
_FITS = ("shrink", "none", "contain", "stretch")
_TRIAL_SIZE = 200  # Pixels to the em at which type is measured before it is fitted.


@dataclass(frozen=True)
class _Face:
    name: str
    data: bytes
    characters: frozenset[int]


@lru_cache(maxsize=16)
def _face(file: Asset | None, weight: int, italic: bool) -> _Face:
    import font_roboto
    from fontTools.ttLib import TTFont

    style = _WEIGHTS[weight].title().replace("Regular", "") + "Italic" * italic
    name = file.name if file else "Roboto"
    data = file.read() if file else Path(getattr(font_roboto, f"Roboto{style}")).read_bytes()
    try:
        return _Face(name, data, frozenset(TTFont(io.BytesIO(data), fontNumber=0, lazy=True).getBestCmap() or ()))
    except Exception as error:  # fontTools has no one error for a damaged file.
        raise FileError(f"'{name}' is not a TrueType or OpenType font: {error}") from None


class _Block:
    """Lines laid out at one size. x runs from the aligned edge, and y down from the first baseline."""

    def __init__(self, face: _Face, text: str, em: float, align: int, leading: float, tracking: float) -> None:
        from PIL import ImageFont

        limits.IMAGE_SIDE.check(em)
        self.font = font = ImageFont.truetype(io.BytesIO(face.data), max(em, 1))
        self.runs: list[tuple[float, float, str]] = []
        lines, widest = text.split("\n"), 0.0
        for row, line in enumerate(lines):
            # Untracked lines are set whole, which keeps ligatures and joined scripts.
            pieces, x, starts = list(line) if tracking else [line], 0.0, []
            for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
                starts.append(x)
                x += font.getlength(piece + following) - font.getlength(following) + tracking * em * bool(following)
            self.runs += [
                (start - x * align / 2, row * leading * em, p) for start, p in zip(starts, pieces, strict=True)
            ]
            widest = max(widest, x)
        # The middle lies between the capitals' top and the last baseline, so it holds still as the letters change.
        self.middle = (
            widest * (1 - align) / 2,
            ((len(lines) - 1) * leading * em + font.getbbox("H", anchor="ls")[1]) / 2,
        )
        boxes = [np.add(font.getbbox(run, anchor="ls"), (x, y, x, y)) for x, y, run in self.runs if run.strip()]
        inked = np.array(boxes or [(0, 0, 1, 1)])
        self.corner = np.floor(inked[:, :2].min(0))
        self.size = np.maximum(np.ceil(inked[:, 2:].max(0)) - self.corner, 1)

    def draw(self) -> Any:
        from PIL import Image, ImageDraw

        limits.IMAGE_SIDE.check(self.size.max())
        sheet = Image.new("L", (int(self.size[0]), int(self.size[1])))
        pen = ImageDraw.Draw(sheet)
        for x, y, run in self.runs:
            pen.text((x - self.corner[0], y - self.corner[1]), run, 255, self.font, anchor="ls")
        return sheet


def _set_type(
    text: str, file: Asset | None, frame: tuple[float, float], style: dict[str, float]
) -> tuple[np.ndarray, float, float]:
    """The block's coverage, and the point of it that goes to the node's centre, in pixels from its bottom left."""
    limits.LETTERS.check(len(text))
    face = _face(file, int(style["weight"]), bool(style["italic"]))
    text = "\n".join(unicodedata.normalize("NFC", text).expandtabs(4).splitlines())
    if missing := sorted({c for c in text if ord(c) not in face.characters and c.isprintable()}):
        notify(f"the font '{face.name}' lacks {' '.join(missing[:20])}, so a box stands in")

    def block(em: float) -> _Block:
        return _Block(face, text, em, int(style["align"]), style["leading"], style["tracking"])

    fit, em = _FITS[int(style["fit"])], style["font_size"] * frame[1]
    room = np.maximum(np.subtract(frame, 2 * style["margin"] * frame[1]), 1)
    try:
        filling = _TRIAL_SIZE * room / block(_TRIAL_SIZE).size  # The ems that would fill the width, and the height.
        laid = block({"none": em, "shrink": min(em, *filling), "contain": filling.min(), "stretch": filling.min()}[fit])
        sheet = laid.draw()
    except (OSError, ValueError) as error:
        raise FileError(f"the font '{face.name}' cannot be drawn: {error}") from None
    if fit == "stretch":
        sheet = sheet.crop(sheet.getbbox()).resize((round(room[0]), round(room[1])))
    is_placed_by_ink = fit in ("contain", "stretch") or (fit == "shrink" and filling.min() < em)
    x, y = np.divide(sheet.size, 2) if is_placed_by_ink else np.subtract(laid.middle, laid.corner)
    # Centred in the frame, the block's pixels fall exactly on the frame's.
    return np.asarray(sheet), math.floor(x) + frame[0] / 2 % 1, math.floor(sheet.height - y) + frame[1] / 2 % 1


_STYLE = [
    Param("font_size", "float", 0.25, "The size of the type: its em.", 0, 4, (0.02, 1), "heights"),
    Param("weight", "menu", "bold", "Of the default font.", options=_WEIGHTS),
    Param("italic", "bool", False, "Slant the default font."),
    Param("align", "menu", "center", "How lines of different lengths line up.", options=_ALIGNS, group="Layout"),
    Param("leading", "float", 1.2, "From one baseline to the next, in ems.", 0, 10, (0.7, 2), group="Layout"),
    Param("tracking", "float", 0, "Extra space between letters, in ems.", -1, 10, (-0.1, 1), group="Layout"),
    Param(
        "fit",
        "menu",
        help="Shrink type that would not fit; let it run over; make it as large as fits; or stretch it to the margins.",
        options=_FITS,
        group="Layout",
    ),
    Param("margin", "float", 0.05, "What fitting leaves clear all round.", 0, 0.5, unit="heights", group="Layout"),
]


@operator(
    "text",
    category="source",
    params=[
        Param("text", "text", "nodegraph", "What it says. A line break starts a new line."),
        Param("font", "file", help="A TrueType or OpenType file. Left empty, it is Roboto."),
        *_STYLE,
        Param("center", "vec2", (0.5, 0.5), "Where the middle of the block stands.", range=(0, 1), group="Layout"),
        Param("rotation", "float", 0, "Turns it counter-clockwise.", range=(-180, 180), unit="degrees", group="Layout"),
        Param("color", "color", "#ffffff", "The letters.", group="Colour"),
        Param("background", "color", "#00000000", "What lies behind.", group="Colour"),
    ],
    example={"params": {"text": "node\ngraph"}},
)
def text(node: Build) -> Image:
    """Words in any font. A letter that the font lacks shows as a box, with a notice."""
    font = node.file("font") if node.file_name("font") else None
    style = {param.name: node.param(param.name) for param in _STYLE}
    ink, *anchor = node.call(
        _set_type, node.param("text"), font, node.size, style, returns=(Data(), Number(), Number())
    )
    return node.draw("parts/text.glsl", [Read(node.upload(ink, "r8"), extend="zero")], {"anchor": anchor})
