"""Holding BLAS and OpenCV to one thread: on arrays this small, the others would only spin."""

from collections.abc import Callable
from functools import cached_property
from threading import Lock

from threadpoolctl import ThreadpoolController

Pool = tuple[Callable[[], int], Callable[[int], object]]  # how to get and set its threads


class _OneThread:
    """The limit is the whole process's, so it is lifted when the last thread leaves the block."""

    def __init__(self) -> None:
        self._lock, self._inside = Lock(), 0
        self._others: list[Pool] = []
        self._held: list[tuple[Callable[[int], object], int]] = []

    @cached_property
    def _blas(self) -> list[Pool]:
        libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        return [(library.get_num_threads, library.set_num_threads) for library in libraries]

    def hold_too(self, get: Callable[[], int], put: Callable[[int], object]) -> None:
        self._others.append((get, put))

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._held = [
                    (put, n) for get, put in self._blas + self._others if (n := get()) > 1
                ]
                for put, _ in self._held:
                    put(1)
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            for put, usual in () if self._inside else self._held:
                put(usual)


one_thread = _OneThread()
