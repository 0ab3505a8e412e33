"""Error functions. Each returns its mean over the examples, and the derivative of that mean.

Outputs and targets have a row for each example. A lone row or number is one example.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from facepose.nn.activations import softmax
from facepose.nn.arrays import Array, floats

# (outputs, targets) -> (E, dE/doutputs)
ErrorFunction = Callable[[Array, Array], tuple[float, Array]]


def squared_error(outputs: ArrayLike, targets: ArrayLike) -> tuple[float, Array]:
    """E = ½ Σ (t − o)² over an example's outputs."""
    o, t, count = _paired(outputs, targets)
    difference = o - t
    error = 0.5 * float(np.vdot(difference, difference)) / count
    return error, difference / count if count > 1 else difference


def cross_entropy(outputs: ArrayLike, targets: ArrayLike) -> tuple[float, Array]:
    """E = −Σ t log p, where p is the softmax of linear outputs and each row of t sums to 1."""
    o, t, count = _paired(outputs, targets)
    p = softmax(o)
    error = -float(np.vdot(t, np.log(p + 1e-30))) / count
    p -= t
    return error, p / count if count > 1 else p


def logistic_cross_entropy(outputs: ArrayLike, targets: ArrayLike) -> tuple[float, Array]:
    """E = −Σ t log o + (1 − t) log(1 − o): each sigmoid output is a probability of its own."""
    o, t, count = _paired(outputs, targets)
    o = np.clip(o, 1e-7, 1 - 1e-7)
    error = -float(np.vdot(t, np.log(o)) + np.vdot(1 - t, np.log1p(-o)))
    return error / count, (o - t) / ((o - o * o) * count)


def _paired(outputs: ArrayLike, targets: ArrayLike) -> tuple[Array, Array, int]:
    """Both as floats of one shape, so that neither is broadcast, and the number of examples."""
    o, t = floats(outputs), floats(targets)
    if t.shape != o.shape:
        if t.squeeze().shape != o.squeeze().shape:
            raise ValueError(f"targets of shape {t.shape} do not match outputs of shape {o.shape}")
        t = t.reshape(o.shape)
    return o, t, len(o) if o.ndim > 1 else 1
