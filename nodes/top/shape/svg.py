"""SVG path data and files, as closed polygons of complex points with y up.

fontTools reads the paths. It skips what it does not understand and gives no places, so the data is checked first.
"""

import math
import re
from collections.abc import Iterator
from itertools import cycle, islice
from operator import itemgetter
from xml.etree import ElementTree

import numpy as np

from nodegraph.api import GraphError, limits

from .filling import Shape

PATH_TEXT = limits.Limit(2_000_000, "characters of path data")
NUMBER = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
OPERAND = {"n": re.compile(rf"[\s,]*({NUMBER})"), "f": re.compile(r"[\s,]*([01])")}
OPERANDS = dict(zip("MLHVCSQTAZ", ["nn", "nn", "n", "n", "nnnnnn", "nnnn", "nnnn", "nn", "nnnffnn", ""], strict=True))
NEXT = re.compile(r"[^\s,\ufeff]")
NEVER_DRAWN = {"defs", "clipPath", "mask", "symbol", "marker", "pattern", "metadata"}
SHAPES = {"rect", "circle", "ellipse", "line"}
LENGTHS = {"x", "y", "width", "height", "r", "rx", "ry", "cx", "cy", "x1", "y1", "x2", "y2"}
INHERITED = {"fill": "black", "fill-rule": "nonzero"}
FLATNESS = 2e-5  # How far a chord may stray from its curve, as a share of the drawing's size.

Style = dict[str, str]
Curves = list[list[complex]]  # Béziers of any degree, each with all its control points.


def checked(data: str) -> str:
    """The same path with plain numbers and spaces, or an error that gives the place."""
    PATH_TEXT.check(len(data))
    words: list[str] = []
    position = 0

    def fault(cause: str) -> GraphError:
        found = NEXT.search(data, position)
        at = found.start() if found else len(data)
        return GraphError(f"{cause} at offset {at} of the path, " + (f"'{data[at : at + 12]}'" if found else "its end"))

    while found := NEXT.search(data, position):
        letter = found[0]
        if not words and letter not in "Mm":
            raise fault("expected M")
        if not letter.isascii() or letter.upper() not in OPERANDS:
            raise fault("a number after Z" if OPERAND["n"].match(data, position) else "an unknown command")
        words.append(letter)
        position, kinds = found.end(), OPERANDS[letter.upper()]
        for count, kind in enumerate(cycle(kinds)):
            operand = OPERAND[kind].match(data, position)
            if operand is None and count and count % len(kinds) == 0:
                break
            if operand is None:
                raise fault(f"{letter} lacks {'a number' if kind == 'n' else 'a flag, 0 or 1,'}")
            if abs(float(operand[1])) > 1e15:
                raise fault("too large a number")
            words.append(operand[1] if kind == "f" else repr(float(operand[1])))
            position = operand.end()
    return " ".join(words)


def subpaths(data: str, transform: tuple[float, ...] = (1, 0, 0, 1, 0, 0)) -> list[Curves]:
    from fontTools.pens.recordingPen import RecordingPen
    from fontTools.pens.transformPen import TransformPen
    from fontTools.svgLib.path import parse_path

    pen = RecordingPen()
    try:
        parse_path(checked(data), TransformPen(pen, transform))
    except ArithmeticError:
        raise GraphError("the path has an arc too small or too flat to draw") from None
    paths: list[Curves] = []
    for action, pairs in pen.value:
        points = [complex(x, -y) for x, y in pairs]
        if action == "moveTo":
            paths.append([points])
        elif points:
            paths[-1].append([paths[-1][-1][-1], *points])
    return paths


def flattened(paths: list[Curves]) -> list[np.ndarray]:
    controls = np.array([point for path in paths for curve in path for point in curve] or [0j])
    if not np.isfinite(controls).all():
        raise GraphError("the path has a point that is not a finite number")
    tolerance = FLATNESS * max(np.ptp(controls.real), np.ptp(controls.imag), 1e-30)

    def chords(curve: list[complex]) -> np.ndarray:
        if len(curve) <= 2:
            return np.array(curve[-1:])
        points = np.array(curve)[:, None]
        bend = len(curve) * (len(curve) - 2) * np.abs(np.diff(curve, 2)).max()
        along = np.linspace(0, 1, 2 + int(math.sqrt(bend / (8 * tolerance))))[1:]
        while len(points) > 1:
            points = points[:-1] + along * np.diff(points, axis=0)
        return points[0]

    return [np.concatenate([chords(curve) for curve in path]) for path in paths]


