"""The export job: a graph as our own text, or for another program."""

import json
from contextlib import ExitStack
from pathlib import Path

from ..atomic import replacing
from ..cook.engine import Engine
from ..errors import Error, FileError
from ..exchange import WRITERS
from ..exchange.importing import losses
from ..graph.assets import Bundle
from ..graph.files import explained
from ..graph.graph import Graph
from .events import Progress, Tell
from .job import Export
from .render import opened
from .targets import refuse_inputs, sources_of


def export(job: Export, tell: Tell) -> tuple[list[Path], list[str]]:
    output, graph = Path(job.output), opened(job.source)
    suffix = output.suffix.lower()
    if suffix not in (".toml", *WRITERS):
        raise FileError(f"cannot export '{output}': its name must end in one of .toml, {', '.join(WRITERS)}")
    refuse_inputs([output], sources_of(graph))
    try:
        if suffix != ".toml":
            return _write(graph, job, tell)
        graph.save(output)
    except Error as error:
        raise error.at(file=graph.origin) from None
    return [output], [str(loss) for loss in losses(graph)]


def _write(graph: Graph, job: Export, tell: Tell) -> tuple[list[Path], list[str]]:
    output = Path(job.output)
    sources = Bundle(graph, job.allow).sources
    tell(Progress(0, 1))
    with Engine(graph) as engine, engine.device:
        made = WRITERS[output.suffix.lower()](engine, output.stem)
    tell(Progress(1, 1))
    files = {output.with_name(name) if name else output: data for name, data in made.files.items()}
    refuse_inputs(files, sources_of(graph))
    with explained(output, "write"):
        output.parent.mkdir(parents=True, exist_ok=True)
        # An image that no earlier export to this name put there is somebody's own.
        earlier = output.read_bytes() if output.is_file() else b""
        for path, data in files.items():
            is_ours = path == output or json.dumps(path.name).encode() in earlier
            if path.exists() and not is_ours and path.read_bytes() != data:
                raise FileError(f"the export needs to write '{path}', which exists already; choose another name")
    with ExitStack() as stack:
        for path, data in files.items():
            stack.enter_context(replacing(path)).write(data)
    embedded = [f"embedded {asset.path or name}" for name, asset in sources.items()]
    left_out = [str(loss) for loss in losses(graph) if not loss.needed]
    return list(files), list(dict.fromkeys([*embedded, *left_out, *made.notices]))
