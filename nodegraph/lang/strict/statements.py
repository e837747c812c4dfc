"""Declarations and statements: the scope of each name, and the type that each value must come to."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from ..glsl import QUALIFIERS
from ..source import Source
from .expressions import CONSTANT, COUNTS, VARIES, Expressions, Value, element_of


class Statements(Expressions):
    def __init__(self, source: Source, is_oldest: bool, own: Collection[str]) -> None:
        super().__init__(source, is_oldest, own)
        self.hoisted: list[str] = []
        self.returns = ""

    def shader(self) -> None:
        try:
            while self.word:
                self.statement()
        except RecursionError:
            raise self.unsupported("the shader is nested too deeply") from None

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.scopes = self.scopes.new_child()
        yield
        self.scopes = self.scopes.parents

    def statement(self) -> None:
        first = self.at
        match self.take():
            case "{":
                with self.scope():
                    while not self.take("}"):
                        self.statement()
            case ";":
                if not self.returns:
                    self.source.texts[first] = ""
            case "precision":
                self.at = self.source.words.index(";", first) + 1
                self.source.erase(range(first, self.at))
            case "if":
                self.primary()
                self.statement()
                if self.take("else"):
                    self.statement()
            case "while" | "switch" as word:
                self.modern.add(word)
                self.primary()
                self.statement()
            case "do":
                self.statement()
            case "for":
                with self.scope():
                    self.loop()
            case "case" | "default" as word:
                if word == "case":
                    self.binary(0)
                self.expect(":")
            case "return" | "break" | "continue" | "discard":
                if self.word != ";":
                    self.convert(self.expression(), self.returns)
                self.expect(";")
            case _:
                self.at = first
                self.simple_statement()

    def simple_statement(self) -> dict[str, int]:
        if self.is_declaration():
            return self.declaration()
        if self.word != ";":
            self.expression()
        self.expect(";")
        return {}

    def loop(self) -> None:
        """The oldest versions take only a counter that goes by constant steps from one constant to another."""
        self.expect("(")
        declared = self.simple_statement()
        counter = next(iter(declared), "")
        is_fixed = list(declared.values()) == [CONSTANT] and self.scopes[counter].type in ("int", "float")
        for symbols, end in (("< <= > >= == !=", ";"), ("++ -- += -=", ")")):
            start = self.at
            words = {self.word, self.source.word(start + 1)}
            if is_fixed := is_fixed and counter in words and len(words & {*symbols.split()}) == 1:
                self.at += 2
                is_fixed = self.word == end or (self.is_constant_before(end) and self.source.word(start) == counter)
                self.at = start
            if self.word != end:
                self.expression()
            self.expect(end)
        if is_fixed:
            self.scopes[counter] = self.scopes[counter]._replace(fixity=COUNTS)
        else:
            self.modern.add("loops of no fixed length")
        self.statement()

    def is_constant_before(self, end: str) -> bool:
        """Whether all from here to `end` is one constant. It is only looked at: what that changed is put back."""
        start, stop = self.at, next(self.source.parts(self.at)).stop
        texts = self.source.texts[start:stop]
        is_constant = self.binary(8).fixity == CONSTANT and self.word == end
        self.source.texts[start:stop] = texts
        return is_constant

    def is_declaration(self) -> bool:
        after = self.at + 1
        after = self.source.closing(after) + 1 if self.source.word(after) == "[" else after
        is_typed = self.is_type(self.word) and self.source.is_name(after)
        return is_typed or self.word in QUALIFIERS or self.word in ("struct", "layout")

    def qualifiers(self) -> dict[str, int]:
        found = {}
        while self.word in QUALIFIERS or self.word == "layout":
            found[word := self.take()] = self.at - 1
            if word == "layout":
                self.at = self.source.closing(self.at) + 1
            if word in ("precise", "highp", "mediump", "lowp"):  # The desktop ignores the last three, and so must this.
                self.source.texts[self.at - 1] = ""
        return found

    def declaration(self) -> dict[str, int]:
        """Returns the fixity of each variable's first value."""
        qualifiers = self.qualifiers()
        type = self.struct() if self.take("struct") else self.type()
        if self.source.word(self.at + 1) == "(" and self.word != ";":
            self.function_of(type)
            return {}
        declared: dict[str, int] = {}
        while not self.take(";"):
            place, name = self.at, self.take()
            whole, fixity = type + self.brackets(), VARIES
            self.function = self.function if self.returns else name
            if self.take("="):
                value = self.initialiser(whole)
                fixity = value.fixity
                if fixity != CONSTANT and "const" in qualifiers:
                    self.source.texts[qualifiers.pop("const")] = ""
                    self.scopes.update({each: self.scopes[each]._replace(fixity=VARIES) for each in declared})
                if fixity != CONSTANT and not self.returns:
                    self.hoist(place, value)
            declared[name] = fixity
            self.scopes[name] = Value(whole, fixity=CONSTANT if "const" in qualifiers else VARIES)
            self.take(",")
        return declared

    def hoist(self, place: int, value: Value) -> None:
        words, texts = self.source.words, self.source.texts
        if value.type.endswith("]"):  # Without its initialiser an array needs its size.
            opening = next(index for index in range(value.first, value.last + 1) if words[index] in "({")
            empty = next((i for i in (place + 1, place - 2) if words[i : i + 2] == ["[", "]"]), None)
            if empty is not None:
                texts[empty] += str(sum(map(bool, self.source.parts(opening + 1))))
        self.hoisted.append(f"{words[place]} = {self.source.written(range(value.first, value.last + 1))};")
        self.source.erase(range(value.first - 1, value.last + 1))

    def initialiser(self, type: str) -> Value:
        first = self.at
        if not self.take("{"):
            return self.convert(self.assignment(), type)
        fixities = [CONSTANT]
        while not self.take("}"):
            parts = self.parts_of(type, len(fixities)) or [element_of(type)] * len(fixities)
            fixities.append(self.initialiser(parts[len(fixities) - 1]).fixity)
            if self.take(",") and self.word == "}":
                self.source.texts[self.at - 1] = ""
        self.source.texts[first], self.source.texts[self.at - 1] = f"{type}(", ")"
        if type.endswith("]"):
            self.modern.add("arrays as values")
        return Value(type, first, self.at - 1, min(fixities))

    def struct(self) -> str:
        name = self.take() if self.word != "{" else f"struct {self.at}"
        self.expect("{")
        with self.scope():
            while not self.take("}"):
                self.declaration()
            self.structs[name] = {member: value.type for member, value in self.scopes.maps[0].items()}
        return name

    def function_of(self, returns: str) -> None:
        self.function = name = self.take()
        self.expect("(")
        self.take("void")
        takes = []
        with self.scope():
            while not self.take(")"):
                self.qualifiers()
                type, parameter = self.type(), self.take() if self.source.is_name(self.at) else ""
                takes.append(type + self.brackets())
                self.scopes[parameter] = Value(takes[-1])
                self.take(",")
            self.functions.setdefault(name, []).append((returns, tuple(takes)))
            if not self.take(";"):
                self.returns, start = returns, self.at
                self.statement()
                self.returns = ""
                if returns != "void" and "return" not in self.source.words[start : self.at]:
                    self.source.wrap(self.at - 1, self.at - 1, f"return {returns}(0); ", "")
