"""The type of each expression, and the conversions that it needs."""

import re
from collections import ChainMap
from collections.abc import Collection
from typing import NamedTuple

from ...errors import ShaderError
from ..builtins import PLAIN_TYPE, Signature, shape, signatures, vector
from ..source import Source
from . import oldest

VARIES, COUNTS, CONSTANT = range(3)  # What a value depends on: anything; a loop's counter; nothing.
_RANKS = ("int", "uint", "float")  # Each converts to those after it.
_LEVELS = ("||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")
_PAIRS = ("||", "^^", "&&", "<<", ">>", "<<=", ">>=")  # The tokenizer gives these in two parts.


class Unsupported(ShaderError):
    """`within` is the function in which it was met."""

    within = ""


class Value(NamedTuple):
    type: str  # An array's ends in `[]`.
    first: int = 0
    last: int = 0
    fixity: int = VARIES


class Expressions:
    def __init__(self, source: Source, is_oldest: bool, own: Collection[str]) -> None:
        self.source, self.is_oldest, self.own = source, is_oldest, own
        self.at = 0
        self.function = ""
        self.scopes: ChainMap[str, Value] = ChainMap({"gl_FragCoord": Value("vec4"), "gl_FragColor": Value("vec4")})
        self.structs: dict[str, dict[str, str]] = {}
        self.functions: dict[str, list[Signature]] = {}
        self.helpers: dict[object, str] = {}
        self.modern: set[str] = set()

    @property
    def word(self) -> str:
        return self.source.word(self.at)

    def take(self, *wanted: str) -> str:
        """Pass the next word if it is one of these, or with none given, whatever it is."""
        word = self.word
        if not word:
            raise self.unsupported("the shader ends too soon")
        if wanted and word not in wanted:
            return ""
        self.at += 1
        return word

    def expect(self, wanted: str) -> None:
        if not self.take(wanted):
            raise self.unsupported(f"cannot read the shader at '{' '.join(self.source.words[self.at :][:8])}'")

    def unsupported(self, cause: str) -> Unsupported:
        error = Unsupported(cause)
        error.within = self.function
        return error

    def is_type(self, word: str) -> bool:
        return bool(PLAIN_TYPE.fullmatch(word)) or word in ("void", "sampler2D") or word in self.structs

    def type(self) -> str:
        name = self.take()
        if re.fullmatch(r"uint|uvec.|mat.x.", name):
            self.modern.add("uint" if name[0] == "u" else name)
        if self.word == "[":
            self.modern.add("arrays as values")
        return name + self.brackets()

    def brackets(self) -> str:
        if not self.take("["):
            return ""
        if self.word != "]":
            self.expression()
        self.expect("]")
        return "[]"

    def convert(self, value: Value, wanted: str) -> Value:
        """Give a scalar or vector the element of another type, if that is a conversion that the desktop makes."""
        (element, width), target = shape(value.type), "float" if wanted.startswith("mat") else shape(wanted)[0]
        if element not in _RANKS or target not in _RANKS or _RANKS.index(element) >= _RANKS.index(target):
            return value
        if value.first == value.last and re.fullmatch(r"0|[1-9]\d*", self.source.texts[value.first]):
            self.source.texts[value.first] += ".0" if target == "float" else "u"
        else:
            self.source.wrap(value.first, value.last, f"{vector(target, width)}(", ")")
        return value._replace(type=vector(target, width))

    def expression(self) -> Value:
        value = start = self.assignment()
        while self.take(","):
            value = self.assignment()._replace(first=start.first, fixity=VARIES)
        return value

    def assignment(self) -> Value:
        left = self.binary(0)
        if self.take("?"):
            yes = self.expression()
            self.expect(":")
            no = self.assignment()
            yes, no = self.convert(yes, no.type), self.convert(no, yes.type)
            return Value(yes.type, left.first, no.last, min(left.fixity, yes.fixity, no.fixity))
        symbol, length = self.operator()
        if symbol not in _ASSIGNMENTS:
            return left
        self.at += length
        right = self.assignment()
        if symbol[0] not in "<>":
            self.convert(right, left.type)
        if symbol[0] in "%&|^<>" or left.type.endswith("]"):
            self.modern.add("arrays as values" if symbol == "=" else "bit operators")
        self.written(left)
        return Value(left.type, left.first, right.last)

    def written(self, value: Value) -> None:
        if value.fixity == COUNTS:
            self.modern.add("loops of no fixed length")

    def operator(self) -> tuple[str, int]:
        pair = self.word + self.source.word(self.at + 1)
        return (pair, 2) if pair in _PAIRS else (self.word, 1)

    def binary(self, lowest: int) -> Value:
        left = self.unary()
        while _PRECEDENCE.get((found := self.operator())[0], -1) >= lowest:
            place, symbol = self.at, found[0]
            self.at += found[1]
            right = self.binary(_PRECEDENCE[symbol] + 1)
            if symbol not in ("<<", ">>"):
                left, right = self.convert(left, right.type), self.convert(right, left.type)
            value = Value(
                _result(symbol, left.type, right.type), left.first, right.last, min(left.fixity, right.fixity)
            )
            if symbol == "%" and self.replaced("remainder", (value.type, (left.type, right.type)), value.fixity):
                self.source.wrap(value.first, value.last, "ng_remainder(", ")")
                self.source.texts[place], value = ",", value._replace(fixity=VARIES)
            elif symbol in ("%", "|", "^", "&", "<<", ">>"):
                self.modern.add("bit operators")
            left = value
        return left

    def replaced(self, name: str, signature: Signature, fixity: int) -> bool:
        """Define `ng_<name>` for these types, if the oldest versions are wanted. A constant must stay one."""
        definition = self.is_oldest and fixity != CONSTANT and oldest.replacement(name, *signature)
        if definition:
            self.helpers[name, signature] = definition
        return bool(definition)

    def unary(self) -> Value:
        first = self.at
        if not (symbol := self.take("-", "+", "!", "~", "++", "--")):
            return self.postfix(self.primary())
        value = self.unary()
        if symbol == "~":
            self.modern.add("bit operators")
        if len(symbol) == 2:
            self.written(value)
        return value._replace(first=first)

    def postfix(self, value: Value) -> Value:
        while symbol := self.take("[", ".", "++", "--"):
            if symbol == "[":
                index = self.expression()
                self.expect("]")
                if index.fixity == VARIES:
                    self.modern.add("indices that vary")
                value = value._replace(type=element_of(value.type), fixity=min(value.fixity, index.fixity))
            elif symbol == ".":
                value = self.member(value, self.take())
            else:
                self.written(value)
            value = value._replace(last=self.at - 1)
        return value

    def member(self, value: Value, name: str) -> Value:
        if name == "length" and self.take("("):
            self.expect(")")
            self.modern.add("arrays as values")
            return value._replace(type="int", fixity=CONSTANT)
        if value.type in self.structs:
            return value._replace(type=self.structs[value.type][name])
        element, width = shape(value.type)
        type = vector(element, len(name))
        if width == 1:  # Only the desktop swizzles a scalar.
            self.source.erase(range(self.at - 2, self.at))
            self.source.wrap(value.first, value.last, f"{type}(", ")")
        return value._replace(type=type)

    def primary(self) -> Value:
        first, word = self.at, self.word
        if self.take("("):
            value = self.expression()
            self.expect(")")
            return value._replace(first=first, last=self.at - 1)
        if re.match(r"\.?\d", word) or word in ("true", "false"):
            return Value(self.literal(self.take()), first, first, CONSTANT)
        if self.is_type(word) and word not in self.scopes:
            return self.construct(self.type(), first)
        self.take()
        if self.word == "(":
            return self.call(word, first)
        if word not in self.scopes:
            raise self.unsupported(f"it uses '{word}', which only desktop OpenGL has")
        return self.scopes[word]._replace(first=first, last=first)

    def literal(self, word: str) -> str:
        if word in ("true", "false"):
            return "bool"
        if word[-1] in "uU":
            self.modern.add("uint")
            return "uint"
        if word[:2] in ("0x", "0X") or word.isdigit():
            return "int"
        self.source.texts[self.at - 1] = word.rstrip("lLfF") + ".0" * word.rstrip("fF").isdigit()
        return "float"

    def arguments(self) -> list[Value]:
        self.expect("(")
        self.take("void")
        values = []
        while not self.take(")"):
            values.append(self.assignment())
            self.take(",")
        return values

    def construct(self, type: str, first: int) -> Value:
        values = self.arguments()
        for value, wanted in zip(values, self.parts_of(type, len(values)), strict=False):
            self.convert(value, wanted)
        if type.startswith("mat") and any(value.type.startswith("mat") for value in values):
            self.modern.add("matrices made of matrices")
        return Value(type, first, self.at - 1, min((value.fixity for value in values), default=CONSTANT))

    def parts_of(self, type: str, count: int) -> list[str]:
        """The types in an array or a struct. Vectors and matrices convert what they are made of by themselves."""
        return [type[:-2]] * count if type.endswith("]") else list(self.structs.get(type, {}).values())

    def call(self, name: str, first: int) -> Value:
        values = self.arguments()
        fits = [
            (sum(costs), signature)
            for signature in self.functions.get(name) or signatures().get(name, [])
            if len(signature[1]) == len(values)
            and min(costs := [_cost(v.type, t) for v, t in zip(values, signature[1], strict=True)], default=0) >= 0
        ]
        if not fits:
            types = ", ".join(value.type for value in values)
            raise self.unsupported(f"it uses {name}({types}), which only desktop OpenGL has")
        returns, takes = signature = min(fits, key=lambda fit: fit[0])[1]
        for value, wanted in zip(values, takes, strict=True):
            self.convert(value, wanted)
        fixity = VARIES if name in self.functions else min(value.fixity for value in values)
        if name in self.own and fixity != CONSTANT:
            self.source.texts[first] = f"ng_{name}"
        if name not in self.functions and not oldest.has(name, takes):
            if self.replaced(name, signature, fixity):
                self.source.texts[first], fixity = f"ng_{name}", VARIES
            else:
                self.modern.add(f"{name}()")
        return Value(returns, first, self.at - 1, fixity)


def _cost(given: str, wanted: str) -> int:
    """How far one type is from another; negative if it does not convert."""
    (a, a_width), (b, b_width) = shape(given), shape(wanted)
    if given == wanted or a not in _RANKS or b not in _RANKS or a_width != b_width:
        return 0 if given == wanted else -1
    return _RANKS.index(b) - _RANKS.index(a)


def element_of(type: str) -> str:
    return type[:-2] if type.endswith("]") else f"vec{type[-1]}" if type.startswith("mat") else shape(type)[0]


def _result(symbol: str, left: str, right: str) -> str:
    if symbol in ("||", "^^", "&&", "==", "!=", "<", ">", "<=", ">="):
        return "bool"
    match symbol, left[:3], right[:3]:
        case "*", "mat", "vec":
            return f"vec{left[-1]}"
        case "*", "vec", "mat":
            return f"vec{right[3]}"
        case "*", "mat", "mat":
            return f"mat{left[-1]}" if right[3] == left[-1] else f"mat{right[3]}x{left[-1]}"
    return right if shape(left)[1] == 1 and symbol not in ("<<", ">>") else left
