"""Reading the values of options that several commands have."""

import os
import re
from fractions import Fraction
from typing import Annotated, Any

import typer

from . import completion


def option(panel: str, help: str, metavar: str | None = None, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel, **more)


Values = Annotated[
    list[str] | None,
    option("Graph", "An exposed parameter, or node.param.", "NAME=VALUE", "--set", autocompletion=completion.values),
]
Preset = Annotated[
    str | None, option("Graph", "One of the graph's presets.", "NAME", autocompletion=completion.presets)
]


def size(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*0*([1-9]\d{0,11})\s*[xX\u00d7,]\s*0*([1-9]\d{0,11})\s*", text)):
        raise typer.BadParameter(f"'{text}' is not a size such as 1920x1080", param_hint="--size")
    return int(found[1]), int(found[2])


def rate(text: str | None) -> Fraction | None:
    if text is None:
        return None
    if not re.fullmatch(r"\d*\.?\d+|\d+/[1-9]\d*", text.strip()) or not Fraction(text):
        raise typer.BadParameter(f"'{text}' is not a rate such as 30, 29.97 or 30000/1001", param_hint="--fps")
    return Fraction(text)


def pairs(texts: list[str] | None, option: str) -> dict[str, str]:
    for text in texts or ():
        if not re.match(r"[^=]+=", text):
            raise typer.BadParameter(f"'{text}' is not of the form name=value", param_hint=option)
    return {name.strip(): value for name, _, value in (text.partition("=") for text in texts or ())}


def inputs(texts: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in texts:
        name, equals, path = text.partition("=")
        if not equals or os.path.exists(text) or os.path.dirname(name):
            name, path = "", text
        if name in found:
            raise typer.BadParameter("two files feed one input: name each, as name=FILE", param_hint="--input")
        found[name] = os.path.expanduser(path)  # A shell does not, after the `=`.
    return found
