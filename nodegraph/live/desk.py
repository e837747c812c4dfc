"""The companions that bring a performance in: controllers, sound, a camera; and the one that plays the sound out."""

import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..cook.listening import hearing_of, sound_file
from ..errors import Error
from ..media.heard import NAMES
from .control import FADE_SECONDS, Controller
from .devices import Camera, Device, MidiInput, Osc, OscInput
from .mapping import Move
from .player import Companion, Player
from .probes import NOTHING_NEW, NodeProbe, Probe, is_news
from .sound import Microphone, Playhead, Speaker
from .tempo import Metronome

_KEYS = {"key b": "/blackout", "key f": "/freeze", "key t": "/tap"}
_REPEAT_SECONDS = 5  # A notice that keeps coming is told this often.


class Desk(Companion):
    """Where controls from every source meet. Other companions hand theirs to it, so it is made when first needed."""

    rank = 1

    def __init__(self, player: Player, fade: float = FADE_SECONDS, resting: dict[str, Any] | None = None) -> None:
        self._resting = resting
        self.player, self.fade, self.metronome = player, fade, Metronome()
        self.is_black = self.is_frozen = False
        self.heard: dict[str, Any] = {}  # From a live input.
        self.last_move: tuple[int, Move | None] = (0, None)
        self._controller: Controller | None = None
        self._events: deque[Move | Osc | str] = deque()
        self._notices: deque[str] = deque(maxlen=100)
        self._told: dict[str, float] = {}
        self._fed: set[str] = set()
        self._beat = -1.0

    @staticmethod
    def of(player: Player) -> "Desk":
        if "desk" not in player.companions:
            player.attach("desk", Desk)
        desk = player.companions["desk"]
        assert isinstance(desk, Desk)
        return desk

    @property
    def controller(self) -> Controller:
        if not self._controller or self._controller.graph is not self.player.graph:
            self._controller = Controller(self.player, self.notify, self.fade, self._resting)
        return self._controller

    @property
    def patience(self) -> float:  # type: ignore[override]
        return 0.03 if self._controller and self._controller.is_fading else Companion.patience

    def notify(self, text: str) -> None:
        """From any thread."""
        self._notices.append(text)

    def send(self, event: Move | Osc | str) -> None:
        """A control, or a preset's name. It takes effect on the next frame."""
        self._events.append(event)

    def tap(self) -> None:
        self.metronome.tap(time.monotonic())

    def tend(self, player: Player) -> None:
        if not player.clock.playing:
            self._work()
        now = time.monotonic()
        while self._notices:
            text = self._notices.popleft()
            self._told = {old: at for old, at in self._told.items() if at > now - _REPEAT_SECONDS}
            if text.endswith("is connected"):  # If it is lost again, that is news.
                self._told.clear()
            if text not in self._told and len(self._told) < 20:
                self._told[text] = now
                player.news.append(text)
                player.look_again()

    def before(self, player: Player, frame: int) -> None:
        self._work()
        feeds = self.heard | self._given_beat()
        for name in self._fed | feeds.keys():
            player.feed(name, feeds.get(name))
        self._fed = set(feeds)

    def _given_beat(self) -> dict[str, float]:
        names = self.metronome.names(time.monotonic())
        if names and not self.heard and not self.player.graph.root.setting("audio"):  # With no sound, it is the beat.
            before, self._beat = self._beat, names["bar_index"] * 4 + names["beat_in_bar"]
            since = names["beat_phase"] * 60 / names["tempo"]
            names |= {"beat": float(self._beat != before), "beat_index": self._beat, "time_since_beat": since}
        return names

    def _work(self) -> None:
        controller = self.controller
        controller.advance(time.monotonic())
        while self._events:
            match event := self._events.popleft():
                case Osc("/tap" | "/blackout" | "/freeze" as word, values) if word[1:] not in controller.graph.exposed:
                    self._command(word, values)
                case Move(source, 1) if source in _KEYS and not any(
                    each.hears(event) for each in controller.mappings.values()
                ):
                    self._command(_KEYS[source])
                case Move(channel=channel) if channel and (event.pressed or not event.source.startswith("note")):
                    self.last_move = (self.last_move[0] + 1, event)
                    self.player.look_again()
                    controller.receive(event)
                case _:
                    controller.receive(event)

    def _command(self, word: str, values: tuple[Any, ...] = ()) -> None:
        if word == "/blackout":
            self.is_black = all(values) if values else not self.is_black
        elif word == "/freeze":
            self.is_frozen = all(values) if values else not self.is_frozen
        elif all(values):
            self.tap()
        self.player.touch()


