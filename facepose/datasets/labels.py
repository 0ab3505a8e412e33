"""What labels mean: spellings of one class, names of directions, and the direction of a pose."""

import math
import unicodedata

from facepose.results import DIRECTIONS, Pose

TARGETS = ("direction", "expression", "eyes", "person", "angles")

_DIRECTION_NAMES = {
    **{direction: direction for direction in DIRECTIONS},
    **dict.fromkeys(("center", "centre", "front", "frontal", "forward"), "straight"),
}


def tidied(label: str) -> str:
    """`label` with single spaces, and its accents written in one way."""
    return " ".join(unicodedata.normalize("NFC", label).split())


def class_key(label: str) -> str:
    """What two spellings of one class have in common: `Left`, `LEFT` and `left ` give `left`."""
    return tidied(label.casefold())


def direction_of(label: str) -> str | None:
    """The direction that a class's name means, if any: `Left` is left, and `Centre` is straight."""
    return _DIRECTION_NAMES.get(class_key(label))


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
