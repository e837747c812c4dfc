"""One node's picture, large.

The engine draws just the part in view, at the size shown, so an 8K picture costs no more than a small one. Until the
next picture comes, the last one is moved and scaled to follow the hand.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg
import numpy as np

from ...live.probes import Histogram, Picture, Pixel, Shown
from ..commands import registry
from ..kit import theme, widgets
from ..kit.surface import Surface
from ..kit.theme import px
from ..model.geometry import Point, Rect
from ..model.gestures import ZOOM_PER_NOTCH
from ..model.pointer import Button, Pointer
from ..model.view import Lens, View
from .bars import command_icon

if TYPE_CHECKING:
    from ..app import Editor

DEGREES_PER_HEIGHT = 180
CHANNELS = {"RGB": "All channels", "R": "Red alone", "G": "Green alone", "B": "Blue alone", "A": "Alpha alone"}


class Viewer:
    def __init__(self, editor: "Editor") -> None:
        self.editor = editor
        self.bar, self.surface, self.foot = widgets.pane(theme.BAR, (6, 4)), Surface(), widgets.pane(theme.BAR, (12, 0))
        self.view = View(1 / 64, 64)
        self.fitted, self.channel, self.histogram = True, "RGB", False
        self.orbit: tuple[float, float, float] = (0, 0, 0)  # From the usual view of points: around, up and closer.
        self.shown: Shown | None = None
        self._grip: Point | None = None
        self._picture, self._overlay = (dpg.add_draw_node(parent=self.surface.drawing) for _ in range(2))
        with widgets.inside(self.bar):
            with widgets.row(horizontal_spacing=0):
                self._pin = command_icon(editor, "◉", "Pin the viewer")
                self._name = widgets.label("", font="strong")
            with widgets.row(horizontal_spacing=0) as self._tools:
                self._fit = widgets.flat("Fit", self.fit, "Show all of it", width=px(34))
                self._actual = widgets.flat("1:1", lambda: self.zoom_to(1), "A pixel for a pixel", width=px(34))
                self._channels = {
                    name: widgets.flat(
                        name,
                        lambda name=name: setattr(self, "channel", name),
                        help,
                        width=px(24 if len(name) == 1 else 44),
                    )
                    for name, help in CHANNELS.items()
                }
                self._tile = widgets.flat(
                    "Tile",
                    lambda: registry.find("Tile the viewer").run(editor),
                    "Repeat it, to look for seams",
                    width=px(38),
                )
                self._graph = widgets.flat(
                    "Hist", lambda: setattr(self, "histogram", not self.histogram), "Histogram", width=px(42)
                )
                widgets.icon("↓", lambda: registry.find("Save a still").run(editor), "Save a still")
                command_icon(editor, "◰", "Large viewer")
        with widgets.inside(self.foot), widgets.row():
            self._about = widgets.label("", theme.FAINT, "small")
            self._value = widgets.label("", theme.MUTED, "small")
        self._bar_seen, self._picture_seen, self._overlay_seen = (widgets.Watch() for _ in range(3))

    def place(self, area: Rect) -> None:
        middle = area._replace(top=area.top + px(32), bottom=area.bottom - px(22))
        widgets.place(self.bar, area._replace(bottom=middle.top))
        widgets.place(self.foot, area._replace(top=middle.bottom))
        self.surface.place(middle)
        self.view.pan(((middle.size - self.view.size) / 2).snapped())
        self.view.size = middle.size
        dpg.set_item_pos(self._tools, (area.size.x - px(342), px(4)))

    def fit(self) -> None:
        self.fitted = True
        self.orbit = (0, 0, 0)

    def zoom_to(self, zoom: float) -> None:
        self.view.center_on(self.view.visible.center, zoom)
        self.fitted = False

    def update(self) -> None:
        editor, view = self.editor, self.view
        node, pointer = editor.viewed, self.surface.read(editor.window.pointer)
        self._steer(pointer)
        if view.glide(editor.window.seconds):
            editor.window.wake(2)
        self._ask(node.id if node else None, pointer)
        shown: Shown | None = editor.engine.results.get("picture") if node else None
        if shown is not self.shown:
            self.shown = shown
            if shown:
                editor.picture.write(shown.pixels)
        if shown and self.fitted:
            view.lens = view.goal = self._lens_of(shown)
        if self._picture_seen.changed(
            shown and (shown.corner, shown.zoom, shown.pixels.shape), view.lens, view.size, node
        ):
            self._draw_picture()
        self._draw_overlay()
        self._dress(node.path if node else "", pointer)

    @property
    def _density(self) -> float:
        """Below 1 where the viewer is larger than the texture that carries its picture."""
        return min(1, *(most / side for most, side in zip(self.editor.picture.size, self.view.size, strict=True)))

    def _lens_of(self, shown: Shown) -> Lens:
        return Lens(Point(*shown.corner) / self._density, shown.zoom / self._density)

    def _steer(self, pointer: Pointer) -> None:
        if self.editor.engine.status.reads_mouse and self.shown and pointer.over:
            x, y = (
                min(max(at / side, 0), 1)
                for at, side in zip(self.view.lens.to_world(pointer.at), self.shown.size, strict=True)
            )
            self.editor.performance.point(x, 1 - y, pointer.down)
            if Button.LEFT in pointer.down:  # It is the graph's; the other buttons still pan.
                return
        moved = Point(0, 0) if self._grip is None else pointer.at - self._grip
        if self.shown and self.shown.orbits:
            self.fitted = True
            azimuth, elevation, closer = self.orbit
            turn = moved * (DEGREES_PER_HEIGHT / self.view.size.y)
            closer = min(max(closer + pointer.wheel / 4, -6), 6)
            self.orbit = azimuth - turn.x, min(max(elevation + turn.y, -107), 71), closer
        elif pointer.wheel or any(moved):
            self.fitted = False
            self.view.pan(moved)
            if pointer.wheel:
                self.view.zoom_about(pointer.at, ZOOM_PER_NOTCH**pointer.wheel)
        held = pointer.down and (self._grip is not None or (pointer.over and pointer.pressed is not None))
        self._grip = pointer.at if held else None
        if pointer.over and pointer.double:
            self.fit()

    def _ask(self, node: int | None, pointer: Pointer) -> None:
        engine, lens, density = self.editor.engine, self.view.goal, self._density
        if node is None:
            for key in ("picture", "histogram", "pixel"):
                engine.watch(key, None)
            return
        width, height = (max(int(side * density), 1) for side in self.view.size)
        picture = Picture(node, (width, height), self.channel, tiled=self.editor.tiled, orbit=self.orbit)
        engine.watch(
            "picture",
            picture
            if self.fitted
            else replace(picture, corner=tuple((lens.offset * density).snapped()), zoom=lens.zoom * density),
        )
        engine.watch("histogram", Histogram(node) if self.histogram else None)
        x, y = self.view.lens.to_world(pointer.at)
        on_picture = pointer.over and self.shown and Rect(0, 0, *self.shown.size).holds((x, y))
        engine.watch("pixel", Pixel(node, int(x), int(y)) if on_picture else None)

    def _draw_picture(self) -> None:
        shown, sheet, lens = self.shown, self.editor.picture, self.view.lens
        with widgets.inside(self._picture):
            if shown is None:
                hint = "Nothing to show yet"
                at = self.view.size / 2 - (theme.text_width(hint, px(16)) / 2, px(8))
                dpg.draw_text(at.snapped(), hint, size=px(16), color=theme.FAINT)
                return
            height, width = shown.pixels.shape[:2]
            made = self._lens_of(shown)
            corners = (
                lens.to_screen(made.to_world(corner / self._density)) for corner in (Point(0, 0), Point(width, height))
            )
            dpg.draw_image(sheet.texture, *corners, **sheet.corners(Rect(0, 0, width, height)))

    def _draw_overlay(self) -> None:
        counts: np.ndarray | None = self.editor.engine.results.get("histogram")
        if not self._overlay_seen.changed(None if counts is None else counts.tobytes(), self.view.size):
            return
        with widgets.inside(self._overlay):
            if counts is None:
                return
            box = Rect.at(self.view.size - (px(202), px(90)), (px(192), px(80)))
            dpg.draw_rectangle(box.start, box.end, fill=(*theme.WELL, 215), color=theme.CLEAR, rounding=px(5))
            plot = box.grown(-px(6))
            xs = np.linspace(plot.left, plot.right, counts.shape[1])
            # The square root keeps a spike of pure black from flattening all the rest.
            for row, color in zip(
                np.sqrt(counts / max(counts.max(), 1)), ((255, 96, 96), (96, 230, 120), (100, 150, 255)), strict=True
            ):
                dpg.draw_polyline(
                    np.stack([xs, plot.bottom - row * plot.size.y], axis=1).tolist(), color=color, thickness=theme.scale
                )

    def _dress(self, path: str, pointer: Pointer) -> None:
        editor, shown, zoom = self.editor, self.shown, self.view.goal.zoom
        about = f"{shown.about}    {zoom:.0%}" if shown else ""
        pixel = editor.engine.results.get("pixel")
        if not self._bar_seen.changed(
            path,
            editor.pinned,
            self.fitted,
            self.channel,
            self.histogram,
            self.editor.tiled,
            about,
            pixel,
            self.view.size,
        ):
            return
        dpg.set_value(self._name, theme.clipped(path, self.view.size.x - px(382), px(16), "strong"))
        dpg.set_value(self._about, about)
        dpg.set_value(
            self._value,
            "" if not pixel else "  {}, {}:   ".format(*pixel[:2]) + "   ".join(f"{part:.4g}" for part in pixel[2:]),
        )
        lights = {
            self._pin: bool(editor.pinned),
            self._fit: self.fitted,
            self._actual: not self.fitted and zoom == 1,
            self._graph: self.histogram,
            self._tile: self.editor.tiled,
        }
        for item, lit in (lights | {item: name == self.channel for name, item in self._channels.items()}).items():
            widgets.light(item, lit)
