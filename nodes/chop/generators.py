"""Channels made from nothing."""

from dataclasses import replace

import numpy as np

from nodegraph.api import Build, Channels, Expr, GraphError, Interface, Node, Param, Samples, fn, limits

from ..common import GOLDEN, mixed
from .common import NAME, chop, numbers, one_each, words

_NAMES = Param("names", "text", "value", "Its channels, apart by spaces.")
_AMPLITUDE = Param("amplitude", "float", 1, "Multiplies the wave.", range=(0, 2))
_OFFSET = Param("offset", "float", 0, "Added last.", range=(-1, 1))


def _triangle(phase: Expr, width: Expr) -> Expr:
    at = fn.fract(phase + width / 2)
    return 2 * fn.select(at < width, at / width, (1 - at) / (1 - width)) - 1


_WAVES = {
    "sine": lambda phase, width: fn.sin(phase * 2 * np.pi),
    "triangle": _triangle,
    "saw": lambda phase, width: 2 * fn.fract(phase + 0.5) - 1,
    "square": lambda phase, width: fn.select(phase < width, 1, -1),
    "ramp": lambda phase, width: phase,
    "pulse": lambda phase, width: phase < width,
    "bell": lambda phase, width: fn.exp(-32 * (phase - width) ** 2),
}


def _value(name: str) -> Param:
    return Param(name, "float", 0, f"The channel '{name}'.", range=(-1, 1))


def _declare_constant(node: Node) -> Interface:
    names = words(_NAMES.coerce(node.params.get("names", _NAMES.default)))
    if "names" in names or any(name.startswith("=") for name in names):
        raise GraphError("parameter 'names': expected plain words, other than 'names' itself")
    return replace(constant.interface, params=[_NAMES, *map(_value, names)])


@chop("constant", params=[_NAMES, _value("value")], declare=_declare_constant)
def constant(node: Build) -> Channels:
    """Channels whose values are parameters, one for each name."""
    names = [param.name for param in node.interface.params[1:]]
    return numbers(node, names, [node.param(name) for name in names])


@chop(
    "lfo",
    params=[
        Param(
            "shape", "menu", "sine", "Ramp, pulse and bell run from 0 to 1; the rest from -1.", options=tuple(_WAVES)
        ),
        Param("frequency", "float", 1, "Changing it causes no jump.", range=(0, 4), unit="hertz"),
        _AMPLITUDE,
        _OFFSET,
        Param("phase", "float", 0, "Moves it along.", range=(0, 1), unit="cycles"),
        Param("width", "float", 0.5, "The share of a cycle that is high, or that rises to the peak.", min=0, max=1),
        Param("reset", "pulse", help="Go back to the start of a cycle."),
        NAME,
    ],
)
def lfo(node: Build) -> Channels:
    """A repeating wave."""
    # Rounding must not hold a square wave's edge back a frame.
    cycles = node.clock(node.param("frequency"), node.param("reset")) + node.param("phase") + 1e-12
    phase = node.formula(fn.fract(cycles))
    wave: Expr | float = 0
    for index, shape in enumerate(_WAVES.values()):
        wave = fn.select(fn.equal(node.param("shape"), index), shape(phase, node.param("width")), wave)
    return numbers(node, [node.param("name")], [wave * node.param("amplitude") + node.param("offset")])


_SAMPLES = limits.Limit(1 << 20, "samples in a channel")


@chop(
    "noise",
    params=[
        _NAMES,
        Param("frequency", "float", 1, "Turns a second. Changing it causes no jump.", range=(0, 4), unit="hertz"),
        _AMPLITUDE,
        _OFFSET,
        Param("octaves", "int", 1, "Layers of ever finer detail.", min=1, max=12, range=(1, 6)),
        Param("samples", "int", 1, "With more than one, a channel is a curve that scrolls.", min=1, range=(1, 512)),
        Param("span", "float", 8, "Turns along that curve.", range=(0, 32)),
        Param("seed", "int", 0, "Picks another wander."),
        Param("phase", "float", 0, "Moves it along, by so many turns.", range=(0, 8)),
    ],
)
def noise(node: Build) -> Channels:
    """Smooth wandering between -1 and 1, different on each channel."""
    settings = {name: node.param(name) for name in ("names", "amplitude", "offset", "octaves", "samples", "span")}
    at = node.clock(node.param("frequency")) + node.param("phase")
    return node.call(_wander, at, node.seed, **settings, returns=Channels())


def _wander(
    at: float, seed: float, names: str, amplitude: float, offset: float, octaves: float, samples: float, span: float
) -> Samples:
    _SAMPLES.check(samples)
    if not (channels := words(names)):
        return one_each((), ())
    places = at + np.linspace(0, -span, int(samples))[::-1]
    total, weights = np.zeros((len(channels), len(places))), 0.5 ** np.arange(octaves)
    for octave, weight in enumerate(weights):
        salts = _next(
            _next(np.array([int(seed) % 2**64], np.uint64)) + np.arange(len(channels), dtype=np.uint64) * 16 + octave
        )
        cells, within = np.divmod(places / weight + _unit(salts)[:, None], 1)  # Each channel turns at its own moments.
        low, high = (_unit(_next((cells + side).astype(np.int64).view(np.uint64) ^ salts[:, None])) for side in (0, 1))
        total += weight * (2 * (low + (high - low) * within**3 * (within * (6 * within - 15) + 10)) - 1)
    return Samples(channels, total / weights.sum() * amplitude + offset)


def _next(v: np.ndarray) -> np.ndarray:
    return mixed(v + GOLDEN)


def _unit(v: np.ndarray) -> np.ndarray:
    return (v >> 11) / 2.0**53
