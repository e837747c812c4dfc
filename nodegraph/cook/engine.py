"""`Engine`: a graph in, frames out. It never prints, asks or reads the clock; time is an argument."""

import weakref
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

import numpy as np

from .. import limits
from ..errors import Error, GraphError, unknown
from ..gpu.device import Device
from ..gpu.textures import Texture
from ..graph.document import Change
from ..graph.files import FileName, Files
from ..graph.graph import Graph
from ..graph.node import Node
from ..graph.params import plain
from ..graph.schema import check_setting
from ..lang.expr import Expr, evaluate
from ..lang.syntax import is_expression
from .build import COPY, Build
from .flatten import Instance, Key, find
from .geometry import Points
from .picture import Picture
from .plan import stages_of
from .session import Session
from .stages import ANIMATED, FED, Draw, Image, Output, Signal, Stage, Variable
from .tasks import DrawTask
from .values import as_plain

P = ParamSpec("P")
T = TypeVar("T")
Ref = Node | str | None  # A node or its path, with `.port` for another output; None is the graph's first `out`.
_FORMATS = {"float32": "rgba32f", "float16": "rgba16f", "uint8": "rgba8", "uint16": "rgba16"}
_STRAIGHT = "vec4 recolor(vec4 c) { return c.a > 0.0 ? vec4(c.rgb / min(c.a, 1.0), c.a) : vec4(0.0); }"
_PREMULTIPLY = "vec4 recolor(vec4 c) { return vec4(c.rgb * c.a, c.a); }"


def _locked(method: Callable[Concatenate["Engine", P], T]) -> Callable[Concatenate["Engine", P], T]:
    """Run on the engine's own context, after any edits, and name the graph's file in any error."""

    @wraps(method)
    def call(self: "Engine", /, *args: P.args, **keywords: P.kwargs) -> T:
        if self.closed:
            raise Error("the engine is closed")
        try:
            with self.device, np.errstate(over="ignore"):  # Too large for float32 is infinite, as on the GPU.
                while self._changes:
                    self.session.changed(self._changes.popleft())
                return self.session.attempt(lambda: method(self, *args, **keywords))
        except Error as error:
            raise error.at(file=self.graph.origin) from error.__cause__

    return call


@dataclass(eq=False)
class _Array:
    """An input's pixels, compared by identity."""

    pixels: np.ndarray


