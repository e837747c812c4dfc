"""The built-in functions. Those that differ from GLSL's, or that GLSL lacks, are in `shaders/lib/field.glsl`."""

from dataclasses import dataclass

from lark import Token

from .syntax import refuse
from .values import LANES, Value, common_type, scalar

AS_IN_GLSL = {
    1: "sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 sqrt inversesqrt abs floor ceil trunc sign fract "
    "radians degrees normalize fwidth",
    2: "min max step reflect",
    3: "mix",
}

# (name, argument count) -> GLSL function. Every argument is stretched to the common width.
LANE_WISE = {(name, count): name for count, names in AS_IN_GLSL.items() for name in names.split()} | {
    ("lerp", 3): "mix",
    ("round", 1): "field_round",
    ("mod", 2): "field_mod",
    ("fmod", 2): "field_mod",
    ("pow", 2): "field_pow",
    ("atan", 2): "field_atan2",
    ("atan2", 2): "field_atan2",
    ("clamp", 3): "field_clamp",
    ("smoothstep", 3): "field_smoothstep",
}
MEASURES = {("length", 1), ("distance", 2), ("dot", 2)}
OF_TIME = {"rand": "field_rand", "noise": "field_rand", "sh": "field_sample_hold"}


@dataclass(frozen=True)
class Signature:
    code: str
    takes: tuple[str, ...]
    gives: str


def spatial(code: str, gives: str, *more: str) -> list[Signature]:
    return [Signature(code, (point, *more), gives) for point in ("vec2", "vec3")]


TYPED = {
    "cross": [Signature("cross", ("vec3", "vec3"), "vec3")],
    "refract": [Signature("refract", (type, type, "float"), type) for type in ("vec2", "vec3")],
    "rotate": [Signature("field_rotate", ("vec2", "float"), "vec2")],
    "hsv": [Signature("field_hsv", ("float", "float", "float"), "vec3")],
    "hash": spatial("field_hash", "float"),
    "hash2": spatial("field_hash2", "vec2"),
    "hash3": spatial("field_hash3", "vec3"),
    "perlin": spatial("field_perlin", "float"),
    "fbm": spatial("field_fbm", "float") + spatial("field_fbm", "float", "float"),
    "voronoi": [Signature("field_voronoi", ("vec2",), "vec3"), Signature("field_voronoi", ("vec2", "float"), "vec3")],
}

NAMES = sorted({name for name, _ in (*LANE_WISE, *MEASURES)} | {*OF_TIME, *TYPED})


def lane_wise(where: Token, name: str, arguments: list[Value]) -> Value:
    """Call a function of the width rule. `where` names it in a complaint, so it may be an operator."""
    what, count = f"'{where}'", len(arguments)
    if (name, count) not in LANE_WISE and (name, count) not in MEASURES:
        counts = sorted(str(n) for known, n in (*LANE_WISE, *MEASURES) if known == name)
        refuse(where, f"{what} takes {' or '.join(counts)} argument{'s' * (counts != ['1'])}, not {count}")
    type = common_type(where, what, arguments)
    function = LANE_WISE.get((name, count), name)
    if name == "pow" and arguments[1].known in ((2.0,), (3.0,), (4.0,)):
        # Exact, and far cheaper than the logarithm and exponential behind a general power.
        function, arguments = f"field_power{arguments[1].code[0]}", arguments[:1]
    code = f"{function}({', '.join(value.stretched(type).code for value in arguments)})"
    return Value(code, "float" if (name, count) in MEASURES else type)


def of_time(where: Token, time: Value, arguments: list[Value]) -> Value:
    if len(arguments) > 4:
        refuse(where, f"'{where}' takes at most 4 arguments")
    if any(value.type in LANES and value.type != "float" for value in arguments):
        refuse(where, f"'{where}' is a function of time, and takes numbers; for a position use perlin, fbm or hash")
    given = [scalar(where, f"'{where}'", value) for value in arguments]
    given = ["0.0", "1.0", *given] if len(given) == 1 else given
    low, high, speed, key = given + ["0.0", "1.0", "1.0", "0.0"][len(given) :]
    return Value(f"mix({low}, {high}, {OF_TIME[where]}({time.code} * {speed}, {key}))")
