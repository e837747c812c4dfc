"""What each node costs, dearest first."""

import dearpygui.dearpygui as dpg

from ...live.probes import Costs, Probe
from ..kit import theme, widgets
from ..kit.theme import px
from .panel import Panel

MOST_ROWS = 60


class CostsPanel(Panel):
    title = "Costs"

    def build(self) -> None:
        self._total = widgets.label("Play to measure", font="title")
        self.hint(
            "Milliseconds a frame. Nodes that are fused into one pass share its time; what is not listed is at rest."
        )
        self.probe = Costs()
        box = dpg.add_checkbox(
            label="Time each node alone", callback=lambda apart: setattr(self, "probe", Costs(apart))
        )
        widgets.tip(box, "Turns fusion off while this tab is open, which is slower.")
        self._list = dpg.add_group()
        self._seen = widgets.Watch()

    def probes(self) -> dict[str, Probe]:
        return {"costs": self.probe}

    def update(self) -> None:
        costs: dict[str, float] | None = self.editor.engine.results.get("costs")
        if costs is None or not self._seen.changed(costs):
            return
        groups = {path.rpartition("/")[0] for path in costs}
        own = sorted(((ms, path) for path, ms in costs.items() if path not in groups), reverse=True)
        dpg.set_value(self._total, f"{sum(ms for ms, _ in own):.2f} ms of {1000 / self.editor.graph.fps:.1f}")
        with widgets.inside(self._list):
            for ms, path in own[:MOST_ROWS]:
                with widgets.row(xoffset=self.width * 0.45):
                    name = theme.clipped(path, self.width * 0.4, px(16))
                    widgets.flat(name, lambda path=path: self.editor.reveal(path))
                    with widgets.row(xoffset=px(60)):
                        widgets.label(f"{ms:.2f}")
                        dpg.add_progress_bar(
                            default_value=ms / (own[0][0] or 1), width=round(self.width * 0.55) - px(60)
                        )
