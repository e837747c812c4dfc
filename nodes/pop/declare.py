"""Declaring an operator whose parameters, image inputs and help are those of its GLSL."""

from collections.abc import Callable, Sequence
from inspect import cleandoc
from typing import Any

from nodegraph.api import Build, Interface, Operator, Param, Points, Port, geometry, shader_interface

POINTS_IN = (Port("points", "pop", "The points."),)
POINTS_OUT = (Port("out", "pop"),)


def glsl_operator(
    name: str,
    file: str,
    *,
    inputs: Sequence[Port] = POINTS_IN,
    outputs: Sequence[Port] = POINTS_OUT,
    params: Sequence[Param] = (),
    **more: Any,
) -> Callable[[Callable[[Build], Any]], Operator]:
    """`params` come before those of the file's uniforms that have help. A docstring replaces the file's help."""

    def declare(lower: Callable[[Build], Any]) -> Operator:
        def describe() -> Interface:
            found = shader_interface(geometry.library_unit(file))
            help = " ".join(cleandoc(lower.__doc__ or found.help).split())
            return Interface([*inputs, *found.inputs], outputs, [*params, *(p for p in found.params if p.help)], help)

        return Operator(name, name.partition(".")[0], describe, lower, **more)

    return declare


def incoming(node: Build) -> Points:
    return node.input() or geometry.no_points(node)


def around(file: str, *before: str) -> geometry.Unit:
    """One of our files, after some generated text that it uses."""
    return geometry.read_unit("\n".join([*before, f'#include "{file}"']))
