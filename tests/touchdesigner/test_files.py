"""Every version and construct of the file format, and its limits."""

import json

import pytest
from cooking import engine
from hypothesis import given, settings
from hypothesis import strategies as st
from networks import SHOW, comp, dat, loaded, lost, network, op, opened, pixel, shown, sized

import nodegraph as ng
from nodegraph import errors
from nodegraph.exchange.touchdesigner.parsing import parse

YAML = """\
format: tdxn
version: '2.1'
network_path: /project1/glow
comment: A flat colour.
custom_pars:
  Look:
  - {name: Gain, style: Float, default: 0.25, value: 0.5}
type_defaults:
  glslTOP:
    parameters: {format: rgba32float, resolutionw: 9, resolutionh: 1}
operators:
- {name: out1, type: outTOP, inputs: [/project1/glow/draw], parameters: {label: =me.name}}
- name: draw
  type: glslTOP
  parameters: {pixeldat: draw_pixel, computedat: nowhere, resolutionw: 1}
  sequences:
    vec:
    - {valuex: 1, valuey: 1}
    - {}
    - {name: v, valuex: =parent().par.Gain, valuey: ~parent().par.Gain, valuez: 1e-07, valuew: on}
- {name: draw_info, type: infoDAT, dat_read_only: true, dock: draw}
- name: draw_pixel
  type: textDAT
  dat_content: |
    uniform vec4 v;
    out vec4 ink;
    void main() { ink = v; }
"""
LONG_NAMES = {"vec2name": "v", "vec2valuez": 1e-7, "vec2valuew": 1, "pixeldat": "text", **sized(1, 1)}
EARLIEST = {
    "format": "tdn",
    "version": "1.0",
    "root": "/glow",
    "custom_pars": [{"name": "Gain", "page": "Look", "style": "Float", "value": 0.5}],
    "operators": [
        {
            "name": "out1",
            "type": "outTOP",
            "flags": {"display": True},
            "inputs": [{"index": 0, "source": "/glow/draw"}],
        },
        op(
            "draw",
            "glslTOP",
            vec2valuex={"expr": "parent().par.Gain"},
            vec2valuey={"bind": "parent().par.Gain"},
            **LONG_NAMES,
        ),
        dat("text", SHOW),
    ],
}
PLAIN = [op("draw", "glslTOP", vec2valuex=0.5, vec2valuey=0.5, **LONG_NAMES), dat("text", SHOW.splitlines())]


@pytest.mark.parametrize(
    "text",
    [
        YAML,
        "\ufeff\n\n" + YAML.replace("\n", "\r\n"),
        f"%YAML 1.1\n---\n{YAML}future_key: [1]\n...\n",
        YAML.replace("{format: rgba32float,", "{<<: {format: rgba32float},").replace(
            "0.25, value: 0.5", "&a 0.5, value: *a"
        ),
        json.dumps(EARLIEST, indent="\t"),
        json.dumps({"format": "tdn", "version": "1.5", "operators": PLAIN}),
        json.dumps({"_embody_tdn": 1, "sha256": "0", "tdn": {"operators": PLAIN}}),
        " \n" + json.dumps(PLAIN),
    ],
    ids=["2.1", "windows", "marked", "aliases", "earliest", "lines", "wrapped", "bare"],
)
def test_every_version_gives_the_same_picture(text):
    graph = opened(text)
    assert pixel(graph) == pytest.approx([0.5, 0.5, 1e-7, 1])
    assert not lost(graph)


def test_the_root_names_and_describes_the_graph_and_it_has_no_path(tmp_path):
    graph = loaded(tmp_path, {"glow.tdxn": YAML})
    assert (graph.title, graph.data["description"], graph.path) == ("glow", "A flat colour.", None)
    graph.save(tmp_path / "glow.toml")
    assert pixel(ng.load(tmp_path / "glow.toml"), Gain=0.75)[0] == 0.75


def test_credit_is_taken_from_custom_parameters():
    about = [
        {"name": "Author", "style": "Str", "value": "A. Studio"},
        {"name": "License", "style": "Str", "default": "MIT"},
    ]
    data = network(custom_pars={"About": about}).data
    assert (data["author"], data["license"]) == ("A. Studio", "MIT")


def test_a_newer_version_opens_with_a_note():
    assert "version 3.0" in lost(opened(YAML.replace("'2.1'", "'3.0'")))["glow_note"]
    assert not lost(opened(YAML.replace("'2.1'", "'2.2'")))


