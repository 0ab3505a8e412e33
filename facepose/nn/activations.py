"""What a unit does to its weighted sum `net`, and the derivative of that.

Both work in place. Each derivative is written in terms of the output `o`, as in the book.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from facepose.nn.arrays import Array

ActivationName = Literal["sigmoid", "tanh", "relu", "linear"]


class Activation(NamedTuple):
    apply: Callable[[Array], Array]  # net -> o
    chain: Callable[[Array, Array], Array]  # (dE/do, o) -> dE/dnet


def sigmoid(net: Array) -> Array:
    """1 / (1 + exp(-net)), by way of tanh, which cannot overflow."""
    net *= 0.5
    np.tanh(net, out=net)
    net *= 0.5
    net += 0.5
    return net


def softmax(net: Array) -> Array:
    """Probabilities along the last axis, in a new array."""
    powers: Array = np.exp(net - net.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


ACTIVATIONS: dict[ActivationName, Activation] = {
    "sigmoid": Activation(sigmoid, lambda d, o: np.multiply(d, o - o * o, out=d)),
    "tanh": Activation(
        lambda net: np.tanh(net, out=net), lambda d, o: np.multiply(d, 1 - o * o, out=d)
    ),
    "relu": Activation(
        lambda net: net.clip(0, np.inf, net), lambda d, o: np.multiply(d, o > 0, out=d)
    ),
    "linear": Activation(lambda net: net, lambda d, o: d),
}
