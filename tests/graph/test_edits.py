import pickle

import pytest
from cooking import COUNT, VALUE, add_counter, parsed, render

import nodegraph as ng
from nodegraph.graph import components, layout


@pytest.fixture
def graph():
    graph = ng.Graph(size=(2, 2))
    graph.expose("level", default=3)
    source = graph.add("glsl", name="source", code=VALUE, v="=level * 2")
    middle = graph.add("glsl", source, name="middle", code=COUNT)
    graph.add("out", graph.add("blur", middle, name="soft", radius="=nodes.source.v  *  0"))
    return graph


def test_renaming_rewrites_what_refers_to_it_and_nothing_else(graph):
    graph.change(("controls", "source.v"), {"midi": "cc 7"})
    graph.rename("source", "my source")
    graph.rename_exposed("level", "gain")
    assert graph["middle"].table["inputs"] == ["my source"]
    assert graph["soft"].params["radius"] == "=nodes['my source'].v  *  0"
    assert graph["my source"].params["v"] == "=gain * 2"
    assert (list(graph.nodes), list(graph.data["controls"])) == (
        ["my source", "middle", "soft", "out"],
        ["my source.v"],
    )


def test_a_refused_edit_changes_nothing(graph):
    before, label = graph.to_dict(), graph.undo_label
    refusals = {
        "did you mean 'blur'": lambda: graph.add("blurr"),
        "did you mean 'radius'": lambda: graph.add("blur", "source", radios=1),
        "expected a number": lambda: graph.set("soft", "radius", "big"),
        "below its minimum": lambda: graph.set("soft", "radius", -1),
        "cannot read the expression": lambda: graph.set("soft", "radius", "=1 +"),
        "make a cycle": lambda: graph.connect("soft", "middle"),
        "already a node": lambda: graph.rename("soft", "middle"),
        "cannot name a node": lambda: graph.rename("soft", "a.b"),
        "unknown node 'sauce'": lambda: graph.connect("sauce", "middle"),
        r"has 1 input": lambda: graph.connect("source", "soft", 1),
        "did you mean 'mirror'": lambda: graph.configure("soft", comment="x", extend="miror"),
    }
    for message, refused in refusals.items():
        with pytest.raises(ng.GraphError, match=message):
            refused()
        assert (graph.to_dict(), graph.undo_label) == (before, label)


def test_one_drag_is_one_undo_step(graph):
    before = graph.to_dict()
    for x in range(5):
        with graph.edit("Move", merge="drag"):
            graph.configure("soft", pos=[x, 0])
    graph.undo()
    assert graph.to_dict() == before
    graph.redo()
    assert graph["soft"].table["pos"] == [4, 0]


def test_removing_heals_or_cuts_wires(graph):
    graph.remove("middle", "soft", heal=True)
    assert graph["out"].table["inputs"] == ["source"]
    graph.remove("source")
    assert "inputs" not in graph["out"].table


def test_a_port_that_takes_many(graph):
    switch = graph.add("switch", "source")
    graph.connect("middle", switch, "inputs")
    graph.connect("soft", switch, 3)
    assert switch.table["inputs"] == ["source", "middle", "", "soft"]
    graph.disconnect(switch, "inputs", 3)
    assert switch.wires == {"inputs": ["source", "middle"]}


def test_grouping_makes_ports_and_ungrouping_takes_them_away(graph):
    before = graph.to_dict()
    group = components.group(graph, ["middle"])
    assert [(name, node.op) for name, node in group.children.items()] == [
        ("in1", "in"),
        ("middle", "glsl"),
        ("out1", "out"),
    ]
    assert (group.table["inputs"], graph["soft"].table["inputs"]) == (["source"], ["group1"])
    components.ungroup(graph, group)
    assert graph.to_dict() == before


def test_wires_outside_a_component_stay_on_their_ports(graph):
    blend = graph.add("glsl", "source", "middle", name="mix", code="vec4 blend(vec4 a, vec4 b) { return b; }")
    group = components.group(graph, [blend])
    graph.remove("group1/in1")
    assert group.wires == {"in2": ["middle"]}
    reader = graph.add("null", "group1.out1")
    graph.rename("group1/out1", "result")
    assert reader.table["inputs"] == ["group1.result"]


def test_no_new_name_hides_one_that_is_referred_to(graph):
    inner = components.group(graph, ["soft"])
    components.group(graph, ["source"], name="group2")
    assert components.group(graph, [f"{inner.name}/soft"]).name == "group3"
    with pytest.raises(ng.GraphError, match="would hide 'group2/source'"):
        graph.rename("group1/group3", "group2")


def test_pasted_nodes_refer_to_each_other(graph):
    add_counter(graph)
    text = components.copy(graph, ["source", "soft", "count", "count_loop"])
    source, soft, count, loop = components.paste(graph, f"Try this:\n```toml\n{text}```\nnice")
    assert soft.params["radius"] == f"=nodes.{source.name}.v  *  0"
    assert (loop.params["target"], count.table["inputs"], soft.table["inputs"]) == (count.name, [loop.name], ["middle"])
    other = ng.Graph(size=(2, 2))
    components.paste(other, text)
    assert "inputs" not in other["soft"].table
    assert render(other, node="source")[0, 0, 0] == 6


def test_removing_an_exposed_parameter_leaves_its_value(graph):
    graph.expose("tint", "color", "#ff0000")
    graph.set("source", "v", "=level * 2 + tint.r")
    components.unexpose(graph, "level")
    components.unexpose(graph, "tint")
    assert (graph.exposed, render(graph)[0, 0, 0]) == ({}, 8)


def test_an_extracted_component_stands_alone(graph):
    group = components.group(graph, ["source", "middle", "soft"])
    graph.set("", "level", 5)
    assert render(components.extract(group))[0, 0, 0] == 11


def test_a_copy_in_another_process_follows_by_changes(graph):
    copy = pickle.loads(pickle.dumps(graph))
    graph.listeners.append(lambda change: copy.apply(pickle.loads(pickle.dumps(change))))
    components.group(graph, ["middle", "soft"])
    graph.rename("source", "s")
    graph.undo()
    assert copy.data == graph.data
    assert copy.paths == graph.paths


def test_layout_runs_left_to_right_without_overlap_even_round_a_cycle():
    wires = {"a": [], "b": ["a"], "c": ["a"], "d": ["b", "c"], "e": ["f"], "f": ["e"], "lone": []}
    graph = parsed("".join(f'[nodes.{name}]\nop = "switch"\ninputs = {inputs}\n' for name, inputs in wires.items()))
    places = {node.name: place for node, place in layout.tidy(graph).items()}
    assert len(set(places.values())) == len(wires)
    assert places["a"][0] < places["b"][0] == places["c"][0] < places["d"][0]


def test_renaming_follows_a_default_that_a_uniforms_comment_gives():
    graph = ng.Graph()
    graph.expose("gain")
    graph.add("blur", name="soft")
    code = "uniform float a; // =gain\nuniform float b; // =nodes.soft.radius\nuniform float time;\n"
    shader = graph.add("glsl", code=code + "vec4 source(vec2 uv) { return vec4(a, b, time, 1); }")
    graph.rename("soft", "softer")
    graph.rename_exposed("gain", "level")
    assert shader.params == {"a": "=level", "b": "=nodes.softer.radius"}
