from types import SimpleNamespace

import mido
import pytest

import nodegraph as ng
from nodegraph.graph.graph import Graph
from nodegraph.graph.node import Node
from nodegraph.live import show
from nodegraph.live.control import Controller, learn
from nodegraph.live.devices import Osc
from nodegraph.live.mapping import Move
from nodegraph.live.tempo import Metronome


@pytest.fixture
def desk():
    graph = Graph()
    graph.expose("amount", default=5, min=0, max=10)
    graph.expose("count", "int", 2, range=[0, 4])
    graph.expose("mode", "menu", "a", options=["a", "b", "c"])
    graph.expose("lit", "bool")
    graph.expose("burst", "pulse")
    graph.expose("tint", "color", "#000000")
    graph.expose("colors", "palette", ["#000000", "#000000"])
    graph.expose("title", "text")
    graph.expose("clip", "file")
    graph.insert("group", {"op": "component", "exposed": {"depth": {"type": "float", "range": [0, 2]}}})
    graph.set_preset("calm", {"amount": 1})
    graph.set_preset("wild", {"amount": 9, "mode": "c", "tint": "#ffffff", "colors": ["#ff0000", "#0000ff"]})
    notices = []
    pulses = []
    player = SimpleNamespace(
        graph=graph,
        edit=lambda id, *setting: graph.set(Node(graph, id), *setting),
        pulse=lambda _, name: pulses.append(name),
    )
    controller = Controller(player, notices.append, fade=0)
    controller.pulses = pulses
    controller.notices = notices
    return controller


def value(desk, name):
    return desk.graph.exposed[name].default


def midi(desk, kind, **fields):
    desk.receive(Move.of(mido.Message(kind, **fields)))


def knob(desk, *positions, control=7, channel=0):
    for position in positions:
        midi(desk, "control_change", control=control, value=position, channel=channel)


def control(desk, name, **table):
    desk.graph.change(("controls", name), table)


def test_learning_stores_the_next_control_in_the_graph(desk):
    learn(desk.graph, "group.depth", Move.of(mido.Message("control_change", control=21, channel=2)))
    assert desk.graph.to_dict()["controls"] == {"group.depth": {"midi": "cc 21", "channel": 3}}
    knob(desk, 127, control=21, channel=2)
    knob(desk, 0, control=21, channel=0)
    assert desk.graph["group"].value("depth") == 2


@pytest.mark.parametrize(
    ("name", "extra", "position", "expected"),
    [
        ("amount", {}, 127, 10),
        ("amount", {"range": [8, 2]}, 0, 8),
        ("amount", {"range": [0, 99]}, 127, 10),
        ("count", {}, 96, 3),
        ("mode", {}, 64, "b"),
        ("lit", {}, 127, True),
        ("tint.g", {}, 127, [0, 1, 0, 1]),
    ],
)
def test_a_knob_covers_the_range(desk, name, extra, position, expected):
    control(desk, name, midi="CC07", **extra)
    knob(desk, position)
    assert (value(desk, name.split(".")[0]), desk.notices) == (expected, [])


def test_soft_takeover_waits_for_the_knob_to_reach_the_value(desk):
    control(desk, "amount", midi="cc 7", takeover=True)
    knob(desk, 0, 20, 50)
    assert value(desk, "amount") == 5
    knob(desk, 80, 127)
    assert value(desk, "amount") == 10
    desk.recall("calm")
    knob(desk, 100)
    assert value(desk, "amount") == 1
    knob(desk, 0)
    assert value(desk, "amount") == 0


def test_a_pad_toggles_and_fires_a_pulse(desk):
    control(desk, "lit", midi="note 36", toggle=True)
    control(desk, "burst", midi="note 36")
    seen = []
    for _ in range(2):
        midi(desk, "note_on", note=36, velocity=5)
        midi(desk, "note_on", note=36, velocity=0)
        seen.append(value(desk, "lit"))
    assert (seen, desk.pulses) == ([True, False], ["burst", "burst"])


