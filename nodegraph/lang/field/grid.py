"""Proving that a position is a pixel's centre, as `uv + vec2(1 / res.x, 0)` is.

State that is read only at such places needs no filtering, which makes a simulation exact and much cheaper. Each lane
of a value carries a `Mark`, or None where nothing is known.
"""

from collections.abc import Sequence

# What a lane is, and along which axis: "zero"; a "whole" number; the "side" in pixels; a "pixel" centre in pixels;
# a "center" in uv; or a "step" of whole pixels in uv.
Mark = tuple[str, str] | None
Marks = tuple[Mark, ...]

WHOLE: Mark = ("whole", "")
PREDEFINED = {name: ((kind, "x"), (kind, "y")) for name, kind in (("uv", "center"), ("xy", "pixel"), ("res", "side"))}
_SUMS = {
    ("whole", "whole"): "whole",
    ("step", "step"): "step",
    ("center", "step"): "center",
    ("pixel", "whole"): "pixel",
}
_RULES = {
    "-": _SUMS,
    "+": _SUMS | {(b, a): kind for (a, b), kind in _SUMS.items()},
    "*": {("whole", "whole"): "whole", ("whole", "step"): "step", ("step", "whole"): "step"},
    "/": {("whole", "side"): "step", ("pixel", "side"): "center"},
}


def of_numbers(lanes: Sequence[float]) -> Marks:
    return tuple(None if lane % 1 else WHOLE if lane else ("zero", "") for lane in lanes)


def combined(sign: str, a: Marks, b: Marks) -> Marks:
    width = max(len(a), len(b))
    return tuple(_lane(sign, a[k % len(a)], b[k % len(b)]) for k in range(width))


def _lane(sign: str, a: Mark, b: Mark) -> Mark:
    if a is None or b is None:
        return None
    if b[0] == "zero":
        return {"+": a, "-": a, "*": b}.get(sign)
    if a[0] == "zero":
        return {"+": b, "-": b if b[0] in ("whole", "step") else None, "*": a, "/": a if b[0] == "side" else None}[sign]
    kind, axes = _RULES[sign].get((a[0], b[0])), {a[1], b[1]} - {""}
    return (kind, "".join(axes)) if kind and len(axes) <= 1 else None
