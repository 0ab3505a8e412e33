from threading import Event

import numpy as np
import pytest

from facepose import nn
from facepose.errors import FaceposeError

RNG = np.random.default_rng(0)
INPUTS = RNG.normal(size=(1100, 2)).astype(np.float32)  # more than one chunk
LINE = nn.FixedExamples(INPUTS, np.float32(INPUTS @ [[1], [-2]] + RNG.normal(0.5, 1, (1100, 1))))
each_method = pytest.mark.parametrize("method", nn.SEARCHES.values(), ids=nn.SEARCHES)


def searcher(method, epochs, **settings):
    network = nn.Network.initialised((2,), [nn.Dense(1, "linear")])
    return nn.Searcher(network, nn.Search(method, epochs, **settings))


@each_method
def test_it_finds_the_exact_minimum_of_squared_error_with_decay(method):
    x = np.c_[INPUTS, np.ones(1100)]
    exact = np.linalg.solve(x.T @ x / 1100 + 0.3 * np.eye(3), x.T @ LINE.targets / 1100)
    search = searcher(method, 800, decay=0.3)
    errors = [epoch.error for epoch in search.fit(LINE)]
    np.testing.assert_allclose(search.network.weights, exact.ravel(), atol=0.02)
    assert errors == sorted(errors, reverse=True)
    assert len(errors) <= 800


@each_method
def test_it_can_be_watched_and_stopped(method):
    stop, seen = Event(), []

    def watch(epoch):
        seen.append(epoch.number)
        if epoch.number == 3:
            stop.set()

    searcher(method, 100).fit(LINE, watch=watch, stop=stop)
    assert seen == [1, 2, 3]


@each_method
def test_a_seed_repeats(method):
    assert searcher(method, 50).fit(LINE) == searcher(method, 50).fit(LINE)


def test_it_ends_with_the_weights_that_validated_best():
    def validate(network):
        return float(abs(network.weights[1] + 1))

    search = searcher(nn.SEARCHES["hill-climbing"], 200)
    history = search.fit(LINE, validate)
    assert validate(search.network) == min(epoch.validation_error for epoch in history)
    assert validate(search.network) < history[-1].validation_error


def test_examples_that_are_not_numbers_are_refused():
    with pytest.raises(FaceposeError, match="finite"):
        searcher(nn.SEARCHES["lbfgs"], 5).fit(nn.FixedExamples(INPUTS * np.nan, LINE.targets))
