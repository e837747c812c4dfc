"""The small patch that makes each operator's picture in the reference."""

import itertools
import shutil
import subprocess
import sys
import tomllib
import wave
from pathlib import Path

import numpy as np

import nodegraph as ng
from nodegraph.exchange import gallery
from nodegraph.graph.files import Files
from nodegraph.graph.operators import registry

FRAME = 100
EXAMPLES = Path(__file__).with_suffix(".toml")
# What is wired to an input of each family, for an operator that examples.toml does not name.
STAND_INS = {"top": "card", "any": "card", "chop": "waves", "pop": "cloud"}


def example_graph(operator, folder):
    """A graph whose files lie in `folder`, and the name of the node to show."""
    data = tomllib.loads(EXAMPLES.read_text(encoding="utf-8"))
    nodes, name = data["nodes"], operator.name.replace(".", "_")
    wires = [STAND_INS.get(port.family.partition("|")[0], "") for port in operator.interface.inputs[:1]]
    nodes[name] = {"op": operator.name, "inputs": wires, **operator.example, **nodes.get(name, {})}
    for op in registry():
        nodes.get(op.replace(".", "_"), {}).setdefault("op", op)
    if [port.family for port in operator.interface.outputs] == ["chop"]:
        nodes.setdefault(f"{name}_shown", {"op": "chop.trail", "inputs": [name], "params": {"samples": FRAME}})
    return ng.Graph(data, Files(folder)), f"{name}_shown" if f"{name}_shown" in nodes else name


def example_picture(operator, folder, device):
    """Stored values, after a performer has moved the mouse and tapped the space bar for a while."""
    graph, node = example_graph(operator, folder)
    with ng.Engine(graph, device=device) as engine, device:
        for frame in range(FRAME + 1) if operator.category == "chop" else [FRAME]:
            engine.feed("mouse_x", 0.5 + 0.4 * np.sin(frame / 13))
            engine.feed("mouse_y", frame / FRAME)
            engine.feed("keys", "space" * (frame % 30 > 18))
            texture, _ = engine.texture(frame, node)
        return texture.download()


def write_example_files(folder):
    """The picture, clip, colour table, sound, mesh and table that examples read."""
    shutil.copy(gallery()["kaleidoscope"], folder / "fold.toml")
    warm = (
        f"{r**0.6} {0.1 + 0.8 * g} {0.3 * b + 0.3 * (1 - r)}\n" for b, g, r in itertools.product((0, 0.5, 1), repeat=3)
    )
    (folder / "warm.cube").write_text("LUT_3D_SIZE 3\n" + "".join(warm))
    (folder / "table.csv").write_text(
        "time,low,high\n" + "".join(f"{i / 9},{i * 3 % 5},{4 + i % 3}\n" for i in range(9))
    )
    prism = "v 0 0 0,v 2 0 0,v 1 1.6 0,v 0 0 2,v 2 0 2,v 1 1.6 2,f 1 3 2,f 4 5 6,f 1 2 5 4,f 2 3 6 5,f 3 1 4 6"
    (folder / "prism.obj").write_text(prism.replace(",", "\n"))
    seconds = np.arange(2 * 48000) / 48000
    chord = sum(np.sin(2 * np.pi * pitch * seconds) / (n + 1) for n, pitch in enumerate((110, 330, 880, 2640))) / 3
    with wave.open(str(folder / "chord.wav"), "wb") as sound:
        sound.setparams((1, 2, 48000, 0, "NONE", ""))
        sound.writeframes((32767 * chord * np.exp(-2 * (4 * seconds % 1))).astype("<i2").tobytes())
    example_graph(registry()["out"], folder)[0].save(folder / "card.toml")
    for name in ("card.png", "card.mp4"):
        command = [Path(sys.executable).with_name("nodegraph"), "render", "card.toml", "--frames", "1", "-o", name]
        subprocess.run(command, cwd=folder, check=True)
