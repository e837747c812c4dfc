"""POPs, and the simple shapes among the SOPs."""

import re
from contextlib import suppress
from typing import Any

from ....errors import GraphError, ShaderError
from ....lang.expr import Expr, fn
from ....lang.unit import read_unit
from ..site import Site, is_constant
from ..table import converts
from .shaders import IDLE, UNIFORMS, UNUSED, declared_name, samplers, source, uniform_values
from .space import ORDERS

XFORM = "xord=srt rord=xyz t[xyz]=0 r[xyz]=0 s[xyz]=1 p[xyz]=0 scale=1"
_CENTRED = "anchor[uvw]=0.5 modifybounds=off"
_SURFACE = "normal normals texture texmethod dimension fuse* uniquepoints"
POINTS_ONLY = ("points", "point", "none")
_ATTRIBUTES = "attr#name=custom attr#customname= attr#type=float attr#numcomps=1 attr#value[0123]=0"
_STANDARD = {"n": ("N", 3), "color": ("Color", 4), "tex": ("Tex", 3), "pointscale": ("PointScale", 1)}
_TYPES = {"double": "float", **{f"dvec{n}": f"vec{n}" for n in "234"}}
_TYPES |= {type: type for type in ("float", "int", "uint", *(f"{p}vec{n}" for p in ("", "i", "u") for n in "234"))}
Step = dict[str, list[Any]]


def steps(td: Site, stretch: Any = (1, 1, 1)) -> list[Step]:
    """An Xform page as our transforms, each of which scales, turns about x, y and z, and moves."""
    scale = [side * td["scale"] * more for side, more in zip(td.vector("s", "xyz"), stretch, strict=True)]
    turns = td.word("rord", ("xyz", "xzy", "yxz", "yzx", "zxy", "zyx"))
    found: list[Step] = [{}]
    reached = -1
    for move in td.word("xord", ORDERS).replace("r", turns):
        values = scale if move == "s" else td.vector("t", "xyz") if move == "t" else [td[f"r{move}"]]
        if all(is_constant(value, move == "s") for value in values):
            continue
        found += [{}] * ("sxyzt".index(move) < reached)
        reached = "sxyzt".index(move)
        if move in "st":
            found[-1]["scale" if move == "s" else "translate"] = values
        else:
            found[-1].setdefault("rotate", [0, 0, 0])["xyz".index(move)] = values[0]
    return [step for step in found if step]


def _placed(td: Site, points: str, stretch: Any = (1, 1, 1)) -> None:
    for step in steps(td, stretch):
        points = td.add("pop.transform", [points], pivot=td.vector("p", "xyz"), **step)


def _surface(td: Site, shape: str, stretch: Any = (1, 1, 1), kind: str = "surftype") -> None:
    td.word(kind, ("quads", "triangles", "alttriangles", *POINTS_ONLY))
    _placed(td, shape, stretch)


@converts(
    "gridPOP gridSOP",
    f"size[xy]=1 cols=20 rows=20 surftype=quads {XFORM}",
    fixed=f"slices=1 random[xyz]=0 orient=xy {_CENTRED}",
    idle=f"sizez seed randomsizefit? {_SURFACE}",
)
def grid(td: Site) -> None:
    if any(is_constant(td[name], 1) for name in ("cols", "rows")):
        across = is_constant(td["rows"], 1)
        end: list[Any] = [td["sizex"] / 2, 0, 0] if across else [0, td["sizey"] / 2, 0]
        _placed(td, td.add("pop.line", count=td["cols"] * td["rows"], start=[-part for part in end], end=end))
    else:
        _surface(td, td.add("pop.grid", columns=td["cols"], rows=td["rows"], size=td.vector("size", "xy")))


@converts(
    "spherePOP",
    f"type=geodesic freq=5 rad[xyz]=1 rows=20 cols=20 surftype=quads geodesictype=triangles {XFORM}",
    fixed=f"orient=y {_CENTRED}",
    idle=_SURFACE,
)
@converts(
    "sphereSOP",
    f"type=mesh freq=2 rad[xyz]=1 rows=20 cols=20 surftype=quads geodesictype=triangles {XFORM}",
    fixed="orient=y",
    idle=_SURFACE,
)
def sphere(td: Site) -> None:
    if td.word("type", ("geodesic", "poly", "grid", "mesh", "sharedpoles")) in ("geodesic", "poly"):
        _surface(td, td.add("pop.geodesic", radius=1, frequency=td["freq"]), td.vector("rad", "xyz"), "geodesictype")
    else:
        _surface(td, td.add("pop.sphere", radius=1, columns=td["cols"] + 1, rows=td["rows"]), td.vector("rad", "xyz"))


