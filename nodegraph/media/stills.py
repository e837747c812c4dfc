"""Reading stills: upright, at full depth and in sRGB, whatever their extension says.

Pillow reads what has 8 bits. It would silently cut deeper samples, so those go to libraries that keep them.
Everything is decoded from an open file, since a specimen's images are never on disk.
"""

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from .. import limits
from ..errors import Error, FileError
from .arrays import as_rgba, white

# Left to itself, Pillow would hand PostScript to Ghostscript.
PILLOW_FORMATS = ["PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "AVIF", "JPEG2000", "PPM", "TGA"]

Image.MAX_IMAGE_PIXELS = limits.IMAGE_SIDE.most**2


@dataclass(frozen=True)
class Still:
    pixels: np.ndarray  # Height x width x 4, top row first: uint8, uint16 or float32.
    premultiplied: bool  # Also true where there is no alpha, and so nothing to multiply.


def read_still(file: IO[bytes], name: str = "") -> Still:
    """Decode the first picture in a file."""
    head = file.read(32)
    file.seek(0)
    reader = next((reader for magic, reader in _READERS if head.startswith(magic)), _read_with_pillow)
    try:
        with warnings.catch_warnings(action="ignore"):  # Of odd metadata, which changes no pixel.
            return reader(file)
    except Error as error:
        raise error.at(file=name) from None
    except UnidentifiedImageError:
        raise FileError("is not a picture in a format that we read", file=name) from None
    except Exception as error:  # Each decoder has exceptions of its own for a damaged file.
        raise FileError(f"the picture cannot be read: {error}", file=name) from error


def is_deep(file: IO[bytes]) -> bool:
    """Whether it may have more than 8 bits a sample, from its first bytes alone."""
    head = file.read(25)
    file.seek(0)
    is_png = head.startswith(b"\x89PNG")
    return head[24:] == b"\x10" if is_png else not head.startswith((b"\xff\xd8", b"RIFF", b"GIF", b"BM"))


def _read_with_pillow(file: IO[bytes]) -> Still:
    image = Image.open(file, formats=PILLOW_FORMATS)
    limits.IMAGE_SIDE.check(max(image.size))
    profile = image.info.get("icc_profile")
    if image.mode == "CMYK" and profile:
        pixels, profile = _from_profile(np.asarray(image), profile, "cmyk"), None
    elif image.mode.startswith("I"):
        pixels = np.asarray(image).astype(np.uint16)
    elif image.mode == "RGB" and not image.has_transparency_data:  # Pillow holds it with a fourth byte of 255.
        pixels = np.frombuffer(image.tobytes("raw", "RGBX"), np.uint8).reshape(image.height, image.width, 4)
    elif image.mode == "F":
        pixels = np.asarray(image)
    else:
        pixels = np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)  # After decoding, which turns a TIFF by itself.
    return _finished(pixels, profile, orientation, premultiplied=not image.has_transparency_data)


def _read_png(file: IO[bytes]) -> Still:
    if not is_deep(file):
        return _read_with_pillow(file)
    import imagecodecs

    data = file.read()
    image = Image.open(io.BytesIO(data), formats=["PNG"])
    limits.IMAGE_SIDE.check(max(image.size))
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    pixels = imagecodecs.png_decode(data)
    return _finished(pixels, image.info.get("icc_profile"), orientation, premultiplied=not image.has_transparency_data)


def _read_tiff(file: IO[bytes]) -> Still:
    import tifffile

    with tifffile.TiffFile(file, name="still.tif") as tiff:
        page = tiff.pages.first
        limits.IMAGE_SIDE.check(max(page.imagewidth, page.imagelength))
        associated = tifffile.EXTRASAMPLE.ASSOCALPHA in page.extrasamples
        if page.bitspersample <= 8 and not associated:
            file.seek(0)
            return _read_with_pillow(file)
        pixels = np.atleast_3d(np.moveaxis(page.asarray(), 0, -1) if page.axes[0] == "S" else page.asarray())
        if pixels.dtype.kind == "f" or page.bitspersample not in (8, 16) or pixels.dtype.kind == "i":
            full = 1 if pixels.dtype.kind == "f" else 2 ** (page.bitspersample - (pixels.dtype.kind == "i")) - 1
            pixels = (pixels / full).astype(np.float32)
        profile = page.iccprofile
        match page.photometric:
            case tifffile.PHOTOMETRIC.MINISWHITE:
                pixels[..., 0] = white(pixels.dtype) - pixels[..., 0]
            case tifffile.PHOTOMETRIC.SEPARATED if profile:
                pixels, profile = _from_profile(pixels[..., :4], profile, "cmyk"), None
            case tifffile.PHOTOMETRIC.MINISBLACK | tifffile.PHOTOMETRIC.RGB:
                pass
            case other:
                raise FileError(f"a deep TIFF must be grey, RGB, or CMYK with a profile; this one is {other!r}")
        opaque = pixels.shape[2] in (1, 3)
        return _finished(pixels, profile, page.tags.valueof("Orientation", 1), premultiplied=associated or opaque)


