"""Caching costly array work by what it is given, so that an undo, a reload or a second node does none of it again."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

MOST_BYTES = 128 << 20
_results: OrderedDict[tuple[object, str], np.ndarray] = OrderedDict()  # The most recently used is last.
_lock = threading.Lock()


def content_key(function: Callable[..., Any], *args: Any) -> str:
    """A hash of a function's name and code, and of its arrays and plain values. It is the same in every run."""
    digest = hashlib.sha256(f"{function.__module__}.{function.__qualname__}".encode() + function.__code__.co_code)
    for arg in args:
        if isinstance(arg, np.ndarray):
            digest.update(repr((arg.dtype.str, arg.shape)).encode())
            digest.update((np.packbits(arg) if arg.dtype == bool else np.ascontiguousarray(arg)).data)
        else:
            digest.update(repr((arg,)).encode())
    return digest.hexdigest()


def by_content(function: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    """Remember a pure function's results, which become read-only. It takes arrays and plain values, by position."""

    @wraps(function)
    def cached(*args: Any) -> np.ndarray:
        key = function, content_key(function, *args)  # A function that is defined again may differ only in a constant.
        if (result := _results.get(key)) is None:
            result = function(*args)
            result.flags.writeable = False
        with _lock:
            _results[key] = result
            _results.move_to_end(key)
            while len(_results) > 256 or sum(kept.nbytes for kept in _results.values()) > MOST_BYTES:
                _results.popitem(last=False)
        return result

    return cached
