"""Desktop GLSL as stricter compilers take it: WebGL 2, and where it can be, the GLSL 1.10 and ES 1.00 of ISF hosts.

It reads the types of a shader that the driver has already accepted, writes out each conversion that the desktop
makes by itself, and moves each initialiser that is not a constant into `void ng_start()`, for `main` to call.
"""

from collections.abc import Collection
from typing import NamedTuple

from ..glsl import Listing
from ..macros import preprocess
from ..source import Source
from .expressions import Unsupported
from .statements import Statements

__all__ = ["Strict", "Unsupported", "strict"]


class Strict(NamedTuple):
    text: str
    modern: list[str]  # What it uses that the oldest versions lack.


def strict(text: str, given: str = "", *, oldest: bool = False, own: Collection[str] = ()) -> Strict:
    """`given` declares what the host provides. With `oldest`, newer functions that are easy to write are written.

    The built-in functions in `own` are called as `ng_<name>`, which the caller defines, except in constants.
    """
    given = preprocess(given)
    reader = Statements(Source(Listing.of(f"{given}\n{preprocess(text)}", None)), oldest, own)
    reader.shader()
    body = reader.source.listing().text.split("\n", given.count("\n") + 1)[-1]
    start = ["void ng_start() {", *(f"    {line}" for line in reader.hoisted), "}"]
    return Strict("\n".join([*reader.helpers.values(), "void ng_start();", body, *start]), sorted(reader.modern))
