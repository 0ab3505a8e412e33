import numpy as np
import pytest
from scipy.signal import correlate

from facepose.nn import Convolution, Dense, Network, check_gradient, cross_entropy, squared_error
from facepose.nn.layers.patches import Patches


@pytest.mark.parametrize("batch_norm", [False, True])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu", "linear"])
def test_dense_gradient(activation, batch_norm):
    assert check_gradient([Dense(4, activation, batch_norm=batch_norm), Dense(3)], (6,)) < 1e-6


@pytest.mark.parametrize("batch_norm", [False, True])
@pytest.mark.parametrize(
    ("size", "stride"), [(1, 1), (3, 1), (3, 2), (5, 2), (3, 3), (1, 2), (7, 4)]
)
def test_convolution_gradient(size, stride, batch_norm):
    layer = Convolution(2, "tanh", size, stride, batch_norm=batch_norm)
    assert check_gradient([layer, layer, Dense(3)], (7, 6, 1)) < 1e-6


@pytest.mark.parametrize("error", [squared_error, cross_entropy])
def test_error_function_gradient(error):
    assert check_gradient([Dense(3, "linear")], (4,), error) < 1e-6


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("stride", [1, 2])
def test_convolution_agrees_with_scipy(channels, stride):
    network = Network.initialised((9, 8, channels), [Convolution(2, "linear", 3, stride)])
    x = np.random.default_rng(1).random((1, 9, 8, channels), np.float32)
    filters = network.parameters[0][0].reshape(3, 3, channels, 2)
    padded = np.pad(x[0], ((1, 1), (1, 1), (0, 0)))
    for unit in range(2):
        expected = correlate(padded, filters[..., unit], "valid")[::stride, ::stride, 0]
        np.testing.assert_allclose(network(x)[0, ..., unit], expected, atol=1e-5)


@pytest.mark.parametrize("shape", [(1, 300, 200, 1), (40, 30, 32, 1)])
def test_inputs_that_fill_several_blocks_give_what_one_block_would(shape, monkeypatch):
    layers = [Convolution(8, size=5, batch_norm=True), Convolution(4, "tanh", stride=2)]
    network = Network.initialised(shape[1:], layers)
    network = network.with_weights(network.weights.astype(float))
    x = np.random.default_rng(1).random(shape)
    targets = np.zeros((len(x), *network.shapes[-1]))
    outputs, gradient = network(x), network.gradient(x, targets, squared_error)[1].copy()
    monkeypatch.setattr("facepose.nn.layers.patches._BLOCK", 2**40)
    monkeypatch.setattr("facepose.nn.layers.convolution.Patches", Patches.__wrapped__)
    monkeypatch.setattr("facepose.nn.arrays._WORTH_TILING", 2**40)
    np.testing.assert_allclose(outputs, network(x), atol=1e-9)
    np.testing.assert_allclose(gradient, network.gradient(x, targets, squared_error)[1], atol=1e-7)


def test_folding_keeps_the_outputs_and_frees_them_from_the_batch():
    layers = [Convolution(3, stride=2, batch_norm=True), Dense(4, "relu", batch_norm=True)]
    network = Network.initialised((6, 6, 1), [*layers, Dense(2, "linear")])
    network.weights += np.random.default_rng(0).normal(0, 0.2, network.weights.size)
    x = np.random.default_rng(1).random((16, 6, 6, 1), np.float32)
    folded = network.folded(x)
    np.testing.assert_allclose(folded(x), network(x), atol=1e-4)
    np.testing.assert_allclose(folded(x[:1]), network(x)[:1], atol=1e-4)
    assert folded(x).dtype == np.float32
