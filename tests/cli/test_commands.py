import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from commands import COMMAND, ENDLESS, STATEFUL, contents, nodegraph, wait_until

import nodegraph as ng
from nodegraph.jobs import Check, Pack, Render, Verdict


def test_a_specimen_needs_nothing_else_and_unpacks_whole():
    Path("source").mkdir()
    for name in "stateful.toml", "seed.png":
        shutil.move(name, "source")
    Render("source/stateful.toml", "before.png", start=4).run()
    assert b"seed.png" in nodegraph("pack", "source/stateful.toml", "-o", "a.specimen").stdout
    Pack("source/stateful.toml", "b.specimen").run()
    assert Path("a.specimen").read_bytes() == Path("b.specimen").read_bytes()
    assert ng.load("a.specimen").thumbnail.startswith(b"\x89PNG")
    shutil.rmtree("source")
    nodegraph("unpack", "a.specimen", "-o", "again")
    for source in "a.specimen", "again/a.toml":
        assert Render(source, "after.png", start=4).run()[0].read_bytes() == Path("before.png").read_bytes()
    Path("again/seed.png").write_text("mine")
    assert "--overwrite" in nodegraph("unpack", "a.specimen", "-o", "again", status=1).stderr
    assert Path("again/seed.png").read_text() == "mine"


def test_a_file_from_outside_is_embedded_only_if_allowed():
    Path("inner").mkdir()
    Path("inner/a.toml").write_text(STATEFUL.replace("seed.png", "../seed.png"))
    assert "--allow" in nodegraph("pack", "inner/a.toml", "-o", "a.specimen", status=1).stderr
    assert not Path("a.specimen").exists()
    assert [Path(name).name for name in Pack("inner/a.toml", "a.specimen", [Path()]).run()] == ["seed.png"]


def test_info_and_ops():
    facts = json.loads(nodegraph("info", "clock.toml", "--json").stdout)
    assert facts["exposed"] == {"level": {"type": "float", "default": 0.2, "help": "How green."}}
    assert ([port["name"] for port in facts["inputs"]], facts["presets"]) == (["in"], {"bright": {"level": 1}})
    Path("stateful.toml").write_text(f'description = "\\u001b[2J"\n{STATEFUL}')
    text = nodegraph("info", "stateful.toml").stdout
    assert b"seed.png" in text
    assert b"\x1b" not in text
    operators = {each["name"]: each for each in json.loads(nodegraph("ops", "--json").stdout)}
    assert operators["blur"]["params"]["radius"]["type"] == "float"
    assert b"radius" in nodegraph("ops", "blur").stdout


def test_doctor_fails_only_without_a_driver():
    lines = (
        nodegraph("doctor", env={"__EGL_VENDOR_LIBRARY_FILENAMES": "/nowhere"}, status=1).stdout.decode().splitlines()
    )
    assert any(line.startswith("missing") and "apt-get" in line for line in lines)
    assert any(line.startswith("ok") and "h264" in line for line in lines)
    nodegraph("doctor")


def test_check_prints_a_line_a_file():
    lines = nodegraph("check", "clock.toml", "none.toml", "stateful.toml", status=1).stdout.decode().splitlines()
    assert [line.split()[:2] for line in lines] == [
        ["ok", "clock.toml"],
        ["FAILED", "none.toml:"],
        ["ok", "stateful.toml"],
    ]


@pytest.mark.parametrize("hidden", [{"op": "glsl", "code": "vec4 source(vec2 uv) { return no; }"}, {"op": "nothing"}])
def test_check_sees_behind_a_switch(hidden):
    graph = ng.Graph()
    graph.add("out", graph.add("switch", graph.add("constant"), graph.insert("hidden", hidden)))
    events = []
    assert not Check([graph]).run(events.append)
    assert [("'hidden'" in event.fault) for event in events if isinstance(event, Verdict)] == [True]


def test_check_goes_on_after_an_endless_shader():
    Path("endless.toml").write_text(ENDLESS)
    done = nodegraph("check", "endless.toml", "none.toml", "--time-limit", 1, status=1, env={"LP_NUM_THREADS": "1"})
    first, second = done.stdout.decode().splitlines()
    assert first.startswith("FAILED endless.toml: cooking went past the time limit")
    assert second.startswith("FAILED none.toml")


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_endless_shader_can_be_stopped(sent, status):
    Path("endless.toml").write_text(ENDLESS)
    Path("a.png").write_text("earlier")
    before = contents(".")
    with subprocess.Popen([*COMMAND, "render", "endless.toml", "-o", "a.png"], stderr=subprocess.PIPE) as process:
        try:
            wait_until(lambda: any(Path().glob(".nodegraph-*/*.draft")))
            (child,) = psutil.Process(process.pid).children()
            process.send_signal(sent)
            assert process.communicate(timeout=20)[1].strip() == b""
        finally:
            process.kill()
    assert process.returncode == status
    assert not child.is_running()
    assert contents(".") == before


def test_help_loads_nothing_heavy():
    loaded = nodegraph("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    names = {line.rpartition("|")[2].strip() for line in loaded.splitlines()}
    assert "typer" in names
    assert not names & {"numpy", "moderngl", "av", "PIL", "networkx", "dearpygui"}


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar():
    ours, theirs = os.openpty()
    subprocess.run(
        [*COMMAND, "render", "clock.toml", "-o", "%d.npy"], stderr=theirs, env={**os.environ, "TERM": "xterm"}
    )
    assert b"10/10" in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)


def test_an_export_never_replaces_a_file_that_the_graph_links():
    Path("show.toml").write_text('nodegraph = 1\n[nodes.part]\nop = "component"\nfile = "clock.toml"\n')
    before = Path("clock.toml").read_text()
    assert "also an input" in nodegraph("export", "show.toml", "-o", "clock.toml", status=1).stderr
    assert Path("clock.toml").read_text() == before
