"""A head's rotation as six network outputs, because three angles jump about in profile.

The six are two vectors: where the nose points, then where the crown does. A network need not make
them unit or perpendicular; `matrices` does that.
"""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from facepose.detection.outputs import ROTATION_OUTPUTS
from facepose.nn import Array
from facepose.results import Pose

MIRROR_SIGNS = np.array(list(ROTATION_OUTPUTS.values()), np.float32)

# Errors well under this distance between matrices (about 2°) count as squared, larger as absolute.
_SOFTNESS = 0.05
# The matrix ignores the vectors' lengths. Left to drift, they would mean nothing to a linear layer.
_PULL = 0.5


def targets(poses: Iterable[Pose]) -> Array:
    """(count, 6): the outputs that mean these poses."""
    return np.array([pose.matrix.T[:0:-1].ravel() for pose in poses], np.float32).reshape(-1, 6)


def turned(vectors: Array, radians: Array) -> Array:
    """The (count, 6) targets or outputs, once each window has been turned clockwise."""
    x, y, z = vectors.reshape(-1, 2, 3).T
    cosine, sine = np.cos(radians), np.sin(radians)
    moved = np.array([cosine * x + sine * y, cosine * y - sine * x, z], vectors.dtype)
    return moved.T.reshape(-1, 6)


def matrices(vectors: Array) -> Array:
    """(count, 3, 3) rotations from (count, 6), by Gram–Schmidt. See `Pose.matrix`."""
    nose, _ = _unit(vectors[:, :3])
    crown, _ = _unit(_without(vectors[:, 3:], nose))
    return np.stack([np.cross(crown, nose), crown, nose], axis=2)


def pose(six: Sequence[float], clockwise: float = 0.0) -> Pose:
    """The pose that `matrices` gives, then turned. NumPy would be slower on a face or two."""
    nose_x, nose_y, z, crown_x, crown_y, crown_z = six
    cosine, sine = math.cos(math.radians(clockwise)), math.sin(math.radians(clockwise))
    x, y = cosine * nose_x + sine * nose_y, cosine * nose_y - sine * nose_x
    crown_x, crown_y = cosine * crown_x + sine * crown_y, cosine * crown_y - sine * crown_x
    length = math.hypot(x, y, z) or 1.0
    x, y, z = x / length, y / length, z / length
    along_nose = crown_x * x + crown_y * y + crown_z * z
    roll = math.atan2(crown_x * z - crown_z * x, crown_y - along_nose * y)
    return Pose(*map(math.degrees, (math.atan2(-x, z), math.atan2(y, math.hypot(x, z)), roll)))


def both_ways(network: Callable[[Array], Array], inputs: Array, signs: Iterable[int]) -> Array:
    """The network's outputs, averaged with what it says of the mirror images."""
    outputs, count = network(np.concatenate([inputs, inputs[:, :, ::-1]])), len(inputs)
    return np.asarray((outputs[:count] + outputs[count:] * np.fromiter(signs, np.float32)) / 2)


def rotation_error(
    outputs: Array, wanted: Array, weights: Array | None = None
) -> tuple[float, Array]:
    """E = the distance between the outputs' rotation matrix and the wanted one, and dE/doutputs.

    That distance is √2 times the angle between them, in radians, while the angle is small.
    A little squared error on the six themselves keeps them near unit vectors.
    `weights` says how much each example counts.
    """
    raw_crown = outputs[:, 3:]
    nose, nose_length = _unit(outputs[:, :3])
    crown, crown_length = _unit(_without(raw_crown, nose))
    true_nose, true_crown = wanted[:, :3], wanted[:, 3:]
    gaps = np.array([nose - true_nose, crown - true_crown, np.cross(crown, nose)])
    gaps[2] -= np.cross(true_crown, true_nose)
    distance = np.sqrt(np.einsum("aij,aij->i", gaps, gaps) + _SOFTNESS**2)
    share = (1 if weights is None else weights) / np.full_like(distance, len(outputs))

    # Back through the cross product, then through each step of Gram–Schmidt in turn.
    d_nose, d_crown, d_ear = gaps * (share / distance)[:, None]
    d_nose += np.cross(d_ear, crown)
    d_crown = _without(d_crown + np.cross(nose, d_ear), crown) / crown_length
    d_nose -= _dot(raw_crown, nose) * d_crown + _dot(d_crown, nose) * raw_crown
    delta = np.hstack([_without(d_nose, nose) / nose_length, _without(d_crown, nose)])
    stray = outputs - wanted
    delta += _PULL * share[:, None] * stray
    return float(share @ (distance - _SOFTNESS + _PULL / 2 * _dot(stray, stray)[:, 0])), delta


def _dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", a, b)[:, None])


def _unit(vectors: Array) -> tuple[Array, Array]:
    length = np.sqrt(_dot(vectors, vectors) + 1e-12)
    return vectors / length, length


def _without(vectors: Array, unit: Array) -> Array:
    """`vectors` less their part along `unit`."""
    return vectors - _dot(vectors, unit) * unit
