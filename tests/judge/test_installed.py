"""nodegraph's wheel and the example plug-in's, installed outside the checkout and used from there."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
SCRIPT = """\
import nodegraph as ng

graph = ng.Graph(size=(16, 8))
cloth: ng.Node = graph.add("weave", threads=2)
graph.add("out", graph.add("sort_rows", cloth, name="sorted"))
graph.save("cloth.toml")
with ng.Engine(ng.load("cloth.toml")) as engine:
    width, height = engine.output_size()
    print(ng.__file__, engine.render(node=cloth.name).mean() * width)
"""
MISTAKES = """\
import nodegraph as ng
ng.Grpah()
ng.Engine("kaleidoscope")
ng.Engine(ng.Graph()).render("3")
ng.load("a.toml").add("blur").nmae
"""


def test_the_wheels(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    skipped = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "docs", "tests", "benchmarks")
    shutil.copytree(ROOT, source, ignore=skipped)  # Building leaves files behind.

    def python(*words, status=0):
        env = os.environ | {"PYTHONPATH": str(site)}
        done = subprocess.run([sys.executable, *words], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    offline = "--no-index", "--no-deps", "--no-build-isolation", "--no-compile"
    python("-m", "pip", "install", *offline, "--target", site, source, source / "examples" / "plugin")
    (tmp_path / "script.py").write_text(SCRIPT)
    assert python("script.py").startswith(str(site))

    python("-m", "nodegraph", "render", "cloth.toml", "-o", "cloth.npy", "--set", "sorted.descending=on")
    row = np.sin(np.pi * (np.arange(16) + 0.5) / 4 % np.pi)
    woven = np.where(np.arange(16) // 4 % 2, row[0], row)
    assert np.load(tmp_path / "cloth.npy")[0, :, 0] == pytest.approx(np.sort(woven)[::-1], abs=0.002)
    operators = json.loads(python("-m", "nodegraph", "schema"))["definitions"]["node"]["properties"]["op"]["enum"]
    assert {"weave", "sort_rows", "blur"} <= set(operators)

    (tmp_path / "mistakes.py").write_text(MISTAKES)
    report = python(
        "-m", "mypy", "--strict", "script.py", "mistakes.py", "source/examples/plugin/nodegraph_weave", status=1
    )
    assert [line.split(": ")[0] for line in report.splitlines() if ": error" in line] == [
        f"mistakes.py:{line}" for line in range(2, 6)
    ]
