"""Hot reload: shaders, includes, pictures and linked graphs are read again when another program saves them."""

from pathlib import Path

from ...graph import storage
from ...live.report import Health
from ...live.watcher import Watcher
from .loans import Loans
from .session import Session


class Reloader:
    def __init__(self) -> None:
        self.watcher, self.loans = Watcher(), Loans()
        self._files: set[Path] = set()
        self._session: Session | None = None
        self._surveyed: tuple[int, Health] | None = None

    def update(self, session: Session, health: Health) -> str:
        """Gives a remark for the user, if anything happened."""
        graph = session.graph
        if session is not self._session:
            self._session, self._files, self._surveyed = session, set(), None
            self.loans.forget()
        own = session.path and session.path.resolve()
        if changed := self.watcher.changed():
            self.loans.take_back(changed)
            # A file that is missing has never been read, so while anything is wrong any new file may be the cure.
            news = changed & self._files or {
                p for p in changed if health.errors and p.parent != self.loans.folder and p != own and p.is_file()
            }
            if news:
                graph.reload_files()
            if own in changed and storage.changed_on_disk(graph):
                return f"{session.name} has been changed by another program. File > Revert loads that version."
            if changed & self._files or self.loans.lent & changed:
                return f"Reloaded {min(changed & (self._files | self.loans.lent)).name}"
        if self._surveyed != (graph.revision, health):
            self._surveyed = graph.revision, health
            self.loans.follow_graph()
            self._files |= {path.resolve() for path in {*graph.files.paths(), *health.files}} - {own}
            self.watcher.watch({self.loans.folder, *(path.parent for path in (*self._files, own) if path)})
        return ""

    def close(self) -> None:
        self.watcher.close()
        self.loans.close()
