"""TOPs that change each pixel where it is. TouchDesigner works on stored numbers, as `values = "data"` does."""

from typing import Any

from ....errors import GraphError
from ....lang.expr import fn
from ..site import is_constant
from ..table import converts
from ..top import CHANNELS, RGBA, UNIT_ROWS, Top

MATH = "preop=off chanop=off postop=off preoff=0 gain=1 postoff=0 fromrange1=0 fromrange2=1 torange1=0 torange2=1"
_UNARY = {
    "off": "none",
    "negate": "negate",
    "pos": "absolute",
    "root": "root",
    "square": "square",
    "inverse": "inverse",
}
_ROUNDINGS = {"off": "none", "floor": "floor", "ceiling": "ceiling", "round": "round"}
_ACROSS = {
    "add": "c.r + c.g + c.b + c.a",
    "sub": "c.r - c.g - c.b - c.a",
    "mul": "c.r * c.g * c.b * c.a",
    "div": "c.r / c.g / c.b / c.a",
    "avg": "dot(c, vec4(0.25))",
    "min": "min(min(c.r, c.g), min(c.b, c.a))",
    "max": "max(max(c.r, c.g), max(c.b, c.a))",
    "len": "length(c)",
}
_WEIGHTS = UNIT_ROWS | {"luminance": [0.2126, 0.7152, 0.0722, 0]}
_WEIGHTS |= {"rgbaverage": [1 / 3] * 3 + [0], "average": [0.25] * 4}


def then(td: Top, op: str, *more: str, **params: Any) -> None:
    """One more step in a chain that begins at input 0."""
    if td.nodes:
        td.add(op, [td.last_name, *more], values="data", **params)
    else:
        td.draw(op, [td.input(), *more], values="data", **params)


def _scale_channels(td: Top, gains: list[Any], offsets: list[Any]) -> None:
    rows = {name: [gain if name == other else 0 for other in RGBA] for name, gain in zip(RGBA, gains, strict=True)}
    then(td, "channel_mix", offset=offsets, **rows)


@converts(
    "levelTOP",
    "invert=0 blacklevel=0 brightness[12]=1 gamma[12]=1 contrast=1 inlow=0 inhigh=1 outlow=0 outhigh=1 low[rgba]=0 "
    "high[rgba]=1 opacity=1 clamp=off clamplow2=0 clamphigh2=1 clampinput=automatic premultrgbbyalpha=off",
    fixed="stepping=off",
    idle="stepsize threshold clamplow clamphigh soften",
)
def level(td: Top) -> None:
    """TouchDesigner clamps part of the way through, so each stretch that is in use is a `level` of its own."""
    clamps = td.word("clampinput", ("automatic", "clamp", "unclamped", "on", "off"))
    limit = "both" if clamps in ("clamp", "on") or (clamps == "automatic" and td.is_fixed_point) else "none"
    steps: list[dict[str, Any]] = []
    if td.is_set("invert", "blacklevel", "brightness1", "clampinput"):
        steps.append(
            {"invert": td["invert"], "black": td["blacklevel"], "brightness": td["brightness1"], "limit": limit}
        )
    ranges = ("inlow", "inhigh", "outlow", "outhigh", *(end + c for end in ("low", "high") for c in "rgb"))
    if td.is_set("gamma1", "contrast", *ranges):
        span = td["inhigh"] - td["inlow"]
        ends = [fn.mix(td["outlow"], td["outhigh"], (x - td["inlow"]) / fn.either(span, 1e-6)) for x in (0, 1)]
        low, high = ([fn.mix(td[f"low{c}"], td[f"high{c}"], end) for c in "rgb"] for end in ends)
        steps.append({"gamma": td["gamma1"], "contrast": td["contrast"], "low": low, "high": high, "limit": "none"})
    if td.is_set("gamma2", "brightness2") or not steps:
        steps.append({"gamma": td["gamma2"], "high": [td["brightness2"]] * 3, "limit": "none"})
    has_more = td.is_set("lowa", "higha", "clamp", "premultrgbbyalpha")
    steps[-1]["opacity"] = 1 if has_more else td["opacity"]
    for step in steps:
        then(td, "level", **step)
    if td.is_set("lowa", "higha"):
        _scale_channels(td, [1, 1, 1, td["higha"] - td["lowa"]], [0, 0, 0, td["lowa"]])
    if td.on("clamp"):
        ends = [td["clamplow2"], td["clamphigh2"]]
        then(td, "level", black=ends[0], white=ends[1], limit="both")
        then(td, "level", low=ends[:1] * 3, high=ends[1:] * 3, limit="none")
    if td.on("premultrgbbyalpha"):
        td.add("premultiply", [td.last_name])
    if has_more and td.is_set("opacity"):
        then(td, "level", opacity=td["opacity"], limit="none")


