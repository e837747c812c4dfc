"""How cards, wires and frames look. Places are in canvas units; a drawlist scales those but not widths or text."""

import math
import textwrap
from itertools import pairwise
from typing import NamedTuple

import dearpygui.dearpygui as dpg

from ..kit import theme
from ..kit.sheet import Sheet
from ..kit.widgets import draw_text
from ..model.board import Wire
from ..model.cards import FRAME_HEADER, HEADER, WIDTH, Card, Frame, Socket
from ..model.geometry import Curve, Point, Rect, along

TEXT_SIZE = 16
SMALLEST_TEXT = 6


def detail(zoom: float) -> float:
    """The zoom in steps of one pixel of text, so that few frames redraw anything. 0 is too far away for text."""
    size = round(TEXT_SIZE * zoom)
    return size / TEXT_SIZE if size >= SMALLEST_TEXT * theme.scale else 0


def color_of(family: str) -> theme.Color:
    return theme.family_color(family.partition(".")[0].partition("|")[0])


class Look(NamedTuple):
    """All that decides a card's drawing, beside the card itself."""

    detail: float
    slot: Rect | None
    selected: bool
    faulty: bool
    noticed: bool
    animated: bool
    pinned: bool
    cost: str


def card(card: Card, look: Look, sheet: Sheet) -> None:
    rect, scale, tint = card.rect, look.detail, theme.FAINT if card.bypass else color_of(card.family)
    edge = theme.ACCENT if look.selected else theme.ERROR if look.faulty else None
    face = theme.mix(theme.RAISED, theme.ERROR if look.faulty else tint, 0.16 if scale else 0.5)
    # No pixel is painted twice: on a software renderer, filling is nearly all the cost.
    heading = rect.start + Point(WIDTH, HEADER + 5 * bool(scale))
    dpg.draw_rectangle(rect.start, heading, fill=face if scale else edge or face, color=theme.CLEAR, rounding=5 * scale)
    if scale or rect.bottom > card.picture.bottom:
        dpg.draw_rectangle((rect.left, card.picture.bottom), rect.end + Point(0, 2), fill=face, color=theme.CLEAR)
    if edge:
        outer = rect.grown(1.5)._replace(bottom=rect.bottom + 3)
        dpg.draw_rectangle(outer.start, outer.end, color=edge, rounding=6 * scale, thickness=max(2 * scale, 2))
    if look.slot:
        shade = (110, 110, 110) if card.bypass else (255, 255, 255)
        dpg.draw_image(
            sheet.texture, card.picture.start, card.picture.end, color=shade, **sheet.corners(look.slot.grown(-0.5))
        )
    else:
        dpg.draw_rectangle(card.picture.start, card.picture.end, fill=theme.WELL, color=theme.CLEAR)
    if scale:
        _title(card, look, tint)
        for socket in card.sockets:
            is_filled = socket.side == "out" or socket.source
            _dot(rect.start + socket.offset, 5 * scale, color_of(socket.family), bool(is_filled), scale)


def _title(card: Card, look: Look, tint: theme.Color) -> None:
    corner, scale, right = card.rect.start, look.detail, WIDTH - 6
    badges = [("⚠", theme.ERROR, look.faulty), ("●", theme.NOTICE, look.noticed), ("↻", theme.MUTED, look.animated)]
    for glyph, color, shown in [*badges, ("◉", theme.ACCENT, look.pinned)]:
        if shown:
            right -= 14
            draw_text(corner + Point(right + 3, 2), glyph, 18 * scale, color, "mono")
    is_small = scale < 0.65 * theme.scale  # Then there is only the name, and that as large as fits.
    size = HEADER if is_small else TEXT_SIZE
    name, color = theme.clipped(card.name, right - 8, size, "strong"), theme.MUTED if card.bypass else theme.TEXT
    draw_text(corner + Point(6, (HEADER - size) / 2 - 1), name, size * scale, color, "strong")
    if look.cost:
        draw_text(corner + Point(2, -size - 3), look.cost, (size - 2) * scale, theme.NOTICE)
    if is_small:
        return
    kind = "bypassed" if card.bypass else "" if card.name.rstrip("0123456789") == card.op else card.op
    left = 12 + theme.text_width(name, TEXT_SIZE, "strong")
    if kind and right - left > 24:
        draw_text(
            corner + Point(left, 5),
            theme.clipped(kind, right - left, 13),
            13 * scale,
            theme.mix(tint, theme.MUTED, 0.4),
        )
    for row, line in enumerate(textwrap.wrap(card.comment, 30, max_lines=2, placeholder="…")):
        draw_text(Point(corner.x + 2, card.rect.bottom + 8 + 14 * row), line, 13 * scale, theme.MUTED)


