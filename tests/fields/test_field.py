"""The Field language, run on the GPU."""

import math
import random
import re

import numpy as np
import pytest
from fields.one_node import engine_for, render
from nodegraph.nodes.top.field import presets

import nodegraph as ng
from nodegraph.lang.field import ROUNDS, compile_kernel


def run(code, frame=0, size=(4, 4), **params):
    return render("field", frame=frame, size=size, code=code, **params)


def values_of(expressions, before=""):
    """Each expression in a pixel of its own. `z` is a zero that the compiler cannot see through."""
    lines = [f"if (floor(xy.x) == {index}) col = {text}" for index, text in enumerate(expressions)]
    return run("\n".join(["param float z = 0 [0, 1]", before, *lines]), size=(len(lines), 1))[0, :, 0]


def test_conformance_expressions():
    expected = {
        "-3^2": 9, "2^3^2": 512, "(-2)^3": -8, "1/2": 0.5, "(z - 2)^(z + 5)": -32, "(z - 2)^(z - 2)": 0.25, "z^z": 1,
        "mod(-1.25, 1)": -0.25, "fmod(z - 1.25, 1)": -0.25, "(z - 1.25) % 1": -0.25, "fract(-1.25)": 0.75,
        "round(2.5)": 3, "round(z - 2.5)": -2, "smoothstep(1, 0, 0.25)": 0.84375, "smoothstep(1, 1, 1)": 1,
        "smoothstep(1 + z, 1, 0.5)": 0, "clamp(5, 3, 1)": 1, "3 > 2 > 1": 0, "if(1, 2, sqrt(-1))": 2,
        "if(z, sqrt(z - 1), 3)": 3, "sign(z)": 0, "step(1, 1)": 1, "mix(1, 3, 2)": 5, "lerp(1, 3, -1)": -1,
        "atan2(z - 1, -1)": -0.75 * math.pi, "atan(z + 1, z)": math.pi / 2, "atan2(z, z)": 0, "atan(1)": math.pi / 4,
        "1 || 0 && 0": 1, "!2 + 1": 1, "2 && -1": 1, "1 + 2 * 3 == 7": 1, "true + true": 2, "2--1": 3,
        "1. + .5 + 1e-1": 1.6, "tau / pi": 2, "z ? 1 : z < 1 ? 2 : 3": 2, "int(z - 2.7)": -2, "bool(z + 7)": 1,
        "length(vec2(3, 4))": 5, "distance(vec2(3, 4), 0)": 5, "dot(vec3(1, 2, 3), 2)": 12, "normalize(z - 3)": -1,
        "cross(vec3(1, 0, 0), vec3(0, 1, 0)).z": 1, "reflect(vec2(1, -1), vec2(0, 1)).y": 1, "(1 / res).y": 1,
        "pow(vec3(4, 9, 16), 0.5).g": 3, "pow(2, vec2(1, 5)).y": 32, "vec4(vec2(1, 2), 3, 4).wzzx.y": 3,
        "smoothstep(vec2(0, 1), vec2(1, 0), 0.25).y": 0.84375, "rotate(vec2(1, 0), pi / 2).y": 1,
        "(mat2(1, 2, 3, 4) * vec2(1, 0)).y": 2, "hsv(1 / 3, 1, 0.5).g": 0.5,
    }  # fmt: skip
    assert dict(zip(expected, values_of(expected), strict=True)) == pytest.approx(expected, rel=1e-5, abs=1e-4)


def test_what_is_not_a_number():
    found = values_of(["1 / z", "-1 / z", "sqrt(z - 1)", "(z - 2)^0.5", "mod(1, z)"])
    assert list(found[:2]) == [math.inf, -math.inf]
    assert np.isnan(found[2:]).all()


def xorshift_hash(moment, key):
    def shuffle(x):
        x ^= x << 13 & 2**64 - 1
        x ^= x >> 17
        return x ^ x << 5 & 2**64 - 1

    return shuffle(shuffle(math.floor(moment / 300 % 1 * 2**29)) ^ shuffle(int(key) % 2**64)) % 2**29 / 2**29


