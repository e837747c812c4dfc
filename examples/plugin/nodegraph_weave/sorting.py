"""An operator in Python, for work that a shader cannot do."""

import numpy as np

from nodegraph.api import Build, Image, Param, Port, operator


@operator(
    "sort_rows",
    category="space",
    inputs=[Port("image", help="The picture to sort.")],
    params=[Param("descending", "bool", False, "Brightest first.")],
)
def sort_rows(node: Build) -> Image:
    """Sorts the pixels of each row by brightness."""
    image = node.image()
    rows: Image = node.call(_sorted, image, node.param("descending"), returns=Image(image.size))
    return rows


def _sorted(pixels: np.ndarray, descending: float) -> np.ndarray:
    order = np.argsort(pixels[..., :3].sum(axis=2) * (-1 if descending else 1), axis=1)
    return np.take_along_axis(pixels, order[..., None], axis=1)
