"""Geometry, camera and light COMPs, materials, and the TOPs that draw them."""

import re
from contextlib import suppress
from typing import Any

from ....errors import GraphError, ShaderError
from ....lang.expr import fn
from ....lang.unit import read_unit
from ..network import Op
from ..site import Site, is_constant
from ..table import converts
from ..top import Top
from .points import POINTS_ONLY, XFORM, Step, steps
from .shaders import IDLE, UNIFORMS, UNUSED, samplers, source, uniform_values

_OBJECT_FIXED = "parentxformsrc=hierarchy pxform=off pathsop= xformmatrixop= forwarddir=negz"
_OBJECT_IDLE = (
    "ext* clone enablecloning* *shortcut* iop* *viewer* nodeview *external* loadondemand reload* savebackup "
    "subcompname relpath resizecomp repocomp wcolor? *priority display lookup pt[xyz] pr[xyz] ps[xyz] pp[xyz]"
)
_BLENDING = "blending=off srcblend=one destblend=omsa depthtest=on depthwriting=on"
_BLENDING_FIXED = "blendop=add depthfunc=lessorequal separatealphafunc=off wireframe=off cullface=userender"
_TINT = "color[rgb]=1 alpha=1 colormap="
_TINT_IDLE = "colormapfilter colormapanisotropy colormapextend? postmultalpha"
_OBJECTS = ("geometryCOMP", "nullCOMP")
_RENDERED = "outputresolution=custom resolutionw=1280 resolutionh=720 format=rgba8fixed bgcolor[rgba]=0"


def _parent(op: Op) -> Op | None:
    """The object that it moves with: the one wired above it, or else the one that it lies in."""
    if path := next(filter(None, op.comp_inputs), ""):
        if not (found := op.find(path)) or found.type not in _OBJECTS:
            raise GraphError(f"it hangs from '{path}', which is not a Geometry or Null COMP in the file")
        return found
    return next((outer for outer in op.lineage[1:-1] if outer.type in _OBJECTS), None)


def _shape(td: Site, component: Op) -> str:
    return td.wire(td.values.scopes.shape_of(component))


def _hung(td: Site, *own_keys: str) -> tuple[str, Step]:
    """What its node hangs from, and the innermost step of its transform if that needs only `own_keys`."""
    chain = steps(td)
    if chain and td.is_set("px", "py", "pz"):
        pivot = td.vector("p", "xyz")
        chain = [{"translate": [-part for part in pivot]}, *chain, {"translate": pivot}]
    own = chain.pop(0) if chain and chain[0].keys() <= {*own_keys} else {}
    wire = _shape(td, parent) if (parent := _parent(td.op)) else ""
    for step in reversed(chain):
        wire = td.add("scene.geometry", {"parent": wire}, **step)
    return wire, own


def _looked_at(td: Site) -> list[Any] | None:
    if not (target := td.target("lookat", "COMP")):
        return None
    if _parent(td.op) or _parent(target) or td.is_set("rx", "ry", "rz"):
        raise GraphError("it looks at an object while it is turned or either has a parent, which has no equal here")
    return Site(target, td.values, td.scope).vector("t", "xyz")


def _draws(points: Op | None, material: Op | None) -> str:
    """Our shapes always have faces, so one that was made of points alone is drawn so, as are all sprites."""
    kinds = [points.origin.pars.get(name) for name in ("surftype", "geodesictype")] if points else []
    is_sprite = material and material.origin.type == "pointspriteMAT"
    return "points" if is_sprite or any(kind in POINTS_ONLY for kind in kinds) else "auto"


def _instances(td: Site) -> str:
    """Copies placed by a POP's P, or by a TOP's red, green and blue."""
    given = td.target("instancetop" if td.is_set("instancetop") else "instanceop", "POP", "TOP")
    places, colors = ([td.word(f"instance{name}") for name in names] for names in (("tx", "ty", "tz"), "rgb"))
    is_top = bool(given and given.family == "TOP")
    if places != (list("rgb") if is_top else [f"P({n})" for n in "012"]) or not given:
        raise GraphError("its instances are placed by something other than a POP's P or a TOP's r, g and b")
    if any(colors) and (is_top or colors != [f"Color({n})" for n in "012"]):
        raise GraphError("its instances are coloured by something other than a POP's Color")
    if is_top:
        return td.add("pop.from_data", [td.wire(given)])
    unasked = "PointScale = 1.0;" + " Color = vec4(1.0);" * (not any(colors))
    return td.add("pop.glsl", [td.wire(given)], {"code": f"void point() {{ {unasked} }}\n"})