def test_yaml_is_read_as_embody_writes_it():
    words = parse("operators: [y, n, =, off, Yes, 1e-07, 1.5e-07, -3, '7', 2026-01-02, null]")["operators"]
    assert words == ["y", "n", "=", False, True, "1e-07", 1.5e-7, -3, "7", "2026-01-02", None]


def test_flags_come_from_type_defaults_only_where_an_operator_has_none():
    levels = [op("a", "levelTOP", "show", invert=1), op("b", "levelTOP", "a", invert=1, keys={"flags": ["viewer"]})]
    graph = network(*shown(0.25), *levels, type_defaults={"levelTOP": {"flags": ["bypass"]}})
    assert graph.nodes["a"].table["bypass"] and pixel(graph)[0] == 0.75


def test_custom_parameters_are_exposed():
    pages = {
        "Look": [
            {"name": "Count", "style": "Int", "default": 5, "value": 9, "clampMin": True, "max": 3, "normMax": 20},
            {"name": "Tint", "style": "RGBA", "size": 3, "default": [1, 0.5, 0], "help": ["Hue.", "Hue.", "Hue."]},
            {"name": "Place", "style": "XYZW", "values": [3, "=absTime.seconds"], "clampMax": [True, False], "max": 2},
            {"name": "Title", "style": "Header"},
        ],
        "More": [
            {"name": "Mode", "style": "Menu", "menuNames": ["a", "b", False], "value": False, "label": "Way"},
            {"name": "Kind", "style": "Menu", "menuNames": ["a", "b"], "default": 1},
            {"name": "Words", "style": "Str", "value": "==x"},
            {"name": "Live", "style": "Toggle", "default": True},
            {"name": "Kick", "style": "Pulse"},
            {"name": "Double", "style": "Float", "defaultMode": "expression", "defaultExpr": "me.par.Count * 2"},
        ],
    }
    graph = network(
        *shown(*(f"=parent().par.{name}" for name in ("Tintg", "Placex", "Placey", "Double"))), custom_pars=pages
    )
    found = {name: (param.type, param.default) for name, param in graph.exposed.items()}
    assert found == {
        **{
            "Count": ("int", 9),
            "Tint": ("color", [1, 0.5, 0]),
            "Place": ("vec2", [2, "=time"]),
            "Mode": ("menu", "off"),
        },
        **{"Kind": ("menu", "b"), "Words": ("text", "==x"), "Live": ("bool", True), "Kick": ("pulse", False)},
        "Double": ("float", "=Count * 2"),
    }
    count = graph.exposed["Count"]
    assert (count.min, count.max, count.range, count.group) == (0, None, [0, 20], "Look")
    assert (graph.exposed["Tint"].help, graph.exposed["Mode"].label) == ("Hue.", "Way")
    assert pixel(graph, 30) == [0.5, 2, 0.5, 18]
    assert pixel(graph, Place=[7, 7], Count=2) == [0.5, 2, 7, 4]


def test_templates_take_each_components_own_values():
    templates = {"look": [{"name": "Gain", "style": "Float", "default": 1}, {"name": "At", "style": "XY"}]}
    inside = [*shown("=parent().par.Gain", "=parent().par.Aty"), op("out1", "outTOP", "show")]
    graph = network(
        comp("a", *inside, custom_pars={"Look": {"$t": "look", "At": [2, 3]}}),
        comp("b", *inside, custom_pars={"Look": {"$t": "look", "Gain": "=4 + 1"}}),
        comp("c", custom_pars={"Look": {"$t": "missing"}}),
        comp("twin", parameters={"clone": "a"}, custom_pars={"Look": {"$t": "look", "Gain": 8}}),
        par_templates=templates,
    )
    assert [pixel(graph, node=name)[:2] for name in ("a", "b", "twin")] == [[1, 3], [5, 0], [8, 0]]
    assert "template 'missing'" in lost(graph)["c"]


def test_connectors_go_by_order_and_then_by_name():
    ports = [op("in10", "inTOP"), op("in2", "inTOP"), op("z", "inTOP", connectorder=-1)]
    outs = [op("out2", "outTOP", "in2"), op("out1", "outTOP", "in10")]
    inner = comp("box", *ports, *outs, inputs=[None, "a", "b"])
    graph = network(*shown(1, name="a"), *shown(2, name="b"), inner, op("out1", "outTOP", "box"))
    assert [port.name for port in graph.nodes["box"].interface.inputs] == ["z", "in2", "in10"]
    assert pixel(graph)[0] == 2 and "which output of 'box'" in lost(graph)["out1_note"]


