import numpy as np
import pytest

from facepose import nn

TWINS = (2, 1, 0, 3)
LAYERS = nn.mirrored([nn.Dense(5, "tanh"), nn.Dense(4, "tanh"), nn.Dense(4)], TWINS)
PICTURES = np.random.default_rng(0).normal(size=(8, 3, 4, 1)).astype(np.float32)


def test_gradients():
    assert nn.check_gradient(LAYERS, (3, 4, 1)) < 1e-6


def test_trained_on_left_alone_it_knows_right():
    network = nn.Network.initialised((3, 4, 1), LAYERS)
    left = nn.FixedExamples(PICTURES, np.float32([[0.9, 0.1, 0.1, 0.1]] * 8))
    nn.Trainer(network, nn.Training(150, 4, optimiser=nn.Adam(0.03))).fit(left)
    assert (network(PICTURES).argmax(axis=1) == 0).all()
    np.testing.assert_allclose(network(PICTURES[:, :, ::-1]), network(PICTURES)[:, TWINS], 1e-4)


def test_untied_layers_are_plain_and_compute_the_same():
    network = nn.Network.initialised((3, 4, 1), LAYERS)
    plain = nn.untied(network)
    assert {type(layer) for layer in plain.layers} == {nn.Dense}
    np.testing.assert_array_equal(plain(PICTURES), network(PICTURES))


def test_what_cannot_be_tied_is_refused():
    with pytest.raises(ValueError, match="pairs"):
        nn.Mirrored(3, twins=(1, 2, 0))
    with pytest.raises(ValueError, match="Convolution"):
        nn.mirrored([nn.Convolution(2), nn.Dense(4)], TWINS)
