"""Sigmoid hidden units give curved decision boundaries.

The task is to tell eight made-up vowels apart from two measurements of each sound (its formants).
With no hidden layer, the boundaries between the vowels are straight lines. A hidden layer of
linear units changes nothing, because a linear function of a linear function is still linear. With
sigmoid hidden units, the boundaries curve to follow the data.
"""

from typing import Annotated

import numpy as np

from facepose import nn
from facepose.lab.bench import Result, Setting, accuracy, panels, regions

WORDS = ("heed", "hid", "head", "had", "hod", "hawed", "hood", "who'd")


def vowels(count: int, rng: np.random.Generator) -> nn.FixedExamples:
    """Each speaker's voice places the vowel somewhere along a curved stroke."""
    vowel, voice = rng.integers(len(WORDS), size=count), rng.uniform(0, 1, count)
    angle = 2 * np.pi * vowel / len(WORDS) + 2.2 * voice
    points = (0.5 + 1.5 * voice) * np.array([np.cos(angle), np.sin(angle)])
    points += rng.normal(0, 0.06, points.shape)
    return nn.FixedExamples(points.T, np.eye(len(WORDS))[vowel])


def run(
    seed: int = 0,
    hidden: Annotated[int, Setting("units in the hidden layer", 1, 200)] = 20,
    epochs: Annotated[int, Setting("passes over the examples", 1, 5000)] = 400,
) -> Result:
    rng = np.random.default_rng(seed)
    train, test = vowels(500, rng), vowels(1000, rng)
    training = nn.Training(epochs, None, nn.cross_entropy, nn.Adam(0.1), nn.cosine)
    designs = {
        "single_units": [],
        "linear_hidden_units": [nn.Dense(hidden, "linear")],
        "sigmoid_hidden_units": [nn.Dense(hidden, "sigmoid")],
    }
    figure, axes = panels("Decision regions, with sounds that were not trained on", 1, 3, 3.6)
    colours, scores = {"cmap": "tab10", "vmin": 0, "vmax": 10}, {}
    for ax, (name, layers) in zip(axes, designs.items(), strict=True):
        network = nn.Network.initialised((2,), [*layers, nn.Dense(len(WORDS), "linear")], seed)
        nn.Trainer(network, training).fit(train)
        scores[name] = accuracy(network, test)

        regions(ax, lambda points, n=network: n(points).argmax(1), 2.3, **colours)  # type: ignore[misc]
        dots = ax.scatter(*test.inputs.T, c=test.targets.argmax(1), s=4, **colours)
        ax.set_title(f"{name.replace('_', ' ')}: {scores[name]:.0%}")
        ax.set(xlabel="first formant (scaled)", ylabel="second formant (scaled)")
    figure.legend(dots.legend_elements()[0], WORDS, loc="outside right center")
    return Result(figure, {"test_accuracy": scores})
