"""The one window: its frames, its input and its callbacks, all on one thread. It draws only when something happened."""

import inspect
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dearpygui.dearpygui as dpg

from ..model.geometry import Point
from ..model.pointer import Button, Pointer
from . import native, theme

SETTLING_FRAMES = 3  # Dear ImGui lays a new thing out over a few frames, and takes queued input a step a frame.
TOOLTIP_SECONDS = 0.6
SHORTEST_FRAME = 1 / 125
_NAMED_KEYS = filter(re.compile("mvKey_(?!Mod|[LR](Control|Shift|Alt|Win))").match, dir(dpg))
_KEY_NAMES = {getattr(dpg, name): name.removeprefix("mvKey_") for name in _NAMED_KEYS}
_KEY_NAMES |= {dpg.mvKey_Spacebar: "Space", dpg.mvKey_Back: "Backspace"}
_KEY_NAMES |= {dpg.mvKey_Minus: "-", 602: "="}  # Dear ImGui's number for a key that Dear PyGui does not name.
_KEY_NAMES |= {dpg.mvKey_Return: "Enter", dpg.mvKey_NumPadEnter: "Enter"}


def key_label(chord: str) -> str:
    """Dear ImGui reports Cmd as Ctrl on macOS, so only the label differs."""
    return chord.replace("Ctrl", "Cmd") if sys.platform == "darwin" else chord


class Window:
    def __init__(self, size: tuple[int, int], on_close: Callable[[], None]) -> None:
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.shcore.SetProcessDpiAwareness(1)
        dpg.create_context()
        dpg.configure_app(manual_callback_management=True, keyboard_navigation=False)
        width, height = size
        dpg.create_viewport(title="nodegraph", width=width, height=height, x_pos=0, y_pos=0, disable_close=True)
        dpg.configure_viewport(0, min_width=800, min_height=520, clear_color=(*theme.CANVAS, 255))
        dpg.set_exit_callback(on_close)
        with dpg.handler_registry():
            dpg.add_key_press_handler(callback=self._key_pressed)
            dpg.add_key_release_handler(callback=self.wake)
            dpg.add_mouse_wheel_handler(callback=lambda notches: setattr(self, "notches", notches))
        dpg.setup_dearpygui()
        dpg.show_viewport()
        self.pointer = self._before = Pointer()
        self.keys: list[str] = []  # This frame's chords, such as "Ctrl+Shift+S".
        self.notches = 0  # Of the wheel, this frame.
        self.dropped: list[Path] = []
        self.seconds = 0.0  # Since the frame before.
        self.frames = 0
        self.calm_frames = 0  # Since the last with any input.
        self.input_at = 0.0
        self.presses = 0  # Of any mouse button: all that happens between two is one gesture.
        self._owed, self._drawn_at, self._tooltip_at = SETTLING_FRAMES, time.monotonic(), 0.0
        self.native = native.find()
        if self.native:
            self.native.on_drop(self._drop)

    @property
    def size(self) -> Point:
        return Point(dpg.get_viewport_client_width(), dpg.get_viewport_client_height())

    @property
    def resting(self) -> bool:
        return self._owed <= 0

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self._drawn_at

    def clipboard(self) -> str:
        """Dear PyGui's own call aborts the process when the clipboard holds no text."""
        if self.native:
            return self.native.clipboard()
        import pyperclip

        return pyperclip.paste()

    def resize(self, size: Point) -> None:
        dpg.configure_viewport(0, width=round(size.x), height=round(size.y))

    def wake(self, frames: int = SETTLING_FRAMES) -> None:
        self._owed = max(self._owed, frames)

    def wait(self, seconds: float) -> None:
        """Sleep until there is input, or for that long."""
        if self.native is None:
            time.sleep(seconds if self.resting else 0)
            self.wake(1)  # Only a frame can tell whether there is input.
        elif self.native.wait_for_input(seconds if self.resting else 0):
            self.wake()
        if 0 < self._tooltip_at < time.monotonic():
            self._tooltip_at = 0
            self.wake(2)

    def draw(self) -> list[Callable[[], object]]:
        """Draw a frame and read its input. Gives the callbacks of the widgets that were used."""
        time.sleep(max(0, self._drawn_at + SHORTEST_FRAME - time.monotonic()))
        dpg.render_dearpygui_frame()
        now = time.monotonic()
        self.seconds, self._drawn_at = min(now - self._drawn_at, 0.1), now
        self.frames, self.calm_frames = self.frames + 1, self.calm_frames + 1
        self._owed -= 1
        self.keys, self.notches = [], 0
        self._before, self.pointer = self.pointer, _read_pointer()
        self.presses += self.pointer.pressed is not None
        queue = [(callback, value) for callback, _, value, _ in dpg.get_callback_queue() or () if callback]
        # A modifier or a mouse button that is held down repeats like any key, and is no news.
        queue = [(callback, key) for callback, key in queue if callback != self._key_pressed or key in _KEY_NAMES]
        if queue or self.pointer != self._before:
            self.calm_frames, self.input_at, self._tooltip_at = 0, now, now + TOOLTIP_SECONDS
            self.wake()
        return [_bound(*job) for job in queue]

    def close(self) -> None:
        dpg.destroy_context()

    def _drop(self, path: Path) -> None:
        self.dropped.append(path)
        self.wake()

    def _key_pressed(self, key: int) -> None:
        # A slow frame may see a key go down and its modifier come up together.
        held = [name for name in ("ctrl", "alt", "shift") if getattr(self.pointer, name) or getattr(self._before, name)]
        self.keys.append("+".join([*map(str.title, held), _KEY_NAMES[key]]))


def _bound(callback: Callable[..., object], value: Any) -> Callable[[], object]:
    """A callback is given its widget's value if it has a parameter with no default, and otherwise nothing."""
    parameters = inspect.signature(callback).parameters.values()
    wants_value = any(each.default is each.empty and each.kind < each.VAR_POSITIONAL for each in parameters)
    return (lambda: callback(value)) if wants_value else callback


def _read_pointer() -> Pointer:
    return Pointer(
        at=Point(*dpg.get_mouse_pos(local=False)),
        down=frozenset(filter(dpg.is_mouse_button_down, Button)),
        pressed=next(filter(dpg.is_mouse_button_clicked, Button), None),
        double=dpg.is_mouse_button_double_clicked(Button.LEFT),
        ctrl=dpg.is_key_down(dpg.mvKey_ModCtrl),
        shift=dpg.is_key_down(dpg.mvKey_ModShift),
        alt=dpg.is_key_down(dpg.mvKey_ModAlt),
    )