class Engine:
    """Cooks a graph, and follows any edits made to it. `set` and `set_input` affect this engine alone.

    `size` and `fps` replace the graph's, and a result of another size is fitted. With `live`, a fault stays on its
    node (see `errors`) while the rest cooks, and the last good shader keeps running. `profile` times each pass.
    """

    def __init__(
        self,
        graph: Graph,
        size: tuple[int, int] | None = None,
        fps: float | None = None,
        *,
        fuse: bool = True,
        live: bool = False,
        profile: bool = False,
        device: Device | None = None,
    ) -> None:
        if not isinstance(graph, Graph):
            raise TypeError(f"an Engine takes a Graph, not {graph!r}: open a file with nodegraph.load")
        settings = {key: value for key, value in (("size", plain(size)), ("fps", fps)) if value is not None}
        for key, value in settings.items():
            check_setting(key, value)
        self.graph, self.closed = graph, False
        self.size = size and (round(size[0]), round(size[1]))
        self.device = device or Device()
        self.session = Session(graph, self.device, live, fuse)
        self.session.profile = profile
        self.session.given.overrides |= {((), ("setting", key)): value for key, value in settings.items()}
        self._arrays: dict[Key, tuple[Any, list[Variable]]] = {}
        self._changes: deque[Change] = deque()
        graph.listeners.append(self._changes.append)
        self._release = weakref.finalize(self, _release, graph, self._changes.append, None if device else self.device)
        self._release.atexit = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.closed = True
        self._release()

    @property
    def frame(self) -> int | None:
        """The frame that it is on; None before the first."""
        return self.session.frame

    @property
    def fps(self) -> float:
        return self.session.fps

    # What goes in

    @_locked
    def set(self, name: str, value: Any) -> None:
        """Set an exposed parameter or `node.param`, from the current frame on. Text is read as `--set` reads it.

        A pulse is 1 for the next frame that cooks. A file is found from the working directory. None resets.
        """
        path, _, word = name.rpartition(".")
        instance = find(self.session.plan.root, path) if path else self.session.plan.root
        try:
            if instance.interface.error:
                raise instance.interface.error
            if not path and word not in instance.exposed:
                raise GraphError(unknown("exposed parameter", word, instance.exposed))
            param = instance.interface.param(word)
            value = param.parse(value) if isinstance(value, str) else plain(value)
            checked = None if value is None else param.coerce(value)
        except Error as error:
            raise instance.own(error) from None
        if param.type == "pulse" and checked is True:
            return self.session.pulse(instance.key, word)
        if param.type == "file" and checked and not is_expression(value):
            value = FileName(checked, Files(Path.cwd()))
        self.session.override(instance.key, ("parameter", word), value)

    @_locked
    def preset(self, name: str) -> None:
        """Set the exposed parameters that a preset names. `deck/calm` is one of the component `deck`."""
        owner, values = self.graph.root.preset(name)
        root = self.session.plan.root
        key = (find(root, owner.path) if owner.path else root).key
        for word, value in values.items():
            try:
                owner.interface.param(word).coerce(value)
            except Error as error:
                raise GraphError(f"preset '{name}': {error.cause}") from None
            self.session.override(key, ("parameter", word), value)

    @_locked
    def set_input(self, name: str | None, array: Any, *, alpha: str = "stored") -> None:
        """Feed an `in` node (None: the first) with a copy of an array: top row first; grey, RGB or RGBA.

        Unsigned integers span 0 to 1. Alpha is taken as stored, that is premultiplied, unless it is `"straight"`,
        as in a PNG. An array of None gives the node its own input back.
        """
        ports = {port.node.name: port for port in self.session.plan.root.ports("in")}
        if not ports or (name is not None and name not in ports):
            raise GraphError(unknown("input", name, ports) if ports and name else "the graph has no 'in' node to feed")
        key = (ports[name] if name else next(iter(ports.values()))).key
        if array is None:
            self._arrays.pop(key, None)
            self.session.given.inputs.pop(key, None)
            return self.session.outdate()
        pixels = _checked(array)
        kind = ("rgba8" if pixels.dtype == np.uint8 else "rgba32f", _is_straight(alpha) and pixels.shape[2] in (2, 4))
        numbers = [_Array(pixels), float(pixels.shape[1]), float(pixels.shape[0])]
        if key not in self._arrays or self._arrays[key][0] != kind:
            self._arrays[key] = kind, [Variable(("input", key, index), None, FED) for index in range(3)]
            self.session.given.inputs[key] = partial(_fed, *kind, self._arrays[key][1])
            self.session.outdate()
        for variable, number in zip(self._arrays[key][1], numbers, strict=True):
            self.session.set(variable, number)

    @_locked
    def feed(self, name: str, value: Any) -> None:
        """Give a live value that operators and expressions read by name, such as `bass`. None takes it back."""
        self.session.give(name, float(value) if isinstance(value, int | float) else value)

    # Time

    @_locked
    def reset(self) -> None:
        """Forget all state, so that the next frame is replayed from the start."""
        self.session.start_afresh()

    @_locked
    def go_to(self, frame: int) -> None:
        """Bring state to a frame, as `render` does, and make no picture."""
        self.session.go_to(frame)

    @_locked
    def skip_to(self, frame: int, time: float | None = None) -> None:
        """Step state once and be at this frame, dropping any between. `time` overrides `frame / fps`."""
        self.session.skip_to(frame, time)

    @_locked
    def watch(self, nodes: Iterable[Node | str]) -> None:
        """Keep stepping the state of these nodes, and of no others, beyond what the outs reach."""
        self.session.watch([self._find(node)[0] for node in nodes])

    # What comes out

    @_locked
    def render(self, frame: int = 0, *, node: Ref = None, dtype: Any = "float32", alpha: str = "stored") -> Any:
        """A frame of the first `out`, or of any node.

        An image is an array of height x width x 4, top row first: float32, or float16, uint8 or uint16. Its alpha
        is as stored, that is premultiplied, or else `"straight"`. Points and channels are a dict of arrays.
        A `dtype` of `"nv12"` gives what a video encoder takes: BT.709 luma above its chroma, with even sides.
        """
        instance, port, signal = self._at(frame, node)
        if isinstance(signal, Image):
            if self.size and self.size != self._size(signal):
                signal, port = self.session.views.fitted(instance, port, signal, self.size), f"{port} fitted"
            is_video = isinstance(dtype, str) and dtype == "nv12"
            result = (
                self._video(instance, port, signal)
                if is_video
                else self._finished(instance, port, signal, dtype, alpha)
            )
        else:
            result = signal.present({name: self._part(part) for name, part in signal.parts().items()})
        self.session.stats.frames += 1
        return result

    @_locked
    def texture(self, frame: int, node: Ref = None, side: int | None = None) -> tuple[Texture | None, int]:
        """A node's picture left on the GPU, bottom row first, and a version that changes only when it has.

        With `side` it is a thumbnail no larger than that. It is None for a node with a fault or with no picture.
        Use it inside `with engine.device:`.
        """
        instance, port, signal = self._at(frame, node)
        views = self.session.views
        preview = partial(signal.preview, side=side)
        image = signal if isinstance(signal, Image) else views.make(instance, ("preview", port, side), preview)
        if image is None:
            return None, 0
        image = views.small(instance, port, image, side) if side else image
        return self.session.runner.value(image), self.session.runner.task(image.stage).version

    @_locked
    def rows(self, frame: int, node: Ref, first: int, most: int) -> tuple[int, dict[str, np.ndarray]]:
        """How many places a node's points take, and a few of those as stored. No more than that leaves the GPU."""
        instance, _, points = self._at(frame, node)
        buffers = (
            {name: self.session.runner.value(points[name]) for name in points.names}
            if isinstance(points, Points)
            else {}
        )
        if not buffers or None in buffers.values():
            raise GraphError("it gives no points", node=instance.path)
        return buffers["P"].count, {name: buffer.download(first, most) for name, buffer in buffers.items()}

    @_locked
    def family(self, node: Ref = None) -> str:
        return self.session.plan.signal(*self._find(node)).family

    @_locked
    def output_size(self, frame: int = 0, node: Ref = None) -> tuple[int, int]:
        """The size of the image that `render` would give."""
        signal = self._at(frame, node)[2]
        if not isinstance(signal, Image):
            raise GraphError(f"it gives {signal.family}, not an image", node=self._find(node)[0].path)
        return self.size or self._size(signal)

    @_locked
    def value(self, name: str) -> Any:
        """What an exposed parameter or `node.param` is on the current frame, with any expression worked out."""
        path, _, word = name.rpartition(".")
        self.session.go_to(self.frame or 0)
        instance = find(self.session.plan.root, path) if path else self.session.plan.root
        param = instance.interface.param(word)
        trees = self.session.views.make(instance, ("value", word), lambda node: node.trees(word))
        return as_plain(param, [self._part(tree) for tree in trees])

    @_locked
    def prepare(self) -> None:
        """Compile all that an `out` could demand, shown or not, so that switching to it never stalls."""
        runner = self.session.runner
        for stage in self.session.plan.order:
            if isinstance(stage, Draw) and stage.is_reached and (stage.is_kept or stage in self.session.plan.roots):
                task = runner.task(stage)
                if not task.is_prepared:
                    runner.prepare(task)
                cast(DrawTask, task).warm()

    # What happened

    @_locked
    def errors(self) -> dict[str, Error]:
        """Each node's fault, by its path: those found by planning, and live, those met while cooking."""
        met = {task.error.node: task.error for task in self.session.runner.tasks.values() if task.error}
        return met | self.session.plan.errors()

    @_locked
    def notices(self) -> dict[str, list[str]]:
        """What is worth telling the user about each node, short of an error."""
        found: dict[str, dict[str, None]] = {}
        for instance in self.session.plan.instances:
            for text, condition in instance.notices:
                with suppress(Error):
                    if condition is None or self._part(condition):
                        found.setdefault(instance.path, {})[text] = None
        for task in list(self.session.runner.tasks.values()):
            for stage, text in task.noticed():
                found.setdefault(stage.owner.path, {})[text] = None
        return {path: list(texts) for path, texts in found.items()}

    @_locked
    def animated(self) -> list[str]:
        """The nodes that cook every frame."""
        plan = self.session.plan
        return [i.path for i in plan.instances if any(stage.pace == ANIMATED for stage in stages_of(plan.signal(i)))]

    @_locked
    def stats(self) -> dict[str, Any]:
        """Totals: `frames`, `passes`, `compiles`, and each node's `cooks` and `ms` (true only with `profile`)."""
        self.session.stats.collect(self.session.plan, self.session.runner)
        return self.session.stats.report(self.session.plan, self.device.compiles)

    def on_cook(self, listener: Callable[[Sequence[str]], None] | None) -> None:
        """Be told the paths of the nodes in each piece of work, just before it starts."""

        def tell(stages: Sequence[Stage]) -> None:
            assert listener
            listener([stage.owner.path for stage in stages if not stage.is_view] or [stages[0].owner.path])

        self.session.before_run = listener and tell

    def _find(self, node: Ref) -> tuple[Instance, str]:
        plan = self.session.plan
        if node is None:
            if not plan.outs:
                raise GraphError("the graph has no 'out' node: add one, or name the node to render")
            return plan.outs[0], ""
        path, _, port = (self.graph[node].path if isinstance(node, Node) else node).partition(".")
        instance = find(plan.root, path)
        return instance, port and instance.node.output(port).name

    def _at(self, frame: int, node: Ref) -> tuple[Instance, str, Signal]:
        if not isinstance(frame, int | np.integer) or frame < 0:
            raise Error(f"a frame is a whole number from 0, not {frame!r}")
        instance, _ = self._find(node)
        self.session.stats.asked.add(instance.key)
        self.session.go_to(int(frame), None if node is None else instance)
        instance, port = self._find(node)  # A pulse may have replanned.
        return instance, port, self.session.plan.signal(instance, port)

    def _part(self, part: Expr) -> Any:
        if isinstance(part, Output):
            value = self.session.runner.value(part)
            if self.session.runner.task(part.stage).has_failed and value is None:
                raise GraphError("it cannot cook, because of an error in it or before it", node=part.stage.owner.path)
            return value.download() if part.is_pooled else value
        return part.value if isinstance(part, Variable) else evaluate(part, self._part)

    def _size(self, image: Image) -> tuple[int, int]:
        width, height = (max(int(self._part(side) + 0.5), 1) for side in image.size)
        return width, height

    def _finished(self, instance: Instance, port: str, image: Image, dtype: Any, alpha: str) -> np.ndarray:
        name = dtype if isinstance(dtype, str) else np.dtype(dtype).name
        if name not in _FORMATS:
            raise Error(unknown("dtype", name, _FORMATS))
        is_data = instance.op == "out" and self.session.plan.lowering.build(instance).constant("alpha") == "data"
        shader = _STRAIGHT if _is_straight(alpha) and not is_data else COPY
        picture = self._read(self.session.views.finished(instance, port, image, _FORMATS[name], shader)).view(Picture)
        picture.is_straight = _is_straight(alpha) or is_data
        return picture

    def _video(self, instance: Instance, port: str, image: Image) -> np.ndarray:
        width, height = (side + side % 2 for side in self._size(image))
        planes = np.empty((height * 3 // 2, width), np.uint8)
        places = planes[0:height:2], planes[1:height:2], planes[height:]
        for rows, view in zip(places, self.session.views.video(instance, port, image), strict=True):
            rows[:] = self._read(view).reshape(len(rows), -1)[:, :width]
        return planes

    def _read(self, view: Image) -> np.ndarray:
        if (texture := self.session.runner.value(view)) is None:
            raise self.session.runner.task(view.stage).error or Error("there is no picture")
        self.device.finish()
        return texture.read()


def _release(graph: Graph, listener: Callable[[Change], None], device: Device | None) -> None:
    graph.listeners.remove(listener)
    if device:
        device.close()


def _is_straight(alpha: str) -> bool:
    if alpha not in ("stored", "straight"):
        raise Error(unknown("alpha", alpha, ("stored", "straight")))
    return alpha == "straight"


def _checked(array: Any) -> np.ndarray:
    pixels = np.array(array)
    pixels = pixels[..., None] if pixels.ndim == 2 else pixels
    if pixels.ndim != 3 or not 1 <= pixels.shape[2] <= 4 or not pixels.size:
        raise GraphError(f"an input is an array of height x width, with 1 to 4 channels, not of shape {pixels.shape}")
    if pixels.dtype.kind not in "fb" and pixels.dtype not in (np.uint8, np.uint16):
        raise GraphError(f"an input holds uint8, uint16 or floats, not {pixels.dtype}; convert it with astype")
    limits.IMAGE_SIDE.check(max(pixels.shape[:2]))
    return pixels


def _fed(format: str, is_straight: bool, variables: list[Variable], node: Build) -> Image:
    image = node.call(_pixels, variables[0], returns=Image(variables[1:], format))
    return node.draw(_PREMULTIPLY, [image], size=image.size) if is_straight else image


def _pixels(array: _Array) -> np.ndarray:
    return array.pixels
