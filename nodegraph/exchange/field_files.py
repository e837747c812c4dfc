"""Importing a Field device, which is JSON, or a bare kernel."""

import posixpath
from numbers import Real
from typing import Any

from ..errors import FileError
from ..graph.files import Asset
from ..graph.graph import Graph
from ..graph.params import Param
from .importing import imported
from .wrapping import Table, add, add_input, expose, finish, interface_of, member, read_json, text_of

_BLACK = {"op": "constant", "params": {"color": "#000000"}}


def read(asset: Asset) -> Graph:
    device: Table = {"code": text_of(asset)}
    about: Table = {}
    if asset.text.lstrip().startswith("{"):
        device, about = _device(read_json(asset))
    settings = member(device, "nodeSettings", dict, {})
    values = {"animate": member(settings, "animate", Real, 1)} | member(device, "params", dict, {})
    node: Table = {"op": "field", "code": member(device, "code", str)}
    interface = interface_of(node, asset)
    node["params"] = {p.name: _value(p, values[p.name]) for p in interface.params if p.name in values}
    nodes: dict[str, Table] = {}
    for port in interface.inputs:
        if port.family == "top":  # A kernel that declares no image starts from black, unless it is fed one.
            stand_in = None if interface.code.images else dict(_BLACK)
            node.setdefault("inputs", {})[port.name] = add_input(nodes, port.name, stand_in)
    exposed = expose(node, interface.params)
    size = [member(settings, side, Real, 0) for side in ("width", "height")]
    about = {
        "name": posixpath.splitext(posixpath.basename(asset.name))[0],
        "size": (all(size) and size) or None,
    } | about
    return imported(about | {"exposed": exposed, "nodes": finish(nodes, add(nodes, "kernel", node))}, asset)


def _device(data: Table) -> tuple[Table, Table]:
    if data.get("format") != "field":
        raise FileError("this JSON is not a Field device: its 'format' must be \"field\"")
    if (version := member(data, "version", Real, 1)) != 1:
        raise FileError(f"version {version} of Field's devices is not one that this release reads (1)")
    meta = member(data, "meta", dict, {})
    if (domain := member(meta, "domain", str, "pixel")) != "pixel":
        raise FileError(f"the device's domain is '{domain}', and only 'pixel' devices make a picture")
    about = {key: text for key in ("name", "author", "description", "license") if (text := member(meta, key, str, ""))}
    return member(data, "device", dict), about


def _value(param: Param, value: Any) -> Any:
    """Field stores every value as a float."""
    if isinstance(value, str):
        raise FileError(f"the parameter '{param.name}' must be a number, not {value[:60]!r}")
    return bool(value) if param.type in ("bool", "pulse") else value
