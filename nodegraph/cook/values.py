"""A node's parameters as expression trees: variables for plain values, formulas for what the user wrote."""

from functools import partial
from typing import TYPE_CHECKING, Any

from ..errors import Error, ExpressionError, GraphError
from ..graph.files import FileName
from ..graph.params import Param, has_expression
from ..lang.expr import Const, Expr, apply, as_expr, evaluate
from ..lang.syntax import is_expression, parse
from . import bind
from .bind import Binder, Vector
from .stages import STILL, Formula, Number, Variable

if TYPE_CHECKING:
    from .build import Build
    from .scope import Scope


def plain_numbers(param: Param, value: Any) -> list[Any]:
    """A checked value with no expression in it, as its variables hold it."""
    if param.type == "menu":
        return [float(param.options.index(value))]
    if not param.width:
        return [value]
    return [float(part) for part in value] if isinstance(value, tuple) else [float(value)]


def as_plain(param: Param, numbers: list[Any]) -> Any:
    """The other way: from what its variables hold to the value as a user would write it."""
    if param.type == "menu":
        return param.options[int(numbers[0])]
    numbers = list(map({"int": int, "bool": bool, "pulse": bool}.get(param.type, lambda value: value), numbers))
    return tuple(numbers) if len(numbers) > 1 or param.length else numbers[0]


def parameter(node: "Build", param: Param, written: Any, scope: "Scope", role: str = "parameter") -> Vector:
    """The trees for one value, whose expressions mean what they do in `scope`."""
    if isinstance(written, FileName):  # Given by the user, from outside the graph.
        return (Const(written),)
    value = param.coerce(written)
    if param.type != "data" and has_expression(written):
        formula = Formula(label=f"{role} '{param.name}'", fallback=_fallback(param))
        node.add(formula, *[Number() for _ in range(param.width or 1)])
        # Names are bound once every node is lowered, since they may point anywhere in the graph.
        node.lowering.unbound[formula] = partial(_bound, node, param, value, scope)
        return tuple(formula.outputs)
    if param.type == "file":
        return (Const(FileName(value, (scope.node.instance.body or node.instance.node).graph.files)),)
    if param.type == "menu" and not node.instance.body:
        return (Const(plain_numbers(param, value)[0]),)  # So that a shader holds only the option chosen.
    return node.lowering.variables(node.instance, (role, param.name), plain_numbers(param, value))


def _fallback(param: Param) -> list[Any]:
    default = Param(param.name, param.type, options=param.options, length=param.length, min=param.min, max=param.max)
    return plain_numbers(param, param.coerce((default if has_expression(param.default) else param).default))


def _bound(node: "Build", param: Param, value: Any, scope: "Scope") -> Vector:
    binder = Binder(node, param.name, partial(bind.look_up, node, scope))

    def trees(param: Param, value: Any) -> Vector:
        if is_expression(value):
            return bind.fitted(param, binder.bind(parse(value)))
        return tuple(
            bind.limited(lane, bind.single(binder.bind(parse(part)))) if is_expression(part) else as_expr(part)
            for part in value
        )

    lane = param
    if param.type == "palette" and not is_expression(value):
        lane, color = Param("at"), Param("color", "color")
        stops = [apply(".tuple", *trees(lane, [at]), apply(".tuple", *trees(color, rgba))) for at, rgba in value]
        return (apply(".tuple", *stops),)
    return trees(param, value)


def constant(node: "Build", name: str, tree: Expr) -> Any:
    """A tree's value now, for something that decides the plan's shape. Changing what it reads will replan."""
    known: dict[Expr, Any] = {}

    def value_of(leaf: Expr) -> Any:
        if isinstance(leaf, Variable) and leaf.pace == STILL:
            leaf.is_frozen = True
            return leaf.value
        if not (isinstance(leaf, Number) and isinstance(leaf.stage, Formula)):
            raise GraphError(f"'{name}' decides what is built, so it cannot change over time or follow a channel")
        node.lowering.bind(leaf.stage)
        if leaf.stage.error:
            raise leaf.stage.error
        if leaf not in known:
            known[leaf] = evaluate(leaf.stage.trees[leaf.index], value_of)
        return known[leaf]

    try:
        return tree.value if isinstance(tree, Const) else evaluate(tree, value_of)
    except RecursionError:
        raise ExpressionError(f"'{name}' depends on itself") from None


def labelled(error: Error, label: str) -> Error:
    return type(error)(f"{label}: {error.cause}") if label and not error.cause.startswith(label) else error
