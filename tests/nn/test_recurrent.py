import numpy as np
import pytest

from facepose import nn


@pytest.mark.parametrize(
    "layers",
    [
        [nn.Recurrent(3), nn.EachStep(2)],
        [nn.EachStep(3), nn.Recurrent(3, "sigmoid"), nn.Recurrent(2), nn.Dense(2)],
    ],
)
def test_backpropagation_through_time(layers):
    assert nn.check_gradient(layers, (6, 2)) < 1e-6


def test_a_series_of_any_length_on_paper():
    # o(t) = 2 x(t) + 1 + 0.5 o(t - 1)
    network = nn.Network((1, 1), [nn.Recurrent(1, "linear")], np.float32([2, 1, 0.5]))
    np.testing.assert_array_equal(network(np.float32([[[1], [0], [-1]]])).ravel(), [3, 2.5, 0.25])
