"""A mido backend whose ports are Unix sockets in the folder $MIDI_PORTS. A port is plugged in by making NAME.port."""

import os
import socket
import threading
from contextlib import suppress
from pathlib import Path

import mido

FOLDER = Path(os.environ.get("MIDI_PORTS", ""))


def get_devices(**_):
    return [{"name": path.stem, "is_input": True, "is_output": False} for path in FOLDER.glob("*.port")]


class Input(mido.ports.BaseInput):
    def _open(self, callback, **_):
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.bind(str(FOLDER / self.name))
        threading.Thread(target=self._listen, args=(callback,), daemon=True).start()

    def _listen(self, callback):
        with suppress(OSError):
            while data := self._socket.recv(1024):
                for message in mido.parse_all(data):
                    callback(message)

    def _close(self):
        self._socket.close()
        (FOLDER / self.name).unlink()
