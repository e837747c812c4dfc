"""Writing one pass: a draw and all that is inlined into it, as a single shader.

Each member's names get the prefix `n0`, `n1`... by its place in the pass, and no node's name enters the text, nor
any value unless it is baked. So equal passes share one program, and changing a number compiles nothing.
"""

from dataclasses import dataclass, field

from ..lang.expr import Const, Expr, as_expr, fn
from ..lang.glsl import Listing
from ..lang.shader import MARK, Input, Variable, private
from .baking import baked
from .stages import Draw, Read

_HELPERS = {
    "TDTexInfo": "struct TDTexInfo { vec4 res; vec4 depth; };",
    "TDOutputSwizzle": "vec4 TDOutputSwizzle(vec4 c) { return c; }",
    "ng_sine": "vec4 ng_sine(float x) { return vec4(0.5 - 0.5 * cos(3.14159265 * clamp(x, 0.0, 1.0))); }",
    "ng_half": """vec4 ng_half(vec4 c) {
    return uintBitsToFloat(floatBitsToUint(clamp(c, -65504.0, 65504.0)) + 0x1000u & 0xFFFFE000u);
}""",
    "ng_faults": "bvec4 ng_faults(vec4 c) { return equal(floatBitsToUint(c) & 0x7F800000u, uvec4(0x7F800000u)); }",
}
_WIDEN = {"float": "vec4({}, 0.0, 0.0, 1.0)", "vec2": "vec4({}, 0.0, 1.0)", "vec3": "vec4({}, 1.0)", "vec4": "{}"}
_NARROW = {"float": "ng_uv.x", "vec2": "ng_uv", "vec3": "vec3(ng_uv, 0.0)", "vec4": "vec4(ng_uv, 0.0, 1.0)"}
_ROUNDING = {"rgba8": "floor(clamp({}, 0.0, 1.0) * 255.0 + 0.5) / 255.0", "rgba16f": "ng_half({})"}


@dataclass(frozen=True)
class Sampler:
    name: str  # As the text has it; an array's element ends in its index.
    read: Read
    own_pixel: bool  # Its node reads it only at the pixel that it is making...
    on_grid: bool  # ...and that node runs on the pass's own pixels,
    on_centers: bool = False  # ...or at least is called only at the centres of its own, as for video.


