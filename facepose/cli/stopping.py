"""Turning Ctrl-C into a request to stop at the next safe place."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event


@contextmanager
def stop_requests(polite: Callable[[], bool] = lambda: True) -> Iterator[Event]:
    """Yield an event that Ctrl-C sets. A second one, or one before `polite()`, interrupts."""
    stop = Event()

    def request(*_: object) -> None:
        if stop.is_set() or not polite():
            raise KeyboardInterrupt
        stop.set()

    earlier = {kind: signal.signal(kind, request) for kind in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for kind, handler in earlier.items():
            signal.signal(kind, handler)