def _dot(at: Point, radius: float, color: theme.Color, filled: bool, scale: float) -> None:
    fill, edge = (color, theme.CANVAS) if filled else (theme.CANVAS, color)
    dpg.draw_circle(at, radius + scale * filled / 2, fill=fill, color=edge, thickness=1.5 * scale, segments=14)


def wire(wire: Wire, curve: Curve, scale: float, lit: bool) -> None:
    color = theme.EXPRESSION if wire.kind == "reference" else color_of(wire.source.family)
    color = theme.ACCENT if lit else theme.mix(color, theme.CANVAS, 0.25)
    thickness = max(2 * scale, 1) + lit
    if wire.kind == "wire":
        dpg.draw_bezier_cubic(
            *curve, color=color, thickness=thickness, segments=1 if curve[0].y == curve[3].y else 28 if scale else 6
        )
        return
    length = sum(map(math.dist, curve, curve[1:]))
    points = along(curve, min(round(length / 16), 60) * 2 + 1)
    for start, end in list(pairwise(points))[::2]:
        dpg.draw_line(start, end, color=color, thickness=max(1.5 * scale, 1) + lit)
    if wire.kind == "reference":
        tip = curve[-1] - Point(0, 2)
        dpg.draw_triangle(tip, tip - Point(5, 9), tip - Point(-5, 9), fill=color, color=theme.CLEAR)


def loose_wire(curve: Curve, family: str, scale: float) -> None:
    dpg.draw_bezier_cubic(*curve, color=color_of(family), thickness=max(2.5 * scale, 1.5), segments=28)


def lit_socket(socket: Socket, at: Point, scale: float, named: bool) -> None:
    color = color_of(socket.family)
    dpg.draw_circle(at, max(10 * scale, 5), fill=(*color, 70), color=theme.CLEAR)
    dpg.draw_circle(at, max(5.5 * scale, 3), fill=theme.mix(color, theme.TEXT, 0.5), color=theme.CLEAR)
    if named and scale and socket.name:
        width = theme.text_width(socket.name, 14) + 10
        shift = {"in": Point(13, -9), "out": Point(-13 - width, -9), "param": Point(-width / 2, -30)}[socket.side]
        tag = Rect.at(at + shift, (width, 18))
        dpg.draw_rectangle(tag.start, tag.end, fill=(*theme.WELL, 225), color=theme.CLEAR, rounding=4 * scale)
        draw_text(tag.start + Point(5, 2), socket.name, 14 * scale, theme.TEXT)


def frame(frame: Frame, scale: float, selected: bool) -> None:
    rect, color = frame.rect, tuple(round(255 * part) for part in frame.color[:3])
    edge = theme.ACCENT if selected else (*color, 70)
    dpg.draw_rectangle(rect.start, rect.end, fill=(*color, 22), color=edge, rounding=8 * scale, thickness=max(scale, 1))
    dpg.draw_line(rect.end - Point(14, 5), rect.end - Point(5, 14), color=(*color, 160), thickness=max(1.5 * scale, 1))
    if scale:
        title = theme.clipped(frame.title, rect.size.x - 24, 18, "strong")
        draw_text(
            rect.start + Point(12, (FRAME_HEADER - 16) / 2),
            title,
            18 * scale,
            theme.mix(color, theme.TEXT, 0.5),
            "strong",
        )
        columns, rows = max(int(rect.size.x - 24) // 7, 1), max(int(rect.size.y - FRAME_HEADER - 8) // 18, 0)
        lines = [part for line in frame.text[:4000].splitlines() for part in textwrap.wrap(line, columns) or [""]]
        for row, line in enumerate(lines[:rows]):
            draw_text(rect.start + Point(12, FRAME_HEADER + 4 + 18 * row), line, 15 * scale, theme.MUTED)


def box(rect: Rect) -> None:
    dpg.draw_rectangle(rect.start, rect.end, fill=(*theme.ACCENT, 18), color=(*theme.ACCENT, 170))


def note(at: Point, text: str, color: theme.Color, within: Point) -> None:
    """A few lines by the pointer, in screen pixels."""
    lines = [wrapped for line in text.splitlines() for wrapped in textwrap.wrap(line, 64)][:10]
    size, pad = theme.px(15), Point(theme.px(9), theme.px(6))
    extent = Point(max(theme.text_width(line, size) for line in lines), size * len(lines)) + pad * 2
    corner = Point(
        *(max(min(a + theme.px(16), b - c - 4), 0) for a, b, c in zip(at, within, extent, strict=True))
    ).snapped()
    dpg.draw_rectangle(corner, corner + extent, fill=theme.PANEL, color=theme.LINE, rounding=theme.px(5))
    draw_text(corner + pad, "\n".join(lines), size, color)
