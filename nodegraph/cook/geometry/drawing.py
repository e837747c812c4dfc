"""Lowering a scene to rasters: its colour, its depth, its normals and its lights' shadow maps.

Every material is a vertex and a pixel `main` in TouchDesigner's dialect. The code around them turns a point or an
edge into triangles, so any material draws any shape.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import GraphError
from ...gpu.terms import Rules
from ...lang import glsl
from ...lang.expr import Expr, as_expr, fn
from ...lang.glsl import Listing
from ...lang.unit import library_unit
from ..codegen import whole
from ..shading import shader_interface
from ..stages import Image, Read
from ..values import plain_numbers
from .code import Code, Supplied, supplied
from .points import Points
from .pointwise import read
from .scene import IDENTITY, Camera, Environment, Light, Material, Matrix, Shape, Vector, matrix, placed, square
from .stages import Batch, Raster

if TYPE_CHECKING:
    from ..build import Build

SOLID = Rules("over", tests_depth=True, writes_depth=True)
_FULL_FRAME = "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 1, 1); }"
_CUBE_TURNS = ((0, 0, 0), (0, 90, 0), (0, 180, 0), (0, 270, 0), (90, 0, 0), (-90, 0, 0))
_CUBE_SPREAD = 1.05  # Each side sees a little past its edge, where shadows are softened.
_ONE = as_expr(1)


@cache
def _library(name: str) -> Listing:
    return glsl.expand(f'#include "parts/scene/{name}.glsl"')


def projection(
    fov: float, is_wide: float, is_orthographic: float, span: float, near: float, far: float, aspect: float
) -> np.ndarray:
    if not near < far or (near <= 0 and not is_orthographic):
        raise GraphError(f"the camera's near ({near:g}) must lie between 0 and its far ({far:g})")
    zoom = (2 / span if is_orthographic else 1 / np.tan(np.radians(fov) / 2)) * (aspect if is_wide else 1)
    depth = near - far
    if is_orthographic:
        rows = [[0, 0, 2 / depth, (far + near) / depth], [0, 0, 0, 1]]
    else:
        rows = [[0, 0, (far + near) / depth, 2 * far * near / depth], [0, 0, -1, 0]]
    return np.array([[zoom / aspect, 0, 0, 0], [0, zoom, 0, 0], *rows], float)


def _inverse(numbers: Vector) -> np.ndarray:
    return np.linalg.pinv(square(numbers))


@dataclass(frozen=True)
class _View:
    """A camera at some size, as shaders know it."""

    eye: Matrix
    view: Matrix
    projection: Matrix
    size: Sequence[Expr]

    @staticmethod
    def of(node: "Build", camera: Camera, size: Sequence[Expr]) -> "_View":
        lens = (camera.fov, camera.is_wide, camera.is_orthographic, camera.span, camera.near, camera.far)
        return _View(
            camera.place, matrix(node, _inverse, camera.place), matrix(node, projection, *lens, size[0] / size[1]), size
        )


def fill(node: "Build", code: Code, pixel: Supplied, size: Sequence[Expr], format: str = "rgba32f") -> Image:
    """An image drawn by a `main` that can read buffers."""
    code.add(pixel.unit.declarations)
    code.add(f"void main() {{ {code.unit(pixel)} }}")
    return _raster(node, [Batch(Code([_FULL_FRAME]), code, as_expr(3), _ONE, Rules())], size, format)


def _raster(
    node: "Build",
    batches: Sequence[Batch],
    size: Sequence[Expr],
    format: str,
    samples: Any = 0,
    background: Vector = (0, 0, 0, 0),
) -> Image:
    stage = Raster(batches, [*map(whole, size)], as_expr(samples), [*map(as_expr, background)])
    node.add(stage, image := Image(size, format))
    return image


def plain_material(node: "Build", points: Points) -> Material:
    """How something looks that has no material: a mesh is lit, and the rest are soft dots and lines."""
    files = ("mesh_vertex", "lit") if "faces" in points.shapes else ("sprite_vertex", "sprite")
    vertex, pixel = (supplied(node, f"parts/scene/{file}.glsl", _defaults(file)) for file in files)
    if "faces" in points.shapes:
        return Material(vertex, pixel, SOLID)
    # The more points there are, the smaller each is drawn.
    size = node.formula(fn.clamp(0.2 * fn.max(points.count, 1) ** -0.33, 0.003, 0.016))
    vertex = replace(vertex, uniforms={**vertex.uniforms, "size": (size,), "unit": (_ONE,)})
    return Material(vertex, pixel, Rules("over", tests_depth=True), is_round=True)


@cache
def _defaults(file: str) -> dict[str, Any]:
    unit = library_unit(f"parts/scene/{file}.glsl")
    params = shader_interface(unit).params
    return {port.name: None for port in unit.named} | {p.name: plain_numbers(p, p.coerce(p.default)) for p in params}


@dataclass
class Scene:
    """Each shape and light comes with a number that is 1 while it counts."""

    node: "Build"
    shapes: Sequence[tuple[Expr, Shape]]
    camera: Camera
    size: Sequence[Expr]
    lights: Sequence[tuple[Expr, Light]] = ()
    environment: Environment = Environment()  # noqa: RUF009

    def color(self, background: Vector = (0, 0, 0, 0), antialias: Any = 1, format: str = "rgba16f") -> Image:
        batches = sorted(self._batches(self._view, "COLOR"), key=lambda batch: not batch.rules.writes_depth)
        # Sprites and lines smooth their own edges, so only faces are worth several samples a pixel.
        has_faces = sum(batch.vertices * batch.instances for batch in batches if batch.indices) > 0
        sky = self._start(self._view, "COLOR").add(_library("sky"))
        batches.insert(0, Batch(Code([_FULL_FRAME]), sky, as_expr(3 * self.environment.is_seen), _ONE, Rules()))
        premultiplied = [*(channel * background[3] for channel in background[:3]), background[3]]
        return _raster(self.node, batches, self.size, format, 4 * has_faces * antialias, premultiplied)

    def depth(self) -> Image:
        return _raster(self.node, list(self._batches(self._view, "DEPTH")), self.size, "rgba32f")

    def normals(self) -> Image:
        return _raster(self.node, list(self._batches(self._view, "NORMALS")), self.size, "rgba16f")

    @cached_property
    def _view(self) -> _View:
        return _View.of(self.node, self.camera, [self.node.formula(whole(side)) for side in self.size])

    @cached_property
    def _lighting(self) -> Code:
        """The lights, their shadows and the environment. With no light there is a sun over the camera's shoulder."""
        node, code, environment = self.node, Code(), self.environment
        lights = self.lights or [
            (_ONE, Light(matrix(node, placed, self.camera.place, (0, 0, 0), (-35, -30, 0)), (1, 0.98, 0.95), 0.9))
        ]
        code.add(f"#define TD_NUM_LIGHTS {len(lights)}")
        tables = {
            "places": lambda when, light: (*light.place[12:15], light.is_point),
            "axes": lambda when, light: (*light.place[8:11], light.reach),
            "colors": lambda when, light: (*light.color[:3], light.intensity * when),
        }
        for name, row in tables.items():
            code.uniform("vec4", f"ng_light_{name}", [tree for entry in lights for tree in row(*entry)], len(lights))
        for name in ("zenith", "horizon", "ground"):
            code.uniform("vec3", f"ng_{name}", getattr(environment, name)[:3])
        for name in ("ambient", "glow", "haze", "haze_falloff"):
            code.uniform("float", f"ng_{name}", getattr(environment, name))
        code.image("ng_sky_image", Read(environment.image, "mipmap", "repeat"))
        code.add(f"const bool ng_has_sky_image = {str(bool(environment.image)).lower()};", _library("shadow"))
        cases = [
            self._shadow(code, index, light)
            for index, (_, light) in enumerate(lights)
            if light.shadow_pixels is not None
        ]
        return code.add("float ng_shadow(int light, vec3 p, vec3 n) {", *cases, "return 1.0; }")

    def _shadow(self, code: Code, index: int, light: Light) -> str:
        node, span = self.node, light.shadow_span
        assert light.shadow_pixels is not None
        size = (light.shadow_pixels, light.shadow_pixels)
        if light.is_point:
            fov = float(2 * np.degrees(np.arctan(_CUBE_SPREAD)))
            places = [matrix(node, placed, IDENTITY, light.place[12:15], turn) for turn in _CUBE_TURNS]
            cameras = [Camera(place, fov, near=span / 1000, far=span * 100) for place in places]
        else:
            place = matrix(node, placed, light.place, (0, 0, 2 * span), (0, 0, 0))
            cameras = [Camera(place, is_orthographic=1, span=span, near=0, far=4 * span)]
        views = [_View.of(node, camera, (size[0], size[1])) for camera in cameras]
        batches = [
            replace(batch, rules=replace(batch.rules, area=(side / len(views), 0, 1 / len(views), 1)))
            for side, view in enumerate(views)
            for batch in self._batches(view, "DEPTH", solid_only=True)
        ]
        depths = _raster(node, batches, (size[0] * len(views), size[1]), "r32f", background=(1e30, 0, 0, 0))
        name = f"ng_shadow{index}"
        code.image(name, Read(depths, "nearest"))
        code.uniform("mat4", f"{name}_views", [tree for view in views for tree in view.view], len(views))
        code.uniform("vec2", f"{name}_shape", (_CUBE_SPREAD if light.is_point else span / 2, light.shadow_softness))
        function = "ng_point_shadow" if light.is_point else "ng_sun_shadow"
        return f"if (light == {index}) return {function}({name}, {name}_views, {name}_shape, p, n);"

    def _start(self, view: _View, result: str, *defines: str) -> Code:
        code = Code([f"#define {define}" for define in (f"NG_{result}", *defines)])
        for name in ("eye", "view", "projection"):
            code.uniform("mat4", f"ng_{name}", getattr(view, name))
        code.uniform("vec2", "ng_resolution", view.size)
        code.set("ng_world", IDENTITY)
        code.add(_library("shared"))
        if result == "COLOR":
            return code.include(self._lighting).add(_library("lighting"))
        return code.add(_library("unlit"), _library("lighting"))

    def _batches(self, view: _View, result: str, solid_only: bool = False) -> Iterator[Batch]:
        for when, shape in self.shapes:
            for slot, materials in enumerate(shape.materials or [None]):
                for chosen, material in materials.items if materials else [(_ONE, None)]:
                    for kind, count, used in self._primitives(shape, material):
                        if used.rules.writes_depth or not solid_only:
                            yield self._batch(
                                view, result, shape, slot, used, kind, count * when * chosen * shape.is_visible
                            )

    def _primitives(self, shape: Shape, material: Material | None) -> Iterator[tuple[str, Expr, Material]]:
        """What to draw, how many, and with what. Points are drawn while there is nothing else."""
        points, joined = shape.points, as_expr(0)
        loose = material or plain_material(self.node, replace(points, shapes={}))
        faces, edges = (points.shapes.get(kind) if shape.draw != "points" else None for kind in ("faces", "edges"))
        if faces and shape.draw == "wire":
            yield "WIRE", (joined := faces.count * 3), loose
        elif faces and not (material and material.is_sprite):
            yield "FACES", (joined := faces.count), material or plain_material(self.node, points)
        if edges:
            yield "EDGES", edges.count, loose
        yield "POINTS", points.count * (joined + (edges.count if edges else 0) < 1), loose

    def _batch(
        self, view: _View, result: str, shape: Shape, slot: int, material: Material, kind: str, count: Expr
    ) -> Batch:
        points, copies = shape.points, shape.instances
        corners = 3 if kind == "FACES" or (kind == "POINTS" and material.is_round) else 6
        defines = [f"NG_{kind}", f"NG_CORNERS {corners}"]
        vertex = self._start(view, result, *defines, "TD_VERTEX_SHADER")
        pixel = self._start(view, result, *defines, "TD_PIXEL_SHADER")
        for code in (vertex, pixel):
            code.set("ng_world", shape.place)

        for name in ("P", "N", "Tex", "Color", "PointScale", "Alive", "Material"):
            read(vertex, f"ng_{name}", points.attributes.get(name), name)
        for name in ("P", "Color", "PointScale", "Alive"):
            read(vertex, f"ng_copy_{name}", copies.attributes.get(name) if copies else None, name)
        for name, attribute, absent in (("turn", "Rotate", 0), ("scale", "Scale", 1), ("axis", shape.align, 0)):
            if copies and attribute and (attribute in copies or name == "axis"):
                if str(copies[attribute].element) != "vec3":
                    raise GraphError(f"the instances' '{attribute}' must be a vec3, not a {copies[attribute].element}")
                vertex.reader(f"ng_copy_{name}", copies[attribute])
            else:
                vertex.add(f"vec3 ng_copy_{name}(int i) {{ return vec3({absent}); }}")
        if kind in ("EDGES", "WIRE"):
            vertex.reader("ng_corners", points.shapes["edges" if kind == "EDGES" else "faces"].corners)
        vertex.add(f"const uint ng_slot = {slot}u, ng_slots = {max(len(shape.materials), 1)}u;", _library("vertex"))
        for word in sorted(material.vertex.unit.words):
            if found := re.fullmatch(r"TDAttrib_(\w+)", word):
                vertex.reader(f"ng_read_{word}", buffer := points[found[1]])
                place = ", 0" * bool(buffer.element.length)
                vertex.add(f"{buffer.element.type} {word}() {{ return ng_read_{word}(ng_point{place}); }}")
        _finish(vertex, pixel.add(_library("pixel")), material)

        rules = replace(material.rules, cull=shape.cull if kind == "FACES" else "none")
        rules = rules if result == "COLOR" else Rules("", True, True, rules.cull)
        indices = points.shapes["faces"].corners if kind == "FACES" else None
        return Batch(vertex, pixel, count * corners, copies.count if copies else _ONE, rules, indices, material.author)


