"""Files as people save and type them: the clean file's result, or a message that names the cause."""

import json
import os
import subprocess
import sys
from functools import cache

import pytest
from cooking import engine, parsed
from reading import SAMPLES, opened, result

import nodegraph as ng
from nodegraph.graph.files import Files

FORMS = {
    "from Notepad": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n").rstrip(),
    "with old Macintosh line ends": lambda data: data.replace(b"\n", b"\r") + b"\r\r",
}


@cache
def clean(name):
    return result(opened(name, SAMPLES[name]))


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_however_it_is_saved(name):
    for form in FORMS.values():
        assert result(opened(name, form(SAMPLES[name]))) == clean(name)
    if not name.endswith(".svg"):  # XML states its own encoding.
        with pytest.raises(ng.Error, match="save it as UTF-8"):
            result(opened(name, SAMPLES[name].decode().encode("utf-16")))


def test_a_locale_with_decimal_commas_and_another_encoding_changes_nothing(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    script = """import json, locale
locale.setlocale(locale.LC_ALL, "")
assert locale.str(0.5) == "0,5"
from reading import SAMPLES, opened, result
print(json.dumps({name: result(opened(name, data)) for name, data in SAMPLES.items()}))"""
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | german)
    assert json.loads(printed) == {name: clean(name) for name in SAMPLES}


def shown(declarations, value="vec4(v)"):
    graph = ng.Graph(size=(2, 2))
    code = f"{declarations}\nvec4 source(vec2 uv) {{ return {value}; }}"
    graph.add("out", graph.add("glsl", code=code, format="rgba32f"))
    with engine(graph) as cooking:
        return cooking.render(30)[0, 0].tolist()


@pytest.mark.parametrize(
    ("type", "constant"),
    [
        ("float", "-(1.0 / 3.0)"),
        ("float", "radians(90.0f) * TURN + K"),
        ("float", "float(7 / 2) + 3.0 * 1 / 2 + 1e-03"),
        ("int", "0x10 - 010"),
        ("vec4", "vec4(vec3(0.5), 1) * 2.0"),
        ("vec4", "vec4(normalize(vec2(3, 4)), true, false)"),
    ],
)
def test_an_initialiser_means_what_it_does_to_the_compiler(type, constant):
    names = "#define TURN (2.0 * K)\nconst float K = 3;\n"
    assert shown(f"{names}uniform {type} v = {constant};") == pytest.approx(shown(names, f"vec4({constant})"))


