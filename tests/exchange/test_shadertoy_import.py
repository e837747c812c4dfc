import json

import numpy as np
import pytest
from cooking import UV, engine, render, uv_grid

import nodegraph as ng
from nodegraph.exchange.importing import losses


def pasted(code):
    graph = ng.Graph(size=(8, 4))
    graph.add("out", graph.add("glsl", name="toy", code=code))
    return graph


def tab(kind, value, *inputs, id="0"):
    code = f"void mainImage(out vec4 c, vec2 p) {{ vec2 uv = p / iResolution.xy; c = {value}; }}"
    return {"type": kind, "code": code, "inputs": list(inputs), "outputs": [{"id": id, "channel": 0}]}


@pytest.fixture
def opened(tmp_path):
    def open_(*tabs, wrap=lambda shader: shader):
        shader = {"info": {"id": "abc123", "name": "Demo", "username": "me"}, "renderpass": tabs}
        (tmp_path / "toy.json").write_text(json.dumps(wrap(shader)))
        graph = ng.load(tmp_path / "toy.json")
        graph.configure(size=(8, 4))
        return graph

    return open_


def test_a_pasted_tab_knows_its_pixel_and_time_and_is_opaque():
    code = "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, iTime + float(iFrame) / 10., 0.); }"
    u, v = uv_grid(8, 4)
    np.testing.assert_allclose(render(pasted(code), 3), np.stack([u, v, u * 0 + 0.35, u * 0 + 1], -1), atol=1e-3)


@pytest.mark.parametrize(
    "code",
    [
        "void mainImage(out vec4 O, vec2 U) { for (float i, d; i++ < 4.;) O += d += .05; }",
        "#define M(O, U) void mainImage(out vec4 O, vec2 U) { O = vec4(.5); }\nM(a, b)",
        "#define iTime \\\n (iTime + .5)\nvoid mainImage(inout vec4 c, const in vec2 p) { c = vec4(iTime); }",
        "float noise2(vec2 packed) { float buffer = .5; return buffer; } vec2 warp(vec2 p) { return p; }\n"
        "void mainImage(out vec4 c, vec2 p) { st_assert(true); c = vec4(noise2(warp(p)) + iGlobalTime); }",
        "uniform vec3 iResolution; uniform float iTime;\nvoid mainImage(out vec4 c, vec2 p) { c = .5 + iMouse"
        " + texture2D(iChannel1, p) + texture(iChannel0, vec3(1)) + iCh2.size.x + float(HW_PERFORMANCE); }",
    ],
)
def test_quirks_of_real_shaders(code):
    assert render(pasted(code))[0, 0] == pytest.approx([0.5, 0.5, 0.5, 1], abs=1e-3)


def test_an_error_gives_the_users_own_line():
    with pytest.raises(ng.Error, match="line 3: 'nothing' undeclared"):
        render(pasted("void mainImage(out vec4 c, vec2 p) {\n  float a, b;\n  c = nothing;\n}"))


@pytest.mark.parametrize(
    ("shared", "value", "message"),
    [("0.5", "nothing", "line 1: 'nothing' undeclared"), ("nothing", "vec4(shared_value())", "in 'common', line 3")],
)
def test_a_tab_and_common_each_keep_their_own_line_numbers(opened, shared, value, message):
    common = {"type": "common", "code": f"// Shared.\nfloat shared_value() {{\n  return {shared};\n}}"}
    with pytest.raises(ng.Error, match=message):
        render(opened(common, tab("image", value)))


def test_a_wire_is_a_channel():
    graph = ng.Graph(size=(8, 4))
    code = tab("image", "texture(iChannel0, uv + 1.0)")["code"]
    graph.add("out", graph.add("glsl", graph.add("glsl", code=UV), code=code, iChannel0_extend="repeat"))
    np.testing.assert_allclose(render(graph)[..., 0], uv_grid(8, 4)[0], atol=1e-3)


def test_the_mouse_remembers_its_press():
    with engine(pasted(tab("image", "vec4(iMouse.xzw / 20. + .5, 1)")["code"])) as cooking:
        seen = []
        for frame, (x, held) in enumerate([(0.25, 0), (0.5, 1), (0.75, 1), (1.0, 0)]):
            cooking.skip_to(frame)
            for name, value in {"mouse_x": x, "mouse_y": 0.5, "mouse_left": held}.items():
                cooking.feed(name, value)
            seen.append(np.round(cooking.render(frame)[0, 0, :3] * 20 - 10).tolist())
    assert seen == [[0, 0, 0], [4, 4, 2], [6, 4, -2], [6, -4, -2]]


