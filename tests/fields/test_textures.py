"""Grown textures against brute force, NumPy and the bytes of their files."""

import io
import os
import subprocess
import sys

import numpy as np
import pytest
from fields.measures import is_safe_profile, seam
from fields.one_node import engine_for, render
from PIL import Image

import nodegraph as ng
from nodegraph.api import by_content
from nodegraph.cook.content import content_key
from nodegraph.media.formats import FORMATS


def red(op, *pictures, side=256, **values):
    return render(op, *pictures, **{"size": (side, side)} | values)[..., 0]


def ports(op, names, side=256, **values):
    with engine_for(op, size=(side, side), **values) as engine:
        return [engine.render(node=f"node.{name}")[..., 0] for name in names.split()]


def noise(side=64, seed=0):
    return np.random.default_rng(seed).random((side, side), np.float32)


def centres(side):
    return np.meshgrid((np.arange(side) + 0.5) / side, (np.arange(side)[::-1] + 0.5) / side)


@pytest.mark.parametrize("op", ["spectral_noise", "voronoi", "masonry", "scatter"])
def test_a_generator_tiles_repeats_itself_and_follows_its_seed(op):
    picture = red(op)
    assert max(seam(picture), seam(red(op, size=(256, 128), seed=7))) <= 1.25
    assert seam(picture[:192, :192]) > 1.25
    assert np.array_equal(picture, red(op))
    assert abs(np.corrcoef(picture.ravel(), red(op, seed=1).ravel())[0, 1]) < 0.5


@pytest.mark.parametrize(("op", "name"), [("spectral_noise", "high"), ("voronoi", "cells"), ("masonry", "courses")])
def test_a_tile_of_two_metres_holds_twice_as_much(op, name):
    halved = {"spectral_noise": {"low": 4}, "masonry": {"joint": 0.006, "bevel": 0.0125, "wobble": 0.003}}.get(op, {})
    assert red(op, side=64, metres=2, **{name: 6}) == pytest.approx(red(op, side=64, **{name: 12}, **halved), abs=1e-4)


def test_spectral_noise_has_its_band_and_slope():
    cycles = np.hypot(*np.meshgrid(*[np.fft.fftfreq(256, 1 / 256)] * 2))
    band = (cycles >= 2) & (cycles <= 32)
    for seed in range(4):
        picture = red("spectral_noise", range="standard", seed=seed)
        power = abs(np.fft.fft2(picture.astype(float))) ** 2
        assert (picture.mean(), picture.std()) == pytest.approx((0, 1), abs=1e-5)
        assert power[~band].sum() < 1e-6 * power.sum()
        assert np.polyfit(np.log(cycles[band]), np.log(power[band]), 1)[0] == pytest.approx(-3, abs=0.3)
    unit = red("spectral_noise")
    assert (unit.min(), unit.max()) == (0, 1)
    assert red("spectral_noise", side=128, range=1) == pytest.approx(red("spectral_noise", range=1)[::2, ::2], abs=1e-4)


@pytest.mark.parametrize("band", [{"low": 9, "high": 3}, {"low": 1.1, "high": 1.3}, {"low": 500, "high": 600}])
def test_an_empty_band_is_reported(band):
    with engine_for("spectral_noise", size=(32, 32), **band) as engine:
        assert (engine.render()[..., 0] == 0.5).all()
        assert "widen the band" in engine.notices()["node"][0]


def test_voronoi_matches_a_search_over_the_copies_of_its_sites():
    f1, f2, joints, index, tone = ports("voronoi", "f1 f2 joints index tone", cells=5)
    u, v = centres(256)
    places, sites = u + 1j * v, []
    for cell in range(25):
        # Within a cell f1² = |p - site|², which is linear in the site, once the cell is in one piece.
        own = places[index == cell]
        own = own - np.round(own - own[f1[index == cell].argmin()])
        known = np.stack([2 * own.real, 2 * own.imag, np.ones(len(own))], axis=1)
        x, y, _ = np.linalg.lstsq(known, abs(own) ** 2 - f1[index == cell] ** 2)[0]
        sites.append(x % 1 + 1j * (y % 1))
        assert len(np.unique(tone[index == cell])) == 1
    copies = (np.array(sites)[:, None] + [x + 1j * y for x in (-1, 0, 1) for y in (-1, 0, 1)]).ravel()
    nearest = np.sort(abs(places[::3, ::3, None] - copies))
    assert f1[::3, ::3] == pytest.approx(nearest[..., 0], abs=1e-5)
    assert f2[::3, ::3] == pytest.approx(nearest[..., 1], abs=1e-5)
    assert abs(joints - (f2 - f1)).max() < 1e-6 and joints.min() >= 0
    assert max(abs(np.roll(f1, 1, axis) - f1).max() for axis in (0, 1)) <= 1 / 256 + 1e-6
    assert len(np.unique(tone)) == 25 and (index[0] == index[-1]).mean() > 0.9
    (moved,) = ports("voronoi", "f1", cells=5, offset=(7 / 256, 3 / 256))
    assert abs(moved - np.roll(f1, (-3, 7), (0, 1))).max() < 1e-6


