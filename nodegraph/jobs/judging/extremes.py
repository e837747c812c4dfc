"""Trying a graph at its defaults, its presets and the ends of each exposed parameter."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import Error
from ...graph.params import Param, has_expression
from ..events import FAULT, NOTE, WARNING, Finding
from .measures import STEP
from .subject import GLANCE, STARE, Subject, Take


@dataclass(frozen=True)
class Trial:
    value: Any
    must_cook: bool = True  # The author allows it. Otherwise it is our guess, good only for seeing a change.
    must_show: bool = False  # The author offers it, so it should give a picture too.


def trials(param: Param) -> list[Trial]:
    match param.type:
        case "bool" | "pulse":
            found = [Trial(value, must_show=param.type == "bool") for value in (False, True)]
        case "menu":
            found = [Trial(option, must_show=True) for option in param.options]
        case "color":
            found = [Trial([[grey] * 3] * param.length or [grey] * 3) for grey in (0.0, 1.0)]
        case "palette":
            found = [Trial(name) for name in ("mono", "spectrum")]
        case "text":
            found = [Trial("Other words 42", must_cook=False)]
        case "file":
            found = []
        case _:
            low, high = _span(param)
            offered = param.range or (param.min, param.max)
            found = [
                Trial(_allowed(param, end), given is not None, given is not None)
                for end, given in zip((low, high), offered, strict=True)
            ]
            # A lower limit is often 0, where things divide by it. An upper one may cost any amount to cook.
            found += [Trial(_allowed(param, param.min))] if param.min is not None and param.min < low else []
    return [trial for trial in found if param.coerce(trial.value) != param.coerce(param.default)]


def _span(param: Param) -> tuple[float, float]:
    """The slider's ends; or the limits; or some way each side of the default."""
    if param.range:
        return param.range[0], param.range[1]
    middle = 0.0 if has_expression(param.default) else float(np.mean(param.coerce(param.default)))
    reach = max(abs(middle), 1)
    return middle - reach if param.min is None else param.min, middle + reach if param.max is None else param.max


def _allowed(param: Param, number: float) -> float:
    low, high = -np.inf if param.min is None else param.min, np.inf if param.max is None else param.max
    if param.type == "int":
        return int(np.clip(round(number), np.ceil(low), np.floor(high)))
    return float(np.clip(number, low, high))


def output(subject: Subject) -> Iterator[Finding]:
    """At the defaults and in each preset."""
    yield from _tried(subject, subject.usual, {}, "at the defaults", FAULT)[1]
    for name, values in subject.graph.presets.items():
        yield from _tried(subject, subject.soon, values, f"in the preset '{name}'", FAULT)[1]


def parameters(subject: Subject) -> Iterator[Finding]:
    # What is wrong at the defaults is said once, of them.
    known = {finding.check for finding in _tried(subject, subject.usual, {}, "", FAULT)[1]}
    for name, param in subject.graph.exposed.items():
        if not trials(param):
            yield Finding("parameter", NOTE, f"'{name}' was not tried: no other value for it is known", parameter=name)
            continue
        matters = False
        for trial in trials(param):
            where = f"with {name} = {_written(trial.value)}"
            frames, level = (subject.soon, WARNING) if trial.must_show else (subject.brief, None)
            take, findings = _tried(subject, frames, {name: trial.value}, where, level)
            matters = matters or take is None or take.differs(subject.take(frames, subject.size(GLANCE)))
            yield from (
                each._replace(parameter=name) for each in findings if trial.must_cook and each.check not in known
            )
        if not matters and subject.bare and not subject.shows_cards:
            with subject.with_cards():
                matters = _ever_matters(subject, param)
        if not matters and not _ever_matters(subject, param):
            yield Finding(
                "parameter", FAULT, f"'{name}' does nothing: no value tried changes any output", parameter=name
            )


def _written(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value).lower() if isinstance(value, bool) else str(value)


def _tried(
    subject: Subject, frames: Sequence[int], values: Mapping[str, Any], where: str, level: str | None
) -> tuple[Take | None, list[Finding]]:
    """`level` is that of a picture with nothing to see in it; None lets one pass."""
    try:
        take, findings = subject.take(frames, subject.size(GLANCE), values), []
        if take.not_finite:
            text = f"{where}, node '{take.not_finite}' gives values that are not finite"
            findings.append(Finding("finite", FAULT, text, take.not_finite))
        elif level and subject.is_picture and _emptiness(subject, take):
            closer = subject.take(subject.throughout, subject.size(STARE), values)
            if found := _emptiness(subject, closer):
                findings.append(Finding(found[0], level, f"{where}, {found[1]}"))
    except Error as error:
        error.file = ""
        return None, [Finding("cooks", FAULT, f"{where}, {error}", error.node)]
    return take, findings


def _emptiness(subject: Subject, take: Take) -> tuple[str, str] | None:
    """What is wrong with every one of the frames, if anything."""
    colors = [np.nan_to_num(frame[0][..., :3]) for frame in take.frames]
    over = min(np.mean(rgb.max(axis=2) > 1.05) for rgb in colors)
    if over > 0.5 and not subject.is_data:
        return "blown_out", f"the picture is blown out: {over:.0%} of it is brighter than a screen can show"
    if not any(np.ptp(frame[0], axis=(0, 1)).any() for frame in take.frames) if subject.is_data else take.is_flat:
        *color, alpha = np.rint(take.pictures[0][0, 0] * 255).astype(int).tolist()
        return "flat", "the picture is flat: all of it is " + (f"#{bytes(color).hex()}" if alpha else "transparent")
    white = min(np.mean(rgb.min(axis=2) > 1 - STEP) for rgb in colors)
    if white > 0.95 and not subject.is_data:
        return "blown_out", f"the picture is blown out: {white:.0%} of it is pure white"
    return None


def _ever_matters(subject: Subject, param: Param) -> bool:
    """Look harder: between its ends, for longer, larger, and while each other parameter is away from its default."""
    values = [trial.value for trial in trials(param)]
    if param.type in ("float", "int", "vec2", "vec3", "vec4"):
        low, high = _span(param)
        values.append(_allowed(param, low + 0.382 * (high - low)))  # At both ends, an angle may have come full circle.
    others = [other for other in subject.graph.exposed.values() if other.name != param.name]
    settings = [*subject.graph.presets.values(), *({other.name: t.value} for other in others for t in trials(other))]
    looks: list[tuple[Any, int, Mapping[str, Any]]] = [(subject.throughout, GLANCE, {}), (subject.soon, STARE, {})]
    for frames, side, setting in [*looks, *((subject.soon, GLANCE, setting) for setting in settings)]:
        size = subject.size(side)
        try:
            usual = subject.take(frames, size, setting)
        except Error:
            continue  # The setting's own trial tells of it.
        try:
            if any(subject.take(frames, size, {**setting, param.name: value}).differs(usual) for value in values):
                return True
        except Error:
            return True  # What can break the graph is not idle.
    return False
