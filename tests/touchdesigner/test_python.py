"""Python expressions, translated."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from networks import comp, dat, lost, network, op, pixel, shown, sized

from nodegraph.lang.expr import evaluate
from nodegraph.lang.syntax import parse

PAGES = {
    "Main": [
        {"name": "Speed", "style": "Float", "default": 2.5},
        {"name": "On", "style": "Toggle", "default": True},
        {"name": "Mode", "style": "Menu", "menuNames": ["low", "mid", "high"], "default": "high"},
        {"name": "Side", "style": "Menu", "menuNames": ["64", "128"], "default": "128"},
        {"name": "Word", "style": "Str", "default": "abc"},
        {"name": "Source", "style": "TOP", "default": "wide"},
    ]
}
AROUND = [
    op("wide", "constantTOP", alpha="=parent().par.Speed / 10", **sized(12, 3)),
    op(
        "knobs",
        "constantCHOP",
        keys={"sequences": {"const": [{"value": 4}, {"name": "gain", "value": "=absTime.frame"}]}},
    ),
    dat("rows", [["name", "size"], ["a", "1.5"], ["b", "7"]], "tableDAT"),
    comp(
        "settings", custom_pars={"P": [{"name": "Depth", "style": "Int", "value": 6}]}, parameters={"opshortcut": "Set"}
    ),
]
ROOT = {"parentshortcut": "Top", "iop0shortcut": "Own", "iop0op": "./settings"}


def translated(source):
    return network(
        *shown(source, name="show12"), *AROUND, op("out1", "outTOP", "show12"), custom_pars=PAGES, parameters=ROOT
    )


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("parent().par.Speed", 2.5),
        ("parent.Top.par.Speed.eval() * 2", 5),
        ("me.parent(1).par['Speed'].val  # a remark", 2.5),
        ("op('..').par.Speed ** 2 % 4", 2.25),
        ("absTime.seconds + absTime.frame + absTime.stepSeconds * 60", 11 + 660 + 1),
        ("me.time.seconds * 100 + me.time.frame", 100 + 61),
        ("mod.math.sin(math.radians(30)) + math.log(8, 2) + math.pi", 3.5 + math.pi),
        ("int(-parent().par.Speed) + round(parent().par.Speed / 7, 2)", -2 + 0.36),
        ("max(1, parent().par.Speed, 2) + min([3, 4]) + len([1, 2])", 7.5),
        ("tdu.remap(parent().par.Speed, 2, 3, 10, 20) + tdu.clamp(9, 0, 1)", 16),
        ("3 if parent().par.On and not parent().par.Speed > 3 else 4", 3),
        ("1 < parent().par.Speed < 2 or 9", 9),
        ("parent().par.Mode.menuIndex + int(parent().par.Mode)", 4),
        ("(parent().par.Mode == 'high') + 2 * (parent().par.Mode.eval() in ('low', 'mid'))", 1),
        ("int(parent().par.Side.eval()) + len(parent().par.Mode.eval())", 132),
        ("[5, 6, 7][parent().par.Mode.menuIndex]", 7),
        ("ord(parent().par.Word.eval()[1]) + len(parent().par.Word.eval())", 101),
        ("op('knobs')['gain'] + op('knobs')[0].eval() + op('knobs')['chan1']", 668),
        ("op('rows')['b', 'size'] + float(op('rows')[1, 1].val) + op('rows').numRows", 11.5),
        ("op('wide').par.alpha + op('wide').par.colorr", 1.25),
        ("op('wi' + 'de').width / parent().par.Source.eval().height + me.digits", 16),
        ("op(f'wide').height if op('wide') is not None else 0", 3),
        ("op('settings').par.Depth + op.Set.par.Depth + ipar.Own.Depth + iop.Own.par.Depth", 24),
    ],
)
def test_an_expression_has_pythons_value(source, value):
    graph = translated(f"={source}")
    assert list(lost(graph)) == ["note"] * ("Word" in source)
    assert pixel(graph, 660)[0] == pytest.approx(value)


def test_translations_stay_live_and_readable():
    graph = translated("=absTime.seconds*parent().par.Speed.eval() + [0, 10, 20][parent().par.Mode.menuIndex]")
    assert graph.nodes["show12"].params["v"][0].startswith("=time * Speed + ")
    assert pixel(graph, 60, Speed=3, Mode="mid")[0] == 13


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("random.random()", "'random.random..' cannot be translated"),
        ("[x for x in (1, 2)][0]", "cannot be translated"),
        ("parent().ext.Tool.Value", "cannot be translated"),
        ("parent(2).par.Speed", "outside this file"),
        ("op('gone')[0]", "no operator 'gone'"),
        ("me.par.vec0valuex + 1", "depends on itself"),
        ("op('wide').par.unheard", "no known default"),
        ("1 +", "not a Python expression"),
        ("'abc' * 2", "expected a number"),
        ("-" * 3000 + "1", "nested too deeply|cannot be read"),
    ],
    ids=range(10),
)
def test_what_cannot_be_translated_names_its_parameter(source, reason):
    with pytest.raises(Exception, match=f"parameter 'vec0valuex'.*({reason})"):
        pixel(translated(f"={source}"))


def test_python_is_never_run(tmp_path):
    graph = translated(f"=open({str(tmp_path / 'ran')!r}, 'w').write('x')")
    assert "never run" in lost(graph)["show12"] and not (tmp_path / "ran").exists()


def test_parameters_that_double_at_each_step_are_refused():
    levels = [
        op(f"l{n + 1}", "levelTOP", opacity=f"=op('l{n}').par.opacity + op('l{n}').par.opacity") for n in range(60)
    ]
    assert "4,000 terms" in lost(network(op("l0", "levelTOP", opacity="=absTime.seconds"), *levels))["l60"]


def test_an_inner_name_does_not_hide_an_outer_one():
    def knob(value):
        return op("knob", "constantCHOP", const0value=value)

    values = shown("=parent().par.Speed", "=parent(2).par.Speed", "=op('knob')[0]", "=op('../knob')[0]")
    own = {
        "P": [
            {"name": "Speed", "style": "Float", "value": "=parent().par.Speed * me.par.Twice"},
            {"name": "Twice", "value": 2},
        ]
    }
    graph = network(
        comp("inner", *values, knob(3), op("out1", "outTOP", "show"), custom_pars=own), knob(4), custom_pars=PAGES
    )
    assert pixel(graph, Speed=7) == [14, 7, 3, 4]


def test_a_parameter_that_was_driven_from_outside_is_left_to_the_user():
    pages = {
        "P": [{"name": "Gain", "default": 3, "value": "=op('/audio/level')[0]"}, {"name": "Odd", "value": "=dice()"}]
    }
    graph = network(*shown("=parent().par.Gain"), *shown("=parent().par.Odd", name="odd"), custom_pars=pages)
    assert pixel(graph, node="show")[0] == 3 and "'Gain'" in lost(graph)["note"]
    assert "'dice()' cannot be translated" in lost(graph)["odd"]


SOURCES = st.recursive(
    st.sampled_from(["absTime.seconds", "0", "1", "2", "0.25", "(-3)", "True"]),
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "//", "%", "<", "==", "and", "or"]), inner).map(" ".join),
        st.tuples(st.sampled_from(["-", "not ", "int", "abs", "round", "bool", ""]), inner).map(
            "({0[0]}({0[1]}))".format
        ),
        st.tuples(inner, inner, inner).map("({0[0]} if {0[1]} else {0[2]})".format),
    ),
    max_leaves=8,
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(SOURCES)
def test_any_arithmetic_agrees_with_python(source):
    try:
        wanted = eval(source.replace("absTime.seconds", "1.75"))
    except ZeroDivisionError:
        return
    value = network(*shown(f"={source}")).nodes["show"].params["v"][0]
    if isinstance(value, str):
        value = evaluate(parse(value), lambda name: 1.75)
    assert value == pytest.approx(float(wanted))
