import numpy as np
import pytest
from cooking import UV, VALUE, engine, psnr, red, render, uv_grid

import nodegraph as ng
from nodegraph.graph.files import Files


@pytest.fixture
def graph():
    return ng.Graph(size=(8, 4))


def chain(graph, *codes, **last):
    node = graph.add("glsl", code=codes[0])
    for code in codes[1:]:
        node = graph.add("glsl", node, code=code)
    graph.configure(node, **last)
    graph.add("out", node)
    return graph


def test_comments_make_parameters(graph):
    node = graph.add(
        "glsl",
        code="""
        #define N 3
        uniform float rings;  // 6 [1, 40] Rings across the frame.
        uniform float plain;  // 2D wobble, in prose.
        uniform vec2 at;      // 0.5, 0.25 [0, 1]
        uniform vec3 tint;    // #ff8000 group="The look" Its colour.
        uniform int mode;     // add {over, add}
        uniform bool on = true;
        uniform float weights[N];  // [1, 2, 3]
        uniform float a, size;  // -1e-2 min=-1 unit=heights
        uniform mat2 turn;
        uniform sampler2D colors;  // palette=ice
        uniform sampler2D photo;  // A picture.
        vec4 source(vec2 uv) { return vec4(rings + weights[2] + tint.g + float(mode) + at.y + size + float(on)); }""",
        size=0.25,
    )
    params = node.interface.by_name
    assert {name: param.type for name, param in params.items()} == {
        "rings": "float", "plain": "float", "at": "vec2", "tint": "color", "mode": "menu", "on": "bool",
        "weights": "float", "a": "float", "size": "float", "turn": "float", "colors": "palette",
    }  # fmt: skip
    assert (params["rings"].range, params["rings"].help) == ([1, 40], "Rings across the frame.")
    assert (params["plain"].default, params["plain"].help) == (0, "2D wobble, in prose.")
    assert (params["tint"].group, params["a"].default, params["a"].min) == ("The look", -0.01, -1)
    assert [(port.name, port.help) for port in node.interface.inputs] == [("photo", "A picture.")]
    cooking = engine(graph)
    assert red(cooking, node=node) == pytest.approx(6 + 3 + 128 / 255 + 1 + 0.25 + 0.25 + 1)
    assert [text.split("'")[1] for text in cooking.notices()[node.path]] == ["plain", "turn"]


@pytest.mark.parametrize(("time", "size"), [("time", "uResolution"), ("u_time", "u_resolution"), ("uTime", "")])
def test_the_usual_uniforms_need_no_setting(graph, time, size):
    declared = f"uniform vec2 {size};" if size else ""
    code = (
        f"uniform float {time}; {declared} out vec4 c; void main() {{ c = vec4({size or 'uResolution'}, {time}, 1); }}"
    )
    cooking = engine(chain(graph, code))
    assert cooking.render(30)[0, 0].tolist() == [8, 4, 0.5, 1]
    assert cooking.notices() == {}


def test_fused_nodes_may_use_the_same_names(graph):
    def code(n):
        return f"""
        #define SCALE(k) ((k) * {n}.0)
        struct Pair {{ float k; float x; }};
        uniform float k;  // {n}
        uniform float mix;  // 1
        const float x = {n}.0;
        float _twice(float k) {{ return 2.0 * k; }}
        vec4 recolor(vec4 c) {{ Pair p = Pair(k, x); return mix(c, c + SCALE(_twice(p.k)) + p.x + c.x * 0.0, mix); }}"""

    cooking = engine(chain(graph, VALUE, code(1), code(2), code(3)))
    assert red(cooking) == sum(2 * n * n + n for n in (1, 2, 3))
    assert cooking.stats()["passes"] == 1


