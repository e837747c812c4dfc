"""Colours, fonts and the one scale that every length on screen goes through."""

from functools import cache
from pathlib import Path

import dearpygui.dearpygui as dpg
import font_roboto
from PIL import ImageFont

Color = tuple[int, ...]

# The greys are quiet and nearly neutral, so that the only strong colours on screen are the artist's.
CANVAS = (22, 23, 28)
GRID = (29, 30, 37)
BAR = (31, 32, 39)
PANEL = (30, 31, 38)
RAISED = (41, 43, 52)
HOVER = (54, 57, 69)
LINE = (62, 65, 78)
WELL = (13, 14, 17)
TEXT = (226, 228, 235)
MUTED = (150, 154, 169)
FAINT = (104, 108, 123)
ACCENT = (255, 184, 84)
FILL = (74, 80, 124)
EXPRESSION = (104, 214, 200)
ERROR = (255, 104, 110)
NOTICE = (240, 208, 96)
CLEAR = (0, 0, 0, 0)
FAMILIES = {"top": (170, 148, 255), "pop": (92, 176, 255), "chop": (122, 214, 132), "scene": (255, 148, 112)}

_MONO = str(Path(__file__).parent.parent / "fonts" / "DejaVuSansMono.ttf")
FONTS = {
    "text": (font_roboto.Roboto, 16),
    "small": (font_roboto.Roboto, 14),
    "strong": (font_roboto.RobotoMedium, 16),
    "title": (font_roboto.RobotoMedium, 20),
    "display": (font_roboto.RobotoLight, 44),
    "mono": (_MONO, 15),
    "icon": (_MONO, 20),
}
ROW = 24  # The height of a button or a field.

_COLORS = {
    TEXT: "Text InputTextCursor",
    FAINT: "TextDisabled ScrollbarGrabActive ScrollbarGrabHovered",
    PANEL: "WindowBg TitleBg TitleBgActive TableHeaderBg",
    BAR: "MenuBarBg",
    (35, 36, 44): "PopupBg TableRowBgAlt",
    RAISED: "FrameBg Button Separator TableBorderLight TableBorderStrong",
    HOVER: "FrameBgHovered FrameBgActive ButtonHovered HeaderHovered Header ScrollbarGrab",
    LINE: "Border ButtonActive HeaderActive",
    FILL: "TextSelectedBg SliderGrab SliderGrabActive PlotHistogram",
    ACCENT: "CheckMark DragDropTarget",
    CLEAR: "ChildBg ScrollbarBg BorderShadow NavCursor TableRowBg",
    (8, 8, 10, 150): "ModalWindowDimBg",
}
_STYLES = {
    "WindowPadding": (12, 10),
    "FramePadding": (8, 4),
    "ItemSpacing": (6, 6),
    "CellPadding": (6, 3),
    "FrameRounding": (4,),
    "GrabRounding": (3,),
    "PopupRounding": (6,),
    "WindowRounding": (8,),
    "ScrollbarSize": (10,),
    "ScrollbarRounding": (5,),
    "ChildBorderSize": (0,),
    "WindowBorderSize": (0,),
}

scale = 1.0


def px(length: float) -> int:
    return round(length * scale)


def family_color(family: str) -> Color:
    return FAMILIES.get(family, MUTED)


def mix(color: Color, other: Color, amount: float) -> Color:
    return tuple(round(a + (b - a) * amount) for a, b in zip(color, other, strict=True))


def apply(new_scale: float) -> None:
    """Dress everything made from now on."""
    global scale
    scale = new_scale
    colors = {name: color for color, names in _COLORS.items() for name in names.split()}
    dpg.bind_theme(style(**colors, **_STYLES))
    dpg.bind_font(font("text"))


def style(**settings: tuple[float, ...]) -> int:
    """A theme from Dear ImGui's names for colours and styles, such as `style(Text=ERROR, FramePadding=(2, 0))`."""
    return _style(scale, *settings.items())


@cache
def _style(scale: float, *settings: tuple[str, tuple[float, ...]]) -> int:
    with dpg.theme() as theme, dpg.theme_component(dpg.mvAll):
        for name, value in settings:
            if len(value) > 2:
                dpg.add_theme_color(getattr(dpg, f"mvThemeCol_{name}"), value)
            else:
                lengths = value if name.endswith("Align") else map(px, value)
                dpg.add_theme_style(getattr(dpg, f"mvStyleVar_{name}"), *lengths)
    return theme


def font(name: str) -> int:
    file, size = FONTS[name]
    return _font(file, px(size))


@cache
def _font(file: str, size: int) -> int:
    with dpg.font_registry():
        return dpg.add_font(file, size)


def text_width(text: str, size: float, name: str = "text") -> float:
    """How wide drawn text is. Dear PyGui cannot say before its first frame, nor at other sizes than the font's."""
    return sum(_advance(FONTS[name][0], letter) for letter in text) * size


@cache
def _advance(file: str, letter: str) -> float:
    face = _face(file)
    return face.getlength(letter) / sum(face.getmetrics())


@cache
def _face(file: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, 512)


def legible(text: str) -> str:
    """A file's name may hold bytes that are not Unicode, and those crash Dear PyGui."""
    return text.encode(errors="replace").decode()


def clipped(text: str, width: float, size: float, name: str = "text") -> str:
    """The text, with an ellipsis for what would not fit."""
    text = legible(text)
    if text_width(text[:200], size, name) <= width:
        return text
    text = text[:200]
    while text and text_width(text + "…", size, name) > width:
        text = text[:-1]
    return text + "…"
