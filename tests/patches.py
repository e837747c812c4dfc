"""Seeded random graphs, and random edits to them."""

import random
from contextlib import suppress

import nodegraph as ng
from nodegraph.graph import components

K = "uniform float k; // 0.5\n"
SOURCES = [
    K + "vec4 source(vec2 uv) { return vec4(0.5 + 0.4 * sin(uv.xyx * vec3(3, 4, 2) + k), 1.0); }",
    K + "vec4 source(vec2 uv) { return vec4(uv, 0.5 + 0.3 * cos(k), 0.9); }",
    K + "out vec4 c; void main() { c = vec4(0.5 + 0.4 * cos(vUV.tss * 3.0 - k), 1.0); }",
]
COLORS = [
    K + "vec4 recolor(vec4 c) { return vec4(mix(c.rgb, c.gbr, fract(k)), c.a); }",
    K + "vec4 recolor(vec4 c, vec2 uv) { return vec4(c.rgb * (0.8 + 0.1 * sin(k)) + 0.1 * uv.x, c.a); }",
]
BLENDS = [K + "vec4 blend(vec4 a, vec4 b) { return mix(a, b, 0.5 + 0.4 * sin(k)); }"]
WARPS = [K + "vec2 warp(vec2 uv) { return (uv - 0.5) * (0.9 + 0.2 * sin(k)) + 0.5 + 0.05 * sin(uv.yx * 3.0); }"]


def random_value(rng, graph, stateful):
    others = [
        node.name for node in graph.nodes.values() if "k" in node.interface.by_name and "=" not in str(node.params)
    ]
    choices = [
        round(rng.uniform(0, 2), 2),
        round(rng.uniform(0, 2), 2),
        "=time * 9",
        "=amount + 1",
        "=floor(frame / 2)",
    ]
    choices += [f"=nodes.{name}.k * 2" for name in others[:1]]
    return rng.choice(choices + ["=integrate(amount * 20)", "=lag(frame % 3, 0.02, 0.1)"] * stateful)


def add_random_node(rng, graph, warps=True, stateful=True):
    pictures = [node for node in graph.nodes.values() if node.op != "out"]
    recent = lambda: rng.choice(pictures[-3:])  # noqa: E731
    kind = rng.choice(
        ["source", "color", "color", "blend", "switch", "null", *["warp"] * 2 * warps, *["loop"] * stateful]
    )
    k = random_value(rng, graph, stateful)
    if kind == "source" or not pictures:
        return graph.add("glsl", code=rng.choice(SOURCES), k=k)
    if kind == "switch":
        return graph.add("switch", recent(), recent(), index=rng.choice([0, 1, 0.4, "=frame % 3 / 2"]), blend=True)
    if kind == "null":
        return graph.add("null", recent(), comment='a "quoted"\nnote \\ é')
    if kind == "loop":
        loop = graph.add("feedback", recent(), steps=rng.choice([1, 1, 3]))
        mixed = graph.add("glsl", graph.add("glsl", loop, code=rng.choice(COLORS)), recent(), code=BLENDS[0], k=k)
        graph.set(loop, "target", mixed)
        return mixed
    if kind == "warp":
        return graph.add("glsl", recent(), code=rng.choice(WARPS), k=k, extend=rng.choice(["hold", "mirror"]))
    inputs = [recent(), rng.choice(pictures)] if kind == "blend" else [recent()]
    return graph.add("glsl", *inputs, code=rng.choice(BLENDS if kind == "blend" else COLORS), k=k)


def random_graph(seed, size=(24, 16), **kinds):
    rng = random.Random(seed)
    graph = ng.Graph(size=size, warmup=rng.choice([0, 0, 2]), description="Ünï\tcode\n'''")
    graph.expose("amount", default=0.25, min=0, range=[0, 2], help="How much.")
    graph.set_preset("much more", {"amount": 2})
    for _ in range(rng.randint(3, 9)):
        last = add_random_node(rng, graph, **kinds)
    graph.add("out", last)
    return graph


def rearrange(rng, graph):
    """One edit that must not change the picture."""
    node = rng.choice([node for node in graph if node.op not in ("in", "out")] or [graph["out"]])
    groups = [node for node in graph if node.op == "component"]
    siblings = [each for each in node.parent.children.values() if each.op not in ("in", "out")]
    match rng.choice(["rename", "rename", "group", "group", "ungroup", "expose", "rename exposed"]):
        case "rename":
            name = rng.choice(["glsl1", "a b", "né", "if", f"n{rng.randrange(99)}"])
            graph.rename(rng.choice(list(graph)), name) if not any(n.name == name for n in graph) else None
        case "group" if siblings:
            components.group(graph, rng.sample(siblings, rng.randint(1, len(siblings))))
        case "ungroup" if groups:
            components.ungroup(graph, rng.choice(groups))
        case "expose" if "k" in node.interface.by_name:
            graph.promote(node, "k")
        case "rename exposed" if node.parent.exposed:
            graph.rename_exposed(rng.choice(list(node.parent.exposed)), f"p{rng.randrange(10**6)}", node.parent)


def edit(rng, graph):
    """One edit of any kind. It may be refused, and it may leave a fault in the graph."""
    top = [node for node in graph.nodes.values() if node.op != "out"]
    node = rng.choice(list(graph))
    with suppress(ng.GraphError):
        match rng.choice(
            ["add", "set", "set", "wire", "wire", "remove", "bypass", "size", "paste", "rearrange", "undo"]
        ):
            case "add":
                add_random_node(rng, graph)
            case "set":
                graph.set(node, "k", random_value(rng, graph, True))
            case "wire":
                graph.connect(rng.choice(list(node.parent.children.values())), node)
            case "remove" if len(top) > 2:
                graph.remove(rng.choice(top), heal=rng.random() < 0.7)
            case "bypass":
                graph.configure(node, bypass=not node.table.get("bypass"))
            case "size":
                graph.configure(node, size=rng.choice([None, 0.5, 2, [12, 12]]), format=rng.choice([None, "rgba8"]))
            case "paste":
                components.paste(graph, components.copy(graph, rng.sample(top, min(2, len(top)))))
            case "rearrange":
                rearrange(rng, graph)
            case "undo" if graph.undo_label != "Add out":
                graph.undo()
