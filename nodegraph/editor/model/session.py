"""The open graph as a piece of work: where it is saved, and whether it has been."""

import re
from pathlib import Path

from ...exchange import load
from ...graph.files import Asset
from ...graph.graph import Graph
from ...graph.text import same

OWN_SUFFIXES = (".toml", ".specimen")


class Session:
    def __init__(self, graph: Graph, saved: bool = True) -> None:
        self.graph = graph
        self.saved = graph.to_dict() if saved else None
        self._compared, self._unsaved = graph.revision, not saved

    @staticmethod
    def open(file: str | Path) -> "Session":
        return Session(load(file))

    @property
    def path(self) -> Path | None:
        """Where Save writes. An import or a gallery graph has no such place, so that the original is left alone."""
        path = self.graph.path
        return path if path and path.suffix.lower() in OWN_SUFFIXES else None

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.graph.title

    @property
    def stem(self) -> str:
        return self.graph.path.stem if self.graph.path else re.sub(r"\W+", "-", self.graph.title).lower()

    @property
    def folder(self) -> Path:
        """Where file dialogs start."""
        return self.path.parent if self.path else Path.cwd()

    def suggestion(self, ending: str) -> Path:
        """A file to offer for something made from the graph."""
        return self.folder / (self.stem + ending)

    @property
    def unsaved(self) -> bool:
        """Undoing back to what was saved counts as saved."""
        if self._compared != self.graph.revision:
            self._compared, self._unsaved = self.graph.revision, not same(self.graph.to_dict(), self.saved)
        return self._unsaved

    def save(self, path: Path, overwrite: bool = False) -> None:
        self.graph.save(path, overwrite=overwrite)
        self.give_up()

    def give_up(self) -> None:
        """Let the changes so far count as needing no saving."""
        self.saved, self._compared, self._unsaved = self.graph.to_dict(), self.graph.revision, False

    def name_for(self, path: Path) -> str:
        """What the graph is to call a file that the user chose. A specimen reads nothing outside, so takes a copy."""
        files = self.graph.files
        if files.folder:
            return files.name_for(path)
        asset = Asset.at(path)
        name = f"assets/{asset.digest[:8]}/{path.name}"
        files.embedded[name] = asset.read()
        return name
