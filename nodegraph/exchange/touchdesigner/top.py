"""What all TOPs share: the Common page's resolution, pixel format, filter, passes and channel mask."""

import re
from functools import cached_property
from typing import Any

from ...errors import Error, GraphError
from ...lang.expr import Apply, Expr, Name, as_expr, fn
from .network import Op
from .reading import Values
from .site import Site, Table
from .table import default_of

EXTENDS = {word: word for word in ("hold", "zero", "repeat", "mirror")}
CHANNELS = {word: word for word in ("luminance", "red", "green", "blue", "alpha")}
CHANNELS |= {"rgbaverage": "average", "rgbmax": "maximum"}
RGBA = ("red", "green", "blue", "alpha")
UNIT_ROWS = {name: [float(name == other) for other in RGBA] for name in RGBA}  # Each picks its own channel.
_SCALES = {"eighth": 1 / 8, "quarter": 1 / 4, "half": 1 / 2, "2x": 2, "4x": 4, "8x": 8}
_FORMAT = re.compile(r"(s?rgba|rgb|rg|mono|monoalpha|a)(8|10a2|11|16|32)(fixed|float)")
_EIGHT_BIT = "rgba8fixed"
_DEEPEST_OF_INPUTS = ("composite", "over", "under", "add", "subtract", "multiply", "screen", "difference", "cross")
_PASSING = ("in", "out", "null", "select", "switch", "cache")


class Formats:
    """The pixel format of each TOP. Empty where only what feeds the network can tell."""

    def __init__(self, values: Values) -> None:
        self.values = values
        self._known: dict[Op, str] = {}

    def of(self, op: Op | None) -> str:
        stack, opened = [op] if op else [], set()
        while stack:  # A chain may be longer than Python lets calls be.
            top = stack[-1]
            sources = [] if top in self._known else self._sources(top)
            if top not in opened:
                opened.add(top)
                stack += [source for source in sources if source not in opened]
            elif stack.pop() not in self._known:
                formats = [self._known.get(source, "") for source in sources]
                unfed = "" if top.type in ("inTOP", "moviefileinTOP") else _EIGHT_BIT
                self._known[top] = self._stated(top) or max(formats, key=_depth, default=unfed)
        return self._known[op] if op else _EIGHT_BIT

    def _stated(self, op: Op) -> str:
        if op.family != "TOP" or op.flags.get("bypass"):
            return ""
        try:
            format = Site(op, self.values).word("format")
        except Error:
            return ""  # It will be a placeholder.
        return format if _FORMAT.fullmatch(format) else ""

    def _sources(self, op: Op) -> list[Op]:
        if op.type.removesuffix("TOP") in (*_DEEPEST_OF_INPUTS, "switch"):
            return [source for path in op.inputs if (source := op.find(path))]
        return [op.upstream] if op.upstream else []


def _whole(side: Expr) -> Expr:
    """TouchDesigner cuts a fraction off, where we would round it."""
    is_whole = isinstance(side, Name) or (
        isinstance(side, Apply) and side.function in ("trunc", "floor", "ceil", "round")
    )
    return side if is_whole else fn.trunc(side)


def _depth(format: str) -> tuple[int, bool, int]:
    match = _FORMAT.fullmatch(format)
    return (int(match[2][:2]), match[3] == "float", len(match[1].lstrip("s")) % 9) if match else (12, True, 4)


