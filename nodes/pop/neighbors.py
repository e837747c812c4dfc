"""Exact nearest neighbours on the GPU, and flocking, which is built on them.

Points are counted into a hashed grid. That alone is quadratic in a clump, so each crowded bucket is also put in Z
order, and a tree of boxes over the sorted points lets a search skip most of a crowd.
"""

from collections.abc import Mapping
from typing import Any

from nodegraph.api import Buffer, Build, Expr, GraphError, Param, Points, fn, geometry, operator

from .declare import POINTS_IN, POINTS_OUT, around, glsl_operator, incoming

_SORT_ROUNDS = 7  # Each sorts 16 times as many points as the last: enough for the most that a POP can hold.
_BOX_LEVELS = 13
_TEAM = 1024  # The threads that redo a search which the driver cut short: the most that every driver allows.


def _search_params(radius: float, most: int) -> list[Param]:
    return [
        Param("radius", "float", radius, "How far a neighbour may be.", min=0, range=(0, 0.5)),
        Param("max_neighbors", "int", most, "Only so many of the nearest count.", min=1, max=64, range=(1, 32)),
    ]


def _grid(routine: geometry.Routine, points: Points) -> tuple[dict[str, Buffer], dict[str, Any]]:
    """Sort points into the grid. Gives the buffers and the uniforms that `nearest.glsl` reads."""
    node, count = routine.node, points.count
    radius = node.formula(fn.clamp(fn.either(node.param("radius"), 1e-4), 1e-15, 1e19))
    quanta = node.formula(2 ** (5 - fn.floor(fn.log2(radius))))
    buckets = node.formula(2 ** fn.ceil(fn.log2(fn.max(2 * count, 1024))))
    leaves = node.formula(2 ** fn.ceil(fn.log2(fn.max(count / 8, 1))))
    cells = {"quanta": quanta, "reach": node.formula(fn.floor(radius * quanta + 1.02)), "buckets": buckets}

    counts, gates = routine.buffer("uint", buckets + 2, cleared=True), routine.buffer("uvec4", 8, cleared=True)
    places, ordered, spare = (routine.buffer(type, count) for type in ("uvec2", "uvec4", "uvec4"))
    given = {"P": points["P"], "Alive": points.attributes.get("Alive")}
    routine.run("parts/pop/count_cells.glsl", count, given, {"counts": counts, "places": places, "gates": gates}, cells)
    starts = routine.prefix_sums(counts, node.formula(buckets + 1))
    routine.run("parts/pop/fill_cells.glsl", count, {**given, "places": places, "starts": starts}, {"sorted": ordered})

    for step in range(2 * _SORT_ROUNDS):
        before, after = (spare, ordered) if step % 2 else (ordered, spare)
        settled = max(16 ** (step // 2), 16)
        routine.run(
            "parts/pop/sort_cells.glsl",
            count * (count > settled),
            {"before": before, "starts": starts},
            {"after": after},
            cells | {"run": 4**step, "settled": settled},
            gate=(gates, step // 2),
        )

    boxes, below = routine.buffer("uvec4", 4 * leaves), count
    for level in range(_BOX_LEVELS):
        held = 8 * 4**level
        boxed = fn.ceil(count / held)
        routine.run(
            "parts/pop/bound_cells.glsl",
            boxed * (2 * count >= held) if level else boxed,
            {"sorted": ordered, "lower": boxes},
            {"boxes": boxes},
            {"level": level, "leaves": leaves, "below": below},
        )
        below = boxed

    return {"sorted": ordered, "starts": starts, "boxes": boxes}, cells | {"leaves": leaves}


def _search(
    routine: geometry.Routine,
    unit: geometry.Unit | str,
    count: Expr,
    reads: Mapping[str, Buffer | None],
    writes: Mapping[str, Buffer],
    given: Mapping[str, Any],
) -> None:
    """Run a kernel that includes `search.glsl`, and again for any points that it leaves unfinished."""
    most = routine.node.constant("max_neighbors")
    from_last = " ".join(f"step(value, {k});" for k in reversed(range(most)))
    unfinished = routine.buffer("uint", count + 4, cleared=True)
    for team, gate in ((0, None), (_TEAM, (unfinished, 0))):
        head = geometry.Code([f"const int K = {most}, TEAM = {team};", f"#define FROM_LAST(step, value) {from_last}"])
        routine.run(unit, count, reads, {**writes, "unfinished": unfinished}, given, head=head, gate=gate, team=team)


@operator(
    "pop.neighbor",
    inputs=POINTS_IN,
    outputs=POINTS_OUT,
    params=[
        *_search_params(0.1, 16),
        Param("include_self", "bool", False, "Count each point among its own neighbours."),
        Param("average", "text", "", "Attributes to average over the neighbours, in place of listing them."),
    ],
)
def neighbor(node: Build) -> Points:
    """Finds each point's nearest neighbours, exactly. NumNebrs counts them, and Nebr lists them nearest first, ties by
    index, padded with 4294967295. Averaging P gives NebrP, and so on; a point with no neighbours gets its own value."""
    points, routine = incoming(node), geometry.Routine(node)
    made, reads, lines = {"NumNebrs": routine.buffer("uint", points.count)}, {}, []
    for name in dict.fromkeys(node.constant("average").replace(",", " ").split()):
        if (element := points[name].element).length:
            raise GraphError(f"'{name}' is an array, which has no average")
        type, value = "float" if element.width == 1 else f"vec{element.width}", f"value_{name}"
        reads[value], made[f"Nebr{name}"] = points[name], routine.buffer(type, points.count)
        lines.append(f"""{{
            {type} sum = {type}(0.0);
            for (int k = 0; k < K; k++) if (k < count) sum += {type}({value}(int(found[k])));
            Nebr{name}[own] = count > 0u ? sum / float(count) : {type}({value}(own));
        }}""")
    if not lines:
        made["Nebr"] = routine.buffer("uint", points.count, node.constant("max_neighbors"))
        lines = ["for (int k = 0; k < K; k++) Nebr[own * K + k] = found[k];"]
    unit = around("parts/pop/neighbor.glsl", "void record(int own, uint found[K], uint count) {", *lines, "}")
    grid, given = _grid(routine, points)
    _search(routine, unit, points.count, grid | reads, made, given)
    routine.finish(*made.values())
    return points.having(made)


@glsl_operator("pop.flock", "parts/pop/flock.glsl", params=_search_params(0.15, 12))
def flock(node: Build) -> Points:
    points, routine = incoming(node), geometry.Routine(node)
    (grid, given), count, found = _grid(routine, points), points.count, points.attributes.get
    ordered = {"homes": routine.buffer("int", count), "velocities": routine.buffer("vec3", count)}
    routine.run("parts/pop/flock_order.glsl", count, {"sorted": grid["sorted"], "PartVel": found("PartVel")}, ordered)
    reads, forces = {**grid, **ordered, "PartForce": found("PartForce")}, routine.buffer("vec3", count)
    given["include_self"] = 0
    _search(routine, "parts/pop/flock.glsl", count, reads, {"forces": forces}, given)
    routine.finish(forces)
    return points.having({"PartForce": forces})
