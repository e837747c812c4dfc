import hashlib
import random
import shutil

import msgpack
import pytest
from cooking import COUNT, engine, red, render

import nodegraph as ng
from nodegraph.graph import assets, components, storage

FILES = {
    "main.toml": """nodegraph = 1
        size = [2, 2]
        exposed.step = {type = "float", default = 1}
        nodes.part = {op = "component", file = "parts/part.toml", params.by = "=step"}
        nodes.out = {op = "out", inputs = ["part"]}""",
    "parts/part.toml": """nodegraph = 1  # A comment.
        exposed.by = {type = "float"}
        nodes.loop = {op = "feedback", params.target = "add"}
        nodes.add = {op = "glsl", inputs = ["loop"], file = "../glsl/add.glsl", params.k = "=by"}
        nodes.out = {op = "out", inputs = ["add"]}""",
    "glsl/add.glsl": '#include "one.glsl"\n#include "lib/color.glsl"\n'
    "uniform float k;\nvec4 recolor(vec4 c) { return c + k * ONE; }",
    "glsl/one.glsl": "#define ONE 1.0",
}


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "my source"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def specimen(source, tmp_path):
    storage.pack(ng.load(source / "main.toml"), tmp_path / "x.specimen")
    shutil.rmtree(source)
    return tmp_path / "x.specimen"


def resealed(path, change):
    table = msgpack.unpackb(path.read_bytes())
    change(table)
    body = msgpack.packb(table)[:-32]
    path.write_bytes(body + hashlib.sha256(body).digest())


def test_a_specimen_needs_nothing_outside_itself(specimen):
    assert red(engine(ng.load(specimen)), 4) == 5


def test_two_instances_keep_their_own_values_and_state(specimen):
    graph = ng.Graph(size=(2, 2))
    a, b = (graph.add("component", file=specimen, step=step) for step in (1, 10))
    graph.add("out", graph.add("glsl", a, b, code="vec4 blend(vec4 a, vec4 b) { return vec4(a.r, b.r, 0, 1); }"))
    cooking = engine(graph)
    assert cooking.render(2)[0, 0, :2].tolist() == [3, 30]
    cooking.set(f"{a.name}/part/loop.reset", True)
    assert cooking.render(3)[0, 0, :2].tolist() == [1, 40]


def test_packing_repeats_and_unpacking_loses_nothing(specimen, tmp_path):
    main, *others = storage.unpack(ng.load(specimen), tmp_path / "again")
    assert {path.relative_to(main.parent).as_posix(): path.read_text() for path in others} == dict(
        list(FILES.items())[1:]
    )
    storage.pack(ng.load(main), tmp_path / "y.specimen")
    assert (tmp_path / "y.specimen").read_bytes() == specimen.read_bytes()


def test_unpacking_overwrites_nothing_and_stays_inside(specimen, tmp_path):
    (tmp_path / "to/glsl").mkdir(parents=True)
    (tmp_path / "to/glsl/one.glsl").write_text("mine")
    with pytest.raises(ng.FileError, match="exists already"):
        storage.unpack(ng.load(specimen), tmp_path / "to")
    assert [path.name for path in (tmp_path / "to").rglob("*.*")] == ["one.glsl"]
    (tmp_path / "to/parts").symlink_to(tmp_path)
    with pytest.raises(ng.FileError, match="through a link"):
        storage.unpack(ng.load(specimen), tmp_path / "to", overwrite=True)


@pytest.mark.parametrize("name", ["../x", "/x", "a/../../x", "C:x", "a\\..\\..\\x", ""])
def test_a_specimen_cannot_name_a_place_outside(specimen, name):
    resealed(specimen, lambda table: table["assets"].update({name: table["assets"]["glsl/one.glsl"]}))
    with pytest.raises(ng.FileError, match="outside itself"):
        ng.load(specimen)


def test_a_specimen_reads_no_file_of_the_users(specimen, tmp_path):
    (tmp_path / "secret.glsl").write_text(COUNT)
    resealed(specimen, lambda table: table["nodes"].update(part={"op": "glsl", "file": str(tmp_path / "secret.glsl")}))
    with pytest.raises(ng.FileError, match="not in the specimen"):
        render(ng.load(specimen))
    host = ng.Graph()
    with pytest.raises(ng.FileError, match="not in the specimen"):
        components.embed(host, host.add("component"), ng.load(specimen))
    with pytest.raises(ng.FileError, match="not in the specimen"):
        ng.load(specimen).save(tmp_path / "saved.toml")


