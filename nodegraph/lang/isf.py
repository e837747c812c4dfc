"""The JSON header of an ISF shader, version 1 or 2, as real files write it."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..errors import Error, ExpressionError, ShaderError, unknown
from .expr import FUNCTIONS, Apply, Const, Expr, Name
from .syntax import parse

IMAGE_TYPES = ("image", "cube", "audio", "audioFFT")
VALUE_TYPES = {
    "float": "float", "bool": "bool", "event": "bool", "long": "int", "point2D": "vec2", "point3D": "vec3",
    "color": "vec4",
}  # fmt: skip
_HEADER = re.compile(r'(?:\s|//[^\n]*|/\*(?!\s*\{\s*["}/]).*?\*/)*+/\*(\s*\{\s*["}/].*?)\*/', re.S)
_NOT_JSON = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//[^\n]*|,(?=(?:\s|//[^\n]*)*+[\]}])', re.S)


@dataclass(frozen=True)
class Input:
    name: str
    type: str
    label: str = ""
    default: tuple[float, ...] = ()
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()
    menu: tuple[tuple[str, int], ...] = ()  # Labels and their values.
    is_optional: bool = False  # An image that it can do without, as in our own exports.


@dataclass(frozen=True)
class Pass:
    target: str = ""
    is_persistent: bool = False
    is_float: bool = False
    size: tuple[Expr | None, Expr | None] = (None, None)  # Its names are `WIDTH`, `HEIGHT` and the inputs'.


@dataclass(frozen=True, eq=False)
class Header:
    about: dict[str, Any]  # All of its keys, in capitals.
    inputs: tuple[Input, ...]
    passes: tuple[Pass, ...]
    imported: dict[str, Any]  # Each image's path; a cube map has six.

    @property
    def images(self) -> list[Input]:
        """The image inputs in the order of the node's ports: what is filtered, other pictures, sound."""
        found = [found for found in self.inputs if found.type in IMAGE_TYPES]
        first = {"inputImage": -2, "startImage": -1}
        return sorted(found, key=lambda image: first.get(image.name, image.type.startswith("audio")))

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(each.target for each in self.passes if each.target))


def is_isf(text: str) -> bool:
    return bool(_HEADER.match(text.lstrip("\ufeff")))


@lru_cache(maxsize=64)
def read_header(text: str) -> Header:
    match = _HEADER.match(text := text.lstrip("\ufeff"))
    assert match
    line = text.count("\n", 0, match.start(1))
    try:
        tidy = _NOT_JSON.sub(lambda found: found[1] or "", match[1].replace("\xa0", " "))
        table = _keys(json.JSONDecoder(strict=False).raw_decode(tidy, tidy.index("{"))[0])
    except json.JSONDecodeError as error:
        raise ShaderError(f"the ISF header is not JSON: {error.msg}", line=line + error.lineno) from None
    except (RecursionError, ValueError):
        raise ShaderError("the ISF header is nested too deeply, or holds too long a number", line=line + 1) from None
    inputs = {found.name: found for entry in _entries(table, "INPUTS") if (found := _input(entry))}
    imported = {str(entry.get("NAME")): entry.get("PATH") for entry in _entries(table, "IMPORTED")}
    buffers = {entry.get("NAME"): entry for entry in _entries(table, "PERSISTENT_BUFFERS")}
    scalars = [name for name, found in inputs.items() if VALUE_TYPES.get(found.type) in ("float", "int", "bool")]
    passes = [_pass(entry, buffers, scalars) for entry in _entries(table, "PASSES")]
    return Header(table, tuple(inputs.values()), tuple(passes or [Pass()]), imported)


def _keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key.upper(): value for key, value in table.items()}


