"""Field's devices and Ritmolux's presets."""

import json
import math

import numpy as np
import pytest
from cooking import engine, render

import nodegraph as ng
from nodegraph.exchange.importing import losses

KERNEL = "param float v = 0.5 [0, 1]\ncol = vec3(v, t, 0)"


@pytest.fixture
def opened(tmp_path):
    def open_(name, text):
        (tmp_path / name).write_text(text)
        return ng.load(tmp_path / name)

    return open_


def device(domain="pixel"):
    settings = {"width": 6.0, "height": 4.0, "animate": 0.0}
    body = {"code": KERNEL, "params": {"v": 0.25, "gone": 1}, "nodeSettings": settings}
    return json.dumps({"format": "field", "version": 1, "meta": {"author": "Me", "domain": domain}, "device": body})


def test_a_field_device_keeps_its_values_size_and_author(opened):
    graph = opened("a.field", device())
    picture = render(graph, 30)
    assert (picture.shape, graph.exposed["v"].default, graph.data["author"]) == ((4, 6, 4), 0.25, "Me")
    assert picture[0, 0].tolist() == [0.25, 0, 0, 1]


def test_a_bare_kernel_is_a_filter_that_starts_from_black(opened):
    with engine(opened("a.field", "col = 1 - col"), size=(4, 4)) as cooking:
        assert cooking.render()[0, 0].tolist() == [1, 1, 1, 1]
        cooking.set_input(None, np.full((4, 4), 0.25))
        assert cooking.render()[0, 0].tolist() == [0.75, 0.75, 0.75, 1]


def test_a_device_of_another_domain_is_refused(opened):
    with pytest.raises(ng.Error, match="domain is 'audio'"):
        opened("a.field", device("audio"))


def preset(params, rest=""):
    return f'system = "shape_field"\n[params]\n{params}\n{rest}'


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("3 > 2 > 1", 0),
        ("mod(-1.25, 1) + select(bar, 5, 010) + x", 10.75),
        ("lerp(time, 3, 0.5)", 1.75),
        ("hash(1) + noise(1.5)", 0.884168 + 0.612524),
        ("clamp(1 / bass, 0, 2) + max(log(bass), -1) + sqrt(bass - 1)", 1),
    ],
)
def test_a_presets_expressions_keep_their_meaning(opened, expression, value):
    with engine(opened("p.toml", preset(f'pan_x = "{expression}"')), size=(4, 4)) as cooking:
        cooking.render(30)
        assert cooking.value("shape.pan_x") == pytest.approx(value, abs=1e-5)


def test_smoothing_and_holding(opened):
    rest = '[smoothing]\npan_x = { attack = 0.1, release = 9 }\n[hold]\npan_y = "beat"'
    with engine(opened("p.toml", preset('pan_x = "time > 0"\npan_y = "time + 1"', rest)), size=(4, 4)) as cooking:
        cooking.render(6)
        assert cooking.value("shape.pan_x") == pytest.approx(1 - math.exp(-1))
        assert cooking.value("shape.pan_y") == 1


def test_a_preset_draws_its_path_through_the_shoulder_and_names_what_it_drops(opened):
    params = 'color_span = "0.5"\npalette_steps = "1.5"\npoints = "99"\nbloom_amount = "0.2"\ntrails = "0"'
    stops = '{at = 0, color = "ffffff"}, {at = 0.5, color = [1, 1, 1]}, {at = 0.5, color = "#000000"}'
    graph = opened("p.toml", preset(params, f'[palette]\nstops = [{stops}]\n[path]\nd = "M 0 0 H 4 L 2 4 Z"'))
    assert (graph.exposed["palette_steps"].default, graph.exposed["points"].default) == (2, 12)
    assert [loss.node for loss in losses(graph)] == ["bloom_amount"]
    assert graph.path is None
    with engine(graph, size=(40, 40)) as cooking:
        picture = cooking.render()
    white = 1.055 * 0.8 ** (1 / 2.4) - 0.055
    assert picture[[12, 28], 13, 0] == pytest.approx([white, 0], abs=0.01)  # The triangle points down.


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('system = "swarm"', "only 'shape_field'"),
        (preset('scale = "bas * 2"'), "parameter 'scale': unknown name 'bas'"),
        (preset('scale = "time ** 2"'), "not something that a preset's expression can hold"),
        (preset("", '[path]\nd = "M 0 0"\nfill = 1'), "unknown key 'fill'"),
        (preset("", "[palette]"), "one of 'name' and 'stops'"),
    ],
)
def test_a_bad_preset_is_refused_with_its_reason(opened, text, message):
    with pytest.raises(ng.Error, match=message):
        opened("p.toml", text)
