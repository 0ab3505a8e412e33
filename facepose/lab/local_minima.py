"""Local minima: gradient descent on XOR from many random starts.

Two hidden units are the fewest that can learn XOR, and some starting weights leave such a network
stuck in a local minimum or on a plateau. Those runs are the flat red lines. With more hidden units
there are more directions in which the error can fall, and nearly every run succeeds. Large
starting weights saturate the units, and most runs stall. Momentum makes the successful runs
faster, but rescues only a few of the others.
"""

from typing import Annotated

import numpy as np

from facepose import nn
from facepose.lab.bench import Result, Setting, panels

XOR = nn.FixedExamples([[-1, -1], [-1, 1], [1, -1], [1, 1]], [[0], [1], [1], [0]])
SOLVED = 0.01  # an output of 0.5 on one example costs three times this

# Hidden units, momentum, and the range of the first weights.
CONDITIONS = {
    "plain": (2, 0.0, 0.5),
    "momentum": (2, 0.9, 0.5),
    "more_weights": (8, 0.0, 0.5),
    "large_first_weights": (2, 0.0, 8.0),
}


def run(
    seed: int = 0,
    starts: Annotated[int, Setting("runs under each condition", 1, 100)] = 20,
    epochs: Annotated[int, Setting("passes over the examples", 1, 2000)] = 250,
) -> Result:
    rng = np.random.default_rng(seed)
    figure, axes = panels(f"XOR from {starts} random starts", 1, 4, width=3.5)
    solved, needed = {}, {}
    for ax, (name, (hidden, momentum, size)) in zip(axes, CONDITIONS.items(), strict=True):
        layers = [nn.Dense(hidden, "tanh", initial_range=size), nn.Dense(1, initial_range=size)]
        training = nn.Training(epochs, None, optimiser=nn.GradientDescent(4.0, momentum))
        trainers = [
            nn.Trainer(nn.Network.initialised((2,), layers, rng), training) for _ in range(starts)
        ]
        curves = np.array([[epoch.error for epoch in trainer.fit(XOR)] for trainer in trainers])
        good = curves[curves[:, -1] < SOLVED]
        solved[name] = len(good) / starts
        needed[name] = float(np.median((good < SOLVED).argmax(axis=1))) if len(good) else None

        for curve in curves:
            ax.plot(curve, color="C0" if curve[-1] < SOLVED else "C3", alpha=0.5, linewidth=1)
        ax.set(title=f"{name.replace('_', ' ')}: {solved[name]:.0%} solved", ylim=(0, 0.27))
        ax.set(xlabel="epoch", ylabel="squared error")
    return Result(figure, {"share_solved": solved, "median_epochs_to_solve": needed})
