"""What GLSL 1.10 and ES 1.00 both have, and replacements for some of what they lack."""

from ..builtins import shape, vector

_FUNCTIONS = frozenset(
    "radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign floor ceil fract mod "  # noqa: SIM905
    "min max clamp mix step smoothstep length distance dot cross normalize faceforward reflect refract matrixCompMult "
    "lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all not".split()
)
_COMPARISONS = ("less", "greater", "equal", "notEqual", "any", "all", "not")
_FORMULAS = {
    "trunc": "sign({0}) * floor(abs({0}))",
    "round": "floor({0} + 0.5) - step(abs(mod({0}, 2.0) - 0.5), {type}(0.0))",  # A half goes to the even side.
    "sinh": "0.5 * (exp({0}) - exp(-{0}))",
    "cosh": "0.5 * (exp({0}) + exp(-{0}))",
    "tanh": "1.0 - 2.0 / (exp(2.0 * min({0}, 20.0)) + 1.0)",
}
_FORMULAS["roundEven"] = _FORMULAS["round"]


def has(name: str, takes: tuple[str, ...]) -> bool:
    is_float = all(type.startswith(("float", "vec", "mat")) for type in takes)
    return name in _FUNCTIONS and (is_float or name.startswith(_COMPARISONS))


def replacement(name: str, returns: str, takes: tuple[str, ...]) -> str | None:
    """The definition of `ng_<name>`, if there is one for these types."""
    names = [f"ng_{letter}" for letter in "abc"[: len(takes)]]
    if name in _FORMULAS:
        value = _FORMULAS[name].format(*names, type=returns)
    elif name == "remainder":
        value = "ng_a - ng_a / ng_b * ng_b"
    elif name in _FUNCTIONS and shape(returns)[0] == "int":
        floats = (f"{vector('float', shape(type)[1])}({each})" for type, each in zip(takes, names, strict=True))
        value = f"{returns}({name}({', '.join(floats)}))"
    else:
        return None
    return f"{returns} ng_{name}({', '.join(map(' '.join, zip(takes, names, strict=True)))}) {{ return {value}; }}"
