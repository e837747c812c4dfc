"""Where things stand and how they are lit: cameras, lights, the environment and geometry."""

from dataclasses import replace

from nodegraph.api import Build, Param, Port, fn, geometry, operator

from ..common import all_params

_PARENT = Port("parent", "scene.geometry", "Geometry whose transform this one's is added to.")


def _vector(name: str, default: tuple[float, ...], help: str, group: str = "", unit: str = "") -> Param:
    return Param(name, "vec3", default, help, range=(-180, 180) if unit else (-5, 5), unit=unit, group=group)


def _angle(name: str, default: float, help: str, group: str = "") -> Param:
    return Param(name, "float", default, help, range=(-180, 180), unit="degrees", group=group)


def _parent(node: Build) -> geometry.Matrix:
    if not (parent := node.input("parent")):
        return geometry.IDENTITY
    return [node.formula(sum(when * shape.place[k] for when, shape in parent.items)) for k in range(16)]


@operator(
    "scene.camera",
    inputs=[_PARENT],
    outputs=[Port("out", "scene.camera")],
    params=[
        Param(
            "mode",
            "menu",
            help="Circle the target; look at it from a position; or stand and turn freely.",
            options=("orbit", "look_at", "free"),
        ),
        _vector("target", (0, 0, 0), "What it circles or looks at."),
        _angle("azimuth", 25, "Around the target: 0 is on +z, and 90 on +x.", "Orbit"),
        _angle("elevation", 18, "Above the target's horizon.", "Orbit"),
        Param("distance", "float", 2.6, "From the target.", range=(0.1, 20), group="Orbit"),
        _vector("position", (0, 0, 5), "Where it stands, unless it orbits."),
        _vector(
            "rotate", (0, 0, 0), "If free, its turn about x, then y, then z, from looking along -z.", unit="degrees"
        ),
        _angle("roll", 0, "Its turn about its line of sight, unless it is free."),
        Param(
            "projection",
            "menu",
            help="Whether far things look smaller.",
            options=("perspective", "orthographic"),
            group="Lens",
        ),
        Param(
            "fov",
            "float",
            40,
            "How much a perspective camera sees.",
            min=0.01,
            max=179,
            range=(5, 120),
            unit="degrees",
            group="Lens",
        ),
        Param("span", "float", 2, "How much an orthographic camera sees.", min=1e-9, range=(0.1, 20), group="Lens"),
        Param(
            "fit",
            "menu",
            help="Which side of the frame fov and span measure.",
            options=("height", "width"),
            group="Lens",
        ),
        Param("near", "float", 0.05, "Nothing nearer is drawn.", range=(0.01, 5), group="Lens"),
        Param("far", "float", 1000, "Nothing further is drawn.", range=(1, 1000), group="Lens"),
    ],
)
def camera(node: Build) -> geometry.Cameras:
    """A point of view for render."""
    function, names = {
        "orbit": (geometry.orbiting, ("target", "azimuth", "elevation", "distance", "roll")),
        "look_at": (geometry.looking, ("position", "target", "roll")),
        "free": (geometry.placed, ("position", "rotate")),
    }[node.constant("mode")]
    place = geometry.matrix(node, function, _parent(node), *map(node.param, names))  # type: ignore[arg-type]
    lens = map(node.param, ("fov", "fit", "projection", "span", "near", "far"))
    return geometry.Cameras.of(geometry.Camera(place, *lens))


