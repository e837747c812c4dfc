"""Points from images, and images from points."""

from nodegraph.api import Build, GraphError, Image, Param, Points, Port, Read, fn, geometry, operator

from ..common import whole_pixels
from .declare import POINTS_IN, POINTS_OUT, around, glsl_operator, incoming
from .sources import sheet

_WIDENED = {1: "vec4(vec3({}), 1.0)", 2: "vec4({}, 0.0, 1.0)", 3: "vec4({}, 1.0)", 4: "vec4({})"}


@glsl_operator(
    "pop.from_image",
    "parts/pop/from_image.glsl",
    inputs=(),
    params=[
        Param("rows", "int", 128, "Points from bottom to top. Columns follow from its shape.", min=2, range=(2, 512))
    ],
)
def from_image(node: Build) -> Points:
    """A sheet of points, one unit high, coloured by a picture and raised by its brightness."""
    image = node.image()
    aspect = node.formula(image.size[0] / image.size[1])
    columns = node.formula(fn.max(fn.round(node.param("rows") * aspect), 2))
    return sheet(node, "parts/pop/from_image.glsl", columns=columns, aspect=aspect, image=image)


@operator(
    "pop.from_data",
    inputs=[
        Port("image", help="A float image, a pixel a point, read from the top left along each row."),
        Port("points", "pop", "Points to give the attribute to. Left unwired, each pixel makes one."),
    ],
    outputs=POINTS_OUT,
    params=[Param("attribute", "text", "P", "What the pixels become. A new attribute is a vec4.")],
)
def from_data(node: Build) -> Points:
    """Reads an attribute from an image's stored values: the reverse of pop.to_image."""
    image, name = node.image(), node.constant("attribute")
    if not (name.isascii() and name.isidentifier()):
        raise GraphError(f"parameter 'attribute': '{name}' is not a name")
    width, height = whole_pixels(image.size)
    points = node.input("points") or Points(geometry.counted(node, width * height))
    type = points[name].element.type if name in points else geometry.STANDARD.get(name, ("vec4",))[0]
    text = f"""{"out vec3 P;" * ("P" not in points and name != "P")} out {type} {name};
uniform sampler2D ng_data;
void point() {{
    ivec2 ng_size = textureSize(ng_data, 0);
    ivec2 ng_at = ivec2(PointIndex % ng_size.x, ng_size.y - 1 - PointIndex / ng_size.x);
    if (ng_at.y >= 0) {name} = {type}(texelFetch(ng_data, ng_at, 0));
}}"""
    return geometry.each_point(node, points, geometry.read_unit(text), {"ng_data": Read(image, "nearest")})


@operator(
    "pop.to_image",
    inputs=POINTS_IN,
    params=[
        Param("attribute", "text", "P", "What the pixels hold."),
        Param("columns", "int", 0, "The image's width. With 0 it is as square as can be.", min=0, range=(0, 1024)),
    ],
)
def to_image(node: Build) -> Image:
    """An attribute as a float image, a pixel a point, from the top left along each row. The rest is transparent."""
    points, name = incoming(node), node.constant("attribute")
    if (element := points[name].element).length:
        raise GraphError(f"'{name}' is an array, which does not fit in a pixel")
    width = node.formula(fn.either(node.param("columns"), fn.max(fn.ceil(fn.sqrt(points.count)), 1)))
    size = width, node.formula(fn.max(fn.ceil(points.count / width), 1))
    code = geometry.Code()
    code.reader("value", points[name])
    geometry.read(code, "Alive", points.attributes.get("Alive"))
    unit = around("parts/pop/to_image.glsl", f"#define WIDENED {_WIDENED[element.width].format('value(point)')}")
    return geometry.fill(node, code, geometry.supplied(node, unit, {"count": points.count, "size": size}), size)