@pytest.mark.parametrize(
    ("declaration", "value", "expected"),
    [
        ("uniform vec2 v[] = vec2[](vec2(1.), vec2(2., 3.));", "vec4(v[0], v[1])", [1, 1, 2, 3]),
        ("uniform mat2 v = mat2(2.0);", "vec4(v[0], v[1])", [2, 0, 0, 2]),
        ("uniform float v = 0.25; // 3 octaves look best", "vec4(v)", [0.25] * 4),
        ("uniform float time; // 1 for each second", "vec4(time)", [0.5] * 4),
        ("uniform float v; // true if it is lit", "vec4(v)", [0] * 4),
        ("uniform float v; // (0, 1) is its range", "vec4(v)", [0] * 4),
        ("uniform float v; /// \N{MINUS SIGN}0.5.", "vec4(v)", [-0.5] * 4),
        ("uniform float v; // 2 waves across", "vec4(v)", [2] * 4),
    ],
)
def test_a_uniforms_default_as_people_write_it(declaration, value, expected):
    assert shown(declaration, value) == expected


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ("uniform float v; // 0,5 [0, 1]", "line 1: .* write a decimal point"),
        ("uniform float v = dot(vec2(1), vec2(2));", "line 1: cannot work out the default of 'v'"),
        ("\nconst float v = 2.0 \N{EN DASH} 1.0;", r"line 2: .*\(en dash\) cannot stand in GLSL"),
        ("// extend: mirrored\nconst float v = 1.0;", "did you mean 'mirror'"),
        ('const float v = 1.0; #include "hash.glsl"', "line 1: an #include must begin its line"),
        (f'#include "{"a" * 5000}.glsl"', r"^.{,500}$"),
    ],
    ids=lambda value: value[:30],
)
def test_a_slip_in_a_shader_is_named(declaration, message):
    with pytest.raises(ng.Error, match=message):
        shown(declaration)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (r'file = "C:\Users\me\a.png"', "line 3: .*write a path with /"),
        (r'file = "pictures\new.png"', "write a path with /"),
        ("params.radius = 0,5", "line 3: .*write a decimal point"),
        ("params.color = #ff8800", "line 3: .*go in quotes"),
        ("comment = \N{LEFT DOUBLE QUOTATION MARK}a", "line 3: .*left double quotation mark"),
        ("size =\N{NO-BREAK SPACE}2", "line 3: .*no-break space"),
    ],
)
def test_a_slip_in_a_graph_is_named(statement, message):
    with pytest.raises(ng.Error, match=message):
        result(parsed(f'[nodes.a]\nop = "image"\n{statement}\n[nodes.out]\nop = "out"\ninputs = ["a"]'))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("a,b\n1,2\n#N/A,3\n", "line 3: 'a' holds '#N/A'"),
        ("a,b\n#DIV/0!,3\n1,2\n", "line 2: 'a' holds '#DIV/0!'"),
        ("level\n0,5\n0,75\n", "line 2: .*write decimal points"),
        ("a,b\n0,5,1,25\n", "line 2: .*write decimal points"),
        ("a;b\n0,5;999\n0,75;1.200\n", "line 3: '1.200' may be in thousands"),
        ("a\tb\n0.5\t1,200\n", "line 2: '1,200' may be in thousands"),
    ],
)
def test_a_doubtful_table_is_refused(table, message):
    with pytest.raises(ng.Error, match=message):
        result(opened("table.csv", table.encode()))


def test_a_semicolon_in_a_remark_or_a_name_splits_nothing():
    table = b'# made today; by me\n"a; b",c\n0.5,2\n'
    assert result(opened("table.csv", table)) == {"a; b": [0.5], "c": [2]}


@pytest.mark.parametrize("header", ["[[nodes.a.params.curves.x]]\nat = 0", "[nodes.a.mistyped.table]\nat = 0"])
def test_comments_outlast_an_edit_however_tables_are_headed(tmp_path, header):
    typed = f'# Mine.\nnodegraph = 1\n[nodes.a]\nop = "chop.keyframes"\n{header}\n'
    (tmp_path / "a.toml").write_text(typed)
    graph = ng.load(tmp_path / "a.toml")
    graph.rename("a", "b")
    graph.save()
    assert (tmp_path / "a.toml").read_text() == typed.replace("nodes.a", "nodes.b")


def test_a_drawing_with_units():
    drawing = SAMPLES["drawing.svg"]
    assert result(opened("drawing.svg", b"\n" + drawing.replace(b'r="10.5"', b'r="10.5px"'))) == clean("drawing.svg")
    for length in ("10,5", "50%"):
        with pytest.raises(ng.Error, match=f"<circle> has r='{length}'"):
            result(opened("drawing.svg", drawing.replace(b"10.5", length.encode())))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("shows/größe.toml", "'Shows' differs only in its capitals"),
        ("Shows/gro\N{COMBINING DIAERESIS}ße.toml", "'größe.toml' differs only .* accents"),
        ("Shws/größe.toml", "did you mean 'Shows'"),
        ("Shows", "it is a folder"),
    ],
)
def test_a_name_that_another_system_would_find(tmp_path, name, message):
    (tmp_path / "Shows").mkdir()
    (tmp_path / "Shows/größe.toml").touch()
    with pytest.raises(ng.Error, match=message):
        Files(tmp_path).asset(name)
