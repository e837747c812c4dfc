"""A parameter's row: its name, its widget, what is wrong with it, and the buttons that reset and expose it."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ...errors import Error
from ...graph import components
from ...graph.params import EXPOSABLE, has_expression
from ...lang.syntax import is_expression
from ...live.probes import Probe, Values
from ..kit import theme, widgets
from ..kit.theme import px
from ..model.pointer import Button, Pointer
from ..performance import control_name
from . import controls
from .binding import Binding, KeyBinding

if TYPE_CHECKING:
    from ..app import Editor

LABEL_WIDTH = 116


def expose(binding: Binding) -> None:
    """Or, if it is exposed already, take it back in."""
    graph = binding.editor.graph
    if found := binding.exposed_as:
        return components.unexpose(graph, found[1], found[0])
    with graph.edit(f"Expose {binding.param.name}"):
        name = graph.promote(binding.node, binding.param.name)
        for node in binding.nodes[:-1]:
            graph.set(node, binding.param.name, f"={name}")
    binding.editor.say(f"Exposed as '{name}'")


def _can_expose(binding: Binding) -> bool:
    return not isinstance(binding, KeyBinding) and bool(binding.node.parent) and binding.param.type in EXPOSABLE


def _can_compute(binding: Binding) -> bool:
    return not isinstance(binding, KeyBinding) and bool(binding.param.width)


# A row's right-click menu: the label, whether it applies, and what it does.
ACTIONS: list[tuple[str, Callable[[Binding], object], Callable[["Row"], object]]] = [
    ("Reset to default", lambda binding: binding.is_changed, lambda row: row.binding.set(None)),
    ("Write an expression", _can_compute, lambda row: row.begin_expression()),
    ("Expose", lambda binding: _can_expose(binding) and not binding.exposed_as, lambda row: expose(row.binding)),
    ("Stop exposing", lambda binding: binding.exposed_as, lambda row: expose(row.binding)),
    ("MIDI learn", _can_compute, lambda row: row.binding.editor.performance.learn(control_name(row.binding))),
    ("Copy reference", _can_compute, lambda row: dpg.set_clipboard_text(row.reference)),
]


class Row:
    binding: Binding

    def __init__(self, binding: Binding, width: int) -> None:
        self.binding, param = binding, binding.param
        buttons = 2 * px(theme.ROW)
        self._width = width - px(LABEL_WIDTH) - buttons - px(2)
        with dpg.group() as self.item:
            with widgets.row(horizontal_spacing=0):
                name = param.label or param.name.replace("_", " ")
                self._label = widgets.label(theme.clipped(name, px(LABEL_WIDTH - 8), px(16)), theme.MUTED)
                widgets.tip(
                    self._label, "\n".join(filter(None, [param.help, f"{param.name} · {param.unit or param.type}"]))
                )
                self._holder = dpg.add_group(indent=px(LABEL_WIDTH))
                with widgets.row(horizontal_spacing=0, indent=width - buttons):
                    self._reset = widgets.icon(
                        "↺", lambda: binding.set(None), "Reset to default", user_data=f"reset {param.name}"
                    )
                    self._expose = widgets.icon(
                        "◇",
                        lambda: expose(binding),
                        "Expose: make it a parameter of the whole",
                        user_data=f"expose {param.name}",
                    )
            self._complaint = widgets.label(
                "", theme.ERROR, "small", wrap=self._width + buttons, indent=px(LABEL_WIDTH)
            )
        dpg.configure_item(self._expose, show=_can_expose(binding))
        widgets.attend(self.item, self._attend)
        self._kind = widgets.Watch()
        self._refresh: controls.Refresh = lambda: None
        self._typing, self._began, self.complaint = False, 0, ""
        self._is_target = False

    @property
    def reference(self) -> str:
        node, name = self.binding.node, self.binding.param.name
        return f"=nodes.{node.name}.{name}" if node != self.binding.editor.board.scope else f"={name}"

    def begin_expression(self) -> None:
        value = self.binding.value
        with widgets.inside(self._holder):
            self._refresh = controls.expression(self.binding, self._width, typed=value if is_expression(value) else "=")
        self._kind.forget()
        self._typing = True
        self._began = self.binding.editor.window.frames

    def _catches(self, pointer: Pointer) -> bool:
        """Light up under a wire that carries channels, and take one when it is let go."""
        performance = self.binding.editor.performance
        source = performance.channels_in_hand
        is_over = bool(source) and _can_compute(self.binding) and widgets.area_of(self.item).holds(pointer.at)
        if is_over != self._is_target:
            self._is_target = is_over
            self.refresh()
        if source and is_over and not pointer.down and dpg.is_item_visible(self.item):
            performance.drop(source, self.binding)
        return is_over

    def _attend(self, pointer: Pointer) -> None:
        editor = self.binding.editor
        if self._typing and not widgets.typing() and editor.window.frames > self._began + 3:
            self._typing = False
        if self._catches(pointer) or not dpg.is_item_hovered(self.item):
            return
        if "=" in editor.window.keys and not widgets.typing() and _can_compute(self.binding):
            self.begin_expression()
        elif pointer.pressed is Button.RIGHT:
            with editor.shell.popup.open():
                for label, applies, act in ACTIONS:
                    if applies(self.binding):
                        widgets.menu_item(label, lambda act=act: act(self))

    @property
    def state(self) -> tuple[object, ...]:
        """What can change how it looks with no change to the graph."""
        return self._typing, self.binding.complaint

    def refresh(self) -> None:
        binding, control = self.binding, self._control()
        if not self._typing and self._kind.changed(control):
            with widgets.inside(self._holder):
                self._refresh = control(binding, self._width)
        self._refresh()
        changed = binding.is_changed
        color = theme.NOTICE if binding.is_mixed else theme.TEXT if changed else theme.MUTED
        dpg.configure_item(self._label, color=theme.FAMILIES["chop"] if self._is_target else color)
        dpg.configure_item(self._reset, label="↺" if changed else " ")
        dpg.configure_item(self._expose, label="◆" if binding.exposed_as else "◇")
        widgets.light(self._expose, bool(binding.exposed_as))
        live = binding.live if has_expression(binding.value) else None
        self.complaint = binding.complaint or (live.cause if isinstance(live, Error) else "")
        widgets.relabel(self._complaint, self.complaint, show=bool(self.complaint))

    def _control(self) -> controls.Control:
        param, value = self.binding.param, self.binding.value
        if is_expression(value) and param.type not in ("text", "file", "node", "data"):
            return controls.expression
        is_several = param.length or (param.type == "color" and has_expression(value))
        return controls.vector if is_several else controls.CONTROLS[param.type]


class Rows:
    """Rows under their groups' headings, refreshed only when the graph or a live value has changed."""

    def __init__(self, editor: "Editor", width: int) -> None:
        self.editor, self.width = editor, width
        self.rows: list[Row] = []
        self.probes: dict[str, Probe] = {}  # For the live values of their expressions.
        self._seen = widgets.Watch()

    def add(self, bindings: Iterable[Binding]) -> None:
        bindings = list(bindings)
        order = list(dict.fromkeys(["", *(binding.param.group for binding in bindings)]))
        for group, members in groupby(
            sorted(bindings, key=lambda b: order.index(b.param.group)), lambda b: b.param.group
        ):
            if group:
                widgets.heading(group)
            self.rows += [Row(binding, self.width) for binding in members]

    def update(self) -> None:
        editor = self.editor
        if self._seen.changed(
            editor.graph.revision, editor.engine.results.get("values"), [row.state for row in self.rows]
        ):
            bindings = (row.binding for row in self.rows if not isinstance(row.binding, KeyBinding))
            wanted = tuple(binding.live_key for binding in bindings if has_expression(binding.value))
            self.probes = {"values": Values(wanted)} if wanted else {}
            for row in self.rows:
                row.refresh()
            editor.window.wake(1)
