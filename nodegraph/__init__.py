"""A node-graph environment for real-time visuals.

Each name is imported when it is first used, so that `import nodegraph` costs nothing and opens nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import Error, ExpressionError, FileError, GraphError, LimitError, MachineError, ShaderError

if TYPE_CHECKING:
    from .cook.engine import Engine
    from .exchange import gallery, load
    from .graph.graph import Graph
    from .graph.node import Node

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
]
_HOMES = {
    "Engine": "cook.engine",
    "Graph": "graph.graph",
    "Node": "graph.node",
    "gallery": "exchange",
    "load": "exchange",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nodegraph' has no attribute '{name}'")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
