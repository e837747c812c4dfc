"""Jobs that run beside the editor, one after another, with progress and cancel."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..errors import Error
from ..jobs.events import Notice, Progress, Tell, ignore
from ..jobs.job import Job
from ..jobs.process import Running
from .kit import theme

if TYPE_CHECKING:
    from .app import Editor


@dataclass
class Task:
    title: str
    job: Job
    done: Callable[[Any], object]
    hear: Tell
    running: Running | None = None
    progress: Progress | None = None

    @property
    def fraction(self) -> float:
        return self.progress.done / max(self.progress.total, 1) if self.progress else 0

    @property
    def caption(self) -> str:
        return f"{self.title}  {self.fraction:.0%}" if self.progress else self.title


class Background:
    def __init__(self, editor: "Editor") -> None:
        self.editor = editor
        self._tasks: deque[Task] = deque()

    @property
    def current(self) -> Task | None:
        return self._tasks[0] if self._tasks else None

    def start(self, title: str, job: Job, done: Callable[[Any], object], hear: Tell = ignore) -> None:
        """The job must hold a copy of the graph, since it may wait while the graph changes."""
        self._tasks.append(Task(title, job, done, hear))

    def cancel(self) -> None:
        if self._tasks:
            task = self._tasks.popleft()
            if task.running:
                task.running.cancel()
            self.editor.say(f"Cancelled: {task.title}")

    def close(self) -> None:
        while self._tasks:
            self.cancel()

    def poll(self) -> bool:
        """Says whether there is something new to show."""
        if not (task := self.current):
            return False
        before = task.caption, task.running
        try:
            task.running = task.running or Running(task.job)
            for event in task.running.poll():
                task.hear(event)
                if isinstance(event, Progress):
                    task.progress = event
                elif isinstance(event, Notice):
                    self.editor.say(event.text, theme.NOTICE)
        except Error as error:
            self._tasks.popleft()
            if self.editor.dialogs.title:
                raise
            self.editor.dialogs.tell(f"{task.title} failed", str(error))
            self.editor.window.wake()
            return True
        if task.running.is_done:
            self._tasks.popleft().done(task.running.result)
        return task.running.is_done or before != (task.caption, task.running)
