"""Lending a node's code to the user's own editor."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...errors import Error, MachineError
from ...graph.files import Asset, explained
from ...graph.node import Node

# The desktop runs some kinds of file rather than showing them, and a graph may name any file as its code.
SAFE_TO_OPEN = (".glsl", ".frag", ".vert", ".comp", ".fs", ".vs", ".field", ".toml", ".txt")


@dataclass
class Code:
    """A node's code, or one part of it where it has several."""

    node: Node
    part: str = ""

    def read(self) -> str:
        code = self.node.code
        return (code.get(self.part) if isinstance(code, dict) else code) or ""

    def write(self, text: str, merge: object = None) -> None:
        code = self.node.code
        with self.node.graph.edit("Edit code", merge):
            self.node.graph.configure(self.node, code=code | {self.part: text} if isinstance(code, dict) else text)


class Loans:
    """Code that lives in the graph, written to files for an outside editor. Each side follows the other."""

    def __init__(self) -> None:
        self._home = tempfile.TemporaryDirectory(prefix="nodegraph-")
        self.folder = Path(self._home.name).resolve()
        self._lent: dict[Path, tuple[Code, str]] = {}

    @property
    def lent(self) -> set[Path]:
        return set(self._lent)

    def lend(self, code: Code) -> Path:
        stem = re.sub(r"\W", "_", " ".join(filter(None, [code.node.name, code.part, f"{code.node.id:x}"[:4]])))
        path = self.folder / f"{stem}.{code.node.operator.language}"
        with explained(path, "write"):
            path.write_text(code.read(), encoding="utf-8")
        self._lent[path] = code, code.read()
        return path

    def take_back(self, changed: set[Path]) -> None:
        for path in changed & self._lent.keys():
            code, lent = self._lent[path]
            if code.node.exists and path.is_file() and (text := Asset.at(path).text) != lent:
                self._lent[path] = code, text
                code.write(text)

    def follow_graph(self) -> None:
        """After an undo, or an edit in the panel."""
        for path, (code, lent) in self._lent.items():
            with suppress(Error), explained(path, "write"):
                if code.node.exists and (text := code.read()) != lent:
                    self._lent[path] = code, text
                    path.write_text(text, encoding="utf-8")

    def forget(self) -> None:
        """Their graph has been closed. The files stay, since the other program may still have them open."""
        self._lent.clear()

    def close(self) -> None:
        self._home.cleanup()


def open_outside(path: Path) -> None:
    """In the program that $VISUAL names, or else the one that the desktop chooses."""
    program = os.environ.get("VISUAL") or {"win32": "explorer", "darwin": "open -t"}.get(sys.platform, "xdg-open")
    if not os.environ.get("VISUAL") and path.suffix.lower() not in SAFE_TO_OPEN:
        raise MachineError(f"'{path.name}' is not named like code; to open it, name your editor in $VISUAL")
    try:
        subprocess.Popen([*shlex.split(program, posix=os.name == "posix"), str(path)], start_new_session=True)
    except OSError as error:
        raise MachineError(f"cannot run '{program}' ({error.strerror}): name your editor in $VISUAL") from None
