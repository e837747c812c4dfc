"""The JSON Schema takes what nodegraph takes, and refuses the mistakes that it refuses."""

import json
import tomllib

import pytest
from commands import nodegraph
from jsonschema import Draft7Validator

import nodegraph as ng
from nodegraph.graph.operators import registry
from nodegraph.graph.params import plain


@pytest.fixture(scope="module")
def validator():
    return Draft7Validator(json.loads(nodegraph("schema").stdout))


def test_it_is_a_schema_and_the_gallery_follows_it(validator):
    Draft7Validator.check_schema(validator.schema)
    for path in ng.gallery().values():
        validator.validate(tomllib.loads(path.read_text(encoding="utf-8")))


def test_every_operator_with_its_defaults_written_out(validator):
    for name, operator in registry().items():
        params = {param.name: plain(param.default) for param in operator.interface.params}
        validator.validate({"nodegraph": 1, "nodes": {"a": {"op": name, "params": params}}})


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("fps = 30", 'fps = "=30"'),
        ("size = [8, 8]", "sise = [8, 8]"),
        ('exposed.a.type = "color"', 'exposed.a.type = "colour"'),
        ('nodes.a.op = "blur"', 'nodes.a.op = "blurr"'),
        ('nodes.a = {op = "blur", params.radius = 0.1}', 'nodes.a = {op = "blur", radius = 0.1}'),
        ('nodes.a = {op = "blur", params.radius = 0}', 'nodes.a = {op = "blur", params.radius = -1}'),
        ('nodes.a = {op = "blur", params.radius = "=time"}', 'nodes.a = {op = "blur", params.radius = "time"}'),
        ('nodes.a = {op = "blur", size = 0.5}', 'nodes.a = {op = "blur", params.size = 0.5}'),
        ('nodes.a = {op = "blur", extend = "mirror"}', 'nodes.a = {op = "blur", extend = "wrap"}'),
        ('nodes.a = {op = "constant", params.color = "#F80"}', 'nodes.a = {op = "constant", params.color = [1, 0]}'),
        ('nodes.a = {op = "component", nodes.b.op = "out"}', 'nodes.a = {op = "blur", nodes.b.op = "out"}'),
        ('nodes.a = {op = "component", nodes.b.op = "noise"}', 'nodes.a = {op = "component", nodes.b.op = "nose"}'),
    ],
)
def test_it_agrees_with_the_reader(validator, good, bad):
    def opens(data):
        try:
            for node in ng.Graph(data):
                node.check(node.interface)
        except ng.Error:
            return False
        return True

    for text, is_right in (good, True), (bad, False):
        data = tomllib.loads(f"nodegraph = 1\n{text}")
        assert validator.is_valid(data) == opens(data) == is_right, text
