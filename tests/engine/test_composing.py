"""Building on what is there: gallery graphs as components, and an operator of one's own."""

import numpy as np
import pytest
from cooking import engine, parsed, render

import nodegraph as ng
from nodegraph.api import Param, operator, register
from nodegraph.graph.components import embed
from nodegraph.graph.operators import registry


def test_a_linked_components_preset_is_recalled_by_its_path(tmp_path):
    ng.load("metaballs").save(tmp_path / "drops.toml")
    graph = ng.Graph()
    graph.add("out", graph.add("component", name="deck", file=str(tmp_path / "drops.toml")))
    with engine(graph) as cooking:
        cooking.preset("deck/mercury")
        for name, value in ng.load("metaballs").presets["mercury"].items():
            assert cooking.value(f"deck.{name}") == value
        with pytest.raises(ng.Error, match="did you mean 'mercury'"):
            cooking.preset("deck/mercuri")


def test_an_embedded_gallery_graph_looks_as_it_does_alone():
    graph, alone = ng.Graph(size=(32, 18)), ng.load("metaballs")
    embed(graph, deck := graph.add("component"), alone)
    graph.add("out", deck)
    alone.configure(size=graph.size)
    np.testing.assert_allclose(render(graph), render(alone), atol=1e-3)


@pytest.mark.parametrize("name", ["metaballs", "metaballs.toml"])
def test_linking_a_gallery_name_says_how_to_copy_it(name):
    graph = parsed(f'nodes.deck = {{op = "component", file = "{name}"}}\nnodes.out = {{op = "out", inputs = ["deck"]}}')
    with pytest.raises(ng.Error, match="nodegraph export metaballs -o metaballs"):
        render(graph)


def test_an_engine_given_a_name_points_to_load():
    with pytest.raises(TypeError, match="load"):
        ng.Engine("metaballs")


def grey(name, level):
    return operator(name)(lambda node: node.draw(f"vec4 source(vec2 uv) {{ return vec4({level}); }}", [], {}))


def test_a_registered_operator_replaces_only_another_such(request):
    request.addfinalizer(registry.cache_clear)
    for level in 0.25, 0.5:
        register(grey("mine", level))
        graph = ng.Graph(size=(2, 2))
        graph.add("out", graph.add("mine"))
        assert (render(graph) == level).all()
    with pytest.raises(ng.Error, match="installed already"):
        register(grey("blur", 0.5))


@pytest.mark.parametrize(
    ("lower", "cause"),
    [
        (lambda node: node.blank() if node.param("on") else None, "fn.select"),
        (lambda node: node.blank() if node.time > 1 else None, "fn.select"),
        (lambda node: np.zeros((2, 2, 4)), "must return a signal, not ndarray"),
        (lambda node: node.call(np.zeros, (2, 2, 4)), "returns=Image"),
    ],
)
def test_an_operators_mistake_is_told_on_its_node(request, lower, cause):
    request.addfinalizer(registry.cache_clear)
    register(operator("mine", params=[Param("on", "bool")])(lower))
    graph = ng.Graph(size=(2, 2))
    graph.add("out", graph.add("mine"))
    with pytest.raises(ng.Error, match=f"'mine1'.*{cause}"):
        render(graph)
