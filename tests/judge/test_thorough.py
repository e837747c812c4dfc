"""Each check finds the fault that a graph was given, and finds nothing in the same graph without it."""

import json

import numpy as np
import pytest
from commands import CLOCK, nodegraph
from cooking import device
from PIL import Image
from pytest import approx

import nodegraph as ng
from nodegraph.jobs import Check, Verdict
from nodegraph.jobs.judging.thorough import judge

SPOTS = "0.5 + 0.4 * sin(p.x * 18.85) * sin(p.y * 18.85)"
HEAVY = "float heavy(vec2 p) { float v = 0.0; for (int i = 0; i < 150; i++) v += sin(p.x * 9.0 + sin(p.y * 7.0 + v * 0.01)); return v / 300.0; }"  # noqa: E501


def patch(grey=SPOTS, tags=(), **exposed):
    """A grey picture, from GLSL in `uv`, the round plane `p`, `t`, and each exposed number."""
    graph = ng.Graph(size=(64, 48), fps=10, duration=4, description="A test.", tags=list(tags))
    for name, notes in exposed.items():
        graph.expose(name, **{"help": "Something.", **notes})
    values = {name: f"={name}" for name in exposed} | ({"t": "=time"} if " t" in grey else {})
    code = "".join(f"uniform float {name};\n" for name in values) + HEAVY * ("heavy" in grey)
    code += "vec4 source(vec2 uv) { vec2 p = (uv - 0.5) * vec2(uResolution.x / uResolution.y, 1.0);"
    graph.add("out", graph.add("glsl", name="draw", code=f"{code} return vec4(vec3({grey}), 1.0); }}", params=values))
    return graph


def findings(graph):
    return judge(graph, lambda event: None, device())


def complaints(graph):
    return [(each.check, each.level, each.parameter or each.node) for each in findings(graph) if each.level != "note"]


def finding(graph, check):
    (found,) = (each for each in findings(graph) if each.check == check)
    return found


def slider(default, low, high, **notes):
    return {"default": default, "range": [low, high], **notes}


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (patch(), None),
        (patch("0.3"), ("flat", "fault", "")),
        (patch(f"({SPOTS}) * step(3.0, t)"), None),  # It only begins late.
        (patch(f"2.0 + {SPOTS}"), ("blown_out", "fault", "")),
        (patch("smoothstep(0.0, 0.08, length(p))"), ("blown_out", "fault", "")),
        (patch(f"{SPOTS} + 0.01 * sqrt(p.x)"), ("finite", "fault", "draw")),
        (patch(f"({SPOTS}) * k", k=slider(0.8, 0.2, 1)), None),
        (patch(f"({SPOTS}) * k", k=slider(0.8, 0, 1)), ("flat", "warning", "k")),
        (patch(f"({SPOTS}) * k", k=slider(0.8, 0.2, 9)), ("blown_out", "warning", "k")),
        (patch(f"({SPOTS}) * sqrt(k)", k=slider(0.8, -1, 1)), ("finite", "fault", "k")),
        (patch(f"({SPOTS}) / k", k=slider(1.5, 1, 2, min=0)), ("finite", "fault", "k")),
        (patch(f"({SPOTS}) * sqrt(k)", k={"default": 0.5}), None),  # No end was promised.
        (patch(k=slider(0.8, 0, 1)), ("parameter", "fault", "k")),
        (patch(f"{SPOTS} + 0.1 * sin(radians(k))", k=slider(0, 0, 360)), None),
        (patch(f"{SPOTS} + 0.1 * k * step(3.0, t)", k=slider(0.5, 0, 1)), None),
        (patch(f"{SPOTS} + 0.1 * k * on", k=slider(0.5, 0, 1), on={"type": "bool"}), None),
        (patch(f"{SPOTS} + 0.1 * hit", hit={"type": "pulse"}), None),
        (patch(hit={"type": "pulse"}), ("parameter", "fault", "hit")),
        (patch(way={"type": "menu", "options": ["a", "b"]}), ("parameter", "fault", "way")),
        (patch(f"{SPOTS} + 1e-6 * t"), ("motion", "warning", "")),
        (patch(SPOTS.replace("p.", "uv.")), ("stretch", "warning", "")),
        (patch("smoothstep(0.4, 0.3, length(uv - 0.5))"), ("stretch", "warning", "")),
        (patch("0.9 - length(p)"), None),
        (patch("0.1 + 0.8 * uv.x"), None),  # A ramp has no shape to lose.
        (patch(f"{SPOTS} + 0.1 * sin(p.x * 9.0 + t * 1.5708)", ["loop"]), None),
        (patch(f"{SPOTS} + 0.1 * sin(p.x * 9.0 + t * 1.1)", ["loop"]), ("loop", "fault", "")),
        (patch(f"{SPOTS} + 0.1 * sin(p.x * 9.0 + t * 1.1)"), None),
        (patch(tags=["tile"]), None),
        (patch(f"{SPOTS} + 0.3 * p.y", ["tile"]), ("tile", "fault", "")),
        (patch("0.5 + heavy(p + t * 0.05)"), ("heavy_source", "warning", "draw")),
        (patch("0.5 + heavy(p) * cos(p.y * 30.0) * sin(0.5 * t)"), None),
        (patch(f"({SPOTS}) * k", k=slider(0.8, 0.2, 1, help="")), ("help", "warning", "k")),
    ],
)
def test_what_is_wrong_is_found_and_nothing_else(graph, expected):
    assert complaints(graph) == ([expected] if expected else [])


