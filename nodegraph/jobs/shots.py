"""From a render job to its shots: one for each value of each sweep, and each file of a batch."""

import glob
import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from .. import limits, media
from ..cook.listening import sound_file
from ..cook.take import Take
from ..errors import Error, FileError, GraphError
from ..graph.files import Asset, Files
from ..graph.graph import Graph
from ..graph.params import Param
from ..graph.schema import SETTINGS, check_setting
from ..media import extensions
from .job import Render
from .outputs import Output, is_sequence

SHOTS = limits.Limit(100_000, "variations in one render")
FRAMES = limits.Limit(10_000_000, "frames in one render")
SETTABLE = ("seed", "warmup")  # The settings that --set and --sweep reach, unless the graph exposes their names.
_SPAN = re.compile(r"\s*([-+.\de]+?)\s*\.\.\s*([-+.\de]+)\s*(?::\s*(\d+)\s*)?")


@dataclass(frozen=True)
class Shot:
    """One output, and all that sets it apart. Files are named by their paths."""

    index: int
    label: str
    output: str
    values: Mapping[str, Any]
    files: Mapping[str, str]  # The values of `file` parameters.
    inputs: Mapping[str, str]
    audio: str | None
    take: str | None
    size: tuple[int, int] | None  # A clip's, for the graph's generators.
    fps: Fraction
    frames: range

    def names(self) -> list[str]:
        return [*self.files.values(), *self.inputs.values(), *filter(None, [self.audio, self.take])]


Piece = tuple[Shot, range]  # The range is of indexes into the shot's frames.


def assets_at(name: str) -> list[Asset]:
    """The file that the user names, or the files of a numbered sequence."""
    path = Path(name).absolute()
    try:
        return Files(path.parent).matching(path.name)
    except FileError as error:
        raise FileError(error.cause.replace(f"'{path.name}'", f"'{name}'", 1)) from None


def sound_of(graph: Graph, audio: str | None) -> Asset | None:
    """The file that the user names, or else the graph's own."""
    return assets_at(audio)[0] if audio else sound_file(graph)


def is_still(name: str) -> bool:
    return Path(name).suffix.lower() in extensions.STILLS and (Path(name).is_file() or not is_sequence(name))


def shots_of(job: Render, graph: Graph, output: Output) -> list[Shot]:
    sweeps = {name: _swept(text, _param(graph, name)) for name, text in job.sweeps.items()}
    inputs = {name: _batch(pattern) for name, pattern in job.inputs.items()}
    SHOTS.check(math.prod(map(len, [*sweeps.values(), *inputs.values()])))
    shots = [
        _shot(job, graph, output, index, files, picks)
        for index, (files, picks) in enumerate(itertools.product(_combinations(inputs), _combinations(sweeps)))
    ]
    FRAMES.check(sum(len(shot.frames) for shot in shots))
    return shots


def _combinations(choices: Mapping[str, Sequence[str]]) -> list[dict[str, str]]:
    return [dict(zip(choices, chosen, strict=True)) for chosen in itertools.product(*choices.values())]


def _shot(job: Render, graph: Graph, output: Output, index: int, inputs: dict[str, str], picks: dict[str, str]) -> Shot:
    batched = [path for name, path in inputs.items() if path != job.inputs[name]]
    words = {name: Path(path).stem for name, path in inputs.items() if name}
    words |= ({"input": Path([*batched, *inputs.values()][0]).stem} if inputs else {}) | picks
    label = ", ".join([*(Path(path).name for path in batched), *(f"{name} = {text}" for name, text in picks.items())])

    clip = next((_clip(path) for path in inputs.values() if Path(path).suffix.lower() in extensions.CLIPS), None)
    sequence = next((path for path in inputs.values() if is_sequence(path) and not is_still(path)), None)
    audio = job.audio or (clip.name if clip and clip.has_sound else None)
    take = Take(assets_at(job.take)[0]) if job.take else None
    if take and job.fps and abs(job.fps - take.fps) > 0.005:
        raise FileError(f"it was performed at {take.fps:g} frames a second, which --fps cannot change", file=take.name)
    check_setting("fps", float(fps := take.fps if take else job.fps or (clip.rate if clip else graph.fps)))
    fps = _exact(fps)

    # A render stops where its footage or its sound does, wherever it starts.
    end = None
    if sound := sound_of(graph, audio) if output.is_timed else None:
        media.audio.check_sound(sound.open, sound.name)
    if take:
        end = take.frames / float(fps)
    elif clip:
        end = clip.duration
    elif sequence:
        end = len(assets_at(sequence)) / float(fps)
    elif sound and not job.frames and (audio or "duration" not in graph.data):
        end = media.audio.sound_length(sound.open, sound.name)
    whole = round(end * fps) - job.start if end else round(graph.duration * fps)
    count = job.frames or (max(whole, 1) if output.is_timed else 1)
    FRAMES.check(count)

    values = {**job.values, **picks}
    files = {name: text for name, text in values.items() if _is_file(_param(graph, name), text)}
    values = {name: value for name, value in values.items() if name not in files}
    frames = range(job.start, job.start + count, output.stride(fps))
    target, size = filled(job.output, words), clip and clip.size
    return Shot(index, label, target, values, files, inputs, audio, job.take, size, fps, frames)


