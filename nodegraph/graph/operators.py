"""What an operator declares, and the registry of those that are installed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Any

from ..errors import Error, GraphError, unknown
from .params import Param

if TYPE_CHECKING:
    from .files import Asset
    from .graph import Graph
    from .node import Node

FAMILY_NAMES = {"top": "an image", "pop": "points", "chop": "channels"}


@dataclass(frozen=True)
class Port:
    """`family` is `top`, `pop`, `chop`, a name such as `scene.camera`, several joined by `|`, or `any`."""

    name: str
    family: str = "top"
    help: str = ""
    many: bool = False

    def accepts(self, family: str) -> bool:
        return "any" in (self.family, family) or family in self.family.split("|")


@dataclass(frozen=True, eq=False)
class Interface:
    """The ports and parameters of one node."""

    inputs: Sequence[Port] = ()
    outputs: Sequence[Port] = (Port("out"),)
    params: Sequence[Param] = ()
    help: str = ""
    code: Any = None  # The node's code as its operator read it. Live, the last that compiled outlives a bad edit.
    linked: "Graph | None" = None  # The graph that a component's `file` holds.
    unset: Sequence[str] = ()  # Parameters whose code gave them no default.
    spare_input: bool = False  # Wiring one past the last input makes another.
    error: Error | None = None  # Why this is only a stand-in.

    @cached_property
    def by_name(self) -> Mapping[str, Param]:
        return {param.name: param for param in self.params}

    def param(self, name: str) -> Param:
        if name not in self.by_name:
            raise GraphError(unknown("parameter", name, self.by_name))
        return self.by_name[name]


@dataclass(frozen=True, eq=False)
class Operator:
    name: str
    category: str
    describe: Callable[[], Interface]  # Called when first needed, so that start-up reads no shader.
    lower: Callable[[Any], Any]  # From a `Build` to the node's signals.
    declare: Callable[["Node"], Interface] | None = None  # For nodes whose code or file decides their interface.
    language: str = ""  # Of its `code`, if it takes any.
    reads_file: bool = False  # It takes a `file` key, which names what it reads.
    template: Any = None  # The code of a new node.
    presets: Callable[[], Mapping[str, str]] = dict  # Ready-made texts for its `code`, by name.
    source: Callable[[], str] | None = None  # A shader operator's text, which does the same in a `glsl` node.
    companions: Callable[["Asset"], Iterable[str]] | None = None  # Files that its file names, to be packed with it.
    example: Mapping[str, Any] = field(default_factory=dict)  # Node keys that it needs in order to show anything.

    @cached_property
    def interface(self) -> Interface:
        return self.describe()

    @property
    def help(self) -> str:
        return self.interface.help


@cache
def _installed() -> dict[str, Operator]:
    """Each entry point in `nodegraph.operators` names an iterable of them."""
    found: dict[str, Operator] = {}
    # Ours come first and the first of a name wins, so that no package changes what a shared graph means.
    for entry in sorted(entry_points(group="nodegraph.operators"), key=lambda e: not e.value.startswith("nodegraph.")):
        for operator in entry.load():
            found.setdefault(operator.name, operator)
    return dict(sorted(found.items()))


@cache
def registry() -> dict[str, Operator]:
    """Every operator by name: those that are installed, and those that this program has registered."""
    return dict(_installed())


def register(operator: Operator) -> Operator:
    """Let this program's graphs use an operator that no package installs. It replaces only another such."""
    if operator.name in _installed():
        raise GraphError(f"the operator '{operator.name}' is installed already; give yours another name")
    registry()[operator.name] = operator
    return operator


def find_operator(name: str) -> Operator:
    if name not in registry():
        raise GraphError(unknown("operator", name, registry()))
    return registry()[name]
