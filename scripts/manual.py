"""Write the generated part of the manual: the operator reference and the gallery, with their pictures.

    python scripts/manual.py [operators] [gallery] [NAME...]

With names, only those operators' or graphs' pictures are made again. A sheet of all the pictures is left in build/.
"""

import sys
import tempfile
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import nodegraph as ng
from examples import example_picture, write_example_files
from nodegraph.exchange import gallery
from nodegraph.gpu.device import Device
from nodegraph.graph.operators import registry

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
NOTE = "<!-- Written by scripts/manual.py (make manual). Change the source, not this page. -->\n"
THUMBNAIL, PREVIEW = (224, 126), (288, 162)
PREVIEW_FRAMES, PREVIEW_FPS = 20, 10
TITLES = {
    "source": "Sources",
    "colour": "Colour",
    "mix": "Mixing",
    "space": "Space",
    "neighbourhood": "Neighbourhood",
    "time": "Time",
    "texture": "Grown textures",
    "code": "Code",
    "flow": "Flow",
    "chop": "Channels",
    "pop": "Points",
    "scene": "Scenes",
}


def cell(text):
    return str(text).replace("|", r"\|").replace("<", "&lt;").replace("\n", " ")


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *([cell(text) for text in row] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) if rows else ""


def shown(value):
    if isinstance(value, list | tuple):
        return "…" if any(isinstance(item, dict | list | tuple) for item in value) else ", ".join(map(shown, value))
    if isinstance(value, dict):
        return "…"
    return f"{value:.4g}" if isinstance(value, float) else str(value).lower() if isinstance(value, bool) else str(value)


def parameter_row(param):
    notes = [param.unit, ", ".join(f"`{option}`" for option in param.options)]
    notes += [
        f"{word} {limit:g}" for word, limit in (("at least", param.min), ("at most", param.max)) if limit is not None
    ]
    default = shown(param.default)
    return [f"`{param.name}`", "; ".join(filter(None, [param.type, *notes])), default and f"`{default}`", param.help]


