"""`Points`: what a wire between POPs carries."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from ...errors import GraphError
from ...lang.expr import Const, Expr
from ..stages import Image, Signal
from .code import Buffer
from .stages import PointStep

if TYPE_CHECKING:
    from ..build import Build

NONE = 0xFFFFFFFF  # In a list of neighbours, no point.
# The attributes that operators understand: each one's type, and its value for a point that lacks it.
STANDARD = {
    "P": ("vec3", "0.0"),
    "N": ("vec3", "0.0"),
    "Tex": ("vec3", "0.0"),
    "Color": ("vec4", "1.0"),
    "PointScale": ("float", "1.0"),
    "Material": ("uint", "0"),
    "PartVel": ("vec3", "0.0"),
    "PartForce": ("vec3", "0.0"),
    "PartMass": ("float", "1.0"),
    "PartDrag": ("float", "0.0"),
    "PartAge": ("float", "0.0"),
    "PartLifeSpan": ("float", "0.0"),
    "PartId": ("uint", "0"),
    "Alive": ("uint", "1"),  # A point with 0 here only holds a place: it is not drawn, found or written to a file.
    "Seam": ("int", "0"),  # From this point's index to that of the one whose place on a closed surface it shares.
}
SHAPES = {"faces": 3, "edges": 2}  # How many points each joins.


def default(name: str, type: str) -> str:
    """In GLSL, an attribute's value for a point that lacks it."""
    return f"{type}({STANDARD.get(name, ('', '0'))[1]})"


@dataclass(frozen=True)
class Shapes:
    """Faces or edges: for each, an array of its points' indices."""

    corners: Buffer
    count: Expr


class PointArrays(dict[str, np.ndarray]):
    """An array for each attribute, a row a point. `faces` and `edges` hold rows of indices into those."""

    faces = np.empty((0, 3), np.uint32)
    edges = np.empty((0, 2), np.uint32)


@dataclass(frozen=True, eq=False)
class Points(Signal):
    """An operator that leaves an attribute alone passes the same buffer on."""

    family = "pop"

    count: Expr
    attributes: Mapping[str, Buffer] = field(default_factory=dict)
    shapes: Mapping[str, Shapes] = field(default_factory=dict)  # `faces` and `edges`, if it has any.
    # For particles, each result so far that has added to their force. The last closes the loop if nothing else does.
    forced: list["Points"] | None = None
    step: PointStep | None = None  # What made these from the points before them, if a next step could fuse with it.

    def __getitem__(self, name: str) -> Buffer:
        if name not in self.attributes:
            raise GraphError(self.lacks(name))
        return self.attributes[name]

    def __contains__(self, name: str) -> bool:
        return name in self.attributes

    @property
    def names(self) -> list[str]:
        return [name for name in self.attributes if name != "Seam"]

    def lacks(self, name: str) -> str:
        spellings = {known.lower(): known for known in self.names}
        hint = "".join(
            f" (did you mean '{spellings[near]}'?)" for near in get_close_matches(name.lower(), spellings, 1)
        )
        return f"its points have no attribute '{name}'{hint}; they have {', '.join(self.names)}"

    def having(self, attributes: Mapping[str, Buffer], step: PointStep | None = None) -> Self:
        """The same points with some attributes added or replaced."""
        result = replace(self, attributes={**self.attributes, **attributes}, step=step)
        if self.forced is not None and "PartForce" in attributes:
            self.forced.append(result)
        return result

    def parts(self) -> dict[str, Expr]:
        parts: dict[str, Expr] = {".count": self.count, **self.attributes}
        for kind, shapes in self.shapes.items():
            parts |= {f".{kind}": shapes.corners, f".{kind}.count": shapes.count}
        return parts

    def rebuilt(self, parts: Mapping[str, Any]) -> Self:
        return replace(
            self,
            step=None,
            count=parts[".count"],
            attributes={name: part for name, part in parts.items() if not name.startswith(".")},
            shapes={kind: Shapes(parts[f".{kind}"], parts[f".{kind}.count"]) for kind in SHAPES if f".{kind}" in parts},
        )

    def present(self, values: Mapping[str, Any]) -> PointArrays:
        arrays = PointArrays({name: values[name] for name in self.names if name != "Alive"})
        vars(arrays).update({kind: values[f".{kind}"] for kind in self.shapes})
        if "Alive" in self and not (alive := values["Alive"] != 0).all():
            places = np.append(np.where(alive, np.cumsum(alive) - 1, NONE), NONE).astype(np.uint32)
            arrays.update({name: rows[alive] for name, rows in arrays.items()})
            if "Nebr" in arrays:
                arrays["Nebr"] = places[np.minimum(arrays["Nebr"], len(alive))]
            for kind in self.shapes:
                corners = places[getattr(arrays, kind)]
                setattr(arrays, kind, corners[(corners != NONE).all(axis=1)])
        return arrays

    def preview(self, node: "Build", side: int | None) -> Image:
        from .preview import preview

        return preview(node, self, side)

    @classmethod
    def select(cls, node: "Build", index: Expr, options: Sequence[Any]) -> Signal:
        from .pointwise import alike, no_points

        return super().select(node, index, alike(node, [option or no_points(node) for option in options]))

    def loop(self, node: "Build", target: Callable[[], Signal], steps: Expr, reset: Expr) -> Signal:
        from .pointwise import made_finite

        def fed_back() -> Signal:
            if not isinstance(points := target(), Points):
                return points
            if lost := [name for name in points.names if name not in self]:
                node.notice(f"{', '.join(lost)} will not come round the loop, since its input lacks that")
            return made_finite(node, points.matching(self), previous)

        previous = cast(Points, super().loop(node, fed_back, steps, reset))
        return previous

    def matching(self, start: "Points") -> Self:
        """Check that these points can take the place of those that start a loop."""
        for name, buffer in start.attributes.items():
            if name not in self or self[name].element != buffer.element:
                raise GraphError(f"its target must still have the {buffer.element} attribute '{name}'")
        return self


def empty(node: "Build", type: str, length: int = 0) -> Buffer:
    return node.call(np.empty, (0,), returns=Buffer(type, length))


def no_shapes(node: "Build", kind: str) -> Shapes:
    return Shapes(empty(node, "uint", SHAPES[kind]), Const(0.0))
