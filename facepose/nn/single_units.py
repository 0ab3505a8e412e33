"""Single units: the perceptron rule and the delta rule, which are both Δw = rate (t − o) x.

They differ only in whether `o` is taken after the threshold or before it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event
from typing import NamedTuple

import numpy as np

from facepose.nn.activations import Activation
from facepose.nn.arrays import Array, Shape
from facepose.nn.examples import FixedExamples
from facepose.nn.layers.dense import Dense, Memo
from facepose.nn.network import Network
from facepose.nn.optimisers import GradientDescent
from facepose.nn.parts import Node
from facepose.nn.training import Trainer, Training

Watch = Callable[[Network], object]


@dataclass(frozen=True)
class Threshold(Dense):
    """Perceptrons: o = +1 if x · w + bias > 0, otherwise −1.

    The step has no slope to follow. `backward` ignores it, which makes the perceptron rule.
    """

    activation: str | Activation = "linear"

    def forward(self, parameters: Sequence[Array], x: Array) -> tuple[Array, Memo]:
        net, memo = super().forward(parameters, x)
        return np.where(net > 0, 1, -1).astype(net.dtype), memo

    def onnx(self, node: Node, x: str, parameters: Sequence[Array], input_shape: Shape) -> str:
        net = super().onnx(node, x, parameters, input_shape)
        return node("Where", node("Greater", net, 0.0), 1.0, -1.0)


class Perceptron(NamedTuple):
    network: Network
    converged: bool  # it made no mistake in its last epoch
    epochs: int


def perceptron_rule(
    examples: FixedExamples,
    epochs: int = 100,
    rate: float = 0.1,
    seed: int = 0,
    watch: Watch | None = None,
) -> Perceptron:
    """Train from zero weights on targets of ±1, until an epoch passes with no mistake.

    On data that no plane separates it never does. `watch` sees the unit after each epoch.
    """
    network = Network(examples.inputs.shape[1:], [Threshold(examples.targets.shape[1])])
    trainer = Trainer(network, Training(epochs, optimiser=GradientDescent(rate)), seed)
    converged = Event()

    def after_epoch(_: object) -> None:
        if watch:
            watch(network)
        if trainer.history[-1].error == 0:
            converged.set()

    trainer.fit(examples, watch=after_epoch, stop=converged)
    return Perceptron(network, converged.is_set(), len(trainer.history))


def delta_rule(
    examples: FixedExamples,
    epochs: int = 100,
    rate: float = 0.05,
    batch: int | None = None,
    seed: int = 0,
    watch: Watch | None = None,
) -> Network:
    """Train a linear unit from zero weights, on the whole set or (`batch` 1) example by example.

    With a small enough `rate` it nears the least squared error, separable or not.
    """
    network = Network(examples.inputs.shape[1:], [Dense(examples.targets.shape[1], "linear")])
    trainer = Trainer(network, Training(epochs, batch, optimiser=GradientDescent(rate)), seed)
    trainer.fit(examples, watch=lambda _: watch and watch(network))
    return network
