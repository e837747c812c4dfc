"""The frame loop, and the state that the window's parts share."""

import signal
import time
import traceback
from collections.abc import Callable

import dearpygui.dearpygui as dpg

from ..errors import Error
from ..graph.graph import Graph
from ..graph.node import Node
from ..live.desk import Levels
from ..live.probes import Costs
from ..live.remote import RemotePlayer
from .background import Background
from .commands import files, registry
from .kit import theme, widgets
from .kit.dialog import Dialogs
from .kit.sheet import Sheet
from .kit.window import Window
from .model import catalog
from .model.atlas import Atlas
from .model.autosave import Autosave
from .model.board import SPACING, Board
from .model.cards import SIZE
from .model.geometry import Point
from .model.reloader import Reloader
from .model.session import Session
from .model.settings import Settings
from .model.view import View
from .performance import Performance
from .previews import Previews
from .shell.layout import Shell

POLL_SECONDS = {True: 1 / 250, False: 1 / 15}  # Between looks at the engine, while much is happening and while not.
NICENESS = 3  # Of the engine: where a software renderer fills every core, the hand comes first.
CARET_SECONDS = 0.4
MESSAGE_SECONDS = 8


class Editor:
    session: Session
    performance: Performance
    board: Board  # Of the component that the canvas shows, and `view` is how it is seen.
    view: View
    layout: str  # A key of `Shell.screens`.
    show_costs: bool
    tiled: bool

    def __init__(self, session: Session | None = None) -> None:
        self.session = session or Session(Graph())
        self.engine = RemotePlayer(self.graph, niceness=NICENESS)  # First, so that it starts while the window does.
        self.settings = settings = Settings.load()
        self.window = window = Window((settings.window[0], settings.window[1]), lambda: files.quit(self))
        theme.apply(settings.scale or (round(window.native.content_scale(), 2) if window.native else 1))
        if not settings.scale and theme.scale != 1:  # The first run on a dense screen.
            settings.scale = theme.scale
            window.resize(window.size * theme.scale)
        self.thumbnails = Sheet((1280, 720), window.native)
        self.picture = Sheet((2560, 1440) if window.native else (1024, 640), window.native)
        self.previews, self.jobs = Previews(window), Background(self)
        self.autosave, self.reloader, self.dialogs = Autosave(), Reloader(), Dialogs()
        self._watching: set[str] = set()
        self.performance = Performance(self)
        self.is_running, self.show_costs, self.tiled, self._delay = True, False, False, ""
        self.message: tuple[str, theme.Color, float] = ("", theme.MUTED, 0)
        self._title_seen, self._was_typing, self._news_at = widgets.Watch(), False, 0.0
        self._adopt(layout="patch" if session else "start")
        self.shell = Shell(self)
        self._frame_at_once()
        files.offer_recovery(self)

    # What is open

    @property
    def graph(self) -> Graph:
        return self.session.graph

    def open(self, session: Session) -> None:
        self.session = session
        self.engine.open(session.graph)
        self._adopt("patch")
        self.shell.arrange()
        self._frame_at_once()

    def _adopt(self, layout: str) -> None:
        self.layout = layout
        self.pinned: Node | None = None
        self.atlas = Atlas(self.thumbnails.size, self.thumbnails.write)
        self._visited: dict[Node, tuple[Board, View]] = {}
        self._visit(self.graph.root)
        if self.session.path:
            self.settings.remember(self.session.path)

    def _visit(self, scope: Node) -> bool:
        """Says whether it is the first time."""
        if is_new := scope not in self._visited:
            self._visited[scope] = Board(scope), View(0.04, 3 * theme.scale)
        self.board, self.view = self._visited[scope]
        self._way_out = [scope]
        while parent := self._way_out[-1].parent:
            self._way_out.append(parent)
        self.board.refresh()
        return is_new

    def enter(self, scope: Node) -> None:
        """Show a component's own nodes on the canvas."""
        if self._visit(scope):
            self._frame_at_once()

    def reveal(self, path: str) -> None:
        """Select a node and bring it into view; or, if it is inside a linked file, the component that links that."""
        if (node := self.graph.nearest(path)).parent:
            self.enter(node.parent)
            self.board.select([node])
            self.shell.canvas.frame(selection_only=True)

    def _frame_at_once(self) -> None:
        if self.layout == "patch":
            self.shell.canvas.frame()
            self.view.arrive()

    @property
    def viewed(self) -> Node | None:
        """The pinned node, or else the selected one, or else the output."""
        if self.pinned and self.pinned.exists:
            return self.pinned
        return self.board.active or self.board.output

    def spot(self, beside_selection: bool = False) -> Point:
        """Where a new card's corner goes: at the pointer, or beside the selection, or in the middle."""
        at = self.shell.canvas.world_at_pointer()
        if self.board.active and (beside_selection or at is None):
            return self.board.place_of(self.board.active) + Point(SPACING.x, 0)
        return (at or self.view.visible.center) - SIZE / 2

    def set_scale(self, scale: float) -> None:
        for _, view in self._visited.values():
            view.most = 3 * scale
            view.zoom_about(Point(0, 0), scale / theme.scale)
        self.settings.scale = scale
        self.shell.sidebar.flush()
        self.shell.close()
        theme.apply(scale)
        self.shell = Shell(self)

    # Telling the user

    def say(self, text: str, color: theme.Color = theme.MUTED) -> None:
        (last, _, said_at), text, now = self.message, " ".join(text.split()), time.monotonic()
        self.message = text, color, now
        if text != last or now > said_at + 1:  # One said on every frame must not cause frames.
            self.window.wake(2)

    @property
    def remark(self) -> tuple[str, theme.Color]:
        """The last message, while it is fresh. Notices and errors stay longer."""
        text, color, said_at = self.message
        return text if time.monotonic() < said_at + MESSAGE_SECONDS * (1 if color == theme.MUTED else 3) else "", color

    def attempt(self, action: Callable[..., object], *arguments: object) -> None:
        """No fault, the user's or ours, may close the window on unsaved work."""
        try:
            action(*arguments)
        except Error as error:
            self.say(str(error), theme.ERROR)
        except Exception as error:
            if (text := f"Internal error, with details on the terminal: {error!r}") != self.message[0]:
                traceback.print_exc()
            self.say(text, theme.ERROR)
        else:
            return
        dpg.empty_container_stack()

    # The loop

    def run(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: setattr(self, "is_running", False))
        try:
            while self.is_running:
                self.step()
        finally:
            self.close()

    def close(self) -> None:
        """Unsaved work that the user has not chosen to throw away is kept for recovery."""
        self.attempt(self.shell.sidebar.flush)
        self.attempt(self.autosave.write, self.session)
        self.settings.window = list(map(round, self.window.size))
        self.settings.save()
        for part in (self.engine, self.previews, self.jobs, self.reloader, self.window):
            part.close()

    def step(self) -> None:
        window, engine = self.window, self.engine
        window.wait(POLL_SECONDS[engine.status.playing or time.monotonic() < max(window.input_at, self._news_at) + 1])
        self.attempt(self._take_news)
        if self._was_typing and window.idle_seconds > CARET_SECONDS:
            window.wake(1)
        if window.resting:
            return
        self._update()
        for callback in window.draw():
            self.attempt(callback)
        self._read_input()

    def _take_news(self) -> None:
        engine = self.engine
        if engine.poll() | self.previews.poll(self.layout == "start" or self.shell.finder.is_open) | self.jobs.poll():
            self.window.wake(1)
            self._news_at = time.monotonic()
        for node, picture in engine.fresh.get("thumbnails", {}).items():
            self.atlas.receive(node, picture)
        self.performance.update()
        self._tell_delay(engine.delay)
        while engine.news:
            self.say(engine.news.pop(0), theme.NOTICE)
        if not self.window.pointer.down:
            self.autosave.update(self.session, time.monotonic())
            if remark := self.reloader.update(self.session, engine.health):
                self.say(remark)
        if self.window.resting:
            catalog.read_ahead()

    def _tell_delay(self, delay: str) -> None:
        """It gives way to notices and errors, and goes as soon as the engine is back."""
        text, color = self.remark
        if delay != self._delay and (text in ("", self._delay) or (delay and color == theme.MUTED)):
            self.say(delay, theme.NOTICE)
        self._delay = delay

    def _read_input(self) -> None:
        window, shell = self.window, self.shell
        for attendant in widgets.attendants():
            self.attempt(attendant, window.pointer)
        # A key that ends the typing, such as Escape, still belongs to the field.
        is_typing, self._was_typing = self._was_typing, widgets.typing()
        if self.dialogs.title:
            self.attempt(self.dialogs.update, window.keys, window.size)
            window.wake(self.dialogs.fading_in)
        elif shell.finder.is_open:
            self.attempt(shell.finder.update)
        elif "Escape" in window.keys and dpg.is_item_shown(shell.popup.window):
            shell.popup.close()
        elif shell.canvas.gestures.busy and "Escape" in window.keys:
            shell.canvas.gestures.cancel()
        elif not is_typing and not window.pointer.down:
            self.performance.play_keys()
            for chord in filter(self.performance.is_shortcut, window.keys):
                self.attempt(registry.press, self, chord)
                self._catch_up()
        while window.dropped and not self.dialogs.title:
            self.attempt(files.drop, self, window.dropped.pop(0))
        self._catch_up()
        if window.calm_frames > 2 and not (self._was_typing or window.pointer.down):
            self.shell.release_focus()
        if self.shell.canvas in self.shell.shown:
            self.attempt(self.shell.canvas.read_input)
        self.engine.flush()

    def _catch_up(self) -> None:
        if not self.board.scope.exists:  # It has been undone from under us.
            self.enter(next(scope for scope in self._way_out if scope.exists))
        self.attempt(self.board.refresh)

    def _update(self) -> None:
        self._catch_up()
        panel = self.shell.sidebar.panel
        probes = ({"costs": Costs()} if self.show_costs else {}) | (panel.probes() if panel else {})
        for key in probes.keys() | self._watching:
            self.engine.watch(key, probes.get(key))
        self._watching = set(probes)
        self.performance.is_metering = False
        self.shell.update()
        self.engine.watch("levels", Levels() if self.performance.is_metering else None)
        if not self.window.pointer.down and self._title_seen.changed(self.session.name, self.session.unsaved):
            dpg.set_viewport_title(theme.legible(f"{'* ' * self.session.unsaved}{self.session.name} - nodegraph"))
