"""How a graph shows itself in a notebook: its picture, its wiring and its exposed parameters."""

import base64
import copy
import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np
from PIL import Image

from .cook.engine import Engine
from .errors import Error
from .graph.graph import Graph
from .graph.layout import tidy

_RATE = 25  # Of an animation: a whole number of milliseconds a frame.
_CARD, _PITCH = (116, 38), (146, 52)
_FAMILIES = {"top": "#9a80f5", "pop": "#4ca0f0", "chop": "#5cb868", "scene": "#f08460"}


@dataclass(frozen=True)
class Shown:
    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        return self.html


def show(graph: Graph, seconds: float = 2, /, *, side: int = 480, **values: Any) -> Shown:
    """A graph in motion, for a notebook, no larger than `side`. Keywords set its exposed parameters."""
    small = copy.deepcopy(graph)
    small.configure(size=[max(1, round(length * min(1, side / max(graph.size)))) for length in graph.size])
    frames = []
    with Engine(small) as engine:
        for name, value in values.items():
            engine.set(name, value)
        engine.output_size()  # Which refuses points and channels.
        for index in range(max(round(seconds * _RATE), 1)):
            pixels = engine.render(round(index * graph.fps / _RATE), dtype="uint8", alpha="straight")
            frames.append(Image.fromarray(np.asarray(pixels)))
            frames[-1].thumbnail((side, side))
    first, *rest = (frame.resize(frames[0].size) for frame in frames)
    first.save(file := io.BytesIO(), "WEBP", save_all=True, append_images=rest, duration=1000 // _RATE, quality=90)
    data = base64.b64encode(file.getvalue()).decode()
    return Shown(f'<img alt="{escape(graph.title)}" src="data:image/webp;base64,{data}">')


def graph_html(graph: Graph) -> str:
    """A graph that is half built, or has no GPU to cook on, still shows the rest."""
    try:
        picture = show(graph, 0).html
    except Error as error:
        picture = f"<p><i>No picture: {escape(str(error))}</i></p>"
    cells = [(name, param.type, param.default, param.help) for name, param in graph.exposed.items()]
    rows = ("".join(f'<td style="text-align: left">{_short(cell, 200)}</td>' for cell in row) for row in cells)
    table = "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
    about = f"<p><b>{escape(graph.title)}</b> {escape(graph.root.setting('description'))}</p>"
    return f'<div>{about}{picture}<div style="overflow: auto; max-height: 480px">{_diagram(graph)}</div>{table}</div>'


def _short(value: Any, most: int) -> str:
    text = "…" if isinstance(value, list) and any(isinstance(item, dict) for item in value) else str(value)
    return escape(text if len(text) <= most else text[: most - 1] + "…")


def _diagram(graph: Graph) -> str:
    places = {node.name: place for node, place in tidy(graph.nodes.values(), _PITCH).items()}
    width, height = (max((place[axis] for place in places.values()), default=0) + _PITCH[axis] for axis in (0, 1))
    style = f"font: 12px sans-serif; width: {width}px; height: {height}px; max-width: none"
    return f'<svg viewBox="-2 -12 {width} {height}" style="{style}">{"".join(_shapes(graph, places))}</svg>'


def _shapes(graph: Graph, places: dict[str, tuple[float, float]]) -> Iterator[str]:
    width, height = _CARD
    for name, (x, y) in places.items():
        node = graph.nodes[name]
        for source in (wire.partition(".")[0] for wires in node.wires.values() for wire in wires):
            if source in places:
                left, top, end = places[source][0] + width, places[source][1] + height / 2, y + height / 2
                path = f"M{left} {top} H{x - 30} C{x - 15} {top} {x - 15} {end} {x} {end}"
                yield f'<path d="{path}" fill="none" stroke="#888" stroke-width="1.5"/>'
        color = _FAMILIES.get(node.family().partition(".")[0], "#888") if node.interface.outputs else "#888"
        yield (
            f'<g transform="translate({x} {y})" fill="currentColor">'
            f'<rect width="{width}" height="{height}" rx="6" fill="{color}" fill-opacity="0.2" stroke="{color}"/>'
            f'<text x="8" y="16" font-weight="bold">{_short(name, 14)}</text>'
            f'<text x="8" y="31" opacity="0.7">{_short(node.op, 16)}</text></g>'
        )
