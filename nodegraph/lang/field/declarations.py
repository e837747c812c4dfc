"""The top level of a kernel: parameters, state cells, inputs and outputs, among its statements."""

import re
from functools import lru_cache

from lark import Token

from ...errors import unknown
from . import grid
from .expressions import Function, Usage
from .kernel import Cell, Kernel, Parameter, Pin
from .statements import Statements
from .syntax import Tree, parse, refuse, refuse_other_domain
from .values import LANES, VECTORS, Value, Variable, convert

PER_PIXEL = {"uv": "vec2", "xy": "vec2", "col": "vec3", "alpha": "float"}
PER_FRAME = {"res": "vec2", "aspect": "float", "t": "float", "dt": "float", "frame": "float", "age": "float"}
BOUNDARIES = ("clamp", "wrap", "border")
TYPES = ("int", "bool", *LANES)
MOST_PINS = 16
MOST_TEXTURES = 16


@lru_cache(maxsize=256)
def compile_kernel(text: str) -> Kernel:
    """Raises `ShaderError` with the user's line and column. Whatever passes, the driver accepts."""
    return Declarations(text).kernel


class Declarations(Statements):
    def __init__(self, text: str) -> None:
        predefined = {
            name: Variable(
                f"field_{name}", type, "local" if name in ("col", "alpha") else "predefined", name in PER_PIXEL
            )
            for name, type in (PER_PIXEL | PER_FRAME).items()
        }
        for name, marks in grid.PREDEFINED.items():
            predefined[name].marks = marks
        super().__init__(predefined)
        self.lines = text.split("\n")
        self.kernel = kernel = Kernel(predefined, variables=self.variables)
        kernel.body = "\n".join(filter(None, map(self.top_level, parse(text).children)))
        kernel.functions = "\n".join(self.definitions)
        kernel.reads, kernel.rounds = self.usage.reads, self.usage.rounds
        for page in kernel.pages:
            page.is_on_grid = self.marks_hold and self.off_grid.isdisjoint(f"{c.variable.code}_at" for c in page.cells)

    def top_level(self, tree: Tree) -> str:
        so_far, self.usage.operations = self.usage.operations, 0
        with self.measured() as usage:
            usage.operations = so_far
            match tree:
                case Tree("bare", [Tree("call", [name, _])]) if self.is_procedure(name):
                    code = self.statement(tree)
                case Tree("bare", [expression]):
                    code = f"field_col = {convert(tree, repr('col'), self.value(expression), 'vec3').code};"
                case _:
                    code = getattr(self, tree.data)(*tree.children)
        # Whatever a statement writes may depend on whatever it reads.
        if any(variable.per_pixel for variable in usage.reads):
            for variable in usage.writes:
                variable.per_pixel = True
        self.usage.include(usage)
        return code

    def choice(self, name: Token, kind: str, choices: tuple[str, ...]) -> str:
        if name not in choices:
            refuse(name, unknown(kind, name, choices))
        return str(name)

    def constant(self, tree: Tree, what: str, declared: str | None) -> tuple[float, ...]:
        value = self.value(tree)
        if not value.known:
            refuse(tree, f"{what} must be written in plain numbers")
        return (convert(tree, what, value, declared) if declared else value).known or ()

    def param(self, type: Token, name: Token, default_tree: Tree, bounds: Tree | None) -> str:
        kind = self.choice(type, "parameter type", (*TYPES, "color"))
        default = self.constant(default_tree, "the default", None if kind == "color" else kind)
        if kind == "color" and len(default) < 3:
            refuse(default_tree, "a color is a vec3, or a vec4 with alpha")
        slider = None
        if bounds is not None:
            slider = tuple(self.constant(end, "an end of the range", "float")[0] for end in bounds.children)
            if slider[0] > slider[1]:
                refuse(bounds, "the range must run from low to high")
        elif kind in ("float", "int"):
            refuse(name, f"'{name}' needs a range after its default, as in [0, 1]")
        variable = self.introduce(name, VECTORS[len(default)], "a parameter")
        self.variables.remove(variable)
        uniform = variable.code
        variable.code += ".rgb" * (kind == "color" and len(default) == 3)
        comment = re.search(r"(?:#|//)\s*(.*\S)", self.lines[(name.line or 1) - 1])
        ends = (slider[0], slider[1]) if slider else None
        self.kernel.parameters.append(Parameter(str(name), kind, default, ends, comment[1] if comment else "", uniform))
        return ""

    def state(self, type: Token, name: Token, initial_tree: Tree, boundary: Token | None) -> str:
        initial = self.constant(initial_tree, "the initial value", self.choice(type, "cell type", TYPES))
        variable = self.readable_anywhere(name, str(type), "cell")
        mode = self.choice(boundary, "boundary mode", BOUNDARIES) if boundary else "clamp"
        self.kernel.keep(Cell(str(name), initial, mode, variable))
        self.count_textures(name)
        return ""

    def count_textures(self, name: Token) -> None:
        if max(len(self.kernel.images), 1) + len(self.kernel.pages) > MOST_TEXTURES:
            refuse(
                name, f"this is past the limit of {MOST_TEXTURES} textures: one an image, and one for 4 lanes of state"
            )

    def readable_anywhere(self, name: Token, declared: str, role: str) -> Variable:
        variable = self.introduce(name, declared, role)
        variable.per_pixel = True
        reader = Function(f"{variable.code}_at", ("vec2",), declared, Usage(reads={variable}, operations=10))
        self.own_functions[name] = [reader]
        return variable

    def pin(self, domain: Token, type: Token, name: Token) -> tuple[bool, str]:
        """Whether it is one value a frame, and its type in the kernel."""
        if domain in ("element", "sample", "graph"):
            refuse_other_domain(domain, f"the {domain} domain")
        per_frame = self.choice(domain, "domain", ("pixel", "frame")) == "frame"
        self.choice(type, f"type of {domain} value", TYPES if per_frame else (*TYPES, "image"))
        if len(self.kernel.inputs) + len(self.kernel.outputs) == MOST_PINS:
            refuse(name, f"this is past the limit of {MOST_PINS} inputs and outputs")
        return per_frame, "vec4" if type == "image" else str(type)

    def input(self, domain: Token, type: Token, name: Token) -> str:
        per_frame, declared = self.pin(domain, type, name)
        variable = (self.introduce if per_frame else self.readable_anywhere)(name, declared, "an input")
        self.kernel.inputs.append(Pin(str(name), per_frame, type == "image", variable))
        self.count_textures(name)
        return ""

    def output(self, domain: Token, type: Token, name: Token, tree: Tree) -> str:
        per_frame, declared = self.pin(domain, type, name)
        if name == "out":
            refuse(name, "'out' is the port that carries col; choose another name")
        value = self.value(tree)
        if per_frame and any(variable.per_pixel for variable in self.usage.reads):
            refuse(tree, f"the frame output '{name}' cannot depend on values that differ from pixel to pixel")
        if type == "image" and value.type != "vec4":
            color = convert(tree, f"the colour of '{name}'", value, "vec3")
            value = Value(f"vec4({color.code}, 1.0)", "vec4")
        value = convert(tree, f"'{name}'", value, declared)
        variable = self.introduce(name, declared, "an output")
        self.kernel.outputs.append(Pin(str(name), per_frame, type == "image", variable))
        return f"{variable.code} = {value.code};"
