"""GLSL that is not a picture: a function of one point, a compute kernel, or one stage of a material.

It is read into the same `Shader` as an image's, so its uniforms become parameters in the same way. Its `in` and `out`
declarations are left out of the body and keep their names, since they mean something to the code around it.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

from ..errors import ShaderError
from . import glsl
from .glsl import Listing
from .shader import (
    ASSIGNS,
    Input,
    Shader,
    Variable,
    nonblank,
    opening_comment,
    private,
    read_uniforms,
    touchdesigner_functions,
    unreached,
)

_KEYWORDS = frozenset(("return", "else", "do"))


@dataclass(frozen=True, eq=False)
class Unit(Shader):
    """Its `kind` is `point` or `main`; `varyings` are its `in` variables, and `outputs` its `out` variables."""

    texts: tuple[str, ...] = ()  # Its words, in order.
    declarations: Listing = Listing()  # noqa: RUF009  Its `in` and `out` declarations, a line each.
    initial: tuple[tuple[str, str], ...] = ()  # The initialisers that those have.
    own: frozenset[str] = frozenset()  # Its private names.

    def mentions(self, name: str) -> list[int]:
        """Where a name stands for a variable: not for a function, a member or one of its top-level names."""
        if name not in self.words or name in self.own:
            return []
        texts = self.texts
        return [i for i, text in enumerate(texts) if text == name and texts[i - 1] != "." and texts[i + 1] != "("]

    def declarations_of(self, name: str) -> int:
        """How many local variables and arguments have this name."""
        return sum(self.texts[i - 1].isidentifier() and self.texts[i - 1] not in _KEYWORDS for i in self.mentions(name))

    def assignments(self, name: str) -> int:
        """In how many places it may write such a variable."""
        texts, passes_back, count = self.texts, not self.words.isdisjoint(("inout", "out")), 0
        for start in self.mentions(name):
            end = start + 1
            while texts[end] in (".", "["):
                end = end + 2 if texts[end] == "." else self.closing(end) + 1
            is_argument = texts[start - 1] in ("(", ",") and texts[end] in (")", ",")
            is_assigned = texts[end] in ASSIGNS or "".join(texts[end : end + 2]) in ("<<=", ">>=")  # Two tokens each.
            count += is_assigned or texts[start - 1] in ("++", "--") or (passes_back and is_argument)
        return count

    def closing(self, opening: int) -> int:
        """The place of the `]` that matches the `[` here."""
        depth = 0
        for index in range(opening, len(self.texts) - 2):
            depth += (self.texts[index] == "[") - (self.texts[index] == "]")
            if not depth:
                return index
        return len(self.texts) - 2


def read_unit(text: str, read: glsl.Reader | None = None) -> Unit:
    return _parse(glsl.expand(text, read))


@cache
def library_unit(name: str) -> Unit:
    """One of our own files, such as `parts/pop/transform.glsl`."""
    return read_unit(glsl.library_text(name) or "")


@lru_cache(maxsize=256)
def _parse(listing: Listing) -> Unit:
    tokens = glsl.tokenize(listing.text)
    items = glsl.scan(tokens)
    functions = {name for item in items if item.kind == "function" for name in item.names}
    if not (kind := next((name for name in ("main", "point") if name in functions), None)):
        raise ShaderError("the code must define void main(), or for points void point()")
    # A uniform may take the name of an included function, which is then left out.
    taken = {name for item in items if "uniform" in item.qualifiers for name in item.names}
    hidden = {id(i) for i in items if i.kind == "function" and listing.origins[i.line][0] and i.names[0] in taken}
    seen = [item for item in items if id(item) not in hidden]
    unused = hidden | unreached(seen, [item for item in seen if not listing.origins[item.line][0]], [kind])
    kept = [item for item in items if id(item) not in unused]
    variables = [item for item in kept if item.kind == "variable"]
    uniform_items = [item for item in variables if "uniform" in item.qualifiers]
    ports = [item for item in variables if item.qualifiers & {"in", "out"}]
    hoisted = [item for item in kept if item.kind == "directive" and item.type in ("version", "extension", "line")]
    gone = {id(item) for item in (*uniform_items, *ports, *hoisted)} | unused
    texts = [word.text for item in kept if id(item) not in gone for word in item.words]

    own = {name for item in kept for name in item.names} - {name for item in ports for name in item.names}
    prelude, exported = touchdesigner_functions(frozenset(t for t in texts if t.startswith("TD") and t not in own))
    names = {name: private(name) for name in own} | exported | {"texture2D": "texture", "gl_PointSize": "ng_point_size"}
    dropped = {index for item in items if id(item) in gone for index in item.span}
    body = nonblank(listing, glsl.rename(tokens, items, names, dropped))

    uniforms = read_uniforms(uniform_items, items, listing)
    images = [u for u in uniforms if u.type == "sampler2D" and "palette" not in u.notes]
    comments = {name: item.comment for item in uniform_items for name in item.names}
    ports = [item for item in ports if "local_size_x" not in item.layout]
    ins, outs = (
        tuple(
            Variable(name, item.type, None if size is None else 0, item.comment)
            for item in ports
            if way in item.qualifiers
            for name, size, _ in item.declarators()
            if name in item.names
        )
        for way in ("in", "out")
    )
    return Unit(
        kind=kind,
        body=Listing.join([prelude, body]) if prelude.text else body,
        words=frozenset(texts),
        provided=frozenset(),
        uniforms=tuple(uniform for uniform in uniforms if uniform not in images),
        leading=(),
        named=tuple(Input(image.name, "sampler", comments[image.name]) for image in images),
        fewest_inputs=0,
        outputs=outs,
        varyings=ins,
        takes_uv=False,
        local_size=None,
        extensions=tuple(" ".join(w.text for w in item.words) for item in hoisted if item.type == "extension"),
        help=opening_comment(tokens, listing)[0],
        settings={},
        texts=(*texts, ";", ";", ";"),
        declarations=Listing(
            "\n".join(" ".join(word.text for word in item.words) for item in ports),
            tuple(listing.origins[item.line] for item in ports),
        ),
        initial=tuple((name, value) for item in ports for name, _, value in item.declarators() if value),
        own=frozenset(own),
    )
