"""The stages that make and draw points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...gpu.terms import Rules
from ...lang.expr import Expr
from ...lang.glsl import Listing
from ..stages import Link, Output, Stage
from .code import Buffer, Code, Supplied


@dataclass(frozen=True)
class Kernel:
    code: Code  # Its `PointCount` says how many threads it has.
    gate: tuple[Buffer, int] | None = None  # Where an earlier kernel has written its work groups, or left zeros.


@dataclass(eq=False, repr=False)
class Compute(Stage):
    """Kernels run in turn over some buffers of its own. Those that are not its outputs last only while it runs."""

    kernels: list[Kernel] = field(default_factory=list)
    counts: dict[Buffer, Expr] = field(default_factory=dict)
    cleared: list[Buffer] = field(default_factory=list)  # Those that start as zeros.
    attributes: Sequence[str] = ()  # To name in an error, if its code is the user's.

    def reads(self) -> Sequence[Output]:
        return [read for kernel in self.kernels for read in kernel.code.reads() if read not in self.counts]

    def numbers(self) -> Sequence[Expr]:
        return [*self.counts.values(), *(tree for kernel in self.kernels for tree in kernel.code.numbers())]


@dataclass(eq=False, repr=False)
class PointStep(Link):
    """GLSL run for each point, with its attributes as variables. A run of these is one dispatch.

    It has an output for each attribute that it or a step before it writes, so that only the last of a run must cook.
    """

    source: Supplied
    count: Expr
    before: Mapping[str, Buffer]  # The attributes that it uses or carries, as they come to it.
    created: Mapping[str, tuple[str, str]]  # The type and first value of each that it uses and is not given.
    written: frozenset[str]
    names: Sequence[str]  # Of its outputs.
    head: Code  # What else its text uses. Only the first step of a run has any.
    body: Listing | None = None  # Its unit's, rewritten.
    attributes: Sequence[str] = ()
    depth: int = 1  # How many steps lead up to it.

    def reads(self) -> Sequence[Output]:
        return [*self.before.values(), *self.source.reads(), *self.head.reads()]

    def numbers(self) -> Sequence[Expr]:
        return [self.count, *self.source.numbers(), *self.head.numbers()]


@dataclass(frozen=True)
class Batch:
    """One draw call. Its vertex shader fetches what it needs by `gl_VertexID`."""

    vertex: Code
    pixel: Code
    vertices: Expr  # While this is 0, nothing that it reads is demanded.
    instances: Expr
    rules: Rules
    indices: Buffer | None = None
    author: Stage | None = None  # A stage of the node whose code it runs, and whose fault a refusal is.

    def reads(self) -> list[Output]:
        return [*self.vertex.reads(), *self.pixel.reads(), *([self.indices] if self.indices else [])]

    def numbers(self) -> list[Expr]:
        return [self.vertices, self.instances, *self.vertex.numbers(), *self.pixel.numbers()]


@dataclass(eq=False, repr=False)
class Raster(Stage):
    """Batches of triangles drawn in turn into one image."""

    batches: Sequence[Batch]
    size: Sequence[Expr]
    samples: Expr
    background: Sequence[Expr]

    def reads(self) -> Sequence[Output]:
        return [read for batch in self.batches for read in batch.reads()]

    def numbers(self) -> Sequence[Expr]:
        own = [*self.size, self.samples, *self.background]
        return [*own, *(tree for batch in self.batches for tree in batch.numbers())]
