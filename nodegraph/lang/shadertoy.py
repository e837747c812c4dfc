"""A Shadertoy tab, with its `mainImage`, as one of our shaders."""

from dataclasses import dataclass
from functools import lru_cache

from . import glsl, quirks
from .glsl import Listing
from .shader import KINDS, Shader, parse_shader
from .source import Source

CHANNELS = tuple(f"iChannel{index}" for index in range(4))
UNIFORMS = {
    "iResolution": "vec3 {}", "iTime": "float {}", "iGlobalTime": "float {}", "iTimeDelta": "float {}",
    "iFrameRate": "float {}", "iFrame": "int {}", "iMouse": "vec4 {}", "iDate": "vec4 {}", "iSampleRate": "float {}",
    "iChannelResolution": "vec3 {}[4]", "iChannelTime": "float {}[4]",
}  # fmt: skip
_MEMBERS = {"sampler": "iChannel{}", "size": "iChannelResolution[{}]", "time": "iChannelTime[{}]", "loaded": "1"}
# It comes before the user's text, which may define `mainImage` by a macro, or make a macro of any other name.
_MAIN = """uniform bool st_opaque;
out vec4 st_color;
void main() {
    mainImage(st_color, gl_FragCoord.xy);
    if (st_opaque) st_color = vec4(clamp(st_color.rgb, 0.0, 1.0), 1.0);
}"""


@dataclass(frozen=True, eq=False)
class Tab:
    shader: Shader  # Its inputs are the channels, up to the last that it names.


def is_shadertoy(listing: Listing) -> bool:
    """Whether `mainImage` is where it starts, as against a function that one of our own kinds calls."""
    if "mainImage" not in listing.text:
        return False
    source = Source(listing)
    callers = (item for item in source.functions(*KINDS) if any(word.text == "mainImage" for word in item.words))
    return bool(source.find("mainImage")) and not source.functions("main") and not any(callers)


def read_with_common(common: str, text: str, read: glsl.Reader | None = None) -> Tab:
    """Each of the two keeps its own line numbers."""
    return read_shadertoy(Listing.join([glsl.expand(common, read, "common"), glsl.expand(text, read)]))


@lru_cache(maxsize=64)
def read_shadertoy(listing: Listing) -> Tab:
    source = Source(quirks.mended(listing))
    for index in source.find(*(f"iCh{k}" for k in range(4))):
        if member := _MEMBERS.get(source.word(index + 2)):
            source.texts[index : index + 3] = [member.format(source.words[index][-1]), "", ""]
    for item in source.items:  # Text copied with the site's list of inputs declares them itself.
        if "uniform" in item.qualifiers and ({*UNIFORMS, *CHANNELS} & {*item.names} or item.type == "samplerXX"):
            source.erase(source.span(item))
    source.rename({"texture": "st_texture", "textureLod": "st_textureLod"})
    body = source.listing()
    used = {token.text for token in glsl.tokenize(body.text)}
    count = max((index + 1 for index, name in enumerate(CHANNELS) if name in used), default=0)
    head = [f"uniform {declaration.format(name)};" for name, declaration in UNIFORMS.items() if name in used]
    head += [f"uniform sampler2D {name};" for name in CHANNELS[:count]]
    head += ["#define HW_PERFORMANCE 0"] * ("HW_PERFORMANCE" in used)
    shim = glsl.expand('#include "parts/shadertoy.glsl"')
    return Tab(parse_shader(Listing.join([*head, _prototype(source), _MAIN, shim, body])))


def _prototype(source: Source) -> str:
    for function in source.functions("mainImage")[:1]:
        if len(parts := source.parameters(function)) == 2:
            color, pixel = (" ".join(source.words[part.start : part.stop - 1]) for part in parts)
            return f"void mainImage({color}, {pixel});"
    return "void mainImage(out vec4, in vec2);"
