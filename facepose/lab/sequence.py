"""A recurrent network predicts a series that needs memory.

On most days there is no news. Tomorrow's price follows the latest news, good or bad, however old
it is. A feedforward network that sees only today can only guess on days without news. One that
sees a window of past days does better, until the news is older than the window. The recurrent
network, trained by backpropagation through time, learns to keep the news in its state, even for
longer than any series that it was trained on.
"""

from typing import Annotated

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facepose import nn
from facepose.lab.bench import Result, Setting, bars, panels


def series(count: int, days: int, chance: float, rng: np.random.Generator) -> nn.FixedExamples:
    """News of −1, 0 or +1, and the next day's move, both of shape (count, days, 1)."""
    happens = rng.random((count, days)) < chance
    happens[:, 0] = True
    news = happens * rng.choice([-1, 1], (count, days))
    latest = np.maximum.accumulate(happens * np.arange(days), axis=1)
    moves = np.take_along_axis(news, latest, axis=1)
    return nn.FixedExamples(news[..., None], moves[..., None])


def last_days(news: nn.Array, window: int) -> nn.Array:
    return sliding_window_view(np.pad(news[..., 0], ((0, 0), (window - 1, 0))), window, axis=1)


def run(
    seed: int = 0,
    window: Annotated[int, Setting("days that the wider feedforward network sees", 2, 30)] = 5,
    hidden: Annotated[int, Setting("units in the hidden layer", 1, 64)] = 8,
    epochs: Annotated[int, Setting("passes over the examples", 1, 1000)] = 50,
) -> Result:
    rng = np.random.default_rng(seed)
    train, test = series(200, 30, 0.12, rng), series(100, 120, 0.05, rng)
    designs: dict[str, tuple[nn.Layer, int]] = {
        "today_only": (nn.EachStep(hidden, "tanh"), 1),
        "window": (nn.EachStep(hidden, "tanh"), window),
        "recurrent": (nn.Recurrent(hidden), 1),
    }
    figure, (example, summary) = panels("Predicting tomorrow from the last news", 1, 2, 5.5)
    example.plot(test.targets[0], color="0.85", linewidth=7, label="truth")
    scores = {}
    for name, (layer, days) in designs.items():
        network = nn.Network.initialised((30, days), [layer, nn.EachStep(1, "tanh")], seed)
        training = nn.Training(epochs, 50, optimiser=nn.Adam(0.02), schedule=nn.cosine)
        examples = nn.FixedExamples(last_days(train.inputs, days), train.targets)
        nn.Trainer(network, training, seed).fit(examples)
        predicted = network(last_days(test.inputs, days))
        scores[name] = float(np.mean(np.sign(predicted) == test.targets))
        example.plot(predicted[0], label=name.replace("_", " "))
    example.set(title="A new series", xlabel="day", ylabel="predicted move")
    figure.legend(loc="outside left center")
    bars(summary, scores, "100 new series", "share of days with the right sign", "{:.0%}")
    return Result(figure, {"test_accuracy": scores})
