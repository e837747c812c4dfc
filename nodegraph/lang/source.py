"""GLSL that is being rewritten a token at a time. Its lines stay where they are, so errors keep the user's numbers."""

from collections.abc import Iterator, Mapping

from . import glsl
from .glsl import Item, Listing

_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Source:
    """`words` are the tokens that matter, as they were read; `texts` is what each will be written as."""

    def __init__(self, listing: Listing) -> None:
        self._origins = listing.origins
        self.tokens = glsl.tokenize(listing.text)
        self.items = glsl.scan(self.tokens)
        self._places = [i for i, token in enumerate(self.tokens) if token.kind not in ("comment", "space", "newline")]
        self._indices = {id(self.tokens[place]): index for index, place in enumerate(self._places)}
        self.words = [self.tokens[place].text for place in self._places]
        self.texts = list(self.words)
        self.in_directive = {index for item in self.items if item.kind == "directive" for index in self.span(item)}

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def is_name(self, index: int) -> bool:
        return self.word(index).isidentifier()

    def span(self, item: Item) -> range:
        """Where an item lies among the words."""
        return range(self._indices[id(self.tokens[item.span.start])], self._indices[id(item.words[-1])] + 1)

    def find(self, *names: str) -> list[int]:
        """Where these are named, other than as a member."""
        return [index for index, word in enumerate(self.words) if word in names and self.word(index - 1) != "."]

    def closing(self, opening: int) -> int:
        """The bracket that closes this one, or the last word if none does."""
        depth = 0
        for index in range(opening, len(self.words)):
            if not (depth := depth + _BRACKETS.get(self.words[index], 0)):
                return index
        return len(self.words) - 1

    def parts(self, start: int) -> Iterator[range]:
        """What commas separate, from here to a `;` or to the end of the enclosing bracket."""
        index = start
        while True:
            word = self.word(index)
            if word in ("", ",", ";") or _BRACKETS.get(word) == -1:
                yield range(start, index)
                if word != ",":
                    return
                start = index + 1
            index = (self.closing(index) if word in _BRACKETS else index) + 1

    def functions(self, *names: str) -> list[Item]:
        return [item for item in self.items if item.kind == "function" and (not names or item.names[0] in names)]

    def parameters(self, function: Item) -> list[range]:
        opening = self.words.index("(", self.span(function).start)
        return [part for part in self.parts(opening + 1) if part and self.words[part.start] != "void"]

    def rename(self, names: Mapping[str, str]) -> None:
        for index in self.find(*names):
            self.texts[index] = names[self.words[index]]

    def wrap(self, first: int, last: int, before: str, after: str) -> None:
        self.texts[first] = before + self.texts[first]
        self.texts[last] += after

    def erase(self, span: range) -> None:
        self.texts[span.start : span.stop] = [""] * len(span)

    def written(self, span: range) -> str:
        """What some words have become, on one line."""
        spaces = [" " * (self._places[index] - self._places[index - 1] > 1) for index in span]
        return "".join(space + self.texts[index] for space, index in zip(spaces, span, strict=True)).strip()

    def listing(self) -> Listing:
        texts = [token.text for token in self.tokens]
        for place, text in zip(self._places, self.texts, strict=True):
            texts[place] = text
        return Listing("".join(texts), self._origins)
