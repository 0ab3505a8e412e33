"""The one training loop."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event
from typing import NamedTuple

import numpy as np

from facepose.errors import FaceposeError
from facepose.nn.arrays import Array, aligned_zeros
from facepose.nn.error_functions import ErrorFunction, squared_error
from facepose.nn.examples import Examples, batches
from facepose.nn.network import Network
from facepose.nn.optimisers import GradientDescent, Optimiser
from facepose.nn.schedules import Schedule, constant
from facepose.nn.shared_batch import SharedBatch
from facepose.nn.smoothness import add_roughness
from facepose.threads import one_thread


@dataclass(frozen=True)
class Training:
    """How to train. `batch` is 1 to update after each example, or None for the whole set.

    `smoothness` weighs a penalty on differences between neighbouring first-layer weights.
    `threads` share each batch, which pays for convolutions. Batch normalisation then works on each
    share alone, so the result depends on `threads`, though never on the number of cores.
    """

    epochs: int = 100
    batch: int | None = 1
    error: ErrorFunction = squared_error
    optimiser: Optimiser = GradientDescent()  # noqa: RUF009 (it is frozen)
    schedule: Schedule = constant
    smoothness: float = 0.0
    threads: int = 1


class Epoch(NamedTuple):
    number: int  # from 1
    error: float  # the mean over the training examples, as they were met
    validation_error: float | None


class Trainer:
    """Trains `network` in place. To resume a run, restore its weights, `memory` and `history`."""

    def __init__(self, network: Network, training: Training, seed: int = 0) -> None:
        self.network, self.training, self.seed = network, training, seed
        rows, weights = training.optimiser.memory_rows, network.weights
        self.memory: Array = aligned_zeros(rows * weights.size, weights.dtype).reshape(rows, -1)
        self.history: list[Epoch] = []

    def fit(
        self,
        examples: Examples,
        validate: Callable[[Network], float] | None = None,
        watch: Callable[[Epoch], object] | None = None,
        stop: Event | None = None,
    ) -> list[Epoch]:
        """Run the remaining epochs, or until `stop` is set, and call `watch` after each.

        The network ends with the weights for which `validate` was lowest, the latest on a tie.
        """
        stop = stop or Event()
        lowest, best = math.inf, self.network.weights
        with (
            one_thread,
            SharedBatch(self.network, self.training.error, self.training.threads) as shared,
        ):
            while len(self.history) < self.training.epochs and not stop.is_set():
                number = len(self.history) + 1
                with np.errstate(over="ignore", invalid="ignore"):
                    error = self._run_epoch(examples, number, shared, stop)
                if not (math.isfinite(error) and np.isfinite(self.network.weights).all()):
                    raise FaceposeError(f"training diverged in epoch {number}; try a lower rate")
                validation_error = validate(self.network) if validate else None
                if validation_error is not None and validation_error <= lowest:
                    lowest, best = validation_error, self.network.weights.copy()
                self.history.append(Epoch(number, error, validation_error))
                if watch:
                    watch(self.history[-1])
        self.network.weights[:] = best
        return self.history

    def _run_epoch(
        self, examples: Examples, number: int, shared: SharedBatch, stop: Event
    ) -> float:
        network, training, optimiser = self.network, self.training, self.training.optimiser
        batch = training.batch or len(examples)
        steps = math.ceil(len(examples) / batch)
        count = (number - 1) * steps
        total, seen = 0.0, 0
        for inputs, targets in batches(examples, batch, [self.seed, number], network.weights.dtype):
            error, gradient = shared.gradient(inputs, targets)
            if training.smoothness:
                add_roughness(network, gradient, training.smoothness)
            rate = optimiser.rate * training.schedule(count / (steps * training.epochs))
            count += 1
            optimiser.step(network.weights, gradient.weights, self.memory, rate, count)
            if count % 64 == 0:
                # Momentum with no gradient fades into subnormal numbers, which are very slow.
                self.memory[np.abs(self.memory) < 1e-18] = 0
            total += error * len(inputs)
            seen += len(inputs)
            if stop.is_set():
                break
        return total / seen
