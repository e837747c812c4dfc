"""Channels that remember: smoothing, sums, envelopes and counters. Each works on every sample of every channel."""

from typing import Any

import numpy as np

from nodegraph.api import Build, Channels, Param

from ..common import all_params
from .common import INPUT, RESET, chop, with_memory

_THRESHOLD = Param("threshold", "float", 0.5, "The input is on while it is above this.", range=(0, 1))
_LIMITS = [
    Param("limit", "menu", "none", "What it does at low and high.", options=("none", "clamp", "loop", "zigzag")),
    Param("low", "float", 0, "The least that it gives, if it has a limit.", range=(-10, 10)),
]
Step = tuple[np.ndarray, Any]


def _seconds(name: str, default: float, help: str) -> Param:
    return Param(name, "float", default, help, min=0, range=(0, 2), unit="seconds")


def _settings(node: Build) -> dict[str, Any]:
    return all_params(node, but=RESET.name)


@chop(
    "lag",
    inputs=INPUT,
    params=[
        _seconds("attack", 0.2, "The time constant upward: it covers 63% of a step in this long."),
        _seconds("release", 0.2, "The time constant downward."),
        RESET,
    ],
)
def lag(node: Build) -> Channels:
    """Follows its input smoothly."""
    return with_memory(node, _lag, dt=node.dt, **_settings(node))


def _lag(x: np.ndarray, held: np.ndarray | None, dt: float, attack: float, release: float) -> Step:
    held = x if held is None else held
    up, down = (np.exp(-abs(dt) / seconds) if seconds else 0 for seconds in (attack, release))
    followed = x + (held - x) * np.where(x > held, up, down)
    return followed, followed


@chop("speed", inputs=INPUT, params=[*_LIMITS, Param("high", "float", 1, "And the most.", range=(-10, 10)), RESET])
def speed(node: Build) -> Channels:
    """Takes its input as a rate in units a second, and gives the distance covered."""
    return with_memory(node, _speed, dt=node.dt, **_settings(node))


def _speed(rate: np.ndarray, total: np.ndarray | None, dt: float, limit: float, low: float, high: float) -> Step:
    shown, total = _limited(np.zeros_like(rate) if total is None else total, limit, low, high, 0)
    return shown, total + rate * dt


def _limited(total: np.ndarray, limit: float, low: float, high: float, end: int) -> Step:
    """What is shown, and what is kept. With an `end` of 1, a loop includes `high` itself."""
    span = high - low
    if not limit:
        return total, total
    if limit == 1 or span <= 0:
        return (held := np.minimum(np.maximum(total, low), high)), held
    return (low + (total - low) % (span + end) if limit == 2 else high - abs((total - low) % (2 * span) - span)), total


@chop(
    "count",
    inputs=INPUT,
    params=[
        _THRESHOLD,
        Param("step", "float", 1, "Added each time.", range=(-2, 2)),
        *_LIMITS,
        Param("high", "float", 3, "And the most.", range=(-10, 10)),
        RESET,
    ],
)
def count(node: Build) -> Channels:
    """Counts the times that its input comes on."""
    return with_memory(node, _count, **_settings(node))


def _count(x: np.ndarray, state: Any, threshold: float, step: float, limit: float, low: float, high: float) -> Step:
    was_on, total = state or (np.False_, np.zeros_like(x))
    is_on = x > threshold
    shown, total = _limited(total + step * (is_on & ~was_on), limit, low, high, 1)
    return shown, (is_on, total)


@chop(
    "trigger",
    inputs=INPUT,
    params=[
        _THRESHOLD,
        _seconds("attack", 0.02, "From 0 up to 1."),
        _seconds("decay", 0.1, "From 1 down to the sustain."),
        Param("sustain", "float", 0.6, "The level held while the input stays on.", min=0, max=1),
        _seconds("release", 0.4, "From 1 down to 0, once the input is off."),
        RESET,
    ],
)
def trigger(node: Build) -> Channels:
    """An envelope, started when its input comes on. The attack always finishes, so one frame's `beat` is enough."""
    return with_memory(node, _envelope, dt=node.dt, **_settings(node))


def _envelope(
    x: np.ndarray, state: Any, dt: float, threshold: float, attack: float, decay: float, sustain: float, release: float
) -> Step:
    was_on, is_rising, level = state or (np.False_, np.False_, np.zeros_like(x))
    is_on = x > threshold
    is_rising = is_rising | (is_on & ~was_on)
    up, settling, down = (abs(dt) / seconds if seconds else 1 for seconds in (attack, decay, release))
    falling = np.where(is_on, np.maximum(level - settling * (1 - sustain), np.minimum(level, sustain)), level - down)
    level = np.clip(np.where(is_rising, level + up, falling), 0, 1)
    return level, (is_on, is_rising & (level < 1 - 1e-9), level)


@chop(
    "trail",
    inputs=INPUT,
    params=[Param("samples", "int", 120, "How many frames it keeps.", min=1, max=65536, range=(1, 600)), RESET],
)
def trail(node: Build) -> Channels:
    """The recent past of each channel, a sample a frame, with the newest last."""
    return with_memory(node, _trail, **_settings(node))


def _trail(x: np.ndarray, past: np.ndarray | None, samples: float) -> Step:
    past = x[:, -1:] if past is None else np.hstack([past, x[:, -1:]])[:, -int(samples) :]
    return np.pad(past, [(0, 0), (int(samples) - past.shape[1], 0)], "edge"), past
