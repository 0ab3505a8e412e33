"""A dense layer that looks at a small patch, with its weights shared by every patch."""

from dataclasses import dataclass

import numpy as np

from facepose.nn.activations import ActivationName
from facepose.nn.arrays import Array, Shape
from facepose.nn.dense import Dense


@dataclass(frozen=True)
class Convolution(Dense):
    """`units` filters of odd `size`, on (rows, columns, channels) inputs padded with zeros.

    Output (i, j) is centred on input (i * stride, j * stride). The weight matrix reshapes to
    (size, size, channels, units). Inputs may be of any height and width.
    """

    activation: ActivationName = "relu"
    size: int = 3
    stride: int = 1

    def output_shape(self, input_shape: Shape) -> Shape:
        height, width, _ = input_shape
        return (-(-height // self.stride), -(-width // self.stride), self.units)

    def _fan_in(self, input_shape: Shape) -> int:
        return self.size * self.size * input_shape[2]

    def _gather(self, x: Array) -> tuple[Array, Shape]:
        padded, inside = self._canvas(x.shape, x)
        inside[...] = x
        patches = self._patches(padded, x.shape)
        shape = (*patches.shape[:3], self.units)
        if x.shape[3] == 1:
            # With one channel a patch's rows are too short to copy quickly; picture rows are not.
            return patches.transpose(3, 4, 5, 0, 1, 2).reshape(self.size**2, -1).T, shape
        return patches.reshape(-1, self.size**2 * x.shape[3]), shape

    def _scatter(self, delta: Array, w: Array, input_shape: Shape) -> Array:
        padded, inside = self._canvas(input_shape, delta)
        patches = self._patches(padded, input_shape)
        # Patches overlap, so add one position of the filter at a time.
        for position, taps in enumerate(w.reshape(self.size**2, -1, self.units)):
            target = patches[:, :, :, position // self.size, position % self.size]
            target += delta.dot(taps.T).reshape(target.shape)
        return inside

    def _canvas(self, shape: Shape, like: Array) -> tuple[Array, Array]:
        """Zeros of `shape` plus the padding, and a view of the part inside the padding."""
        count, height, width, channels = shape
        pad = self.size // 2
        padded = np.zeros((count, height + 2 * pad, width + 2 * pad, channels), like.dtype)
        return padded, padded[:, pad : pad + height, pad : pad + width]

    def _patches(self, padded: Array, shape: Shape) -> Array:
        """A view of shape (examples, output rows, output columns, size, size, channels)."""
        rows, columns, _ = self.output_shape(shape[1:])
        example, down, across, channel = padded.strides
        return np.ndarray(
            (shape[0], rows, columns, self.size, self.size, shape[3]),
            padded.dtype,
            padded,
            strides=(example, down * self.stride, across * self.stride, down, across, channel),
        )
