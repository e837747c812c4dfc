"""GLSL's preprocessor, for when a shader's types must be read: the driver runs its own everywhere else."""

import re
from typing import NamedTuple

from .. import limits
from ..errors import Error, ShaderError
from .expr import evaluate
from .glsl import tokenize
from .syntax import parse

_EXPANSIONS = limits.Limit(1_000_000, "macro expansions in one shader")
_LOGIC = {"&&": " and ", "||": " or ", "!": " not ", "/": "//"}


class _Word(NamedTuple):
    lead: str  # The space before it.
    text: str
    hidden: frozenset[str] = frozenset()  # The macros that it came from, which it may not use again.


class _Macro(NamedTuple):
    parameters: list[str] | None
    body: list[_Word]


def preprocess(text: str) -> str:
    """The text as a desktop driver would compile it, with no directive and no comment."""
    return _Preprocessor().run(text)


def _words(line: str) -> list[_Word]:
    words, lead = [], "\n"
    for token in tokenize(line):
        if token.kind in ("comment", "space"):
            lead += token.text if token.kind == "space" else " "
        else:
            words.append(_Word(lead, token.text))
            lead = ""
    return words


class _Preprocessor:
    def __init__(self) -> None:
        self.macros = {"__VERSION__": _Macro(None, [_Word("", "450")])}
        self.count = 0

    def run(self, text: str) -> str:
        done: list[_Word] = []
        waiting: list[_Word] = []
        branches: list[str] = []  # For each open #if: "taking", "seeking" a true branch, or "past" it.
        bare = "".join(" " if token.kind == "comment" else token.text for token in tokenize(text))
        for words in map(_words, bare.replace("\\\n", "").split("\n")):
            is_live = all(branch == "taking" for branch in branches)
            if not words or words[0].text != "#":
                waiting += words * is_live
                continue
            done += self.expand(waiting)
            verb, rest, waiting = words[1].text if words[1:] else "", words[2:], []
            if verb.startswith("if"):
                branches.append("past" if not is_live else "taking" if self.holds(verb, rest) else "seeking")
            elif verb in ("elif", "else") and branches:
                is_open = branches[-1] == "seeking"
                branches[-1] = "past" if not is_open else "taking" if self.holds(verb, rest) else "seeking"
            elif verb == "endif":
                del branches[-1:]
            elif verb == "undef" and is_live and rest:
                self.macros.pop(rest[0].text, None)
            elif verb == "define" and is_live and rest:
                self.define(rest[0].text, rest[1:])
        return "".join(word.lead + word.text for word in (*done, *self.expand(waiting))).lstrip("\n")

    def define(self, name: str, rest: list[_Word]) -> None:
        texts = [word.text for word in rest]
        if rest and rest[0] == _Word("", "(") and ")" in texts:
            end = texts.index(")")
            self.macros[name] = _Macro(texts[1:end:2], rest[end + 1 :])
        else:
            self.macros[name] = _Macro(None, rest)

    def holds(self, verb: str, condition: list[_Word]) -> bool:
        line = "".join(word.lead + word.text for word in condition).strip()
        if verb in ("ifdef", "ifndef", "else"):
            return verb == "else" or (line in self.macros) == (verb == "ifdef")
        line = re.sub(r"defined\s*(?:\(\s*(\w+)\s*\)|(\w+))", lambda m: str(int((m[1] or m[2]) in self.macros)), line)
        line = "".join(
            word.lead + ("0" if word.text.isidentifier() else word.text) for word in self.expand(_words(line))
        )
        try:
            return bool(evaluate(parse(re.sub(r"&&|\|\||!(?!=)|/", lambda m: _LOGIC[m[0]], line)), lambda name: 0))
        except (Error, KeyError):
            raise ShaderError(f"cannot work out '#{verb} {line.strip()[:60]}'") from None

    def expand(self, words: list[_Word], depth: int = 0) -> list[_Word]:
        limits.NESTING.check(depth / 8)
        done: list[_Word] = []
        stack = words[::-1]
        while stack:
            word = stack.pop()
            macro = None if word.text in word.hidden else self.macros.get(word.text)
            if not macro or (macro.parameters is not None and (not stack or stack[-1].text != "(")):
                done.append(word)
                continue
            self.count += 1
            _EXPANSIONS.check(self.count)
            given = {} if macro.parameters is None else dict(zip(macro.parameters, _arguments(stack), strict=False))
            hidden = word.hidden | {word.text}
            body = [_Word(w.lead, w.text, w.hidden | hidden) for w in self.filled(macro.body, given, depth)]
            if stack and stack[-1].text not in "(),;.[]":
                stack[-1] = stack[-1]._replace(lead=stack[-1].lead or " ")
            stack += _led(body, word.lead or " " * bool(done and done[-1].text not in "([."))[::-1]
        return done

    def filled(self, body: list[_Word], given: dict[str, list[_Word]], depth: int) -> list[_Word]:
        words: list[_Word] = []
        texts = ["", *(word.text for word in body), ""]
        for before, word, after in zip(texts, body, texts[2:], strict=False):
            new = [] if word.text == "##" else [word]
            if word.text in given:
                argument = given[word.text]
                new = _led(argument if "##" in (before, after) else self.expand(argument, depth + 1), word.lead or " ")
            if before == "##" and words and new:
                words[-1], new = words[-1]._replace(text=words[-1].text + new[0].text), new[1:]
            words += new
        return words


def _led(words: list[_Word], lead: str) -> list[_Word]:
    return [words[0]._replace(lead=lead), *words[1:]] if words else []


def _arguments(stack: list[_Word]) -> list[list[_Word]]:
    stack.pop()
    arguments: list[list[_Word]] = [[]]
    depth = 0
    while stack and ((word := stack.pop()).text != ")" or depth):
        depth += (word.text == "(") - (word.text == ")")
        if word.text == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(word)
    return arguments
