"""Points and scenes: their signals, their stages, and how a scene is drawn. Operators have it as `api.geometry`."""

from ...gpu.terms import Rules
from ...lang.unit import Unit, library_unit, read_unit
from .code import Buffer, Code, Supplied, supplied
from .drawing import Scene, fill
from .points import SHAPES, STANDARD, Points, Shapes, default, empty
from .pointwise import Routine, common_attributes, counted, declared, each_point, no_points, read
from .preview import ORBIT, framing
from .scene import (
    IDENTITY,
    Camera,
    Cameras,
    Environment,
    Environments,
    Geometry,
    Light,
    Lights,
    Material,
    Materials,
    Matrix,
    Shape,
    looking,
    matrix,
    orbiting,
    placed,
)

__all__ = [
    "IDENTITY",
    "ORBIT",
    "SHAPES",
    "STANDARD",
    "Buffer",
    "Camera",
    "Cameras",
    "Code",
    "Environment",
    "Environments",
    "Geometry",
    "Light",
    "Lights",
    "Material",
    "Materials",
    "Matrix",
    "Points",
    "Routine",
    "Rules",
    "Scene",
    "Shape",
    "Shapes",
    "Supplied",
    "Unit",
    "common_attributes",
    "counted",
    "declared",
    "default",
    "each_point",
    "empty",
    "fill",
    "framing",
    "library_unit",
    "looking",
    "matrix",
    "no_points",
    "orbiting",
    "placed",
    "read",
    "read_unit",
    "supplied",
]
