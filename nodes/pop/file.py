"""Points and meshes from files."""

from typing import Any

import numpy as np

from nodegraph.api import Asset, Buffer, Build, Const, Param, Points, geometry, media, operator

from .declare import POINTS_OUT


def _attribute(asset: Asset, name: str, fitted: bool) -> np.ndarray:
    rows = media.meshes.read_mesh(asset).attributes[name]
    if name != "P" or not fitted or not len(finite := rows[np.isfinite(rows).all(axis=1)]):
        return rows
    low, high = finite.min(axis=0), finite.max(axis=0)
    return (rows - (low + high) / 2) / ((high - low).max() or 1)


def _shapes(asset: Asset, kind: str) -> Any:
    return media.meshes.read_mesh(asset).shapes[kind]


def _buffer(rows: np.ndarray, name: str) -> Buffer:
    scalar, prefix = {"f": ("float", ""), "i": ("int", "i"), "u": ("uint", "u")}[rows.dtype.kind]
    length = rows.shape[1] if rows.ndim == 2 else 0
    return Buffer(f"{prefix}vec{length}") if 2 <= length <= 4 and name != "Nebr" else Buffer(scalar, length)


@operator(
    "pop.file",
    outputs=POINTS_OUT,
    params=[Param("fit", "bool", False, "Centre it, and scale it to be one unit along its longest side.")],
    reads_file=True,
    companions=lambda asset: media.meshes.companions(asset),
)
def file(node: Build) -> Points:
    """Points or a mesh from a .npz, .ply, .obj, .gltf or .glb file. Material numbers its submeshes, from 0."""
    if not node.file_name():
        node.notice("it has no file")
        return geometry.no_points(node)
    mesh = media.meshes.read_mesh(asset := node.file())
    attributes = {
        name: node.call(_attribute, asset, name, name == "P" and node.param("fit"), returns=_buffer(rows, name))
        for name, rows in mesh.attributes.items()
    }
    shapes = {
        kind: geometry.Shapes(
            node.call(_shapes, asset, kind, returns=Buffer("uint", rows.shape[1])), Const(float(len(rows)))
        )
        for kind, rows in mesh.shapes.items()
    }
    return Points(Const(float(len(mesh.attributes["P"]))), attributes, shapes)
