"""The TOML encoding. Saving over a hand-written file rewrites only the statements whose values changed."""

import datetime
import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import GraphError, describe
from .document import Path
from .schema import COMPONENT_SETTINGS, NODE_KEYS, SETTINGS, TABLES

_ORDER = {
    key: rank
    for rank, key in enumerate(
        dict.fromkeys(("nodegraph", "op", "inputs", *COMPONENT_SETTINGS[:5], "file", *SETTINGS, *NODE_KEYS))
    )
}
_PIECE = re.compile(
    r"""'''.*?'{3,5}|\"\"\"(?:\\.|[^\\])*?"{3,5}|'[^'\n]*'|"(?:\\.|[^"\\\n])*"|#[^\n]*|[\[\]{}=\n]""", re.S
)
_HEADER = re.compile(r"""(\s*\[+\s*)((?:"(?:\\.|[^"])*"|'[^']*'|[^]])*)(.*)""", re.S)
_LONG_KEY = re.compile(r"""^[ \t]*+\[*+(?:[\w"' -]++\.){1000}""", re.M)
_SLIPS = {
    r'^[^=]*=\s*"[^"]*\\': "write a path with / for \\, or in 'single quotes'",
    r"^[^=]*=\s*-?\d+,\d+\s*(#|$)": "write a decimal point, as in 0.5, or a list in [brackets]",
    r"^[^=]*=\s*(?!true\b|false\b)[#=A-Za-z]": 'words, colours and expressions go in quotes, as in "=time"',
}


def loads(text: str) -> dict[str, Any]:
    try:
        if _LONG_KEY.search(text):  # The parser's memory grows as the square of a key's parts.
            raise RecursionError
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else text.count("\n") + 1
        raise GraphError(f"broken TOML: {cause}{_advice(text, line)}", line=line) from None
    except RecursionError:
        raise GraphError("broken TOML: it nests too deeply") from None
    except ValueError as error:
        raise GraphError(f"broken TOML: {str(error).partition(':')[0]}") from None


def _advice(text: str, line: int) -> str:
    statement = text.split("\n", line)[line - 1][:1000].strip(" \t")
    bare = _PIECE.sub(lambda piece: piece[0] if len(piece[0]) == 1 else '""' * (piece[0][0] != "#"), statement)
    if stray := re.search(r"[^\t -~]", bare):
        return f"; {describe(stray[0])} can only stand between plain quotes"
    slip = next((advice for pattern, advice in _SLIPS.items() if re.search(pattern, statement)), "")
    return (f", in: {statement[:60]}" if statement and statement.isprintable() else "") + (slip and f"; {slip}")


def dumps(data: dict[str, Any], original: str = "", moved: Mapping[Path, Path] | None = None) -> str:
    """Write a graph in the words of the `original` as far as they still hold. `moved` says where its nodes are now."""
    if original:
        sections = _patched(data, original, moved or {})
        # First in the order that the author chose; then, if the order of nodes has changed, in theirs.
        rank = {path: index for index, (path, _) in enumerate(_tables(data, ()))}
        for ordered in (sections, sorted(sections, key=lambda s: rank.get(_table_of(s.path, rank), 0))):
            text = "".join(map(str, ordered))
            with suppress(GraphError):
                if same(loads(text), data):
                    return text
    return "".join(str(_fresh(path, entries)) for path, entries in _tables(data, ()))


@dataclass
class _Entry:
    key: Path
    head: str  # Up to the value.
    value: str
    tail: str = "\n"
    lead: str = ""  # The comments and blank lines before it.


@dataclass
class _Section:
    path: Path
    header: str
    lead: str = ""
    entries: list[_Entry] = field(default_factory=list)
    rest: str = ""

    def __str__(self) -> str:
        return self.lead + self.header + "".join(e.lead + e.head + e.value + e.tail for e in self.entries) + self.rest


