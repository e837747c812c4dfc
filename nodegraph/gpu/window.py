"""The output window. The engine cooks in this window's own context, so a picture reaches it with no copy."""

import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

import moderngl

from ..errors import MachineError
from ..lang.glsl import Listing
from .device import Device
from .present import fitted
from .textures import Size, Texture

_SHOW = """uniform sampler2D image; uniform vec4 area; out vec4 color;
void main() { color = vec4(texture(image, (gl_FragCoord.xy - area.xy) / area.zw).rgb, 1.0); }"""


class Window:
    """It is made hidden, before the engine, since a context cannot be given a window later."""

    def __init__(self) -> None:
        import glfw

        self._glfw: Any = glfw
        with warnings.catch_warnings(action="ignore"):  # Each version that the driver refuses is a warning.
            self._handle = self._created()
        glfw.make_context_current(self._handle)
        self.device = Device(moderngl.create_context())
        self.wheel = 0.0  # Notches so far.
        self.keys: set[str] = set()  # Those that are down.
        self._struck: list[tuple[str, bool]] = []
        self._windowed = (64, 64, 1280, 720)
        self._drawn_size = (0, 0)
        self.exposures = 0  # Counts the times that the system has asked for it to be drawn again.
        glfw.set_key_callback(self._handle, self._on_key)
        glfw.set_scroll_callback(self._handle, lambda _, x, y: setattr(self, "wheel", self.wheel + y))
        glfw.set_window_refresh_callback(self._handle, lambda _: setattr(self, "exposures", self.exposures + 1))
        glfw.set_input_mode(self._handle, glfw.STICKY_MOUSE_BUTTONS, True)

    def _created(self) -> Any:
        glfw = self._glfw
        if not glfw.init():
            raise MachineError("there is no display to open a window on; `nodegraph render` needs none")
        hints = {glfw.VISIBLE: False, glfw.AUTO_ICONIFY: False, glfw.DEPTH_BITS: 0, glfw.STENCIL_BITS: 0}
        hints |= {glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE, glfw.OPENGL_FORWARD_COMPAT: True}
        for major, minor in ((4, 5), (4, 3), (4, 1), (3, 3)):
            for hint, value in (hints | {glfw.CONTEXT_VERSION_MAJOR: major, glfw.CONTEXT_VERSION_MINOR: minor}).items():
                glfw.window_hint(hint, value)
            if handle := glfw.create_window(64, 64, "", None, None):
                return handle
        raise MachineError("the display has no OpenGL 3.3 driver; `nodegraph doctor` says more")

    def monitors(self) -> list[str]:
        return [self._glfw.get_monitor_name(each).decode(errors="replace") for each in self._glfw.get_monitors()]

    def open(self, title: str, size: Size, monitor: int, fullscreen: bool, vsync: bool) -> None:
        """A window larger than its monitor is shrunk to fit."""
        glfw, handle = self._glfw, self._handle
        if not 0 <= monitor < len(names := self.monitors()):
            found = "; ".join(f"{index}: {name}" for index, name in enumerate(names))
            raise MachineError(f"there is no monitor {monitor} ({found})")
        self._monitor = monitor
        left, top, *room = glfw.get_monitor_workarea(glfw.get_monitors()[monitor])
        width, height = (max(int(side * min(1, room[0] / size[0], room[1] / size[1])), 1) for side in size)
        self._windowed = (left + (room[0] - width) // 2, top + (room[1] - height) // 2, width, height)
        glfw.set_window_title(handle, title)
        glfw.set_window_should_close(handle, False)
        self.set_fullscreen(False)
        glfw.show_window(handle)
        self.set_fullscreen(fullscreen)
        glfw.swap_interval(int(vsync))

    def hide(self) -> None:
        self.set_fullscreen(False)
        self._glfw.hide_window(self._handle)
        self._glfw.poll_events()

    @property
    def is_fullscreen(self) -> bool:
        return bool(self._glfw.get_window_monitor(self._handle))

    def set_fullscreen(self, is_wanted: bool) -> None:
        glfw, handle = self._glfw, self._handle
        if is_wanted and (monitors := glfw.get_monitors()):
            monitor = monitors[min(self._monitor, len(monitors) - 1)]
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(handle, monitor, 0, 0, *mode.size, mode.refresh_rate)
        else:
            glfw.set_window_monitor(handle, None, *self._windowed, glfw.DONT_CARE)
        glfw.set_input_mode(handle, glfw.CURSOR, glfw.CURSOR_HIDDEN if is_wanted else glfw.CURSOR_NORMAL)

    @property
    def size(self) -> Size:
        return self._glfw.get_framebuffer_size(self._handle)

    @property
    def should_close(self) -> bool:
        return bool(self._glfw.window_should_close(self._handle))

    def poll(self) -> Iterator[tuple[str, bool]]:
        """Each key that has gone down or up since the last call."""
        self._glfw.poll_events()
        while self._struck:
            yield self._struck.pop(0)

    def pointer(self, picture: Size) -> tuple[float, float, list[int]]:
        """Where it is on a fitted picture, from 0 at the bottom left to 1, and the left, middle and right buttons."""
        glfw, handle = self._glfw, self._handle
        width, height = glfw.get_window_size(handle)
        (left, top), zoom = fitted(picture, (max(width, 1), max(height, 1)))
        x, y = glfw.get_cursor_pos(handle)
        buttons = (glfw.MOUSE_BUTTON_LEFT, glfw.MOUSE_BUTTON_MIDDLE, glfw.MOUSE_BUTTON_RIGHT)
        across, down = (min(max(at / zoom / side, 0), 1) for at, side in zip((x - left, y - top), picture, strict=True))
        return across, 1 - down, [glfw.get_mouse_button(handle, button) for button in buttons]

    def show(self, texture: Texture | None) -> None:
        """As large as fits, over black. With vsync this waits for the monitor."""
        device, size = self.device, self.size
        if size != self._drawn_size:  # Mesa's software driver resizes its buffer only at the clear after a swap.
            self._drawn_size = size
            self.show(texture)
        screen = device.context.screen
        screen.viewport = screen.scissor = (0, 0, *size)
        screen.use()
        corner, zoom = fitted(texture.size, size) if texture else ((0, 0), 0)
        area: Any = (*corner, *(round(side * zoom) for side in texture.size)) if texture else (0, 0, 0, 0)
        screen.clear(0, 0, 0, 1)
        if texture and all(area[2:]):
            program = device.program(_listing())
            program.gl["area"].value = screen.viewport = area
            device.bind(texture, 0, "nearest" if zoom == 1 else "linear" if zoom > 0.5 else "mipmap", "hold")
            program.draw()
        self._glfw.swap_buffers(self._handle)

    def _on_key(self, _: object, key: int, scancode: int, action: int, modifiers: int) -> None:
        glfw = self._glfw
        named = _key_names().get(key, "")
        # A letter goes by what is printed on it. A digit goes by its place, since some layouts shift their digits.
        name = named if named.isdecimal() else glfw.get_key_name(key, scancode) or named
        if name and action != glfw.REPEAT:
            (self.keys.add if action == glfw.PRESS else self.keys.discard)(name)
            self._struck.append((name, action == glfw.PRESS))


@cache
def _key_names() -> dict[int, str]:
    import glfw

    names = {code: name[4:].lower() for name, code in vars(glfw).items() if name.startswith("KEY_")}
    for prefix in ("left_", "right_", "kp_"):
        names = {code: name.removeprefix(prefix).replace("control", "ctrl") for code, name in names.items()}
    return names


@cache
def _listing() -> Listing:
    return Listing.of(_SHOW, None)
