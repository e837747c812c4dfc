"""The user's folders, and what the editor remembers between runs."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import platformdirs

from ...atomic import replacing
from ...errors import Error

RECENT = 10


def state_folder() -> Path:
    return platformdirs.user_state_path("nodegraph")


def specimen_folder() -> Path:
    return platformdirs.user_documents_path() / "nodegraph"


@dataclass
class Settings:
    scale: float = 0.0  # 0: as the desktop says.
    window: list[int] = field(default_factory=lambda: [1600, 900])
    side_width: float = 480.0
    viewer_height: float = 330.0
    recent: list[str] = field(default_factory=list)

    @staticmethod
    def load() -> "Settings":
        try:
            return Settings(**json.loads((state_folder() / "editor.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return Settings()

    def save(self) -> None:
        with suppress(OSError, Error):  # Forgetting these is no reason to stop work.
            state_folder().mkdir(parents=True, exist_ok=True)
            with replacing(state_folder() / "editor.json") as file:
                file.write(json.dumps(asdict(self), indent=2).encode())

    def remember(self, path: Path) -> None:
        self.recent = list(dict.fromkeys([str(path), *self.recent]))[:RECENT]
        self.save()
