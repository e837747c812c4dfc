"""Making a graph round a node of imported code: its parameters exposed, and something to see on each input."""

import json
import keyword
import re
from collections.abc import Collection, Iterable
from typing import Any

from ..errors import FileError
from ..graph.files import Asset
from ..graph.operators import Interface
from ..graph.params import Param, has_expression
from .importing import imported

Table = dict[str, Any]


def text_of(asset: Asset) -> str:
    if not asset.text.strip():
        raise FileError("the file is empty")
    return asset.text


def read_json(asset: Asset) -> Any:
    try:
        return json.loads(text_of(asset), strict=False)
    except json.JSONDecodeError as error:
        raise FileError(f"this is not JSON: {error.msg}", line=error.lineno) from None
    except (RecursionError, ValueError):
        raise FileError("the JSON is nested too deeply, or holds too long a number") from None


def member(table: Any, key: str, kind: type, default: Any = None) -> Any:
    """One entry of a foreign table, which must be there unless it has a default."""
    value = table.get(key) if isinstance(table, dict) else None
    if value is None and default is not None:
        return default
    if not isinstance(value, kind):
        wanted = {"dict": "a table", "list": "a list", "str": "text"}.get(kind.__name__, "a number")
        raise FileError(f"'{key}' is missing" if value is None else f"'{key}' must be {wanted}, not {repr(value)[:60]}")
    return value


def interface_of(node: Table, asset: Asset) -> Interface:
    return imported({"nodes": {"node": node}}, asset)["node"].interface


def free_name(wanted: str, taken: Collection[str]) -> str:
    """A name that serves for a node and in an expression."""
    name = re.sub(r"^(?=\d|$)|\W", "_", wanted, flags=re.A)
    while name in taken or keyword.iskeyword(name) or name == "nodes":
        name += "_"
    return name


def expose(node: Table, params: Iterable[Param], taken: Collection[str] = ()) -> dict[str, Table]:
    """Make a node follow exposed parameters, which start at its own values. Returns their table."""
    exposed: dict[str, Table] = {}
    values = node.setdefault("params", {})
    for param in params:
        if not has_expression(param.default):  # Such a one, like `time`, looks after itself.
            name = free_name(param.name, {*exposed, *taken})
            exposed[name] = param.to_table() | ({"default": values[param.name]} if param.name in values else {})
            values[param.name] = f"={name}"
    return exposed


def part(name: str, *inputs: str, **keys: Any) -> Table:
    """A node that runs one of the shaders in `parts/`."""
    return {
        "op": "glsl",
        **({"inputs": list(inputs)} if inputs else {}),
        "code": f'#include "parts/{name}.glsl"',
        **keys,
    }


def add(nodes: dict[str, Table], wanted: str, table: Table) -> str:
    nodes[name := free_name(wanted, {*nodes, "out"})] = table
    return name


def add_input(nodes: dict[str, Table], name: str, stand_in: Table | None = None, comment: str = "") -> str:
    """An `in` node, which shows its stand-in until it is fed. By default each gets a test card of another tint."""
    if stand_in is None:
        serial = sum(node["op"] == "in" for node in nodes.values())
        stand_in = part("stand_in_card", format="rgba8", params={"serial": serial} if serial else {})
    source = add(nodes, f"{name}_stand_in", stand_in)
    return add(nodes, name, {"op": "in", "inputs": [source], **({"comment": comment} if comment else {})})


def add_picture_of(nodes: dict[str, Table], name: str, op: str, **params: Any) -> str:
    """Channels, such as the graph's sound, as an image."""
    channels = add(nodes, f"{name}_{op.removeprefix('chop.')}", {"op": op, "params": params})
    return add(nodes, f"{channels}_image", {"op": "chop.to_image", "inputs": [channels]})


def finish(nodes: dict[str, Table], last: str) -> dict[str, Table]:
    return nodes | {"out": {"op": "out", "inputs": [last]}}
