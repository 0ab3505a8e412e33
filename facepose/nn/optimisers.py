"""Rules that turn a gradient into a change of the weights, in place."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from facepose.nn.arrays import Array


@dataclass(frozen=True)
class GradientDescent:
    """Δw(n) = −rate · dE/dw + momentum · Δw(n − 1).

    `decay` adds ½ · decay · Σ w² to the error.
    """

    rate: float = 0.3
    momentum: float = 0.0
    decay: float = 0.0
    memory_rows: ClassVar[int] = 1

    def step(self, weights: Array, gradient: Array, memory: Array, rate: float, count: int) -> None:
        """Make update number `count` (from 1) at this `rate`; `gradient` is overwritten."""
        if self.decay:
            gradient += self.decay * weights
        gradient *= -rate
        if self.momentum:
            change = memory[0]
            change *= self.momentum
            change += gradient
            weights += change
        else:
            weights += gradient


@dataclass(frozen=True)
class Adam:
    """Steps along the running mean of the gradient, over the root of its running mean square.

    `decay` shrinks the weights by rate · decay at each step, apart from the gradient (AdamW).
    """

    rate: float = 0.001
    momentum: float = 0.9
    decay: float = 0.0
    square_momentum: float = 0.999
    memory_rows: ClassVar[int] = 2

    def step(self, weights: Array, gradient: Array, memory: Array, rate: float, count: int) -> None:
        """Make update number `count` (from 1) at this `rate`; `gradient` is overwritten."""
        total, total_square = memory
        total *= self.momentum
        total += gradient
        total_square *= self.square_momentum
        total_square += np.square(gradient, out=gradient)
        # The running totals become means when divided by the sum of their fading weights.
        terms = (1 - self.momentum**count) / (1 - self.momentum)
        root_terms = math.sqrt((1 - self.square_momentum**count) / (1 - self.square_momentum))
        change = np.sqrt(total_square, out=gradient)
        change += 1e-8 * root_terms
        np.divide(total, change, out=change)
        change *= rate * root_terms / terms
        if self.decay:
            weights *= 1 - rate * self.decay
        weights -= change


Optimiser = GradientDescent | Adam