def _read_exr(file: IO[bytes]) -> Still:
    import OpenEXR

    data = file.read()
    header = OpenEXR.File(io.BytesIO(data), header_only=True).header()
    (origin, far), (low, high) = header["displayWindow"], header["dataWindow"]
    limits.IMAGE_SIDE.check(max(*(far - origin.astype(int)), *(high - low.astype(int))) + 1)
    channels = OpenEXR.File(io.BytesIO(data), separate_channels=True).channels()

    # A renderer's file may have only layers, such as "beauty.R"; a depth map, one channel of any name.
    layers = sorted((name[:-1] for name in channels if name.rpartition(".")[2] == "R"), key=len)
    layer = next((name for name in layers if not name or "Combined" in name), layers[0] if layers else "")
    names = [layer + name for name in "RGB"] if layers else ["Y" if "Y" in channels else min(channels)] * 3

    # Only the data window is stored, and it may be smaller or larger than the picture.
    start, stop = np.maximum(low, origin), np.maximum(np.minimum(high, far) + 1, np.maximum(low, origin))
    pixels = np.zeros((*(far - origin + 1)[::-1], 4), np.float32)
    inside = pixels[start[1] - origin[1] : stop[1] - origin[1], start[0] - origin[0] : stop[0] - origin[0]]
    stored = np.s_[start[1] - low[1] : stop[1] - low[1], start[0] - low[0] : stop[0] - low[0]]
    for index, name in enumerate([*names, layer + "A"]):
        inside[..., index] = channels[name].pixels[stored] if name in channels else index == 3
    return Still(pixels, premultiplied=True)


def _read_hdr(file: IO[bytes]) -> Still:
    import imagecodecs

    data = file.read()
    _, height, _, width = data.partition(b"\n\n")[2].split(maxsplit=4)[:4]
    limits.IMAGE_SIDE.check(max(int(width), int(height)))
    return Still(as_rgba(imagecodecs.rgbe_decode(data)), premultiplied=True)


def _read_npy(file: IO[bytes]) -> Still:
    pixels = np.load(file, allow_pickle=False)
    if pixels.ndim not in (2, 3) or np.atleast_3d(pixels).shape[2] > 4 or not pixels.size:
        raise FileError(f"an array of shape {pixels.shape} is not a picture")
    limits.IMAGE_SIDE.check(max(pixels.shape))
    exact = pixels.dtype in (np.uint8, np.uint16)
    return Still(as_rgba(pixels if exact else pixels.astype(np.float32)), premultiplied=True)


def _finished(pixels: np.ndarray, profile: bytes | None, orientation: int, *, premultiplied: bool) -> Still:
    pixels = as_rgba(pixels)
    space = {b"RGB ": "rgb", b"GRAY": "gray"}.get(profile[16:20]) if profile else None
    if profile and space and not _is_srgb(profile, space):
        color = _from_profile(pixels[..., :3] if space == "rgb" else pixels[..., 0], profile, space)
        pixels = np.dstack([color, pixels[..., 3]])
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    down, across = -1 if orientation in (3, 4, 7, 8) else 1, -1 if orientation in (2, 3, 6, 7) else 1
    return Still(np.ascontiguousarray(pixels[::down, ::across]), premultiplied)


def _is_srgb(profile: bytes, space: str) -> bool:
    """Most photos carry one of many copies of sRGB, which would cost time and move values by rounding alone."""
    levels = np.arange(0, 256, 17, dtype=np.uint8)
    probe = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(64, 64, 3)
    return space == "rgb" and np.abs(_from_profile(probe, profile, space).astype(int) - probe).max() <= 1


def _from_profile(pixels: np.ndarray, profile: bytes, space: str) -> np.ndarray:
    import imagecodecs

    # Little CMS's shortcuts are exact enough for 8 bits only.
    flags = imagecodecs.CMS.FLAGS.NOOPTIMIZE if pixels.dtype != np.uint8 else 0
    srgb = imagecodecs.cms_profile("srgb")
    pixels = np.ascontiguousarray(pixels)
    return imagecodecs.cms_transform(pixels, profile, srgb, colorspace=space, outcolorspace="rgb", flags=flags)


_READERS: list[tuple[bytes | tuple[bytes, ...], Callable[[IO[bytes]], Still]]] = [
    (b"\x89PNG", _read_png),
    ((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), _read_tiff),
    (b"v/1\x01", _read_exr),
    ((b"#?RADIANCE", b"#?RGBE"), _read_hdr),
    (b"\x93NUMPY", _read_npy),
]
