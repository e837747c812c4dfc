"""Reading images in ISF, whose hosts only filter linearly and hold the edge, and baking images for it."""

import io
from itertools import pairwise

import numpy as np

from ...cook.stages import Read
from ...media.formats import FORMATS
from .handles import covered

_MOST_KNOTS = 48
_TOLERANCE = 8e-4  # A fifth of an 8-bit step.


def host_reader(name: str, value: str = "ng_c") -> str:
    """Hosts rewrite these calls as text, so each stands on a line of its own, with nothing but names in it."""
    return f"""vec2 ng_size_{name}() {{
    return IMG_SIZE({name});
}}
vec4 ng_read_{name}(vec2 ng_at) {{
    vec4 ng_c = IMG_NORM_PIXEL({name}, ng_at);
    return {value};
}}"""


def sampled(read: Read, held: str, size: str) -> str:
    """The body of a function of `ng_at` that filters and extends as `read` asks, given one that does as hosts do."""
    lines = [f"vec2 ng_size = {size};"]
    if read.extend == "mirror":
        lines.append("ng_at = 1.0 - abs(mod(ng_at, 2.0) - 1.0);")
    if read.filter == "nearest":
        pixel = "mod(floor(ng_at * ng_size), ng_size)" if read.extend == "repeat" else "floor(ng_at * ng_size)"
        value = f"{held}(({pixel} + 0.5) / ng_size)"
    elif read.extend == "repeat":  # Only across the seam does the host's own filtering fall short.
        lines += [
            "vec2 ng_near = fract(ng_at), ng_share = max(0.5 - min(ng_near, 1.0 - ng_near) * ng_size, 0.0);",
            "vec2 ng_far = mix(ng_near, step(ng_near, vec2(0.5)), sign(ng_share));",
            f"if (ng_share == vec2(0.0)) return {held}(ng_near);",
        ]
        row = f"mix({held}(vec2(ng_near.x, {{0}})), {held}(vec2(ng_far.x, {{0}})), ng_share.x)"
        value = f"mix({row.format('ng_near.y')}, {row.format('ng_far.y')}, ng_share.y)"
    else:
        value = f"{held}(ng_at)"
    if read.extend == "zero":
        value = covered(value, "vec2(1e9)" if read.filter == "nearest" else "ng_size", "ng_at")
    return "\n".join(f"    {line}" for line in (*lines, f"return {value};"))


def averaged(name: str, size: str) -> str:
    """What stands in for mipmaps: the mean of a grid of samples as wide as the level's own pixels would reach."""
    return f"""vec4 {name}_level(vec2 ng_at, float ng_lod) {{
    if (ng_lod <= 0.0) return {name}(ng_at);
    vec2 ng_reach = min(1.5 * (exp2(ng_lod) - 1.0) / {size}, 1.0);
    vec4 ng_sum = vec4(0.0);
    for (float ng_y = -2.5; ng_y < 3.0; ng_y++) {{
        for (float ng_x = -2.5; ng_x < 3.0; ng_x++) ng_sum += {name}(ng_at + vec2(ng_x, ng_y) / 6.0 * ng_reach);
    }}
    return ng_sum / 36.0;
}}"""


def as_colors(pixels: np.ndarray) -> np.ndarray:
    """Stored pixels as a shader reads them, at their own type."""
    colors = np.zeros((*pixels.shape[:2], 4), pixels.dtype)
    colors[..., 3] = np.iinfo(pixels.dtype).max if pixels.dtype.kind == "u" else 1
    colors[..., : 3 if pixels.shape[2] == 1 else pixels.shape[2]] = pixels
    return colors


def literal(values: np.ndarray) -> str:
    return f"vec4({', '.join(str(np.float32(value)) for value in values)})"


def as_formula(colors: np.ndarray) -> str | None:
    """A single row that a few straight runs describe, as a palette is, as the body of a function: it needs no file."""
    if len(colors) > 1:
        return None
    row = np.nan_to_num(colors[0].astype(float)) / (np.iinfo(colors.dtype).max if colors.dtype.kind == "u" else 1)
    places, knots = np.arange(len(row)), sorted({0, len(row) - 1})
    while len(knots) <= _MOST_KNOTS:
        errors = np.max([abs(np.interp(places, knots, channel[knots]) - channel) for channel in row.T], axis=0)
        if errors.max() <= _TOLERANCE:
            lines = [f"float ng_x = ng_at.x * {len(row)}.0 - 0.5;", f"vec4 ng_c = {literal(row[0])};"]
            for start, end in pairwise(knots):
                share = f"clamp((ng_x - {start}.0) / {end - start}.0, 0.0, 1.0)"
                lines.append(f"ng_c = mix(ng_c, {literal(row[end])}, {share});")
            return "\n".join(f"    {line}" for line in (*lines, "return ng_c;"))
        knots = sorted([*knots, int(errors.argmax())])
    return None


def as_png(colors: np.ndarray) -> tuple[bytes, str]:
    """The file, and the GLSL that turns its `ng_c` back into the values. Floats take 16 bits across their range."""
    value = "ng_c"
    if colors.dtype.kind == "f":
        colors = np.nan_to_num(colors.astype(np.float64), posinf=0, neginf=0)
        low, high = np.minimum(colors.min(axis=(0, 1)), 0), np.maximum(colors.max(axis=(0, 1)), 1)
        colors = np.rint((colors - low) / (high - low) * 65535).astype(np.uint16)
        value = f"mix({literal(low)}, {literal(high)}, ng_c)"
    FORMATS[".png"].write(file := io.BytesIO(), np.ascontiguousarray(colors[::-1]))
    return file.getvalue(), value