@converts("boxPOP boxSOP", f"size[xyz]=1 surftype=quads {XFORM}", fixed=f"roundcorners=off {_CENTRED}", idle=_SURFACE)
def box(td: Site) -> None:
    _surface(td, td.add("pop.box", size=td.vector("size", "xyz")))


@converts(
    "torusPOP torusSOP",
    f"radx=1 rady=0.5 rows=20 cols=40 surftype=quads {XFORM}",
    fixed=f"orient=y {_CENTRED}",
    idle=_SURFACE,
)
def torus(td: Site) -> None:
    td.note("any difference in its default size and detail, which are not documented")
    sides = {"columns": td["cols"] + 1, "rows": td["rows"] + 1}
    _surface(td, td.add("pop.torus", radius=td["radx"], thickness=td["rady"], **sides))


@converts(
    "pointgeneratorPOP",
    f"shape=sphere distribution=volume numpoints=10000 seed=1 radius[xyz]=1 size[xyz]=1 {XFORM}",
    fixed="random=on orient=default",
    idle="createpointprim normal*",
)
def point_generator(td: Site) -> None:
    shape = td.word("shape", ("sphere", "box", "circle", "rectangle"))
    is_filled = (
        td.word("distribution", ("volume", "surface") if shape in ("sphere", "circle") else ("volume",)) == "volume"
    )
    ours = {"sphere": ("sphere", "ball"), "circle": ("circle", "disc")}.get(shape, ("box", "box"))[is_filled]
    size: list[Any] = (
        td.vector("size", "xyz") if ours == "box" else [2 * radius for radius in td.vector("radius", "xyz")]
    )
    size[2] = 0 if shape == "rectangle" else size[2]
    _placed(td, td.add("pop.scatter", shape=ours, count=td["numpoints"], size=size, seed=fn.trunc(td["seed"])))


@converts("transformPOP transformSOP", XFORM, fixed="mode=transformgeo group= invert=off lookat=", idle="vlength")
def transform(td: Site) -> None:
    _placed(td, td.input())
    if not td.nodes:
        td.add("pop.transform", td.inputs[:1])


@converts("mergePOP mergeSOP", idle="input")
def merge(td: Site) -> None:
    td.add("pop.merge", [wire for wire in td.inputs if wire])


@converts("facetPOP", "operation=none angle=20 computenormals=on", fixed="group=", idle="technique")
def facet(td: Site) -> None:
    operation = td.word("operation", ("none", "cusp", "unique"))
    smooth = td.add("pop.normals" if td.on("computenormals") or operation == "cusp" else "null", td.inputs[:1])
    # A surface seldom folds back on itself, and splitting it would only cost time.
    if operation == "unique" or (operation == "cusp" and td.plain(td["angle"] > 150) != 1):
        td.add("pop.facet", [smooth], angle=td["angle"] if operation == "cusp" else 180 * (1 - td["computenormals"]))


def _new_attributes(td: Site) -> list[str]:
    """The declarations of those that its `attr` blocks create."""
    blocks = dict(td.blocks("attr", "customname")) | {b: word for b, word in td.blocks("attr") if word != "custom"}
    lines = []
    for block, word in blocks.items():
        name, width = _STANDARD.get(word.lower()) or (word, int(td.word(f"{block}numcomps", ("1", "2", "3", "4"))))
        prefix = {"int": "i", "uint": "u"}.get(scalar := td.word(f"{block}type"), "")
        type = f"{prefix}vec{width}" if width > 1 else scalar if prefix else "float"
        first = ", ".join(f"{td.fixed_number(f'{block}value{part}'):.10g}" for part in range(width))
        lines.append(f"out {type} {declared_name(name)} = {type}({first});")
    return lines


