"""Windows as the examples that a network trains on: balanced, varied and prepared."""

import math

import numpy as np
from numpy.typing import NDArray

from facepose import nn
from facepose.inference.framed import Framed, Shown
from facepose.inference.heads import Head
from facepose.results import Pose
from facepose.training.recipes import Recipe

_LEAST_FEATURES = 5000
_CHUNK = 128


class WindowExamples:
    """Holds bytes, and makes floats only of those that are taken."""

    def __init__(self, framed: Framed, head: Head, recipe: Recipe) -> None:
        self._framed, self._head, self._augmentation = framed, head, recipe.augmentation
        labels = [shown.example.label for shown in framed.usable]
        poses = [_whole_pose(shown) for shown in framed.usable] if framed.dataset.angles else []
        self._targets = head.targets(labels, poses)
        self._mirrored = head.mirrored(self._targets) if recipe.mirror else None
        balance = recipe.balance and not framed.dataset.angles
        self._slots = np.repeat(np.arange(len(labels)), _repeats(labels) if balance else 1)

    def __len__(self) -> int:
        return len(self._slots)

    def take(
        self, indices: NDArray[np.intp], rng: np.random.Generator
    ) -> tuple[nn.Array, nn.Array]:
        chosen = self._slots[indices]
        windows, targets = self._framed.windows[chosen], self._targets[chosen]
        if self._mirrored is not None:
            flipped = rng.random(len(chosen)) < 0.5
            windows[flipped] = windows[flipped, :, ::-1]
            targets[flipped] = self._mirrored[chosen[flipped]]
        if self._augmentation:
            windows, radians = self._augmentation(windows, rng)
            targets = self._head.turned(targets, radians)
        return self._framed.framer.preparation.inputs(windows), targets


def _repeats(labels: list[str]) -> NDArray[np.intp]:
    """How often to show each example, so that no class is much rarer than the mean."""
    _, places, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.asarray(np.maximum(np.rint(sizes.mean() / sizes[places]), 1), np.intp)


def _whole_pose(shown: Shown) -> Pose:
    """A rotation needs three angles, so the locator's stand in for any that are not labelled."""
    level = Pose(0, 0, 0)
    seen = (shown.sighting and shown.sighting.pose) or level
    pairs = zip(shown.example.angles or level, seen, strict=True)
    return Pose(
        *((own or 0.0) if label is None or math.isnan(label) else label for label, own in pairs)
    )


class FeatureExamples:
    """`examples` as they leave layers that do not learn.

    Those layers cost far more than the rest, so a small set goes through them only a few times.
    """

    def __init__(
        self,
        examples: nn.Examples,
        frozen: nn.Network,
        seed: int,
        most_copies: int = _LEAST_FEATURES,
    ) -> None:
        self._examples, self._frozen = examples, frozen
        self._copies = min(_LEAST_FEATURES // len(examples), most_copies)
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
