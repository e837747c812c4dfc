"""Field's colours in the code panel, its presets, and the viewer's tiled mode."""

import numpy as np
from editor_driver import Driver, xvfb
from pygments.token import Token

from nodegraph.editor.panels.highlight import COLORS, layers


def test_field_is_highlighted():
    colored = layers("  param color c = 1  # A note\npixel = uv.xy + sin(t)", "field")
    words = {kind: colored[COLORS[kind]].split() for kind in (Token.Keyword, Token.Keyword.Type, Token.Comment)}
    assert words == {Token.Keyword: ["param"], Token.Keyword.Type: ["color"], Token.Comment: ["#", "A", "note"]}
    assert colored[COLORS[Token.Name.Builtin]].split() == ["uv", "sin", "t"]


def test_the_viewer_tiles(tmp_path):
    nodes = 'nodes.ramp = {op = "field", code = "uv.x"}\nnodes.out = {op = "out", inputs = ["ramp"]}'
    (tmp_path / "ramp.toml").write_text(f"nodegraph = 1\nsize = [64, 16]\n{nodes}")

    def drops():
        """How often the ramp falls from white to black along the middle of the viewer."""
        pixels = editor.pixels("editor.shell.viewer.surface.area")
        row = pixels[len(pixels) // 2, :, 0]
        return np.count_nonzero(np.diff((row > 128).astype(int)) < 0)

    with xvfb() as display, Driver(display, tmp_path, str(tmp_path / "ramp.toml")) as editor:
        editor.until("editor.shell.viewer.shown is not None")
        assert drops() <= 1
        editor.point("card('ramp')")
        editor.key("shift+t")
        editor.until(lambda: drops() == 2)
