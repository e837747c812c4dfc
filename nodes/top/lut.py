"""Colour grading by a .cube table, as Adobe's Cube LUT specification and DaVinci Resolve write them."""

import numpy as np

from nodegraph.api import Asset, Build, Data, FileError, Image, Number, Param, Port, Read, operator

_ROW = 1024  # Entries in one row of the texture, as the shader expects.
_LARGEST = 65536  # No colour or size is larger, and infinities and NaN fail this too.
_SIDES = {"LUT_1D_SIZE": 65536, "LUT_3D_SIZE": 256}
_KEYWORDS = {"DOMAIN_MIN": 3, "DOMAIN_MAX": 3, "LUT_1D_INPUT_RANGE": 2, "LUT_3D_INPUT_RANGE": 2}
_KEYWORDS |= dict.fromkeys(_SIDES, 1)


def _numbers(words: list[str], count: int, place: str) -> list[float]:
    try:
        values = [float(word) for word in words]
    except ValueError:
        values = []
    if len(values) != count or not all(abs(value) <= _LARGEST for value in values):
        raise FileError(f"{place}: expected {count} number(s) such as 0.5, not '{' '.join(words)[:60]}'")
    return values


def _sections(file: Asset) -> tuple[dict[str, list[float]], list[list[float]]]:
    header: dict[str, list[float]] = {}
    entries: list[list[float]] = []
    for number, line in enumerate(file.text.splitlines(), 1):
        words, place = line.partition("#")[0].split(), f"'{file.name}', line {number}"
        if not words:
            continue
        if (keyword := words[0].upper()) in _KEYWORDS:
            header[keyword] = _numbers(words[1:], _KEYWORDS[keyword], place)
        elif keyword in ("LUT_IN_VIDEO_RANGE", "LUT_OUT_VIDEO_RANGE"):
            raise FileError(f"{place}: it is made for video range; export it for full range")
        elif entries or not keyword[0].isalpha():  # TITLE, and makers' own keywords, say nothing about the colours.
            entries.append(_numbers(words, 3, place))
    return header, entries


def read_cube(file: Asset) -> tuple[np.ndarray | float, ...]:
    """The table as a texture's rows; its side; whether it has three dimensions; and its domain's low and high ends."""
    header, entries = _sections(file)
    if len(kinds := header.keys() & _SIDES.keys()) != 1:
        raise FileError(f"'{file.name}' must have one of LUT_1D_SIZE and LUT_3D_SIZE, and has {len(kinds)}")
    kind = kinds.pop()
    side, is_cube = header[kind][0], kind == "LUT_3D_SIZE"
    if side % 1 or not 2 <= side <= _SIDES[kind]:
        raise FileError(f"'{file.name}': {kind} must be a whole number from 2 to {_SIDES[kind]}, not {side:g}")
    if len(entries) != (count := int(side) ** (3 if is_cube else 1)):
        raise FileError(f"'{file.name}' has {len(entries):,} colours, but {kind} {side:g} needs {count:,}")
    start, end = header.get(kind.replace("SIZE", "INPUT_RANGE"), (0.0, 1.0))
    low, high = header.get("DOMAIN_MIN", [start] * 3), header.get("DOMAIN_MAX", [end] * 3)
    if any(b - a < 1e-6 for a, b in zip(low, high, strict=True)):
        raise FileError(f"'{file.name}': its domain must run from a lower value to a higher one")
    rows = np.pad(np.array(entries, np.float32), ((0, -count % _ROW), (0, 0))).reshape(-1, _ROW, 3)
    return rows, side, float(is_cube), *low, *high


@operator(
    "lut",
    category="colour",
    reads_file=True,
    inputs=[Port("image", help="The picture to grade.")],
    params=[Param("amount", "float", 1, "Fades from the picture to its graded self.", range=(0, 1))],
)
def lut(node: Build) -> Image:
    """Grade colours by the 1D or 3D .cube table in the node's file."""
    if not node.file_name():
        node.notice("it has no .cube file, so it changes nothing")
        return node.image()
    rows, side, is_cube, *domain = node.call(read_cube, node.file(), returns=(Data(), *(Number() for _ in range(8))))
    uniforms = {"side": side, "is_cube": is_cube, "low": domain[:3], "high": domain[3:]}
    return node.draw("parts/lut.glsl", [node.image(), Read(node.upload(rows, "rgba32f"), "nearest")], uniforms)