def test_rand_noise_and_sh_follow_time():
    assert [xorshift_hash(*pair) for pair in [(0, 0), (1, 0), (1, 7), (2.5, 0)]] == pytest.approx(
        [0, 0.284164, 0.662085, 0.014296], abs=1e-6
    )
    code = """output pixel vec4 a = vec4(rand(), rand(0, 1, 1, 7), noise(2.5), sh(1.5))
              output pixel vec4 b = vec4(rand(2, 4), rand(0, 1, 777.25, -3), rand(0), sh(0, 1, 2.5, 9))"""
    with engine_for("field", code=code) as engine:
        found = np.concatenate([engine.render(60, node=f"node.{port}")[0, 0] for port in "ab"])
    expected = [
        xorshift_hash(*pair) for pair in [(1, 0), (1, 7), (2.5, 0), (1, 0), (1, 0), (777.25, -3), (0, 0), (2, 9)]
    ]
    expected[4] = 2 + 2 * expected[4]
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("step = 0.5; col = step(step, 0.75)", (1, 1, 1, 1)),
        ("", (0, 0, 0, 1)),
        ("float unused() { return t + age }", (0, 0, 0, 1)),
        ("vec3(0.5, 0.25, 1)", (0.5, 0.25, 1, 1)),
        ("col = 0.25; col += 0.25; col.gb *= vec2(2, 0); alpha = 0.5", (0.25, 0.5, 0, 0.5)),
        ("if (0) { a = 5 }\ncol = a", (0, 0, 0, 1)),
        ("if (1);\n if (0) a = 1;\n\n else\n a = 2;; col = a", (2, 2, 2, 1)),
        ("hash = 1; line = 2; sum = 3; r = vec2(4); pi = 3; main = 1; in = 1; __ = 1; col = r.r + pi", (7, 7, 7, 1)),
        ("\ufeffa = 1 + // one\r\n 2 /* two\r\n */\r\ncol = vec3(a,\r\n a, a)\r\n   - 1 # three", (2, 2, 2, 1)),
        ("for (k = 0; k < 8; k += 1) { if (k == 1) continue; if (k > 3) break; col += float(k) }", (5, 5, 5, 1)),
        ("map(3) map(2) col.r += map_index\nn = 1; while (n < 5) n *= 2\ncol.g = n", (3, 8, 0, 1)),
        ("int n = 7 / 2; n++; bool b = n; col = vec3(n, b, 7 / 2)", (4, 1, 3.5, 1)),
        ("float d = 1; { vec2 d = vec2(2); col.rg = d }; col.b = d", (2, 2, 1, 1)),
        ("k = 2; float f(float x) { y = x * k; return y }; float f(vec2 v) { return v.y }; y = 1\n"
         "col = vec3(f(3), f(vec2(0, 5)), y)", (6, 5, 1, 1)),
        ("float sin(float x) { return x + 1 }; void twice(inout vec3 v)\n{\n v *= 2;\n}\n"
         "col = sin(1); twice(col)", (4, 4, 4, 1)),
        ("param int n = 2 [0, 4]; param bool on = true; param color c = vec3(1, 0, 0); param vec2 v = vec2(3, -4)\n"
         "col = c * n + vec3(0, on, v.y)", (2, 1, -4, 1)),
    ],
)  # fmt: skip
def test_statements(code, expected):
    assert run(code)[0, 0] == pytest.approx(expected, abs=1e-5)


def test_predefined_names():
    assert list(run("col = vec3(uv, 0)")[-1, 0]) == [0.125, 0.125, 0, 1]
    wide = run("col = vec3(xy, aspect)", size=(300, 3))
    assert (wide[-1, :, 0] == np.arange(300) + 0.5).all()
    assert list(wide[0, 0]) == [0.5, 2.5, 100, 1]
    assert run("col = vec3(t, dt, frame)", 30)[0, 0, :3] == pytest.approx([0.5, 1 / 60, 30])
    assert run("col = vec3(t, dt, age)", 30, animate=False)[0, 0, :3] == pytest.approx([0, 0, 30])


def test_state_counts_runs_and_resets():
    with engine_for("field", code="state float s = 0; s += 1; col = vec3(s, age, 0)") as engine:
        assert [tuple(engine.render(frame)[0, 0, :2]) for frame in (0, 4, 4)] == [(1, 0), (5, 4), (5, 4)]
        engine.set("node.reset", True)
        assert [tuple(engine.render(frame)[0, 0, :2]) for frame in (5, 6)] == [(1, 0), (2, 1)]


def test_state_is_one_pass_a_frame_however_many_read_it():
    graph = ng.Graph(size=(4, 4))
    counter = graph.add("field", code="state float s = 0; s += 1; col = s", name="counter")
    graph.add("out", graph.add("glsl", counter, counter, code="vec4 blend(vec4 a, vec4 b) { return a + b; }"))
    with ng.Engine(graph) as engine:
        engine.render(3)
        passes = engine.stats()["passes"]
        assert engine.render(4)[0, 0, 0] == 10
        assert engine.stats()["passes"] - passes == 2


