"""Weight sharing by symmetry: what the network learns of left, it knows of right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facepose.nn.arrays import Array, Shape
from facepose.nn.layers.dense import Dense, Memo
from facepose.nn.layers.layer import Layer
from facepose.nn.network import Network


@dataclass(frozen=True)
class Mirrored(Dense):
    """Units in pairs, each with the mirror image of its twin's weights.

    `twins[j]` is the twin of unit j, which may be j itself; by default the first pairs with the
    last, and so on inwards. A picture is mirrored left to right, and a row of inputs end to end,
    so a stack of these layers answers a mirrored picture with its twins' outputs exchanged.
    """

    twins: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        twins = self.twins
        if twins and [twins[j] for j in twins] != list(range(self.units)):
            raise ValueError(f"{twins} does not put {self.units} units into pairs")
        if self.batch_norm:
            raise ValueError("batch normalisation would treat twins differently")

    def tied(self, parameters: Sequence[Array], input_shape: Shape) -> list[Array]:
        """The weights in force: each is the mean of its two stored copies."""
        w, bias = parameters
        twins = list(self.twins) if self.twins else slice(None, None, -1)
        grid = w.reshape(*input_shape, self.units)
        mirror = np.flip(grid, axis=min(1, len(input_shape) - 1))[..., twins]
        return [0.5 * (grid + mirror).reshape(w.shape), 0.5 * (bias + bias[twins])]

    def forward(self, parameters: Sequence[Array], x: Array) -> tuple[Array, Memo]:
        return super().forward(self.tied(parameters, x.shape[1:]), x)

    def backward(
        self,
        parameters: Sequence[Array],
        memo: Memo,
        delta: Array,
        gradients: Sequence[Array],
        pass_back: bool,
    ) -> Array:
        shape = memo.input_shape[1:]
        in_force = self.tied(parameters, shape) if pass_back else parameters
        passed = super().backward(in_force, memo, delta, gradients, pass_back)
        for gradient, shared in zip(gradients, self.tied(gradients, shape), strict=True):
            gradient[:] = shared
        return passed


def mirrored(layers: Sequence[Layer], twins: Sequence[int]) -> list[Layer]:
    """These `Dense` layers with tied weights and no batch normalisation.

    `twins` pairs the outputs: (2, 1, 0, 3) for left, straight, right, up.
    """
    tied: list[Layer] = []
    for layer in layers:
        if type(layer) is not Dense:
            raise ValueError(f"only dense layers can be mirrored, not {type(layer).__name__}")
        pairs = tuple(twins) if len(tied) == len(layers) - 1 else None
        start = layer.initial_range
        tied.append(Mirrored(layer.units, layer.activation, pairs, initial_range=start))
    return tied


def untied(network: Network) -> Network:
    """A copy that computes the same with plain `Dense` layers in place of `Mirrored` ones."""
    layers, pieces = [], []
    for layer, parameters, shape in zip(
        network.layers, network.parameters, network.shapes, strict=False
    ):
        if type(layer) is Mirrored:
            parameters, layer = layer.tied(parameters, shape), Dense(layer.units, layer.activation)
        layers.append(layer)
        pieces += [parameter.ravel() for parameter in parameters]
    return Network(network.input_shape, layers, np.concatenate(pieces))
