"""What the network asks of a layer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from facepose.nn.arrays import Array, Shape
from facepose.nn.parts import Node, Part


class Layer(Part, ABC):
    """A description of a layer. Its weights belong to the network, and it keeps no state.

    Shapes leave out the first axis, which counts examples. Pictures are (rows, columns, channels).
    """

    known: ClassVar[dict[str, type[Layer]]] = {}

    def output_shape(self, input_shape: Shape) -> Shape:
        return input_shape

    def parameter_shapes(self, input_shape: Shape) -> list[Shape]:
        """The weight matrix first, then the biases, then any others. There may be none."""
        return []

    def initialise(self, parameters: Sequence[Array], rng: np.random.Generator) -> None:
        """Write starting values into `parameters`, which arrive as zeros."""

    @abstractmethod
    def forward(self, parameters: Sequence[Array], x: Array) -> tuple[Array, Any]:
        """Return the outputs, and a memo of whatever `backward` will need. Leave `x` as it is."""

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

        Return dE/dinputs if `pass_back`; otherwise the result is not used. Mind the sign: `delta`
        points uphill, and the book's δ = −dE/dnet points downhill.
        """

    def onnx(self, node: Node, x: str, parameters: Sequence[Array], input_shape: Shape) -> str:
        """Add `forward`'s operators (opset 13) to an ONNX graph, where channels come first."""
        self.no_onnx()
