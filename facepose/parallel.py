"""Working through many pictures on every core."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from facepose.errors import FaceposeError
from facepose.progress import counted
from facepose.threads import one_thread

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_order(
    work: Callable[[Item], Result], items: Sequence[Item], progress: str | None = None
) -> Iterator[Result | FaceposeError]:
    """Yield each item's result, or its error, as soon as those before it are done.

    `progress` labels a progress bar on a terminal.
    """
    return counted(_results(work, items), progress or "", "pictures", bool(progress), len(items))


def _results(
    work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result | FaceposeError]:
    def attempt(item: Item) -> Result | FaceposeError:
        try:
            return work(item)
        except FaceposeError as error:
            return error.with_traceback(None)

    threads = min(os.cpu_count() or 1, 8)
    pending: deque[Future[Result | FaceposeError]] = deque()
    with one_thread, ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(attempt, item))
            while pending and (pending[0].done() or len(pending) > 8 * threads):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
