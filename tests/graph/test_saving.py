import random
import tomllib

import pytest
from patches import edit, random_graph

import nodegraph as ng
from nodegraph.graph import components, storage

HAND_WRITTEN = """\
# A patch by hand.
nodegraph = 1
size = [ 64, 32 ]   # small

[nodes.source]  # The picture.
op   = 'glsl'
code = '''
uniform float k;  // 1
# define X [not a table]
vec4 source(vec2 uv) { return vec4(k); }
'''

# Soft, please.
[nodes.soft]
op = "blur"
inputs = [
    "source",  # from above
]

[nodes.soft.params]
# Tried 0.2, too much.
radius = 0.1  # just so

[nodes.mystery]
op = "from.a.plugin"
params = {when = 1979-05-27, deep = {a = [1, {b = 2}]}}
anything = 1

[[nodes.mystery.rows]]
a = 1

[nodes.out]
op = "out"
inputs = ["soft"]

[exposed.level]
type = "float"
default = 1_000
# The end.
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "мой граф.TOML"
    path.write_text(HAND_WRITTEN)
    return path


def saved(graph):
    graph.save()
    assert ng.load(graph.path).to_dict() == graph.to_dict()
    assert list(ng.load(graph.path).nodes) == list(graph.nodes)
    return graph.path.read_text()


def test_an_untouched_file_is_saved_as_it_was(file):
    assert saved(ng.load(file)) == HAND_WRITTEN


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (lambda g: g.set("soft", "radius", 0.25), "0.1  #", "0.25  #"),
        (lambda g: g.set("soft", "radius", None), "radius = 0.1  # just so\n", ""),
        (lambda g: g.set("soft", "unit", "pixels"), "just so\n", 'just so\nunit = "pixels"\n'),
        (lambda g: g.set("source", "k", 2), "}\n'''\n", "}\n'''\nparams.k = 2\n"),
        (lambda g: g.set("", "level", 3), "1_000", "3"),
        (lambda g: g.configure(fps=30), "# small\n", "# small\nfps = 30\n"),
        (lambda g: g.add("null", "soft"), '["soft"]\n', '["soft"]\n\n[nodes.null1]\nop = "null"\ninputs = ["soft"]\n'),
        (lambda g: g.remove("out"), '\n[nodes.out]\nop = "out"\ninputs = ["soft"]\n', ""),
        (lambda g: g.rename("mystery", "known"), "nodes.mystery", "nodes.known"),
    ],
)
def test_only_what_changed_is_rewritten(file, change, old, new):
    graph = ng.load(file)
    change(graph)
    assert saved(graph) == HAND_WRITTEN.replace(old, new)


def test_comments_follow_nodes_that_are_renamed_and_grouped(file):
    graph = ng.load(file)
    graph.rename("soft", "so ft")
    components.group(graph, ["so ft", "source"])
    text = saved(graph)
    assert '# Soft, please.\n[nodes.group1.nodes."so ft"]' in text
    assert all(
        comment in text for comment in ("# The picture.", "# Tried 0.2", "# just so", "# from above", "# The end.")
    )


def test_windows_line_ends_and_a_byte_order_mark(file):
    clean = ng.load(file).to_dict()
    file.write_bytes(b"\xef\xbb\xbf" + HAND_WRITTEN.replace("\n", "\r\n").encode())
    graph = ng.load(file)
    assert graph.to_dict() == clean
    graph.save()
    assert file.read_bytes() == HAND_WRITTEN.replace("\n", "\r\n").encode()


def test_a_file_that_changed_on_disk_is_not_overwritten_unasked(file):
    graph = ng.load(file)
    file.write_text("nodegraph = 1")
    with pytest.raises(storage.ChangedOnDisk):
        graph.save()
    assert file.read_text() == "nodegraph = 1"
    graph.save(overwrite=True)
    assert file.read_text() == HAND_WRITTEN


def test_a_failed_save_leaves_everything_whole(file):
    graph = ng.load(file)
    with pytest.raises(ng.FileError, match="cannot write"):
        graph.save(file.parent / "missing" / "x.toml")
    assert (graph.path, [path.name for path in file.parent.iterdir()]) == (file, [file.name])


def test_defaults_are_left_out():
    graph = ng.Graph()
    node = graph.add("blur", radius=0.5, bypass=True)
    graph.set(node, "radius", node.interface.param("radius").default)
    graph.configure(node, bypass=False)
    graph.configure(fps=60)
    assert graph.to_dict() == {"nodegraph": 1, "nodes": {"blur1": {"op": "blur"}}}


@pytest.mark.parametrize("seed", range(25))
def test_saving_and_loading_lose_nothing(tmp_path, seed):
    graph, rng = random_graph(seed), random.Random(seed)
    graph.save(tmp_path / "g.toml")
    graph.path.write_text(graph.path.read_text().replace("\n[exposed", "\n# mine\n[exposed"))
    graph = ng.load(graph.path)
    for _ in range(4):
        for _ in range(4):
            edit(rng, graph)
        text = saved(graph)
        assert list(tomllib.loads(text)["nodes"]) == list(graph.nodes)
        assert "# mine" in text or "amount" not in graph.exposed
    storage.pack(graph, tmp_path / "g.specimen")
    assert ng.load(tmp_path / "g.specimen").to_dict() == graph.to_dict()


@pytest.mark.parametrize("seed", range(25))
def test_undoing_every_edit_restores_the_file(tmp_path, seed):
    random_graph(seed).save(path := tmp_path / "g.toml")
    before, graph, rng = path.read_text(), ng.load(path), random.Random(seed)
    for _ in range(25):
        edit(rng, graph)
    edited, steps = graph.to_dict(), 0
    while graph.undo():
        steps += 1
    assert saved(graph) == before
    for _ in range(steps):
        graph.redo()
    assert graph.to_dict() == edited
