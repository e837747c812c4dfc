"""Footage: choose a frame, upload its planes, and make them RGB in a shader that fuses with its reader."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from nodegraph.api import ENDINGS, Asset, Build, FileError, Image, Number, Param, Read, media, notify, operator

_AHEAD = 4  # frames


@dataclass(frozen=True)
class _Reel:
    """A clip, and the way that it is played."""

    footage: Any
    ending: str

    def choose(self, time: float, dt: float, reverse: float) -> tuple[float, float]:
        """The frame for a time, and by how many frames the next one will differ."""
        footage = self.footage
        last = float(footage.times[-1])
        if reverse:
            time, dt = last - time, -dt
        if self.ending == "loop":
            time = (time + footage.slack) % footage.duration - footage.slack
        elif self.ending == "ping_pong" and last:  # The frame at each turn shows once.
            past_turn = time % (2 * last) - last
            time, dt = last - abs(past_turn), dt if past_turn < 0 else -dt
        stride = abs(dt) * footage.rate  # Unless it is whole, any of the frames that follow may be the next.
        whole = round(stride)
        return float(footage.index_at(time)), float(
            np.sign(dt) * (whole if whole and abs(stride - whole) < 0.01 else 1)
        )

    def show(self, index: float, stride: float) -> tuple[np.ndarray, ...]:
        count = len(self.footage.times)
        ahead = [int(index + stride * step) for step in range(1, _AHEAD + 1)]
        ahead = [each % count for each in ahead if self.ending == "loop" or 0 <= each < count]
        planes = self.footage.pixels(int(index), ahead).planes
        if self.footage.notice:
            notify(self.footage.notice)
        return planes


@operator(
    "movie",
    category="source",
    reads_file=True,
    params=[
        Param("speed", "float", 1, "Below 0 it runs backwards. Changing it causes no jump.", range=(-2, 4)),
        Param("ending", "menu", "loop", "What happens at each end.", options=ENDINGS),
        Param("reverse", "bool", False, "Play from the last frame to the first."),
        Param("cue_point", "float", 0, "Where it starts. At speed 0 this scrubs.", range=(0, 10), unit="seconds"),
        Param("cue", "pulse", help="Go back to the cue point."),
        Param("rate", "float", 30, "Frames a second of an image sequence.", min=0.001, range=(1, 60)),
    ],
)
def movie(node: Build) -> Image:
    """Plays the clip or GIF that its `file` names, or the image sequence that a `*` or `%04d` there matches."""
    if not (name := node.file_name()):
        node.notice("it has no file")
        return node.blank()
    assets, rate = name.matching(), node.constant("rate")
    footage = node.resource((*(asset.stamp for asset in assets), rate), partial(_opened, assets, rate))
    if footage.fault and not node.is_live:
        raise FileError(footage.fault, file=footage.name)
    if footage.fault:
        node.notice(f"{footage.name} {footage.fault}")

    reel, sample = _Reel(footage, node.constant("ending")), footage.sample
    time = node.clock(speed := node.param("speed"), node.param("cue")) + node.param("cue_point")
    index, stride = node.call(
        _Reel.choose, reel, time, speed * node.dt, node.param("reverse"), returns=(Number(), Number())
    )
    blanks = [Image(plane.shape[1::-1], _format(plane)) for plane in sample.planes]
    planes = node.call(_Reel.show, reel, index, stride, returns=tuple(blanks))
    size = node.sized(footage.size)
    reads = [Read(plane, is_aligned=size == planes[0].size) for plane in planes]
    return node.draw(_shader(sample), reads, size=size, format="rgba32f" if sample.planes[0].itemsize > 1 else None)


def _shader(sample: Any) -> str:
    """With constants, since a software renderer takes 1.6 times as long over a uniform matrix."""
    columns = [", ".join(f"{number:.9f}" for number in column) for column in sample.to_rgba.T]
    return f"""const mat4 CONVERSION = mat4({", ".join(columns[:4])});
const vec4 OFFSET = vec4({columns[4]});
const bool STRAIGHT = bool({int(not sample.premultiplied)}), BOUNDED = bool({int(sample.planes[0].dtype.kind != "f")});
#include "parts/movie_{"planar" if len(sample.planes) > 1 else "packed"}.glsl"
"""


def _format(plane: np.ndarray) -> str:
    return {1: "r", 2: "rg", 4: "rgba"}[plane.shape[2]] + {1: "8", 2: "16", 4: "32f"}[plane.itemsize]


def _opened(assets: Sequence[Asset], rate: float) -> Any:
    if len(assets) == 1 and assets[0].suffix not in media.extensions.STILLS:
        return media.clip.Clip(assets[0].open, assets[0].name)
    return media.footage.Stills([(asset.open, asset.name) for asset in assets], Fraction(rate))
