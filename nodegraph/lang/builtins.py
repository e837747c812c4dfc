"""GLSL's own types and the signatures of its functions, as far as GLSL ES 3.00 has them."""

import re
from collections.abc import Iterator
from functools import cache

Signature = tuple[str, tuple[str, ...]]  # What it returns, and what it takes.
PLAIN_TYPE = re.compile(r"float|int|uint|bool|[iub]?vec[234]|mat[234](?:x[234])?")
_STEMS = {"float": "vec", "int": "ivec", "uint": "uvec", "bool": "bvec"}

# F, I, U and B are vectors of one to four floats, ints, uints and bools; M is a square matrix; S is a sampler2D.
_TABLE = {
    "radians degrees sin cos tan asin acos sinh cosh tanh asinh acosh atanh exp log exp2 log2 sqrt inversesqrt floor "
    "ceil trunc round roundEven fract normalize dFdx dFdy fwidth": "F F",
    "atan": "F F, F F F",
    "pow reflect modf": "F F F",
    "abs sign": "F F, I I",
    "mod": "F F F, F F float",
    "min max": "F F F, F F float, I I I, I I int, U U U, U U uint",
    "clamp": "F F F F, F F float float, I I I I, I I int int, U U U U, U U uint uint",
    "mix": "F F F F, F F F float, F F F B",
    "step": "F F F, F float F",
    "smoothstep": "F F F F, F float float F",
    "isnan isinf": "B F",
    "floatBitsToInt": "I F",
    "floatBitsToUint": "U F",
    "intBitsToFloat": "F I",
    "uintBitsToFloat": "F U",
    "packHalf2x16 packUnorm2x16 packSnorm2x16": "uint vec2",
    "unpackHalf2x16 unpackUnorm2x16 unpackSnorm2x16": "vec2 uint",
    "length": "float F",
    "distance dot": "float F F",
    "cross": "vec3 vec3 vec3",
    "faceforward": "F F F F",
    "refract": "F F F float",
    "matrixCompMult": "M M M",
    "outerProduct": "M F F",
    "transpose inverse": "M M",
    "determinant": "float M",
    "lessThan lessThanEqual greaterThan greaterThanEqual": "B F F, B I I, B U U",
    "equal notEqual": "B F F, B I I, B U U, B B B",
    "any all": "bool B",
    "not": "B B",
    "texture": "vec4 S vec2, vec4 S vec2 float",
    "textureLod": "vec4 S vec2 float",
    "textureGrad": "vec4 S vec2 vec2 vec2",
    "textureProj": "vec4 S vec3, vec4 S vec4",
    "textureOffset": "vec4 S vec2 ivec2",
    "textureLodOffset": "vec4 S vec2 float ivec2",
    "texelFetch": "vec4 S ivec2 int",
    "texelFetchOffset": "vec4 S ivec2 int ivec2",
    "textureSize": "ivec2 S int",
}


def vector(scalar: str, width: int) -> str:
    return scalar if width == 1 else f"{_STEMS[scalar]}{width}"


def shape(type: str) -> tuple[str, int]:
    """A scalar's or vector's element and width; for any other type, no element."""
    if type in _STEMS:
        return type, 1
    return next(
        ((scalar, int(type[-1])) for scalar, stem in _STEMS.items() if re.fullmatch(rf"{stem}\d", type)), ("", 0)
    )


def _spelled(forms: str) -> Iterator[Signature]:
    for form in forms.split(", "):
        for width in range(1 + ("M" in form), 5):
            letters = {scalar[0].upper(): vector(scalar, width) for scalar in _STEMS}
            letters |= {"M": f"mat{width}", "S": "sampler2D"}
            returns, *takes = (letters.get(word, word) for word in form.split())
            yield returns, tuple(takes)


@cache
def signatures() -> dict[str, list[Signature]]:
    return {name: list(dict.fromkeys(_spelled(forms))) for names, forms in _TABLE.items() for name in names.split()}
