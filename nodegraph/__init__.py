"""A node-graph environment for real-time visuals.

Each name is imported when it is first used, so that `import nodegraph` costs nothing and opens nothing.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import Error, ExpressionError, FileError, GraphError, LimitError, MachineError, ShaderError

if TYPE_CHECKING:
    from .cook.engine import Engine
    from .exchange import gallery, load
    from .graph.graph import Graph
    from .graph.node import Node
    from .notebook import show

__all__ = [
    "Engine",
    "Error",
    "ExpressionError",
    "FileError",
    "Graph",
    "GraphError",
    "LimitError",
    "MachineError",
    "Node",
    "ShaderError",
    "gallery",
    "load",
    "show",
]
_HOMES = {
    "Engine": "cook.engine",
    "Graph": "graph.graph",
    "Node": "graph.node",
    "gallery": "exchange",
    "load": "exchange",
    "show": "notebook",
}


def _find(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nodegraph' has no attribute '{name}'")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


if not TYPE_CHECKING:  # A type checker that saw it would accept any name.
    __getattr__ = _find
    __dir__ = __all__.copy  # Tab completion offers the names before they are imported.

# A graph cannot cook itself, so in a notebook IPython is told how to show one.
if _shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
    _shell.display_formatter.formatters["text/html"].for_type(
        "nodegraph.graph.graph.Graph", lambda graph: import_module(".notebook", __name__).graph_html(graph)
    )
