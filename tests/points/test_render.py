import numpy as np
import pytest
from clouds import add_cloud, ended, new_graph
from cooking import cooks, engine, render
from scipy.spatial.transform import Rotation

import nodegraph as ng

FRONT = {"mode": "free", "position": (0, 0, 5), "projection": "orthographic", "span": 2}
UV = "vec4 source(vec2 uv) { return vec4(uv, 0.0, 1.0); }"


def add_render(graph, *shapes, camera=FRONT, lights=(), environment=None, **params):
    inputs = {"geometry": [shape.name for shape in shapes], "camera": graph.add("scene.camera", **camera).name}
    inputs["lights"] = [graph.add("scene.light", **light).name for light in lights]
    if environment is not None:
        inputs["environment"] = graph.add("scene.environment", **environment).name
    return graph.add("render", name="shot", inputs=inputs, **params)


def add_geometry(graph, points, *materials, instances=None, **params):
    inputs = {"points": points.name, "materials": [material.name for material in materials]}
    return graph.add("scene.geometry", inputs=inputs | ({"instances": instances.name} if instances else {}), **params)


def drawn(graph, *shapes, port="color", **options):
    add_render(graph, *shapes, **options)
    return render(graph, node=f"shot.{port}")


def linear(srgb):
    return np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)


def centroid(weights):
    rows, columns = np.indices(weights.shape) + 0.5
    return np.array([(columns * weights).sum(), (rows * weights).sum()]) / weights.sum()


def look_at(eye, target):
    back = np.subtract(eye, target) / np.linalg.norm(np.subtract(eye, target))
    right = np.cross([0, 1, 0], back)
    right /= np.linalg.norm(right)
    return np.array([right, np.cross(back, right), back]), np.array(eye)


ORBIT_EYE = np.array([np.sin(1) * np.cos(0.5), np.sin(0.5), np.cos(1) * np.cos(0.5)]) * 4 + [0.2, 0, 0]
TAN = np.tan(np.radians(20))
CAMERAS = {
    "orbit": (
        {"azimuth": np.degrees(1), "elevation": np.degrees(0.5), "distance": 4, "target": (0.2, 0, 0)},
        look_at(ORBIT_EYE, (0.2, 0, 0)),
        lambda depth: 40 / (TAN * depth),
    ),
    "look at, by width": (
        {"mode": "look_at", "position": (-3, 2, -4), "fit": "width"},
        look_at((-3, 2, -4), (0, 0, 0)),
        lambda depth: 60 / (TAN * depth),
    ),
    "free, orthographic": (
        FRONT | {"rotate": (3, -4, 50), "span": 3},
        (Rotation.from_euler("xyz", (3, -4, 50), degrees=True).as_matrix().T, np.array([0, 0, 5])),
        lambda depth: 80 / 3,
    ),
}


@pytest.mark.parametrize("name", CAMERAS)
def test_positions_and_depth_match_a_numpy_camera(name):
    camera, (axes, eye), zoom = CAMERAS[name]
    places, graph = np.array([[0.5, 0.2, -0.3], [-0.6, 0.5, 0.1], [0, -0.6, 0.5]]), new_graph((120, 80))
    dots = graph.add("scene.sprite", size=7, unit="pixels")
    cloud = add_cloud(graph, P=places / 2 - [0.1, 0, 0], Color=np.eye(3))
    add_render(graph, add_geometry(graph, cloud, dots, scale=(2, 2, 2), translate=(0.2, 0, 0)), camera=camera)
    graph.add("render_select", graph["shot"], name="depth", index=1)
    color, depth = render(graph, node="shot"), render(graph, node="depth")
    for channel, (x, y, z) in enumerate((places - eye) @ axes.T):
        pixel = np.array([60 + x * zoom(-z), 40 - y * zoom(-z)])
        np.testing.assert_allclose(centroid(color[..., channel]), pixel, atol=0.05)
        assert depth[int(pixel[1]), int(pixel[0]), 0] == pytest.approx(-z, abs=1e-3)
    assert depth[0, 0, 3] == 0


