"""What the Field checker refuses, and where it says the fault is. None of this needs a GPU."""

import re

import pytest

from nodegraph.errors import LimitError, ShaderError
from nodegraph.lang.field import compile_kernel

FAULTS = [
    ("col = vec2(1, 2) + vec3(1)", 1, 18, "cannot combine a vec2 with a vec3"),
    ("col = uv.xg", 1, 10, "all from xyzw"),
    ("\n\ncol = uv.z", 3, 10, "a vec2 has no '.z'"),
    ("uv = 0", 1, 1, "'uv' is predefined"),
    ("col = uv < 1", 1, 10, "single number"),
    ("col = uv", 1, 5, "cannot take a vec2"),
    ("a = 1\ncol = a.x", 2, 9, "a float has no"),
    ("radius = 1\r\ncol = radios", 2, 7, "did you mean 'radius'"),
    ("col = smoothstap(0, 1, t)", 1, 7, "did you mean 'smoothstep'"),
    ("zork += 1", 1, 1, "unknown name 'zork'"),
    ("zork.x = 1", 1, 1, "unknown name 'zork'"),
    ("q = uv; q.xx = uv", 1, 11, "twice"),
    ("sin(t).x = 1", 1, 1, "only a variable"),
    ("q = uv; q = col", 1, 11, "cannot take a vec3"),
    ("col = vec3(vec4(1))", 1, 7, "3 lanes in all, not 4"),
    ("col = min(1, 2, 3)", 1, 7, "takes 2 arguments"),
    ("col = cross(uv, uv)", 1, 7, "takes (vec3, vec3)"),
    ("col = col(uv)", 1, 7, "only images and state"),
    ("col = noise(uv)", 1, 7, "function of time"),
    ("param float a = 1 [0, 2]\na = 2", 2, 1, "is a parameter"),
    ("param float a = 1 [2, 0]", 1, 19, "low to high"),
    ("param float a = 1", 1, 13, "needs a range"),
    ("param float a = t [0, 1]", 1, 17, "plain numbers"),
    ("param float t = 1 [0, 2]", 1, 13, "predefined"),
    ("state float a = 0\nstate float a = 0", 2, 13, "already declared"),
    ("state float a = 0 [warp]", 1, 20, "did you mean 'wrap'"),
    ("if (t) { state float a = 0 }", 1, 10, "top level"),
    ("output pixel float a = 1\na = 2", 2, 1, "is an output"),
    ("output frame float a = uv.x", 1, 24, "pixel to pixel"),
    ("b = 0; if (uv.x > 0.5) b = 1\noutput frame float a = b", 2, 24, "pixel to pixel"),
    ("b = 1; float f() { return b }; b = xy.x\noutput frame float a = f()", 2, 24, "pixel to pixel"),
    ("attrib float a = 0", 1, 1, "'attrib' belongs to mesh and audio"),
    ("col = reduce.sum(t)", 1, 14, "'reduce.sum' belongs to mesh and audio"),
    ("col = t.at(1)", 1, 9, "'.at()' belongs to mesh and audio"),
    ("col = resample(t, 2)", 1, 7, "'resample' belongs to mesh and audio"),
    ("input sample float a", 1, 7, "sample domain"),
    ('col = "red"', 1, 7, "no strings"),
    ("col = 1 @ 2", 1, 9, "unexpected '@'"),
    ("col = (1 + 2", 1, 12, "expected ')'"),
    ("col = 1 +", 1, 9, "expected a value"),
    ("col = 1 /* and", 1, 9, "never closed"),
    ("col = 1e39", 1, 7, "too large"),
    ("map(65) col += 1", 1, 5, "1 to 64"),
    ("break", 1, 1, "outside any loop"),
    ("float f(float x) { return f(x) }", 1, 27, "unknown function 'f'"),
    ("float f(float x) { y = x }", 1, 7, "never returns"),
    ("a = 1; void f() { a += 1 }", 1, 19, "outside this function"),
    ("const float a = 1; a = 2", 1, 20, "is a constant"),
    ("col = " + "-" * 400 + "t", 1, 155, "nests more than"),
]


@pytest.mark.parametrize(("text", "line", "column", "cause"), FAULTS, ids=[each[0][:40] for each in FAULTS])
def test_a_fault_has_its_line_and_column(text, line, column, cause):
    with pytest.raises(ShaderError, match=re.escape(cause)) as caught:
        compile_kernel(text)
    assert str(caught.value).startswith(f"line {line}: column {column}: ")


def test_functions_that_double_their_calls_are_refused_before_the_driver_writes_them_out():
    functions = [f"float f{n + 1}(float x) {{ return f{n}(x) + f{n}(x + 1) }}" for n in range(40)]
    with pytest.raises(ShaderError, match="100,000 operations"):
        compile_kernel("\n".join(["float f0(float x) { return x }", *functions]))


def test_too_long_a_text_is_refused():
    with pytest.raises(LimitError):
        compile_kernel("col = 1\n" * 100_000)


@pytest.mark.parametrize(
    ("text", "rounds"),
    [
        ("for (k = 0; k < 8; k += 1) map(4) col += 1", 40),
        ("const int N = 3; for (int k = -N; k <= N; k++) col += 1", 7),
        ("for (k = 0; k < 8; k += 1) k -= 1", float("inf")),
        ("void back(inout float x) { x -= 1 }; for (k = 0; k < 8; k += 1) back(k)", float("inf")),
        ("for (k = 0; k < t; k += 1) col += 1", float("inf")),
        ("for (k = 1e8; k < 1e8 + 64; k += 1) col += 1", float("inf")),
        ("for (int k = 0; k < 8; k += 0.5) col += 1", float("inf")),
    ],
)
def test_only_loops_that_must_end_go_unguarded(text, rounds):
    assert compile_kernel(text).rounds == rounds


@pytest.mark.parametrize(
    ("text", "is_on_grid"),
    [
        ("col = s(uv + vec2(1 / res.x, 0)) + s(uv - vec2(0, 2) / res)", True),
        ("e = 1 / res; col = s(uv + vec2(-e.x, e.y)) + s((xy + 1) / res)", True),
        ("for (int k = -1; k < 2; k++) map(3) col += s(vec2(k, map_index - 1) / res + uv)", True),
        ("col = s(uv + 0.5 / res)", False),
        ("col = s(uv + 1 / res.x)", False),
        ("col = s(uv.yx)", False),
        ("col = s(1 / res - uv)", False),
        ("p = uv; p.x *= 0.9; col = s(p)", False),
        ("if (t) p = uv; col = s(p)", False),
        ("p = uv; map(2) { col += s(p); p += 0.01 }", False),
        ("p = uv; for (; s(p) < 1; p += 0.01) {}", False),
        ("p = uv; float f() { return s(p) }; p *= 0.9; col = f()", False),
    ],
)
def test_filtering_is_dropped_only_for_reads_at_whole_pixels(text, is_on_grid):
    assert compile_kernel(f"state float s = 0; {text}").pages[0].is_on_grid == is_on_grid


def test_a_default_may_be_worked_out_with_a_zero():
    kernel = compile_kernel("param vec2 a = vec2(2 * 0, 1 - 0)")
    assert kernel.parameters[0].default == (0, 1)
