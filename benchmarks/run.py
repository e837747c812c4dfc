"""Run every benchmark, or those named; print one table of their results; and draw the README's chart."""

import json
import math
import re
import subprocess
import sys
from html import escape
from pathlib import Path

from harness import RESULTS, ROOT, shown, shown_spread
from rich.console import Console
from rich.table import Table

CHART = ROOT / "docs" / "images" / "speed.svg"
CHARTED = ("video", "stills")  # The scripts whose rows the chart has: all of those that name a peer.
PEER = re.compile("GStreamer|ShaderFlow|ffmpeg|OpenCV")


def print_table(results: list[dict]) -> None:
    table = Table("Work", "Against", "Ours", "Theirs", "Ratio", "Spread", "Target", title="CPU time, side by side")
    for result in results:
        ours, *others = result["rows"]
        for index, row in enumerate(others):
            spread = shown_spread(math.hypot(ours["spread"], row["spread"]))
            cells = row["name"], shown(ours["cpu"]), shown(row["cpu"]), f"{row['ratio']:.2f}x", spread, row["target"]
            table.add_row("" if index else result["title"], *cells, end_section=row is others[-1])
    Console(width=170).print(table)


def draw_chart(results: list[dict]) -> None:
    """Bars of CPU time, each group scaled to its slowest."""
    left, longest, y = 250, 400, 28
    shapes = [f'<text x="20" y="{y}" fill="#a1a1aa">CPU time, on a software renderer. Shorter is faster.</text>']
    for result in sorted((r for r in results if r["script"] in CHARTED), key=lambda r: CHARTED.index(r["script"])):
        ours = result["rows"][0]
        rows = [ours, *(row for row in result["rows"][1:] if PEER.search(row["name"]))]
        y += 34
        shapes.append(f'<text x="20" y="{y}" font-weight="bold">{escape(result["title"])}</text>')
        for row in sorted(rows, key=lambda row: row["cpu"]):
            y += 20
            length = longest * row["cpu"] / max(each["cpu"] for each in rows)
            label = shown(row["cpu"]) + ("" if row is ours else f" ({row['ratio']:.1f}x)")
            shapes += [
                f'<text x="{left - 10}" y="{y}" text-anchor="end">{escape(row["name"])}</text>',
                f'<rect x="{left}" y="{y - 12}" width="{length:.0f}" height="15" rx="2" '
                f'fill="{"#f59e0b" if row is ours else "#52525b"}"/>',
                f'<text x="{left + length + 8:.0f}" y="{y}">{label}</text>',
            ]
    style = 'font-family="sans-serif" font-size="13" fill="#e4e4e7"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 780 {y + 22}" {style}>'
    CHART.parent.mkdir(exist_ok=True)
    CHART.write_text("\n".join([head, '<rect width="100%" height="100%" rx="8" fill="#18181b"/>', *shapes, "</svg>\n"]))


if __name__ == "__main__":
    folder = Path(__file__).parent
    names = sys.argv[1:] or sorted({path.stem for path in folder.glob("*.py")} - {"harness", "run"})
    RESULTS.unlink(missing_ok=True)
    failed = [name for name in names if subprocess.run([sys.executable, folder / f"{name}.py"]).returncode]
    found = [json.loads(line) for line in RESULTS.read_text().splitlines()] if RESULTS.exists() else []
    print_table(found)
    if set(CHARTED) <= set(names) - set(failed):
        draw_chart(found)
    sys.exit(f"These benchmarks failed: {', '.join(failed)}" if failed else 0)
