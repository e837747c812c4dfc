"""Sound cards: listening to one through the same analysis as a file gets, and playing a file in step with the clock."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, ClassVar

import numpy as np

from .. import media
from ..errors import MachineError
from ..extras import sound_library
from ..media.analysis import DELAY, RATE, ROW, Analyzer, Hearing
from ..media.heard import WAVEFORM, Heard
from ..media.rhythm import ROWS_PER_SECOND
from .devices import RETRY_SECONDS, Device

_MOST_DELAY = 5 * ROWS_PER_SECOND


class _Card(Device):
    _lock = threading.Lock()
    _streams: ClassVar[set[Any]] = set()

    def __init__(self, name: str, notify: Callable[[str], None]) -> None:
        self._sounddevice = sound_library()
        super().__init__(name, notify, backlog=200)

    @staticmethod
    def check(name: str) -> None:
        sound_library()

    @contextmanager
    def _stream(self, direction: str, open_stream: Callable[[dict[str, Any]], Any]) -> Iterator[Any]:
        with self._lock:
            # PortAudio lists the cards only as it starts, and starting it again would pull down any open stream.
            if self._complaint and not self._streams:
                self._sounddevice._terminate()
                self._sounddevice._initialize()
            which = None if self.name == "default" else int(self.name) if self.name.isdecimal() else self.name
            if which is None and self._sounddevice.default.device[direction] < 0:
                raise MachineError("none was found")
            card = self._sounddevice.query_devices(which, direction)
            self._streams.add(stream := open_stream(card))
        try:
            with stream:
                self._opened(f"'{card['name']}'")
                yield stream
        finally:
            self._streams.discard(stream)


class Microphone(_Card):
    """A sound input by part of its name, by its number, or `default`."""

    kind = "sound input"

    def __init__(self, name: str, notify: Callable[[str], None]) -> None:
        self._analyzer = Analyzer(Hearing())
        self._rows, self._count = np.zeros(_MOST_DELAY, ROW), 0
        self._shown = -1  # the last row that a frame has had
        self._samples = np.zeros(WAVEFORM, np.float32)
        super().__init__(name, notify)

    def heard(self, hearing: Hearing) -> Heard:
        """What has come since the last call. While the input is away, that is silence."""
        self._analyzer.hearing = hearing
        samples = np.concatenate([np.zeros(0 if self.connected else RATE // 60, np.float32), *self.take()])
        rows = self._analyzer.feed(samples)
        self._rows, self._count = np.concatenate([self._rows, rows])[-_MOST_DELAY:], self._count + len(rows)
        self._samples = np.concatenate([self._samples, samples])[-WAVEFORM:]
        # The picture can wait for the sound. It cannot come before it, though the steady beat can run ahead.
        wait = min(max(round(hearing.offset * ROWS_PER_SECOND), 0), _MOST_DELAY // 2)
        last, stop = self._count - 1 - wait, _MOST_DELAY - wait
        fresh, self._shown = min(max(last - self._shown, 0), stop - 1), last
        lead = (DELAY - min(hearing.offset, 0)) * ROWS_PER_SECOND
        return Heard.of(self._rows[stop - 1 - fresh : stop], last, lead, self._samples.view)

    def _serve(self) -> None:
        alive = threading.Event()

        def open_stream(card: dict[str, Any]) -> Any:
            convert = media.audio.resampler(rate := round(card["default_samplerate"]))

            def hear(samples: np.ndarray, *_: object) -> None:
                self._put(convert(samples.mean(axis=1)))
                alive.set()

            channels = min(card["max_input_channels"], 2)
            return self._sounddevice.InputStream(
                rate, rate // 100, card["index"], channels, "float32", "low", callback=hear
            )

        with self._stream("input", open_stream):
            while not self._closing.wait(RETRY_SECONDS):
                if not alive.is_set():
                    raise MachineError(f"'{self.name}' has stopped")
                alive.clear()


class Playhead:
    """Gives a file's samples for times that mostly follow on. It absorbs the drift between a card and the clock."""

    def __init__(self, open_file: Callable[[], IO[bytes]], name: str) -> None:
        self._open, self._name = open_file, name
        self._rewind(0)

    def read(self, time: float, count: int) -> np.ndarray:
        behind = round(time * RATE) - self._position
        if behind < -RATE // 10:
            self._rewind(time)
        elif behind > RATE // 10:
            for done in range(0, behind, RATE):
                self._take(min(RATE, behind - done))
        elif abs(behind) > RATE // 100:  # One sample more or fewer in a block cannot be heard.
            samples = self._take(count + (1 if behind > 0 else -1))
            return samples[np.linspace(0, len(samples) - 1, count).round().astype(int)]
        return self._take(count)

    def _rewind(self, time: float) -> None:
        def blocks() -> Iterator[np.ndarray]:
            with self._open() as file:
                yield from (block.T for block in media.audio.read_sound(file, self._name, time, channels=2))

        self._blocks, self._pending, self._position = blocks(), np.zeros((0, 2), np.float32), round(time * RATE)

    def _take(self, count: int) -> np.ndarray:
        while len(self._pending) < count:
            self._pending = np.concatenate([self._pending, next(self._blocks, np.zeros((count, 2), np.float32))])
        samples, self._pending = np.split(self._pending, [count])
        self._position += count
        return np.ascontiguousarray(samples)


class Speaker(_Card):
    """Plays `playhead` at the times that `now` gives, in seconds; None is a pause."""

    kind = "sound output"

    def __init__(self, now: Callable[[], float | None], notify: Callable[[str], None], name: str = "default") -> None:
        self.playhead: Playhead | None = None
        self._now = now
        super().__init__(name, notify)

    def _serve(self) -> None:
        def open_stream(card: dict[str, Any]) -> Any:
            # A deep buffer rides out a slow frame, during which this thread may not run.
            return self._sounddevice.OutputStream(RATE, device=card["index"], channels=2, dtype="float32", latency=0.2)

        count = RATE // 50
        with self._stream("output", open_stream) as stream:
            while not self._closing.is_set():
                playhead, now = self.playhead, self._now()
                if playhead and now is not None:
                    stream.write(playhead.read(now + max(stream.latency - stream.write_available / RATE, 0), count))
                else:
                    stream.write(np.zeros((count, 2), np.float32))
