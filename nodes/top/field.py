"""A kernel in the Field pixel language as a node."""

import math
from functools import lru_cache
from importlib.resources import files
from typing import Any

import numpy as np

from nodegraph.api import (
    Build,
    Channels,
    GraphError,
    Interface,
    Node,
    Number,
    Param,
    Port,
    Read,
    Samples,
    Signal,
    field_language,
    fn,
    operator,
)

from ..common import whole_pixels

_MOST_TARGETS = 8
_STATE_FORMATS = {1: "r32f", 2: "rg32f", 3: "rgba32f", 4: "rgba32f"}
_TEMPLATE = """\
param float rings = 6 [1, 40]  # Rings across the frame.

p = (uv - 0.5) * vec2(aspect, 1)
col = 0.5 + 0.5 * cos(tau * length(p) * rings - t + vec3(0, 0.7, 1.4))
"""
_ANIMATE = Param("animate", "bool", True, "Off, t and dt are 0.")
_SEED = Param("seed", "int", 0, "Picks other values for hash, perlin, fbm and voronoi.")
_RESET = Param("reset", "pulse", help="Puts the state cells back to their initial values, and age to 0.")


def presets() -> dict[str, str]:
    found = sorted((files("nodegraph.shaders") / "field").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".field"): file.read_text(encoding="utf-8") for file in found}


def _declare(node: Node) -> Interface:
    if not isinstance(code := node.code, str):
        raise GraphError("its 'code' must be text")
    return _interface(presets().get(code.strip(), code) if code.strip().isidentifier() else code)


@lru_cache(maxsize=256)
def _interface(code: str) -> Interface:
    kernel = field_language().compile_kernel(code)
    params = {each.name: _param(each) for each in kernel.parameters}
    own = [
        (_ANIMATE, kernel.uses("t") or kernel.uses("dt")),
        (_SEED, kernel.is_random),
        (_RESET, kernel.pages or kernel.uses("age")),
    ]
    params |= {param.name: param for param, is_used in own if is_used and param.name not in params}
    inputs = [Port(pin.name, "chop" if pin.per_frame else "top") for pin in kernel.inputs]
    if not kernel.images and all(port.name != "image" for port in inputs):
        inputs.append(Port("image", help="What col and alpha start as."))
    outputs = [Port("out"), *(Port(pin.name, "chop" if pin.per_frame else "top") for pin in kernel.outputs)]
    return Interface(inputs, outputs, list(params.values()), code=kernel)


def _param(declared: Any) -> Param:
    default = declared.default
    if len(default) == 1:
        default = {"int": int, "bool": bool}.get(declared.type, float)(default[0])
    return Param(declared.name, declared.type, default, declared.help, range=declared.range)


@operator("field", category="code", declare=_declare, language="field", template=_TEMPLATE, presets=presets)
def field(node: Build) -> dict[str, Signal]:
    """A kernel in the Field pixel language, or the name of a preset such as metaballs. It declares its own
    parameters, ports and per-pixel memory."""
    language, kernel = field_language(), node.interface.code
    if math.isfinite(kernel.rounds) and kernel.rounds > language.ROUNDS:
        node.notice(f"its loops may go round {kernel.rounds:,.0f} times, but stop after {language.ROUNDS:,} a pixel")
    pictures = [node.input(port.name) for port in node.interface.inputs if port.family == "top"] or [None]
    reset = node.param("reset") if node.interface.by_name.get("reset") is _RESET else 0
    # Cells that are laid out anew are new state, and their age starts again with them.
    layout = tuple((page.wraps, *((cell.name, len(cell.initial)) for cell in page.cells)) for page in kernel.pages)
    uniforms = _uniforms(node, kernel) | {"field_wired": pictures[0] is not None}
    if kernel.uses("age"):
        age = node.slot(("age", layout), 0, reset=reset)
        node.write(age, age.previous + 1)
        uniforms["field_age"] = age.previous

    formats = [_STATE_FORMATS[len(page.initial)] for page in kernel.pages]
    slots, pages = [], []
    for index, (page, format) in enumerate(zip(kernel.pages, formats, strict=True)):
        fill = {"value": (*page.initial, 0, 0, 0)[:4]}
        initial = node.draw("uniform vec4 value; vec4 source(vec2 uv) { return value; }", [], fill, format=format)
        slots.append(node.slot((index, layout), initial, reset=reset))
        pages.append(
            Read(slots[-1].previous, "nearest" if page.is_on_grid else "linear", "repeat" if page.wraps else "hold")
        )

    # With state, one pass writes everything. Without, each output is a function of its own, free to fuse.
    pins = [pin for pin in kernel.outputs if not pin.per_frame]
    results = [*map(language.packed, kernel.pages), language.COLOR, *map(language.stored, pins)]
    depths = [*formats, None, *(None if pin.is_image else "rgba32f" for pin in pins)]
    together, images = _MOST_TARGETS if pages else 1, []
    for some in (slice(start, start + together) for start in range(0, len(results), together)):
        images += node.draw_all(
            language.shader_text(kernel, results[some]), [*pictures, *pages], uniforms, format=depths[some]
        )
    for slot, image in zip(slots, images, strict=False):
        node.write(slot, image)
    signals: dict[str, Signal] = dict(zip(["out", *(pin.name for pin in pins)], images[len(slots) :], strict=True))

    for pin in (pin for pin in kernel.outputs if pin.per_frame):
        pixel = node.draw(
            language.shader_text(kernel, [language.stored(pin)]), [], uniforms, size=(1, 1), format="rgba32f"
        )
        signals[pin.name] = node.call(_channels, pixel, _channel_names(pin), returns=Channels())
    return signals


def _uniforms(node: Build, kernel: Any) -> dict[str, Any]:
    is_running: Any = 1
    if node.interface.by_name.get("animate") is _ANIMATE:
        # As a constant it lets a stopped kernel cook once.
        is_running = node.param("animate") if node.fixed("animate") is None else node.fixed("animate")
    uniforms = {
        "field_t": fn.select(is_running, node.time, 0),
        "field_dt": fn.select(is_running, node.dt, 0),
        "field_frame": node.scope.frame,
        "field_res": whole_pixels(node.size),
        "field_seed": node.seed if node.interface.by_name.get("seed") is _SEED else node.scope.seed,
    }
    uniforms |= {each.uniform: node.param(each.name) for each in kernel.parameters}
    for pin in (pin for pin in kernel.inputs if pin.per_frame):
        names, channels = _channel_names(pin), node.input(pin.name)
        numbers = tuple(Number() for _ in names)
        uniforms[f"{pin.variable.code}_now"] = node.call(_newest, channels, names, returns=numbers) if channels else 0
    return uniforms


def _channel_names(pin: Any) -> tuple[str, ...]:
    type = pin.variable.type
    return (pin.name,) if type == "float" else tuple(f"{pin.name}_{lane}" for lane in "xyzw"[: int(type[-1])])


def _newest(samples: Samples, names: tuple[str, ...]) -> list[float]:
    """The channels of these names, or else the first ones."""
    return [samples.sample(name if name in samples.names else str(index)) for index, name in enumerate(names)]


def _channels(pixel: np.ndarray, names: tuple[str, ...]) -> Samples:
    return Samples(names, pixel[0, 0, : len(names), None].astype(np.float64))
