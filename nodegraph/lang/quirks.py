"""Mending what WebGL and old drivers allow, and a desktop core profile does not."""

from .builtins import PLAIN_TYPE, signatures
from .glsl import QUALIFIERS, Listing
from .source import Source

# Ordinary names once, which later versions of GLSL took for themselves.
RESERVED = frozenset(
    "smooth flat noperspective centroid sample patch filter buffer shared precise coherent restrict readonly "  # noqa: SIM905
    "writeonly layout active common partition resource subroutine packed input output half fixed superp double "
    "uint switch case default texture".split()
)
_OLD_NAMES = {
    "texture2DLod": "textureLod",
    "texture2DLodEXT": "textureLod",
    "textureCubeLod": "textureLod",
    "textureCubeLodEXT": "textureLod",
    "texture2DGradEXT": "textureGrad",
    "texture2DProj": "textureProj",
    "texture2D": "texture",
    "textureCube": "texture",
    "sampler2DRect": "sampler2D",
    "samplerCube": "sampler2D",
    "sampler3D": "sampler2D",
}


def free(name: str) -> str:
    """A name under which GLSL will take a variable."""
    return f"{name}_" if name in RESERVED else name


def mended(listing: Listing, given: frozenset[str] = frozenset()) -> Listing:
    """`given` holds the variables that the host declares."""
    source = Source(listing)
    for item in source.items:
        if item.kind == "directive" and item.type in ("extension", "version"):
            source.erase(source.span(item))
    _free_names(source, given)
    _zero_variables(source)
    defined = {name for item in source.items for name in item.names}
    source.rename({old: new for old, new in _OLD_NAMES.items() if old not in defined})
    return Listing.join([*_keep_builtins(source), source.listing()])


def _free_names(source: Source, given: frozenset[str]) -> None:
    types = {name for item in source.items if item.kind == "struct" for name in item.names} | {"void", "sampler2D"}
    declared = set(given & RESERVED)
    for index in source.find(*RESERVED):
        before = source.word(index - 1)
        is_listed = before == "," and source.word(index + 1) in (",", ";", "=")
        if before in types or PLAIN_TYPE.fullmatch(before) or is_listed:
            declared.add(source.words[index])
    functions = {item.names[0] for item in source.functions()}
    for index, word in enumerate(source.words):
        is_builtin = word in ("texture", "uint") and word not in functions and source.word(index + 1) == "("
        if word in declared and not is_builtin and not source.is_name(index + 1):
            source.texts[index] = free(word)


def _zero_variables(source: Source) -> None:
    """WebGL starts every variable and `out` parameter at zero, and short shaders count on it."""
    words = source.words
    for item in source.items:
        span = source.span(item)
        if item.kind == "variable" and item.qualifiers <= {"highp", "mediump", "lowp"}:
            _zero_declaration(source, span.start + len(item.qualifiers))
        if item.kind != "function":
            continue
        body = words.index("{", span.start)
        for part in source.parameters(item):
            type, name = source.word(part.stop - 2), source.texts[part.stop - 1]
            if "out" in words[part.start : part.stop] and PLAIN_TYPE.fullmatch(type):
                source.texts[body] += f" {name} = {type}(0);"
        index = body
        while (index := index + 1) < span.stop:
            if words[index] == "struct" and "{" in words[index : index + 3]:
                index = source.closing(words.index("{", index))
            elif index not in source.in_directive:
                _zero_declaration(source, index)


def _zero_declaration(source: Source, index: int) -> None:
    type = source.word(index)
    if PLAIN_TYPE.fullmatch(type) and source.is_name(index + 1) and source.word(index + 2) != "(":
        for part in source.parts(index + 1):
            if len(part) == 1 and source.word(part.stop) in (",", ";"):
                source.texts[part.start] += f" = {type}(0)"


def _keep_builtins(source: Source) -> list[str]:
    """A file's own `mod(int, int)` would hide every other `mod`: give it a new name, and the others that name too."""
    lines = []
    for name in sorted({item.names[0] for item in source.functions()} & signatures().keys() - RESERVED):
        own = {tuple(parameter_type(source, part) for part in source.parameters(f)) for f in source.functions(name)}
        source.rename({name: f"own_{name}"})
        for returns, takes in signatures()[name]:
            if takes not in own and not (returns == "bool" and takes == ("bool",)):
                declared = ", ".join(f"{type} own_{k}" for k, type in enumerate(takes))
                passed = ", ".join(f"own_{k}" for k in range(len(takes)))
                lines.append(f"{returns} own_{name}({declared}) {{ return {name}({passed}); }}")
    return lines


def parameter_type(source: Source, parameter: range) -> str:
    words = source.words[parameter.start : parameter.stop]
    return next((word for word in words if word not in QUALIFIERS), "") + "[]" * ("[" in words)