@converts(
    "lookupTOP",
    "channel=independent index1=0 index2=1 darkuv1=0 darkuv2=0.5 lightuv1=1 lightuv2=0.5",
    fixed="method=secondinput independentalpha=off darkuvunit=fraction lightuvunit=fraction displaylookup=off",
)
def lookup(td: Top) -> None:
    if not td.input(1):
        raise GraphError("it has no second input to look colours up in")
    line = [*td.vector("darkuv", "12"), *td.vector("lightuv", "12")]
    channel = td.choice("channel", CHANNELS | {"independent": "each"})
    then(td, "lookup", td.input(1), channel=channel, range=td.vector("index", "12"), line=line)


@converts("thresholdTOP", "threshold=0.5 comparator=less rgb=luminance alpha=same soften=0")
def threshold(td: Top) -> None:
    """The result is 0 where the comparison holds. Ours passes the level itself, so a nudge decides a tie."""
    nudge = td.choice("comparator", {"less": 0, "lessorequal": 1e-6, "greater": 1e-6, "greaterorequal": 0})
    then(
        td,
        "threshold",
        level=td["threshold"] + nudge,
        softness=td["soften"],
        channel=td.choice("rgb", CHANNELS),
        invert=td.choice("comparator", {"less": 0, "lessorequal": 0, "greater": 1, "greaterorequal": 1}),
        result=td.choice("alpha", {"same": "mask", "one": "white_on_black"}),
    )


@converts("monochromeTOP", "mono=1 rgb=luminance alpha=alpha", idle="clamp")
def monochrome(td: Top) -> None:
    if not td.is_set("alpha") and td.op.pars.get("rgb") != "average":
        td.draw("monochrome", td.inputs[:1], channel=td.choice("rgb", CHANNELS), amount=td["mono"])
        return
    grey = {name: _WEIGHTS[td.word("alpha" if name == "alpha" else "rgb", _WEIGHTS)] for name in RGBA}
    rows = {name: [fn.mix(a, b, td["mono"]) for a, b in zip(_WEIGHTS[name], grey[name], strict=True)] for name in RGBA}
    then(td, "channel_mix", **rows)


@converts(
    "hsvadjustTOP",
    "hueoffset=0 saturationmult=1 valuemult=1",
    fixed="huerange=360 saturationrange=1 valuerange=1",
    idle="startcolor? *falloff",
)
def hsv_adjust(td: Top) -> None:
    td.draw("hsv", td.inputs[:1], hue=td["hueoffset"], saturation=td["saturationmult"], value=td["valuemult"])


_RANGES = " ".join(f"{side}range{c}1=0 {side}range{c}2=1" for side in ("from", "to") for c in "rgba")


@converts("mathTOP", f"{MATH} integer=off op=no_op {_RANGES}")
def math(td: Top) -> None:
    if td.input(1):
        raise GraphError("it has more than one input, which has no equal here")
    if td.is_set("preop"):
        then(td, "math", function=td.choice("preop", _UNARY))
    if td.is_set("chanop"):
        code = f"vec4 recolor(vec4 c) {{ return vec4({_ACROSS[td.word('chanop', _ACROSS)]}); }}\n"
        td.draw("glsl", [td.last_name if td.nodes else td.input()], {"code": code})
    if td.is_set("postop"):
        then(td, "math", function=td.choice("postop", _UNARY))
    ranges = {"from_range": td.vector("fromrange", "12"), "to_range": td.vector("torange", "12")}
    then(td, "math", pre_add=td["preoff"], gain=td["gain"], post_add=td["postoff"], **ranges)
    if td.is_set("op"):
        modes = {"rgbmultalpha": "multiply", "rgbdivalpha": "divide", "rgbdivalphafill": "opaque"}
        td.add("premultiply", [td.last_name], mode=td.choice("op", modes))
    if td.is_set(*(entry.partition("=")[0] for entry in _RANGES.split())):
        ends = [(*td.vector(f"fromrange{c}", "12"), *td.vector(f"torange{c}", "12")) for c in "rgba"]
        gains = [(d - c) / fn.either(b - a, 1e-6) for a, b, c, d in ends]
        _scale_channels(td, gains, [c - a * gain for (a, _, c, _), gain in zip(ends, gains, strict=True)])
    if td.is_set("integer"):
        then(td, "math", function=td.choice("integer", _ROUNDINGS))


