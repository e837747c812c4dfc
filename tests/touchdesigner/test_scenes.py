"""POPs, objects, materials and renders."""

import numpy as np
import pytest
from cooking import engine, render
from networks import comp, dat, lost, network, op, shown, sized
from scipy import ndimage
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from nodegraph.exchange.touchdesigner.table import KINDS

RENDERED = {"flags": ["render"]}
SIZE = {"resolutionw": 96, "resolutionh": 64}
DOT = op("dot", "gridPOP", rows=1, cols=1, sizex=0, keys=RENDERED)


def points(*operators, frame=0):
    return render(network(*operators), frame, node=operators[-1]["name"])


def glsl_pop(text, source, sequences=(), **parameters):
    return dat("text", text), op(
        "it", "glslPOP", source, keys={"sequences": dict(sequences)}, computedat="text", **parameters
    )


def spot(picture):
    """Where its alpha is, in pixels right and up from the middle."""
    row, column = ndimage.center_of_mass(picture[..., 3])
    return column + 0.5 - 48, 32 - row - 0.5


def seen(x, y, z):
    """From 5 along z, with 45 degrees across the width."""
    return pytest.approx(np.array([x, y]) * 48 / np.tan(np.radians(22.5)) / (5 - z), abs=0.3)


@pytest.mark.parametrize(
    "type", [type for type in KINDS if type.endswith(("POP", "SOP", "MAT", "COMP")) and "glsl" not in type]
)
def test_every_type_plans_at_its_defaults(type):
    takes_points = type[:-3] in ("transform", "merge", "facet", "particle", "feedback", "neighbor")
    graph = network(op("grid", "gridPOP"), op("it", type, *["grid"] * takes_points), *shown(1))
    with engine(graph) as cooking:
        assert "it" not in lost(graph) and not cooking.errors()


def test_a_grid_lies_flat_and_faces_up():
    grid = points(op("it", "gridPOP", sizex=4, sizey=2, cols=3, rows=2, rx=-90, ty=1))
    assert np.allclose(grid["P"], [[x, 1, z] for z in (1, -1) for x in (-2, 0, 2)], atol=1e-5)
    assert np.allclose(grid["N"], [0, 1, 0], atol=1e-5)


def test_the_default_sphere_is_geodesic():
    places = points(op("it", "spherePOP"))["P"]
    gaps = cKDTree(places).query(places, 2)[0][:, 1]
    assert (
        len(places) == 252
        and np.allclose(np.linalg.norm(places, axis=1), 1, atol=1e-5)
        and gaps.min() > 0.7 * gaps.max()
    )
    smoothed = points(op("ball", "spherePOP"), op("it", "facetPOP", "ball"))
    assert (np.sum(smoothed["N"] * smoothed["P"], axis=1) > 0.99).all()


def test_a_cusp_flattens_only_the_faces_at_sharp_edges():
    def normals(frequency):
        found = points(op("ball", "spherePOP", freq=frequency), op("it", "facetPOP", "ball", operation="cusp"))
        assert len(found["P"]) == 60 * frequency**2
        return found["N"], found["P"]

    flat, corners = (rows.reshape(-1, 3, 3) for rows in normals(1))
    centres = corners.mean(1, keepdims=True)
    assert np.allclose(flat, centres / np.linalg.norm(centres, axis=-1, keepdims=True), atol=1e-4)
    assert np.allclose(*normals(8), atol=0.02)


def test_generated_points_fill_a_ball_evenly():
    radii = np.linalg.norm(points(op("it", "pointgeneratorPOP"))["P"], axis=1)
    assert len(radii) == 10_000 and radii.max() <= 1.0001 and np.mean(radii < 0.5) == pytest.approx(1 / 8, abs=0.015)


