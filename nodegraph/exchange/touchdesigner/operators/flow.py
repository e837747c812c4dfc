"""Operators that every family has: ports, nulls, selects and switches; and those that remember frames."""

from ....errors import GraphError
from ....lang.expr import fn
from ..site import Site
from ..table import converts
from ..top import Top

_FAMILIES = ("TOP", "CHOP", "POP", "SOP", "MAT", "DAT")


def passed(td: Site, op: str, inputs: list[str], **params: object) -> str:
    """A node that gives its input as it is, unless it is a TOP with a resolution of its own."""
    if isinstance(td, Top) and (td.resolution != "useinput" or not any(inputs)) and op != "in":
        return td.draw(op, inputs, None, **params)
    return td.add(op, inputs, None, **params)


@converts(" ".join(f"{side}{family}" for side in ("in", "out") for family in _FAMILIES), idle="select* num*")
def port(td: Site) -> None:
    passed(td, td.op.type.removesuffix(td.op.family), td.inputs[:1])


@converts("nullTOP nullCHOP nullPOP nullSOP nullMAT", idle="cooktype check*")
def null(td: Site) -> None:
    passed(td, "null", td.inputs[:1])


@converts("selectTOP", "top=")
@converts("selectPOP", "pop=")
@converts("selectMAT", "selectmat=")
def select(td: Site) -> None:
    source = td.target("selectmat" if td.op.family == "MAT" else td.op.family.lower(), td.op.family, "COMP")
    if isinstance(td, Top):
        td.lead = source
    passed(td, "null", [td.wire(source)])


@converts("switchTOP switchPOP switchSOP switchMAT switchCHOP", "index=0 blend=off extend=clamp")
def switch(td: Site) -> None:
    inputs = [wire for wire in td.inputs if wire]
    index, last = td["index"], max(len(inputs) - 1, 1)
    match td.word("extend", ("clamp", "loop", "zigzag")):
        case "loop":
            index, inputs = index % max(len(inputs), 1), inputs + inputs[:1]  # The last fades into the first.
        case "zigzag":
            index = last - fn.abs(index % (2 * last) - last)
    passed(td, "switch", inputs, index=index, blend=td["blend"])


@converts("feedbackTOP", "top= reset=off resetpulse=off")
def feedback(td: Top) -> None:
    reset = fn.either(td["reset"], td["resetpulse"])
    passed(td, "feedback", td.inputs[:1], target=td.wire(td.target("top", "TOP", "COMP")), reset=reset)


@converts(
    "cacheTOP",
    "cachesize=32 outputindex=0 interp=off reset=off",
    fixed="active=on step=1 cacheonce=off replace=off prefill=off outputindexunit=indices",
    idle="alwayscook replaceindex",
)
def cache(td: Top) -> None:
    deepest = max(int(td.fixed_number("cachesize")) - 1, 0)
    age = fn.clamp(-(td["outputindex"] if td.on("interp") else fn.round(td["outputindex"])), 0, deepest)
    frames = age if isinstance(td.plain(age), int) else deepest
    if td.plain(frames) > 600:
        raise GraphError("it looks back more than 600 frames")
    td.draw(
        "delay", td.inputs[:1], frames=frames, amount=1 if frames is age else age / max(deepest, 1), reset=td["reset"]
    )


@converts("renderselectTOP", "top= bufferindex=0 colorbufindex=0 format=rgba8fixed")
def render_select(td: Top) -> None:
    td.lead = td.target("top", "TOP")
    index = td["colorbufindex" if td.is_set("colorbufindex") else "bufferindex"]
    td.draw("render_select", [td.wire(td.lead)], index=index)
