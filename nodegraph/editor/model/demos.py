"""A small graph that shows what an entry of the catalog does."""

from ...errors import GraphError
from ...exchange import load
from ...graph.graph import Graph
from ...graph.node import Node
from ...graph.operators import Port, registry
from .catalog import Entry, operator_entry

# Hard edges, soft ramps, every hue and no symmetry, so that any filter shows.
SCENE = """
vec4 source(vec2 uv) {
    vec2 p = (uv - 0.5) * vec2(uResolution.x / uResolution.y, 1.0);
    vec3 sky = mix(vec3(1.0, 0.55, 0.3), vec3(0.12, 0.1, 0.4), smoothstep(0.25, 0.95, uv.y));
    sky = mix(sky, vec3(1.0, 0.95, 0.75), 1.0 - smoothstep(0.165, 0.172, length(p - vec2(0.25, 0.1))));
    float ridge = 0.16 * abs(fract(p.x * 1.1 + 0.9) - 0.5) * 2.0 + 0.02 * sin(p.x * 19.0) - 0.14;
    vec3 ground = mix(vec3(0.03, 0.16, 0.24), vec3(0.1, 0.75, 0.65), step(0.8, fract(p.y * 14.0 + sin(p.x * 3.0))));
    return vec4(mix(ground, sky, smoothstep(0.0, 0.006, p.y - ridge)), 1.0);
}
"""
RINGS = """
vec4 source(vec2 uv) {
    float r = length((uv - 0.5) * vec2(uResolution.x / uResolution.y, 1.0));
    return vec4(0.5 + 0.5 * cos(r * 22.0 + vec3(0.0, 1.2, 2.4)), 1.0) * (1.0 - smoothstep(0.42, 0.45, r));
}
"""


def demo(entry: Entry, size: tuple[int, int]) -> tuple[Graph, Node]:
    """The graph, and the node to look at."""
    if entry.path:
        graph = load(entry.path)
        width, height = graph.size
        scale = min(1.5 * size[0] / width, 1.5 * size[1] / height, 1)
        graph.configure(size=(max(round(width * scale), 1), max(round(height * scale), 1)))
        if not (out := next((node for node in graph.nodes.values() if node.op == "out"), None)):
            raise GraphError("the graph has no 'out' node")
        return graph, out
    graph = Graph(size=(2 * size[0], 2 * size[1]))
    node = graph.insert("shown", {"op": entry.name, **registry()[entry.name].example})
    for index, port in enumerate(node.interface.inputs[:2]):
        if source := _source(graph, port, (SCENE, RINGS)[index]):
            graph.connect(source, node, port.name)
    return graph, node


def _source(graph: Graph, port: Port, code: str) -> Node | None:
    if port.accepts("top"):
        return graph.add("glsl", code=code)
    makers = (
        entry for entry in map(operator_entry, registry()) if entry.family != "any" and port.accepts(entry.family)
    )
    maker = next((entry for entry in makers if not entry.inputs and not registry()[entry.name].example), None)
    return graph.add(maker.name) if maker else None
