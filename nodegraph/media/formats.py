"""The formats that hold one frame. A new one is a function and a row of `FORMATS`.

A format says what it wants to be given, so that the engine can make just that in its last pass. Libraries load inside
the writers: a command needs only one of them.
"""

import csv
import io
import struct
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, Literal

import numpy as np

from ..errors import FileError

Arrays = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Format:
    write: Callable[[IO[bytes], Any], object]  # Given height x width x 4, top row first; or named arrays.
    depths: tuple[int, ...] = (8,)  # Bits a sample, the default first. 8 and 16 are integers, 32 is float.
    straight: bool = False  # Straight alpha. Otherwise stored values, whose colour is the picture over black.
    family: Literal["top", "pop", "chop"] = "top"

    @property
    def alpha(self) -> str:
        """As `Engine.render` is asked for it."""
        return "straight" if self.straight else "stored"


def suffixes_for(family: str) -> list[str]:
    return [suffix for suffix, format in FORMATS.items() if format.family == family]


def _write_png(file: IO[bytes], pixels: np.ndarray) -> None:
    """Rows as differences from the row above, through ISA-L: many times faster than libpng, and nearly as small."""
    from isal import isal_zlib

    height, width, _ = pixels.shape
    rows = pixels.astype(pixels.dtype.newbyteorder(">"), order="C", copy=False).view(np.uint8).reshape(height, -1)
    filtered = np.empty((height, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0], filtered[0, 1:] = 2, rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">IIBBBBB", width, height, 8 * pixels.itemsize, 6, 0, 0, 0)
    file.write(b"\x89PNG\r\n\x1a\n")
    for kind, body in (b"IHDR", header), (b"IDAT", isal_zlib.compress(filtered.data, 1)), (b"IEND", b""):
        file.writelines(
            [struct.pack(">I", len(body)), kind, body, struct.pack(">I", zlib.crc32(body, zlib.crc32(kind)))]
        )


def _write_with_pillow(file: IO[bytes], pixels: np.ndarray, mode: str, **options: Any) -> None:
    from PIL import Image

    size = pixels.shape[1], pixels.shape[0]
    Image.frombuffer(mode, size, np.ascontiguousarray(pixels), "raw", mode, 0, 1).save(file, **options)


def _write_j2c(file: IO[bytes], pixels: np.ndarray) -> None:
    """The JPEG 2000 profile that fussy 3D viewers take: a bare, lossless codestream of six levels."""
    height, width, _ = pixels.shape
    if width != height or width < 32:
        side = max(width, height, 32)
        raise FileError(
            f"a .j2c must be square and at least 32 pixels a side, not {width}x{height}: "
            f"render with --size {side}x{side}, or end the graph with a resize to that size"
        )
    profile = {"no_jp2": True, "mct": 0, "irreversible": False, "num_resolutions": 6}
    mode = "RGB" if (pixels[..., 3] == 255).all() else "RGBA"
    _write_with_pillow(file, pixels[..., : len(mode)], mode, format="JPEG2000", **profile)


def _write_tiff(file: IO[bytes], pixels: np.ndarray) -> None:
    import tifffile

    tifffile.imwrite(file, pixels, photometric="rgb", extrasamples=["unassalpha"], compression="zlib", metadata=None)


def _write_exr(file: IO[bytes], pixels: np.ndarray) -> None:
    import OpenEXR

    encoded = io.BytesIO()
    header = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}
    OpenEXR.File(header, {"RGBA": np.ascontiguousarray(pixels)}).write(encoded)
    file.write(encoded.getbuffer())


def _write_npz(file: IO[bytes], attributes: Arrays) -> None:
    """`numpy.savez` would take an attribute named `file` for its own argument, and stamp each with the time."""
    import zipfile

    with zipfile.ZipFile(file, "w") as archive:
        shapes = {kind: rows for kind in ("faces", "edges") if len(rows := getattr(attributes, kind, ()))}
        for name, values in {**attributes, **shapes}.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.save(member, values)


def _write_ply(file: IO[bytes], attributes: Arrays) -> None:
    usual = {
        "P": ["x", "y", "z"],
        "N": ["nx", "ny", "nz"],
        "Color": ["red", "green", "blue", "alpha"],
        "Tex": ["s", "t"],
    }
    columns: dict[str, np.ndarray] = {}
    for name, values in sorted(attributes.items(), key=lambda item: item[0] != "P"):
        table = values[:, None] if values.ndim == 1 else values
        if name == "Color":  # Viewers expect bytes.
            table = np.rint(np.nan_to_num(table).clip(0, 1) * 255).astype("u1")
        else:
            table = table.astype("<f4" if table.dtype.kind == "f" else "<i4")
        numbered = [name] if table.shape[1] == 1 else [f"{name}_{index}" for index in range(table.shape[1])]
        columns.update(zip(usual.get(name, numbered), table.T, strict=False))
    points = np.rec.fromarrays(list(columns.values()), dtype=[(name, each.dtype) for name, each in columns.items()])
    types = {"u": "uchar", "f": "float", "i": "int"}
    properties = [f"property {types[column.dtype.kind]} {name}" for name, column in columns.items()]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points)}", *properties]
    faces = np.zeros(len(getattr(attributes, "faces", ())), [("count", "u1"), ("corners", "<i4", 3)])
    if len(faces):
        faces["count"], faces["corners"] = 3, attributes.faces  # type: ignore[attr-defined]
        header += [f"element face {len(faces)}", "property list uchar int vertex_indices"]
    file.writelines(["\n".join([*header, "end_header\n"]).encode(), points.tobytes(), faces.tobytes()])


def _write_csv(file: IO[bytes], channels: Arrays) -> None:
    """A column a channel, a row a sample."""
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    rows.writerow(f"'{name}" if name.startswith(tuple("=+-@\t\r")) else name for name in channels)  # Never a formula.
    rows.writerows(zip(*(np.atleast_1d(samples) for samples in channels.values()), strict=True))
    file.write(text.getvalue().encode())


_JPEG = Format(partial(_write_with_pillow, mode="RGBX", format="JPEG", quality=95, subsampling="4:4:4"))
_TIFF = Format(_write_tiff, (8, 16, 32), straight=True)

FORMATS = {
    ".png": Format(_write_png, (8, 16), straight=True),
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".webp": Format(partial(_write_with_pillow, mode="RGBA", format="WEBP", lossless=True, exact=True), straight=True),
    ".tif": _TIFF,
    ".tiff": _TIFF,
    ".j2c": Format(_write_j2c, straight=True),
    ".exr": Format(_write_exr, (32,)),
    ".npy": Format(np.save, (32,)),
    ".npz": Format(_write_npz, family="pop"),
    ".ply": Format(_write_ply, family="pop"),
    ".csv": Format(_write_csv, family="chop"),
}