def runs(line):
    """The lengths of the stretches of True in a line that wraps round."""
    line = np.roll(line, -line.argmin())
    return np.diff(np.flatnonzero(np.diff(np.append(line, False))))[::2]


def test_masonry_has_its_courses_joints_and_uneven_stones():
    height, joints, index, tone = ports("masonry", "height joints index tone", wobble=0, courses=7, joint=0.02)
    beds = joints.all(axis=1)
    assert runs(beds) == pytest.approx([0.02 * 256] * 7, abs=1)
    assert np.concatenate([runs(row == 1) for row in joints[~beds]]) == pytest.approx(0.02 * 256, abs=1)
    across = (joints[:, 0] + joints[:, -1]) == 0
    assert across.mean() > 0.5 and (index[across, 0] == index[across, -1]).all()
    lengths = [(index == stone).sum(axis=1).max() for stone in np.unique(index)]
    assert np.std(lengths) >= 0.15 * np.mean(lengths)
    assert len(np.unique(tone)) == len(lengths) == 7 * 3
    assert seam(height) <= 1.25 and (height[joints == 1] == 0).all() and height.max() == 1


def test_masonry_faces_rise_by_a_smoothstep():
    column = red("masonry", side=200, wobble=0, courses=2, unevenness=0, joint=0.04, bevel=0.1).max(axis=1)[::-1][:40]
    rise = (((np.arange(40) + 0.5) / 200 - 0.02) / 0.1).clip(0, 1)
    assert column == pytest.approx(rise**2 * (3 - 2 * rise), abs=1e-4)


def test_coverage_covers_its_share_of_the_highest_values():
    field, before = noise(100), np.zeros((100, 100))
    with engine_for("coverage", field) as engine, engine_for("coverage", np.exp(3 * field) - 9) as remapped:
        for share in (0, 0.01, 0.1, 0.5, 1):
            engine.set("node.share", share)
            remapped.set("node.share", share)
            mask = engine.render()[..., 0]
            assert mask.sum() == pytest.approx(share * 10_000, abs=1)
            assert np.array_equal(mask, remapped.render()[..., 0]) and (mask >= before).all()
            assert field[mask == 1].min(initial=1) >= field[mask == 0].max(initial=0)
            before = mask


def test_coverage_with_ties_a_region_a_weight_and_a_soft_edge():
    assert list(red("coverage", np.zeros((2, 4)), share=0.625).ravel()) == [1] * 5 + [0] * 3
    left = centres(64)[0] < 0.5
    inside = red("coverage", noise(), left, share=0.25)
    assert (inside.sum(), inside[~left].sum()) == (512, 0)
    weighted = red("coverage", noise(), None, 1 - 0.3 * left, share=0.25)
    assert weighted.sum() == 1024 and weighted[left].sum() < 300
    soft = red("coverage", noise(), share=0.3, softness=0.5)
    assert soft.mean() == pytest.approx(0.3, abs=1e-3) and len(np.unique(soft)) > 100


def brute_distance(mask, wrap):
    apart = abs(np.argwhere(np.ones_like(mask))[:, None] - np.argwhere(mask))
    apart = np.minimum(apart, mask.shape - apart) if wrap else apart
    return np.sqrt((apart**2).sum(axis=-1).min(axis=1)).reshape(mask.shape)


def test_distance_is_euclidean():
    dot = np.zeros((8, 10))
    dot[1, 2] = 1
    assert red("distance", dot, unit="pixels")[5, 5] == 5
    assert red("distance", dot)[5, 5] == 5 / 8


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("density", [0.0006, 0.05])
def test_distance_matches_brute_force(wrap, density):
    mask = noise() < density
    found = red("distance", mask, wrap=wrap, unit="pixels")
    assert found == pytest.approx(brute_distance(mask, wrap), abs=1e-4)
    rolled = red("distance", np.roll(mask, (9, 30), (0, 1)), wrap=wrap, unit="pixels")
    assert np.array_equal(rolled, np.roll(found, (9, 30), (0, 1))) == wrap


