"""Making an OpenGL context that needs no window."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import moderngl

from ..errors import MachineError

DEVICE_VARIABLE = "GLCONTEXT_DEVICE_INDEX"  # The loader lets it overrule any argument.
_LINUX = {"libgl": "libGL.so.1", "libegl": "libEGL.so.1"}  # The unversioned names come only with -dev packages.
_ADVICE = "sudo apt-get install libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri"


@contextmanager
def on_device(index: int) -> Iterator[None]:
    """Contexts that are made inside this, here or in a child process, are on one of `devices`."""
    former = os.environ.get(DEVICE_VARIABLE)
    os.environ[DEVICE_VARIABLE] = str(index)
    try:
        yield
    finally:
        if former is None:
            del os.environ[DEVICE_VARIABLE]
        else:
            os.environ[DEVICE_VARIABLE] = former


def devices() -> dict[int, str]:
    """The renderers that EGL offers, by number. The software one counts only where it is alone."""
    found: dict[int, str] = {}
    for index in range(16 if sys.platform == "linux" else 0):
        try:
            with on_device(index):
                context = moderngl.create_context(standalone=True, backend="egl", **_LINUX)  # type: ignore[arg-type]
        except Exception:  # There is no such device, or it has no OpenGL.
            continue
        found[index] = context.info["GL_RENDERER"]
        context.release()
    return {index: name for index, name in found.items() if not name.startswith("llvmpipe")} or found


def create_context() -> moderngl.Context:
    """The newest core profile up to 4.5, current on no thread. `GLCONTEXT_DEVICE_INDEX` chooses among EGL's devices."""
    settings = {"backend": "egl", **_LINUX} if sys.platform == "linux" else {}
    for version in (450, 430, 410, 330):
        try:
            context = moderngl.create_context(require=version, standalone=True, **settings)  # type: ignore[arg-type]
        except Exception as error:  # The loader raises nothing more exact.
            cause = error
        else:
            context.__exit__(None, None, None)
            return context
    advice = f"on Debian or Ubuntu run: {_ADVICE}" if settings else "update the graphics driver"
    raise MachineError(f"no OpenGL 3.3 driver was found ({cause}); {advice}")
