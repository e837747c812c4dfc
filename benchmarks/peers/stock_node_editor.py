"""The benchmark's 300 nodes in Dear PyGui's own `node_editor`, as large as our canvas, with nothing else in the window.

It cannot zoom, nor be panned by a call, so both are done the usual way: by moving and resizing every node.
Its thumbnails are one static texture, the cheapest kind. Each line of input is a zoom and a number of frames.
"""

import sys
from functools import partial

import dearpygui.dearpygui as dpg
import numpy as np
from editor_motion import timed

CANVAS, CENTER = (1116, 810), (2200, 1200)

dpg.create_context()
with dpg.texture_registry():
    texture = dpg.add_static_texture(160, 90, np.random.default_rng(0).uniform(0.5, 1, 160 * 90 * 4).astype(np.float32))
nodes = []
with dpg.window(no_title_bar=True, no_background=True, width=CANVAS[0], height=CANVAS[1]), dpg.node_editor() as canvas:
    for index in range(300):
        with dpg.node(label=f"hsv{index}") as node:
            with dpg.node_attribute() as entry:
                image = dpg.add_image(texture)
            exit = dpg.add_node_attribute(attribute_type=dpg.mvNode_Attr_Output)
        if index % 20:
            dpg.add_node_link(nodes[-1][2], entry, parent=canvas)
        nodes.append((node, image, exit))
dpg.create_viewport(width=1600, height=900, x_pos=0, y_pos=0)
dpg.setup_dearpygui()
dpg.show_viewport()


def move_and_draw(base: float, shift: float, factor: float) -> None:
    zoom = base * factor
    dpg.set_global_font_scale(round(zoom * 13) / 13)
    for index, (node, image, _) in enumerate(nodes):
        x, y = index % 20 * 220 - CENTER[0], index // 20 * 160 - CENTER[1]
        dpg.set_item_pos(node, (x * zoom + CANVAS[0] / 2 - shift, y * zoom + CANVAS[1] / 2))
        dpg.configure_item(image, width=round(160 * zoom), height=round(90 * zoom))
    dpg.render_dearpygui_frame()


for line in sys.stdin:
    zoom, frames = line.split()
    print(*timed(int(frames), partial(move_and_draw, float(zoom))), flush=True)
