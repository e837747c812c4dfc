"""Deciding which draws are inlined into their readers, and which are kept as textures."""

import zlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from ..lang.shader import Input, Shader
from .flatten import Key
from .stages import Draw, Link, Read, Slot, Stage, underlying

MOST_MEMBERS = 32  # Compile time grows faster than a shader's length, so a pass holds no more nodes than this.
MOST_SAMPLERS = 14  # Of the 16 that every driver has.
_PIXEL_WORDS = frozenset(("gl_FragCoord", "vUV", "iUV", "dFdx", "fwidth"))


@dataclass
class _Load:
    """What a draw brings into a pass, with all that is inlined into it."""

    members: int
    samplers: int
    is_pinned: bool  # It knows its pixel or its neighbours, so it can run only on the pass's own grid.


def is_pinned(shader: Shader) -> bool:
    return shader.kind == "main" or not _PIXEL_WORDS.isdisjoint(shader.words)


def can_inline(stage: Stage) -> bool:
    """Whether it is a function of position at all. A picture that is read back is drawn upside down, hence `dFdy`."""
    if not isinstance(stage, Draw) or stage.shader.kind == "compute" or len(stage.outputs) > 1:
        return False
    return stage.images[0].depth.startswith("rgba") and {"discard", "dFdy"}.isdisjoint(stage.shader.words)


def same_size(a: Draw, b: Draw) -> bool:
    return all(underlying(x) == underlying(y) for x, y in zip(a.size, b.size, strict=True))


def fuse(order: list[Stage], slots: list[Slot], enabled: bool, apart: Collection[Key]) -> None:
    """Set `inlined` and `is_kept`. Only stages that an `out` reaches have a say about others that it reaches."""
    readers: Counter[Stage] = Counter()
    for reader in order:
        readers.update(read.stage for read in reader.reads() if read.stage.is_reached == reader.is_reached)
    written = {slot.writer.stage for slot in slots if slot.writer}
    loads: dict[Stage, _Load] = {}
    inlined: set[Stage] = set()
    for stage in order:
        if isinstance(stage, Link) and (last := stage.previous) and enabled and last not in written:
            is_alone = readers[last] == sum(read.stage is last for read in stage.reads())
            is_apart = stage.owner.key in apart or last.owner.key in apart
            stage.is_fused = is_alone and not is_apart and _is_alike(last, stage)
        if not isinstance(stage, Draw):
            continue
        load = loads[stage] = _Load(1, len(stage.inputs) + len(stage.tables), is_pinned(stage.shader))
        for index, (port, read) in enumerate(zip(stage.shader.inputs(len(stage.inputs)), stage.inputs, strict=True)):
            source = read.image and read.image.stage
            if not enabled or not isinstance(source, Draw) or readers[source] != 1 or source in written:
                continue
            if stage.owner.key in apart or source.owner.key in apart or not _is_worth(source, stage):
                continue
            extra = loads[source]
            if _is_faithful(source, extra, port, read) and _has_room(source, extra, stage, load):
                stage.inlined |= {index}
                inlined.add(source)
                load.members += extra.members
                load.samplers += extra.samplers - 1
                load.is_pinned |= extra.is_pinned
    for stage in order:
        is_wanted = stage in written or (stage.is_reached and readers[stage] > 0 and stage not in inlined)
        stage.is_kept = is_wanted or not enabled or not can_inline(stage) or stage.owner.key in apart


def _is_worth(source: Draw, reader: Draw) -> bool:
    """Work is not moved to where it would be done more often, or on more pixels."""
    return _is_alike(source, reader) and can_inline(source) and same_size(source, reader)


def _is_alike(source: Stage, reader: Stage) -> bool:
    return (source.pace, source.loop, source.is_reached) == (reader.pace, reader.loop, reader.is_reached)


def _is_faithful(source: Draw, load: _Load, port: Input, read: Read) -> bool:
    if not port.once:
        return False
    if port.in_place:
        return True
    # Calling it elsewhere skips a resample. `repeat` blends across its seam, which one call cannot.
    is_smooth = read.filter == "linear" and read.extend != "repeat" and source.images[0].format != "rgba8"
    return is_smooth and source.loop is None and not load.is_pinned


def _has_room(source: Draw, extra: _Load, reader: Draw, load: _Load) -> bool:
    # A long chain is cut where its shaders' own text says, so that an edit near its start moves few later cuts.
    is_seam = (
        extra.members >= MOST_MEMBERS * 3 // 4
        and zlib.crc32((source.shader.body.text + reader.shader.body.text).encode()) % 4 == 0
    )
    return (
        not is_seam and load.members + extra.members <= MOST_MEMBERS and load.samplers + extra.samplers <= MOST_SAMPLERS
    )
