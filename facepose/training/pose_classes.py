"""Classes that are head poses are learned from `webcam`'s angles alone.

Its hidden units also see hair, walls and light. Trained on those, a few people in one room teach
it cues that do not hold for strangers, while its angles hold for anyone.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facepose import nn
from facepose.finding import rotations
from facepose.inference.framed import Framed
from facepose.inference.heads import Head
from facepose.inference.model import Model

# A layer of six inputs needs far larger steps than one of hundreds.
RATE_FACTOR = 50
_SHARPENING = 2  # It learned to doubt from `Blurred` rotations, and will be given clear ones.
_LEAST_IN_AN_EPOCH = 64
_LEAST_APART = 15.0  # degrees; people differ by less in how they sit
_LEAST_EXPLAINED = 0.85  # of every class


def pose_gap(framed: Framed, start: Model) -> float | None:
    """The least distance between two classes' mean poses, as rotation outputs, if the nearest mean
    names the class of nearly every example. Otherwise the classes are not poses."""
    poses = [s.sighting.pose for s in framed.usable if s.sighting and s.sighting.pose]
    gives_rotation = start.head.outputs[: len(rotations.OUTPUTS)] == rotations.OUTPUTS
    if framed.dataset.target not in (None, "direction") or not gives_rotation:
        return None
    if framed.dataset.angles or len(poses) < len(framed.usable):
        return None
    vectors = rotations.targets(poses)
    classes, own = np.unique([s.example.label for s in framed.usable], return_inverse=True)
    means = np.array([vectors[own == place].mean(axis=0) for place in range(len(classes))])
    nearest = (vectors @ means.T - (means * means).sum(axis=1) / 2).argmax(axis=1)
    explained = np.bincount(own, nearest == own) / np.bincount(own)
    gaps = np.linalg.norm(means[:, None] - means, axis=2)[np.triu_indices(len(means), 1)]
    are_poses = explained.min() >= _LEAST_EXPLAINED and gaps.min() >= np.radians(_LEAST_APART)
    return float(gaps.min()) if are_poses else None


def on_top_of_rotation(start: Model, head: Head) -> nn.Network:
    """`start` as far as its rotation outputs, then `head`'s outputs with weights of zero."""
    count = len(rotations.OUTPUTS)
    layers = [*start.network.layers[:-1], nn.Dense(count, "linear"), head.output_layer()]
    network = nn.Network(start.network.input_shape, layers)
    network.part(0, -2).weights[:] = start.network.part(0, -1).weights
    for own, borrowed in zip(network.parameters[-2], start.network.parameters[-1], strict=True):
        own[:] = borrowed[..., :count]
    return network


def merged(network: nn.Network) -> nn.Network:
    """`on_top_of_rotation`'s last two layers as one, which gives the same answers more surely."""
    w, bias = network.parameters[-2]
    top_w, top_bias = (_SHARPENING * parameter for parameter in network.parameters[-1])
    weights = [network.part(0, -2).weights, (w @ top_w).ravel(), bias @ top_w + top_bias]
    layers = [*network.layers[:-2], network.layers[-1]]
    return nn.Network(network.input_shape, layers, np.concatenate(weights))


@dataclass(frozen=True)
class Blurred:
    """Rotations with noise added, which moves each boundary to midway between two classes.

    Without it, a few sitters who barely raise their heads put `up` next to `straight`.
    """

    examples: nn.Examples
    gap: float

    def __len__(self) -> int:
        """A small set is repeated, or the noise of its few examples would steer each update."""
        return len(self.examples) * math.ceil(_LEAST_IN_AN_EPOCH / len(self.examples))

    def take(
        self, indices: NDArray[np.intp], rng: np.random.Generator
    ) -> tuple[nn.Array, nn.Array]:
        vectors, targets = self.examples.take(indices % len(self.examples), rng)
        return vectors + self.gap / 3 * rng.standard_normal(vectors.shape, np.float32), targets
