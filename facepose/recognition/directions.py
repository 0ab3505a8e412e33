"""From yaw and pitch to the five directions."""

import math

import numpy as np

from facepose.nn import Array

DEGREES = 30.0  # in one unit of the pose network's angle outputs

# People who face a camera average a little below level, so the boundaries are not symmetric.
REST_PITCH = -4.0
TURN = 18.0
UP, DOWN = 11.0, -19.0
# Scores follow a logistic curve across a boundary, about as wide as the angles' error.
SHARPNESS = 7.0


def standings(
    yaw: float, pitch: float, turn: float = TURN, rest_pitch: float = REST_PITCH
) -> list[float]:
    """Logits for left, straight, right, up and down. `turn` scales every boundary."""
    # How far the nose rises: in profile a large pitch hardly lifts it.
    rise = math.degrees(math.asin(math.cos(math.radians(yaw)) * math.sin(math.radians(pitch))))
    rise -= rest_pitch
    gain = SHARPNESS * TURN / turn
    sideways = gain * yaw / TURN
    up, down = gain * rise / (UP - REST_PITCH), gain * rise / (DOWN - REST_PITCH)
    return [-sideways, SHARPNESS, sideways, up, down]


def linear_standings() -> tuple[Array, Array]:
    """`standings` as (yaw, rise) in degrees times a (2, 5) matrix, plus the standings at zero."""
    level = np.array(standings(0, 0))
    return np.array([standings(1, 0), standings(0, 1)]) - level, level