@dataclass
class Pass:
    """`uniforms` holds the trees for each uniform that the text declares, under its GLSL name."""

    root: Draw
    members: list[Draw] = field(default_factory=list)
    uniforms: dict[str, tuple[Expr, ...]] = field(default_factory=dict)
    samplers: list[Sampler] = field(default_factory=list)
    parts: list[Listing | str] = field(default_factory=list)

    def functions(self, stem: str = "n", alone: bool = False) -> str:
        """Write every member, and return the root's prefix. `vec4 <prefix>(vec2 uv)` is then its first output."""
        return self._member(self.root, stem, alone, on_grid=True, on_centers=True)

    def listing(self, alone: bool = False, flag: bool = False) -> Listing:
        """The whole shader but its `#version`. `alone` inlines nothing; `flag` reports what is not finite."""
        root = self.root
        prefix = self.functions(alone=alone)
        width, height = (whole(side) for side in root.images[0].size)
        is_compute = root.shader.kind == "compute"
        main = f"void main() {{ {prefix}_main(); }}" if is_compute else self._main(prefix, flag)
        body = Listing.join([*self.parts, main])
        head = [*dict.fromkeys(line for member in self.members for line in member.shader.extensions)]
        zoom = (whole(root.size[0]) / width, whole(root.size[1]) / height)
        head += [
            self._uniform(root, "vec2", "ng_target", (width, height)),
            self._uniform(root, "vec2", "ng_zoom", zoom),
        ]
        if is_compute:
            head += ["#define ng_pixel (vec2(gl_GlobalInvocationID.xy) + 0.5)", "#define ng_uv (ng_pixel / ng_target)"]
        else:
            pixel = "vec2(gl_FragCoord.x, ng_target.y - gl_FragCoord.y)" if root.flips else "gl_FragCoord.xy"
            uv = "vec2(ng_place.x, 1.0 - ng_place.y)" if root.flips else "ng_place"
            head += ["noperspective in vec2 ng_place;", f"#define ng_pixel {pixel}", f"#define ng_uv {uv}"]
        head += helpers(body.text)
        return Listing.join([*head, *_compute_outputs(root), body])

    def _main(self, prefix: str, flag: bool) -> str:
        outputs = self.root.shader.outputs
        lines = [f"layout(location = {index}) out vec4 ng_out{index};" for index in range(len(outputs))]
        lines += ["layout(std430, binding = 0) writeonly buffer ng_Flag { uint ng_flag; };"] * (
            flag and self.root.cleans
        )
        lines += ["void main() {", f"    vec4 c0 = {prefix}(ng_uv);"]
        lines += [f"    vec4 c{index} = {widened(prefix, out)};" for index, out in enumerate(outputs) if index]
        if flag and self.root.cleans:
            lines.append(f"    if ({' || '.join(f'any(ng_faults(c{k}))' for k in range(len(outputs)))}) ng_flag = 1u;")
        for index in range(len(outputs)):
            if self.root.cleans:
                lines.append(f"    c{index} = mix(c{index}, vec4(0.0), ng_faults(c{index}));")
            lines.append(f"    ng_out{index} = c{index};")
        return "\n".join([*lines, "}"])

    def _member(self, stage: Draw, stem: str, alone: bool, on_grid: bool, on_centers: bool) -> str:
        shader, prefix = stage.shader, f"{stem}{len(self.members)}"
        self.members.append(stage)
        size = tuple(map(whole, stage.size))
        lines = [self._uniform(stage, "vec2", f"{prefix}size", size), *self._provided(stage, prefix)]
        for uniform in shader.uniforms:
            name = private(uniform.name).replace(MARK, prefix)
            if uniform.name in stage.tables:
                lines.append(f"uniform sampler2D {name};")
                self.samplers.append(Sampler(name, stage.tables[uniform.name], False, False))
            else:
                lines.append(
                    self._uniform(stage, uniform.type, name, tuple(stage.uniforms[uniform.name]), uniform.length)
                )
        ports = shader.inputs(len(stage.inputs))
        if "sTD2DInputs" in shader.provided:
            lines.append(f"uniform sampler2D {prefix}_sTD2DInputs[{len(ports)}];")
            self.samplers += [
                Sampler(f"{prefix}_sTD2DInputs[{k}]", r, False, False) for k, r in enumerate(stage.inputs)
            ]
        for index, (port, read) in enumerate(zip(ports, stage.inputs, strict=True)):
            name = f"{prefix}in{index}" if port.how == "argument" else private(port.name).replace(MARK, prefix)
            if index in stage.inlined and not alone:
                assert read.image and isinstance(read.image.stage, Draw)
                is_centered = on_centers and (port.in_place or read.filter == "nearest")
                inner = self._member(read.image.stage, stem, alone, on_grid and port.in_place, is_centered)
                lines.append(f"vec4 {name}(vec2 uv) {{ {_inlined(inner, port, read)} }}")
            elif port.how != "sampler" and not read.image:
                lines.append(f"vec4 {name}(vec2 uv) {{ return vec4(0.0); }}")
            elif port.how != "sampler":
                self.samplers.append(Sampler(f"{prefix}tex{index}", read, port.in_place, on_grid, on_centers))
                lines.append(f"uniform sampler2D {prefix}tex{index};")
                lines.append(f"vec4 {name}(vec2 uv) {{ return texture({prefix}tex{index}, uv); }}")
            elif port in shader.named:
                self.samplers.append(Sampler(name, read, False, False))
                lines.append(f"uniform sampler2D {name};")
        body = Listing(shader.body.text.replace(MARK, prefix), shader.body.origins)
        self.parts += ["\n".join(lines), body, _wrapper(stage, prefix)]
        return prefix

    def _uniform(self, stage: Draw, type: str, name: str, trees: tuple[Expr, ...], length: int = 0) -> str:
        if type in ("int", "bool") and not length and isinstance(trees[0], Const):
            return f"const {type} {name} = {type}({int(trees[0].value)});"
        if stage.bakes and not length and (numbers := baked(trees)):
            # Not `const`, under which a division by zero in a branch that is never taken could fail to compile.
            spelled = map(str, numbers if type[0] in "fvm" else map(int, numbers))
            return f"{type} {name} = {type}({', '.join(spelled)});"
        self.uniforms[name] = trees
        return f"uniform {type} {name}{f'[{length}]' * bool(length)};"

    def _provided(self, stage: Draw, prefix: str) -> list[str]:
        """Declare the names that a shader may use without declaring them."""
        shader, count = stage.shader, len(stage.inputs)
        is_thumbnail = self.root.size != self.root.images[0].size
        macros = {
            "uResolution": f"{prefix}size",
            "gl_FragCoord": f"vec4(ng_pixel{' * ng_zoom' * is_thumbnail}, 0.5, 1.0)",
            "vUV": _NARROW["vec3"],
            "iUV": _NARROW["vec2"],
            "TD_NUM_2D_INPUTS": str(count),
            "TD_NUM_COLOR_BUFFERS": str(len(shader.outputs)),
            **dict.fromkeys(
                ("TD_NUM_3D_INPUTS", "TD_NUM_2D_ARRAY_INPUTS", "TD_NUM_CUBE_INPUTS", "uTDCurrentDepth"), "0"
            ),
        }
        macros = {name: text for name, text in macros.items() if name in shader.provided}
        macros |= {found.name: _NARROW.get(found.type, f"{found.type}(0)") for found in shader.varyings}
        lines = [f"#define {private(name).replace(MARK, prefix)} {text}" for name, text in macros.items()]
        if "uTDPass" in shader.provided:
            self.uniforms[f"{prefix}_uTDPass"] = (as_expr(stage.pass_index),)
            lines.append(f"uniform int {prefix}_uTDPass;")
        infos = {
            "uTDOutputInfo": [stage.size],
            "uTD2DInfos": [r.image.size if r.image else stage.size for r in stage.inputs],
        }
        for name in sorted(infos.keys() & shader.provided):
            is_array = name == "uTD2DInfos"
            lines.append(f"uniform TDTexInfo {prefix}_{name}{f'[{count}]' * is_array};")
            for index, size in enumerate(infos[name]):
                width, height, each = *map(whole, size), f"{prefix}_{name}{f'[{index}]' * is_array}"
                self.uniforms[f"{each}.res"] = (1 / width, 1 / height, width, height)
                self.uniforms[f"{each}.depth"] = tuple(map(as_expr, (1, 1, 0, 0)))
        for name in sorted(stage.tables.keys() & shader.provided):
            lines.append(f"uniform sampler2D {prefix}_{name};")
            self.samplers.append(Sampler(f"{prefix}_{name}", stage.tables[name], False, False))
        if shader.kind == "main":
            sizes = {out.name: (out.type, out.index) for out in shader.outputs}
            for name, (type, last) in sizes.items():
                value = f"{type}(0.0)" if last is None else f"{type}[]({', '.join([f'{type}(0.0)'] * (last + 1))})"
                lines.append(
                    f"{type} {private(name).replace(MARK, prefix)}{'' if last is None else f'[{last + 1}]'} = {value};"
                )
        return lines


