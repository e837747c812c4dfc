"""Which nodes cook every frame, what each costs, and whether a costly source need cook at all."""

from collections.abc import Iterator

import numpy as np

from ...cook.engine import Engine
from ...cook.stages import ANIMATED, Draw
from ...graph.graph import Graph
from ..events import NOTE, WARNING, Finding
from .measures import luminance, warp_share
from .subject import STARE, Subject

_HEAVY, _SHARE = 4, 0.25  # A heavy source costs so many passes that work nothing out, and this much of the frame.
_PLAIN = "uniform float time;\nvec4 source(vec2 uv) { return vec4(uv, fract(time), 1.0); }"


def cost(subject: Subject) -> Iterator[Finding]:
    size = subject.size(STARE)
    if not subject.animated:
        yield Finding("cost", NOTE, "no node cooks every frame", numbers={})
        return
    subject.graph.configure(warmup=0)  # Each take sets it again.
    with subject.fresh_engine(size, fuse=False, profile=True) as engine:
        costs = _frame_costs(engine)
        listed = ", ".join(f"{path} {ms:.2f}" for path, ms in costs.items())
        text = f"cooked every frame, in ms at {size[0]}x{size[1]}, each alone: {listed}"
        yield Finding("cost", NOTE, text if costs else "only numbers change every frame", numbers=costs)
        moving = [stage for stage in engine.session.plan.order if stage.pace == ANIMATED and stage.owner.path in costs]
        readers = {stage.owner.path for stage in moving if any(read.stage.pace == ANIMATED for read in stage.reads())}
        pictures = (stage.owner.path for stage in moving if isinstance(stage, Draw) and stage.loop is None)
        sources = [path for path in dict.fromkeys(pictures) if path not in readers and _is_source(engine, path)]
        least = _HEAVY * _plain_cost(subject, size) if sources else 0
        for path in sources:
            if costs[path] > max(least, _SHARE * sum(costs.values())):
                yield _advice(engine, path, costs[path] / sum(costs.values()))


def _is_source(engine: Engine, path: str) -> bool:
    instance = next(each for each in engine.session.plan.instances if each.path == path)
    return not any(instance.sources()) and engine.family(path) == "top"


def _advice(engine: Engine, path: str, share: float) -> Finding:
    greys = [luminance(np.nan_to_num(engine.render(frame, node=path))) for frame in (7, 8)]
    start = f"'{path}' is a heavy source ({share:.0%} of the cost) that cooks every frame"
    if warp_share(*greys) > 0.9:
        advice = "yet it only slides, turns or zooms: hold it still and move it with a transform"
        return Finding("heavy_source", WARNING, f"{start}, {advice}", path)
    return Finding("heavy_source", NOTE, f"{start}; if its shapes need not evolve, hold it still under a warp", path)


def _frame_costs(engine: Engine) -> dict[str, float]:
    """The least of a few frames, after those that compile; dearest first."""
    totals = []
    for frame in range(4):
        engine.render(frame)
        totals.append({path: node["ms"] for path, node in engine.stats()["nodes"].items()})
    costs = {path: float(np.diff([total[path] for total in totals[1:]]).min()) for path in totals[0]}
    return {path: round(ms, 3) for path, ms in sorted(costs.items(), key=lambda item: -item[1]) if ms > 0}


def _plain_cost(subject: Subject, size: tuple[int, int]) -> float:
    graph = Graph(size=size)
    graph.add("out", graph.add("glsl", code=_PLAIN))
    with Engine(graph, fuse=False, profile=True, device=subject.device) as engine:
        return sum(_frame_costs(engine).values())
