"""Graphs and renders show themselves, in a real IPython."""

import base64
import io
import json
import re
import subprocess
import sys

import numpy as np
from cooking import VALUE, render
from PIL import Image

import nodegraph as ng

CELLS = """
import base64, json
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.display_formatter.active_types = shell.display_formatter.format_types
import nodegraph as ng
graph = ng.Graph(size=(8, 4), name="<script>")
graph.expose("amount", help="<b>How much.")
shown = [shell.display_formatter.format(graph)[0]]
graph.add("out", graph.add("constant", name="<red>", color="#ff0000"))
shown += [shell.display_formatter.format(each)[0] for each in (graph, ng.Engine(graph).render())]
print(json.dumps(shown, default=lambda png: base64.b64encode(png).decode()))
"""


def opened(data):
    return Image.open(io.BytesIO(base64.b64decode(data)))


def picture_in(html):
    return opened(re.search(r'base64,([^"]+)', html)[1])


def test_in_ipython(tmp_path):
    script = f"import os; os.environ['IPYTHONDIR'] = {str(tmp_path)!r}{CELLS}"
    empty, graph, frame = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert "No picture" in empty["text/html"]
    html = graph["text/html"]
    assert np.allclose(picture_in(html).convert("RGB"), (255, 0, 0), atol=4)
    assert all(f"&lt;{tag}&gt;" in html and f"<{tag}>" not in html for tag in ("script", "red"))
    assert "&lt;b&gt;How much." in html
    assert html.count("<path") == 1
    assert opened(frame["image/png"]).getpixel((0, 0)) == (255, 0, 0, 255)


def test_a_render_is_still_an_array_and_shows_its_alpha_rightly():
    graph = ng.Graph(size=(8, 4))
    graph.add("out", graph.add("constant", color="#ff000080"))
    for options in {}, {"alpha": "straight"}, {"dtype": "uint16"}, {"dtype": "uint8"}:
        shown = Image.open(io.BytesIO(render(graph, **options)[1:, 2:]._repr_png_()))
        assert (shown.size, shown.getpixel((0, 0))) == ((6, 3), (255, 0, 0, 128))
    assert type(render(graph).max()) is np.float32
    assert render(graph)[0]._repr_png_() is None


def test_show_moves():
    graph = ng.Graph(size=(800, 400), fps=50)
    graph.expose("rate", default=0)
    graph.add("out", graph.add("glsl", code=VALUE, v="=time * rate"))
    animation = picture_in(ng.show(graph, 0.2, side=16, rate=5)._repr_html_())
    assert (animation.size, animation.n_frames, graph.size) == ((16, 8), 5, (800, 400))
    animation.seek(4)
    assert abs(animation.convert("L").getpixel((3, 3)) - 0.8 * 255) < 4
