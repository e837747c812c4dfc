import json

import numpy as np
import pytest
from cooking import engine, render, uv_grid
from PIL import Image

import nodegraph as ng
from nodegraph.exchange.importing import losses

IMAGE = {"NAME": "inputImage", "TYPE": "image"}


def isf(body, **header):
    return f"/*{json.dumps(header)}*/\n{body}"


def pasted(code, size=(8, 4), **keys):
    graph = ng.Graph(size=size)
    graph.add("out", graph.add("glsl", name="shader", code=code, **keys))
    return graph


@pytest.fixture
def opened(tmp_path):
    def open_(text, vertex=None):
        (tmp_path / "x.fs").write_text(text, newline="")
        if vertex:
            (tmp_path / "x.vs").write_text(vertex)
        graph = ng.load(tmp_path / "x.fs")
        graph.configure(size=(8, 4))
        return graph

    return open_


def test_each_input_type_is_exposed_with_its_default(opened):
    inputs = [
        {"NAME": "middle", "TYPE": "float", "MIN": 2, "MAX": 4},
        {"NAME": "over", "TYPE": "float", "DEFAULT": 9, "MIN": 0, "MAX": 1},
        {"NAME": "on", "TYPE": "bool"},
        {"NAME": "off", "TYPE": "bool", "DEFAULT": "0"},
        {"NAME": "bang", "TYPE": "event"},
        {"NAME": "pick", "TYPE": "long", "VALUES": [10, 20, 30], "LABELS": ["a", "b", "b"], "DEFAULT": 20},
        {"NAME": "lambda", "TYPE": "long", "MIN": 1, "MAX": 5, "DEFAULT": 3},
        {"NAME": "at", "TYPE": "point2D"},
        {"NAME": "tint", "TYPE": "color", "DEFAULT": [1, 0.5, 0]},
        {"NAME": "odd", "TYPE": "hologram"},
    ]
    body = "void main() { gl_FragColor = vec4(float(pick) / 100.0, float(bang), float(lambda) / 10.0, 1.0); }"
    graph = opened(isf(body, INPUTS=inputs, CREDIT="Somebody", CATEGORIES=["Test"], DESCRIPTION="Types"))
    assert {name: param.default for name, param in graph.exposed.items()} == {
        "middle": 3, "over": 1, "on": True, "off": False, "bang": False, "pick": "b", "lambda_": 3, "at": [0, 0],
        "tint": [1, 0.5, 0, 1], "force_opaque": False,
    }  # fmt: skip
    assert [graph.data[key] for key in ("author", "tags", "description")] == ["Somebody", ["Test"], "Types"]
    with engine(graph) as cooking:
        assert cooking.render(0)[0, 0] == pytest.approx([0.2, 0, 0.3, 1], abs=1e-3)
        cooking.set("pick", "b (30)")
        cooking.set("bang", True)
        assert cooking.render(1)[0, 0] == pytest.approx([0.3, 1, 0.3, 1], abs=1e-3)
        assert cooking.render(2)[0, 0, 1] == 0


@pytest.mark.parametrize(
    "header",
    [
        {"PASSES": [{"TARGET": "sum", "PERSISTENT": True, "FLOAT": True}, {}]},
        {"PASSES": [{"TARGET": "sum", "persistent": "true", "FLOAT": 1}, {}]},
        {"PERSISTENT_BUFFERS": {"sum": {"FLOAT": True}}, "PASSES": [{"TARGET": "sum"}, {}]},
    ],
)
def test_a_persistent_float_buffer_holds_its_last_frame(header):
    body = """void main() {
        float held = IMG_THIS_PIXEL(sum).r;
        gl_FragColor = PASSINDEX == 0 ? vec4(FRAMEINDEX == 0 ? 50.0 : held + 1.0) : vec4(held / 100.0, TIME, 0, 1);
    }"""
    assert render(pasted(isf(body, **header)), 6)[0, 0] == pytest.approx([0.56, 0.1, 0, 1], abs=1e-3)


