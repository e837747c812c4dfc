"""A `glsl` node whose text is an ISF shader: its inputs as ports and parameters, and a draw for each pass."""

from typing import Any

from nodegraph.api import (
    Build,
    Const,
    Expr,
    Image,
    Interface,
    Param,
    Port,
    Read,
    Slot,
    fn,
    isf,
    isf_shader,
    pick_number,
    quirks,
    shader_interface,
    substitute,
)

from ..common import whole_pixels

_STRAIGHT = "vec4 recolor(vec4 c) { return vec4(c.rgb / max(c.a, 1e-6), c.a); }"
_FINISH = """uniform bool opaque;
vec4 recolor(vec4 c) {
    c = clamp(c, 0.0, 1.0);
    return opaque ? vec4(c.rgb, 1.0) : vec4(c.rgb * c.a, c.a);
}"""
_SILENCE = "vec4 source(vec2 uv) { return vec4(0.5, 0.5, 0.5, 1.0); }"
_OPAQUE = Param("force_opaque", "bool", False, "Ignore its alpha, which some shaders leave at 0.", group="ISF")
_DATE = Param("DATE", "vec4", (2000, 1, 1, "=time"), "Year, month, day, and seconds since midnight.", group="ISF")
_TYPES = {"event": "pulse", "long": "int", "point2D": "vec2", "point3D": "vec3"}


def declare(code: isf_shader.Isf) -> Interface:
    header, own = code.header, shader_interface(code.shader)
    params = [_param(found) for found in header.inputs if found.type in isf.VALUE_TYPES]
    # Those that the text declares for itself, which it has a line for.
    stray = {uniform.name for uniform in code.shader.uniforms if uniform.line} - {param.name for param in params}
    params += [param for param in own.params if param.name in stray]
    params += [_DATE] * ("DATE" in own.by_name) + [_OPAQUE]
    ports = [Port(image.name, help=image.label) for image in header.images]
    ports += [Port(name, help="An imported image, read as it is stored.") for name in header.imported]
    return Interface(ports, params=params, help=str(header.about.get("DESCRIPTION") or ""), code=code)


def _param(found: isf.Input) -> Param:
    is_bounded = bool(found.low and found.high)
    low, high = (min(found.low + found.high), max(found.low + found.high)) if is_bounded else (0, 1)
    type = _TYPES.get(found.type, found.type)
    default: Any = found.default[0] if found.default else None
    if found.menu:
        options = _options(found)
        chosen = next((label for label, value in options.items() if value == default), None)
        return Param(found.name, "menu", chosen, label=found.label, options=list(options))
    if type in ("bool", "pulse"):
        return Param(found.name, type, type == "bool" and default != 0, label=found.label)
    if type in ("float", "int"):
        default = ((low + high) / 2 if type == "float" else 0) if default is None else default
        default = min(max(default, low), high) if is_bounded else default
        default, low, high = int(default) if type == "int" else default, min(low, default), max(high, default)
        return Param(found.name, type, default, label=found.label, range=(low, high))
    width = 4 if type == "color" else int(type[-1])
    default = (*found.default, *([1.0] if len(found.default) == 3 else [0.0] * 4))[:width]
    slider = (low, high) if is_bounded and type != "color" else None
    return Param(found.name, type, default, label=found.label, range=slider)


def _options(found: isf.Input) -> dict[str, int]:
    """A menu's values under labels that all differ, and that cannot be taken for expressions."""
    options: dict[str, int] = {}
    for label, value in found.menu:
        label = f"({label})" if label.startswith("=") else label or str(value)
        options[f"{label} ({value})" if label in options else label] = value
    return options


def lower(node: Build) -> Image:
    code: isf_shader.Isf = node.interface.code
    header = code.header
    width, height = size = [node.formula(side) for side in whole_pixels(node.sized(_natural_size(node)))]
    values = {found.name: _value(node, found) for found in header.inputs if found.type in isf.VALUE_TYPES}
    names = values | {"WIDTH": width, "HEIGHT": height}
    sizes = [
        [
            whole
            if side is None
            else node.formula(fn.max(fn.floor(substitute(side, lambda name: names[name.path[0]])), 1))
            for side, whole in zip(each.size, size, strict=True)
        ]
        for each in header.passes
    ]
    images = _inputs(node, code)
    uniforms = {quirks.free(name): value for name, value in values.items()} | _clock(node, code)
    uniforms |= {f"_{name}_imgSize": image.size if image else size for name, image in images.items()}
    slots: dict[str, Slot] = {}
    for each, sides in zip(header.passes, sizes, strict=True):
        target = quirks.free(each.target)
        uniforms[f"_{target}_imgSize"] = sides
        if each.is_persistent and target not in slots:
            slots[target] = node.slot(("buffer", target), node.blank(sides))
            images[target] = slots[target].previous
    for index, (each, sides) in enumerate(zip(header.passes, sizes, strict=True)):
        is_only_shown = index == len(sizes) - 1 and not each.is_persistent
        images[quirks.free(each.target)] = drawn = node.draw(
            code.shader,
            [images.get(port.name) for port in code.shader.named],
            uniforms | {"PASSINDEX": index, "RENDERSIZE": sides},
            size=sides,
            format=None if is_only_shown else "rgba32f" if each.is_float else "rgba8",
        )
    for target, slot in slots.items():
        node.write(slot, images[target])
    return node.draw(_FINISH, [Read(drawn)], {"opaque": node.param(_OPAQUE.name)}, size=size)


def _natural_size(node: Build) -> Any:
    """Its first picture's, unless it can do without that one and has been given a single pixel; else the graph's."""
    for found in node.interface.code.header.images:
        if found.type == "image" and (image := node.input(found.name)):
            is_given = image.size[0] * image.size[1] > 1 if found.is_optional else 1
            return [fn.select(is_given, *sides) for sides in zip(image.size, node.scope.size, strict=True)]
    return node.scope.size


def _value(node: Build, found: isf.Input) -> Any:
    value = node.param(found.name)
    return pick_number(value, [Const(float(number)) for number in _options(found).values()]) if found.menu else value


def _inputs(node: Build, code: isf_shader.Isf) -> dict[str, Image | None]:
    images = {quirks.free(port.name): node.input(port.name) for port in node.interface.inputs}
    for found in code.header.images:
        name = quirks.free(found.name)
        if (given := images[name]) and name in code.whole:
            images[name] = node.draw(_STRAIGHT, [given], size=given.size, format=given.format)
        elif not given and found.type == "audio":
            images[name] = node.draw(_SILENCE, size=(1, 1))
    return images


def _clock(node: Build, code: isf_shader.Isf) -> dict[str, Any]:
    if {"FRAMEINDEX", "TIMEDELTA"}.isdisjoint(code.shader.words):
        return {"TIME": node.time} if "TIME" in code.shader.words else {}
    frame = frames_run(node, any(each.is_persistent for each in code.header.passes))
    return {"TIME": node.time, "FRAMEINDEX": frame, "TIMEDELTA": (frame > 0) * node.dt}


def frames_run(node: Build, has_state: bool) -> Expr:
    """The frame's number from 0. A shader with state counts its own, so that one added live still sets itself up."""
    if not has_state:
        return node.scope.frame + node.scope.warmup
    count = node.slot("frames run", 0)
    node.write(count, count.previous + 1)
    return count.previous
