"""Building patches with real mouse and key events."""

import tomllib

import numpy as np
from PIL import Image

import nodegraph as ng
from nodegraph.graph.operators import registry

SMALL = "nodegraph = 1\nsize = [160, 90]\n"
ACCENT = (255, 184, 84)


def opened(tmp_path, text=""):
    path = tmp_path / "patch.toml"
    path.write_text(SMALL + text)
    return path


def saved(editor, path):
    editor.key("ctrl+s")
    assert not editor.ask("editor.session.unsaved")
    return tomllib.loads(path.read_text())


def shows(editor, expected):
    """Wait for the viewer, at 1:1, to be within one 8-bit step of a picture."""

    editor.point((5, 300))  # Away from anything with a tooltip.

    def is_there():
        seen = editor.ask("editor.shell.viewer.shown") and editor.pixels("viewer()")
        return seen is not None and seen.shape == expected.shape and np.abs(seen - expected).max() <= 1

    editor.until(is_there)


def headless(path, frame=0):
    with ng.Engine(ng.load(path)) as engine:
        return engine.render(frame, dtype="uint8")[..., :3].astype(int)


def test_a_feedback_patch_from_nothing_to_two_specimens_and_back(launch, tmp_path):
    path = opened(tmp_path)
    with launch(path) as editor:
        assert editor.ask("editor.engine.status.playing")
        editor.key("space")
        editor.add("noise", (80, 0))
        editor.add("compos", (520, 0))
        editor.add("out", (740, 0))
        editor.key("Escape")
        editor.add("feedback", (80, 180))
        editor.add("transform", (300, 180))
        editor.fill("scale", "1.3")
        editor.drag("socket('transform1', 'out')", "card('composite1')")
        editor.drag("socket('composite1', 'out')", "card('feedback1')")
        editor.click("card('composite1')")
        editor.drag("opacity", np.add(editor.locate("opacity"), (-60, 0)), np.add(editor.locate("opacity"), (-120, 0)))
        nodes = saved(editor, path)["nodes"]
        assert nodes["composite1"]["inputs"] == ["noise1", "transform1"]
        assert nodes["feedback1"]["params"] == {"target": "composite1"}
        assert nodes["transform1"]["params"] == {"scale": 1.3}
        assert 0.4 < nodes["composite1"]["params"]["opacity"] < 0.7

        editor.drag("world(-30, 300)", "world(560, -20)")
        editor.key("ctrl+g", "i")
        editor.click("card('transform1')")
        editor.click("expose rotation")
        editor.fill("rotation", "9")
        editor.key("u", "ctrl+e")
        editor.enter("echo")
        specimen = tmp_path / "documents/nodegraph/echo.specimen"
        editor.until("'it has no description' in texts()")  # The export has been judged.
        assert ng.load(specimen).exposed["rotation"].default == 9
        editor.key("Return")

        editor.key("Delete")
        editor.add("echo", (80, 0))
        editor.point("world(80, 180)")
        editor.key("Tab")
        editor.type("echo")
        editor.key("shift+Return")
        editor.fill("rotation", "-6")
        with editor.holding("shift"):
            editor.click("card('echo')")
        editor.add("compos", (400, 90))
        editor.fill("opacity", "0.5")
        editor.drag("socket('composite1', 'out')", "card('out')")
        whole = saved(editor, path)
        assert whole["nodes"]["echo"]["exposed"]["rotation"]["default"] == 9
        assert whole["nodes"]["echo1"]["file"] == "documents/nodegraph/echo.specimen"
        assert whole["nodes"]["echo1"]["params"] == {"rotation": -6}
        assert whole["nodes"]["composite1"]["inputs"] == ["echo1", "echo"]

        editor.click("card('out')")
        editor.key("shift+Left")
        editor.fill("frame", "40")
        editor.click("1:1")
        expected = headless(path, 40)
        assert np.abs(expected - headless(path, 0)).max() > 8, "the loop must matter"
        shows(editor, expected)
        editor.until(lambda: editor.pixels("thumbnail('echo1')").std() > 5)
        assert (editor.pixels("thumbnail('out').grown(16)") == ACCENT).all(axis=2).any(), "the selection is outlined"
        place = editor.ask("tuple(thumbnail('echo1'))")

        steps = 0
        while editor.ask("editor.graph.undo_label"):
            editor.key("ctrl+z")
            steps += 1
        assert steps == 19, "each drag, and each added node with its wires, is one step"
        editor.key("ctrl+s")
        assert path.read_text() == SMALL
        assert editor.pixels(place)[:20].max() < 40
        editor.key(*["ctrl+shift+z"] * steps)
        assert saved(editor, path) == whole
        editor.key("shift+Left")
        editor.fill("frame", "40")
        shows(editor, expected)