class _Input(Companion):
    """A device, by the name that the user gave."""

    patience = 0.03
    kind: type[Device]

    def __init__(self, player: Player, name: str) -> None:
        self.player, self.desk = player, Desk.of(player)
        self.device: Any = self.kind(name, self.desk.notify)

    def close(self) -> None:
        self.device.close()


class OscIn(_Input):
    kind = OscInput

    def tend(self, player: Player) -> None:
        for message in self.device.take():
            self.desk.send(message)


class MidiIn(_Input):
    kind = MidiInput

    def tend(self, player: Player) -> None:
        for arrived, message in self.device.take():
            if message.type in ("clock", "start"):
                self.desk.metronome.clock(message.type, arrived)
            elif move := Move.of(message):
                self.desk.send(move)


class SoundIn(_Input):
    kind = Microphone

    def before(self, player: Player, frame: int) -> None:
        heard = self.device.heard(hearing_of(player.graph))
        self.desk.heard = heard.feeds(waveform="waveform" in player.engine.session.given.feeds)

    def close(self) -> None:
        super().close()
        self.desk.heard = {}


@dataclass(eq=False)
class _Snapshot:
    pixels: np.ndarray


class CameraIn(_Input):
    kind = Camera

    def before(self, player: Player, frame: int) -> None:
        for pixels in self.device.take():
            player.feed("camera", _Snapshot(pixels))

    def close(self) -> None:
        super().close()
        self.player.feed("camera", None)


class SoundOut(Companion):
    """Plays the graph's sound while it runs at its own speed. With no sound, it opens no card."""

    def __init__(self, player: Player) -> None:
        self.player, self.desk = player, Desk.of(player)
        self._speaker: Speaker | None = None
        self._stamp: object = None

    def tend(self, player: Player) -> None:
        asset = sound_file(player.graph)
        if (stamp := asset and asset.stamp) != self._stamp:
            self._stamp = stamp
            if asset is None:
                return self.close()
            self._speaker = self._speaker or Speaker(self._now, self.desk.notify)
            self._speaker.playhead = Playhead(asset.open, asset.name)

    def _now(self) -> float | None:
        clock = self.player.clock
        return clock.seconds if clock.playing and clock.rate == 1 else None

    def close(self) -> None:
        if self._speaker:
            self._speaker.close()
        self._speaker = None


@dataclass(frozen=True)
class Levels(Probe):
    """What the graph hears now, for a meter."""

    def read(self, player: Player, memory: dict[Any, Any]) -> Any:
        session = player.engine.session
        if not is_news(memory, player.moment):
            return NOTHING_NEW
        dt = 1 / session.fps
        heard = session.listening.values(frozenset([*NAMES, "spectrum"]), player.frame * dt, dt, 0)
        return heard if is_news(memory.setdefault("heard", {}), heard) else NOTHING_NEW


@dataclass(frozen=True)
class NextMove(Probe):
    """The first MIDI control to move from now on, for learning."""

    def read(self, player: Player, memory: dict[Any, Any]) -> Any:
        count, move = Desk.of(player).last_move
        return move if memory.setdefault("count", count) != count else NOTHING_NEW


@dataclass(frozen=True)
class ChannelNames(NodeProbe):
    def read(self, player: Player, memory: dict[Any, Any]) -> Any:
        if not is_news(memory, self):
            return NOTHING_NEW
        with suppress(Error):
            return list(player.engine.render(player.frame, node=player.path(self.node)))
        return []


def tap(player: Player) -> None:
    Desk.of(player).tap()


def follow_sound(player: Player) -> None:
    """Forget a tapped tempo."""
    Desk.of(player).metronome.clear()


def send(player: Player, event: Move | Osc | str) -> None:
    Desk.of(player).send(event)
