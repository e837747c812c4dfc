"""CHOPs."""

import math
import re
from fnmatch import fnmatchcase
from typing import Any

from ....errors import GraphError
from ....lang.expr import Expr, fn
from ..site import Site
from ..table import converts
from ..trees import numeric
from .colour import MATH

_JOINS = {"add": "add", "sub": "subtract", "mul": "multiply", "div": "divide", "avg": "average", "len": "length"}
_JOINS |= {"min": "minimum", "max": "maximum"}
_UNARY = {"off": "none", "negate": "negate", "pos": "abs", "root": "root", "square": "square", "inverse": "inverse"}
_WAVES = {"sin": "sine", "tri": "triangle", "ramp": "ramp", "square": "square", "pulse": "pulse", "normal": "bell"}


def names(pattern: str) -> list[str]:
    """`t[xyz] chan[1-3]` is six names."""
    found = []
    for word in pattern.split():
        if match := re.fullmatch(r"(\w*)\[(?:(\d{1,3})-(\d{1,3})|(\w+))\](\w*)", word):
            found += [f"{match[1]}{part}{match[5]}" for part in match[4] or range(int(match[2]), int(match[3]) + 1)]
        else:
            found.append(word)
    return found


def _constants(td: Site, values: dict[str, Any]) -> None:
    if "names" in values or not all(re.fullmatch(r"[\w:/.-]+", name) for name in values):
        raise GraphError("one of its channels has a name that cannot be used here")
    td.add("chop.constant", names=" ".join(values), **values)


@converts("constantCHOP", "const#name= const#value=0", fixed="single=on", idle="const start* end* left right defval")
def constant(td: Site) -> None:
    first = {} if "const0name" in td.op.pars else {"chan1": td["const0value"]}
    _constants(
        td, first | {name: td[f"{block}value"] for block, pattern in td.blocks("const") for name in names(pattern)}
    )


@converts("parameterCHOP", "ops=.. parameter=* parameters=* custom=on", fixed="builtin=off nameformat=parameter")
def parameter(td: Site) -> None:
    patterns = td.word("parameter" if td.is_set("parameter") else "parameters").split()
    values = {}
    for op in td.targets("ops", "COMP") if td.on("custom") else ():
        for name, (custom, _) in op.custom_parts.items():
            if (custom.is_numeric or custom.kind == "menu") and any(fnmatchcase(name, each) for each in patterns):
                tree = td.reader.par(op, name)
                values[name] = getattr(tree, "index", None) or numeric(tree)
    _constants(td, values)


@converts(
    "lfoCHOP",
    "wavetype=sin frequency=1 amp=1 offset=0 phase=0 bias=0 channelname=chan1 play=on reset=off resetpulse=off",
    idle="resetcondition",
)
def lfo(td: Site) -> None:
    if any(td.inputs):
        raise GraphError("it has inputs, which have no equal here")
    if td.op.pars.get("wavetype") == "normal":
        td.note("the exact width of its bell, which is unpublished")
    frequency = td["frequency"] * td["play"]
    is_pulse = td.op.pars.get("wavetype") == "pulse"  # High for one frame of each cycle.
    width: Expr = fn.abs(frequency) / td.reader.rate if is_pulse else 0.5 + td["bias"] / 2
    params = {
        "frequency": frequency,
        "amplitude": td["amp"],
        "offset": td["offset"],
        "phase": td["phase"],
        "width": width,
    }
    params |= {"shape": td.choice("wavetype", _WAVES), "reset": fn.either(td["reset"], td["resetpulse"])}
    waves = [td.add("chop.lfo", name=name, **params) for name in names(td.word("channelname")) or ["chan1"]]
    if waves[1:]:
        td.add("chop.merge", waves)


@converts("mathCHOP", f"{MATH} chopop=off integer=off", fixed="match=index", idle="align interppars")
def math_(td: Site) -> None:
    inputs = [wire for wire in td.inputs if wire]
    if td.is_set("preop"):
        inputs = [td.add("chop.math", [wire], function=td.choice("preop", _UNARY)) for wire in inputs]
    if td.is_set("chanop"):
        inputs = [td.add("chop.math", [wire], across=td.choice("chanop", _JOINS | {"off": "none"})) for wire in inputs]
    if inputs[1:] and not td.is_set("chopop"):
        inputs = [td.add("chop.merge", inputs)]
    result = td.add(
        "chop.math",
        inputs,
        combine=td.choice("chopop", _JOINS) if td.is_set("chopop") else "add",
        function=td.choice("postop", _UNARY),
        pre_add=td["preoff"],
        multiply=td["gain"],
        add=td["postoff"],
        from_range=td.vector("fromrange", "12"),
        to_range=td.vector("torange", "12"),
    )
    if td.is_set("integer"):
        td.add(
            "chop.math",
            [result],
            function=td.choice("integer", {"floor": "floor", "ceiling": "ceil", "round": "round"}),
        )


