"""Noticing that another program has saved a file."""

import queue
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


class Watcher:
    """It watches folders, since many editors save by putting a new file in the old one's place."""

    def __init__(self) -> None:
        self._folders: set[Path] = set()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._changed: queue.SimpleQueue[Path] = queue.SimpleQueue()

    def watch(self, folders: Iterable[Path]) -> None:
        if (wanted := set(filter(Path.is_dir, folders))) != self._folders:
            self._stop.set()
            self._folders, self._stop = wanted, threading.Event()
            self._thread = threading.Thread(target=self._run, args=(wanted, self._stop), daemon=True)
            self._thread.start()

    def changed(self) -> set[Path]:
        return {self._changed.get() for _ in range(self._changed.qsize())}

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _run(self, folders: set[Path], stop: threading.Event) -> None:
        import watchfiles

        with suppress(OSError):
            options = {"watch_filter": None, "stop_event": stop, "recursive": False, "ignore_permission_denied": True}
            for changes in watchfiles.watch(*folders, **options) if folders else ():  # type: ignore[arg-type]
                for _, path in changes:
                    self._changed.put(Path(path))
