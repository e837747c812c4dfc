"""Checked values, the variables that hold them, and the width rule."""

from dataclasses import dataclass

from lark import Token

from . import grid
from .syntax import Tree, refuse

LANES = {"float": 1, "vec2": 2, "vec3": 3, "vec4": 4}
VECTORS = {lanes: name for name, lanes in LANES.items()}
MATRICES = {"mat2": 2, "mat3": 3}
# Whole numbers and truth values are floats too; their declared type only says how a value is stored into them.
STORED_AS = {"int": "float", "bool": "float"} | {name: name for name in (*LANES, *MATRICES)}


@dataclass(frozen=True)
class Value:
    """A GLSL expression that needs no further brackets. `known` has its lanes, if the text alone fixes them."""

    code: str
    type: str = "float"
    known: tuple[float, ...] | None = None
    proven: grid.Marks = ()

    @property
    def marks(self) -> grid.Marks:
        return grid.of_numbers(self.known) if self.known else self.proven or (None,) * LANES.get(self.type, 1)

    @classmethod
    def of(cls, *lanes: float) -> "Value":
        type = VECTORS[len(lanes)]
        numbers = ", ".join(repr(float(lane)) for lane in lanes)
        return cls(
            f"{type}({numbers})" if len(lanes) > 1 else f"({numbers})" if "-" in numbers else numbers, type, lanes
        )

    def stretched(self, type: str) -> "Value":
        if type == self.type:
            return self
        return Value(f"{type}({self.code})", type, self.known and self.known * LANES[type])


@dataclass(eq=False)
class Variable:
    """`role` is "local" or "cell" if it can be written, and otherwise says what it is, for the complaint."""

    code: str
    declared: str
    role: str = "local"
    per_pixel: bool = False
    known: tuple[float, ...] | None = None
    marks: grid.Marks = ()

    @property
    def type(self) -> str:
        return STORED_AS[self.declared]


def common_type(where: Tree | Token, what: str, values: list[Value]) -> str:
    """The width rule: scalars stretch, and vectors must agree."""
    types = sorted({value.type for value in values} - {"float"})
    if any(type in MATRICES for type in types):
        refuse(where, f"{what} does not take a matrix")
    if len(types) > 1:
        refuse(where, f"{what} cannot combine a {types[0]} with a {types[1]}")
    return types[0] if types else "float"


def scalar(where: Tree | Token, what: str, value: Value) -> str:
    if value.type != "float":
        refuse(where, f"{what} takes a single number, not a {value.type}")
    return value.code


def fits(value: Value, declared: str) -> bool:
    return value.type == STORED_AS[declared] or (value.type == "float" and declared in LANES)


def convert(where: Tree | Token, what: str, value: Value, declared: str) -> Value:
    """The value as a variable of the declared type would hold it."""
    if not fits(value, declared):
        refuse(where, f"{what} is a {declared}, and cannot take a {value.type}")
    return held_as(value, declared)


def held_as(value: Value, declared: str) -> Value:
    if declared == "int":
        return Value.of(int(value.known[0])) if value.known else Value(f"trunc({value.code})")
    if declared == "bool":
        return Value.of(value.known[0] != 0) if value.known else Value(f"float({value.code} != 0.0)")
    return value.stretched(declared)


def construct(where: Token, type: str, arguments: list[Value]) -> Value:
    if type in ("float", "int", "bool"):
        if len(arguments) != 1 or arguments[0].type != "float":
            refuse(where, f"{type}() takes one number")
        return convert(where, f"{type}()", arguments[0], type)
    common_type(where, f"{type}()", [value for value in arguments if value.type in MATRICES])
    wanted = LANES.get(type) or MATRICES[type] ** 2
    given = sum(LANES[value.type] for value in arguments)
    if given not in (1, wanted):
        refuse(where, f"{type}() takes one number or {wanted} lanes in all, not {given}")
    if type in LANES and all(value.known for value in arguments):
        return Value.of(*[lane for value in arguments for lane in value.known or ()] * (wanted // given))
    marks = tuple(mark for value in arguments for mark in value.marks) * (wanted // given) if type in LANES else ()
    return Value(f"{type}({', '.join(value.code for value in arguments)})", type, proven=marks)
