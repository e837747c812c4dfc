"""Space operators against SciPy's resampling at places worked out with complex numbers."""

import numpy as np
import pytest
from images.pictures import ASPECT, HEIGHT, WIDTH, U, V, close, plane, rgba, run, sample, speckle, to_uv, turn
from PIL import Image
from scipy.spatial import KDTree

PICTURE = rgba(*speckle(1))
OFF = (0.41, 0.57)


def reads(op, u, v, extend, **params):
    close(run(op, PICTURE, **params), sample(PICTURE, u, v, extend), 2e-3)


def test_transform():
    z = (plane(OFF) - (0.1 - 0.2j)) / turn(30) / 1.5
    settings = {"translate": [0.1, -0.2], "rotation": 30, "scale": 1.5, "stretch": [-1, 0.5], "pivot": OFF}
    reads("transform", *to_uv(-z.real + 2j * z.imag, OFF), "zero", **settings)


def test_displace():
    push, cover = speckle(2)
    shift = 0.2 * cover[..., None] * (push - 0.5)
    wanted = sample(PICTURE, U + shift[..., 0] / ASPECT, V + shift[..., 1])
    close(run("displace", PICTURE, rgba(push, cover), amount=0.2), wanted, 1e-3)
    close(run("displace", PICTURE), PICTURE)


def test_kaleidoscope():
    z = plane(OFF) / turn(20 + 50 * abs(plane(OFF)))
    folded = abs(z) / 1.2 * np.exp(1j * abs(np.angle(z**5)) / 5) * turn(70) + 0.1j
    settings = {"segments": 5, "rotation": 20, "twist": 50, "zoom": 1.2, "center": OFF, "sweep": 70, "offset": [0, 0.1]}
    reads("kaleidoscope", *to_uv(folded, OFF), "mirror", **settings)


def test_flip():
    close(run("flip", PICTURE), PICTURE[:, ::-1])
    close(run("flip", PICTURE, horizontal=False, vertical=True), PICTURE[::-1])


def test_mirror():
    z = plane(OFF) / turn(25)
    reads("mirror", *to_uv((-abs(z.real) + 1j * z.imag) * turn(25), OFF), "mirror", center=OFF, rotation=25)
    reads("mirror", 0.5 - abs(U - 0.5), 0.5 + abs(V - 0.5), "mirror", both=True)


def test_tile():
    reads("tile", (U * 3 - np.floor(V * 2) / 2) % 1, V * 2 % 1, "hold", count=[3, 2], stagger=0.5)
    reads("tile", 1 - abs(2 * U - 1), V * 2 % 1, "hold", reflected="horizontal")


def test_polar():
    z = plane(OFF)
    around = np.angle(z / turn(40)) / (2 * np.pi) % 1
    reads("polar", around, abs(z) / 0.7, "hold", center=OFF, rotation=40, radius=0.7)
    reads("polar", around, 1 - abs(0.5 / abs(z) % 2 - 1), "hold", center=OFF, rotation=40, mode="tunnel")
    reads("polar", *to_uv(0.5 * V * turn(360 * U)), "hold", mode="unroll")


def test_twirl():
    z = plane(OFF)
    reads(
        "twirl",
        *to_uv(z / turn(200 * (1 - abs(z) / 0.6).clip(0) ** 2), OFF),
        "mirror",
        angle=200,
        radius=0.6,
        center=OFF,
    )


def test_lens():
    r = abs(plane()) / np.hypot(ASPECT / 2, 0.5)
    reads("lens", *to_uv(plane() * (1 + 0.4 * r**2 - 0.1 * r**4)), "zero", distortion=0.4, edges=-0.1, fill=False)


@pytest.mark.parametrize("distortion", [-0.3, 0.8])
def test_lens_fills_the_frame(distortion):
    assert run("lens", np.ones((HEIGHT, WIDTH, 4)), distortion=distortion)[..., 3].min() > 0.8


def test_corner_pin_is_the_homography_of_its_corners():
    pins = {"bottom_left": (0.1, 0.2), "bottom_right": (0.9, 0.05), "top_right": (0.7, 0.8), "top_left": (0.25, 0.95)}
    rows, targets = [], [(0, 0), (1, 0), (1, 1), (0, 1)]
    for (x, y), (u, v) in zip(pins.values(), targets, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    matrix = np.append(np.linalg.solve(rows, np.ravel(targets)), 1).reshape(3, 3)
    u, v, w = np.tensordot(matrix, [U, V, np.ones_like(U)], 1)
    reads("corner_pin", u / w, v / w, "zero", **pins)


def test_remap():
    places, cover = speckle(2)
    wanted = sample(PICTURE, places[..., 0], places[..., 1], "zero") * cover[..., None]
    close(run("remap", PICTURE, rgba(places, cover)), wanted, 1e-3)


def test_pixelate():
    middles = sample(PICTURE, (np.floor(U * 12) + 0.5) / 12, (np.floor(V * 8) + 0.5) / 8)
    close(run("pixelate", PICTURE, cells=8), middles)
    honeycomb = np.array([(i * np.sqrt(3) / 2, j + i % 2 / 2) for i in range(-9, 9) for j in range(-9, 9)]) / 5
    nearest = honeycomb[KDTree(honeycomb).query(np.dstack([plane().real, plane().imag]))[1]]
    reads("pixelate", *to_uv(nearest @ [1, 1j]), "hold", cells=5, shape="hexagon")


def test_crop_keeps_the_very_pixels():
    close(run("crop", PICTURE, left=0.25, right=0.125, bottom=0.5, top=0.0625), PICTURE[2:16, 12:42], 1e-5)


@pytest.mark.parametrize("size", [(17, 11), (100, 50), (20, 64)])
@pytest.mark.parametrize(
    ("method", "pillow"), [("linear", Image.BILINEAR), ("cubic", Image.BICUBIC), ("lanczos", Image.LANCZOS)]
)
def test_resize_matches_pillow(size, method, pillow):
    picture = rgba(0.3 + 0.4 * speckle(1)[0])
    wanted = np.dstack([Image.fromarray(picture[..., c].astype("f4")).resize(size, pillow) for c in range(4)])
    close(run("resize", picture, size=list(size), method=method), wanted, 1e-3)


def test_resize_by_area_and_nearest():
    close(run("resize", PICTURE, size=0.25, method="area"), PICTURE.reshape(8, 4, 12, 4, 4).mean((1, 3)), 1e-3)
    close(run("resize", PICTURE, size=2, method="nearest"), PICTURE.repeat(2, 0).repeat(2, 1), 1e-3)


def test_fit():
    framed = run("fit", PICTURE, frame_size=(48, 48), align=[0.5, 1], background="#ff0000")
    close(framed[:32], PICTURE + (1 - PICTURE[..., 3:]) * [1, 0, 0, 1], 1e-3)
    close(framed[32:], [1, 0, 0, 1])
    close(run("fit", PICTURE, frame_size=(32, 32), mode="cover"), PICTURE[:, 8:40], 1e-3)
    close(run("fit", PICTURE, frame_size=(16, 8), mode="native"), PICTURE[12:20, 16:32], 1e-3)


def test_layout():
    tiles = [rgba(*speckle(seed)) for seed in range(3)]
    wanted = np.vstack([np.hstack(tiles[:2]), np.hstack([tiles[2], 0 * tiles[2]])])
    close(run("layout", *tiles, frame_size=(2 * WIDTH, 2 * HEIGHT)), wanted, 1e-3)
    close(run("layout", *tiles, frame_size=(WIDTH, 3 * HEIGHT), columns=1), np.vstack(tiles), 1e-3)
