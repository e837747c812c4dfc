"""The Field pixel language: text, to tree (`syntax`), to checked `Kernel` (`declarations`), to GLSL (`shader`).

Importing this package loads lark, so import it where it is used.
"""

from .declarations import compile_kernel
from .kernel import ROUNDS, Kernel
from .shader import COLOR, packed, shader_text, stored

__all__ = ["COLOR", "ROUNDS", "Kernel", "compile_kernel", "packed", "shader_text", "stored"]
