"""Importing the libraries that an installation may lack."""

from importlib import import_module
from typing import Any

from .errors import MachineError


def optional(module: str, extra: str) -> Any:
    """Import what one of our extras installs, or say how to get it."""
    try:
        return import_module(module)
    except (ImportError, OSError) as error:
        raise MachineError(f"{error}; in nodegraph's folder, run: pip install '.[{extra}]'") from None


def sound_library() -> Any:
    try:
        return import_module("sounddevice")
    except OSError as error:
        raise MachineError(f"{error}; on Debian or Ubuntu run: sudo apt-get install libportaudio2") from None
