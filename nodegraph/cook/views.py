"""Side plans: stages added to look at an image. They read the output's plan and never alter it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, cast

from ..lang.expr import fn
from .build import COPY, Build
from .codegen import whole
from .flatten import Instance
from .fusion import can_inline, is_pinned
from .plan import Plan, settle
from .stages import Draw, Image, Read, Stage


class Views:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._made: dict[Hashable, Any] = {}

    def make(self, instance: Instance, key: Hashable, lower: Callable[[Build], Any]) -> Any:
        """Lower something more for a node, once for each key. Its stages do not count as the node's cooking."""
        if (instance, key) not in self._made:
            lowering = self._plan.lowering
            start, node = len(lowering.stages), lowering.build(instance)
            self._made[instance, key] = lower(node)
            lowering.finish()
            for serial, stage in enumerate(lowering.stages[start:]):
                stage.is_view, stage.key = stage.owner is instance, (instance.key, key, serial)
                settle(stage)
                if isinstance(stage, Draw) and stage.inlined:
                    stage.bakes = all(getattr(read.stage, "bakes", False) for read in stage.reads())
        return self._made[instance, key]

    def finished(
        self,
        instance: Instance,
        port: str,
        image: Image,
        format: str,
        shader: str = COPY,
        uniforms: Mapping[str, Any] | None = None,
    ) -> Image:
        """An image drawn top row first for reading back, by a last shader into which it is fused where it can be."""

        def lower(node: Build) -> Image:
            view = node.draw(shader, [Read(image)], uniforms, size=image.size, format=format)
            assert isinstance(view.stage, Draw)
            view.stage.flips, view.stage.cleans = True, not format.endswith("f")
            if can_inline(image.stage) and not image.stage.is_kept:
                view.stage.inlined = frozenset([0])
            return view

        return self.make(instance, ("finished", port, format, shader), lower)

    def video(self, instance: Instance, port: str, image: Image) -> list[Image]:
        """An image as 4:2:0 video, eight pixels a fragment: its even rows of luma, its odd rows, and its chroma."""

        def lower(node: Build) -> list[Image]:
            full = [node.formula(whole(side)) for side in image.size]
            size = fn.ceil(full[0] / 4), fn.ceil(full[1] / 2)
            planes = node.draw_all(
                "parts/nv12.glsl", [Read(image, "nearest")], {"full": full}, size=size, format="rgba8"
            )
            if can_inline(image.stage) and not image.stage.is_kept and _can_share_a_fragment(cast(Draw, image.stage)):
                cast(Draw, planes[0].stage).inlined = frozenset([0])
            return planes

        return self.make(instance, ("video", port), lower)

    def fitted(self, instance: Instance, port: str, image: Image, size: tuple[int, int]) -> Image:
        """An image as large as fits in a size, centred, on transparent black."""

        def lower(node: Build) -> Image:
            scale = fn.min(size[0] / image.size[0], size[1] / image.size[1])
            filled = [fn.max(fn.round(side * scale), 1) for side in image.size]
            return node.draw("parts/fit_view.glsl", [Read(image, "mipmap")], {"filled": filled}, size=size)

        return self.make(instance, ("fitted", port, size), lower)

    def small(self, instance: Instance, port: str, image: Image, side: int) -> Image:
        """An image no larger than `side`. What the output's plan does not keep is drawn at that size, a pass a node."""

        def shrunk(node: Build, full: Image) -> list[Any]:
            scale = fn.min(side / fn.max(fn.max(*full.size), 1), 1)
            return [node.formula(length * scale) for length in full.size]

        def is_redrawn(stage: Stage) -> bool:
            return can_inline(stage) and (not stage.is_kept or not self._plan.fused) and stage.loop is None

        def redrawn_inputs(stage: Draw) -> dict[int, Draw]:
            ports = zip(stage.shader.inputs(len(stage.inputs)), stage.inputs, strict=True)
            found = {
                k: read.image.stage for k, (port, read) in enumerate(ports) if read.image and port.how != "sampler"
            }
            return {k: source for k, source in found.items() if is_redrawn(source) and isinstance(source, Draw)}

        def redraw(stage: Draw, node: Build) -> Image:
            small = {
                k: self._made[source.owner, ("small", source.key, side)] for k, source in redrawn_inputs(stage).items()
            }
            reads = [replace(read, image=small.get(k, read.image)) for k, read in enumerate(stage.inputs)]
            full = stage.images[0]
            copy = replace(stage, inputs=reads, inlined=frozenset())
            return node.add(copy, Image(shrunk(node, full), full.depth)).images[0]

        if not is_redrawn(image.stage):
            return self.make(
                instance,
                ("shrunk", port, side),
                lambda node: node.draw("parts/shrink.glsl", [Read(image)], size=shrunk(node, image)),
            )
        pending = [cast(Draw, image.stage)]
        while pending:
            stage = pending[-1]
            waiting = [s for s in redrawn_inputs(stage).values() if (s.owner, ("small", s.key, side)) not in self._made]
            pending += waiting
            if not waiting:
                small = self.make(stage.owner, ("small", stage.key, side), partial(redraw, pending.pop()))
        return small


def _can_share_a_fragment(stage: Draw) -> bool:
    """Whether a pass gives the same pixels eight at a time. Some drivers cap a fragment's loops, all added up."""
    is_mipmapped = any(read.filter == "mipmap" for read in (*stage.inputs, *stage.tables.values()))
    if is_pinned(stage.shader) or is_mipmapped or not {"for", "while"}.isdisjoint(stage.shader.words):
        return False
    inlined = (cast(Image, stage.inputs[index].image).stage for index in stage.inlined)
    return all(_can_share_a_fragment(cast(Draw, source)) for source in inlined)
