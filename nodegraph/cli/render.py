"""`nodegraph render`."""

from typing import Annotated

import typer

from ..jobs import Render
from . import completion, options
from .options import option
from .terminal import File, TimeLimit, run, say


def render(
    file: File,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="Its extension picks the format: .png .jpg .webp .tif .exr .j2c .npy, .mp4 .mov .webm .gif, "
            ".npz .ply for points, .csv for channels. %04d makes a sequence; - is raw RGBA on standard output.",
        ),
    ],
    size: Annotated[str | None, option("Frames", "Replaces the graph's size.", "WxH")] = None,
    fps: Annotated[str | None, option("Frames", "Replaces the graph's rate: 30, 30000/1001.", "RATE")] = None,
    start: Annotated[int, option("Frames", "The first frame.", "N", min=0)] = 0,
    frames: Annotated[
        int | None, option("Frames", "How many: 1 for a still, else the whole duration.", "N", min=1)
    ] = None,
    values: options.Values = None,
    inputs: Annotated[
        list[str] | None,
        option(
            "Graph", "Feeds the first in node, or as name=FILE, that one. 'photos/*.jpg' is a batch.", "FILE", "--input"
        ),
    ] = None,
    preset: options.Preset = None,
    node: Annotated[
        str | None, option("Graph", "Render this node, not the first out.", "NAME", autocompletion=completion.nodes)
    ] = None,
    audio: Annotated[
        str | None, option("Graph", "The sound that it moves to, and that a video carries.", "FILE")
    ] = None,
    take: Annotated[str | None, option("Graph", "Perform it as this recording did.", "FILE")] = None,
    depth: Annotated[int | None, option("Encoding", "Bits a sample: 16 for PNG; 16 or 32 for TIFF.", "BITS")] = None,
    codec: Annotated[str | None, option("Encoding", "For .mov: prores (4444), h264 or hap.", "NAME")] = None,
    crf: Annotated[float | None, option("Encoding", "Lower is better: H.264 18, WebM 24.", "N", min=0, max=63)] = None,
    encoder_preset: Annotated[str, option("Encoding", "From ultrafast to veryslow.", "NAME")] = Render.encoder_preset,
    sweep: Annotated[
        list[str] | None,
        option("Batches", "Render each of name=a,b,c or name=0..1:20, to {name} in OUT.", "NAME=VALUES"),
    ] = None,
    sheet: Annotated[str | None, option("Batches", "The contact sheet; a sweep's is beside OUT.", "FILE")] = None,
    resume: Annotated[bool, option("Batches", "Go on with an interrupted render.", None, "--resume")] = False,
    workers: Annotated[int | None, option("Batches", "Share the work among local processes.", "N", min=1)] = None,
    scheduler: Annotated[str | None, option("Batches", "Use a running Dask cluster.", "ADDRESS")] = None,
    device: Annotated[int | None, option("Engine", "Which GPU, as doctor numbers them.", "N", min=0)] = None,
    no_fuse: Annotated[bool, option("Engine", "Give every node a pass of its own.", None, "--no-fuse")] = False,
    stats: Annotated[str | None, option("Engine", "Write each node's cooks and time, as JSON.", "FILE")] = None,
    time_limit: TimeLimit = None,
) -> None:
    """Render stills, sequences or video, with no display."""
    if workers and scheduler:
        raise typer.BadParameter(
            "it starts a cluster, and --scheduler names one: give only one", param_hint="--workers"
        )
    job = Render(
        file,
        output,
        size=options.size(size),
        fps=options.rate(fps),
        start=start,
        frames=frames,
        values=options.pairs(values, "--set"),
        inputs=options.inputs(inputs or []),
        sweeps=options.pairs(sweep, "--sweep"),
        preset=preset,
        node=node,
        audio=audio,
        take=take,
        depth=depth,
        codec=codec,
        crf=crf,
        encoder_preset=encoder_preset,
        fuse=not no_fuse,
        stats=stats,
        sheet=sheet,
        resume=resume,
        workers=workers,
        scheduler=scheduler,
        device=device,
        time_limit=time_limit,
    )
    if written := run(job):
        say(f"wrote {written[0]}" + (f" and {len(written) - 1:,} more" if written[1:] else ""))
