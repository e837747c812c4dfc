"""Reading points and meshes: `.npz` through NumPy, and PLY, OBJ and glTF through trimesh."""

import io
import json
import re
import struct
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

import numpy as np

from .. import limits
from ..errors import Error, FileError, unknown
from ..graph.files import Asset
from .extensions import MESHES

Arrays = dict[str, np.ndarray]
_SHAPES = {"faces": 3, "edges": 2}
_WIDTHS = {"P": 3, "N": 3, "Tex": 3, "Color": 4, "PartVel": 3, "PartForce": 3}
_UNSIGNED = ("Material", "PartId", "Alive", "Nebr", "NumNebrs")
_FLOATS = ("PointScale", "PartMass", "PartDrag", "PartAge", "PartLifeSpan")
# The attribute that each usual property belongs to; none for those that trimesh has read.
_PLY_NAMES = {
    **dict.fromkeys(("x", "y", "z", "s", "t", "u", "v", "texture_u", "texture_v"), ""),
    **dict.fromkeys(("nx", "ny", "nz"), "N"),
    **dict.fromkeys(("red", "green", "blue", "alpha"), "Color"),
}


@dataclass(frozen=True)
class Mesh:
    attributes: Arrays  # float32, int32 or uint32, a row a point.
    shapes: Arrays  # `faces` and `edges`, if it has any: rows of indices.


def companions(asset: Asset) -> list[str]:
    """The files that a glTF keeps its geometry in."""
    if asset.suffix not in (".gltf", ".glb"):
        return []
    data = asset.read()
    try:
        text = data[20 : 20 + struct.unpack_from("<I", data, 12)[0]] if asset.suffix == ".glb" else data
        names = [buffer.get("uri", "data:") for buffer in json.loads(text).get("buffers", ())]
        return [unquote(name) for name in names if not name.startswith("data:")]
    except (ValueError, AttributeError, TypeError, struct.error):
        raise FileError(f"'{asset.name}' is damaged, or is not glTF") from None


def read_mesh(asset: Asset) -> Mesh:
    if asset.suffix not in MESHES:
        raise FileError(f"cannot read '{asset.name}': {unknown('format', asset.suffix, sorted(MESHES))}")
    return _read(asset, tuple((name, asset.files.asset(name)) for name in companions(asset)))


@lru_cache(maxsize=8)
def _read(asset: Asset, others: tuple[tuple[str, Asset], ...]) -> Mesh:
    try:
        arrays = _from_npz(asset) if asset.suffix == ".npz" else _from_trimesh(asset, dict(others))
        return _checked(arrays)
    except Error as error:
        raise type(error)(f"'{asset.name}': {error.cause}") from None
    except Exception as error:  # The readers raise whatever their parsing happens to meet.
        raise FileError(f"'{asset.name}' is damaged, or is not {asset.suffix} ({error})") from None


def _from_npz(asset: Asset) -> Arrays:
    with asset.open() as file, np.load(file) as archive:
        limits.SPECIMEN_BYTES.check(sum(member.file_size for member in archive.zip.infolist()))
        return dict(archive)


class _Beside(dict[str, Asset]):
    """All that trimesh may open."""

    def __getitem__(self, name: str) -> Any:
        return super().__getitem__(unquote(name)).read()

    get = __getitem__  # type: ignore[assignment]


def _from_trimesh(asset: Asset, others: dict[str, Asset]) -> Arrays:
    import trimesh

    data = asset.read()
    if asset.suffix == ".obj":  # Only its numbers matter, and they are ASCII.
        data = re.sub(rb"\r\n?", b"\n", data.removeprefix(b"\xef\xbb\xbf")).decode("ascii", "replace").encode()
    options: Any = {"process": False, "skip_materials": asset.suffix in (".obj", ".ply"), "resolver": _Beside(others)}
    scene = trimesh.load_scene(io.BytesIO(data.removeprefix(b"\xef\xbb\xbf")), asset.suffix[1:], **options)
    placed = [scene.graph[name] for name in scene.graph.nodes_geometry]
    order = {name: place for place, name in enumerate(scene.geometry)}
    if asset.suffix == ".obj":  # trimesh gives these last first.
        order = {name: len(order) - 1 - place for name, place in order.items()}
    placed.sort(key=lambda found: order[found[1]])
    limits.POINTS.check(sum(len(scene.geometry[name].vertices) for _, name in placed))
    parts = [_part(scene.geometry[name], matrix, order[name]) for matrix, name in placed]
    if not parts:
        if re.search(rb"element vertex 0\s", data[:4096]):
            return {"P": np.empty((0, 3))}
        raise FileError("it holds no points: it may be damaged")
    if len(order) == 1:
        parts = [{name: rows for name, rows in part.items() if name != "Material"} for part in parts]
    if asset.suffix == ".ply":
        parts[0] |= _ply_extras(scene.geometry[placed[0][1]].metadata["_ply_raw"], len(parts[0]["P"]))
    return _joined(parts)


