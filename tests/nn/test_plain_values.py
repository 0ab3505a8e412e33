"""Public functions take lists, numbers, integers and float64, and leave them as they were."""

import numpy as np
import pytest

from facepose import nn

CORNERS, XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


def frozen(values, kind=float):
    array = np.array(values, kind)
    array.flags.writeable = False
    return array


FORMS = pytest.mark.parametrize("form", [list, frozen, lambda values: frozen(values, int)])


def test_sigmoid_of_a_number():
    assert nn.sigmoid(0) == 0.5
    assert isinstance(nn.sigmoid(0.5), float)
    assert nn.sigmoid(0.5) == pytest.approx(1 / (1 + np.exp(-0.5)), abs=1e-15)


@FORMS
def test_functions_of_a_row(form):
    np.testing.assert_allclose(nn.sigmoid(form([-1000, 0, 1000])), [0, 0.5, 1])
    assert nn.activation("relu").forward(form([-1, 2])).tolist() == [0, 2]
    np.testing.assert_allclose(nn.softmax(form([3, 3])), [0.5, 0.5])
    assert nn.squared_error(form([3, 0]), form([1, 0]))[0] == 2
    error, slope = nn.cross_entropy(form([3, 3]), form([1, 0]))
    np.testing.assert_allclose([error, *slope], [np.log(2), -0.5, 0.5])
    assert nn.logistic_cross_entropy(form([1, 0]), form([1, 0]))[0] < 1e-6


@FORMS
@pytest.mark.parametrize("method", ["descent", "search"])
def test_xor(form, method):
    network = nn.Network.initialised([2], [nn.Dense(4, "tanh"), nn.Dense(1)])
    if method == "search":
        learner = nn.Searcher(network, nn.Search())
    else:
        learner = nn.Trainer(network, nn.Training(200, optimiser=nn.GradientDescent(0.5, 0.9)))
    learner.fit(nn.FixedExamples(form(CORNERS), form(XOR)))
    assert network(form(CORNERS)).round().ravel().tolist() == XOR
    assert network(form([0, 1])).round().tolist() == [1]


@FORMS
def test_a_network_on_paper(form):
    network = nn.Network((2,), [nn.Dense(1, "relu")], form([2, -1, 1]))
    first = network.gradient(form([1, 2]), 3)
    second = network.gradient(form([[1, 1], [1, 1]]), form([3, 3]))
    assert (first[0], first[1].tolist(), second[1].tolist()) == (2, [-2, -4, -2], [-1, -1, -1])
    memos = network.forward(form([[1, 2]]))[1]
    assert network.backward(memos, form([[1]]), to_inputs=True).tolist() == [[2, -1]]


def test_targets_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="4 inputs but 3 targets"):
        nn.FixedExamples(CORNERS, XOR[:3])
    with pytest.raises(ValueError, match="do not match"):
        nn.squared_error(CORNERS, [0, 1])