@converts(
    "noiseCHOP",
    "seed=1 period=1 harmon=1 amp=1 timeslice=off start=0 end=10 channelname=chan1 rate=60 t[xyz]=0",
    fixed="periodunit=seconds startunit=seconds endunit=seconds exp=1 numint=0 constraint=none",
    idle="type spread rough normal left right",
)
def noise(td: Site) -> None:
    td.note("TouchDesigner's own pattern, which is unpublished; one like it stands in")
    seconds, period = td["end"] - td["start"], fn.max(td["period"], 1e-6)
    params = {"frequency": 1 / period} if td.on("timeslice") else {"frequency": 0, "span": seconds / period}
    params |= {} if td.on("timeslice") else {"samples": fn.round(seconds * td["rate"]) + 1}
    params["phase"] = td["tx"] + td["ty"] + td["tz"]
    channels = " ".join(names(td.word("channelname")))
    td.add("chop.noise", names=channels, amplitude=td["amp"], octaves=td["harmon"] + 1, seed=td["seed"], **params)


@converts(
    "lagCHOP",
    "lag[12]=0.2 reset=off",
    fixed="lagmethod=value lagunit=seconds overshoot[12]=0 clamp=off aclamp=off snap=off",
    idle="timeslice slope? accel? threshold",
)
def lag(td: Site) -> None:
    """TouchDesigner's times are to 90% of a step; ours are time constants."""
    attack, release = (seconds / math.log(10) for seconds in td.vector("lag", "12"))
    td.add("chop.lag", td.inputs[:1], attack=attack, release=release, reset=td["reset"])


@converts("filterCHOP", "type=gauss width=1 reset=off", fixed="widthunit=seconds effect=1 passes=1", idle="timeslice")
def filter_(td: Site) -> None:
    """Three lags in a row are near a bell curve, and are late by half its width as the filter is."""
    td.word("type", ("gauss", "box", "halfgauss", "halfbox"))
    td.note("the filter's exact shape; three lags with the same delay stand in")
    wire, seconds = td.input(), td["width"] / (12 if td.word("type").startswith("half") else 6)
    for _ in range(3):
        wire = td.add("chop.lag", [wire], attack=seconds, release=seconds, reset=td["reset"])


@converts(
    "speedCHOP",
    "order=first limittype=off min=0 max=1 speed=1 reset=off",
    fixed="constant[123]=0 resetvalue=0",
    idle="timeslice resetcondition resetonstart",
)
def speed(td: Site) -> None:
    if td.input(1):
        raise GraphError("its second input resets it, which has no equal here")
    wire = td.input() or td.add("chop.constant", names="chan1", chan1=td["speed"])
    for _ in range(("first", "second", "third").index(td.word("order", ("first", "second", "third")))):
        wire = td.add("chop.speed", [wire], reset=td["reset"])
    limit = td.choice("limittype", {"off": "none", "clamp": "clamp", "loop": "loop", "zigzag": "zigzag"})
    td.add("chop.speed", [wire], limit=limit, low=td["min"], high=td["max"], reset=td["reset"])


@converts("selectCHOP", "chop= chops= channames=* renameto=", idle="align")
def select(td: Site) -> None:
    named = [td.wire(chop) for name in ("chop", "chops") for chop in td.targets(name, "CHOP")]
    inputs = td.inputs[:1] if td.input() else named
    source = td.add("chop.merge", inputs) if inputs[1:] else next(iter(inputs), "")
    kept, renamed = (" ".join(names(td.word(name))) for name in ("channames", "renameto"))
    if "^" in kept or "*" in renamed:
        raise GraphError("its patterns have no equal here")
    td.add("chop.select", [source], names=kept, rename=renamed)


@converts("mergeCHOP", fixed="duplicate=unique", idle="align")
def merge(td: Site) -> None:
    td.add("chop.merge", [wire for wire in td.inputs if wire])
