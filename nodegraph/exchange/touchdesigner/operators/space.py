"""TOPs that move pixels, or read their neighbours."""

from typing import Any

from ....errors import GraphError
from ....lang.expr import Expr, fn
from ..site import is_constant
from ..table import converts
from ..top import CHANNELS, EXTENDS, RGBA, UNIT_ROWS, Top

PLACING = "xord=srt t[xy]=0 tunit=fraction s[xy]=1 p[xy]=0.5 punit=fraction"
JUSTIFY = "justifyh=center justifyv=center"
FITS = {"fill": "stretch", "fitbest": "contain", "fitoutside": "cover", "fitworst": "cover", "nativeres": "native"}
FITS |= {"fithorz": "width", "fitvert": "height"}
ORDERS = ("srt", "str", "rst", "rts", "tsr", "trs")
_BACKGROUND = "bgcolor[rgba]=0 premultrgbbyalpha=on"
# Each kernel's name here, and its standard deviation over its half width.
_KERNELS = {"catmull": ("catmull", 0.35), "gaussian": ("gaussian", 0.43), "box": ("box", 0.58)}
_KERNELS |= {"bartlette": ("triangle", 0.41), "hanning": ("hann", 0.36), "blackman": ("blackman", 0.32)}
_KERNELS["sinc"] = _KERNELS["catmull"]


def alignment(td: Top) -> list[Any]:
    return [
        td.choice("justifyh", {"left": 0, "center": 0.5, "right": 1}),
        td.choice("justifyv", {"bottom": 0, "center": 0.5, "top": 1}),
    ]


def place(td: Top, picture: str, rotation: Expr, extend: Any) -> str:
    """Scale, turn and move a picture, in the operator's order."""
    order, (sx, sy) = td.word("xord", ORDERS), td.vector("s", "xy")
    if order.index("r") < order.index("s") and sx != sy and not is_constant(rotation, 0):
        raise GraphError("parameter 'xord' turns and then stretches, which has no equal here")
    x, y = (offset * unit for offset, unit in zip(td.vector("t", "xy"), td.heights("tunit"), strict=True))
    cos, sin = fn.cos(fn.radians(rotation)), fn.sin(fn.radians(rotation))
    for step in order.partition("t")[2]:  # Ours moves last, so what comes after the move acts on the move too.
        x, y = (x * sx, y * sy) if step == "s" else (x * cos - y * sin, x * sin + y * cos)
    scale = {"scale": sx} if sx == sy else {"stretch": [sx, sy]}
    keys = {"extend": None if extend == "zero" else extend}
    pivot = td.fractions("p", "punit")
    return td.draw("transform", [picture], keys, translate=[x, y], rotation=rotation, pivot=pivot, **scale)


def _background(td: Top) -> str:
    values = "color" if td.on("premultrgbbyalpha") else "data"
    return td.draw("constant", color=td.vector("bgcolor", "rgba"), values=values)


def _has_background(td: Top) -> bool:
    return td.is_set("bgcolora") or (not td.on("premultrgbbyalpha") and td.is_set("bgcolorr", "bgcolorg", "bgcolorb"))


@converts(
    "transformTOP",
    f"{PLACING} rotate=0 extend=zero compover=off {_BACKGROUND}",
    fixed="growshrink[xy]=0 limittiles=off",
    idle="mipmapbias tile[uv]?",
)
def transform(td: Top) -> None:
    extend = td.choice("extend", EXTENDS)
    moved = place(td, td.input(), td["rotate"], extend)
    if _has_background(td) and td.on("compover"):
        td.add("composite", [moved, _background(td)])
    elif _has_background(td):
        covered = place(td, td.draw("constant"), td["rotate"], extend)
        beyond = td.add("composite", [_background(td), covered], mode="outside")
        td.add("composite", [moved, beyond], mode="add", values="data")


@converts(
    "fitTOP",
    f"fit=fitbest outputresolution=custom resolution[wh]=1000 r=0 {PLACING} {JUSTIFY} {_BACKGROUND}",
    fixed="legacyxform=off",
)
def fit(td: Top) -> None:
    fitted = td.draw("fit", td.inputs[:1], {"size": td.sides}, mode=FITS[td.word("fit", FITS)], align=alignment(td))
    if td.is_set("r", "tx", "ty", "sx", "sy"):
        fitted = place(td, fitted, td["r"], "zero")
    if _has_background(td):
        td.add("composite", [fitted, _background(td)])


@converts("resolutionTOP", "highqualresize=off")
def resolution(td: Top) -> None:
    td.draw("resize" if td.on("highqualresize") else "null", td.inputs[:1])


