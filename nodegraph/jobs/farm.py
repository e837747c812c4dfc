"""Sharing a render among Dask workers. Dask schedules, and redoes the ranges of a worker that dies.

The graph travels as a specimen, the user's other files as bytes, and parts come back as bytes, so workers need no
disk in common with the client. `worker.py` is the far end.
"""

import logging
import math
import pickle
import secrets
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

import dask
import distributed

from ..errors import Error, MachineError
from ..graph import specimen
from ..graph.assets import Bundle, files_read
from ..graph.files import explained
from ..graph.graph import Graph
from . import worker
from .events import Notice, Tell
from .job import Render
from .outputs import Output
from .shots import Piece, assets_at
from .studio import Outcome

RANGES_PER_WORKER = 4  # So that the last to finish keep few workers waiting.
SHORTEST_SEGMENT = 30  # Each begins with a key frame.
MOST_STILLS = 24  # In one range, which comes back all at once.
AHEAD = 3  # Ranges handed out for each worker. It bounds the inputs and results that the cluster holds.


def farm(
    job: Render,
    graph: Graph,
    output: Output,
    pieces: Sequence[Piece],
    folder: Path,
    tick: Callable[[int], None],
    tell: Tell,
) -> Outcome:
    packed = b"".join(specimen.encode(Bundle(graph, [path.resolve().parent for path in files_read(graph)])))
    order = worker.Order(version("nodegraph"), replace(job, source=graph.origin), packed)
    outcome, key = Outcome(), secrets.token_hex(8)
    with connected(job, folder) as client:
        if not client.nthreads():
            tell(Notice(f"waiting for a worker to join {job.scheduler}"))
            client.wait_for_workers(1)
        ranges = _ranges(pieces, output, sum(client.nthreads().values()))
        running = distributed.as_completed(loop=client.loop)
        lengths: dict[distributed.Future, int] = {}
        ordered = _sent(client, order)
        sent: dict[str, distributed.Future] = {}

        def hand_out() -> None:
            nonlocal sent
            room = max(sum(client.nthreads().values()), 1) * AHEAD - len(lengths)
            for shot, indexes in islice(ranges, max(room, 0)):
                sent = {
                    name: sent.get(name) or _sent(client, {asset.name: asset.read() for asset in assets_at(name)})
                    for name in shot.names()
                }
                future = client.submit(partial(worker.shoot, key, shot, indexes), ordered, *sent.values(), pure=False)
                lengths[future] = len(indexes)
                running.add(future)

        hand_out()
        for future in running:
            parts, told = _result(future)
            with explained(job.output, "write"):
                for name, data in parts.items():
                    (draft := folder / "arriving.draft").write_bytes(data)
                    draft.replace(folder / Path(name).name)
            outcome.merge(told)
            tick(lengths.pop(future))
            hand_out()
        client.run(worker.dismiss, key, on_error="ignore")
    return outcome


@contextmanager
def connected(job: Render, folder: Path) -> Iterator[distributed.Client]:
    """A client of the job's scheduler, or else of a new cluster that only this process can talk to."""
    quiet = {
        "distributed.scheduler.http.routes": [],
        "distributed.worker.http.routes": [],
        "distributed.worker.profile.enabled": False,
    }
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        stack.enter_context(dask.config.set(quiet))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        if job.scheduler:
            try:
                client = stack.enter_context(distributed.Client(job.scheduler, timeout=10, set_as_default=False))
            except (OSError, ValueError, TypeError, RuntimeError) as error:
                raise MachineError(f"cannot reach the scheduler at '{job.scheduler}': {error}") from None
        else:
            cluster = distributed.LocalCluster(
                n_workers=job.workers,
                threads_per_worker=1,
                processes=True,
                host="127.0.0.1",
                protocol="tls",
                security=True,
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                memory_limit=0,
                silence_logs=logging.CRITICAL,
                local_directory=str(folder / "workers"),
                plugins=[worker.NoStatusPage()],
            )
            stack.enter_context(cluster).scheduler.http_server.stop()  # Dask opens it even with no dashboard.
            client = stack.enter_context(distributed.Client(cluster, set_as_default=False))
        yield client


def _sent(client: distributed.Client, value: Any) -> distributed.Future:
    """As a task, which the scheduler remembers. Scattered data would be lost with the worker that held it."""
    return client.submit(pickle.loads, pickle.dumps(value), pure=False)


def _result(future: distributed.Future) -> tuple[dict[str, bytes], Outcome]:
    try:
        return future.result()
    except Error:
        raise
    except distributed.KilledWorker:
        raise MachineError(
            "every worker that tried one range died: its driver crashed, or its memory ran out"
        ) from None
    except Exception as error:
        raise MachineError(f"the cluster failed; does every worker have this nodegraph? {error!r}") from error


def _ranges(pieces: Sequence[Piece], output: Output, workers: int) -> Iterator[Piece]:
    share = math.ceil(sum(len(indexes) for _, indexes in pieces) / (workers * RANGES_PER_WORKER))
    length = min(share, MOST_STILLS) if output.longest == 1 else min(max(share, SHORTEST_SEGMENT), output.longest)
    for shot, indexes in pieces:
        for start in range(0, len(indexes), length):
            yield shot, indexes[start : start + length]
