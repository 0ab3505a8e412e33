"""Holding BLAS to one thread: on matrices this small, the others would only spin."""

from functools import cached_property
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController


class _OneThread:
    """The limit is the whole process's, so it is lifted when the last thread leaves the block."""

    def __init__(self) -> None:
        self._lock, self._inside = Lock(), 0
        self._usual: list[int] = []

    @cached_property
    def _libraries(self) -> list[Any]:
        return list(ThreadpoolController().select(user_api="blas").lib_controllers)

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._usual = [library.num_threads for library in self._libraries]
                self._set([1] * len(self._usual))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._set(self._usual)

    def _set(self, counts: list[int]) -> None:
        for library, usual, count in zip(self._libraries, self._usual, counts, strict=True):
            if usual != 1:
                library.set_num_threads(count)


one_thread = _OneThread()
