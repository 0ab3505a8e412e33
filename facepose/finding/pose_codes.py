"""The ways in which a network's first outputs can spell a pose."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from facepose.finding import rotations
from facepose.nn import Array
from facepose.results import Pose

DEGREES = 30.0  # in one unit of an output that is an angle


class PoseCode(NamedTuple):
    name: str
    outputs: tuple[str, ...]
    mirror_signs: tuple[float, ...]  # what mirroring the window does to each output
    poses: Callable[[Array], list[Pose]]  # from (count, outputs)


def _from_yaw_and_pitch(outputs: Array) -> list[Pose]:
    return [Pose.from_pitch_first(*angles) for angles in (DEGREES * outputs).tolist()]


ROTATION = PoseCode(
    "rotation", rotations.OUTPUTS, tuple(rotations.MIRROR_SIGNS.tolist()), rotations.poses
)
# Of the `webcam` in model format 1, which has no roll.
YAW_PITCH = PoseCode("yaw-pitch", ("yaw", "pitch"), (-1, 1), _from_yaw_and_pitch)
POSE_CODES = {code.name: code for code in (ROTATION, YAW_PITCH)}


def both_ways(network: Callable[[Array], Array], inputs: Array, signs: tuple[float, ...]) -> Array:
    """The network's outputs, averaged with what it says of the mirror images."""
    outputs = network(np.concatenate([inputs, inputs[:, :, ::-1]]))
    mean: Array = (
        outputs[: len(inputs)] + outputs[len(inputs) :] * np.array(signs, np.float32)
    ) / 2
    return mean
