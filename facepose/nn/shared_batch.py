"""A batch's gradient, with the examples shared among threads.

NumPy lets go of the interpreter lock in matrix products and large copies, so they run side by side.
"""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from facepose.nn.arrays import Array
from facepose.nn.error_functions import ErrorFunction
from facepose.nn.examples import pieces
from facepose.nn.network import Network

_LEAST_SHARE = 8  # examples: batch normalisation needs several, and a thread is slow to wake


class SharedBatch(ThreadPoolExecutor):
    """The calling thread takes the first share. They are added in order, whichever ends first."""

    def __init__(self, network: Network, error: ErrorFunction, threads: int) -> None:
        super().__init__(max(threads - 1, 1), initializer=lambda: np.seterr(all="ignore"))
        self._network, self._error = network, error
        self._gradients = [network.zeros() for _ in range(threads)]

    def gradient(self, inputs: Array, targets: Array) -> tuple[float, Network]:
        """The mean error, and its gradient, which the next call overwrites."""
        total, count = self._gradients[0], len(targets)
        threads = min(len(self._gradients), count // _LEAST_SHARE)
        if threads < 2:
            return self._network.gradient(inputs, targets, self._error, total)[0], total
        first, *others = pieces(inputs, targets, math.ceil(count / threads))
        pending = [
            self.submit(self._share, *other, count, out)
            for other, out in zip(others, self._gradients[1:], strict=False)
        ]
        error = self._share(*first, count, total)[0]
        for own_error, own_gradient in (future.result() for future in pending):
            error += own_error
            total.weights += own_gradient
        return error, total

    def _share(
        self, inputs: Array, targets: Array, count: int, out: Network
    ) -> tuple[float, Array]:
        def weighted(outputs: Array, targets: Array) -> tuple[float, Array]:
            error, delta = self._error(outputs, targets)
            return error * len(targets) / count, delta * (len(targets) / count)

        return self._network.gradient(inputs, targets, weighted, out)
