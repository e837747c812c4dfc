"""The values of a network's parameters and DATs, as trees that mean the same in one of our components."""

import csv
import io
import math
from typing import Any

from ... import limits
from ...errors import Error, GraphError, LimitError
from ...lang.expr import Const, Expr, as_expr, fn
from .custom import Custom
from .network import Network, Op
from .python import FPS, Outside, Translator
from .scopes import Scopes
from .table import default_of
from .trees import Token, for_each_case, numeric, plain
from .values import Python, number, text_of


def is_component(op: Op) -> bool:
    """Whether it becomes a component, which can expose its custom parameters."""
    return op.parent is None or (op.family == "COMP" and not op.fault and not op.is_icon)


class Values:
    """What all readers share."""

    def __init__(self, network: Network) -> None:
        self.network, self.scopes = network, Scopes(network.root)
        self.notes: dict[Op, list[str]] = {}  # What was left out of each operator.
        self.tables: dict[Op, list[list[str]]] = {}
        self.characters = 0  # Of the text that has been written into nodes.
        self._readers: dict[Op, Reader] = {}
        self._faults: dict[tuple[Op, str], Error | None] = {}

    def note(self, op: Op, what: str) -> None:
        if what not in self.notes.setdefault(op, []):
            self.notes[op].append(what)

    def reader(self, scope: Op) -> "Reader":
        if scope not in self._readers:
            self._readers[scope] = Reader(self, scope)
        return self._readers[scope]

    def expose(self, op: Op, custom: Custom) -> Error | None:
        """Declare a component's custom parameter, once. If its value cannot be carried over, say why."""
        if (op, custom.name) not in self._faults:
            self._faults[op, custom.name] = GraphError(f"'{custom.name}' depends on itself")
            try:
                self._expose(op, custom)
                self._faults[op, custom.name] = None
            except LimitError:
                raise
            except Error as error:
                # What drove the whole network from outside is now for its user to set.
                is_free = isinstance(error, Outside) and not op.parent
                self._faults[op, custom.name] = None if is_free else error
                self.note(op, f"the value of '{custom.name}' ({error.cause})")
        return self._faults[op, custom.name]

    def _expose(self, op: Op, custom: Custom) -> None:
        def whole(parts: list[Any]) -> Any:
            return plain(parts if custom.size > 1 else parts[0])

        def part(index: int, value: Any) -> Any:
            if not isinstance(value, Python):
                constant = custom.constant(index, value)
                return Const(constant) if isinstance(constant, str | float) else constant
            tree = self.reader(op.parent or op).tree(op, custom.parts[index], value)
            if isinstance(tree, Const):
                return part(
                    index, int(tree.value) if custom.kind == "menu" and type(tree.value) is float else tree.value
                )
            if custom.kind == "menu" and isinstance(tree, Token) and tuple(custom.options) != tree.options:
                return for_each_case(tree, lambda word: custom.options.index(custom.constant(0, word)))
            return fn.trunc(numeric(tree)) if custom.kind == "int" else numeric(tree) if custom.is_numeric else tree

        body, name = self.scopes.bodies[op], custom.exposed_name
        default = whole([part(index, value) for index, value in enumerate(custom.defaults)])
        declared = custom.declaration()
        body.exposed[name] = {"type": declared.pop("type"), "default": default, **declared}
        value = whole([part(index, value) for index, value in enumerate(custom.values)])
        if not op.parent:
            body.exposed[name]["default"] = value
        elif value != default:
            body.params[name] = value


