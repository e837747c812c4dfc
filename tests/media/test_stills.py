import io

import imagecodecs
import numpy as np
import OpenEXR
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

from nodegraph.errors import Error, FileError, LimitError
from nodegraph.media.formats import FORMATS
from nodegraph.media.stills import read_still

RANDOM = np.random.default_rng(1)
DEEP = RANDOM.integers(0, 65536, (5, 7, 4), dtype=np.uint16)
BYTES = (DEEP >> 8).astype(np.uint8)


def read(data):
    return read_still(io.BytesIO(data), "photo")


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def tiff(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **options)
    return file.getvalue()


def written(extension, value):
    file = io.BytesIO()
    FORMATS[extension].write(file, value)
    return file.getvalue()


@pytest.mark.parametrize("extension", [".png", ".webp", ".tif", ".exr", ".npy"])
def test_lossless_formats_keep_every_bit_at_every_depth(extension):
    for depth in FORMATS[extension].depths:
        pixels = {8: BYTES, 16: DEEP, 32: (DEEP / 9999 - 1).astype(np.float32)}[depth]
        still = read(written(extension, pixels))
        assert still.pixels.dtype == pixels.dtype
        assert np.array_equal(still.pixels, pixels)
        assert still.premultiplied != FORMATS[extension].straight


def test_jpeg_keeps_a_flat_colour():
    pixels = np.full((8, 8, 4), (200, 40, 90, 255), np.uint8)
    assert np.abs(read(written(".jpg", pixels)).pixels.astype(int) - pixels).max() <= 1


@pytest.mark.parametrize("source", [BYTES, DEEP])
@pytest.mark.parametrize("kept", [[0], [0, 3], [0, 1, 2], [0, 1, 2, 3]])
def test_every_png_colour_type(source, kept):
    expected = source[..., [0, 1, 2, 3] if len(kept) > 2 else [0, 0, 0, 3]]
    if 3 not in kept:
        expected[..., 3] = np.iinfo(source.dtype).max
    assert np.array_equal(read(imagecodecs.png_encode(source[..., kept].squeeze().copy())).pixels, expected)


def test_png_palettes_and_keyed_transparency():
    image = Image.fromarray(np.array([[0, 1]], np.uint8), "P")
    image.putpalette([9, 8, 7, 1, 2, 3])
    assert read(saved(image, "PNG", transparency=b"\x80\xff")).pixels.tolist() == [[[9, 8, 7, 128], [1, 2, 3, 255]]]
    keyed = read(saved(Image.fromarray(np.array([[300, 301]], np.uint16)), "PNG", transparency=300))
    assert keyed.pixels.tolist() == [[[300, 300, 300, 0], [301, 301, 301, 65535]]]
    assert not keyed.premultiplied


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(format, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(Image.fromarray(BYTES[..., :3]), format, exif=exif)
    assert np.array_equal(read(data).pixels[..., :3], ImageOps.exif_transpose(Image.open(io.BytesIO(data))))


def test_cmyk_jpeg():
    assert read(saved(Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG")).pixels[0, 0].tolist() == [255, 0, 0, 255]


def test_profiles_are_brought_to_srgb_at_full_depth():
    srgb = [0.64, 0.33, 1, 0.3, 0.6, 1, 0.15, 0.06, 1]
    linear = imagecodecs.cms_profile("rgb", whitepoint=[0.3127, 0.329, 1], primaries=srgb, gamma=1.0)
    light = DEEP[..., :3] / 65535
    expected = np.where(light < 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    still = read(tiff(DEEP, photometric="rgb", extrasamples=["unassalpha"], iccprofile=linear))
    assert np.abs(still.pixels[..., :3] / 65535 - expected).max() < 1e-3
    assert np.array_equal(still.pixels[..., 3], DEEP[..., 3])
    for mode, profile in ("RGB", linear), ("L", imagecodecs.cms_profile("gray", gamma=1.0)):
        half = Image.new(mode, (2, 2), "#808080")
        assert read(saved(half, "PNG", icc_profile=profile)).pixels[0, 0].tolist() == [188, 188, 188, 255]


def test_an_srgb_profile_changes_nothing():
    data = saved(Image.fromarray(BYTES), "PNG", icc_profile=imagecodecs.cms_profile("srgb"))
    assert np.array_equal(read(data).pixels, BYTES)


def test_tiff_layouts():
    planes = tiff(np.moveaxis(DEEP[..., :3], -1, 0), photometric="rgb", planarconfig="separate", compression="lzw")
    assert np.array_equal(read(planes).pixels[..., :3], DEEP[..., :3])
    assert np.array_equal(read(tiff(DEEP[..., 0], photometric="miniswhite")).pixels[..., 1], 65535 - DEEP[..., 0])
    assert np.array_equal(read(tiff(DEEP[..., 0], byteorder=">")).pixels[..., 2], DEEP[..., 0])
    associated = read(tiff(BYTES, photometric="rgb", extrasamples=["assocalpha"]))
    assert associated.premultiplied
    assert np.array_equal(associated.pixels, BYTES)


def test_an_exr_layer_is_placed_in_its_display_window():
    file, corners = io.BytesIO(), lambda *points: tuple(np.array(point, np.int32) for point in points)
    header = {"dataWindow": corners((1, 2), (2, 2)), "displayWindow": corners((0, 0), (3, 2))}
    OpenEXR.File(header, {f"beauty.{name}": np.full((1, 2), 2.5, np.float16) for name in "RGB"}).write(file)
    expected = np.zeros((3, 4, 4))
    expected[2, 1:3] = 2.5, 2.5, 2.5, 1
    assert np.array_equal(read(file.getvalue()).pixels, expected)


def test_hdr_keeps_values_above_one():
    assert np.allclose(read(imagecodecs.rgbe_encode(np.full((3, 9, 3), 12, np.float32))).pixels, [12, 12, 12, 1], 0.01)


def test_refusals_name_the_file():
    with pytest.raises(LimitError, match=r"photo.*16,384"):
        read(saved(Image.new("L", (16385, 1)), "PNG"))
    with pytest.raises(FileError, match="photo: is not a picture"):
        read(saved(Image.new("L", (4, 4)), "EPS"))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from([".png", ".jpg", ".webp", ".tif", ".exr", ".npy"]), st.floats(0, 0.8))
def test_a_truncated_file_is_an_error(extension, share):
    data = written(extension, BYTES if 8 in FORMATS[extension].depths else BYTES.astype(np.float32))
    with pytest.raises(Error, match="photo"):
        read(data[: int(len(data) * share)])


def test_points_and_channels():
    points = {"id": np.arange(2), "P": np.float32([[1, 2, 3], [4, 5, 6]]), "Color": np.float32([[1, 0.5, 0, 1]] * 2)}
    assert all(
        np.array_equal(points[name], values) for name, values in np.load(io.BytesIO(written(".npz", points))).items()
    )
    header, body = written(".ply", points).split(b"end_header\n")
    assert b"element vertex 2\nproperty float x\n" in header
    assert np.frombuffer(body, "3<f4,<i4,4u1")[1]["f0"].tolist() == [4, 5, 6]
    assert body[-4:] == bytes([255, 128, 0, 255])
    assert written(".csv", {"a,b": np.float32([0.1, 2]), "=1": np.zeros(2)}) == b'"a,b",\'=1\n0.1,0.0\n2.0,0.0\n'
