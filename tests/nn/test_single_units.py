import numpy as np
import pytest

from facepose import nn

CORNERS = np.float32([[-1, -1], [-1, 1], [1, -1], [1, 1]])


def test_one_update_of_the_perceptron_rule_on_paper():
    # Zero weights answer -1, so each weight moves by 0.1 * (1 - -1) * its input.
    example = nn.FixedExamples(np.float32([[0.8, -2]]), np.float32([[1]]))
    unit = nn.perceptron_rule(example, epochs=1)
    np.testing.assert_allclose(unit.network.weights, [0.16, -0.4, 0.2], rtol=1e-6)


def test_the_perceptron_stops_once_it_is_right():
    targets = np.float32([[-1], [-1], [-1], [1]])
    unit = nn.perceptron_rule(nn.FixedExamples(CORNERS, targets), epochs=100)
    assert unit.converged
    assert unit.epochs < 10
    np.testing.assert_array_equal(unit.network(CORNERS), targets)


def test_the_perceptron_reports_that_it_has_not_converged():
    xor = nn.FixedExamples(CORNERS, np.float32([[-1], [1], [1], [-1]]))
    assert nn.perceptron_rule(xor, epochs=50)[1:] == (False, 50)


@pytest.mark.parametrize(("batch", "rate", "within"), [(None, 0.3, 1e-5), (1, 0.002, 0.02)])
def test_the_delta_rule_reaches_the_least_squares_answer(batch, rate, within):
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(40, 3)).astype(np.float32)
    targets = np.float32(inputs @ [[1], [-2], [0.5]] + 0.7 + rng.normal(0, 0.3, (40, 1)))
    exact = np.linalg.lstsq(np.c_[inputs, np.ones(40)], targets)[0].ravel()
    unit = nn.delta_rule(nn.FixedExamples(inputs, targets), 120, rate, batch)
    np.testing.assert_allclose(unit.weights, exact, atol=within)
