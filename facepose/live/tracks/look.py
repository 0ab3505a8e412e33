"""What a face has looked like. That is enough to tell neighbours apart, but is no recognition."""

import math
from typing import NamedTuple, cast

import numpy as np

from facepose.finding import rotations
from facepose.finding.sighting import Sighting
from facepose.imaging.contrast import normalise_contrast
from facepose.imaging.preparation import FACE_WINDOW
from facepose.imaging.reading import Pixels
from facepose.imaging.window import cut_turned
from facepose.nn import Array
from facepose.results import Pose

_SECTOR = 15  # degrees of yaw and of pitch that share one remembered view
# Two windows of one person correlate by about this much, less so much for each degree between
# their poses. Those of two people correlate by about 0.45 at best, and seldom by `_RECOGNISED`.
_USUAL, _LOST_PER_DEGREE, _RECOGNISED = 0.9, 0.017, 0.7


class Likeness(NamedTuple):
    recognised: bool
    shortfall: float  # how far the correlation lies under that of one person's windows


def pattern(grey: Pixels) -> Array:
    """A small picture's edges, whatever the light. The product of two is their correlation."""
    edges = normalise_contrast(grey * np.float32(1 / 255)).ravel()
    return edges / (math.sqrt(edges @ edges) + 1e-6)


class View(NamedTuple):
    heading: tuple[float, float]  # yaw and pitch
    pattern: Array

    @classmethod
    def of(cls, sighting: Sighting, pixels: Pixels) -> "View":
        # The sighting's own window was placed before it was known where the face had moved to.
        box, pose = sighting.box, cast(Pose, sighting.pose)
        window = cut_turned(pixels, box.centre, FACE_WINDOW * box.height, rotations.lean(pose))
        return cls(pose[:2], pattern(window))


class Look:
    """The latest view of one face in each of the ways that it has been turned."""

    def __init__(self, first: View) -> None:
        self._views: dict[tuple[int, ...], View] = {}
        self.remember(first)

    def remember(self, view: View) -> None:
        self._views[tuple(round(angle / _SECTOR) for angle in view.heading)] = view

    def likeness(self, view: View) -> Likeness:
        """By the better of the two views whose poses are nearest."""
        nearest = sorted(self._views.values(), key=lambda v: math.dist(v.heading, view.heading))[:2]
        correlation = max(float(other.pattern @ view.pattern) for other in nearest)
        usual = _USUAL - _LOST_PER_DEGREE * math.dist(nearest[0].heading, view.heading)
        return Likeness(correlation > _RECOGNISED, max(usual - correlation, 0))
