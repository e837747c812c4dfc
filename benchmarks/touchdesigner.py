"""Importing a TouchDesigner network of 300 operators, against compiling its shaders."""

import itertools
import os
import tempfile
import time
from pathlib import Path

from harness import Seconds, compare, measure, report
from ruamel.yaml import YAML

import nodegraph as ng
from nodegraph.gpu.device import Device

OPERATORS = 300
SHADER = """\
uniform vec4 uLook;  // x = amount, y = time
out vec4 ink;

float wave(vec2 p) { return sin(p.x * SALT + uLook.y) * cos(p.y * 7.0 - uLook.y); }

void main() {
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 4; tap++) sum += texture(sTD2DInputs[0], vUV.st + uLook.x * wave(vUV.st + float(tap)));
    ink = TDOutputSwizzle(sum / 4.0);
}
"""
# What each step of the chain is, in turn. Every step has an expression.
STEPS = [
    ("levelTOP", {"gamma1": "=1 + parent().par.Amount.eval() * SALT / 1000", "contrast": 1.01}),
    ("transformTOP", {"rotate": "=math.sin(absTime.seconds * SALT)", "tx": 0.01, "extend": "mirror"}),
    ("hsvadjustTOP", {"hueoffset": "=absTime.seconds * SALT"}),
    ("compositeTOP", {"operand": "average"}),
    ("blurTOP", {"size": "=3 + parent().par.Amount * SALT / 1000"}),
    ("mathTOP", {"gain": "=1 - parent().par.Amount / SALT"}),
]
salts = itertools.count(1)


def network(with_glsl: bool) -> dict:
    """Each one has other numbers and other shaders, so that nothing is remembered from the last."""
    operators = [{"name": "n0", "type": "rampTOP", "parameters": {"resolutionw": 64, "resolutionh": 64}}]
    steps = itertools.cycle([*STEPS, ("glslTOP", {})] if with_glsl else STEPS)
    for index in itertools.count(1):
        (type, parameters), salt = next(steps), f"{next(salts)}.0"
        parameters = {key: v.replace("SALT", salt) if isinstance(v, str) else v for key, v in parameters.items()}
        step = {"name": f"n{index}", "type": type, "parameters": parameters, "position": [200 * index, 0]}
        step["inputs"] = [f"n{index - 1}", *["n0"] * (type == "compositeTOP")]
        if type == "glslTOP":
            parameters["pixeldat"] = f"text{index}"
            step["sequences"] = {"vec": [{"name": "uLook", "valuex": 0.01, "valuey": "=absTime.seconds"}]}
            operators.append({"name": f"text{index}", "type": "textDAT", "dat_content": SHADER.replace("SALT", salt)})
        operators.append(step)
        if len(operators) >= OPERATORS - 1:
            break
    operators.append({"name": "out1", "type": "outTOP", "inputs": [f"n{index}"]})
    pages = {"Look": [{"name": "Amount", "style": "Float", "default": 0.5}]}
    return {"format": "tdn", "version": "2.0", "custom_pars": pages, "operators": operators}


class TimedDevice(Device):
    """Counts the time that the driver takes to compile and link."""

    spent = Seconds(0, 0)

    def _compile(self, *args):
        cpu, wall = time.process_time(), time.perf_counter()
        program = super()._compile(*args)
        self.spent = Seconds(self.spent.cpu + time.process_time() - cpu, self.spent.wall + time.perf_counter() - wall)
        return program


def run(path: Path, with_glsl: bool) -> None:
    def importing() -> Seconds:
        YAML(typ="safe").dump(network(with_glsl), path)
        return measure(lambda: ng.load(path))

    def compiling() -> Seconds:
        """Mesa turns a shader into machine code when it first draws, so that draw counts, less a later one."""
        device = TimedDevice()
        with ng.Engine(ng.load(path), device=device) as engine:
            engine.prepare()
            first, later = (measure(lambda frame=frame: engine.render(frame)) for frame in (0, 1))
        device.close()
        return Seconds(device.spent.cpu + first.cpu - later.cpu, device.spent.wall + first.wall - later.wall)

    importing()  # Loads the importer's own code.
    times = compare({"import": importing, "compiling its shaders": compiling}, rounds=3, warm=False)
    kinds = "GLSL TOPs among the built-in ones" if with_glsl else "built-in TOPs only"
    report(f"A .tdn of {OPERATORS} operators, {kinds}", times, faster={"compiling its shaders": 1})


if __name__ == "__main__":
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
    with tempfile.TemporaryDirectory() as folder:
        for with_glsl in (True, False):
            run(Path(folder) / "network.tdn", with_glsl)
