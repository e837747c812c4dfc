"""The engine: fusion, idle frames, planning, small nodes, feedback and memory."""

import gc
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import moderngl
import numpy as np
import psutil
from harness import PEERS, Seconds, beyond, command, compare, report
from peers import chain

import nodegraph as ng
from nodegraph.cook.plan import Plan

FRAMES = 10
VERTEX = "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"
GRAY_SCOTT = """
uniform sampler2D state;
vec2 at(vec2 uv, float x, float y) { return texture(state, uv + vec2(x, y) / 512.0).rg; }
vec4 source(vec2 uv) {
    vec2 c = at(uv, 0.0, 0.0);
    vec2 spread = at(uv, 1.0, 0.0) + at(uv, -1.0, 0.0) + at(uv, 0.0, 1.0) + at(uv, 0.0, -1.0) - 4.0 * c;
    float reaction = c.x * c.y * c.y;
    return vec4(c + vec2(0.2, 0.1) * spread + vec2(0.037 * (1.0 - c.x) - reaction, reaction - 0.097 * c.y), 0.0, 1.0);
}"""
SEED = "vec4 source(vec2 uv) { return length(uv - 0.5) < 0.1 ? vec4(0.5, 0.25, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0); }"


class Bare:
    """One shader in moderngl, with no engine."""

    def __init__(self, fragment, size, channels=4, dtype="f1"):
        self.context = moderngl.create_context(standalone=True, backend="egl")
        self.program = self.context.program(vertex_shader=VERTEX, fragment_shader="#version 330\n" + fragment)
        self.triangle = self.context.vertex_array(self.program, [])
        self.textures = [self.context.texture(size, channels, dtype=dtype) for _ in range(2)]
        for texture in self.textures:
            texture.filter = moderngl.NEAREST, moderngl.NEAREST
        self.targets = [self.context.framebuffer([texture]) for texture in self.textures]
        self.context.__exit__(None, None, None)

    def draw(self, index=0):
        self.targets[index % 2].use()
        self.textures[1 - index % 2].use()
        self.triangle.render(vertices=3)


def rendering(graph, frames=FRAMES, **options):
    engine, clock = ng.Engine(graph, **options), itertools.count()
    return lambda: [engine.render(next(clock), dtype="uint8").shape for _ in range(frames)]


def hand_fused():
    """The chain as a person would write it as one shader, with its constants written in and the same edges."""
    parts, calls = [], {"source": [], "recolor": [], "warp": []}
    for name, node in list(ng.load(chain.CHAIN).nodes.items())[:-1]:
        kind = node.interface.code.kind
        code = node.code.replace(f" {kind}(", f" {name}(").replace("uniform float k;", "")
        parts.append(code if kind == "source" else f"#define k {node.value('k'):f}\n{code}\n#undef k\n")
        calls[kind].append(name)
    lines = ["vec2 size = vec2(1920, 1080), uv = vec2(gl_FragCoord.x, size.y - gl_FragCoord.y) / size;"]
    lines += [f"uv = clamp({name}(uv), 0.5 / size, 1.0 - 0.5 / size);" for name in reversed(calls["warp"])]
    lines += ["color = plasma(uv);", *(f"color = {name}(color);" for name in calls["recolor"])]
    bare = Bare("".join(parts) + f"out vec4 color; void main() {{ {' '.join(lines)} }}", (1920, 1080))
    clock = itertools.count()

    def frame():
        with bare.context:
            bare.program["time"].value = next(clock) / 60
            bare.draw()
            bare.targets[0].read_into(pixels := np.empty((1080, 1920, 4), np.uint8), components=4)
        return pixels

    with ng.Engine(ng.load(chain.CHAIN)) as engine:
        assert np.abs(frame().astype(int) - engine.render(0, dtype="uint8")).max() <= 1
    return lambda: [frame().shape for _ in range(FRAMES)]


def fused_chain():
    def gstreamer(frames):
        return command(*chain.gstreamer(frames, "fakesink", yuv=False), env=chain.GSTREAMER_ENV)

    contenders = {
        "nodegraph": rendering(ng.load(chain.CHAIN)),
        "one shader in bare moderngl": hand_fused(),
        "GStreamer, a pass per effect": beyond(gstreamer(FRAMES + 2), gstreamer(2)),
    }
    report(
        "The 1080p chain with read-back, a frame",
        compare(contenders, per=FRAMES),
        faster={"GStreamer, a pass per effect": 5},
        within={"one shader in bare moderngl": 1.2},
    )


def built_in_chain():
    """The same steps as `chain.toml`, each by the operator that a user would reach for."""
    graph = ng.Graph(size=(1920, 1080))
    node = graph.add("glsl", code=ng.load(chain.CHAIN)["plasma"].code)
    steps = [
        ("level", {"brightness": 0.9}),
        ("level", {"contrast": 1.05}),
        ("level", {"gamma": 1.25}),
        ("hsv", {"hue": 30}),
        ("monochrome", {"amount": 0.2}),
        ("transform", {"rotation": 17, "scale": 1.25, "extend": "hold"}),
        ("kaleidoscope", {"segments": 6, "extend": "hold"}),
        ("level", {"invert": 1}),
        ("channel_mix", {"red": (0.8, 0.15, 0.05, 0), "green": (0.05, 0.8, 0.15, 0), "blue": (0.15, 0.05, 0.8, 0)}),
        ("level", {"high": (1, 0.9, 0.8)}),
        ("curves", {"master": (0.15, 0.5, 0.85)}),
        ("level", {"black": 0.03, "brightness": 1.06, "limit": "both"}),
    ]
    for op, values in steps:
        node = graph.add(op, node, **values)
    graph.add("out", node)
    contenders = {"fused": rendering(graph, 3), "--no-fuse": rendering(graph, 3, fuse=False)}
    report("Twelve built-in operators at 1080p, a frame", compare(contenders, per=3), faster={"--no-fuse": 4})


