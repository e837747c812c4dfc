"""A shader as a node: its uniforms become parameters, and parameters become its uniforms."""

import hashlib
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import Error, ExpressionError, ShaderError, unknown
from ..graph.operators import Interface, Port
from ..graph.params import Param
from ..graph.schema import IMAGE_KEYS
from ..lang.expr import Const, Expr, as_expr, fn
from ..lang.shader import SIZES, TIMES, Shader, Uniform
from ..lang.syntax import parse
from . import bind
from .stages import Draw, Image, Read

if TYPE_CHECKING:
    from .build import Build

_SCALARS = {"float": "float", "int": "int", "uint": "int", "bool": "bool"}


@lru_cache(maxsize=1024)
def shader_interface(shader: Shader, wired: int = 0) -> Interface:
    """The ports and parameters of a node that runs this shader, when so many of its inputs are wired."""
    for key, value in shader.settings.items():
        if value not in IMAGE_KEYS[key].options:
            raise ShaderError(f"the opening comment has an {unknown(key, value, IMAGE_KEYS[key].options)}")
    params = [
        _param(uniform) for uniform in shader.uniforms if "derived" not in uniform.notes and uniform.name != "uTDPass"
    ]
    unset = [u.name for u in shader.uniforms if not u.notes.keys() & {"default", "derived", "palette"}]
    return Interface(
        inputs=[Port(port.name, "top", port.help) for port in shader.inputs(wired)],
        outputs=[
            Port(out.name if out.index is None else f"{out.name}{out.index}", "top", out.help) for out in shader.outputs
        ],
        params=params,
        help=shader.help,
        code=shader,
        unset=[name for name in unset if name not in (*TIMES, *SIZES, "uTDPass")],
        spare_input=not shader.named and bool({"sTD2DInputs", "TD_NUM_2D_INPUTS"} & shader.provided),
    )


def _param(uniform: Uniform) -> Param:
    notes = dict(uniform.notes)
    default = notes.get("default")
    if uniform.type == "sampler2D":
        notes |= {"type": "palette", "default": notes.pop("palette")}
    elif uniform.type.startswith("mat"):
        side = int(uniform.type[-1])
        diagonal = (
            [default * (index % (side + 1) == 0) for index in range(side * side)]
            if isinstance(default, float)
            else default
        )
        notes |= {"type": "float", "length": uniform.width * (uniform.length or 1), "default": diagonal}
    else:
        is_color = uniform.type in ("vec3", "vec4") and isinstance(default, str) and default.startswith("#")
        notes.setdefault("type", "color" if is_color else _SCALARS.get(uniform.type, f"vec{uniform.width}"))
        notes["length"] = uniform.length
    if default is None and uniform.name in TIMES and uniform.type == "float":
        notes["default"] = "=time"
    try:
        param = Param.from_table(uniform.name, {key: value for key, value in notes.items() if value is not None})
    except Error as error:
        raise ShaderError(
            error.cause.replace("exposed parameter", "the comment on uniform"), line=uniform.line
        ) from None
    if param.width and param.width // (param.length or 1) < uniform.width and not uniform.type.startswith("mat"):
        raise ShaderError(
            f"uniform '{uniform.name}' is a {uniform.type}, so it cannot be a {param.type}", line=uniform.line
        )
    return param


def shade(node: "Build", shader: Shader) -> dict[str, Image]:
    """Lower a node that is one shader, with its ports and parameters as `shader_interface` gave them."""
    for name in node.interface.unset:
        if node.lowering.written(node.instance, node.interface.param(name))[1]:
            node.notice(f"uniform '{name}' has no default and is not set, so it is 0")
    images = node.draw_all(shader, [node.input(port.name) for port in node.interface.inputs])
    return {port.name: image for port, image in zip(node.interface.outputs, images, strict=True)}