def test_any_damage_is_noticed(specimen):
    whole, rng = specimen.read_bytes(), random.Random(0)
    for _ in range(150):
        at = rng.randrange(len(whole))
        flipped = whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :]
        specimen.write_bytes(rng.choice([whole[:at], flipped]))
        with pytest.raises(ng.Error, match=r"x\.specimen.*(damaged|version)"):
            ng.load(specimen)


def test_a_large_file_is_plain_msgpack(source, tmp_path):
    (source / "glsl/one.glsl").write_text(text := "#define ONE 1.0\n" + "// A long comment.\n" * 5000)
    storage.pack(ng.load(source / "main.toml"), path := tmp_path / "x.specimen")
    assert msgpack.packb(msgpack.unpackb(path.read_bytes())) == path.read_bytes()
    assert ng.load(path).files.asset("glsl/one.glsl").text == text


def test_equal_files_are_stored_once(source, tmp_path):
    shutil.copy(source / "glsl/add.glsl", source / "glsl/twin.glsl")
    graph = ng.load(source / "main.toml")
    graph.add("glsl", file="glsl/twin.glsl")
    storage.pack(graph, tmp_path / "x.specimen")
    table = msgpack.unpackb((tmp_path / "x.specimen").read_bytes())
    assert (len(table["assets"]), len(table["blobs"])) == (4, 3)


@pytest.mark.parametrize("way", ["../private/one.glsl", "absolute", "link"])
def test_a_file_outside_the_folder_needs_leave_and_leaves_no_trace(source, tmp_path, way):
    (private := tmp_path / "private").mkdir()
    (private / "one.glsl").write_text("#define ONE 2.0")
    (source / "glsl/one.glsl").unlink()
    if way == "link":
        (source / "glsl/one.glsl").symlink_to(private / "one.glsl")
    else:
        name = private / "one.glsl" if way == "absolute" else f"../{way}"
        (source / "glsl/add.glsl").write_text(FILES["glsl/add.glsl"].replace("one.glsl", str(name)))
    with pytest.raises(assets.OutsideError, match="--allow"):
        storage.pack(ng.load(source / "main.toml"), tmp_path / "x.specimen")
    storage.pack(ng.load(source / "main.toml"), tmp_path / "x.specimen", allow=[private])
    assert b"private" not in (tmp_path / "x.specimen").read_bytes()
    assert red(engine(ng.load(tmp_path / "x.specimen"))) == 2


def test_save_as_keeps_relative_files_working_through_undo(source, tmp_path):
    graph = ng.load(source / "main.toml")
    graph.add("glsl", name="own", code='#include "glsl/one.glsl"\nvec4 source(vec2 uv) { return vec4(ONE); }')
    graph.remove("part")
    (tmp_path / "else/where").mkdir(parents=True)
    graph.save(tmp_path / "else/where/g.toml")
    graph.undo()
    graph.save()
    cooking = engine(ng.load(graph.path))
    assert (red(cooking, 1), red(cooking, 1, "own")) == (2, 1)


def test_an_embedded_specimen_brings_its_files(specimen, tmp_path):
    graph = ng.Graph(size=(2, 2))
    node = graph.add("component", file=specimen, step=2)
    graph.add("out", node)
    components.embed(graph, node)
    specimen.unlink()
    assert red(engine(graph), 1) == 4
    (tmp_path / "new").mkdir()
    graph.save(tmp_path / "new/g.toml")
    assert red(engine(ng.load(graph.path)), 1) == 4


def test_an_extracted_link_has_that_instances_values(specimen):
    node = ng.Graph().add("component", file=specimen, step=5)
    assert red(engine(components.extract(node))) == 5
    assert node.interface.linked.exposed["step"].default == 1


def test_a_specimen_can_be_saved_as_text(specimen, tmp_path):
    ng.load(specimen).save(tmp_path / "text.toml")
    assert red(engine(ng.load(tmp_path / "text.toml")), 1) == 2


def test_a_component_that_contains_itself_is_named(source, tmp_path):
    (source / "parts/part.toml").write_text(
        FILES["main.toml"]
        .replace("parts/part.toml", "../main.toml")
        .replace("step", "by")
        .replace("params.by", "params.step")
    )
    for action in (render, lambda graph: storage.pack(graph, tmp_path / "x.specimen")):
        with pytest.raises(ng.GraphError, match=r"\.toml' contains itself"):
            action(ng.load(source / "main.toml"))
