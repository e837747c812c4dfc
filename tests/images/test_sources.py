import numpy as np
import pytest
from images.pictures import U, V, close, grey, plane, run, turn

BIG = (192, 128)


def area(image):
    """What is covered, in square heights."""
    return image[..., 3].sum() / image.shape[0] ** 2


def test_constant_is_premultiplied():
    close(run("constant", color=[1, 0.5, 0, 0.5]), [0.5, 0.25, 0, 0.5])


@pytest.mark.parametrize(
    ("kind", "along"),
    [
        ("horizontal", U),
        ("vertical", V),
        ("circular", 2 * abs(plane())),
        ("angular", np.angle(plane()) / (2 * np.pi) % 1),
        ("square", 2 * np.maximum(abs(plane().real), abs(plane().imag))),
    ],
)
def test_ramp(kind, along):
    wanted = 1 - abs((along / 0.4 - 0.3) % 2 - 1)
    close(run("ramp", type=kind, period=0.4, phase=0.3, repeat="mirror"), grey(wanted), 3e-3)


def test_circle():
    wanted = np.clip(0.5 - (abs(plane((0.4, 0.6))) - 0.3) / 0.1, 0, 1)
    close(run("circle", radius=0.3, center=[0.4, 0.6], softness=0.1), wanted[..., None])


@pytest.mark.parametrize(
    ("op", "params", "wanted"),
    [
        ("circle", {"radius": 0.3, "stretch": 2}, np.pi * 0.3 * 0.6),
        ("circle", {"sides": 5}, 2.5 * 0.16 * np.sin(2 * np.pi / 5)),
        ("circle", {"border": 0.1, "color": "#00000000"}, np.pi * (0.4**2 - 0.3**2)),
        ("rectangle", {"roundness": 0.2, "rotation": 20}, 0.8 * 0.5 - (4 - np.pi) * 0.2**2),
    ],
)
def test_areas(op, params, wanted):
    assert area(run(op, frame_size=BIG, **params)) == pytest.approx(wanted, rel=2e-3)


def test_rectangle_turns_counter_clockwise():
    z = plane() / turn(30)
    beyond = np.maximum(abs(z.real) - 0.4, abs(z.imag) - 0.1)
    got = run("rectangle", extent=[0.8, 0.2], rotation=30, background="#0000ff")
    close(got[beyond < -0.02], 1)
    close(got[beyond > 0.02], [0, 0, 1, 1])


def test_checker_is_exact_and_fades_when_too_fine():
    close(run("checker"), grey((np.floor(plane().real * 8) + np.floor(plane().imag * 8) + 1) % 2))
    close(run("checker", squares=500, rotation=10)[..., :3], 0.5, 0.01)


@pytest.mark.parametrize("kind", ["value", "perlin", "simplex", "cellular", "cracks", "mosaic"])
def test_noise_loops_without_a_seam(kind):
    settings = {"type": kind, "speed": 0.7, "loop": 4, "warp": 0.5, "fps": 1000}
    first, middle, last = (run("noise", frame=frame, **settings) for frame in (0, 2000, 3999))
    assert abs(last - first).mean() < 0.002 < 0.04 < abs(middle - first).mean()
    assert first.min() >= 0 and first.max() <= 1


def test_noise_is_the_same_picture_at_any_size_and_shape():
    small, large = run("noise", octaves=2), run("noise", octaves=2, frame_size=(96, 96))
    close(large[1::3, 1::3], small[:, 8:40], 1e-3)


def test_noise_folds_its_octaves():
    plain, ridged, billow = (
        run("noise", octaves=1, fractal=fractal, middle=0, amplitude=1)[..., 0]
        for fractal in ("fbm", "ridged", "billow")
    )
    close(ridged, 2 * (1 - abs(plain)) ** 2 - 1)
    close(billow, 2 * abs(plain) - 1)


def test_noise_still_moves_smoothly_after_a_week():
    now, then = (run("noise", speed=0.5, frame=frame) for frame in (60 * 86400 * 7, 60 * 86400 * 7 + 1))
    assert 0.0005 < abs(then - now).mean() < 0.01