def _entries(table: dict[str, Any], key: str) -> Iterator[dict[str, Any]]:
    """A list of objects or of names, or an object of objects by name: files write each of these in each way."""
    found = table.get(key) or []
    if isinstance(found, dict):
        found = [{"NAME": name, **(v if isinstance(v, dict) else {"PATH": v})} for name, v in found.items()]
    if not isinstance(found, list) or not all(isinstance(entry, dict | str) for entry in found):
        raise ShaderError(f"the ISF header's {key} must be a list of objects")
    for entry in found:
        entry = _keys(entry) if isinstance(entry, dict) else {"NAME": entry}
        yield entry | {word: str(entry[word]).strip() for word in ("NAME", "TYPE", "TARGET") if entry.get(word)}


def _numbers(entry: dict[str, Any], key: str) -> tuple[float, ...]:
    value = entry.get(key)
    words = {"true": 1, "yes": 1, "false": 0, "no": 0}
    try:
        parts = [] if value in (None, "") else value if isinstance(value, list) else [value]
        found = tuple(float(words.get(str(part).lower(), part)) for part in parts)
        if all(map(math.isfinite, found)):
            return found
    except (TypeError, ValueError, OverflowError):
        pass
    raise ShaderError(
        f"in the ISF header, the {key} of '{entry.get('NAME', 'a pass')}' must be a number, not {value!r}"
    )


def _input(entry: dict[str, Any]) -> Input | None:
    types = {name.lower(): name for name in (*IMAGE_TYPES, *VALUE_TYPES)} | {"int": "long"}
    type = types.get(str(entry.get("TYPE")).lower())
    if not type or not entry.get("NAME"):
        return None  # As Vidvox's host does. If the shader needs it, the compiler will name it.
    label = str(entry.get("LABEL") or "")
    if type in IMAGE_TYPES:
        columns = _numbers(entry, "MAX") if type.startswith("audio") else ()
        return Input(entry["NAME"], type, label, high=columns, is_optional=entry.get("OPTIONAL") is True)
    values = [int(value) for value in _numbers(entry, "VALUES")] if type == "long" else []
    labels = entry["LABELS"] if isinstance(entry.get("LABELS"), list) else []
    menu = tuple((str(labels[k] if k < len(labels) else value), value) for k, value in enumerate(values))
    return Input(entry["NAME"], type, label, *(_numbers(entry, key) for key in ("DEFAULT", "MIN", "MAX")), menu)  # type: ignore[call-arg, arg-type]


def _pass(entry: dict[str, Any], buffers: dict[Any, dict[str, Any]], scalars: list[str]) -> Pass:
    target = entry.get("TARGET") or ""
    if target in buffers:
        entry = buffers[target] | entry | {"PERSISTENT": True}
    is_persistent, is_float = (any(n > 0 for n in _numbers(entry, key)) for key in ("PERSISTENT", "FLOAT"))
    width, height = (_side(key, entry.get(key), scalars) for key in ("WIDTH", "HEIGHT"))
    return Pass(target, is_persistent and bool(target), is_float, (width, height))


def _side(key: str, written: Any, scalars: list[str]) -> Expr | None:
    def checked(tree: Expr) -> Expr:
        match tree:
            case Name((word,)) if (name := word.removeprefix("_")) in ("WIDTH", "HEIGHT", *scalars):
                return Name((name,))
            case Name(path):
                raise ExpressionError(unknown("name", path[0].removeprefix("_"), ("WIDTH", "HEIGHT", *scalars)))
            case Apply("round", (inner,)):  # Hosts round a half up.
                return Apply("floor", (Apply("+", (checked(inner), Const(0.5))),))
            case Apply(function, args) if function in FUNCTIONS and FUNCTIONS[function].arity == len(args):
                return Apply(function, tuple(map(checked, args)))
            case Const(float()):
                return tree
        raise ExpressionError(f"cannot read '{written}'")

    try:
        return None if written in (None, "") else checked(parse(str(written).replace("$", "_").replace("^", "**")))
    except Error as error:
        raise ShaderError(f"in the ISF header, the {key} of a pass: {error.cause}") from None
