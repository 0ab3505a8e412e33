"""The 8×3×8 network learns its own code in the hidden layer.

The network must copy its eight inputs, of which one is on, to its outputs through only three
hidden units. It learns to give each input its own pattern of hidden values, much like a binary
number. In the book's run, the patterns round to eight different three-bit numbers. That does not
happen in every run: a sigmoid unit can also use values between 0 and 1, so two different patterns
may round to the same bits.
"""

from typing import Annotated

import numpy as np

from facepose import nn
from facepose.lab.bench import Result, Setting, accuracy, panels


def run(
    seed: int = 0,
    hidden: Annotated[int, Setting("units in the hidden layer", 1, 8)] = 3,
    epochs: Annotated[int, Setting("passes over the examples", 1, 30000)] = 5000,
) -> Result:
    patterns = np.eye(8, dtype=np.float32)
    examples = nn.FixedExamples(patterns, patterns)
    layers = [nn.Dense(hidden, initial_range=0.1), nn.Dense(8, initial_range=0.1)]
    network = nn.Network.initialised((8,), layers, seed)
    codes, errors = [], []

    def watch(epoch: nn.Epoch) -> None:
        if epoch.number % 10 == 1 or epoch.number == epochs:
            (code, outputs), _ = network.forward(patterns)
            codes.append(code)
            errors.append([epoch.number, *((outputs - patterns) ** 2).sum(axis=0)])

    training = nn.Training(epochs, batch=1, optimiser=nn.GradientDescent(0.3))
    nn.Trainer(network, training, seed).fit(examples, watch=watch)
    names = ["".join(str(int(x)) for x in pattern) for pattern in patterns]
    bits = ["".join(str(round(value)) for value in code) for code in codes[-1]]

    figure, (left, middle, right) = panels(f"The 8×{hidden}×8 network", 1, 3)
    when = np.array(errors)[:, 0]
    left.plot(when, np.array(errors)[:, 1:])
    left.set(title="Error of each output", xlabel="epoch", ylabel="sum of squared errors")
    middle.plot(when, np.array(codes)[:, 1])
    middle.set(title=f"Hidden values for {names[1]}", xlabel="epoch", ylabel="value", ylim=(0, 1))
    right.imshow(codes[-1], cmap="Blues", vmin=0, vmax=1.6, aspect="auto")
    for (row, unit), value in np.ndenumerate(codes[-1]):
        right.text(unit, row, f"{value:.2f}", ha="center", va="center")
    right.set(title="The code", xlabel="hidden unit", ylabel="input")
    right.set_xticks(range(hidden), range(1, hidden + 1))
    right.set_yticks(range(8), names)
    return Result(
        figure,
        {
            "accuracy": accuracy(network, examples),
            "distinct_codes": len(set(bits)),
            "codes": dict(zip(names, bits, strict=True)),
        },
    )
