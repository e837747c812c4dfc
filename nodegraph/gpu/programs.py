"""Compiled shaders, their uniforms, and the driver's complaints told in the user's own lines."""

import re
import struct
from collections.abc import Callable, Sequence
from typing import Any

import moderngl

from ..errors import ShaderError, describe
from ..lang.glsl import Listing

_FULL_FRAME = """noperspective out vec2 ng_place;
void main() {
    ng_place = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0);
    gl_Position = vec4(2.0 * ng_place - 1.0, 0.0, 1.0);
}"""
# Mesa: 0:12(5): error: ...   NVIDIA: 0(12) : error C0000: ...   others: ERROR: 0:12: ...
_COMPLAINT = re.compile(r"^(?:\d+:(\d+)\(\d+\): (?:\w+ )?error|\d+\((\d+)\) : error \w+|ERROR: \d+:(\d+)): *(.*)", re.M)
Setter = Callable[[Sequence[float]], None]


def complaint(log: str, listing: Listing) -> ShaderError:
    """The first error in a compiler's log. The driver counts one line more, for `#version`."""
    found = _COMPLAINT.search(log)
    cause = found[4] if found else next((line for line in log.splitlines() if "error" in line.lower()), log)
    cause = re.sub(r"\bn\d+(?:t?_|u(?=_))", "", cause).replace("`", "'").removeprefix("error: ").strip()
    index = int(found[1] or found[2] or found[3]) - 2 if found else -1
    line = "".join(listing.text.split("\n")[index : index + 1]).partition("//")[0]
    if stray := re.search(r"[^\t -~]", line):  # A driver takes it for the end of the file.
        cause = f"{describe(stray[0])} cannot stand in GLSL, outside a comment"
    return listing.error(index, cause)


class Program:
    """A fragment shader over the whole target or after a vertex shader, or a compute shader."""

    def __init__(
        self, context: moderngl.Context, listing: Listing, compute: bool, vertex: Listing | None = None
    ) -> None:
        version = f"#version {min(context.version_code, 450)}\n"
        try:
            if compute:
                self.gl: Any = context.compute_shader(version + listing.text)
            elif vertex:
                self.gl = context.program(vertex_shader=version + vertex.text, fragment_shader=version + listing.text)
            else:
                self.gl = context.program(vertex_shader=version + _FULL_FRAME, fragment_shader=version + listing.text)
                self._triangle = context.vertex_array(self.gl, [])
        except KeyError:  # moderngl looks for any `#include` that is left, wherever it stands.
            index = listing.text.count("\n", 0, listing.text.find("#include"))
            raise listing.error(index, "an #include must begin its line") from None
        except moderngl.Error as error:
            is_vertex = vertex and "vertex_shader" in str(error)
            found = complaint(str(error), vertex if vertex and is_vertex else listing)
            if vertex and found.line:
                found.cause = f"in the {'vertex' if is_vertex else 'pixel'} shader: {found.cause}"
            raise found from None
        self.last: Sequence[float] | None = None  # The numbers that its uniforms hold.

    def member(self, name: str) -> Any:
        """A uniform or a storage block; None if the compiler found it unused."""
        return self.gl.get(name, None)

    def setter(self, name: str) -> Setter | None:
        """A function that writes one uniform from flat numbers; None if the compiler found it unused."""
        if (uniform := self.member(name)) is None:
            return None
        code = uniform.fmt[-1]
        count = uniform.array_length * uniform.element_size // 4  # An array's unused end is cut off.
        write, pack = uniform.write, struct.Struct(f"{count}{'f' if code == 'f' else 'I'}").pack

        def set_floats(values: Sequence[float]) -> None:
            try:
                write(pack(*values[:count]))
            except OverflowError:
                write(pack(*[min(max(value, -3.4e38), 3.4e38) for value in values[:count]]))

        def set_integers(values: Sequence[float]) -> None:
            write(pack(*[int(value) & 0xFFFFFFFF for value in values[:count]]))

        return set_floats if code == "f" else set_integers

    def draw(self) -> None:
        self._triangle.render(vertices=3)
