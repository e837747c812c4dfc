"""Custom parameters, and the exposed parameters that they become."""

import keyword
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...errors import GraphError
from .values import expect, number, text_of, value_of

_LETTERED = ("XY", "XYZ", "XYZW", "UV", "UVW", "WH", "RGB", "RGBA")
_REFERENCES = ("OP", "COMP", "TOP", "CHOP", "SOP", "DAT", "MAT", "POP", "Object", "PanelCOMP")
_TYPES = {
    **dict.fromkeys(("Float", *_LETTERED), "float"),
    **dict.fromkeys(("Str", "StrMenu", "File", "FileSave", "Folder"), "text"),
    **{"Int": "int", "Toggle": "bool", "Menu": "menu", "Pulse": "pulse", "Momentary": "pulse"},
}
_TAKEN = ("nodes", "time", "frame", "dt", "fps", "width", "height", "pi")  # Translations use these names.


@dataclass(eq=False)
class Custom:
    """One definition, which is several parameters if it has components: `Tint` is `Tintr`, `Tintg` and `Tintb`."""

    page: str
    fields: dict[str, Any]

    def __post_init__(self) -> None:
        self.name: str = expect(self.fields.get("name"), str, "a custom parameter's name")
        self.style: str = expect(self.fields.get("style", "Float"), str, f"the style of '{self.name}'")
        if not self.name.isidentifier():
            raise GraphError(f"{self.name!r} cannot name a custom parameter")
        self.exposed_name = self.name + "_" * (keyword.iskeyword(self.name) or self.name in _TAKEN)
        self.options = [text_of(word) for word in expect(self.fields.get("menuNames"), list, "'menuNames'")]
        given = self.fields.get("values", self.fields.get("value"))
        most = len(self.style) if self.style in _LETTERED else 4 if self.style in ("Float", "Int") else 1
        usual = len(given) if isinstance(given, list) else most if self.style in _LETTERED else 1
        self.size = max(1, min(int(number(self.fields.get("size", usual))), most))
        self.defaults = [0 if part is None and self.is_numeric else part for part in self.each("default")]
        if self.fields.get("defaultMode") in ("expression", "bind", "EXPRESSION", "BIND"):
            is_bind = self.fields["defaultMode"].lower() == "bind"
            sources = self.each("defaultBindExpr" if is_bind else "defaultExpr")
            unset = [f"={source}" if source else part for source, part in zip(sources, self.defaults, strict=True)]
        else:
            unset = self.defaults
        stated = self.each("values" if "values" in self.fields else "value")
        self.values = [
            value_of(fallback if part is None else part) for part, fallback in zip(stated, unset, strict=True)
        ]

    def each(self, key: str) -> list[Any]:
        """A field for each component; a single value stands for all."""
        value = self.fields.get(key)
        return [*value, *[None] * self.size][: self.size] if isinstance(value, list) else [value] * self.size

    @property
    def is_reference(self) -> bool:
        return self.style in _REFERENCES

    @property
    def is_numeric(self) -> bool:
        return _TYPES.get(self.style) in ("float", "int", "bool", "pulse")

    @cached_property
    def kind(self) -> str:
        """The type of one component as an exposed parameter; empty if it cannot be one."""
        kind = _TYPES.get(self.style, "")
        return "text" if kind == "menu" and not self.options else kind

    @property
    def is_color(self) -> bool:
        return self.style.startswith("RGB") and self.size > 2

    @cached_property
    def parts(self) -> list[str]:
        if self.style in _LETTERED:
            return [self.name + letter.lower() for letter in self.style[: self.size]]
        return [f"{self.name}{index + 1}" for index in range(self.size)] if self.size > 1 else [self.name]

    def limits(self, index: int) -> tuple[float, float]:
        low, high = (self.each(key)[index] for key in ("min", "max"))
        return (
            number(low or 0) if self.each("clampMin")[index] else -math.inf,
            number(1 if high is None else high) if self.each("clampMax")[index] else math.inf,
        )

    def constant(self, index: int, value: Any) -> Any:
        """A value that is not an expression, as the exposed parameter holds it."""
        if self.kind == "menu":
            if text_of(value) in self.options and not (type(value) is int and value in range(len(self.options))):
                return text_of(value)
            return self.options[value if type(value) is int and value in range(len(self.options)) else 0]
        if not self.is_numeric:
            return text_of(value)
        if self.kind in ("bool", "pulse"):
            return self.kind == "bool" and bool(number(value))
        low, high = self.limits(index)
        held = min(max(number(value), low), high)
        return int(held) if self.kind == "int" else held

    def declaration(self) -> dict[str, Any]:
        """Its `[exposed]` table, but for the default."""
        table: dict[str, Any] = {
            "type": "color" if self.is_color else f"vec{self.size}" if self.size > 1 else self.kind
        }
        if self.kind == "menu":
            table["options"] = self.options
        if self.kind in ("float", "int") and not self.is_color:
            lows, highs = zip(*map(self.limits, range(self.size)), strict=True)
            table |= {key: limit for key, limit in (("min", min(lows)), ("max", max(highs))) if math.isfinite(limit)}
            slider = [number(end or 0) for end in self.each("normMin")]
            slider += [1 if end is None else number(end) for end in self.each("normMax")]
            table["range"] = [min(slider), max(slider)]
        helps = dict.fromkeys(text_of(help) for help in self.each("help") if help)
        words = {"label": text_of(self.each("label")[0]), "group": self.page, "help": " ".join(helps)}
        return table | {key: text for key, text in words.items() if text}


def read_pages(pages: Any, templates: dict[str, Any]) -> Iterator[Custom]:
    if isinstance(pages, list):  # The earliest files.
        for fields in pages:
            yield Custom(text_of(expect(fields, dict, "a custom parameter").get("page")), fields)
        return
    for page, entries in expect(pages, dict, "'custom_pars'").items():
        values: dict[str, Any] = {}
        if isinstance(entries, dict):
            if (template := text_of(entries.get("$t"))) not in templates:
                raise GraphError(f"the page '{page}' uses the template '{template}', which the file lacks")
            values, entries = entries, templates[template]
        for entry in expect(entries, list, f"the page '{page}'"):
            fields = expect(entry, dict, "a custom parameter")
            name = text_of(fields.get("name"))
            yield Custom(page, fields | {"values": values[name]} if name in values else fields)
