"""Buffers of points' attributes. They share the textures' pool, so one is reused as soon as nothing refers to it.

Shaders write a buffer as storage, and read it as a buffer texture: Mesa's software renderer reads those twenty times
faster, and every driver has more texture units than storage bindings.
"""

import ctypes
from dataclasses import dataclass
from typing import Any

import moderngl
import numpy as np

from ..errors import LimitError
from .programs import Program
from .terms import Element
from .textures import Pool

_TEXTURE0, _TEXTURE_BUFFER = 0x84C0, 0x8C2A
_TEXEL_FORMATS = {1: 0x8236, 2: 0x823C, 4: 0x8D70}  # R32UI, RG32UI and RGBA32UI.


@dataclass(slots=True, eq=False)
class _Storage:
    buffer: moderngl.Buffer
    nbytes: int
    last_used: int = 0


class GpuBuffer:
    """It is written by whoever asked for it, and then only read."""

    def __init__(self, pool: Pool, element: Element, count: int) -> None:
        self.element, self.count, self._pool = element, count, pool
        needed = max(count, 1) * (element.length or 1) * element.stride * 4
        step = 1 << max(needed.bit_length() - 5, 8)  # Sizes are rounded up, so that a changing count reuses buffers.
        self.nbytes = -(-needed // step) * step
        if spare := pool.spare.get(("buffer", self.nbytes)):
            self._storage = spare.pop()
        else:
            pool.require(self.nbytes)
            self._storage = pool.own(_Storage(pool.context.buffer(reserve=self.nbytes), self.nbytes))
        self.gl = self._storage.buffer

    def __del__(self) -> None:
        if storage := getattr(self, "_storage", None):
            storage.last_used = self._pool.frame
            self._pool.spare["buffer", self.nbytes].append(storage)

    def clear(self) -> None:
        self.gl.clear()

    def bind_for_writing(self, block: Any, binding: int) -> None:
        block.binding = binding
        self.gl.bind_to_storage_buffer(binding)

    def download(self, first: int = 0, most: int | None = None) -> np.ndarray:
        """A row a point."""
        element, count = self.element, len(range(self.count)[first:][:most])
        stored = np.empty((count, element.length or 1, element.stride), element.dtype)
        if count:
            self.gl.read_into(stored, size=stored.nbytes, offset=first * stored[0].nbytes)
        shape = [element.length] * bool(element.length) + [element.width] * (element.width > 1)
        return np.ascontiguousarray(stored[..., : element.width]).reshape(count, *shape)


class Buffers:
    """One device's way to make buffers and to let shaders read them."""

    def __init__(self, device: Any) -> None:
        device.require_compute()
        self._pool: Pool = device.pool
        self._most_texels = device.info["GL_MAX_TEXTURE_BUFFER_SIZE"]
        word = ctypes.c_uint
        self._generate = device.function("glGenTextures", word, ctypes.c_void_p)
        self._activate = device.function("glActiveTexture", word)
        self._bind = device.function("glBindTexture", word, word)
        self._attach = device.function("glTexBuffer", word, word, word)
        self._set_unit = device.function("glProgramUniform1i", word, word, word)  # moderngl cannot, for these samplers.
        self._views: dict[int, ctypes.c_uint] = {}

    def take(self, element: Element, count: int) -> GpuBuffer:
        """A buffer with anything in it."""
        if (values := count * (element.length or 1)) > self._most_texels:
            raise LimitError(f"{values:,} values are past the driver's limit of {self._most_texels:,} in one attribute")
        return GpuBuffer(self._pool, element, count)

    def upload(self, element: Element, rows: np.ndarray) -> GpuBuffer:
        buffer = self.take(element, len(rows))
        stored = np.zeros((len(rows), element.length or 1, element.stride), element.dtype)
        if len(rows):
            stored[..., : element.width] = rows.reshape(len(rows), element.length or 1, element.width)
            buffer.gl.write(stored)
        return buffer

    def bind(self, buffer: GpuBuffer, program: Program, sampler: Any, unit: int) -> None:
        """Let a program's `usamplerBuffer` read a buffer's bits, through a texture unit."""
        self._set_unit(program.gl.glo, sampler.location, unit)
        if unit not in self._views:
            self._views[unit] = ctypes.c_uint()
            self._generate(1, ctypes.byref(self._views[unit]))
        self._activate(_TEXTURE0 + unit)
        self._bind(_TEXTURE_BUFFER, self._views[unit])
        self._attach(_TEXTURE_BUFFER, _TEXEL_FORMATS[buffer.element.stride], buffer.gl.glo)
