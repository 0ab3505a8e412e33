import numpy as np
import pytest

from facepose import nn
from facepose.nn.smoothness import add_roughness


def test_the_penalty_and_its_derivative_on_paper():
    # 0 1 3   Differences across: 1, 2, 0, 0. Down: 2, 1, -1. The end of a row does not touch
    # 2 2 2   the start of the next, and the bias is free.
    network = nn.Network((2, 3, 1), [nn.Dense(1)], [0, 1, 3, 2, 2, 2, 9])
    gradient = network.with_weights(np.ones(7))
    assert add_roughness(network, gradient, 2) == 11
    assert ((gradient.weights - 1) / 2).tolist() == [-3, -2, 3, 2, 1, -1, 0]


def test_filters_are_left_alone():
    network = nn.Network.initialised((6, 6, 1), [nn.Convolution(2), nn.Dense(1)])
    assert add_roughness(network, network.zeros(), 1) == 0


@pytest.mark.parametrize("searching", [False, True])
def test_training_reaches_the_exact_minimum_with_the_penalty(searching):
    rng = np.random.default_rng(0)
    x, t = rng.normal(size=(20, 4)), rng.normal(size=20)
    network = nn.Network((4,), [nn.Dense(1, "linear")], np.zeros(5))
    if searching:
        learner = nn.Searcher(network, nn.Search(smoothness=0.7))
    else:
        learner = nn.Trainer(network, nn.Training(200, None, smoothness=0.7))
    learner.fit(nn.FixedExamples(x, t))
    x, differences = np.c_[x, np.ones(20)], np.diff(np.eye(5)[:4], axis=0)
    exact = np.linalg.solve(x.T @ x / 20 + 0.7 * differences.T @ differences, x.T @ t / 20)
    np.testing.assert_allclose(network.weights, exact, atol=1e-4)
