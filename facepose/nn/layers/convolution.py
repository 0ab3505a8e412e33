"""A dense layer that looks at a small patch, with its weights shared by every patch."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from facepose.nn.activations import Activation, activation
from facepose.nn.arrays import Array, Shape
from facepose.nn.layers.dense import Dense
from facepose.nn.layers.patches import Patches, padded
from facepose.nn.parts import Node


@dataclass(frozen=True)
class Convolution(Dense):
    """`units` filters of odd `size`, on (rows, columns, channels) inputs padded with zeros.

    Output (i, j) is centred on input (i * stride, j * stride). The weight matrix reshapes to
    (size, size, channels, units). Inputs may be of any height and width.
    """

    activation: str | Activation = "relu"
    size: int = 3
    stride: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.size % 2 != 1 or min(self.size, self.stride) < 1:
            raise ValueError("a filter's size must be odd, and its stride 1 or more")

    def output_shape(self, input_shape: Shape) -> Shape:
        if len(input_shape) != 3:
            raise ValueError(f"a convolution takes (rows, columns, channels), not {input_shape}")
        height, width, _ = input_shape
        return (-(-height // self.stride), -(-width // self.stride), self.units)

    def onnx(self, node: Node, x: str, parameters: Sequence[Array], input_shape: Shape) -> str:
        (w, bias, *_), size = parameters, self.size
        filters = w.reshape(size, size, -1, self.units).transpose(3, 2, 0, 1)
        sizes = {"kernel_shape": [size] * 2, "strides": [self.stride] * 2, "pads": [size // 2] * 4}
        return activation(self.activation).onnx(node, node("Conv", x, filters, bias, **sizes))

    def _fan_in(self, input_shape: Shape) -> int:
        return self.size * self.size * input_shape[2]

    def _weighted_sums(self, x: Array, w: Array) -> tuple[Array, tuple[Patches, Array]]:
        size, stride = self.size, self.stride
        grid = -(-x.shape[1] // stride), -(-x.shape[2] // stride)
        x = padded(x, size // 2)
        patches = Patches(x.shape, x.dtype, grid, (size, size), stride)
        return patches.times(x, w), (patches, x)

    def _weight_gradient(self, seen: tuple[Patches, Array], delta: Array, gradient: Array) -> None:
        patches, x = seen
        patches.transposed_times(x, delta, gradient)

    def _input_gradient(self, delta: Array, w: Array, input_shape: Shape) -> Array:
        # Each input gathers the deltas of the outputs that saw it: a convolution with the filters
        # reversed. With a stride, inputs take turns in which of a filter's weights they meet.
        pad, stride = self.size // 2, self.stride
        filters = w.reshape(self.size, self.size, -1, self.units).swapaxes(2, 3)
        delta, passed = padded(delta, pad), np.zeros(input_shape, delta.dtype)
        for row, column in product(range(stride), repeat=2):
            down, first_row = divmod(row + pad, stride)
            across, first_column = divmod(column + pad, stride)
            met = filters[first_row::stride, first_column::stride][::-1, ::-1]
            inputs = passed[:, row::stride, column::stride]
            if met.size and inputs.size:
                corner = (pad + down + 1 - met.shape[0], pad + across + 1 - met.shape[1])
                patches = Patches(
                    delta.shape, delta.dtype, inputs.shape[1:3], met.shape[:2], 1, corner
                )
                inputs[...] = patches.times(delta, met.reshape(-1, input_shape[3]))
        return passed
