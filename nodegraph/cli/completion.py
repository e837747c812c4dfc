"""What the shell offers at Tab. Each function is given the word so far, and Typer keeps those that begin with it."""

import glob
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import typer

from ..errors import Error

if TYPE_CHECKING:
    from ..graph.graph import Graph


def files(incomplete: str) -> list[str]:
    """With no gallery name to offer, it offers nothing, and the shell completes paths in its own way."""
    from ..exchange import gallery

    names = [name for name in gallery() if incomplete and name.startswith(incomplete)]
    return names and [*names, *(path + os.sep * os.path.isdir(path) for path in glob.glob(f"{incomplete}*"))]


def operators() -> list[str]:
    from ..graph.operators import registry

    return list(registry())


def _of_graph(names: Callable[["Graph"], Iterable[str]]) -> Callable[[typer.Context], list[str]]:
    def complete(context: typer.Context) -> list[str]:
        from ..exchange import load

        # While an option lacks its value, the arguments are left unparsed.
        file = context.params.get("file") or next(iter(context.args), "")
        try:
            return [name for name in names(load(os.path.expanduser(file))) if name.isprintable() and " " not in name]
        except Error:
            return []

    return complete


presets = _of_graph(lambda graph: graph.presets)
nodes = _of_graph(lambda graph: (node.path for node in graph))
values = _of_graph(lambda graph: (f"{name}=" for name in graph.exposed))
