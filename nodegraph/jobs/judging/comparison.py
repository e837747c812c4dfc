"""`nodegraph compare`: the same measures of two sources, and how far apart they are."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ...atomic import replacing
from ...cook.engine import Engine
from ...errors import FileError, GraphError
from ...gpu.device import Device
from ...graph.graph import Graph
from ...media import extensions
from ..events import Progress, Tell
from ..job import Compare
from ..render import opened
from ..shots import assets_at, is_still
from ..targets import refuse_inputs, sources_of
from . import measures

SAMPLES = 8  # Frames, evenly spread, whose colour and texture are measured. Time and PSNR use every frame.
MOST_HEIGHT, SMALL_HEIGHT = 1080, 36
REACH = 0.25  # Of the spatial autocorrelation, in heights.


@dataclass
class Reel:
    """Frames to be measured. A still or a clip is read by a graph of one node, so that all three are alike."""

    name: str
    engine: Engine
    count: int
    rate: float
    start: int = 0
    size: tuple[int, int] = field(init=False)

    def __post_init__(self) -> None:
        if (family := self.engine.family()) != "top":
            raise GraphError(f"it gives {family}, and only pictures can be compared", file=self.name)
        self.size = self.engine.size = self.engine.output_size(self.start)

    def picture(self, index: int) -> np.ndarray:
        """Over black. A graph keeps its own rate, since its state steps by it."""
        frame = self.start + round(index * self.engine.fps / self.rate)
        return np.nan_to_num(np.asarray(self.engine.render(frame))[..., :3]).clip(0, 1)


class Tally:
    """What is kept of a reel as it goes by. Texture is measured at `height`, so that two sizes can be compared."""

    def __init__(self, reel: Reel, height: int) -> None:
        self.reel, self.height = reel, height
        self.wanted = {(2 * index + 1) * reel.count // (2 * SAMPLES) for index in range(SAMPLES)}
        self.samples: list[dict[str, Any]] = []
        self.smalls: list[np.ndarray] = []
        self.middle: np.ndarray | None = None

    def add(self, index: int, picture: np.ndarray) -> None:
        if self.reel.count > 1:
            self.smalls.append(_at_height(picture, SMALL_HEIGHT))
        if index in self.wanted:
            self.samples.append(_sample(_at_height(picture, self.height)))
        if index == self.reel.count // 2:
            self.middle = picture

    def result(self) -> dict[str, Any]:
        mean = {key: np.mean([sample[key] for sample in self.samples], axis=0) for key in self.samples[0]}
        reel = self.reel
        found: dict[str, Any] = {"name": reel.name, "size": reel.size, "frames": reel.count, "rate": reel.rate}
        found |= {key: value.tolist() for key, value in mean.items()}
        found["tones"] = {
            band: {"share": total, "warm": warm / total if total else None, "cool": cool / total if total else None}
            for band, (_, warm, cool), total in zip(
                measures.TONE_BANDS, found["tones"], mean["tones"].sum(axis=1).tolist(), strict=True
            )
        }
        found |= _curve("horizontal", mean["horizontal"], 1 / self.height)
        found |= _curve("vertical", mean["vertical"], 1 / self.height)
        if len(self.smalls) < 4:
            return found | dict.fromkeys(("temporal", "motion", "loop_seam"))
        greys = measures.luminance(np.stack(self.smalls))
        covariance = measures.autocovariance(greys - greys.mean(axis=0, dtype=float), 0, len(greys) // 2)
        motion = measures.difference(greys[1:], greys[:-1]) * self.reel.rate
        found |= _curve("temporal", covariance, 1 / self.reel.rate)
        return found | {"motion": motion, "loop_seam": measures.loop_seam(self.smalls)}


def _at_height(picture: np.ndarray, height: int) -> np.ndarray:
    if len(picture) <= height:
        return picture
    size = max(round(picture.shape[1] * height / len(picture)), 1), height
    planes = (Image.fromarray(picture[..., channel]).resize(size, Image.Resampling.BOX) for channel in range(3))
    return np.stack([np.asarray(plane) for plane in planes], axis=2)


def _sample(picture: np.ndarray) -> dict[str, Any]:
    grey, (hue, chroma) = measures.luminance(picture), measures.hue_and_chroma(picture)
    centred, lags = grey - grey.mean(dtype=float), round(REACH * len(grey))
    return {
        "luminance": grey.mean(dtype=float),
        "contrast": centred.std(),
        "chroma": chroma.mean(dtype=float),
        "luminance_histogram": measures.luminance_histogram(grey),
        "hue_histogram": measures.hue_histogram(hue, chroma),
        "tones": measures.temperatures(grey, hue, chroma),
        "horizontal": measures.autocovariance(centred, 1, lags),
        "vertical": measures.autocovariance(centred, 0, lags),
        "fine_detail": measures.fine_detail(grey),
        "thin_lines": measures.thin_lines(grey),
    }


def _curve(name: str, covariance: np.ndarray, step: float) -> dict[str, Any]:
    curve = measures.correlation(covariance)
    half = measures.half_distance(curve)
    return {name: {"step": step, "half": half and half * step, "correlation": curve.tolist()}}


def compare(job: Compare, tell: Tell) -> dict[str, Any]:
    if job.sheet and Path(job.sheet).suffix.lower() not in (".png", ".jpg", ".webp"):
        raise FileError(f"cannot write '{job.sheet}': the sheet is a .png, .jpg or .webp")
    with ExitStack() as stack:
        reels = list(_reels(job, stack))
        height = min(MOST_HEIGHT, *(reel.size[1] for reel in reels))
        tallies, total = [Tally(reel, height) for reel in reels], max(reel.count for reel in reels)
        counts = {reel.count for reel in reels}
        in_step = reels[0].size == reels[1].size and (1 in counts or np.isclose(reels[0].rate, reels[1].rate))
        squares = []
        for index in range(total):
            tell(Progress(index, total))
            pictures = {tally: tally.reel.picture(index) for tally in tallies if index < tally.reel.count}
            for tally, picture in pictures.items():
                tally.add(index, picture)
            if in_step and len(pictures) == 2:
                squares.append(np.mean(np.subtract(*pictures.values()) ** 2, dtype=float))
        tell(Progress(total, total))
    a, b = (tally.result() for tally in tallies)
    error = float(np.mean(squares)) if squares else None
    psnr = measures.psnr(error) if error else None  # JSON has no infinity.
    result = {"a": a, "b": b, "height": height, "apart": _apart(a, b), "psnr": psnr, "identical": error == 0}
    if job.sheet:
        from .plots import draw_sheet

        encoded, kind = io.BytesIO(), Image.registered_extensions()[Path(job.sheet).suffix.lower()]
        draw_sheet(result, [tally.middle for tally in tallies]).save(encoded, kind, quality=95)
        with replacing(Path(job.sheet)) as file:
            file.write(encoded.getvalue())
    return result


def _reels(job: Compare, stack: ExitStack) -> Iterator[Reel]:
    """A graph is rendered at the size, rate and length of what it is compared with: a file, or else the first graph."""
    device = stack.enter_context(closing(Device()))
    sources = job.first, job.second
    files = [_footage(source) for source in sources]
    graphs = [file[0] if file else opened(source) for source, file in zip(sources, files, strict=True)]
    if job.sheet:
        refuse_inputs([Path(job.sheet)], (path for graph in graphs for path in sources_of(graph)))
    if all(files) and (job.values or job.preset or job.start):
        raise GraphError("--set, --preset and --start are for a graph, and neither of these is one")
    reels: dict[int, Reel] = {}
    for index in sorted((0, 1), key=lambda index: not files[index]):
        graph, file, model = graphs[index], files[index], next(iter(reels.values()), None)
        name = source if isinstance(source := sources[index], str) else graph.title
        engine = stack.enter_context(Engine(graph, model.size if model and not file else None, device=device))
        if file:
            reels[index] = Reel(name, engine, min(file[1], job.frames or file[1]), graph.fps)
            continue
        if index == files.index(None):
            if job.preset:
                engine.preset(job.preset)
            for word, value in job.values.items():
                engine.set(word, value)
        count = job.frames or max(round(graph.duration * graph.fps), 1)
        if model and model.count > 1:
            reels[index] = Reel(name, engine, model.count, model.rate, job.start)
        else:
            reels[index] = Reel(name, engine, (job.frames or 1) if model else count, graph.fps, job.start)
    yield from (reels[0], reels[1])


def _footage(source: str | Graph) -> tuple[Graph, int] | None:
    """A graph that shows a still, a clip or a numbered sequence, and how many frames that has."""
    if not isinstance(source, str) or Path(source).suffix.lower() not in extensions.STILLS | extensions.CLIPS:
        return None
    assets, graph = assets_at(source), Graph(fps=30)
    count = len(assets)
    if Path(source).suffix.lower() in extensions.CLIPS:
        from ...media.clip import Clip

        clip = Clip(assets[0].open, source)
        graph.configure(fps=float(clip.rate))
        count = max(round(clip.duration * clip.rate), 1)
    graph.add("out", graph.add("image" if is_still(source) else "movie", file=Path(source).absolute().as_posix()))
    graph.origin = source
    return graph, count


def _apart(a: dict[str, Any], b: dict[str, Any]) -> dict[str, float | None]:
    """For each histogram and curve: 0 if the two are alike."""
    light = np.cumsum(np.subtract(a["luminance_histogram"], b["luminance_histogram"]))
    hues = [np.divide(side["hue_histogram"], side["chroma"]) for side in (a, b) if side["chroma"] > measures.STEP]
    return {
        "luminance_histogram": float(np.abs(light).mean()),  # How far the mean pixel would have to move.
        "hue_histogram": float(np.abs(hues[0] - hues[1]).sum() / 2) if len(hues) == 2 else None,
        **{key: _curves_apart(a[key], b[key]) for key in ("horizontal", "vertical", "temporal")},
    }


def _curves_apart(*curves: dict[str, Any] | None) -> float | None:
    known = [(np.arange(len(c["correlation"])) * c["step"], c["correlation"]) for c in curves if c]
    if len(known) < 2:
        return None
    lags = np.linspace(0, min(places[-1] for places, _ in known), 256)
    return float(np.abs(np.subtract(*(np.interp(lags, *curve) for curve in known))).mean())
