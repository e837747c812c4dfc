"""Devices: only the user opens one, by a flag or a click, and never a file.

Each is kept by a thread of its own, which says when it is lost and opens it again when it is back. What arrives waits
in a queue for the next frame.
"""

import queue
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pythonosc.osc_message import OscMessage
from pythonosc.osc_packet import OscPacket

from ..errors import MachineError
from ..extras import optional

RETRY_SECONDS = 1.0


@dataclass(frozen=True)
class Osc:
    address: str
    values: tuple[Any, ...]


class Device:
    kind = ""

    def __init__(self, name: str, notify: Callable[[str], None], backlog: int = 4096) -> None:
        self.check(name)
        self.name, self.connected = name, False
        self._notify, self._complaint = notify, ""
        self._arrived: queue.Queue[Any] = queue.Queue(backlog)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep, name=self.kind, daemon=True)
        self._thread.start()

    @staticmethod
    def check(name: str) -> None:
        """Raise what waiting will not cure, such as a missing library."""

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2)

    def take(self) -> Iterator[Any]:
        """What has arrived since the last call."""
        with suppress(queue.Empty):
            for _ in range(self._arrived.qsize()):
                yield self._arrived.get_nowait()

    def _serve(self) -> None:
        """Open the device and pass on what it sends, until it is closed or raises."""
        raise NotImplementedError

    def _put(self, item: Any) -> None:
        """While nobody takes them, the oldest items give way."""
        if self._arrived.full():
            with suppress(queue.Empty):
                self._arrived.get_nowait()
        self._arrived.put(item)

    def _opened(self, what: str) -> None:
        self.connected, self._complaint = True, ""
        self._notify(f"{self.kind}: {what} is connected")

    def _keep(self) -> None:
        while not self._closing.is_set():
            try:
                self._serve()
            except Exception as error:  # Each library has its own, and none may stop the show.
                self.connected = False
                if str(error) != self._complaint:
                    self._complaint = str(error)
                    self._notify(f"{self.kind}: {error}; waiting for it")
                self._closing.wait(RETRY_SECONDS)


class MidiInput(Device):
    """Every port whose name holds `name`, or `all`. `virtual` makes a port for other programs to send to."""

    kind = "MIDI"

    @staticmethod
    def check(name: str) -> None:
        import mido

        optional(mido.backend.name, "midi")

    def _hear(self, message: Any) -> None:
        self._put((time.monotonic(), message))

    def _serve(self) -> None:
        import mido

        if self.name == "virtual":
            with mido.open_input("nodegraph", virtual=True, callback=self._hear):
                self._opened("the port 'nodegraph'")
                self._closing.wait()
            return
        ports: dict[str, Any] = {}
        try:
            while not self._closing.is_set():
                found = mido.get_input_names()
                wanted = [each for each in found if self.name == "all" or self.name.casefold() in each.casefold()]
                for gone in ports.keys() - set(wanted):
                    ports.pop(gone).close()
                    self._notify(f"MIDI: '{gone}' is unplugged")
                for new in set(wanted) - ports.keys():
                    ports[new] = mido.open_input(new, callback=self._hear)
                    self._opened(f"'{new}'")
                if not ports:
                    raise MachineError(f"no port matches '{self.name}' (found: {', '.join(found) or 'none'})")
                self._closing.wait(RETRY_SECONDS)
        finally:
            for port in ports.values():
                port.close()


class OscInput(Device):
    """UDP on `port`, from this machine alone, or on `address:port`."""

    kind = "OSC"

    @staticmethod
    def check(name: str) -> None:
        _, _, port = name.rpartition(":")
        if not port.isdecimal() or int(port) > 65535:
            raise MachineError(f"OSC needs a port, such as 9000, or an address and a port; not '{name}'")

    def _serve(self) -> None:
        host, _, port = self.name.rpartition(":")
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM) as inlet:
            inlet.bind((host.strip("[]") or "127.0.0.1", int(port)))
            inlet.settimeout(0.2)
            self._opened("{}:{}".format(*inlet.getsockname()))
            while not self._closing.is_set():
                with suppress(TimeoutError):
                    self._read(inlet.recv(65536))

    def _read(self, datagram: bytes) -> None:
        try:
            messages = [each.message for each in OscPacket(datagram).messages]
            # The parser fills a number that was cut short with zeros. It would then read what follows as part of it.
            if any(repr(OscMessage(each.dgram + b"AAAA").params) != repr(each.params) for each in messages):
                raise ValueError
        except Exception:  # The parser lets out more than its own ParseError.
            self._notify("OSC: a malformed packet was ignored")
            return
        for message in messages:
            self._put(Osc(message.address, tuple(message.params)))


class Camera(Device):
    """A webcam by its number or its device's path. It gives RGBA pictures."""

    kind = "camera"

    def __init__(self, name: str, notify: Callable[[str], None]) -> None:
        super().__init__(name, notify, backlog=1)

    @staticmethod
    def check(name: str) -> None:
        optional("cv2", "camera")

    def _serve(self) -> None:
        import cv2

        capture = cv2.VideoCapture(int(self.name) if self.name.isdecimal() else self.name)
        try:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
            while not self._closing.is_set():
                seen, picture = capture.read()
                if not seen:
                    raise MachineError(f"'{self.name}' gives no picture")
                if not self.connected:
                    self._opened(f"'{self.name}'")
                self._put(cv2.cvtColor(picture, cv2.COLOR_BGR2RGBA))
        finally:
            capture.release()
