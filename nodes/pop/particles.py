"""Points that live from frame to frame: particles, the forces on them, and their trails."""

from collections.abc import Callable
from typing import Any

from nodegraph.api import Buffer, Build, Const, Expr, GraphError, Param, Points, Port, Slot, fn, geometry, limits

from .declare import around, glsl_operator, incoming
from .sources import sheet_faces, strand_edges

_OWN = ("P", "PartVel", "PartForce", "PartMass", "PartDrag", "PartAge", "PartLifeSpan", "PartId", "Alive")


def _memory(node: Build, name: str, type: str) -> Slot:
    """A slot for a buffer, which starts empty."""
    return node.slot((name, type), geometry.empty(node, type), reset=node.param("reset"))


def _counter(node: Build, name: str, next: Callable[[Expr], Any]) -> Expr:
    """A number that starts at 0. This gives what it was the last frame."""
    slot = node.slot(name, 0, reset=node.param("reset"))
    node.write(slot, next(slot.previous))
    return slot.previous


@glsl_operator(
    "pop.particle",
    "parts/pop/particle.glsl",
    inputs=[Port("points", "pop", "Where particles are born, and what they inherit. Unwired, the origin.")],
    params=[
        Param("target", "node", help="The node whose result comes round for the next frame. Unset, the last force."),
        Param("max_particles", "int", 5000, "While so many live, none is born.", min=0, range=(1, 100_000)),
        Param("reset", "pulse", help="Start again with none."),
        Param("rate", "float", 500, "Births a second.", min=0, range=(0, 10_000), group="Birth"),
        Param("initial", "int", 0, "Extra births on the first frame.", min=0, range=(0, 10_000), group="Birth"),
        Param("burst", "pulse", help="Give birth to many at once.", group="Birth"),
        Param("burst_size", "int", 500, "How many that is.", min=0, range=(0, 10_000), group="Birth"),
        Param("speed", "float", 1, "How fast its time runs.", min=0, range=(0, 4), group="Motion"),
    ],
)
def particle(node: Build) -> Points:
    """Particles that are born at its input's points, move under PartForce, and die. Each step adds force / mass to
    the velocity, moves by the new velocity, and clears the force."""
    source = node.input() or geometry.each_point(
        node, Points(Const(1.0)), geometry.read_unit("out vec3 P; void point() {}")
    )
    count, dt = geometry.counted(node, node.param("max_particles")), node.formula(node.dt * node.param("speed"))
    extra = node.param("initial") * (1 - _counter(node, "started", lambda _: 1))
    asked = node.formula(node.param("rate") * fn.abs(dt) + extra + node.param("burst") * node.param("burst_size"))
    total = _counter(node, "births", lambda total: total + asked)
    first_id = node.formula(fn.floor(total + 1e-6))
    births = fn.min(fn.floor(total + asked + 1e-6) - first_id, limits.POINTS.most)

    inherited = {name: source[name].element.type for name in source.names if not source[name].element.length}
    types = {name: geometry.STANDARD[name][0] for name in _OWN} | inherited
    slots = {name: _memory(node, name, type) for name, type in types.items()}
    old_count = node.slot("count", 0, reset=node.param("reset"))

    routine, head = geometry.Routine(node), geometry.Code()
    vacant, old = routine.buffer("uint", count), {name: slot.previous for name, slot in slots.items()}
    reads = {name: old[name] for name in ("P", "Alive", "PartAge", "PartLifeSpan")}
    given = {"old_count": old_count.previous, "dt": dt}
    routine.run("parts/pop/particle_vacancies.glsl", count, reads, {"vacant": vacant}, given)
    routine.finish(vacancies := routine.prefix_sums(vacant, count))
    head.reader("vacancies", vacancies)
    for name in dict.fromkeys([*types, "N"]):
        geometry.read(head, f"source_{name}", source.attributes.get(name), name)
    lines = []
    for name in types:
        head.reader(f"old_{name}", old[name])
        lines.append(
            f"if (is_born) {name} = source_{name}(source); else if (!is_vacant) {name} = old_{name}(PointIndex);"
        )
    unit = around(
        "parts/pop/particle.glsl",
        *(f"out {type} {name};" for name, type in types.items()),
        "void inherit(bool is_born, bool is_vacant, int source) {",
        *lines,
        "}",
    )
    given = {"births": births, "first_id": first_id, "source_count": source.count, "dt": dt}
    forced: list[Points] = []
    particles = geometry.each_point(node, Points(count, forced=forced), unit, given, head=head)

    def close_loop() -> None:
        target = node.target() if node.constant("target") else forced[-1]
        if not isinstance(target, Points):
            raise GraphError("its target must give points")
        node.write(old_count, target.matching(particles).count)
        for name, slot in slots.items():
            node.write(slot, target[name])

    node.later(close_loop)
    return particles


@glsl_operator("pop.force", "parts/pop/force.glsl")
def force(node: Build) -> Points:
    return geometry.each_point(node, incoming(node), "parts/pop/force.glsl")


@glsl_operator(
    "pop.trail",
    "parts/pop/trail.glsl",
    params=[
        Param("length", "int", 16, "Points along each trail.", min=2, range=(2, 128)),
        Param("every", "int", 2, "Frames between two of those.", min=1, range=(1, 10)),
        Param("reset", "pulse", help="Forget the past."),
    ],
)
def trail(node: Build) -> Points:
    points, samples, every = incoming(node), node.param("length"), node.param("every")
    is_ribbon = node.constant("style") == "ribbons"
    count = geometry.counted(node, points.count * samples * (1 + is_ribbon))
    strands = node.formula(count // (samples * (1 + is_ribbon)))  # Through `count`, which holds the limit.
    phase = _counter(node, "phase", lambda phase: (phase + 1) % every) % every
    # A change of length would put every sample in the wrong place, so the trails start again.
    is_alike = fn.equal(_counter(node, "samples", lambda _: samples), samples)
    old_count = _counter(node, "count", lambda _: strands) * is_alike

    routine = geometry.Routine(node)
    history: dict[str, Buffer] = {
        "places": routine.buffer("vec3", strands * samples),
        "colors": routine.buffer("vec3", strands * samples),
        "identities": routine.buffer("uvec2", strands),
    }
    slots = {name: _memory(node, name, buffer.element.type) for name, buffer in history.items()}
    reads = {name: points.attributes.get(name) for name in ("P", "Color", "PartId", "Alive")}
    reads |= {f"old_{name}": slot.previous for name, slot in slots.items()}
    given = {"samples": samples, "old_count": old_count, "advances": phase < 1}
    routine.run("parts/pop/trail_history.glsl", strands * samples, reads, history, given)
    routine.finish(*history.values())
    head = geometry.Code()
    for name, slot in slots.items():
        node.write(slot, history[name])
    for name in ("places", "colors"):
        head.reader(name, history[name])
    for name in ("Color", "PointScale", "PartId", "Alive"):
        geometry.read(head, f"source_{name}", points.attributes.get(name), name)
    shapes = sheet_faces(node, 2, samples, strands) if is_ribbon else strand_edges(node, samples, strands)
    written = ["P", "Color", "PointScale", "PartId", "Alive", "Tex", *["N"] * is_ribbon]
    given = {"samples": samples, "every": every, "lead": (phase + 1) / every}
    trails = Points(count, {}, shapes)
    return geometry.each_point(node, trails, "parts/pop/trail.glsl", given, head=head, written=written)
