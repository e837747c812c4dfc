"""The gallery graphs of these three systems do what they say, and textures reach their files the right way up."""

import os
import subprocess
import sys
from pathlib import Path

import cooking
import numpy as np
import pytest
from fields.measures import is_safe_profile, seam
from PIL import Image
from scipy.ndimage import label

import nodegraph as ng


def engine(name, size=(96, 54)):
    return cooking.engine(ng.load(name), size=size)


@pytest.mark.parametrize(
    "name", ["nested-hearts", "morphing-marks", "metaballs", "rubble-wall", "freezing-pond", "strata"]
)
def test_every_preset_moves_and_differs(name):
    pictures = []
    for preset in [None, *ng.load(name).presets]:
        with engine(name) as shown:
            if preset:
                shown.preset(preset)
            first, later = shown.render(0), shown.render(45)
            assert np.isfinite(later).all() and not shown.notices()
            assert abs(later - first).max() > 0.1
            assert all(abs(later - other).mean() > 0.01 for other in pictures)
            pictures.append(later)


@pytest.mark.parametrize(("name", "frames"), [("strata", 720), ("freezing-pond", 720), ("morphing-marks", 600)])
def test_a_loop_has_no_seam(name, frames):
    with engine(name) as shown:
        first, second, last = (shown.render(frame) for frame in (0, 1, frames - 1))
        assert abs(first - last).mean() < 2 * abs(second - first).mean()


def test_the_wall_tiles_and_its_lichen_keeps_its_share():
    with engine("rubble-wall", (192, 192)) as shown:
        assert max(seam(shown.render(node=port)) for port in ("color", "normal", "out")) <= 1.25
        lichen, faces = (shown.render(node=port)[..., 0] for port in ("crust", "stone.face"))
        assert lichen.sum() / (faces > 0.5).sum() == pytest.approx(0.16, abs=0.002)


def test_the_pond_freezes_from_its_banks_by_the_cutoff_alone():
    with engine("freezing-pond") as shown:
        shore = shown.render(node="shore")[..., 0]
        thin, thick = (shown.render(frame, node="frozen")[..., 3] > 0.5 for frame in (540, 0))
        assert (thick >= thin).all() and shore[thin].mean() < shore[thick].mean() < shore[(shore > 0) & ~thick].mean()
        assert cooking.cooks(shown)["ladder"] == 1


def test_metaballs_merge():
    graph = ng.load("metaballs")
    graph.configure("liquid", code=graph["liquid"].code + "col = energy > 1")
    with cooking.engine(graph, size=(160, 90)) as shown:
        assert 1 < label(shown.render(node="liquid")[..., 0] > 0.5)[1] < graph.exposed["drops"].default / 2


def test_files_are_the_right_way_up_and_an_unchanged_one_is_left_alone(tmp_path):
    def command(*words):
        subprocess.run([Path(sys.executable).with_name("nodegraph"), "render", *words], cwd=tmp_path, check=True)

    nodes = 'nodes.ramp = {op = "field", code = "vec3(uv.y, uv.x^2, 0)"}\nnodes.out = {op = "out", inputs = ["ramp"]}'
    (tmp_path / "ramp.toml").write_text(f"nodegraph = 1\nsize = [32, 32]\n{nodes}")
    command("ramp.toml", "-o", "ramp.png")
    saved = np.asarray(Image.open(tmp_path / "ramp.png"))
    assert (np.diff(saved[:, 0, 0].astype(int)) < 0).all()
    with cooking.engine(ng.load(tmp_path / "ramp.toml")) as shown:
        assert np.array_equal(shown.render(dtype="uint8"), saved)

    nodes = 'nodes.ramp = {op = "image", file = "ramp.png"}\nnodes.out = {op = "out", inputs = ["ramp"]}'
    (tmp_path / "copy.toml").write_text(f"nodegraph = 1\n{nodes}")
    command("copy.toml", "-o", "copy.j2c")
    assert is_safe_profile((tmp_path / "copy.j2c").read_bytes())
    assert np.array_equal(Image.open(tmp_path / "copy.j2c"), saved[..., :3])
    os.utime(tmp_path / "copy.j2c", (1, 1))
    command("copy.toml", "-o", "copy.j2c")
    assert (tmp_path / "copy.j2c").stat().st_mtime == 1