def test_touchdesigner_dialect(graph):
    code = """#version 330 core
    // As pasted from a web page, with what TouchDesigner itself declares.
    uniform sampler2D sTD2DInputs[2];
    in vec3 vUV;
    layout(location = 1) out vec4 sizes;
    layout(location = 0) out vec4 fragColor;
    layout(location = 2) out vec2 place;
    vec2 texel = uTD2DInfos[0].res.xy;
    void main()\u00a0{
        fragColor = TDOutputSwizzle(texture2D(sTD2DInputs[0], vUV.st) + texture(sTD2DInputs[1], vUV.st));
        sizes = vec4(texel.x, uTD2DInfos[0].res.w, uTDOutputInfo.res.z, TD_NUM_2D_INPUTS);
        place = gl_FragCoord.xy;
    }"""
    node = graph.add("glsl", graph.add("glsl", code=UV), code=code.replace("\n", "\r\n"))
    graph.add("out", graph.add("render_select", node, index=1))
    assert [port.name for port in node.interface.outputs] == ["fragColor", "sizes", "place"]
    u, v = uv_grid(8, 4)
    np.testing.assert_allclose(render(graph, node=node), np.dstack([u, v, 0 * u, 1 + 0 * u]), atol=1e-3)
    assert render(graph)[0, 0].tolist() == [1 / 8, 4, 8, 2]
    np.testing.assert_array_equal(render(graph, node=f"{node.name}.place")[..., :2], np.dstack([u * 8, v * 4]))


def test_eight_outputs(graph):
    body = "".join(f"c[{n}] = vec4({n});" for n in range(8))
    node = graph.add("glsl", code=f"out vec4 c[8]; void main() {{ {body} }}")
    graph.add("out", graph.add("render_select", node, index="=frame"))
    cooking = engine(graph)
    assert [red(cooking, frame) for frame in range(8)] == list(range(8))


@pytest.mark.parametrize(
    "code",
    [
        "void main() { gl_FragColor = vec4(gl_FragCoord.xy / uResolution, 0, 1); }",
        "varying vec2 st; void main() { gl_FragColor = vec4(st, 0, 1); }",
        "out vec3 c; void main() { c = vec3(iUV, 0); }",
        "out vec4 c; void main() { c = vec4(vUV.s, vUV.t * dFdy(vUV.t) * 4.0, 0, 1); }",
        "#ifdef GL_ES\nprecision mediump float;\nvec4 f() {\n#else\nvec4 f() {\n#endif\nreturn vec4(vUV, 1); }\n"
        "#define BODY \\\n c = f();\nout vec4 c; void main() { BODY }",
        """layout(local_size_x = 3, local_size_y = 3) in;
        void main() {
            vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) * uTDOutputInfo.res.xy;
            TDImageStoreOutput(0, gl_GlobalInvocationID, vec4(uv, 0, 1));
        }""",
        """layout(local_size_x = 8) in;
        void main() { imageStore(sTDComputeOutputs[0], ivec2(gl_GlobalInvocationID.xy), vec4(vUV, 1)); }""",
    ],
)
def test_ways_to_write_a_whole_shader(graph, code):
    u, v = uv_grid(8, 4)
    np.testing.assert_allclose(render(chain(graph, code)), np.dstack([u, v, 0 * u, 1 + 0 * u]), atol=1e-3)


def test_discard_leaves_transparent_black(graph):
    chain(graph, "uniform float time; out vec4 c; void main() { if (vUV.s < time) discard; c = vec4(1); }")
    cooking = engine(graph)
    assert [cooking.render(frame).mean() for frame in (0, 1, 30, 45)] == [1, 1, 0.5, 0.25]


def test_touchdesigner_functions_do_not_meet_the_users(graph):
    code = """const float PI = 3.0; float hash(float x) { return x; }
    out vec4 c; void main() { c = vec4(TDHSVToRGB(vec3(0, 1, 1)), hash(PI) + 0.0 * TDSimplexNoise(vUV.st)); }"""
    assert render(chain(graph, code))[0, 0].tolist() == pytest.approx([1, 0, 0, 3], abs=1e-6)


def test_includes_find_the_users_files_and_ours(tmp_path):
    (tmp_path / "my lib").mkdir()
    (tmp_path / "my lib/a.glsl").write_bytes(b'\xef\xbb\xbf#include "b.glsl"\r\nfloat a() { return b() + 1.0; }\r\n')
    (tmp_path / "my lib/b.glsl").write_text('#include "a.glsl"\nfloat b() { return 2.0; }')
    graph = ng.Graph(files=Files(tmp_path), size=(2, 2))
    code = '#include "my lib/a.glsl"\n#include <color>\n// #include "nothing"\n'
    cooking = engine(chain(graph, code + "vec4 source(vec2 uv) { return vec4(a() + luminance(vec3(1))); }"))
    assert red(cooking) == pytest.approx(4)
    (tmp_path / "my lib/b.glsl").write_text("\nfloat b() { return oops; }")
    graph.reload_files()
    with pytest.raises(ng.ShaderError, match=r"glsl1.*my lib/b\.glsl', line 2.*oops"):
        cooking.render()


