"""Through the real command: status 1, no traceback, a short message with the place and the cause, nothing lost."""

import resource
from pathlib import Path

import pytest
from commands import HEAD, contents, nodegraph

from nodegraph.jobs import Pack

OUT = '[nodes.out]\nop = "out"\ninputs = ["a"]\n'
FUSED = '''op = "glsl"\ninputs = ["b"]\ncode = """\nvec4 recolor(vec4 c) {\n    return c * missing;\n}"""
[nodes.b]\nop = "glsl"\ncode = "vec4 source(vec2 uv) { return uv.xyxy; }"'''


def graph(node):
    return f"{HEAD}{OUT}[nodes.a]\n{node}\n"


def refused(file, *words, output="out.png", **options):
    Path(output).write_bytes(b"earlier")
    before = contents(".")
    message = nodegraph("render", file, "-o", output, *words, status=1, **options).stderr
    assert contents(".") == before
    assert file in message
    assert len(message) < 400
    return message


CASES = {
    "broken TOML": (f"{HEAD}[nodes.a\n", "line 5"),
    "a newer format": ("nodegraph = 99\n", "version 99 is newer"),
    "unknown operator": (graph('op = "blurr"'), "node 'a'", "did you mean 'blur'"),
    "unknown parameter": (graph('op = "blur"\nparams.raduis = 1'), "node 'a'", "did you mean 'radius'"),
    "wrong type": (graph('op = "blur"\nparams.radius = "wide"'), "node 'a'", "'radius'", "expected a number"),
    "a wire to nothing": (graph('op = "blur"\ninputs = ["outt"]'), "node 'a'", "did you mean 'out'"),
    "between families": (graph('op = "blur"\ninputs = ["b"]\n[nodes.b]\nop = "chop.lfo"'), "node 'a'", "channels"),
    "a cycle": (graph('op = "blur"\ninputs = ["b"]\n[nodes.b]\nop = "blur"\ninputs = ["a"]'), "cycle", "feedback"),
    "a fused shader": (graph(FUSED), "node 'a'", "line 2", "missing"),
    "code": (graph('op = "blur"\nparams.radius = "=__import__(\'os\').getcwd()"'), "node 'a'", "'radius'"),
    "a huge power": (graph('op = "blur"\nparams.radius = "=9 ** 9 ** 9 ** 9"'), "node 'a'", "'radius'"),
    "a missing asset": (graph('op = "image"\nfile = "sead.png"'), "node 'a'", "did you mean 'seed.png'"),
    "containing itself": (graph('op = "component"\nfile = "bad.toml"'), "contains itself"),
    "past a limit": (graph('op = "constant"\nsize = [20000, 8]'), "node 'a'", "16,384"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_bad_graph(case):
    text, *expected = CASES[case]
    Path("bad.toml").write_text(text)
    message = refused("bad.toml")
    assert all(words in message for words in expected), message


def test_a_damaged_specimen():
    Pack("stateful.toml", "a.specimen").run()
    whole = Path("a.specimen").read_bytes()
    for data, cause in (whole[:-99], "truncated"), (whole.replace(b"1.7", b"1.8"), "altered"):
        Path("a.specimen").write_bytes(data)
        assert cause in refused("a.specimen")


def test_no_driver():
    assert "apt-get install" in refused("clock.toml", env={"__EGL_VENDOR_LIBRARY_FILENAMES": "/nowhere"})


@pytest.mark.parametrize("output", ["out.npy", "out.mov"])
def test_a_disk_with_no_room(output):
    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    quiet = {"MESA_SHADER_CACHE_DISABLE": "true", "PYTHONDONTWRITEBYTECODE": "1"}
    message = refused("stateful.toml", output=output, env=quiet, preexec_fn=leave_little_room)
    assert f"cannot write '{output}'" in message


@pytest.mark.parametrize("words", ["render clock.toml -o a.png --size big", "render clock.toml", "rendr"])
def test_usage_is_status_2(words):
    nodegraph(*words.split(), status=2)
