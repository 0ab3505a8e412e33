"""Training by search: the error over the whole set, as a function of the flat weight vector."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event

import numpy as np

from facepose.errors import FaceposeError
from facepose.nn.arrays import Array
from facepose.nn.error_functions import ErrorFunction, squared_error
from facepose.nn.examples import Examples, batches
from facepose.nn.network import Network
from facepose.nn.search_methods import Landscape, SearchMethod, lbfgs
from facepose.nn.smoothness import add_roughness
from facepose.nn.training import Epoch

_CHUNK = 1024  # examples in one pass forward, which bounds the memory that the layers use
_REACH = 8.0  # a unit's sum may move by about this much: enough to saturate a sigmoid


@dataclass(frozen=True)
class Search:
    """How to search. An epoch is one look at the error, which is one pass over the examples.

    `decay` adds ½ · decay · Σ w² to the error. `smoothness` is as in `Training`.
    """

    method: SearchMethod = lbfgs
    epochs: int = 100
    error: ErrorFunction = squared_error
    decay: float = 0.0
    smoothness: float = 0.0


class _Finished(Exception):
    """Leaves a search from inside its error function."""


class Searcher:
    """Trains `network` in place, and is used like `Trainer`."""

    def __init__(self, network: Network, search: Search, seed: int = 0) -> None:
        self.network, self.search, self.seed = network, search, seed
        self.history: list[Epoch] = []

    def fit(
        self,
        examples: Examples,
        validate: Callable[[Network], float] | None = None,
        watch: Callable[[Epoch], object] | None = None,
        stop: Event | None = None,
    ) -> list[Epoch]:
        """Search until the epochs are spent, the method converges or `stop` is set.

        Each epoch reports the best weights so far, which the network then holds. It ends with
        those among them for which `validate` was lowest. Varied examples are drawn only once.
        """
        network, search, history = self.network, self.search, self.history
        chunks = list(batches(examples, _CHUNK, [self.seed], network.weights.dtype))
        trial = network.with_weights(network.weights.copy())
        best = Epoch(0, math.inf, None)
        lowest, kept = math.inf, network.weights

        def look(weights: Array, with_gradient: bool) -> tuple[float, Array]:
            nonlocal best, lowest, kept
            if len(history) >= search.epochs or (stop and stop.is_set()):
                raise _Finished
            trial.weights[:] = weights
            error, gradient = _measure(trial, chunks, search, with_gradient)
            if error < best.error:
                network.weights[:] = trial.weights
                best = Epoch(0, error, validate(network) if validate else None)
                if best.validation_error is not None and best.validation_error <= lowest:
                    lowest, kept = best.validation_error, network.weights.copy()
            elif math.isinf(best.error):
                raise FaceposeError("the search cannot start: the error is not a finite number")
            history.append(best._replace(number=len(history) + 1))
            if watch:
                watch(history[-1])
            return error, gradient

        landscape = Landscape(
            error=lambda weights: look(weights, False)[0],
            error_and_gradient=lambda weights: look(weights, True),
            start=network.weights.astype(float),
            fresh_start=lambda rng: (
                Network.initialised(network.input_shape, network.layers, rng).weights
            ),
            reach=_reach(network),
        )
        with contextlib.suppress(_Finished):
            search.method(landscape, np.random.default_rng(self.seed))
        network.weights[:] = kept
        return history


def _measure(
    network: Network, chunks: list[tuple[Array, Array]], search: Search, with_gradient: bool
) -> tuple[float, Array]:
    count = sum(len(targets) for _, targets in chunks)
    weights = network.weights.astype(float)
    error, gradient = 0.5 * search.decay * float(weights @ weights), search.decay * weights
    if search.smoothness:
        error += add_roughness(network, network.with_weights(gradient), search.smoothness)
    for inputs, targets in chunks:
        outputs, memos = network.forward(inputs)
        value, delta = search.error(outputs[-1], targets)
        error += value * len(targets) / count
        if with_gradient:
            gradient += network.backward(memos, delta) * (len(targets) / count)
    return error, gradient


def _reach(network: Network) -> Array:
    reach = np.empty(network.weights.size)
    for layer in network.views(reach):
        for parameter in layer:
            parameter[...] = _REACH / math.sqrt(math.prod(layer[0].shape[:-1]))
    return reach
