"""What the network asks of a layer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from facepose.nn.arrays import Array, Shape


@dataclass(frozen=True)
class Layer(ABC):
    """A frozen description of a layer. Its weights belong to the network, and it keeps no state.

    Shapes leave out the first axis, which counts examples.
    """

    @abstractmethod
    def output_shape(self, input_shape: Shape) -> Shape: ...

    @abstractmethod
    def parameter_shapes(self, input_shape: Shape) -> list[Shape]:
        """The weight matrix first, then the biases, then any others."""

    @abstractmethod
    def initialise(self, parameters: Sequence[Array], rng: np.random.Generator) -> None:
        """Write starting values into `parameters`, which arrive as zeros."""

    @abstractmethod
    def forward(self, parameters: Sequence[Array], x: Array) -> tuple[Array, Any]:
        """Return the outputs, and a memo of whatever `backward` will need."""

    @abstractmethod
    def backward(
        self,
        parameters: Sequence[Array],
        memo: Any,
        delta: Array,
        gradients: Sequence[Array],
        pass_back: bool,
    ) -> Array:
        """Given dE/doutputs in `delta`, which may be overwritten, fill in `gradients`.

        Return dE/dinputs if `pass_back`; otherwise the result is not used.
        """
