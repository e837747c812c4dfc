"""Checks expressions and prints them as GLSL, keeping account of the names that they use and of what they cost."""

import math
import operator
from collections import ChainMap
from dataclasses import dataclass, field

from lark import Token

from ...errors import unknown
from . import functions, grid
from .functions import Signature
from .syntax import Tree, refuse, refuse_other_domain
from .values import LANES, MATRICES, STORED_AS, VECTORS, Value, Variable, common_type, construct, convert, fits, scalar

LARGEST = 3.4e38
OPERATIONS = 100_000
CONSTANTS = {"pi": math.pi, "tau": math.tau, "true": 1.0, "false": 0.0}
FOLDED = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


@dataclass
class Usage:
    """What a stretch of code does, with every function that it calls written out, as the driver will."""

    reads: set[Variable] = field(default_factory=set)
    writes: set[Variable] = field(default_factory=set)
    operations: int = 0
    rounds: float = 0  # Of all its loops, at most; infinite if that cannot be told from the text.

    def include(self, other: "Usage") -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        self.operations += other.operations
        self.rounds += other.rounds


@dataclass(frozen=True)
class Function(Signature):
    """A user's function, or the reader of an image or a cell. `changes` numbers its `out` arguments."""

    usage: Usage
    changes: tuple[int, ...] = ()


