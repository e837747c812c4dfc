import itertools
import random

import numpy as np
import pytest
from images.pictures import close, rgba, run, speckle

import nodegraph as ng

RGB, ALPHA = speckle(1)
PICTURE = rgba(RGB, ALPHA)
SWAP = "LUT_3D_SIZE 2\n" + "".join(f"{b} {g} {r}\n" for b, g, r in itertools.product((0, 1), repeat=3))


def rows(table):
    return "".join(f"{r} {g} {b}\n" for r, g, b in table.reshape(-1, 3))


@pytest.fixture
def graded(tmp_path):
    def grade(text, encoding="utf-8", **params):
        (tmp_path / "look.CUBE").write_bytes(text.encode(encoding))
        return run("lut", PICTURE, file=str(tmp_path / "look.CUBE"), **params)

    return grade


def test_a_cube_is_interpolated_in_tetrahedra(graded):
    table = np.random.default_rng(0).random((11, 11, 11, 3))

    def look_up(color):
        corner, fractions = np.divmod(color * 10, 1)
        found = table[tuple(corner.astype(int)[::-1])].copy()
        for axis in np.argsort(-fractions):
            before = table[tuple(corner.astype(int)[::-1])]
            corner[axis] += 1
            found += fractions[axis] * (table[tuple(corner.astype(int)[::-1])] - before)
        return found

    close(graded(f"LUT_3D_SIZE 11\n{rows(table)}"), rgba(np.apply_along_axis(look_up, 2, RGB), ALPHA))


def test_a_1d_table_with_a_domain(graded):
    table = np.random.default_rng(0).random((7, 3))
    wanted = np.dstack([np.interp(RGB[..., c], np.linspace(0.1, 2, 7), table[:, c]) for c in range(3)])
    got = graded(f"LUT_1D_SIZE 7\nDOMAIN_MIN .1 .1 .1\nDOMAIN_MAX 2 2 2\n{rows(table)}", amount=0.5)
    close(got, rgba((RGB + wanted) / 2, ALPHA))


def test_as_people_save_it(graded):
    text = f'# Made by hand\nTITLE "Café #2"\nMAKER_NOTE 7\n\n{SWAP.lower()}\n'
    close(graded(text.replace(" ", "\t ").replace("\n", " \r\n"), "utf-8-sig"), rgba(RGB[..., ::-1], ALPHA))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must have one of"),
        (SWAP[:-6], "has 7 colours, but LUT_3D_SIZE 2 needs 8"),
        (SWAP[:-3], "line 9: expected 3"),
        (SWAP.replace("0 1 0", "0,0 1,0 0,0"), "line 4: expected 3 number.s. such as 0.5"),
        (SWAP.replace("0 1 0", "nan 1 0"), "line 4"),
        ("LUT_3D_SIZE 10000\n", "from 2 to 256"),
        (f"DOMAIN_MAX 0 1 1\n{SWAP}", "domain"),
        (f"LUT_IN_VIDEO_RANGE\n{SWAP}", "video range"),
    ],
)
def test_a_damaged_table_is_named(graded, text, cause):
    with pytest.raises(ng.Error, match=f"look.CUBE.*{cause}"):
        graded(text)


def test_any_mangled_table_gives_finite_colours_or_an_error(graded):
    words = f"DOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n{SWAP}".replace("\n", " \n ").split(" ")
    junk = ["", "\n", "-1", "1e39", "1e-60", "2.5", "inf", "x", "#", "\0", "LUT_1D_SIZE", "1" * 400]
    chance, outcomes = random.Random(0), set()
    for _ in range(150):
        mangled = words.copy()
        mangled[chance.randrange(len(words))] = chance.choice(junk)
        try:
            assert np.isfinite(graded(" ".join(mangled))).all(), mangled
            outcomes.add("read")
        except ng.Error as error:
            assert "look.CUBE" in str(error)
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
