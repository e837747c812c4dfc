"""Side-by-side timing for every benchmark.

The clock is CPU time, of this process's threads and of the child processes that it has waited for, since wall time
on a shared machine measures the neighbours. Contenders take turns, so a drift in the machine falls on all alike.

    times = compare({"nodegraph": ours, "ffmpeg": command("ffmpeg", ...)}, per=120)
    report("Blur, a frame", times, faster={"ffmpeg": 2})

A contender does the work once, and ends its GL work (a read-back or `finish`) before it returns.
"""

import compileall
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.table import Table

ROOT = Path(__file__).parent.parent
NODEGRAPH = Path(sys.executable).with_name("nodegraph")
PEERS = ROOT / "build" / "peers" / "bin" / "python"  # Made by `make bench`, so that peers bring their own versions.
RESULTS = ROOT / "build" / "results.jsonl"

for package in "nodegraph", "nodes":  # As installing does. An editable install may be forbidden to write bytecode.
    compileall.compile_dir(ROOT / package, quiet=1)

Contender = Callable[[], object]


@dataclass(frozen=True)
class Seconds:
    """What a contender returns if it has timed itself, to leave its own start-up out."""

    cpu: float
    wall: float


@dataclass(frozen=True)
class Timing:
    """One contender's rounds, in seconds for one unit of work."""

    rounds: list[Seconds]

    @property
    def cpu(self) -> float:
        return statistics.median(each.cpu for each in self.rounds)

    @property
    def wall(self) -> float:
        return statistics.median(each.wall for each in self.rounds)

    @property
    def spread(self) -> float:
        """Half the range of the CPU times, as a fraction of their median."""
        times = [each.cpu for each in self.rounds]
        return (max(times) - min(times)) / 2 / self.cpu


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(work: Contender) -> Seconds:
    cpu, wall = cpu_time(), time.perf_counter()
    result = work()
    return result if isinstance(result, Seconds) else Seconds(cpu_time() - cpu, time.perf_counter() - wall)


def command(*words: object, env: Mapping[str, str] | None = None) -> Contender:
    """A contender that is a whole process."""

    def run() -> None:
        done = subprocess.run([str(word) for word in words], env={**os.environ, **(env or {})}, capture_output=True)
        if done.returncode:
            raise RuntimeError(f"{words[0]} failed:\n{done.stderr.decode(errors='replace')}")

    return run


def beyond(long: Contender, short: Contender) -> Contender:
    """What a long run costs beyond a short one: a process's steady state, without its start-up."""

    def run() -> Seconds:
        whole, start = measure(long), measure(short)
        return Seconds(whole.cpu - start.cpu, whole.wall - start.wall)

    return run


def compare(
    contenders: Mapping[str, Contender], *, rounds: int = 5, per: int = 1, warm: bool = True
) -> dict[str, Timing]:
    """Time the contenders in turn, after a round that fills caches. A call does `per` units of work."""
    if warm:
        for work in contenders.values():
            work()
    timings = {name: Timing([]) for name in contenders}
    for _ in range(rounds):
        for name, work in contenders.items():
            seconds = measure(work)
            timings[name].rounds.append(Seconds(seconds.cpu / per, seconds.wall / per))
    return timings


def report(
    title: str,
    timings: Mapping[str, Timing],
    *,
    faster: Mapping[str, float] | None = None,
    within: Mapping[str, float] | None = None,
) -> None:
    """Print a comparison whose first contender is ours, and keep it for the summary.

    Targets go by contender: ours is to be `faster` by that factor, or to cost `within` that factor of it.
    """
    ours = next(iter(timings.values()))
    table = Table("", "CPU", "spread", "wall", "its CPU / ours", "target", title=title, title_justify="left")
    rows = []
    for name, timing in timings.items():
        ratio, target = timing.cpu / ours.cpu, ""
        if faster and name in faster:
            target = f"{faster[name]:g}x faster: {_verdict(ratio >= faster[name])}"
        if within and name in within:
            target = f"within {within[name]:g}x: {1 / ratio:.2f}x, {_verdict(1 / ratio <= within[name])}"
        table.add_row(name, shown(timing.cpu), shown_spread(timing.spread), shown(timing.wall), f"{ratio:.2f}x", target)
        rows.append({"name": name, "cpu": timing.cpu, "spread": timing.spread, "ratio": ratio, "target": target})
    table.caption = f"{len(ours.rounds)} rounds; load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
    Console(width=120).print(table)
    RESULTS.parent.mkdir(exist_ok=True)
    with RESULTS.open("a") as results:
        print(json.dumps({"script": Path(sys.argv[0]).stem, "title": title, "rows": rows}), file=results)


def shown(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def shown_spread(spread: float) -> str:
    return f"±{spread:.0%}" if spread else "one run"


def _verdict(met: bool) -> str:
    return "met" if met else "NOT met"
