"""The companions that take the picture out: to the output window, and to other programs."""

import time
from collections import deque
from dataclasses import dataclass
from typing import Any

from ..errors import Error, MachineError
from ..extras import optional
from .desk import Desk
from .mapping import Move
from .player import Companion, Player
from .probes import NOTHING_NEW, Probe, is_news


@dataclass(frozen=True)
class Placement:
    monitor: int = 0
    fullscreen: bool = False
    vsync: bool = True


class _Outlet(Companion):
    """What the audience sees: the output, unless it is frozen or blacked out."""

    def __init__(self, player: Player) -> None:
        self.desk = Desk.of(player)
        self._held: tuple[Any, int] = (None, 0)

    def picture(self, player: Player) -> tuple[Any, int]:
        now = player.texture(None)  # Cooked even while unseen, so that coming back never stalls.
        if not self.desk.is_frozen and now[0] is not None:  # A fault leaves the last picture up.
            self._held = now
        return (None, 0) if self.desk.is_black else self._held


class Screen(_Outlet):
    patience = 0.03

    def __init__(self, player: Player, placement: Placement) -> None:
        super().__init__(player)
        self.is_closed, self.fault = True, ""
        self.times: deque[float] = deque(maxlen=36_000)  # Between frames shown, in seconds.
        self._shown: object = None
        self._shown_at: tuple[int, float] | None = None
        self._pointer: object = None
        self._struck: set[str] = set()
        self._keys = ""
        try:
            if isinstance(player.window, Error):
                raise player.window
            self.window = player.window
            title = f"{player.graph.title} - nodegraph output"
            self.window.open(title, player.graph.size, placement.monitor, placement.fullscreen, placement.vsync)
            self.is_closed = False
        except Error as error:
            self.fault = str(error)

    def tend(self, player: Player) -> None:
        if self.is_closed:
            return
        for key, is_down in self.window.poll():
            self._struck |= {key} if is_down else set()
            self._press(player, key, is_down)
        if self.window.should_close:
            self.close()
            player.look_again()
        elif not player.clock.playing:
            self.after(player)

    def _press(self, player: Player, key: str, is_down: bool) -> None:
        move = Move(f"key {key}", float(is_down))
        if not is_down or any(mapping.hears(move) for mapping in self.desk.controller.mappings.values()):
            self.desk.send(move)
        elif key == "escape":
            self.close()
            player.look_again()
        elif key == "f11":
            self.window.set_fullscreen(not self.window.is_fullscreen)
        elif key == "w":
            self.desk.notify(self.timing())
            self.times.clear()
        else:
            self.desk.send(move)

    def before(self, player: Player, frame: int) -> None:
        if self.is_closed:
            return
        # A key that went down and up between two frames still counts for one.
        keys, self._struck = " ".join(sorted(self.window.keys | self._struck)), set()
        if keys != self._keys:
            self._keys = keys
            player.feed("keys", keys)
        if any(name.startswith("mouse_") for name in player.engine.session.given.feeds):
            x, y, buttons = self.window.pointer(self._held[0].size if self._held[0] else player.graph.size)
            if (now := (x, y, *buttons, self.window.wheel)) != self._pointer:  # At rest, it leaves the viewer's alone.
                self._pointer = now
                for name, value in zip(("x", "y", "left", "middle", "right", "wheel"), now, strict=True):
                    player.feed(f"mouse_{name}", value)

    def after(self, player: Player) -> None:
        if self.is_closed:
            return
        texture, version = self.picture(player)
        if (shown := (version, self.window.size, self.window.exposures)) != self._shown:
            self._shown = shown
            self.window.show(texture)
        before = self._shown_at
        if not before or before[0] != player.frame or not player.clock.playing:
            self._shown_at = (player.frame, time.monotonic()) if player.clock.playing else None
            if before and self._shown_at:
                self.times.append(self._shown_at[1] - before[1])

    def timing(self) -> str:
        times = sorted(self.times) or [0]
        worst, median = times[-1] * 1000, times[len(times) // 2] * 1000
        return f"worst frame {worst:.1f} ms, median {median:.1f} ms, of the last {len(self.times):,}"

    def close(self) -> None:
        if not self.is_closed:
            self.is_closed = True
            self.window.hide()


@dataclass(frozen=True)
class Closed(Probe):
    """Once the output window has been closed: why it could not open, if it could not; and its frame times."""

    def read(self, player: Player, memory: dict[Any, Any]) -> Any:
        screen = player.companions.get("screen")
        if isinstance(screen, Screen) and screen.is_closed and is_news(memory, screen):
            return screen.fault, screen.timing()
        return NOTHING_NEW


class VirtualCamera(_Outlet):
    """Other programs see the output as a webcam, at the graph's size."""

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        module, self._size = optional("pyvirtualcam", "virtual-camera"), player.graph.size
        try:
            self._camera = module.Camera(*self._size, player.graph.fps)
        except RuntimeError as error:
            raise MachineError(f"virtual camera: {' '.join(str(error).split())}") from None

    def after(self, player: Player) -> None:
        from ..gpu.present import on_black

        self._camera.send(on_black(player.device, self.picture(player)[0], self._size))

    def close(self) -> None:
        self._camera.close()
