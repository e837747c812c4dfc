"""Scanning GLSL: tokens, includes, top-level declarations, renaming, and the map back to the user's lines."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import pairwise, takewhile
from typing import NamedTuple

from .. import limits
from ..errors import Error, ShaderError, unknown

Origin = tuple[str, int]  # An included file's name, or "" for the text itself, and a line from 1; 0 if generated.
Reader = Callable[[str, str], tuple[str, str]]  # (name, the including file) to (the file's own name, its text)

_TOKEN = re.compile(
    r"(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|(?P<newline>\n)|(?P<space>[^\S\n]+|\\\n)|(?P<name>[A-Za-z_]\w*)"
    r"|(?P<number>0[xX]\w+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\w*)|(?P<symbol>\+\+|--|##|[-+*/%<>=!&|^]=|.)",
    re.S | re.A,
)
_INCLUDE = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]""", re.S | re.M)
_INVISIBLE = {0xA0: " ", 0x202F: " ", 0x200B: None, 0xFEFF: None, 0: None}  # What web pages add to pasted code.
QUALIFIERS = frozenset(
    "const uniform in out inout varying attribute highp mediump lowp flat smooth noperspective centroid invariant "  # noqa: SIM905
    "precise shared buffer readonly writeonly coherent restrict volatile".split()
)
LIBRARY = "nodegraph:"  # Begins the name of each of our own shader files.


@dataclass(frozen=True)
class Listing:
    """Text that knows where each of its lines came from."""

    text: str = ""
    origins: tuple[Origin, ...] = field(default=(), repr=False)

    @staticmethod
    def of(text: str, file: str | None = "") -> "Listing":
        """Number the lines of a file, or with `file=None` mark them as generated."""
        lines = re.split(r"\r\n?|\n", text.translate(_INVISIBLE))
        origins = tuple(("", 0) if file is None else (file, number + 1) for number in range(len(lines)))
        return Listing("\n".join(lines), origins)

    @staticmethod
    def join(parts: Iterable["Listing | str"]) -> "Listing":
        listings = [
            Listing(part, (("", 0),) * (part.count("\n") + 1)) if isinstance(part, str) else part for part in parts
        ]
        return Listing("\n".join(p.text for p in listings), tuple(origin for p in listings for origin in p.origins))

    def error(self, index: int, cause: str) -> ShaderError:
        """An error at the line with this index, told in the user's own lines."""
        file, line = self.origins[index] if 0 <= index < len(self.origins) else ("", 0)
        if file:
            return ShaderError(f"in '{file.removeprefix(LIBRARY)}', line {line}: {cause}")
        return ShaderError(cause, line=line)


class Token(NamedTuple):
    kind: str  # comment, newline, space, name, number or symbol
    text: str
    line: int  # An index into the listing's lines.


def tokenize(text: str) -> list[Token]:
    tokens, line = [], 0
    for match in _TOKEN.finditer(text):
        tokens.append(Token(match.lastgroup or "", match[0], line))
        line += match[0].count("\n")
    return tokens


@cache
def library_text(name: str) -> str | None:
    """The text of one of our own files, such as `lib/noise.glsl`."""
    file = files("nodegraph.shaders").joinpath(name)
    return (
        file.read_text(encoding="utf-8")
        if re.fullmatch(r"\w{1,40}(/[\w-]{1,40}){,3}\.\w{1,9}", name, re.A) and file.is_file()
        else None
    )


def in_library(name: str) -> str | None:
    spellings = (name, f"lib/{name}", f"{name}.glsl", f"lib/{name}.glsl", name.removeprefix("shaders/"))
    return next((spelling for spelling in spellings if library_text(spelling) is not None), None)


def replace_includes(text: str, replacement: Callable[[str], str]) -> str:
    return _INCLUDE.sub(lambda m: m[0].replace(m[1], replacement(m[1])) if m[1] else m[0], text)


