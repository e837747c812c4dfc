"""An example plug-in. Copy this folder, rename it, and `pip install -e` it."""

from nodegraph.api import discover

OPERATORS = discover(modules=__name__, shaders=f"{__name__}.shaders")
