"""Every fault that a user can cause is an `Error`, whose text is fit to show as it is."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice


class Error(Exception):
    """A fault in the input or the machine. It names the file and the node, once they are known."""

    def __init__(self, cause: str, *, file: str = "", node: str = "", line: int = 0) -> None:
        super().__init__(cause)
        self.cause, self.file, self.node, self.line = cause, file, node, line

    def at(self, *, file: str = "", node: str = "") -> "Error":
        """Say where it happened, unless a place nearer the cause has already."""
        self.file, self.node = self.file or file, self.node or node
        return self

    def __str__(self) -> str:
        parts = [self.file, self.node and f"node '{self.node}'", f"line {self.line}" if self.line else "", self.cause]
        return re.sub(r"(\S{200})\S{100,}(\S{40})", r"\1...\2", ": ".join(filter(None, parts)))


class FileError(Error):
    """A file is missing, damaged or cannot be written."""


class GraphError(Error):
    """A graph says something that cannot be: an unknown name, a wrong value, a bad wire."""


class ExpressionError(GraphError):
    """An expression cannot be read, or has no value."""


class ShaderError(GraphError):
    """A node's code does not compile."""


class LimitError(Error):
    """The input is past one of the limits in `nodegraph.limits`."""


class MachineError(Error):
    """The machine lacks something: a GL driver, a codec, a display, a device."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Word a complaint about a name, with the nearest right one or, if there are few, all of them."""
    names = list(islice(known, 500))  # Or a graph with many faults would take the square of its size.
    if nearest := difflib.get_close_matches(name.lower(), names, n=1):
        return f"unknown {kind} '{name}'; did you mean '{nearest[0]}'?"
    return f"unknown {kind} '{name}'" + (f"; choose from {', '.join(names)}" if 0 < len(names) <= 16 else "")


def describe(character: str) -> str:
    """Name a character that may be invisible, or look like another."""
    return f"the character {character!r} ({unicodedata.name(character, 'a control code').lower()})"
