"""Points and scenes: their signals, their stages, and how a scene is drawn. Operators have it as `api.geometry`."""

from ...gpu.raster import Rules
from ...lang.unit import Unit, library_unit, read_unit
from .code import Buffer, Code, Supplied, supplied
from .drawing import Scene, fill
from .points import SHAPES, STANDARD, Points, Shapes, default, empty
from .pointwise import Routine, common_attributes, counted, declared, each_point, no_points, read
from .preview import ORBIT, framing
from .scene import IDENTITY, Camera, Cameras, Environment, Environments, Geometry, Light, Lights, Material, Materials, Matrix, Shape, looking, matrix, orbiting, placed

__all__ = ['Rules', 'Unit', 'library_unit', 'read_unit', 'Buffer', 'Code', 'Supplied', 'supplied', 'Scene', 'fill', 'SHAPES', 'STANDARD', 'Points', 'Shapes', 'default', 'empty', 'Routine', 'common_attributes', 'counted', 'declared', 'each_point', 'no_points', 'read', 'ORBIT', 'framing', 'IDENTITY', 'Camera', 'Cameras', 'Environment', 'Environments', 'Geometry', 'Light', 'Lights', 'Material', 'Materials', 'Matrix', 'Shape', 'looking', 'matrix', 'orbiting', 'placed']
