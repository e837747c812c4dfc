"""The few plain widgets that the editor is made of, dressed alike. Each goes into the container that is open."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import dearpygui.dearpygui as dpg

from ..model.geometry import Rect
from ..model.pointer import Button, Pointer
from . import theme
from .theme import legible, px

Action = Callable[..., object]
NOWHERE = Rect(-2000, -2000, -1000, -1400)  # A pane placed out here is hidden.
_fields: set[int] = set()
_attendants: dict[int, Callable[[Pointer], object]] = {}


def attend(item: int, attendant: Callable[[Pointer], object]) -> None:
    """Call a function after every frame, for as long as the item exists."""
    _attendants[item] = attendant


def attendants() -> Iterator[Callable[[Pointer], object]]:
    for item in list(_attendants):  # One may delete the item of the next.
        if dpg.does_item_exist(item):
            yield _attendants[item]
        else:
            del _attendants[item]


def typing() -> bool:
    """Whether a text field has the keyboard."""
    _fields.intersection_update(list(filter(dpg.does_item_exist, _fields)))
    return any(map(dpg.is_item_active, _fields))


def takes_keys(item: int) -> int:
    """Hold shortcuts back while that item is active."""
    _fields.add(item)
    return item


def field(text: str = "", **options: Any) -> int:
    return takes_keys(dpg.add_input_text(default_value=legible(text), **options))


def entry(text: str, commit: Action, name: str = "", **options: Any) -> int:
    """A field whose text counts once it is left, by Enter or a click elsewhere. Escape takes the typing back."""
    item = field(text, user_data=text, label=f"##{name}", **options)

    def check(_: Pointer) -> None:
        if dpg.is_item_deactivated(item) and dpg.get_value(item) != dpg.get_item_user_data(item):
            dpg.set_item_user_data(item, dpg.get_value(item))
            commit(dpg.get_value(item))

    attend(item, check)
    return item


def refill(item: int, text: str) -> None:
    """Change an entry's text, unless someone is typing in it."""
    if not dpg.is_item_active(item):
        dpg.configure_item(item, default_value=legible(text), user_data=legible(text))


def label(text: str, color: theme.Color = theme.TEXT, font: str = "text", **options: Any) -> int:
    item = dpg.add_text(legible(text), color=color, **options)
    dpg.bind_item_font(item, theme.font(font))
    return item


def relabel(item: int, text: str, **options: Any) -> None:
    dpg.configure_item(item, default_value=legible(text), **options)


def draw_text(at: Sequence[float], text: str, size: float, color: theme.Color, font: str = "") -> None:
    item = dpg.draw_text(at, legible(text), size=round(size), color=color)
    if font:
        dpg.bind_item_font(item, theme.font(font))


def tip(item: int, text: str) -> None:
    if text:
        with dpg.tooltip(item, delay=0.45) as tooltip:
            label(text, wrap=px(340))
        dpg.bind_item_theme(tooltip, theme.style(WindowPadding=(10, 8), ItemSpacing=(0, 0), WindowRounding=(5,)))


def button(text: str, action: Action, help: str = "", *, primary: bool = False, **options: Any) -> int:
    item = dpg.add_button(label=legible(text), callback=action, **options)
    if primary:
        lit = theme.mix(theme.ACCENT, theme.TEXT, 0.35)
        dpg.bind_item_theme(
            item, theme.style(Button=theme.ACCENT, ButtonHovered=lit, ButtonActive=lit, Text=theme.WELL)
        )
    tip(item, help)
    return item


def flat(text: str, action: Action, help: str = "", *, lit: bool = False, **options: Any) -> int:
    """A button with no face until the pointer is on it; `light` shows that it is switched on."""
    item = button(text, action, help, **options)
    light(item, lit)
    return item


def icon(glyph: str, action: Action, help: str = "", *, lit: bool = False, **options: Any) -> int:
    item = flat(glyph, action, help, lit=lit, width=px(theme.ROW), height=px(theme.ROW), **options)
    dpg.bind_item_font(item, theme.font("icon"))
    return item


def light(item: int, lit: bool) -> None:
    snug = {"FramePadding": (0, 0)} if dpg.get_item_height(item) else {}  # An icon's glyph fills its square.
    dpg.bind_item_theme(item, theme.style(Button=theme.CLEAR, Text=theme.ACCENT if lit else theme.MUTED, **snug))


def choice(options: list[str], chosen: Callable[[str], object], width: int, name: str = "", value: str = "") -> int:
    item = dpg.add_combo(
        options, default_value=value, width=width, callback=chosen, user_data=name, height_mode=dpg.mvComboHeight_Large
    )
    dpg.bind_item_theme(item, theme.style(WindowPadding=(8, 6)))
    return item


def menu_item(text: str, action: Action, keys: str = "", **options: Any) -> int:
    return dpg.add_menu_item(label=legible(text), callback=action, shortcut=keys and f"     {keys}", **options)


def on_right_click(item: int, action: Action) -> None:
    attend(item, lambda pointer: pointer.pressed is Button.RIGHT and dpg.is_item_hovered(item) and action())


def heading(text: str) -> None:
    dpg.add_spacer(height=px(2))
    label(text.upper(), theme.FAINT, "small")


def row(**options: Any) -> Any:
    return dpg.group(horizontal=True, **options)


@contextmanager
def inside(parent: int) -> Iterator[int]:
    """Empty a container, and open it to be filled again."""
    dpg.delete_item(parent, children_only=True)
    dpg.push_container_stack(parent)
    try:
        yield parent
    finally:
        dpg.pop_container_stack()


def pane(color: theme.Color | None = theme.PANEL, padding: tuple[int, int] = (12, 10), scrolls: bool = False) -> int:
    """A fixed part of the window. With no colour it is not filled, which spares a software renderer a whole layer."""
    item = dpg.add_window(
        no_title_bar=True,
        no_move=True,
        no_resize=True,
        no_bring_to_front_on_focus=True,
        no_focus_on_appearing=True,
        no_background=color is None,
        no_scrollbar=not scrolls,
        no_scroll_with_mouse=not scrolls,
        min_size=(1, 1),
    )
    look = theme.style(WindowBg=color or theme.CLEAR, WindowPadding=padding, WindowRounding=(0,), WindowMinSize=(1, 1))
    dpg.bind_item_theme(item, look)
    return item


def place(item: int, area: Rect) -> None:
    dpg.configure_item(
        item, pos=area.start.snapped(), width=round(area.size.x), height=round(area.size.y), show=area.left >= 0
    )


def area_of(item: int) -> Rect:
    return Rect.at(dpg.get_item_rect_min(item), dpg.get_item_rect_size(item))


class Watch:
    """Says whether what something was drawn from has changed since it last asked."""

    def __init__(self) -> None:
        self._seen: object = None

    def changed(self, *now: object) -> bool:
        before, self._seen = self._seen, now
        return before != now

    def forget(self) -> None:
        self._seen = None


def keep_focus(entry: int) -> None:
    if not dpg.is_item_active(entry) and not dpg.is_mouse_button_down(dpg.mvMouseButton_Left):
        dpg.focus_item(entry)
