"""Table 4.2 of Mitchell's *Machine Learning*, line by line. `Trainer` reaches the same weights.

w[j, i] is the weight from input i into unit j. Input 0 is always 1, so w[j, 0] is the bias.
The book's δ is −∂E/∂net, and its updates are added. `delta` in our layers is a plain derivative of
E, with the opposite sign, and our optimisers subtract. Our layers also keep w transposed.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from facepose.nn.activations import sigmoid
from facepose.nn.arrays import Array


def backpropagation(
    training_examples: Iterable[tuple[ArrayLike, ArrayLike]],
    eta: float,
    n_in: int,
    n_out: int,
    n_hidden: int,
    epochs: int = 100,
    seed: int = 0,
) -> tuple[Array, Array]:
    """Learn from pairs (x, t) at the rate η. Return the hidden and the output units' weights."""
    # Create a feed-forward network, with small random weights.
    rng = np.random.default_rng(seed)
    w_hidden = rng.uniform(-0.05, 0.05, (n_hidden, 1 + n_in))
    w_out = rng.uniform(-0.05, 0.05, (n_out, 1 + n_hidden))
    examples = list(training_examples)
    for _ in range(epochs):
        for x, t in examples:
            # 1. Propagate the input forward.
            o_h, o_k = propagate(w_hidden, w_out, x)
            # 2. The error term of each output unit k.
            delta_k = o_k * (1 - o_k) * (np.ravel(t) - o_k)  # (T4.3)
            # 3. The error term of each hidden unit h, from Σ_k w_kh δ_k.
            delta_h = o_h * (1 - o_h) * (delta_k @ w_out[:, 1:])  # (T4.4)
            # 4. Update each weight by Δw_ji = η δ_j x_ji.
            w_out += eta * np.outer(delta_k, np.append(1, o_h))  # (T4.5)
            w_hidden += eta * np.outer(delta_h, np.append(1, x))  # (T4.5)
    return w_hidden, w_out


def propagate(w_hidden: ArrayLike, w_out: ArrayLike, x: ArrayLike) -> tuple[Array, Array]:
    """The outputs of the hidden units and of the output units, for one input x."""
    o_h = sigmoid(np.dot(w_hidden, np.append(1, x)))
    return o_h, sigmoid(np.dot(w_out, np.append(1, o_h)))
