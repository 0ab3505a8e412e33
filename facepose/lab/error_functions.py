"""Four alternatives to plain squared error, and what each improves.

Weight decay keeps the weights small. Tangent propagation penalises the slope of the outputs, so
they change less when a picture shifts. Tied weights make the network treat a picture and its
mirror image alike, with left and right exchanged. Cross-entropy learns probabilities sooner,
because the gradient of squared error is small wherever a sigmoid output is near 0 or 1. None of
the four is sure to raise the accuracy.
"""

from typing import Annotated

import numpy as np

from facepose import nn
from facepose.errors import FaceposeError
from facepose.lab.bench import Result, Setting, accuracy, bars, panels
from facepose.lab.heads import Data, Faces
from facepose.labels import mirror_twins


def probability_errors(seed: int) -> dict[str, float]:
    """One sigmoid unit sees 0 or 1, and should learn the chance of a 1."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(4000, 2))
    chance = nn.sigmoid(x @ [[3], [-2]])
    examples = nn.FixedExamples(x, rng.random(chance.shape) < chance)
    found = {}
    for name, error in (("plain", nn.squared_error), ("changed", nn.logistic_cross_entropy)):
        network = nn.Network.initialised((2,), [nn.Dense(1)], seed)
        nn.Trainer(network, nn.Training(200, None, error, nn.GradientDescent(1))).fit(examples)
        found[name] = float(np.abs(network(x) - chance).mean())
    return found


def run(
    seed: int = 0,
    decay: Annotated[float, Setting("weight decay: the penalty on large weights", 0, 1)] = 0.002,
    slopes: Annotated[float, Setting("the weight of tangent propagation", 0, 100)] = 10.0,
    data: Data = None,
) -> Result:
    faces = Faces(data, seed)
    if not (twins := mirror_twins(faces.classes)):
        raise FaceposeError(f"{data}: its classes must be directions, for the mirror to make sense")
    layers: list[nn.Layer] = [nn.Dense(8, initial_range=0.02), nn.Dense(len(twins))]

    def trained(decay: float = 0, slopes: float = 0, tied: bool = False) -> nn.Network:
        own = nn.mirrored(layers, twins) if tied else layers
        network = nn.Network.initialised((30, 32, 1), own, seed)
        error = nn.with_slopes(weight=slopes) if slopes else nn.squared_error
        training = nn.Training(150, 8, error, nn.GradientDescent(0.3, 0.5, decay))
        nn.Trainer(network, training, seed).fit(nn.Nudged(faces.train) if slopes else faces.train)
        return network

    x = faces.test.inputs
    nudged = 0.75 * x + 0.25 * np.roll(x, 1, axis=2)  # by a quarter of a pixel
    plain = trained()
    changed = trained(decay=decay), trained(slopes=slopes), trained(tied=True)
    measures = {
        "size_of_weights": lambda n: np.linalg.norm(n.weights),
        "change_on_a_shift": lambda n: np.abs(n(x) - n(nudged)).mean(),
        "mirror_disagreement": lambda n: np.abs(n(x) - n(x[:, :, ::-1])[:, twins]).mean(),
    }
    measured = {
        name: {"plain": float(measure(plain)), "changed": float(measure(network))}  # type: ignore[no-untyped-call]
        for (name, measure), network in zip(measures.items(), changed, strict=True)
    } | {"error_of_probabilities": probability_errors(seed)}

    figure, axes = panels(f"Other error functions: lower is better\n({faces.words})", 2, 2, 4.8)
    titles = "Weight decay", "Tangent propagation", "Tied weights", "Cross-entropy (on points)"
    for ax, title, (name, values) in zip(axes, titles, measured.items(), strict=True):
        bars(ax, values, title, name.replace("_", " "), "{:.3f}")
    networks = zip(("plain", "penalty", "slopes", "tied"), (plain, *changed), strict=True)
    scores = {name: accuracy(network, faces.test) for name, network in networks}
    return Result(figure, {**measured, "test_accuracy": scores, "data": faces.words})
