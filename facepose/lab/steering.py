"""ALVINN: a 960×4×30 network steers a car.

The input is a 30×32 view of a drawn road. Each output stands for one position of the steering
wheel, and the targets are highest around the correct one. A hidden unit's input weights show the
road edges that it responds to, and its output weights show which way it steers. Some training
views have the car off centre or at an angle, so the network learns to recover. It then drives
along a new road, which a car with its wheel held straight soon leaves.
"""

from typing import Annotated

import numpy as np

from facepose import nn
from facepose.lab import roads
from facepose.lab.bench import Result, Setting, panels

WHEEL = np.linspace(-0.12, 0.12, 30)  # the curvature that each output stands for, per metre


def lessons(count: int, rng: np.random.Generator) -> nn.FixedExamples:
    state = rng.uniform(-1, 1, (count, 3)) * [1.5, 0.15, 0.035]
    hills = np.exp(-(((WHEEL - roads.good_steering(state)[:, None]) / 0.025) ** 2))
    return nn.FixedExamples(roads.views(state, rng), 0.1 + 0.8 * hills)


def steering(outputs: nn.Array) -> float:
    """The centre of the hill round the highest output, which is finer than one output's step."""
    hill = np.maximum(outputs - 0.7 * outputs.max(), 0)
    return float(hill @ WHEEL / hill.sum())


def run(
    seed: int = 0,
    hidden: Annotated[int, Setting("units in the hidden layer", 1, 8)] = 4,
    epochs: Annotated[int, Setting("passes over the examples", 1, 500)] = 30,
    length: Annotated[int, Setting("metres of road to drive", 10, 20000)] = 1000,
) -> Result:
    rng = np.random.default_rng(seed)
    train = lessons(1000, rng)
    layers = [nn.Dense(hidden, initial_range=0), nn.Dense(len(WHEEL))]
    network = nn.Network.initialised((30, 32), layers, seed)
    training = nn.Training(epochs, 10, optimiser=nn.GradientDescent(0.3, momentum=0.9))
    nn.Trainer(network, training, seed).fit(train)

    road = roads.winding_road(length, rng)
    drives = {
        "network": roads.drive(road, lambda view: steering(network(view)[0]), rng),
        "wheel_held_straight": roads.drive(road, lambda view: 0.0, rng),
    }

    figure, axes = panels("ALVINN on drawn roads", 3, max(hidden, 3), width=2.8)
    figure.set_figheight(7.5)
    top, middle, bottom = axes.reshape(3, -1)
    (w, _), (votes, _) = network.parameters
    for unit, (image, vote) in enumerate(zip(top, middle, strict=True)):
        image.axis("off")
        if unit >= hidden:
            vote.axis("off")
            continue
        limit = abs(w[:, unit]).max()
        image.imshow(w[:, unit].reshape(30, 32), cmap="gray", vmin=-limit, vmax=limit)
        image.set_title(f"Hidden unit {unit + 1}")
        vote.bar(range(1, 31), votes[unit], color="0.4")
        vote.set(xlabel="output: left to right", ylabel="weight")
    bottom[0].imshow(train.inputs[0], cmap="gray")
    bottom[0].set(title="One input", xticks=[], yticks=[])
    for ax in bottom[1:]:
        ax.remove()
    track = figure.add_subplot(bottom[0].get_gridspec()[2, 1:])
    track.axhspan(-roads.HALF_WIDTH, roads.HALF_WIDTH, color="0.9", label="road")
    for name, (along, offsets) in drives.items():
        track.plot(along, offsets, label=name.replace("_", " "))
    track.set(title="On a new road", xlabel="metres driven", ylabel="metres off centre")
    track.legend(ncols=3, loc="lower right")
    return Result(
        figure,
        {
            "road_metres": length,
            "metres_driven": {name: float(along[-1]) for name, (along, _) in drives.items()},
            "furthest_from_centre": float(abs(drives["network"][1]).max()),
        },
    )
