"""Each fault in a graph file gets a message that names the file, the node, the cause, and the nearest right name."""

import pytest
from cooking import engine, render

import nodegraph as ng
from nodegraph import limits

OUT = '\n[nodes.out]\nop = "out"\ninputs = ["a"]\n'
A = 'nodegraph = 1\n[nodes.a]\nop = "blur"\n'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "g.toml"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('nodegraph = 1\n\nname = "x\n', "line 3: broken TOML"),
        ("nodegraph = 1\nx = " + "[" * 5000, "broken TOML"),
        ("nodegraph = 2", "version 2 is newer"),
        ('title = "x"', "not a graph"),
        ("nodegraph = 1\nsise = [1, 1]", "did you mean 'size'"),
        ("nodegraph = 1\nsize = [16385, 1]", "limit of 16,384"),
        ("nodegraph = 1\nfps = 0", "'fps'.*minimum"),
        ("nodegraph = 1\nwarmup = 100001", "limit of 100,000"),
        ('nodegraph = 1\n[exposed.x]\ntype = "flaot"', "'x'.*did you mean 'float'"),
        ('nodegraph = 1\n[exposed.x]\ntype = "int"\ndefault = 1\nmin = 2', "'x'.*minimum"),
        ('nodegraph = 1\n[[nodes]]\nop = "blur"', "'nodes' must be a table"),
        ('nodegraph = 1\n[nodes.a]\nop = "blurr"', "node 'a'.*did you mean 'blur'"),
        ("nodegraph = 1\n[nodes.a]", "node 'a'.*needs an 'op'"),
        (A + "params.raduis = 1", "node 'a'.*did you mean 'radius'"),
        (A + "radius = 1", "node 'a'.*write params.radius"),
        (A + "params.size = 1", "node 'a'.*write size ="),
        (A + 'params.radius = "0.5"', "node 'a'.*'radius'.*leave out the quotes"),
        (A + 'params.radius = "time"', "node 'a'.*starts with '='"),
        (A + "params.radius = nan", "node 'a'.*expected a number"),
        (A + 'params.unit = "pixles"', "node 'a'.*did you mean 'pixels'"),
        (A + "inputs = [1]", "node 'a'.*node names"),
        (A + 'inputs = ["outt"]', "node 'a'.*did you mean 'out'"),
        (A + 'inputs = {imgae = "b"}\n[nodes.b]\nop = "null"', "node 'a'.*did you mean 'image'"),
        (A + 'inputs = ["b", "b"]\n[nodes.b]\nop = "null"', "node 'a'.*has 1 input"),
        (A + 'inputs = ["b.depth"]\n[nodes.b]\nop = "null"', "node 'a'.*unknown output 'depth'"),
        (A + 'inputs = ["b"]\n[nodes.b]\nop = "chop.lfo"', r"node 'a'.*takes an image.*'b' gives channels"),
        (A + 'inputs = ["b"]\n[nodes.b]\nop = "null"\ninputs = ["a"]', r"(a -> b -> a|b -> a -> b).*feedback"),
        (A + 'format = "rgba16"', "node 'a'.*did you mean 'rgba16f'"),
        (A + "size = [20000, 1]", "node 'a'.*limit of 16,384"),
        (A + 'size = "=1e5 + time"', "node 'a'.*limit of 16,384"),
        (A + 'code = "void main() {}"', "node 'a'.*'blur' takes no 'code'"),
        ('nodegraph = 1\n[nodes.a]\nop = "shape_field"\nfile = "a.svg"', "takes no 'file'; did you mean params.path"),
        ('nodegraph = 1\n[nodes.a]\nop = "component"\npasses = 2\nnodes.o.op = "out"', "set it on a node inside"),
        ('nodegraph = 1\n[nodes.a]\nnodes = "b"', "node 'a'.*'nodes' must be a table"),
        (A + "passes = 10001", "node 'a'.*limit of 10,000"),
        (A + 'passes = "=1 + frame"', "node 'a'.*cannot change over time"),
        ('nodegraph = 1\n[nodes.a]\nop = "glsl"\nfile = "g.tom"', "node 'a'.*cannot find.*did you mean 'g.toml'"),
        ('nodegraph = 1\n[nodes.a]\nop = "feedback"\nparams.target = "otu"', "node 'a'.*did you mean 'out'"),
        ('nodegraph = 1\n[nodes.a]\nop = "feedback"\nparams = {target = "out", steps = 10001}', "limit of 10,000"),
        ('nodegraph = 1\n[nodes.a]\nop = "component"\nfile = "g.toml"', "node 'a'.*'g.toml' contains itself"),
        ('nodegraph = 1\n[nodes.a]\nop = "component"', "'a' has no output"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_fault_is_explained(file, text, message):
    file.write_text(text + OUT)
    with pytest.raises(ng.Error, match=rf"g\.toml: .*{message}"):
        render(ng.load(file))


def test_text_in_another_encoding_is_explained(file):
    file.write_text(A, encoding="utf-16")
    with pytest.raises(ng.FileError, match="save it as UTF-8"):
        ng.load(file)


def test_a_fault_that_nothing_demands_stops_nothing_and_is_still_listed(file):
    file.write_text(A + '[nodes.b]\nop = "unknown"\n[nodes.c]\nop = "blur"\nparams.radius = "=x"' + OUT)
    cooking = engine(ng.load(file), size=(2, 2))
    assert cooking.render().shape == (2, 2, 4)
    assert sorted(cooking.errors()) == ["b", "c"]


def nested(tmp_path, depth, copies):
    for level in range(depth):
        inner = "".join(f'nodes.n{n} = {{op = "component", file = "{level + 1}.toml"}}\n' for n in range(copies))
        (tmp_path / f"{level}.toml").write_text(
            f'nodegraph = 1\nsize = [1, 1]\n{inner}nodes.out = {{op = "out", inputs = ["n0"]}}'
        )
    (tmp_path / f"{depth}.toml").write_text('nodegraph = 1\nnodes.out = {op = "out"}')
    return ng.load(tmp_path / "0.toml")


def test_nesting_has_a_limit(tmp_path):
    assert render(nested(tmp_path, 32, 1)).shape == (1, 1, 4)
    with pytest.raises(ng.LimitError, match="32 levels"):
        render(nested(tmp_path, 33, 1))


def test_flattening_stops_at_its_limit(tmp_path):
    with pytest.raises(ng.LimitError, match="4,294,967,293 is past the limit of 50,000 nodes after flattening"):
        render(nested(tmp_path, 30, 2))


def test_a_plan_too_large_for_memory_is_refused_before_anything_is_made():
    graph = ng.Graph(size=(16384, 16384))
    for index in range(400):
        graph.add("out", graph.add("feedback", target=f"out{index}"), name=f"out{index}")
    with ng.Engine(graph) as cooking, pytest.raises(ng.LimitError, match="memory"):
        try:
            cooking.render()
        finally:
            assert cooking.device.pool.nbytes == 0


def test_a_file_past_its_limit_is_not_read(file):
    with file.open("wb") as sparse:
        sparse.truncate(limits.TEXT_BYTES.most + 1)
    with pytest.raises(ng.LimitError, match="64 MiB"):
        ng.load(file)