def filled(pattern: str, words: Mapping[str, str]) -> str:
    """Put each word in place of its `{name}`, as part of a file's name and never as a path or a frame number."""

    def word(found: re.Match[str]) -> str:
        return re.sub(r'[/\\:*?"<>|%\0]|^\.+$', "_", words[found[1]]) if found[1] in words else found[0]

    return re.sub(r"\{([^{}]+)\}", word, pattern)


def _exact(fps: Fraction | float) -> Fraction:
    """29.97 means 30000/1001."""
    ntsc = Fraction(round(fps * 1.001) * 1000, 1001)
    return (
        ntsc
        if fps != round(fps) and abs(float(ntsc) - float(fps)) < 0.005 and ntsc
        else Fraction(fps).limit_denominator(10_000)
    )


def _clip(path: str) -> Any:
    clip = media.clip.Clip(assets_at(path)[0].open, path)
    if clip.fault:
        raise FileError(clip.fault, file=path)
    return clip


def settings_among(values: Mapping[str, Any], graph: Graph) -> dict[str, Any]:
    """Those of the values of --set that are the graph's settings, and no parameters."""
    return {key: SETTINGS[key].parse(str(values[key])) for key in SETTABLE if key in values.keys() - graph.exposed}


def _param(graph: Graph, name: str) -> Param | None:
    """None if there is none, which the engine will put into words."""
    path, _, word = name.rpartition(".")
    node = graph.root
    for part in filter(None, path.split("/")):
        if not (child := (node.interface.linked.root if node.interface.linked else node).child(part)):
            return None
        node = child
    return node.interface.by_name.get(word) or (SETTINGS[name] if name in SETTABLE else None)


def _is_file(param: Param | None, value: Any) -> bool:
    return bool(param and param.type == "file" and value and not str(value).startswith("="))


def _batch(pattern: str) -> Sequence[str]:
    if Path(pattern).exists() or not re.search(r"[*?[]", pattern):
        return [pattern]
    if not (found := sorted(path for path in glob.glob(pattern, recursive=True) if Path(path).is_file())):
        raise FileError(f"no file matches '{pattern}'")
    return found


def _swept(text: str, param: Param | None) -> list[str]:
    """The values of `a,b,c`; of `a;b;c`, where they hold commas; or of `first..last:count`."""
    if not (span := _SPAN.fullmatch(text)):
        return [word.strip() for word in text.split(";" if ";" in text else ",")]
    try:
        first, last = float(span[1]), float(span[2])
    except ValueError:
        raise GraphError(f"cannot sweep '{text}': a span is two numbers and a count, as in 0..1:20") from None
    if not span[3] and not (first.is_integer() and last.is_integer() and param and param.type in ("int", "menu")):
        raise GraphError(f"cannot sweep '{text}': say how many values, as in {text}:10")
    count = int(span[3]) if span[3] else int(abs(last - first)) + 1
    SHOTS.check(count)
    if count == 0:
        raise Error(f"cannot sweep '{text}': it has no values")
    numbers = [first + (last - first) * step / max(count - 1, 1) for step in range(count)]
    if param and param.type in ("int", "menu"):
        return list(dict.fromkeys(str(round(number)) for number in numbers))
    # As few digits as tell them apart well, since they go into files' names.
    places = max(0, 3 - math.floor(math.log10(abs(last - first) / max(count - 1, 1) or 1)))
    return [f"{round(number, places) + 0.0:.15g}" for number in numbers]
