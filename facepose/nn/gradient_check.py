"""Checking backpropagation against finite differences, which need only the forward pass."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from facepose.errors import FaceposeError
from facepose.nn.activations import Activation
from facepose.nn.arrays import Array, Shape
from facepose.nn.error_functions import ErrorFunction, squared_error
from facepose.nn.layers.dense import Dense
from facepose.nn.layers.layer import Layer
from facepose.nn.network import Network

_EXAMPLES, _STEP, _TOLERANCE = 6, 1e-6, 1e-5
_MOST_NUDGED = 200  # numbers in each array; a larger one is sampled


def check_gradient(
    layers: Sequence[Layer] | Layer | Activation,
    input_shape: Shape = (6, 8, 2),
    error: ErrorFunction = squared_error,
    seed: int = 0,
) -> float:
    """Compare dE/dweights and dE/dinputs with finite differences, on random float64 values.

    Return the largest gap, as a share of the steepest slope beside it. If that is more than
    rounding explains, raise a FaceposeError that names the layer or error function at fault.
    """
    if isinstance(layers, Activation):
        layers = Dense(8, layers)
    network = Network(input_shape, [layers] if isinstance(layers, Layer) else layers)
    network, rng = network.with_weights(network.weights.astype(float)), np.random.default_rng(seed)
    for w in (w for parameters in network.parameters for w in parameters):
        w[...] = rng.normal(0, min(0.5, 2 / math.sqrt(math.prod(w.shape[:-1]))), w.shape)
    outputs, targets = rng.uniform(0.1, 0.9, (2, _EXAMPLES, *network.shapes[-1]))
    targets /= targets.sum(axis=-1, keepdims=True)
    name = f"{getattr(error, '__name__', error)}: dE/doutputs"
    claimed = error(outputs, targets)[1]
    gaps = [_gap(name, lambda: error(outputs, targets)[0], outputs, claimed, rng)]
    # From the outputs back, so that the first layer to fail is the one at fault.
    for first in reversed(range(len(network.layers))):
        gaps += _first_layer_gaps(network.part(first), targets, error, rng)
    return max(gaps)


def _first_layer_gaps(
    network: Network, targets: Array, error: ErrorFunction, rng: np.random.Generator
) -> list[float]:
    name, inputs = network.layers[0], rng.normal(size=(_EXAMPLES, *network.input_shape))
    given = inputs.copy()
    outputs, memos = network.forward(given)
    if not np.array_equal(given, inputs):
        raise FaceposeError(f"{name}: forward changes its input")
    by_input = network.backward(memos, error(outputs[-1], targets)[1], to_inputs=True)
    by_weight = network.views(network.gradient(inputs, targets, error)[1])[0]

    def value() -> float:
        return error(network(inputs), targets)[0]

    return [
        _gap(f"{name}: gradients[{i}]", value, w, by_weight[i], rng)
        for i, w in enumerate(network.parameters[0])
    ] + [_gap(f"{name}: dE/dinputs", value, inputs, by_input, rng)]


def _gap(
    name: str, value: Callable[[], float], values: Array, claimed: Array, rng: np.random.Generator
) -> float:
    if claimed.shape != values.shape:
        raise FaceposeError(f"{name} has the shape {claimed.shape}, not {values.shape}")
    places, here, slopes = rng.permutation(values.size)[:_MOST_NUDGED], value(), []
    for place in places:
        original = values.flat[place]
        values.flat[place] = original + _STEP
        ahead = (value() - here) / _STEP
        values.flat[place] = original - _STEP
        behind = (here - value()) / _STEP
        values.flat[place] = original
        # Beside a kink, such as ReLU's, only one side gives the true slope.
        slopes.append([(ahead + behind) / 2, ahead, behind])
    gaps = np.abs(np.array(slopes) - claimed.flat[places][:, None]).min(axis=1)
    gaps /= max(np.abs(slopes)[:, 0].max(), 1e-3 * max(abs(here), 1))
    worst = int(gaps.argmax())
    if not gaps[worst] < _TOLERANCE:
        raise FaceposeError(
            f"{name} is wrong: backpropagation gives {claimed.flat[places[worst]]:.4g} "
            f"where finite differences give {slopes[worst][0]:.4g}"
        )
    return float(gaps[worst])
