"""`nodegraph play`."""

from pathlib import Path
from typing import Annotated

from . import options
from .options import option
from .terminal import File, say


def play(
    file: File,
    fullscreen: Annotated[bool, option("Window", "Fill the monitor.", None, "--fullscreen")] = False,
    monitor: Annotated[int, option("Window", "Which monitor, from 0.", "N", min=0)] = 0,
    vsync: Annotated[bool, option("Window", "Wait for the monitor, so that nothing tears.")] = True,
    size: Annotated[str | None, option("Window", "Replaces the graph's size.", "WxH")] = None,
    fps: Annotated[str | None, option("Window", "Replaces the graph's rate.", "RATE")] = None,
    values: options.Values = None,
    inputs: Annotated[
        list[str] | None, option("Graph", "Feeds the first in node, or as name=FILE, that one.", "FILE", "--input")
    ] = None,
    preset: options.Preset = None,
    fade: Annotated[float, option("Graph", "How long a preset takes to arrive.", "SECONDS", min=0)] = 0.5,
    audio: Annotated[str | None, option("Graph", "The sound that it plays and moves to.", "FILE")] = None,
    mute: Annotated[bool, option("Graph", "Move to the sound, and do not play it.", None, "--mute")] = False,
    midi: Annotated[str | None, option("Devices", "all, part of a port's name, or virtual.", "PORT")] = None,
    osc: Annotated[str | None, option("Devices", "A UDP port on this machine, or address:port.", "PORT")] = None,
    audio_in: Annotated[str | None, option("Devices", "default, or part of an input's name.", "INPUT")] = None,
    camera: Annotated[str | None, option("Devices", "A webcam's number, from 0.", "N")] = None,
    virtual_camera: Annotated[
        bool, option("Devices", "Let other programs see the picture as a webcam.", None, "--virtual-camera")
    ] = False,
    record: Annotated[Path | None, option("Show", "Write a take, for `render --take`.", "FILE")] = None,
    seconds: Annotated[float | None, option("Show", "Close after this long.", "N", min=0)] = None,
    stats: Annotated[bool, option("Show", "Tell the worst frame time at the end.", None, "--stats")] = False,
) -> None:
    """Play live, in the output window alone.

    Keys: 1 to 9 presets, B blackout, F freeze, T tap tempo, W worst frame time, F11 full screen, Escape close.
    """
    from ..live import show
    from ..live.output import Placement

    rate = options.rate(fps)
    plan = show.Show(
        file,
        Placement(monitor, fullscreen, vsync),
        size=options.size(size),
        fps=None if rate is None else float(rate),
        values=options.pairs(values, "--set"),
        inputs=options.inputs(inputs or []),
        preset=preset,
        fade=fade,
        audio=audio,
        mute=mute,
        midi=midi,
        osc=osc,
        audio_in=audio_in,
        camera=camera,
        virtual_camera=virtual_camera,
        record=record,
        seconds=seconds,
        stats=stats,
    )
    show.play(plan, say)
