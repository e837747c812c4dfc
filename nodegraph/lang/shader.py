"""What a piece of GLSL is: its kind, uniforms, inputs and outputs, and its text with every name made private.

Built-in operators and users' `glsl` nodes are read by this same code. In `Shader.body` each top-level name starts
with `MARK`, which a pass replaces with a prefix of its own for each node that it holds.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from .. import limits
from ..errors import ShaderError
from . import glsl
from .annotation import read_annotation
from .glsl import Item, Listing
from .initialiser import constant

MARK = "\x01"
KINDS = {"main": (), "source": (), "recolor": ("image",), "warp": ("image",), "blend": ("a", "b")}  # And their inputs.
# Names that each node has its own of, without declaring them.
PROVIDED = frozenset({
    "vUV", "iUV", "uResolution", "uTDOutputInfo", "uTD2DInfos", "uTDPass", "uTDCurrentDepth", "sTD2DInputs",
    "sTDNoiseMap", "gl_FragColor", "gl_FragCoord", "TD_NUM_2D_INPUTS", "TD_NUM_3D_INPUTS", "TD_NUM_2D_ARRAY_INPUTS",
    "TD_NUM_CUBE_INPUTS", "TD_NUM_COLOR_BUFFERS",
})  # fmt: skip
# Uniforms that, left unset, follow time or are the node's size.
TIMES = ("time", "uTime", "u_time")
SIZES = ("uResolution", "u_resolution")
_SIGNATURES: dict[str, tuple[str, list[list[str]]]] = {
    "main": ("void", [[]]),
    "source": ("vec4", [["vec2"]]),
    "recolor": ("vec4", [["vec4"], ["vec4", "vec2"]]),
    "warp": ("vec2", [["vec2"]]),
    "blend": ("vec4", [["vec4", "vec4"], ["vec4", "vec4", "vec2"]]),
}
_UNIFORM_TYPE = re.compile(r"float|int|uint|bool|[iub]?vec[234]|mat[234]|sampler2D")
ASSIGNS = frozenset(("=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "++", "--"))
_INPUTS = limits.Limit(64, "inputs that one shader calls")
_TD_LIBRARY = "lib/touchdesigner.glsl"


def private(name: str) -> str:
    """A name as it stands in `Shader.body`. Two underscores in a row are reserved."""
    return f"{MARK}u{name}" if name.startswith("_") else f"{MARK}_{name}"


@dataclass(frozen=True)
class Uniform:
    name: str
    type: str
    length: int = 0  # Of an array.
    notes: dict[str, Any] = field(default_factory=dict)  # What its comment and initialiser say.
    line: int = 0

    @property
    def width(self) -> int:
        """How many numbers one element holds."""
        side = int(self.type[-1]) if self.type[-1].isdigit() else 1
        return side * side if self.type.startswith("mat") else side


@dataclass(frozen=True)
class Input:
    name: str
    how: str  # "argument" of the kind's function, "function" that the text calls, or "sampler".
    help: str = ""
    once: bool = False  # It is read once a pixel, so what makes it may be inlined.
    in_place: bool = False  # It is read only at the pixel being made.


@dataclass(frozen=True)
class Variable:
    """An `in` or `out` of a whole shader."""

    name: str
    type: str
    index: int | None = None  # Within an array.
    help: str = ""


@dataclass(frozen=True, eq=False)
class Shader:
    kind: str  # One of KINDS, or "compute".
    body: Listing
    words: frozenset[str]  # Every name that it uses.
    provided: frozenset[str]  # Those of PROVIDED that it uses and does not declare.
    uniforms: tuple[Uniform, ...]
    leading: tuple[Input, ...]  # The kind's own inputs.
    named: tuple[Input, ...]  # The inputs that it declares.
    fewest_inputs: int  # To give every `sTD2DInputs[k]` a meaning.
    outputs: tuple[Variable, ...]
    varyings: tuple[Variable, ...]
    takes_uv: bool  # Whether `recolor` or `blend` also wants to know where it is.
    local_size: tuple[int, int] | None
    extensions: tuple[str, ...]
    help: str
    settings: dict[str, str]  # Defaults for a node's `filter`, `extend` and `format`.

    def inputs(self, count: int = 0) -> tuple[Input, ...]:
        """Its ports when `count` are wired: any beyond those it names are reached through `sTD2DInputs`."""
        end = max(self.fewest_inputs, count - len(self.named))
        plain = tuple(Input(f"input{index}", "sampler") for index in range(len(self.leading), end))
        return (*self.leading, *plain, *self.named)


def read_shader(text: str, read: glsl.Reader | None = None) -> Shader:
    return parse_shader(glsl.expand(text, read)) if read and "include" in text else _read_text(text)


@lru_cache(maxsize=1024)
def _read_text(text: str) -> Shader:
    return parse_shader(glsl.expand(text))


@lru_cache(maxsize=1024)
def parse_shader(listing: Listing) -> Shader:
    # TouchDesigner's sine table has one dimension, which GLSL ES lacks; it is a formula here.
    tokens = glsl.tokenize(re.sub(r"texture *\( *sTDSineLookup *,", "ng_sine(", listing.text))
    items = glsl.scan(tokens)
    defined = {name: item for item in items if item.kind == "function" for name in item.names}
    kind = _kind(listing, items)
    ports = [item for item in items if _is_port(item, defined)]
    _INPUTS.check(len(ports))
    unused = unreached(items, [item for item in items if not listing.origins[item.line][0] or kind in item.names])
    kept = [item for item in items if id(item) not in unused]
    texts = [word.text for item in kept for word in item.words]
    variables = [item for item in items if item.kind == "variable"]
    interface = [item for item in variables if item.qualifiers & {"uniform", "in", "varying", "out"}]
    hoisted = [item for item in kept if item.kind == "directive" and item.type in ("version", "extension", "line")]

    declared = {name for item in items for name in item.names} - {
        "sTD2DInputs",
        "uTD2DInfos",
        "uTDOutputInfo",
        "sTDNoiseMap",
    }
    provided = PROVIDED.intersection(texts) - declared
    local_size = next((_local_size(item, items, listing) for item in items if "local_size_x" in item.layout), None)
    if kind == "main" and (local_size or {"TDImageStoreOutput", "sTDComputeOutputs"}.intersection(texts)):
        kind, local_size = "compute", local_size or (8, 8)
    names = {name: private(name) for name in declared | provided}
    names |= {name: "texture" for name in ("texture2D", "textureCube") if name not in declared}

    prelude, exported = touchdesigner_functions(frozenset(t for t in texts if t.startswith("TD") and t not in declared))
    gone = [*interface, *ports, *hoisted, *(item for item in items if id(item) in unused)]
    body = nonblank(listing, glsl.rename(tokens, items, names | exported, {i for item in gone for i in item.span}))

    uniforms = read_uniforms([item for item in interface if "uniform" in item.qualifiers], items, listing)
    indexed = "sTD2DInputs" in provided
    entry = defined.get(kind)
    named = [
        (item.span.start, _function_input(item, entry if kind == "source" and not indexed else None, kept))
        for item in ports
    ]
    samplers = {u.name: u for u in uniforms if u.type == "sampler2D" and "palette" not in u.notes}
    named += [
        (item.span.start, Input(name, "sampler", item.comment))
        for item in interface
        for name in item.names
        if name in samplers
    ]
    inputs = {found.name: found for _, found in sorted(named, key=lambda pair: pair[0])}
    leading = tuple(Input(name, "argument", "", not indexed, kind != "warp") for name in KINDS.get(kind, ()))
    help, settings = opening_comment(tokens, listing)
    return Shader(
        kind=kind,
        body=Listing.join([prelude, body]) if prelude.text else body,
        words=frozenset(texts),
        provided=provided,
        uniforms=tuple(uniform for uniform in uniforms if uniform.name not in samplers),
        leading=leading,
        named=tuple(inputs.values()),
        fewest_inputs=max(_count(texts, "sTD2DInputs"), _count(texts, "uTD2DInfos") - len(inputs)),
        outputs=_outputs(kind, interface, items, texts, listing),
        varyings=tuple(Variable(n, i.type) for i in interface if i.qualifiers & {"in", "varying"} for n in i.names),
        takes_uv=entry is not None and len(_arguments(entry)) > len(leading),
        local_size=local_size,
        extensions=tuple(" ".join(w.text for w in item.words) for item in hoisted if item.type == "extension"),
        help=help,
        settings=settings,
    )


def _kind(listing: Listing, items: list[Item]) -> str:
    functions = [item for item in items if item.kind == "function" and item.names[0] in KINDS]
    # Helpers come before what calls them, so of two such names the later one is the shader's.
    entry = next((item for item in functions if item.names == ["main"]), functions[-1] if functions else None)
    if entry is None:
        if items and items[-1].kind != "directive" and items[-1].words[-1].text != ";" and _is_open(items[-1]):
            raise listing.error(items[-1].line, "this is never closed: a '}' or ';' is missing")
        raise ShaderError(
            "the code must define one of vec4 source(vec2 uv), vec4 recolor(vec4 c), vec2 warp(vec2 uv), "
            "vec4 blend(vec4 a, vec4 b) or void main()"
        )
    kind = entry.names[0]
    returns, takes = _SIGNATURES[kind]
    if entry.type != returns or [argument[0] for argument in _arguments(entry)] not in takes:
        raise listing.error(entry.line, f"'{kind}' must be declared as {returns} {kind}({', '.join(takes[0])})")
    if _is_open(items[-1]):
        raise listing.error(items[-1].line, "this is never closed: a '}' is missing")
    return kind


def _is_open(item: Item) -> bool:
    texts = [word.text for word in item.words]
    return item.kind != "directive" and texts.count("{") > texts.count("}") and texts[-1] != "}"


def _arguments(function: Item) -> list[list[str]]:
    texts = [word.text for word in function.words]
    inside = texts[texts.index("(") + 1 : texts.index(")") if ")" in texts else None]
    parts = ([text for text in part if text not in glsl.QUALIFIERS] for part in glsl.split_commas(inside))
    return [part for part in parts if part not in ([], ["void"])]


def _is_port(item: Item, defined: dict[str, Item]) -> bool:
    is_image = item.kind == "prototype" and item.type == "vec4" and [a[0] for a in _arguments(item)] == ["vec2"]
    return is_image and item.names[0] not in defined


def unreached(items: list[Item], roots: list[Item], wanted: Iterable[str] = ()) -> set[int]:
    """The functions and constants that nothing in `roots` reaches, which would only slow the compiler."""
    optional: dict[str, list[Item]] = {}
    root_ids = set(map(id, roots))
    pending = list(wanted)
    for item in items:
        if id(item) not in root_ids and item.kind in ("function", "prototype", "variable") and len(item.names) == 1:
            optional.setdefault(item.names[0], []).append(item)
        else:
            pending += [word.text for word in item.words]
    while pending:
        pending += [word.text for item in optional.pop(pending.pop(), ()) for word in item.words]
    return {id(item) for left in optional.values() for item in left}


def nonblank(source: Listing, lines: list[str]) -> Listing:
    kept = [(line.rstrip(), origin) for line, origin in zip(lines, source.origins, strict=True) if line.strip()]
    return Listing("\n".join(line for line, _ in kept), tuple(origin for _, origin in kept))


@lru_cache(maxsize=64)
def touchdesigner_functions(wanted: frozenset[str]) -> tuple[Listing, dict[str, str]]:
    """Those of TouchDesigner's functions that are wanted, under names that cannot meet the user's own."""
    if not wanted - {"TDOutputSwizzle", "TDTexInfo"}:
        return Listing(), {}
    listing = glsl.expand(f'#include "{_TD_LIBRARY}"')
    tokens = glsl.tokenize(listing.text)
    items = glsl.scan(tokens)
    names = {name: f"{MARK}t_{name}" for item in items for name in item.names}
    unused = unreached(items, [], wanted)
    lines = glsl.rename(tokens, items, names, {i for item in items if id(item) in unused for i in item.span})
    return nonblank(listing, lines), {name: names[name] for name in wanted if name in names}


def _whole_number(text: str, items: list[Item], listing: Listing, at: Item) -> int:
    """An array's size or a layout's value: a number, or a macro or constant that is one."""
    for item in reversed(items):
        if text in item.names:
            text = "".join(word.text for word in item.words).removesuffix(";").rpartition(text)[2].strip("=()")
    if not re.fullmatch(r"\d{1,4}u?", text):
        raise listing.error(at.line, f"'{text}' must be a plain whole number below 10,000 here")
    return int(text.removesuffix("u"))


def _local_size(item: Item, items: list[Item], listing: Listing) -> tuple[int, int]:
    x, y = (_whole_number(item.layout.get(f"local_size_{axis}", "1"), items, listing, item) for axis in "xy")
    return x, y


def read_uniforms(declarations: list[Item], items: list[Item], listing: Listing) -> list[Uniform]:
    found = {}
    for item in declarations:
        if PROVIDED.intersection(item.names) - {"uResolution", "uTDPass"}:
            continue  # Tutorials declare what TouchDesigner already has.
        if not _UNIFORM_TYPE.fullmatch(item.type):
            raise listing.error(item.line, f"a uniform of type '{item.type}' cannot be a parameter or an input")
        if not item.names or any(word.text == "uniform" for word in item.words[1:]) or item.words[-1].text != ";":
            raise listing.error(item.line, "this uniform needs a name and then a ';'")
        for name, size, initialiser in item.declarators():
            values = constant(initialiser, items) if initialiser else []
            if values is None:
                raise listing.error(item.line, f"cannot work out the default of '{name}'; write it as plain numbers")
            width = Uniform(name, item.type).width
            length = 0 if size is None else _whole_number(size or str(len(values) // width or ""), items, listing, item)
            if length and item.type == "sampler2D":
                raise listing.error(item.line, "declare each sampler2D by itself, or use sTD2DInputs")
            notes = read_annotation(item.comment, scalar=not length and not item.type[-1].isdigit())
            if _is_prose(Uniform(name, item.type, length, notes), bool(values)):
                notes = {"help": item.comment}
            if values:
                notes.setdefault("default", values[0] if len(values) == 1 else values)
            file, line = listing.origins[item.line]
            found[name] = Uniform(name, item.type, length, notes, 0 if file else line)
    return list(found.values())


def _is_prose(uniform: Uniform, has_initialiser: bool) -> bool:
    """Whether a comment such as `3 octaves look best` or `true if lit` only seems to open with a default."""
    default, help = uniform.notes.get("default"), uniform.notes.get("help", "")
    if uniform.notes.keys() != {"default", "help"} or isinstance(default, str) or not help or help[0].isupper():
        return False
    is_misfit = isinstance(default, list) and not uniform.length and len(default) != uniform.width
    is_misfit |= isinstance(default, bool) and uniform.type != "bool"
    return is_misfit or has_initialiser or uniform.name in (*TIMES, *SIZES)


def _function_input(port: Item, entry: Item | None, items: list[Item]) -> Input:
    name = port.names[0]
    uses = sum(word.text == name for item in items if item is not port for word in item.words)
    texts = [word.text for word in entry.words] if entry else []
    if entry is None or uses != texts.count(name):
        return Input(name, "function", port.comment)
    calls = [index for index, text in enumerate(texts) if text == name]
    uv = _arguments(entry)[0][-1]
    body = texts[texts.index("{") :] + [""] * 3
    moved = any(_is_written(body, index) for index, text in enumerate(body) if text == uv)
    writers = {i.names[0] for i in items if i.kind == "function" and any(w.text in ("inout", "out") for w in i.words)}
    writers |= {i.names[0] for i in items if i.type == "define" and i.names and any(w.text in ASSIGNS for w in i.words)}
    moved |= not writers.isdisjoint(body)
    in_place = not moved and all(texts[i + 1 : i + 4] == ["(", uv, ")"] for i in calls)
    return Input(name, "function", port.comment, len(calls) == 1 and not _in_loop(texts, calls[0]), in_place)


def _is_written(texts: list[str], index: int) -> bool:
    after = texts[index + 3 if texts[index + 1] == "." else index + 1]
    return texts[index - 1] in ("vec2", "++", "--") or after in (*ASSIGNS, "[")


def _in_loop(texts: list[str], index: int) -> bool:
    """Whether the function's outermost statement that holds this word may be a loop."""
    looping, depth = False, 0
    for text in texts[:index]:
        depth += (text in "({") - (text in ")}")
        looping = text in ("for", "while", "do") or (looping and not (depth == 1 and text in ";}"))
    return looping