def test_a_read_at_a_position_sees_the_previous_run():
    assert [run("state float s = 0; s = 5; col = s(uv)", frame)[0, 0, 0] for frame in (0, 1)] == [0, 5]
    assert [run("state float s = 2 [border]; s = 7; col = s(vec2(-1, 0))", frame)[0, 0, 0] for frame in (0, 1)] == [
        2,
        2,
    ]


def test_boundary_modes():
    code = """state float a = 9; state float b = 9 [wrap]; state float c = 9 [border]
              left = uv - vec2(0.75 / res.x, 0)
              col = vec3(a(left), b(left), c(left)); a = floor(xy.x); b = a; c = a"""
    assert run(code, 1)[0, :2, :3] == pytest.approx(np.array([[0, 2.25, 9], [0.25, 0.25, 0.25]]))


def test_state_is_float32_of_any_width_over_more_targets_than_one_pass_has():
    cells = [f"state vec3 s{n} = vec3({n}, 1e-7, 1); s{n} += vec3(1, 1e-7, 0)" for n in range(10)]
    code = "\n".join(
        [*cells, "state bool b = false; state vec2 v = 3; b = 5", "col = s0 + s9 * 2 + vec3(0, 0, b + v.y)"]
    )
    assert run(code, 2)[0, 0, :3] == pytest.approx([27, 12e-7, 7], rel=1e-6)


def test_diffusion_matches_numpy():
    code = """state float heat = 0 [wrap]
              e = vec2(1, 0) / res; n = vec2(0, 1) / res
              heat += 0.25 * (heat(uv + e) + heat(uv - e) + heat(uv + n) + heat(uv - n) - 4 * heat)
              if (age == 0) heat = xy.x < 2 && xy.y > res.y - 1
              col = heat"""
    heat = np.zeros((10, 12))
    heat[0, :2] = 1
    for _ in range(20):
        heat = sum(np.roll(heat, step, axis) for step in (-1, 1) for axis in (0, 1)) / 4
    assert run(code, 20, (12, 10))[..., 0] == pytest.approx(heat, abs=1e-5)


def test_images_are_straight_inside_and_premultiplied_outside():
    picture = np.array([[[0.4, 0.2, 0, 0.5], [0, 0, 1, 1]]], np.float32)
    assert render("field", picture, code="") == pytest.approx(picture)
    assert render("field", picture, code="col = 1 - col")[0, 0] == pytest.approx([0.1, 0.3, 0.5, 0.5])
    code = """input pixel image a; input pixel image b; input pixel image c
              output pixel vec4 found = vec4(a.r, b(vec2(0.5)).r, b(vec2(9, 0)).r, c.a)"""
    found = render("field", picture, np.array([[1.0, 2, 4, 8]]), code=code, port="found")
    assert found[0, 0] == pytest.approx([0.8, 3, 8, 0])


def test_outputs_and_frame_values_are_ports():
    graph = ng.Graph(size=(4, 4))
    graph.add(
        "field", name="maker", code="output frame vec2 v = vec2(t, 3); output pixel image glow = vec4(1, 0, 0, 0.5)"
    )
    graph.add("field", "maker.v", name="user", code="input frame vec2 v; col = vec3(v, 0)")
    with ng.Engine(graph) as engine:
        assert {name: list(row) for name, row in engine.render(30, node="maker.v").items()} == {
            "v_x": [0.5],
            "v_y": [3],
        }
        assert list(engine.render(30, node="maker.glow")[0, 0]) == [0.5, 0, 0, 0.5]
        assert list(engine.render(30, node="user")[0, 0]) == [0.5, 3, 0, 1]


def test_a_kernel_without_state_fuses_and_a_slider_compiles_nothing():
    graph = ng.Graph(size=(4, 4))
    first = graph.add("field", name="first", code="param float gain = 1 [0, 4]  # How bright.\ncol = uv.x * gain")
    graph.add("out", graph.add("field", first, code="param float gain = 2 [0, 4]; col *= gain"))
    assert first.interface.param("gain").help == "How bright."
    with ng.Engine(graph) as engine:
        assert engine.render()[0, 0, 0] == 0.25
        engine.set("first.gain", 3)
        assert engine.render()[0, 0, 0] == 0.75
        assert (engine.stats()["passes"], engine.stats()["compiles"]) == (2, 1)


