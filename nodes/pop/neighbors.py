"""Exact nearest neighbours on the GPU, and flocking, which is built on them.

Points are counted into a hashed grid. That alone is quadratic in a clump, so each crowded bucket is also put in Z
order, and a tree of boxes over the sorted points lets a search skip most of a crowd.
"""

from collections.abc import Mapping

from nodegraph.api import Buffer, Build, GraphError, Param, Points, fn, geometry, operator

from .declare import POINTS_IN, POINTS_OUT, around, glsl_operator, incoming

_SORT_ROUNDS = 7  # Each sorts 16 times as many points as the last: enough for the most that a POP can hold.
_BOX_LEVELS = 13


def _search_params(radius: float, most: int) -> list[Param]:
    return [
        Param("radius", "float", radius, "How far a neighbour may be.", min=0, range=(0, 0.5)),
        Param("max_neighbors", "int", most, "Only so many of the nearest count.", min=1, max=64, range=(1, 32)),
    ]


def _search(
    routine: geometry.Routine,
    points: Points,
    unit: geometry.Unit | str,
    reads: Mapping[str, Buffer | None],
    writes: Mapping[str, Buffer],
) -> None:
    """Build the grid, then run a kernel that includes `nearest.glsl`."""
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

    own = cells | {"leaves": leaves} | ({} if "include_self" in node.interface.by_name else {"include_self": 0})
    head = geometry.Code([f"const int K = {node.constant('max_neighbors')};"])
    routine.run(unit, count, {"sorted": ordered, "starts": starts, "boxes": boxes, **reads}, writes, own, head=head)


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
    _search(routine, points, unit, reads, made)
    routine.finish(*made.values())
    return points.having(made)


@glsl_operator("pop.flock", "parts/pop/flock.glsl", params=_search_params(0.15, 12))
def flock(node: Build) -> Points:
    points, routine = incoming(node), geometry.Routine(node)
    forces = routine.buffer("vec3", points.count)
    reads = {name: points.attributes.get(name) for name in ("P", "PartVel", "PartForce")}
    _search(routine, points, "parts/pop/flock.glsl", reads, {"forces": forces})
    routine.finish(forces)
    return points.having({"PartForce": forces})
