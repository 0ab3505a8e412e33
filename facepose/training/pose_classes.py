"""The user's labels as regions of the space of poses, so that any pose can be given a label."""

import numpy as np

from facepose import nn
from facepose.detection import rotations
from facepose.inference.framed import Framed
from facepose.nn import Array

_MOST_PLACED = 2000  # examples, which bounds the time that labelling takes
_LEAST_APART = 15.0  # degrees; people differ by less in how they sit
_LEAST_EXPLAINED = 0.85  # of every class


class PoseLabeller:
    """A Parzen window: a pose gets the mean target of the examples whose poses lie near it.

    Poses are rows of `rotations.targets`. `weights` say how much each example counts.
    """

    def __init__(self, poses: Array, targets: Array, weights: Array) -> None:
        some = np.random.default_rng(0).permutation(len(poses))[:_MOST_PLACED]
        self.poses, self._targets, self._weights = poses[some], targets[some], weights[some]
        # Scott's rule, in the three dimensions that a rotation has.
        spread = float(np.sqrt(self.poses.var(axis=0).sum() / 3))
        self.bandwidth = max(spread * len(some) ** (-1 / 7), 0.01)

    def __call__(self, poses: Array) -> Array:
        scaled = self.poses / self.bandwidth**2
        offsets = np.log(self._weights) - (scaled * self.poses).sum(axis=1) / 2
        parts = np.array_split(poses, len(poses) // 256 + 1)
        return np.concatenate([nn.softmax(p @ scaled.T + offsets) @ self._targets for p in parts])


def seen_poses(framed: Framed) -> Array | None:
    """The detector's pose for each usable example, unless some were taken whole."""
    poses = [s.detection.pose for s in framed.usable if s.detection and s.detection.pose]
    return rotations.targets(poses) if poses and len(poses) == len(framed.usable) else None


def pose_separates(framed: Framed) -> bool:
    """Whether the nearest of the classes' mean poses names the class of nearly every example."""
    classes, own = np.unique([s.example.label for s in framed.usable], return_inverse=True)
    if framed.dataset.angles or len(classes) < 2 or (poses := seen_poses(framed)) is None:
        return False
    means = np.array([poses[own == place].mean(axis=0) for place in range(len(classes))])
    nearest = (poses @ means.T - (means * means).sum(axis=1) / 2).argmax(axis=1)
    explained = np.bincount(own, nearest == own) / np.bincount(own)
    gaps = np.linalg.norm(means[:, None] - means, axis=2)[np.triu_indices(len(means), 1)]
    return bool(explained.min() >= _LEAST_EXPLAINED and gaps.min() >= np.radians(_LEAST_APART))
