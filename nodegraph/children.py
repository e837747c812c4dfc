"""What every child process that cooks does first, whether it runs a job or a live engine."""

import signal
import sys
import threading

_SET_PARENT_DEATH_SIGNAL = 1


def can_tie() -> bool:
    """Whether a child that is started now can be made to die with us. Linux kills it when this thread ends."""
    return sys.platform == "linux" and threading.current_thread() is threading.main_thread()


def settle(is_tied: bool) -> None:
    """`is_tied` is the parent's `can_tie`. Inside an endless shader, nothing else would notice that it has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to answer.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if is_tied:
        import ctypes

        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
