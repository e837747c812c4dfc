"""What a widget reads and writes: a parameter of one or several nodes, or one of a node's own keys."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...errors import Error
from ...graph import references
from ...graph.node import Node
from ...graph.params import Param
from ...lang.syntax import is_expression

if TYPE_CHECKING:
    from ..app import Editor


@dataclass
class Binding:
    """It shows the last node's value, and changes them all. A parameter that has been exposed stands for the
    exposed one, so its widget goes on working."""

    editor: "Editor"
    nodes: list[Node]
    param: Param
    complaint: str = ""  # Why the last change was refused.

    @property
    def node(self) -> Node:
        return self.nodes[-1]

    @property
    def exposed_as(self) -> tuple[Node, str] | None:
        return self._exposed_as(self.node)

    def _exposed_as(self, node: Node) -> tuple[Node, str] | None:
        value = node.params.get(self.param.name)
        name = value[1:].strip() if isinstance(value, str) and is_expression(value) else ""
        owner = references.find_exposed(node.parent, name) if name and node.parent else None
        return (owner, name) if owner and owner.exposed[name].type == self.param.type else None

    def _home(self, node: Node) -> tuple[Node, str]:
        return self._exposed_as(node) or (node, self.param.name)

    def read(self, node: Node) -> Any:
        owner, name = self._home(node)
        return owner.value(name)

    def write(self, node: Node, value: Any) -> None:
        owner, name = self._home(node)
        node.graph.set(owner, name, self.param.default if value is None else value)

    @property
    def value(self) -> Any:
        return self.read(self.node)

    def plain(self, node: Node | None = None) -> Any:
        """The value in its one plain form; the default, if what is written cannot be used."""
        try:
            return self.param.coerce(self.read(node or self.node))
        except Error:
            return self.param.coerce(self.param.default)

    @property
    def is_mixed(self) -> bool:
        return any(self.plain(node) != self.plain() for node in self.nodes[:-1])

    @property
    def is_changed(self) -> bool:
        return any(self.plain(node) != self.param.coerce(self.param.default) for node in self.nodes)

    @property
    def live(self) -> Any:
        """What its expression comes to now: a value, an `Error`, or None until the engine has said."""
        owner, name = self._home(self.node)
        return self.editor.engine.results.get("values", {}).get((owner.id, name))

    @property
    def live_key(self) -> tuple[int, str]:
        owner, name = self._home(self.node)
        return owner.id, name

    def set(self, value: Any, dragging: bool = False) -> None:
        """None resets it. All that is set while `dragging`, between one press and the next, is one undo step."""
        self._change(lambda _: value, dragging)

    def set_part(self, index: int, part: Any, dragging: bool = False) -> None:
        self._change(
            lambda node: [part if at == index else _short(old) for at, old in enumerate(self.plain(node))], dragging
        )

    def parse(self, text: str) -> Any:
        """What typed text means. Words that are no value of this type are taken for an expression."""
        value = self.param.parse(text.strip()) if text.strip() else None
        if isinstance(value, str) and not is_expression(value):
            try:
                self.param.coerce(value)
            except Error:
                return f"={value}"
        return _short(value)

    def _change(self, value_for: Callable[[Node], Any], dragging: bool) -> None:
        self.complaint = ""
        try:
            with self.editor.graph.edit(
                f"Set {self.param.name}", (self.editor.window.presses, self.param.name) if dragging else None
            ):
                for node in self.nodes:
                    self.write(node, value_for(node))
        except Error as error:
            self.complaint = error.cause.removeprefix(f"parameter '{self.param.name}': ")


def _short(value: Any) -> Any:
    """So that the file says 3, not 3.0."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


class KeyBinding(Binding):
    """A node's own key, or a setting of the graph. At its default it is left out of the file."""

    def read(self, node: Node) -> Any:
        return node.table.get(self.param.name, self.param.default)

    def write(self, node: Node, value: Any) -> None:
        node.graph.configure(node, **{self.param.name: None if value == self.param.default else value})

    def _exposed_as(self, node: Node) -> None:
        return None
