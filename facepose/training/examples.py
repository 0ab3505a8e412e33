"""Windows as the examples that a network trains on: balanced, varied and prepared."""

import math
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from facepose import nn
from facepose.detection.rotations import MIRROR_SIGNS
from facepose.inference.framed import Framed, Shown
from facepose.inference.heads import Forward, Head
from facepose.results import Pose
from facepose.training.pose_classes import PoseLabeller, seen_poses
from facepose.training.recipes import Recipe

_MOST_KEPT = 5000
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
        self.slots = np.repeat(np.arange(len(labels)), _repeats(labels) if balance else 1)

    def __len__(self) -> int:
        return len(self.slots)

    def take(
        self, indices: NDArray[np.intp], rng: np.random.Generator
    ) -> tuple[nn.Array, nn.Array]:
        chosen = self.slots[indices]
        windows, targets = self._framed.windows[chosen], self._targets[chosen]
        if self._mirrored is not None:
            flipped = rng.random(len(chosen)) < 0.5
            windows[flipped] = windows[flipped, :, ::-1]
            targets[flipped] = self._mirrored[chosen[flipped]]
        if self._augmentation:
            windows, radians = self._augmentation(windows, rng)
            targets = self._head.turned(targets, radians)
        return self._framed.framer.preparation.inputs(windows), targets

    @cached_property
    def poses(self) -> nn.Array:
        """The detector's, for each window."""
        return cast(nn.Array, seen_poses(self._framed))

    def labeller(self, poses: nn.Array | None = None) -> PoseLabeller:
        """What gives any pose its target, from these examples' own `poses`."""
        poses, targets = self.poses if poses is None else poses, self._targets
        weights = np.bincount(self.slots).astype(np.float32)
        if self._mirrored is None:
            return PoseLabeller(poses, targets, weights)
        both = (poses, poses * MIRROR_SIGNS), (targets, self._mirrored), (weights, weights)
        return PoseLabeller(*map(np.concatenate, both))


def _repeats(labels: list[str]) -> NDArray[np.intp]:
    """How often to show each example, so that no class is much rarer than the mean."""
    _, places, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.asarray(np.maximum(np.rint(sizes.mean() / sizes[places]), 1), np.intp)


def _whole_pose(shown: Shown) -> Pose:
    """A rotation needs three angles, so the detector's stand in for any that are not labelled."""
    level = Pose(0, 0, 0)
    seen = (shown.detection and shown.detection.pose) or level
    pairs = zip(shown.example.angles or level, seen, strict=True)
    return Pose(
        *((own or 0.0) if label is None or math.isnan(label) else label for label, own in pairs)
    )


class KeptExamples:
    """`examples`, as they leave any `frozen` layers. A small set is varied only a few times and
    kept, since that and those layers can cost far more than the learning.
    """

    def __init__(self, examples: nn.Examples, seed: int, frozen: Forward = lambda x: x) -> None:
        self._examples, self._frozen = examples, frozen
        self._copies = _MOST_KEPT // len(examples)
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
