"""Operators that carry any family: ports, switching, feedback and components."""

from dataclasses import replace

from nodegraph.api import Build, GraphError, Image, Interface, Node, Param, Port, Signal, fn, operator, read_linked

_IN = [Port("input", "any", "What it passes on.")]
_OUT = [Port("out", "any")]
_CROSS_FADE = "uniform float amount;\nvec4 blend(vec4 a, vec4 b) { return mix(a, b, amount); }"


def _passed(node: Build) -> Signal:
    return node.input() or node.blank()


@operator("in", category="flow", inputs=_IN, outputs=_OUT)
def in_(node: Build) -> Signal:
    """An input of the graph or component. While nothing feeds it, it passes its own input on, such as a demo source."""
    return _passed(node)


@operator(
    "out",
    category="flow",
    inputs=_IN,
    outputs=_OUT,
    params=[
        Param(
            "alpha",
            "menu",
            help="With data, files get the stored values, not straight alpha.",
            options=("color", "data"),
        )
    ],
)
def out(node: Build) -> Signal:
    """An output of the graph or component. The graph's first is what gets rendered."""
    return _passed(node)


@operator("null", category="flow", inputs=_IN, outputs=_OUT)
def null(node: Build) -> Signal:
    """Passes its input on, at no cost: a fixed place to wire from or to name as a target."""
    return _passed(node)


@operator(
    "switch",
    category="flow",
    inputs=[Port("inputs", "any", "The choices, all of one family.", many=True)],
    outputs=_OUT,
    params=[
        Param("index", "float", 0, "Which input to pass on, from 0. It is held at both ends.", range=(0, 3)),
        Param("blend", "bool", False, "Cross-fade images while the index lies between two."),
    ],
)
def switch(node: Build) -> Signal:
    """Passes on one of its inputs. The others do not cook, and their state rests."""
    options = node.inputs()
    index = node.formula(fn.clamp(node.param("index"), 0, max(len(options) - 1, 0)))
    chosen = node.select(fn.floor(index), options)
    if not isinstance(chosen, Image) or len(options) < 2:
        return chosen
    amount = node.formula(fn.fract(index) * node.param("blend"))
    mixed = node.draw(_CROSS_FADE, [chosen, node.select(fn.ceil(index), options)], {"amount": amount}, size=chosen.size)
    return node.select(amount > 0, [chosen, mixed])


@operator(
    "feedback",
    category="flow",
    inputs=[Port("input", "any", "What it gives the first time round.")],
    outputs=_OUT,
    params=[
        Param("target", "node", help="The node, or name.port, whose previous result it gives."),
        Param("steps", "int", 1, "Times round the loop each frame.", min=1, range=(1, 32)),
        Param("reset", "pulse", help="Start again from the input."),
    ],
)
def feedback(node: Build) -> Signal:
    """Gives its target's previous result, which closes a loop."""
    if not node.constant("target"):
        node.notice("it has no target, so it passes its input on")
        return _passed(node)
    first = node.input() or node.blank()
    if isinstance(first, Image) and (size := node.size) != first.size:
        first = node.draw("parts/copy.glsl", [first], size=size)
    return first.loop(node, node.target, node.param("steps"), node.param("reset"))


@operator(
    "render_select",
    category="flow",
    inputs=[Port("input", "any", "A node with several outputs.")],
    outputs=_OUT,
    params=[Param("index", "int", 0, "Which of them, from 0.", min=0, range=(0, 7))],
)
def render_select(node: Build) -> Signal:
    """Picks one output of a node that has several, such as a shader's second buffer or a render's depth."""
    outputs = node.outputs_behind()
    if not outputs:
        return node.blank()
    if (index := node.fixed("index")) is None:
        return node.select(node.param("index"), outputs)
    if index >= len(outputs):
        raise GraphError(f"parameter 'index': its input has {len(outputs)} output(s), so there is none at {index}")
    return outputs[index]


_CLOCK = [
    Param("speed", "float", 1, "How fast its own time runs.", range=(-2, 4), group="Time"),
    Param("restart", "pulse", help="Put its own time back to 0.", group="Time"),
]


def _declare_component(node: Node) -> Interface:
    if "file" in node.table and (node.children or node.exposed):
        raise GraphError("it both links a 'file' and holds nodes or exposed parameters; keep one")
    linked = read_linked(node) if "file" in node.table else None
    body = linked.root if linked else node
    ports = {
        op: [
            Port(name, "any", inner.table.get("comment", "")) for name, inner in body.children.items() if inner.op == op
        ]
        for op in ("in", "out")
    }
    params = [*body.exposed.values(), *(param for param in _CLOCK if param.name not in body.exposed)]
    return replace(
        component.interface,
        inputs=ports["in"],
        outputs=ports["out"],
        params=params,
        linked=linked,
        help=body.setting("description"),
    )


@operator("component", category="flow", outputs=[], params=_CLOCK, declare=_declare_component)
def component(node: Build) -> Signal:
    """A graph as one node: its own nodes, or a linked file's. Its in and out nodes are its ports."""
    return node.blank(node.scope.size)  # Only for one with no `out`: a wire from it leads straight inside.
