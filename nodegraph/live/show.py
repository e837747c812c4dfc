"""`nodegraph play`. This process only watches over the engine's: it reloads files, tells the news, and restarts it."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import media
from ..cook.listening import sound_file
from ..cook.lowering import Given
from ..cook.plan import Plan
from ..errors import Error, GraphError, MachineError
from ..exchange import load
from ..graph import schema
from ..graph.graph import Graph
from ..jobs.inputs import feed_from_file, lend
from ..jobs.shots import settings_among
from .control import FADE_SECONDS
from .desk import CameraIn, Desk, MidiIn, OscIn, SoundIn, SoundOut
from .mapping import Mapping as Control
from .output import Closed, Placement, Screen, VirtualCamera
from .player import Player
from .recorder import Recorder, begin_take
from .remote import RemotePlayer
from .watcher import Watcher

POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Show:
    """The options of `nodegraph play`."""

    source: str
    placement: Placement = field(default_factory=Placement)
    size: tuple[int, int] | None = None
    fps: float | None = None
    values: Mapping[str, str] = field(default_factory=dict)
    inputs: Mapping[str, str] = field(default_factory=dict)
    preset: str | None = None
    fade: float = FADE_SECONDS
    audio: str | None = None
    mute: bool = False
    midi: str | None = None
    osc: str | None = None
    audio_in: str | None = None
    camera: str | None = None
    virtual_camera: bool = False
    record: Path | None = None
    seconds: float | None = None
    stats: bool = False


def play(show: Show, say: Callable[[str], None]) -> None:
    """Returns when the window is closed, or its time is up."""
    graph = load(show.source)
    reloader = _Reloader(show.source, graph, say)
    devices = {"midi": (MidiIn, show.midi), "osc": (OscIn, show.osc)}
    devices |= {"sound in": (SoundIn, show.audio_in), "camera": (CameraIn, show.camera)}
    try:
        _set_up(show, graph)
    except Error as error:
        raise error.at(file=graph.origin) from None
    for companion, name in devices.values():
        if name:
            companion.kind.check(name)
    if show.record:
        begin_take(show.record, graph, [*graph.root.set_by_preset(show.preset), *_parameters(show, graph)])
    with closing(RemotePlayer(graph)) as remote, closing(reloader.watcher):
        remote.attach("desk", Desk, show.fade, reloader.resting)
        remote.attach("screen", Screen, show.placement)
        for role, (companion, name) in devices.items():
            remote.attach(role, companion if name else None, name)
        remote.attach("sound out", None if show.mute else SoundOut)
        remote.attach("virtual camera", VirtualCamera if show.virtual_camera else None)
        remote.attach("recorder", Recorder if show.record else None, show.record and show.record.absolute())
        remote.watch("closed", Closed())
        fault, timing = _watch_over(remote, reloader, show, say)
    if fault:
        if show.record:
            show.record.unlink()
        raise MachineError(fault)
    if show.stats:
        say(timing)


def _set_up(show: Show, graph: Graph) -> None:
    """The flags become edits, as a controller's moves do, so that a restarted engine has them too."""
    if not any(node.op == "out" for node in graph.nodes.values()):
        raise GraphError("the graph has no 'out' node")
    for name, table in graph.data.get("controls", {}).items():
        Control.read(name, table)
    graph.configure(size=show.size or graph.size, fps=show.fps or graph.fps, **settings_among(show.values, graph))
    if show.preset is not None:
        owner, values = graph.root.preset(show.preset)
        for name, value in values.items():
            graph.set(owner, name, value)
    for serial, (name, text) in enumerate(_parameters(show, graph).items()):
        path, _, word = name.rpartition(".")
        param = graph[path].interface.param(word)
        graph.set(
            path, word, lend(graph, text, f"set-{serial}") if param.type == "file" and text else param.parse(text)
        )
    for serial, (name, path) in enumerate(show.inputs.items()):
        feed_from_file(graph, name, path, str(serial))
    if show.audio:
        graph.configure(audio=lend(graph, show.audio, "audio"))
    if sound := sound_file(graph):
        media.audio.check_sound(sound.open, sound.name)


