"""A face that has been found, on its way to an answer."""

from typing import NamedTuple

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
