"""Windows as the examples that a network trains on: balanced, varied and prepared."""

import numpy as np
from numpy.typing import NDArray

from facepose import nn
from facepose.datasets import DIRECTIONS
from facepose.recognition.recipes import Recipe
from facepose.recognition.windows import Windows

_OPPOSITE = {"left": "right", "right": "left"}
_SMOOTHING = 0.04  # of a probability's target, so that the network is never certain
_LEAST_FEATURES = 5000
_CHUNK = 128


def mirror_twins(classes: tuple[str, ...]) -> list[int] | None:
    """The class that each becomes in a mirror, or None if that is not known for all."""
    twins = [_OPPOSITE.get(name, name) for name in classes]
    known = set(twins) == set(classes) <= set(DIRECTIONS)
    return [classes.index(twin) for twin in twins] if known else None


class WindowExamples:
    """Holds bytes, and makes floats only of those that are taken."""

    def __init__(self, windows: Windows, classes: tuple[str, ...], recipe: Recipe) -> None:
        self._windows, self._augmentation = windows, recipe.augmentation
        self._labels = windows.labels(classes)
        self._twins = mirror_twins(classes) if recipe.mirror else None
        one_hot = np.eye(len(classes), dtype=np.float32)
        self._targets = one_hot * (1 - _SMOOTHING) + _SMOOTHING / len(classes)
        if recipe.error == "squared":
            self._targets = 0.1 + 0.8 * one_hot
        sizes = np.bincount(self._labels)
        repeats = np.maximum(np.rint(sizes.mean() / sizes[self._labels]), 1).astype(np.intp)
        self._slots = np.repeat(np.arange(len(self._labels)), repeats if recipe.balance else 1)

    def __len__(self) -> int:
        return len(self._slots)

    def take(
        self, indices: NDArray[np.intp], rng: np.random.Generator
    ) -> tuple[nn.Array, nn.Array]:
        chosen = self._slots[indices]
        pixels, labels = self._windows.pixels[chosen], self._labels[chosen]
        if self._twins:
            flipped = rng.random(len(chosen)) < 0.5
            pixels[flipped] = pixels[flipped, :, ::-1]
            labels[flipped] = np.take(self._twins, labels[flipped])
        if self._augmentation:
            pixels = self._augmentation(pixels, rng)
        return self._windows.preparation.inputs(pixels), self._targets[labels]


class FeatureExamples:
    """`examples` as they leave layers that do not learn.

    Those layers cost far more than the rest, so a small set goes through them only a few times.
    """

    def __init__(self, examples: nn.Examples, frozen: nn.Network, seed: int) -> None:
        self._examples, self._frozen = examples, frozen
        self._copies = _LEAST_FEATURES // len(examples)
        if self._copies:
            order = np.tile(np.arange(len(examples)), self._copies)
            self._kept = nn.FixedExamples(*self._fresh(order, np.random.default_rng(seed)))

    def __len__(self) -> int:
        return len(self._examples)

    def take(
        self, indices: NDArray[np.intp], rng: np.random.Generator
    ) -> tuple[nn.Array, nn.Array]:
        if not self._copies:
            return self._fresh(indices, rng)
        copy = rng.integers(self._copies, size=len(indices))
        return self._kept.take(indices + copy * len(self), rng)

    def _fresh(
        self, indices: NDArray[np.intp], rng: np.random.Generator
    ) -> tuple[nn.Array, nn.Array]:
        chunks = (indices[first : first + _CHUNK] for first in range(0, len(indices), _CHUNK))
        taken = (self._examples.take(chunk, rng) for chunk in chunks)
        features, targets = zip(*((self._frozen(x), t) for x, t in taken), strict=True)
        return np.concatenate(features), np.concatenate(targets)
