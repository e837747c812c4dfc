"""The plain data in which a plan describes buffers and draws. Importing it loads no GL library."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Element:
    """What a buffer holds for each point: a GLSL scalar or vector type, or an array of `length` of them."""

    type: str
    length: int = 0

    @property
    def width(self) -> int:
        return int(self.type[-1]) if self.type[-1].isdigit() else 1

    @property
    def stride(self) -> int:
        return 4 if self.width == 3 else self.width

    @property
    def dtype(self) -> Any:
        return {"i": np.int32, "u": np.uint32}.get(self.type[0], np.float32)

    def __str__(self) -> str:
        return f"{self.type}[{self.length}]" if self.length else self.type


@dataclass(frozen=True)
class Rules:
    """How one batch of triangles meets what is already drawn."""

    blend: str = ""  # over, add, or nothing to replace it.
    tests_depth: bool = False
    writes_depth: bool = False
    cull: str = "none"  # Or back, or front.
    area: tuple[float, float, float, float] = (0, 0, 1, 1)  # Left, bottom, width and height, as shares of the target.
