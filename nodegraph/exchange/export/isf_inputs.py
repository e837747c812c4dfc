"""What an ISF host supplies: the graph's controls, sound and pictures as INPUTS, and the names for them in GLSL."""

import re
from typing import Any

from ...cook.stages import Variable
from ...graph.params import Param
from ...lang.builtins import PLAIN_TYPE, signatures
from ...lang.expr import Expr
from ...lang.glsl import QUALIFIERS
from ...lang.quirks import RESERVED
from .program import Inlet, Program

_TAKEN = frozenset(
    "PASSINDEX RENDERSIZE TIME TIMEDELTA FRAMEINDEX DATE PROGRESS MOUSE WIDTH HEIGHT main void struct if else for do "  # noqa: SIM905
    "while break continue return discard true false precision asm class union enum typedef template this goto inline "
    "noinline public static extern external interface long short unsigned sizeof cast namespace using noise1 noise2 "
    "noise3 noise4 texture2D fma force_opaque".split()
).union(RESERVED, QUALIFIERS, signatures())
_OURS = re.compile(r"(gl|ng|isf|vv|IMG|GL)_|p\d+(n\d|_)|[di]?sampler|TD|\d|_")
_COUNTS = {"tempo": 200, "beat_index": 10_000, "bar_index": 10_000, "beat_in_bar": 3, "time_since_beat": 10}


class Inputs:
    def __init__(self, program: Program) -> None:
        self.entries: list[dict[str, Any]] = []
        self.spelled: dict[Expr, str] = {}  # Each variable, as a float.
        self.in_equations: dict[Expr, str] = dict(zip(program.size, ("$WIDTH", "$HEIGHT"), strict=True))
        self.images: dict[Inlet, str] = {}
        for inlet in program.inlets:
            # A host binds next to nothing to an input that it does not feed.
            extra = {"OPTIONAL": True} if inlet.has_stand_in else {}
            name = self._add(inlet.name if self.images else "inputImage", "image", LABEL=inlet.name, **extra)
            self.images[inlet] = name
            self.spelled[inlet.is_fed] = f"float(ng_size_{name}().x * ng_size_{name}().y > 1.0)"
        for param, variables in program.controls.values():
            self._control(param, list(variables))
        for feed in program.used_feeds():
            name = self._add(feed, "float", DEFAULT=0.0, MIN=0.0, MAX=float(_COUNTS.get(feed, 1)))
            self.spelled[program.feeds[feed]] = name
        clock = {"time": "TIME", "frame": "float(FRAMEINDEX)"}
        self.spelled |= {program.feeds[name]: text for name, text in clock.items() if name in program.feeds}
        self.spelled |= dict(zip(program.size, ("ng_frame.x", "ng_frame.y"), strict=True))
        self.spelled[program.fps] = f"(TIMEDELTA > 0.0 ? 1.0 / TIMEDELTA : {float(program.graph.fps)!r})"

    def _add(self, wanted: str, type: str, **keys: Any) -> str:
        name = re.sub(r"[\W_]+", "_", wanted, flags=re.A).rstrip("_") or "value"
        name = f"my{name.capitalize()}" if _OURS.match(name) else name
        while name in _TAKEN or PLAIN_TYPE.fullmatch(name) or any(name == entry["NAME"] for entry in self.entries):
            name += "2" if name.endswith("Value") else "Value"
        self.entries.append({"NAME": name, "TYPE": type, **keys})
        return name

    def _control(self, param: Param, variables: list[Variable]) -> None:
        values, label = [variable.value for variable in variables], param.label or param.name
        low, high = param.range or (
            min(0, 2 * min(values)) if param.min is None else param.min,
            max(1, 2 * max(values)) if param.max is None else param.max,
        )
        low, high = float(min(low, high, *values)), float(max(low, high, *values))
        keys: dict[str, Any]
        match "float" if param.length else param.type:
            case "bool":
                type, keys = "bool", {"DEFAULT": bool(values[0])}
            case "pulse":
                type, keys = "event", {}
            case "menu":
                options = list(param.options)
                type, keys = "long", {"DEFAULT": int(values[0]), "VALUES": [*range(len(options))], "LABELS": options}
            case "int":
                type, keys = "long", {"DEFAULT": int(values[0]), "MIN": int(low), "MAX": int(high)}
            case "vec2":
                type, keys = "point2D", {"DEFAULT": values, "MIN": [low] * 2, "MAX": [high] * 2}
            case "color":
                type, keys = "color", {"DEFAULT": values}
            case _:  # ISF has nothing for three or four plain numbers, or for an array.
                for index, variable in enumerate(variables):
                    part = "" if len(values) == 1 else f" {index if param.length else 'xyzw'[index]}"
                    keys = {"LABEL": label + part, "DEFAULT": variable.value, "MIN": low, "MAX": high}
                    self.spelled[variable] = self._add(param.name + part, "float", **keys)
                    self.in_equations[variable] = f"${self.spelled[variable]}"
                return
        name = self._add(param.name, type, LABEL=label, **keys)
        for letter, variable in zip("xyzw", variables, strict=False):
            self.spelled[variable] = f"{name}.{letter}" if len(variables) > 1 else f"float({name})"
