"""Drawing a scene."""

from nodegraph.api import Build, Image, Param, Points, Port, geometry, operator


@operator(
    "render",
    category="scene",
    inputs=[
        Port("geometry", "scene.geometry|pop", "What to draw. Bare points and meshes get a plain look.", many=True),
        Port("camera", "scene.camera", "Unwired, one that frames the geometry."),
        Port("lights", "scene.light", "Unwired, a sun over the camera's shoulder.", many=True),
        Port("environment", "scene.environment", "The sky, ambient light and haze."),
    ],
    outputs=[
        Port("color", help="The picture."),
        Port("depth", help="The distance along the camera's axis, in the scene's units. Transparent where nothing is."),
        Port("normals", help="Directions in the world, from -1 to 1. Transparent where nothing is."),
    ],
    params=[
        Param("background", "color", "#00000000", "What shows where nothing is drawn and there is no sky."),
        Param("antialias", "bool", True, "Smooth the edges of faces, with four samples a pixel."),
    ],
)
def render(node: Build) -> dict[str, Image]:
    """Draws a scene, or bare points. Its depth and normals are drawn only if something reads them."""
    wired = [signal for signal in node.inputs("geometry") if signal]
    groups = [geometry.Geometry.of(geometry.Shape(s)) if isinstance(s, Points) else s for s in wired]
    shapes = [item for group in groups for item in group.items]
    cameras, environments = node.input("camera"), node.input("environment")
    scene = geometry.Scene(
        node,
        shapes,
        cameras.chosen(node, cameras.items[0][1]) if cameras else geometry.framing(node, shapes),
        node.sized(node.scope.size),
        [item for lights in node.inputs("lights") if lights for item in lights.items],
        environments.chosen(node, geometry.Environment()) if environments else geometry.Environment(),
    )
    color = scene.color(node.param("background"), node.param("antialias"), node.key("format") or "rgba16f")
    return {"color": color, "depth": scene.depth(), "normals": scene.normals()}
