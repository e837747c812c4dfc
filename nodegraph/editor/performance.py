"""The editor's side of a show: devices, the output window, takes, MIDI learn, and channels dropped on parameters."""

from collections.abc import Callable
from pathlib import Path
from string import ascii_uppercase, digits
from typing import TYPE_CHECKING, Any

import dearpygui.dearpygui as dpg

from ..graph.node import Node
from ..lang.syntax import dotted
from ..live import desk
from ..live.control import learn
from ..live.mapping import Move
from ..live.output import Closed, Placement, Screen
from ..live.player import Companion, Player
from ..live.recorder import Recorder, begin_take
from .kit import theme, widgets
from .model.pointer import Button

if TYPE_CHECKING:
    from .app import Editor
    from .panels.binding import Binding

# The companion for each kind of device, and what it opens unless the user says otherwise.
DEVICES: dict[str, tuple[Any, str]] = {
    "MIDI": (desk.MidiIn, "all"),
    "OSC": (desk.OscIn, "9000"),
    "Sound input": (desk.SoundIn, "default"),
    "Camera": (desk.CameraIn, "0"),
}
_KEYS = {
    name.lower(): getattr(dpg, f"mvKey_{name}") for name in (*ascii_uppercase, *digits, "Left", "Right", "Up", "Down")
}
_KEYS |= {"space": dpg.mvKey_Spacebar, "enter": dpg.mvKey_Return, "shift": dpg.mvKey_ModShift}


def control_name(binding: "Binding") -> str:
    id, name = binding.live_key
    return ".".join(filter(None, [Node(binding.editor.graph, id).path, name]))


class Performance:
    def __init__(self, editor: "Editor") -> None:
        self.editor = editor
        self.device_names = {kind: name for kind, (_, name) in DEVICES.items()}
        self.placement, self.is_muted, self.learning = Placement(), False, ""
        self.is_metering = False  # A meter is on show.
        self._dropped: tuple[Node, Binding] | None = None
        self._graph_seen, self._mouse_seen = widgets.Watch(), widgets.Watch()
        self._keys: set[str] = set()

    def is_on(self, role: str) -> bool:
        return role in self.editor.engine.companions

    def _switch(
        self, role: str, is_wanted: bool, make: Callable[..., Companion] | None = None, *arguments: Any
    ) -> None:
        if is_wanted != self.is_on(role):
            self.editor.engine.attach(role, make if is_wanted else None, *arguments)

    def open_device(self, kind: str, is_wanted: bool = True) -> None:
        companion, name = DEVICES[kind][0], self.device_names[kind]
        if is_wanted:
            companion.kind.check(name)
        self._switch(kind, is_wanted, companion, name)

    def show_output(self, is_wanted: bool) -> None:
        self._switch("screen", is_wanted, Screen, self.placement)
        self.editor.engine.watch("closed", Closed() if is_wanted else None)

    def record(self, path: Path | None) -> None:
        """Begin a take, from frame 0; or with None, end it."""
        if path:
            begin_take(path, self.editor.graph)
            self.editor.engine.call(Player.play, True)
        self._switch("recorder", bool(path), Recorder, path)

    def learn(self, name: str) -> None:
        """Give a parameter or a preset to the next MIDI control that moves; "" stops waiting for one."""
        if name:
            self.open_device("MIDI")
            self.editor.say(f"Move the knob or pad for {name}", theme.ACCENT)
        self.learning = name
        self.editor.engine.watch("move", desk.NextMove() if name else None)

    @property
    def channels_in_hand(self) -> Node | None:
        """The node from which a wire is being dragged, if it gives channels."""
        loose = self.editor.shell.canvas.gestures.loose
        node = Node(self.editor.graph, loose.start.node) if loose and not loose.lifted else None
        return node if node and loose and loose.start.side == "out" and node.family() == "chop" else None

    def drop(self, source: Node, binding: "Binding") -> None:
        self._dropped = source, binding
        self.editor.engine.watch("channels", desk.ChannelNames(source.id))

    def update(self) -> None:
        editor, results = self.editor, self.editor.engine.results
        if self._graph_seen.changed(editor.graph):
            self.record(None)
            self.learn("")
        self._switch("sound out", bool(editor.graph.root.setting("audio")) and not self.is_muted, desk.SoundOut)
        if move := results.get("move"):
            name = self.learning
            self.learn("")
            learn(editor.graph, name, move)
            editor.say(f"{move.source} on channel {move.channel} now moves {name}")
        if closed := results.get("closed"):
            self.show_output(False)
            editor.say(closed[0] or f"Output closed: {closed[1]}", theme.ERROR if closed[0] else theme.MUTED)
        if self._dropped and (names := results.get("channels")) is not None:
            (source, binding), self._dropped = self._dropped, None
            editor.engine.watch("channels", None)
            self._connect(source, names, binding)

    def _connect(self, source: Node, names: list[str], binding: "Binding") -> None:
        def reference(name: str) -> str:
            is_shadowed = name in source.interface.by_name and source.op != "chop.constant"
            return "=" + dotted(("nodes", source.name, *["channels"] * is_shadowed, name))

        if len(names) == 1:
            return binding.set(reference(names[0]))
        width = binding.param.width
        self.editor.window.wake()
        with self.editor.shell.popup.open():
            if 1 < width <= len(names):
                widgets.menu_item(", ".join(names[:width]), lambda: binding.set(list(map(reference, names[:width]))))
            for name in names[:40]:
                widgets.menu_item(name, lambda name=name: binding.set(reference(name)))
            if not names:
                widgets.label("It has no channels", theme.MUTED)

    def point(self, x: float, y: float, down: frozenset[Button]) -> None:
        """The pointer is on the viewer's picture, from 0 at its bottom left to 1."""
        values = {"x": x, "y": y, **{button.name.lower(): float(button in down) for button in Button}}
        if self._mouse_seen.changed(values):
            for name, value in values.items():
                self.editor.engine.call(Player.feed, f"mouse_{name}", value)

    def is_shortcut(self, chord: str) -> bool:
        """While performing, a plain key belongs to the graph, and none may edit it."""
        return self.editor.layout != "perform" or "+" in chord or (chord[0] == "F" and chord[1:].isdecimal())

    def play_keys(self) -> None:
        """Let the keys play the graph, as they do in the output window."""
        is_playing = self.editor.layout == "perform" and not widgets.typing() and not self.editor.window.pointer.ctrl
        keys = {name for name, code in _KEYS.items() if is_playing and dpg.is_key_down(code)}
        for key in keys ^ self._keys:
            self.editor.engine.call(desk.send, Move(f"key {key}", float(key in keys)))
        if keys != self._keys:
            self.editor.engine.call(Player.feed, "keys", " ".join(sorted(keys)))
        self._keys = keys
