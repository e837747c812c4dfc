"""A webcam."""

from typing import Any

import numpy as np

from nodegraph.api import Build, Image, Param, notify, operator


@operator("camera", category="source", params=[Param("mirror", "bool", False, "Swap left and right.")])
def camera(node: Build) -> Image:
    """The webcam, once the user has turned it on with `--camera` or in the editor. Until then it is transparent."""
    picture = node.upload(node.call(_seen, node.feed("camera"), node.scope.size), "rgba8")
    return node.draw(_MIRROR, [picture], size=node.sized(picture.size))


_MIRROR = "uniform bool mirror;\nvec2 warp(vec2 uv) { return mirror ? vec2(1.0 - uv.x, uv.y) : uv; }"


def _seen(feed: Any, size: tuple[float, float]) -> np.ndarray:
    if feed:
        return feed.pixels
    notify("the camera is off")
    return np.zeros((round(size[1]), round(size[0]), 4), np.uint8)
