"""Search as one types: `kal` finds kaleidoscope, `rd` finds reaction-diffusion, `glow` finds it in bloom's help."""

import difflib
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def ranked(query: str, entries: Iterable[T], describe: Callable[[T], tuple[str, str]]) -> list[T]:
    """The entries whose (name, help) fit every word of the query, best first; equals keep their order."""
    words = query.lower().split()
    scored = [([_score(word, *map(str.lower, describe(entry))) for word in words], entry) for entry in entries]
    return [entry for scores, entry in sorted(scored, key=lambda pair: -sum(pair[0])) if all(scores)]


def _score(word: str, name: str, help: str) -> float:
    parts = re.findall(r"[^\W_]+", name)
    letters = iter(name)
    tests = (
        lambda: name == word,
        lambda: name.startswith(word),
        lambda: any(part.startswith(word) for part in parts),
        lambda: "".join(part[0] for part in parts).startswith(word),
        lambda: word in name,
        lambda: all(letter in letters for letter in word) and any(part[0] == word[0] for part in parts),
        lambda: len(word) > 2 and re.search(rf"\b{re.escape(word)}", help),
        lambda: len(word) > 3 and difflib.get_close_matches(word, parts, cutoff=0.74),
    )
    # Among equally good matches the shorter name is nearer to what was typed.
    return next((len(tests) - rank + 1 / (1 + len(name)) for rank, test in enumerate(tests) if test()), 0)
