"""A layer of units that each take a weighted sum of all the inputs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from facepose.nn import batch_norm
from facepose.nn.activations import ACTIVATIONS, ActivationName
from facepose.nn.arrays import Array, Shape, column_sums
from facepose.nn.layer import Layer


class Memo(NamedTuple):
    input_shape: Shape
    rows: Array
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
        rows, shape = self._gather(x)
        net = rows.dot(parameters[0])
        standardised = None
        if self.batch_norm:
            standardised = batch_norm.standardise(net)
            net = standardised.centred * (parameters[2] / standardised.spread)
        net += parameters[1]
        outputs = ACTIVATIONS[self.activation].apply(net)
        return outputs.reshape(shape), Memo(x.shape, rows, outputs, standardised)

    def backward(
        self,
        parameters: Sequence[Array],
        memo: Memo,
        delta: Array,
        gradients: Sequence[Array],
        pass_back: bool,
    ) -> Array:
        delta = ACTIVATIONS[self.activation].chain(delta.reshape(-1, self.units), memo.outputs)
        gradients[1][:] = column_sums(delta)
        if memo.standardised:
            batch_norm.chain(memo.standardised, parameters[2], delta, gradients[1], gradients[2])
        memo.rows.T.dot(delta, gradients[0])
        return self._scatter(delta, parameters[0], memo.input_shape) if pass_back else delta

    def _fan_in(self, input_shape: Shape) -> int:
        return math.prod(input_shape)

    def _gather(self, x: Array) -> tuple[Array, Shape]:
        """The inputs of each weighted sum as a row, and the shape that the outputs take."""
        return x.reshape(len(x), -1), (len(x), self.units)

    def _scatter(self, delta: Array, w: Array, input_shape: Shape) -> Array:
        """dE/dx, from dE/dnet with one row for each row of `_gather`."""
        passed: Array = delta.dot(w.T)
        return passed.reshape(input_shape)
