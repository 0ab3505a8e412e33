"""Arithmetic that writes itself into an ONNX graph, so that a formula there reads as one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from facepose.nn import Node

FLOAT, WHOLE = 1, 7  # ONNX's numbers for float32 and int64


Operator = Callable[["Value", "Value | ArrayLike"], "Value"]


def _names(*inputs: "Value | ArrayLike") -> list[ArrayLike]:
    return [one.name if isinstance(one, Value) else one for one in inputs]


def _operator(name: str, swapped: bool = False) -> Operator:
    def apply(self: "Value", other: "Value | ArrayLike") -> "Value":
        other = float(other) if isinstance(other, int) else other
        return Value(self.node, self.node(name, *_names(self, other)[:: -1 if swapped else 1]))

    return apply


@dataclass(frozen=True)
class Value:
    """A tensor of floats or of truths. Calling it applies an operator: `x("Sqrt")`."""

    node: Node
    name: str

    def __call__(self, operator: str, *others: "Value | ArrayLike", **settings: Any) -> "Value":
        return Value(self.node, self.node(operator, *_names(self, *others), **settings))

    __add__, __sub__, __mul__, __truediv__ = map(_operator, ("Add", "Sub", "Mul", "Div"))
    __rsub__, __rtruediv__ = (_operator(name, swapped=True) for name in ("Sub", "Div"))
    __gt__, __ge__, __or__ = map(_operator, ("Greater", "GreaterOrEqual", "Or"))
    at_most, at_least = map(_operator, ("Min", "Max"))

    def whole(self) -> "Value":
        return self("Cast", to=WHOLE)

    def floats(self) -> "Value":
        return self("Cast", to=FLOAT)

    def columns(self, count: int) -> list["Value"]:
        """Of a table (rows, `count`), each as (rows, 1)."""
        return [self("Slice", [i], [i + 1], [1]) for i in range(count)]


def joined(*values: Value, axis: int = 1) -> Value:
    return values[0]("Concat", *values[1:], axis=axis)


def length(*parts: Value) -> Value:
    return dot(parts, parts)("Sqrt")


def dot(a: tuple[Value, ...], b: tuple[Value, ...]) -> Value:
    first, *others = (x * y for x, y in zip(a, b, strict=True))
    return first("Sum", *others)


def angle(y: Value, x: Value) -> Value:
    """atan2 in radians, which ONNX lacks, by the half-angle formula."""
    return (y / (length(x, y) + x + 1e-12))("Atan") * 2