def test_signed_distance_and_an_empty_mask():
    mask = np.hypot(*np.indices((20, 20)) - 8) < 6
    expected = brute_distance(mask, False) - brute_distance(~mask, False)
    assert red("distance", mask, signed=True, unit="pixels") == pytest.approx(expected, abs=1e-4)
    with engine_for("distance", np.zeros((3, 4)), unit="pixels") as engine:
        assert (engine.render()[..., 0] == 5).all()
        assert "mask is empty" in engine.notices()["node"][0]


def survivors(picture, cutoffs, **values):
    with engine_for("cutoff", picture, format="rgba16f", **values) as engine:
        for cutoff in cutoffs:
            engine.set("node.cutoff", cutoff)
            yield engine.render()


@pytest.mark.parametrize("shape", [(11, 16), (25, 40), (256, 256)])
def test_a_cutoff_climbs_the_ladder_evenly(shape):
    count = shape[0] * shape[1]
    order = np.random.default_rng(1).permutation(count).reshape(shape)
    ladder = render("rank", order / count).astype(np.float16)
    assert np.array_equal(np.rint(ladder[..., 3] * 255.0), np.floor(70 + 175 * order / (count - 1) + 0.5))
    cutoffs, before = [1, *range(69, 250, 8), 246], 1
    for cutoff, kept in zip(sorted(cutoffs), survivors(ladder, sorted(cutoffs)), strict=True):
        assert kept[..., 3].mean() == pytest.approx(np.clip((245.5 - cutoff) / 175, 0, 1), abs=1 / count)
        assert set(np.unique(kept)) <= {0, 1} and (kept <= before).all()
        before = kept


def test_rank_counts_only_what_can_be_seen():
    region, field = centres(64)[0] < 0.3, noise()
    ladder = render("rank", field, region)
    assert np.array_equal(ladder, render("rank", np.where(region, field, 5 * noise(seed=1)), region))
    assert np.array_equal(ladder, render("rank", np.dstack([field * region, region])))
    assert not ladder[~region].any() and len(np.unique(ladder[region, 3])) == 176
    assert render("rank", np.ones((1, 1)), None, np.array([[[1, 0.5, 0]]]))[0, 0] * 255 == pytest.approx(
        [245, 122.5, 0, 245]
    )
    with engine_for("rank", field, 0 * field) as engine:
        assert not engine.render().any() and "empty" in engine.notices()["node"][0]


def test_a_stride_limits_the_cutoffs_values():
    shares = {kept[..., 3].sum() for kept in survivors(render("rank", noise()), range(98, 123), stride=5)}
    assert len(shares) == 5


def test_scatter_gives_each_copy_its_rung_and_keeps_survivors_whole():
    u, v = centres(64)
    disc = np.dstack([np.hypot(u - 0.5, v - 0.5) < 0.5] * 4)
    graph = ng.Graph(size=(128, 128))
    graph.add(
        "out", graph.add("scatter", graph.add("in"), name="node", count=20, scale=0.3, variety=0, size=(128, 128))
    )
    with ng.Engine(graph) as engine:
        engine.set_input(None, disc)
        rungs = np.rint(engine.render()[..., 3] * 255)
    assert list(np.unique(rungs)) == [0, *np.floor(70 + 175 * np.arange(20) / 19 + 0.5)]
    # What survives any cutoff is a union of whole discs: each pixel is near a centre that has room for one.
    radii = np.hypot(*np.meshgrid(*[np.fft.fftfreq(128, 1 / 128)] * 2))

    def near(mask, radius):
        return np.fft.irfft2(np.fft.rfft2(mask) * np.fft.rfft2(radii < radius)) > 0.5

    for cutoff in (245, 200, 150, 100):
        kept = rungs >= cutoff
        assert near(~near(~kept, 18), 20)[kept].all()
    assert (rungs == 245).sum() == pytest.approx(np.pi * (0.15 * 128) ** 2, rel=0.03)


@pytest.mark.parametrize("count", [1, 2, 7, 176])
def test_scatter_makes_as_many_as_asked(count):
    rungs = np.rint(render("scatter", size=(300, 200), count=count, scale=0.025, variety=0)[..., 3] * 255)
    assert (len(np.unique(rungs)) - 1, rungs.max()) == (count, 245)


def normals(height, **values):
    with engine_for("normal_map", height, **values) as engine:
        return engine.render(dtype="uint8")[..., :3].astype(int)


