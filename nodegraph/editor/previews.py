"""Pictures of things not yet in the graph, for the search and the start screen.

They are cooked one at a time by a player of their own, so that browsing never stalls the show, and kept on disk.
"""

import hashlib
import io
import time
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

import dearpygui.dearpygui as dpg
import numpy as np
import platformdirs
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngImageFile

from ..errors import Error
from ..limits import Limit
from ..live.player import Player
from ..live.probes import Thumbnails
from ..live.remote import RemotePlayer
from .kit import theme
from .kit.sheet import Sheet
from .kit.window import Window
from .model.atlas import Atlas
from .model.catalog import Entry
from .model.demos import demo
from .model.geometry import Rect

SIZE = (320, 180)
UNREADABLE = (OSError, SyntaxError, ValueError)  # What Pillow raises for a damaged PNG.
FRAME = 45  # Late enough for what has memory to show something.
THUMBNAIL_SIDE = Limit(2048, "pixels on a side of a thumbnail")
IDLE_SECONDS = 20  # After which the player's process is given back.


class Previews:
    def __init__(self, window: Window) -> None:
        self._sheet = Sheet((1600, 900) if window.native else (960, 540), window.native)
        self._atlas = Atlas(self._sheet.size, self._sheet.write)
        self._player: RemotePlayer | None = None
        self._cooking: Entry | None = None
        self._waiting: list[Entry] = []
        self._looked_up: set[Entry] = set()
        self._done: set[Entry] = set()
        self._used_at = 0.0

    def slots(self, entries: list[Entry], make: bool = True) -> dict[Entry | None, Rect]:
        """Say which are on show, and learn where those that are ready lie."""
        self._atlas.want(entries, SIZE[0])
        for entry in set(entries) - self._looked_up:
            self._looked_up.add(entry)
            with suppress(Error, *UNREADABLE):
                self._finish(entry, _pixels(_cache_file(entry).read_bytes()))
        self._waiting = [entry for entry in entries if entry not in self._done] if make else []
        return self._atlas.places

    def draw(self, slot: Rect | None, area: Rect) -> None:
        if slot:
            dpg.draw_image(self._sheet.texture, area.start, area.end, **self._sheet.corners(slot.grown(-0.5)))
        else:
            dpg.draw_rectangle(area.start, area.end, fill=theme.WELL, color=theme.CLEAR)

    def poll(self, is_wanted: bool) -> bool:
        """Says whether a picture has come."""
        if not is_wanted:
            self._waiting = []
            if self._cooking and self._cooking.path:  # A whole graph may take seconds, which the show needs more.
                self.close()
        done, player = len(self._done), self._player
        if self._cooking and player:
            player.poll()
            pictures = player.results.get("preview")
            if player.news or (pictures and player.status.frame == FRAME):
                self._keep(self._cooking, None if player.news or not pictures else next(iter(pictures.values())))
                self._cooking, self._used_at, player.news = None, time.monotonic(), []
        elif entry := next((entry for entry in self._waiting if entry not in self._done), None):
            try:
                self._begin(entry)
            except (Error, *UNREADABLE):
                self._done.add(entry)
        elif time.monotonic() > self._used_at + IDLE_SECONDS:
            self.close()
        return len(self._done) > done

    def close(self) -> None:
        if self._player:
            self._player.close()
        self._player = self._cooking = None

    def _begin(self, entry: Entry) -> None:
        graph, node = demo(entry, SIZE)
        if graph.thumbnail:
            return self._finish(entry, _pixels(graph.thumbnail))
        if self._player:
            self._player.open(graph)
        else:
            self._player = RemotePlayer(graph, partial(Player.serve, windowed=False), niceness=5)
        self._player.call(Player.play, False)
        self._player.call(Player.seek, FRAME)
        self._player.watch("preview", Thumbnails((node.id,), SIZE))
        self._cooking = entry

    def _keep(self, entry: Entry, pixels: np.ndarray | None) -> None:
        self._done.add(entry)
        if pixels is not None and pixels.shape[1] > 1:
            self._finish(entry, pixels)
            with suppress(OSError):
                _cache_file(entry).parent.mkdir(parents=True, exist_ok=True)
                Image.fromarray(pixels).save(_cache_file(entry), compress_level=1)

    def _finish(self, entry: Entry, pixels: np.ndarray) -> None:
        self._done.add(entry)
        self._atlas.receive(entry, pixels)


def _pixels(png: bytes) -> np.ndarray:
    image = PngImageFile(io.BytesIO(png))  # It reads the header alone: a stranger's thumbnail may be of any size.
    THUMBNAIL_SIDE.check(max(image.size))
    return np.asarray(ImageOps.pad(image.convert("RGBA"), SIZE))


def _cache_file(entry: Entry) -> Path:
    key = repr((version("nodegraph"), entry, entry.path and entry.path.stat().st_mtime_ns))
    return (
        platformdirs.user_cache_path("nodegraph") / "previews" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.png"
    )
