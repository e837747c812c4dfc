"""Drawing a texture for a person to look at."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from ..lang.glsl import Listing, library_text
from .device import Device
from .textures import Size, Texture

SURROUND = (13 / 255, 14 / 255, 17 / 255)
MOST_TAPS = 3


def fitted(picture: Size, target: Size, repeats: int = 1) -> tuple[tuple[float, float], float]:
    """The corner and zoom that show all of a picture, so many times each way, centred on whole pixels."""
    zoom = min(target[0] / picture[0], target[1] / picture[1]) / repeats
    return (round((target[0] - picture[0] * zoom) / 2), round((target[1] - picture[1] * zoom) / 2)), zoom


def present(
    device: Device,
    texture: Texture,
    size: Size,
    corner: Sequence[float],
    zoom: float,
    channel: int = -1,
    tiled: bool = False,
    backdrop: bool = True,
) -> np.ndarray:
    """Opaque RGBA bytes, top row first. An enlarged picture shows its pixels as squares."""
    program, target = device.program(_listing()), device.pool.take(size, "rgba8")
    taps = min(math.ceil(0.5 / zoom - 1e-6), MOST_TAPS) or 1
    uniforms = {
        "size": texture.size,
        "corner": tuple(corner),
        "zoom": zoom,
        "taps": taps,
        "channel": channel,
        "tiled": tiled,
        "surround": SURROUND if backdrop else (0, 0, 0),
        "backdrop": backdrop,
    }
    for name, value in uniforms.items():
        program.gl[name].value = value
    device.bind(texture, 0, "nearest" if zoom >= 1 else "linear", "repeat" if tiled else "hold")
    device.draw(program, [target])
    return target.read()


def on_black(device: Device, texture: Texture | None, size: Size) -> np.ndarray:
    """RGB bytes of a fitted picture, top row first, as an audience sees it."""
    texture = texture or device.black
    return np.ascontiguousarray(present(device, texture, size, *fitted(texture.size, size), backdrop=False)[..., :3])


def pixel(texture: Texture, x: int, y: int) -> tuple[float, ...]:
    """The stored value of each of its channels, with y from the top."""
    channels = texture.gl.components
    data = texture.framebuffer.read((x, texture.size[1] - 1 - y, 1, 1), components=channels, dtype="f4")
    return tuple(np.frombuffer(data, np.float32).tolist())


@cache
def _listing() -> Listing:
    return Listing.of(library_text("parts/present.glsl") or "", None)
