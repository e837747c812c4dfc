"""A comparison's sheet: the two pictures, a plot of each histogram and curve, and the table."""

import colorsys
from collections.abc import Sequence
from typing import Any

import font_roboto
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from .table import rows

WIDTH, GAP, PLOT_HEIGHT, TABLE_WIDTH = 1600, 20, 230, 460
SCALE = 2  # It is drawn larger and reduced, since Pillow's lines are not smooth.
BACK, PANEL, GRID, TEXT, MUTED = "#18181b", "#222227", "#393941", "#e4e4e7", "#9a9aa5"
INKS = "#ffffff", "#b490ff"  # Of A and B: neither warm nor cool, which have colours of their own.
WARM, NEUTRAL, COOL = "#f09046", "#6b6b75", "#46a4f0"
Box = tuple[float, float, float, float]  # Left, top, width, height.


class Sheet:
    def __init__(self, height: int) -> None:
        self.image = Image.new("RGB", (WIDTH * SCALE, height * SCALE), BACK)
        self.draw = ImageDraw.Draw(self.image)

    def text(self, x: float, y: float, text: str, color: str = MUTED, anchor: str = "lm", size: int = 13) -> None:
        self.draw.text(
            (x * SCALE, y * SCALE), text, color, ImageFont.truetype(font_roboto.Roboto, size * SCALE), anchor
        )

    def fill(self, box: Box, color: Any) -> None:
        left, top, width, height = (side * SCALE for side in box)
        self.draw.rectangle((left, top, left + width, top + height), color)

    def line(self, points: Any, color: str, width: float = 1) -> None:
        self.draw.line((np.asarray(points) * SCALE).ravel().tolist(), color, round(width * SCALE), "curve")

    def picture(self, box: Box, pixels: np.ndarray) -> None:
        left, top, width, height = (round(side * SCALE) for side in box)
        image = Image.fromarray(np.rint(pixels * 255).astype(np.uint8))
        self.image.paste(ImageOps.pad(image, (width, height), color=PANEL), (left, top))

    def panel(self, box: Box, title: str) -> Box:
        """The room inside it."""
        left, top, width, height = box
        self.fill(box, PANEL)
        self.text(left + 14, top + 20, title, TEXT, size=15)
        return left + 48, top + 46, width - 68, height - 84

    def plot(self, box: Box, title: str, curves: Sequence[Any], span: float, levels: Sequence[float], form: str) -> Box:
        """Each curve is its xs and ys, or None. Across, it runs from 0 to `span`."""
        left, top, width, height = inside = self.panel(box, title)

        def place(x: Any, y: Any) -> np.ndarray:
            up = (np.asarray(y) - levels[0]) / (levels[-1] - levels[0])
            return np.stack([left + np.asarray(x) / span * width, top + (1 - up) * height], axis=-1)

        for level in levels:
            self.line(ends := place([0, span], [level, level]), GRID)
            self.text(left - 8, ends[0, 1], format(level, form), anchor="rm", size=12)
        for step in range(5):
            self.text(left + width * step / 4, top + height + 24, f"{span * step / 4:.3g}", anchor="mm", size=12)
        for curve, ink, thickness in zip(curves, INKS, (3.5, 2), strict=True):  # Where they agree, both still show.
            if curve:
                self.line(place(*curve), ink, thickness)
        return inside

    def histogram(self, box: Box, title: str, sides: Sequence[Any], span: float, shift: float, colors: Any) -> None:
        count = len(sides[0])
        edges = ((np.arange(count + 1) - shift) / count).clip(0, 1).repeat(2)[1:-1] * span
        most = np.ceil(max(np.max(sides), 1e-6) * 50) / 50
        curves = [(edges, np.repeat(shares, 2)) for shares in sides]
        left, top, width, height = self.plot(box, title, curves, span, (0, most / 2, most), ".0%")
        for step in range(round(width)):
            self.fill((left + step, top + height + 5, 1, 7), tuple(round(255 * part) for part in colors(step / width)))

    def correlations(self, box: Box, title: str, sides: Sequence[Any]) -> None:
        if not any(sides):
            left, top, width, height = self.panel(box, title)
            return self.text(left + width / 2 - 14, top + height / 2, "Neither is a clip", anchor="mm")
        curves = [side and (np.arange(len(side["correlation"])) * side["step"], side["correlation"]) for side in sides]
        levels = (-1, 0, 1) if min(min(ys) for _, ys in filter(None, curves)) < -0.5 else (-0.5, 0, 0.5, 1)
        self.plot(box, title, curves, max(xs[-1] for xs, _ in filter(None, curves)) or 1, levels, "g")

    def tones(self, box: Box, sides: Sequence[Any]) -> None:
        left, top, width, height = self.panel(box, "Warm, neutral and cool shares")
        left, width, pitch = left + 58, width - 58, (height + 30) / 3
        for row, band in enumerate(sides[0]):
            self.text(left - 92, top + row * pitch + 21, band)
            for index, side in enumerate(sides):
                y, warm, cool = top + row * pitch + index * 22, side[band]["warm"], side[band]["cool"]
                self.text(left - 8, y + 9, "AB"[index], INKS[index], "rm")
                self.fill((left, y, width, 18), BACK if warm is None else NEUTRAL)
                if warm:
                    self.fill((left, y, width * warm, 18), WARM)
                if cool:
                    self.fill((left + width * (1 - cool), y, width * cool, 18), COOL)

    def table(self, box: Box, lines: Sequence[Sequence[str]]) -> None:
        left, top, width, height = box
        self.fill(box, PANEL)
        for row, (label, *cells) in enumerate([("", "A", "B", "B - A"), *lines]):
            y = top + 20 + row * (height - 40) / len(lines)
            self.text(left + 14, y, label, size=14)
            for cell, inset, ink in zip(cells, (186, 104, 14), (*INKS, TEXT), strict=True):
                self.text(left + width - inset, y, cell, ink, "rm", 14)


