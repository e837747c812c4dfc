"""Running each node's operator, in order, to turn a flattened graph into stages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, cast
from weakref import WeakValueDictionary

from .. import limits
from ..errors import Error, GraphError
from ..graph.node import mismatch
from ..graph.params import Param
from ..graph.schema import SETTINGS
from ..lang.expr import Expr
from . import values
from .build import COPY, Build
from .flatten import Instance, Key, Wire
from .stages import ANIMATED, Draw, Failure, Formula, Image, Signal, Stage, Variable

Name = tuple[str, str]  # ("parameter", "radius"), ("key", "size") or ("setting", "fps")
_STAGES = limits.Limit(1_000_000, "stages in one plan")


@dataclass
class Given:
    """What the engine's user has given it, beside the graph."""

    overrides: dict[tuple[Key, Name], Any] = field(default_factory=dict)
    feeds: dict[str, Variable] = field(default_factory=dict)
    inputs: dict[Key, Callable[[Build], Signal]] = field(default_factory=dict)  # What feeds each `in` node.
    bakes: bool = False  # Values may be written into shaders...
    edited: set[tuple[Key, Name]] = field(default_factory=set)  # ...but not those that have been seen to change.
    resources: WeakValueDictionary[Any, Any] = field(default_factory=WeakValueDictionary)
    is_live: bool = False


