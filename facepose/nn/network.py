"""The one network class: a stack of layers over one flat vector of weights."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from facepose.errors import FaceposeError
from facepose.nn.arrays import Array, Shape, aligned_zeros, floats
from facepose.nn.error_functions import ErrorFunction, squared_error
from facepose.nn.layers.dense import Dense
from facepose.nn.layers.layer import Layer
from facepose.nn.parts import is_built_in


class Network:
    """`weights` holds every weight and bias; `parameters[layer]` are shaped views into it.

    Change `weights` in place, so that the views stay true. Inputs have shape
    (examples, *input_shape), and are converted to the type of the weights.
    """

    def __init__(
        self, input_shape: Shape, layers: Sequence[Layer], weights: ArrayLike | None = None
    ) -> None:
        self.layers = tuple(layers)
        self.shapes = [tuple(input_shape)]
        for layer in self.layers:
            self.shapes.append(tuple(layer.output_shape(self.shapes[-1])))
        self._parameter_shapes = [
            layer.parameter_shapes(shape)
            for layer, shape in zip(self.layers, self.shapes, strict=False)
        ]
        size = sum(math.prod(shape) for shapes in self._parameter_shapes for shape in shapes)
        self.weights = aligned_zeros(size, np.float32) if weights is None else floats(weights)
        if self.weights.shape != (size,):
            raise ValueError(f"these layers take {size} weights, not {self.weights.size}")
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

    def with_weights(self, weights: ArrayLike) -> Network:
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

    def __call__(self, inputs: ArrayLike) -> Array:
        """The last layer's outputs, for a batch of inputs or for a lone one."""
        x, kind = self._batch(inputs), self.weights.dtype
        lone = x is not inputs and len(x) == 1 and np.ndim(inputs) < x.ndim
        for layer, parameters in zip(self.layers, self.parameters, strict=True):
            x = np.asarray(layer.forward(parameters, x)[0], kind)
        return x[0] if lone else x

    def forward(self, inputs: ArrayLike) -> tuple[list[Array], list[Any]]:
        """Every layer's outputs, and the memos that `backward` takes."""
        x, kind, outputs, memos = self._batch(inputs), self.weights.dtype, [], []
        for layer, parameters in zip(self.layers, self.parameters, strict=True):
            x, memo = layer.forward(parameters, x)
            outputs.append(x := np.asarray(x, kind))
            memos.append(memo)
        return outputs, memos

    def backward(self, memos: list[Any], delta: ArrayLike, to_inputs: bool = False) -> Array:
        """Propagate dE/doutputs back. Return dE/dweights, or dE/dinputs if `to_inputs`."""
        gradient = self.zeros()
        passed = self._backward(memos, np.array(delta, ndmin=2), gradient, to_inputs)
        return np.asarray(passed) if to_inputs else gradient.weights

    def gradient(
        self,
        inputs: ArrayLike,
        targets: ArrayLike,
        error: ErrorFunction = squared_error,
        out: Network | None = None,
    ) -> tuple[float, Array]:
        """The error on these examples, and dE/dweights. `out`, from `zeros`, is an array to use."""
        out = out or self.zeros()
        outputs, memos = self.forward(inputs)
        value, delta = error(outputs[-1], np.asarray(targets, self.weights.dtype))
        self._backward(memos, delta, out, False)
        return value, out.weights

    def zeros(self) -> Network:
        """The same layers over zeros, to hold a number for each weight."""
        return self.with_weights(aligned_zeros(self.weights.size, self.weights.dtype))

    def folded(self, sample: ArrayLike) -> Network:
        """A copy without batch normalisation that computes what this does on `sample` as a batch.

        Only then is an example's output independent of the examples beside it.
        """
        layers, pieces, x = [], [], self._batch(sample)
        for i, (layer, parameters) in enumerate(zip(self.layers, self.parameters, strict=True)):
            if any(map(_is_normalised, self.layers[i:])):
                layer, parameters, x = _folded(layer, parameters, x)
            layers.append(layer)
            pieces += [parameter.ravel() for parameter in parameters]
        return Network(self.input_shape, layers, np.concatenate(pieces))

    def _batch(self, inputs: ArrayLike) -> Array:
        x, shape = np.asarray(inputs, self.weights.dtype), self.shapes[0]
        if x.shape == shape or (x.ndim < 2 and shape == (1,)):
            return x.reshape(-1, *shape)
        return x

    def _backward(self, memos: list[Any], delta: Array, out: Network, to_inputs: bool) -> Array:
        kind = self.weights.dtype
        for i in range(len(self.layers) - 1, -1, -1):
            if delta.dtype != kind or not delta.flags.writeable:
                delta = delta.astype(kind)
            delta = self.layers[i].backward(
                self.parameters[i], memos[i], delta, out.parameters[i], i > 0 or to_inputs
            )
        return delta


def _is_normalised(layer: Layer) -> bool:
    return isinstance(layer, Dense) and layer.batch_norm


def _folded(layer: Layer, parameters: list[Array], x: Array) -> tuple[Layer, list[Array], Array]:
    """The layer and its parameters without batch normalisation, and its outputs."""
    outputs, memo = layer.forward(parameters, x)
    if not (isinstance(layer, Dense) and layer.batch_norm):
        return layer, parameters, outputs
    if standardised := getattr(memo, "standardised", None):
        w, bias, gain, *others = parameters
        scale = gain / standardised.spread
        parameters = [w * scale, bias - standardised.mean * scale, *others]
        plain = replace(layer, batch_norm=False)
        if is_built_in(type(layer)) or np.allclose(
            plain.forward(parameters, x)[0], outputs, 1e-3, 1e-3
        ):
            return plain, parameters, outputs
    raise FaceposeError(f"{type(layer).__name__}: its batch normalisation cannot be folded away")
