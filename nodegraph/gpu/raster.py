"""Drawing triangles into a texture, with depth, blending and antialiasing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import moderngl

from .buffers import GpuBuffer
from .programs import Program
from .terms import Rules
from .textures import Pool, Texture, bytes_of, layout

_OVER = (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA)
_BLENDS = {"over": _OVER, "add": (moderngl.ONE, moderngl.ONE, *_OVER)}  # Light adds up, but coverage stops at 1.


@dataclass(slots=True, eq=False)
class _Attachments:
    """What a drawing needs beside its target. Between drawings it lies among the pool's spares."""

    depth: moderngl.Renderbuffer
    color: moderngl.Renderbuffer | None
    nbytes: int
    last_used: int = 0


class Canvas:
    def __init__(self, context: moderngl.Context, framebuffer: moderngl.Framebuffer) -> None:
        self._context, self._framebuffer = context, framebuffer

    def draw(self, program: Program, rules: Rules, vertices: int, instances: int, indices: GpuBuffer | None) -> None:
        context, framebuffer = self._context, self._framebuffer
        framebuffer.depth_mask = rules.writes_depth
        framebuffer.viewport = tuple(round(s * side) for s, side in zip(rules.area, framebuffer.size * 2, strict=True))  # type: ignore[assignment]
        framebuffer.use()
        context.enable_only(
            moderngl.DEPTH_TEST | moderngl.BLEND * bool(rules.blend) | moderngl.CULL_FACE * (rules.cull != "none")
        )
        context.depth_func = "<=" if rules.tests_depth else "1"
        context.blend_func = _BLENDS.get(rules.blend, _OVER)  # type: ignore[assignment]
        context.cull_face = "front" if rules.cull == "front" else "back"
        triangles = context.vertex_array(program.gl, [], index_buffer=indices.gl if indices else None)
        triangles.render(moderngl.TRIANGLES, vertices=vertices, instances=instances)


@contextmanager
def canvas(pool: Pool, target: Texture, samples: int, background: Sequence[float]) -> Iterator[Canvas]:
    """What is drawn inside this is in `target` afterwards."""
    context = pool.context
    samples = min(samples, context.max_samples)
    key = "canvas", target.size, target.format, samples
    held = pool.spare[key].pop() if pool.spare[key] else _attachments(pool, target, samples)
    framebuffer = context.framebuffer([held.color or target.gl], held.depth)
    try:
        framebuffer.use()
        framebuffer.clear(color=tuple(background))  # type: ignore[arg-type]
        yield Canvas(context, framebuffer)
        if held.color:
            context.copy_framebuffer(target.framebuffer, context.framebuffer([held.color]))
    finally:
        context.enable_only(moderngl.NOTHING)
        target.framebuffer.use()
        held.last_used = pool.frame
        pool.spare[key].append(held)


def _attachments(pool: Pool, target: Texture, samples: int) -> _Attachments:
    nbytes = bytes_of(target.size, "r32f") * max(samples, 1) + target.nbytes * samples
    pool.require(nbytes)
    channels, dtype, _ = layout(target.format)
    color = pool.context.renderbuffer(target.size, channels, samples, dtype) if samples else None
    return pool.own(_Attachments(pool.context.depth_renderbuffer(target.size, samples), color, nbytes))
