"""Judging a specimen that has just been exported, and showing what was found."""

from pathlib import Path
from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg

from ..jobs.events import FAULT, NOTE, WARNING, Event, Verdict
from ..jobs.job import Check
from .kit import theme, widgets
from .kit.theme import px

if TYPE_CHECKING:
    from .app import Editor

_COLORS = {FAULT: theme.ERROR, WARNING: theme.NOTICE, NOTE: theme.FAINT}


def judge(editor: "Editor", path: Path) -> None:
    """The file itself is judged, since that is what others will get."""

    def hear(event: Event) -> None:
        if isinstance(event, Verdict):
            _show(editor, path, event)

    editor.jobs.start(f"Judging {path.name}", Check([str(path)], thorough=True), lambda _: None, hear)


def _show(editor: "Editor", path: Path, verdict: Verdict) -> None:
    dialogs = editor.dialogs
    lines = [(each.level, each.text) for each in verdict.findings] or [(FAULT, verdict.fault)]
    count = sum(level != NOTE for level, _ in lines)
    title = (
        f"{path.name} has {count} thing{'s' * (count > 1)} to look at" if count else f"{path.name} is ready to share"
    )
    if dialogs.title or widgets.typing() or editor.window.pointer.down:  # It must not break into the user's work.
        editor.say(f"{title}: see nodegraph check --thorough", theme.NOTICE)
        return
    with dialogs.open(title, 600):
        widgets.label(f"Exported to {path}", theme.MUTED, "small", wrap=dialogs.width)
        with dpg.child_window(width=dialogs.width, height=px(min(30 * len(lines) + 30, 340)), border=False):
            for level, text in lines:
                with widgets.row(xoffset=px(70)):
                    widgets.label(level, _COLORS[level])
                    widgets.label(text, theme.MUTED if level == NOTE else theme.TEXT, wrap=dialogs.width - px(90))
        dialogs.buttons({"OK": None})
    editor.window.wake()
