"""Eight ways down the same error surface.

Each method trains the same small network from the same weights, and may look at the error equally
often. Momentum and Adam go much further than plain gradient descent. L-BFGS, which also estimates
the curvature, falls fastest at first, with no rate to choose. Restarts spend what L-BFGS leaves
over on new starts. The last three use no gradient: a look costs them less, but tells them one
number where backpropagation gives one for every weight.
"""

from importlib import import_module
from time import process_time
from typing import Annotated

import numpy as np

from facepose import nn
from facepose.lab.bench import Result, Setting, floats, panels

STEPPING: dict[str, nn.Optimiser] = {
    "gradient-descent": nn.GradientDescent(0.3),
    "momentum": nn.GradientDescent(0.3, momentum=0.9),
    "adam": nn.Adam(0.03),
}


def descend(learner: nn.Trainer | nn.Searcher, examples: nn.FixedExamples) -> nn.Array:
    """Rows of (evaluations, seconds, lowest error so far)."""
    rows, began = [], process_time()
    learner.fit(examples, watch=lambda e: rows.append((e.number, process_time() - began, e.error)))
    curve = np.array(rows)
    curve[:, 2] = np.minimum.accumulate(curve[:, 2])
    return curve


def run(
    seed: int = 0,
    hidden: Annotated[int, Setting("units in the hidden layer", 1, 100)] = 8,
    evaluations: Annotated[int, Setting("looks at the error for each method", 1, 10000)] = 1000,
) -> Result:
    points = np.random.default_rng(seed).uniform(-2, 2, (100, 2))
    hill = nn.FixedExamples(floats(points), floats(np.exp(-(points**2).sum(1, keepdims=True) / 2)))
    import_module("scipy.optimize")  # or the first search would be charged for loading it

    figure, (by_count, by_time) = panels("Fitting a round hill: lowest error so far", 1, 2, 5.5)
    errors, seconds = {}, {}
    for name in (*STEPPING, *nn.SEARCHES):
        layers = [nn.Dense(hidden, "tanh"), nn.Dense(1, "linear", initial_range=0.1)]
        network = nn.Network.initialised((2,), layers, seed)
        learner = (
            nn.Trainer(network, nn.Training(evaluations, None, optimiser=STEPPING[name]))
            if name in STEPPING
            else nn.Searcher(network, nn.Search(nn.SEARCHES[name], evaluations), seed)
        )
        count, time, error = descend(learner, hill).T
        errors[name], seconds[name] = error[-1], time[-1]
        line = ":" if name == "restarts" else "-"  # it begins as L-BFGS does
        by_count.loglog(count, error, line, label=name)
        by_time.semilogy(time, error, line)
    by_count.set(xlabel="evaluations of the error", ylabel="squared error")
    by_time.set(xlabel="seconds of processor time", ylabel="squared error")
    figure.legend(loc="outside right center")
    return Result(figure, {"lowest_error": errors, "seconds": seconds})
