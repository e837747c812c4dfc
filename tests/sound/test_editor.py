"""The editor's part in a show, in its real window."""

import socket
import tempfile
from pathlib import Path

import mido
import numpy as np
from editor_driver import Driver, xvfb
from PIL import ImageGrab
from signals import tone, write_wave

import nodegraph as ng


def patch(path):
    graph = ng.Graph(size=(96, 54), fps=10, audio=write_wave(path.with_name("hum.wav"), tone(80, 60), rate=48_000))
    graph.expose("red", default=1.0)
    graph.set_preset("dim", {"red": 0.2})
    flat = graph.add("constant", name="flat", color=["=red", 0, 0], pos=(0, 0))
    graph.add("out", graph.add("level", flat, name="level", pos=(220, 0)), pos=(440, 0))
    graph.add("chop.keyframes", name="keys", pos=(0, 170))
    graph.add("chop.mouse", name="mouse", pos=(220, 170))
    graph.save(path)


def pick(editor, label):
    """Click an entry of the pop-up menu, whose entries the driver cannot see."""
    menu = "editor.shell.popup.window"
    labels = editor.ask(f"list(map(dpg.get_item_label, dpg.get_item_children({menu}, 1)))")
    (left, top), (_, height) = editor.ask(f"dpg.get_item_pos({menu}), dpg.get_item_rect_size({menu})")
    editor.click((left + 20, top + 6 + (height - 12) * (labels.index(label) + 0.5) / len(labels)))


def test_channels_curves_learning_and_performing(tmp_path):
    patch(path := tmp_path / "patch.toml")
    with tempfile.TemporaryDirectory() as ports, xvfb((1100, 640)) as display:
        Path(ports, "Knobs.port").touch()
        midi = {"MIDO_BACKEND": "midi_port", "MIDI_PORTS": ports, "PYTHONPATH": str(Path(__file__).parent)}
        with Driver(display, tmp_path, path, **midi) as editor:
            editor.key("space")
            editor.click("card('keys')")
            editor.click("Curves")
            editor.click("curve")
            editor.fill("key value", "0.75")
            keys = editor.ask("editor.graph['keys'].params['curves']['value']")
            assert [key["value"] for key in keys] == [0, 0.75, 1] and 0.8 < keys[1]["at"] < 1.4

            editor.click("Parameters")
            editor.click("card('level')")
            editor.drag("socket('keys', 'out')", (600, 400), "black")
            editor.until("editor.graph['level'].params == {'black': '=nodes.keys.value'}")
            editor.drag("socket('mouse', 'out')", (600, 400), "invert")
            editor.until("editor.performance._dropped is None")
            pick(editor, "y")
            assert editor.ask("editor.graph['level'].params['invert']") == "=nodes.mouse.y"
            editor.key("ctrl+z", "ctrl+z")

            editor.click("black", button=3)
            pick(editor, "MIDI learn")
            editor.until(Path(ports, "Knobs").exists)
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as cable:
                for value, outcome in [(1, "editor.graph.data.get('controls')"), (127, "editor.graph['level'].params")]:
                    cable.sendto(mido.Message("control_change", control=21, value=value).bin(), f"{ports}/Knobs")
                    editor.until(outcome)
            assert editor.ask("editor.graph.data['controls']") == {"level.black": {"midi": "cc 21", "channel": 1}}
            editor.key("ctrl+z")
            assert editor.ask("editor.graph['level'].params") == {}

            editor.click("Live")
            editor.key("Right")
            editor.until("editor.engine.results.get('levels', {}).get('bass', 0) > 0.9")

            editor.key("F5")
            editor.click("dim")
            editor.until("editor.graph.exposed['red'].default == 0.2")
            editor.key("F11")
            editor.until(
                lambda: np.abs(np.subtract(ImageGrab.grab(xdisplay=display).getpixel((590, 320)), (51, 0, 0))).max() < 2
            )