def read_path(data: str) -> list[Shape]:
    """Bare path data states no rule, and is filled even-odd, as Ritmolux fills it."""
    if data.lstrip().startswith("<"):
        return read_document(data.strip().encode())
    return [Shape(flattened(subpaths(data)))]


def read_document(content: bytes) -> list[Shape]:
    """Every filled shape in an SVG file; if none is filled, as in line icons, every shape."""
    try:
        root = ElementTree.fromstring(content.lstrip())
        found = list(shapes_in(root, style_sheet(root), (1, 0, 0, 1, 0, 0), INHERITED))
    except (ElementTree.ParseError, LookupError, ValueError, RecursionError) as fault:
        raise GraphError(f"this is not SVG that can be read: {fault}") from None
    drawn = [(paths, style) for paths, style in found if style["fill"] != "none"] or found
    rings = iter(flattened([path for paths, _ in drawn for path in paths]))
    return [Shape(list(islice(rings, len(paths))), style["fill-rule"]) for paths, style in drawn]


def declared(text: str) -> Style:
    found = re.findall(r"(?<![\w-])([\w-]+)\s*:\s*([^;!\s]+)", text)
    return {name: value for name, value in found if name in (*INHERITED, "display")}


def style_sheet(root: ElementTree.Element) -> dict[str, list[tuple[int, Style]]]:
    """For each selector, its rules with their places. Drawing programs select by one class, id or tag."""
    sheet: dict[str, list[tuple[int, Style]]] = {}
    text = "".join(element.text or "" for element in root.findall(".//{*}style"))
    for place, rule in enumerate(re.sub(r"/\*.*?(\*/|\Z)", "", text, flags=re.S).split("}")):
        selectors, _, body = rule.partition("{")
        style = declared(body)
        for selector in map(str.strip, selectors.split(",")):
            # Only the last word on each property counts, so a selector keeps few rules however long the sheet.
            kept = [old for old in sheet.get(selector, ()) if old[1].keys() - style.keys()]
            sheet[selector] = [*kept, (place, style)] if style else kept
    return sheet


def shapes_in(
    element: ElementTree.Element, sheet: dict[str, list[tuple[int, Style]]], outer: tuple[float, ...], around: Style
) -> Iterator[tuple[list[Curves], Style]]:
    from fontTools.svgLib.path.shapes import PathBuilder

    tag, own = element.tag.rpartition("}")[2], dict(element.attrib)
    for selectors in ([tag], [f".{name}" for name in element.get("class", "").split()], [f"#{element.get('id')}"]):
        for _, rule in sorted((rule for each in selectors for rule in sheet.get(each, ())), key=itemgetter(0)):
            own |= rule
    own |= declared(element.get("style", ""))
    if tag in NEVER_DRAWN or own.get("display") == "none":
        return
    if tag in ("text", "use", "image"):
        raise GraphError(f"the SVG has a <{tag}> element; convert it to a path in your drawing program")
    style = {name: value if own.get(name, "") in ("", "inherit") else own[name] for name, value in around.items()}
    transform = transformed(outer, element.attrib.pop("transform", ""))
    for key in LENGTHS.intersection(element.attrib) if tag in SHAPES else ():
        if not (length := re.fullmatch(rf"\s*({NUMBER})(?:px)?\s*", element.attrib[key])):
            raise GraphError(f"the SVG's <{tag}> has {key}={element.attrib[key]!r}; write it as a plain number")
        element.set(key, length[1])
    builder = PathBuilder()
    try:
        builder.add_path_from_element(element)
    except TypeError:
        raise GraphError(f"the SVG has a <{tag}> with no size") from None
    for data in builder.paths:
        yield subpaths(data, transform), style
    for child in element:
        yield from shapes_in(child, sheet, transform, style)


def transformed(outer: tuple[float, ...], text: str) -> tuple[float, ...]:
    from fontTools.misc.transform import Transform

    result = Transform(*outer)
    for name, operands in re.findall(r"\b(\w+)\s*\(([^()]*)\)", text):
        match name, [float(number) for number in re.findall(NUMBER, operands)]:
            case "matrix", [_, _, _, _, _, _] as numbers:
                result = result.transform(numbers)
            case "translate" | "scale", [_] | [_, _] as numbers:
                result = getattr(result, name)(*numbers)
            case "rotate", [angle, *center] if len(center) in (0, 2):
                x, y = center or (0, 0)
                result = result.translate(x, y).rotate(math.radians(angle)).translate(-x, -y)
            case "skewX" | "skewY", [angle]:
                result = result.skew(**{name[-1].lower(): math.radians(angle)})
            case _:
                raise GraphError(f"the SVG has an unknown transform, {name}({operands})")
    return tuple(result)