def test_a_spheres_depth_normals_and_light():
    graph = new_graph((64, 64))
    ball = add_geometry(graph, graph.add("pop.sphere", radius=0.9), graph.add("scene.lit", color=1, specular=0))
    sun = {"azimuth": 40, "elevation": 20, "color": 1, "intensity": 0.8}
    add_render(graph, ball, lights=[sun], environment={"ambient": 0, "sky": False})
    color, depth, normals = (render(graph, node=f"shot.{port}") for port in ("color", "depth", "normals"))
    x, y = np.meshgrid(*[(np.arange(64) + 0.5) / 32 - 1] * 2)
    inside = np.hypot(x, y) < 0.8
    expected = np.stack([x, -y, np.sqrt(np.maximum(0.81 - x * x - y * y, 0))], axis=-1)[inside] / 0.9
    np.testing.assert_allclose(normals[inside][:, :3], expected, atol=0.02)
    np.testing.assert_allclose(depth[inside][:, 0], 5 - 0.9 * expected[:, 2], atol=0.02)
    azimuth, elevation = np.radians([40, 20])
    way = [np.sin(azimuth) * np.cos(elevation), np.sin(elevation), np.cos(azimuth) * np.cos(elevation)]
    np.testing.assert_allclose(linear(color[inside][:, 0]), 0.8 * np.maximum(expected @ way, 0), atol=0.02)
    assert color[..., 3].sum() == pytest.approx(np.pi * (0.9 * 32) ** 2, rel=0.01)
    assert ((color[..., 3] > 0) & (color[..., 3] < 1)).sum() > 80


LETTER = np.array([[1, 1, 1, 1], [1, 0, 0, 0], [1, 1, 1, 0], [1, 0, 0, 0]])  # An F: no turn or mirror gives it back.
SIDES = [(90, 0, (1, 2)), (-90, 0, (1, 2)), (0, 90, (4, 1)), (0, -90, (4, 1)), (0, 0, (4, 2)), (180, 0, (4, 2))]


