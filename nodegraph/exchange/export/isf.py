"""A graph as one multi-pass ISF shader."""

import json
import re
from typing import Any

import numpy as np

from ...cook.codegen import Pass, Sampler, helpers, widened
from ...cook.engine import Engine
from ...cook.stages import Draw, Image, Read, Select, Slot
from ...lang.builtins import shape
from ...lang.expr import Const, Expr
from ...lang.glsl import Listing
from ...lang.isf import VALUE_TYPES
from ...lang.strict import Unsupported, strict
from . import isf_images
from .handles import COVER, Access, stored, with_handles
from .isf_inputs import Inputs
from .isf_layout import Buffer, Layout, is_blank
from .isf_numbers import STATE, Numbers, function, preludes
from .program import Export, Program, refusal

SAMPLERS = 16
_FULL = ["$WIDTH", "$HEIGHT"]
_PIXEL = "floor(isf_FragNormCoord * RENDERSIZE) + 0.5"
_FRAME = "ng_whole"  # A buffer that is there only for its size.
_UNIFORM = re.compile(r"^uniform (?!sampler2D)(\w+) (\w+)(?:\[(\d+)\])?;", re.M)
_HOST = """int PASSINDEX, FRAMEINDEX; vec2 RENDERSIZE, isf_FragNormCoord; float TIME, TIMEDELTA;
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at); vec2 IMG_SIZE(sampler2D image); void ng_start();"""
_HEAD = "vec2 ng_frame, ng_target, ng_pixel;\n#define ng_uv (ng_pixel / ng_target)"
_SHARED = {
    "ng_cover": COVER,
    "ng_discarded": "bool ng_discarded = false;",
    "ng_finite": """float ng_finite(float x) { return abs(x) < 3e38 ? x : 0.0; }
vec4 ng_finite(vec4 c) { return vec4(ng_finite(c.r), ng_finite(c.g), ng_finite(c.b), ng_finite(c.a)); }""",
    "ng_straight": "vec4 ng_straight(vec4 c) { return c.a > 0.0 ? vec4(c.rgb / min(c.a, 1.0), c.a) : vec4(0.0); }",
}


def write(engine: Engine, stem: str) -> Export:
    program = Program(engine, "ISF", sized_inputs=False)
    shader = _Shader(program, stem, most_cells=1)
    return (shader if len(shader.images) <= SAMPLERS else _Shader(program, stem, most_cells=4)).export()