def _count(texts: list[str], array: str, most: int = 32) -> int:
    """One more than the highest index that is written out after this name, in brackets or as a first argument."""
    after = [texts[i + 2 : i + 3] for i, text in enumerate(texts) if text == array and texts[i - 1] != "sampler2D"]
    count = max(
        (int(text[0].rstrip("u")) + 1 if text and re.fullmatch(r"\d{1,9}u?", text[0]) else 1 for text in after),
        default=0,
    )
    if count > most:
        raise ShaderError(f"{array}[{count - 1}] is past the limit of {most}")
    return count


def _outputs(
    kind: str, interface: list[Item], items: list[Item], texts: list[str], listing: Listing
) -> tuple[Variable, ...]:
    if kind == "compute":
        count = max(1, *(_count(texts, name, 8) for name in ("TDImageStoreOutput", "sTDComputeOutputs")))
        return tuple(Variable(f"output{index}", "vec4") for index in range(count))
    if kind != "main":
        return (Variable("out", "vec4"),)
    placed: dict[int, Variable] = {}
    for item in sorted((i for i in interface if "out" in i.qualifiers), key=lambda i: "location" not in i.layout):
        if not re.fullmatch(r"float|vec[234]", item.type):
            raise listing.error(item.line, f"an output must be a float or a vector of floats, not '{item.type}'")
        location = _whole_number(item.layout.get("location", "0"), items, listing, item)
        for name, size, _ in item.declarators():
            size = "1" if size == "TD_NUM_COLOR_BUFFERS" else size
            for index in [None] if size is None else range(_whole_number(size, items, listing, item)):
                while location in placed:
                    location += 1
                if location >= 8:
                    raise listing.error(item.line, "this is past the limit of 8 outputs")
                if all((other.name, other.index) != (name, index) for other in placed.values()):
                    placed[location] = Variable(name, item.type, index, item.comment)
    if "gl_FragColor" in texts and not placed:
        return (Variable("gl_FragColor", "vec4"),)
    if not placed:
        raise ShaderError("the shader has no output: declare one, as in 'out vec4 color;'")
    return tuple(placed.get(location, Variable(f"unused{location}", "vec4")) for location in range(max(placed) + 1))


def opening_comment(tokens: list[glsl.Token], listing: Listing) -> tuple[str, dict[str, str]]:
    lines, settings = [], {}
    for token in tokens:
        if token.kind == "comment" and not listing.origins[token.line][0]:
            line = token.text.strip("/* \n")
            if match := re.fullmatch(r"(filter|extend|format): *(\w+)", line):
                settings[match[1]] = match[2]
            else:
                lines.append(line)
        elif token.kind not in ("space", "newline"):
            break
    return " ".join(lines), settings
