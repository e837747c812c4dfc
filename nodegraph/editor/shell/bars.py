"""The strips at the window's edges: menus, breadcrumbs, and the transport with the status line."""

from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ...graph import references
from ...graph.params import Param
from ...live.player import Player
from ..commands import files, registry
from ..kit import theme, widgets
from ..kit.slider import Slider
from ..kit.theme import px
from ..kit.window import key_label
from ..model.geometry import Rect
from ..model.numbers import Scale

if TYPE_CHECKING:
    from ..app import Editor

MENUS = ("File", "Edit", "Node", "Component", "View", "Play", "Help")


class MenuBar:
    def __init__(self, editor: "Editor") -> None:
        self.editor = editor
        self.item = dpg.add_viewport_menu_bar()
        self._menus = {name: dpg.add_menu(label=name, parent=self.item) for name in MENUS}
        self._items: dict[registry.Command, int] = {}
        for command in registry.in_menu_order():
            top, _, inner = command.menu.partition("/")
            if command.menu not in self._menus:
                self._menus[command.menu] = dpg.add_menu(
                    label=inner or top, parent=self._menus[top] if inner else self.item
                )
            dpg.push_container_stack(self._menus[command.menu])
            if command.starts_section:
                dpg.add_separator()
            self._items[command] = command.menu_item(editor)
            if command.label == "Open…":
                self._recent = dpg.add_menu(label="Open recent")
            dpg.pop_container_stack()
        self._recent_seen = widgets.Watch()

    def update(self) -> None:
        editor = self.editor
        if editor.window.pointer.pressed is not None:  # A menu can be seen only after a click.
            for command, item in self._items.items():
                dpg.configure_item(item, enabled=bool(command.enabled(editor)))
                dpg.set_value(item, bool(command.checked and command.checked(editor)))
        if self._recent_seen.changed(editor.settings.recent):
            dpg.configure_item(self._recent, enabled=bool(editor.settings.recent))
            with widgets.inside(self._recent):
                for path in editor.settings.recent:
                    widgets.menu_item(path, lambda path=path: files.open_file(editor, path))


def command_icon(editor: "Editor", glyph: str, label: str) -> int:
    command = registry.find(label)
    return widgets.icon(glyph, lambda: command.run(editor), f"{label}  ({key_label(command.keys[0])})", user_data=label)


class Breadcrumbs:
    def __init__(self, editor: "Editor") -> None:
        self.editor, self.pane = editor, widgets.pane(theme.BAR, (6, 4))
        self._width, self._seen = 0, widgets.Watch()

    def place(self, area: Rect) -> None:
        widgets.place(self.pane, area)
        self._width = round(area.size.x)

    def update(self) -> None:
        editor = self.editor
        steps = [(node, node.name or editor.graph.title) for node in references.enclosing(editor.board.scope)][::-1]
        if not self._seen.changed(steps, self._width):
            return
        with widgets.inside(self.pane):
            with widgets.row(horizontal_spacing=0):
                for index, (node, name) in enumerate(steps):
                    if index:
                        widgets.label("/", theme.FAINT)
                    widgets.flat(name, lambda node=node: editor.enter(node), lit=index == len(steps) - 1)
            with widgets.row(pos=(self._width - px(252), px(4)), horizontal_spacing=px(2)):
                for label in ("Add node", "Tidy", "Frame all"):
                    command = registry.find(label)
                    widgets.flat(
                        label, lambda command=command: command.run(editor), key_label(command.keys[0]), width=px(80)
                    )


class Transport:
    def __init__(self, editor: "Editor") -> None:
        self.editor, self.pane = editor, widgets.pane(theme.BAR, (8, 5))
        engine = editor.engine
        with widgets.inside(self.pane), widgets.row(horizontal_spacing=px(4)):
            command_icon(editor, "⇤", "Reset")
            self._play = command_icon(editor, "▶", "Play or pause")
            dpg.bind_item_font(self._play, theme.font("mono"))
            command_icon(editor, "⇥", "Step forward")
            self._frame = Slider("frame", px(190), Scale(), self._seek, lambda text: self._seek(_number(text)))
            widgets.tip(self._frame.item, "The frame. Going back replays whatever has memory.")
            rate = lambda value: engine.call(Player.set_rate, min(max(value, 0.01), 100))  # noqa: E731
            self._rate = Slider("rate", px(64), Scale(0, 2, 0.01, 100), rate, lambda text: rate(_number(text)))
            widgets.tip(self._rate.item, "How fast time runs")
            self._speed = widgets.label("", theme.MUTED, indent=px(356))
            self._message = widgets.label("", indent=px(430))
        with widgets.row(parent=self.pane, show=False) as self._job:
            self._progress = dpg.add_progress_bar(width=px(260))
            widgets.button("Cancel", lambda: editor.jobs.cancel(), width=px(70))
        self._width, self._seen = 0, widgets.Watch()

    def place(self, area: Rect) -> None:
        widgets.place(self.pane, area)
        self._width = round(area.size.x)
        dpg.set_item_pos(self._job, (self._width - px(346), px(5)))

    def _seek(self, frame: float) -> None:
        self.editor.engine.call(Player.seek, max(round(frame), 0))

    def update(self) -> None:
        editor, status, job = self.editor, self.editor.engine.status, self.editor.jobs.current
        fps = editor.graph.fps
        length = max(editor.graph.duration * fps, 1)
        self._frame.scale = Scale(0, length * (status.frame // length + 1), 0, whole=True)
        self._frame.show(status.frame, f"{status.frame}    {status.frame / fps:.2f} s")
        self._rate.show(status.rate, f"{status.rate:g}x")
        dpg.set_item_label(self._play, "❚❚" if status.playing else "▶")
        dpg.set_value(
            self._speed,
            "starting" if not editor.engine.is_ready else f"{status.fps:.0f} fps" if status.playing else "paused",
        )
        dpg.configure_item(self._job, show=job is not None)
        if job:
            dpg.configure_item(self._progress, default_value=job.fraction, overlay=job.caption)
        text, color = editor.remark
        if self._seen.changed(text, color, room := self._width - px(450) - px(350) * bool(job)):
            dpg.configure_item(self._message, default_value=theme.clipped(text, room, px(16)), color=color)


def _number(text: str) -> float:
    param = Param("number")
    value = param.coerce(param.parse(text))
    return value if isinstance(value, float) else 0