def supply(node: "Build", stage: Draw, given: Mapping[str, Any]) -> None:
    """Give each of a draw's uniforms its trees."""
    uniforms: dict[str, tuple[Expr, ...]] = {}
    tables: dict[str, Read] = {}
    derived: dict[str, bind.Value] = {}

    def look_up(path: tuple[str, ...]) -> bind.Value:
        name, (width, height) = path[0], stage.size
        ports = {
            port.name: read.image
            for port, read in zip(stage.shader.inputs(len(stage.inputs)), stage.inputs, strict=True)
        }
        if name == "inputs" and len(path) == 3 and path[1] in ports and path[2] in ("width", "height", "wired"):
            image = ports[path[1]]
            sides = image.size if image else stage.size
            return ({"width": sides[0], "height": sides[1], "wired": as_expr(image is not None)}[path[2]],)
        if name in derived or name in node.interface.by_name:
            return bind.components(derived[name] if name in derived else node.value(name), path[1:])
        if name in (own := {"width": width, "height": height, "aspect": width / height}):
            return (own[name],)
        if name not in bind.NAMES:
            raise ExpressionError(unknown("name", name, [*node.interface.by_name, *derived, *bind.NAMES]))
        return (bind.NAMES[name](node.scope),)

    for uniform in stage.shader.uniforms:
        name, count = uniform.name, uniform.width * (uniform.length or 1)
        if uniform.type == "sampler2D":
            tables[name] = Read(given[name] if name in given else node.palette(name))
            continue
        if name in given:
            value = given[name]
        elif "derived" in uniform.notes:
            try:
                value = bind.numbers(bind.Binder(node, name, look_up).bind(parse(uniform.notes["derived"])))
            except Error as error:
                raise ShaderError(f"uniform '{name}': {error.cause}", line=uniform.line) from None
        else:
            value = _from_parameter(node, stage, uniform)
        trees = tuple(map(as_expr, _flat(value)))
        derived[name] = trees = (
            tuple(map(node.formula, trees)) if "derived" in uniform.notes and _is_used(name, stage.shader) else trees
        )
        if len(trees) == 1:
            trees *= count
        if len(trees) < count and not uniform.length:
            raise ShaderError(f"uniform '{name}' needs {count} numbers, not {len(trees)}", line=uniform.line)
        uniforms[name] = (*trees, *[Const(0.0)] * (count - len(trees)))[:count]
        if name not in given and "derived" not in uniform.notes:
            del derived[name]  # A later uniform reads the parameter itself, unwrapped.
    if "sTDNoiseMap" in stage.shader.provided:
        tables["sTDNoiseMap"] = Read(node.call(_noise_map, returns=Image((256, 256), "rgba8")), extend="repeat")
    stage.uniforms, stage.tables = uniforms, tables


def _noise_map() -> np.ndarray:
    return np.frombuffer(hashlib.shake_128(b"noise map").digest(256 * 256), np.uint8).reshape(256, 256)


def _is_used(name: str, shader: Shader) -> bool:
    return any(name in uniform.notes.get("derived", "") for uniform in shader.uniforms)


def _from_parameter(node: "Build", stage: Draw, uniform: Uniform) -> Any:
    if uniform.name == "uTDPass":
        return stage.pass_index
    param = node.interface.param(uniform.name)
    if uniform.name in SIZES and "default" not in uniform.notes and node.lowering.written(node.instance, param)[1]:
        return (*stage.size, 1, 1)[: uniform.width]
    if uniform.name == "seed" and param.width == 1 and param.type == "int":
        return node.seed
    value = node.param(uniform.name)
    if param.type == "color" and uniform.width == 3:
        return [tree for index, tree in enumerate(value) if index % 4 != 3]
    if param.unit == "degrees" and param.width == 1:
        # An angle that has been turning for hours would step in float32. An amount, such as a twist, is never so large.
        return fn.select(fn.abs(value) < 7200, value, value % 720)
    return value


def _flat(value: Any) -> list[Any]:
    return [part for item in value for part in _flat(item)] if isinstance(value, list | tuple) else [value]
