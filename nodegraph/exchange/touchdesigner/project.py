"""The files that a network names: relative to its TouchDesigner project's folder, which it does not record."""

import os
import posixpath
from pathlib import Path, PureWindowsPath

from ...errors import FileError
from ...graph.files import Asset
from ..importing import project_files


class Project:
    """The nearest folder round a network with a `.toe` file or `.git` in it; else the network's own."""

    def __init__(self, network: Asset) -> None:
        self.home = network.path.parent.resolve() if network.path else None
        folders = [self.home, *self.home.parents] if self.home else []
        self.folder = next((folder for folder in folders if _is_project(folder)), self.home)
        self.files = project_files(network, self.folder)
        self._levels = len(folders) or network.name.count("/") + 1
        self._found: dict[str, str] = {}

    def locate(self, name: str) -> str:
        """What the network's own folder calls a file. The name is tried from there, then from each folder above."""
        if name not in self._found:
            relative = name.replace("\\", "/")
            tries = [posixpath.join("../" * level, relative) for level in range(self._levels)]
            inside = [] if PureWindowsPath(name).drive and os.name != "nt" else list(filter(self._is_inside, tries))
            if not inside:
                raise FileError(f"'{name}' is outside the project's folder")
            if not (found := next(filter(self.files.exists, inside), None)):
                raise FileError(f"cannot find the file '{name}' in the project's folder")
            self._found[name] = Path(os.path.relpath(self.home / found, self.home)).as_posix() if self.home else found
        return self._found[name]

    def asset(self, name: str) -> Asset:
        return self.files.asset(self.locate(name))

    def _is_inside(self, name: str) -> bool:
        if not (self.home and self.folder):
            return True  # In a specimen, which has no outside.
        return "\0" not in name and Path(os.path.realpath(self.home / name)).is_relative_to(self.folder)


def _is_project(folder: Path) -> bool:
    """Never the user's home or above: dotfiles kept in git would open all of it to a downloaded network."""
    if Path(os.path.realpath(os.path.expanduser("~"))).is_relative_to(folder):
        return False
    return os.path.exists(folder / ".git") or any(folder.glob("*.toe"))
