"""A farm's far end. Each of a worker's threads keeps its studio, so a graph with state goes on from its last range."""

import os
import threading
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import distributed

from ..errors import MachineError
from ..gpu.context import DEVICE_VARIABLE, devices
from ..graph import specimen
from ..graph.files import explained
from .job import Render
from .outputs import output_for
from .shots import Shot
from .studio import Outcome, Studio

Contents = Mapping[str, bytes]  # By file name.


@dataclass(frozen=True)
class Order:
    version: str
    job: Render
    specimen: bytes


class NoStatusPage(distributed.WorkerPlugin):
    def setup(self, worker: distributed.Worker) -> None:
        worker.http_server.stop()


class _Bench:
    def __init__(self, key: str, order: Order) -> None:
        if order.version != version("nodegraph"):
            raise MachineError(f"a worker has nodegraph {version('nodegraph')}, and this is {order.version}")
        worker = distributed.get_worker()
        graph = specimen.decode(order.specimen)
        graph.origin = str(order.job.source)
        with _choosing:
            _choose_device(str(worker.name))
            self.key, self.studio = key, Studio(graph, order.job, output_for(order.job))
        self._scratch = TemporaryDirectory(dir=worker.local_directory)
        self._inputs: dict[str, TemporaryDirectory[str]] = {}

    def shoot(self, shot: Shot, indexes: range, contents: Mapping[str, Contents]) -> tuple[Contents, Outcome]:
        self._inputs = {name: self._inputs.get(name) or self._unpacked(files) for name, files in contents.items()}
        here = {name: os.path.join(folder.name, Path(name).name) for name, folder in self._inputs.items()}
        files, inputs = ({key: here[name] for key, name in names.items()} for names in (shot.files, shot.inputs))
        shot = replace(
            shot, files=files, inputs=inputs, audio=here.get(shot.audio or ""), take=here.get(shot.take or "")
        )
        with TemporaryDirectory(dir=self._scratch.name) as folder:
            self.studio.shoot(shot, indexes, Path(folder))
            outcome = self.studio.outcome()
            # A thumbnail comes before the part that says that it is there.
            made = [*Path(folder).glob("*.thumbnail"), *Path(folder).glob("*.part")]
            return {path.name: path.read_bytes() for path in made}, outcome

    def _unpacked(self, files: Contents) -> "TemporaryDirectory[str]":
        folder = TemporaryDirectory(dir=self._scratch.name)
        for name, data in files.items():
            with explained(name, "write on a worker"):
                Path(folder.name, Path(name).name).write_bytes(data)
        return folder

    def close(self) -> None:
        self.studio.close()
        self._scratch.cleanup()


_benches: dict[int, _Bench] = {}  # By thread.
_choosing = threading.Lock()  # A device is chosen through the environment, which threads share.


def _choose_device(worker_name: str) -> None:
    if DEVICE_VARIABLE not in os.environ and len(gpus := list(devices())) > 1:
        number = worker_name.rpartition("-")[2]  # Dask numbers the workers that it starts together.
        place = int(number) if number.isdecimal() else zlib.crc32(number.encode())
        os.environ[DEVICE_VARIABLE] = str(gpus[place % len(gpus)])


def shoot(key: str, shot: Shot, indexes: range, order: Order, *contents: Contents) -> tuple[Contents, Outcome]:
    """Cook a range of the render that `key` stands for, and return its parts."""
    thread = threading.get_ident()
    if thread in _benches and _benches[thread].key != key:
        _benches.pop(thread).close()
    if thread not in _benches:
        _benches[thread] = _Bench(key, order)
    return _benches[thread].shoot(shot, indexes, dict(zip(dict.fromkeys(shot.names()), contents, strict=True)))


def dismiss(key: str) -> None:
    for thread, bench in list(_benches.items()):
        if bench.key == key:
            _benches.pop(thread).close()