def test_presets_by_key_program_pad_and_osc(desk):
    control(desk, "preset/calm", midi="note 40", key="Q")
    ways = [Move("key 2", 1), Move("key q", 1), Move("program 1", 1, 1), Move("note 40", 0.2, 1)]
    ways += [Osc("/preset", ("wild",)), Osc("/preset/calm", (1.0,)), Osc("/preset", (1,)), Osc("/preset/calm", ())]
    seen = []
    for way in ways:
        desk.receive(way)
        seen.append((value(desk, "amount"), value(desk, "mode")))
    assert seen == [(9, "c"), (1, "a")] * 4


def test_a_preset_fades_and_a_hand_takes_a_parameter_out_of_it(desk):
    desk.receive(Osc("/preset", ("wild", 2.0)))
    desk.advance(1)
    assert (value(desk, "amount"), value(desk, "tint")) == (7, [0.5, 0.5, 0.5, 1])
    assert value(desk, "colors")[0]["color"] == [0.5, 0, 0, 1]
    desk.receive(Osc("/amount", (3.0,)))
    desk.advance(2.5)
    assert (value(desk, "amount"), value(desk, "tint"), value(desk, "mode")) == (3, "#ffffff", "c")


def test_osc_addresses(desk):
    for address, *values in [
        ("/amount", 99),
        ("/group/depth", 0.5),
        ("/tint", 1, 0, 0),
        ("/tint/b", 1.0),
        ("/mode", "b"),
    ]:
        desk.receive(Osc(address, tuple(values)))
    desk.receive(Osc("/title", ("=time",)))
    assert [value(desk, name) for name in ("amount", "tint", "mode", "title")] == [10, [1, 0, 1, 1], "b", "==time"]
    assert (desk.graph["group"].value("depth"), desk.notices) == (0.5, [])


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (Osc("/amont", (1,)), "did you mean 'amount'"),
        (Osc("/amount", (float("nan"),)), "finite"),
        (Osc("/amount", (b"blob",)), "finite"),
        (Osc("/amount", ()), "expected numbers"),
        (Osc("/amount", (1, 2)), "expected a number"),
        (Osc("/", (1,)), "unknown parameter"),
        (Osc("/clip", ("other.mp4",)), "cannot be set from the network"),
        (Osc("/preset", (7,)), "unknown preset"),
        (Move("cc 1", 1, 1), "'midi' must be like"),
    ],
)
def test_a_mistake_is_a_notice_and_changes_nothing(desk, event, cause):
    control(desk, "amount", midi="knob 1")
    before = desk.graph.to_dict()
    desk.receive(event)
    assert cause in desk.notices[0] and desk.graph.to_dict() == before


def test_taps_and_midi_clock_set_the_tempo():
    metronome = Metronome()
    for now in (10, 10.51, 10.99, 11.5):
        metronome.tap(now)
    names = metronome.names(11.75)
    assert (names["tempo"], names["beat_phase"], names["beat_in_bar"]) == pytest.approx((120, 0.5, 3), rel=0.01)
    metronome.clock("start", 20)
    for tick in range(24 * 5 + 7):
        metronome.clock("clock", now := 20 + tick * 60 / 140 / 24)
    names = metronome.names(now)
    assert (names["tempo"], names["beat_phase"], names["bar_index"]) == pytest.approx((140, 0.25, 1))
    assert metronome.names(now + 3) == {}


def test_a_components_presets_fade_and_rest_as_the_graphs_do(desk):
    graph = desk.graph
    graph.set("group", "depth", 0.5)
    graph.set_preset("deep", {"depth": 1.5}, "group")
    graph.set_preset("plain", {}, "group")
    desk.receive(Osc("/preset", ("group/deep", 2)))
    desk.advance(1)
    assert graph["group"].value("depth") == 1
    desk.advance(2)
    assert graph["group"].value("depth") == 1.5
    desk.receive(Osc("/preset/group/plain", ()))
    assert graph["group"].value("depth") == 0.5
    desk.receive(Osc("/preset", ("deep",)))
    assert "group/deep" in desk.notices[-1]


def test_play_sets_the_seed_as_render_does():
    graph = ng.load("kaleidoscope")
    show._set_up(show.Show("kaleidoscope", values={"seed": "7", "warmup": "3", "segments": "5"}), graph)
    assert (graph.root.setting("warmup"), graph.exposed["segments"].default) == (3, 5)
    assert graph.root.setting("seed") == 7
