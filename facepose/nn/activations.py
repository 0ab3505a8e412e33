"""What a unit does to its weighted sum `net`, and the slope of that."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facepose.errors import FaceposeError
from facepose.nn.arrays import Array, floats
from facepose.nn.parts import Node, Part


class Activation(Part, ABC):
    """Subclass this with `forward` and `slope`. A layer takes an instance, or the class's name."""

    known: ClassVar[dict[str, type[Activation]]] = {}

    @abstractmethod
    def forward(self, net: Array) -> Array:
        """The output o for each weighted sum."""

    @abstractmethod
    def slope(self, net: Array, o: Array) -> NDArray[Any] | float:
        """do/dnet for each weighted sum, from whichever of the two is handier."""

    def onnx(self, node: Node, net: str) -> str:
        """Add the operators of `forward` to an ONNX graph."""
        self.no_onnx()

    def start_variance(self) -> float:
        """Times 1 / inputs, the variance of first weights that keeps the sums' own near 1."""
        sums = np.random.default_rng(0).normal(size=4096)
        return 1 / float(np.mean(self.apply(sums) ** 2))

    def saturates(self) -> bool:
        """Whether its outputs are bounded. If not, one large update can ruin a unit."""
        with np.errstate(all="ignore"):
            return bool((np.abs(self.apply(np.array([-50.0, 50.0]))) < 2).all())

    def apply(self, net: Array) -> Array:
        """`forward`, leaving in `net` whatever `slope` needs."""
        return np.asarray(self.forward(net.copy()), net.dtype)

    def chain(self, delta: Array, net: Array, o: Array) -> None:
        """Turn dE/do into dE/dnet, in place."""
        delta *= self.slope(net, o)


class _InPlace(Activation):
    """Its slope needs only the output, as in the book, so in a layer that overwrites `net`."""

    @abstractmethod
    def _overwrite(self, net: Array) -> Array: ...

    def forward(self, net: ArrayLike) -> Array:
        return self._overwrite(floats(net).copy())[()]

    def apply(self, net: Array) -> Array:
        # A subclass may have another `forward`.
        return self._overwrite(net) if type(self) in _PLAIN else super().apply(net)

    def start_variance(self) -> float:
        return 1


class Sigmoid(_InPlace):
    def _overwrite(self, net: Array) -> Array:
        net *= _HALF  # by way of tanh, which cannot overflow
        np.tanh(net, out=net)
        net *= _HALF
        net += _HALF
        return net

    def slope(self, net: Array, o: Array) -> Array:
        return o - o * o

    def onnx(self, node: Node, net: str) -> str:
        return node("Sigmoid", net)


class Tanh(_InPlace):
    def _overwrite(self, net: Array) -> Array:
        return np.tanh(net, out=net)

    def slope(self, net: Array, o: Array) -> Array:
        return 1 - o * o

    def onnx(self, node: Node, net: str) -> str:
        return node("Tanh", net)


class ReLU(_InPlace):
    def _overwrite(self, net: Array) -> Array:
        return net.clip(_ZERO, _INFINITY, net)  # four times as fast as `np.maximum`

    def slope(self, net: Array, o: Array) -> NDArray[np.bool]:
        return o > _ZERO

    def onnx(self, node: Node, net: str) -> str:
        return node("Relu", net)

    def start_variance(self) -> float:
        return 2  # it discards half of its sums


class Linear(_InPlace):
    def _overwrite(self, net: Array) -> Array:
        return net

    def slope(self, net: Array, o: Array) -> float:
        return 1

    def onnx(self, node: Node, net: str) -> str:
        return node("Identity", net)

    def chain(self, delta: Array, net: Array, o: Array) -> None:
        if type(self) is not Linear:
            super().chain(delta, net, o)


_PLAIN = {Sigmoid, Tanh, ReLU, Linear}
# NumPy takes longer to convert a Python number than to do a small layer's arithmetic.
_ZERO, _HALF, _INFINITY = (np.array(value, np.float32) for value in (0, 0.5, np.inf))


def activation(named: str | Activation) -> Activation:
    """The activation of this name, with its default settings. An instance is returned as it is."""
    if isinstance(named, str) and named in Activation.known:
        return Activation.known[named]()
    if isinstance(named, Activation):
        return named
    raise FaceposeError(f"activation must be one of {', '.join(Activation.known)}, not {named!r}")


def sigmoid(net: ArrayLike) -> Array:
    """1 / (1 + exp(−net)), of a number or of each in an array."""
    return Sigmoid().forward(net)


def softmax(net: ArrayLike) -> Array:
    """Probabilities along the last axis."""
    classes = np.array(floats(net).T, order="C", ndmin=1)  # NumPy is slow along a short last axis.
    classes -= np.maximum.reduce(classes)
    np.exp(classes, classes)
    classes /= np.add.reduce(classes)
    return np.ascontiguousarray(classes.T)
