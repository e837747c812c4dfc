"""Each promise about the user's work, held in the real window."""

import os
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import psutil
from PIL import Image

import nodegraph as ng

BY_HAND = """# My own words.
nodegraph = 1
size = [ 160,90 ]   # small, for now

[nodes.photo]
op    = "image"
file  = "pictures/photo.png"

# The soft part.
[nodes.soft]
op = 'blur'
inputs = [ "photo" ]
params.radius = 0.01  # gently

[nodes.out]
op = "out"
inputs = ["soft"]
"""


def by_hand(folder):
    (folder / "pictures").mkdir(parents=True)
    Image.new("RGB", (16, 9), (200, 100, 50)).save(folder / "pictures/photo.png")
    (folder / "patch.toml").write_text(BY_HAND)
    return folder / "patch.toml"


def soften(editor, radius):
    editor.click("card('soft')")
    editor.fill("radius", radius)


def asks(editor, words):
    assert words in editor.ask("editor.dialogs.title")


def test_saving_keeps_what_was_written_and_what_it_names(launch, tmp_path):
    path = by_hand(tmp_path / "мои работы")
    (elsewhere := tmp_path / "新しい folder").mkdir()
    (tmp_path / os.fsdecode(b"latin \xe9.toml")).touch()
    with launch() as editor:
        editor.key("ctrl+v", "ctrl+o")  # Neither an empty clipboard nor that name may bring the window down.
        editor.enter(str(path))
        editor.key("space")
        soften(editor, "0.02")
        editor.key("ctrl+s")
        assert path.read_text() == BY_HAND.replace("0.01", "0.02")
        assert {each.name for each in path.parent.iterdir()} == {"patch.toml", "pictures"}

        theirs = BY_HAND + "# Added by someone else.\n"
        path.write_text(theirs)
        soften(editor, "0.035")
        editor.key("ctrl+s")
        asks(editor, "has changed on disk")
        editor.key("Escape")
        assert path.read_text() == theirs and editor.ask("editor.session.unsaved")
        editor.key("ctrl+s")
        editor.click("Overwrite")
        assert path.read_text() == BY_HAND.replace("0.01", "0.035")

        # No file may grow past 100 bytes now, which is how a full disk behaves.
        soften(editor, "0.04")
        editor.until("editor.autosave.folder.exists()")
        process = psutil.Process(editor.process.pid)
        limits = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (100, limits[1]))
        editor.key("ctrl+s")
        asks(editor, "could not be saved")
        process.rlimit(psutil.RLIMIT_FSIZE, limits)
        assert path.read_text() == BY_HAND.replace("0.01", "0.035")
        assert {each.name for each in path.parent.iterdir()} == {"patch.toml", "pictures"}
        assert editor.ask("editor.session.unsaved, editor.graph['soft'].params") == (True, {"radius": 0.04})

        editor.click("Save as…")
        editor.enter(str(elsewhere / "копия"))
        copy = elsewhere / "копия.toml"
        assert "# The soft part." in copy.read_text() and "../мои работы/pictures/photo.png" in copy.read_text()
        with ng.Engine(ng.load(copy)) as engine:
            assert engine.render(dtype="uint8")[4, 8].tolist() == [200, 100, 50, 255]
        soften(editor, "0.05")
        editor.until(lambda: (editor.pixels("thumbnail('soft')") == (200, 100, 50)).all())
        assert not editor.ask("dict(editor.engine.health.errors)")

        editor.key("ctrl+shift+s")
        editor.enter(str(path))
        asks(editor, "Replace")
        editor.key("Return")
        assert "0.035" in path.read_text(), "Enter from habit replaces nothing"
        editor.click("Replace")
        assert "0.05" in path.read_text()
        assert editor.ask("editor.settings.recent") == [str(path), str(copy)]


def test_unsaved_work_is_asked_about_and_survives_a_kill(launch, tmp_path):
    path = by_hand(tmp_path)
    with launch(path) as editor:
        soften(editor, "0.02")
        for leave in ("ctrl+n", "ctrl+o", "ctrl+q", None):
            editor.key(leave) if leave else editor.close_window()
            asks(editor, "Save the changes")
            editor.key("Escape")
        editor.until("(editor.autosave.folder / 'graph').exists()")
        engine = psutil.Process(editor.ask("editor.engine.process.pid"))
        editor.process.kill()
        editor.until_gone(engine)
    assert path.read_text() == BY_HAND

    with launch() as editor:
        asks(editor, "Recover")
        editor.key("Return")
        assert editor.ask("editor.session.unsaved")
        editor.key("ctrl+q")
        editor.send("key", "Return", settle=False)
        assert editor.process.wait(120) == 0
    assert path.read_text() == BY_HAND.replace("0.01", "0.02")
    assert not list((tmp_path / "state/nodegraph/autosave").iterdir())


