"""A command is declared once; the menus, the keys and the shortcut sheet are all made from that."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from ..kit import widgets
from ..kit.window import key_label

if TYPE_CHECKING:
    from ..app import Editor

Run = Callable[["Editor"], object]
R = TypeVar("R", bound=Run)


@dataclass(frozen=True)
class Command:
    menu: str
    label: str
    keys: tuple[str, ...]
    run: Run
    enabled: Run
    checked: Run | None
    starts_section: bool

    def menu_item(self, editor: "Editor") -> int:
        state = {"check": True, "default_value": bool(self.checked(editor))} if self.checked else {}
        keys = key_label(self.keys[0]) if self.keys else ""
        return widgets.menu_item(
            self.label, lambda: self.run(editor), keys, enabled=bool(self.enabled(editor)), **state
        )


COMMANDS: list[Command] = []


def command(
    menu: str, label: str, *keys: str, when: Run = lambda _: True, checked: Run | None = None, section: bool = False
) -> Callable[[R], R]:
    """Put a function of the editor in a menu, such as "File" or "File/Export". It can run only `when` that holds."""

    def register(run: R) -> R:
        COMMANDS.append(Command(menu, label, keys, run, when, checked, section))
        return run

    return register


def in_menu_order() -> list[Command]:
    """The everyday modules' first, and Quit last."""
    first = [f"{__package__}.{name}" for name in ("files", "editing", "components", "viewing", "playing")]
    return sorted(
        COMMANDS, key=lambda each: (each.label == "Quit", [*first, each.run.__module__].index(each.run.__module__))
    )


def find(label: str) -> Command:
    return next(command for command in COMMANDS if command.label.rstrip("…") == label)


def press(editor: "Editor", chord: str) -> None:
    if found := next((command for command in COMMANDS if chord in command.keys and command.enabled(editor)), None):
        found.run(editor)


def selected(editor: "Editor") -> bool:
    return bool(editor.board.selection)
