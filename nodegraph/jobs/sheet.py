"""The contact sheet of a sweep or a batch: each shot's middle frame, with its label."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .job import Render
from .shots import Shot
from .staging import thumbnail_name

SIDE, GAP, CAPTION = 320, 8, 22
_MOST_SIDE = 8192


def save_thumbnail(path: Path, pixels: np.ndarray) -> None:
    image = Image.fromarray(pixels).convert("RGB")
    image.thumbnail((SIDE, SIDE))
    image.save(path, "PPM")


def draw_sheet(folder: Path, shots: Sequence[Shot], job: Render) -> Path:
    """With two sweeps, the last runs across and the other down."""
    last = list(job.sweeps)[-1] if len(job.sweeps) > 1 else None
    columns = len({shot.label.rpartition(f"{last} = ")[2] for shot in shots}) if last else math.ceil(len(shots) ** 0.5)
    rows = math.ceil(len(shots) / columns)
    with Image.open(folder / thumbnail_name(shots[0].index)) as first:
        scale = min(1, _MOST_SIDE / (SIDE * max(columns, rows)))
        width, height = (max(1, round(side * scale)) for side in first.size)
    font = ImageFont.load_default(14)
    widest_label = min(max(math.ceil(font.getlength(shot.label)) for shot in shots), SIDE)
    across = (max(width, widest_label) if scale == 1 else width) + GAP
    down = height + CAPTION + GAP
    sheet = Image.new("RGB", (columns * across + GAP, rows * down + GAP), "#18181b")
    for place, shot in enumerate(shots):
        cell = Image.new("RGB", (across - GAP, down - GAP), "#18181b")
        with Image.open(folder / thumbnail_name(shot.index)) as picture:
            picture.thumbnail((width, height))
            cell.paste(picture, ((cell.width - picture.width) // 2, (height - picture.height) // 2))
        ImageDraw.Draw(cell).text(
            (cell.width / 2, height + CAPTION / 2), shot.label.replace("\n", " "), "#e4e4e7", font, "mm"
        )
        sheet.paste(cell, (GAP + place % columns * across, GAP + place // columns * down))
    sheet.save(path := folder / f"sheet{Path(job.sheet or '').suffix}")
    return path
