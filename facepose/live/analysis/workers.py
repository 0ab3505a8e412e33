"""Several streams of results made at once in other processes, and given out one after another.

Threads would not do: tracking is many small steps, each of which needs the interpreter lock.
"""

import logging
import multiprocessing
import os
import pickle
import signal
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from tempfile import TemporaryFile
from time import monotonic
from typing import IO, Any, Generic, TypeVar, cast

import cv2

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 8
_MOST_AHEAD = (
    64  # items that may be begun before an earlier one is done. Each may hold a file open.
)
_SEND_EVERY = 0.1  # seconds
_END = b""


def streams(
    work: Callable[[Item], Iterator[Result]],
    items: Sequence[Item],
    if_crashed: Callable[[Item], Result],
) -> Generator[Result, None, None]:
    """All that `work` yields for the first item, as it comes, then for the second, and so on.

    Results that are early wait on disk. `if_crashed` stands in for those of a process that died.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(cores or 1, len(items), _MOST_WORKERS)
    if count < 2:
        for item in items:
            yield from work(item)
        return
    with closing(_Pool(work, items, if_crashed, count)) as pool:
        for index in range(len(items)):
            for result in pool.results(index):
                if isinstance(result, logging.LogRecord):
                    logging.getLogger(result.name).handle(result)
                else:
                    yield result


class _Pool(Generic[Item]):
    def __init__(
        self, work: object, items: Sequence[Item], if_crashed: Callable[[Item], object], count: int
    ) -> None:
        self._work, self._items, self._if_crashed, self._count = work, items, if_crashed, count
        self._waiting = deque(range(len(items)))
        self._busy: dict[Connection, int] = {}
        self._idle: list[Connection] = []
        self._early: defaultdict[int, IO[bytes]] = defaultdict(TemporaryFile)
        self._processes = ExitStack()

    def results(self, index: int) -> Iterator[Any]:
        if index in self._early:
            with self._early.pop(index) as file, suppress(EOFError):
                file.seek(0)
                while True:
                    yield from pickle.load(file)
        self._hand_out(index)
        while index in self._busy.values():
            for pipe in cast(list[Connection], wait(list(self._busy))):
                owner, batch = self._busy[pipe], self._receive(pipe)
                if batch and owner == index:
                    yield from pickle.loads(batch)
                elif batch:
                    self._early[owner].write(batch)
            self._hand_out(index)

    def close(self) -> None:
        """A worker ends, and finishes its files, when it finds its pipe closed."""
        for pipe in (*self._busy, *self._idle):
            pipe.close()
        for file in self._early.values():
            file.close()
        self._processes.close()

    def _hand_out(self, index: int) -> None:
        while self._waiting and self._waiting[0] < index + _MOST_AHEAD:
            while len(self._busy) + len(self._idle) < self._count:
                self._idle.append(self._new_worker())
            if not self._idle:
                return
            pipe, item = self._idle.pop(), self._waiting.popleft()
            self._busy[pipe] = item
            with suppress(OSError):  # That it has died shows when its pipe is read.
                pipe.send((self._work, self._items[item]))

    def _new_worker(self) -> Connection:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=[theirs])
            process.start()
        self._processes.callback(process.join)
        return ours

    def _receive(self, pipe: Connection) -> bytes:
        try:
            batch = pipe.recv_bytes()
        except (EOFError, OSError):
            pipe.close()
            return pickle.dumps([self._if_crashed(self._items[self._busy.pop(pipe)])])
        if batch == _END:
            del self._busy[pipe]
            self._idle.append(pipe)
        return batch


def _serve(pipe: Connection) -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):  # The parent has them too, and closes the pipe.
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    cv2.setNumThreads(1)
    ready: SimpleQueue[Any] = SimpleQueue()
    logging.getLogger("facepose").addHandler(QueueHandler(ready))

    def send() -> float:
        pipe.send([ready.get() for _ in range(ready.qsize())])
        return monotonic()

    with suppress(EOFError, ConnectionError):
        while True:
            work, item = pipe.recv()
            sent = monotonic()
            with closing(work(item)) as results:
                for result in results:
                    ready.put(result)
                    sent = send() if monotonic() - sent > _SEND_EVERY else sent
            send()
            pipe.send_bytes(_END)
