"""What stands in for something that an import could not carry over."""

from nodegraph.api import Build, GraphError, Interface, Node, Param, Port, Signal, operator


def _declare(node: Node) -> Interface:
    interface = placeholder.interface
    if node.params.get("needed", True):
        # As a fault in its interface it keeps every wire, in and out, whatever the ports were called.
        raise GraphError(f"not imported: {interface.param('reason').coerce(node.params.get('reason', ''))}")
    return interface


@operator(
    "placeholder",
    category="flow",
    inputs=[Port("inputs", "any", "What fed the original.", many=True)],
    outputs=[Port("out", "any")],
    params=[
        Param("reason", "text", help="What could not be carried over, and why."),
        Param("needed", "bool", True, "A render that demands it fails. Off, it passes its first input on."),
    ],
    declare=_declare,
    example={"params": {"needed": False, "reason": "an example"}},
)
def placeholder(node: Build) -> Signal:
    """Stands for something in an imported file that has no equal here. Replace it, or delete it."""
    node.notice(f"left out: {node.constant('reason')}")
    return node.input() or node.blank()
