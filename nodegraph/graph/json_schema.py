"""A JSON Schema of graph files, made from the installed operators, for editors that complete and check TOML.

It is draft 7, which those editors know best. What only opening a graph can tell, such as a wire to nothing or the
uniforms in a node's code, it lets through.
"""

from dataclasses import fields, replace
from typing import Any

from .operators import Operator, registry
from .palettes import PALETTES
from .params import EXPOSABLE, HEX_COLOR, Param, plain
from .schema import COMPONENT_SETTINGS, IMAGE_KEYS, NODE_TYPES, SETTINGS, VERSION

Schema = dict[str, Any]
_TEXT: Schema = {"type": "string"}
_NUMBER: Schema = {"type": "number"}
_EXPRESSION = {"type": "string", "pattern": "^=(?!=)"}


def json_schema() -> Schema:
    stop = _table({"at": _value(Param("at")), "color": _ref("color")}, required=["at", "color"])
    definitions = {
        "expression": _EXPRESSION,
        "color": _either(
            {"type": "string", "pattern": f"^({HEX_COLOR})$"}, _some(_value(Param("")), 3, 4), _value(Param(""))
        ),
        "palette": _either({"enum": list(PALETTES)}, _some(_either(_ref("color"), stop), 1), _ref("expression")),
        "exposed": _exposed(),
        "node": _node(),
    }
    version = {"const": VERSION, "description": "The format version."}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "nodegraph graph",
        **_table({"nodegraph": version, **_network(list(SETTINGS))}, required=["nodegraph"]),
        "definitions": definitions,
    }


def _network(settings: Any) -> dict[str, Schema]:
    """The keys that a graph and a component share."""
    keys = {name: _described(SETTINGS[name], _value(SETTINGS[name], expressions=False)) for name in settings}
    return keys | {
        "tags": _described(SETTINGS["tags"], _some(_TEXT)),
        "exposed": _each(_ref("exposed"), "Parameters for those who use it."),
        "presets": _each({"type": "object"}, "Named sets of exposed values."),
        "controls": _each({"type": "object"}, "Controller mappings."),
        "frames": _each({"type": "object"}, "The editor's comment frames."),
        "nodes": _each(_ref("node"), "Its nodes, by name.") | {"propertyNames": {"pattern": "^[^./]+$"}},
    }


def _exposed() -> Schema:
    keys: dict[str, Schema] = {field.name: _TEXT for field in fields(Param)[1:]}
    keys |= {"type": {"enum": list(EXPOSABLE)}, "default": {}, "min": _NUMBER, "max": _NUMBER}
    return _table(keys | {"range": _some(_NUMBER, 2, 2), "options": _some(_TEXT), "length": {"type": "integer"}})


def _node() -> Schema:
    wires = _either(_TEXT, _some(_TEXT))
    keys: dict[str, Schema] = {
        "op": {"enum": list(registry())},
        "inputs": _either(wires, _each(wires, "Wires by port.")),
        "file": _TEXT,
        "code": _either(_TEXT, _each(_TEXT, "Each part of the code.")),
        "params": {"type": "object"},
        "bypass": {"type": "boolean"},
        "comment": _TEXT,
    }
    keys = {key: schema | {"description": NODE_TYPES[key][1].capitalize() + "."} for key, schema in keys.items()}
    keys |= {name: _described(param, _value(param)) for name, param in IMAGE_KEYS.items()}
    keys["pos"] = _some(_NUMBER, 2, 2) | {"description": "Its place in the editor."}
    inside = _network(COMPONENT_SETTINGS)
    only_components = _when("component", {}) | {"else": {"propertyNames": {"not": {"enum": list(inside)}}}}
    cases = [_when(name, _operator(operator)) for name, operator in registry().items()]
    return _table(keys | inside, required=["op"]) | {"allOf": [only_components, *cases]}


def _when(op: str, then: Schema) -> Schema:
    return {"if": {"properties": {"op": {"const": op}}, "required": ["op"]}, "then": then}


def _operator(operator: Operator) -> Schema:
    """One that reads its ports and parameters from a node's code or file may have any others too."""
    interface, is_open = operator.interface, operator.declare is not None
    if is_open and operator.language:  # Those of its template are only an example.
        return {"description": operator.help}
    params = {param.name: _described(param, {} if is_open else _value(param)) for param in interface.params}
    keys = {"params": _table(params) | {"additionalProperties": is_open}}
    if not is_open:
        keys["inputs"] = _table({port.name: {"description": port.help} for port in interface.inputs})
        del keys["inputs"]["type"]  # A list is by position, and has no names to check.
    return {"description": operator.help, "properties": keys}


def _value(param: Param, expressions: bool = True) -> Schema:
    """All the ways to write a value that `Param.coerce` takes."""
    limits = {key: limit for key, limit in (("minimum", param.min), ("maximum", param.max)) if limit is not None}
    formula = [_ref("expression")] if expressions else []
    number = _either({"type": "integer" if param.type == "int" else "number", **limits}, *formula)
    if param.length:
        one = _either(number, _value(replace(param, length=0)))
        return _either(one, _some(one, 0, param.width))
    match param.type:
        case "float" | "int":
            return number
        case "bool" | "pulse":
            return _either({"enum": [True, False, 0, 1]}, *formula)
        case "vec2" | "vec3" | "vec4":
            return _either(_some(number, param.width, param.width), number)
        case "menu":
            index = {"type": "integer", "minimum": 0, "maximum": len(param.options) - 1}
            return _either({"enum": list(param.options)}, index, *formula)
        case "color" | "palette":
            return _ref(param.type)
    return {} if param.type == "data" else _TEXT


def _described(param: Param, schema: Schema) -> Schema:
    schema = {"allOf": [schema]} if "$ref" in schema else schema  # In draft 7, a reference hides what stands beside it.
    return schema | {"description": param.help + f" ({param.unit})" * bool(param.unit), "default": plain(param.default)}


def _table(keys: dict[str, Schema], **more: Any) -> Schema:
    return {"type": "object", "properties": keys, "additionalProperties": False, **more}


def _each(entry: Schema, description: str) -> Schema:
    return {"type": "object", "additionalProperties": entry, "description": description}


def _some(item: Schema, fewest: int = 0, most: int | None = None) -> Schema:
    return {"type": "array", "items": item, "minItems": fewest} | ({} if most is None else {"maxItems": most})


def _either(*options: Schema) -> Schema:
    return options[0] if len(options) == 1 else {"anyOf": list(options)}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}