@converts(
    " ".join(_OBJECTS),
    f"{XFORM} material= render=on instancing=off instanceop= instancetop= instancet[xyz]= instance[rgb]=",
    fixed=f"lookat= lightmask= {_OBJECT_FIXED}",
    idle=f"{_OBJECT_IDLE} instance",
)
def geometry(td: Site) -> None:
    """These nodes stand inside the component, beside what they draw."""
    drawn = [child for child in td.op.children.values() if child.family in ("POP", "SOP") and child.flags.get("render")]
    wires = [td.wire(child) for child in drawn]
    material = td.target("material", "MAT")
    if drawn and not material:
        td.note("TouchDesigner's default material; ours stands in")
    parent, own = _hung(td, "scale", "rotate", "translate")
    inputs = {
        "points": td.add("pop.merge", wires) if wires[1:] else next(iter(wires), ""),
        "materials": td.wire(material),
        "instances": _instances(td) if td.on("instancing") else "",
        "parent": parent,
    }
    td.add("scene.geometry", inputs, draw=_draws(next(iter(drawn), None), material), visible=td["render"], **own)


def _lens(td: Site, is_orthographic: bool) -> dict[str, Any]:
    return {"projection": "orthographic", "span": td["orthowidth"]} if is_orthographic else {"fov": td["fov"]}


@converts(
    "cameraCOMP",
    f"{XFORM} tz=5 lookat= fov=45 viewanglemethod=horzfov focal=50 aperture=41.4214 near=0.1 far=1000 "
    "projection=perspective orthowidth=2",
    fixed=f"win[xy]=0 winsize=1 winroll=0 fog=off bgcolor[rgba]=0 {_OBJECT_FIXED}",
    idle=f"{_OBJECT_IDLE} render material fogdensity fognear fogfar fogcolor?",
)
def camera(td: Site) -> None:
    is_orthographic = td.word("projection", ("perspective", "ortho")) == "ortho"
    method, lens = td.word("viewanglemethod", ("horzfov", "vertfov", "focalaperture")), _lens(td, is_orthographic)
    if method == "focalaperture" and not is_orthographic:
        lens["fov"] = fn.degrees(2 * fn.atan(td["aperture"] / (2 * td["focal"])))
    lens |= {
        "fit": "height" if method == "vertfov" and not is_orthographic else "width",
        "near": td["near"],
        "far": td["far"],
    }
    if target := _looked_at(td):
        td.add("scene.camera", mode="look_at", position=td.vector("t", "xyz"), target=target, **lens)
        return
    parent, own = _hung(td, "rotate", "translate")
    place = {"position": own.get("translate", [0, 0, 0]), "rotate": own.get("rotate", [0, 0, 0])}
    td.add("scene.camera", {"parent": parent}, mode="free", **place, **lens)


@converts(
    "lightCOMP",
    f"{XFORM} tz=10 lookat= lighttype=point c[rgb]=1 dimmer=1 shadowtype=off",
    fixed=f"attenuated=off projmap= {_OBJECT_FIXED}",
    idle=f"{_OBJECT_IDLE} render material cone* attenuation* shadow[cr]* lightsize? *shadowsoftness "
    "polygonoffset* near far",
)
def light(td: Site) -> None:
    kind = td.choice("lighttype", {"point": "point", "distant": "sun"})
    if target := _looked_at(td):
        parent, position = "", td.vector("t", "xyz")
        x, y, z = (here - there for here, there in zip(position, target, strict=True))
        turn = [-fn.degrees(fn.atan2(y, fn.hypot(x, z))), fn.degrees(fn.atan2(x, z))]
    else:
        parent, own = _hung(td, "rotate", "translate") if is_constant(td["rz"], 0) else _hung(td)
        position, turn = own.get("translate", [0, 0, 0]), own.get("rotate", [0, 0])
    td.add(
        "scene.light",
        {"parent": parent},
        kind=kind,
        color=[*td.vector("c", "rgb"), 1],
        intensity=td["dimmer"],
        position=position,
        azimuth=turn[1],
        elevation=-turn[0],
        shadows=td.word("shadowtype", ("off", "hard2d", "soft2d")) != "off",
    )


def _blending(td: Site) -> dict[str, Any]:
    blend = "solid" if td.on("depthwriting") else "over"
    if td.on("blending"):
        td.word("srcblend", ("one", "sa"))
        blend = "add" if td.word("destblend", ("one", "omsa")) == "one" else blend
    return {"blend": blend, "depth_test": td.on("depthtest")}


def _color_map(td: Site) -> str:
    return td.wire(td.target("colormap", "TOP", "COMP"))


def _tinted(td: Site, op: str, picture: str, color: str = "color", **params: Any) -> None:
    td.add(op, [picture], color=[*td.vector(color, "rgb"), td["alpha"]], **params, **_blending(td))


@converts("constantMAT", f"{_TINT} {_BLENDING}", fixed=f"applypointcolor=on {_BLENDING_FIXED}", idle=_TINT_IDLE)
def constant_material(td: Site) -> None:
    _tinted(td, "scene.constant", _color_map(td))


