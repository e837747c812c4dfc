"""A sphere whose points are spread evenly, with no poles and no seam."""

from functools import lru_cache
from itertools import combinations, product

import numpy as np

from nodegraph.api import Buffer, Build, Const, Param, Points, geometry, operator

from .declare import POINTS_OUT

_PLACE = """
uniform float radius;
void point() {
    N = P;
    Tex = vec3(0.5 + atan(P.x, P.z == 0.0 ? 1e-9 : P.z) / 6.2831853, acos(clamp(-P.y, -1.0, 1.0)) / 3.1415927, 0.0);
    P *= radius;
}
"""


def _icosahedron() -> tuple[np.ndarray, np.ndarray]:
    golden = (1 + 5**0.5) / 2
    corners = np.array([np.roll([0, a, b * golden], turn) for turn in range(3) for a, b in product((-1, 1), repeat=2)])
    faces = [t for t in combinations(range(12), 3) if all(corners[a] @ corners[b] > 1 for a, b in combinations(t, 2))]
    return corners, np.array([t if np.linalg.det(corners[list(t)]) > 0 else t[::-1] for t in faces])


@lru_cache(maxsize=4)
def _mesh(frequency: int) -> tuple[np.ndarray, np.ndarray]:
    corners, faces = _icosahedron()
    i, j = np.nonzero(np.add.outer(*[np.arange(frequency + 1)] * 2) <= frequency)
    index = np.zeros((frequency + 2, frequency + 2), int)
    index[i, j] = np.arange(len(i))
    upright = np.stack([index[i, j], index[i + 1, j], index[i, j + 1]], -1)[i + j < frequency]
    hanging = np.stack([index[i + 1, j], index[i + 1, j + 1], index[i, j + 1]], -1)[i + j < frequency - 1]
    # Whole-number weights on the twelve corners name a point exactly, so faces that share an edge share its points.
    weights = np.stack([frequency - i - j, i, j], -1).astype(np.int16) @ np.eye(12, dtype=np.int16)[faces]
    distinct, names = np.unique(weights.reshape(-1, 12), axis=0, return_inverse=True)
    places = distinct @ corners
    triangles = names.reshape(20, -1)[:, np.vstack([upright, hanging])].reshape(-1, 3)
    return (places / np.linalg.norm(places, axis=1, keepdims=True)).astype(np.float32), triangles.astype(np.uint32)


def _part(frequency: int, which: int) -> np.ndarray:
    return _mesh(frequency)[which]


@operator(
    "pop.geodesic",
    outputs=POINTS_OUT,
    params=[
        Param("radius", "float", 0.5, "Its radius.", range=(0, 2)),
        Param("frequency", "int", 5, "The pieces that each edge of an icosahedron is cut into.", 1, 256, (1, 32)),
    ],
)
def geodesic(node: Build) -> Points:
    """A sphere of nearly equal triangles, with 10 x frequency squared + 2 points: a good source of particles."""
    frequency = node.constant("frequency")
    places = node.call(_part, frequency, 0, returns=Buffer("vec3"))
    faces = geometry.Shapes(node.call(_part, frequency, 1, returns=Buffer("uint", 3)), Const(20.0 * frequency**2))
    points = Points(Const(10.0 * frequency**2 + 2), {"P": places}, {"faces": faces})
    return geometry.each_point(node, points, geometry.read_unit(_PLACE))