@converts(
    "cropTOP",
    "cropleft=0 cropright=1 cropbottom=0 croptop=1 extend=repeat "
    "cropleftunit=fraction croprightunit=fraction cropbottomunit=fraction croptopunit=fraction",
)
def crop(td: Top) -> None:
    cuts = {}
    for edge, side in {"left": "width", "right": "width", "bottom": "height", "top": "height"}.items():
        is_pixels = td.word(f"crop{edge}unit", ("fraction", "pixels")) == "pixels"
        at = td[f"crop{edge}"] / (td.side(side, td.lead) if is_pixels else 1)
        cuts[edge] = at if edge in ("left", "bottom") else 1 - at
    td.draw("crop", td.inputs[:1], {"extend": td.choice("extend", EXTENDS)}, **cuts)


@converts("flipTOP", "flip[xy]=off flop=noflop")
def flip(td: Top) -> None:
    flop = td.word("flop", ("noflop", "bottomleft", "topleft"))
    flips = [td[name] if flop != "topleft" else 1 - td[name] for name in ("flipx", "flipy")]
    keys = {"size": td.sides[::-1]} if flop != "noflop" and td.resolution != "custom" else {}
    td.draw("flip", td.inputs[:1], keys, horizontal=flips[0], vertical=flips[1], transpose=flop != "noflop")


def _flipped(td: Top) -> str:
    if not td.is_set("flipx", "flipy"):
        return td.input()
    return td.add("flip", td.inputs[:1], horizontal=td["flipx"], vertical=td["flipy"])


@converts("mirrorTOP", "pivot[xy]=0.5 pivotunit=fraction rotate=0 extend=mirror flip[xy]=off")
def mirror(td: Top) -> None:
    td.note("which side TouchDesigner keeps, which is undocumented; here it is the left")
    center, keys = td.fractions("pivot", "pivotunit"), {"extend": td.choice("extend", EXTENDS)}
    td.draw("mirror", [_flipped(td)], keys, center=center, rotation=td["rotate"])


@converts(
    "tileTOP",
    "repeat[xy]=2 reflect[xy]=off flip[xy]=off",
    fixed="cropleft=0 cropright=1 cropbottom=0 croptop=1 flop=off overlap[uv]=0",
    idle="extend *unit",
)
def tile(td: Top) -> None:
    reflected = td.plain(fn.select(td["reflectx"], 1, 0) + fn.select(td["reflecty"], 2, 0))
    reflected = reflected if isinstance(reflected, str) else ("none", "horizontal", "vertical", "both")[reflected]
    td.draw("tile", [_flipped(td)], count=td.vector("repeat", "xy"), reflected=reflected)


def _map(td: Top, offset: list[Any]) -> str:
    """Input 1 with its chosen channels in red and green, and opaque: TouchDesigner does not read its alpha."""
    rows = [UNIT_ROWS.get(td.word(name, (*RGBA, "none"))) for name in ("horzsource", "vertsource")]
    red, green = (row or [0] * 4 for row in rows)
    offset = [shift if row else 0.5 for row, shift in zip(rows, offset, strict=True)]
    return td.add(
        "channel_mix", [td.input(1)], red=red, green=green, alpha=[0] * 4, offset=[*offset, 0, 1], values="data"
    )


@converts(
    "displaceTOP",
    "horzsource=red vertsource=green midpoint[xy]=0.5 displaceweight[xy]=1 uvweight=1 extend=hold",
    fixed="offsetweight=0",
    idle="offset[xyz] midpointz displaceweightz zsource",
)
def displace(td: Top) -> None:
    pushes = _map(td, [0.5 - middle for middle in td.vector("midpoint", "xy")])
    weight = [td["displaceweightx"] * td.aspect, td["displaceweighty"]]
    keys = {"extend": td.choice("extend", EXTENDS)}
    td.draw("displace", [td.input(), pushes], keys, amount=1, weight=weight, spread=td["uvweight"])


@converts(
    "remapTOP",
    "horzsource=red vertsource=green extend=zero resolutionsource=input1 fliphorz=off flipvert=off",
    fixed="interp=linear",
)
def remap(td: Top) -> None:
    if td.word("resolutionsource", ("input1", "input2")) == "input2" and td.input(1):
        td.lead = td.sources[1]
    picture = td.input()
    if td.is_set("fliphorz", "flipvert"):
        picture = td.add("flip", [picture], horizontal=td["fliphorz"], vertical=td["flipvert"])
    td.draw("remap", [picture, _map(td, [0, 0])], {"extend": td.choice("extend", EXTENDS)})


@converts(
    "blurTOP",
    "type=catmull size=7 preshrink=1 offset[xy]=1 offsetunit=pixels filterscale[xy]=1 scale[xy]=1 rotate=0 rotatez=0",
    idle="extend dither offsetz scalez filterscalez",
)
def blur(td: Top) -> None:
    units = [1, 1] if td.word("offsetunit") == "pixels" else [unit * td.sides[1] for unit in td.heights("offsetunit")]
    spacing = [td[f"offset{a}"] * td[f"filterscale{a}"] * td[f"scale{a}"] * u for a, u in zip("xy", units, strict=True)]
    if td.op.pars.get("type") == "sinc":
        td.note("its sinc kernel, whose width is unpublished; Catmull's stands in")
    kernel = td.choice("type", {name: ours for name, (ours, _) in _KERNELS.items()})
    params = {"kernel": kernel, "taps": td["size"], "spacing": spacing, "rotation": td["rotate"] + td["rotatez"]}
    if not td.is_set("preshrink"):
        td.draw("kernel_blur", td.inputs[:1], **params)
        return
    small = td.add("resize", td.inputs[:1], {"size": 1 / fn.max(td["preshrink"], 1)})
    td.draw("null", [td.add("kernel_blur", [small], **params)])


