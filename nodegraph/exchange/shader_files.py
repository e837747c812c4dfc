"""Importing one shader file: ISF, a lone Shadertoy tab, or any text that a `glsl` node takes."""

import posixpath
from typing import Any

from .. import limits
from ..errors import Error
from ..graph.files import Asset
from ..graph.graph import Graph
from ..lang import isf, shadertoy
from ..lang.isf_shader import Isf
from ..lang.shader import SIZES
from .importing import imported, placeholder, project_files
from .shadertoy import FULL_SIZE, NOISE
from .wrapping import Table, add, add_input, add_picture_of, expose, finish, interface_of, part, text_of


def read(asset: Asset) -> Graph:
    stem, files = posixpath.splitext(posixpath.basename(asset.name))[0], project_files(asset)
    node: Table = {"op": "glsl", "code": text_of(asset)}
    vertex = next((name for suffix in (".vs", ".vert", ".VS") if files.exists(name := stem + suffix)), None)
    if vertex and isf.is_isf(asset.text):
        node["code"] = {"vertex": files.asset(vertex).text, "pixel": asset.text}
    interface = interface_of(node, asset)
    nodes: dict[str, Table] = {}
    about: dict[str, Any] = {"name": stem, "description": interface.help}
    params, taken = list(interface.params), []
    if isinstance(interface.code, Isf):
        about |= _credits(interface.code.header.about)
        node["inputs"] = _isf_inputs(nodes, interface.code.header, asset)
    elif isinstance(interface.code, shadertoy.Tab):
        # A lone tab does not say what its channels were.
        node["inputs"] = [add_input(nodes, port.name, dict(NOISE)) for port in interface.inputs]
        node |= {"size": FULL_SIZE, "extend": "repeat"} if interface.inputs else {}
        params, taken = [param for param in params if param.group != "Shadertoy"], ["width", "height"]
    else:
        node["inputs"] = [add_input(nodes, port.name, comment=port.help) for port in interface.inputs]
        params = [param for param in params if param.name not in SIZES]
    exposed = expose(node, params, taken)
    last = add(nodes, "shader", {key: value for key, value in node.items() if value})
    return imported(about | {"exposed": exposed, "nodes": finish(nodes, last)}, asset)


def _credits(header: dict[str, Any]) -> dict[str, Any]:
    tags = header.get("CATEGORIES")
    about: Table = {key: str(header.get(word) or "") for key, word in (("author", "CREDIT"), ("license", "LICENSE"))}
    if "GLSL" in header:  # Our own exports say what they were made at.
        about |= {"size": header.get("SIZE"), "fps": header.get("FPS")}
    return about | {"tags": [str(tag) for tag in tags] if isinstance(tags, list) else []}


def _isf_inputs(nodes: dict[str, Table], header: isf.Header, asset: Asset) -> dict[str, str]:
    wires = {}
    for image in header.images:
        columns = int(min(max(image.high[0], 1), limits.IMAGE_SIDE.most)) if image.high else None
        if image.type == "audioFFT":
            wires[image.name] = add_picture_of(
                nodes, image.name, "chop.spectrum", scale="linear", samples=columns or 512
            )
        elif image.type == "audio":
            samples = add_picture_of(nodes, image.name, "chop.waveform")
            wires[image.name] = add(nodes, image.name, part("sound_wave", samples, size=[columns or 1024, 1]))
        else:
            stand_in = {"op": "null", "size": [1, 1]} if image.is_optional else None
            wires[image.name] = add_input(nodes, image.name, stand_in, image.label)
    for name, path in header.imported.items():
        wires[name] = add(nodes, name, _imported_image(path, asset))
    return wires


def _imported_image(path: Any, asset: Asset) -> Table:
    if not isinstance(path, str):
        return placeholder("an imported image needs one PATH; a cube map of six has no equal here")
    try:
        project_files(asset).asset(path)
    except Error as error:
        return placeholder(error.cause)
    return {"op": "image", "file": path, "params": {"alpha": "data"}}
