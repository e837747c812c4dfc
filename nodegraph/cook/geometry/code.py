"""Writing a shader for points or a scene, together with all that it must be given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ...errors import ShaderError
from ...gpu.terms import Element
from ...lang.expr import Const, Expr, as_expr
from ...lang.glsl import Listing
from ...lang.shader import MARK, private
from ...lang.unit import Unit, library_unit
from .. import shading
from ..stages import Draw, Image, Output, Read

if TYPE_CHECKING:
    from ..build import Build

GROUP = 64  # Threads in a work group.


class Buffer(Output):
    """One value for each point, on the GPU."""

    is_pooled = True

    def __init__(self, type: str, length: int = 0) -> None:
        self.element = Element(type, length)

    def upload(self, device: Any, result: Any) -> Any:
        return device.buffers.upload(self.element, result)


@dataclass(frozen=True)
class Supplied:
    """A unit of GLSL with a value for each of its uniforms."""

    unit: Unit
    uniforms: Mapping[str, Sequence[Expr]]
    images: Mapping[str, Read]

    def numbers(self) -> list[Expr]:
        return [tree for trees in self.uniforms.values() for tree in trees]

    def reads(self) -> list[Output]:
        return [read.image for read in self.images.values() if read.image]


def supplied(
    node: "Build", unit: Unit | str, given: Mapping[str, Any] | None = None, filter: str = "", extend: str = ""
) -> Supplied:
    """A uniform that is not given takes the node's parameter of that name, and a sampler its input."""
    unit, given = library_unit(unit) if isinstance(unit, str) else unit, given or {}
    found = [given[port.name] if port.name in given else node.input(port.name) for port in unit.named]
    filter, extend = node.key("filter") or filter or "linear", node.key("extend") or extend or "hold"
    reads = [Read(image, filter, extend) if image is None or isinstance(image, Image) else image for image in found]
    draw = Draw(unit, reads, {}, pass_index=node.pass_index, size=node.scope.size)
    shading.supply(node, draw, given)
    images = {port.name: read for port, read in zip(unit.named, reads, strict=True)}
    return Supplied(unit, draw.uniforms, images | dict(draw.tables))


@dataclass
class Code:
    """One shader's text, and by GLSL name what it reads and writes."""

    parts: list[Listing | str] = field(default_factory=list)
    uniforms: dict[str, Sequence[Expr]] = field(default_factory=dict)
    images: dict[str, Read] = field(default_factory=dict)
    buffers: dict[str, Buffer] = field(default_factory=dict)
    writes: dict[str, Buffer] = field(default_factory=dict)

    @staticmethod
    def compute(count: Any, team: int = 0) -> "Code":
        """The start of a compute shader that has `PointCount` threads, or as many work groups of `team` threads."""
        code = Code([f"layout(local_size_x = {team or GROUP}) in;"])
        group = "(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)"
        code.uniform("int", "PointCount", count)
        return code.add(
            f"#define PointIndex int({group if team else f'{group} * {GROUP}u + gl_LocalInvocationID.x'})",
            "uint TDIndex() { return uint(PointIndex); }",
            "uint TDNumElements() { return uint(PointCount); }",
        )

    def add(self, *parts: Listing | str) -> "Code":
        self.parts += [part for part in parts if isinstance(part, str) or part.text]
        return self

    def include(self, other: "Code") -> "Code":
        for table in ("uniforms", "images", "buffers", "writes"):
            getattr(self, table).update(getattr(other, table))
        return self.add(*other.parts)

    def main(self, *lines: str) -> "Code":
        """End a compute shader."""
        return self.add("void main() {", "if (PointIndex >= PointCount) return;", *lines, "}")

    def uniform(self, type: str, name: str, value: Any, length: int = 0) -> None:
        self.set(name, value)
        self.add(f"uniform {type} {name}{f'[{length}]' * bool(length)};")

    def set(self, name: str, value: Any) -> None:
        """Give a value to a uniform that the text declares."""
        self.uniforms[name] = tuple(map(as_expr, value if isinstance(value, list | tuple) else [value]))

    def image(self, name: str, read: Read) -> None:
        self.images[name] = read
        self.add(f"uniform sampler2D {name};")

    def reader(self, name: str, buffer: Buffer) -> None:
        """Declare `name(point)`, or for an array `name(point, place)`."""
        element, sampler = buffer.element, f"ng_bits_{name.removeprefix('ng_')}"
        self.buffers[sampler] = buffer
        arguments, at = ("int i, int k", f"i * {element.length} + k") if element.length else ("int i", "i")
        bits = f"texelFetch({sampler}, {at}).{'xyzw'[: element.width]}"
        cast = element.type if element.type[0] in "iu" else "uintBitsToFloat"
        self.add(
            f"uniform usamplerBuffer {sampler};", f"{element.type} {name}({arguments}) {{ return {cast}({bits}); }}"
        )

    def writer(self, name: str, buffer: Buffer) -> None:
        """Declare the array `name[]`."""
        self.writes[block := f"ng_store_{name.removeprefix('ng_')}"] = buffer
        self.add(f"layout(std430) buffer {block} {{ {buffer.element.type} {name}[]; }};")

    def unit(self, source: Supplied, prefix: str = "n0", body: Listing | None = None) -> str:
        """Write a unit under a prefix, and return the call that runs it."""
        unit = source.unit
        self.parts[:0] = unit.extensions
        for name, read in source.images.items():
            self.image(private(name).replace(MARK, prefix), read)
        for uniform in unit.uniforms:
            if trees := source.uniforms.get(uniform.name):
                name = private(uniform.name).replace(MARK, prefix)
                is_choice = uniform.type == "bool" or "options" in uniform.notes
                if is_choice and not uniform.length and isinstance(trees[0], Const):
                    self.add(f"const {uniform.type} {name} = {uniform.type}({int(trees[0].value)});")
                else:
                    self.uniform(uniform.type, name, tuple(trees), uniform.length)
        body = body or unit.body
        self.add(Listing(body.text.replace(MARK, prefix), body.origins))
        return f"{prefix}_{unit.kind}();"

    @property
    def listing(self) -> Listing:
        return Listing.join(self.parts)

    def numbers(self) -> list[Expr]:
        return [tree for trees in self.uniforms.values() for tree in trees]

    def reads(self) -> list[Output]:
        return [*self.buffers.values(), *(read.image for read in self.images.values() if read.image)]


def with_attributes(error: ShaderError, names: Sequence[str]) -> ShaderError:
    """A name that the compiler does not know may be a mistyped attribute."""
    if not names or not ("undeclared" in error.cause or "undefined variable" in error.cause):
        return error
    advice = f"the attributes here are {', '.join(names)}, and a new one is declared as in 'out float Heat;'"
    return ShaderError(f"{error.cause}; {advice}", line=error.line)