def test_a_plain_buffer_is_eight_bits_at_its_own_size():
    inputs = [{"NAME": "detail", "TYPE": "float", "DEFAULT": 0.3}]
    passes = [{"TARGET": "small", "WIDTH": "max(1.0, floor($WIDTH * $detail))", "HEIGHT": "$HEIGHT^2/5"}, {}]
    body = """void main() {
        if (PASSINDEX == 0) gl_FragColor = vec4(RENDERSIZE.x / 255.0, 7.0, 0.0, 0.0);
        else gl_FragColor = vec4(IMG_THIS_PIXEL(small).rg * vec2(25.5, 0.5), IMG_SIZE(small).y / 10.0, 1.0);
    }"""
    assert render(pasted(isf(body, INPUTS=inputs, PASSES=passes)))[0, 0] == pytest.approx([0.2, 0.5, 0.3, 1], abs=1e-3)


@pytest.mark.parametrize(
    "read", ["IMG_THIS_PIXEL(inputImage)", "handed(inputImage)", "texture2D(inputImage, vec2(0.5))"]
)
def test_it_sees_and_gives_straight_alpha(opened, read):
    body = f"""vec4 handed(sampler2D s) {{ return IMG_NORM_PIXEL(s, vec2(0.5), 0.0); }}
    void main() {{ vec4 c = {read}; gl_FragColor = vec4(1.0 - c.rgb, c.a); }}"""
    with engine(opened(isf(body, INPUTS=[IMAGE]))) as cooking:
        cooking.set_input("inputImage", np.full((2, 6, 4), [0.2, 0.4, 1, 0.5]), alpha="straight")
        picture = cooking.render(alpha="straight")
    assert picture.shape == (2, 6, 4)
    assert picture[0, 0] == pytest.approx([0.8, 0.6, 0, 0.5], abs=2e-3)


def test_a_vertex_shader_is_interpolated_between_its_corners(opened):
    varyings = "#if __VERSION__ <= 120\nvarying vec2 at[2];\n#else\n{} vec2 at[2];\n#endif\nconst float k = {};\n"
    vertex = """void main() { vv_vertShaderInit(); at[0] = vv_FragNormCoord * k; at[1] = min(at[0] * 4.0, 1.0); }"""
    body = varyings.format("in", 1.0) + "void main() { gl_FragColor = vec4(at[0], at[1].x, k); }"
    u, v = uv_grid(8, 4)
    picture = render(opened(isf(body), varyings.format("out", 0.5) + vertex))
    np.testing.assert_allclose(picture, np.stack([u / 2, v / 2, u, u * 0 + 1], -1), atol=1e-3)


def test_a_vertex_shader_may_move_the_picture(opened):
    vertex = "void main() { isf_vertShaderInit(); gl_Position.x = gl_Position.x * 0.5 + 0.5; }"
    picture = render(opened(isf("void main() { gl_FragColor = vec4(isf_FragNormCoord, 0.0, 1.0); }"), vertex))
    assert not picture[:, :4].any()
    assert picture[1, 4:, 0] == pytest.approx([0.125, 0.375, 0.625, 0.875], abs=1e-3)


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff\r\n// é\r\n/* Licence */\r\n/*\r\n{"VSN": 2, "CREDIT": "a\tb,]\nc", "INPUTS": [],}\r\n*/MAIN(0.5)',
        "/*{}*/\n#version 120\nfloat a;\n#extension GL_OES_standard_derivatives : require\nMAIN(a + 0.5)",
        '/*{"INPUTS": [{"NAME": "smooth", "TYPE": "float"},]}*/ MAIN(smooth)',
        "/*{}*/ float filter(float sample, float flat) { float buffer = sample; return buffer; } MAIN(filter(0.5, 0.))",
        "/*{}*/ int mod(int a, int b) { return a - a / b * b; } MAIN(mod(2.5, float(mod(5, 3))))",
        "/*{}*/ float zero() { return 0; } float move() { gl_FragCoord.x = 0.5; return zero(); } "
        "MAIN(move() + gl_FragCoord.x)",
        '/*{"INPUTS": [{"NAME": "a", "TYPE": "image"}]}*/ MAIN(_a_flip ? 0.0 : _a_imgRect.w / _a_imgSize.x)',
        '/*{"INPUTS": [{"NAME": "wave", "TYPE": "audio", "MAX": 16}]}*/ MAIN(IMG_NORM_PIXEL(wave, vec2(0.3)).r)',
        '/*{"INPUTS": [{"NAME": "fft", "TYPE": "audioFFT", "MAX": 5}]}*/ MAIN(IMG_SIZE(fft).x / 10.0)',
    ],
)
def test_quirks_of_real_files(opened, text):
    before, _, value = text.partition("MAIN")
    graph = opened(f"{before}\nvoid main() {{ gl_FragColor = vec4(vec3{value}, 1.0); }}")
    assert render(graph)[0, 0] == pytest.approx([0.5, 0.5, 0.5, 1], abs=1e-3)


