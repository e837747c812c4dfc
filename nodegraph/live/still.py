"""Saving what a player shows at this moment."""

from pathlib import Path

from ..atomic import replacing
from ..errors import FileError
from ..media.formats import FORMATS
from .player import Player

_TYPES = {8: "uint8", 16: "uint16", 32: "float32"}


def save(player: Player, node: int, path: Path) -> None:
    engine, name, format = player.engine, player.path(node), FORMATS[path.suffix.lower()]
    if (family := engine.family(name)) != format.family:
        fitting = ", ".join(suffix for suffix, other in FORMATS.items() if other.family == family)
        raise FileError(f"'{name}' cannot be saved as {path.suffix}" + (f"; choose from {fitting}" if fitting else ""))
    alpha = "straight" if format.straight else "stored"
    result = engine.render(player.frame, node=name, dtype=_TYPES[format.depths[0]], alpha=alpha)
    with replacing(path) as file:
        format.write(file, result)
    player.news.append(f"Saved {path}")