def helpers(text: str) -> list[str]:
    """The shared definitions that this text uses."""
    return [code for name, code in _HELPERS.items() if name in text]


def whole(side: Expr) -> Expr:
    return fn.max(fn.floor(side + 0.5), 1)


def widened(prefix: str, output: Variable) -> str:
    name = private(output.name).replace(MARK, prefix)
    return _WIDEN[output.type].format(name if output.index is None else f"{name}[{output.index}]")


def _wrapper(stage: Draw, prefix: str) -> str:
    """The node as a function of position, whatever its kind."""
    shader = stage.shader
    uv = ", uv" * shader.takes_uv
    bodies = {
        "source": f"return {prefix}_source(uv);",
        "recolor": f"return {prefix}_recolor({prefix}in0(uv){uv});",
        "warp": f"return {prefix}in0({prefix}_warp(uv));",
        "blend": f"return {prefix}_blend({prefix}in0(uv), {prefix}in1(uv){uv});",
        "main": f"{prefix}_main(); return {widened(prefix, shader.outputs[0])};",
    }
    return f"vec4 {prefix}(vec2 uv) {{ {bodies[shader.kind]} }}" if shader.kind in bodies else ""


def _inlined(inner: str, port: Input, read: Read) -> str:
    """Calling a function as if it had been stored in a texture: its format, and what lies beyond its edge."""
    assert read.image
    where = "uv"
    if not port.in_place:
        folded = "1.0 - abs(mod(uv, 2.0) - 1.0)" if read.extend == "mirror" else "uv"
        where = f"clamp({folded}, 0.5 / {inner}size, 1.0 - 0.5 / {inner}size)"
    value = _ROUNDING.get(read.image.format or "", "{}").format(f"{inner}({where})")
    if read.extend == "zero" and not port.in_place:
        cover = f"vec2 cover = clamp(min(uv, 1.0 - uv) * {inner}size + 0.5, 0.0, 1.0);"
        return f"{cover} vec4 c = {value}; return cover.x * cover.y > 0.0 ? c * cover.x * cover.y : vec4(0.0);"
    return f"return {value};"


def _compute_outputs(stage: Draw) -> list[str]:
    """TouchDesigner's ways to write a compute shader's images."""
    shader = stage.shader
    if shader.kind != "compute":
        return []
    layout = stage.images[0].depth
    lines = [f"layout({layout}, binding = 0) uniform image2D sTDComputeOutputs[{len(stage.images)}];"]
    lines.append("layout(local_size_x = {}, local_size_y = {}) in;".format(*shader.local_size or ()))
    for index in ("int", "uint"):
        for place in ("ivec2", "ivec3", "uvec2", "uvec3"):
            image = "sTDComputeOutputs[i], ivec2(p)"
            lines.append(f"void TDImageStoreOutput({index} i, {place} p, vec4 c) {{ imageStore({image}, c); }}")
            lines.append(f"vec4 TDImageLoadOutput({index} i, {place} p) {{ return imageLoad({image}); }}")
    return lines
