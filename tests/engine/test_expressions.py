import json
import math
import random
import shutil
import subprocess
import time

import numpy as np
import pytest
from cooking import VALUE, engine, render

import nodegraph as ng
from nodegraph.lang import expr, syntax

CODE = """uniform float v; uniform vec2 at; uniform int count; // 1 min=1 max=5
uniform int mode; // over {over, add, screen}
uniform vec4 ink; // #000
uniform sampler2D colors; // palette=mono
vec4 source(vec2 uv) { return texture(colors, uv); }"""


@pytest.fixture(scope="module")
def value():
    graph = ng.Graph(size=(200, 100), fps=50)
    graph.expose("center", "vec2", [0.25, 0.75])
    graph.expose("tint", "color", "#ff8000")
    graph.expose("style", "menu", "screen", options=["screen", "add"])
    graph.expose("title", "text", "==hello")
    graph.add("glsl", name="n", code=CODE)
    graph.add("glsl", name="other", code=CODE, at=[3, 4])
    cooking = engine(graph)

    def value(text, name="v"):
        graph.change(("nodes", "n", "params"), {name: text})
        cooking.render(100, node="n")
        return cooking.value(f"n.{name}")

    return value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("=time + frame + dt", 102.02),
        ("= width / height - aspect ", 0),
        ("=-2 ** 2 + 7 // 2 + -7 % 3", 1),
        ("=1 < 2 < 2 or 5", 5),
        ("=(not 0) + (3 and 4) + True", 6),
        ("=1 / (time - 2) if time != 2 else 9", 9),
        ("=center.y + tint.r + tint[3] + (center * 4).x", 3.75),
        ("=length(nodes.other.at) + max(1, 9, 4)", 14),
        ("=math.sin(math.pi / 2) + clamp(5, 0, 2) + mix(0, 10, 0.5) + smoothstep(1, 0, 0.25)", 8.84375),
        ("=(style == 'screen') + (style == 'add') * 2 + (title == '=hello') * 4", 5),
        ("=bass + beat_index", 0),
        ("=noise(1.5) + hash(2)", 0.612524 + 0.640378),
        ("=" + "+".join(["time"] * 1900), 3800),
    ],
    ids=lambda text: str(text)[:20],
)
def test_numbers(value, text, expected):
    assert value(text) == pytest.approx(expected, abs=1e-6)


def test_values_take_their_parameters_type_and_limits(value):
    assert [value(text, "count") for text in ("=2.5", "=-3", "=99")] == [3, 1, 5]
    assert [value(text, "at") for text in ("=time", ["=time", 0.5], "=center.yx * 2")] == [(2, 2), (2, 0.5), (1.5, 0.5)]
    assert [value(text, "mode") for text in ("=style", "=frame", "='add' if time else 'over'")] == [
        "screen",
        "screen",
        "add",
    ]
    assert [value(text, "ink") for text in ("=tint.bgr", "='#00f'")] == [(0, 128 / 255, 1, 1), (0, 0, 1, 1)]


