"""The settings of the graph, or of the component that is open."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ...graph import schema
from ..kit import widgets
from .binding import KeyBinding
from .panel import Panel

if TYPE_CHECKING:
    from ..app import Editor

RANGES = {"fps": (1, 120), "duration": (0, 60), "warmup": (0, 600), "seed": (0, 100), "size": (16, 3840)}
RANGES |= {"audio_gain": (-24, 24), "audio_gate": (-90, 0), "audio_offset": (-1, 1)}


class SettingsPanel(Panel):
    title = "Graph"

    @staticmethod
    def subject(editor: "Editor") -> object:
        return editor.board.scope

    def build(self) -> None:
        scope = self.editor.board.scope
        widgets.label(f"Settings of {scope.name or 'the graph'}", font="title")
        params = (schema.SETTINGS[key] for key in (schema.COMPONENT_SETTINGS if scope.parent else schema.SETTINGS))
        self.rows.add(
            KeyBinding(self.editor, [scope], replace(param, range=RANGES.get(param.name))) for param in params
        )