@operator(
    "scene.light",
    inputs=[_PARENT],
    outputs=[Port("out", "scene.light")],
    params=[
        Param("kind", "menu", help="Parallel rays from far away, or rays from one place.", options=("sun", "point")),
        Param("color", "color", "#fff6e8", "Its colour."),
        Param("intensity", "float", 1, "At 1, a white surface that faces it is white.", min=0, range=(0, 4)),
        _angle("azimuth", -30, "Where a sun stands: 0 is on +z, and 90 on +x."),
        _angle("elevation", 45, "How high a sun stands."),
        _vector("position", (0, 0, 0), "Where a point light is, or the middle of a sun's shadows."),
        Param(
            "reach", "float", 0, "How far from a point light it has fallen to half. 0 is never.", min=0, range=(0, 10)
        ),
        Param("shadows", "bool", False, "Let solid things block it.", group="Shadows"),
        Param(
            "shadow_span",
            "float",
            4,
            "How wide a region a sun's shadows cover.",
            min=1e-6,
            range=(1, 40),
            group="Shadows",
        ),
        Param(
            "shadow_size",
            "int",
            1024,
            "The detail in its shadows.",
            min=16,
            max=8192,
            range=(128, 4096),
            unit="pixels",
            group="Shadows",
        ),
        Param(
            "softness",
            "float",
            1,
            "How far their edges are blurred, in those pixels.",
            min=0,
            range=(0, 4),
            group="Shadows",
        ),
    ],
)
def light(node: Build) -> geometry.Lights:
    """A sun or a point light, which can cast shadows."""
    turn = (-node.param("elevation"), node.param("azimuth"), 0)
    place = geometry.matrix(node, geometry.placed, _parent(node), node.param("position"), turn)
    is_point = node.constant("kind") == "point"
    pixels = node.formula(fn.min(node.param("shadow_size"), 2048) if is_point else node.param("shadow_size"))
    shadows = (pixels if node.constant("shadows") else None, node.param("shadow_span"), node.param("softness"))
    return geometry.Lights.of(
        geometry.Light(place, node.param("color"), node.param("intensity"), is_point, node.param("reach"), *shadows)
    )


@operator(
    "scene.environment",
    inputs=[Port("image", help="An equirectangular panorama, in place of the three colours.")],
    outputs=[Port("out", "scene.environment")],
    params=[
        Param("zenith", "color", "#3d6fb8", "The sky overhead."),
        Param("horizon", "color", "#cfdce8", "The sky at the horizon, and the haze."),
        Param("ground", "color", "#5a5148", "What lies below."),
        Param("ambient", "float", 0.5, "How much the sky lights things.", min=0, range=(0, 2)),
        Param("glow", "float", 0.5, "The brightness of the sky around each sun.", min=0, range=(0, 4)),
        Param("haze", "float", 0, "How much of the view is lost in each unit of distance.", min=0, range=(0, 1)),
        Param("haze_falloff", "float", 0, "How quickly the haze thins with height.", min=0, range=(0, 8)),
        Param("sky", "bool", True, "Draw it behind the scene."),
    ],
)
def environment(node: Build) -> geometry.Environments:
    """The sky around a scene, the light that it gives, and haze that builds with distance."""
    values = all_params(node, but="sky")
    return geometry.Environments.of(geometry.Environment(image=node.input(), is_seen=node.param("sky"), **values))


@operator(
    "scene.geometry",
    inputs=[
        Port("points", "pop", "The mesh, lines or points to draw."),
        Port(
            "materials", "scene.material", "Its material, or one for each value of its Material attribute.", many=True
        ),
        Port("instances", "pop", "A copy is drawn at each of these, with its Color, PointScale, Scale and Rotate."),
        _PARENT,
    ],
    outputs=[Port("out", "scene.geometry")],
    params=[
        _vector("translate", (0, 0, 0), "How far to move it."),
        _vector("rotate", (0, 0, 0), "About x, then y, then z.", unit="degrees"),
        _vector("scale", (1, 1, 1), "How much to stretch it along each axis."),
        Param(
            "align", "text", "", "An attribute of the instances, such as N or PartVel, for each copy's +y to follow."
        ),
        Param(
            "draw",
            "menu",
            help="Its faces and edges if it has any, its points, or its faces' outlines.",
            options=("auto", "points", "wire"),
        ),
        Param("cull", "menu", help="Which side of its faces to leave out.", options=("none", "back", "front")),
        Param("visible", "bool", True, "Draw it. Hidden, its points do not cook."),
    ],
)
def geometry_(node: Build) -> geometry.Geometry:
    """Places points or a mesh in a scene, with its materials, once or at each of many points."""
    place = geometry.matrix(node, geometry.placed, _parent(node), *map(node.param, ("translate", "rotate", "scale")))
    points, copies, align = node.input() or geometry.no_points(node), node.input("instances"), node.constant("align")
    if copies and align:
        copies[align]  # Raises here, on this node, if they lack it.
    shape = geometry.Shape(
        points, node.inputs("materials"), place, copies, align, *map(node.constant, ("draw", "cull"))
    )
    return geometry.Geometry.of(replace(shape, is_visible=node.param("visible")))