@converts(
    "lumablurTOP", "type=gaussian widthchan=luminance blackvalue=0 whitevalue=1 blackwidth=1 whitewidth=7 extend=hold"
)
def luma_blur(td: Top) -> None:
    td.note("the kernel's exact shape; a Gaussian of the same spread stands in")
    reach = 1.5 * td.choice("type", {name: spread for name, (_, spread) in _KERNELS.items()}) / td.sides[1]
    black, white, keys = td["blackwidth"], td["whitewidth"], {"extend": td.choice("extend", EXTENDS)}
    least, most, picture = fn.min(black, white), fn.max(black, white), td.input()
    if not is_constant(least, 1):
        picture = td.add("blur", [picture], keys, radius=least * reach)
    ends = [
        fn.select(black > white, td[a], td[b]) for a, b in (("whitevalue", "blackvalue"), ("blackvalue", "whitevalue"))
    ]
    radius, channel = fn.sqrt(most**2 - least**2) * reach, td.choice("widthchan", CHANNELS)
    td.draw("luma_blur", [picture, td.input(1)], keys, radius=radius, channel=channel, range=ends)


@converts(
    "bloomTOP",
    "preblacklevel=0.6 pregamma=1 prebrightness=1 minbloomradius=0.5 maxbloomradius=1 bloomfill=0.65 bloomintensity=1 "
    "inputimage=1 inputimage0=1 output=inputplusbloom",
    idle="bloomthreshold bloomscurve",
)
def bloom(td: Top) -> None:
    td.note("TouchDesigner's own bloom curves, which are unpublished; only the look is matched")
    # Each radius is a share of the way up a pyramid of halvings, which has about ten levels.
    level = fn.mix(td["minbloomradius"], td["maxbloomradius"], td["bloomfill"])
    td.draw(
        "bloom",
        td.inputs[:1],
        threshold=td["preblacklevel"] ** td["pregamma"],
        radius=5 * 2 ** (10 * (level - 1)),
        intensity=2 * td["bloomintensity"] * td["prebrightness"] / fn.max(1 - td["preblacklevel"], 0.1),
        original=td["inputimage"] * td["inputimage0"] * (td.word("output", ("inputplusbloom", "bloom")) != "bloom"),
    )


def _reach(td: Top) -> Expr:
    """How far apart its samples are, in pixels."""
    if td["offset1"] != td["offset2"]:
        raise GraphError("its two sample steps differ, which has no equal here")
    return td["offset1"]


@converts(
    "edgeTOP",
    "select=luminance strength=1 blacklevel=0 offset[12]=1 edgecolor[rgba]=1 combineinput=edgeonly compinput=off "
    "alphaoutputmenu=edge",
    fixed="offsetunit=pixels premultrgbbyalpha=on operand=over",
)
def edge(td: Top) -> None:
    reach, black = _reach(td), td["blacklevel"]
    behind = td.choice("alphaoutputmenu", {"edge": "nothing", "one": "black"})
    td.draw(
        "edge",
        td.inputs[:1],
        strength=4 * fn.sqrt(fn.max(td["strength"] * (1 - black) / fn.max(reach, 1e-6), 0)),
        black=black,
        radius=reach,
        channel=td.choice("select", CHANNELS),
        color=td.vector("edgecolor", "rgba"),
        behind="picture" if td.on("compinput") or td.word("combineinput") != "edgeonly" else behind,
    )


@converts(
    "slopeTOP",
    "red=hluminance green=vluminance blue=neutral alpha=one zeropoint=0.5 strength=1 offset[12]=1 extend=hold",
    fixed="method=prevnext offsetunit=pixels",
)
def slope(td: Top) -> None:
    known = ("neutral", "one", "zero", *(axis + channel for axis in "hv" for channel in CHANNELS))
    words = {name: td.word(name, known) for name in RGBA}
    measured = {word[1:] for word in words.values() if word[0] in "hv"} or {"luminance"}
    if len(measured) > 1:
        raise GraphError("it measures more than one channel, which has no equal here")
    slopes = td.draw(
        "slope",
        td.inputs[:1],
        {"extend": td.choice("extend", EXTENDS)},
        strength=2 * td["strength"] * _reach(td) / td.sides[1],
        radius=_reach(td),
        channel=CHANNELS[measured.pop()],
        midpoint=td["zeropoint"],
    )
    if td.is_set(*RGBA):
        taken = {"h": "red", "v": "green", "n": "blue", "o": "one", "z": "zero"}
        td.add("reorder", [slopes], values="data", **{name: taken[word[0]] for name, word in words.items()})