def test_an_edit_keeps_values_by_name_and_a_bad_one_keeps_the_last_kernel():
    with engine_for(
        "field", live=True, code="param float a = 1 [0, 9]; state float s = 0; s += 1; col = a * s", a=3
    ) as engine:
        assert engine.render(1)[0, 0, 0] == 6
        engine.graph.configure(
            "node",
            code="param float b = 1 [0, 9]; param float a = 1 [0, 9]; state float s = 0\ns += 1; col = a * s + b",
        )
        assert engine.render(2)[0, 0, 0] == 10
        engine.graph.configure("node", code="\ncol = oops")
        assert engine.render(3)[0, 0, 0] == 13
        assert "line 2: column 7: unknown name 'oops'" in str(engine.errors()["node"])


@pytest.mark.parametrize(
    "code",
    ["for (;;) col += 1", "while (1) while (1) col += 1", "float f() { for (;;) {}; return 1 }; while (1) col += f()"],
)
def test_an_endless_loop_ends(code):
    assert 1 <= run(code)[0, 0, 0] <= ROUNDS


def test_a_loop_that_will_be_cut_short_gets_a_notice():
    with engine_for("field", code="for (k = 0; k < 1e6; k++) col += 1") as engine:
        assert engine.render()[0, 0, 0] == ROUNDS
        assert "stop after 20,000" in engine.notices()["node"][0]


def test_spatial_randomness_is_even_and_follows_the_seed():
    code = "col = vec3(hash(floor(xy)), perlin(uv * 9), voronoi(uv * 9).x)"
    first, other = run(code, size=(64, 64)), run(code, size=(64, 64), seed=1)
    assert np.histogram(first[..., 0], 4, (0, 1))[0] == pytest.approx([1024] * 4, rel=0.1)
    assert all(abs(np.corrcoef(first[..., k].ravel(), other[..., k].ravel())[0, 1]) < 0.3 for k in range(3))


@pytest.mark.parametrize("size", [(128, 64), (64, 128)])
def test_a_lone_metaball_is_round_and_has_its_radius(size):
    code = presets()["metaballs"] + "\ncol = energy > 1"
    inside = run(code.replace("0.36 *", "0 *"), size=size, count=1, radius=0.2)[..., 0]
    assert [inside.any(axis).sum() for axis in (0, 1)] == pytest.approx([0.4 * size[1]] * 2, abs=1)


@pytest.mark.parametrize("name", presets())
def test_a_preset_is_round_finite_and_moves(name):
    with engine_for("field", size=(48, 24), code=name) as engine:
        first, later = engine.render(0), engine.render(9)
        assert later.std(axis=(0, 1)).max() > 0.02
        assert not np.array_equal(first, later)
        for frame, param in enumerate(engine.graph["node"].interface.params, 10):
            assert param.help
            for end in param.range or ():
                engine.set(f"node.{param.name}", end)
                assert np.isfinite(engine.render(frame)).all(), (param.name, end)
            engine.set(f"node.{param.name}", None)
        assert not engine.notices()
    # Round at any aspect ratio: a wider frame shows more of the same picture, and does not stretch it.
    # These three lay out their cells, drops or blobs to fill the frame.
    if name not in ("life", "rain", "metaballs"):
        assert np.abs(run(name, size=(24, 24)) - first[:, 12:36]).mean() < 0.002


def mutants(count):
    """Presets with a few words dropped, doubled or swapped for others of the language."""
    chance = random.Random(5)
    texts = [" \n ".join(line.partition("#")[0] for line in text.splitlines()) for text in presets().values()]
    words = [word for text in texts for word in text.split(" ") if word]
    words += re.findall(r"\S+", "; { } ( ) [ ] if else for map return break const void mat2 vec4 int out inout ? :")
    words += ["++", "/*", "^", "!", ".xyz", "\0", "é", "1e99"]
    for _ in range(count):
        parts = [word for word in chance.choice(texts).split(" ") if word]
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(parts))
            parts[at : at + chance.randint(0, 2)] = chance.choices(words, k=chance.randint(0, 2))
        yield " ".join(parts)
    for _ in range(count):
        yield " ".join(chance.choices(words, k=chance.randint(1, 6)))


def test_any_text_gives_a_kernel_that_the_driver_takes_or_a_located_error():
    accepted = []
    for text in mutants(500):
        try:
            compile_kernel(text)
            accepted.append(text)
        except ng.Error as error:
            assert 1 <= error.line <= text.count("\n") + 1
            assert error.cause.startswith("column ")
    assert 30 < len(accepted) < 500
    for text in random.Random(1).sample(accepted, 12):
        run(text, size=(2, 2))
