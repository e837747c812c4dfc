"""TOPs that join several pictures."""

from functools import reduce

from ....lang.expr import fn
from ..table import converts
from ..top import CHANNELS, EXTENDS, Top
from .space import FITS, JUSTIFY, PLACING, alignment, place

_SAME = "add atop average brightest difference dimmest divide glow inside maximum minimum multiply outside over"
_EXACT = {word: word for word in f"{_SAME} reflect screen subtract under xor".split()}
_EXACT |= {"exclude": "exclusion", "negate": "negation", "dodge": "color_dodge", "softlight": "soft_light"}
_EXACT |= {"linearlight": "linear_light", "burnlinear": "linear_burn"}
_TEXTBOOK = {"overlay": "overlay", "hardlight": "hard_light", "burncolor": "color_burn", "hue": "hue", "color": "color"}
_TEXTBOOK |= {"darkercolor": "dimmest", "lightercolor": "brightest"}
_LAYERS = f"size=input2 prefit=fill extend=zero r=0 {PLACING} {JUSTIFY}"


def operand(td: Top) -> object:
    mode = td.choice("operand", _EXACT | _TEXTBOOK)
    if isinstance(mode, str) and td.word("operand") in _TEXTBOOK:
        td.note(f"TouchDesigner's own '{td.word('operand')}', which is unpublished; the usual formula stands in")
    return mode


def join(td: Top, a: str, b: str, mode: object, swap: object = False) -> str:
    """Composite A with B. Whichever has the operator's size is wired first."""
    if b == td.wire(td.lead) != a:
        return td.draw("composite", [b, a], mode=mode, swap=1 - fn.select(swap, 1, 0), values="data")
    return td.draw("composite", [a, b], mode=mode, swap=swap, values="data")


def _layers(td: Top) -> list[str]:
    """Its inputs, with each but the one that sets the size fitted to that, and moved."""
    sources = [source for source in td.sources if source]
    sources += td.targets("top", "TOP") if td.op.type == "compositeTOP" else []
    fixed = min(td.word("size", ("input1", "input2")) == "input2", len(sources) - 1)
    td.lead = sources[fixed] if sources else None
    layers = [td.wire(source) for source in sources]
    for index in range(len(layers)):
        if index != fixed and td.word("prefit", FITS) != "fill":
            layers[index] = td.draw(
                "fit", [layers[index]], {"size": td.sides}, mode=FITS[td.word("prefit")], align=alignment(td)
            )
        if index != fixed and td.is_set("r", "tx", "ty", "sx", "sy"):
            layers[index] = place(td, layers[index], td["r"], td.choice("extend", EXTENDS))
    return layers


def _fold(td: Top, layers: list[str], mode: object, swap: object = False) -> None:
    if len(layers) < 2:
        td.draw("null", layers)
    else:
        reduce(lambda a, b: join(td, a, b, mode, swap), layers)


@converts(
    "compositeTOP",
    f"operand=multiply swaporder=off top= selectinput=off inputindex=0 {_LAYERS}",
    fixed="previewgrid=off tstep[xy]=0 legacyxform=off",
)
def composite(td: Top) -> None:
    layers = _layers(td)
    if td.on("selectinput"):
        td.draw("switch", layers, {"size": td.sides}, index=td["inputindex"])
    else:
        _fold(td, layers, operand(td), td["swaporder"])


@converts(
    "overTOP underTOP addTOP subtractTOP multiplyTOP screenTOP differenceTOP insideTOP outsideTOP",
    _LAYERS,
    fixed="legacyxform=off",
)
def fixed_operand(td: Top) -> None:
    _fold(td, _layers(td), td.op.type.removesuffix("TOP"))


@converts("crossTOP", f"cross=0.5 {_LAYERS}", fixed="legacyxform=off")
def cross(td: Top) -> None:
    td.draw("switch", _layers(td), {"size": td.sides}, index=td["cross"], blend=True)


@converts("matteTOP", "mattechannel=alpha switchinputs=off")
def matte(td: Top) -> None:
    td.draw("matte", td.inputs[:3], channel=td.choice("mattechannel", CHANNELS), invert=td["switchinputs"])