def _finish(vertex: Code, pixel: Code, material: Material) -> None:
    """Write a material's two stages, and the `main` around each."""
    first, second = material.vertex.unit, material.pixel.unit
    uv = next((found.type for found in second.varyings if found.name == "iUV"), "vec2" * ("iUV" in second.words))
    gives_uv = any(found.name == "iUV" for found in first.outputs)
    vertex.add(_declarations(first.declarations, "out"))
    pixel.add(_declarations(second.declarations, "in"), *(f"{out.type} {out.name};" for out in second.outputs))
    before = ""
    if not gives_uv and (uv or "iUV" in first.words):
        # Tutorials read it in either stage, and never pass it on.
        vertex.add(f"out {uv or 'vec2'} iUV;")
        before = f"iUV = {uv or 'vec2'}(vec4(uv[0], 1.0));"
    if uv and all(found.name != "iUV" for found in second.varyings):
        pixel.add(f"in {next((found.type for found in first.outputs if found.name == 'iUV'), uv)} iUV;")
    for code, source in ((vertex, material.vertex), (pixel, material.pixel)):
        asks = any(word.startswith("uTD") for word in source.unit.words)
        code.add(_library("uniforms") if asks else "void ng_fill_uniforms() {}")
        call = code.unit(source)
        code.add(f"void ng_material() {{ ng_fill_uniforms(); {before if code is vertex else ''} {call} }}")
    vertex.add(_library("vertex_main"))
    pixel.add(f"#define ng_result {second.outputs[0].name}", _library("pixel_main"))


def _declarations(listing: Listing, way: str) -> Listing:
    """Those of a unit's `in` and `out` declarations that go one way."""
    lines = zip(listing.text.split("\n"), listing.origins, strict=False)
    kept = [(line, origin) for line, origin in lines if way in line.split()[:3]]
    return Listing("\n".join(line for line, _ in kept), tuple(origin for _, origin in kept))
