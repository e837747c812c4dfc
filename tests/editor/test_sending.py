"""An import opened in the editor, and sent on from its menu."""

import nodegraph as ng

REGISTRY = "__import__('sys').modules['nodegraph.editor.commands.registry']"
TOY = "void mainImage(out vec4 c, vec2 p) { uint k = 1u; c = vec4(k); }"


def test_an_import_is_exported_from_the_menu_and_left_alone(launch, tmp_path):
    (original := tmp_path / "toy.glsl").write_text(TOY)
    with launch(original) as editor:
        editor.key("space")
        for entry, name in [("Export as a web page", "toy.html"), ("Export as ISF", "toy.fs")]:
            editor.ask(f"{REGISTRY}.find({entry!r}).run(editor)")
            editor.point((5, 300))  # A few frames, in which the field takes the keyboard.
            editor.enter(str(tmp_path / name))
            editor.until(f"'Exported' in editor.message[0] and {name!r} in editor.message[0]")
        editor.until("'GLSL 3.30' in texts()")
        editor.click("OK")
        editor.key("ctrl+s")
        editor.enter(str(tmp_path / "ours.toml"))
        editor.until("editor.graph.path is not None")
    assert "<canvas>" in (tmp_path / "toy.html").read_text(encoding="utf-8")
    assert all(ng.load(tmp_path / name)["shader"].op == "glsl" for name in ("toy.fs", "ours.toml"))
    assert original.read_text() == TOY
