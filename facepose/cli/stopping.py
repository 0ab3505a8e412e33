"""Ctrl-C, `kill` and a closed terminal all end a command in the same way."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, current_thread, main_thread

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_SIGNALS = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]


@contextmanager
def stop_requests(polite: Callable[[], bool] = lambda: True) -> Iterator[Event]:
    """Yield an event that a signal sets, as a request to stop at the next safe place.

    A signal before `polite()`, or a second Ctrl-C, raises KeyboardInterrupt. Other signals may
    come twice for one cause, as when a terminal closes, and must not interrupt the saving.
    """
    stop = Event()

    def request(kind: int, _: object) -> None:
        urgent = kind == signal.SIGINT if stop.is_set() else not polite()
        stop.set()
        if urgent:
            raise KeyboardInterrupt

    earlier = {kind: signal.signal(kind, request) for kind in _SIGNALS if _is_ours(kind)}
    try:
        yield stop
    finally:
        for kind, handler in earlier.items():
            repeats = stop.is_set() and kind != signal.SIGINT and callable(handler)
            signal.signal(kind, signal.SIG_IGN if repeats else handler)


def _is_ours(kind: int) -> bool:
    """`nohup` ignores a closed terminal on purpose."""
    nohup = signal.Signals(kind).name == "SIGHUP" and signal.getsignal(kind) == signal.SIG_IGN
    return current_thread() is main_thread() and not nohup
