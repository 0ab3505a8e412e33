"""Two uses of the bank of strangers: to learn poses on any face, and looks at any pose."""

from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from facepose.detection import rotations
from facepose.imaging.preparation import Preparation
from facepose.inference.bank import Bank
from facepose.inference.framed import Framed
from facepose.nn import Array
from facepose.results import Pose
from facepose.training.examples import KeptExamples, WindowExamples

_OWN_SHARE = 0.15  # of an epoch, at least
_NOISE = 0.3
_MIRROR_IMAGES = -0.3  # the cosine between two classes' difference and its mirror image


class WithStrangers:
    """Pseudo-labelling: the user's examples, and the bank's with the labels that their poses get.

    A mean of two faces is smoother than a real one, so differences of others are added as noise.
    """

    def __init__(
        self, own: WindowExamples, bank: Bank, preparation: Preparation, seed: int
    ) -> None:
        self._own, (self._inputs, poses) = KeptExamples(own, seed), _prepared(bank, preparation)
        self._targets = own.labeller()(poses)
        self._repeats = max(round(_OWN_SHARE * len(poses) / len(own)), 1)

    def __len__(self) -> int:
        return len(self._targets) + self._repeats * len(self._own)

    def take(self, indices: NDArray[np.intp], rng: np.random.Generator) -> tuple[Array, Array]:
        is_own = indices >= len(self._targets)
        inputs = self._inputs.take(indices, axis=0, mode="wrap")
        targets = self._targets.take(indices, axis=0, mode="wrap")
        noise = inputs * np.float32(_NOISE)
        inputs[1:] += noise[:-1]
        inputs[2:] -= noise[:-2]
        if is_own.any():
            chosen = (indices[is_own] - len(self._targets)) % len(self._own)
            inputs[is_own], targets[is_own] = self._own.take(chosen, rng)
        return inputs, targets


class AtAnyPose:
    """Each example changed as the mean face changes between its own pose and a random one.

    They are mirrored too, unless two classes are mirror images, as a left and a right wink are.
    """

    def __init__(self, own: WindowExamples, framed: Framed, bank: Bank) -> None:
        inputs, poses = _prepared(bank, framed.framer.preparation)
        self._own, self._others = own, _regions(poses)
        # Ridge regression from the regions that a pose lies in to the mean face.
        normal = self._others.T @ self._others + np.eye(self._others.shape[1], dtype=np.float32)
        self._mean_face = np.linalg.solve(normal, self._others.T @ inputs.reshape(len(poses), -1))
        self._regions = _regions(own.poses)
        plain = framed.framer.preparation.inputs(framed.windows)
        plain -= (self._regions @ self._mean_face).reshape(plain.shape)
        labels = np.array([shown.example.label for shown in framed.usable])
        means = [plain[labels == label].mean(axis=0) for label in np.unique(labels)]
        gaps = (a - b for a, b in combinations(means, 2))
        self._mirror = all(np.vdot(g, g[:, ::-1]) >= _MIRROR_IMAGES * np.vdot(g, g) for g in gaps)

    def __len__(self) -> int:
        return len(self._own)

    def take(self, indices: NDArray[np.intp], rng: np.random.Generator) -> tuple[Array, Array]:
        inputs, targets = self._own.take(indices, rng)
        others = self._others[rng.integers(len(self._others), size=len(indices))]
        change = (others - self._regions[self._own.slots[indices]]) @ self._mean_face
        inputs += change.reshape(inputs.shape)
        if self._mirror:
            inputs[::2] = inputs[::2, :, ::-1]
        return inputs, targets


@lru_cache(1)
def _prepared(bank: Bank, preparation: Preparation) -> tuple[Array, Array]:
    """The inputs and poses of its windows and of their mirror images."""
    parts = np.array_split(bank.windows, len(bank.windows) // 128 + 1)
    inputs = [preparation.inputs(part) for part in parts]
    poses = rotations.targets(Pose(*angles) for angles in bank.poses.tolist())
    return (
        np.concatenate([*inputs, *(part[:, :, ::-1] for part in inputs)]),
        np.concatenate([poses, poses * rotations.MIRROR_SIGNS]),
    )


def _regions(poses: Array) -> Array:
    """Radial basis functions of the way that the nose points, about 15° wide, and a constant."""
    angles = [Pose(yaw, pitch, 0) for yaw in range(-68, 69, 17) for pitch in (-28, 0, 28)]
    closeness = poses[:, :3] @ rotations.targets(angles)[:, :3].T
    return np.column_stack([np.exp(16 * (closeness - 1)), np.ones(len(poses), np.float32)])
