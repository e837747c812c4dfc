"""A network file's text as plain data, within the limits."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ... import limits
from ...errors import Error, FileError

VALUES = limits.Limit(2_000_000, "values in a network, with its aliases, templates and referenced files written out")
# A component takes two levels, and a parameter's list of values lies a few further in.
_DEPTH = limits.Limit(2 * limits.NESTING.most + 16, f"levels of lists and maps ({limits.NESTING.most} of nesting)")

# Embody's writer quotes whatever its own reader would take for something else. That reader's YAML 1.1 keeps `y`, `n`,
# `=` and `1e-07` as text, where ruamel's does not, and an axis is often `y`.
_WORDS: dict[str, Any] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **{spell(word): True for word in ("true", "yes", "on") for spell in (str.lower, str.title, str.upper)},
    **{spell(word): False for word in ("false", "no", "off") for spell in (str.lower, str.title, str.upper)},
}
_NUMBER = re.compile(r"[-+]?(?:(\d{1,18})|(?:\d+\.\d*|\.\d+)(?:[eE][-+]\d+)?)", re.A)
_PLAIN_TAGS = (None, "!", *(f"tag:yaml.org,2002:{kind}" for kind in ("str", "int", "float", "bool", "map", "seq")))


def parse(text: str) -> dict[str, Any]:
    """The network in a file of any version: JSON or YAML, whole, wrapped by the website, or a bare list."""
    data = _json(text) if text.lstrip()[:1] in ("{", "[") else _yaml(text)
    if isinstance(data, dict) and "_embody_tdn" in data:
        data = data.get("tdn")
    if isinstance(data, list):
        data = {"operators": data}
    if not isinstance(data, dict) or not isinstance(data.get("operators"), list):
        raise FileError("this is not a TouchDesigner network: it has no list of 'operators'")
    return data


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise limits.LimitError(f"the file is past the limit of {_DEPTH.most} {_DEPTH.what}") from None
    except ValueError as error:
        cause, line = getattr(error, "msg", "a number is too long"), getattr(error, "lineno", 0)
        raise FileError(f"this is not valid JSON: {cause}", line=line) from None


@dataclass
class _Open:
    """A list or map that is being read."""

    anchor: str | None
    size_before: tuple[int, int]
    items: list[Any] = field(default_factory=list)


def _yaml(text: str) -> Any:
    """Built from the parser's events, so that depth and aliases are counted before they cost anything."""
    from ruamel.yaml import YAML, YAMLError, events

    stack = [_Open(None, (0, 0))]
    anchors: dict[str, tuple[Any, int, int]] = {}
    values = characters = 0
    try:
        for event in YAML(typ="safe").parse(text):
            kind, before = type(event), (values, characters)
            if getattr(event, "tag", None) not in _PLAIN_TAGS:
                raise FileError(f"the tag '{event.tag}' has no place in a network")
            if kind is events.ScalarEvent:
                is_text = event.style or event.tag == "tag:yaml.org,2002:str"
                value, anchor = event.value if is_text else _scalar(event.value), event.anchor
                characters += len(event.value)
            elif kind in (events.MappingStartEvent, events.SequenceStartEvent):
                _DEPTH.check(len(stack))
                stack.append(_Open(event.anchor, before))
                continue
            elif kind in (events.MappingEndEvent, events.SequenceEndEvent):
                done = stack.pop()
                value = _mapping(done.items) if kind is events.MappingEndEvent else done.items
                anchor, before = done.anchor, done.size_before
            elif kind is events.AliasEvent:
                if event.anchor not in anchors:
                    raise FileError(f"the alias '*{event.anchor}' refers to itself, or to nothing before it")
                (value, more_values, more_characters), anchor = anchors[event.anchor], None
                values, characters = values + more_values, characters + more_characters
                limits.TEXT_BYTES.check(characters)
            else:
                continue
            values += 1
            VALUES.check(values)
            if anchor:
                anchors[anchor] = value, values - before[0], characters - before[1]
            stack[-1].items.append(value)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise FileError(f"this is not valid YAML: {cause}", line=mark.line + 1 if mark else 0) from None
    except Error as error:
        error.line = event.start_mark.line + 1
        raise
    documents = [document for document in stack[0].items if document is not None]
    if len(documents) > 1:
        raise FileError("the file holds several YAML documents; a network is one")
    return next(iter(documents), None)


def _scalar(text: str) -> Any:
    if match := _NUMBER.fullmatch(text):
        return int(text) if match[1] else float(text)
    return _WORDS.get(text, text)


def _mapping(items: list[Any]) -> dict[str, Any]:
    if any(isinstance(key, list | dict) for key in items[::2]):
        raise FileError("a key must be a name, not a list or a map")
    own: dict[str, Any] = {}
    for key, value in zip(map(str, items[::2]), items[1::2], strict=True):
        if key in own:
            raise FileError(f"the map that ends here has the key '{key}' twice")
        own[key] = value
    merged = own.pop("<<", [])
    for inherited in merged if isinstance(merged, list) else [merged]:
        if not isinstance(inherited, dict):
            raise FileError("'<<' must merge a map")
        own |= {key: value for key, value in inherited.items() if key not in own}
    return own
