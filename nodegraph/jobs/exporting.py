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


def export(job: Export, tell: Tell) -> tuple[list[Path], list[str]]:
    output, graph = Path(job.output), opened(job.source)
    suffix = output.suffix.lower()
    if suffix not in (".toml", *WRITERS):
        raise FileError(f"cannot export '{output}': its name must end in one of .toml, {', '.join(WRITERS)}")
    inputs = [path for path in (graph.path, Path(graph.origin)) if path]
    _refuse_inputs([output], inputs)
    try:
        if suffix != ".toml":
            return _write(graph, job, inputs, tell)
        graph.save(output)
    except Error as error:
        raise error.at(file=graph.origin) from None
    return [output], [str(loss) for loss in losses(graph)]


def _write(graph: Graph, job: Export, inputs: list[Path], tell: Tell) -> tuple[list[Path], list[str]]:
    output = Path(job.output)
    sources = Bundle(graph, job.allow).sources
    tell(Progress(0, 1))
    with Engine(graph) as engine, engine.device:
        made = WRITERS[output.suffix.lower()](engine, output.stem)
    tell(Progress(1, 1))
    files = {output.with_name(name) if name else output: data for name, data in made.files.items()}
    _refuse_inputs(list(files), [*inputs, *(asset.path for asset in sources.values() if asset.path)])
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


def _refuse_inputs(outputs: list[Path], inputs: list[Path]) -> None:
    for output in outputs:
        if any(output.resolve() == path.resolve() for path in inputs):
            raise FileError(f"'{output}' is also an input; write the output elsewhere")
