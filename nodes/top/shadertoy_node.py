"""A `glsl` node whose text is a Shadertoy tab."""

from typing import Any

from nodegraph.api import Build, Expr, Image, Interface, Param, Read, Shader, Slot, fn, shader_interface, shadertoy

from ..common import whole_pixels
from .isf_node import frames_run

_BUFFER = Param("buffer", "bool", False, "Keep all four channels as written, as a buffer tab does.", group="Shadertoy")
_DATE = Param("iDate", "vec4", (2000, 0, 1, "=time"), "Year, month from 0, day, and seconds.", group="Shadertoy")
_SAMPLING = {
    "filter": ("node", "linear", "nearest", "mipmap"),
    "extend": ("node", "hold", "zero", "repeat", "mirror"),
}


def declare(tab: shadertoy.Tab) -> Interface:
    own = shader_interface(tab.shader)
    params = [param for param in own.params if param.name not in (*shadertoy.UNIFORMS, "st_opaque")]
    params += [_DATE] * ("iDate" in own.by_name) + [_BUFFER]
    params += [
        Param(f"{port.name}_{key}", "menu", help=f"This channel's own {key}.", options=options, group="Shadertoy")
        for port in own.inputs
        for key, options in _SAMPLING.items()
    ]
    return Interface(own.inputs, params=params, code=tab)


def lower(node: Build) -> Image:
    shader: Shader = node.interface.code.shader
    reads = [
        Read(node.input(port.name), _sampling(node, port.name, "filter"), _sampling(node, port.name, "extend"))
        for port in node.interface.inputs
    ]
    size = [node.formula(side) for side in whole_pixels(node.size)]
    is_buffer = node.constant("buffer")
    uniforms: dict[str, Any] = {
        "st_opaque": not is_buffer,
        "iResolution": (*size, 1),
        "iTimeDelta": node.dt,
        "iFrameRate": node.scope.fps,
        "iSampleRate": 44100,
        "iChannelResolution": [(*read.image.size, 1) if read.image else (0, 0, 0) for read in reads] or 0,
        **dict.fromkeys(("iTime", "iGlobalTime", "iChannelTime"), node.time),
    }
    if "iFrame" in shader.words:
        uniforms["iFrame"] = frames_run(node, any(read.image and isinstance(read.image.stage, Slot) for read in reads))
    if "iMouse" in shader.words:
        uniforms["iMouse"] = _mouse(node, size)
    return node.draw(shader, reads, uniforms, size=size, format="rgba32f" if is_buffer else None)


def _sampling(node: Build, port: str, key: str) -> str:
    chosen = node.constant(f"{port}_{key}")
    return chosen if chosen != "node" else node.key(key) or _SAMPLING[key][1]


def _mouse(node: Build, size: list[Expr]) -> list[Expr]:
    """Where it was last held; then where the press began, signed by whether it is held and whether it is new."""
    x, y, held = feeds = [node.feed(name) for name in ("mouse_x", "mouse_y", "mouse_left")]

    def latched(label: str, when: Any, value: Expr) -> Expr:
        slot = node.slot(label, 0, steady_while=feeds)
        now = node.formula(fn.select(when, value, slot.previous))
        node.write(slot, now)
        return now

    was_held = node.slot("mouse held", 0, steady_while=feeds)
    node.write(was_held, node.formula(held > 0))
    is_pressed = node.formula((held > 0) * (1 - was_held.previous))
    return [
        latched("mouse x", held, x) * size[0],
        latched("mouse y", held, y) * size[1],
        latched("press x", is_pressed, x) * size[0] * fn.select(held, 1, -1),
        latched("press y", is_pressed, y) * size[1] * fn.select(is_pressed, 1, -1),
    ]
