import numpy as np

from facepose import nn


class InOrder(nn.FixedExamples):
    def take(self, indices, rng):
        return super().take(np.sort(indices), rng)


def flat(matrices):
    """The book's matrices in the order of `Network.weights`."""
    return np.concatenate([part.ravel() for w in matrices for part in (w[:, 1:].T, w[:, 0])])


def test_the_table_and_the_trainer_reach_the_same_weights_on_faces(heads):
    examples = heads.examples[:48]
    x = np.array([example.picture for example in examples])[:, ::2, ::2] / 255
    t = np.array([[0.9 if e.label == name else 0.1 for name in heads.classes] for e in examples])
    start, end = (nn.backpropagation(zip(x, t, strict=True), 0.3, 960, 4, 3, n) for n in (0, 5))
    network = nn.Network((30, 32), [nn.Dense(3), nn.Dense(4)], flat(start))
    nn.Trainer(network, nn.Training(5, optimiser=nn.GradientDescent(0.3))).fit(InOrder(x, t))
    assert np.abs(flat(end) - flat(start))[:2880].mean() > 1e-3
    np.testing.assert_allclose(network.weights, flat(end), atol=1e-12)
    np.testing.assert_allclose(network(x[0]), nn.propagate(*end, x[0])[1])


def test_it_learns_from_plain_lists():
    either = [([0, 0], 0.1), ([0, 1], 0.9), ([1, 0], 0.9), ([1, 1], 0.9)]
    weights = nn.backpropagation(either, eta=2, n_in=2, n_out=1, n_hidden=2, epochs=300)
    assert [round(nn.propagate(*weights, x)[1][0]) for x, _ in either] == [0, 1, 1, 1]