def test_a_select_reaches_into_and_out_of_components():
    here = comp("here", comp("deep", op("pick", "selectTOP", top="../../there/show"), op("out1", "outTOP", "pick")))
    graph = network(here, comp("there", *shown(7)), op("got", "selectTOP", top="here/deep/out1"))
    assert pixel(graph)[0] == 7


def test_positions_comments_and_annotations():
    note = {"title": "Source", "text": "Makes it.", "position": [-50, -50], "size": [300, 400], "color": [1, 0, 0]}
    tiles = [
        op("low", "constantTOP", keys={"size": [130, 90]}),
        op("high", "nullTOP", "low", keys={"position": [500, 200], "size": [130, 90], "comment": "Kept."}),
        op("annotate1", "annotateCOMP"),
    ]
    graph = network(*tiles, annotations=[note])
    (x, y), (far_x, far_y) = (graph.nodes[name].table["pos"] for name in ("low", "high"))
    assert far_x > x + 160 and far_y < y - 114 and graph.nodes["high"].table["comment"] == "Kept."
    frame = graph.data["frames"]["frame1"]
    assert frame["pos"][0] < x < frame["pos"][0] + frame["size"][0] < far_x
    assert frame["pos"][1] < y < frame["pos"][1] + frame["size"][1]
    assert (frame["title"], frame["text"]) == ("Source", "Makes it.") and "annotate1" not in graph.nodes


def external(file):
    return {"operators": [shown(3)[0], op("show_text", "textDAT", file=file), op("out1", "outTOP", "show")]}


@pytest.mark.parametrize("marker", ["show.toe", ".git/HEAD"])
def test_the_home_folder_is_not_a_project(tmp_path, monkeypatch, marker):
    monkeypatch.setenv("HOME", str(tmp_path))
    graph = loaded(tmp_path, {"Downloads/fx.tdn": external("../notes.txt"), "notes.txt": SHOW, marker: ""})
    assert "outside the project's folder" in "".join(lost(graph).values())


@pytest.mark.parametrize("marker", ["show.toe", ".git/HEAD"])
def test_files_are_found_from_the_projects_folder(tmp_path, marker):
    host = {"operators": [comp("fx", tdn_ref="parts/fx.tdn", type="containerCOMP"), op("out1", "outTOP", "fx")]}
    files = {"lab/top.tdn": host, "parts/fx.tdn": external("parts\\fx\\a.glsl"), "parts/fx/a.glsl": SHOW, marker: ""}
    assert pixel(loaded(tmp_path, files))[0] == 3


def test_with_no_project_only_its_own_folder_is_read(tmp_path):
    assert pixel(loaded(tmp_path, {"lab/fx.tdn": external("lab/a.glsl"), "lab/a.glsl": SHOW}))[0] == 3
    (tmp_path / "private.glsl").write_text(SHOW)
    (tmp_path / "lab/link.glsl").symlink_to(tmp_path / "private.glsl")
    for name in ("private.glsl", "../private.glsl", "link.glsl", str(tmp_path / "private.glsl"), "C:/private.glsl"):
        graph = loaded(tmp_path, {"lab/fx.tdn": external(name)})
        assert "project's folder" in lost(graph)["show"] and "TDOutputSwizzle" not in str(graph.to_dict())


def test_a_linked_network_is_packed_whole(tmp_path):
    host = 'nodegraph = 1\n[nodes.fx]\nop = "component"\nfile = "lab/fx.tdn"\n[nodes.out]\nop = "out"\ninputs = ["fx"]'
    graph = loaded(tmp_path, {"host.toml": host, "lab/fx.tdn": external("lab/a.glsl"), "lab/a.glsl": SHOW})
    graph.save(tmp_path / "host.specimen")
    (tmp_path / "lab/a.glsl").unlink()
    assert pixel(ng.load(tmp_path / "host.specimen"))[0] == 3


