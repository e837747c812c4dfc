"""Imports point down the layers, and each outside library is called from one of them."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    {"cli", "editor", "notebook"},
    {"live", "jobs"},
    {"api"},
    {"exchange"},
    {"cook"},
    {"gpu", "media"},
    {"graph"},
    {"lang"},
    {"atomic", "children", "extras", "limits"},
    {"errors"},
]
DEPTH = {package: depth for depth, layer in enumerate(LAYERS) for package in layer}
HOMES = {"moderngl": {"gpu"}, "av": {"media"}, "OpenImageIO": {"media"}, "dearpygui": {"editor"}, "typer": {"cli"}}
SOURCES = [
    path for path in sorted(ROOT.glob("nodegraph/**/*.py")) if path.parent.name != "nodegraph" or path.stem in DEPTH
]


def imports(path):
    """Every module that a file imports, at any depth within it, by its full name."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*package[: len(package) + 1 - node.level]] if node.level else []
            yield from ([*base, *filter(None, (node.module or "").split(".")), alias.name] for alias in node.names)


def test_imports_point_down():
    wrong = []
    for path in SOURCES:
        own = path.relative_to(ROOT).parts[1].removesuffix(".py")
        for top, *rest in imports(path):
            points_up = top == "nodegraph" and DEPTH.get(rest[0] if rest else "", -1) < DEPTH[own]
            if points_up or own not in HOMES.get(top, {own}):
                wrong.append(f"{path.relative_to(ROOT)} imports {'.'.join([top, *rest])}")
    assert len(SOURCES) > 40
    assert wrong == []


def test_the_built_in_operators_use_the_public_api_alone():
    wrong = [
        f"{path.relative_to(ROOT)} imports {'.'.join(name)}"
        for path in ROOT.glob("nodes/**/*.py")
        for name in imports(path)
        if (name[0] == "nodegraph" and name[1:2] != ["api"]) or name[0] in HOMES
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("", "numpy moderngl networkx dearpygui av PIL typer rich"),
        ("ng.load('kaleidoscope').add('blur')", "moderngl dearpygui av PIL typer rich scipy lark"),
        ("ng.Engine(ng.load('kaleidoscope'), size=(8, 8)).render()", "dearpygui av PIL typer rich scipy lark"),
    ],
)
def test_only_what_is_needed_is_loaded(code, absent):
    script = f"import sys, nodegraph as ng\n{code}\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "nodegraph" in loaded
    assert set(absent.split()) & set(loaded) == set()
