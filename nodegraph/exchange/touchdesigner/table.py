"""The table of TouchDesigner's operator types: for each, its parameters' defaults and the function that converts it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import translate
from functools import lru_cache
from typing import Any

Convert = Callable[[Any], None]

# Of every operator: what only the editor, the viewer or the file's upkeep reads.
_IDLE = "pageindex label connectorder filtertype fillmode resmult resmenu armenu *pulse autoexportroot exportmethod"
_SHARED = {
    "TOP": (
        "outputresolution=useinput resolutionw=256 resolutionh=256 format=useinput inputfiltertype=linear npasses=1 "
        "chanmask=15 outputaspect=useinput aspect1=1 aspect2=1",
        "",
        "",
    ),
    "CHOP": ("", "scope=* renamefrom=* renameto= commonrenamefrom=* commonrenameto=", "srselect exporttable rate"),
    "POP": ("", "bypass=off delinputattrs=off", "freeextragpumem cpureadback"),
    "MAT": ("", "", "skelrootpath"),
    "COMP": ("w=400 h=300", "", ""),
}


@dataclass(frozen=True)
class Kind:
    convert: Convert
    defaults: dict[str, Any]  # Of the parameters that are carried over. `#` stands for a sequence's block number.
    fixed: dict[str, Any]  # Parameters that are carried over only at these values.
    idle: re.Pattern[str]  # Parameters that do not change the result.


KINDS: dict[str, Kind] = {}


def converts(types: str, defaults: str = "", *, fixed: str = "", idle: str = "") -> Callable[[Convert], Convert]:
    """Declare a function as the converter of some types. Any parameter not listed makes its operator a placeholder.

    Defaults are `name=value`; `color[rgb]=1` stands for `colorr=1 colorg=1 colorb=1`.
    """

    def declare(convert: Convert) -> Convert:
        for type in types.split():
            shared = next((lists for family, lists in _SHARED.items() if type.endswith(family)), ("", "", ""))
            ignored = re.compile("|".join(map(translate, f"{_IDLE} {shared[2]} {idle}".split())))
            KINDS[type] = Kind(convert, _listed(f"{shared[0]} {defaults}"), _listed(f"{shared[1]} {fixed}"), ignored)
        return convert

    return declare


@lru_cache(maxsize=4096)
def generic(name: str) -> str:
    """`vec2valuex` is `vec#valuex`."""
    return re.sub(r"^([a-z]+)\d+(?=[a-z])", r"\1#", name)


@lru_cache(maxsize=4096)
def default_of(type: str, name: str) -> Any:
    """None if it is not known."""
    kind = KINDS.get(type)
    tables = (kind.defaults, kind.fixed) if kind else ()
    return next((table[key] for table in tables for key in (name, generic(name)) if key in table), None)


def _listed(text: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for base, letters, value in re.findall(r"([\w#]+)(?:\[(\w+)\])?=(\S*)", text):
        typed = float(value) if re.fullmatch(r"-?\d[\d.]*", value) else {"on": True, "off": False}.get(value, value)
        found |= {base + letter: typed for letter in letters or [""]}
    return found