TWO = """
[nodes.a]
op = "constant"
pos = [0, 0]
params.color = "#ff0000"
[nodes.b]
op = "constant"
pos = [0, 160]
[nodes.paint]
op = "lookup"
pos = [220, 0]
inputs = ["a"]
[nodes.out]
op = "out"
pos = [440, 0]
inputs = ["a"]
"""


def test_parameters_expressions_presets_and_the_clipboard(launch, tmp_path):
    path = opened(tmp_path, TWO)
    with launch(path) as editor:
        editor.key("space")
        editor.click("card('a')")
        with editor.holding("shift"):
            editor.click("card('b')")
        editor.fill("color", "#00ff80")
        editor.until(lambda: (editor.pixels("thumbnail('b')") == (0, 255, 128)).all())
        editor.click("card('paint')")
        editor.drag("palette", np.add(editor.locate("palette"), (30, 0)))
        editor.point("phase")
        editor.key("equal")
        editor.enter("=0.25 + tiem")
        editor.until("""'did you mean' in texts()""")
        editor.fill("phase", "=0.25 +")
        assert editor.ask("editor.graph['paint'].params['phase']") == "=0.25 + tiem"
        editor.fill("phase", "=0.25 + 0.125")
        editor.until("'0.375' in texts()")

        editor.click("expose range")
        editor.key("Escape")
        editor.click("+ Save preset")
        editor.enter("calm")
        editor.fill("range.1", "0.5")
        assert editor.ask("editor.graph.exposed['range'].default") == [0, 0.5]
        editor.click("calm")
        editor.click("Exposed")
        editor.fill("range.name", "span")
        data = saved(editor, path)
        assert data["nodes"]["a"]["params"] == data["nodes"]["b"]["params"] == {"color": "#00ff80"}
        assert data["presets"] == {"calm": {"span": [0, 1]}}
        assert data["exposed"]["span"]["default"] == [0, 1]
        params = data["nodes"]["paint"]["params"]
        assert (params["range"], params["phase"]) == ("=span", "=0.25 + 0.125")
        assert 0.55 < params["palette"][2]["at"] < 0.7

        editor.click("span.help")
        editor.type("blip")
        editor.key("Return")
        assert editor.ask("editor.graph.undo_label, editor.pinned") == ("Expose span", None), "typing is no shortcut"

        editor.key("ctrl+a", "ctrl+c")
        assert tomllib.loads(editor.ask("dpg.get_clipboard_text()"))["nodes"].keys() == data["nodes"].keys()
        editor.key("ctrl+v")
        assert saved(editor, path)["nodes"]["paint1"]["inputs"] == ["a1"]
        editor.key("ctrl+x", "ctrl+equal")
        assert saved(editor, path)["nodes"] == data["nodes"]
        assert editor.ask("editor.settings.scale") == 1.25


CODED = """
[nodes.inline]
op = "glsl"
pos = [0, 0]
code = '''
uniform float red;  // 1
vec4 source(vec2 uv) { return vec4(red, 0.0, 0.0, 1.0); }
'''
params.red = 0.2
[nodes.linked]
op = "glsl"
pos = [220, 0]
file = "linked.glsl"
"""


def test_code_panel_outside_editor_and_hot_reload(launch, tmp_path):
    (tmp_path / "linked.glsl").write_text('#include "tint.glsl"\nvec4 source(vec2 uv) { return TINT; }\n')
    (tint := tmp_path / "tint.glsl").write_text("#define TINT vec4(0.0, 1.0, 0.0, 1.0)\n")

    def is_colored(name, color):
        editor.until(lambda: (editor.pixels(f"thumbnail({name!r})") == color).all())

    with launch(opened(tmp_path, CODED), VISUAL="sed -i s/0.0,/1.0,/") as editor:
        editor.key("space")
        is_colored("linked", (0, 255, 0))
        tint.write_text("#define TINT vec4(0.0, 0.0, 1.0, 1.0)\n")
        is_colored("linked", (0, 0, 255))

        editor.click("card('inline')")
        editor.click("Code")
        editor.click("code")
        editor.type("uniform float blue")
        editor.until("'Line 3' in texts()")
        is_colored("inline", (51, 0, 0))
        editor.type(";")
        editor.key("Escape")
        editor.until("'Line 3' not in texts()")
        assert editor.ask("editor.graph['inline'].code").endswith("uniform float blue;"), "Escape keeps the typing"

        editor.click("Open in my editor")
        is_colored("inline", (51, 255, 0))
        editor.click("Parameters")
        assert editor.ask("widget('blue')") and editor.ask("editor.graph['inline'].params") == {"red": 0.2}
        editor.key("ctrl+z")
        is_colored("inline", (51, 0, 0))

        editor.click("Code")
        editor.click("code")
        editor.key(*["Return"] * 20)
        editor.until("dpg.get_y_scroll(editor.shell.sidebar.panel._page) > 0")