class Lowering:
    def __init__(self, given: Given) -> None:
        self.given = given
        self.stages: list[Stage] = []
        self.builds: dict[Instance, Build] = {}
        self.held: dict[tuple[Instance, Name], tuple[Variable, ...]] = {}  # The variables of each plain value.
        self.unbound: dict[Formula, Callable[[], tuple[Expr, ...]]] = {}
        self.postponed: list[tuple[Build, Callable[[], None]]] = []

    def run(self, order: list[Instance]) -> None:
        for instance in order:
            node = self.build(instance)
            if not instance.error or instance.is_stand_in:
                with blamed(instance):
                    instance.signals = self._lower(node)
            if not instance.signals:
                instance.signals = {"": self._failure(node)}
            _STAGES.check(len(self.stages))
        self.finish()

    def finish(self) -> None:
        """Do what had to wait for every node."""
        while self.postponed or self.unbound:
            waiting, self.postponed = self.postponed, []
            for node, action in waiting:
                with blamed(node.instance):
                    action()
            for formula in list(self.unbound):
                self.bind(formula)

    def bind(self, formula: Formula) -> None:
        if bound := self.unbound.pop(formula, None):
            formula.error = GraphError(f"{formula.label} depends on itself")  # If it is needed while it is being bound.
            try:
                formula.trees, formula.error = bound(), None
            except Error as error:
                formula.error = formula.owner.own(values.labelled(error, formula.label))

    def build(self, instance: Instance) -> Build:
        if instance not in self.builds:
            self.builds[instance] = Build(self, instance)
        return self.builds[instance]

    def signal(self, instance: Instance, port: str = "") -> Any:
        """What a node gives on a port, or on its first; None if it is not lowered yet."""
        outputs = instance.interface.outputs
        instance, port = instance.outlet(port or (outputs[0].name if outputs else ""))
        return instance.signals.get(port, next(iter(instance.signals.values()), None))

    def all_outputs(self, reader: Instance, wire: Wire) -> list[Signal]:
        source = wire.source
        if source.op == "out" and source.parent and source.parent is not reader.parent:
            source = source.parent
        return [self.signal(source, port.name) for port in source.interface.outputs]

    def written(self, instance: Instance, param: Param) -> tuple[Any, bool]:
        """A parameter as the user or the file gives it, and whether that is its default."""
        value = self.given.overrides.get(
            (instance.key, ("parameter", param.name)), instance.node.params.get(param.name)
        )
        return (param.default, True) if value is None else (value, False)

    def variables(self, instance: Instance, name: Name, numbers: list[Any]) -> tuple[Variable, ...]:
        if (instance, name) not in self.held:
            self.held[instance, name] = tuple(Variable((instance.path, name[1], i), n) for i, n in enumerate(numbers))
            place, given = (instance.key, name), self.given
            is_users = name[0] == "parameter" and (place in given.overrides or not instance.parent)
            for variable in self.held[instance, name]:
                variable.is_fixed = not is_users and place not in given.edited
        return self.held[instance, name]

    def setting(self, component: Instance, key: str) -> tuple[Variable, ...]:
        assert component.body
        value = self.given.overrides.get((component.key, ("setting", key)), component.body.setting(key))
        return self.variables(
            component, ("setting", key), values.plain_numbers(SETTINGS[key], SETTINGS[key].coerce(value))
        )

    def feed(self, name: str) -> Variable:
        return self.given.feeds.setdefault(name, Variable((name,), 0.0, ANIMATED))

    def _lower(self, node: Build) -> dict[str, Signal]:
        instance = node.instance
        for port in node.interface.inputs:
            node.wired[port.name] = signals = [
                self.signal(wire.source, wire.port) if wire else None for wire in instance.wires[port.name]
            ]
            for wire, signal in zip(instance.wires[port.name], signals, strict=True):
                if wire and signal and not port.accepts(signal.family):
                    if isinstance(getattr(signal, "stage", None), Failure):
                        return {"": signal}  # The fault is its source's.
                    raise mismatch(port, signal.family, wire.text)
        first = next(iter(node.wired), "")
        if instance.is_bypassed:
            return {"": node.input(first) if first and node.input(first) else node.blank()}
        if fed := self.given.inputs.get(instance.key):
            node.wired[first] = [fed(node)]
        passes = node.key("passes") or 1
        limits.REPEATS.check(passes)
        for node.pass_index in range(passes):
            result = instance.node.operator.lower(node)
            signals_by_port = result if isinstance(result, dict) else {"": result}
            if instance.body:
                return signals_by_port  # Its outputs are its `out` nodes'.
            signals_by_port = {port: self._conformed(node, signal) for port, signal in signals_by_port.items()}
            if not first:
                break
            node.wired[first] = [next(iter(signals_by_port.values())), *node.wired[first][1:]]
        return signals_by_port

    def _conformed(self, node: Build, signal: Signal) -> Signal:
        """An image at the size and format that its node states, whether or not the operator saw to that."""
        if signal is not None and not isinstance(signal, Signal):
            raise GraphError(
                f"its operator must return a signal, not {type(signal).__name__}: "
                "use node.draw, or node.call with returns=Image(size)"
            )
        if not isinstance(signal, Image):
            return signal
        is_unsized = "size" in node.instance.node.table and not node.uses_size
        format = node.key("format")
        is_own = isinstance(signal.stage, Draw) and signal.stage.owner is node.instance
        if is_unsized or (format and not is_own):
            signal = node.draw(COPY, [signal], size=node.sized(signal.size) if is_unsized else signal.size)
            node.uses_size = not is_unsized and node.uses_size
        if format:
            signal.format = format
        return signal

    def _failure(self, node: Build) -> Image:
        error = node.instance.error or node.instance.own(GraphError("its operator gave nothing"))
        return cast(Image, node.add(Failure(error), Image(node.scope.root.size)).outputs[0])


@contextmanager
def blamed(instance: Instance) -> Iterator[None]:
    """Make any fault the node's own, even a mistake in its operator, so that the rest of the graph still cooks."""
    try:
        yield
    except Exception as error:
        instance.fail(as_error(error))


def as_error(error: Exception) -> Error:
    if isinstance(error, Error):
        return error
    wrapped = GraphError(
        "there is not enough memory" if isinstance(error, MemoryError) else f"{type(error).__name__}: {error}"
    )
    wrapped.__cause__ = error
    return wrapped
