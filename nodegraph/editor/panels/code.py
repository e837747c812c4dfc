"""A node's code, for short edits. It is applied as soon as the typing pauses.

Dear PyGui's text field has one colour, so its text is made transparent and a coloured copy is drawn over it.
"""

import time
from itertools import takewhile
from operator import eq
from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ...errors import Error
from ...graph.operators import registry
from ..commands import registry as commands
from ..kit import theme, widgets
from ..kit.theme import px
from ..model.loans import Code, open_outside
from . import highlight
from .panel import Panel

if TYPE_CHECKING:
    from ..app import Editor

PAUSE_SECONDS = 0.5


def _parts(editor: "Editor") -> list[str]:
    node = editor.board.active
    if not node or node.op not in registry() or not node.operator.language:
        return []
    template = node.operator.template
    return list(template) if isinstance(template, dict) else [""]


def _end_of_edit(old: str, new: str) -> int:
    """Where the caret is after typing. Dear PyGui does not tell."""
    start = _shared_start(old, new)
    return len(new) - _shared_start(old[start:][::-1], new[start:][::-1])


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


class CodePanel(Panel):
    title = "Code"

    @staticmethod
    def subject(editor: "Editor") -> object:
        node = editor.board.active
        return node, node and (node.op, node.table.get("file"))

    def build(self) -> None:
        editor, node, parts = self.editor, self.editor.board.active, _parts(self.editor)
        self.code, self._typed_at = None, 0.0
        if not node or not parts:
            self.hint("Select a node that holds code, such as glsl.")
            if (opener := commands.find("Open as GLSL")).enabled(editor):
                widgets.button("Open this operator as GLSL", lambda: opener.run(editor), opener.run.__doc__ or "")
            return
        self.code = code = Code(node, parts[-1])
        with widgets.row():
            widgets.button("Open in my editor", self._open_outside, "Each save there shows here at once.")
            if len(parts) > 1:
                widgets.choice(parts, self._choose_part, px(110), "part", code.part)
            if (presets := node.operator.presets()) and "file" not in node.table:
                widgets.choice(list(presets), lambda name: code.write(presets[name]), px(130), "presets", "Presets")
            if file := node.table.get("file"):
                widgets.label(theme.clipped(f"{file} (read only here)", self.width - px(150), px(16)), theme.MUTED)
        self._message = widgets.label("", font="small", wrap=self.width)
        with dpg.child_window(horizontal_scrollbar=True) as self._page:
            self._field = widgets.field(
                multiline=True, tab_input=True, readonly=bool(file), callback=self._typed, label="##code"
            )
            with dpg.group(pos=(0, 0)):  # Of two things in one place, the first gets the pointer.
                self._paper = dpg.add_drawlist(1, 1)
        dpg.bind_item_theme(self._page, theme.style(ChildBg=theme.WELL, ChildRounding=(6,)))
        dpg.bind_item_theme(
            self._field,
            theme.style(Text=theme.CLEAR, FrameBg=theme.CLEAR, TextSelectedBg=(*theme.FILL, 130), FramePadding=(6, 6)),
        )
        dpg.bind_item_font(self._field, theme.font("mono"))
        self._text, self._spells = "", 0
        self._source_seen, self._look_seen = widgets.Watch(), widgets.Watch()

    def _typed(self, text: str) -> None:
        # Escape would throw away all that was typed since the click, so that change is not taken.
        if "Escape" not in self.editor.window.keys:
            self._follow_caret(text[: _end_of_edit(self._text, text)])
            self._text, self._typed_at = text, time.monotonic()

    def _follow_caret(self, before: str) -> None:
        """The field is as large as its text, so that the coloured copy scrolls with it; the page has to follow."""
        size, lines = px(theme.FONTS["mono"][1]), before.replace("\t", "    ").split("\n")
        x, y = theme.text_width("M" * len(lines[-1]), size, "mono"), size * (len(lines) - 1)
        width, height = dpg.get_item_rect_size(self._page)
        dpg.set_x_scroll(self._page, min(max(dpg.get_x_scroll(self._page), x + px(90) - width), x))
        dpg.set_y_scroll(self._page, min(max(dpg.get_y_scroll(self._page), y + 3 * size - height), y))

    def flush(self) -> None:
        if self.code and self._typed_at and self.code.node.exists:
            self._typed_at = 0
            self.code.write(self._text, merge=(self, self._spells))

    def _choose_part(self, part: str) -> None:
        assert self.code
        self.flush()
        self.code = Code(self.code.node, part)
        self._source_seen.forget()

    def _open_outside(self) -> None:
        assert self.code
        self.flush()
        node = self.code.node
        path = node.asset.path if "file" in node.table else self.editor.reloader.loans.lend(self.code)
        if path is None:
            raise Error("this code is inside the specimen; Save As a .toml to get it as a file")
        open_outside(path)

    def update(self) -> None:
        if not self.code:
            return
        editor, is_active = self.editor, dpg.is_item_active(self._field)
        self._spells += dpg.is_item_activated(self._field)
        if self._typed_at and (not is_active or time.monotonic() > self._typed_at + PAUSE_SECONDS):
            self.flush()
        if self._typed_at:
            editor.window.wake(1)
        if is_active and "Ctrl+S" in editor.window.keys:
            commands.press(editor, "Ctrl+S")
        if self._source_seen.changed(editor.graph.revision, is_active) and not is_active:
            try:
                self._text = self.code.read()
            except Error:
                self._text = ""
            dpg.set_value(self._field, self._text)
        error = self.code.node.interface.error or editor.engine.health.errors.get(self.code.node.path)
        if self._look_seen.changed(self._text, str(error)):
            self._draw(error)

    def _draw(self, error: Error | None) -> None:
        assert self.code
        size, lines = px(theme.FONTS["mono"][1]), self._text.replace("\t", "    ").split("\n")
        gutter, pad = px(36), px(6)
        width = max(round(theme.text_width("M" * (max(map(len, lines)) + 12), size, "mono")), self.width - gutter)
        height = max(size * (len(lines) + 3), self.height - px(84))
        dpg.configure_item(self._paper, width=gutter + width, height=height)
        dpg.configure_item(self._field, pos=(gutter, 0), width=width, height=height)
        message = (
            (f"Line {error.line}: " if error.line else "") + error.cause if error else "Changes apply as you type."
        )
        widgets.relabel(self._message, message, color=theme.ERROR if error else theme.FAINT)
        with widgets.inside(self._paper):
            if error and error.line:
                top = pad + size * (error.line - 1)
                dpg.draw_rectangle((0, top), (gutter + width, top + size), fill=(*theme.ERROR, 56), color=theme.CLEAR)
            numbers = "\n".join(f"{number:>3}" for number in range(1, len(lines) + 1))
            widgets.draw_text((pad, pad), numbers, size, theme.FAINT, "mono")
            for color, text in highlight.layers(self._text, self.code.node.operator.language).items():
                widgets.draw_text((gutter + pad, pad), text, size, color, "mono")
        self.editor.window.wake(1)