def expand(text: str, read: Reader | None = None, file: str = "") -> Listing:
    """Put each included file in place, once. The user's own files, which `read` finds, come before ours."""
    seen: set[str] = set()

    def find(name: str, within: str) -> tuple[str, str]:
        ours = in_library(name)
        if read and not within.startswith(LIBRARY):
            try:
                return read(name, within)
            except Error:
                if not ours:
                    raise
        if not ours:
            raise ShaderError(
                unknown(
                    "include", name, (f"lib/{f.name}" for f in files("nodegraph.shaders").joinpath("lib").iterdir())
                )
            )
        return LIBRARY + ours, library_text(ours) or ""

    def parts(listing: Listing, within: str, depth: int) -> Iterator[Listing]:
        limits.NESTING.check(depth)
        lines, start, index, offset = listing.text.split("\n"), 0, 0, 0
        for match in _INCLUDE.finditer(listing.text):
            if not match[1]:
                continue
            index, offset = index + listing.text.count("\n", offset, match.start()), match.start()
            if index > start:
                yield Listing("\n".join(lines[start:index]), listing.origins[start:index])
            start = index + 1
            try:
                name, included = find(match[1], within)
            except Error as error:
                raise listing.error(index, f"{error.file}: {error.cause}".lstrip(": ")) from None
            if name not in seen:
                seen.add(name)
                yield from parts(Listing.of(included, name), name, depth + 1)
        if start < len(lines):
            yield Listing("\n".join(lines[start:]), listing.origins[start:])

    return Listing.join(parts(Listing.of(text, file), file, 0))


@dataclass
class Item:
    """A directive, or a declaration at the top level."""

    kind: str  # directive, function, prototype, variable or struct
    words: list[Token]  # Its tokens, less spaces, comments and any `layout(...)`.
    span: range  # Where it lies among all the tokens.
    names: list[str] = field(default_factory=list)  # What it declares.
    qualifiers: frozenset[str] = frozenset()
    type: str = ""
    layout: dict[str, str] = field(default_factory=dict)
    comment: str = ""  # What follows it on its last line.

    @property
    def line(self) -> int:
        return self.words[0].line

    def declarators(self) -> Iterator[tuple[str, str | None, str]]:
        """For each variable: its name, the text of its array size if it has one, and of its initialiser."""
        texts = [word.text for word in self.words[:-1] if word.text not in QUALIFIERS]
        texts = texts[texts.index("}") + 1 :] if self.kind == "struct" and "}" in texts else texts[1:]
        shared_size = None
        if texts[:1] == ["["] and "]" in texts:
            shared_size, texts = "".join(texts[1 : texts.index("]")]), texts[texts.index("]") + 1 :]
        for part in split_commas(texts):
            head, _, initialiser = " ".join(part).partition(" = ")
            name, bracket, size = head.replace(" ", "").partition("[")
            if name.isidentifier():
                yield name, size.removesuffix("]") if bracket else shared_size, initialiser


def split_commas(texts: list[str]) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    depth = 0
    for text in texts:
        depth += (text in "([{") - (text in ")]}")
        if text == "," and depth == 0:
            parts.append([])
        else:
            parts[-1].append(text)
    return parts


def scan(tokens: list[Token]) -> list[Item]:
    """Find the directives and the top-level declarations, in the order in which they end."""
    items: list[Item] = []
    words: list[Token] = []
    start = depth = index = 0
    depths: list[int] = []  # At each open #if: both sides of an #else may open the same brace.
    while index < len(tokens):
        token = tokens[index]
        index += 1
        if token.kind in ("comment", "space", "newline"):
            continue
        if token.text == "#":
            first = index - 1
            while index < len(tokens) and tokens[index].kind != "newline":
                index += 1
            line = [t for t in tokens[first:index] if t.kind not in ("comment", "space")]
            verb = line[1].text if len(line) > 1 else ""
            items.append(Item("directive", line, range(first, index), type=verb))
            items[-1].names = [word.text for word in line[2:3] if verb == "define"]
            if verb.startswith("if"):
                depths.append(depth)
            elif verb in ("else", "elif") and depths:
                depth = depths[-1]
            elif verb == "endif" and depths:
                depths.pop()
            continue
        if not words:
            start = index - 1
        words.append(token)
        depth += (token.text == "{") - (token.text == "}")
        if depth <= 0 and (token.text == ";" or (token.text == "}" and _has_body(words))):
            items.append(_declaration(words, range(start, index), _trailing_comment(tokens, index)))
            words, depth = [], 0
    if words:  # Unfinished: the driver will say what is wrong with it.
        items.append(_declaration(words, range(start, len(tokens)), ""))
    return items


