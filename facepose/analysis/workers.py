"""Several streams of results made at once, and given out one after another.

Threads would not do: tracking is many small steps, each of which needs the interpreter lock.
"""

import logging
import multiprocessing
import os
import pickle
import signal
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from logging.handlers import QueueHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from types import SimpleNamespace
from typing import Any, TypeVar

import cv2

Item = TypeVar("Item")
Result = TypeVar("Result")
Stopped = Callable[[], bool]
Work = Callable[[Item, Stopped], Iterator[Result]]

_MOST_WORKERS = 8


def streams(
    work: Work[Item, Result],
    items: Sequence[Item],
    stopped: Stopped,
    is_local: Callable[[Item], bool],
    if_crashed: Callable[[Item], Result],
) -> Generator[Result, None, None]:
    """All that `work` yields for the first item, as it comes, then for the second, and so on.

    The first, and any that `is_local`, are worked on here. The results of the others wait on disk.
    `if_crashed` stands in for those of a process that died. Once `stopped`, no more are begun.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(cores or 1, _MOST_WORKERS)
    remote = [n for n, item in enumerate(items) if n and count > 1 and not is_local(item)]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory())) if remote else Path()
        stop = folder / "stop"
        # The pool would pickle it on another thread, while working here fills its caches.
        pickled = pickle.dumps(work) if remote else b""

        def begin(numbers: list[int]) -> dict[int, Future[None]]:
            context = multiprocessing.get_context("spawn")
            pool = ProcessPoolExecutor(min(count, len(numbers)), context, _prepare)
            stack.callback(pool.shutdown, cancel_futures=True)
            stack.callback(stop.touch)
            with _ctrl_c_held():
                return {
                    n: pool.submit(_spool, pickled, items[n], folder / str(n), stop)
                    for n in numbers
                }

        def has_crashed(future: Future[None]) -> bool:
            while wait([future], 0.1).not_done:
                if stopped():
                    stop.touch()
            return isinstance(future.exception(), BrokenExecutor)

        futures = begin(remote) if remote else {}
        for number, item in enumerate(items):
            if number not in futures:
                yield from () if stopped() else work(item, stopped)
                continue
            if has_crashed(futures[number]):  # One death ends them all, so each is tried alone.
                futures |= begin([number])
            if has_crashed(futures[number]):
                yield if_crashed(item)
            else:
                futures[number].result()
                yield from _replayed(folder / str(number))


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, so it is safe until `_prepare` has run."""
    if sys.platform == "win32":
        yield
        return
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _prepare() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):  # The parent has them too, and asks for a stop.
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    cv2.setNumThreads(1)
    Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _spool(work: bytes, item: object, path: Path, stop: Path) -> None:
    with path.open("wb") as file:
        keep = partial(pickle.dump, file=file)
        logging.getLogger("facepose").handlers = [QueueHandler(SimpleNamespace(put_nowait=keep))]
        for result in () if stop.exists() else pickle.loads(work)(item, stop.exists):
            keep(result)


def _replayed(path: Path) -> Iterator[Any]:
    with path.open("rb") as file, suppress(EOFError):
        while True:
            if isinstance(result := pickle.load(file), logging.LogRecord):
                logging.getLogger(result.name).handle(result)
            else:
                yield result
    path.unlink()
