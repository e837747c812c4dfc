"""The commands that only tell. `info` and `ops` print the same facts as text or JSON."""

import json
import os
import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import Error
from ..jobs import Doctor
from . import completion
from .terminal import AsJson, File, plain, run

if TYPE_CHECKING:
    from ..graph.operators import Operator

Facts = dict[str, Any]


def info(file: File, as_json: AsJson = False) -> None:
    """Show a graph's settings, ports, exposed parameters, presets and files."""
    from ..exchange import gallery, load
    from ..exchange.importing import losses
    from ..graph.assets import files_read
    from ..graph.schema import SETTINGS

    graph = load(file)
    own = file if os.path.exists(file) else gallery()[file]
    assets = {graph.files.name_for(path): path.stat().st_size for path in files_read(graph) if not path.samefile(own)}
    assets |= {name: len(data) for name, data in graph.files.embedded.items()}
    facts: Facts = {key: graph.root.setting(key) for key in SETTINGS} | {"name": graph.title}
    for key, op in ("inputs", "in"), ("outputs", "out"):
        ports = [node for node in graph.nodes.values() if node.op == op]
        facts[key] = [{"name": n.name, "family": n.family(), "help": n.table.get("comment", "")} for n in ports]
    facts["exposed"] = {name: param.to_table() for name, param in graph.exposed.items()}
    facts["presets"], facts["nodes"] = graph.presets, len(list(graph))
    facts["assets"] = [{"name": name, "bytes": size} for name, size in assets.items()]
    facts["not_imported"] = [vars(loss) for loss in losses(graph)]
    if as_json:
        return _print_json(facts)
    width, height = graph.size
    _paragraph(graph.title, facts["description"])
    print(f"{width}x{height}, {graph.fps:g} frames a second, {graph.duration:g} s, {facts['nodes']} nodes")
    _section("About", [(key, _shown(facts[key])) for key in ("author", "license", "tags", "audio") if facts[key]])
    _interface(facts, facts["exposed"])
    _section(
        "Presets", [(name, ", ".join(f"{k}={_shown(v)}" for k, v in p.items())) for name, p in graph.presets.items()]
    )
    _section("Files", [(name, f"{size:,} bytes") for name, size in assets.items()])
    _section("Not imported", [(loss["node"], loss["reason"]) for loss in facts["not_imported"]])


def gallery() -> None:
    """List the graphs that ship with nodegraph. Every command opens them by name."""
    from .. import exchange

    described = {name: exchange.load(name).root.setting("description") for name in exchange.gallery()}
    _rows([(name, text.partition(". ")[0].rstrip(".")) for name, text in described.items()], indent="")


def ops(
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="One operator, to show in full.", autocompletion=completion.operators),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the operators, or show one's ports and parameters."""
    from ..graph.operators import find_operator, registry

    if as_json:
        return _print_json(_operator(find_operator(name)) if name else [*map(_operator, registry().values())])
    if name:
        facts = _operator(find_operator(name))
        _paragraph(name, facts["help"])
        return _interface(facts, facts["params"])
    for category, members in groupby(sorted(registry().values(), key=lambda op: op.category), lambda op: op.category):
        _section(category, [(op.name, op.help.partition(". ")[0].rstrip(".")) for op in members])


def schema() -> None:
    """Print a JSON Schema of graph files, with every installed operator, for a text editor."""
    from ..graph.json_schema import json_schema

    _print_json(json_schema())


def doctor() -> None:
    """Show the GL driver, codecs and devices found, and how to get what is missing."""
    findings = run(Doctor())
    _rows([("ok" if each.is_there else "missing", each.subject, each.detail) for each in findings], indent="")
    if any(each.is_needed for each in findings):
        raise Error("nothing can be rendered until there is an OpenGL driver")


def _operator(operator: "Operator") -> Facts:
    interface = operator.interface
    return {
        "name": operator.name,
        "category": operator.category,
        "help": operator.help,
        "inputs": [vars(port) for port in interface.inputs],
        "outputs": [vars(port) for port in interface.outputs],
        "params": {param.name: param.to_table() for param in interface.params},
    }


def _interface(facts: Facts, params: dict[str, Facts]) -> None:
    for key in "inputs", "outputs":
        _section(key.title(), [(port["name"], port["family"], port["help"]) for port in facts[key]])
    _section("Parameters", [(name, p["type"], _shown(p["default"]), _notes(p)) for name, p in params.items()])


def _notes(param: Facts) -> str:
    notes = [param.get("unit"), " | ".join(param.get("options", ()))]
    notes += [f"{key} {param[key]:g}" for key in ("min", "max") if key in param]
    notes += ["slider {:g} to {:g}".format(*param["range"])] if "range" in param else []
    return f"{param.get('help', '')} ({', '.join(filter(None, notes))})".removesuffix(" ()").strip()


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "…" if any(isinstance(item, dict | list) for item in value) else ",".join(map(_shown, value))
    return f"{value:.4g}" if isinstance(value, float) else str(value).lower() if isinstance(value, bool) else str(value)


def _print_json(facts: Any) -> None:
    print(json.dumps(facts, indent=2, default=str))


def _paragraph(title: str, text: str) -> None:
    typer.secho(plain(title), bold=True)
    for line in textwrap.wrap(text, 100):
        print(plain(line))


def _section(title: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        typer.secho(f"\n{title}", bold=True)
        _rows(rows)


def _rows(rows: Iterable[Sequence[str]], indent: str = "  ") -> None:
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 28) for column in zip(*cells, strict=True)]
    for row in cells:
        print(indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
