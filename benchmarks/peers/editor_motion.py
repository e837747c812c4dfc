"""The same pan and zoom for both editors. It runs inside the window's process, and times its frames there."""

import math
import time
from collections.abc import Callable
from typing import Any


def timed(frames: int, move_and_draw: Callable[[float, float], object], reach: float = 1) -> tuple[float, float]:
    """One round trip. Each frame gets a shift in pixels and a zoom factor, both from where it began."""
    cpu, wall = time.process_time(), time.perf_counter()
    for frame in range(1, frames + 1):
        wave = reach * math.sin(math.tau * frame / frames)
        move_and_draw(20 * wave, 1 + 0.04 * wave)
    return time.process_time() - cpu, time.perf_counter() - wall


def look(editor: Any, x: float, y: float, zoom: float) -> tuple[float, float]:
    editor.view.center_on(type(editor.view.size)(x, y), zoom)
    return sweep(editor, 2)


def sweep(editor: Any, frames: int, reach: float = 1) -> tuple[float, float]:
    from nodegraph.editor.app import Editor

    view = editor.view
    view.arrive()
    center, zoom = view.visible.center, view.lens.zoom

    def move_and_draw(shift: float, factor: float) -> None:
        view.center_on(center + type(center)(shift / zoom, 0), zoom * factor)
        view.arrive()
        editor.window.wake(1)
        Editor.step(editor)

    return timed(frames, move_and_draw, reach)


def hide_thumbnails(editor: Any, hidden: bool) -> None:
    """Ask the engine for none, with the window drawing just the same."""
    from nodegraph.live.player import Player
    from nodegraph.live.probes import Thumbnails

    editor.engine.call(
        Player.watch, "thumbnails", None if hidden else Thumbnails(tuple(editor.atlas.wanted), editor.atlas.slot)
    )
