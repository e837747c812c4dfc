"""What a tab is."""

from typing import TYPE_CHECKING, ClassVar

from ...live.probes import Probe
from ..kit import theme, widgets
from .rows import Rows

if TYPE_CHECKING:
    from ..app import Editor


class Panel:
    """It is made anew, into the open container, whenever its `subject` changes; and updated on every frame."""

    title: ClassVar[str]

    @staticmethod
    def offered(editor: "Editor") -> bool:
        """Whether its tab is shown."""
        return True

    @staticmethod
    def subject(editor: "Editor") -> object:
        return None

    def __init__(self, editor: "Editor", width: int, height: int) -> None:
        self.editor, self.width, self.height = editor, width, height
        self.rows = Rows(editor, width)
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def update(self) -> None:
        self.rows.update()

    def remark(self) -> tuple[str, theme.Color]:
        """For the strip under the panel, where it can come and go without moving any widget."""
        return "", theme.TEXT

    def probes(self) -> dict[str, Probe]:
        """What the engine is to watch for as long as this panel is shown."""
        return self.rows.probes

    def flush(self) -> None:
        """Put into the graph whatever has been typed and is still waiting."""

    def hint(self, text: str) -> int:
        return widgets.label(text, theme.FAINT, wrap=self.width)
