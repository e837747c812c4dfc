"""`Site`: all that a converter sees of one operator, and the nodes that it makes of it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from ...errors import Error, GraphError
from ...graph.operators import find_operator
from ...graph.params import Param
from ...lang.expr import Const, Expr, as_expr
from .network import Op
from .reading import Values
from .table import KINDS, default_of, generic
from .trees import for_each_case, is_word, numeric, plain, simplified
from .values import is_live, number, text_of

Table = dict[str, Any]


class Site:
    """`td["size"]` is a parameter as a tree."""

    def __init__(self, op: Op, values: Values, scope: Op | None = None) -> None:
        self.op, self.values, self.scope = op, values, scope or op.parent or op
        self.reader = values.reader(self.scope)
        self.nodes: dict[str, Table] = {}

    def convert(self, name: str) -> dict[str, Table]:
        """Its nodes, of which the last has this name."""
        self._check()
        KINDS[self.op.type].convert(self)
        self.finish()
        return {name if own == self.last_name else own: node for own, node in self.nodes.items()}

    def finish(self) -> None:
        """Do what the operator's whole family does."""

    def _check(self) -> None:
        """Refuse an operator that has a parameter set which its converter does not know."""
        kind = KINDS[self.op.type]
        for name, value in self.op.pars.items():
            if name in kind.defaults or generic(name) in kind.defaults or kind.idle.match(name):
                continue
            usual = default_of(self.op.type, name)
            if usual is None or is_live(value) or not _same(value, usual):
                raise GraphError(f"parameter '{name}' is set, and has no equal here")

    # Its parameters

    def _tree(self, name: str) -> Expr:
        if not isinstance(tree := self.reader.par(self.op, name), Expr):
            raise GraphError(f"parameter '{name}' is not a number or a word")
        return tree

    def __getitem__(self, name: str) -> Expr:
        tree = self._tree(name)
        try:
            return numeric(tree)
        except Error as error:
            raise GraphError(f"parameter '{name}': {error.cause}") from None

    def vector(self, base: str, suffixes: Sequence[str]) -> list[Expr]:
        return [self[base + suffix] for suffix in suffixes]

    def is_set(self, *names: str) -> bool:
        """Whether any of these may differ from its default."""
        stated = ((self.op.pars[name], default_of(self.op.type, name)) for name in names if name in self.op.pars)
        return any(is_live(value) or not _same(value, usual) for value, usual in stated)

    def fixed(self, name: str) -> Any:
        """A value that decides which nodes are made."""
        if not isinstance(tree := self._tree(name), Const):
            raise GraphError(f"parameter '{name}' decides what is built here, so it cannot follow an expression")
        return tree.value

    def word(self, name: str, known: Any = None) -> str:
        value = self.fixed(name)
        word = text_of(bool(value) if default_of(self.op.type, name) is False and not isinstance(value, str) else value)
        if known is not None and word not in known:
            raise _no_equal(name, word)
        return word

    def fixed_number(self, name: str) -> float:
        value = self.fixed(name)
        try:
            return number(value)
        except Error as error:
            raise GraphError(f"parameter '{name}': {error.cause}") from None

    def on(self, name: str) -> bool:
        return bool(self.fixed_number(name))

    def choice(self, name: str, meanings: Mapping[str, Any]) -> Any:
        """What a menu's token means to us. It may follow an exposed menu."""
        tree = self._tree(name)
        if isinstance(tree, Const):
            return meanings[self.word(name, meanings)]
        if not is_word(tree):
            raise GraphError(f"parameter '{name}' is a menu that follows a number, and its order is not known here")

        def meaning(word: Any) -> Any:
            if word not in meanings:
                raise _no_equal(name, word)
            return meanings[word]

        return for_each_case(tree, meaning)

    def blocks(self, sequence: str, key: str = "name") -> Iterator[tuple[str, str]]:
        """Each block of a sequence that has a name: what its parameters begin with, and that name."""
        found = [name.removesuffix(key) for name in self.op.pars if generic(name) == f"{sequence}#{key}"]
        for block in sorted(found, key=lambda block: (len(block), block)):
            if name := self.word(block + key).strip():
                yield block, name

    def note(self, what: str) -> None:
        """List something that is left out, though the rest is carried over."""
        self.values.note(self.op, what)

    def preroll(self, seconds: float) -> None:
        """Run its component's state for so long before the first frame."""
        body = self.values.scopes.bodies[self.scope]
        body.warmup = max(body.warmup, round(seconds * 60))

    # Other operators

    def targets(self, name: str, *types: str) -> list[Op]:
        """The operators whose type ends in one of `types` that a parameter's paths and patterns name."""
        found = self.reader.par(self.op, name)
        if not isinstance(found, Expr):
            return [op for op in (found if isinstance(found, list) else [found]) if isinstance(op, Op)]
        ops: dict[Op, None] = {}
        for pattern in self.word(name).split():
            matched = [op for op in self.op.matching(pattern.removeprefix("^")) if op.type.endswith(types)]
            if pattern.startswith("^"):
                ops = {op: None for op in ops if op not in matched}
            elif matched or any(mark in pattern for mark in "*?["):
                ops |= dict.fromkeys(matched)
            else:
                raise GraphError(f"parameter '{name}' names '{pattern}', and the file has no such {types[0]}")
        return list(ops)

    def target(self, name: str, *types: str) -> Op | None:
        return next(iter(self.targets(name, *types)), None)

    def text(self, name: str) -> str:
        return self.reader.text(dat) if (dat := self.target(name, "DAT")) else ""

    def wire(self, source: Op | None) -> str:
        if source and source.parent is None:
            raise GraphError("it reads the whole network, from inside")
        return self.values.scopes.wire(source, self.scope) if source and source.family != "DAT" else ""

    @cached_property
    def sources(self) -> list[Op | None]:
        found = [self.op.find(path) if path else None for path in self.op.inputs]
        if lost := next((path for path, op in zip(self.op.inputs, found, strict=True) if path and not op), None):
            raise GraphError(f"its input '{lost}' is not in the file")
        return found

    @cached_property
    def inputs(self) -> list[str]:
        return [self.wire(source) for source in self.sources]

    def input(self, index: int = 0) -> str:
        return next(iter(self.inputs[index:]), "")

    def side(self, name: str, of: Op | None = None) -> Expr:
        """The width, height or aspect of its own picture, or of another's."""
        return self.reader.output(of or self.op, name)

    # Its nodes

    plain = staticmethod(plain)

    @property
    def last_name(self) -> str:
        return next(reversed(self.nodes))

    @property
    def last(self) -> Table:
        return self.nodes[self.last_name]

    def add(self, op: str, inputs: Any = (), keys: Table | None = None, /, **params: Any) -> str:
        """Make a node, and give its name. Parameters at our defaults are left out; others are held to our limits."""
        known = find_operator(op).interface.by_name if "code" not in (keys or {}) else {}
        table: Table = {"op": op}
        wires = {port: wire for port, wire in inputs.items() if wire} if isinstance(inputs, dict) else list(inputs)
        while isinstance(wires, list) and wires and not wires[-1]:
            wires.pop()
        if wires:
            table["inputs"] = wires
        table |= {key: value for key, value in plain(keys or {}).items() if value is not None}
        settled = {name: _settled(known.get(name), plain(value)) for name, value in params.items()}
        if stated := {name: value for name, value in settled.items() if value is not None}:
            table["params"] = stated
        name = self.values.scopes.fresh(f"{self.op.name}_{op.rpartition('.')[2]}")
        self.nodes[name] = table
        return name


def is_constant(tree: Any, value: float) -> bool:
    return simplified(as_expr(tree)) == Const(float(value))


def _settled(param: Param | None, value: Any) -> Any:
    if param is None or not param.width or param.type == "menu":
        return None if param and value == param.default else value

    def held(part: Any) -> Any:
        if isinstance(part, str):
            return part
        if param.type in ("bool", "pulse"):
            return bool(part)
        part = int(part) if param.type == "int" else part
        part = part if param.min is None else max(part, param.min)
        return part if param.max is None else min(part, param.max)

    value = [held(part) for part in value] if isinstance(value, list) else held(value)
    return None if param.coerce(value) == param.coerce(param.default) else value


def _same(value: Any, usual: Any) -> bool:
    try:
        return text_of(value) == usual if isinstance(usual, str) else abs(number(value) - usual) < 1e-9
    except Error:
        return False


def _no_equal(name: str, word: str) -> GraphError:
    return GraphError(f"parameter '{name}' is '{word}', which has no equal here")
