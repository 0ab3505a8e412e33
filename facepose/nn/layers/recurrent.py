"""Layers for series, on inputs of shape (examples, steps, features) with any number of steps.

A picture is read as the series of its rows.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facepose.nn.activations import Activation, activation
from facepose.nn.arrays import Array, Shape, unit_sums
from facepose.nn.layers.dense import Dense
from facepose.nn.layers.layer import Layer


@dataclass(frozen=True)
class EachStep(Dense):
    """A dense layer applied to every step on its own, so it remembers nothing."""

    def output_shape(self, input_shape: Shape) -> Shape:
        return (input_shape[0], self.units)

    def _fan_in(self, input_shape: Shape) -> int:
        return math.prod(input_shape[1:])

    def _weighted_sums(self, x: Array, w: Array) -> tuple[Array, Array]:
        rows = x.reshape(len(x) * x.shape[1], -1)
        return rows.dot(w).reshape(*x.shape[:2], self.units), rows

    def _weight_gradient(self, seen: Array, delta: Array, gradient: Array) -> None:
        super()._weight_gradient(seen, delta.reshape(-1, self.units), gradient)

    def _input_gradient(self, delta: Array, w: Array, input_shape: Shape) -> Array:
        return super()._input_gradient(delta.reshape(-1, self.units), w, input_shape)


@dataclass(frozen=True)
class Recurrent(Layer):
    """o(t) = activation(x(t) · w + bias + o(t − 1) · u), starting from o = 0.

    Its parameters are w, bias and u. It learns by backpropagation through time: unfolded, it is
    a deep network with a layer for each step, and all those layers share their weights.
    """

    units: int
    activation: str | Activation = "tanh"

    def output_shape(self, input_shape: Shape) -> Shape:
        return (input_shape[0], self.units)

    def parameter_shapes(self, input_shape: Shape) -> list[Shape]:
        return [(math.prod(input_shape[1:]), self.units), (self.units,), (self.units, self.units)]

    def initialise(self, parameters: Sequence[Array], rng: np.random.Generator) -> None:
        Dense(self.units, self.activation).initialise(parameters, rng)
        # Just short of a rotation, so that the past neither swamps the state nor fades at once.
        parameters[2][:] = 0.9 * np.linalg.qr(rng.normal(size=parameters[2].shape))[0]

    def step(self, parameters: Sequence[Array], x: Array, previous: Array) -> Array:
        """o(t) from x(t) and o(t − 1), for a series that arrives a step at a time."""
        return activation(self.activation).apply(self._net(parameters, x, previous))

    def forward(self, parameters: Sequence[Array], x: Array) -> tuple[Array, tuple[Array, ...]]:
        x = x.swapaxes(0, 1)  # time first, so that each step lies together in memory
        o = np.zeros((len(x) + 1, x.shape[1], self.units), x.dtype)
        net, apply = np.empty_like(o[1:]), activation(self.activation).apply
        for t in range(len(x)):
            net[t] = self._net(parameters, x[t].reshape(x.shape[1], -1), o[t])
            o[t + 1] = apply(net[t])
        return o[1:].swapaxes(0, 1), (x, net, o)

    def backward(
        self,
        parameters: Sequence[Array],
        memo: tuple[Array, ...],
        delta: Array,
        gradients: Sequence[Array],
        pass_back: bool,
    ) -> Array:
        (w, _, u), (x, net, o) = parameters, memo
        delta, chain = np.ascontiguousarray(delta.swapaxes(0, 1)), activation(self.activation).chain
        for t in range(len(x) - 1, -1, -1):
            chain(delta[t], net[t], o[t + 1])
            if t:
                delta[t - 1] += delta[t].dot(u.T)
        rows = delta.reshape(-1, self.units)
        gradients[0][:] = x.reshape(len(rows), -1).T.dot(rows)
        gradients[1][:] = unit_sums(rows)
        gradients[2][:] = o[:-1].reshape(rows.shape).T.dot(rows)
        return (delta @ w.T).reshape(x.shape).swapaxes(0, 1) if pass_back else delta

    def _net(self, parameters: Sequence[Array], x: Array, previous: Array) -> Array:
        w, bias, u = parameters
        net: Array = x.dot(w) + bias + previous.dot(u)
        return net
