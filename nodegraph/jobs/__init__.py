"""Work that takes a while, as plain data that runs the same from the command line, the editor or a script.

    job = Render("kaleidoscope", "loop.mp4", frames=240)
    job.run()                      # here and now
    with Running(job) as running:  # in a child process, with progress, and stoppable even inside a shader
        for event in running: ...

Importing this package loads nothing heavy: that is left to the process that does the work.
"""

from .events import Event, Finding, Notice, Progress, Verdict
from .job import Check, Compare, Doctor, Export, Job, Pack, Render
from .process import Running

__all__ = [
    "Check",
    "Compare",
    "Doctor",
    "Event",
    "Export",
    "Finding",
    "Job",
    "Notice",
    "Pack",
    "Progress",
    "Render",
    "Running",
    "Verdict",
]