def _tables(table: dict[str, Any], path: Path) -> Iterator[tuple[Path, dict[Path, Any]]]:
    """Each table that gets a header, in order, with its values by their dotted keys."""
    nested = [key for key in TABLES if key in table and table.get("op", "component") == "component"]
    entries: dict[Path, Any] = {}
    for key in sorted(table.keys() - set(nested), key=lambda key: (_ORDER.get(key, len(_ORDER)), key)):
        if key in ("params", "code") and isinstance(table[key], dict) and table[key]:
            entries |= {(key, name): value for name, value in table[key].items()}
        else:
            entries[key,] = table[key]
    yield path, entries
    for key in nested:
        for name, inner in table[key].items():
            if key == "nodes":
                yield from _tables(inner, (*path, key, name))
            else:
                yield (*path, key, name), {(k,): value for k, value in inner.items()}


def _table_of(path: Path, tables: Mapping[Path, Any]) -> Path:
    return next(path[:end] for end in range(len(path), -1, -1) if path[:end] in tables)


def _fresh(path: Path, entries: Mapping[Path, Any]) -> _Section:
    lines = [_Entry(key, f"{_dotted(key)} = ", spell(value)) for key, value in entries.items()]
    return _Section(path, f"[{_dotted(path)}]\n", "\n", lines) if path else _Section((), "", "", lines)


def _dotted(path: Path) -> str:
    return ".".join(key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else spell(key, inline=True) for key in path)


