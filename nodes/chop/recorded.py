"""Channels written down beforehand: keyframes, and tables."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise

import numpy as np

from nodegraph.api import ENDINGS, Asset, Build, Channels, FileError, Key, Param, Samples, read_curves, value_at

from .common import chop, numbers, one_each

_POSITION = Param("position", "float", "=time", "Where it is read.", range=(0, 10), unit="seconds")
_ENDING = Param("ending", "menu", "hold", "What happens after the end.", options=ENDINGS)
_REMARK = re.compile(r"sep=|#(?!N/A$|[A-Z/0]+[!?]$|##+$)")  # Not a spreadsheet's error, such as #DIV/0!
_RISE = {"value": [{"at": 0, "value": 0, "ease": "smooth"}, {"at": 2, "value": 1}]}


def _folded(time: float, ending: float, start: float, end: float) -> float:
    span = end - start
    if ENDINGS[int(ending)] == "hold" or span <= 0:
        return time
    time += 1e-12 - start
    return start + (time % span if ENDINGS[int(ending)] == "loop" else span - abs(time % (2 * span) - span))


@chop(
    "keyframes",
    params=[Param("curves", "data", _RISE, "For each channel, a list of {at, value, ease} keys."), _POSITION, _ENDING],
)
def keyframes(node: Build) -> Channels:
    """Curves through keys. A key's ease shapes the way to the next."""
    curves = node.call(read_curves, node.param("curves"))
    return node.call(_play_curves, curves, node.param("position"), node.param("ending"), returns=Channels())


def _play_curves(curves: dict[str, Sequence[Key]], time: float, ending: float) -> Samples:
    times = [keys[end].at for keys in curves.values() for end in (0, -1)] or [0]
    time = _folded(time, ending, min(times), max(times))
    return one_each(list(curves), [value_at(keys, time) for keys in curves.values()])


@chop(
    "csv",
    reads_file=True,
    params=[
        Param("whole", "bool", False, "Give every row at once, as samples, and not the row for the position."),
        _POSITION,
        _ENDING,
        Param("rate", "float", "=fps", "Rows a second, if no column is called time.", min=0.001, range=(1, 120)),
        Param("blend", "bool", True, "Glide from row to row."),
    ],
)
def csv_(node: Build) -> Channels:
    """A channel for each column of the table that its `file` names. A column called `time` says when each row is."""
    if not node.file_name():
        node.notice("it has no file")
        return numbers(node, ["value"], [0])
    table = node.call(_read_table, node.file(), returns=Channels())
    settings = {name: node.param(name) for name in ("position", "ending", "rate", "blend")}
    return node.select(node.param("whole"), [node.call(_play_table, table, **settings, returns=Channels()), table])


def _read_table(asset: Asset) -> Samples:
    head = re.sub(r'"[^"]*"|^# .*', "", asset.text[:8192], flags=re.M)
    # Commas come last, since a file that is split by anything else may have them in its numbers.
    delimiter = next((mark for mark in "\t;" if mark in head), ",")
    reader = csv.reader(io.StringIO(asset.text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        raise FileError(str(error), file=asset.name, line=reader.line_num) from None
    rows = [(line, row) for line, row in rows if not _REMARK.match(row[0])]
    _check_numbers(rows, delimiter, asset.name)
    width = max((index + 1 for _, row in rows for index, cell in enumerate(row) if cell), default=0)
    if width > 1:  # A title is one cell of words.
        rows[:-1] = dropwhile(lambda row: not any(row[1][1:]) and _number(row[1][0], delimiter) is None, rows[:-1])
    if not rows:
        raise FileError("the table is empty", file=asset.name)
    first = [*rows[0][1], *[""] * width][:width]
    has_header = any(cell and _number(cell, delimiter) is None for cell in first)
    names = tuple((has_header and cell) or f"column{index + 1}" for index, cell in enumerate(first))
    if len(set(names)) < width or not rows[has_header:]:
        raise FileError("a table needs rows of numbers, under names that all differ", file=asset.name)
    values = np.empty((width, len(rows) - has_header))
    for index, (line, row) in enumerate(rows[has_header:]):
        for column, cell in enumerate([*row, *[""] * width][:width]):
            if (number := _number(cell, delimiter)) is None:
                cause = f"'{names[column]}' holds {cell!r}, which is not a plain number such as -1234.5"
                raise FileError(cause, file=asset.name, line=line)
            values[column, index] = number
    if (times := _times(table := Samples(names, values))) is not None and (np.diff(times) < 0).any():
        line = rows[has_header + 1 + int(np.argmax(np.diff(times) < 0))][0]
        raise FileError("its time goes backwards", file=asset.name, line=line)
    return table


def _check_numbers(rows: list[tuple[int, list[str]]], delimiter: str, name: str) -> None:
    """Refuse numbers whose marks could be read in two ways."""
    if delimiter == ",":
        # Decimal commas have split the cells if names stand above fewer columns than the whole numbers below them.
        for (_, above), (line, row) in pairwise(rows):
            is_header = _number(above[0], ",") is None
            if is_header and len(row) > len(above) and all(re.fullmatch(r"-?\d+", cell) for cell in row):
                raise FileError(
                    "the row has more cells than the header has names; write decimal points, not commas",
                    file=name,
                    line=line,
                )
        return
    marks = {found[1] for _, row in rows for cell in row if (found := re.fullmatch(r"[-+]?\d*([.,])\d+", cell))}
    grouped = ((line, cell) for line, row in rows for cell in row if re.fullmatch(r"[-+]?[1-9]\d{,2}[.,]\d{3}", cell))
    if len(marks) > 1 and (doubt := next(grouped, None)):
        raise FileError(
            f"{doubt[1]!r} may be in thousands, since the table has both points and commas in its numbers; "
            "save it with no thousands separators",
            file=name,
            line=doubt[0],
        )


def _number(cell: str, delimiter: str) -> float | None:
    try:
        number = float((cell if delimiter == "," else cell.replace(",", ".")).replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return number if np.isfinite(number) else None


def _times(table: Samples) -> np.ndarray | None:
    return next((row for name, row in zip(table.names, table.values, strict=True) if name.lower() == "time"), None)


def _play_table(table: Samples, position: float, ending: float, rate: float, blend: float) -> Samples:
    count, times = table.values.shape[1], _times(table)
    start, last = (0, (count - 1) / rate) if times is None else (times[0], times[-1])
    # In a loop, the last row lasts as long as the others.
    time = _folded(
        position, ending, start, last + (ENDINGS[int(ending)] == "loop") * (last - start) / max(count - 1, 1)
    )
    if times is None:
        place = time * rate
    else:
        row = min(max(int(np.searchsorted(times, time, "right")) - 1, 0), max(count - 2, 0))
        place = np.interp(time, times[row : row + 2], np.arange(row, min(row + 2, count)))
    row, share = divmod(min(max(round(place, 4), 0), count - 1), 1)  # A time may have been written to six places.
    here, following = table.values[:, int(row)], table.values[:, min(int(row) + 1, count - 1)]
    return one_each(table.names, here + (following - here) * share * blend)
