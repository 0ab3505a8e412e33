"""A layer of units that each take a weighted sum of all the inputs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np

from facepose.nn import batch_norm
from facepose.nn.activations import ACTIVATIONS, ActivationName
from facepose.nn.arrays import Array, Shape, tiled, unit_sums
from facepose.nn.layer import Layer


class Memo(NamedTuple):
    input_shape: Shape
    seen: Any  # the inputs, as `_weight_gradient` wants them
    outputs: Array
    standardised: batch_norm.Standardised | None


@dataclass(frozen=True)
class Dense(Layer):
    """o = activation(x · w + bias), with `w` of shape (inputs, units).

    Weights start uniform in ±`initial_range`; None chooses the range from the number of inputs.
    """

    units: int
    activation: ActivationName = "sigmoid"
    _: KW_ONLY
    initial_range: float | None = None
    batch_norm: bool = False

    def output_shape(self, input_shape: Shape) -> Shape:
        return (self.units,)

    def parameter_shapes(self, input_shape: Shape) -> list[Shape]:
        gain = [(self.units,)] if self.batch_norm else []
        return [(self._fan_in(input_shape), self.units), (self.units,), *gain]

    def initialise(self, parameters: Sequence[Array], rng: np.random.Generator) -> None:
        w = parameters[0]
        limit = self.initial_range
        if limit is None:
            # Keeps the sums' variance near 1; a ReLU discards half of it.
            limit = math.sqrt((6 if self.activation == "relu" else 3) / len(w))
        w[:] = rng.uniform(-limit, limit, w.shape)
        if self.batch_norm:
            parameters[2][:] = 1

    def forward(self, parameters: Sequence[Array], x: Array) -> tuple[Array, Memo]:
        net, seen = self._weighted_sums(x, parameters[0])
        standardised = None
        if self.batch_norm:
            net, standardised = batch_norm.forward(net, parameters[2])
        net += tiled(parameters[1], net)
        outputs = ACTIVATIONS[self.activation].apply(net)
        return outputs, Memo(x.shape, seen, outputs, standardised)

    def backward(
        self,
        parameters: Sequence[Array],
        memo: Memo,
        delta: Array,
        gradients: Sequence[Array],
        pass_back: bool,
    ) -> Array:
        delta = ACTIVATIONS[self.activation].chain(delta, memo.outputs)
        gradients[1][:] = unit_sums(delta)
        if memo.standardised:
            batch_norm.backward(memo.standardised, parameters[2], delta, gradients[1], gradients[2])
        self._weight_gradient(memo.seen, delta, gradients[0])
        return self._input_gradient(delta, parameters[0], memo.input_shape) if pass_back else delta

    def _fan_in(self, input_shape: Shape) -> int:
        return math.prod(input_shape)

    # The three matrix products, which a layer that shares its weights does in its own way.

    def _weighted_sums(self, x: Array, w: Array) -> tuple[Array, Any]:
        rows = x.reshape(len(x), -1)
        return rows.dot(w), rows

    def _weight_gradient(self, seen: Any, delta: Array, gradient: Array) -> None:
        seen.T.dot(delta, gradient)

    def _input_gradient(self, delta: Array, w: Array, input_shape: Shape) -> Array:
        passed: Array = delta.dot(w.T)
        return passed.reshape(input_shape)
