"""The editor, through its real window under Xvfb at 1600x900."""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
from harness import ROOT, Seconds, compare, report

import nodegraph as ng

sys.path.append(str(ROOT / "tests"))
from editor_driver import Driver, xvfb

WINDOW = (1600, 900)
FRAMES = 20
RATE = "editor.engine.status.fps"
HEAVY = """uniform float time; uniform int turns;
vec4 source(vec2 uv) { for (int i = 0; i < turns; i++) uv = sin(uv.yx * 3.0 + time); return vec4(uv, 0.5, 1.0); }"""


def grid(count: int, columns: int, size: tuple[int, int] = (160, 90), speed: float = 0) -> ng.Graph:
    """Rows of chains."""
    graph, node = ng.Graph(size=size), None
    for index in range(count):
        row, column = divmod(index, columns)
        place = (220 * column, 160 * row)
        node = (
            graph.add("hsv", node, hue=25, pos=place)
            if column
            else graph.add("noise", channels="rgb", speed=speed, pos=place)
        )
    return graph


def window(stack: ExitStack, graph: ng.Graph, playing: bool = False) -> Driver:
    home = stack.enter_context(tempfile.TemporaryDirectory())
    graph.save(file := Path(home, "patch.toml"))
    display = stack.enter_context(xvfb(WINDOW))
    editor = stack.enter_context(Driver(display, home, file, WINDOW, PYTHONPATH=str(ROOT / "benchmarks/peers")))
    editor.ask("setattr(editor.engine, 'patience', 600)")
    if not playing:
        editor.key("space")
    return editor


def motion(editor: Driver, call: str) -> Seconds:
    return Seconds(*editor.ask(f"__import__('editor_motion').{call}"))


def look(editor: Driver, x: float, y: float, zoom: float) -> None:
    motion(editor, f"look(editor, {x}, {y}, {zoom})")
    editor.until("len(editor.atlas.places) == len(editor.atlas.wanted)")


def against_the_stock_editor() -> None:
    with ExitStack() as stack:
        editor = window(stack, grid(300, 20))
        command = [sys.executable, ROOT / "benchmarks/peers/stock_node_editor.py"]
        environment = editor.environment | {"DISPLAY": stack.enter_context(xvfb(WINDOW))}
        stock = stack.enter_context(
            subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )

        def theirs(zoom: float) -> Seconds:
            assert stock.stdin and stock.stdout
            print(zoom, FRAMES, file=stock.stdin, flush=True)
            return Seconds(*map(float, stock.stdout.readline().split()))

        for title, zoom in (("all in view", 0.24), ("at full size", 1)):
            look(editor, 2200, 1200, zoom)
            contenders = {
                "nodegraph": lambda: motion(editor, f"sweep(editor, {FRAMES})"),
                "node_editor": lambda zoom=zoom: theirs(zoom),
            }
            report(
                f"Pan and zoom, 300 nodes, {title}",
                compare(contenders, per=FRAMES, rounds=3),
                faster={"node_editor": 2},
            )


def large_graph() -> None:
    with ExitStack() as stack:
        large = grid(2000, 10)
        editors = {"2,000 nodes": window(stack, large), "those 50 alone": window(stack, grid(50, 10))}
        for editor in editors.values():
            look(editor, 1070, -40, 0.5)  # The first five rows.
            assert editor.ask("len(editor.atlas.wanted)") == 50
        contenders = {
            name: lambda e=editor: motion(e, f"sweep(editor, {FRAMES}, 0.3)") for name, editor in editors.items()
        }
        report(
            "A frame with 50 nodes in view", compare(contenders, per=FRAMES, rounds=3), within={"those 50 alone": 1.5}
        )


def slow_engine() -> None:
    graph = ng.Graph(size=(640, 360))
    graph.add("out", graph.add("glsl", name="heavy", code=HEAVY, turns=(turns := 100)))
    with ExitStack() as stack:
        editor = window(stack, graph, playing=True)
        for _ in range(2):
            time.sleep(1.5)
            editor.ask(f"editor.graph.set('heavy', 'turns', {(turns := round(turns * editor.ask(RATE) / 5))})")
        time.sleep(1.5)
        engine_ms, rates = 1000 / editor.ask(RATE), ([], [])
        for turn in range(6):
            rates[turn % 2].append(FRAMES / motion(editor, f"sweep(editor, {FRAMES})").wall)
            editor.key("space")
            editor.until(f"editor.engine.status.playing == {bool(turn % 2)}")
        busy, idle = map(statistics.median, rates)
        print(f"UI beside {engine_ms:.0f} ms frames: {busy:.0f} fps, {busy / idle:.0%} of {idle:.0f} (target 50%)")


def frames_per_cpu_second(editor: Driver) -> float:
    """Of the engine's process, which other programs on the machine cannot slow."""
    engine, frames = psutil.Process(editor.ask("editor.engine.process.pid")), "editor.engine.status.shown"
    first, start = editor.ask(frames), sum(engine.cpu_times()[:2])
    time.sleep(3)
    return (editor.ask(frames) - first) / (sum(engine.cpu_times()[:2]) - start)


def thumbnails_sliders_and_rest() -> None:
    graph = grid(48, 8, (640, 360), speed=1)
    graph.add("out", "hsv7", pos=(1760, 0))
    graph.configure(fps=1000)  # So that the output runs as fast as it can.
    with ExitStack() as stack:
        editor = window(stack, graph, playing=True)
        editor.until("len(editor.atlas.places) == 49")
        rates = ([], [])
        for turn in range(6):
            editor.ask(f"__import__('editor_motion').hide_thumbnails(editor, {turn % 2})")
            time.sleep(1.2)
            rates[turn % 2].append(frames_per_cpu_second(editor))
        shown, hidden = map(statistics.median, rates)
        print(f"With 49 moving thumbnails the output keeps {shown / hidden:.0%} of its rate (target 80%)")

        editor.key("space")
        editor.click("card('hsv7')")
        time.sleep(1)
        before, (x, y) = editor.ask("editor.engine.status"), editor.locate("hue")
        editor.drag((x, y), *((x + 5 * step, y) for step in range(1, 11)))
        time.sleep(1)
        after = editor.ask("editor.engine.status")
        compiles, plans = after.compiles - before.compiles, after.plans - before.plans
        print(f"Dragging a slider: {compiles} compiles, {plans} plans (target 0)")

        time.sleep(2)
        processes = [own := psutil.Process(editor.process.pid), *own.children(recursive=True)]
        start = sum(sum(process.cpu_times()[:2]) for process in processes)
        time.sleep(5)
        used = sum(sum(process.cpu_times()[:2]) for process in processes) - start
        print(f"Paused and untouched, window and engine together: {used / 5:.1%} of a core (target 5%)")


if __name__ == "__main__":
    for case in (against_the_stock_editor, large_graph, slow_engine, thumbnails_sliders_and_rest):
        if case.__name__ in sys.argv[1:] or not sys.argv[1:]:
            case()