class _Shader:
    def __init__(self, program: Program, stem: str, most_cells: int) -> None:
        """So many pictures that do not need each other may lie side by side in one buffer, to save samplers."""
        self.program, self.stem = program, stem
        self.layout, self.inputs = Layout(program), Inputs(program)
        self.number = Numbers(program, self.inputs, self.layout.demand)
        self.notices = program.notices()
        self.files: dict[str, bytes] = {}
        self.imported: dict[str, dict[str, str]] = {}
        self.hosts = [
            isf_images.host_reader(name, "vec4(ng_c.rgb * ng_c.a, ng_c.a)") for name in self.inputs.images.values()
        ]
        self.parts: list[str] = []
        self.names: dict[Any, str] = {}  # Of the function that has been written for each image, read or draw.
        self.members: dict[str, list[Draw]] = {}
        self.sizes = {
            buffer: self._stored_size(buffer.image) for buffers in self.layout.generations for buffer in buffers
        }
        result = self.layout.result
        self.last = result if result and self.layout.is_result_last and self.sizes[result] == (_FULL, False) else None
        self.rows = self._rows(most_cells)
        self.passes = self._passes()
        targets = (entry["TARGET"] for entry, _ in self.passes[:-1])
        self.images = [*self.inputs.images.values(), *self.imported, *targets]

    def _rows(self, most_cells: int) -> list[list[Buffer]]:
        rows: list[list[Buffer]] = []
        for generation in self.layout.generations:
            alike: dict[Any, list[Buffer]] = {}
            for buffer in filter(lambda buffer: buffer is not self.last, generation):
                is_alone = buffer.is_persistent or buffer.latches
                kind = buffer if is_alone else (*self.sizes[buffer][0], "8" in buffer.image.depth)
                alike.setdefault(kind, []).append(buffer)
            rows += [found[k : k + most_cells] for found in alike.values() for k in range(0, len(found), most_cells)]
        for index, row in enumerate(rows):
            for cell, buffer in enumerate(row):
                buffer.name, buffer.cell, buffer.cells = f"ng_buffer{index}", cell, len(row)
                if len(row) > 1:
                    width, height = self.sizes[buffer][0]
                    self.sizes[buffer] = [f"{len(row)}.0 * {width}", height], True
        return rows

    def _stored_size(self, image: Image) -> tuple[list[str], bool]:
        """A pass's WIDTH and HEIGHT, and whether they are only room enough: its picture then lies in one corner."""
        program, sides = self.program, self.program.sides(image)
        if all(written := [self.number.equation(side) for side in sides]):
            return list(map(str, written)), False
        room = zip(_FULL, map(program.now, sides), (side.value for side in program.size), strict=True)
        if program.is_resizable:
            return [f"max({name}, {side})" if side > whole else name for name, side, whole in room], True
        return [str(max(side, whole)) for _, side, whole in room], True

    def export(self) -> Export:
        passes, images = self.passes, self.images
        if len(images) > SAMPLERS:
            why = f"it needs {len(images)} images at once, and hosts have {SAMPLERS}; these nodes each keep one or more"
            raise refusal((buffer.image.stage for buffer in self.sizes), "ISF", why)
        text, modern = self._text([lines for _, lines in passes], images)
        if modern:
            self.notices.append(f"it needs a host with GLSL 3.30, since it uses {', '.join(modern)}")
        graph, sides = self.program.graph, self.program.sides(self.program.picture)
        header = {
            "ISFVSN": "2",
            "DESCRIPTION": graph.data.get("description", ""),
            "CREDIT": graph.data.get("author", ""),
            "LICENSE": graph.data.get("license", ""),
            "CATEGORIES": graph.data.get("tags", []),
            "GLSL": [330] if modern else [100, 110, 330],
            "SIZE": [int(self.program.now(side)) for side in sides] if not self.program.is_resizable else graph.size,
            "FPS": graph.fps,
            "INPUTS": self.inputs.entries,
            "IMPORTED": self.imported,
            "PASSES": [entry for entry, _ in passes],
        }
        written = json.dumps({key: value for key, value in header.items() if value or key == "INPUTS"}, indent=2)
        # Neither the comment's end nor the names that hosts search for may stand in what the graph says.
        written = re.sub(r"(?<=\*)/|(?<=/)\*|(?<=IMG)_|(?<=mainImage)\(", lambda m: f"\\u{ord(m[0]):04x}", written)
        return Export({"": f"/*{written}*/\n{text}\n".encode(), **self.files}, self.notices)

    def _passes(self) -> list[tuple[dict[str, Any], list[str]]]:
        """Each pass's entry in the header, and what `main` does in it."""
        buffers = [row[0] for row in self.rows]
        is_full = {buffer: self.sizes[buffer][0] == _FULL for buffer in buffers}
        needs_frame = [not is_full[buffer] for buffer in buffers]
        state_needs_frame = bool(self.number.kept) and self.number.state_needs_size()
        first = 0 if state_needs_frame else needs_frame.index(True) if any(needs_frame) else None
        known = (b.name for k, b in enumerate(buffers) if is_full[b] and (b.is_persistent or k < (first or 0)))
        frame = next(known, _FRAME) if first is not None and self.program.is_resizable else ""
        sized = f"ng_frame = {f'ng_size_{frame}()' if frame else 'RENDERSIZE'};"
        passes: list[tuple[dict[str, Any], list[str]]] = []
        if frame == _FRAME:
            passes.append(({"TARGET": _FRAME}, []))
        if self.number.kept:
            entry = {
                "TARGET": STATE,
                "PERSISTENT": True,
                "FLOAT": True,
                "WIDTH": str(len(self.number.kept)),
                "HEIGHT": "1",
            }
            passes.append((entry, [sized, "ng_numbers(true);", "ng_c = ng_finite(ng_step());"]))
        for buffer, row in zip(buffers, self.rows, strict=True):
            entry = {"TARGET": buffer.name, "PERSISTENT": buffer.is_persistent, "FLOAT": "8" not in buffer.image.depth}
            entry |= {} if is_full[buffer] else dict(zip(("WIDTH", "HEIGHT"), self.sizes[buffer][0], strict=True))
            start = ["ng_frame = RENDERSIZE;" if is_full[buffer] else sized, "ng_numbers(false);"]
            lines = [line for each in row for line in self._filling(each)]
            passes.append(({key: value for key, value in entry.items() if value}, start + lines))
        self.hosts += [isf_images.host_reader(entry["TARGET"]) for entry, _ in passes]
        shown = self._filling(self.last) if self.last else self._fitting()
        shown += ["ng_c = ng_straight(ng_c);"] * (not self.program.is_data)
        return [*passes, ({}, ["ng_frame = RENDERSIZE;", "ng_numbers(false);", *shown])]

    def _filling(self, buffer: Buffer) -> list[str]:
        image, is_inset = buffer.image, self.sizes[buffer][1]
        size = self.number.pair(self.program.sides(image))
        room, lines = f"RENDERSIZE / vec2({buffer.cells}.0, 1.0)", []
        if is_inset:  # One too large for its room is drawn smaller.
            within = f"{_PIXEL} - {room} * vec2({buffer.cell}.0, 0.0)"
            lines = [f"ng_target = {size};", f"ng_pixel = ({within}) * max(ng_target / ({room}), 1.0);"]
        if buffer.latches:
            value = f"ng_read_{buffer.latches.name}(isf_FragNormCoord)"
        elif buffer.is_copy:
            value = f"{self._held(image)}(ng_uv)"
        else:
            value = f"{self._draw(image.stage)}({image.index})"
        tests = [f"{self.number(buffer.when)} != 0.0"] * (not isinstance(buffer.when, Const))
        tests += ["ng_pixel == clamp(ng_pixel, vec2(0.0), ng_target + 2.0)"] * is_inset
        lines.append(f"if ({' && '.join(tests)}) ng_c = {value};" if tests else f"ng_c = {value};")
        if buffer.is_persistent:
            lines += [f"else ng_c = ng_read_{buffer.name}(isf_FragNormCoord);"] * bool(tests)
            lines.append("ng_c = ng_finite(ng_c);")
        return lines + [f"ng_c = {stored('ng_c', image.depth)};"] * (not image.depth.startswith("rgba"))

    def _fitting(self) -> list[str]:
        """The picture as large as fits in the host's frame, centred."""
        result, picture = self.layout.result, self.program.picture
        held = self._buffered(result) if result else self._held(picture)
        return [
            f"vec2 ng_size = {self.number.pair(self.program.sides(picture))};",
            "ng_size = max(floor(ng_size * min(RENDERSIZE.x / ng_size.x, RENDERSIZE.y / ng_size.y) + 0.5), 1.0);",
            "vec2 ng_at = (ng_pixel - floor(0.5 * (RENDERSIZE - ng_size))) / ng_size;",
            f"if (ng_at == clamp(ng_at, 0.0, 1.0)) ng_c = {held}(ng_at);",
        ]

    # Functions that read an image

    def _define(self, key: Any, body: str) -> str:
        self.names[key] = name = f"ng_image{len(self.names)}"
        self.parts.append(f"vec4 {name}(vec2 ng_at) {{\n{body}\n}}")
        return name

    def _buffered(self, buffer: Buffer) -> str:
        if not self.sizes[buffer][1]:
            return f"ng_read_{buffer.name}"
        whole, size = f"ng_size_{buffer.name}()", self.number.pair(self.program.sides(buffer.image))
        lines = [
            f"vec2 ng_room = {whole} / vec2({buffer.cells}.0, 1.0), ng_size = min({size}, ng_room);",
            f"ng_at = clamp(ng_at * ng_size, vec2(0.5), ng_size - 0.5) + ng_room * vec2({buffer.cell}.0, 0.0);",
            f"return ng_read_{buffer.name}(ng_at / {whole});",
        ]
        return self.names.get(buffer) or self._define(buffer, "\n".join(f"    {line}" for line in lines))

    def _held(self, image: Any) -> str:
        """The function that reads an image as hosts do."""
        image = self.program.image(image)
        if image in self.names:
            return self.names[image]
        if inlet := self.program.inlet(stage := image.stage):
            return f"ng_read_{self.inputs.images[inlet]}"
        if self.program.is_baked(stage):
            return self._baked(image)
        if isinstance(stage, Select):
            *others, last = (f"return {self._held(option)}(ng_at);" for option in stage.options)
            lines = [f"if ({self.number(stage.index)} < {k + 1}.0) {line}" for k, line in enumerate(others)] + [last]
        elif isinstance(stage, Slot):
            held, initial = self._buffered(self.layout.held[stage]), self._held(stage.initial)
            lines = [f"return {self.number.has_run(stage)} ? {held}(ng_at) : {initial}(ng_at);"]
        elif is_blank(stage):
            lines = ["return vec4(0.0);"]
        else:
            return self._buffered(self.layout.drawn[image])
        return self._define(image, "\n".join(f"    {line}" for line in lines))

    def _baked(self, image: Image) -> str:
        colors = isf_images.as_colors(self.program.pixels(image))
        body = isf_images.as_formula(colors)
        self.names[image] = self._define(image, body) if body else self._imported(colors)
        return self.names[image]

    def _imported(self, colors: np.ndarray) -> str:
        name, file = f"ng_baked{len(self.imported)}", f"{self.stem}-{len(self.imported) + 1}.png"
        self.files[file], value = isf_images.as_png(colors)
        self.imported[name] = {"PATH": file}
        self.hosts.append(isf_images.host_reader(name, value))
        return f"ng_read_{name}"

    def _texel(self, image: Image, reader: Draw) -> str:
        """Hosts have no mipmaps, so a baked image brings its own, and any other's are worked out as they are read."""
        if self.program.is_baked((image := self.program.image(image)).stage):
            colors = isf_images.as_colors(self.program.pixels(image))
            return isf_images.baked_texel(self._imported(isf_images.with_levels(colors)), colors.shape)
        self.notices.append(f"node '{reader.owner.path}': mipmaps below an eighth of the size are only estimated")
        return isf_images.averaged_texel(self._held(image))

    def _access(self, sampler: Sampler, stage: Draw) -> Access:
        if not (image := sampler.read.image):
            return Access(sampler.name, "vec4(0.0)", "vec4(0.0)", "vec2(1.0)")
        sides = self.program.sides(image)
        read = Read(image) if sampler.own_pixel and sides == self.program.sides(stage.images[0]) else sampler.read
        name, size = self._held(image), self.number.pair(sides)
        if (read.filter, read.extend) != ("linear", "hold") and read not in self.names:
            self._define(read, isf_images.sampled(read, name, size))
            if read.filter == "mipmap":
                self.parts.append(isf_images.mipmapped(self.names[read], size, read.extend, self._texel(image, stage)))
        name = self.names.get(read, name)
        if read.filter != "mipmap":
            return Access(sampler.name, f"{name}(ng_uv2)", f"{name}(ng_uv2)", size)
        spread = f"max(length(dFdx(ng_uv2) * {size}), length(dFdy(ng_uv2) * {size}))"
        plain = f"{name}_level(ng_uv2, log2(max({spread}, 1e-9)) + ng_lod)"
        return Access(sampler.name, plain, f"{name}_level(ng_uv2, ng_lod)", size)

    # Functions that draw one

    def _draw(self, stage: Any) -> str:
        """A function from the index of one of a draw's outputs to its colour."""
        if stage in self.names:
            return self.names[stage]
        name, code = f"p{len(self.members)}", Pass(stage)
        root = code.functions(f"{name}n")
        self.names[stage], self.members[name] = name, code.members
        lines: list[str] = []
        text = _UNIFORM.sub(lambda found: self._uniform(found, code.uniforms, lines), Listing.join(code.parts).text)
        lines += [
            f"{member} = {self._made('vec4', trees)};" for member, trees in code.uniforms.items() if "." in member
        ]
        text, discards = re.subn(r"\bdiscard\b", "ng_discarded = true", text)
        self.parts += with_handles(text, [self._access(sampler, stage) for sampler in code.samplers], f"{name}_")
        lines += ["ng_start();", f"vec4 ng_c = {root}(ng_uv);"]
        lines += [
            f"if (ng_output == {k}) ng_c = {widened(root, out)};" for k, out in enumerate(stage.shader.outputs) if k
        ]
        lines.append("return ng_discarded ? vec4(0.0) : ng_c;" if discards else "return ng_c;")
        self.parts.append(function(f"vec4 {name}(int ng_output)", lines))
        return name

    def _uniform(self, found: re.Match[str], uniforms: dict[str, tuple[Expr, ...]], lines: list[str]) -> str:
        """Declare a uniform as a variable, and add the lines that set it. A constant int can bound a portable loop."""
        type, name, length = found.groups()
        trees = [self.program.fold(tree) for tree in uniforms.get(name, ())]
        if type in ("int", "bool") and not length and isinstance(trees[0], Const):
            return f"const {type} {name} = {self._made(type, trees)};"
        each = len(trees) // int(length or 1)
        for index in range(0, len(trees), each or 1):
            place = f"[{index // each}]" if length else ""
            lines.append(f"{name}{place} = {self._made(type, trees[index : index + each])};")
        return found[0].removeprefix("uniform ")

    def _made(self, type: str, trees: Any) -> str:
        def spelled(tree: Expr) -> str:
            is_whole = isinstance(tree, Const) and shape(type)[0] in ("int", "uint")  # A seed is too long for a float.
            return str((int(tree.value) + 2**31) % 2**32 - 2**31) if is_whole else self.number(tree)  # type: ignore[attr-defined]

        parts = ", ".join(map(spelled, trees))
        return parts if type == "float" else f"{type}({parts})"

    def _text(self, passes: list[list[str]], images: list[str]) -> tuple[str, list[str]]:
        main = ["ng_target = RENDERSIZE;", f"ng_pixel = {_PIXEL};", "vec4 ng_c = vec4(0.0);"]
        for index, lines in enumerate(passes):
            test = f"{'else ' * bool(index)}if (PASSINDEX == {index})"
            main += function(test, lines).split("\n") if passes[1:] else lines
        body = "\n".join(
            [*self.hosts, self.number.code(), *self.parts, function("void main()", [*main, "gl_FragColor = ng_c;"])]
        )
        shared = [code for name, code in _SHARED.items() if name in body]
        given = [f"{VALUE_TYPES.get(e['TYPE'], 'sampler2D')} {e['NAME']};" for e in self.inputs.entries]
        given += [f"sampler2D {name};" for name in images]
        try:
            text, modern = strict(
                "\n".join([_HEAD, *shared, *helpers(body), *preludes(body), body]),
                "\n".join([_HOST, *given]),
                oldest=True,
            )
        except Unsupported as error:
            everything = [member for members in self.members.values() for member in members]
            raise self.program.blame(error, self.members.get(error.within.partition("n")[0], everything)) from None
        # Hosts search the text for their own names, which a node that came from ISF or Shadertoy has within its own.
        return re.sub(
            r"(?<=\d_)(?:(IMG|isf|vv|gl)_|(?=mainImage))", lambda m: f"{m[1] or 'toy'}".lower() + "X", text
        ), modern