def _has_body(words: list[Token]) -> bool:
    return next((before.text == ")" for before, word in pairwise(words) if word.text == "{"), False)


def _trailing_comment(tokens: list[Token], index: int) -> str:
    following = next((token for token in tokens[index : index + 2] if token.kind != "space"), None)
    return following.text[2:].removesuffix("*/").strip() if following and following.kind == "comment" else ""


def _declaration(words: list[Token], span: range, comment: str) -> Item:
    texts = [word.text for word in words]
    layout = {}
    if "layout" in texts[:3] and (first := texts.index("layout")) + 1 < len(texts) - 1 and ")" in texts[first:-1]:
        last = texts.index(")", first)
        layout = {part[0]: "".join(part[2:]) for part in split_commas(texts[first + 2 : last]) if part}
        words, texts = words[:first] + words[last + 1 :], texts[:first] + texts[last + 1 :]
    qualifiers = list(takewhile(QUALIFIERS.__contains__, texts))
    rest = texts[len(qualifiers) :]
    item = Item("variable", words, span, [], frozenset(qualifiers), rest[0] if rest else "", layout, comment)
    opener = next((i for i, text in enumerate(rest) if text in "({=;"), 0)
    if item.type == "struct":
        item.kind = "struct"
        item.names = [name for name in rest[1:2] if name != "{"] + [name for name, _, _ in item.declarators()]
    elif opener >= 2 and rest[opener] == "(":
        item.kind, item.names = "function" if "{" in rest else "prototype", [rest[opener - 1]]
    elif opener and rest[opener] != "{" and item.type != "precision":
        item.names = [name for name, _, _ in item.declarators()]
    return item


def rename(tokens: list[Token], items: list[Item], names: Mapping[str, str], dropped: Collection[int]) -> list[str]:
    """The text of each line, with top-level names replaced, comments gone, and the tokens at `dropped` left out."""
    macros = {name for item in items if item.kind == "directive" for name in item.names}
    # A variable may share its name with a built-in function, as a uniform called `mix` or `step` does.
    variables = {name for item in items if item.kind == "variable" for name in item.names}
    variables -= {name for item in items if item.kind != "variable" for name in item.names}
    private = _private_words(tokens, items, macros)
    significant = [i for i, token in enumerate(tokens) if token.kind not in ("comment", "space", "newline")]
    texts = [token.text for token in tokens]
    for before, index, after in zip([None, *significant], significant, [*significant[1:], None], strict=False):
        text = texts[index]
        if text not in names or id(tokens[index]) in private or (before is not None and texts[before] == "#"):
            continue
        is_member = before is not None and texts[before] == "." and text not in macros
        is_builtin_call = after is not None and texts[after] == "(" and text in variables
        if not is_member and not is_builtin_call:
            texts[index] = names[text]
    lines, owed = [""], 0  # Lines that a comment or a backslash joins are made up for at the next line's end.
    for index, token in enumerate(tokens):
        if token.kind == "newline":
            lines += [""] * (owed + 1)
            owed = 0
        elif token.kind in ("comment", "space") and (token.kind == "comment" or "\n" in token.text):
            lines[-1] += " " * (token.kind == "comment")
            owed += token.text.count("\n")
        elif index not in dropped:
            lines[-1] += texts[index]
        if owed and token.kind == "comment" and not lines[-1].lstrip().startswith("#"):
            lines += [""] * owed
            owed = 0
    return lines + [""] * owed


def _private_words(tokens: list[Token], items: list[Item], macros: set[str]) -> set[int]:
    """Struct members and macro arguments, which may be spelled like a top-level name without being it."""
    private: set[int] = set()
    for item in items:
        texts = [word.text for word in item.words]
        if item.kind == "struct" and "}" in texts:
            inside = pairwise(item.words[: texts.index("}")])
            private |= {id(word) for word, after in inside if after.text in ",;[" and word.text not in macros}
        elif item.type == "define" and ")" in texts and _takes_arguments(tokens, item):
            arguments = texts[4 : texts.index(")")]
            private |= {id(word) for word in item.words[4:] if word.text in arguments}
    return private


def _takes_arguments(tokens: list[Token], macro: Item) -> bool:
    name = tokens.index(macro.words[2], macro.span.start)
    return [token.text for token in tokens[name + 1 : name + 2]] == ["("]  # With no space between.
