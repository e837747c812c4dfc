"""The only package that calls codecs. Each module is loaded when it is first named, as in `media.stills`."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    if name.startswith("_") or not find_spec(f"{__name__}.{name}"):
        raise AttributeError(name)
    return import_module(f"{__name__}.{name}")
