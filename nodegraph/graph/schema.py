"""The keys of a graph file, checked as it is opened.

Only what makes a file unreadable is refused here. A fault within one node, such as an unknown operator or a wire
to nothing, is that node's own: the graph still opens, and is saved back whole.
"""

import keyword
from collections.abc import Mapping
from typing import Any

from .. import limits
from ..errors import Error, GraphError, unknown
from .params import Param, has_expression

VERSION = 1
FORMATS = tuple(channels + depth for channels in ("rgba", "rg", "r") for depth in ("8", "16f", "32f"))


def _by_name(*params: Param) -> dict[str, Param]:
    return {param.name: param for param in params}


SETTINGS = _by_name(
    Param("name", "text", help="What the graph is called."),
    Param("description", "text", help="What it is for."),
    Param("author", "text", help="Who made it."),
    Param("license", "text", help="The terms on which it is shared."),
    Param("tags", "data", help="Words to find it by."),
    Param("size", "vec2", (1280, 720), "The size of its generators.", min=1, unit="pixels"),
    Param("fps", "float", 60, "Frames a second.", min=0.001, max=100_000),
    Param("duration", "float", 10, "How much is rendered to a video.", min=0, unit="seconds"),
    Param("warmup", "int", 0, "Frames that state runs before frame 0.", min=0),
    Param("seed", "int", 0, "Changes everything that is random."),
    Param("audio", "file", help="The sound that it moves to."),
    Param("audio_gain", "float", 0, "Makes the sound count as louder.", unit="dB"),
    Param("audio_gate", "float", -80, "Quieter than this is silence.", unit="dB"),
    Param("audio_offset", "float", 0, "Shifts the picture against the sound.", unit="seconds"),
)
# The keys of an image node. `size` may also be one number, a scale factor.
IMAGE_KEYS = _by_name(
    Param("size", "vec2", help="Width and height in pixels, or one scale factor.", min=0),
    Param("format", "menu", "rgba16f", "Channels and precision.", options=FORMATS),
    Param("filter", "menu", "linear", "How inputs are read between pixels.", options=("linear", "nearest", "mipmap")),
    Param("extend", "menu", "hold", "What lies beyond an input's edge.", options=("hold", "zero", "repeat", "mirror")),
    Param("passes", "int", 1, "Times that the result is fed back into input 0.", min=1),
)
TABLES = ("exposed", "presets", "controls", "frames", "nodes")  # Of a graph or component, in the order written.
COMPONENT_SETTINGS = ("name", "description", "author", "license", "tags", "warmup", "seed")
NODE_KEYS = ("op", "inputs", "file", *IMAGE_KEYS, "bypass", "comment", "pos", "code", "params")
NODE_TYPES: dict[str, tuple[Any, str]] = {
    "op": (str, "an operator's name"),
    "inputs": (list | dict | str, "a list of node names"),
    "file": (str, "a file's name"),
    "code": (str | dict, "text"),
    "params": (dict, "a table"),
    "bypass": (bool, "true or false"),
    "comment": (str, "text"),
}


def check_version(data: Mapping[str, Any]) -> None:
    version = data.get("nodegraph")
    if version is None:
        raise GraphError(f"this is not a graph: it must begin with 'nodegraph = {VERSION}'")
    if type(version) is not int or version < 1:
        raise GraphError(f"'nodegraph' must be a format version such as {VERSION}, not {version!r}")
    if version > VERSION:
        raise GraphError(f"format version {version} is newer than this release reads ({VERSION}); upgrade nodegraph")


def check_document(data: Mapping[str, Any]) -> None:
    check_version(data)
    for key in data:
        if key not in ("nodegraph", *SETTINGS, *TABLES):
            raise GraphError(unknown("key", str(key), [*SETTINGS, *TABLES]))
    limits.NODES.check(_check_network(data, tuple(SETTINGS), ()))


def check_setting(key: str, value: Any) -> None:
    if key not in SETTINGS:
        raise GraphError(unknown("setting", key, SETTINGS))
    param = SETTINGS[key]
    if param.width and has_expression(value):
        raise GraphError(f"'{key}' must be a plain value, not an expression")
    try:
        value = param.coerce("" if param.type == "text" and isinstance(value, str) else value)
    except GraphError as error:
        raise GraphError(error.cause.removeprefix("parameter ")) from None
    if key == "size":
        limits.IMAGE_SIDE.check(max(value))
    if key == "warmup":
        limits.WARMUP.check(value)
    if key == "tags" and not (isinstance(value, list | tuple) and all(isinstance(tag, str) for tag in value)):
        raise GraphError("'tags' must be a list of words")


def check_name(name: Any) -> None:
    if not isinstance(name, str) or not name or "." in name or "/" in name or not name.isprintable():
        raise GraphError(f"{name!r} cannot name a node: a name is not empty, and has no '.' or '/'")


def check_exposed_name(name: str) -> None:
    if not name.isidentifier() or keyword.iskeyword(name) or name == "nodes":
        raise GraphError(f"{name!r} cannot name a parameter in expressions: use letters, digits and '_'")


def check_key(key: str, value: Any) -> None:
    """Check the type of one of a node's own keys."""
    if key in NODE_TYPES and not isinstance(value, NODE_TYPES[key][0]):
        raise GraphError(f"'{key}' must be {NODE_TYPES[key][1]}, not {repr(value)[:60]}")
    if key == "pos" and (not isinstance(value, list | tuple) or has_expression(Param(key, "vec2").coerce(value))):
        raise GraphError("'pos' must be [x, y]")
    if key == "code" and isinstance(value, dict) and not all(isinstance(text, str) for text in value.values()):
        raise GraphError("each part of 'code' must be text")
    if key == "inputs" and not isinstance(value, str):
        for wires in value.values() if isinstance(value, dict) else [value]:
            if not (isinstance(wires, str) or (isinstance(wires, list) and all(isinstance(w, str) for w in wires))):
                raise GraphError(f"'inputs' must hold node names in quotes, not {repr(wires)[:60]}")


def _check_network(table: Mapping[str, Any], settings: tuple[str, ...], path: tuple[str, ...]) -> int:
    limits.NESTING.check(len(path))
    for key in settings:
        if key in table:
            check_setting(key, table[key])
    for key in TABLES:
        entries = table.get(key, {})
        if not isinstance(entries, dict):
            raise GraphError(f"'{key}' must be a table of tables, as in [{key}.name]")
        for name, entry in entries.items():
            if not isinstance(entry, dict) or not isinstance(name, str):
                raise GraphError(f"'{key}.{name}' must be a table, as in [{key}.{name}]")
    for name, entry in table.get("exposed", {}).items():
        Param.from_table(name, entry)
    count = 0
    for name, node in table.get("nodes", {}).items():
        try:
            check_name(name)
            for key, value in node.items():
                if key == "\0":
                    raise GraphError("a key cannot be the null character")
                check_key(key, value)
            count += 1
            if node.get("op", "component") == "component":  # One with no op is walked and saved as if it were.
                count += _check_network(node, COMPONENT_SETTINGS, (*path, name))
        except Error as error:
            raise error.at(node="/".join((*path, name))) from None
    return count