def long_graph(count, size=(256, 256), value="=amount"):
    """Runs of colour maps, cut by a warp that reads its input as a texture."""
    graph = ng.Graph(size=size)
    graph.expose("amount", default=1)
    node = graph.add("noise")
    for index in range(count - 2):
        if index % 10 == 9:
            node = graph.add("transform", node, rotation=value, extend="repeat")
        else:
            node = graph.add("level", node, brightness=value)
    graph.add("out", node)
    return graph


def idle():
    graph = long_graph(500)
    engine, amounts = ng.Engine(graph), itertools.count()
    graph.set("noise1", "seed", "=amount * 1000")

    def cook():
        engine.set("amount", 1 + next(amounts) / 1000)
        engine.render(dtype="uint8")

    contenders = {"nothing changed": rendering(graph, 20), "everything changed": lambda: [cook() for _ in range(20)]}
    report(
        "500 nodes at 256x256 with read-back, a frame",
        compare(contenders, per=20, rounds=3),
        faster={"everything changed": 100},
    )


def planning():
    temporary = tempfile.TemporaryDirectory()

    def opening(count, times):
        long_graph(count).save(path := Path(temporary.name, f"{count}.toml"))
        return lambda: [Plan(ng.load(path)).root for _ in range(times)]

    contenders = {"5,000 nodes once": opening(5000, 1), "500 nodes ten times": opening(500, 10)}
    report("Load and plan, a node", compare(contenders, per=5000), within={"500 nodes ten times": 1.3})


def small_nodes():
    """The engine's share is the thread's own time with the draw calls taken out."""
    graph = long_graph(500, (16, 16), "=1 + 0.001 * sin(time)")
    bare = Bare(
        "uniform sampler2D image; out vec4 c; void main() { c = texture(image, gl_FragCoord.xy / 16.0); }", (16, 16)
    )
    engine, clock = ng.Engine(graph), itertools.count()
    engine.device.draw = lambda *_: None

    def draws():
        with bare.context:
            for index in range(500 * FRAMES):
                bare.draw(index)
            bare.context.finish()

    contenders = {
        "nodegraph, less its draws": lambda: [engine.render(next(clock)).shape for _ in range(FRAMES)],
        "500 bare draws": draws,
        "nodegraph, whole": rendering(graph),
    }
    report("500 animated nodes at 16x16, a frame", compare(contenders, per=FRAMES), faster={"500 bare draws": 4})


def gray_scott(steps=200):
    graph = ng.Graph(size=(512, 512))
    loop = graph.add("feedback", graph.add("glsl", code=SEED), target="step", steps=steps)
    graph.add(
        "out", graph.add("glsl", loop, name="step", code=GRAY_SCOTT, format="rg32f", filter="nearest", extend="repeat")
    )
    bare = Bare(GRAY_SCOTT + "out vec4 c; void main() { c = source(gl_FragCoord.xy / 512.0); }", (512, 512), 2, "f4")
    with ng.Engine(graph) as engine:
        seed = engine.render(node="glsl1")[::-1, :, :2].copy()
    with bare.context:
        bare.textures[1].write(seed)

    def loop_by_hand():
        with bare.context:
            for index in range(steps):
                bare.draw(index)
            bare.targets[1].read(components=2, dtype="f4")

    def peer(name):
        script = Path(__file__).parent / "peers" / "gray_scott.py"
        return timed(PEERS, script, name, steps)

    contenders = {"nodegraph": rendering(graph, 1), "bare moderngl": loop_by_hand}
    if PEERS.exists():
        contenders |= {"ShaderFlow": peer("shaderflow"), "numba": peer("numba")}
    report(
        "Gray-Scott at 512x512, a step",
        compare(contenders, per=steps),
        faster={"ShaderFlow": 3},
        within={"bare moderngl": 1.1},
    )


def timed(*words):
    """A process that times itself, and prints its CPU and wall seconds last."""
    return lambda: Seconds(
        *map(float, subprocess.check_output(list(map(str, words)), stderr=subprocess.DEVNULL).split()[-2:])
    )


def memory():
    used = {}
    with ng.Engine(ng.load("feedback-flow"), size=(64, 36)) as engine:
        for frame in range(10_001):
            engine.render(frame, dtype="uint8")
            if frame in (1000, 5000, 10_000):
                gc.collect()
                used[frame] = psutil.Process().memory_info().rss / 2**20
    print("Resident memory:", ", ".join(f"{size:.1f} MiB at frame {frame:,}" for frame, size in used.items()))


if __name__ == "__main__":
    for part in (memory, fused_chain, built_in_chain, idle, planning, small_nodes, gray_scott):
        if not sys.argv[1:] or part.__name__ in sys.argv:
            part()
