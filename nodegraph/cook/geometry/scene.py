"""What the wires of a scene carry: cameras, lights, environments, materials and geometry."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ...errors import GraphError
from ...gpu.terms import Rules
from ...lang.expr import Expr, as_expr, fn
from ..stages import Image, Number, Signal, Stage
from .code import Supplied
from .points import Points

if TYPE_CHECKING:
    from ..build import Build

Matrix = Sequence[Expr]  # Sixteen numbers, a column at a time.
Vector = Sequence[Any]
IDENTITY = tuple(map(as_expr, np.eye(4).ravel().tolist()))


def matrix(node: "Build", function: Callable[..., np.ndarray], *args: Any) -> Matrix:
    """What a function of numbers gives as a 4 x 4 array. It runs only when they change."""
    return node.call(_columns, function, *args, returns=tuple(Number() for _ in range(16)))


def _columns(function: Callable[..., np.ndarray], *args: Any) -> list[float]:
    return function(*args).T.ravel().tolist()


def square(numbers: Sequence[float]) -> np.ndarray:
    return np.reshape(numbers, (4, 4)).T


def placed(parent: Vector, translate: Vector, rotate: Vector, scale: Vector = (1, 1, 1)) -> np.ndarray:
    """Scale; turn about x, y and z, in degrees; move; then do as the parent does."""
    own = np.diag([*scale, 1.0])
    for axis, angle in enumerate(np.radians(rotate)):
        turn, a, b = np.eye(4), (axis + 1) % 3, (axis + 2) % 3
        turn[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        own = turn @ own
    own[:3, 3] = translate
    return square(parent) @ own


def orbiting(parent: Vector, target: Vector, azimuth: float, elevation: float, away: float, roll: float) -> np.ndarray:
    """Azimuth 0 is on +z, and 90 on +x."""
    about = placed(parent, target, (-elevation, azimuth, 0))
    return placed(about.T.ravel().tolist(), (0, 0, away), (0, 0, roll))


def looking(parent: Vector, position: Vector, target: Vector, roll: float) -> np.ndarray:
    x, y, z = np.subtract(position, target)
    azimuth, elevation = np.degrees([np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))])
    return orbiting(parent, target, azimuth, elevation, float(np.hypot(np.hypot(x, z), y)), roll)


@dataclass(frozen=True, eq=False)
class Camera:
    """It looks along its own -z. `fov` and `span` measure the frame's height, or its width if it `is_wide`."""

    place: Matrix
    fov: Any = 40
    is_wide: Any = 0
    is_orthographic: Any = 0
    span: Any = 2
    near: Any = 0.05
    far: Any = 1000


@dataclass(frozen=True, eq=False)
class Light:
    place: Matrix  # A sun shines along its -z, and its shadows are centred on its origin.
    color: Vector  # sRGB
    intensity: Any = 1
    is_point: bool = False
    reach: Any = 0  # Where a point light has fallen to half; 0 for nowhere.
    shadow_pixels: Expr | None = None  # None if it casts no shadows.
    shadow_span: Any = 4
    shadow_softness: Any = 1


@dataclass(frozen=True, eq=False)
class Environment:
    zenith: Vector = (0.75, 0.82, 0.95)
    horizon: Vector = (0.7, 0.7, 0.72)
    ground: Vector = (0.35, 0.32, 0.3)
    image: Image | None = None  # Equirectangular; it takes the colours' place.
    ambient: Any = 0.3
    glow: Any = 0
    haze: Any = 0
    haze_falloff: Any = 0
    is_seen: Any = 0


@dataclass(frozen=True, eq=False)
class Material:
    vertex: Supplied
    pixel: Supplied
    rules: Rules
    author: Stage | None = None
    is_sprite: bool = False  # It draws a mesh's points, and not its faces.
    is_round: bool = False  # It leaves a sprite's corners empty, so one triangle will do.


@dataclass(frozen=True, eq=False)
class Shape:
    points: Points
    materials: Sequence["Materials | None"] = ()  # One, or one for each value of the attribute Material.
    place: Matrix = IDENTITY
    instances: Points | None = None
    align: str = ""  # The attribute of `instances` along which each copy's +y is turned.
    draw: str = "auto"  # Or points, or wire.
    cull: str = "none"
    is_visible: Any = 1


@dataclass(frozen=True, eq=False)
class Alternatives(Signal):
    """Things in a scene, each with a number that is 1 while it counts. A switch keeps all and sets those numbers."""

    items: Sequence[tuple[Any, Any]]

    @classmethod
    def of(cls, item: Any) -> Self:
        return cls([(as_expr(1), item)])

    def parts(self) -> dict[str, Expr]:
        return dict(_trees("", self.items))

    def present(self, values: Mapping[str, Any]) -> Any:
        raise GraphError(f"a {self.family} is not a picture: wire it into a render node, and render that")

    @classmethod
    def select(cls, node: "Build", index: Expr, options: Sequence[Any]) -> Signal:
        index = node.formula(fn.clamp(fn.floor(index), 0, len(options) - 1))
        found = [(place, *entry) for place, option in enumerate(options) if option for entry in option.items]
        return cls([(node.formula(when * fn.equal(index, place)), item) for place, when, item in found])

    def loop(self, node: "Build", target: Callable[[], Signal], steps: Expr, reset: Expr) -> Signal:
        raise GraphError(f"a {self.family} has nothing to feed back: loop its points or its picture")

    def chosen(self, node: "Build", fallback: Any) -> Any:
        """The one item that counts, for a family whose items are numbers and images."""
        if len(self.items) == 1 and self.items[0][0] == as_expr(1):
            return self.items[0][1]
        items = [fallback, *(item for _, item in self.items)]
        index = node.formula(sum(when * place for place, (when, _) in enumerate(self.items, 1)))

        def pick(values: Sequence[Any]) -> Any:
            if isinstance(values[0], tuple | list):
                return [pick(lane) for lane in zip(*values, strict=False)]
            if None in values:
                return node.select(index, values) if any(values) else None
            return node.pick(index, [as_expr(value) for value in values])

        return replace(fallback, **{f.name: pick([getattr(i, f.name) for i in items]) for f in fields(fallback)})


def _trees(path: str, value: Any) -> Iterator[tuple[str, Expr]]:
    if isinstance(value, Expr):
        yield path, value
    elif isinstance(value, Signal):
        yield from _trees(path, value.parts())
    elif isinstance(value, list | tuple | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _trees(f"{path}/{key}", item)
    elif isinstance(value, Supplied):
        yield from _trees(path, [*value.numbers(), *value.reads()])
    elif is_dataclass(value) and not isinstance(value, Stage):
        yield from _trees(path, vars(value))


class Cameras(Alternatives):
    family = "scene.camera"


class Lights(Alternatives):
    family = "scene.light"


class _Previewed(Alternatives):
    def preview(self, node: "Build", side: int | None) -> Image:
        from .preview import preview

        return preview(node, self, side)


class Environments(_Previewed):
    family = "scene.environment"


class Materials(_Previewed):
    family = "scene.material"


class Geometry(_Previewed):
    family = "scene.geometry"
