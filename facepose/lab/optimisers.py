"""Eight optimisers on the same problem.

Each optimiser trains the same small network from the same weights, and may evaluate the error the
same number of times. Momentum and Adam reach a much lower error than plain gradient descent.
L-BFGS also estimates the curvature, so it falls fastest at first and needs no learning rate.
Restarts runs L-BFGS again from new weights whenever it converges. Hill climbing, annealing and the
genetic search use no gradient. Each of their evaluations is cheaper, but gives them one number,
where backpropagation gives one for every weight.
"""

from importlib import import_module
from time import process_time
from typing import Annotated

import numpy as np

from facepose import nn
from facepose.lab.bench import Result, Setting, panels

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
    evaluations: Annotated[int, Setting("evaluations of the error for each", 1, 10000)] = 1000,
) -> Result:
    points = np.random.default_rng(seed).uniform(-2, 2, (100, 2))
    hill = nn.FixedExamples(points, np.exp(-(points**2).sum(1, keepdims=True) / 2))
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
