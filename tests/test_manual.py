"""The manual is true: its examples run, its commands and options exist, and its links lead somewhere."""

import itertools
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from textwrap import dedent
from urllib.parse import unquote

import numpy as np
import pytest
import typer
from cooking import engine

import nodegraph as ng
from nodegraph.cli import app, options
from nodegraph.jobs.shots import SETTABLE
from nodegraph.live.mapping import Mapping

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)
COMMANDS = typer.main.get_command(app)
DASK_OPTIONS = ["--no-dashboard"]
SIZE = (32, 18)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for found in BLOCK.finditer(text):
            line = text.count("\n", 0, found.start()) + 1
            yield f"{page.name}:{line}", found[1], dedent(found[2])


def every_block(language):
    found = [pytest.param(code, id=place) for place, kind, code in blocks() if kind == language]
    assert found
    return pytest.mark.parametrize("code", found)


def command_lines():
    """The words after `nodegraph` on each line of a shell block, up to any pipe or redirection."""
    for place, language, code in blocks():
        for line in code.replace("\\\n", " ").splitlines() if language == "sh" else ():
            words = shlex.split(line, comments=True)
            if words[:1] == ["nodegraph"]:
                yield pytest.param(list(itertools.takewhile(lambda word: word not in "|>", words[1:])), id=place)


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def cooked(graph, node=None):
    with engine(graph, size=SIZE) as cooking:
        result = cooking.render(20, node=node)
        assert not cooking.errors()
    assert all(np.isfinite(array).all() for array in (result.values() if isinstance(result, dict) else [result]))
    return result


def test_every_block_is_run_or_is_known_not_to_be():
    assert {language for _, language, _ in blocks()} <= {"python", "toml", "glsl", "sh", "js", "yaml", "text", ""}


@every_block("python")
def test_python_runs(code, tmp_path):
    (tmp_path / "example.py").write_text(code, encoding="utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@every_block("toml")
def test_toml_cooks(code, tmp_path):
    """Field's examples are here too, as the code of a node."""
    table = tomllib.loads(code)
    if "project" in table:
        plugin = tomllib.loads((ROOT / "examples/plugin/pyproject.toml").read_text())
        assert table["project"]["entry-points"].keys() == plugin["project"]["entry-points"].keys()
        return
    for name in re.findall(r"^file = \"(.*)\.toml\"", code, re.M):
        ng.load(name).save(tmp_path / f"{name}.toml")
    (tmp_path / "example.toml").write_text(code if "nodegraph" in table else f"nodegraph = 1\n{code}", encoding="utf-8")
    graph = ng.load(tmp_path / "example.toml")
    if "nodegraph" in table:
        assert np.ptp(cooked(graph)[..., :3]) > 0.1
    else:
        for name in table.get("nodes", ()):
            cooked(graph, name)
    for name, control in table.get("controls", {}).items():
        Mapping.read(name, control)


@every_block("glsl")
def test_glsl_cooks(code):
    graph = ng.Graph()
    if "P[id]" in code or "void point" in code:
        source = graph.add("pop.grid")
        node = graph.add("pop.glsl", graph.add("pop.neighbor", source) if "Nebr" in code else source, code=code)
        assert not np.array_equal(cooked(graph, node.name)["P"], cooked(graph, source.name)["P"])
    else:
        node = graph.add("glsl", code=code)
        for port in node.interface.inputs:
            graph.connect(graph.add("noise"), node, port.name)
        assert np.ptp(cooked(graph, node.name)[..., :3]) > 0.1


@pytest.mark.parametrize("words", list(command_lines()))
def test_a_command_parses_and_names_what_exists(words):
    given = COMMANDS.commands[words[0]].make_context(words[0], words[1:]).params
    options.size(given.get("size"))
    options.rate(given.get("fps"))
    values = options.pairs(given.get("values"), "--set")
    swept = options.pairs(given.get("sweep"), "--sweep")
    values |= {name: re.split(r",|\.\.", text)[0] for name, text in swept.items()}
    # A name with an extension is the reader's own file.
    for name in [*given.get("files", ()), given.get("file"), given.get("reference")]:
        if not name or "." in name:
            continue
        graph = ng.load(name)
        assert not given.get("node") or graph[given["node"]]
        assert not given.get("inputs") or any(node.op == "in" for node in graph)
        with engine(graph) as cooking:
            if given.get("preset"):
                cooking.preset(given["preset"])
            for parameter in values.keys() - SETTABLE:
                cooking.set(parameter, values[parameter])


@every_page
def test_options_exist(page):
    params = [param for command in (COMMANDS, *COMMANDS.commands.values()) for param in command.params]
    known = {"--help", *DASK_OPTIONS, *(name for param in params for name in param.opts + param.secondary_opts)}
    spans = " ".join(re.findall(r"`[^`]*`", prose(page)))
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", spans)) <= known


@every_page
def test_links_resolve(page):
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if "://" not in link:
            path, _, anchor = unquote(link).partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link
