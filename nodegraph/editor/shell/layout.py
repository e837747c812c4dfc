"""Makes the window's parts and places them. To add a whole-window view, add a line to `Shell.screens`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

import dearpygui.dearpygui as dpg

from ..canvas.canvas import Canvas
from ..canvas.finder import Finder
from ..kit import theme, widgets
from ..kit.dialog import Popup
from ..kit.theme import px
from ..model.geometry import Point, Rect
from ..model.pointer import Button, Pointer
from .bars import Breadcrumbs, MenuBar, Transport
from .perform import PerformView
from .sidebar import Sidebar
from .start import StartScreen
from .viewer import Viewer

if TYPE_CHECKING:
    from ..app import Editor


class Part(Protocol):
    def place(self, area: Rect) -> None: ...
    def update(self) -> None: ...


class Splitter:
    """A thin strip that drags one of the settings' lengths."""

    def __init__(self, editor: "Editor", setting: str, direction: Point) -> None:
        self.editor, self.setting, self.direction = editor, setting, direction
        self.pane = widgets.pane(None, (0, 0))
        self._face = dpg.add_drawlist(1, 1, parent=self.pane, label=setting)
        self._size, self._seen = Point(1, 1), widgets.Watch()
        self._grip: Pointer | None = None

    def place(self, area: Rect) -> None:
        widgets.place(self.pane, area)
        self._size = area.size
        dpg.configure_item(self._face, width=round(area.size.x), height=round(area.size.y))

    def update(self) -> None:
        pointer, settings, over = self.editor.window.pointer, self.editor.settings, dpg.is_item_hovered(self._face)
        if self._grip:
            moved = sum(a * b for a, b in zip(pointer.at - self._grip.at, self.direction, strict=True))
            setattr(settings, self.setting, getattr(settings, self.setting) + moved / theme.scale)
        self._grip = pointer if pointer.down and (self._grip or (over and pointer.pressed is Button.LEFT)) else None
        if self._seen.changed(lit := over or bool(self._grip), self._size):
            with widgets.inside(self._face):
                dpg.draw_rectangle((0, 0), self._size, fill=theme.FILL if lit else theme.WELL, color=theme.CLEAR)


class Shell:
    def __init__(self, editor: "Editor") -> None:
        self.editor = editor
        before = set(dpg.get_windows())
        self.menus, self.popup, self.finder = MenuBar(editor), Popup(), Finder(editor)
        self.canvas, self.viewer, self.sidebar = Canvas(editor), Viewer(editor), Sidebar(editor)
        self.crumbs, self.transport, self.start = Breadcrumbs(editor), Transport(editor), StartScreen(editor)
        self.across, self.down = (
            Splitter(editor, "side_width", Point(-1, 0)),
            Splitter(editor, "viewer_height", Point(0, 1)),
        )
        self.perform = PerformView(editor)
        self.screens: dict[str, Callable[[Rect], dict[Part, Rect]]] = {
            "patch": self._patch,
            "viewer": self._large_viewer,
            "perform": self._perform,
            "start": lambda area: {self.start: area},
        }
        self._windows = [
            item for item in dpg.get_windows() if item not in before and "Window" in dpg.get_item_type(item)
        ]
        self.shown: dict[Part, Rect] = {}
        self._parts: set[Part] = {
            self.canvas,
            self.viewer,
            self.sidebar,
            self.crumbs,
            self.transport,
            self.start,
            self.perform,
            self.across,
            self.down,
        }
        self._seen = widgets.Watch()
        for part in self._parts:
            part.place(widgets.NOWHERE)
        self.arrange()

    def close(self) -> None:
        for item in (*self._windows, self.menus.item):
            dpg.delete_item(item)

    def release_focus(self) -> None:
        """Tab would otherwise also put the caret in the first field of whichever pane was last clicked."""
        if any(map(dpg.is_item_focused, (self.sidebar.page, self.transport.pane))):
            dpg.focus_item(self.sidebar.strip)

    def arrange(self) -> None:
        editor, settings, screen = self.editor, self.editor.settings, self.editor.window.size
        settings.side_width = max(min(settings.side_width, screen.x / theme.scale - 240), 360)
        settings.viewer_height = max(min(settings.viewer_height, screen.y / theme.scale - 240), 120)
        if self._seen.changed(screen, editor.layout, settings.side_width, settings.viewer_height):
            shown = self.screens[editor.layout](Rect(0, px(24), *screen))
            for part in shown.keys() | self.shown.keys():
                part.place(shown.get(part, widgets.NOWHERE))
            self.shown = shown
            editor.window.wake()

    def _columns(self, area: Rect) -> tuple[Rect, Rect, dict[Part, Rect]]:
        """The wide part, the side, and what every working view has."""
        floor, wall = area.bottom - px(34), area.right - px(self.editor.settings.side_width)
        wide, side = Rect(area.left, area.top, wall - px(4), floor), Rect(wall, area.top, area.right, floor)
        return (
            wide,
            side,
            {self.transport: area._replace(top=floor), self.across: Rect(wide.right, area.top, wall, floor)},
        )

    def _patch(self, area: Rect) -> dict[Part, Rect]:
        wide, side, parts = self._columns(area)
        shelf = side.top + px(self.editor.settings.viewer_height)
        return parts | {
            self.crumbs: wide._replace(bottom=wide.top + px(32)),
            self.canvas: wide._replace(top=wide.top + px(32)),
            self.viewer: side._replace(bottom=shelf),
            self.down: side._replace(top=shelf, bottom=shelf + px(4)),
            self.sidebar: side._replace(top=shelf + px(4)),
        }

    def _large_viewer(self, area: Rect) -> dict[Part, Rect]:
        wide, side, parts = self._columns(area)
        return parts | {self.viewer: wide, self.sidebar: side}

    def _perform(self, area: Rect) -> dict[Part, Rect]:
        floor, wall = area.bottom - px(34), round(area.right * 0.5)
        return {
            self.viewer: area._replace(right=wall, bottom=floor),
            self.perform: area._replace(left=wall, bottom=floor),
            self.transport: area._replace(top=floor),
        }

    def update(self) -> None:
        self.arrange()
        if self.canvas not in self.shown:
            self.canvas.rest()
        self.editor.attempt(self.menus.update)
        for part in self.shown:
            self.editor.attempt(part.update)
