"""A face that has been found, on its way to an answer."""

import math
from typing import NamedTuple

from facepose.finding import rotations
from facepose.imaging.reading import Pixels
from facepose.results import Box, Pose


class Sighting(NamedTuple):
    """`window` is the 30×32 grey picture of the face at `box`.

    `pose` and `evidence` (that this is a face, as a logit) are the locator's opinion. A picture
    that is taken whole has neither.
    """

    box: Box
    window: Pixels
    pose: Pose | None = None
    evidence: float = 0.0


def movement(before: Sighting, after: Sighting) -> float:
    """About how far, in face heights, the rim of a face has shifted, zoomed and turned."""
    pixels = math.dist(after.box.centre, before.box.centre)
    pixels += abs(after.box.height - before.box.height) / 2
    turn = math.radians(rotations.lean(after.pose) - rotations.lean(before.pose))
    return math.hypot(pixels / before.box.height, turn / 2)
