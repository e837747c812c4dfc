"""A widget for each type of parameter. One is built into the open container, and gives back what refreshes it.

To give a type another widget, or a new type one, add a line to `CONTROLS`.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dearpygui.dearpygui as dpg

from ...errors import Error
from ...graph import text as toml
from ...graph.params import Param, plain
from ...lang.syntax import is_expression
from ...live.player import Player
from ..kit import theme, widgets
from ..kit.files import FileChooser
from ..kit.slider import Slider
from ..kit.theme import px
from ..model.numbers import Scale, number_text
from .binding import Binding
from .palette import PaletteEditor, color_swatch, to_hex

Refresh = Callable[[], object]
Control = Callable[[Binding, int], Refresh]
UNITS = {"degrees": "deg", "pixels": "px", "seconds": "s"}
MOST_SLIDERS = 16  # A longer array is edited as text.


def scale_of(param: Param) -> Scale:
    least, most = -math.inf if param.min is None else param.min, math.inf if param.max is None else param.max
    defaults = param.default if isinstance(param.default, list | tuple) else [param.default]
    reach = max(
        [10 if param.type == "int" else 1, *(2 * abs(each) for each in defaults if isinstance(each, int | float))]
    )
    low = least if math.isfinite(least) else 0
    low, high = param.range or (low, most if most - low <= 100 * reach else low + reach)
    return Scale(low, high, least, most, whole=param.type == "int")


def number(binding: Binding, width: int, height: int = theme.ROW) -> Refresh:
    param = binding.param
    slider = Slider(
        param.name,
        width,
        scale_of(param),
        dragged=lambda value: binding.set(value, dragging=True),
        typed=lambda text: binding.set(binding.parse(text)),
        unit=UNITS.get(param.unit, param.unit),
        height=height,
    )
    return lambda: slider.show(binding.plain())


def vector(binding: Binding, width: int) -> Refresh:
    param, sliders = binding.param, list[Slider]()
    if param.width > MOST_SLIDERS:
        return data(binding, width)
    across = min(param.width, 4 if param.width % 3 else 3)
    part = Binding(binding.editor, binding.nodes, Param(param.name))
    with dpg.group():
        for start in range(0, param.width, across):
            with widgets.row(horizontal_spacing=px(4)):
                sliders += [
                    Slider(
                        f"{param.name}.{index}",
                        (width - px(4) * (across - 1)) // across,
                        scale_of(param),
                        dragged=lambda value, index=index: binding.set_part(index, value, dragging=True),
                        typed=lambda text, index=index: binding.set_part(index, part.parse(text) or 0),
                    )
                    for index in range(start, min(start + across, param.width))
                ]

    def refresh() -> None:
        live = binding.live if isinstance(binding.live, tuple) else [0] * param.width
        for slider, value, now in zip(sliders, binding.plain(), live, strict=False):
            if is_expression(value):
                slider.show(now, f"= {number_text(now)}", value, theme.EXPRESSION)
            else:
                slider.show(value)

    return refresh


def color(binding: Binding, width: int) -> Refresh:
    with widgets.row():
        show = color_swatch(binding.param.name, lambda rgba: binding.set(to_hex(rgba), dragging=True))
        code = widgets.entry(
            "",
            lambda text: binding.set(binding.parse(text)),
            binding.param.name,
            width=width - px(theme.ROW + 6),
            auto_select_all=True,
        )

    def refresh() -> None:
        rgba = binding.plain()
        show(rgba)
        widgets.refill(
            code, to_hex(rgba) if all(0 <= part <= 1 for part in rgba) else ", ".join(map(number_text, rgba))
        )

    return refresh


def toggle(binding: Binding, width: int) -> Refresh:
    box = dpg.add_checkbox(callback=lambda value: binding.set(value), user_data=binding.param.name)
    return lambda: dpg.set_value(box, binding.plain())


def pulse(binding: Binding, width: int) -> Refresh:
    def fire() -> None:
        for node in binding.nodes:
            binding.editor.engine.call(Player.pulse, node.id, binding.param.name)

    widgets.button(binding.param.label or binding.param.name.replace("_", " ").capitalize(), fire, width=width)
    return lambda: None


def menu(binding: Binding, width: int) -> Refresh:
    box = widgets.choice(list(binding.param.options), binding.set, width, binding.param.name)
    return lambda: dpg.set_value(box, binding.plain())


def node(binding: Binding, width: int) -> Refresh:
    nothing = "(none)"
    box = widgets.choice([], lambda name: binding.set("" if name == nothing else name), width, binding.param.name)

    def refresh() -> None:
        names = [card.name for card in binding.editor.board.cards.values() if card.node != binding.node]
        dpg.configure_item(box, items=[nothing, *names], default_value=binding.plain() or nothing)

    return refresh


def text(binding: Binding, width: int) -> Refresh:
    """A line break is typed, and shown, as \\n."""
    entry = widgets.entry(
        "", lambda typed: binding.set(typed.replace("\\n", "\n")), width=width, name=binding.param.name
    )
    return lambda: widgets.refill(entry, str(binding.value).replace("\n", "\\n"))


def file(binding: Binding, width: int) -> Refresh:
    editor = binding.editor

    def browse() -> None:
        folder = editor.graph.files.folder or Path.cwd()
        current = folder / binding.plain()
        start = current.parent if current.is_file() else folder
        FileChooser(editor.dialogs, "Choose a file", start, lambda path: binding.set(editor.session.name_for(path)))

    with widgets.row():
        entry = widgets.entry(
            "", lambda name: binding.set(name.strip()), width=width - px(theme.ROW + 12), elide_left=True
        )
        widgets.button("…", browse, "Choose a file", width=px(theme.ROW + 6))
    return lambda: widgets.refill(entry, str(binding.value))


def data(binding: Binding, width: int) -> Refresh:
    """Lists and tables, as a file spells them."""

    def commit(typed: str) -> None:
        try:
            binding.set(toml.loads(f"value = {typed}")["value"] if typed.strip() else None)
        except Error as error:
            binding.complaint = error.cause

    entry = widgets.entry("", commit, width=width, name=binding.param.name)
    return lambda: widgets.refill(entry, toml.spell(plain(binding.value), inline=True))


def expression(binding: Binding, width: int, typed: str = "") -> Refresh:
    """The text, and beside it what that comes to."""
    room = px(76)
    with widgets.row():
        entry = widgets.entry(
            typed, lambda text: binding.set(binding.parse(text)), width=width - room, name=binding.param.name
        )
        dpg.bind_item_theme(
            entry, theme.style(Text=theme.EXPRESSION, FrameBg=theme.mix(theme.WELL, theme.EXPRESSION, 0.08))
        )
        result = widgets.label("", theme.MUTED)

    def refresh() -> None:
        if is_expression(binding.value) and not binding.complaint:
            widgets.refill(entry, binding.value)
        dpg.set_value(result, theme.clipped(_spelled(binding.live), room - px(8), px(16)))

    if typed:
        dpg.focus_item(entry)
    return refresh


def _spelled(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(f"{part:.2g}" if isinstance(part, float) else "" for part in value)
    return (
        number_text(round(value, 7) + 0) if isinstance(value, int | float) else value if isinstance(value, str) else ""
    )


CONTROLS: dict[str, Control] = {
    "float": number,
    "int": number,
    "vec2": vector,
    "vec3": vector,
    "vec4": vector,
    "color": color,
    "bool": toggle,
    "pulse": pulse,
    "menu": menu,
    "node": node,
    "text": text,
    "file": file,
    "palette": lambda binding, width: PaletteEditor(binding, width).refresh,
    "data": data,
}
