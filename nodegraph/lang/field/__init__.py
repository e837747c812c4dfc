"""The Field pixel language: text, to tree (`syntax`), to checked `Kernel` (`declarations`), to GLSL (`shader`).

Importing this package loads lark, so import it where it is used.
"""

from .declarations import compile_kernel
from .kernel import Kernel

__all__ = ["Kernel", "compile_kernel"]
