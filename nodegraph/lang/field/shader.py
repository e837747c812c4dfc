"""A checked kernel as the GLSL of a node: a function that fuses, or with state a whole pass."""

import re
from collections.abc import Sequence

from .functions import LANE_WISE
from .kernel import ROUNDS, Cell, Kernel, Page, Pin
from .values import LANES, Value, Variable, held_as

COLOR = "premultiply(vec4(field_col, field_alpha))"
CLOCK = ("t", "dt", "frame", "age")
OWN_LANE_WISE = {(f"field_power{n}", 1) for n in (2, 3, 4)} | {
    (code, count) for (_, count), code in LANE_WISE.items() if code.startswith("field_")
}


def stored(output: Pin) -> str:
    """An output as a pixel. A number is grey, and only an image has an alpha to multiply by."""
    code, type = output.variable.code, output.variable.type
    if output.is_image:
        return f"premultiply({code})"
    widened = {"float": f"vec4(vec3({code}), 1.0)", "vec2": f"vec4({code}, 0.0, 1.0)", "vec3": f"vec4({code}, 1.0)"}
    return widened.get(type, code)


def packed(page: Page) -> str:
    return f"vec4({', '.join([*(cell.variable.code for cell in page.cells), *['0.0'] * (4 - len(page.initial))])})"


def shader_text(kernel: Kernel, results: Sequence[str]) -> str:
    """The shader's inputs are the kernel's images and then its pages of state; its outputs are `results`."""
    # A function that is never called may still name the clock, and must not make the kernel cook every frame.
    declarations = [f"uniform float field_{n};" if kernel.uses(n) else f"const float field_{n} = 0.0;" for n in CLOCK]
    declarations += ["uniform vec2 field_res;", "uniform bool field_wired;"]
    declarations += [
        f"uniform {'vec4' if each.type == 'color' else each.lanes} {each.uniform};" for each in kernel.parameters
    ]
    declarations += [f"uniform {pin.variable.type} {pin.variable.code}_now;" for pin in kernel.inputs if pin.per_frame]
    variables = [*(kernel.predefined[name] for name in ("uv", "xy", "aspect", "col", "alpha")), *kernel.variables]
    declarations += [f"{variable.type} {variable.code};" for variable in variables]

    opening = [f"{variable.code} = {variable.type}(0.0);" for variable in kernel.variables]
    opening += [assigned(pin.variable, f"{pin.variable.code}_now") for pin in kernel.inputs if pin.per_frame]
    # Rounding makes pixel centres exact, as a kernel that hashes or compares them expects.
    opening += ["field_uv = uv;", "field_xy = floor(uv * field_res * 256.0 + 0.5) / 256.0;"]
    opening += ["field_aspect = field_res.x / field_res.y;"]
    code = f"{kernel.functions}\n{kernel.body}"
    for index, pin in enumerate(kernel.images or [None]):
        declarations.append(f"vec4 image{index}(vec2 uv);")
        opening.append(f"vec4 pixel{index} = unpremultiply(image{index}(uv));")
        if pin:
            name, lanes = pin.variable.code, "xyzw"[: LANES[pin.variable.type]]
            opening.append(assigned(pin.variable, f"pixel{index}.{lanes}"))
            if f"{name}_at(" in code:
                declarations.append(
                    f"{pin.variable.type} {name}_at(vec2 c) {{ return unpremultiply(image{index}(c)).{lanes}; }}"
                )
    opening += ["field_col = pixel0.rgb;", "field_alpha = field_wired ? pixel0.a : 1.0;"]
    for index, page in enumerate(kernel.pages):
        declarations.append(f"uniform sampler2D page{index};")
        opening.append(f"vec4 kept{index} = texelFetch(page{index}, ivec2(uv * vec2(textureSize(page{index}, 0))), 0);")
        lanes = "xyzw"
        for cell in page.cells:
            own, lanes = lanes[: len(cell.initial)], lanes[len(cell.initial) :]
            declarations.append(neighbor_reader(cell, f"textureLod(page{index}, c, 0.0).{own}"))
            opening.append(f"{cell.variable.code} = kept{index}.{own};")

    if kernel.rounds <= ROUNDS:
        declarations.append("bool another_round() { return true; }")
    else:
        declarations += ["int rounds;", f"bool another_round() {{ return rounds++ < {ROUNDS}; }}"]
        opening.append("rounds = 0;")
    if kernel.pages:
        declarations += [f"layout(location = {index}) out vec4 result{index};" for index in range(len(results))]
        head, closing = "void main() {\nvec2 uv = vUV.st;", [f"result{i} = {each};" for i, each in enumerate(results)]
    else:
        head, closing = "vec4 source(vec2 uv) {", [f"return {results[0]};"]
    library = ['#include "lib/field.glsl"', *vector_forms(code)]
    return "\n".join([*library, *declarations, kernel.functions, head, *opening, kernel.body, *closing, "}\n"])


def assigned(variable: Variable, code: str) -> str:
    return f"{variable.code} = {held_as(Value(code, variable.type), variable.declared).code};"


def neighbor_reader(cell: Cell, read: str) -> str:
    if cell.boundary == "border":
        read = f"c == clamp(c, 0.0, 1.0) ? {read} : {Value.of(*cell.initial).code}"
    return f"{cell.variable.type} {cell.variable.code}_at(vec2 c) {{ return {read}; }}"


def vector_forms(code: str) -> list[str]:
    used, forms = set(re.findall(r"field_\w+", code)), []
    for function, count in sorted(OWN_LANE_WISE):
        for type in ("vec2", "vec3", "vec4") if function in used else ():
            formals = ", ".join(f"{type} {name}" for name in "abc"[:count])
            calls = (
                f"{function}({', '.join(f'{name}.{lane}' for name in 'abc'[:count])})" for lane in "xyzw"[: LANES[type]]
            )
            forms.append(f"{type} {function}({formals}) {{ return {type}({', '.join(calls)}); }}")
    return forms