def _parameters(show: Show, graph: Graph) -> dict[str, str]:
    settings = settings_among(show.values, graph)
    return {name: text for name, text in show.values.items() if name not in settings}


def _watch_over(remote: RemotePlayer, reloader: "_Reloader", show: Show, say: Callable[[str], None]) -> tuple[str, str]:
    told: set[str] = set()
    is_ending = False
    while "closed" not in remote.results:
        if not remote.poll():
            time.sleep(POLL_SECONDS)
        remote.graph.clear_history()
        reloader.update(remote)
        health = remote.health
        faults = {f"node '{path}': {text}" for found in (health.errors, health.notices) for path, text in found.items()}
        for text in [*remote.news, *sorted(faults - told)]:
            say(f"notice: {text}")
        told, remote.news = faults, []
        if remote.has_given_up:
            raise MachineError("the engine cannot be kept running")
        if show.seconds is not None and remote.status.frame >= show.seconds * remote.graph.fps and not is_ending:
            is_ending = True
            remote.call(_close)
    return remote.results["closed"]


def _close(player: Player) -> None:
    player.companions["screen"].close()


class _Reloader:
    """Only what was changed in the file is changed in the show, so state, time and knobs stay as they are."""

    def __init__(self, source: str, graph: Graph, say: Callable[[str], None]) -> None:
        self.watcher, self._source, self._say = Watcher(), source, say
        self._written = graph.to_dict()
        self.resting = {name: param.default for name, param in graph.exposed.items()}
        self._files: set[Path] = set()
        self._health: object = None
        self._refusal = ""

    def update(self, remote: RemotePlayer) -> None:
        if self._health is not remote.health:
            self._health = remote.health
            self._files |= {path.resolve() for path in (remote.graph.path, *remote.health.files) if path}
            self.watcher.watch(path.parent for path in self._files)
        changed = self.watcher.changed()
        # A file that is missing has never been read, so while anything is wrong any file may be the cure.
        is_wrong = self._refusal or remote.health.errors
        if changed & self._files or (is_wrong and any(path.suffix not in ("", ".take", ".log") for path in changed)):
            try:
                self._reload(remote)
            except Error as error:
                if self._refusal != str(error):
                    self._say(f"notice: not reloaded: {error}")
                self._refusal = str(error)
            else:
                if changed & self._files or self._refusal:
                    self._say("notice: reloaded")
                self._refusal = ""

    def _reload(self, remote: RemotePlayer) -> None:
        graph, new = remote.graph, load(self._source)
        plan = Plan(new, Given(is_live=True))
        for path, error in plan.errors().items():
            if path not in remote.health.errors:
                raise error
        if not plan.outs:
            raise GraphError("the graph has no 'out' node", file=new.origin)
        written = new.to_dict()
        for keys, value, index in _differences(self._written, written, ()):
            graph.change(keys, value, index)
        self._written = written
        graph.files.embedded.update(new.files.embedded)
        graph.reload_files()
        if new.files.embedded:
            remote.call(Player.relocate, graph.files, graph.path)


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], keys: tuple[str, ...]) -> Iterator[tuple[Any, ...]]:
    places = {key: index for index, key in enumerate(new)}
    for key in {**old, **new}:
        is_table = key in (*schema.TABLES, "params") and len(keys) % 2 == 0 and set(keys[::2]) <= {"nodes"}
        before, after = (side.get(key, {} if is_table else None) for side in (old, new))
        if (
            isinstance(before, dict)
            and isinstance(after, dict)
            and "params" not in keys[::2]
            and before.get("op") == after.get("op")
        ):
            yield from _differences(before, after, (*keys, key))
        elif before != after:
            yield (*keys, key), after, places.get(key)
