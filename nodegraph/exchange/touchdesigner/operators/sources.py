"""TOPs that make a picture. With an input, each is joined to it."""

from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from ....errors import Error, GraphError
from ....lang.expr import as_expr, fn
from ....media.extensions import STILLS
from ..site import is_constant
from ..table import converts
from ..top import RGBA, Top
from ..values import number
from .mixing import join, operand

_JOINING = "swaporder=off compoverinput=on"
_PAINT = (
    "center[xy]=0 centerunit=fraction rotate=0 fillcolor[rgb]=1 fillalpha=1 border[rgb]=0 borderalpha=1 "
    f"bgalpha=0 borderwidth=0 borderwidthunit=fractionaspect borderoffset=0 softness=0 softnessunit=fractionaspect "
    f"bgcolor[rgb]=0 operand=over {_JOINING}"
)
_PAINT_FIXED = "justifyh=center justifyv=center premultrgbbyalpha=on multrgbbyalpha=on"
_NOISES = {f"{kind}{n}d": f"{kind}{n}d" for kind in ("perlin", "simplex") for n in "234"}
_UNPUBLISHED_NOISES = dict.fromkeys(("sparse", "hermite", "harmonic", "alligator"), "perlin3d")
_UNPUBLISHED_NOISES |= dict.fromkeys(("random", "randomgpu"), "random")
Stop = tuple[float, list[float]]


def _join_input(td: Top) -> None:
    if td.input() and td.on("compoverinput"):
        join(td, td.last_name, td.input(), operand(td), td["swaporder"])


@converts(
    "constantTOP",
    f"color[rgb]=1 alpha=1 premultrgbbyalpha=on multrgbbyalpha=on rgbaunit=u1 operand=multiply {_JOINING}",
)
def constant(td: Top) -> None:
    full = td.choice("rgbaunit", {"u1": 1, "u256": 255, "u65536": 65535})
    color = [part / full for part in [*td.vector("color", "rgb"), td["alpha"]]]
    td.draw(
        "constant", color=color, values="color" if td.on("premultrgbbyalpha") and td.on("multrgbbyalpha") else "data"
    )
    _join_input(td)


@converts(
    "rampTOP",
    "dat= type=horizontal phase=0 period=1 position[12]=0 extendleft=repeat extendright=sameasleft "
    f"interpnotches=linear interp=linear fitaspect=fithorz operand=multiply {_JOINING}",
    fixed="premultrgbbyalpha=on multrgbbyalpha=on",
    idle="color[1234] antialias dither tension",
)
def ramp(td: Top) -> None:
    type = td.word("type", ("horizontal", "vertical", "circular", "radial"))
    ends = ("hold", "zero", "black", "blockclamptoblack", "repeat", "mirror")
    left = td.word("extendleft", ends)
    right = td.word("extendright", ("sameasleft", *ends)).replace("sameasleft", left)
    if left != right and {left, right} & {"repeat", "mirror"}:
        raise GraphError("it repeats on one side only, which has no equal here")
    period, phase, center = td["period"], td["phase"], [as_expr(0.5)] * 2
    if type in ("horizontal", "vertical"):
        phase = phase / fn.either(period, 1e-6)
    else:
        center = [0.5 + offset for offset in td.vector("position", "12")]
    if type == "circular":
        spans = {
            "fithorz": td.aspect,
            "fitvert": 1,
            "fitbest": fn.min(td.aspect, 1),
            "fitoutside": fn.max(td.aspect, 1),
        }
        period = period * spans[td.word("fitaspect", spans)]
    stops = _stops(td, wraps=left == "repeat")
    if {left, right} - {"hold", "repeat", "mirror"}:  # What lies beyond the ends becomes part of a longer palette.
        before, after = (
            stop[1] if end == "hold" else [0, 0, 0, float(end != "zero")]
            for end, stop in ((left, stops[0]), (right, stops[-1]))
        )
        stops = [
            (0.25 + at / 2, color)
            for at, color in ((0, before), (0, stops[0][1]), *stops, (1, stops[-1][1]), (1, after))
        ]
        period, phase, left = period * 2, phase / 2 - 0.25, "hold"
    palette = [{"at": round(at, 6), "color": [round(part, 6) for part in color]} for at, color in stops]
    type = "angular" if type == "radial" else type
    td.draw("ramp", type=type, palette=palette, period=period, phase=phase, repeat=left, center=center)
    _join_input(td)