def test_normal_maps():
    for side in (32, 128):
        u, v = centres(side)
        for height, expected in ((0 * u, (128, 128, 255)), (u, (37, 128, 218)), (v, (128, 37, 218))):
            assert np.unique(normals(height, strength=1)[1:-1, 1:-1].reshape(-1, 3), axis=0).tolist() == [
                list(expected)
            ]
    assert list(normals(v, strength=1, convention="directx")[9, 9]) == [128, 218, 218]
    dome = normals(np.sqrt((0.2 - (u - 0.5) ** 2 - (v - 0.5) ** 2).clip(0)), strength=1)
    assert (dome[20:60, 50:80, 1] > 128).all()
    assert np.linalg.norm(dome / 127.5 - 1, axis=-1) == pytest.approx(1, abs=0.01)
    height = red("spectral_noise")
    assert seam(normals(height)) <= 1.25
    assert abs(normals(np.roll(height, 50, 0), radius=3) - np.roll(normals(height, radius=3), 50, 0)).max() == 0


@pytest.mark.parametrize("size", [(24, 10), (27, 11)])
def test_each_cell_of_an_atlas_comes_back_alone(size):
    colors = np.random.default_rng(2).integers(0, 17, (8, 3)) / 16
    graph = ng.Graph(size=(8, 8))
    cells = [graph.add("field", code=f"vec3({r}, {g}, {b})") for r, g, b in colors]
    packed = graph.add("atlas", *cells, name="packed", columns=4, rows=2, size=size)
    graph.add("out", graph.add("atlas", packed, name="cell", mode="pick", columns=4, rows=2, size=(40, 40)))
    with ng.Engine(graph) as engine:
        assert engine.render(node="packed")[[0, -1], [0, -1], :3] == pytest.approx(colors[[0, 7]])
        for number, color in enumerate(colors):
            engine.set("cell.column", number % 4)
            engine.set("cell.row", number // 4)
            assert abs(engine.render()[..., :3] - color).max() < 1e-3


def test_a_picked_cell_has_the_published_repeats_and_offset():
    picked = render("atlas", np.dstack([*centres(32), np.zeros((32, 32))]), mode="pick", columns=4, rows=2)
    u, v = np.meshgrid((np.arange(8) + 0.5) / 8, (np.arange(16)[::-1] + 0.5) / 16)
    assert picked[..., :2] == pytest.approx(np.dstack([(u - 0.5) * 0.25 + 0.5 - 0.375, (v - 0.5) * 0.5 + 0.5 + 0.25]))


def test_work_is_cached_by_content():
    calls = []

    @by_content
    def doubled(array, extra):
        calls.append(extra)
        return array * 2

    changed = noise()
    changed[5, 5] += 1e-3
    results = [
        doubled(*args) for args in [(noise(), 1), (noise(), 1), (noise(), 2), (changed, 1), (noise().reshape(-1), 1)]
    ]
    assert calls == [1, 2, 1, 1] and results[0] is results[1]


def test_keys_are_equal_across_runs():
    code = "import numpy; from nodegraph.cook.content import *; print(content_key(by_content, numpy.eye(2), 'a', 1.5))"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == content_key(by_content, np.eye(2), "a", 1.5)


def test_a_file_is_known_by_its_bytes_and_not_its_time(tmp_path):
    file = tmp_path / "mask.bmp"
    Image.fromarray(np.eye(4, dtype=np.uint8) * 255).save(file)
    graph = ng.Graph()
    graph.add("out", graph.add("distance", graph.add("image", file=str(file)), name="far"))
    with ng.Engine(graph) as engine:

        def reloaded():
            graph.reload_files()
            return engine.render().sum(), engine.stats()["nodes"]["far"]["cooks"]

        first = reloaded()
        os.utime(file, (1, 1))
        assert reloaded() == first
        file.write_bytes(file.read_bytes()[:-1] + b"\xff")
        os.utime(file, (1, 1))
        total, cooks = reloaded()
        assert total < first[0] and cooks > first[1]


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_j2c_is_lossless_and_in_the_safe_profile(mode):
    pixels = np.random.default_rng(3).integers(0, 256, (32, 32, 4), np.uint8)
    pixels[..., len(mode) :] = 255
    FORMATS[".j2c"].write(file := io.BytesIO(), pixels)
    assert is_safe_profile(file.getvalue())
    assert np.array_equal(Image.open(file), pixels[..., : len(mode)])


@pytest.mark.parametrize("fault", [{"mct": 1}, {"irreversible": True}, {"no_jp2": False}])
def test_the_profile_check_can_fail(fault):
    Image.new("RGB", (32, 32)).save(file := io.BytesIO(), "JPEG2000", **{"no_jp2": True, "num_resolutions": 6} | fault)
    assert not is_safe_profile(file.getvalue())


@pytest.mark.parametrize(("shape", "fix"), [((36, 64), "--size 64x64"), ((16, 16), "--size 32x32")])
def test_a_j2c_of_the_wrong_size_is_refused_with_the_fix(shape, fix):
    with pytest.raises(ng.Error, match=fix):
        FORMATS[".j2c"].write(io.BytesIO(), np.zeros((*shape, 4), np.uint8))
