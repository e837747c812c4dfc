"""Devices: only the user opens one, by a flag or a click, and never a file.

Each is kept by a thread of its own, which says when it is lost and opens it again when it is back. What arrives waits
in a queue for the next frame.
"""

import importlib
import queue
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from ..errors import MachineError

RETRY_SECONDS = 1.0


@dataclass(frozen=True)
class Osc:
    address: str
    values: tuple[Any, ...]


def library(module: str, extra: str = "live") -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MachineError(f"{error.name or module} is not installed; pip install 'nodegraph[{extra}]'") from None
    except OSError as error:
        raise MachineError(f"{error}; on Debian and Ubuntu, apt install libportaudio2") from None


class Device:
    kind = ""

    def __init__(self, name: str, notify: Callable[[str], None], backlog: int = 4096) -> None:
        self.name, self.connected = name, False
        self._notify, self._complaint = notify, ""
        self._arrived: queue.Queue[Any] = queue.Queue(backlog)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep, name=self.kind, daemon=True)
        self._thread.start()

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

    def __init__(self, name: str, notify: Callable[[str], None]) -> None:
        self._mido = library("mido")
        library(self._mido.backend.name)
        super().__init__(name, notify)

    def _serve(self) -> None:
        if self.name == "virtual":
            with self._mido.open_input("nodegraph", virtual=True, callback=self._put):
                self._opened("the port 'nodegraph'")
                self._closing.wait()
            return
        ports: dict[str, Any] = {}
        try:
            while not self._closing.is_set():
                found = self._mido.get_input_names()
                wanted = [each for each in found if self.name == "all" or self.name.casefold() in each.casefold()]
                for gone in ports.keys() - set(wanted):
                    ports.pop(gone).close()
                    self._notify(f"MIDI: '{gone}' is unplugged")
                for new in set(wanted) - ports.keys():
                    ports[new] = self._mido.open_input(new, callback=self._put)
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

    def __init__(self, name: str, notify: Callable[[str], None]) -> None:
        self._packet = library("pythonosc.osc_packet").OscPacket
        host, _, port = name.rpartition(":")
        if not port.isdecimal() or int(port) > 65535:
            raise MachineError(f"OSC needs a port, such as 9000, or an address and a port; not '{name}'")
        self._address = (host.strip("[]") or "127.0.0.1", int(port))
        super().__init__(name, notify)

    def _serve(self) -> None:
        with socket.socket(socket.AF_INET6 if ":" in self._address[0] else socket.AF_INET, socket.SOCK_DGRAM) as inlet:
            inlet.bind(self._address)
            inlet.settimeout(0.2)
            host, self.port = inlet.getsockname()[:2]
            self._opened(f"{host}:{self.port}")
            while not self._closing.is_set():
                with suppress(TimeoutError):
                    self._read(inlet.recv(65536))

    def _read(self, datagram: bytes) -> None:
        try:
            messages = [each.message for each in self._packet(datagram).messages]
        except Exception:  # The parser lets out more than its own ParseError.
            self._notify("OSC: a malformed packet was ignored")
            return
        for message in messages:
            self._put(Osc(message.address, tuple(message.params)))


class Camera(Device):
    """A webcam by its number or its device's path. It gives RGBA pictures."""

    kind = "camera"

    def __init__(self, name: str, notify: Callable[[str], None]) -> None:
        self._cv2 = library("cv2", "camera")
        super().__init__(name, notify, backlog=1)

    def _serve(self) -> None:
        capture = self._cv2.VideoCapture(int(self.name) if self.name.isdecimal() else self.name)
        try:
            capture.set(self._cv2.CAP_PROP_FRAME_WIDTH, 1280)
            capture.set(self._cv2.CAP_PROP_FRAME_HEIGHT, 720)
            while not self._closing.is_set():
                seen, picture = capture.read()
                if not seen:
                    raise MachineError(f"'{self.name}' gives no picture")
                if not self.connected:
                    self._opened(f"'{self.name}'")
                self._put(self._cv2.cvtColor(picture, self._cv2.COLOR_BGR2RGBA))
        finally:
            capture.release()
