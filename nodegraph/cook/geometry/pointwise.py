"""Lowering GLSL over points: steps that fuse, and routines of several kernels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import limits
from ...errors import GraphError, ShaderError
from ...lang.expr import Const, Expr, apply, as_expr, fn
from ...lang.glsl import Listing
from ...lang.unit import Unit, read_unit
from . import tasks  # noqa: F401  (It adds its rows to the table of tasks.)
from .code import Buffer, Code, supplied
from .points import STANDARD, Points, default, empty, no_shapes
from .stages import Compute, Kernel, PointStep

if TYPE_CHECKING:
    from ..build import Build

_MOST_STEPS, _MOST_CARRIED = 24, 12  # In one fused run.
_TYPES = ("float", "int", "uint", *(f"{kind}vec{width}" for kind in ("", "i", "u") for width in (2, 3, 4)))
_FAN = 32  # How many numbers one thread of a prefix sum adds.


def counted(node: "Build", count: Any) -> Expr:
    """A number of points, refused if it is past the limit."""
    return node.formula(apply(".within", limits.POINTS, fn.max(fn.floor(count), 0)))


def no_points(node: "Build") -> Points:
    return Points(Const(0.0), {"P": empty(node, "vec3")})


def declared(unit: Unit, points: Points) -> dict[str, tuple[str, str]]:
    """The type and first value of each attribute that a unit declares."""
    found, initial = {}, dict(unit.initial)
    for variable in (*unit.varyings, *unit.outputs):
        name, type = variable.name, variable.type
        if type not in _TYPES or variable.index is not None:
            raise ShaderError(f"attribute '{name}' must be a float, an int, a uint or a vector of those")
        known = str(points[name].element) if name in points else STANDARD.get(name, (type,))[0]
        if known != type:
            raise ShaderError(f"attribute '{name}' is a {known}, not a {type}")
        found[name] = type, initial.get(name, default(name, type))
    return found


def each_point(
    node: "Build",
    points: Points,
    unit: Unit | str,
    given: Mapping[str, Any] | None = None,
    *,
    head: Code | None = None,
    body: Listing | None = None,
    written: Sequence[str] | None = None,
) -> Points:
    """Run `void point()` for each point, with its attributes as variables.

    `out float Heat;` makes a new attribute, and `in vec3 N;` lets one be missing. Standard attributes need no
    declaration. `head` holds anything else that the text uses, such as readers of other buffers.
    """
    source = supplied(node, unit, given)
    unit = source.unit
    known = {name: (type, default(name, type)) for name, (type, _) in STANDARD.items()}
    known |= (own := declared(unit, points))
    used = [name for name in points.attributes if unit.mentions(name)]
    used += [name for name in known if name in own or (unit.mentions(name) and not unit.declarations_of(name))]
    if written is None:
        absent = {variable.name for variable in unit.varyings if variable.name not in points}
        written = [name for name in used if unit.assignments(name) and name not in absent]
        written += [variable.name for variable in unit.outputs]
    written = written or ["P"]  # Code that writes nothing may hold a mistake, which only compiling it will show.
    used = list(dict.fromkeys([*used, *written]))
    for name in used:
        if name not in points and name not in own and name not in written:
            raise GraphError(points.lacks(name))
        if name in points and points[name].element.length:
            raise GraphError(f"'{name}' is an array: read it in void main(), as TDIn_{name}(0, TDIndex(), k)")

    previous = points.step if head is None else None
    if previous and (previous.depth >= _MOST_STEPS or len({*previous.names, *written}) > _MOST_CARRIED):
        previous = None
    carried = previous.names if previous else ()
    before = {name: points[name] for name in (*used, *carried) if name in points}
    created = {name: known[name] for name in used if name not in points}
    outputs = {name: points[name].like() if name in points else Buffer(known[name][0]) for name in (*carried, *written)}
    stage = PointStep(
        source, points.count, before, created, frozenset(written), list(outputs), head or Code(), body, points.names
    )
    stage.previous, stage.depth = previous, previous.depth + 1 if previous else 1
    node.add(stage, *outputs.values())
    return replace(points, attributes={**points.attributes, **outputs}).having({n: outputs[n] for n in written}, stage)


def alike(node: "Build", clouds: Sequence[Points]) -> list[Points]:
    """Several sets of points, each given the attributes and shapes that any other has. Only arrays may be lost."""
    types = common_attributes(clouds)
    kinds = dict.fromkeys(kind for points in clouds for kind in points.shapes)
    result = []
    for points in clouds:
        if missing := [f"out {type} {name};" for name, type in types.items() if name not in points]:
            points = each_point(node, points, read_unit("\n".join([*missing, "void point() {}"])))
        kept = {
            name: buffer
            for name, buffer in points.attributes.items()
            if name in types or all(name in other and other[name].element == buffer.element for other in clouds)
        }
        result.append(Points(points.count, kept, {k: points.shapes.get(k) or no_shapes(node, k) for k in kinds}))
    return result


def common_attributes(clouds: Sequence[Points]) -> dict[str, str]:
    """The type of each attribute, arrays aside, that any of these has."""
    types: dict[str, str] = {}
    for points in clouds:
        for name, buffer in points.attributes.items():
            if not buffer.element.length and types.setdefault(name, buffer.element.type) != buffer.element.type:
                raise GraphError(f"'{name}' is a {types[name]} on one input and a {buffer.element} on another")
    return types


def made_finite(node: "Build", points: Points, previous: Points) -> Points:
    """Points fit to enter state: in each attribute that a loop has changed, what is not finite becomes 0."""
    changed = [
        name
        for name, buffer in previous.attributes.items()
        if points[name] is not buffer and buffer.element.dtype is np.float32 and not buffer.element.length
    ]
    lines = "".join(f"{name} = cleaned({name});" for name in changed)
    text = f'#include "parts/pop/cleaned.glsl"\nvoid point() {{ {lines} }}'
    return each_point(node, replace(points, forced=None), read_unit(text)) if changed else points


class Routine:
    """Kernels that run in turn as one stage. A kernel is `void main()`, run once for each `PointIndex`."""

    def __init__(self, node: "Build") -> None:
        self.node, self.stage = node, Compute()

    def buffer(self, type: str, count: Any, length: int = 0, *, cleared: bool = False) -> Buffer:
        buffer = Buffer(type, length)
        self.stage.counts[buffer] = as_expr(count)
        self.stage.cleared += [buffer] * cleared
        return buffer

    def run(
        self,
        unit: Unit | str,
        threads: Any,
        reads: Mapping[str, Buffer | None],
        writes: Mapping[str, Buffer],
        given: Mapping[str, Any] | None = None,
        *,
        head: Code | None = None,
        gate: tuple[Buffer, int] | None = None,
        team: int = 0,
    ) -> None:
        """Each of `reads` is a function of an index, and each of `writes` an array.

        A standard attribute that is None reads as its default. A kernel with a `gate` may have a `team`: a work group
        of so many threads for each `PointIndex`.
        """
        code = Code.compute(threads, team)
        if head:
            code.include(head)
        for name, buffer in reads.items():
            read(code, name, buffer)
        for name, buffer in writes.items():
            code.writer(name, buffer)
        self.stage.kernels.append(Kernel(code.main(code.unit(supplied(self.node, unit, given))), gate))

    def prefix_sums(self, counts: Buffer, size: Expr) -> Buffer:
        """For each of `size + 1` places, the sum of the counts before it."""
        levels, sizes = [counts], [size]
        for _ in range(3):
            sizes.append(self.node.formula(sizes[-1] // _FAN))
            levels.append(self.buffer("uint", sizes[-1]))
            self.run("parts/pop/sum_blocks.glsl", sizes[-1], {"counts": levels[-2]}, {"sums": levels[-1]})
        starts = self.buffer("uint", size + 1)
        reads = dict(zip(("counts", "blocks", "groups", "regions"), levels, strict=True))
        self.run("parts/pop/sum_before.glsl", fn.floor(size / _FAN) + 1, reads, {"starts": starts}, {"size": size})
        return starts

    def finish(self, *outputs: Buffer) -> None:
        """Add the stage to the plan, keeping these of its buffers."""
        self.node.add(self.stage, *outputs)


def read(code: Code, name: str, buffer: Buffer | None, attribute: str = "") -> None:
    """Declare a reader; with no buffer, of a standard attribute's default."""
    if buffer:
        code.reader(name, buffer)
    else:
        type = STANDARD[attribute or name][0]
        code.add(f"{type} {name}(int i) {{ return {default(attribute or name, type)}; }}")
