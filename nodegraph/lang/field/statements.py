"""Checks statements, loops and functions, and prints them as GLSL."""

import math
from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from lark import Token

from ...errors import unknown
from .expressions import Expressions, Function, Usage
from .syntax import Tree, refuse
from .values import LANES, STORED_AS, Value, Variable, convert

RESERVED = {"true", "false", "int", "bool", *LANES}
EXACT_COUNTS = 1 << 24  # Float32 counts by ones up to here.


class Statements(Expressions):
    """A name made by plain assignment lasts to the end of its kernel or function; a typed one, of its block."""

    def __init__(self, predefined: dict[str, Variable]) -> None:
        super().__init__(predefined)
        self.variables: list[Variable] = []  # Of the kernel, or of the function being checked.
        self.definitions: list[str] = []
        self.names = 0
        self.gives: str | None = None  # The type of the function being checked.

    def statement(self, tree: Tree) -> str:
        if tree.data in ("param", "state", "input", "output", "function"):
            refuse(tree, f"{'an' if tree.data[0] in 'io' else 'a'} {tree.data} must be declared at the top level")
        self.usage.operations += 1
        return getattr(self, tree.data)(*tree.children)

    def fresh(self, name: str) -> str:
        """A GLSL name for a user's, which no keyword, length or run of underscores can spoil."""
        self.names += 1
        return f"v{self.names}x{name.replace('_', '')[:24]}"

    def type_named(self, name: Token, *more: str) -> str:
        if name not in (*STORED_AS, *more):
            refuse(name, unknown("type", name, [*STORED_AS, *more]))
        return str(name)

    def introduce(self, name: Token, declared: str, role: str = "local", *, lasting: bool = False) -> Variable:
        if name in RESERVED:
            refuse(name, f"'{name}' is a keyword")
        if name in self.scope.maps[0]:
            predefined = self.scope[name] is self.predefined.get(name)
            refuse(name, f"'{name}' is {'predefined; choose another name' if predefined else 'already declared'}")
        variable = self.scope.maps[self.outermost if lasting else 0][name] = Variable(self.fresh(name), declared, role)
        self.variables.append(variable)
        self.usage.writes.add(variable)
        return variable

    @property
    def outermost(self) -> int:
        """The scope of the kernel's own names, or of the function's."""
        return -1 if self.gives is None else -2

    @contextmanager
    def inner_scope(self) -> Iterator[None]:
        self.scope = self.scope.new_child()
        yield
        self.scope = self.scope.parents

    @contextmanager
    def measured(self) -> Iterator[Usage]:
        outer, self.usage = self.usage, Usage()
        yield self.usage
        self.usage = outer

    def block(self, *trees: Tree) -> str:
        with self.inner_scope():
            return "\n".join(["{", *map(self.statement, trees), "}"])

    def declare(self, type: Token, *locals: Tree, role: str = "local") -> str:
        declared, lines = self.type_named(type), []
        for name, tree in (local.children for local in locals):
            if tree is None and role != "local":
                refuse(name, f"the constant '{name}' needs a value")
            zero = Value(f"{STORED_AS[declared]}(0.0)", STORED_AS[declared])
            value = convert(name, f"'{name}'", zero if tree is None else self.value(tree), declared)
            variable = self.introduce(name, declared, role)
            variable.known = None if role == "local" else value.known
            lines.append(self.initialise(variable, value))
        return "\n".join(lines)

    def initialise(self, variable: Variable, value: Value) -> str:
        # Inside braces this may never run, and leave a variable that is still in use at zero.
        variable.marks = value.marks if len(self.scope.maps) == 1 else ()
        return f"{variable.code} = {value.code};"

    def constants(self, keyword: Token, type: Token, *locals: Tree) -> str:
        return self.declare(type, *locals, role="a constant")

    def assign(self, target: Tree, sign: Token, tree: Tree) -> str:
        return self.store(target, sign, self.value(tree))

    def increment(self, target: Tree, signs: Token) -> str:
        return self.store(target, signs.update(value=signs[0] + "="), Value.of(1))

    def store(self, target: Tree, sign: Token, value: Value) -> str:
        if sign != "=":
            self.writable(target)
            value = self.combine(self.value(target), sign.update(value=sign[0]), value)
        elif target.data == "name" and not any(target.children[0] in names for names in self.own_scopes):
            return self.initialise(self.introduce(target.children[0], value.type, lasting=True), value)
        code, declared = self.writable(target)
        what = f"'{target.children[0]}'" if target.data == "name" else f"'.{target.children[1]}'"
        return f"{code} = {convert(sign, what, value, declared).code};"

    @property
    def own_scopes(self) -> list:
        return self.scope.maps if self.gives is None else self.scope.maps[:-1]

    def bare(self, tree: Tree) -> str:
        match tree:
            case Tree("prefix", [first, Tree("prefix", [second, target])]) if first == second != "!":
                return self.increment(target, first)
            case Tree("call", [name, arguments]) if self.is_procedure(name):
                return f"{self.invoke(name, arguments.children).code};"
        self.value(tree)
        refuse(tree, "this value goes nowhere; assign it to something")

    def is_procedure(self, name: Token) -> bool:
        return any(each.gives == "void" or each.changes for each in self.own_functions.get(name, ()))

    def branch(self, condition: Tree, then: Tree, otherwise: Tree | None = None) -> str:
        code = f"if {self.truth(condition)} {self.block(then)}"
        return code if otherwise is None else f"{code} else {self.block(otherwise)}"

    def while_loop(self, condition: Tree, body: Tree) -> str:
        return self.loop(None, condition, None, body)

    def loop(self, start: Tree | None, condition: Tree | None, step: Tree | None, body: Tree) -> str:
        with self.inner_scope():
            opening = "" if start is None else self.statement(start)
            with self.measured() as usage, self.looping():
                test = "true" if condition is None else self.truth(condition)
                code = self.block(body)
                written = set(usage.writes)
                stepping = "" if step is None else self.statement(step).replace(";\n", ", ").removesuffix(";")
            self.count(usage, self.rounds_of(start, condition, step, written))
        return f"{opening}\nfor (; {test} && another_round(); {stepping}) {code}"

    def repeat(self, count: Tree, body: Tree) -> str:
        (rounds, *more) = self.value(count).known or (0,)
        if more or rounds not in range(1, 65):
            refuse(count, "map() takes a whole number from 1 to 64; for anything else use a for loop")
        with self.inner_scope(), self.measured() as usage, self.looping():
            index = self.introduce(Token("NAME", "map_index"), "int", "the count of a map").code
            code = self.block(body)
        self.count(usage, rounds)
        return f"for ({index} = 0.0; {index} < {rounds} && another_round(); {index} += 1.0) {code}"

    @contextmanager
    def looping(self) -> Iterator[None]:
        self.loops += 1
        yield
        self.loops -= 1

    def count(self, usage: Usage, rounds: float) -> None:
        self.usage.include(replace(usage, rounds=max(rounds, 1) * (usage.rounds + 1)))

    def rounds_of(self, start: Tree | None, test: Tree | None, step: Tree | None, written: set[Variable]) -> float:
        """How often a loop that counts up between two constants goes round; infinite for any other."""
        match start:
            case Tree("assign", [Tree("name", [name]), "=", first]) | Tree("declare", [_, Tree(_, [name, first])]):
                pass
            case _:
                return math.inf
        counter = Tree("name", [name])
        match step:
            case Tree("assign", [target, "+=", stride]) if target == counter:
                pass
            case Tree("increment", [target, "++"]) if target == counter:
                stride = Tree("number", [Token("NUMBER", "1")])
            case _:
                return math.inf
        match test:
            case Tree("compare", [target, "<" | "<=" as sign, last]) if first is not None and target == counter:
                with self.measured():
                    numbers = [lane for tree in (first, last, stride) for lane in self.value(tree).known or ()]
                if len(numbers) == 3 and self.scope[name] not in written and self.scope[name].declared != "bool":
                    low, high, by = numbers
                    if by >= 1 and max(abs(low), abs(high)) < EXACT_COUNTS:
                        return math.ceil((high - low) / int(by)) + (sign == "<=")
        return math.inf

    def jump(self, keyword: Token, tree: Tree | None = None) -> str:
        if keyword != "return":
            if not self.loops:
                refuse(keyword, f"'{keyword}' is outside any loop")
            return f"{keyword};"
        if self.gives is None:
            refuse(keyword, "'return' is outside any function")
        if (tree is None) != (self.gives == "void"):
            refuse(keyword, f"this function must return {'nothing' if tree else f'a {self.gives}'}")
        if tree is None:
            return "return;"
        return f"return {convert(keyword, 'the result', self.value(tree), self.gives).code};"

    def function(self, type: Token, name: Token, formals: Tree, body: Tree) -> str:
        """A function may read the kernel's variables but not change them, and is unknown to itself."""
        if name in RESERVED:
            refuse(name, f"'{name}' is a keyword")
        outer, variables, self.variables = self.scope, self.variables, []
        self.has_functions = True
        self.gives = gives = self.type_named(type, "void")
        outside = {
            key: replace(each, role="outside this function") if each.role in ("local", "cell") else each
            for key, each in outer.items()
        }
        self.scope = ChainMap({}, outside)
        with self.measured() as usage:
            arguments = [self.formal(formal) for formal in formals.children]
            lines = [self.statement(tree) for tree in body.children]
        if gives != "void":
            if not any(jump.children[0] == "return" for jump in body.find_data("jump")):
                refuse(name, f"'{name}' never returns its {gives}")
            lines.append(f"return {STORED_AS[gives]}(0.0);")
        reads = {outer[key] for key, each in outside.items() if each in usage.reads}
        reads |= usage.reads - {*self.variables, *outside.values()}
        takes = tuple(variable.declared for variable, _ in arguments)
        if any(each.takes == takes for each in self.own_functions.get(name, ())):
            refuse(name, f"'{name}' is already declared")
        changes = tuple(index for index, (_, changed) in enumerate(arguments) if changed)
        made = Function(self.fresh(name), takes, gives, replace(usage, reads=reads, writes=set()), changes)
        self.own_functions.setdefault(name, []).append(made)
        header = ", ".join(f"{'inout ' * changed}{each.type} {each.code}" for each, changed in arguments)
        zeros = [f"{each.type} {each.code} = {each.type}(0.0);" for each in self.variables[len(arguments) :]]
        self.definitions.append(
            "\n".join([f"{STORED_AS.get(gives, gives)} {made.code}({header}) {{", *zeros, *lines, "}"])
        )
        self.scope, self.variables, self.gives = outer, variables, None
        return ""

    def formal(self, tree: Tree) -> tuple[Variable, bool]:
        *words, name = tree.children
        qualifiers = [str(word) for word in words[:-1] if word != "const"]
        if not words or qualifiers not in ([], ["in"], ["out"], ["inout"]):
            refuse(tree, "an argument is a type and a name, as in 'vec2 p'")
        return self.introduce(name, self.type_named(words[-1])), qualifiers in (["out"], ["inout"])
