"""TouchDesigner networks, in Embody's `.tdn` and `.tdxn` files, as ordinary graphs.

parsing, project, network, custom    the file, and those it names, as a tree of operators
python, trees, reading, scopes       parameters as our expressions; Python is translated, never run
table, site, top, operators/         each type's defaults, and the nodes that it becomes
assembly, layout                     the graph, with a placeholder for whatever has no equal
"""

from ...graph.files import Asset
from ...graph.graph import Graph
from ..importing import imported
from . import operators  # noqa: F401
from .assembly import Assembly
from .network import Network


def read(asset: Asset) -> Graph:
    network = Network(asset)
    return imported(Assembly(network).table(), asset, network.project.folder)
