"""Overfitting, and how early stopping and weight decay reduce it.

The task is to tell the inside of a circle from the outside, and some of the training labels are
wrong. The training error keeps falling, but the validation error starts to rise once the network
begins to fit the wrong labels. Early stopping keeps the weights with the lowest validation error,
and weight decay keeps the weights small. Both give a simpler boundary that is right more often,
even more often than the training labels are. The test points have correct labels and play no part
in training.
"""

from typing import Annotated

import numpy as np

from facepose import nn
from facepose.lab.bench import Result, Setting, accuracy, panels, regions, squared_error


def circle(count: int, wrong: float, rng: np.random.Generator) -> nn.FixedExamples:
    points = rng.uniform(-2, 2, (count, 2))
    inside = (np.hypot(*points.T) < 1.6) ^ (np.arange(count) < wrong * count)
    return nn.FixedExamples(points, np.c_[~inside, inside])


def trained(
    train: nn.FixedExamples,
    validation: nn.FixedExamples | None,
    decay: float,
    epochs: int,
    seed: int,
) -> nn.Trainer:
    layers = [nn.Dense(20, "tanh"), nn.Dense(20, "tanh"), nn.Dense(2)]
    training = nn.Training(epochs, None, optimiser=nn.GradientDescent(0.5, 0.95, decay))
    trainer = nn.Trainer(nn.Network.initialised((2,), layers, seed), training)
    trainer.fit(train, (lambda network: squared_error(network, validation)) if validation else None)
    return trainer


def run(
    seed: int = 0,
    wrong: Annotated[float, Setting("the share of labels that are wrong", 0, 0.5)] = 0.2,
    decay: Annotated[float, Setting("weight decay: the penalty on large weights", 0, 1)] = 0.002,
    epochs: Annotated[int, Setting("passes over the examples", 1, 10000)] = 1200,
) -> Result:
    rng = np.random.default_rng(seed)
    train, validation, test = circle(200, wrong, rng), circle(200, wrong, rng), circle(2000, 0, rng)
    runs = {
        "trained_to_the_end": trained(train, None, 0, epochs, seed),
        "stopped_early": trained(train, validation, 0, epochs, seed),
        "weight_decay": trained(train, None, decay, epochs, seed),
    }
    scores = {name: accuracy(trainer.network, test) for name, trainer in runs.items()}
    _, errors, checks = np.array(runs["stopped_early"].history).T
    tolerance = {}
    for share in (0, 0.1, 0.2, 0.3, 0.4):
        noisy = trained(circle(200, share, rng), circle(200, share, rng), 0, 200, seed)
        tolerance[f"{share:.0%}"] = accuracy(noisy.network, test)

    figure, axes = panels(f"Overfitting, with {wrong:.0%} of the labels wrong", 2, 3, width=3.7)
    for ax, (name, trainer) in zip(axes, runs.items(), strict=False):
        regions(ax, lambda points, n=trainer.network: n(points).argmax(1), 2)  # type: ignore[misc]
        ax.scatter(*train.inputs.T, c=train.targets[:, 1], cmap="coolwarm", s=10)
        ax.set(title=f"{name.replace('_', ' ')}: {scores[name]:.0%}", xlabel="$x_1$")
        ax.set_ylabel("$x_2$")
    axes[3].plot(np.c_[errors, checks], label=["training", "validation"])
    axes[3].axvline(checks.argmin(), color="0.5", linestyle=":", label="stop here")
    axes[3].set(title="Validation error turns upwards", xlabel="epoch", ylabel="squared error")
    sizes = [abs(trainer.network.weights) for trainer in runs.values()]
    axes[4].boxplot(sizes, tick_labels=["to the end", "stopped", "decay"], sym=".")
    axes[4].set(title="Overfitting needs large weights", ylabel="size of each weight")
    axes[5].plot(list(tolerance), list(tolerance.values()), "o-", label="network, stopped early")
    axes[5].plot(list(tolerance), [1, 0.9, 0.8, 0.7, 0.6], ":", label="its training labels")
    axes[5].set(title="Wrong labels", xlabel="labels wrong", ylabel="share right")
    axes[3].legend()
    axes[5].legend()
    return Result(
        figure,
        {
            "best_epoch": int(checks.argmin()) + 1,
            "training_error": {"at_best_epoch": errors[checks.argmin()], "at_end": errors[-1]},
            "validation_error": {"at_best_epoch": checks.min(), "at_end": checks[-1]},
            "test_accuracy": scores,
            "test_accuracy_by_labels_wrong": tolerance,
        },
    )