def test_a_palettes_stops_may_be_expressions():
    graph = ng.Graph(size=(4, 1))
    graph.expose("tint", "color", "#ff0000")
    stops = [{"at": 0, "color": "#000"}, {"at": "=0.5 + frame / 2", "color": "=tint"}]
    graph.add("out", graph.add("glsl", code=CODE, colors=stops))
    np.testing.assert_allclose(render(graph, 0)[0, :, 0], [0.25, 0.75, 1, 1], atol=2e-3)
    np.testing.assert_allclose(render(graph, 1)[0, :, 0], [0.125, 0.375, 0.625, 0.875], atol=2e-3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("=__import__('os').system('true')", "not allowed"),
        ("=open('x')", "unknown function 'open'"),
        ("=time.__class__", "no component"),
        ("=(lambda: 1)()", "not allowed"),
        ("=[x for x in (1, 2)]", "not allowed"),
        ("=f'{time}'", "not allowed"),
        ("='a' * 1e9", "expected a number"),
        ("=9 ** 9 ** 9", "too large"),
        ("=10.0 ** (frame * 1e6)", "too large"),
        ("=1e308 * frame", "too large"),
        ("=1 / (time - 2)", "division by zero"),
        ("=sqrt(-time)", "domain"),
        ("=2 ^ 3", r"write '\*\*'"),
        ("=tiem", "did you mean 'time'"),
        ("=sine(1)", "did you mean 'sin"),
        ("=sin(1, 2)", "takes 1 argument"),
        ("=other.v", "write nodes.other.v"),
        ("=nodes.othre.v", "did you mean 'other'"),
        ("=nodes.other.cuont", "did you mean 'count'"),
        ("=nodes.n.v", "depends on itself"),
        ("=center", "expected 1 number"),
        ("=center.z", "no component 'z'"),
        ("=" + "-" * 5000 + "1", "limit"),
        ("=" + "1" * 10_001, "limit of 10,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_expressions_are_refused_at_once(value, text, message):
    started = time.process_time()
    with pytest.raises(ng.Error, match=f"node 'n': .*'v'.*{message}"):
        value(text)
    assert time.process_time() - started < 5


def test_the_nearest_component_that_exposes_a_name_gives_it():
    graph = ng.Graph(size=(1, 1))
    graph.expose("a", default=1)
    graph.expose("b", default=20)
    outer = graph.add("component")
    graph.expose("a", default=300, parent=outer)
    graph.set(outer, "a", "=a + 4000")
    inner = graph.add("component", parent=outer)
    graph.add("out", graph.add("glsl", code=VALUE, v="=a + b", parent=inner))
    graph.add("out", inner)
    graph.add("out", outer)
    assert render(graph)[0, 0, 0] == 4021


def sample_calls():
    rng = random.Random(3)
    for name, function in expr.FUNCTIONS.items():
        for _ in range(6 if function.js else 0):
            call = expr.Apply(
                name,
                tuple(expr.Const(rng.choice([-2.5, -1.0, 0.0, 0.3, 0.5, 2.0, 3.0])) for _ in range(function.arity)),
            )
            try:
                yield call, expr.evaluate(call, None)
            except ng.ExpressionError:
                continue


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_javascript_agrees_with_python():
    calls, expected = zip(*sample_calls(), strict=True)
    script = "\n".join(expr.PRELUDES["js"].values())
    script += f"\nconsole.log(JSON.stringify([{','.join(expr.spell(call, 'js', None) for call in calls)}]))"
    assert json.loads(subprocess.check_output(["node"], input=script.encode())) == pytest.approx(expected)


def test_glsl_agrees_with_python():
    found = [
        (call, value) for call, value in sample_calls() if call.function != "atan2" or any(a.value for a in call.args)
    ]
    calls, expected = zip(*found, strict=True)
    values = ", ".join(expr.spell(call, "glsl", None) for call in calls)
    code = "\n".join(expr.PRELUDES["glsl"].values())
    code += f"\nvec4 source(vec2 uv) {{ return vec4(float[]({values})[int(uv.x * {len(calls)}.0)]); }}"
    graph = ng.Graph(size=(len(calls), 1))
    graph.add("out", graph.add("glsl", code=code))
    np.testing.assert_allclose(render(graph)[0, :, 0], expected, rtol=1e-3, atol=1e-3)


def test_any_text_gives_a_number_or_an_error(value):
    rng = random.Random(5)
    pieces = [
        *"+-*/%()[].,<'\" \0é",
        "**",
        "time",
        "center",
        "tint",
        "style",
        "title",
        "nodes",
        "other",
        "x",
        "1e308",
        "0",
        "2",
    ]
    pieces += [" if ", " else ", " and ", "lag(", "integrate(", "vec3(", "length(", "max(", "==", "floor(", "noise("]
    answered = 0
    for _ in range(1500):
        text = "= " + "".join(rng.choices(pieces, k=rng.randint(1, 5)))
        try:
            syntax.parse(text)
            answered += math.isfinite(value(text))
        except ng.Error as error:
            assert error.__cause__ is None, text
    assert answered > 20
