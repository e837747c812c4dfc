"""Jobs that cook a graph small: to see that it works, or for its specimen's thumbnail."""

import io
from pathlib import Path

from ..cook.engine import Engine
from ..errors import Error, FileError, MachineError
from ..graph import storage
from ..graph.graph import Graph
from ..media.formats import FORMATS
from .events import FAULT, Notice, Progress, Tell, Verdict
from .job import Check, Pack
from .judging.thorough import judge
from .render import opened
from .targets import refuse_inputs, sources_of

CHECK_SIDE, THUMBNAIL_SIDE = 128, 256


def check(job: Check, tell: Tell) -> bool:
    passed = True
    for source in job.sources:
        name = source if isinstance(source, str) else source.title
        try:
            remarks = _try(graph := opened(source))
            findings = tuple(judge(graph, tell)) if job.thorough else ()
        except Error as error:
            error.file = "" if error.file == name else error.file
            tell(Verdict(name, str(error)))
            passed = False
        else:
            faults = sum(finding.level == FAULT for finding in findings)
            tell(Verdict(name, f"{faults} fault{'s' * (faults > 1)}" if faults else "", findings))
            passed = passed and not faults
            for remark in remarks:
                tell(Notice(f"{name}: {remark}"))
    return passed


def _try(graph: Graph) -> list[str]:
    """Raise the first fault that any `out` could meet, whichever way its switches stand. Others are remarks."""
    with _small(graph, CHECK_SIDE) as engine:
        others = [name for name, node in graph.nodes.items() if node.op == "out"][1:]
        for frame in (0, 1):
            for out in [None, *others]:
                engine.render(frame, node=out, dtype="uint8")
        engine.prepare()
        errors = engine.errors()
        for stage in engine.session.plan.order:
            if stage.is_reached and stage.owner.path in errors:
                raise errors[stage.owner.path]
        remarks = [f"node '{path}': {text}" for path, texts in engine.notices().items() for text in texts]
        for preset in graph.presets:
            engine.preset(preset)
    return [*(f"{error} (no out uses this node)" for error in errors.values()), *remarks]


def pack(job: Pack, tell: Tell) -> dict[str, int]:
    if Path(job.output).suffix.lower() != ".specimen":
        raise FileError(f"cannot write '{job.output}': a specimen's name ends in .specimen")
    graph, thumbnail = opened(job.source), io.BytesIO()
    refuse_inputs([Path(job.output)], sources_of(graph))
    tell(Progress(0, 1))
    try:
        with _small(graph, THUMBNAIL_SIDE) as engine:
            picture = engine.render(dtype="uint8", alpha="straight")
            if engine.family() == "top":
                FORMATS[".png"].write(thumbnail, picture)
    except MachineError as error:
        tell(Notice(f"it has no thumbnail: {error.cause}"))
    tell(Progress(1, 1))
    try:
        bundle = storage.pack(graph, job.output, allow=job.allow, thumbnail=thumbnail.getvalue())
    except Error as error:
        raise error.at(file=graph.origin) from None
    return {str(asset.path or name): len(bundle.contents[name]) for name, asset in bundle.sources.items()}


def _small(graph: Graph, side: int) -> Engine:
    width, height = (max(1, round(length * min(1, side / max(graph.size)))) for length in graph.size)
    try:
        return Engine(graph, (width, height))
    except Error as error:
        raise error.at(file=graph.origin) from None
