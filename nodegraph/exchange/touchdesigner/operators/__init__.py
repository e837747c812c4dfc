"""The converters, by family. Importing a module puts its rows in `table.KINDS`."""

from . import channels, colour, flow, mixing, points, scene, shaders, sources, space

__all__ = ["channels", "colour", "flow", "mixing", "points", "scene", "shaders", "sources", "space"]