def _keys(td: Top) -> list[Stop]:
    dat = td.target("dat", "DAT")
    rows = [row for row in td.reader.table(dat) if any(row)] if dat else []
    if len(rows) < 2:
        if dat:
            raise GraphError(f"the file does not hold the keys in '{dat.name}'")
        return [(0, [0, 0, 0, 1]), (1, [1, 1, 1, 1])]
    try:
        keys = [dict(zip(rows[0], row, strict=False)) for row in rows[1:]]
        return sorted(((number(k["pos"]), [number(k.get(c, 1)) for c in "rgba"]) for k in keys), key=lambda s: s[0])
    except (KeyError, Error):
        raise GraphError("its table must have the columns pos, r, g, b and a, and numbers in them") from None


def _stops(td: Top, wraps: bool) -> list[Stop]:
    """Its keys as stops with straight lines between them."""
    keys = _keys(td)
    if wraps:  # The last key blends on toward the first.
        keys = (
            [(keys[-1][0] - 1, keys[-1][1])] * (keys[0][0] > 0)
            + keys
            + [(keys[0][0] + 1, keys[0][1])] * (keys[-1][0] < 1)
        )
    way = td.word("interp" if td.is_set("interp") else "interpnotches", ("step", "linear", "easeineaseout", "hermite"))
    if way == "hermite":
        td.note("the tension of its curve; each span eases in and out")
    stops = keys[:1]
    for (start, a), (end, b) in pairwise(keys):
        # Our palettes weight colour by alpha, so a span whose alpha changes needs stops along it too.
        for share in [] if way == "step" or (way == "linear" and a[3] == b[3]) else [n / 16 for n in range(1, 16)]:
            eased = share if way == "linear" else share * share * (3 - 2 * share)
            stops.append((start + (end - start) * share, [x + (y - x) * eased for x, y in zip(a, b, strict=True)]))
        stops += [(end, a), (end, b)] if way == "step" else [(end, b)]
    return stops


@converts(
    "noiseTOP",
    "type=simplex3d seed=1 period=1 harmon=2 spread=2 gain=0.7 exp=1 amp=0.5 offset=0.5 mono=on aspectcorrect=on "
    "alpha=one rgb=add inputscale=1 noisescale=1 t[xyz]=0 r[xyz]=0 s[xyz]=1 t4d=0 s4d=1 mode=performance",
    fixed="xord=srt rord=xyz p[xyz]=0 gradient=off",
    idle="rough dither",
)
def noise(td: Top) -> None:
    if td.input(1):
        raise GraphError("its second input gives it coordinates, which has no equal here")
    type = td.choice("type", _NOISES | _UNPUBLISHED_NOISES)
    if td.is_set("seed", "mode") or (isinstance(type, str) and td.word("type") in _UNPUBLISHED_NOISES):
        td.note("TouchDesigner's own pattern for this type and seed, which is unpublished; one like it stands in")
    made = td.draw(
        "classic_noise",
        type=type,
        seed=fn.trunc(td["seed"]),
        period=td["period"],
        harmonics=fn.trunc(td["harmon"]),
        spread=td["spread"],
        gain=td["gain"],
        translate=[*td.vector("t", "xyz"), td["t4d"] * td["s4d"]],
        rotation=td.vector("r", "xyz"),
        scale=td.vector("s", "xyz"),
        stretch=1 - td["aspectcorrect"],
        amplitude=td["amp"],
        exponent=td["exp"],
        middle=td["offset"],
        channels="mono" if td.on("mono") else "rgb",
    )
    colors = {"noise": "n.rgb", "add": "c.rgb + n.rgb", "subtract": "c.rgb - n.rgb", "multiply": "c.rgb * n.rgb"}
    alphas = {"one": "1.0", "zero": "0.0", "random": "noise.r", "input": "picture.a", "multiply": "picture.a * noise.r"}
    alphas |= {"add": "picture.a + noise.r", "addclamp": "clamp(picture.a + noise.r, 0.0, 1.0)"}
    if td.input() or td.is_set("alpha"):
        color = colors[td.word("rgb", colors)] if td.input() else "noise.rgb"
        code = _NOISE_JOIN.replace("COLOR", color).replace("ALPHA", alphas[td.word("alpha", alphas)])
        td.add("glsl", [made, td.input()], {"code": code}, input_scale=td["inputscale"], noise_scale=td["noisescale"])


