"""A graph as one self-contained WebGL 2 page. `player.js` cooks the stages that are described here."""

import base64
import html
import json
import re
import zlib
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from ...cook.codegen import Pass, Sampler
from ...cook.engine import Engine
from ...cook.stages import Draw, Image, Output, Select, Slot, Variable
from ...cook.values import plain_numbers
from ...errors import Error
from ...graph.params import has_expression
from ...lang.expr import PRELUDES, Const, Expr, spell
from ...lang.strict import Unsupported, strict
from ...media.arrays import white
from .handles import COVER, Access, covered, stored, with_handles
from .program import Export, Program

# Drivers round to a half float in different ways, and a loop would grow the difference. This is Mesa's way.
_TRUNCATED = "uintBitsToFloat(floatBitsToUint({}) & 0xFFFFE000u)"


def write(engine: Engine, stem: str) -> Export:
    program = Program(engine, "a web page", sized_inputs=True)
    page = _Page(program)
    here, graph = files(__package__), program.graph
    fields = {
        "title": html.escape(graph.title),
        "style": (here / "page.css").read_text(encoding="utf-8"),
        # With no "<" in it, nothing that the graph says can end its script element.
        "data": json.dumps(page.data, separators=(",", ":")).replace("<", "\\u003c"),
        "numbers": "\n".join([*PRELUDES["js"].values(), f"const NUMBERS = [\n{''.join(page.functions)}];"]),
        "player": (here / "player.js").read_text(encoding="utf-8"),
        "panel": (here / "panel.js").read_text(encoding="utf-8"),
    }
    text = Template((here / "page.html").read_text(encoding="utf-8")).substitute(fields)
    return Export({"": text.encode(errors="replace")}, program.notices())


