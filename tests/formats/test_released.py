"""Files of every released format version open whole, and mean what they did."""

import tomllib
from pathlib import Path

import numpy as np
import pytest
from cooking import engine

import nodegraph as ng
from nodegraph.graph import schema

FIRST = Path(__file__).parent / "1"


@pytest.mark.parametrize("name", ["every-key.toml", "every-key.specimen"])
def test_version_1(name):
    graph = ng.load(FIRST / name)
    assert graph.to_dict() == tomllib.loads((FIRST / "every-key.toml").read_text())
    cooking = engine(graph)
    values = 0.25 + 2 + 1 + 1 - 0.2 + 1 + 1 + 3 + 1  # The loop takes its input on frame -2, when time is -0.2.
    np.testing.assert_allclose(cooking.render(3), np.full((2, 4, 4), (0.5 + values) * 4 + 100 * 2 * 6), rtol=1e-6)
    assert all(cooking.render(3, node=node).any() for node in ("graded", "shot"))
    assert (cooking.errors(), cooking.value("title")) == ({}, "=not an expression")


def test_the_newest_fixture_uses_every_key():
    data = tomllib.loads((FIRST.with_name(str(schema.VERSION)) / "every-key.toml").read_text())
    assert data.keys() >= {*schema.SETTINGS, *schema.TABLES}
    assert {key for node in data["nodes"].values() for key in node} >= set(schema.NODE_KEYS)