def spell(value: Any, inline: bool = False) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_dotted((key,))} = {spell(item, True)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        items = [spell(item, True) for item in value]
        is_long = not inline and sum(map(len, items)) > 90 and isinstance(value[0], dict | list)
        return "[\n" + "".join(f"    {item},\n" for item in items) + "]" if is_long else f"[{', '.join(items)}]"
    if (
        isinstance(value, str)
        and "\n" in value
        and not inline
        and not re.search(r"'''|'$|[\0-\x08\x0b-\x1f\x7f]", value)
    ):
        return f"'''\n{value}'''"
    if not isinstance(value, str | int | float | datetime.date | datetime.time):
        raise GraphError(f"{repr(value)[:40]} cannot be written in a graph")
    if isinstance(value, str):  # JSON's escapes are TOML's, save that TOML also escapes the delete character.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _statements(text: str) -> Iterator[tuple[str, int, int]]:
    """Each line, or lines that a value joins, with the places of its `=` and of its closing comment."""
    start, depth, equals, comment = 0, 0, -1, -1
    for piece in _PIECE.finditer(text):
        mark, at = piece[0][0], piece.start() - start
        depth += (mark in "[{") - (mark in "]}")
        if depth == 0 and mark == "=" and equals < 0:
            equals = at
        elif depth == 0 and mark == "#":
            comment = at
        elif depth == 0 and mark == "\n":
            yield text[start : piece.end()], equals, comment if comment >= 0 else at
            start, equals, comment = piece.end(), -1, -1


def _key(text: str) -> Path:
    if not {'"', "'"} & set(text):
        return tuple(part.strip() for part in text.split("."))
    path, table = [], tomllib.loads(f"{text} = 0")
    while isinstance(table, dict):
        ((key, table),) = table.items()
        path.append(key)
    return tuple(path)


def _sections(text: str) -> list[_Section]:
    sections, lead = [_Section((), "")], ""
    for line, equals, end in _statements(text if text.endswith("\n") else text + "\n"):
        code = line[:end].rstrip()
        if not code:
            lead += line
            continue
        if equals < 0:
            sections.append(_Section(_key(code.strip().strip("[]")), line, lead))
        else:
            begin = len(code) - len(code[equals + 1 :].lstrip())
            sections[-1].entries.append(
                _Entry(_key(line[:equals]), line[:begin], code[begin:], line[len(code) :], lead)
            )
        lead = ""
    sections[-1].rest = lead
    return sections


def _at(data: Any, path: Path) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _patched(data: dict[str, Any], original: str, moved: Mapping[Path, Path]) -> list[_Section]:
    old, tables = loads(original), dict(_tables(data, ()))
    sections: list[_Section] = []
    covered: set[Path] = set()  # The values that a kept statement spells.
    homes: dict[Path, _Section] = {}  # For each table, the section in which its keys are written.
    arrays: list[Path] = []
    for section in _sections(original):
        was = section.path
        node = next((was[:end] for end in range(len(was), 0, -1) if was[:end] in moved), ())
        path = (*moved.get(node, ()), *was[len(node) :])
        if path != was:
            opening, _, closing = _HEADER.match(section.header).groups()  # type: ignore[union-attr]
            section = replace(section, path=path, header=opening + _dotted(path) + closing)
        if section.header.lstrip().startswith("[[") and not any(was[: len(array)] == array for array in arrays):
            arrays.append(was)
        if array := next((array for array in arrays if was[: len(array)] == array), None):
            now = path[: len(path) - len(was) + len(array)]
            if same(_at(old, array), _at(data, now)):  # An array of tables is kept whole or not at all.
                sections.append(section)
                covered.add(now)
            continue
        may_be_empty = path[-1:] in [(key,) for key in (*TABLES, "params")] and _at(data, path[:-1]) is not None
        if not isinstance(_at(data, path), dict) and not (may_be_empty and path[-2:-1] != ("nodes",)):
            continue
        entries, lead = [], ""
        for entry in section.entries:
            value, place = _at(data, (*path, *entry.key)), (*path, *entry.key)
            if value is None:
                lead += entry.lead
                continue
            is_same = same(value, _at(old, (*was, *entry.key)))
            entries.append(replace(entry, lead=lead + entry.lead, value=entry.value if is_same else spell(value)))
            lead = ""
            covered.add(place)
            homes |= {place[:end]: section for end in range(len(path) + 1, len(place))}
        section.entries, section.rest = entries, lead.rstrip("\n") + "\n" * bool(lead.strip()) + section.rest
        homes[path] = section
        sections.append(section)
    return _completed(sections, tables, covered, homes)


def _completed(
    sections: list[_Section], tables: dict[Path, dict[Path, Any]], covered: set[Path], homes: dict[Path, _Section]
) -> list[_Section]:
    """Add what no kept statement spells: a key at the end of its table, a table after the one before it."""
    last = {_table_of(section.path, tables): section for section in sections}
    implied = {section.path[:end] for section in sections for end in range(len(section.path))}  # By a longer header.
    after: dict[int, list[_Section]] = {}
    previous = sections[0]
    for path, entries in tables.items():
        if any(path[:end] in covered for end in range(len(path) + 1)):
            continue
        if path not in homes:
            homes[path] = _fresh(path, {})
            after.setdefault(id(previous), []).append(homes[path])
        previous = last.get(path, previous)
        pending = [((*path, *key), value) for key, value in reversed(entries.items())]
        while pending:
            place, value = pending.pop()
            if any(place[:end] in covered for end in range(len(path), len(place) + 1)):
                continue
            if place in homes or place in implied:
                pending += [((*place, key), item) for key, item in reversed(value.items())]
            else:
                home = homes[_table_of(place, homes)]
                home.entries += _fresh((), {place[len(home.path) :]: value}).entries
    return [section for kept in sections for section in (kept, *after.get(id(kept), ()))]


def same(a: Any, b: Any, ordered: bool = False) -> bool:
    """Equal as graphs: true is not 1, an empty table is none, and the order of nodes and exposed parameters counts."""
    if isinstance(a, dict) and isinstance(b, dict):
        keys = [
            [key for key, value in table.items() if value != {} or key not in (*TABLES, "params")] for table in (a, b)
        ]
        alike = keys[0] == keys[1] if ordered else set(keys[0]) == set(keys[1])
        return alike and all(same(a[key], b[key], key in ("nodes", "exposed") and not ordered) for key in keys[0])
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    return (a == b or (a != a and b != b)) and isinstance(a, bool) == isinstance(b, bool)
