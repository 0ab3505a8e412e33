"""Angles as labels."""

import math

from facepose.results import Pose


def plain_direction(pose: Pose) -> str:
    """The direction that anyone would call `pose`, or "" for a pose between two directions.

    If only one of yaw and pitch is labelled, the other (NaN) counts as level.
    """
    if math.isnan(pose.yaw) and math.isnan(pose.pitch):
        return ""
    yaw, pitch = (0 if math.isnan(angle) else angle for angle in (pose.yaw, pose.pitch))
    if abs(yaw) < 12 and abs(pitch) < 9:
        return "straight"
    if abs(yaw) > 35 and abs(pitch) < 20:
        return "right" if yaw > 0 else "left"
    if abs(pitch) > 25 and abs(yaw) < 15:
        return "up" if pitch > 0 else "down"
    return ""
