import pytest

import nodegraph as ng
from nodegraph.exchange.importing import imported, losses, placeholder
from nodegraph.graph.files import Asset

RED = {"op": "glsl", "code": "vec4 source(vec2 uv) { return vec4(1.0, 0.0, 0.0, 1.0); }"}


@pytest.fixture
def asset(tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "theirs.txt").write_text("")
    return Asset.at(tmp_path / "project" / "theirs.txt")


def test_a_placeholder_fails_only_the_render_that_needs_it(asset):
    nodes = {
        "red": RED,
        "kinect": placeholder("a depth camera", inputs=["red"]),
        "out": {"op": "out", "inputs": ["kinect.depth"]},
    }
    graph = imported({"size": [4, 4], "nodes": nodes}, asset)
    assert [str(loss) for loss in losses(graph)] == ["node 'kinect': not imported: a depth camera"]
    with ng.Engine(graph) as engine:
        assert engine.render(node="red")[0, 0].tolist() == [1, 0, 0, 1]
        with pytest.raises(ng.Error, match="node 'kinect': not imported: a depth camera"):
            engine.render()


def test_what_is_left_out_gives_a_notice_and_survives_saving(asset, tmp_path):
    nodes = {
        "red": RED,
        "glow": placeholder("=glow has no equal", needed=False, inputs=["red"]),
        "out": {"op": "out", "inputs": ["glow"]},
    }
    graph = imported({"size": [4, 4], "nodes": nodes}, asset)
    assert graph.path is None
    graph.save(tmp_path / "ours.toml")
    with ng.Engine(ng.load(tmp_path / "ours.toml")) as engine:
        assert engine.render()[0, 0].tolist() == [1, 0, 0, 1]
        assert engine.notices() == {"glow": ["left out: =glow has no equal"]}


def test_an_import_reads_nothing_outside_its_folder(asset, tmp_path):
    (tmp_path / "private.glsl").write_text(RED["code"])
    graph = imported({"nodes": {"a": {"op": "glsl", "file": "../private.glsl"}}}, asset)
    assert "outside the project's folder" in str(graph["a"].interface.error)
