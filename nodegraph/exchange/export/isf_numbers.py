"""A program's numbers as GLSL. Those with memory live in a persistent row of pixels, which one pass steps."""

import re
from typing import Any

from ...cook.stages import Image, Number, Select, Slot, Stage, pick_number
from ...errors import Error
from ...lang.expr import PRELUDES, Apply, Const, Expr, leaves, spell
from .isf_inputs import Inputs
from .program import Program

STATE = "ng_state"
_EQUATIONS = ("+", "-", "*", "/", "floor", "min", "max")  # What every host can work out in a pass's size.


class Numbers:
    """A slot's pixel holds its value on this frame, its next value, and whether it has run by the next and by this."""

    def __init__(self, program: Program, inputs: Inputs, demand: dict[Stage, Expr]) -> None:
        self.program, self.inputs, self.demand = program, inputs, demand
        stages = (stage for stage in program.plan.order if stage in program.dag and not program.is_baked(stage))
        found = (output for stage in stages for output in stage.outputs if isinstance(output, Number))
        self.names: dict[Any, str] = {n: f"ng_v{k}" for k, n in enumerate(n for n in found if program.fold(n) is n)}
        # An image that a switch may hide does not start on the first frame, so it must remember whether it has.
        self.kept = [s for s in program.slots if not isinstance(s.previous, Image) or not isinstance(demand[s], Const)]

    def __call__(self, tree: Expr) -> str:
        def leaf(found: Expr) -> str:
            if found not in self.names and found not in self.inputs.spelled:
                raise Error("cannot export ISF: an expression chooses between texts, files or palettes as it runs")
            return self.names.get(found) or self.inputs.spelled[found]

        return spell(self.program.fold(tree), "glsl", leaf)

    def pair(self, trees: Any) -> str:
        return f"vec2({', '.join(map(self, trees))})"

    def has_run(self, slot: Slot) -> str:
        """Whether a slot gives what it holds, and not its initial value."""
        test = f"ng_before{self.kept.index(slot)} > 0.5" if slot in self.kept else "FRAMEINDEX > 0"
        return test if self.program.fold(slot.reset) == Const(0.0) else f"{test} && {self(slot.reset)} == 0.0"

    def code(self) -> str:
        """`ng_numbers`, which works them all out, and `ng_step`, which gives the state's pixels."""
        lines, cases = [], []
        for index, slot in enumerate(self.kept):
            cell = f"ng_cell{index}"
            lines.append(f"{cell} = ng_read_{STATE}(vec2({(index + 0.5) / len(self.kept)!r}, 0.5));")
            lines.append(f"ng_before{index} = ng_stepping ? (FRAMEINDEX > 0 ? {cell}.b : 0.0) : {cell}.a;")
            now, written = (
                (self(slot.previous), self(slot.writer or slot.initial))
                if slot.previous in self.names
                else ("0.0",) * 2
            )
            stepped, resting = (
                f"vec4({now}, {written}, 1.0, ng_before{index})",
                f"vec4({now}, {cell}.g, vec2(ng_before{index}))",
            )
            value = (
                stepped
                if isinstance(self.demand[slot], Const)
                else f"{self(self.demand[slot])} != 0.0 ? {stepped} : {resting}"
            )
            cases.append(f"if (ng_pixel.x < {index + 1}.0) return {value};")
        lines += [f"{name} = {self._value(number)};" for number, name in self.names.items()]
        parts = [f"float {', '.join(self.names.values())};"] * bool(self.names)
        parts += [f"vec4 ng_cell{index}; float ng_before{index};" for index in range(len(self.kept))]
        parts.append(function("void ng_numbers(bool ng_stepping)", lines))
        return "\n".join(parts + [function("vec4 ng_step()", [*cases, "return vec4(0.0);"])] * bool(cases))

    def _value(self, number: Number) -> str:
        if isinstance(stage := number.stage, Select):
            return self(pick_number(stage.index, stage.options))
        if isinstance(stage, Slot):
            cell = f"ng_cell{self.kept.index(stage)}"
            return f"!ng_stepping ? {cell}.r : {self.has_run(stage)} ? {cell}.g : {self(stage.initial)}"
        return self(self.program.formulas[number])

    def state_needs_size(self) -> bool:
        dag = self.program.dag
        pending: list[Stage] = [slot for slot in self.kept if slot.previous in self.names]
        seen = set()
        trees = [self.program.fold(self.demand[slot]) for slot in self.kept]
        pending += [leaf.stage for leaf in leaves(trees) if isinstance(leaf, Number)]
        while pending:
            if (stage := pending.pop()) not in seen:
                seen.add(stage)
                trees += self.program.trees(stage)
                pending += dag[stage]
        return any(leaf in self.program.size for leaf in leaves(trees))

    def equation(self, tree: Expr) -> str | None:
        """A side as a pass's WIDTH or HEIGHT, if every host could work it out."""

        def text(tree: Expr, depth: int) -> str:
            match self.program.formulas.get(tree, tree):
                case Const(value):
                    return f"{value:.9f}".rstrip("0") + "0" if value >= 0 else f"(0.0 - {text(Const(-value), depth)})"
                case Apply("negate", (inner,)):
                    return text(Apply("-", (Const(0.0), inner)), depth)
                case Apply("ceil", (inner,)):  # For one use of its variable, which is all that one host can take.
                    return f"floor({text(inner, depth + 1)} + 0.9999)"
                case Apply(name, args) if name in _EQUATIONS and depth < 12:
                    parts = [text(arg, depth + 1) for arg in args]
                    return f"{name}({', '.join(parts)})" if name.isalpha() else f"({f' {name} '.join(parts)})"
                case found:
                    return self.inputs.in_equations[found]

        try:
            names = re.findall(r"\$\w+", written := text(tree, 0))
        except KeyError:
            return None
        return written if len(set(names)) == len(names) else None


def function(head: str, lines: list[str]) -> str:
    return "\n".join([f"{head} {{", *(f"    {line}" for line in lines), "}"])


def preludes(text: str) -> list[str]:
    """The definitions of the expression functions that a text calls. Each calls only those before it."""
    found: list[str] = []
    for name, code in reversed(PRELUDES["glsl"].items()):
        if any(f"{name}(" in caller for caller in (text, *found)):
            found.insert(0, code)
    return found
