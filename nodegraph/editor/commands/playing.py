"""The Play menu."""

from typing import TYPE_CHECKING

from ...live.player import Player
from .registry import command

if TYPE_CHECKING:
    from ..app import Editor


@command("Play", "Play or pause", "Space")
def toggle(editor: "Editor") -> None:
    editor.engine.call(Player.toggle)


@command("Play", "Step forward", "Right")
def forward(editor: "Editor") -> None:
    editor.engine.call(Player.step, 1)


@command("Play", "Step back", "Left")
def back(editor: "Editor") -> None:
    editor.engine.call(Player.step, -1)


@command("Play", "Reset", "Shift+Left")
def reset(editor: "Editor") -> None:
    editor.engine.call(Player.reset)


@command("Play", "Restart the engine", section=True)
def restart(editor: "Editor") -> None:
    """Nodes that were held back get another chance, and more time."""
    editor.engine.restart()
