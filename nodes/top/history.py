"""Operators that remember earlier frames: trails, delay and time_displace."""

from functools import cache

from nodegraph.api import Build, Image, Param, Port, Read, fn, operator

from .spreading import CHANNELS

_MOST_FRAMES = 600
_BANK = 12  # Frames that one pass reads, within the 16 samplers that every driver has.
_RESET = Param("reset", "pulse", help="Forget the past.")
# `oldest` is not read, but asking for it keeps the whole line of frames moving.
_BETWEEN = """
uniform float share;
uniform sampler2D oldest;
vec4 blend(vec4 newer, vec4 older) { return mix(newer, older, share); }
"""


def _past(node: Build, count: int) -> list[Image]:
    """The input now, and on each of so many frames before. Until there is a past, the first frame stands for it."""
    frames = [node.image()]
    for age in range(count):
        slot = node.slot(age, frames[0], reset=node.param("reset"))
        if age:
            slot.writer = frames[-1]  # Handed down the line as it is: no pixel is copied.
        else:
            node.write(slot, frames[0])
        frames.append(slot.previous)
    return frames


@cache
def _bank_shader(count: int) -> str:
    """Add each of some frames to a sum, where a pixel's age is within one frame of it."""
    samplers = "".join(f"uniform sampler2D frame{i};\n" for i in range(count))
    weights = [f"(1.0 - abs(age.r - first - {i}.0))" for i in range(count)]
    terms = "".join(f"if ({w} > 0.0) sum += {w} * textureLod(frame{i}, uv, 0.0);\n" for i, w in enumerate(weights))
    return f"uniform float first;\n{samplers}vec4 blend(vec4 sum, vec4 age, vec2 uv) {{\n{terms}return sum; }}"


@operator(
    "trails",
    category="time",
    inputs=[Port("image", help="Something that moves.")],
    params=[
        Param(
            "half_life", "float", 0.25, "How long a trail takes to fade to half.", min=0, range=(0, 2), unit="seconds"
        ),
        Param(
            "mode",
            "menu",
            help="Keep the brighter; lay each frame over the last; pile light up; or smear, as a slow shutter does.",
            options=("maximum", "over", "add", "average"),
        ),
        _RESET,
    ],
)
def trails(node: Build) -> Image:
    """Leave a fading trail behind whatever moves. It is as long at any frame rate."""
    image = node.image()
    slot = node.slot("trail", node.select(node.param("mode") > 2, [node.blank(), image]), reset=node.param("reset"))
    half_life = node.param("half_life")
    kept = fn.select(half_life > 1e-9, 0.5 ** (fn.abs(node.dt) / half_life), 0)
    result = node.draw("parts/trails.glsl", [image, slot.previous], {"kept": kept})
    node.write(slot, result)
    return result


@operator(
    "delay",
    category="time",
    inputs=[Port("image", help="Something that moves.")],
    params=[
        Param("frames", "int", 15, "How many frames are kept. Each takes memory.", 0, _MOST_FRAMES, (0, 120)),
        Param("amount", "float", 1, "How far back among them to look. Animate this, not frames.", 0, 1),
        _RESET,
    ],
)
def delay(node: Build) -> Image:
    """Show the picture as it was some frames ago."""
    frames = _past(node, int(node.constant("frames")))
    age = node.formula(node.param("amount") * (len(frames) - 1))
    newer, older = (node.select(index, frames) for index in (fn.floor(age), fn.ceil(age)))
    between = node.draw(_BETWEEN, [newer, older, frames[-1]], {"share": fn.fract(age)})
    return node.select(node.param("amount") < 1, [frames[-1], between])


@operator(
    "time_displace",
    category="time",
    inputs=[
        Port("image", help="Something that moves."),
        Port("map", help="Black shows now and white the oldest frame. Unwired, the past runs down from the top."),
    ],
    params=[
        Param("frames", "int", 23, "How many frames are kept. Each takes memory and time.", 0, _MOST_FRAMES, (0, 120)),
        Param("amount", "float", 1, "How far back among them white looks. Animate this, not frames.", 0, 1),
        Param("channel", "menu", help="The part of the map that is read.", options=CHANNELS),
        _RESET,
    ],
)
def time_displace(node: Build) -> Image:
    """Show each pixel from a different moment: slit-scan, and bodies that bend like rubber."""
    frames = _past(node, int(node.constant("frames")))
    deepest = node.param("amount") * (len(frames) - 1)
    ages = node.draw("parts/time_ages.glsl", [node.input("map")], {"deepest": deepest}, format="r32f")
    total = node.blank()
    for first in range(0, len(frames), _BANK):
        bank = [Read(frame, "nearest") for frame in frames[first : first + _BANK]]
        total = node.draw(_bank_shader(len(bank)), [total, ages, *bank], {"first": first})
    return total
