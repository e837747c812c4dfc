"""The real editor in a process of its own under Xvfb, worked with real mouse and key events.

Run as a script, this is that process. Between frames it answers questions, such as where a widget is.
"""

import ctypes
import os
import subprocess
import sys
import time
import traceback
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import psutil
from PIL import ImageGrab

DEADLINE = float(os.environ.get("EDITOR_TEST_DEADLINE", 120))


@contextmanager
def xvfb(size=(1600, 900)):
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-noreset", "-screen", "0", "{}x{}x24".format(*size)]
    server = subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL)
    os.close(writer)
    try:
        with open(reader) as announcement:
            yield ":" + announcement.readline().strip()
    finally:
        server.terminate()
        server.wait()


class Driver:
    def __init__(self, display, home, file=None, size=(1100, 640), scale=1, **environment):
        self.display, self.log = display, Path(home, "log.txt")
        settings = Path(home, "state/nodegraph/editor.json")
        if not settings.exists():
            settings.parent.mkdir(parents=True)
            settings.write_text(
                f'{{"window": {list(size)}, "scale": {scale}, "viewer_height": {330 if size[1] > 800 else 170}}}'
            )
        folders = {f"XDG_{kind.upper()}_HOME": str(Path(home, kind)) for kind in ("state", "config", "data")}
        self.environment = (
            os.environ | folders | {"DISPLAY": display, "XDG_DOCUMENTS_DIR": str(Path(home, "documents"))} | environment
        )
        self._line, theirs = Pipe()
        command = [sys.executable, __file__, str(theirs.fileno()), *([file] if file else [])]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=home, pass_fds=[theirs.fileno()], stderr=log
            )
        theirs.close()

    def __enter__(self):
        self.until("editor.engine.is_ready")
        return self

    def __exit__(self, failure, *_):
        if failure:
            ImageGrab.grab(xdisplay=self.display).save(self.log.with_name("failure.png"))
        self.process.terminate()
        self.process.wait(DEADLINE)
        print(self.log.read_text())
        assert failure or "Traceback" not in self.log.read_text()

    def ask(self, expression):
        """Evaluate it in the editor, once all input so far has been dealt with."""
        self._line.send(expression)
        assert self._line.poll(DEADLINE), f"the editor did not answer {expression}"
        answer, failure = self._line.recv()
        assert not failure, failure
        return answer

    def until(self, condition):
        """Wait for an expression in the editor, or a function here, to hold."""
        deadline = time.monotonic() + DEADLINE
        while not (answer := condition() if callable(condition) else self.ask(condition)):
            assert time.monotonic() < deadline, (
                f"never true: {condition}; {self.ask('editor.message, editor.engine.health')}"
            )
            time.sleep(0.05)
        return answer

    def send(self, *words, settle=True):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)
        if settle:
            self.ask("None")

    def key(self, *chords):
        for chord in chords:
            self.send("key", "--delay", 0, chord)

    @contextmanager
    def holding(self, modifier):
        self.send("keydown", modifier)
        yield
        self.send("keyup", modifier)

    def type(self, text):
        # xdotool lends a key to a letter that the keyboard lacks, and takes it back too soon for a busy machine.
        if text.isascii():
            self.send("type", "--delay", 0, "--", text)
        else:
            self.ask(f"dpg.set_clipboard_text({text!r})")
            with self.holding("ctrl"):
                self.key("v")

    def enter(self, text):
        self.type(text)
        self.key("Return")

    def locate(self, where):
        """A place in pixels, an expression for one such as `card('blur1')`, or a widget's label."""
        if isinstance(where, str):
            self.until("editor.view.lens == editor.view.goal")
            where = self.ask(where if where.endswith(")") else f"widget({where!r})")
        return [round(part) for part in where]

    def point(self, where):
        self.send("mousemove", *self.locate(where))

    def click(self, where, button=1):
        """Never a double click: Dear ImGui counts two at one place within 0.3 s as one."""
        place = self.locate(where)
        if place == getattr(self, "_clicked", None):
            time.sleep(0.35)
        self._clicked = place
        self.point(place)
        self.send("click", "--delay", 0, button)

    def drag(self, start, *stops, button=1, release=True):
        start, *stops = map(self.locate, (start, *stops))
        self.point(start)
        self.send("mousedown", button)
        for stop in stops:
            self.point(stop)
        if release:
            self.send("mouseup", button)

    def add(self, query, at):
        self.point(f"world{at}")
        self.key("Tab")
        self.enter(query)

    def fill(self, label, text):
        """Click a slider or a field, and type over what it holds."""
        self.click(label)
        with self.holding("ctrl"):
            self.key("a")
        self.enter(text)

    def close_window(self):
        """What a window manager sends when its close button is clicked."""
        x11 = ctypes.CDLL("libX11.so.6")
        x11.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(x11.XOpenDisplay(self.display.encode()))
        window = int(subprocess.check_output(["xdotool", "search", "--name", "nodegraph"], env=self.environment))
        protocols, delete = (x11.XInternAtom(display, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
        client_message = (ctypes.c_long * 24)(33, 0, 0, 0, window, protocols, 32, delete)
        x11.XSendEvent(display, ctypes.c_ulong(window), 0, ctypes.c_long(0), client_message)
        x11.XCloseDisplay(display)
        self.ask("None")

    @staticmethod
    def until_gone(process):
        deadline = time.monotonic() + DEADLINE
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, f"{process} lives on"
                time.sleep(0.05)

    def screenshot(self):
        return ImageGrab.grab((0, 0, *self.ask("tuple(editor.window.size)")), xdisplay=self.display)

    def pixels(self, area):
        left, top, right, bottom = (round(side) for side in self.ask(f"tuple({area})"))
        return np.asarray(self.screenshot())[top:bottom, left:right].astype(int)


def serve(line, file=None):
    import dearpygui.dearpygui as dpg

    from nodegraph.editor.app import Editor
    from nodegraph.editor.kit import native
    from nodegraph.editor.kit.widgets import area_of
    from nodegraph.editor.model import catalog
    from nodegraph.editor.model.geometry import Point, Rect
    from nodegraph.editor.model.session import Session
    from nodegraph.graph.operators import registry

    def world(x, y):
        return tuple(editor.view.lens.to_screen(Point(x, y)) + editor.shell.canvas.surface.area.start)

    def find_card(name):
        return editor.board.cards[editor.board.scope.child(name).id]

    def card(name):
        return world(*find_card(name).picture.center)

    def thumbnail(name):
        picture = find_card(name).picture.grown(-10)
        return Rect(*world(*picture.start), *world(*picture.end))

    def socket(name, side, index=0):
        return world(*editor.board.point(find_card(name).on(side)[index]))

    def viewer():
        """Where the viewer's picture is on the screen."""
        part = editor.shell.viewer
        return Rect.at(part.view.lens.offset + part.surface.area.start, Point(*part.shown.size) * part.view.lens.zoom)

    def named(name):
        def is_it(item):
            names = dpg.get_item_label(item).removeprefix("##"), dpg.get_item_user_data(item)
            return name in names and dpg.get_item_state(item).get("visible")

        return [
            item
            for item in dpg.get_all_items()
            if "mvDraw" not in (kind := dpg.get_item_type(item)) or "list" in kind
            if "Theme" not in kind and is_it(item)
        ][-1]

    def widget(name):
        return tuple(area_of(named(name)).center)

    def texts():
        """All the words on show in widgets."""
        items = (item for item in dpg.get_all_items() if dpg.get_item_type(item).endswith("mvText"))
        return "\n".join(dpg.get_value(item) for item in items if dpg.is_item_visible(item))

    def drop(path):
        """Call what GLFW calls when a file is dropped."""
        editor.window.native._dropped(None, 1, (ctypes.c_char_p * 1)(os.fsencode(path)))

    def panels_of_every_operator():
        """Add each, build its tabs, and take it away again. Gives the rows of those with fixed parameters."""
        found, sidebar = {}, editor.shell.sidebar
        for name, operator in registry().items():
            catalog.add(editor.session, editor.board, catalog.operator_entry(name), Point(0, 0))
            editor.board.refresh()
            for title in ("Code", "Parameters"):
                sidebar.show(title)
                sidebar.update()
            rows = {row.binding.param.name for row in sidebar.panel.rows.rows}
            if not operator.declare:
                found[name] = [param.name for param in operator.interface.params if param.name in rows]
            editor.graph.undo()
            editor.board.refresh()
        return found

    class Answering(Editor):
        question = None

        def step(self):
            if self.question is None and line.poll():
                self.question = line.recv()
            super().step()
            if self.question is not None and self.window.resting:
                question, self.question = self.question, None
                try:
                    line.send((eval(question, names), None))
                except Exception:
                    line.send((None, f"{question}\n{traceback.format_exc()}"))

    if os.environ.get("EDITOR_TEST_PORTABLE"):
        native.find = lambda: None
    editor = Answering(Session.open(file) if file else None)
    helpers = (panels_of_every_operator, drop, world, card, thumbnail, socket, viewer, named, widget, texts, area_of)
    names = {"editor": editor, "dpg": dpg} | {helper.__name__: helper for helper in helpers}
    editor.run()


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), *sys.argv[2:])
