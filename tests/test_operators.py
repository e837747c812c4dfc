"""The rules that every registered operator keeps."""

import random
from contextlib import suppress

import numpy as np
import pytest
from cooking import cooks, engine
from PIL import Image
from signals import numbered, write_wave

import nodegraph as ng
from nodegraph.graph.files import Files
from nodegraph.graph.operators import registry

PICTURE = """uniform float k;
vec4 source(vec2 uv) {
    vec3 color = 0.55 + 0.5 * sin(uv.xyx * vec3(9, 7, 4) + uv.yxy * vec3(2, 5, 13) + k);
    return vec4(color, 1.0) * clamp(1.3 + 1.5 * sin(uv.x * 5.0 + uv.y * 3.0 + k), 0.0, 1.0);
}"""
WOBBLE = "uniform float time;\nvoid point() { P += 0.1 * sin(P.yzx * 5.0 + time); PartVel = N; Color.r = 0.5; }"
# For each family but images, a chain of operators that makes something to feed an input with.
FEEDERS = {
    "chop": [("chop.noise", {"names": "value other", "frequency": 3, "amplitude": 3})],
    "pop": [
        ("pop.torus", {"columns": 9, "rows": 5}),
        ("pop.glsl", {"code": WOBBLE}),
    ],
    "scene.geometry": [("pop.torus", {"columns": 9, "rows": 5}), ("scene.geometry", {"rotate": (50, 0, 20)})],
    **{family: [(family, {})] for family in ("scene.camera", "scene.light")},
    "scene.environment": [("scene.environment", {"sky": False})],
    "scene.material": [("scene.constant", {})],
}
# What an operator needs before all its parameters can matter: node keys, and how many of its ports to wire.
SETUPS = {
    "chop.constant": {"params": {"value": 1}},
    "chop.csv": {"file": "table.csv"},
    "feedback": {"params": {"target": "after"}},
    "fit": {"size": [30, 30]},
    "image": {"file": "picture.png"},
    "lut": {"file": "grade.cube"},
    "movie": {"file": "frame*.png"},
    "pop.file": {"file": "cloud.npz"},
    "pop.particle": {"params": {"max_particles": 60, "rate": 20}},
}
# Values that let other parameters matter, to be tried before chance finds them.
SETTINGS = {
    "atlas": [{"mode": "pick"}],
    "chop.count": [{"limit": "loop", "step": 2}],
    "dilate": [{"radius": 0.2}],
    "pop.flock": [{"radius": 0.5, "bounds": 0.1}],
    "pop.force": [{"kind": "curl"}, {"kind": "image"}],
    "pop.neighbor": [{"radius": 0.5}],
    "pop.trail": [{"style": "ribbons"}],
    "scene.camera": [{"mode": "free", "position": (0, 0, 3)}, {"projection": "orthographic"}],
    "scene.environment": [{"haze": 0.3}],
    "scene.light": [{"shadows": True}, {"kind": "point"}],
    "shape_field": [
        {"shape": "star", "palette_steps": 6, "palette_contour": 1, "palette_mix": 0.5},
        {"path": "M0 0H4L2 3Z", "morph_to": "M0 0h4v4h-4z", "morph": 0.5},
    ],
}
VALUES = {
    ("chop.count", "threshold"): [-2, 9],
    ("chop.keyboard", "keys"): ["a"],
    ("chop.select", "names"): ["other"],
    ("pop.color", "attribute"): ["speed"],
    ("pop.from_data", "attribute"): ["N"],
    ("pop.neighbor", "average"): ["P"],
    ("pop.neighbor", "max_neighbors"): [2],
    ("pop.flock", "max_neighbors"): [2],
    ("pop.particle", "max_particles"): [3],
    ("pop.particle", "rate"): [5],
    ("pop.scatter", "count"): [50],
    ("pop.to_image", "attribute"): ["N"],
    ("scene.camera", "far"): [2.5],
    ("scene.camera", "near"): [2.5],
    ("scene.geometry", "align"): ["N"],
    ("scene.light", "shadow_size"): [32],
    ("grain", "coarseness"): [0.1],
    ("shape_field", "path"): ["M0 0H4L1 3Z"],
    ("shape_field", "morph_to"): ["M0 0H4L1 3Z"],
}
# What shows only with a device, a person, a file written or an inner graph: their own tests set those up.
TESTED_ELSEWHERE = {
    "camera": ["mirror"],
    "chop.constant": ["names"],
    "chop.keyboard": ["by_code"],
    "chop.mouse": [],
    "component": ["speed"],
    "out": ["alpha"],
    "placeholder": ["reason", "needed"],
    "pop.particle": ["burst_size"],
    "pop.scatter": ["shape", "size"],
    "scene.sprite": ["softness"],
}
FRAMES = (0, 3, 9, 16)
every_operator = pytest.mark.parametrize("op", registry())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("files"), np.random.default_rng(0)
    Image.fromarray(rng.integers(0, 256, (8, 8, 4), np.uint8)).save(folder / "picture.png")
    for index in range(12):
        Image.fromarray(numbered(index + 1)).save(folder / f"frame{index}.png")
    write_wave(folder / "noise.wav", rng.uniform(-0.5, 0.5, 96_000))
    np.savez(folder / "cloud.npz", P=rng.random((5, 3)))
    (folder / "grade.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    (folder / "table.csv").write_text("a\n1\n4\n2\n8\n")
    return folder


def feeder(graph, port, index, moving):
    family = "top" if port.accepts("top") else port.family.split("|")[0]
    if family == "top":
        return graph.add("glsl", code=PICTURE, k=f"={index * 2} + frame * 0.3" if moving else index * 2)
    node = None
    for op, values in FEEDERS[family]:
        node = graph.add(op, *filter(None, [node]), **values)
    return node


def patch(op, folder, moving=False, wired=True):
    graph = ng.Graph(files=Files(folder), size=(40, 24), fps=10, audio="noise.wav")
    node = graph.insert("subject", {"op": op, **registry()[op].example, **SETUPS.get(op, {})})
    graph.add("glsl", node if op == "feedback" else None, name="after", code="vec4 recolor(vec4 c) { return c.gbra; }")
    if op == "render_select":
        graph.connect(graph.add("shape_field"), node)
        return graph, node
    ports = [port for port in node.interface.inputs for _ in range(3 if port.many else 1)]
    for index, port in enumerate(ports[: wired if type(wired) is int else None] if wired else ()):
        graph.connect(feeder(graph, port, index, moving), node, port.name)
    if (family := node.interface.outputs[0].family if node.interface.outputs else "").startswith("scene."):
        stage(graph, node, family)
    return graph, node


def stage(graph, node, family):
    """A part of a scene shows only in a render, where it cuts through other geometry."""
    shot = graph.add("render", name="shot")
    graph.configure(shot, size=(40, 24))
    if family == "scene.material":
        node = graph.add("scene.geometry", graph.add("pop.sphere", columns=9, rows=5), node)
    family = node.interface.outputs[0].family
    graph.connect(node, shot, next(port.name for port in shot.interface.inputs if port.accepts(family)))
    graph.connect(feeder(graph, shot.interface.inputs[0], 0, False), shot, "geometry")


def results(cooking, node, frames=FRAMES):
    """Every array that every output gives, with its name."""
    found, node = [], node.graph.nodes.get("shot", node)
    for frame in frames:
        for port in node.interface.outputs:
            result = cooking.render(frame, node=f"{node.name}.{port.name}")
            found += result.items() if isinstance(result, dict) else [("", result)]
    return found


def same(a, b):
    return len(a) == len(b) and all(x[0] == y[0] and np.array_equal(x[1], y[1]) for x, y in zip(a, b, strict=True))


def values_to_try(op, param):
    if (op, param.name) in VALUES:
        return VALUES[op, param.name]
    if param.type in ("menu", "bool"):
        return list(param.options) or [False, True]
    if param.type in ("palette", "text"):
        return ["neon", "earth"]
    if not param.width or param.type == "pulse":
        return []
    low, high = param.range or (param.min or 0, 1 if param.max is None else param.max)
    numbers = [low + (high - low) * share for share in (0.37, 0.11, 0.71, 0.02)]
    numbers = [round(number) for number in numbers] if param.type == "int" else numbers
    return (
        [np.resize(np.roll(numbers, turn), param.width).tolist() for turn in range(4)] if param.width > 1 else numbers
    )


@every_operator
def test_it_is_documented(op):
    interface = registry()[op].interface
    assert len(interface.help) > 10
    assert [param.name for param in interface.params if not param.help] == []


@every_operator
@pytest.mark.parametrize("wired", [True, False])
def test_it_cooks_finite_values_and_not_again_unchanged(op, wired, folder):
    graph, node = patch(op, folder, wired=wired)
    cooking = engine(graph, live=True)
    arrays = [array for _, array in results(cooking, node)]
    assert cooking.errors() == {}
    assert all(np.isfinite(array).all() for array in arrays)
    assert not wired or any(array.any() for array in arrays) or op in TESTED_ELSEWHERE
    before = cooks(cooking), cooking.stats()["passes"]
    results(cooking, node, FRAMES[-1:])
    assert (cooks(cooking), cooking.stats()["passes"]) == before


@every_operator
def test_it_survives_saving_and_loading(op, folder):
    graph, node = patch(op, folder, wired=False)
    for param in node.interface.params:
        for value in values_to_try(op, param)[-1:]:
            with suppress(ng.GraphError):  # An earlier value may have changed which parameters there are.
                graph.set(node, param.name, value)
    for name in (f"{op}.toml", f"{op}.specimen"):
        graph.save(folder / name)
        assert ng.load(folder / name).to_dict() == graph.to_dict()


@every_operator
def test_it_reacts_to_every_parameter(op, folder):
    """Some matter only beside others, so each is tried among seeded choices of the rest until it tells."""
    rng = random.Random(op)
    patches = [patch(op, folder, moving=True, wired=wired) for wired in (True, 1)]
    engines = [engine(graph, live=True) for graph, _ in patches]
    node = patches[0][1]
    tried = {param.name: values for param in node.interface.params if (values := values_to_try(op, param))}
    idle = [name for name in tried if name not in TESTED_ELSEWHERE.get(op, ())]

    def outcome(cooking, values):
        cooking.reset()
        with suppress(ng.Error):
            for name in tried:
                cooking.set(f"subject.{name}", values.get(name))
            found = results(cooking, node)
            return None if cooking.errors() else found

    chances = ({name: rng.choice(values) for name, values in tried.items() if rng.random() < 0.5} for _ in range(60))
    for attempt, setting in enumerate([{}, {}, *(s for s in SETTINGS.get(op, []) for _ in "ab"), *chances]):
        cooking = engines[attempt % 2]
        if not idle or (base := outcome(cooking, setting)) is None:
            continue
        for name in list(idle):
            others = [value for value in tried[name] if value != setting.get(name, node.value(name))] or tried[name]
            changed = outcome(cooking, setting | {name: rng.choice(others)})
            if changed is not None and not same(base, changed):
                idle.remove(name)
    assert idle == []
