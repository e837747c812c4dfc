"""The built-in operators. They use `nodegraph.api` alone, as anyone's package would."""

from nodegraph.api import discover

OPERATORS = discover(modules="nodegraph.nodes", shaders="nodegraph.shaders")
