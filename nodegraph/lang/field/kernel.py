"""A checked kernel: what it declares, and its code as GLSL."""

from dataclasses import dataclass, field

from .values import VECTORS, Variable

ROUNDS = 20_000  # Of all loops together, for one pixel.


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str  # float, int, bool, vec2, vec3, vec4 or color
    default: tuple[float, ...]
    range: tuple[float, float] | None
    help: str
    uniform: str

    @property
    def lanes(self) -> str:
        return VECTORS[len(self.default)]


@dataclass(frozen=True)
class Pin:
    """An input or an output: a value for each pixel, which may be an image's, or one for the whole frame."""

    name: str
    per_frame: bool
    is_image: bool
    variable: Variable


@dataclass(frozen=True)
class Cell:
    name: str
    initial: tuple[float, ...]
    boundary: str
    variable: Variable


@dataclass
class Page:
    """Cells that share one texture, and so one way of reading past its edges."""

    wraps: bool
    cells: list[Cell] = field(default_factory=list)
    is_on_grid: bool = False  # It is read only at the centres of pixels.

    @property
    def initial(self) -> tuple[float, ...]:
        return tuple(lane for cell in self.cells for lane in cell.initial)


@dataclass
class Kernel:
    predefined: dict[str, Variable]
    parameters: list[Parameter] = field(default_factory=list)
    inputs: list[Pin] = field(default_factory=list)
    outputs: list[Pin] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    reads: set[Variable] = field(default_factory=set)
    functions: str = ""
    body: str = ""
    rounds: float = 0  # Of its loops, at most; infinite if the text does not say.

    def uses(self, name: str) -> bool:
        return self.predefined[name] in self.reads

    @property
    def is_random(self) -> bool:
        return any(f"field_{name}" in self.functions + self.body for name in ("hash", "perlin", "fbm", "voronoi"))

    @property
    def images(self) -> list[Pin]:
        return [pin for pin in self.inputs if not pin.per_frame]

    def keep(self, cell: Cell) -> None:
        """Put a cell on the first page that has room for it."""
        wraps = cell.boundary == "wrap"
        for page in self.pages:
            if page.wraps == wraps and len(page.initial + cell.initial) <= 4:
                page.cells.append(cell)
                return
        self.pages.append(Page(wraps, [cell]))