@converts(
    "pointspriteMAT",
    f"pointsize=1 {_TINT} {_BLENDING}",
    fixed=f"sizingmodel=constatten attenpscale=0 pointscaleattrib=PointScale {_BLENDING_FIXED}",
    idle=f"{_TINT_IDLE} attennear attenfar attensize*",
)
def sprite_material(td: Site) -> None:
    """With no picture a sprite is a square, where ours would be a dot."""
    picture = _color_map(td) or td.add("constant", (), {"size": [1, 1]})
    _tinted(td, "scene.sprite", picture, size=td["pointsize"], unit="pixels")


@converts(
    "phongMAT",
    f"diff[rgb]=0.7 spec[rgb]=0.3 shininess=51.2 alpha=1 colormap= {_BLENDING}",
    fixed=f"emit[rgb]=0 constant[rgb]=0 {_BLENDING_FIXED}",
    idle=f"{_TINT_IDLE} amb*",
)
def phong_material(td: Site) -> None:
    td.note("TouchDesigner's own lighting; ours, which works in linear light, stands in")
    _tinted(
        td, "scene.lit", _color_map(td), "diff", specular=sum(td.vector("spec", "rgb")) / 3, shininess=td["shininess"]
    )


@converts(
    "glslMAT",
    f"vdat= pdat= predat= sampler#name= sampler#top= {UNIFORMS} {_BLENDING}",
    fixed=f"gdat= inherit= lightingspace=worldspace rel#name= {UNUSED} {_BLENDING_FIXED}",
    idle=f"{IDLE} mattr* attr* sampler* rel",
)
def glsl_material(td: Site) -> None:
    code = {"vertex": source(td, "vdat"), "pixel": source(td, "pdat")}
    params: dict[str, Any] = {}
    ports: set[str] = set()
    with suppress(ShaderError):
        vertex, pixel = map(read_unit, code.values())
        params = uniform_values(td, (*vertex.uniforms, *pixel.uniforms))
        ports = {port.name for port in (*vertex.named, *pixel.named)}
        if td.on("blending") and td.word("srcblend") == "sa" and pixel.outputs:  # Ours blend premultiplied colour.
            out = pixel.outputs[0].name + "[0]" * (pixel.outputs[0].index is not None)
            code["pixel"] = re.sub(r"\bvoid(\s+)main\b", r"void\1straight_main", code["pixel"])
            code["pixel"] += f"\nvoid main() {{ straight_main(); {out}.rgb *= {out}.a; }}\n"
    images = {name: wire for name, wire in samplers(td).items() if name in ports}
    td.add("scene.glsl", images, {"code": code}, **params | _blending(td))


def _rendered(td: Top, inputs: dict[str, Any], **params: Any) -> None:
    td.add("render", inputs, {"size": td.sides}, background=td.vector("bgcolor", "rgba"), **params)


@converts(
    "renderTOP",
    f"camera=cam1 geometry=* lights=* antialias=aa4 {_RENDERED}",
    fixed="rendermode=render2d cullface=neither premultrgbbyalpha=on render=on overridemat= vec#name= numcolorbufs=1",
    idle="dither transparency depthformat vec sampler image",
)
def render(td: Top) -> None:
    if not (camera := td.target("camera", "cameraCOMP")):
        raise GraphError("it has no camera")
    named = (inner for op in td.targets("geometry", "geometryCOMP") for inner in op.walk())
    drawn = [op for op in dict.fromkeys(named) if op.type == "geometryCOMP" and op.flags.get("render", True)]
    lights = [td.wire(light) for light in td.targets("lights", "lightCOMP") if light.flags.get("render", True)]
    inputs = {"geometry": [_shape(td, op) for op in drawn], "camera": td.wire(camera), "lights": lights}
    _rendered(td, inputs, antialias=td.word("antialias") != "aa1")


@converts(
    "rendersimpleTOP",
    "pop= camdistance=5 fov=45 ortho=off orthowidth=2 materialsource=internalphong mat= geotranslate[xyz]=0 "
    f"georotate[xyz]=0 geoscale=1 diffuse[rgb]=0.7 colormap= wireframe=off {_RENDERED}",
    fixed="normalizegeo=off",
    idle="lighttranslate? constant?",
)
def render_simple(td: Top) -> None:
    points = td.target("pop", "POP", "COMP")
    if td.word("materialsource", ("internalphong", "matnode")) == "matnode":
        material, draws = td.wire(mat := td.target("mat", "MAT")), _draws(points, mat)
    else:
        td.note("TouchDesigner's own light and Phong material; ours stand in")
        material = td.add("scene.lit", [_color_map(td)], color=[*td.vector("diffuse", "rgb"), 1])
        draws = "wire" if td.on("wireframe") else _draws(points, None)
    shape = td.add(
        "scene.geometry",
        {"points": td.wire(points), "materials": material},
        translate=td.vector("geotranslate", "xyz"),
        rotate=td.vector("georotate", "xyz"),
        scale=[td["geoscale"]] * 3,
        draw=draws,
    )
    lens = _lens(td, td.on("ortho"))
    camera = td.add("scene.camera", mode="free", position=[0, 0, td["camdistance"]], fit="width", near=0.1, **lens)
    _rendered(td, {"geometry": shape, "camera": camera})