@converts(
    "limitTOP",
    "mintype=off maxtype=off minop=off maxop=off min=-1 max=1 positive=off quantvalue=off vstep=0.1 voffset=0 "
    "quantpos=off posstep=0.1 posoffset=0",
    fixed="norm=off",
    idle="normmin normmax",
)
def limit(td: Top) -> None:
    folds = {"off": "c", "clamp": "clamp(c, low, high)", "loop": "low + mod(c - low, span)"}
    folds["zigzag"] = "high - abs(mod(c - low, 2.0 * span) - span)"
    below, above = (td.word(f"{end}op" if td.is_set(f"{end}op") else f"{end}type", folds) for end in ("min", "max"))
    if td.is_set("quantpos"):
        cell = {"floor": "floor(at)", "ceiling": "ceil(at)", "round": "floor(at + 0.5)"}
        code = _SNAP.replace("CELL", cell[td.word("quantpos", cell)])
        td.draw("glsl", td.inputs[:1], {"code": code}, pitch=td["posstep"], offset=td["posoffset"])
    if (below, above) != ("off", "off"):
        code = _LIMIT.replace("BELOW", folds[below]).replace("ABOVE", folds[above])
        td.draw("glsl", [td.last_name if td.nodes else td.input()], {"code": code}, low=td["min"], high=td["max"])
    if td.on("positive") or not (td.nodes or td.is_set("quantvalue")):
        then(td, "math", function="absolute" if td.on("positive") else "none")
    if td.is_set("quantvalue") and not is_constant(td["vstep"], 0):
        step, offset, rounding = td["vstep"], td["voffset"], td.choice("quantvalue", _ROUNDINGS)
        then(td, "math", pre_add=-offset, gain=1 / step, function=rounding, to_range=[offset, offset + step])


_LIMIT = """\
uniform float low;   // -1 [-1, 1]
uniform float high;  // 1 [-1, 1]

vec4 recolor(vec4 c) {
    float span = max(high - low, 1e-9);
    return mix(mix(c, BELOW, lessThan(c, vec4(low))), ABOVE, greaterThan(c, vec4(high)));
}
"""
_SNAP = """\
uniform float pitch;   // 0.1 [0, 1] min=0.000001
uniform float offset;  // 0 [0, 1]

vec2 warp(vec2 uv) {
    vec2 at = (uv - offset) / pitch;
    return CELL * pitch + offset;
}
"""
_IDENTITY = " ".join(f"{name}{index + 1}={int(name == other)}" for name in RGBA for index, other in enumerate(RGBA))


@converts("channelmixTOP", f"{_IDENTITY} constant[1234]=0")
def channel_mix(td: Top) -> None:
    then(td, "channel_mix", offset=td.vector("constant", "1234"), **{name: td.vector(name, "1234") for name in RGBA})


@converts("reorderTOP", " ".join(f"output{name}=input1 output{name}chan={name}" for name in RGBA))
def reorder(td: Top) -> None:
    """Ours has two inputs, so each further input takes a node."""
    numbers = {name: int(td.word(f"output{name}", [f"input{n}" for n in "1234"])[-1]) - 1 for name in RGBA}
    words = {name: td.word(f"output{name}chan", (*RGBA, "luminance", "zero", "one")) for name in RGBA}
    taken = {name: words[name] for name in RGBA if numbers[name] == 0 or words[name] in ("zero", "one")}
    for index in sorted({numbers[name] for name in RGBA if name not in taken}) or [0]:
        taken |= {name: f"{words[name]}_b" for name in RGBA if numbers[name] == index and name not in taken}
        then(td, "reorder", td.input(index) if index else "", **taken)
        taken = {name: name for name in taken}
