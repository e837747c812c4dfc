"""Field reads like GLSL, but for its comments, declarations and predefined names."""

from pygments.lexer import inherit, words
from pygments.lexers.graphics import GLShaderLexer
from pygments.token import Token

_DECLARING = ("param", "state", "input", "output", "pixel", "map")
_PREDEFINED = ("uv", "xy", "res", "aspect", "t", "dt", "frame", "age", "col", "alpha", "pi", "tau", "map_index")


class FieldLexer(GLShaderLexer):
    tokens = {  # noqa: RUF012
        "root": [
            (r"#.*", Token.Comment),
            (words(_DECLARING, suffix=r"\b(?![ \t]*[-+*/=.,)\n])"), Token.Keyword),
            (words(("image", "color"), suffix=r"(?= +\w)"), Token.Keyword.Type),
            (words(_PREDEFINED, prefix=r"(?<!\.)", suffix=r"\b"), Token.Name.Builtin),
            (r"[^\S\n]+|\n", Token.Text),
            inherit,
        ]
    }
