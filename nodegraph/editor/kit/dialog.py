"""What opens over the window: a menu at the pointer, or a modal dialog."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import dearpygui.dearpygui as dpg

from ..model.geometry import Point
from . import theme, widgets
from .theme import px
from .widgets import Action

PADDING = 20
FADE_SECONDS = 0.2  # Dear ImGui dims what is behind over this long.


class Popup:
    """A menu at the pointer."""

    def __init__(self) -> None:
        self.window = dpg.add_window(popup=True, autosize=True, min_size=(1, 1), show=False)

    @contextmanager
    def open(self) -> Iterator[None]:
        with widgets.inside(self.window):
            yield
        dpg.configure_item(self.window, show=True, pos=dpg.get_mouse_pos(local=False))

    def close(self) -> None:
        dpg.hide_item(self.window)


class Dialogs:
    """Dear ImGui keeps one modal window open at a time, so every dialog is that same window, filled again."""

    def __init__(self) -> None:
        self.window = dpg.add_window(modal=True, no_title_bar=True, autosize=True, no_move=True, show=False)
        self.title = ""  # Empty while none is open.
        self.width, self._opened = 0, 0.0
        self.keys: dict[str, Action] = {}
        self.each_frame: Callable[[], object] | None = None

    @contextmanager
    def open(self, title: str, width: int = 420) -> Iterator[None]:
        self.title, self.width, self.keys, self.each_frame = title, px(width), {"Escape": self.close}, None
        with widgets.inside(self.window):
            widgets.label(title, font="title", wrap=self.width)
            dpg.add_spacer(width=self.width)
            yield
        dpg.bind_item_theme(
            self.window, theme.style(WindowPadding=(PADDING, 16), PopupBg=theme.PANEL, WindowBorderSize=(1,))
        )
        dpg.show_item(self.window)
        self._opened = time.monotonic()

    @property
    def fading_in(self) -> bool:
        return bool(self.title) and time.monotonic() < self._opened + FADE_SECONDS

    def close(self) -> None:
        self.title = ""
        dpg.hide_item(self.window)

    def buttons(self, choices: Mapping[str, Action | None], stay: bool = False) -> None:
        """The last is the default, and answers to Enter. Each closes the dialog first, unless it is to `stay`."""

        def choose(action: Action | None) -> None:
            if action is None or not stay:
                self.close()
            if action:
                action()

        widths = [round(max(theme.text_width(text, px(16)) + px(28), px(84))) for text in choices]
        dpg.add_spacer(height=px(6))
        with widgets.row(indent=self.width - sum(widths) - px(6) * (len(widths) - 1)):
            for index, (text, action) in enumerate(choices.items()):
                self.keys["Enter"] = chosen = lambda action=action: choose(action)
                widgets.button(text, chosen, primary=index == len(choices) - 1, width=widths[index], height=px(28))

    def ask(self, title: str, text: str, choices: Mapping[str, Action | None]) -> None:
        with self.open(title):
            widgets.label(text, theme.MUTED, wrap=self.width)
            self.buttons(choices)

    def tell(self, title: str, text: str) -> None:
        self.ask(title, text, {"OK": None})

    def prompt(self, title: str, text: str, accept: Callable[[str], object], verb: str = "OK") -> None:
        with self.open(title):
            entry = widgets.field(text, width=self.width, auto_select_all=True)
            self.buttons({"Cancel": None, verb: lambda: accept(dpg.get_value(entry).strip())})
        self.focus(entry)

    def focus(self, entry: int) -> None:
        """Keep the keyboard in that field."""
        self.each_frame = lambda: widgets.keep_focus(entry)

    def update(self, keys: list[str], screen: Point) -> None:
        for key in keys:
            if self.title and key in self.keys:
                self.keys[key]()
        if self.title:
            corner = (screen - dpg.get_item_rect_size(self.window)) / 2
            dpg.set_item_pos(self.window, Point(corner.x, max(corner.y * 0.8, 0)).snapped())
            if self.each_frame:
                self.each_frame()
