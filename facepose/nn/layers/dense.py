"""A layer of units that each take a weighted sum of all the inputs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np

from facepose.nn.activations import Activation, activation
from facepose.nn.arrays import Array, Shape, tiled, unit_sums
from facepose.nn.layers import batch_norm
from facepose.nn.layers.layer import Layer
from facepose.nn.parts import Node


class Memo(NamedTuple):
    input_shape: Shape
    seen: Any  # the inputs, as `_weight_gradient` wants them
    net: Array
    outputs: Array
    standardised: batch_norm.Standardised | None


@dataclass(frozen=True)
class Dense(Layer):
    """o = activation(x · w + bias), with `w` of shape (inputs, units).

    Weights start uniform in ±`initial_range`; None suits it to the inputs and the activation.
    """

    units: int
    activation: str | Activation = "sigmoid"
    _: KW_ONLY
    initial_range: float | None = None
    batch_norm: bool = False

    def __post_init__(self) -> None:
        activation(self.activation)

    def settings(self) -> dict[str, Any]:
        # How the weights began is of no use to a network that has been trained.
        settings = super().settings()
        settings.pop("initial_range", None)
        if not self.batch_norm:
            settings.pop("batch_norm", None)
        return settings

    def output_shape(self, input_shape: Shape) -> Shape:
        return (self.units,)

    def parameter_shapes(self, input_shape: Shape) -> list[Shape]:
        gain = [(self.units,)] if self.batch_norm else []
        return [(self._fan_in(input_shape), self.units), (self.units,), *gain]

    def initialise(self, parameters: Sequence[Array], rng: np.random.Generator) -> None:
        w = parameters[0]
        limit = self.initial_range
        if limit is None:
            limit = math.sqrt(3 * activation(self.activation).start_variance() / len(w))
        w[:] = rng.uniform(-limit, limit, w.shape)
        if self.batch_norm:
            parameters[2][:] = 1

    def forward(self, parameters: Sequence[Array], x: Array) -> tuple[Array, Memo]:
        net, seen = self._weighted_sums(x, parameters[0])
        standardised = None
        if self.batch_norm:
            net, standardised = batch_norm.forward(net, parameters[2])
        net += tiled(parameters[1], net)
        outputs = activation(self.activation).apply(net)
        return outputs, Memo(x.shape, seen, net, outputs, standardised)

    def backward(
        self,
        parameters: Sequence[Array],
        memo: Memo,
        delta: Array,
        gradients: Sequence[Array],
        pass_back: bool,
    ) -> Array:
        activation(self.activation).chain(delta, memo.net, memo.outputs)
        gradients[1][:] = unit_sums(delta)
        if memo.standardised:
            batch_norm.backward(memo.standardised, parameters[2], delta, gradients[1], gradients[2])
        self._weight_gradient(memo.seen, delta, gradients[0])
        return self._input_gradient(delta, parameters[0], memo.input_shape) if pass_back else delta

    def onnx(self, node: Node, x: str, parameters: Sequence[Array], input_shape: Shape) -> str:
        w, bias = parameters[:2]
        if len(input_shape) == 3:
            w = w.reshape(*input_shape, -1).transpose(2, 0, 1, 3).reshape(w.shape)
        if len(input_shape) > 1:
            x = node("Flatten", x, axis=1)
        return activation(self.activation).onnx(node, node("Gemm", x, w.T, bias, transB=1))

    def _fan_in(self, input_shape: Shape) -> int:
        return math.prod(input_shape)

    # The three matrix products, which a layer that shares its weights does in its own way.

    def _weighted_sums(self, x: Array, w: Array) -> tuple[Array, Any]:
        rows = x.reshape(len(x), -1)
        # With AVX2, BLAS takes twice as long over two or three rows together as over each alone.
        return (rows[:, None] @ w)[:, 0] if 1 < len(x) < 4 else rows.dot(w), rows

    def _weight_gradient(self, seen: Any, delta: Array, gradient: Array) -> None:
        # `dot` first clears its output, but `matmul` leaves BLAS out for a single example.
        if len(seen) == 1:
            seen.T.dot(delta, gradient)
        else:
            np.matmul(seen.T, delta, gradient)

    def _input_gradient(self, delta: Array, w: Array, input_shape: Shape) -> Array:
        passed: Array = delta.dot(w.T)
        return passed.reshape(input_shape)