class Reader:
    """Reads for the nodes of one component."""

    rate = FPS

    def __init__(self, values: Values, scope: Op) -> None:
        self.values, self.scope = values, scope
        self._known: dict[tuple[Op, str], Any] = {}
        self._pending: set[tuple[Op, str]] = set()

    def par(self, op: Op, name: str) -> Any:
        """A parameter as a tree, or as the operator that it names. A built-in one is written out in full."""
        if (op, name) not in self._known:
            if (op, name) in self._pending:
                raise GraphError(f"'{name}' depends on itself")
            self._pending.add((op, name))
            try:
                is_custom = name in op.custom_parts
                self._known[op, name] = (
                    self._custom(op, *op.custom_parts[name]) if is_custom else self._built_in(op, name)
                )
            finally:
                self._pending.discard((op, name))
        return self._known[op, name]

    def tree(self, op: Op, name: str, value: Python) -> Expr:
        if not isinstance(tree := self._translated(op, name, value), Expr):
            raise GraphError(f"parameter '{name}' is not a number or a word")
        return tree

    def _translated(self, op: Op, name: str, value: Python) -> Any:
        try:
            return Translator(op, self).translate(value.source)
        except (RecursionError, TypeError, IndexError, OverflowError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else "its values do not fit together"
            raise GraphError(f"parameter '{name}': {cause}") from None
        except Error as error:
            if not error.cause.startswith("parameter '"):
                error.cause = f"parameter '{name}': {error.cause}"
            raise

    def _built_in(self, op: Op, name: str) -> Any:
        default = default_of(op.type, name)
        value = op.pars.get(name, default)
        if value is None:
            missing = GraphError if op.parent or name.islower() else Outside
            raise missing(f"the parameter '{name}' of '{op.name}' is not in the file, and has no known default")
        if isinstance(value, Python):
            return self._translated(op, name, value)
        try:
            if isinstance(value if default is None else default, str):
                return Const(text_of(value))
            return Const(value if isinstance(value, str) and type(default) is not float else number(value))
        except Error as error:
            raise GraphError(f"parameter '{name}': {error.cause}") from None

    def _custom(self, op: Op, custom: Custom, index: int) -> Any:
        value = custom.values[index]
        if custom.kind in ("", "text") or not is_component(op):
            if isinstance(value, Python):
                found = self._translated(op, custom.name, value)
            else:
                found = as_expr(custom.constant(index, value))
            if custom.is_reference and isinstance(found, Const):
                if (path := text_of(found.value)) and not op.find(path):
                    raise Outside(f"'{custom.name}' names '{path}', which is not in this file")
                return op.find(path)
            if custom.kind == "text" and is_component(op):
                self.values.note(op, f"later changes to '{custom.name}', whose text is read once, on opening")
            return found
        if fault := self.values.expose(op, custom):
            raise GraphError(fault.cause)
        parts = (custom.exposed_name, *[("rgba" if custom.is_color else "xyzw")[index]] * (custom.size > 1))
        tree = self.values.scopes.exposed(op, parts, self.scope)
        if custom.kind == "menu":
            return Token(tree, tuple(custom.options)) if custom.options[1:] else Const(custom.options[0])
        low, high = custom.limits(index)
        if custom.size > 1 and (custom.is_color or len({custom.limits(i) for i in range(custom.size)}) > 1):
            tree = fn.max(tree, low) if math.isfinite(low) else tree  # An exposed vector has one pair of limits.
            tree = fn.min(tree, high) if math.isfinite(high) else tree
        return fn.trunc(tree) if custom.kind == "int" and custom.size > 1 else tree

    def output(self, op: Op, *parts: str) -> Expr:
        """An image's width, height or aspect, or a channel."""
        return self.values.scopes.node(op, parts, self.scope)

    def _content(self, dat: Op) -> Any:
        """What a DAT holds, following those that only pass another on."""
        seen = set()
        while dat.type in ("nullDAT", "inDAT", "outDAT", "selectDAT") or dat.family == "COMP":
            seen.add(dat)
            if not (source := dat.upstream) or source in seen:
                raise GraphError(f"the DAT '{dat.name}' has nothing wired to it")
            dat = source
        if dat.fault or dat.family != "DAT":
            raise GraphError(f"'{dat.name}' is not a DAT that can be read. {dat.fault}".strip())
        if dat.fields.get("dat_content") is not None and not any(dat.inputs):
            return dat.fields["dat_content"]
        if dat.type not in ("textDAT", "tableDAT", "fileinDAT") or any(dat.inputs):
            raise GraphError(f"the text of '{dat.name}' is worked out as TouchDesigner runs")
        if "file" not in dat.pars:
            return ""
        if not isinstance(file := self.par(dat, "file"), Const):
            raise GraphError(f"the file of '{dat.name}' is not a fixed name")
        return self.values.network.project.asset(text_of(file.value)).text if file.value else ""

    def text(self, dat: Op) -> str:
        content = self._content(dat)
        lines = content if isinstance(content, list) else [content]
        text = "\n".join("\t".join(map(text_of, line if isinstance(line, list) else [line])) for line in lines)
        self.values.characters += len(text)
        limits.TEXT_BYTES.check(self.values.characters)
        return text

    def table(self, op: Op) -> list[list[str]]:
        if op not in self.values.tables:
            self.values.tables[op] = self._rows(op)
        return self.values.tables[op]

    def _rows(self, op: Op) -> list[list[str]]:
        content = self._content(op)
        if isinstance(content, list) and all(isinstance(row, list) for row in content):
            return [list(map(text_of, row)) for row in content]
        text, is_csv = self.text(op), text_of(op.fields["parameters"].get("file")).lower().endswith(".csv")
        try:
            return [row for row in csv.reader(io.StringIO(text), delimiter="," if is_csv else "\t") if row]
        except csv.Error as error:
            raise GraphError(f"the table '{op.name}' cannot be read: {error}") from None