_NOISE_JOIN = """\
uniform float input_scale;  // 1 [0, 2]
uniform float noise_scale;  // 1 [0, 2]

vec4 blend(vec4 noise, vec4 picture) {
    vec4 n = noise * noise_scale, c = picture * input_scale;
    return vec4(COLOR, ALPHA);
}
"""


def _paint(td: Top) -> tuple[dict[str, Any], Any]:
    """What both shapes take, and how far the border stands out."""
    border = td["borderwidth"] * td.heights("borderwidthunit")[0]
    params = {
        "center": [0.5 + offset for offset in td.fractions("center", "centerunit")],
        "rotation": td["rotate"],
        "softness": td["softness"] * td.heights("softnessunit")[0],
        "color": [*td.vector("fillcolor", "rgb"), td["fillalpha"]],
        "background": [*td.vector("bgcolor", "rgb"), td["bgalpha"]],
    }
    if not is_constant(border, 0):
        params |= {"border": border, "border_color": [*td.vector("border", "rgb"), td["borderalpha"]]}
    return params, border * td["borderoffset"]


@converts(
    "circleTOP",
    f"radius[xy]=0.4 radiusunit=fractionaspect ispolygon=off sides=3 {_PAINT}",
    fixed=f"beginarcangle=0 endarcangle=360 {_PAINT_FIXED}",
    idle="antialias",
)
def circle(td: Top) -> None:
    params, beyond = _paint(td)
    across, up = (
        r * unit + beyond for r, unit in zip(td.vector("radius", "xy"), td.heights("radiusunit"), strict=True)
    )
    stretch = 1 if across == up else across / fn.max(up, 1e-6)
    td.draw("circle", radius=up, stretch=stretch, sides=fn.select(td["ispolygon"], td["sides"], 0), **params)
    _join_input(td)


@converts(
    "rectangleTOP",
    f"size[xy]=0.5 sizeunit=fractionaspect cornerradius=0 cornerradiusunit=fractionaspect {_PAINT}",
    fixed=_PAINT_FIXED,
    idle="antialias",
)
def rectangle(td: Top) -> None:
    params, beyond = _paint(td)
    extent = [
        side * unit + 2 * beyond for side, unit in zip(td.vector("size", "xy"), td.heights("sizeunit"), strict=True)
    ]
    td.draw("rectangle", extent=extent, roundness=td["cornerradius"] * td.heights("cornerradiusunit")[0], **params)
    _join_input(td)


@converts("choptoTOP", "chop= dataformat=r format=rgba32float", fixed="layout=rowscropped clamp=off")
def chop_to(td: Top) -> None:
    layout = td.word("dataformat", ("r", "rg", "rgb", "rgba"))
    picture = td.add("chop.to_image", [td.wire(td.target("chop", "CHOP"))], layout="rows" if layout == "r" else "rgba")
    if layout in ("rg", "rgb"):
        td.note("any rows after the first, which take four channels each here")
        td.add("reorder", [picture], values="data", alpha="one", **dict.fromkeys(RGBA[len(layout) : 3], "zero"))


@converts(
    "moviefileinTOP",
    "file= speed=1 play=on",
    fixed="playmode=sequential cue=off trim=off textendright=cycle",
    idle="reload cue* index* *timeout* preread* *cache* hwdecode async* alwaysload* highperf* updateimage *error*",
)
def movie_file_in(td: Top) -> None:
    if not td.is_set("file"):
        raise GraphError("it shows TouchDesigner's own sample picture")
    file = td.values.network.project.locate(td.word("file"))
    keys = {"file": file, "size": td.sides if td.resolution == "custom" else None}
    td.word("outputresolution", ("useinput", "custom"))
    if PurePosixPath(file).suffix.lower() in STILLS:
        td.add("image", (), keys)
    else:
        td.add("movie", (), keys, speed=td["speed"] * td["play"])
