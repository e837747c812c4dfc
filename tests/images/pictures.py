"""Run one operator on arrays, and the NumPy that its answers are held against. Arrays have the top row first."""

import cooking
import numpy as np
from scipy import ndimage

import nodegraph as ng

WIDTH, HEIGHT = 48, 32
ASPECT = WIDTH / HEIGHT
LUMA = np.array([0.2126, 0.7152, 0.0722])
NODE_KEYS = ("size", "file", "code", "extend", "filter")


def patch(op, inputs=0, *, frame_size=(WIDTH, HEIGHT), fps=60, **settings):
    """A graph of `in` nodes a, b, c..., the operator as `it`, and `out`."""
    names = list("abcdefgh"[:inputs])
    keys = {key: settings.pop(key) for key in NODE_KEYS if key in settings}
    nodes = {name: {"op": "in"} for name in names}
    nodes["it"] = {"op": op, "inputs": names, "format": "rgba32f", "params": settings, **keys}
    nodes["out"] = {"op": "out", "inputs": ["it"]}
    return ng.Graph({"nodegraph": 1, "size": list(frame_size), "fps": fps, "nodes": nodes})


def run(op, *images, frame=0, **settings):
    with cooking.engine(patch(op, len(images), **settings)) as engine:
        for name, image in zip("abcdefgh", images, strict=False):
            engine.set_input(name, image.astype("f4"))
        return engine.render(frame)


def close(got, wanted, tolerance=2e-4):
    np.testing.assert_allclose(got, np.broadcast_to(wanted, got.shape), atol=tolerance, rtol=0)


def rgba(rgb, alpha=1.0):
    """Premultiplied pixels from straight colour."""
    alpha = np.broadcast_to(alpha, rgb.shape[:2])[..., None]
    return np.dstack([rgb * alpha, alpha])


def grey(values):
    return rgba(np.dstack([values] * 3))


def speckle(seed):
    """Random straight colour and alpha."""
    values = np.random.default_rng(seed).uniform(0.02, 0.98, (HEIGHT, WIDTH, 4))
    return values[..., :3], values[..., 3]


def grid(width=WIDTH, height=HEIGHT):
    return np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height)[::-1] + 0.5) / height)


U, V = grid()


def plane(center=(0.5, 0.5), width=WIDTH, height=HEIGHT):
    """Each pixel's place as a complex number, in heights from a centre."""
    u, v = grid(width, height)
    return (u - center[0]) * width / height + 1j * (v - center[1])


def to_uv(z, center=(0.5, 0.5)):
    return z.real / ASPECT + center[0], z.imag + center[1]


def turn(degrees):
    return np.exp(1j * np.radians(degrees))


def sample(image, u, v, extend="hold"):
    mode = {"hold": "nearest", "zero": "grid-constant", "mirror": "reflect", "repeat": "grid-wrap"}[extend]
    places = [(1 - v) * image.shape[0] - 0.5, u * image.shape[1] - 0.5]
    return np.dstack([ndimage.map_coordinates(image[..., c], places, order=1, mode=mode) for c in range(4)])