@pytest.mark.parametrize(
    ("operator", "reason"),
    [
        (op("it", "kinectTOP"), "kinectTOP: there is no operator like it"),
        (op("it", "levelTOP", "show", stepping=True), "parameter 'stepping' is set"),
        (op("it", "compositeTOP", "show", "show", operand="yfilm"), "parameter 'operand' is 'yfilm'"),
        (op("it", "levelTOP", "show", opacity="half"), "parameter 'opacity': expected a number"),
        (op("it", "nullTOP", "gone"), "its input 'gone' is not in the file"),
        (op("it", "constantTOP", keys={"flags": ["lock"]}), "locked"),
        (op("it", "glslTOP", pixeldat="gone"), "names 'gone'"),
        (comp("it", tox_ref="parts/it.tox"), "parts/it.tox"),
        (comp("it", palette_clone=True), "palette"),
        (comp("it", tdn_ref="gone.tdn"), "cannot find the file 'gone.tdn'"),
        ({"name": "it", "type": "levelTOP", "parameters": [1]}, "'parameters' must be a map"),
        ({"name": "it"}, "no type"),
    ],
)
def test_what_is_not_carried_over_fails_only_the_renders_that_need_it(operator, reason):
    graph = network(*shown(1), operator, op("out1", "outTOP", "it"))
    assert reason in lost(graph)["it"]
    assert pixel(graph, node="show")[0] == 1
    with pytest.raises(ng.Error, match=r"node 'it'.*not imported"):
        pixel(graph)


def test_a_bypassed_operator_needs_no_equal():
    assert pixel(network(*shown(4), op("it", "kinectTOP", "show", keys={"flags": ["bypass"]})))[0] == 4


def test_scripts_are_listed_and_never_run(tmp_path):
    script = dat("start", f"open({str(tmp_path / 'ran')!r}, 'w')", "executeDAT")
    graph = network(*shown(1), script)
    with engine(graph) as cooking:
        cooking.render(0)
    assert "never run" in lost(graph)["start"] and not (tmp_path / "ran").exists()


def nested(depth):
    return comp("a", *([nested(depth - 1)] if depth > 1 else []))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no list of 'operators'"),
        ("format: other\noperators: []", "its format is 'other'"),
        ('{"operators": [\n1,,]}', "line 2: this is not valid JSON"),
        ("operators:\n- a: [1\n- b", "line 4: this is not valid YAML"),
        ("operators: !!python/object/apply:print [1]", "has no place"),
        ("operators: &a [*a]", "refers to itself"),
        ("operators: []\noperators: []", "twice"),
        ("operators: " + "[" * 100_000, "past the limit"),
        ("[" * 100_000, "past the limit"),
        ("a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "past the limit"),
        (json.dumps([nested(33)]), "limit of 32 levels"),
        (json.dumps([{}] * 50_001), "limit of 50,000 nodes"),
        (json.dumps([comp("a", tdn_ref="network.tdn")]), "'network.tdn' contains itself"),
        (json.dumps(shown("=" + "1+" * 5000 + "1")), "10,000 characters"),
    ],
    ids=range(14),
)
def test_a_file_that_cannot_be_opened_says_why(text, message):
    with pytest.raises((errors.FileError, errors.LimitError), match=message):
        opened(text)


def test_the_deepest_nesting_and_a_long_chain_open():
    assert len(list(network(nested(32)))) == 32
    chain = [op(f"n{n + 1}", "levelTOP", f"n{n}") for n in reversed(range(1500))]
    graph = network(*chain, op("n0", "constantTOP", format="rgba16float"))
    assert not lost(graph) and graph.nodes["n1500"].table["format"] == "rgba16f"


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from places(item)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.integers(0, 999),
    st.sampled_from([None, True, -1, 1e308, 0.5, "", "=", "=me", "a b", "..", [], [[]], {}, {"a": []}]),
)
def test_any_field_of_the_wrong_shape_gives_a_graph_or_an_error(place, wrong):
    data = parse(YAML)
    data["custom_pars"]["Look"].append(
        {"name": "M", "style": "Menu", "menuNames": ["a"], "size": 1, "min": 0, "help": ""}
    )
    data["operators"].append(comp("c", op("in1", "inTOP", connectorder=1), inputs=["draw"], flags=[], position=[0, 0]))
    data["annotations"] = [{"title": "", "size": [1, 1]}]
    found = list(places(data))
    holder, key = found[place % len(found)]
    holder[key] = wrong
    try:
        assert isinstance(opened(json.dumps(data)), ng.Graph)
    except ng.Error as error:
        assert error.cause
