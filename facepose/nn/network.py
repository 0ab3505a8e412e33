"""The one network class: a stack of layers over one flat vector of weights."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from facepose.nn.arrays import Array, Shape
from facepose.nn.dense import Dense
from facepose.nn.error_functions import ErrorFunction
from facepose.nn.layer import Layer


class Network:
    """`weights` holds every weight and bias; `parameters[layer]` are shaped views into it.

    Change `weights` in place, so that the views stay true. Inputs have shape
    (examples, *input_shape) and the type of the weights.
    """

    def __init__(
        self, input_shape: Shape, layers: Sequence[Layer], weights: Array | None = None
    ) -> None:
        self.layers = tuple(layers)
        self.shapes = list(
            accumulate(self.layers, lambda s, layer: layer.output_shape(s), initial=input_shape)
        )
        self._parameter_shapes = [
            layer.parameter_shapes(shape)
            for layer, shape in zip(self.layers, self.shapes, strict=False)
        ]
        size = sum(math.prod(shape) for shapes in self._parameter_shapes for shape in shapes)
        if weights is not None and weights.shape != (size,):
            raise ValueError(f"these layers take {size} weights, not {weights.size}")
        self.weights: Array = np.zeros(size, np.float32) if weights is None else weights
        self.parameters = self.views(self.weights)

    @classmethod
    def initialised(
        cls, input_shape: Shape, layers: Sequence[Layer], seed: int | np.random.Generator = 0
    ) -> Network:
        """A network with each layer's starting weights."""
        network, rng = cls(input_shape, layers), np.random.default_rng(seed)
        for layer, parameters in zip(network.layers, network.parameters, strict=True):
            layer.initialise(parameters, rng)
        return network

    @property
    def input_shape(self) -> Shape:
        return self.shapes[0]

    def with_weights(self, weights: Array) -> Network:
        """The same layers over another vector, which is not copied."""
        return Network(self.input_shape, self.layers, weights)

    def part(self, first: int, last: int | None = None) -> Network:
        """The layers `first:last` as a network of their own, which shares these weights."""
        first, last, _ = slice(first, last).indices(len(self.layers))
        ends = [0, *accumulate(sum(p.size for p in layer) for layer in self.parameters)]
        weights = self.weights[ends[first] : ends[last]]
        return Network(self.shapes[first], self.layers[first:last], weights)

    def views(self, flat: Array) -> list[list[Array]]:
        """Cut a vector that is laid out like `weights` into each layer's arrays."""
        views: list[list[Array]] = []
        for shapes in self._parameter_shapes:
            views.append([])
            for shape in shapes:
                own, flat = flat[: math.prod(shape)], flat[math.prod(shape) :]
                views[-1].append(own.reshape(shape))
        return views

    def __call__(self, inputs: Array) -> Array:
        """The last layer's outputs. Keeping no memos, it stays in the processor's cache."""
        for layer, parameters in zip(self.layers, self.parameters, strict=True):
            inputs = layer.forward(parameters, inputs)[0]
        return inputs

    def forward(self, inputs: Array) -> tuple[list[Array], list[Any]]:
        """Every layer's outputs, and the memos that `backward` takes."""
        outputs, memos = [], []
        for layer, parameters in zip(self.layers, self.parameters, strict=True):
            inputs, memo = layer.forward(parameters, inputs)
            outputs.append(inputs)
            memos.append(memo)
        return outputs, memos

    def backward(self, memos: list[Any], delta: Array, to_inputs: bool = False) -> Array:
        """Propagate dE/doutputs back. Return dE/dweights, or dE/dinputs if `to_inputs`.

        `delta` is overwritten, and the next call reuses the array of dE/dweights.
        """
        gradient, views = self._gradient
        for i in range(len(self.layers) - 1, -1, -1):
            pass_back = i > 0 or to_inputs
            delta = self.layers[i].backward(
                self.parameters[i], memos[i], delta, views[i], pass_back
            )
        return delta if to_inputs else gradient

    def gradient(self, inputs: Array, targets: Array, error: ErrorFunction) -> tuple[float, Array]:
        """The error on these examples and dE/dweights, whose array the next call reuses."""
        outputs, memos = self.forward(inputs)
        value, delta = error(outputs[-1], targets)
        return value, self.backward(memos, delta)

    def folded(self, sample: Array) -> Network:
        """A copy without batch normalisation that computes what this does on `sample` as a batch.

        Only then is an example's output independent of the examples beside it.
        """
        layers, pieces = [], []
        normalised = any(getattr(layer, "batch_norm", False) for layer in self.layers)
        memos = self.forward(sample if normalised else sample[:1])[1]
        for layer, parameters, memo in zip(self.layers, self.parameters, memos, strict=True):
            if isinstance(layer, Dense) and layer.batch_norm:
                w, bias, gain = parameters
                scale = gain / memo.standardised.spread
                parameters = [w * scale, bias - memo.standardised.mean * scale]
                layer = replace(layer, batch_norm=False)
            layers.append(layer)
            pieces += [parameter.ravel() for parameter in parameters]
        return Network(self.input_shape, layers, np.concatenate(pieces))

    @cached_property
    def _gradient(self) -> tuple[Array, list[list[Array]]]:
        gradient = np.zeros_like(self.weights)
        return gradient, self.views(gradient)
