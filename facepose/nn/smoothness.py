"""A penalty that keeps first-layer weights legible: neighbouring pixels get similar weights."""

import math

import numpy as np

from facepose.nn.network import Network


def add_roughness(network: Network, gradient: Network, smoothness: float) -> float:
    """Return ½ · smoothness · Σ (w − its neighbour)², and add its derivative to `gradient`.

    The weights are those of the first layer that has any, if it has one for each input and unit.
    Neighbours lie side by side, or one above the other.
    """
    first = next(i for i, parameters in enumerate(network.parameters) if parameters)
    shape, w = network.shapes[first], network.parameters[first][0]
    if w.ndim != 2 or len(w) != math.prod(shape):
        return 0.0
    total = 0.0
    for axis, length in enumerate(shape[:2]):
        line = (math.prod(shape[:axis]), length, -1)
        weights, slopes = w.reshape(line), gradient.parameters[first][0].reshape(line)
        steps = weights[:, 1:] - weights[:, :-1]
        total += float(np.vdot(steps, steps))
        steps *= smoothness
        slopes[:, 1:] += steps
        slopes[:, :-1] -= steps
    return 0.5 * smoothness * total