def _part(shape: Any, matrix: np.ndarray, material: int) -> Arrays:
    turn, count = matrix[:3, :3], len(shape.vertices)
    part = {"P": shape.vertices @ turn.T + matrix[:3, 3], "Material": np.full(count, material)}
    if len(faces := np.asarray(getattr(shape, "faces", ()))):
        if faces.min() < 0 or faces.max() >= count:
            raise FileError("a face names a point that does not exist: it may be damaged")
        normals = shape.vertex_normals @ np.linalg.pinv(turn)
        part["N"] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        part["faces"] = faces if np.linalg.det(turn) >= 0 else faces[:, ::-1]
    visual: Any = getattr(shape, "visual", None)
    if (uv := getattr(visual, "uv", None)) is not None:
        part["Tex"] = uv
    if getattr(visual, "kind", None) in ("vertex", "face") and len(visual.vertex_colors) == count:
        part["Color"] = visual.vertex_colors
    elif (linear := getattr(getattr(visual, "material", None), "baseColorFactor", None)) is not None:
        part["Color"] = np.tile((linear / 255) ** [1 / 2.2, 1 / 2.2, 1 / 2.2, 1], (count, 1))
    return part


def _ply_extras(elements: dict[str, Any], count: int) -> Arrays:
    """Normals, colours and any other properties of a PLY's vertices: `Name_0`, `Name_1`... make one attribute."""
    for name, element in elements.items():
        rows = element.get("data", ())
        if len(next(iter(rows.values())) if isinstance(rows, dict) else rows) != element["length"]:
            raise FileError(f"it ends before its last {name}: it may be damaged")
    vertex, columns = elements["vertex"], defaultdict(list)
    if vertex["length"] != count:
        return {}  # Its faces carry their own UVs, so its points were split.
    for name in vertex["properties"]:
        if own := _PLY_NAMES.get(name, re.sub(r"_\d+$", "", name)):
            columns[own].append(np.asarray(vertex["data"][name]).reshape(count, -1))
    return {name: np.hstack(found) for name, found in columns.items()}


def _joined(parts: list[Arrays]) -> Arrays:
    starts = np.cumsum([0, *(len(part["P"]) for part in parts)])
    joined = {}
    for name in dict.fromkeys(name for part in parts for name in part):
        if name == "faces":
            found = [part[name] + start for part, start in zip(parts, starts, strict=False) if name in part]
        else:
            blank = np.full((1, _WIDTHS.get(name, 1)), float(name == "Color"))
            found = [_typed(name, part[name] if name in part else blank.repeat(len(part["P"]), 0)) for part in parts]
        joined[name] = np.concatenate(found)
    return joined


def _typed(name: str, rows: np.ndarray) -> np.ndarray:
    """An attribute in the type and width that operators expect of its name."""
    if rows.dtype.kind not in "fiub" or rows.ndim not in (1, 2) or 0 in rows.shape[1:]:
        raise FileError(f"'{name}' must be numbers, a row a point")
    if width := _WIDTHS.get(name):
        if rows.ndim != 2 or rows.shape[1] not in (width - 1, width):
            raise FileError(f"'{name}' must have {width} columns, not the shape {rows.shape}")
        full = np.full((len(rows), width), name == "Color", np.float32)
        is_scaled = name == "Color" and rows.dtype.kind in "iu"
        full[:, : rows.shape[1]] = rows / (65535 if rows.dtype == np.uint16 else 255) if is_scaled else rows
        return full
    rows = rows[:, 0] if rows.shape[1:] == (1,) and name != "Nebr" else rows
    if name in (*_UNSIGNED, *_FLOATS) and name != "Nebr" and rows.ndim != 1:
        raise FileError(f"'{name}' must have one column, not {rows.shape[1]}")
    kind = "u" if name in _UNSIGNED else "f" if name in _FLOATS else rows.dtype.kind
    return rows.astype({"f": np.float32, "i": np.int32}.get(kind, np.uint32))


def _checked(arrays: Arrays) -> Mesh:
    shapes = {kind: arrays.pop(kind) for kind in _SHAPES if kind in arrays}
    if "P" not in arrays:
        raise FileError(f"it has no array 'P' of positions; it has {', '.join(arrays) or 'none'}")
    named = {
        re.sub(r"^(?=\d|gl_)", "a", re.sub(r"[\W_]+", "_", name, flags=re.A)): rows for name, rows in arrays.items()
    }
    attributes = {name: _typed(name, rows) for name, rows in named.items()}
    limits.POINTS.check(count := len(attributes["P"]))
    for name, rows in attributes.items():
        if len(rows) != count:
            raise FileError(f"'{name}' has {len(rows)} rows, but 'P' has {count}")
    for kind, rows in shapes.items():
        if rows.dtype.kind not in "iu" or rows.shape[1:] != (_SHAPES[kind],) or ((rows < 0) | (rows >= count)).any():
            raise FileError(f"'{kind}' must be rows of {_SHAPES[kind]} indices of points")
    return Mesh(attributes, {kind: rows.astype(np.uint32) for kind, rows in shapes.items() if len(rows)})
