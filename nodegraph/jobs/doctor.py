"""What this machine has, and how to get what it lacks. Anything new to look for is a row of `PROBES`."""

import os
import platform
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from typing import NamedTuple

from ..errors import Error, MachineError
from ..extras import optional, sound_library
from ..media.codecs import CODECS


class Facility(NamedTuple):
    subject: str
    is_there: bool
    detail: str
    is_needed: bool = False  # Nothing renders without it.


def examine() -> Iterator[Facility]:
    for subject, probe in PROBES.items():
        try:
            yield Facility(subject, True, probe())
        except Error as error:
            yield Facility(subject, False, error.cause, is_needed=probe is _opengl)


def _opengl() -> str:
    from ..gpu.device import Device

    device = Device()
    compute = "" if device.version >= 430 else "; points and compute shaders need 4.3"
    return f"{device.info['GL_RENDERER']}, {device.info['GL_VERSION']}{compute}"


def _gpus() -> str:
    from ..gpu.context import devices

    return "; ".join(f"--device {index}: {name}" for index, name in devices().items()) or "the system's choice"


def _display() -> str:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise MachineError("DISPLAY is not set; only edit and play need one")
    return os.environ.get("DISPLAY", "the desktop")


def _encoder(codec: str) -> str:
    from ..media.video import check_encoder

    check_encoder(codec)
    return f"{' '.join(CODECS[codec].extensions)}, through PyAV {version('av')}"


def _farm() -> str:
    optional("distributed", "farm")
    return f"Dask {version('distributed')}"


def _midi() -> str:
    optional("rtmidi", "midi")
    import mido

    try:
        return ", ".join(mido.get_input_names()) or "no inputs are plugged in"
    except (OSError, SystemError) as error:
        raise MachineError(f"the system has no MIDI service ({error})") from None


def _sound() -> str:
    cards = sound_library().query_devices()
    if not cards:
        raise MachineError("no sound card was found; files are still analysed")
    return (
        "; ".join(f"--audio-in {card['index']}: {card['name']}" for card in cards if card["max_input_channels"])
        or "output only"
    )


PROBES: dict[str, Callable[[], str]] = {
    "nodegraph": lambda: f"{version('nodegraph')}, Python {platform.python_version()}, {platform.platform()}",
    "OpenGL": _opengl,
    "GL devices": _gpus,
    "display": _display,
    **{f"{codec} video": partial(_encoder, codec) for codec in CODECS},
    "farms": _farm,
    "MIDI": _midi,
    "sound": _sound,
    "camera": lambda: f"OpenCV {optional('cv2', 'camera').__version__}",
    "virtual camera": lambda: f"pyvirtualcam {optional('pyvirtualcam', 'virtual-camera').__version__}",
}
