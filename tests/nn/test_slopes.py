import numpy as np
import pytest

from facepose import nn
from facepose.nn import slopes


def blob(across=0.0, down=0.0, turn=0.0):
    """A smooth off-centre spot, moved exactly."""
    y, x = np.mgrid[-14.5:15, -15.5:16]
    x, y = x - across, y - down
    x, y = x * np.cos(turn) + y * np.sin(turn), y * np.cos(turn) - x * np.sin(turn)
    return np.exp(-((x - 5) ** 2 + (y + 3) ** 2) / 30)[None, :, :, None]


@pytest.mark.parametrize(
    ("tangent", "movement"),
    [
        (slopes.shift_across, {"across": 1e-4}),
        (slopes.shift_down, {"down": 1e-4}),
        (slopes.rotation, {"turn": 1e-5}),
    ],
)
def test_tangents_are_what_a_small_movement_does(tangent, movement):
    np.testing.assert_allclose(tangent(blob()), (blob(**movement) - blob()) / 1e-4, atol=0.01)


def nudged_problem():
    rng = np.random.default_rng(0)
    blank = nn.Network((4, 5), [nn.Dense(3, "tanh"), nn.Dense(2)])
    examples = nn.FixedExamples(rng.random((6, 4, 5)), rng.random((6, 2)))
    return blank.with_weights(rng.normal(0, 0.5, blank.weights.size)), examples


@pytest.mark.parametrize("base", [nn.squared_error, nn.cross_entropy])
def test_the_gradient_of_the_slope_term(base):
    def error(outputs, targets):  # The checker's six inputs stand for two, each nudged twice.
        return nn.with_slopes(base, weight=3)(outputs, targets[:2])

    assert nn.check_gradient([nn.Dense(3, "tanh"), nn.Dense(2)], (4, 5), error) < 1e-6


def test_the_term_is_the_squared_slope_of_a_linear_unit():
    # On a ramp that rises by 1 a column, a shift lowers each of the six inputs by 1 a pixel.
    unit = nn.Network((2, 3), [nn.Dense(1, "linear")], np.array([0.5] * 6 + [0]))
    ramp = np.array([[[0.0, 1, 2], [0, 1, 2]]])
    inputs, targets = nn.Nudged(nn.FixedExamples(ramp, unit(ramp)), (slopes.shift_across,)).take(
        np.arange(1), None
    )
    assert nn.with_slopes(weight=2)(unit(inputs), targets)[0] == pytest.approx(0.5 * 2 * 3**2)


@pytest.mark.parametrize("batch", [1, 4, None])
def test_copies_stay_with_their_example_in_the_training_loop(batch):
    (plain, examples), (nudged, _) = nudged_problem(), nudged_problem()
    nn.Trainer(plain, nn.Training(3, batch)).fit(examples)
    nn.Trainer(nudged, nn.Training(3, batch, nn.with_slopes(weight=0))).fit(nn.Nudged(examples))
    np.testing.assert_allclose(nudged.weights, plain.weights)


def test_plain_examples_are_refused():
    network, examples = nudged_problem()
    with pytest.raises(ValueError, match="Nudged"):
        network.gradient(examples.inputs, examples.targets, nn.with_slopes())


def test_the_gradient_of_logistic_cross_entropy():
    assert nn.check_gradient([nn.Dense(3), nn.Dense(2)], (4,), nn.logistic_cross_entropy) < 1e-6


def test_logistic_cross_entropy_on_paper_and_at_certainty():
    error = nn.logistic_cross_entropy
    assert error(np.array([[0.5, 0.25]]), np.array([[1.0, 0]]))[0] == pytest.approx(np.log(8 / 3))
    value, delta = error(np.float32([[0, 1]]), np.float32([[1, 0]]))
    assert np.isfinite([value, *delta[0]]).all()