def draw_sheet(result: dict[str, Any], pictures: Sequence[Any]) -> Image.Image:
    sides, lines, room = (result["a"], result["b"]), rows(result), WIDTH - TABLE_WIDTH - 2 * GAP
    across = room / 2 - GAP
    down = round(np.clip(across * max(side["size"][1] / side["size"][0] for side in sides), 200, across))
    top = 2 * GAP + 28 + down
    sheet = Sheet(height := top + 2 * (PLOT_HEIGHT + GAP))
    for index, (side, pixels) in enumerate(zip(sides, pictures, strict=True)):
        left, name = GAP + index * room / 2, " ".join(side["name"].split())
        sheet.text(left, GAP + 8, f"{'AB'[index]}   {'…' * (len(name) > 56)}{name[-56:]}", INKS[index], size=17)
        sheet.picture((left, GAP + 28, across, down), pixels)
    boxes = [
        (GAP + column * room / 3, top + row * (PLOT_HEIGHT + GAP), room / 3 - GAP, PLOT_HEIGHT)
        for row in range(2)
        for column in range(3)
    ]
    both = {key: [side[key] for side in sides] for key in sides[0]}
    sheet.histogram(boxes[0], "Luminance", both["luminance_histogram"], 1, 0, lambda x: (x, x, x))
    sheet.histogram(
        boxes[1], "Hue, weighted by chroma", both["hue_histogram"], 360, 0.5, lambda x: colorsys.hsv_to_rgb(x, 0.8, 1)
    )
    sheet.tones(boxes[2], both["tones"])
    sheet.correlations(boxes[3], "Horizontal autocorrelation, by heights", both["horizontal"])
    sheet.correlations(boxes[4], "Vertical autocorrelation, by heights", both["vertical"])
    sheet.correlations(boxes[5], "Temporal autocorrelation, by seconds", both["temporal"])
    sheet.table((GAP + room, GAP, TABLE_WIDTH, height - 2 * GAP), lines)
    return sheet.image.reduce(SCALE)
