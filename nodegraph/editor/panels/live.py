"""The Live tab: what the graph hears, the devices that are on, and what each control moves."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import dearpygui.dearpygui as dpg

from ...cook.listening import samples_of
from ...graph import schema
from ...graph.node import Node
from ...live import desk
from ...live.mapping import KEYS, PRESET, Mapping, Target
from ...media.analysis import BANDS
from ..commands import registry
from ..kit import theme, widgets
from ..kit.theme import px
from ..performance import DEVICES
from .binding import KeyBinding
from .panel import Panel
from .rows import LABEL_WIDTH
from .settings import RANGES

if TYPE_CHECKING:
    from ..app import Editor

_LEVELS = ("bass", "mid", "treb", "onset")


class Meter:
    """The levels, the spectrum, and the beat in the bar; and buttons for the tempo."""

    def __init__(self, editor: "Editor", width: int) -> None:
        self.editor, self.width = editor, width
        self._face = dpg.add_drawlist(width, px(64), label="meter")
        with widgets.row():
            widgets.button(
                "Tap", lambda: editor.engine.call(desk.tap), "Tap the beat, from the start of a bar", width=px(64)
            )
            widgets.flat("Follow the sound", lambda: editor.engine.call(desk.follow_sound), "Forget the tapped tempo")
            self._tempo = widgets.label("", theme.MUTED)
        self._seen = widgets.Watch()

    def update(self) -> None:
        self.editor.performance.is_metering = True
        heard = self.editor.engine.results.get("levels", {})
        if not self._seen.changed(heard):
            return
        tempo, beat = heard.get("tempo", 0), int(heard.get("beat_in_bar", 0))
        dpg.set_value(self._tempo, f"{tempo:.1f} BPM" if tempo else "no tempo")
        floor, top, green, left = px(46), px(6), theme.FAMILIES["chop"], px(164)
        with widgets.inside(self._face):
            dpg.draw_rectangle((0, 0), (self.width, px(64)), fill=theme.WELL, color=theme.CLEAR, rounding=px(5))

            def bar(x: float, width: float, level: float, color: theme.Color) -> None:
                corner = (x + width, floor - max(level * (floor - top), 1))
                dpg.draw_rectangle((x, floor), corner, fill=color, color=theme.CLEAR)

            for index, name in enumerate(_LEVELS):
                bar(px(8 + 38 * index), px(30), heard.get(name, 0), green if index < 3 else theme.ACCENT)
                dpg.draw_text((px(8 + 38 * index), floor + px(2)), name, size=px(14), color=theme.FAINT)
            step = (self.width - left - px(8)) / BANDS
            for index, level in enumerate(samples_of(heard.get("spectrum"), BANDS)):
                bar(left + index * step, step * 0.7, level, theme.mix(theme.FILL, green, level))
            for index in range(4):
                start, color = (
                    left + index * step * BANDS / 4,
                    theme.ACCENT if tempo and index == beat else theme.RAISED,
                )
                dpg.draw_rectangle((start, px(53)), (start + step * 15.5, px(57)), fill=color, color=theme.CLEAR)


@dataclass
class ControlBinding(KeyBinding):
    """One key of an entry in the graph's `controls`."""

    control: str = ""

    def read(self, node: Node) -> Any:
        return (node.graph.at(("controls", self.control)) or {}).get(self.param.name, self.param.default)

    def write(self, node: Node, value: Any) -> None:
        node.graph.change(("controls", self.control, self.param.name), None if value == self.param.default else value)
        Mapping.read(self.control, node.graph.at(("controls", self.control)))  # A fault takes the edit back.


class LivePanel(Panel):
    title = "Live"

    @staticmethod
    def subject(editor: "Editor") -> object:
        return editor.graph, list(editor.graph.data.get("controls", ())), list(editor.graph.presets)

    def build(self) -> None:
        editor, performance = self.editor, self.editor.performance
        self._meter = Meter(editor, self.width)
        keys = [key for key in schema.SETTINGS if key.startswith("audio")]
        self.rows.add(
            KeyBinding(editor, [editor.graph.root], replace(schema.SETTINGS[key], range=RANGES.get(key)))
            for key in keys
        )
        widgets.heading("Devices")
        self._switches = {kind: self._device(kind) for kind in DEVICES}
        with widgets.row(xoffset=px(LABEL_WIDTH)):
            self._switches["screen"] = dpg.add_checkbox(label="Output", callback=lambda on: performance.show_output(on))
            with widgets.row():
                widgets.choice(
                    [f"monitor {index}" for index in range(4)],
                    lambda text: self._place(monitor=int(text[-1])),
                    px(120),
                    "monitor",
                    f"monitor {performance.placement.monitor}",
                )
                dpg.add_checkbox(
                    label="Full screen",
                    default_value=performance.placement.fullscreen,
                    callback=lambda on: self._place(fullscreen=on),
                )
        self._switches["recorder"] = dpg.add_checkbox(
            label="Record a take", callback=lambda: registry.find("Record a take").run(editor)
        )
        widgets.heading("Controls")
        for name in editor.graph.data.get("controls", ()):
            with dpg.collapsing_header(label=name):
                self._control(name)
        if presets := [PRESET + name for name in editor.graph.presets]:
            widgets.choice(presets, lambda name: performance.learn(name), px(220), "learn", "Learn a pad for a preset")
        self.hint("Right-click any parameter for MIDI learn. Drag a wire from channels onto one to drive it.")

    def _device(self, kind: str) -> int:
        performance = self.editor.performance

        def rename(name: str) -> None:
            was_on, performance.device_names[kind] = performance.is_on(kind), name.strip()
            performance.open_device(kind, False)
            performance.open_device(kind, was_on)

        with widgets.row(xoffset=px(LABEL_WIDTH)):
            box = dpg.add_checkbox(label=kind, callback=lambda is_on: performance.open_device(kind, is_on))
            widgets.entry(performance.device_names[kind], rename, f"{kind} name", width=self.width - px(LABEL_WIDTH))
        return box

    def _place(self, **changes: Any) -> None:
        performance = self.editor.performance
        performance.placement = replace(performance.placement, **changes)
        if performance.is_on("screen"):
            performance.show_output(False)
            performance.show_output(True)

    def _control(self, name: str) -> None:
        graph = self.editor.graph
        params = [KEYS[key] for key in ("midi", "channel", "key")]
        if name.startswith(PRESET):
            params.append(replace(KEYS["fade"], default=desk.FADE_SECONDS, range=(0, 8)))
        elif graph.nearest(path := name.partition(".")[0]).path == path or path in graph.exposed:
            travel = Target.named(graph, name).travel
            params += [replace(KEYS["range"], default=list(travel), range=travel), KEYS["toggle"], KEYS["takeover"]]
        self.rows.add(ControlBinding(self.editor, [graph.root], param, control=name) for param in params)
        with widgets.row():
            widgets.button("Learn again", lambda: self.editor.performance.learn(name))
            widgets.button("Forget", lambda: graph.change(("controls", name)))

    def update(self) -> None:
        super().update()
        self._meter.update()
        for role, box in self._switches.items():
            dpg.set_value(box, self.editor.performance.is_on(role))
