"""Error functions. Each returns its mean over the examples, and the derivative of that mean."""

from collections.abc import Callable

import numpy as np

from facepose.nn.activations import softmax
from facepose.nn.arrays import Array

# (outputs, targets) -> (E, dE/doutputs)
ErrorFunction = Callable[[Array, Array], tuple[float, Array]]


def squared_error(outputs: Array, targets: Array) -> tuple[float, Array]:
    """E = ½ Σ (t − o)² over an example's outputs."""
    difference = outputs - targets
    error = 0.5 * float(np.vdot(difference, difference)) / len(outputs)
    if len(outputs) > 1:
        difference /= len(outputs)
    return error, difference


def cross_entropy(outputs: Array, targets: Array) -> tuple[float, Array]:
    """E = −Σ t log p, where p is the softmax of linear outputs and each row of t sums to 1."""
    p = softmax(outputs)
    error = -float(np.vdot(targets, np.log(p + 1e-30))) / len(outputs)
    p -= targets
    p /= len(outputs)
    return error, p


def logistic_cross_entropy(outputs: Array, targets: Array) -> tuple[float, Array]:
    """E = −Σ t log o + (1 − t) log(1 − o): each sigmoid output is a probability of its own."""
    o = np.clip(outputs, 1e-7, 1 - 1e-7)
    error = -float(np.vdot(targets, np.log(o)) + np.vdot(1 - targets, np.log1p(-o)))
    return error / len(o), (o - targets) / ((o - o * o) * len(o))