def test_motion_is_measured():
    assert finding(patch(), "motion").text == "it is still"
    moving = finding(patch(f"0.5 * ({SPOTS}) + 0.1 * t"), "motion")
    assert moving.numbers["change"] == approx(0.1 * (3.9 - 0.1), abs=0.002)


def test_only_what_cooks_every_frame_has_a_cost():
    graph = patch("0.5 + heavy(p)")
    graph.connect(graph.add("transform", "draw", name="turn", rotation="=time * 9"), "out")
    assert [*finding(graph, "cost").numbers] == ["turn"]
    graph = patch("0.5 + heavy(p + t)")
    graph.connect(graph.add("level", "draw", name="cheap", gamma=2), "out")
    assert [*finding(graph, "cost").numbers] == ["draw", "cheap"]


def test_an_expression_that_fails_at_one_end_and_a_bad_preset():
    graph = patch(f"({SPOTS}) * k", k=slider(1, 0, 2))
    graph.set("draw", "k", "=min(1 / k, 1)")
    assert complaints(graph) == [("cooks", "fault", "k")]
    graph = patch(f"({SPOTS}) * k", k=slider(0.8, 0.2, 1))
    graph.set_preset("dark", {"k": 0})
    assert finding(graph, "flat").text == "in the preset 'dark', the picture is flat: all of it is #000000"


def test_what_is_not_finite_is_found_though_state_hides_it():
    graph = patch()
    last = graph.add("feedback", "draw", target="step")
    code = "vec4 recolor(vec4 c, vec2 uv) { return vec4(c.rgb * 0.99 + 1e-4 * sqrt(0.9 - uv.x), 1.0); }"
    graph.connect(graph.add("glsl", last, name="step", code=code), "out")
    assert complaints(graph) == [("finite", "fault", "step")]


def test_an_effect_gets_a_picture_and_a_listener_gets_a_beat():
    graph = ng.Graph(size=(64, 48), fps=10)
    graph.expose("kick", help="How far the bass turns it.", **slider(20, 0, 40))
    graph.add("out", graph.add("transform", graph.add("in"), rotation="=kick * bass"))
    assert complaints(graph) == [("help", "warning", ""), ("help", "warning", "in")]


def test_an_optional_input_is_left_empty_unless_a_parameter_needs_it():
    graph = patch(f"{SPOTS} + 0.1 * sin(p.x * 9.0 + t)")
    graph.expose("turn", help="Turns the logo.", **slider(0, -20, 20))
    logo = graph.add("transform", graph.add("in", comment="A logo."), rotation="=turn")
    graph.connect(graph.add("composite", logo, "draw"), "out")
    assert complaints(graph) == []
    assert finding(graph, "motion").numbers["change"] > 0.01


def test_text_that_is_read_only_later_is_not_idle():
    graph = patch(f"{SPOTS} + 0.1 * sin(p.x * 9.0 + t)")
    graph.expose("mark", "text", "M 0 0 L 9 0 L 4 9 Z", help="An SVG path.")
    graph.connect(graph.add("switch", "draw", graph.add("shape_field", path="=mark"), index="=time > 3"), "out")
    assert complaints(graph) == []


def test_channels_are_judged_too():
    graph = ng.Graph(fps=10, description="A wave.")
    graph.expose("rate", help="Its rate.", **slider(1, 0.3, 2))
    graph.expose("idle", help="Nothing.")
    graph.add("out", graph.add("chop.lfo", frequency="=rate"))
    assert complaints(graph) == [("parameter", "fault", "idle")]


@pytest.mark.parametrize(("name", "expected"), [("noise.png", []), ("../noise.png", [("outside_file", "warning", "")])])
def test_outside_files(tmp_path, name, expected):
    (folder := tmp_path / "patch").mkdir()
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)).save(folder / name)
    nodes = f'nodes.photo = {{op = "image", file = "{name}"}}\nnodes.out = {{op = "out", inputs = ["photo"]}}'
    (folder / "a.toml").write_text(f'nodegraph = 1\ndescription = "A photo."\n{nodes}')
    assert complaints(ng.load(folder / "a.toml")) == expected


def test_the_job_leaves_its_graph_alone():
    graph, events = patch(k=slider(0.8, 0, 1)), []
    before = graph.to_dict()
    assert not Check([graph], thorough=True).run(events.append)
    assert [event.fault for event in events if isinstance(event, Verdict)] == ["1 fault"]
    assert graph.to_dict() == before


def test_the_command(tmp_path):
    (tmp_path / "clock.toml").write_text(CLOCK)
    patch(k=slider(0.8, 0, 1)).save(tmp_path / "idle.specimen")
    words = "check", "--thorough", "clock.toml", "idle.specimen", "gone.toml"
    lines = nodegraph(*words, status=1, cwd=tmp_path).stdout.decode().splitlines()
    assert [line.split()[0] for line in lines if line[0] != " "] == ["ok", "FAILED", "FAILED"]
    assert "  warning it has no description" in lines
    reports = json.loads(nodegraph(*words, "--json", status=1, cwd=tmp_path).stdout)
    assert [report["ok"] for report in reports] == [True, False, False]
    assert {"check": "parameter", "level": "fault", "parameter": "k"}.items() <= reports[1]["findings"][0].items()
