import io
import json
import shutil

import numpy as np
import pytest
import trimesh
from clouds import add_cloud, add_file, ended, new_graph
from cooking import render

import nodegraph as ng
from nodegraph.media.formats import FORMATS

OBJ = """# Würfel
mtllib absent.mtl
v 0 0 0
v 2 0 0
v 2 1 0
v 0 1 0
v 0 0 5
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl first
f 1/1 2/2 3/3 4/4
usemtl second
f 1/1 5/2 4/4
"""


def read(name, data, **params):
    graph = new_graph()
    return render(ended(graph, add_file(graph, name, data, **params)))


def written(suffix, points):
    FORMATS[suffix].write(file := io.BytesIO(), points)
    return file.getvalue()


def made():
    graph = new_graph()
    code = "out vec2 Heat;\nvoid point() { Heat = P.xy; Color = vec4(0.2, 0.4, 0.6, 1); PartId = PointIndex; }"
    return render(ended(graph, graph.add("pop.glsl", graph.add("pop.torus", columns=7, rows=5), code=code)))


@pytest.mark.parametrize("suffix", [".npz", ".ply"])
def test_what_we_write_comes_back(suffix):
    mesh = made()
    back = read(f"Mesh{suffix.upper()}", written(suffix, mesh))
    assert back.keys() == mesh.keys()
    for name, rows in mesh.items():
        assert back[name].dtype == rows.dtype
        np.testing.assert_allclose(back[name], rows, atol=1e-7)
    np.testing.assert_array_equal(back.faces, mesh.faces)


@pytest.mark.parametrize("count", [0, 1, 5])
def test_a_ply_of_bare_points(count):
    cloud = {"P": np.arange(count * 3, dtype="f4").reshape(-1, 3)}
    np.testing.assert_array_equal(read("cloud.ply", written(".ply", cloud))["P"], cloud["P"])


@pytest.mark.parametrize(
    "data",
    [OBJ.encode(), OBJ.replace("\n", "\r\n").encode("utf-8-sig"), OBJ.encode("cp1252")],
    ids=["clean", "bom", "ansi"],
)
def test_an_obj_has_its_uvs_and_submeshes_in_order(data):
    mesh = read("room.obj", data)
    corners, materials = mesh["P"][mesh.faces], mesh["Material"][mesh.faces[:, 0]]
    assert materials.tolist() == [0, 0, 1]
    assert corners[2].tolist() == [[0, 0, 0], [0, 0, 5], [0, 1, 0]]
    np.testing.assert_array_equal(mesh["Tex"][mesh.faces[:2], :2], corners[:2, :, :2] / [2, 1])
    assert np.ptp(read("room.obj", data, fit=True)["P"], axis=0) == pytest.approx([0.4, 0.2, 1])


def scene():
    boxes = trimesh.Scene()
    for index in range(2):
        boxes.add_geometry(
            trimesh.creation.box(), transform=trimesh.transformations.translation_matrix([index * 3, 0, 0])
        )
    return boxes


def test_a_gltf_places_its_parts_and_packs_with_its_buffers(tmp_path):
    (folder := tmp_path / "work").mkdir()
    for name, data in scene().export(file_type="gltf").items():
        (folder / name).write_bytes(data)
    (folder / "g.toml").write_text('nodegraph = 1\n[nodes.m]\nop = "pop.file"\nfile = "model.gltf"\n')
    ng.load(folder / "g.toml").save(tmp_path / "g.specimen")
    shutil.rmtree(folder)
    for mesh in (render(ng.load(tmp_path / "g.specimen"), node="m"), read("m.glb", scene().export(file_type="glb"))):
        assert [mesh["P"][mesh["Material"] == index, 0].mean() for index in range(2)] == [0, 3]
        assert len(mesh.faces) == 24


def test_a_gltf_cannot_name_a_url():
    model = json.loads(scene().export(file_type="gltf")["model.gltf"])
    model["buffers"][0]["uri"] = "file:///absent.bin"
    with pytest.raises(ng.Error, match=r"absent\.bin"):
        read("model.gltf", json.dumps(model).encode())


@pytest.mark.parametrize("suffix", [".npz", ".ply", ".obj", ".glb", ".gltf"])
def test_a_damaged_file_is_an_error_that_names_it(suffix):
    whole = {".obj": lambda: OBJ.replace("5/2", "9/2").encode(), ".glb": lambda: scene().export(file_type="glb")}
    whole[".gltf"] = lambda: scene().export(file_type="gltf", embed_buffers=True)["model.gltf"]
    data = whole.get(suffix, lambda: written(suffix, made()))()
    for damaged in (b"", b"\x00\xffnonsense" * 9, data if suffix == ".obj" else data[: len(data) * 2 // 3]):
        with pytest.raises(ng.Error, match=f"'broken{suffix}'"):
            read(f"broken{suffix}", damaged)


def test_a_text_ply_that_ends_early_is_an_error():
    text = trimesh.creation.box().export(file_type="ply", encoding="ascii")
    assert len(read("box.ply", text).faces) == 12
    with pytest.raises(ng.Error, match=r"'box\.ply'"):
        read("box.ply", b"\n".join(text.splitlines()[:-3]))


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"xyz": np.eye(3)}, "no array 'P'.*it has xyz"),
        ({"P": np.eye(5)}, "'P' must have 3 columns"),
        ({"P": np.eye(3), "Heat": np.ones(2)}, "'Heat' has 2 rows"),
        ({"P": np.eye(3), "faces": np.array([[0, 1, 3]])}, "'faces' must be"),
        ({"P": np.array([None])}, "damaged"),
    ],
)
def test_arrays_that_are_not_points(arrays, message):
    graph = new_graph()
    with pytest.raises(ng.Error, match=message):
        render(ended(graph, add_cloud(graph, **arrays)))
