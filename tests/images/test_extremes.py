"""Every image operator stays finite at the ends of its sliders and limits, and compiles on the oldest GLSL."""

import cooking
import numpy as np
import pytest
from images.pictures import patch

from nodegraph.cook.codegen import Pass
from nodegraph.cook.plan import Plan
from nodegraph.cook.stages import Draw
from nodegraph.graph.operators import registry

# Every corner of the RGBA cube, with light brighter than white and colour below black.
AWKWARD = np.array(np.meshgrid(*[[-0.5, 0, 1, 8]] * 3, [0, 0.5, 1])).T.reshape(12, 16, 4).astype("f4")
CATEGORIES = ("source", "colour", "mix", "space", "neighbourhood", "time")
NAMES = [
    name
    for name, operator in registry().items()
    if operator.category in CATEGORIES and name not in ("camera", "image", "movie", "shape_field")
]


@pytest.mark.parametrize("name", NAMES)
def test_both_ends_of_every_number(name):
    interface = registry()[name].interface
    # Live, nothing is baked into the shader, so all of this takes one compile.
    with cooking.engine(patch(name, len(interface.inputs), frame_size=(15, 11)), live=True) as engine:
        for port in "abc"[: len(interface.inputs)]:
            engine.set_input(port, AWKWARD)
        for param in interface.params:
            ends = {*(param.range or ()), param.min, param.max} - {None}
            for end in ends if param.width and param.name != "frames" else ():
                engine.set(f"it.{param.name}", end)
                assert np.isfinite(engine.render()).all(), (param.name, end)
                assert not engine.errors(), (param.name, end)
            engine.set(f"it.{param.name}", None)


@pytest.mark.parametrize("version", ["330", "300 es"])
def test_every_pass_compiles_for_macos_and_the_web(version, tmp_path):
    (tmp_path / "same.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1")
    head = f"#version {version}\nprecision highp float;\nprecision highp int;\n"
    texts = set()
    for name in NAMES:
        keys = {"file": str(tmp_path / "same.cube")} if name == "lut" else {}
        plan = Plan(patch(name, len(registry()[name].interface.inputs), **keys))
        texts |= {Pass(stage).listing().text for stage in plan.order if isinstance(stage, Draw)}
    assert len(texts) > len(NAMES)
    with cooking.device() as device:
        for text in texts:
            vertex = head + "out vec2 ng_place; void main() { ng_place = vec2(0.0); gl_Position = vec4(0.0); }"
            device.context.program(vertex_shader=vertex, fragment_shader=head + text.replace("noperspective ", ""))