class Top(Site):
    def __init__(self, op: Op, values: Values, formats: Formats) -> None:
        super().__init__(op, values)
        self.formats = formats
        self.lead = next(iter(self.sources), None)  # The input whose size it takes.

    @property
    def is_fixed_point(self) -> bool:
        return not self.formats.of(self.lead).endswith("float")

    @cached_property
    def resolution(self) -> str:
        return self.word("outputresolution", ("useinput", "custom", "fit", "limit", *_SCALES))

    @property
    def follows_graph(self) -> bool:
        """A generator at TouchDesigner's 256 by 256 has the graph's size, so that a render's size reaches it."""
        return not self.lead and self.resolution == "useinput" and not self.is_set("resolutionw", "resolutionh")

    @property
    def sides(self) -> list[Expr]:
        """Its width and height."""
        if self.follows_graph and default_of(self.op.type, "resolutionw") == 256:
            return [Name(("width",)), Name(("height",))]
        if self.lead and self.resolution == "useinput":
            return self.sides_of(self.lead)
        stated = list(map(_whole, self.vector("resolution", "wh")))
        natural = self.sides_of(self.lead) if self.lead else stated
        if self.resolution in ("useinput", "custom"):
            return stated
        scale = fn.min(stated[0] / natural[0], stated[1] / natural[1])
        scale = as_expr(_SCALES.get(self.resolution, fn.min(scale, 1) if self.resolution == "limit" else scale))
        return [fn.max(fn.floor(side * scale + 1e-6), 1) for side in natural]

    def sides_of(self, op: Op) -> list[Expr]:
        return [self.side("width", op), self.side("height", op)]

    @property
    def aspect(self) -> Expr:
        if self.lead and self.resolution != "custom":
            return self.side("aspect", self.lead)
        width, height = self.sides
        return width / height

    def heights(self, unit: str) -> list[Any]:
        """How many heights one unit is, across and up. `unit` is the parameter that names it."""
        if (word := self.word(unit, ("fraction", "fractionaspect", "pixels"))) == "pixels":
            return [1 / self.sides[1]] * 2
        return [self.aspect, 1 if word == "fraction" else self.aspect]

    def fractions(self, name: str, unit: str, axes: str = "xy") -> list[Expr]:
        """A position as fractions of the width and the height."""
        x, y = self.vector(name, axes)
        if (word := self.word(unit, ("fraction", "fractionaspect", "pixels"))) == "pixels":
            return [x / self.sides[0], y / self.sides[1]]
        return [x, y if word == "fraction" else y * self.aspect]

    def draw(self, op: str, inputs: Any = (), keys: Table | None = None, /, **params: Any) -> str:
        """`add`, for a node that has the operator's size and reads with its filter."""
        first = next(iter(inputs.values() if isinstance(inputs, dict) else inputs), "")
        is_led = bool(self.lead) and first == self.wire(self.lead)
        if (is_led and self.resolution == "useinput") or (not any(inputs) and self.sides[0] == Name(("width",))):
            size: Any = None
        else:
            size = _SCALES[self.resolution] if is_led and self.resolution in _SCALES else self.sides
        filter = self.choice("inputfiltertype", {word: word for word in ("linear", "nearest", "mipmap")})
        common = {"size": size, "filter": filter if filter != "linear" and any(inputs) else None}
        return self.add(op, inputs, common | (keys or {}), **params)

    def finish(self) -> None:
        """Apply what the Common page does to the result."""
        self.word("outputaspect", ("useinput", "resolution"))
        if (stated := self.word("format")) != "useinput" and not _FORMAT.fullmatch(stated):
            raise GraphError(f"parameter 'format' is '{stated}', which has no equal here")
        self._store(stated)
        if self.is_set("npasses") and self.lead:
            if len(self.nodes) > 1 or self.last.get("inputs", [""])[:1] != [self.input()]:
                raise GraphError("parameter 'npasses' is carried over only where the operator becomes one node")
            self.last["passes"] = self.plain(fn.max(fn.trunc(self["npasses"]), 1))
        if self.is_set("chanmask") and self.lead:
            mask, format = int(self.fixed_number("chanmask")), self.last.get("format")
            kept = {name: name if mask >> bit & 1 else f"{name}_b" for bit, name in enumerate(RGBA)}
            self.add("reorder", [self.last_name, self.input()], {"format": format}, values="data", **kept)

    def _store(self, stated: str) -> None:
        match = _FORMAT.fullmatch(self.formats.of(self.op))
        if not match or (stated == "useinput" and self.op.type.removesuffix("TOP") in _PASSING):
            return
        channels, bits, is_fixed = match[1], match[2], match[3] == "fixed"
        is_eight = bits == "8" and channels != "srgba"
        depth = "8" if is_eight else "32f" if bits == "32" or (bits == "16" and is_fixed) else "16f"
        if is_fixed and not is_eight:
            self.add("math", [self.last_name], function="clamp", values="data")
        lacking = {"a": dict.fromkeys(RGBA[:3], "zero"), "monoalpha": dict.fromkeys(RGBA[:3], "red")}
        if not is_fixed and (channels == "rgb" or bits == "11"):
            lacking[channels] = {"alpha": "one"}
        if channels in lacking:
            self.add("reorder", [self.last_name], values="data", **lacking[channels])
        self.last["format"] = {"mono": "r", "rg": "rg"}.get(channels, "rgba") + depth
