"""Samplers as plain numbers, for hosts that cannot read an image in the way that a node asks.

Each sampler becomes a constant `int`, and each of GLSL's texture functions one that dispatches on it, so a sampler
may still be passed to a function or picked from an array. Compilers fold all of this away.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...lang.glsl import Listing
from ...lang.source import Source


class Access(NamedTuple):
    """How one sampler is read, as GLSL over `ng_uv2` and `ng_lod`."""

    name: str  # As the pass has it.
    plain: str  # With `ng_lod` as a bias.
    level: str  # At the level `ng_lod`.
    size: str  # A vec2.


# Each is written with those before it. `@` is the prefix.
_FUNCTIONS = {
    "textureSize": "ivec2 @textureSize(int s, int lod) { return ivec2(max(@size(s) / exp2(float(lod)), 1.0)); }",
    "texture": "vec4 @texture(int s, vec2 uv) { return @plain(s, uv, 0.0); }\n"
    "vec4 @texture(int s, vec2 uv, float bias) { return @plain(s, uv, bias); }",
    "textureLod": "vec4 @textureLod(int s, vec2 uv, float lod) { return @level(s, uv, lod); }",
    "textureGrad": "vec4 @textureGrad(int s, vec2 uv, vec2 dx, vec2 dy) {\n"
    "    return @level(s, uv, log2(max(max(length(dx * @size(s)), length(dy * @size(s))), 1.0)));\n}",
    "textureProj": "vec4 @textureProj(int s, vec3 p) { return @plain(s, p.xy / p.z, 0.0); }\n"
    "vec4 @textureProj(int s, vec4 p) { return @plain(s, p.xy / p.w, 0.0); }",
    "textureOffset": "vec4 @textureOffset(int s, vec2 uv, ivec2 d) { return @plain(s, uv + vec2(d) / @size(s), 0.0); }",
    "textureLodOffset": "vec4 @textureLodOffset(int s, vec2 uv, float lod, ivec2 d) {\n"
    "    return @level(s, uv + vec2(d) * exp2(lod) / @size(s), lod);\n}",
    "texelFetch": "vec4 @texelFetch(int s, ivec2 p, int lod) {\n"
    "    vec2 uv = (vec2(p) + 0.5) / max(floor(@size(s) / exp2(float(lod))), 1.0);\n"
    "    return uv == clamp(uv, 0.0, 1.0) ? @level(s, uv, float(lod)) : vec4(0.0);\n}",
    "texelFetchOffset": "vec4 @texelFetchOffset(int s, ivec2 p, int l, ivec2 d) { return @texelFetch(s, p + d, l); }",
}


def with_handles(text: str, accesses: Sequence[Access], prefix: str) -> tuple[str, str]:
    """The functions that must come before a pass's text, and that text with no sampler in it."""
    source = Source(Listing.of(re.sub(r"^uniform sampler2D .*;\n?", "", text, flags=re.M), None))
    firsts: dict[str, int] = {}
    for index, access in enumerate(accesses):
        firsts.setdefault(access.name.partition("[")[0], index)
    for index in source.find(*firsts):
        if source.word(index + 1) == "[":
            source.texts[index : index + 2] = [f"({source.words[index]}", " + int("]
            source.texts[source.closing(index + 1)] = "))"
    calls = [index for index in source.find(*_FUNCTIONS) if source.word(index + 1) == "("]
    for index in calls:
        source.texts[index] = prefix + source.words[index]
    source.rename({"sampler2D": "int"})
    used = {source.words[index] for index in calls}
    used |= {"texelFetch"} if "texelFetchOffset" in used else set()
    functions = "\n".join(code for name, code in _FUNCTIONS.items() if name in used)
    head = [f"const int {name} = {index};" for name, index in firsts.items()]
    for field in filter(lambda field: f"@{field}(" in functions, ("size", "plain", "level")):
        type, takes = ("vec2", "") if field == "size" else ("vec4", ", vec2 ng_uv2, float ng_lod")
        values = [getattr(access, field) for access in accesses] or [f"{type}(0.0)"]
        cases = "".join(f"    if (ng_s == {index}) return {value};\n" for index, value in enumerate(values[:-1]))
        head.append(f"{type} @{field}(int ng_s{takes}) {{\n{cases}    return {values[-1]};\n}}")
    return "\n".join([*head, functions]).replace("@", prefix), source.listing().text


def covered(value: str, size: str, uv: str = "ng_uv2") -> str:
    """A read that fades to nothing over the half pixel each side of the edge, as a border of zero makes it."""
    return f"{value} * ng_cover({uv}, {size})"


COVER = """float ng_cover(vec2 uv, vec2 size) {
    vec2 cover = clamp(min(uv, 1.0 - uv) * size + 0.5, 0.0, 1.0);
    return cover.x * cover.y;
}"""


def stored(color: str, depth: str) -> str:
    """A colour as it reads back from a format with fewer than four channels."""
    forms = {"r": "vec4({0}.rrr, 1.0)", "rg": "vec4({0}.rg, 0.0, 1.0)", "rgba": "{0}"}
    return forms[depth.rstrip("123468f")].format(color)
