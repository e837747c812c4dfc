"""What every importer shares: its graph's files, and how it lists what it could not carry over.

A loss is a `placeholder` node, so it is shown, saved and packed like any other, and needs no report of its own.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..graph.files import Asset, Files
from ..graph.graph import Graph
from ..graph.schema import VERSION
from ..lang.syntax import escape, unescape


@dataclass(frozen=True)
class Loss:
    node: str
    reason: str
    needed: bool  # A render that demands the node fails; otherwise the node gives a notice.

    def __str__(self) -> str:
        return f"node '{self.node}': {'not imported' if self.needed else 'left out'}: {self.reason}"


def placeholder(reason: str, *, needed: bool = True, **keys: Any) -> dict[str, Any]:
    """A node's table, with any other `keys` such as `inputs` and `pos`. One not `needed` passes its first input on."""
    return {"op": "placeholder", **keys, "params": {"reason": escape(reason), **({} if needed else {"needed": False})}}


def losses(graph: Graph) -> list[Loss]:
    return [
        Loss(node.path, unescape(str(node.params.get("reason", ""))), bool(node.params.get("needed", True)))
        for node in graph
        if node.op == "placeholder"
    ]


def project_files(asset: Asset, project: Path | None = None) -> Files:
    """The files beside an imported one. None is read outside `project`, which is by default its own folder."""
    fence = asset.files.fence or project or (asset.path and asset.path.parent)
    return replace(asset.files, fence=fence, _seen={})


def imported(table: dict[str, Any], asset: Asset, project: Path | None = None) -> Graph:
    """The graph for a table of settings, `exposed` and `nodes`. It has no `path`, so saving it asks for a name."""
    kept = {key: value for key, value in table.items() if value not in (None, "", [], {})}
    return Graph({"nodegraph": VERSION, **kept}, project_files(asset, project))