class _Page:
    def __init__(self, program: Program) -> None:
        self.program, graph = program, program.graph
        self.functions: list[str] = []  # JavaScript, each giving a list of numbers. No text of the user's is in them.
        self._variables: dict[Variable, int] = {}
        self._shaders: dict[str, int] = {}
        self._has_loop = any(isinstance(slot.previous, Image) for slot in program.slots)
        self._ids = {stage: index for index, stage in enumerate(program.dag)}
        stages = [self._stage(stage) for stage in program.dag]
        self.data = {
            "about": {key: graph.data.get(key, "") for key in ("description", "author", "license")},
            "stages": stages,
            "shaders": list(self._shaders),
            "picture": self._output(program.picture),
            "isData": program.is_data,
            "fps": graph.fps,
            "size": list(map(self._variable, program.size)) if program.is_resizable else None,
            "feeds": {name: self._variable(v) for name, v in program.feeds.items() if v in self._variables},
            "controls": [
                param.to_table() | {"name": name, "variables": list(map(self._variable, variables))}
                for name, (param, variables) in program.controls.items()
            ],
            "presets": [[name, self._preset(values)] for name, values in graph.presets.items()],
            "inputs": [
                {"name": i.name, "help": i.help, "variables": [self._variable(v) for v in (i.is_fed, *i.size)]}
                for i in program.inlets
            ],
        }
        self.data["variables"] = [variable.value for variable in self._variables]

    def _variable(self, variable: Any) -> int:
        return self._variables.setdefault(variable, len(self._variables))

    def _preset(self, values: dict[str, Any]) -> list[Any]:
        found = []
        for name, value in values.items():
            if name in self.program.controls and not has_expression(value):
                param = self.program.controls[name][0]
                found.append([name, plain_numbers(param, param.coerce(value))])
        return found

    def _output(self, output: Any) -> Any:
        """An image as its stage and which of that stage's outputs it is; a number as the function that gives it."""
        if not isinstance(output, Image):
            return self._numbers([output])
        image = self.program.image(output)
        return [self._ids[image.stage], image.index]

    def _numbers(self, trees: Any, *, are_folded: bool = False) -> int:
        def leaf(tree: Expr) -> str:
            if isinstance(tree, Variable):
                return f"v[{self._variable(tree)}]"
            if isinstance(tree, Output):
                return f"n({self._ids[tree.stage]})[{tree.index}]"
            raise Error("cannot export a web page: an expression chooses between texts, files or palettes as it runs")

        spelled = (spell(tree if are_folded else self.program.fold(tree), "js", leaf) for tree in trees)
        self.functions.append(f"(v, n) => [{', '.join(spelled)}],\n")
        return len(self.functions) - 1

    def _stage(self, stage: Any) -> dict[str, Any]:
        program = self.program
        if inlet := program.inlet(stage):
            return {"kind": "input", "index": program.inlets.index(inlet)}
        if program.is_baked(stage):
            wanted = self._read(stage)
            images = [_packed(program.pixels(output)) if output in wanted else None for output in stage.outputs]
            return {"kind": "baked", "images": images}
        if isinstance(stage, Draw):
            return self._draw(stage)
        if isinstance(stage, Select):
            options = list(map(self._output, stage.options))
            return {"kind": "select", "numbers": self._numbers([stage.index]), "options": options}
        if isinstance(stage, Slot):
            size = program.sides(stage.previous) if isinstance(stage.previous, Image) else ()
            return {
                "kind": "slot",
                "numbers": self._numbers([stage.steps, stage.reset, *size]),
                "initial": self._output(stage.initial),
                "writer": self._output(stage.writer or stage.initial),
                "start": stage.start,
                "loop": -1 - self._ids[stage] if stage.loop is None else stage.loop,
            }
        trees = [program.formulas.get(output, Const(0.0)) for output in stage.outputs]
        return {"kind": "formula", "numbers": self._numbers(trees, are_folded=True)}

    def _read(self, stage: Any) -> set[Image]:
        readers = self.program.dag.predecessors(stage)
        return {self.program.picture, *(image for reader in readers for image in self.program.reads(reader))}

    def _draw(self, stage: Draw) -> dict[str, Any]:
        code = Pass(stage)
        text = (
            code.listing()
            .text.replace("void main() {", "void main() {\n    ng_start();")
            .replace("noperspective in", "in")
        )
        for index, image in enumerate(stage.images):
            color = stored(f"c{index}", image.depth)
            color = _TRUNCATED.format(color) if image.depth.endswith("16f") and self._has_loop else color
            text = text.replace(f"ng_out{index} = c{index};", f"ng_out{index} = {color};")
        names = [sampler.name for sampler in code.samplers]
        # WebGL has no border colour, and picks from an array of samplers only by a constant.
        if any(s.read.extend == "zero" for s in code.samplers) or re.search(r"sTD2DInputs\s*\[(?!\d+\])", text):
            names = [f"ng_image{index}" for index in range(len(names))]
            head, body = with_handles(text, list(map(_access, code.samplers, names)), "ng_")
            text = "\n".join([*(f"uniform sampler2D {name};" for name in names), COVER, head, body])
        try:
            text = strict(text, "void ng_start();", own=("sin", "cos")).text
        except Unsupported as error:
            raise self.program.blame(error, code.members) from None
        return {
            "kind": "draw",
            "nodes": list(dict.fromkeys(member.owner.path for member in code.members)),
            "shader": self._shaders.setdefault(text, len(self._shaders)),
            "numbers": self._numbers(
                [*self.program.sides(stage.images[0]), *(t for ts in code.uniforms.values() for t in ts)]
            ),
            "uniforms": [[name, len(trees)] for name, trees in code.uniforms.items()],
            "samplers": [
                {
                    "name": name,
                    "image": sampler.read.image and self._output(sampler.read.image),
                    "filter": sampler.read.filter,
                    "extend": sampler.read.extend,
                    "exact": sampler.own_pixel and ("nearest" if sampler.on_grid else "linear"),
                }
                for name, sampler in zip(names, code.samplers, strict=True)
            ],
            "formats": [image.depth.lstrip("rgba") for image in stage.images],
            "clears": "discard" in stage.shader.words,
        }


def _access(sampler: Sampler, name: str) -> Access:
    size = f"vec2(textureSize({name}, 0))"
    reads = [f"{function}({name}, ng_uv2, ng_lod)" for function in ("texture", "textureLod")]
    if sampler.read.extend == "zero":
        reads = [covered(read, "vec2(1e9)" if sampler.read.filter == "nearest" else size) for read in reads]
    return Access(sampler.name, reads[0], reads[1], size)


def _packed(pixels: np.ndarray) -> dict[str, Any]:
    """Exact values, which no browser can colour-manage: a plane for each byte of a pixel, as deflated differences."""
    if pixels.dtype != np.uint8:
        pixels = pixels.astype("<f4") / white(pixels.dtype)
    height, width, channels = pixels.shape
    planes = np.ascontiguousarray(pixels).view(np.uint8).reshape(height * width, -1).T.ravel()
    data = base64.b64encode(zlib.compress(np.diff(planes, prepend=np.uint8(0)).tobytes())).decode()
    return {"size": [width, height], "channels": channels, "isFloat": pixels.dtype != np.uint8, "data": data}
