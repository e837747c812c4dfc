"""The preprocessor and the conversions that exports rely on."""

import pytest

from nodegraph.lang.macros import preprocess
from nodegraph.lang.strict import Unsupported, strict


def bare(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("#define F(a, b) a * b\nF(F(1, 2),\n (3, 4))", "1*2*(3,4)"),
        ("#define x (x + y)\n#define y x\nx", "(x+x)"),
        ("#define GLUE(a) n##a /* one\n two */ + 1\nGLUE(3)", "n3+1"),
        ("#define F(a) a\n#define G F\nG(1) + F", "1+F"),
        ("#define A 2\n#if A > 1 && !defined(B)\n#ifdef B\n1\n#elif A / 4\n2\n#else\n3\n#endif\n#else\n4\n#endif", "3"),
        ("#define A 1\nA\n#undef A\nA", "1A"),
    ],
)
def test_macros(text, wanted):
    assert bare(preprocess(text)) == wanted


def test_a_macro_never_joins_two_signs():
    assert "--" not in preprocess("#define N -1\n#define M(a) -a\n2-N + M(-3)")


@pytest.mark.parametrize(
    ("statement", "wanted"),
    [
        ("x = i / 2 * x;", "x = float(i / 2) * x;"),
        ("v *= i;", "v *= float(i);"),
        ("v = mat2(1) * ivec2(i);", "v = mat2(1) * vec2(ivec2(i));"),
        ("x = max(i, 1) + max(x, 1);", "x = float(max(i, 1)) + max(x, 1.0);"),
        ("x = i > x ? 1 : 2;", "x = float(float(i) > x ? 1 : 2);"),
        ("uint u = 1 << i; u >>= 1;", "uint u = uint(1 << i); u >>= 1;"),
        ("const float y = x; int x = 1; x += 1;", "float y = x; int x = 1; x += 1;"),
        ("for (float k = 0; k < 2 * 2; k += 1) {}", "for (float k = 0.0; k < float(2 * 2); k += 1.0) {}"),
    ],
)
def test_conversions_are_written_out(statement, wanted):
    assert bare(wanted) in bare(strict(f"void main() {{ {statement} }}", "float x; int i; vec2 v;").text)


def test_an_initialiser_that_is_not_constant_moves_into_a_function():
    text = strict("const float a = 1; float b[] = float[](x, a), c = a;", "float x;").text
    assert bare(text).endswith(bare("float b[2], c = a; void ng_start() { b = float[](x, a); }"))


@pytest.mark.parametrize(
    ("statement", "modern"),
    [
        ("for (int k = 0; k < 4; k++) x += v[k / 2];", []),
        ("for (int k = 0; k < 4; k++) k += 1;", ["loops of no fixed length"]),
        ("x = v[i];", ["indices that vary"]),
        ("x = fwidth(x);", ["fwidth()"]),
    ],
)
def test_what_the_oldest_versions_lack_is_named(statement, modern):
    assert strict(f"void main() {{ {statement} }}", "float x; int i; vec2 v;", oldest=True).modern == modern


def test_what_only_the_desktop_has_is_refused():
    with pytest.raises(Unsupported, match="findMSB"):
        strict("int top() { return findMSB(3); }")