def flattened(pixels, size):
    """Stored values as a picture of this size, over a dark chequer that shows where they are transparent."""
    rows, columns = np.indices(pixels.shape[:2]) * 9 // pixels.shape[0]
    ground = 0.1 + 0.04 * ((rows + columns) % 2)[..., None]
    colour = pixels[..., :3] + ground * (1 - pixels[..., 3:].clip(0, 1))
    picture = Image.fromarray((colour.clip(0, 1) * 255).round().astype(np.uint8))
    scale = min(size[0] / picture.width, size[1] / picture.height)
    inner = max(round(picture.width * scale), 1), round(picture.height * scale)
    inner = size if picture.height < 8 else inner  # A few rows of data would be a hairline.
    frame = Image.new("RGB", size, (16, 16, 16))
    frame.paste(picture.resize(inner, Image.LANCZOS), ((size[0] - inner[0]) // 2, (size[1] - inner[1]) // 2))
    return frame


def is_wanted(name, names):
    return name in sys.argv or not names.keys() & sys.argv


def contact_sheet(folder, names, size, columns):
    sheet = Image.new("RGB", (columns * size[0], -(-len(names) // columns) * size[1]))
    for index, name in enumerate(names):
        corner = index % columns * size[0], index // columns * size[1]
        sheet.paste(Image.open(folder / f"{name}.webp"), corner)
        ImageDraw.Draw(sheet).text((corner[0] + 3, corner[1] + 2), name, font_size=14, stroke_width=2, stroke_fill=0)
    (ROOT / "build").mkdir(exist_ok=True)
    sheet.save(ROOT / "build" / f"{folder.name}.png")
    for stale in folder.glob("*.webp"):
        if stale.stem not in names:
            stale.unlink()


def operator_entry(operator):
    interface, name = operator.interface, operator.name
    ports = [
        [side, f"`{port.name}`", port.family + ", many" * port.many, port.help]
        for side, found in (("in", interface.inputs), ("out", interface.outputs))
        for port in found
        if side == "in" or len(found) > 1 or port.help
    ]
    parts = [
        f"## {name}\n\n![{name}](../pictures/operators/{name}.webp)\n\n{operator.help}\n",
        table(["Port", "Name", "Family", ""], ports),
        table(["Parameter", "Type", "Default", ""], [parameter_row(param) for param in interface.params]),
    ]
    return "\n".join(filter(None, parts))


def write_operators(device):
    pictures, pages = DOCS / "pictures" / "operators", DOCS / "operators"
    for folder in pictures, pages:
        folder.mkdir(parents=True, exist_ok=True)
    order = [*TITLES, *sorted({operator.category for operator in registry().values()})]
    operators = sorted(registry().values(), key=lambda operator: order.index(operator.category))
    with tempfile.TemporaryDirectory() as folder:
        write_example_files(Path(folder))
        for operator in operators:
            if is_wanted(operator.name, registry()):
                pixels = example_picture(operator, Path(folder), device)
                flattened(pixels, THUMBNAIL).save(pictures / f"{operator.name}.webp", quality=70, method=6)
    index = [
        NOTE,
        "# Operators\n",
        "`nodegraph ops NAME` prints the same facts. A chequer shows where a picture is clear.\n",
    ]
    for category, found in groupby(operators, lambda operator: operator.category):
        members, title = list(found), TITLES.get(category, category.title())
        entries = [NOTE, f"# {title}\n", "[All operators](../operators.md)\n", *map(operator_entry, members)]
        (pages / f"{category}.md").write_text("\n".join(entries), encoding="utf-8")
        links = [
            f"[![](pictures/operators/{name}.webp)<br>{name}](operators/{category}.md#{name.replace('.', '')})"
            for name in (operator.name for operator in members)
        ]
        rows = "".join(f"| {' | '.join(links[start : start + 4])} |\n" for start in range(0, len(links), 4))
        index.append(f"## {title}\n\n| | | | |\n|---|---|---|---|\n{rows}")
    (DOCS / "operators.md").write_text("\n".join(index), encoding="utf-8")
    contact_sheet(pictures, [operator.name for operator in operators], THUMBNAIL, 8)


def write_preview(graph, path, device):
    """Two seconds, drawn at twice the size and shrunk, from a moment when simulations are under way."""
    with ng.Engine(graph, size=(2 * PREVIEW[0], 2 * PREVIEW[1]), device=device) as engine:
        times = 1 + np.arange(PREVIEW_FRAMES) / PREVIEW_FPS
        frames = [flattened(engine.render(round(time * graph.fps)), PREVIEW) for time in times]
    frames[0].save(path, append_images=frames[1:], duration=1000 // PREVIEW_FPS, loop=0, quality=40, method=6)


def write_gallery(device):
    pictures = DOCS / "pictures" / "gallery"
    pictures.mkdir(parents=True, exist_ok=True)
    page = [
        NOTE,
        "# Gallery\n",
        "Each of these ships with nodegraph. Open one with `nodegraph NAME`, or render it with\n"
        "`nodegraph render NAME -o clip.mp4 --preset PRESET --set PARAMETER=VALUE`. Its nodes' comments explain it.\n",
    ]
    for name in gallery():
        graph = ng.load(name)
        if is_wanted(name, gallery()):
            write_preview(graph, pictures / f"{name}.webp", device)
        facts = {
            "Inputs": [node.name for node in graph.nodes.values() if node.op == "in"],
            "Parameters": graph.exposed,
            "Presets": graph.presets,
        }
        lists = "".join(f"- {key}: {', '.join(f'`{n}`' for n in names)}\n" for key, names in facts.items() if names)
        page.append(
            f"## {graph.title}\n\n![{graph.title}](pictures/gallery/{name}.webp)\n\n"
            f"[`{name}`](../graphs/{name}.toml). {graph.root.setting('description')}\n\n{lists}"
        )
    (DOCS / "gallery.md").write_text("\n".join(page), encoding="utf-8")
    contact_sheet(pictures, list(gallery()), PREVIEW, 5)


if __name__ == "__main__":
    parts = {"operators": write_operators, "gallery": write_gallery}
    shared = Device()
    for part in [parts[word] for word in sys.argv if word in parts] or parts.values():
        part(shared)
