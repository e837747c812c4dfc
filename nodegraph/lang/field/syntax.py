"""From a kernel's text to its tree: lark does the parsing, and this decides where statements end."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NoReturn, cast

import lark
from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from ...errors import ShaderError
from ...limits import Limit

CHARACTERS = Limit(500_000, "characters in a Field kernel")
DEEPEST = 150

BINARY = {"TIMES", "POWER", "AND", "OR", "COMPARE", "QMARK", "COLON"}
WANTS_MORE = BINARY | {"SIGN", "COMMA", "EQUAL", "COMPOUND"}
WORDING = {
    **{"RPAR": "')'", "RSQB": "']'", "RBRACE": "'}'", "LPAR": "'('", "LBRACE": "'{'", "EQUAL": "'='"},
    **{"COMMA": "','", "COLON": "':'", "SEMICOLON": "';'", "NAME": "a name", "_END": "the end of the line"},
}


class Tree(lark.Tree):
    children: list[Any]  # The grammar says which are trees and which are tokens.


def refuse(where: Tree | Token | UnexpectedCharacters, cause: str) -> NoReturn:
    place = where.meta if isinstance(where, Tree) else where
    raise ShaderError(f"column {place.column or 1}: {cause}", line=place.line or 1)


def refuse_other_domain(where: Tree | Token, what: str) -> NoReturn:
    refuse(where, f"{what} belongs to mesh and audio kernels; only pixel kernels are supported")


class Layout(PostLex):
    """Turns each run of line feeds and semicolons that ends a statement into one `_END`, and drops the rest."""

    always_accept = ("NEWLINE", "COMMENT")

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        brackets, indent = 0, 0
        last: Token | None = None
        gap: list[Token] = []
        for token in stream:
            if token.type == "COMMENT":
                if token.startswith("/*") and not token[2:].endswith("*/"):
                    refuse(token, "this comment is never closed")
            elif token.type == "NEWLINE" or (token.type == "SEMICOLON" and not brackets):
                gap += [] if brackets else [token]
            else:
                if token == "attrib":
                    refuse_other_domain(token, "'attrib'")
                ends = last is not None and self.separates(last, gap, token, indent)
                if ends:
                    yield Token.new_borrow_pos("_END", "", gap[0] if gap else token)
                if ends or last is None:
                    indent = token.column or 0
                brackets += (token.type in ("LPAR", "LSQB")) - (token.type in ("RPAR", "RSQB"))
                last, gap = token, []
                yield token

    @staticmethod
    def separates(last: Token, gap: list[Token], token: Token, indent: int) -> bool:
        if token.type == "ELSE":
            return False
        if last.type == "RBRACE" or ";" in gap:
            return True
        # A sign can also open a bare expression; only its indentation tells the two apart.
        carries_on = token.type in BINARY or (token.type == "SIGN" and (token.column or 0) > indent)
        return bool(gap) and last.type not in WANTS_MORE and not carries_on


@cache
def parser() -> Lark:
    return Lark.open(
        "grammar.lark",
        rel_to=__file__,
        parser="lalr",
        lexer="basic",
        postlex=Layout(),
        propagate_positions=True,
        tree_class=Tree,
    )


def parse(text: str) -> Tree:
    CHARACTERS.check(len(text))
    try:
        tree = cast(Tree, parser().parse(text))
    except UnexpectedCharacters as fault:
        refuse(fault, "a pixel kernel has no strings" if fault.char in "\"'" else f"unexpected {fault.char!r}")
    except UnexpectedToken as fault:
        found = {"_END": "end of statement", "$END": "end of text"}.get(fault.token.type, f"'{fault.token}'")
        wanted = [words for kind, words in WORDING.items() if kind in (fault.accepts or fault.expected)]
        wanted = ["a value"] if "NUMBER" in fault.expected else wanted
        refuse(fault.token, f"unexpected {found}" + (f"; expected {' or '.join(wanted[:3])}" if wanted else ""))
    level = [tree]
    for _ in range(DEEPEST):
        level = [child for parent in level for child in parent.children if isinstance(child, Tree)]
    if level:
        place = next((branch for branch in level if not branch.meta.empty), tree)
        refuse(place, f"this nests more than {DEEPEST} deep; split it into several statements")
    return tree
