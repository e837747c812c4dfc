"""One GL context, with its textures, programs and samplers. Every call is made inside `with device:`."""

import ctypes
import threading
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import Any

import moderngl
import numpy as np

from ..errors import Error, MachineError
from ..lang.glsl import Listing
from .buffers import Buffers, GpuBuffer
from .context import create_context
from .programs import Program
from .raster import canvas
from .textures import Pool, Size, Texture

_MOST_GROUPS = 32768  # Along one axis of a dispatch.
_WRAP_S, _WRAP_T = 0x2802, 0x2803
_WRAPS = {"hold": 0x812F, "zero": 0x812D, "repeat": 0x2901, "mirror": 0x8370}
_FILTERS = {
    "nearest": (moderngl.NEAREST, moderngl.NEAREST),
    "linear": (moderngl.LINEAR, moderngl.LINEAR),
    "mipmap": (moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR),
}
_RESAMPLE = """uniform sampler2D image; uniform vec2 size; out vec4 color;
void main() { color = texture(image, gl_FragCoord.xy / size); }"""


class _Entered(threading.local):
    """The devices that a thread is inside, innermost last. Only that one's context is current."""

    def __init__(self) -> None:
        self.devices: list[Device] = []


_entered = _Entered()


class Device:
    """With no `context` it makes its own, which any thread may use in turn. One that is given must stay current."""

    def __init__(self, context: moderngl.Context | None = None) -> None:
        self._is_own = context is None
        self.context = context or create_context()
        self.context.gc_mode = "context_gc"  # Dropped objects wait for `tidy`, when this context is the current one.
        self.version = self.context.version_code
        self.compiles = 0
        self._lock = threading.RLock()
        self._is_closed = False
        self._program = lru_cache(maxsize=1024)(self._compile)
        self._sampler = cache(self._make_sampler)
        with self:
            self.pool = Pool(self.context)
            self.canvas = partial(canvas, self.pool)
            self.info = self.context.info
            self.is_software = self.info["GL_RENDERER"].startswith("llvmpipe")
            self._finish = self.function("glFinish")

    def __enter__(self) -> "Device":
        self._lock.acquire()
        if self._is_closed:  # Perhaps by another thread, while this one waited.
            self._lock.release()
            raise Error("the engine is closed")
        if _entered.devices[-1:] != [self]:
            self._make_current()
        _entered.devices.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _entered.devices.pop()
        if _entered.devices[-1:] != [self]:
            if self._is_own and not self._is_closed:
                self.context.__exit__(None, None, None)
            if _entered.devices:  # Under EGL, leaving a context does not bring back the one before.
                _entered.devices[-1]._make_current()
        self._lock.release()

    def _make_current(self) -> None:
        if self._is_own and not self._is_closed:
            self.context.__enter__()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self.context.gc_mode = None  # type: ignore[assignment]
            if self._is_own:
                self.context.release()

    def require_compute(self) -> None:
        if self.version < 430:
            raise MachineError(f"this needs compute shaders (OpenGL 4.3), and the driver has {self.version / 100:.1f}")

    def function(self, name: str, *argument_types: Any) -> Callable[..., None]:
        """A GL function that moderngl does not wrap. Unlike moderngl's, it lets other threads run meanwhile."""
        prototype = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)
        loader = self.context.mglo._context
        return prototype(None, *argument_types)(loader.load_opengl_function(name))

    def program(self, listing: Listing, compute: bool = False, vertex: Listing | None = None) -> Program:
        """Compiled once for each text."""
        if compute:
            self.require_compute()
        return self._program(_ByText(listing), compute, vertex and _ByText(vertex))

    def _compile(self, source: "_ByText", compute: bool, vertex: "_ByText | None") -> Program:
        self.compiles += 1
        return Program(self.context, source.listing, compute, vertex.listing if vertex else None)

    def bind(self, texture: Texture | None, unit: int, filter: str, extend: str) -> None:
        """Let a sampler read a texture, or transparent black."""
        texture = texture or self.black
        if filter == "mipmap" and not texture.has_mipmaps:
            texture.gl.build_mipmaps()
            texture.has_mipmaps = True
        texture.gl.use(unit)
        self._sampler(filter, extend).use(unit)

    def _make_sampler(self, filter: str, extend: str) -> moderngl.Sampler:
        sampler = self.context.sampler(filter=_FILTERS[filter])
        set_parameter = self.function("glSamplerParameteri", ctypes.c_uint, ctypes.c_uint, ctypes.c_int)
        for axis in (_WRAP_S, _WRAP_T):  # moderngl has no mirrored repeat.
            set_parameter(sampler._glo, axis, _WRAPS[extend])  # type: ignore[attr-defined]
        return sampler

    @property
    def most_writes(self) -> int:
        """How many buffers one compute shader may write. OpenGL promises 8."""
        return max(self.info.get("GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS", 0), 8)

    @cached_property
    def buffers(self) -> Buffers:
        return Buffers(self)

    @cached_property
    def black(self) -> Texture:
        return self.pool.upload(np.zeros((1, 1, 4), np.uint8), "rgba8")

    def draw(self, program: Program, targets: Sequence[Texture], clear: bool = False) -> None:
        framebuffer = targets[0].framebuffer if len(targets) == 1 else self.context.framebuffer([t.gl for t in targets])
        framebuffer.use()
        if clear:
            framebuffer.clear()
        program.draw()

    def dispatch(self, program: Program, targets: Sequence[Texture], local_size: Size) -> None:
        """Run a compute shader once for each pixel of its targets, which start transparent."""
        for unit, target in enumerate(targets):
            target.framebuffer.clear()
            target.gl.bind_to_image(unit, read=True, write=True)
        program.gl.run(*(-(-side // local) for side, local in zip(targets[0].size, local_size, strict=True)))
        self.context.memory_barrier()

    def compute(self, program: Program, groups: int, gate: tuple[GpuBuffer, int] | None = None) -> None:
        """Run at least so many work groups; or as many as an earlier shader has written at a place in a buffer."""
        if gate:
            program.gl.run_indirect(gate[0].gl, gate[1] * 16)
        else:
            rows = -(-groups // _MOST_GROUPS)
            program.gl.run(-(-groups // rows), rows)
        self.context.memory_barrier()

    def resample(self, texture: Texture, size: Size) -> Texture:
        program, target = self.program(Listing.of(_RESAMPLE, None)), self.pool.take(size, texture.format)
        program.gl["size"].value = size
        self.bind(texture, 0, "linear", "hold")
        self.draw(program, [target])
        return target

    def flag(self) -> "Flag":
        return Flag(self.context)

    def finish(self) -> None:
        """Wait for the driver, and let other threads, such as an encoder's, run meanwhile."""
        self._finish()


class Flag:
    """One number that a shader can set, as storage buffer 0. It needs OpenGL 4.3."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context, self._buffer = context, context.buffer(bytes(4))

    def bind(self) -> None:
        self._buffer.bind_to_storage_buffer(0)

    def read(self) -> int:
        self._context.memory_barrier()
        self._context.finish()
        return int.from_bytes(self._buffer.read(), "little")


class _ByText(str):
    """A listing that is cached by its text alone."""

    listing: Listing

    def __new__(cls, listing: Listing) -> "_ByText":
        text = super().__new__(cls, listing.text)
        text.listing = listing
        return text
