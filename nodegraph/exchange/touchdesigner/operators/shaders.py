"""GLSL TOPs, and what all GLSL operators share: their text, and the sequences that set their uniforms."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ....errors import GraphError, ShaderError
from ....lang import glsl
from ....lang.annotation import read_annotation
from ....lang.expr import Const, fn
from ....lang.shader import Uniform, read_shader
from ..network import Op
from ..site import Site
from ..table import converts
from ..top import EXTENDS, Top

UNIFORMS = (
    "vec#name= vec#value[xyzw]=0 color#name= color#rgb[rgb]=0 color#alpha=1 const#name= const#value=0 "
    "premultrgbbyalpha=on premultcolor=on"
)
UNUSED = "array#name= matrix#name= ac#name= buffer#name= buffer#pop="
IDLE = "glslversion compilebehavior errorbehavior simplexnoise loaduniformnames vec color const array matrix ac buffer"
IDLE += " array*type array*chop matrix*value ac*value"
_COMMENTED = re.compile(r"^([ \t]*uniform\b[^;\n]*;[ \t]*//)(.*)$", re.M)
_SPECIALIZED = re.compile(r"layout\s*\(\s*constant_id[^)]*\)\s*const\s+(\w+)\s+(\w+)\s*=[^;]*;")


def source(td: Site, name: str) -> str:
    """The text of the DAT that a parameter names, whole, and fit for OpenGL."""
    dat = td.target(name, "DAT")
    if not dat or not (text := td.reader.text(dat)).strip():
        raise GraphError(f"parameter '{name}': the file does not hold the shader's text")
    dats: dict[str, Op] = {"": dat}

    def include(path: str, within: str) -> tuple[str, str]:
        if not (found := dats[within].find(path) or td.op.find(path)):
            raise ShaderError(f"it includes '{path}', which is not in the file")
        dats[found.path] = found
        return found.path, td.reader.text(found)

    if "include" in text:
        text = glsl.expand(text, include).text
    if "predat" in td.op.pars and (directives := td.text("predat").strip()):
        text = f"{directives}\n{text}"
    constants = {name: td[f"{block}value"] for block, name in td.blocks("const")}

    def specialized(match: re.Match[str]) -> str:
        type, name = match[1], match[2]
        if name not in constants:
            return match[0][match[0].rindex("const ", 0, match.start(1) - match.start()) :]
        value = constants[name]
        return (
            f"const {type} {name} = {type}({td.plain(value)});"
            if isinstance(value, Const)
            else f"uniform {type} {name};"
        )

    text = re.sub(r"\bnonuniformEXT\b|^.*#extension +GL_EXT_nonuniform_qualifier.*$", "", text, flags=re.M)
    return _COMMENTED.sub(_as_prose, _SPECIALIZED.sub(specialized, text))


def _as_prose(match: re.Match[str]) -> str:
    """To TouchDesigner a comment is only a comment, even one that we would read as a default or a range."""
    is_prose = read_annotation(match[2].strip(), scalar=False).keys() == {"help"}
    return match[0] if is_prose else f"{match[1]} Note:{match[2]}"


def declared_name(name: str) -> str:
    """A name that is about to be written into a shader."""
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.A):
        raise GraphError(f"{name!r} cannot name a uniform or an attribute")
    return name


def samplers(td: Site) -> dict[str, str]:
    """The wire to the TOP behind each named sampler."""
    return {name: td.wire(td.target(f"{block}top", "TOP", "COMP")) for block, name in td.blocks("sampler")}


def given_values(td: Site) -> dict[str, list[Any]]:
    """The four numbers that its sequences hold under each name."""
    given: dict[str, list[Any]] = {name: td.vector(f"{block}value", "xyzw") for block, name in td.blocks("vec")}
    given |= {name: [td[f"{block}value"], 0, 0, 0] for block, name in td.blocks("const")}
    for block, name in td.blocks("color"):
        alpha = td[f"{block}alpha"]
        scale = alpha if td.on("premultrgbbyalpha") and td.on("premultcolor") else 1
        given[name] = [*(part * scale for part in td.vector(f"{block}rgb", "rgb")), alpha]
    return given


def uniform_values(td: Site, uniforms: Iterable[Uniform]) -> dict[str, Any]:
    """A value for each uniform that is declared. As in TouchDesigner, one that nothing sets is 0."""
    given, values = given_values(td), {}
    for uniform in uniforms:
        is_ours = "default" in uniform.notes or uniform.name in ("uResolution", "u_resolution", "uTDPass")
        if uniform.type.startswith(("mat", "sampler")) or (is_ours and uniform.name not in given):
            continue
        rows = [given.get(f"{uniform.name}[{index}]") for index in range(uniform.length or 1)]
        rows[0] = rows[0] or given.get(uniform.name)
        parts = [part for row in rows for part in (row or [0] * 4)[: uniform.width]]
        if uniform.type[0] in "iub":
            parts = [fn.trunc(part) if uniform.type[0] != "b" else 1 - fn.equal(part, 0) for part in parts]
        values[uniform.name] = parts if uniform.length or uniform.width > 1 else parts[0]
    return values


@converts(
    "glslTOP glslmultiTOP",
    f"mode=vertexpixel pixeldat= computedat= vertexdat= predat= inputextenduv=zero clearoutputs=on "
    f"clearvalue[rgba]=0 autodispatchsize=on {UNIFORMS}",
    fixed=f"type=texture2d inputmapping=all {UNUSED}",
    idle=f"{IDLE} numcolorbufs inputextendw outputaccess dispatchsize? *depth nval",
)
def glsl_top(td: Top) -> None:
    is_compute = td.word("mode", ("vertexpixel", "compute")) == "compute"
    if not is_compute and td.is_set("vertexdat"):
        raise GraphError("it has a vertex shader of its own, which has no equal here")
    code = source(td, "computedat" if is_compute else "pixeldat")
    keeps_output = td.is_set("clearoutputs") and re.search(r"TDImageLoadOutput|imageLoad", code)
    if is_compute and (keeps_output or td.is_set("npasses", *(f"clearvalue{channel}" for channel in "rgba"))):
        raise GraphError("its compute shader needs passes, or an output that is not clear, which have no equal here")
    if is_compute and td.is_set("autodispatchsize"):
        td.note("its own dispatch size; the whole picture is covered")
    wires: Any = [wire for wire in td.inputs if wire]
    td.lead = next(filter(None, td.sources), None)
    params: dict[str, Any] = {}
    with suppress(ShaderError):  # The node will say so itself, with the line, and can then be mended.
        shader = read_shader(code)
        params = uniform_values(td, shader.uniforms)
        wires = {f"input{index}": wire for index, wire in enumerate(wires)} if shader.named else wires
    extend = td.choice("inputextenduv", EXTENDS) if wires else None
    td.draw("glsl", wires, {"extend": extend, "code": code}, **params)
