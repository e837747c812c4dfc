"""A half-transparent edge comes through every colour and space operator with no dark or bright fringe."""

import numpy as np
import pytest
from images.pictures import HEIGHT, WIDTH, U, V, close, plane, rgba, run

from nodegraph.graph.operators import registry

PAINT = np.full((HEIGHT, WIDTH, 3), [0.8, 0.45, 0.3])
# Opaque in the middle, then half transparent, then clear.
COVER = np.select([abs(plane()) < 0.2, abs(plane()) < 0.35], [1, 0.5], 0)
MAP = rgba(np.dstack([U * 0.9, V**2, U]))
# Settings that make each one do something, and its second input if it needs one.
BUSY = {
    "level": {"gamma": 2, "contrast": 1.5, "invert": 0.3, "black": 0.1},
    "hsv": {"hue": 70, "saturation": 1.2, "range": 20},
    "curves": {"master": [0.1, 0.7, 0.8]},
    "channel_mix": {"red": [0.2, 0.5, 0.1, 0], "offset": [0.1, 0.2, 0, 0]},
    "reorder": {"red": "one", "green": "luminance"},
    "math": {"function": "root", "post_add": 0.1},
    "threshold": {"softness": 0.5},
    "transform": {"rotation": 20, "scale": 1.3},
    "corner_pin": {"top_right": [0.6, 0.8]},
    "resize": {"size": 1.7, "method": "lanczos"},
    "fit": {"size": [70, 30]},
    "layout": {"gap": 0.1},
    "premultiply": None,  # Changing what alpha means is its job.
    "edge": None,  # These three draw the edge on purpose.
    "slope": None,
    "chromatic": None,
    "bloom": None,  # It adds light; test_neighbourhood holds its hue.
}
SECOND = {"displace": [MAP], "remap": [MAP]}
NAMES = [
    name
    for name, operator in registry().items()
    if operator.category in ("colour", "space", "neighbourhood") and BUSY.get(name, True)
]


@pytest.mark.parametrize("name", NAMES)
def test_no_fringe(name):
    edged, solid = (run(name, rgba(PAINT, alpha), *SECOND.get(name, []), **BUSY.get(name, {})) for alpha in (COVER, 1))
    seen = (edged[..., 3] > 0.1) & (solid[..., 3] > 0.1)
    assert (edged[seen, 3] < 0.6).sum() > 20
    close(edged[seen, :3] / edged[seen, 3:], solid[seen, :3] / solid[seen, 3:], 4e-3)