@converts(
    "particlePOP",
    "targetpop= maxparticles=1000 birthrate=10 life=10 lifevariance=0 timeintegration=on initmass=1 initdrag=0 "
    f"damping=0 initvelocity[xyz]=0 rndinputpts=on randomseed=1 jitterbirthpos=0 speed=1 play=on "
    f"preroll=0 {_ATTRIBUTES}",
    fixed="emissionmode=rate birthrateunit=seconds lifeunit=seconds prerollunit=seconds usedeathattr=off renameto=",
    idle="createpointprim pointidreuse attrs attr map",
)
def particle(td: Site) -> None:
    births = td.input()
    if declarations := _new_attributes(td):
        births = td.add("pop.glsl", [births], {"code": "\n".join([*declarations, "void point() {}\n"])})
    td.add(
        "pop.particle",
        [births],
        target=td.wire(td.target("targetpop", "POP")),
        max_particles=td["maxparticles"],
        rate=td["birthrate"],
        life=fn.max(td["life"], 1e-6),
        life_variance=td["lifevariance"],
        order="random" if td.on("rndinputpts") else "turns",
        jitter=td["jitterbirthpos"],
        velocity=td.vector("initvelocity", "xyz"),
        spread=0,
        mass=td["initmass"],
        drag=td["initdrag"],
        damping=td["damping"],
        moves=td["timeintegration"],
        speed=td["speed"] * td["play"],
        seed=fn.trunc(td["randomseed"]),
    )
    td.preroll(td.fixed_number("preroll"))


@converts("feedbackPOP", "targetpop= preroll=0", fixed="play=on prerollunit=seconds", idle="usememlimit")
def feedback(td: Site) -> None:
    td.add("feedback", td.inputs[:1], target=td.wire(td.target("targetpop", "POP")))
    td.preroll(td.fixed_number("preroll"))


@converts(
    "neighborPOP",
    "maxdistance=0.1 maxneighbors=5 nebroutput=nebr maxnebrsavg=5 incquerypt=on nebrptattrs= addprefix=off",
    fixed="nebrtype=distance nebrattrname=Nebr numnbrsattrname=NumNebrs dodist=off outputhash=off",
    idle="numhashbuckets distribution nebrs numnebrs castintstofloats",
)
def neighbor(td: Site) -> None:
    """The query point is included only in averages."""
    averages, names = td.word("nebroutput", ("nebr", "avg")) == "avg", td.word("nebrptattrs").split()
    most: Expr = td["maxnebrsavg" if averages else "maxneighbors"]
    if td.input(1) or bool(names) != averages or td.plain(most > 64) == 1:
        raise GraphError("it has a second input, arrays of attributes or over 64 neighbours, which have no equal here")
    found = td.add(
        "pop.neighbor",
        td.inputs[:1],
        radius=td["maxdistance"],
        max_neighbors=most,
        include_self=td["incquerypt"] * averages,
        average=" ".join(names),
    )
    if averages and not td.on("addprefix"):
        body = " ".join(f"{declared_name(name)} = Nebr{name};" for name in names)
        td.add("pop.glsl", [found], {"code": f"void point() {{ {body} }}\n"})


@converts(
    "glslPOP",
    f"computedat= npasses=1 vec#type=float sampler#name= sampler#top= {_ATTRIBUTES} {UNIFORMS}",
    fixed=f"attrclass=point numthreadsmode=auto initoutputattrs=on prevpassoutput=off attr#isarray=off {UNUSED}",
    idle=f"{IDLE} outputattrs outputaccess attr input sampler* *groupsize?",
)
def glsl_pop(td: Site) -> None:
    """TouchDesigner declares a POP's uniforms for it, so their declarations are written in."""
    text = source(td, "computedat")
    types = {name: _TYPES[td.word(f"{block}type", _TYPES)] for block, name in td.blocks("vec")}
    types |= {name: "vec4" for _, name in td.blocks("color")} | dict.fromkeys(images := samplers(td), "sampler2D")
    used = {
        name: type for name, type in types.items() if not re.search(rf"\buniform\b[^;]*\b{re.escape(name)}\b", text)
    }
    lines = [f"uniform {type} {declared_name(name)};" for name, type in used.items()] + _new_attributes(td)
    code = "\n".join([*lines, text])
    params: dict[str, Any] = {}
    with suppress(ShaderError):
        params = uniform_values(td, read_unit(code).uniforms)
    clouds = [wire for wire in td.inputs if wire]
    td.add("pop.glsl", {"points": clouds, **images} if images else clouds, {"code": code}, **params)
