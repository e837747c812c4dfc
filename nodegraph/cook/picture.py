"""What `Engine.render` gives for an image: a NumPy array that a notebook shows as a picture."""

import io
from typing import Any

import numpy as np

from ..media.arrays import as_rgba, white


class Picture(np.ndarray[Any, np.dtype[Any]]):
    """Its slices and sums are pictures too, for as long as they have rows, columns and 3 or 4 channels."""

    is_straight = False  # Of its alpha.

    def __array_finalize__(self, source: Any) -> None:
        self.is_straight = getattr(source, "is_straight", False)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """A mean or a maximum is a plain number, as it is of any array."""
        return array[()] if return_scalar else super().__array_wrap__(array, context, return_scalar)

    def _repr_png_(self) -> bytes | None:
        if self.ndim != 3 or self.shape[2] not in (3, 4) or not self.size or self.dtype.kind not in "fu":
            return None
        from ..media.formats import FORMATS

        values = np.nan_to_num(np.asarray(self, np.float32) / white(self.dtype)).clip(0, 1)
        if self.shape[2] == 4 and not self.is_straight:
            values[..., :3] = (values[..., :3] / np.maximum(values[..., 3:], 1e-6)).clip(0, 1)
        FORMATS[".png"].write(file := io.BytesIO(), as_rgba(np.rint(values * 255).astype(np.uint8)))
        return file.getvalue()
