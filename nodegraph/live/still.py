"""Saving what a player shows at this moment."""

from pathlib import Path

from ..atomic import replacing
from ..errors import FileError
from ..media.arrays import DTYPES
from ..media.formats import FORMATS, suffixes_for
from .player import Player


def save(player: Player, node: int, path: Path) -> None:
    engine, name, format = player.engine, player.path(node), FORMATS[path.suffix.lower()]
    if (family := engine.family(name)) != format.family:
        fitting = ", ".join(suffixes_for(family))
        raise FileError(f"'{name}' cannot be saved as {path.suffix}" + (f"; choose from {fitting}" if fitting else ""))
    result = engine.render(player.frame, node=name, dtype=DTYPES[format.depths[0]], alpha=format.alpha)
    with replacing(path) as file:
        format.write(file, result)
    player.news.append(f"Saved {path}")
