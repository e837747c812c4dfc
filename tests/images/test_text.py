import font_roboto
import numpy as np
import pytest
from images.pictures import close, patch, run
from PIL import Image, ImageDraw, ImageFont

import nodegraph as ng

FRAME = (240, 100)


def inked(coverage):
    rows, columns = np.nonzero(coverage > 0.01)
    return coverage[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def ink(**params):
    return inked(run("text", frame_size=FRAME, **params)[..., 3])


@pytest.mark.parametrize(
    ("params", "font"), [({}, font_roboto.RobotoBold), ({"font": font_roboto.RobotoThin}, font_roboto.RobotoThin)]
)
def test_it_draws_what_freetype_does(params, font):
    sheet = Image.new("L", FRAME)
    ImageDraw.Draw(sheet).text((10, 60), "Wavy café", 255, ImageFont.truetype(font, 30), anchor="ls")
    close(ink(text="Wavy café", font_size=0.3, align="left", **params), inked(np.asarray(sheet) / 255), 1e-3)


def test_capitals_are_centred_and_coloured_with_no_fringe():
    got = run("text", frame_size=FRAME, text="HOH\r\nHOH", color=[1, 0.5, 0, 0.8])
    rows, columns = np.nonzero(got[..., 3] > 0.4)
    close(np.array([rows.min() + rows.max(), columns.min() + columns.max()]) / 2, [49.5, 119.5], 1.1)
    close(got, got[..., 3:] * [1, 0.5, 0, 1])


def test_layout():
    height, width = ink(text="HHH").shape
    assert ink(text="HHH", tracking=0.4).shape == pytest.approx((height, width + 20), abs=1)
    assert ink(text="HHH\nH", leading=2).shape == pytest.approx((height + 50, width), abs=1)
    assert ink(text="HHH", rotation=90).shape == (width, height)
    assert ink(text="HHH", fit="stretch", margin=0.1).shape == pytest.approx((80, 220), abs=2)
    assert ink(text="H" * 20).shape[1] == pytest.approx(230, abs=3)


def test_a_number_can_be_shown():
    close(ink(text="=6 * 7"), ink(text="42"))


@pytest.mark.parametrize("text", ["", " \n "])
def test_nothing_to_say_is_transparent(text):
    close(run("text", text=text, fit="contain"), 0)


def test_a_missing_letter_gets_a_notice():
    with ng.Engine(patch("text", text="a漢")) as engine:
        engine.render()
        assert "lacks 漢" in engine.notices()["it"][0]


def test_bad_fonts_and_endless_text_are_refused(tmp_path):
    with pytest.raises(ng.Error, match=r"cannot find.*lost\.ttf"):
        run("text", font=str(tmp_path / "lost.ttf"))
    (tmp_path / "bad.ttf").write_bytes(b"not a font at all")
    with pytest.raises(ng.Error, match=r"bad\.ttf' is not a TrueType"):
        run("text", font=str(tmp_path / "bad.ttf"))
    with pytest.raises(ng.Error, match="limit of 10,000"):
        run("text", text="x" * 10_001)
