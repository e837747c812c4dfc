import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import av
import msgpack
import psutil
import pytest
from commands import contents, wait_until

import nodegraph as ng
from nodegraph.gpu.context import DEVICE_VARIABLE, devices
from nodegraph.jobs import Notice, Progress, Render, Running, farm


class Interrupted(BaseException):
    pass


def interrupt(job, after):
    def stop(event):
        if isinstance(event, Progress) and event.done >= after:
            raise Interrupted

    with pytest.raises(Interrupted):
        job.run(stop)


def resumed_from(job):
    events = []
    replace(job, resume=True).run(events.append)
    return next(event.done for event in events if isinstance(event, Progress))


def alone(job, folder="alone"):
    replace(job, output=f"{folder}/{Path(job.output).name}", workers=None, scheduler=None).run()
    return contents(folder)


@pytest.mark.parametrize("output", ["out/%03d.png", "out/a.mp4"])
def test_a_resumed_render_is_the_same_as_a_whole_one(output):
    job = Render("stateful.toml", output, frames=260)
    interrupt(job, after=250)
    assert not Path("out").exists()
    assert 240 <= resumed_from(job) <= 250
    assert contents("out") == alone(job)
    assert not list(Path().glob(".nodegraph-*"))


def test_only_the_same_render_is_resumed():
    job = Render("stateful.toml", "%d.png")
    interrupt(job, after=8)
    with pytest.raises(ng.Error, match="changed"):
        resumed_from(replace(job, fps=5))
    for name, addition in ("seed.png", b"\0"), ("stateful.toml", b"bypass = true"):
        shutil.copy2(name, "kept")
        with open(name, "ab") as file:
            file.write(addition)
        with pytest.raises(ng.Error, match="changed"):
            resumed_from(job)
        shutil.move("kept", name)
    assert resumed_from(job) > 0


def test_a_long_render_that_is_cancelled_keeps_its_work():
    with Running(Render("clock.toml", "a.mp4", frames=1_000_000, resume=True)) as running:
        next(event for event in running if isinstance(event, Progress) and event.done > 260)
        with pytest.raises(ng.Error, match="another render"):
            Render("clock.toml", "a.mp4").run()
    assert list(running.kept.folder.glob("*.part"))


def test_a_long_render_that_meets_a_fault_keeps_its_work(monkeypatch):
    monkeypatch.setattr("nodegraph.jobs.render.WORTH_KEEPING", 0)
    with pytest.raises(ng.Error, match="green"):
        Render("clock.toml", "%d.png", frames=30, values={"clock.green": "=1 / (20 - frame)"}).run()
    assert len(list(Path().glob(".nodegraph-*/*.part"))) == 20


def test_a_chosen_device_is_that_renders_alone(monkeypatch):
    monkeypatch.delenv(DEVICE_VARIABLE, raising=False)
    found = devices()
    Render("clock.toml", "a.png", device=min(found)).run()
    assert DEVICE_VARIABLE not in os.environ
    monkeypatch.setenv(DEVICE_VARIABLE, str(min(found)))
    assert devices() == found


def test_two_workers_finish_an_interrupted_render_though_one_is_killed(monkeypatch):
    job = Render("stateful.toml", "out/%03d.png", frames=200)
    interrupt(job, after=20)
    connected, clients, killed = farm.connected, [], []

    @contextmanager
    def watched(*args):
        with connected(*args) as client:
            clients.append(client)
            check_sockets(client)
            yield client

    def kill_one_halfway(event):
        if isinstance(event, Progress) and event.done >= 100 and not killed:
            killed.append(min(clients[0].run(os.getpid).values()))
            psutil.Process(killed[0]).kill()

    monkeypatch.setattr(farm, "connected", watched)
    replace(job, workers=2, resume=True).run(kill_one_halfway)
    assert killed
    assert contents("out") == alone(job)


def check_sockets(client):
    """The scheduler, the workers and their nannies listen on loopback with TLS, and nothing else listens."""
    workers = client.scheduler_info()["workers"]
    addresses = {client.scheduler.address, *workers, *(worker["nanny"] for worker in workers.values())}
    processes = [psutil.Process(pid) for pid in (os.getpid(), *client.run(os.getpid).values())]
    sockets = [socket for process in processes for socket in process.net_connections("inet")]
    assert {
        f"tls://{socket.laddr.ip}:{socket.laddr.port}" for socket in sockets if socket.status == "LISTEN"
    } == addresses
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
    assert len(addresses) == 5


def test_a_cluster_started_apart_needs_none_of_the_clients_files(project, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("cluster")
    Path("source").mkdir()
    for name in "stateful.toml", "seed.png":
        shutil.copy(name, "source")
    with ExitStack() as stack:

        def start(*words):
            common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *words, *common, "--scheduler-file", "scheduler.json"]
            stack.callback(
                stack.enter_context(subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL)).kill
            )

        def start_workers_once_it_is_packed(event):
            if isinstance(event, Notice) and "waiting" in event.text:
                shutil.rmtree("source")
                for _ in range(2):
                    start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", elsewhere)

        start("scheduler", "--port", "0")
        address = wait_until(lambda: scheduler_address(elsewhere / "scheduler.json"))
        job = Render("source/stateful.toml", "state/%d.png", frames=30, scheduler=address)
        job.run(start_workers_once_it_is_packed)
        assert not Path("source").exists()
        assert contents("state") == alone(replace(job, source="stateful.toml"))

        job = Render("clock.toml", "still/{level}-%d.png", sweeps={"level": "0,1"}, scheduler=address)
        job.run()
        assert contents("still") == alone(job, "alone-still")

        job = Render("stateful.toml", "fed/{input}.png", inputs={"": "still/1-*.png"}, start=2, scheduler=address)
        job.run()
        assert contents("fed") == alone(job, "alone-fed")

        records = {"take": 1, "fps": 10}, {"frame": 0}, {"frame": 3, "values": {"level": 1}, "was": {"level": 0}}
        Path("a.take").write_bytes(b"".join(map(msgpack.packb, records)))
        job = Render("clock.toml", "taken/%d.png", take="a.take", scheduler=address)
        job.run()
        assert contents("taken") == alone(job, "alone-taken")

        Render("clock.toml", "a.mp4", frames=100, crf=1, scheduler=address).run()
        with av.open("a.mp4") as video:
            frames = list(video.decode(video=0))
        assert sum(frame.key_frame for frame in frames) >= 4
        assert [frame.time for frame in frames] == pytest.approx([index / 10 for index in range(100)])
        assert [int(frame.to_ndarray(format="rgb24")[8, 8, 0]) for frame in frames] == pytest.approx(range(100), abs=4)

        with pytest.raises(ng.Error, match=r"clock\.toml.*did you mean 'level'"):
            Render("clock.toml", "a.png", values={"levle": "1"}, scheduler=address).run()


def scheduler_address(path):
    with suppress(OSError, ValueError):
        return json.loads(path.read_text())["address"]