ENDLESS = """
uniform float forever;  // 0
vec4 recolor(vec4 c) {
    for (float i = 0.0; i < forever; i += c.a * 0.0) for (int j = 0; j < 40; j++) c.rgb = sin(c.gbr * 9.0 + i);
    return c;
}
"""


def test_a_crash_or_an_endless_shader_costs_nothing(launch, tmp_path):
    graph = ng.Graph(size=(640, 360))
    culprit = graph.add("glsl", graph.add("constant", name="red", color="#ff0000"), name="culprit", code=ENDLESS)
    graph.add("out", graph.add("flip", culprit))
    graph.save(path := tmp_path / "patch.toml")
    with launch(path) as editor:
        editor.key("space")
        first = editor.ask("editor.engine.process.pid")
        os.kill(first, signal.SIGSEGV)
        editor.until(f"editor.engine.process.pid != {first} and editor.engine.is_ready")
        assert "crashed" in editor.ask("editor.message[0]") and not editor.ask("editor.engine.held")

        editor.click("card('culprit')")
        editor.ask("setattr(editor.engine, 'patience', 600)")
        editor.fill("forever", "1")
        editor.until("editor.engine.process.silent_seconds > 0.3")
        editor.key("ctrl+s")
        assert ng.load(path)["culprit"].params == {"forever": 1}, "it saves while the engine hangs"
        editor.until("'has been busy' in texts()")

        editor.ask("setattr(editor.engine, 'patience', 3)")
        editor.until("editor.engine.held and editor.engine.is_ready")
        assert "'culprit' ran for over" in editor.ask("editor.message[0]")
        assert editor.ask("list(editor.engine.health.errors)") == ["culprit"] and "held back" in editor.ask("texts()")
        editor.until(lambda: (editor.pixels("thumbnail('out')") == (255, 0, 0)).all())
        assert not editor.ask("editor.session.unsaved"), "holding a node back is no edit"

        editor.fill("forever", "0")
        editor.until("not editor.engine.health.errors")


FAULTY = """nodegraph = 1
size = [160, 90]

[nodes.strange]
op = "from_the_future"
params.depth = [1, { a = 2 }]
novelty = 1979-05-27

[nodes.lost]
op = "image"
file = "gone.png"

[nodes.wrong]
op = "constant"
params.color = "=1 +"

[nodes.fine]
op = "constant"
params.color = "#0000ff"
"""


def test_a_faulty_graph_opens_shows_its_faults_and_saves_back_whole(launch, tmp_path):
    (path := tmp_path / "patch.toml").write_text(FAULTY)
    with launch(path) as editor:
        editor.key("space")
        editor.until(lambda: (editor.pixels("thumbnail('fine')") == (0, 0, 255)).all())
        for name in ("strange", "lost", "wrong"):
            editor.until(
                lambda name=name: (editor.pixels(f"thumbnail({name!r}).grown(16)") == (255, 104, 110)).all(axis=2).any()
            )
        for name, words in (("strange", "unknown operator"), ("lost", "gone.png"), ("wrong", "=1 +")):
            editor.click(f"card({name!r})")
            assert words.strip("=") in editor.ask("texts()")
        editor.click("card('fine')")
        editor.key("b", "ctrl+s")
        assert path.read_text().replace("bypass = true\n", "") == FAULTY
        assert tomllib.loads(path.read_text())["nodes"]["fine"]["bypass"]

        Image.new("RGB", (16, 9), (0, 255, 0)).save(tmp_path / "gone.png")
        editor.until(lambda: (editor.pixels("thumbnail('lost')") == (0, 255, 0)).all())


def test_with_no_display_it_points_to_render():
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    command = [Path(sys.executable).with_name("nodegraph"), "edit", "kaleidoscope"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and "no display" in done.stderr and "nodegraph render" in done.stderr
    assert "Traceback" not in done.stderr
