"""Reading images in ISF, whose hosts only filter linearly and hold the edge, and baking images for it."""

import io
from itertools import pairwise

import numpy as np

from ...cook.stages import Read
from ...media.arrays import white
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


def mipmapped(name: str, size: str, extend: str, texel: str) -> str:
    """Trilinear filtering, by hand. `texel` is the body that gives the pixel `ng_p` of a level of `ng_sides`."""
    wrapped = {
        "repeat": "mod(ng_p, ng_sides)",
        "mirror": "ng_sides - abs(mod(ng_p, 2.0 * ng_sides) - ng_sides)",
    }.get(extend, "clamp(ng_p, vec2(0.5), ng_sides - 0.5)")
    outside = f"\n    if (ng_p != {wrapped}) return vec4(0.0);" * (extend == "zero")
    return f"""vec4 {name}_texel(vec2 ng_p, float ng_level, vec2 ng_sides) {{{outside}
    ng_p = {wrapped};
{texel}
}}
vec4 {name}_level(vec2 ng_at, float ng_lod) {{
    if (ng_lod <= 0.0) return {name}(ng_at);
    vec2 ng_size = {size};
    ng_lod = min(ng_lod, floor(log2(max(ng_size.x, ng_size.y) + 0.5)));
    vec4 ng_sum = vec4(0.0);
    for (float ng_k = 0.0; ng_k < 8.0; ng_k++) {{
        vec3 ng_side = mod(floor(ng_k / vec3(1.0, 2.0, 4.0)), 2.0);
        float ng_level = floor(ng_lod) + ng_side.z;
        vec2 ng_sides = max(floor(ng_size / floor(exp2(ng_level) + 0.5)), 1.0), ng_p = ng_at * ng_sides - 0.5;
        vec3 ng_weight = abs(1.0 - ng_side - fract(vec3(ng_p, ng_lod)));
        vec4 ng_c = {name}_texel(floor(ng_p) + ng_side.xy + 0.5, ng_level, ng_sides);
        ng_sum += ng_c * ng_weight.x * ng_weight.y * ng_weight.z;
    }}
    return ng_sum;
}}"""


def averaged_texel(held: str) -> str:
    """A level's pixel as the mean of sixteen samples, which is exact down to an eighth of the size."""
    return f"""    if (ng_level < 1.5) return {held}(ng_p / ng_sides);
    float ng_count = ng_level < 2.5 ? 2.0 : 4.0;
    vec4 ng_sum = vec4(0.0);
    for (float ng_k = 0.0; ng_k < 16.0; ng_k++) {{
        if (ng_k >= ng_count * ng_count) break;
        vec2 ng_part = vec2(mod(ng_k, ng_count), floor(ng_k / ng_count)) + 0.5;
        ng_sum += {held}((ng_p - 0.5 + ng_part / ng_count) / ng_sides);
    }}
    return ng_sum / (ng_count * ng_count);"""


def with_levels(colors: np.ndarray) -> np.ndarray:
    """An image and its mipmaps side by side, each starting where `baked_texel` looks for it."""
    height, width, _ = colors.shape
    count = max(width, height).bit_length()
    sheet, level = np.zeros((height, 2 * width + count, 4), colors.dtype), colors.astype(np.float32)
    for index in range(count):
        start = 2 * width - (2 * width >> index) + index
        sheet[: len(level), start : start + level.shape[1]] = level if colors.dtype.kind == "f" else np.rint(level)
        for axis, side in enumerate(level.shape[:2]):
            places = (np.arange(half := max(side // 2, 1)) + 0.5) * side / half - 0.5
            near, far = (level.take(np.floor(places).astype(int) + step, axis, mode="clip") for step in (0, 1))
            level = near + (far - near) * np.expand_dims(places % 1, (1 - axis, 2))
    return sheet


def baked_texel(sheet: str, shape: tuple[int, ...]) -> str:
    height, width, _ = shape
    start = f"{2 * width}.0 - floor({2 * width}.0 / floor(exp2(ng_level) + 0.5)) + ng_level"
    size = f"vec2({2 * width + max(width, height).bit_length()}.0, {height}.0)"
    return f"    return {sheet}((ng_p + vec2({start}, 0.0)) / {size});"


def as_colors(pixels: np.ndarray) -> np.ndarray:
    """Stored pixels as a shader reads them, at their own type."""
    colors = np.zeros((*pixels.shape[:2], 4), pixels.dtype)
    colors[..., 3] = white(pixels.dtype)
    colors[..., : 3 if pixels.shape[2] == 1 else pixels.shape[2]] = pixels
    return colors


def literal(values: np.ndarray) -> str:
    return f"vec4({', '.join(str(np.float32(value)) for value in values)})"


def as_formula(colors: np.ndarray) -> str | None:
    """A single row that a few straight runs describe, as a palette is, as the body of a function: it needs no file."""
    if len(colors) > 1:
        return None
    row = np.nan_to_num(colors[0].astype(float)) / white(colors.dtype)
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