def test_transform_orders_and_pivot():
    moved = op("it", "transformPOP", "box", xord="trs", rord="zxy", tx=1, rx=20, ry=30, rz=40, sy=2, scale=3, pz=1)
    start = points(box := op("box", "boxPOP"))["P"]
    wanted = Rotation.from_euler("zxy", [40, 20, 30], degrees=True).apply(start + np.array([1, 0, -1])) * [3, 6, 3] + [
        0,
        0,
        1,
    ]
    assert np.allclose(points(box, moved)["P"], wanted, atol=1e-4)


def test_a_glsl_pop_gets_its_uniforms_and_attributes_declared():
    text = """void main() {
        const uint id = TDIndex();
        if (id >= TDNumElements()) return;
        P[id] = TDIn_P(0, id) + uShift * float(uTimes);
        Heat[id] = float(id);
    }"""
    vectors = [
        {"name": "uShift", "type": "vec3", "valuey": "=absTime.seconds"},
        {"name": "uTimes", "type": "int", "valuex": 3},
    ]
    attributes = [{"customname": "Heat"}, {"customname": "Color", "numcomps": "4", "value1": 0.5}]
    found = points(
        op("grid", "gridPOP", cols=2, rows=2), *glsl_pop(text, "grid", {"vec": vectors, "attr": attributes}), frame=60
    )
    assert found["P"][:, 1].tolist() == [2.5, 2.5, 3.5, 3.5] and found["Heat"].tolist() == [0, 1, 2, 3]
    assert np.allclose(found["Color"], [0, 0.5, 0, 0])


def test_particles_come_round_through_their_target():
    born = op("born", "particlePOP", "dot", targetpop="it", birthrate=60, initmass=2, initvelocityx=1)
    found = points(DOT, born, *glsl_pop("void main() { PartForce[TDIndex()] = vec3(0, -12, 0); }", "born"), frame=9)
    steps = np.sort(np.round(found["PartAge"] * 60))
    order = np.argsort(found["PartAge"])
    assert steps.tolist() == list(range(10))
    assert np.allclose(
        found["P"][order], np.stack([steps / 60, -6 * steps * (steps + 1) / 2 / 3600, steps * 0], -1), atol=1e-5
    )
    assert len(points(DOT, op("it", "particlePOP", "dot", preroll=1))["P"]) == 10


def test_feedback_and_neighbours():
    step = glsl_pop("void main() { P[TDIndex()] = TDIn_P() + 1.0; }", "loop")
    assert points(DOT, op("loop", "feedbackPOP", "dot", targetpop="it"), *step, frame=3)["P"].tolist() == [[4, 4, 4]]
    grid = op("grid", "gridPOP", cols=3, rows=3)
    found = points(grid, op("it", "neighborPOP", "grid", maxdistance=0.6))
    assert found["NumNebrs"].tolist() == [2, 3, 2, 3, 4, 3, 2, 3, 2] and found["Nebr"][0].tolist() == [
        1,
        3,
        *[2**32 - 1] * 3,
    ]
    means = points(grid, op("it", "neighborPOP", "grid", maxdistance=0.6, nebroutput="avg", nebrptattrs="P"))["P"]
    assert means[0] == pytest.approx([-1 / 3, -1 / 3, 0])


def test_sprites_are_squares_of_pixels_that_add_up():
    sprite = op("mat", "pointspriteMAT", pointsize=8, colorr=0.2, blending=True, destblend="one", depthtest=False)
    twice = op("two", "gridPOP", rows=1, cols=2, sizex=0, tx=1, ty=0.5, tz=-3)
    picture = render(
        network(twice, sprite, op("it", "rendersimpleTOP", pop="two", materialsource="matnode", mat="mat", **SIZE))
    )
    assert picture[..., 3].sum() == 64 and picture[..., 0].max() == pytest.approx(0.4, abs=0.005)
    assert spot(picture) == pytest.approx(seen(1, 0.5, -3).expected, abs=0.5)


def scene(*operators, **camera):
    return network(
        op("mat", "constantMAT"), op("cam1", "cameraCOMP", **camera), *operators, op("it", "renderTOP", **SIZE)
    )