@pytest.mark.parametrize("fuse", [True, False])
def test_an_error_gives_the_users_own_line_and_names(graph, fuse):
    good = "uniform float k;\nvec4 recolor(vec4 c) { return c; }"
    bad = "/* two\nlines */\nuniform float k;\n\nfloat f() { return k; }\nvec4 recolor(vec4 c) {\n  return c * f(1);\n}"
    with pytest.raises(ng.ShaderError) as caught:
        render(chain(graph, UV, good, bad, good), fuse=fuse)
    assert (caught.value.node, caught.value.line) == ("glsl3", 7)
    assert "'f(int)'" in caught.value.cause


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("float f() { return 1.0; }", "must define one of"),
        ("\nvec3 source(vec2 uv) { return vec3(0); }", "line 2: 'source' must be declared as vec4"),
        ("void main() { }", "no output"),
        ("\n\nvec4 source(vec2 uv) { return vec4(0);", "line 3: this is never closed"),
        ("uniform float k\nvec4 source(vec2 uv) { return vec4(k); }", "line [12]"),
        ("uniform samplerCube sky;\n" + UV, "line 1: a uniform of type 'samplerCube'"),
        ('\n#include "lib/nois.glsl"\n' + UV, "line 2: .*lib/nois.glsl"),
        ("uniform int n; // 1.5\n" + UV, "line 1: .*whole number"),
        ("out vec4 c[9]; void main() { }", "8 outputs"),
    ],
)
def test_bad_code_is_explained(graph, code, message):
    with pytest.raises(ng.Error, match=f"node 'glsl1': .*{message}"):
        render(chain(graph, code))


def test_live_the_last_good_shader_keeps_running(graph):
    gain = "uniform float k; // 2\nvec4 recolor(vec4 c) { return c * k; }"
    chain(graph, VALUE, gain)
    graph.set("glsl1", "v", "=frame")
    cooking = engine(graph, live=True)
    assert red(cooking, 1) == 2
    for frame, broken in enumerate([gain.replace("c * k", "c * kk"), "vec4 recolor(vec4 c) {"], start=2):
        graph.configure("glsl2", code=broken)
        assert red(cooking, frame) == 2 * frame
        assert list(cooking.errors()) == ["glsl2"]
    graph.configure("glsl2", code=gain.replace("c * k", "c + k"))
    assert (red(cooking, 5), cooking.errors()) == (7, {})


def test_live_the_rest_cooks_around_a_fault(graph):
    bad = graph.add("glsl", name="bad", code="vec4 source(vec2 uv) { return oops; }")
    fair = graph.add("glsl", name="fair", code=VALUE, v="=6 / (2 - frame)")
    graph.add("out", graph.add("glsl", fair, bad, code="vec4 blend(vec4 a, vec4 b) { return a + b; }"))
    cooking = engine(graph, live=True)
    assert [red(cooking, frame) for frame in range(3)] == [3, 6, 6]
    assert {path: type(error) for path, error in cooking.errors().items()} == {
        "bad": ng.ShaderError,
        "fair": ng.ExpressionError,
    }
    assert (red(cooking, 3), list(cooking.errors())) == (-6, ["bad"])


def test_nodes_that_compile_only_apart_are_run_apart(graph):
    code = "#define MAKE(a) float a##_up(float x) { return x + 1.0; }\nMAKE(step)\nconst int z = 0;\n"
    code += "vec4 recolor(vec4 c) { return vec4(step_up(c.r)); }"
    assert red(engine(chain(graph, VALUE, code, code))) == 2


SMOOTH = "vec4 source(vec2 uv) { return vec4(0.5 + 0.4 * sin(uv.xyx * vec3(5, 4, 3) + 1.0), 0.8); }"
ZOOM_OUT = "vec2 warp(vec2 uv) { return mat2(1.6, 0.4, -0.4, 1.6) * (uv - 0.5) + 0.5; }"


