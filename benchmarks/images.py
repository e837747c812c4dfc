"""The image library: blur against OpenCV, and every image operator's cost against a plain copy."""

import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
from harness import PEERS, Seconds, compare, report
from scipy import ndimage

import nodegraph as ng
from nodegraph.gpu.device import Device
from nodegraph.graph.operators import registry

SIZES = ((512, 512), (1920, 1080))
SIGMA = 11
DEVICE = Device()
SKIPPED = ("flow", "pop", "chop", "scene")
NEED_A_DEVICE_OR_FILE = ("camera", "image", "movie")


def picture(size):
    """Hard-edged colour at every scale, as 8-bit RGBA."""
    graph = ng.Graph(size=size)
    graph.add("out", graph.add("noise", type="mosaic", channels="rgb", octaves=6, gain=0.8, amplitude=1))
    with ng.Engine(graph, device=DEVICE) as engine:
        return engine.render(dtype="uint8")


def cooking(op, pixels, frames=1, **settings):
    """A contender that cooks one operator afresh and reads the result back as 8 bits.

    Its inputs switch between two pictures that are already on the GPU. A source has a number nudged instead.
    """
    graph = ng.Graph(size=pixels.shape[1::-1])
    moving = graph.add("switch", graph.add("in", name="even"), graph.add("in", name="odd"), index="=frame % 2")
    ports = [port for port in registry()[op].interface.inputs if port.accepts("top")]
    node = graph.add(op, *[moving] * len(ports), name="it", **settings)
    if not ports or registry()[op].category == "source":
        numbers = [param for param in node.interface.params if param.type in ("float", "color")]
        for param in numbers[:1]:
            start = str(param.default).lstrip("=") if param.type == "float" else 0.5
            graph.set(node, param.name, f"={start} + frame * 1e-5")
    graph.add("out", node)
    engine, clock = ng.Engine(graph, device=DEVICE), itertools.count()
    engine.set_input("even", pixels)
    engine.set_input("odd", pixels[::-1])
    return engine, lambda: [engine.render(next(clock), dtype="uint8").shape for _ in range(frames)]


def blur_against_opencv(size, frames):
    pixels = picture(size)
    contenders = {
        f"nodegraph, sigma {sigma}": cooking("blur", pixels, frames, radius=3 * sigma, unit="pixels")[1]
        for sigma in (SIGMA, 2, 5, 40, 160)
    }
    graph = ng.Graph()
    graph.add("out", graph.add("blur", graph.add("in"), radius=3 * SIGMA, unit="pixels"))
    engine = ng.Engine(graph, device=DEVICE)

    def from_numpy(dtype="uint8", times=frames):
        for _ in range(times):
            engine.set_input(None, pixels)
            result = engine.render(dtype=dtype)
        return result

    def opencv():
        words = [PEERS, Path(__file__).parent / "peers" / "opencv_blur.py", *size, SIGMA, frames]
        return Seconds(*map(float, subprocess.check_output(list(map(str, words))).split()))

    exact = ndimage.gaussian_filter(pixels[..., :3] / 255, (SIGMA, SIGMA, 0), mode="nearest", truncate=6)
    decibels = -10 * np.log10(np.mean((from_numpy(times=1)[..., :3] / 255 - exact) ** 2))
    contenders |= {f"nodegraph, sigma {SIGMA}, with upload": from_numpy, "OpenCV": opencv}
    title = f"Blur at {size[0]}x{size[1]} with read-back, {decibels:.1f} dB from exact, a frame"
    report(title, compare(contenders, per=frames), faster={"OpenCV": 2})


def blur():
    for size, frames in zip(SIZES, (12, 2), strict=True):
        blur_against_opencv(size, frames)


def costs():
    """Prints a table for docs/speed.md. Each operator takes turns with the copy."""
    names = [
        name
        for name, operator in registry().items()
        if operator.category not in SKIPPED
        and name not in NEED_A_DEVICE_OR_FILE
        and all(port.accepts("top") for port in operator.interface.inputs)
        and (name in sys.argv or not registry().keys() & sys.argv)
    ]
    ratios = {name: [] for name in names}
    for size, frames in zip(SIZES, (2, 1), strict=True):
        pixels = picture(size)
        copy = cooking("null", pixels, frames)[1]
        for name in names:
            engine, work = cooking(name, pixels, frames)
            with engine:
                for _ in range(25 // frames * (registry()[name].category == "time")):
                    work()  # Until there is a past, every remembered frame is the same texture.
                rounds = 1 if registry()[name].category == "texture" else 3
                times = compare({"it": work, "copy": copy}, rounds=rounds, per=frames)
            ratios[name].append(times["it"].cpu / times["copy"].cpu)
        print(f"A copy at {size[0]}x{size[1]}: {1000 * times['copy'].cpu:.1f} ms")
    cells = [f"`{name}` | {a:.1f} | {b:.1f}" for name, (a, b) in sorted(ratios.items(), key=lambda item: item[1][1])]
    rows = -(-len(cells) // 3)
    print("| Operator | 512 | 1080p " * 3 + "|\n" + "|---|--:|--:" * 3 + "|")
    for row in range(rows):
        print("| " + " | ".join(cells[row::rows]) + " |")


if __name__ == "__main__":
    parts = {"blurs": blur, "costs": costs}
    for part in [parts[word] for word in sys.argv if word in parts] or parts.values():
        part()
