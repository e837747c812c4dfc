"""Colours for code. To highlight another language, add its Pygments lexer to `LEXERS`."""

import re
from collections.abc import Callable

from pygments.lexer import Lexer
from pygments.lexers.graphics import GLShaderLexer
from pygments.token import Token

from ..kit import theme
from .field_lexer import FieldLexer

LEXERS: dict[str, Callable[[], Lexer]] = {"glsl": GLShaderLexer, "field": FieldLexer}
COLORS = {
    Token.Comment.Preproc: (255, 148, 112),
    Token.Comment.PreprocFile: (255, 148, 112),
    Token.Comment: (126, 132, 150),
    Token.Keyword.Type: (104, 214, 200),
    Token.Keyword: (186, 160, 255),
    Token.Name.Builtin: (122, 190, 255),
    Token.Name.Function: (122, 190, 255),
    Token.Literal: (255, 200, 120),
    Token.Operator: (176, 182, 200),
    Token.Punctuation: (176, 182, 200),
}


def layers(code: str, language: str) -> dict[theme.Color, str]:
    """For each colour, the code with all else blanked. In a monospace font they lie exactly over each other."""
    code = code.replace("\t", "    ")
    runs = []
    for start, kind, text in LEXERS.get(language, GLShaderLexer)().get_tokens_unprocessed(code + "\n"):
        is_called = kind is Token.Name and code.startswith("(", start + len(text))
        kind = Token.Name.Function if is_called else kind
        runs.append((next((color for family, color in COLORS.items() if kind in family), theme.TEXT), text))
    colors = dict.fromkeys(color for color, _ in runs)
    return {
        color: "".join(text if own == color else re.sub(r"[^\n]", " ", text) for own, text in runs) for color in colors
    }
