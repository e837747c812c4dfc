"""`check --thorough`. A new check is a function from a `Subject` to findings, and a line of `CHECKS`."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import pairwise

from ...errors import Error
from ...gpu.device import Device
from ...graph.assets import files_read
from ...graph.graph import Graph
from ..events import FAULT, LEVELS, NOTE, WARNING, Finding, Progress, Tell
from . import cost, extremes, measures
from .subject import GLANCE, STARE, Subject, Take, differ

LOOP_TAGS, TILE_TAGS = {"loop", "loops", "looping"}, {"tile", "tiles", "tiling", "tileable"}
LOOP_SEAM, TILE_SEAM = 2.0, 1.25  # The most that passes for seamless.


def judge(graph: Graph, tell: Tell, device: Device | None = None) -> list[Finding]:
    """All that is found, worst first. The graph is edited, so give it a copy."""
    if device is None:
        with closing(Device()) as own:
            return judge(graph, tell, own)
    findings: list[Finding] = []
    with closing(Subject(graph, device, lambda: None)) as subject:
        for done, check in enumerate(CHECKS):
            subject.alive = partial(tell, Progress(done, len(CHECKS)))
            try:
                findings += check(subject)
            except Error as error:
                error.file = ""
                findings.append(Finding("cooks", FAULT, f"while its {check.__name__} was judged, {error}", error.node))
    return sorted(findings, key=lambda finding: LEVELS.index(finding.level))


def stand_ins(subject: Subject) -> Iterator[Finding]:
    for name in subject.bare if subject.shows_cards else ():
        yield Finding("input", NOTE, f"input '{name}' has no demo source, so it was given a test card", name)
    if subject.hears_beat:
        yield Finding("input", NOTE, "it listens and has no sound of its own, so it was played a test beat")


def motion(subject: Subject) -> Iterator[Finding]:
    for frames, side in (subject.usual, GLANCE), (subject.throughout, STARE):
        take = subject.take(frames, subject.size(side))
        if any(differ(*pair) for pair in pairwise(take.frames)):
            yield _moves(subject, take, (frames[-1] - frames[0]) / subject.graph.fps)
            return
        if not subject.animated:
            yield Finding("motion", NOTE, "it is still", numbers={"change": 0})
            return
    if not subject.is_simulation and _rests(subject):
        yield Finding("motion", NOTE, "it is still", numbers={"change": 0})
    else:
        text = f"it cooks every frame, yet nothing has moved after {frames[-1] / subject.graph.fps:.1f} s"
        yield Finding("motion", WARNING, text, numbers={"change": 0})


def _moves(subject: Subject, take: Take, seconds: float) -> Finding:
    if not subject.is_picture or len({picture.shape for picture in take.pictures}) > 1:
        return Finding("motion", NOTE, "it moves")
    change = max(measures.difference(take.pictures[0][..., :3], later[..., :3]) for later in take.pictures)
    text = f"it moves: within {seconds:.1f} s the mean pixel changes by {change:.1%}"
    return Finding("motion", NOTE, text, numbers={"change": change})


def _rests(subject: Subject) -> bool:
    """Whether it reads the time and yet draws nothing anew, as at a speed of 0."""
    with subject.fresh_engine(subject.size(GLANCE)) as engine:
        return len({engine.texture(frame)[1] for frame in subject.soon}) == 1


def aspect(subject: Subject) -> Iterator[Finding]:
    if not subject.is_picture:
        return
    shapes = {
        "1:1": (GLANCE, GLANCE),
        "2:1": (GLANCE * 3 // 2, GLANCE * 3 // 4),
        "1:2": (GLANCE * 3 // 4, GLANCE * 3 // 2),
    }
    square, *others = (measures.luminance(subject.take(subject.brief, size).pictures[-1]) for size in shapes.values())
    if others[0].shape == others[1].shape:
        yield Finding("stretch", NOTE, "it is {1}x{0} whatever size is asked for".format(*square.shape))
    elif pulled := [name for name, grey in zip([*shapes][1:], others, strict=True) if measures.stretches(square, grey)]:
        text = f"the pattern stretches with the frame at {' and '.join(pulled)}: scale x by the aspect ratio"
        yield Finding("stretch", WARNING, text)


def loop(subject: Subject) -> Iterator[Finding]:
    is_claimed = bool(subject.tags & LOOP_TAGS)
    if not subject.is_picture or not subject.animated or subject.length < 4:
        return
    if subject.is_simulation and not is_claimed:
        yield Finding("loop", NOTE, "a simulation's loop is judged only if it is tagged 'loop'")
        return
    pictures = subject.take((0, 1, subject.length - 2, subject.length - 1), subject.size(GLANCE)).pictures
    if len({picture.shape for picture in pictures}) == 1:
        seam, length = measures.loop_seam(pictures), f"{subject.graph.duration:g} s"
        verdict = f"it does not loop in {length}" if seam > LOOP_SEAM else f"it loops in {length}"
        text = f"{verdict}: from the last frame to the first is {seam:.1f} times an ordinary step"
        yield Finding("loop", FAULT if is_claimed and seam > LOOP_SEAM else NOTE, text, numbers={"seam": seam})


def tile(subject: Subject) -> Iterator[Finding]:
    if not subject.is_picture:
        return
    is_claimed = bool(subject.tags & TILE_TAGS)
    take = subject.take(subject.soon, subject.size(STARE if is_claimed else GLANCE))
    pictures = [array for frame in take.frames for array in frame if array.ndim == 3] if is_claimed else take.pictures
    seams = {way: max(measures.tile_seam(each, axis) for each in pictures) for way, axis in (("across", 1), ("up", 0))}
    broken = " or ".join(way for way, seam in seams.items() if seam > TILE_SEAM)
    verdict = f"it does not tile {broken}" if broken else "its edges meet"
    text = f"{verdict}: the step from edge to edge is {max(seams.values()):.1f} times the largest inside"
    yield Finding("tile", FAULT if is_claimed and broken else NOTE, text, numbers=seams)


def help(subject: Subject) -> Iterator[Finding]:
    graph = subject.graph
    if not graph.root.setting("description").strip():
        yield Finding("help", WARNING, "it has no description")
    for name, param in graph.exposed.items():
        if not param.help.strip():
            yield Finding("help", WARNING, f"parameter '{name}' has no help", parameter=name)
    for name, node in graph.nodes.items():
        if node.op == "in" and not node.table.get("comment", "").strip():
            yield Finding("help", WARNING, f"input '{name}' has no comment to say what it takes", name)


def files(subject: Subject) -> Iterator[Finding]:
    own = subject.graph.files
    homes = [folder.resolve() for folder in (own.folder and own.folder / own.prefix, own.fence) if folder]
    for path in files_read(subject.graph):
        if not any(path.resolve().is_relative_to(home) for home in homes):
            text = f"'{path.resolve()}' is outside the graph's folder, so it is packed only with --allow"
            yield Finding("outside_file", WARNING, text)


CHECKS: list[Callable[[Subject], Iterator[Finding]]] = [
    stand_ins,
    help,
    files,
    motion,
    extremes.output,
    extremes.parameters,
    aspect,
    loop,
    tile,
    cost.cost,
]
