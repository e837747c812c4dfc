import nodegraph as ng


def test_points_have_a_thumbnail_an_orbiting_viewer_and_a_table(launch, tmp_path):
    graph = ng.Graph(size=(160, 90))
    graph.add("out", graph.add("pop.torus", name="ring", columns=33, rows=9))
    graph.save(tmp_path / "ring.toml")
    with launch(str(tmp_path / "ring.toml")) as editor:
        editor.until("editor.shell.viewer.shown and editor.shell.viewer.shown.orbits")
        editor.until(lambda: editor.pixels("thumbnail('ring')").max() > 150)
        before = editor.until(lambda: [seen] if (seen := editor.pixels("viewer()")).max() > 150 else None)[0]
        x, y = editor.locate("tuple(viewer().center)")
        editor.drag((x, y), (x, y + 20), (x, y + 55))
        editor.until(lambda: abs(editor.pixels("viewer()") - before).mean() > 4)
        assert editor.ask("editor.shell.viewer.fitted")

        editor.click("Points")
        editor.until("'of 297' in texts() and ' -0.300' in texts()")
        editor.fill("First point", "296")
        editor.until("texts().count('296') == 1 and '  1.000   1.000   0.000' in texts()")