@pytest.mark.parametrize(
    ("key", "a", "b", "wrap"),
    [("type", "4dXGR8", "XsXGR8", lambda s: [s]), ("ctype", 257, 258, lambda s: {"Shader": s})],
)
def test_buffers_run_in_order_and_read_later_ones_a_frame_old(opened, key, a, b, wrap):
    from_a, from_b = {"channel": 0, key: "buffer", "id": a}, {"channel": 1, key: "buffer", "id": b}
    graph = opened(
        tab("image", "vec4(READ(iChannel0).a, READ(iChannel1).a, 0, 0) / 100.", from_b, from_a),
        tab("buffer", "READ(iChannel0) + 10.", from_a, id=b),
        {"type": "common", "code": "// License: MIT\n#define READ(s) texture(s, uv)"},
        tab("buffer", "iFrame == 0 ? vec4(5) : READ(iChannel1) + 1.", from_b, id=a),
        {"type": "sound", "code": "vec2 mainSound(int s, float t) { return vec2(0); }"},
        wrap=wrap,
    )
    assert render(graph, 2)[0, 0] == pytest.approx([0.27, 0.37, 0, 1], abs=1e-3)
    assert (graph.data["author"], graph.data["license"]) == ("me", "License: MIT")
    assert [(loss.node, loss.needed) for loss in losses(graph)] == [("sound_tab", False)]


def test_missing_media_is_an_input_read_as_its_sampler_says(opened):
    sampler = {"filter": "nearest", "wrap": "repeat", "vflip": "false", "srgb": "false"}
    texture = {"channel": 0, "id": "t", "filepath": "/media/a/wood.jpg", "sampler": sampler}
    graph = opened(tab("image", "texture(iChannel0, uv + 1.)", texture))
    assert "CC BY-NC-SA" in graph.data["license"]
    with engine(graph) as cooking:
        assert cooking.render()[..., :3].std() > 0.2
        assert "wood.jpg" in str(cooking.notices())
        cooking.set_input("iChannel0", np.array([[1.0], [0.0]]))
        assert cooking.render()[:, 0, 0].tolist() == [0, 0, 1, 1]


def test_sound_keys_and_volumes(opened):
    kinds = [{"channel": k, "type": kind, "id": k} for k, kind in enumerate(["music", "keyboard", "volume"])]
    rows = ", ".join(f"texelFetch(iChannel1, ivec2(32, {row}), 0).x" for row in range(3))
    value = f"p.x < 1. ? vec4({rows}, 1) : vec4(texture(iChannel0, uv).x, texture(iChannel2, uv.xyx).xy, 1)"
    with engine(opened(tab("image", value, *kinds))) as cooking:
        picture = cooking.render(0)
        assert picture[[0, 3], 4, 0] == pytest.approx([0.5, 0], abs=0.01)
        assert picture[:, 1:, 1].std() > 0.05
        seen = []
        for frame, keys in enumerate(["space", "space", ""], 1):
            cooking.skip_to(frame)
            cooking.feed("keys", keys)
            seen.append(cooking.render(frame)[0, 0, :3].tolist())
    assert seen == [[1, 1, 1], [1, 0, 1], [0, 0, 1]]


def test_cube_a_is_refused_by_name(opened):
    cube = {"type": "cubemap", "code": "", "outputs": [{"id": "4dX3Rr"}]}
    graph = opened(tab("image", "texture(iChannel0, vec3(1))", {"channel": 0, "type": "cubemap", "id": "4dX3Rr"}), cube)
    with pytest.raises(ng.Error, match="Cube A"):
        render(graph)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not JSON"),
        ("[]", "not a Shadertoy shader"),
        ('{"Error": "Shader not found"}', "Shader not found"),
        ('{"renderpass": [{"type": "image", "code": 3}]}', "'code' must be text"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_other_json_is_refused_with_its_reason(tmp_path, text, message):
    (tmp_path / "x.json").write_text(text)
    with pytest.raises(ng.Error, match=message):
        ng.load(tmp_path / "x.json")
