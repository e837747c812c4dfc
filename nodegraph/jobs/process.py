"""Running a job in a child process, which is the only thing that can be stopped inside a GL call."""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from .. import children
from ..errors import Error, LimitError, MachineError
from .events import Event, Progress, Scratch
from .job import Job

if TYPE_CHECKING:
    from multiprocessing.connection import Connection


class Running:
    """A job under way. Iterate over it to wait for its events, or `poll` it from a frame loop.

    The job's `Error` is raised from either. Leaving its `with` block, or `cancel`, stops it at once.
    """

    def __init__(self, job: Job) -> None:
        self.job = job
        self.is_done = False
        self.result: Any = None
        self.kept: Scratch | None = None  # Once it is stopped: the unfinished work that a resumed job can go on from.
        # Forking spares a second start-up, but neither a GL context nor a thread survives it.
        is_fresh = sys.platform == "linux" and "moderngl" not in sys.modules and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if is_fresh else "spawn")
        self._pipe, far_end = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(job, far_end, children.can_tie()))
        self._process.start()
        far_end.close()
        self._heard, self._is_cooked = time.monotonic(), False

    def __enter__(self) -> "Running":
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()

    def __iter__(self) -> Iterator[Event]:
        while not self.is_done:
            self._pipe.poll(0.1)
            yield from self.poll()

    def poll(self) -> Iterator[Event]:
        """The events that have come since the last call. It never waits."""
        while not self.is_done and self._pipe.poll():
            try:
                kind, message = self._pipe.recv()
            except EOFError:
                self._process.join()
                raise self._stopped(MachineError(_death(self._process.exitcode))) from None
            self._heard = time.monotonic()
            if kind == "error":
                self._process.join()
                raise self._stopped(message)
            if kind == "result":
                self._process.join()
                self.is_done, self.result, self.kept = True, message, None
            elif isinstance(message, Scratch):
                self.kept = message
            else:
                self._is_cooked = isinstance(message, Progress) and message.done == message.total
                yield message
        limit = None if self._is_cooked else self.job.time_limit
        if not self.is_done and limit and time.monotonic() - self._heard > limit:
            cause = f"cooking went past the time limit of {limit:g} s: a shader may loop for ever (see --time-limit)"
            raise self._stopped(LimitError(cause))

    def cancel(self) -> None:
        if self.is_done:
            return
        self.is_done = True
        if self._process.is_alive():
            import psutil

            with suppress(psutil.NoSuchProcess):
                job = psutil.Process(self._process.pid)
                for process in [job, *job.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
        self._process.join()
        with suppress(EOFError, OSError):  # It may have named a folder with its last breath.
            while self._pipe.poll():
                self.kept = message if isinstance(message := self._pipe.recv()[1], Scratch) else self.kept
        self._pipe.close()
        if self.kept and not (self.kept.is_worth_keeping and self.kept.folder.exists()):
            shutil.rmtree(self.kept.folder, ignore_errors=True)
            self.kept = None

    def _stopped(self, error: Error) -> Error:
        self.cancel()
        source = getattr(self.job, "source", None)
        return error.at(file=source if isinstance(source, str) else "")


def _death(status: int) -> str:
    if status == -getattr(signal, "SIGKILL", 9):
        return "the cooking process was killed, perhaps for want of memory"
    if status < 0:
        return f"the GL driver or a codec crashed ({signal.Signals(-status).name})"
    return f"the cooking process ended with status {status}; this is a fault in nodegraph"


def _serve(job: Job, pipe: "Connection", is_tied: bool) -> None:
    children.settle(is_tied)
    if sys.platform == "linux":
        _keep_freed_memory()
    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads spin as they start.
    try:
        pipe.send(("result", job.run(lambda event: pipe.send(("event", event)))))
    except Error as error:
        pipe.send(("error", error))
    except MemoryError:
        pipe.send(("error", LimitError("this is past the limit of the memory that there is")))
    os._exit(0)  # Taking the interpreter and the driver apart is only a wait.


def _keep_freed_memory() -> None:
    """For the next frame, where glibc would fault in fresh pages each time."""
    import ctypes

    if hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(-1, 256 << 20)  # M_TRIM_THRESHOLD
        libc.mallopt(-3, 32 << 20)  # M_MMAP_THRESHOLD