class Expressions:
    def __init__(self, predefined: dict[str, Variable]) -> None:
        self.predefined = predefined
        self.scope = ChainMap(dict(predefined))
        self.own_functions: dict[str, list[Function]] = {}
        self.usage = Usage()
        self.off_grid: set[str] = set()  # The functions that are called at anything but a pixel's centre.
        self.marks_hold = True
        self.loops = 0
        self.has_functions = False

    def value(self, tree: Tree) -> Value:
        self.usage.operations += 1
        return getattr(self, tree.data)(*tree.children)

    def truth(self, tree: Tree, what: str = "a condition") -> str:
        """The expression as a GLSL bool."""
        if tree.data == "compare":
            left, sign, right = tree.children
            return f"({self.comparand(left, sign)} {sign} {self.comparand(right, sign)})"
        return f"({scalar(tree, what, self.value(tree))} != 0.0)"

    def comparand(self, tree: Tree, sign: Token) -> str:
        return scalar(sign, f"'{sign}'", self.value(tree))

    def variable(self, name: Token) -> Variable:
        if name not in self.scope:
            hint = unknown("name", name, [*self.scope, *CONSTANTS]).split(";")
            refuse(name, ";".join(hint) if "did you mean" in hint[-1] else f"{hint[0]}; give it a value first")
        return self.scope[name]

    def writable(self, target: Tree) -> tuple[str, str]:
        """The GLSL and the declared type of a variable, or lanes of one, that is about to be written."""
        base, letters = target.children if target.data == "swizzle" else (target, None)
        if base.data != "name":
            refuse(target, "only a variable, or lanes of one, can be assigned to")
        variable = self.variable(name := base.children[0])
        if variable.role not in ("local", "cell"):
            refuse(name, f"'{name}' is {variable.role}, and cannot be changed")
        self.usage.writes.add(variable)
        # Code that has already leant on its marks may run again, if it is in this loop or in a function.
        if any(variable.marks) and (self.loops or self.has_functions):
            self.marks_hold = False
        variable.marks = ()
        if letters is None:
            return variable.code, variable.declared
        if len(set(letters)) < len(letters):
            refuse(letters, f"'.{letters}' names a lane twice, so it cannot be assigned to")
        lanes = self.swizzle(base, letters)
        return lanes.code, lanes.type

    def number(self, digits: Token) -> Value:
        if float(digits) > LARGEST:
            refuse(digits, "this number is too large for 32 bits")
        return Value.of(float(digits))

    def name(self, name: Token) -> Value:
        if name in CONSTANTS and name not in self.scope:
            return Value.of(CONSTANTS[name])
        variable = self.variable(name)
        self.usage.reads.add(variable)
        marks = (grid.WHOLE,) if variable.declared == "int" else variable.marks
        return Value.of(*variable.known) if variable.known else Value(variable.code, variable.type, proven=marks)

    def swizzle(self, tree: Tree, letters: Token) -> Value:
        value = self.value(tree)
        if value.type not in ("vec2", "vec3", "vec4"):
            refuse(letters, f"a {value.type} has no '.{letters}'")
        alphabet = next((alphabet for alphabet in ("xyzw", "rgba") if set(letters) <= set(alphabet)), None)
        if alphabet is None or len(letters) > 4:
            refuse(letters, f"'.{letters}' must be one to four letters, all from xyzw or all from rgba")
        if max(map(alphabet.index, letters)) >= LANES[value.type]:
            refuse(letters, f"a {value.type} has no '.{letters}'")
        marks = tuple(value.marks[alphabet.index(letter)] for letter in letters)
        return Value(f"{value.code}.{letters}", VECTORS[len(letters)], proven=marks)

    def method(self, tree: Tree, name: Token, arguments: Tree) -> Value:
        if name == "at" or tree.children == ["reduce"]:
            refuse_other_domain(name, "'.at()'" if name == "at" else f"'reduce.{name}'")
        refuse(name, f"values have no methods; write {name}(value)")

    def prefix(self, sign: Token, tree: Tree) -> Value:
        if sign == "!":
            return Value(f"float(!{self.truth(tree, repr('!'))})")
        value = self.value(tree)
        if sign == "+":
            return value
        if value.known:
            return Value.of(*(-lane for lane in value.known))
        return Value(f"(-{value.code})", value.type, proven=grid.combined("-", Value.of(0).marks, value.marks))

    def compare(self, *children: Tree) -> Value:
        return Value(f"float{self.truth(Tree('compare', list(children)))}")

    def logic(self, left: Tree, sign: Token, right: Tree) -> Value:
        return Value(f"float({self.truth(left, repr(str(sign)))} {sign} {self.truth(right, repr(str(sign)))})")

    def select(self, condition: Tree, *sides: Tree) -> Value:
        test, values = self.truth(condition), [self.value(side) for side in sides]
        type = common_type(condition, "a choice", values)
        return Value(f"({test} ? {values[0].stretched(type).code} : {values[1].stretched(type).code})", type)

    def arithmetic(self, left: Tree, sign: Token, right: Tree) -> Value:
        return self.combine(self.value(left), sign, self.value(right))

    def combine(self, a: Value, sign: Token, b: Value) -> Value:
        if sign in "%^":
            return functions.lane_wise(sign, "mod" if sign == "%" else "pow", [a, b])
        if a.type == b.type == "float" and a.known and b.known and (b.known[0] or sign != "/"):
            folded = FOLDED[sign](a.known[0], b.known[0])
            if abs(folded) <= LARGEST:
                return Value.of(folded)
        code = f"({a.code} {sign} {b.code})"
        if matrix := next((value.type for value in (a, b) if value.type in MATRICES), None):
            other, vector = b.type if a.type == matrix else a.type, VECTORS[MATRICES[matrix]]
            if other not in (matrix, "float") and (sign, other) != ("*", vector):
                refuse(sign, f"'{sign}' cannot combine a {a.type} with a {b.type}")
            return Value(code, vector if other == vector else matrix)
        return Value(code, common_type(sign, f"'{sign}'", [a, b]), proven=grid.combined(sign, a.marks, b.marks))

    def call(self, name: Token, arguments: Tree) -> Value:
        value = self.invoke(name, arguments.children)
        if value.type == "void":
            refuse(name, f"'{name}' gives no value")
        return value

    def invoke(self, name: Token, trees: list[Tree]) -> Value:
        if name in ("resample", "downsample") and name not in self.own_functions:
            refuse_other_domain(name, f"'{name}'")
        values = [self.value(tree) for tree in trees]
        if signatures := self.own_functions.get(name) or functions.TYPED.get(name):
            return self.apply(name, list(signatures), trees, values)
        if name in STORED_AS:
            return construct(name, name, values)
        if name in functions.OF_TIME:
            self.usage.reads.add(time := self.predefined["t"])
            return functions.of_time(name, Value(time.code), values)
        if name in functions.NAMES:
            return functions.lane_wise(name, name, values)
        if name in self.scope:
            refuse(name, f"'{name}' cannot be read at a position; only images and state cells can")
        refuse(name, unknown("function", name, [*self.own_functions, *functions.NAMES, *STORED_AS]))

    def apply(self, name: Token, signatures: list[Signature], trees: list[Tree], values: list[Value]) -> Value:
        types = [value.type for value in values]
        possible = [
            each for each in signatures if len(each.takes) == len(values) and all(map(fits, values, each.takes))
        ]
        exact = [each for each in possible if [STORED_AS[type] for type in each.takes] == types]
        if not possible:
            wanted = " or ".join(f"({', '.join(each.takes)})" for each in signatures)
            refuse(name, f"'{name}' takes {wanted}, not ({', '.join(types)})")
        chosen = (exact or possible)[0]
        codes = [convert(name, "", value, type).code for value, type in zip(values, chosen.takes, strict=True)]
        if [value.marks for value in values] != [grid.PREDEFINED["uv"]]:
            self.off_grid.add(chosen.code)
        if isinstance(chosen, Function):
            self.usage.include(chosen.usage)
            if self.usage.operations > OPERATIONS:
                refuse(name, f"with every call written out, this is past the limit of {OPERATIONS:,} operations")
            for index in chosen.changes:
                codes[index], declared = self.writable(trees[index])
                if declared != chosen.takes[index]:
                    refuse(trees[index], f"'{name}' changes this argument, so it must be a {chosen.takes[index]}")
        return Value(f"{chosen.code}({', '.join(codes)})", STORED_AS.get(chosen.gives, "void"))
