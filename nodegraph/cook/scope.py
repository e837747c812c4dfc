"""What the nodes of one component share: its clock, size, seed and warmup."""

from functools import cached_property
from typing import TYPE_CHECKING

from ..lang.expr import Expr, as_expr, fn
from .stages import Size, Variable

if TYPE_CHECKING:
    from .build import Build


class Scope:
    def __init__(self, node: "Build") -> None:
        assert node.instance.body
        self.node = node  # The component's own.
        self.outer = node.scope if node.instance.parent else None
        self.root: Scope = self.outer.root if self.outer else self
        self.warmup: int = max(node.instance.body.setting("warmup"), self.outer.warmup if self.outer else 0)

    def feed(self, name: str) -> Variable:
        return self.node.lowering.feed(name)

    @cached_property
    def seed(self) -> Expr:
        return self.node.lowering.setting(self.node.instance, "seed")[0]

    @cached_property
    def fps(self) -> Expr:
        return self.outer.fps if self.outer else self.node.lowering.setting(self.node.instance, "fps")[0]

    @cached_property
    def size(self) -> Size:
        if self.outer:
            return self.node.sized(self.outer.size)
        width, height = self.node.lowering.setting(self.node.instance, "size")
        return width, height

    @cached_property
    def _speed(self) -> Expr | None:
        is_own = self.outer is not None and "speed" not in self.node.instance.exposed
        return self.node.param("speed") if is_own else None

    @cached_property
    def dt(self) -> Expr:
        dt = self.outer.dt if self.outer else 1 / self.fps
        return dt if self._speed is None else self.node.formula(dt * self._speed)

    @cached_property
    def time(self) -> Expr:
        if not self.outer:
            return self.feed("time")
        node = self.node
        speed = as_expr(1) if self._speed is None else self._speed
        restart = as_expr(0) if "restart" in node.instance.exposed else node.param("restart")
        return node.clock(speed, restart, self.outer.time)

    @cached_property
    def frame(self) -> Expr:
        if not self.outer:
            return self.feed("frame")
        return self.node.formula(fn.floor(self.outer.frame + (self.time - self.outer.time) * self.fps + 1e-6))
