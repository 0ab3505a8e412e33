"""Central differences: the independent oracle for every derivative."""

import numpy as np

from facepose.nn import Network, squared_error


def central_differences(function, values, step=1e-6):
    """The slope of `function()` along each of `values`, which are nudged in place."""
    slopes = np.zeros_like(values)
    for index in np.ndindex(values.shape):
        original = values[index]
        values[index] = original + step
        above = function()
        values[index] = original - step
        below = function()
        values[index] = original
        slopes[index] = (above - below) / (2 * step)
    return slopes


def assert_gradients_match(input_shape, layers, error=squared_error):
    """Check dE/dweights and dE/dinputs in float64, against targets that sum to one."""
    rng = np.random.default_rng(0)
    blank = Network(input_shape, layers)
    network = blank.with_weights(rng.normal(0, 0.5, blank.weights.size))
    inputs = rng.normal(size=(5, *input_shape))
    targets = rng.random((5, *network.shapes[-1]))
    targets /= targets.sum(axis=-1, keepdims=True)

    def value():
        return error(network(inputs), targets)[0]

    by_weight = network.gradient(inputs, targets, error)[1].copy()
    outputs, memos = network.forward(inputs)
    by_input = network.backward(memos, error(outputs[-1], targets)[1], to_inputs=True)
    assert np.abs(by_weight).max() > 1e-3
    np.testing.assert_allclose(by_weight, central_differences(value, network.weights), atol=1e-6)
    np.testing.assert_allclose(by_input, central_differences(value, inputs), atol=1e-6)
