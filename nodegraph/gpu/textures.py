"""Textures, and the pool that they return to as soon as nothing refers to them."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from typing import Any

import moderngl
import numpy as np

from .. import limits
from ..errors import LimitError
from ..media.arrays import as_rgba, white

Size = tuple[int, int]
_DEPTHS = {"8": ("f1", np.uint8), "16": ("nu2", np.uint16), "16f": ("f2", np.float16), "32f": ("f4", np.float32)}
_IDLE_FRAMES = 8  # After which a spare texture is given back to the driver.


@cache
def layout(format: str) -> tuple[int, str, Any]:
    """A format's channel count, its name in moderngl, and its type in NumPy."""
    depth = format.lstrip("rgba")
    return len(format) - len(depth), *_DEPTHS[depth]


@dataclass(slots=True, eq=False)
class _Storage:
    texture: moderngl.Texture
    framebuffer: moderngl.Framebuffer
    nbytes: int
    last_used: int = 0


class Texture:
    """One picture on the GPU, bottom row first. It is written once, by whoever asked for it, and then only read."""

    __slots__ = ("_pool", "_storage", "format", "gl", "has_mipmaps", "size")

    def __init__(self, pool: "Pool", storage: _Storage, size: Size, format: str) -> None:
        self._pool, self._storage = pool, storage
        self.gl, self.size, self.format = storage.texture, size, format
        self.has_mipmaps = False

    def __del__(self) -> None:
        self._storage.last_used = self._pool.frame
        self._pool.spare[self.size, self.format].append(self._storage)  # No GL call: this may be any thread.

    @property
    def framebuffer(self) -> moderngl.Framebuffer:
        return self._storage.framebuffer

    @property
    def nbytes(self) -> int:
        return self._storage.nbytes

    def read(self, out: Any = None) -> np.ndarray:
        """Its rows in the order stored, at its own depth: converting in the driver is many times slower."""
        channels, dtype, numpy_type = layout(self.format)
        pixels = np.empty((self.size[1], self.size[0], channels), numpy_type) if out is None else out
        self.framebuffer.read_into(pixels, components=channels, dtype=dtype)
        return pixels

    def download(self) -> np.ndarray:
        """As a shader reads it: float32 RGBA, top row first."""
        stored = self.read()[::-1]
        pixels = np.zeros((*stored.shape[:2], 4), np.float32)
        pixels[..., 3] = 1
        pixels[..., : 3 if stored.shape[2] == 1 else stored.shape[2]] = stored
        if stored.dtype.kind == "u":
            pixels[..., : max(3, stored.shape[2])] /= white(stored.dtype)
        return pixels


class Pool:
    def __init__(self, context: moderngl.Context) -> None:
        self.context = context
        self.spare: defaultdict[Hashable, list[Any]] = defaultdict(list)
        self._owned: set[_Storage] = set()  # So that collecting a cycle that holds a texture does not free it.
        self.frame = 0
        self.nbytes = 0  # Of all its textures, spare or not.
        self.largest = min(limits.IMAGE_SIDE.most, context.info["GL_MAX_TEXTURE_SIZE"])

    def take(self, size: Size, format: str) -> Texture:
        """A texture with anything in it."""
        spare = self.spare[size, format]
        return Texture(self, spare.pop() if spare else self._allocate(size, format), size, format)

    def upload(self, pixels: np.ndarray, format: str) -> Texture:
        """An array as a texture: top row first; grey, grey and alpha, RGB or RGBA; integers at their full range."""
        channels, _, numpy_type = layout(format)
        texture = self.take((pixels.shape[1], pixels.shape[0]), format)
        pixels = pixels[::-1].reshape(*pixels.shape[:2], -1)
        if pixels.dtype != numpy_type:
            pixels = pixels.astype(np.float32) / white(pixels.dtype)
            if (full := white(numpy_type)) > 1:
                pixels = np.rint(np.clip(np.nan_to_num(pixels), 0, 1) * full)
        if channels == 4:
            pixels = as_rgba(pixels.astype(numpy_type, copy=False))
        texture.gl.write(np.ascontiguousarray(pixels[..., :channels], numpy_type))
        return texture

    def own(self, storage: Any) -> Any:
        """Count and keep GPU memory of any kind. It has `nbytes` and `last_used`, and goes in `spare` when idle."""
        self.nbytes += storage.nbytes
        self._owned.add(storage)
        return storage

    def tidy(self, idle: int = _IDLE_FRAMES) -> None:
        """Note that a frame has passed, and free what has not been wanted for a while."""
        self.frame += 1
        for key, spare in list(self.spare.items()):
            while spare and spare[0].last_used < self.frame - idle:
                self.nbytes -= spare[0].nbytes
                self._owned.remove(spare.pop(0))
            if not spare:
                del self.spare[key]
        self.context.gc()

    def require(self, nbytes: int) -> None:
        """Refuse at once what would otherwise end with the system killing the process."""
        if nbytes < 32 << 20 and self.nbytes < 256 << 20:
            return
        import psutil

        memory = psutil.virtual_memory()
        if nbytes > memory.available * 0.8 or self.nbytes + nbytes > memory.total * 0.8:
            self.tidy(idle=0)
            if nbytes > psutil.virtual_memory().available * 0.8 or self.nbytes + nbytes > memory.total * 0.8:
                needed, free = (self.nbytes + nbytes) / 2**30, (memory.available + self.nbytes) / 2**30
                raise LimitError(
                    f"it needs {needed:.1f} GiB, past the limit of the memory that there is ({free:.1f} GiB)"
                )

    def _allocate(self, size: Size, format: str) -> _Storage:
        limits.Limit(self.largest, limits.IMAGE_SIDE.what).check(max(size))
        nbytes = bytes_of(size, format)
        self.require(nbytes)
        channels, dtype, _ = layout(format)
        _ = self.context.error  # Reading it clears it.
        try:
            texture = self.context.texture(size, channels, dtype=dtype)
            framebuffer = self.context.framebuffer([texture])
            refused = self.context.error == "GL_OUT_OF_MEMORY"
        except moderngl.Error:
            refused = True
        if refused:
            raise LimitError(f"a {size[0]}x{size[1]} {format} image is past the driver's limit of memory")
        if channels == 1:
            texture.swizzle = "RRR1"
        return self.own(_Storage(texture, framebuffer, nbytes))


def bytes_of(size: Size, format: str) -> int:
    channels, _, numpy_type = layout(format)
    return size[0] * size[1] * channels * np.dtype(numpy_type).itemsize
