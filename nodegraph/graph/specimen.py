"""The msgpack encoding: a graph's schema, every file that it needs, and a checksum of it all.

Beside the graph's own keys, the map holds `assets` (a content hash for each file's name), `blobs` (the bytes for
each hash), `thumbnail` (a PNG), and last `checksum`, the SHA-256 of every byte of the file before its own.
"""

import hashlib
import posixpath
from collections.abc import Iterator
from typing import Any

import msgpack

from .. import limits
from ..errors import FileError
from . import text
from .assets import Bundle
from .files import Files
from .graph import Graph
from .schema import check_version

_DIGEST = 32
_BIN32 = b"\xc6"


def encode(bundle: Bundle, thumbnail: bytes = b"") -> Iterator[bytes]:
    """A specimen's bytes, in pieces. They depend on the graph and its files alone."""
    assets = dict(sorted(bundle.digests().items()))
    blobs = {digest: bundle.contents[name] for name, digest in assets.items()}
    head = {**text.loads(text.dumps(bundle.data)), "assets": assets, "thumbnail": thumbnail}  # In the text's order.
    packer, checksum = msgpack.Packer(), hashlib.sha256()

    def pieces() -> Iterator[bytes]:
        yield packer.pack_map_header(len(head) + 2)
        yield from (packer.pack(key) + packer.pack(value) for key, value in head.items())
        yield packer.pack("blobs") + packer.pack_map_header(len(blobs))
        for digest, blob in blobs.items():  # The packer would copy a clip twice only to put its length before it.
            is_large = len(blob) > 0xFFFF
            yield packer.pack(digest) + (_BIN32 + len(blob).to_bytes(4) if is_large else packer.pack(blob))
            yield blob * is_large
        yield packer.pack("checksum") + packer.pack(bytes(_DIGEST))[:-_DIGEST]

    size = _DIGEST
    try:
        for piece in pieces():
            limits.SPECIMEN_BYTES.check(size := size + len(piece))
            checksum.update(piece)
            yield piece
    except (TypeError, OverflowError) as error:
        raise FileError(f"a specimen cannot hold one of the graph's values: {error}") from None
    yield checksum.digest()


def decode(data: bytes) -> Graph:
    try:
        table = msgpack.unpackb(data)
    except (ValueError, msgpack.UnpackException):
        raise FileError("this is not a whole specimen: it is truncated or damaged") from None
    if not isinstance(table, dict) or "nodegraph" not in table:
        raise FileError("this is not a specimen, or it is damaged")
    is_whole = table.pop("checksum", None) == hashlib.sha256(memoryview(data)[:-_DIGEST]).digest()
    if is_whole or type(table["nodegraph"]) is int:
        check_version(table)  # A later format may be checked in another way.
    if not is_whole:
        raise FileError("the specimen has been altered or damaged: its checksum does not match")
    assets, blobs, thumbnail = table.pop("assets", {}), table.pop("blobs", {}), table.pop("thumbnail", b"")
    if not (isinstance(assets, dict) and isinstance(blobs, dict) and isinstance(thumbnail, bytes) and _is_plain(table)):
        raise FileError("the specimen is damaged: it holds what no graph can")
    whole = {d: blob for d, blob in blobs.items() if isinstance(blob, bytes) and hashlib.sha256(blob).hexdigest() == d}
    for name, digest in assets.items():
        if not _is_inside(name):
            raise FileError(f"the specimen names a file outside itself: {name!r}")
        if not isinstance(digest, str) or digest not in whole:
            raise FileError(f"the specimen is damaged: '{name}' does not match its hash")
    graph = Graph(table, Files(None, {name: whole[digest] for name, digest in assets.items()}))
    graph.thumbnail = thumbnail
    return graph


def _is_inside(name: Any) -> bool:
    if not isinstance(name, str) or name != posixpath.normpath(name) or {"\\", "\0"} & set(name):
        return False
    return name.split("/")[0] not in ("", ".", "..") and name[1:2] != ":"


def _is_plain(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict):
        return depth < 128 and all(isinstance(k, str) and _is_plain(item, depth + 1) for k, item in value.items())
    if isinstance(value, list):
        return depth < 128 and all(_is_plain(item, depth + 1) for item in value)
    return isinstance(value, str | int | float)
