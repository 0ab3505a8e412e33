"""Training examples, and how they are dealt into batches."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from facepose.nn.arrays import Array, floats

# Examples are fetched about this many at a time, so that they stay in the processor's cache.
_FETCH = 128


class Examples(Protocol):
    """Training examples, which may be made or varied afresh each time they are taken."""

    def __len__(self) -> int: ...

    def take(self, indices: NDArray[np.intp], rng: np.random.Generator) -> tuple[Array, Array]:
        """A target for each index, and an input for each (or several in a row: see `Nudged`)."""


class FixedExamples:
    """An input and a target for each example. Either may be a single number."""

    def __init__(self, inputs: ArrayLike, targets: ArrayLike) -> None:
        self.inputs, self.targets = (
            values if values.ndim > 1 else values.reshape(-1, 1)
            for values in (floats(inputs), floats(targets))
        )
        if len(self.inputs) != len(self.targets):
            raise ValueError(f"there are {len(self.inputs)} inputs but {len(self.targets)} targets")

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, indices: NDArray[np.intp], rng: np.random.Generator) -> tuple[Array, Array]:
        return self.inputs.take(indices, axis=0), self.targets.take(indices, axis=0)


def batches(
    examples: Examples, batch: int, seed: list[int], kind: DTypeLike = np.float32
) -> Iterator[tuple[Array, Array]]:
    """Every example once, shuffled, as inputs and targets for `batch` of them at a time."""
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(examples))
    fetch = batch * math.ceil(_FETCH / batch)
    for first in range(0, len(order), fetch):
        inputs, targets = examples.take(order[first : first + fetch], rng)
        yield from pieces(np.asarray(inputs, kind), np.asarray(targets, kind), batch)


def pieces(inputs: Array, targets: Array, size: int) -> Iterator[tuple[Array, Array]]:
    """The inputs and targets of `size` examples at a time."""
    each = len(inputs) // len(targets)
    for start in range(0, len(targets), size):
        yield inputs[each * start : each * (start + size)], targets[start : start + size]
