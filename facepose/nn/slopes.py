"""Tangent propagation: outputs should not change as a picture starts to move.

Each example is followed through the network by copies nudged a little along each tangent, so the
slope is a difference of outputs, and ordinary backpropagation trains it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facepose.nn.arrays import Array, floats
from facepose.nn.error_functions import ErrorFunction, squared_error
from facepose.nn.examples import Examples

# Pictures (examples, rows, columns[, channels]) -> how each pixel changes per unit of a movement.
Tangent = Callable[[Array], Array]

_NUDGE = 0.05  # small enough to measure a slope, large enough for float32


def shift_across(pictures: Array) -> Array:
    """Per pixel of movement to the picture's right."""
    return -np.asarray(np.gradient(pictures, axis=2))


def shift_down(pictures: Array) -> Array:
    """Per pixel of movement downwards."""
    return -np.asarray(np.gradient(pictures, axis=1))


def rotation(pictures: Array) -> Array:
    """Per tenth of a radian clockwise about the centre, which moves a face by about a pixel."""
    y, x = np.indices(pictures.shape[1:], pictures.dtype)[:2]
    tangent: Array = (x - x.mean()) * shift_down(pictures) - (y - y.mean()) * shift_across(pictures)
    return 0.1 * tangent


@dataclass(frozen=True)
class Nudged:
    """`examples` for `with_slopes`: each input is followed by a nudged copy for each tangent."""

    examples: Examples
    tangents: tuple[Tangent, ...] = (shift_across, shift_down, rotation)

    def __len__(self) -> int:
        return len(self.examples)

    def take(self, indices: NDArray[np.intp], rng: np.random.Generator) -> tuple[Array, Array]:
        inputs, targets = self.examples.take(indices, rng)
        copies = [inputs + _NUDGE * tangent(inputs) for tangent in self.tangents]
        return np.stack([inputs, *copies], axis=1).reshape(-1, *inputs.shape[1:]), targets


def with_slopes(error: ErrorFunction = squared_error, weight: float = 1.0) -> ErrorFunction:
    """E = `error` + ½ · weight · Σ (slope of an output along a tangent)², on `Nudged` examples."""

    def total(outputs: Array, targets: Array) -> tuple[float, Array]:
        outputs, targets = floats(outputs), floats(targets)
        if len(outputs) == len(targets):
            raise ValueError("tangent propagation needs Nudged examples")
        groups = outputs.reshape(len(targets), -1, *outputs.shape[1:])
        value, delta = error(groups[:, 0], targets)
        slopes = (groups[:, 1:] - groups[:, :1]) / _NUDGE
        value += 0.5 * weight * float(np.vdot(slopes, slopes)) / len(targets)
        pull = slopes * (weight / (_NUDGE * len(targets)))
        delta -= pull.sum(axis=1)
        return value, np.concatenate([delta[:, None], pull], axis=1).reshape(outputs.shape)

    return total