def ball(name="geo", inside=(), keys=(), **parameters):
    shape = op("ball", "spherePOP", scale=0.2, keys=RENDERED)
    unflagged = op("large", "spherePOP")
    return comp(
        name, shape, unflagged, *inside, type="geometryCOMP", parameters={"material": "mat", **parameters}, **dict(keys)
    )


def test_the_camera_stands_at_five_and_its_angle_is_horizontal():
    assert spot(render(scene(ball(tx=1, ty=0.5, tz=-1)))) == seen(1, 0.5, -1)
    assert spot(render(scene(ball(tx=1), projection="ortho", orthowidth=4))) == pytest.approx((24, 0), abs=0.3)
    assert spot(render(scene(ball(tx=1, ty=2), tx=3, lookat="geo"))) == pytest.approx((0, 0), abs=0.3)


def test_objects_move_with_their_parents():
    hub = op("hub", "nullCOMP", rz=90, tx=-1)
    assert spot(render(scene(hub, ball(tx=0.5, keys={"comp_inputs": ["hub"]})))) == seen(-1, 0.5, 0)
    outer = comp("outer", ball(tx=1, material="../mat"), type="geometryCOMP", parameters={"rz": 90, "px": 0.5})
    assert spot(render(scene(outer))) == seen(0.5, 0.5, 0)


def test_instances_and_hidden_geometry():
    places = {"instancing": True, "instanceop": "show", "instancetx": "r", "instancety": "g", "instancetz": "b"}
    graph = scene(*shown(-1, 0.5, 0, 1), ball(**places), ball("hidden", render=False))
    assert spot(render(graph, node="it")) == seen(-1, 0.5, 0)


def test_a_glsl_material_has_its_uniforms_samplers_and_lights():
    vertex = dat("v", "out vec3 at;\nvoid main() { at = TDDeform(TDPos()).xyz; gl_Position = TDWorldToProj(at); }")
    text = """uniform float uGain;
    uniform sampler2D sMap;
    out vec4 ink;
    void main() { ink = vec4(uGain, texture(sMap, vec2(0.5)).r, -uTDLights[0].direction.y, 0.5); }"""
    sequences = {"vec": [{"name": "uGain", "valuex": 0.4}], "sampler": [{"name": "sMap", "top": "show"}]}
    material = op("own", "glslMAT", keys={"sequences": sequences}, vdat="v", pdat="p", blending=True, srcblend="sa")
    sun = op("sun", "lightCOMP", lighttype="distant", rx=-30)
    graph = scene(
        *shown(0.8),
        vertex,
        dat("p", text),
        material,
        sun,
        comp("geo", op("sheet", "gridPOP", keys=RENDERED), type="geometryCOMP", parameters={"material": "own"}),
    )
    assert render(graph, node="it")[32, 48] == pytest.approx([0.2, 0.4, 0.25, 0.5], abs=0.005)


def test_the_children_that_draw_an_icon_are_skipped():
    icon = op("file1", "fileinPOP", file="=app.samplesFolder + '/Geo/defcam.tog'")
    assert not lost(network(comp("cam", icon, type="cameraCOMP"), op("it", "constantTOP", **sized(1, 1))))


def test_an_attributes_first_value_keeps_all_its_digits():
    blocks = {"attr": [{"customname": "Id", "type": "int", "value0": 1234567}]}
    graph = network(op("grid", "gridPOP"), op("it", "particlePOP", "grid", keys={"sequences": blocks}))
    assert any("int(1234567)" in node.table.get("code", "") for node in graph)


@pytest.mark.parametrize(
    ("name", "value"), [("preroll", "='soon'"), ("preroll", "=parent('²').par.X"), ("attr0numcomps", "")]
)
def test_a_word_where_a_fixed_number_belongs_is_a_named_loss(name, value):
    graph = network(op("grid", "gridPOP"), op("it", "particlePOP", "grid", attr0customname="Id", **{name: value}))
    assert f"parameter '{name}'" in lost(graph)["it"]