def test_viewer_stills_renders_and_dropped_files(launch, tmp_path):
    code = "vec4 source(vec2 uv) { return vec4(uv, 2.5, uv.x < 0.5 ? 1.0 : 0.0); }"
    path = opened(tmp_path, f'[nodes.a]\nop = "glsl"\ncode = "{code}"\n[nodes.out]\nop = "out"\ninputs = ["a"]\n')
    with launch(path) as editor:
        editor.key("space")
        editor.drag("viewer_height", np.add(editor.locate("viewer_height"), (0, 30)))
        assert editor.ask("editor.settings.viewer_height") == 200
        editor.click("1:1")
        editor.click("G")
        expected = headless(path)
        shows(editor, expected[..., [1, 1, 1]])
        editor.point(np.add(editor.ask("tuple(viewer().start)"), (40, 9)))
        x, y, *value = editor.until("editor.engine.results.get('pixel')")
        assert (x, y) == (40, 9) and np.allclose(value, (40.5 / 160, 1 - 9.5 / 90, 2.5, 1), atol=1e-3)
        editor.click("Hist")
        editor.until("editor.engine.results.get('histogram') is not None")
        assert editor.ask("editor.engine.results['histogram']")[2, -1] == 128 * 128

        editor.key("space")
        editor.until("editor.engine.status.playing")
        editor.key("F12")
        editor.until("not editor.engine.status.playing")
        editor.key("Escape")
        editor.until("editor.engine.status.playing")
        editor.key("space")
        editor.until("not editor.engine.status.playing")

        editor.key("F12")
        editor.enter("still.jpg")
        editor.until((tmp_path / "still.jpg").exists)
        assert np.abs(np.asarray(Image.open(tmp_path / "still.jpg")) - expected).mean() < 2

        for frames, name in (("3", "f%d.png"), ("9999999", "long.mp4")):
            editor.key("ctrl+r")
            editor.fill("frames", frames)
            editor.enter(name)
        editor.until(
            "editor.jobs.current and 'long' in editor.jobs.current.title and bool(editor.jobs.current.progress)"
        )
        editor.click("Cancel")
        assert sorted(file.name for file in tmp_path.glob("f?.png")) == ["f0.png", "f1.png", "f2.png"]
        assert not [*tmp_path.glob("long*"), *tmp_path.glob(".*")]

        Image.new("RGB", (16, 9), (10, 200, 30)).save(tmp_path / "my photo.PNG")
        editor.ask(f"drop({str(tmp_path / 'my photo.PNG')!r})")
        editor.key("h")
        editor.until(lambda: (editor.pixels("thumbnail('my_photo')") == (10, 200, 30)).all())
        assert saved(editor, path)["nodes"]["my_photo"]["file"] == "my photo.PNG"


def test_the_way_that_windows_and_macos_take_shows_the_same_picture(launch, tmp_path):
    path = opened(tmp_path, '[nodes.a]\nop = "noise"\n[nodes.out]\nop = "out"\ninputs = ["a"]\n')
    with launch(path, EDITOR_TEST_PORTABLE="1") as editor:
        assert editor.ask("editor.window.native is None")
        editor.ask("editor.shell.viewer.zoom_to(1)")
        shows(editor, headless(path))
        editor.until(lambda: editor.pixels("thumbnail('a')").std() > 5)


def test_every_operator_has_its_panels(launch, tmp_path):
    with launch(opened(tmp_path)) as editor:
        editor.key("space")
        assert editor.ask("panels_of_every_operator()") == {
            name: [param.name for param in operator.interface.params]
            for name, operator in registry().items()
            if not operator.declare
        }


def test_a_photo_is_patched_and_packed_only_with_consent(launch, tmp_path):
    (folder := tmp_path / "private").mkdir()
    Image.new("RGB", (16, 9), (10, 200, 30)).save(folder / "photo.png")
    with launch() as editor:
        editor.key("ctrl+n", "space")
        editor.add("image", (80, 0))
        editor.click("…")
        editor.enter(str(folder / "photo.png"))
        editor.point("world(300, 0)")
        editor.send("key", "--delay", 0, "Tab", "h", "s", "v", "Return")  # Faster than frames are drawn.
        editor.fill("hue", "120")
        editor.add("out", (520, 0))
        editor.key("ctrl+e")
        editor.enter(str(specimen := tmp_path / "graded.specimen"))
        assert editor.ask("editor.dialogs.title") == "Embed photo.png?"
        editor.click("Embed it")
        editor.until("'Exported' in editor.message[0] and 'photo.png' in editor.message[0]")
    (folder / "photo.png").unlink()
    assert np.abs(headless(specimen) - (30, 10, 200)).max() <= 1
