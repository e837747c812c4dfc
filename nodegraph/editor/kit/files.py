"""Choosing a file. A whole path may be typed or pasted into the name."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

import dearpygui.dearpygui as dpg

from . import theme, widgets
from .dialog import Dialogs
from .theme import px


class FileChooser:
    def __init__(
        self,
        dialogs: Dialogs,
        title: str,
        start: Path,
        accept: Callable[[Path], object],
        suffixes: Collection[str] = (),
        saving: bool = False,
        cancelled: Callable[[], object] = lambda: None,
    ) -> None:
        """`start` is a folder, or a file to suggest. A name typed with no suffix is saved with the first."""
        self.dialogs, self.accept, self.suffixes, self.saving = dialogs, accept, suffixes, saving
        self.folder, self.name = (start, "") if start.is_dir() else (start.parent, start.name)
        self.title, self.cancelled = title, cancelled
        self._open()

    def _open(self) -> None:
        width = px(620)
        with self.dialogs.open(self.title, 620):
            self._crumbs = dpg.add_group(horizontal=True, horizontal_spacing=0)
            self._list = dpg.add_child_window(width=width, height=px(260), always_use_window_padding=True)
            dpg.bind_item_theme(
                self._list, theme.style(ChildBg=theme.CANVAS, ChildRounding=(6,), WindowPadding=(10, 8))
            )
            self._entry = widgets.field(self.name, width=width, hint="A name, or a whole path", auto_select_all=True)
            self._note = widgets.label(" ".join(self.suffixes), theme.FAINT, "small", wrap=width)
            self.dialogs.buttons({"Cancel": self._cancel, "Save" if self.saving else "Open": self._submit}, stay=True)
        self.dialogs.keys["Escape"] = self._cancel
        self.dialogs.focus(self._entry)
        self._enter(self.folder)

    def _cancel(self) -> None:
        self.dialogs.close()
        self.cancelled()

    def _enter(self, folder: Path) -> None:
        self.folder = folder = folder.absolute()
        with widgets.inside(self._crumbs):
            widgets.icon("⌂", lambda: self._enter(Path.home()), "Home")
            for step in [folder, *folder.parents][:5][::-1]:
                text = theme.clipped(step.name or str(step), px(100), px(16))
                widgets.flat(text, lambda step=step: self._enter(step), lit=step == folder)
        with widgets.inside(self._list):
            try:
                found = [(path.is_file(), path) for path in folder.iterdir() if not path.name.startswith(".")]
            except OSError as error:
                self._complain(f"{folder}: {error.strerror}")
                return
            for is_file, path in sorted(found, key=lambda each: (each[0], each[1].name.lower())):
                if not is_file:
                    item = dpg.add_selectable(
                        label=theme.legible(f"{path.name}/"), callback=lambda path=path: self._enter(path)
                    )
                    dpg.bind_item_theme(item, theme.style(Text=theme.MUTED))
                elif not self.suffixes or path.suffix.lower() in self.suffixes:
                    item = dpg.add_selectable(
                        label=theme.legible(path.name), callback=lambda path=path: self._pick(path)
                    )
                else:
                    continue
                dpg.configure_item(item, disable_popup_close=True)

    def _pick(self, path: Path) -> None:
        """One click names it, and a second chooses it."""
        name = theme.legible(path.name)
        again = dpg.get_value(self._entry) == name
        dpg.set_value(self._entry, name)
        for item in dpg.get_item_children(self._list, 1):
            dpg.set_value(item, dpg.get_item_label(item) == name)
        if again:
            self._submit()

    def _submit(self) -> None:
        self.name = dpg.get_value(self._entry).strip().strip('"')
        path = self.folder / os.path.expanduser(self.name)
        if os.path.isdir(path):
            dpg.set_value(self._entry, "")
            self._enter(path)
            return
        if self.saving and self.suffixes and path.suffix.lower() not in self.suffixes:
            path = path.with_name(path.name + next(iter(self.suffixes)))
        if not os.path.exists(path.parent if self.saving else path):
            self._complain(f"There is no {path.parent if self.saving else path}")
        elif self.saving and os.path.exists(path):
            choices = {"Cancel": self._open, "Replace": lambda: self.accept(path)}
            self.dialogs.ask(
                f"Replace {path.name}?", f"There is already a file of that name in {path.parent}.", choices
            )
            self.dialogs.keys = {"Escape": self._cancel}  # A second Enter, pressed from habit, must not cost a file.
        else:
            self.dialogs.close()
            self.accept(path)

    def _complain(self, text: str) -> None:
        widgets.relabel(self._note, text, color=theme.ERROR)
