"""Field kernels against GLSL written by hand, a long path against the built-in heart, and `distance` against SciPy."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import compare, report
from scipy.ndimage import distance_transform_edt

import nodegraph as ng

SIZES = {(512, 512): 12, (1920, 1080): 2}  # And how many frames make a round.

# Each effect as a kernel, and as a `glsl` node.
EFFECTS = {
    "plasma": (
        """p = (uv - 0.5) * vec2(aspect, 1) * 8
        v = sin(p.x + t) + sin(length(p) * 2 - t) + sin(atan2(p.y, p.x) * 3 + t)
        col = pow(0.5 + 0.5 * cos(v + vec3(0, 2, 4)), 2.2) * smoothstep(6, 3, length(p))""",
        """uniform float time;
        vec4 source(vec2 uv) {
            vec2 p = (uv - 0.5) * vec2(uResolution.x / uResolution.y, 1.0) * 8.0;
            float v = sin(p.x + time) + sin(length(p) * 2.0 - time) + sin(atan(p.y, p.x) * 3.0 + time);
            vec3 c = pow(0.5 + 0.5 * cos(v + vec3(0.0, 2.0, 4.0)), vec3(2.2));
            return vec4(c * (1.0 - smoothstep(3.0, 6.0, length(p))), 1.0);
        }""",
    ),
    "escape loop": (
        """param int detail = 40 [1, 100]
        z = (uv - 0.5) * vec2(aspect, 1) * 2
        for (n = 0; n < detail && dot(z, z) < 16; n += 1) z = vec2(z.x^2 - z.y^2 - 0.8, 2 * z.x * z.y + 0.1 * t)
        col = n / detail""",
        """uniform float time;
        uniform float detail; // 40
        vec4 source(vec2 uv) {
            vec2 z = (uv - 0.5) * vec2(uResolution.x / uResolution.y, 1.0) * 2.0;
            float n = 0.0;
            for (; n < detail && dot(z, z) < 16.0; n++)
                z = vec2(z.x * z.x - z.y * z.y - 0.8, 2.0 * z.x * z.y + 0.1 * time);
            return vec4(vec3(n / detail), 1.0);
        }""",
    ),
}
HEAT = (
    """state float heat = 0
    e = vec2(1 / res.x, 0); n = vec2(0, 1 / res.y)
    heat = (heat + heat(uv + e) + heat(uv - e) + heat(uv + n) + heat(uv - n)) / 5 + 0.01 * (uv.x < 0.3)
    col = heat""",
    """uniform sampler2D last;
    vec4 source(vec2 uv) {
        vec2 e = vec2(1.0 / uResolution.x, 0.0), n = vec2(0.0, 1.0 / uResolution.y);
        float around = texture(last, uv + e).r + texture(last, uv - e).r;
        around += texture(last, uv + n).r + texture(last, uv - n).r;
        float heat = (texelFetch(last, ivec2(uv * uResolution), 0).r + around) / 5.0 + 0.01 * float(uv.x < 0.3);
        return vec4(vec3(heat), 1.0);
    }""",
)


def frames_of(size: tuple[int, int], op: str, loops: bool = False, **values: Any) -> Callable[[], np.ndarray]:
    graph = ng.Graph(size=size)
    inputs = [graph.add("feedback", target="effect")] if loops else []
    graph.add("out", graph.add(op, *inputs, name="effect", **values))
    engine, frames = ng.Engine(graph), itertools.count()
    return lambda: [engine.render(next(frames), dtype="uint8") for _ in range(SIZES[size])][-1]


def kernels(size: tuple[int, int]) -> None:
    for name, (kernel, shader) in {**EFFECTS, "diffusion": HEAT}.items():
        by_hand = {"loops": True, "format": "r32f", "filter": "nearest"} if name == "diffusion" else {}
        ours, theirs = frames_of(size, "field", code=kernel), frames_of(size, "glsl", code=shader, **by_hand)
        assert np.abs(ours().astype(int) - theirs()).mean() < 0.5, f"the two forms of {name} differ"
        contenders = {"field": ours, "glsl": theirs}
        if by_hand:
            contenders["glsl, format and filter left alone"] = untuned = frames_of(size, "glsl", True, code=shader)
            untuned()
        times = compare(contenders, per=SIZES[size], rounds=9, warm=False)
        report(f"Field: {name}, {size[0]}x{size[1]}, a frame", times, within={"glsl": 1.1})


def paths(size: tuple[int, int]) -> None:
    turns = np.linspace(0, 2 * np.pi, 500, endpoint=False)
    flower = (1 + 0.3 * np.cos(7 * turns) + 0.02 * np.cos(50 * turns)) * np.exp(1j * turns)
    moving = {"scale": "=0.6 + 0.1 * sin(time)", "rotation": "=time", "palette_steps": 8}
    contenders = {
        "path": frames_of(size, "shape_field", path="M" + " ".join(f"{z.real},{z.imag}" for z in flower), **moving),
        "heart": frames_of(size, "shape_field", shape="heart", **moving),
    }
    title = f"shape_field: 500 segments, {size[0]}x{size[1]}, a frame"
    report(title, compare(contenders, per=SIZES[size], rounds=7), within={"heart": 2})


def distances() -> None:
    """Every round has a new mask, so nothing comes from the cache. Ours includes the way to the GPU and back."""
    graph = ng.Graph()
    graph.add("out", graph.add("distance", graph.add("in"), unit="pixels"))
    engine, rounds = ng.Engine(graph), 5
    masks = [np.random.default_rng(seed).random((2048, 2048)) < 1e-3 for seed in range(rounds + 1)]
    fed, given = (iter(mask.astype(np.uint8) * 255 for mask in masks), iter(masks))

    def ours() -> None:
        engine.set_input(None, next(fed))
        engine.texture(0)

    times = compare({"distance": ours, "SciPy": lambda: distance_transform_edt(~next(given))}, rounds=rounds)
    report("distance, 2048x2048", times, within={"SciPy": 1})


if __name__ == "__main__":
    for size in SIZES:
        kernels(size)
        paths(size)
    distances()
