"""The one way in to FFmpeg's demuxers: an open file, with every protocol off, so a playlist can name no other."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import av
from av.container import InputContainer

from ..errors import FileError

_NO_PROTOCOLS = {"protocol_whitelist": "none"}


@contextmanager
def open_media(file: IO[bytes], name: str = "") -> Iterator[InputContainer]:
    """Open a clip or a sound. Whatever FFmpeg raises inside the block becomes an error that names the file."""
    try:
        # Tags are decoded as the file opens, and Windows programs write them in their own code page.
        with av.open(file, "r", container_options=_NO_PROTOCOLS, metadata_errors="replace") as container:
            yield container
    except av.FFmpegError as error:
        raise FileError(f"cannot be read as a clip or a sound: {error.strerror}", file=name) from error


def picture_stream(container: InputContainer) -> av.VideoStream | None:
    """The first video stream. A song's cover is not one."""
    moving = (each for each in container.streams.video if not each.disposition & av.stream.Disposition.attached_pic)
    return next(moving, None)