@pytest.mark.parametrize("flips_v", [False, True])
def test_the_uv_box_reads_right_from_all_six_sides(flips_v):
    tints = [np.eye(3)[side // 2] * (1 if side % 2 == 0 else 0.5) for side in range(6)]
    cells = [np.kron(np.where(LETTER[..., None], 1, tint), np.ones((16, 16, 1))) for tint in tints]
    graph = new_graph((80, 80))
    paint = graph.add("scene.constant", graph.add("in"), uv_repeat=(1, -1 if flips_v else 1))
    add_render(graph, add_geometry(graph, graph.add("pop.box", size=(4, 2, 1), uv="atlas"), paint, cull="back"),
               camera={"projection": "orthographic", "span": 5, "distance": 6, "name": "eye"})  # fmt: skip
    right = []
    with engine(graph) as cooking:
        cooking.set_input(None, np.vstack([np.hstack(cells[:3]), np.hstack(cells[3:])]))
        for (azimuth, elevation, (width, height)), cell in zip(SIDES, cells, strict=True):
            cooking.set("eye.azimuth", azimuth)
            cooking.set("eye.elevation", elevation)
            seen = cooking.render(node="shot")
            assert [(seen[..., 3].max(axis=axis) > 0.5).sum() for axis in (0, 1)] == [16 * width, 16 * height]
            side = seen[40 - 8 * height : 40 + 8 * height, 40 - 8 * width : 40 + 8 * width, :3]
            read = side[2 * height :: 4 * height, 2 * width :: 4 * width]
            right.append(np.allclose(read, cell[8::16, 8::16], atol=0.1))
    assert right == [not flips_v] * 6


def test_a_material_for_each_submesh():
    graph = new_graph()
    paints = [graph.add("scene.constant", color=(side / 10, 0, 0)) for side in range(6)]
    seen = drawn(graph, add_geometry(graph, graph.add("pop.box"), *paints, rotate=(0, 45, 0)))
    np.testing.assert_allclose(seen[16, [18, 30], 0], [0.1, 0.4], atol=1e-3)


def test_instances_take_their_place_colour_size_and_direction():
    graph = new_graph((64, 64))
    copies = add_cloud(
        graph,
        P=np.array([[-0.5, 0.25, 0], [0.5, 0, 0]]),
        Color=np.eye(3)[:2],
        PointScale=np.array([1, 2]),
        N=np.eye(3)[:2],
    )
    bar = graph.add("pop.grid", size=(0.125, 0.5))
    seen = drawn(graph, add_geometry(graph, bar, graph.add("scene.constant"), instances=copies, align="N"))
    for channel, (middle, sides) in enumerate([((16, 24), [16, 4]), ((48, 32), [8, 32])]):
        np.testing.assert_allclose(centroid(seen[..., channel]), middle, atol=0.01)
        assert [(seen[..., channel].max(axis=axis) > 0.5).sum() for axis in (0, 1)] == sides


def test_sprites_add_up_and_do_not_vanish_at_the_edge():
    graph = new_graph((32, 32))
    glow = graph.add("scene.sprite", size=1, blend="add", color=(0.25, 0, 0), softness=0)
    seen = drawn(graph, add_geometry(graph, add_cloud(graph, P=np.array([[1.2, 0, 0]] * 3 + [[np.nan] * 3])), glow))
    np.testing.assert_allclose(seen[16, 31], [0.75, 0, 0, 1], atol=1e-3)
    assert seen[:, :26].max() == 0


def test_a_soft_sprite_fades_from_its_centre():
    graph = new_graph((33, 33))
    dot = add_geometry(graph, add_cloud(graph, P=np.zeros((1, 3))), graph.add("scene.sprite", size=2, softness=1))
    inside = 1 - abs(np.arange(33) - 16) / 16.5
    np.testing.assert_allclose(drawn(graph, dot)[16, :, 3], inside**2 * (3 - 2 * inside), atol=5e-3)


def test_a_sprite_shows_its_image_upright_at_any_size():
    graph = new_graph((300, 300))
    picture = graph.add("scene.sprite", graph.add("glsl", code=UV), size=150, unit="pixels")
    seen = drawn(graph, add_geometry(graph, add_cloud(graph, P=np.zeros((1, 3)), PointScale=np.array([2.0])), picture))
    np.testing.assert_allclose(seen, render(graph, node="glsl1"), atol=5e-3)


def test_lines_have_their_width():
    graph = new_graph((64, 64))
    line = graph.add("pop.line", start=(-0.6, -0.45, 0), end=(0.6, 0.45, 0), count=5)
    seen = drawn(graph, add_geometry(graph, line, graph.add("scene.sprite", size=0.25, softness=0)))
    assert seen[..., 3].sum() == pytest.approx(48 * 7, rel=0.03)


@pytest.mark.parametrize(
    ("light", "shaded"),
    [
        ({"azimuth": -45, "elevation": 0}, slice(50, 54)),
        ({"kind": "point", "position": (-0.75, 0, 1.2)}, slice(49, 58)),
    ],
)
def test_a_shadow_falls_where_it_should(light, shaded):
    graph = new_graph((64, 64))
    wall, card = graph.add("pop.grid", size=(2, 2)), graph.add("pop.grid", size=(0.25, 0.25))
    shapes = [add_geometry(graph, wall), add_geometry(graph, card, translate=(0, 0, 0.6))]
    row = drawn(graph, *shapes, lights=[light | {"shadows": True, "shadow_size": 512}], environment={"ambient": 0})[
        32, :, 0
    ]
    assert row[shaded].max() < 0.01
    assert min(row[:45].min(), row[shaded.stop + 6 :].min(initial=1)) > 0.3


def test_haze_builds_with_distance():
    graph = new_graph()
    card = add_geometry(graph, graph.add("pop.grid"), graph.add("scene.constant", color=0), name="card")
    add_render(graph, card, environment={"haze": 0.2, "horizon": 1, "glow": 0})
    with engine(graph) as cooking:
        for z in (4, 0, -5):
            cooking.set("card.translate", (0, 0, z))
            assert linear(cooking.render(node="shot")[16, 24, 0]) == pytest.approx(1 - np.exp(-0.2 * (5 - z)), abs=3e-3)


def surface(port, maps, points="pop.grid", **params):
    graph = new_graph((32, 32))
    inputs = {
        name: graph.add("glsl", code=f"vec4 source(vec2 uv) {{ return {value}; }}").name for name, value in maps.items()
    }
    shape = add_geometry(graph, graph.add(points, size=2), graph.add("scene.lit", inputs=inputs, **params))
    return drawn(
        graph,
        shape,
        port=port,
        lights=[{"intensity": 0}],
        environment={"ambient": 0, "sky": False, "horizon": "#ff0000"},
    )


@pytest.mark.parametrize("triplanar", [False, True])
def test_a_normal_map_leans_normals_along_u_and_v(triplanar):
    leaning = np.array([0.36, -0.48, 0.8])
    seen = surface("normals", {"normal_map": "vec4(0.68, 0.26, 0.9, 1)"}, triplanar=triplanar)
    np.testing.assert_allclose(seen[..., :3].reshape(-1, 3), np.tile(leaning, (1024, 1)), atol=0.01)


def test_maps_repeat_cut_out_and_reflect():
    cut = surface("color", {"color_map": "vec4(uv.x)"}, alpha_cutoff=0.5, uv_repeat=(2, 1), uv_offset=(0.25, 0))
    assert cut[9, :, 3].tolist() == ([0] * 4 + [1] * 8 + [0] * 4) * 2
    mirror = surface("color", {"specular_map": "vec4(vec3(step(0.5, uv.x)), 1)"}, reflection=0.5)
    np.testing.assert_allclose(linear(mirror[9, [4, 28], :3]), [[0, 0, 0], [0.5, 0, 0]], atol=3e-3)


VERTEX = """uniform float lift;
out Vertex { vec3 world; vec4 lift; } oVert;
void main() {
    vec4 world = TDDeform(P + N * lift);
    oVert.world = world.xyz - uTDMats[TDCameraIndex()].camInverse[3].xyz;
    gl_Position = TDWorldToProj(world);
}"""
PIXEL = """uniform sampler2D map;
in Vertex { vec3 world; vec4 lift; } iVert;
layout(location = 0) out vec4 fragColor;
void main() {
    TDCheckDiscard();
    fragColor = TDOutputSwizzle(vec4(iUV.x, texture(map, iUV).g, -iVert.world.z, 1.0));
}"""


def test_a_glsl_material_in_touchdesigners_dialect():
    graph = new_graph((32, 32))
    paint = graph.add("scene.glsl", graph.add("glsl", code=UV), code={"vertex": VERTEX, "pixel": PIXEL}, lift=1.5)
    seen = drawn(graph, add_geometry(graph, graph.add("pop.grid", size=2), paint))
    np.testing.assert_allclose(seen, render(graph, node="glsl1") + np.array([0, 0, 3.5, 0]), atol=5e-3)
    np.testing.assert_allclose(render(graph, node="shot.depth")[..., 0], 3.5, atol=1e-3)


@pytest.mark.parametrize("stage", ["vertex", "pixel"])
def test_a_materials_fault_is_its_own(stage):
    graph, code = new_graph(), {"vertex": VERTEX, "pixel": PIXEL}
    code[stage] = code[stage].replace("main() {\n", "main() {\nnonsense;\n")
    shape = add_geometry(graph, graph.add("pop.grid"), graph.add("scene.glsl", name="paint", code=code))
    with pytest.raises(
        ng.Error, match=f"node 'paint': line {4 + (stage == 'pixel')}: in the {stage} shader: 'nonsense'"
    ):
        drawn(graph, shape)


def test_switched_geometry_and_cameras_and_what_is_hidden_does_not_cook():
    graph = new_graph()
    shapes = [add_geometry(graph, graph.add(op, name=op[4:])) for op in ("pop.grid", "pop.sphere")]
    eyes = [graph.add("scene.camera", **FRONT | {"span": span}) for span in (2, 1)]
    inputs = {
        port: graph.add("switch", *options, index="=frame").name
        for port, options in (("geometry", shapes), ("camera", eyes))
    }
    with engine(ended(graph, graph.add("render", inputs=inputs))) as cooking:
        assert cooking.render(0)[..., 3].sum() == pytest.approx(256)
        assert cooks(cooking)["sphere"] == 0
        assert cooking.render(1)[..., 3].sum() == pytest.approx(np.pi * 256, rel=0.02)


@pytest.mark.parametrize(("scale", "away"), [(1, 0), (900, 0), (1e-3, 0), (1, 500)])
def test_bare_points_are_framed_whatever_their_size(scale, away):
    graph = new_graph()
    cloud = graph.add("pop.transform", graph.add("pop.scatter"), scale=scale, translate=(away, 0, 0))
    alpha = render(ended(graph, graph.add("render", cloud)))[..., 3]
    assert 15 < (alpha > 0.05).sum() < 1000
    assert alpha[[0, -1]].max() == 0


def test_no_points_draw_the_background():
    graph = new_graph()
    seen = render(ended(graph, graph.add("render", graph.add("pop.scatter", count=0), background="#ff000080")))
    np.testing.assert_allclose(seen.reshape(-1, 4), [[0.502, 0, 0, 0.502]] * 48 * 32, atol=1e-3)


def test_thumbnails_are_small_and_the_viewer_orbits():
    graph = new_graph((96, 64))
    graph.add("pop.box", name="box")
    with engine(graph) as cooking, cooking.device:
        thumbnail, stamp = cooking.texture(0, "box", 24)
        assert thumbnail.size == (24, 16)
        before = cooking.texture(0, "box")[0].download()
        cooking.feed("orbit.azimuth", 20)
        assert np.abs(cooking.texture(0, "box")[0].download() - before).max() > 0.3
        assert cooking.texture(0, "box", 24)[1] == stamp
