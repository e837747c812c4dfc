"""The operator API: all that the built-in library, or anyone's package, needs in order to add operators.

A package lists its operators under the entry-point group `nodegraph.operators`; `discover` finds them all.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib.resources import files
from importlib.resources.abc import Traversable
from inspect import cleandoc
from types import ModuleType
from typing import Any

from . import limits, media
from .cook import geometry
from .cook.build import Build, library_shader
from .cook.content import by_content
from .cook.geometry import Buffer, Points
from .cook.listening import samples_of
from .cook.shading import shade, shader_interface
from .cook.stages import Channels, Data, Image, Number, Output, Read, Samples, Signal, Slot, pick_number
from .cook.tasks import notify
from .errors import Error, FileError, GraphError, LimitError, MachineError, ShaderError, unknown
from .exchange import read_linked
from .graph.curves import ENDINGS, Key, read_curves, value_at
from .graph.files import Asset, FileName
from .graph.node import Node
from .graph.operators import Interface, Operator, Port, register
from .graph.params import Param
from .lang import isf, isf_shader, quirks, shadertoy
from .lang.expr import Const, Expr, fn, substitute
from .lang.glsl import Listing, expand
from .lang.shader import Shader, parse_shader, read_shader
from .media.analysis import BANDS
from .media.heard import NAMES as AUDIO_NAMES
from .media.heard import WAVEFORM

__all__ = [
    "AUDIO_NAMES",
    "BANDS",
    "ENDINGS",
    "WAVEFORM",
    "Asset",
    "Buffer",
    "Build",
    "Channels",
    "Const",
    "Data",
    "Error",
    "Expr",
    "FileError",
    "FileName",
    "GraphError",
    "Image",
    "Interface",
    "Key",
    "LimitError",
    "Listing",
    "MachineError",
    "Node",
    "Number",
    "Operator",
    "Output",
    "Param",
    "Points",
    "Port",
    "Read",
    "Samples",
    "Shader",
    "ShaderError",
    "Signal",
    "Slot",
    "by_content",
    "discover",
    "expand",
    "field_language",
    "fn",
    "geometry",
    "isf",
    "isf_shader",
    "library_shader",
    "limits",
    "media",
    "notify",
    "operator",
    "parse_shader",
    "pick_number",
    "quirks",
    "read_curves",
    "read_linked",
    "read_shader",
    "register",
    "samples_of",
    "shade",
    "shader_interface",
    "shadertoy",
    "substitute",
    "unknown",
    "value_at",
]


def operator(
    name: str,
    *,
    category: str = "",
    inputs: Sequence[Port] = (),
    outputs: Sequence[Port] = (Port("out"),),
    params: Sequence[Param] = (),
    **more: Any,
) -> Callable[[Callable[[Build], Any]], Operator]:
    """Declare an operator. The function lowers a node, and returns its signal or a dict of them by port.

    Its docstring is the operator's help. `more` holds any other field of `Operator`.
    """

    def declare(lower: Callable[[Build], Any]) -> Operator:
        help = " ".join(cleandoc(lower.__doc__ or "").split())
        family = name.partition(".")[0] if "." in name else "other"
        return Operator(name, category or family, partial(Interface, inputs, outputs, params, help), lower, **more)

    return declare


def field_language() -> ModuleType:
    """The Field compiler, loaded when first needed so that start-up does without its parser."""
    return importlib.import_module(".lang.field", __package__)


def discover(modules: str | None = None, shaders: str | None = None) -> Iterator[Operator]:
    """The operators in a package's modules, and those in a package's `<category>/<name>.glsl` files.

    The folders `lib` and `parts` hold shaders that are not operators.
    """
    if modules:
        for found in pkgutil.walk_packages(importlib.import_module(modules).__path__, f"{modules}."):
            members = vars(importlib.import_module(found.name)).values()
            yield from (member for member in members if isinstance(member, Operator))
    for folder in files(shaders).iterdir() if shaders else ():
        if folder.is_dir() and folder.name not in ("lib", "parts"):
            yield from (_shader_operator(folder.name, file) for file in folder.iterdir() if file.name.endswith(".glsl"))


def _shader_operator(category: str, file: Traversable) -> Operator:
    text = cache(partial(file.read_text, encoding="utf-8"))
    name = file.name.removesuffix(".glsl")
    return Operator(
        name,
        category,
        lambda: shader_interface(read_shader(text())),
        lambda node: shade(node, node.interface.code),
        source=text,
    )
