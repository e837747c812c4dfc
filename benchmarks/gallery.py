"""What a frame of each gallery graph costs at three sizes: headless, as commands and Python cook it, and live."""

import sys

from harness import measure

import nodegraph as ng

SIZES = {"256x256": (256, 256), "1080p": (1920, 1080), "4K": (3840, 2160)}


def frame_ms(name, size, live):
    graph = ng.load(name)
    graph.configure(warmup=min(graph.root.setting("warmup"), 2))  # It is paid once, and is as many frames.
    with ng.Engine(graph, size=size, live=live) as engine:
        for frame in (0, 1):
            engine.render(frame, dtype="uint8")
        return measure(lambda: engine.render(2, dtype="uint8")).cpu * 1000


if __name__ == "__main__":
    print("CPU milliseconds for one frame with read-back, headless / live")
    print(f"| Graph | {' | '.join(SIZES)} |\n|---|--:|--:|--:|")
    for name in sys.argv[1:] or ng.gallery():
        cells = [" / ".join(f"{frame_ms(name, size, live):,.0f}" for live in (False, True)) for size in SIZES.values()]
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
