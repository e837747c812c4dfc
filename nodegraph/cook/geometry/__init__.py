"""Points and scenes: their signals, their stages, and how a scene is drawn. Operators have it as `api.geometry`."""

from ...lang.unit import Unit, library_unit, read_unit
from .code import Buffer, Code, Supplied, supplied
from .points import SHAPES, STANDARD, Points, Shapes, default
from .pointwise import Routine, common_attributes, counted, declared, each_point, no_points, read

__all__ = [
    "SHAPES",
    "STANDARD",
    "Buffer",
    "Code",
    "Points",
    "Routine",
    "Shapes",
    "Supplied",
    "Unit",
    "common_attributes",
    "counted",
    "declared",
    "default",
    "each_point",
    "library_unit",
    "no_points",
    "read",
    "read_unit",
    "supplied",
]
