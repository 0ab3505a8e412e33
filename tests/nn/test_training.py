from threading import Event, get_ident
from unittest.mock import Mock

import numpy as np
import pytest

from facepose import nn
from facepose.errors import FaceposeError

XOR = nn.FixedExamples(
    np.float32([[0, 0], [0, 1], [1, 0], [1, 1]]), np.float32([[0.1], [0.9], [0.9], [0.1]])
)


def xor_trainer(training, seed=0):
    network = nn.Network.initialised((2,), [nn.Dense(8, "tanh"), nn.Dense(1)], seed)
    return nn.Trainer(network, training, seed)


def test_one_update_of_the_books_algorithm_on_paper():
    # x = (1, 0.5), t = 0.9, rate 0.3. Hidden weights (0.2, -0.4), bias 0; output 0.6, bias -0.3.
    #   h = sigmoid(0.2 - 0.2) = 0.5          o = sigmoid(0.3 - 0.3) = 0.5
    #   delta_o = o (1 - o) (t - o) = 0.1     delta_h = h (1 - h) 0.6 delta_o = 0.015
    # Each weight moves by 0.3 * its unit's delta * its input.
    start = np.float32([0.2, -0.4, 0, 0.6, -0.3])
    network = nn.Network((2,), [nn.Dense(1), nn.Dense(1)], start.copy())
    training = nn.Training(epochs=1, optimiser=nn.GradientDescent(0.3, momentum=0.3))
    example = nn.FixedExamples(np.float32([[1, 0.5]]), np.float32([[0.9]]))
    (epoch,) = nn.Trainer(network, training).fit(example)
    moves = [0.0045, 0.00225, 0.0045, 0.015, 0.03]
    np.testing.assert_allclose(network.weights - start, moves, atol=1e-7)
    assert epoch.error == pytest.approx(0.08)


@pytest.mark.parametrize(
    ("optimiser", "gradients", "expected"),
    [
        (nn.GradientDescent(momentum=0.5), [2, 1], 1 - 0.2 - (0.1 + 0.5 * 0.2)),
        (nn.GradientDescent(decay=0.5), [2], 1 - 0.1 * (2 + 0.5)),
        (nn.Adam(), [7, 7], 1 - 0.1 - 0.1),
        (nn.Adam(), [1, -1], 1 - 0.1 + 0.1 * (0.01 / 0.19)),
        (nn.Adam(decay=0.5), [3], 0.95 - 0.1),
    ],
)
def test_optimiser_steps_on_paper(optimiser, gradients, expected):
    weights, memory = np.ones(1), np.zeros((optimiser.memory_rows, 1))
    for count, gradient in enumerate(gradients, 1):
        optimiser.step(weights, np.array([float(gradient)]), memory, 0.1, count)
    assert weights[0] == pytest.approx(expected)


@pytest.mark.parametrize("batch", [1, 3, None])
@pytest.mark.parametrize("optimiser", [nn.GradientDescent(0.5, 0.9), nn.Adam(0.05)])
def test_learns_xor(batch, optimiser):
    trainer = xor_trainer(nn.Training(400, batch, optimiser=optimiser, schedule=nn.one_cycle))
    trainer.fit(XOR)
    np.testing.assert_allclose(trainer.network(XOR.inputs), XOR.targets, atol=0.1)


def test_schedules():
    assert [nn.cosine(done) for done in (0, 0.5, 1)] == pytest.approx([1, 0.5, 0])
    assert [nn.one_cycle(done) for done in (0, 0.1, 1)] == pytest.approx([0.05, 1, 0])


def test_one_seed_gives_one_result():
    trainers = [xor_trainer(nn.Training(5), seed) for seed in (1, 1, 2)]
    first, again, other = (trainer.fit(XOR) for trainer in trainers)
    assert first == again != other


def test_validation_restores_the_best_weights():
    trainer, seen, errors = xor_trainer(nn.Training(4)), [], iter([3, 1, 2, 4])
    trainer.fit(XOR, lambda _: next(errors), lambda _: seen.append(trainer.network.weights.copy()))
    np.testing.assert_array_equal(trainer.network.weights, seen[1])
    assert not np.array_equal(seen[1], seen[3])


def test_a_stopped_run_resumes_to_the_same_weights():
    training = nn.Training(6, optimiser=nn.Adam(0.05), schedule=nn.cosine)
    whole, halted, stop = xor_trainer(training), xor_trainer(training), Event()
    whole.fit(XOR)
    assert len(halted.fit(XOR, watch=lambda e: e.number == 2 and stop.set(), stop=stop)) == 2
    halted.fit(XOR)
    np.testing.assert_array_equal(halted.network.weights, whole.network.weights)


def test_threads_give_the_gradient_of_the_whole_batch():
    rng = np.random.default_rng(0)
    examples = nn.Nudged(nn.FixedExamples(rng.normal(size=(65, 4, 4, 1)), rng.random(65)))
    results = []
    for threads in (1, 2, 3):
        network = nn.Network.initialised((4, 4, 1), [nn.Convolution(2, "tanh"), nn.Dense(1)])
        training = nn.Training(3, 31, nn.with_slopes(weight=0.1), threads=threads)
        errors = [epoch.error for epoch in nn.Trainer(network, training).fit(examples)]
        results.append([*errors, *network.weights])
    assert errors[-1] < errors[0]
    np.testing.assert_allclose(results[1:], [results[0]] * 2, atol=1e-5)


def test_one_seed_gives_one_result_on_threads_and_off_them(monkeypatch):
    rng, used = np.random.default_rng(0), set()
    examples = nn.FixedExamples(rng.normal(size=(96, 8, 8, 1)), rng.random(96))

    def error(outputs, targets):
        used.add(get_ident())
        return nn.squared_error(outputs, targets)

    def weights():
        layers = [nn.Convolution(4, batch_norm=True), nn.Dense(1)]
        network = nn.Network.initialised((8, 8, 1), layers)
        nn.Trainer(network, nn.Training(3, 32, error, threads=2)).fit(examples)
        return network.weights.tolist()

    side_by_side = weights()
    assert len(used) == 2
    monkeypatch.setattr(
        "facepose.nn.shared_batch.SharedBatch.submit",
        lambda _, work, *given: Mock(result=lambda: work(*given)),
    )
    assert weights() == side_by_side


def test_divergence_is_reported():
    network = nn.Network.initialised((2,), [nn.Dense(1, "linear")])
    with pytest.raises(FaceposeError, match="diverged"):
        nn.Trainer(network, nn.Training(optimiser=nn.GradientDescent(1e3))).fit(XOR)