@pytest.mark.parametrize("extend", ["hold", "zero", "repeat", "mirror"])
@pytest.mark.parametrize("filter", ["linear", "nearest", "mipmap"])
def test_extend_and_filter_hold_when_fused(extend, filter):
    graph = chain(ng.Graph(size=(48, 32)), SMOOTH, ZOOM_OUT, extend=extend, filter=filter)
    assert psnr(render(graph), render(graph, fuse=False)) > 50


@pytest.mark.parametrize(
    ("extend", "mode"), [("hold", "edge"), ("zero", "constant"), ("repeat", "wrap"), ("mirror", "symmetric")]
)
def test_extend_matches_numpy(graph, extend, mode):
    chain(graph, SMOOTH, "vec2 warp(vec2 uv) { return uv - 3.0 / uResolution; }", extend=extend)
    expected = np.pad(render(graph, node="glsl1"), ((0, 3), (3, 0), (0, 0)), mode)[3:, :-3]
    for fuse in (True, False):
        np.testing.assert_allclose(render(graph, fuse=fuse), expected, atol=1e-3)


@pytest.mark.parametrize("format", ["rgba8", "rgba16f", "rgba32f", "rg16f", "r8"])
def test_a_stated_format_clamps_and_rounds_when_fused(graph, format):
    chain(
        graph,
        "vec4 source(vec2 uv) { return vec4(uv * 1.7003 - 0.2, 0.30001, 1.0); }",
        "vec4 recolor(vec4 c) { return c * 100.0; }",
        format="rgba32f",
    )
    graph.configure("glsl1", format=format)
    np.testing.assert_allclose(render(graph), render(graph, fuse=False), atol=0.1 if format.endswith("16f") else 1e-4)
    assert (render(graph)[..., 0].max() == 100) == format.endswith("8")


def test_precision_is_inherited(graph):
    third = "vec4 source(vec2 uv) { return vec4(1.0 / 3.0); }"
    chain(graph, third, "vec4 recolor(vec4 c) { return c; }")
    assert 1e-5 < abs(red(engine(graph, fuse=False)) - 1 / 3) < 3e-4
    graph.configure("glsl1", format="rgba32f")
    assert abs(red(engine(graph, fuse=False)) - 1 / 3) < 1e-7


@pytest.mark.parametrize(
    ("body", "passes"),
    [
        ("return image(uv + 0.01);", 1),
        ("return image(uv) + image(uv + 0.01);", 3),
        ("vec4 sum; for (int i = 0; i < 3; i++) sum = image(uv); return sum;", 3),
    ],
)
def test_an_input_called_once_is_inlined_and_one_called_often_is_a_texture(graph, body, passes):
    cooking = engine(chain(graph, SMOOTH, f"vec4 image(vec2 uv);\nvec4 source(vec2 uv) {{ {body} }}"))
    cooking.render()
    assert cooking.stats()["passes"] == min(passes, 2)


@pytest.mark.parametrize("move", ["uv.x += 0.03;", "uv = uv * 0.97;", "nudge(uv);", "NUDGE;"])
def test_an_input_read_at_a_moved_uv_is_filtered(graph, move):
    code = f"""#define NUDGE uv += 0.03
    vec4 image(vec2 uv); void nudge(inout vec2 p) {{ p += 0.03; }}
    vec4 source(vec2 uv) {{ {move} return image(uv); }}"""
    chain(graph, UV, code)
    np.testing.assert_allclose(render(graph, fuse=False), render(graph), atol=2e-3)
    assert np.abs(render(graph) - render(graph, node="glsl1")).max() > 0.02


def test_no_resample_is_skipped_inside_a_loop(graph):
    loop = graph.add("feedback", graph.add("glsl", code=UV), target="moved")
    squared = graph.add("glsl", loop, code="vec4 recolor(vec4 c) { return sin(c * 9.0); }")
    graph.add("out", graph.add("glsl", squared, name="moved", code="vec2 warp(vec2 uv) { return uv + 0.04; }"))
    np.testing.assert_allclose(render(graph, 2), render(graph, 2, fuse=False), atol=1e-4)
