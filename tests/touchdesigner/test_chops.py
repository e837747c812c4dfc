"""CHOPs, as an expression reads them."""

import math

import numpy as np
import pytest
from cooking import render
from networks import lost, network, op, pixel, shown

STEP = op("step", "constantCHOP", const0value="=absTime.frame > 0")
PAIR = op("pair", "constantCHOP", const0name="x", const0value=3, const1name="y", const1value=-4)


@pytest.mark.parametrize(
    ("chop", "channel", "frame", "wanted"),
    [
        (op("it", "lfoCHOP"), "chan1", 5, 0.5),
        (
            op("it", "lfoCHOP", wavetype="ramp", frequency=0.5, phase=0.25, amp=2, offset=1, channelname="t[xy]"),
            "ty",
            30,
            2,
        ),
        (op("it", "lfoCHOP", wavetype="tri", bias=0.6), "chan1", 24, 1),
        (op("it", "lfoCHOP", wavetype="square"), "chan1", 40, -1),
        (op("it", "mathCHOP", "pair", preop="pos", chanop="add", preoff=1, gain=2, fromrange2=4), "x", 0, 4),
        (op("it", "mathCHOP", "pair", "pair", chopop="mul", postop="negate"), "y", 0, -16),
        (op("it", "mathCHOP", "pair", "step", gain=0.4, integer="ceiling"), "chan1", 1, 1),
        (op("it", "lagCHOP", "step"), "chan1", 12, 0.9),
        (op("it", "speedCHOP", "pair", limittype="loop"), "x", 30, 0.5),
        (op("it", "selectCHOP", chop="pair", channames="y", renameto="z"), "z", 0, -4),
        (op("it", "mergeCHOP", "step", "pair"), "y", 0, -4),
        (op("it", "parameterCHOP"), "Gain", 0, 7),
    ],
)
def test_value(chop, channel, frame, wanted):
    graph = network(
        STEP, PAIR, chop, *shown(f"=op('it')['{channel}']"), custom_pars={"P": [{"name": "Gain", "value": 7}]}
    )
    assert not lost(graph)
    assert pixel(graph, frame)[0] == pytest.approx(wanted, abs=1e-6)


def test_a_filter_is_half_way_after_half_its_width():
    graph = network(STEP, op("it", "filterCHOP", "step"), *shown("=op('it')[0]"))
    assert [pixel(graph, frame)[0] for frame in (3, 30, 70)] == pytest.approx([0, 0.55, 1], abs=0.06)


def test_noise_is_a_fixed_curve_unless_it_is_time_sliced():
    curve = network(op("it", "noiseCHOP"), op("picture", "choptoTOP", chop="it"))
    row = render(curve)[0, :, 0]
    assert len(row) == 601 and row.std() > 0.1 and np.array_equal(render(curve, 50)[0, :, 0], row)
    for moving in ({"timeslice": True}, {"end": 0, "tx": "=absTime.seconds"}):
        live = network(op("it", "noiseCHOP", **moving), *shown("=op('it')[0]"))
        assert not math.isclose(pixel(live, 0)[0], pixel(live, 50)[0])
