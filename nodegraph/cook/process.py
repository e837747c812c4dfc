"""An engine in a process of its own, so that no shader can freeze or crash whoever drives it.

Messages go down a pipe. Reports come back up it, with their arrays in shared memory, and one at a time: the next is
written only when the last has been taken, so no picture is ever torn and none queue up. The child also keeps a
heartbeat, with the name of what it is busy with, which can be read even when it is stuck inside the driver.
"""

import ctypes
import multiprocessing
import os
import pickle
import queue
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from .. import children

SHARED_BYTES = 24 << 20  # Arrays that do not fit go through the pipe.
_TAKEN = b""


class _Heart(ctypes.Structure):
    _fields_ = (("beat_at", ctypes.c_double), ("busy_with", ctypes.c_char * 1024))


class Line:
    """The child's end."""

    def __init__(self, pipe: Connection, shared: Any, heart: _Heart) -> None:
        self._pipe, self._shared, self._heart = pipe, shared, heart
        self.is_clear = True  # Whether a report may be sent.

    def beat(self, busy_with: str = "") -> None:
        self._heart.busy_with, self._heart.beat_at = busy_with.encode()[:1023], time.monotonic()

    def receive(self, timeout: float | None) -> list[Any]:
        """Wait that long for a message, and give all that have come."""
        self._heart.beat_at, found = 0, []
        while self._pipe.poll(timeout):
            timeout = 0
            if (data := self._pipe.recv_bytes()) == _TAKEN:
                self.is_clear = True
            else:
                found.append(data)
        messages = list(map(pickle.loads, found))
        self.beat()
        return messages

    def send(self, report: object) -> None:
        memory, spans = memoryview(self._shared).cast("B"), list[tuple[int, int]]()

        def share(buffer: pickle.PickleBuffer) -> bool:
            start, raw = spans[-1][1] if spans else 0, buffer.raw()
            if start + raw.nbytes > len(memory):
                return True
            spans.append((start, start + raw.nbytes))
            memory[start : start + raw.nbytes] = raw
            return False

        self.is_clear = False
        self._pipe.send((pickle.dumps(report, 5, buffer_callback=share), spans))


class EngineProcess:
    """Runs `serve(line)` in a child. No call here waits for it."""

    def __init__(self, serve: Callable[[Line], None], niceness: int = 0) -> None:
        context = multiprocessing.get_context("spawn")  # A forked child would inherit the window's GL state.
        self._pipe, theirs = context.Pipe()
        self._shared, self._heart = context.RawArray("B", SHARED_BYTES), context.RawValue(_Heart)
        line = Line(theirs, self._shared, self._heart)
        self._process = context.Process(target=_run, args=(serve, line, niceness, children.can_tie()), daemon=True)
        self._process.start()
        theirs.close()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._post, daemon=True).start()

    @property
    def pid(self) -> int | None:
        return self._process.pid

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    @property
    def busy_with(self) -> str:
        return self._heart.busy_with.decode(errors="ignore")

    @property
    def silent_seconds(self) -> float:
        """How long it has been at work without a heartbeat."""
        beat_at = self._heart.beat_at
        return time.monotonic() - beat_at if beat_at else 0

    def send(self, message: object) -> None:
        self._outbox.put(pickle.dumps(message, 5))

    def receive(self) -> Any:
        """The next report, or None."""
        with suppress(EOFError, OSError):
            if self._pipe.poll():
                data, spans = self._pipe.recv()
                memory = memoryview(self._shared).cast("B")
                report = pickle.loads(data, buffers=[bytearray(memory[start:end]) for start, end in spans])
                self._outbox.put(_TAKEN)
                return report
        return None

    def stop(self) -> None:
        self._outbox.put(None)
        self._process.kill()
        self._process.join(1)

    def _post(self) -> None:
        """On a thread, because a child that is stuck leaves the pipe full."""
        with suppress(OSError):
            while (data := self._outbox.get()) is not None:
                self._pipe.send_bytes(data)


def _run(serve: Callable[[Line], None], line: Line, niceness: int, is_tied: bool) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    children.settle(is_tied)
    with suppress(EOFError, ConnectionError):
        serve(line)