def test_what_is_not_finite_never_reaches_the_picture_or_a_buffer():
    passes = [{"TARGET": "state", "PERSISTENT": True, "FLOAT": True}, {}]
    body = "void main() { gl_FragColor = IMG_THIS_PIXEL(state) + vec4(TIME / TIME, 1.0 / TIME, 0.0, 1.0); }"
    assert np.isfinite(render(pasted(isf(body, PASSES=passes)))).all()


@pytest.mark.parametrize("listed", [{"pic": {"PATH": "art/p.png"}}, [{"NAME": "pic", "PATH": "art\\p.png"}]])
def test_an_imported_image_is_read_as_stored_and_leaves_the_size_alone(opened, tmp_path, listed):
    (tmp_path / "art").mkdir()
    Image.new("RGBA", (3, 3), (255, 51, 0, 51)).save(tmp_path / "art" / "p.png")
    picture = render(opened(isf("void main() { gl_FragColor = IMG_THIS_PIXEL(pic).garr; }", IMPORTED=listed)))
    assert picture.shape == (4, 8, 4)
    assert picture[0, 0] == pytest.approx([0.2, 0.2, 1, 1], abs=1e-3)


def test_a_missing_image_is_listed_and_fails_the_render(opened):
    graph = opened(isf("void main() { gl_FragColor = IMG_THIS_PIXEL(pic); }", IMPORTED={"pic": {"PATH": "gone.png"}}))
    assert [loss.node for loss in losses(graph)] == ["pic"]
    with pytest.raises(ng.Error, match=r"cannot find the file 'gone\.png'"):
        render(graph)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "the file is empty"),
        ('/*{\n"INPUTS": [\n{"NAME" "a"}]}*/', "line 3: the ISF header is not JSON"),
        ("/*{\n}*/\nvoid main() {\n gl_FragColor = nothing;\n}", "line 4: 'nothing' undeclared"),
        (isf("void main() {}", PASSES=[{"WIDTH": "$WIDHT / 2"}]), "WIDTH of a pass: unknown name 'WIDHT'"),
        (isf("void main() {}", PASSES=[{"WIDTH": "open('x')"}]), "WIDTH of a pass: cannot read"),
        (isf("", INPUTS=[{"NAME": "a", "TYPE": "float", "MIN": "low"}]), "the MIN of 'a' must be a number"),
    ],
)
def test_faults_give_the_line_and_the_cause(opened, text, message):
    with pytest.raises(ng.Error, match=message):
        render(opened(text))


def test_a_bare_shader_opens_with_its_uniforms_exposed(tmp_path):
    code = "uniform float u_time; uniform vec2 u_resolution;\nuniform float gain; // 0.25 [0, 1]\n"
    code += "void main() { gl_FragColor = vec4(gain, u_time, u_resolution.y / 1440.0, 1.0); }"
    (tmp_path / "a.frag").write_text(code)
    graph = ng.load(tmp_path / "a.frag")
    assert list(graph.exposed) == ["gain"]
    assert render(graph, 6)[0, 0] == pytest.approx([0.25, 0.1, 0.5, 1], abs=1e-3)
