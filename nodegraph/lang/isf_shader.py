"""An ISF shader as one of ours: the names that its host declares, its straight alpha, and its vertex shader."""

from dataclasses import dataclass
from functools import lru_cache

from ..errors import ShaderError
from . import glsl, quirks
from .glsl import Listing
from .isf import VALUE_TYPES, Header, read_header
from .shader import Shader, parse_shader
from .source import Source

_AUTOMATIC = {"PASSINDEX": "int", "TIME": "float", "TIMEDELTA": "float", "FRAMEINDEX": "int", "DATE": "vec4"}
_RENAMED = {
    "vv_FragNormCoord": "isf_FragNormCoord",
    "vv_vertShaderInit": "isf_vertShaderInit",
    "gl_FragCoord": "isf_FragCoord",
    "gl_Position": "isf_Position",
    "texture2DRect": "IMG_PIXEL",
}
_IN_PLACE = ("IMG_THIS_PIXEL", "IMG_THIS_NORM_PIXEL", "IMG_SIZE")
_CORNERS = ("0.0, 0.0", "1.0, 0.0", "0.0, 1.0", "1.0, 1.0")


@dataclass(frozen=True, eq=False)
class Isf:
    header: Header
    shader: Shader
    # The pictures that need a pass to make their alpha straight. One that is read at just one pixel needs none.
    whole: frozenset[str]


def read_isf(text: str, vertex: str = "", read: glsl.Reader | None = None) -> Isf:
    return _translated(read_header(text), glsl.expand(text, read), glsl.expand(vertex, read, "vertex"))


@lru_cache(maxsize=64)
def _translated(header: Header, fragment: Listing, vertex: Listing) -> Isf:
    images = list(dict.fromkeys([*(image.name for image in header.images), *header.imported, *header.targets]))
    values = {found.name: VALUE_TYPES[found.type] for found in header.inputs if found.type in VALUE_TYPES}
    given = frozenset([*images, *values])
    pixels, corners = sources = [Source(quirks.mended(listing, given)) for listing in (fragment, vertex)]
    if not pixels.find("main"):
        raise ShaderError("an ISF shader must define void main()")
    pictures = {quirks.free(image.name) for image in header.images if not image.type.startswith("audio")}
    whole = {s.words[index] for s in sources for index in s.find(*pictures) if s.word(index - 2) not in _IN_PLACE}
    cubes = {quirks.free(image.name) for image in header.images if image.type == "cube"}
    for source in sources:
        _rewrite(source, set(map(quirks.free, images)), pictures - whole, cubes)
    varyings = _take_varyings(pixels, "in") | _take_varyings(corners, "out")
    private = {name for item in corners.items for name in item.names} - varyings.keys() - given - _AUTOMATIC.keys()
    corners.rename({name: f"isf_vertex_{name.lstrip('_')}" for name in private - {"RENDERSIZE"}})
    pixels.rename({"main": "isf_main"})
    output = next((item.names[0] for item in pixels.items if "out" in item.qualifiers and item.names), "gl_FragColor")
    body = Listing.join(
        [
            *(f"{type} {name}{size and f'[{size}]'};" for name, (type, size) in varyings.items()),
            corners.listing(),
            pixels.listing(),
            "void main() {",
            *(_interpolation(varyings, bool(corners.find("gl_Position")), output) if corners.find("main") else ()),
            "    isf_main();\n}",
        ]
    )
    used = {token.text for token in glsl.tokenize(body.text)} - {n for item in pixels.items for n in item.names}
    head = ["uniform vec2 RENDERSIZE;"]
    for name, type in (_AUTOMATIC | values).items():
        head += [f"uniform {type} {quirks.free(name)};"] * (quirks.free(name) in used)
    for name in map(quirks.free, images):
        head += [f"uniform sampler2D {name};"] * (name in used)
        if used & {f"_{name}_imgSize", f"_{name}_imgRect", f"_{name}_flip"}:  # Private to Vidvox's host, but used.
            head += [f"uniform vec2 _{name}_imgSize;", f"#define _{name}_flip false"]
            head += [f"#define _{name}_imgRect vec4(0.0, 0.0, _{name}_imgSize)"]
    shim = glsl.expand('#include "parts/isf.glsl"')
    return Isf(header, parse_shader(Listing.join([*head, shim, body])), frozenset(whole))


def _rewrite(source: Source, images: set[str], premultiplied: set[str], cubes: set[str]) -> None:
    source.rename(_RENAMED)
    for index in source.find("gl_FragData", "gl_TexCoord"):
        is_color = source.words[index] == "gl_FragData"
        source.erase(range(index, source.closing(index + 1) + 1))
        source.texts[index] = "gl_FragColor" if is_color else "vec4(isf_FragNormCoord, 0.0, 1.0)"
    for index in source.find(*images):
        name, function = source.words[index], source.word(index - 2)
        if source.word(index - 1) != "(":
            continue
        if function == "IMG_SIZE":  # Known even for a buffer that no pass has drawn yet.
            source.texts[index - 2], source.texts[index] = "", f"_{name}_imgSize"
        if name in cubes and function == "texture":
            source.texts[index - 2] = "read_around"
        if name in premultiplied and function != "IMG_SIZE":
            source.wrap(index - 2, source.closing(index - 1), "isf_straight(", ")")


def _take_varyings(source: Source, qualifier: str) -> dict[str, tuple[str, str]]:
    """Remove what passes between the two shaders, and return each one's type and array size."""
    found: dict[str, tuple[str, str]] = {}
    for item in source.items:
        if item.kind == "variable" and item.qualifiers & {"varying", qualifier}:
            found |= {name: (item.type, size or "") for name, size, _ in item.declarators() if name not in _RENAMED}
            source.erase(source.span(item))
    sizes = {item.names[0]: item.words[3].text for item in source.items if item.type == "define" and item.words[3:]}
    found.pop("isf_FragNormCoord", None)
    return {name: (type, sizes.get(size, size)) for name, (type, size) in found.items()}


def _interpolation(varyings: dict[str, tuple[str, str]], moves: bool, output: str) -> list[str]:
    """The rasteriser's work, done for each pixel, so that the shader is still one that fuses and exports."""
    visits = [f"    isf_corner = vec2({corner}); isf_vertex_main();" for corner in _CORNERS]
    lines = ["    vec4 isf_share = isf_shares(isf_FragNormCoord);"]
    if moves:
        lines = ["    vec2 isf_pixel = isf_FragNormCoord;"]
        lines += [f"{visit} vec4 isf_at{k} = isf_Position;" for k, visit in enumerate(visits)]
        lines.append("    vec4 isf_share = isf_moved_shares(isf_pixel, isf_at0, isf_at1, isf_at2, isf_at3);")
        lines.append(f"    if (isf_share == vec4(0.0)) {{ {output} = vec4(0.0); return; }}")
    parts = [("vec2", "isf_FragNormCoord")]
    for name, (type, size) in varyings.items():
        if size and not (size.isdigit() and int(size) <= 128):
            raise ShaderError(f"the size of the varying '{name}' must be a plain number, up to 128")
        parts += [(type, f"{name}[{k}]") for k in range(int(size))] if size else [(type, name)]
    mixed = [(type, name) for type, name in parts if type == "float" or type.startswith(("vec", "mat"))]
    for k, visit in enumerate(visits):
        lines.append(visit)
        for n, (type, name) in enumerate(mixed):
            lines.append(f"    {f'isf_sum{n} +' if k else f'{type} isf_sum{n} '}= {name} * isf_share[{k}];")
    return lines + [f"    {name} = isf_sum{n};" for n, (_, name) in enumerate(mixed)]
