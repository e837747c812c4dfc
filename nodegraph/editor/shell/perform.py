"""The perform view: the graph's presets and exposed parameters, large enough to hit in the dark."""

from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ...graph.params import has_expression
from ...live import desk
from ...live.mapping import PRESET
from ..commands import registry
from ..kit import theme, widgets
from ..kit.theme import px
from ..model.geometry import Rect
from ..panels import controls
from ..panels.binding import Binding
from ..panels.live import Meter
from ..performance import control_name

if TYPE_CHECKING:
    from ..app import Editor

TALL = 44


class PerformView:
    def __init__(self, editor: "Editor") -> None:
        self.editor, self.pane = editor, widgets.pane(padding=(18, 14), scrolls=True)
        self._width, self._refreshers = 0, list[controls.Refresh]()
        self._subject_seen, self._revision_seen = widgets.Watch(), widgets.Watch()

    def place(self, area: Rect) -> None:
        widgets.place(self.pane, area)
        self._width = round(area.size.x) - px(44)

    def update(self) -> None:
        graph = self.editor.graph
        params = [(name, param.type, has_expression(param.default)) for name, param in graph.exposed.items()]
        if self._subject_seen.changed(graph, params, list(graph.presets), self._width):
            with widgets.inside(self.pane):
                self._build()
            self._revision_seen.forget()
            self.editor.window.wake()
        if self._revision_seen.changed(graph.revision):
            for refresh in self._refreshers:
                refresh()
        self._meter.update()

    def _build(self) -> None:
        editor, graph, width = self.editor, self.editor.graph, self._width
        with widgets.row():
            widgets.label(theme.clipped(graph.title, width - px(130), px(20), "title"), font="title")
            widgets.flat("Back to the patch", lambda: registry.find("Perform").run(editor), indent=width - px(124))
        self._meter = Meter(editor, width)
        self._pads(list(graph.presets), across=max(width // px(140), 1))
        self._refreshers, across = [], max(width // px(250), 1)
        params, room = list(graph.exposed.values()), (width - px(14) * (across - 1)) // across
        for start in range(0, len(params), across):
            dpg.add_spacer(height=px(2))
            with widgets.row(xoffset=room + px(14)):
                for param in params[start : start + across]:
                    self._control(Binding(editor, [graph.root], param), room)
        if not params:
            widgets.label("Nothing is exposed yet. Click the diamond beside any parameter.", theme.FAINT, wrap=width)

    def _pads(self, names: list[str], across: int) -> None:
        room = (self._width - px(6) * (across - 1)) // across
        for start in range(0, len(names), across):
            with widgets.row(horizontal_spacing=px(6)):
                for number, name in list(enumerate(names, 1))[start : start + across]:
                    text = f"{number % 10}   " * (number <= 10) + name.replace("_", " ")
                    pad = widgets.button(
                        text,
                        lambda name=name: self.editor.engine.call(desk.send, name),
                        width=room,
                        height=px(52),
                        user_data=name,
                    )
                    widgets.on_right_click(pad, lambda name=name: self._offer_learning(PRESET + name))

    def _control(self, binding: Binding, width: int) -> None:
        param = binding.param
        with dpg.group() as item:
            widgets.tip(widgets.label(param.label or param.name.replace("_", " "), font="strong"), param.help)
            if has_expression(param.default) or param.length:
                self._refreshers.append(controls.data(binding, width))
            elif param.type in ("float", "int"):
                self._refreshers.append(controls.number(binding, width, TALL))
            else:
                self._refreshers.append(controls.CONTROLS[param.type](binding, width))
        if param.width:
            widgets.on_right_click(item, lambda: self._offer_learning(control_name(binding)))

    def _offer_learning(self, name: str) -> None:
        with self.editor.shell.popup.open():
            widgets.menu_item("MIDI learn", lambda: self.editor.performance.learn(name))
