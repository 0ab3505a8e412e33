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

_HEAD = np.s_[2:-2, 5:-5]  # the part of a window that holds little background
_SIDES = np.s_[:, :8], np.s_[:, -8:], np.s_[:9], np.s_[-9:]  # of that part
_SECTOR = 15  # degrees of yaw and of pitch that share one remembered view
_NEW = 0.2  # a new view's weight. The last ones before a face is lost are often half covered.
# Two views of one person correlate by about this much, less so much for each degree between their
# poses. Two people in one pose seldom correlate by `_ALIKE`, and hardly ever by `_RECOGNISED`.
_USUAL, _LOST_PER_DEGREE = 0.9, 0.017
_ALIKE, _RECOGNISED = 0.7, 0.8


def edges(grey: Pixels) -> Array:
    """What stays of a small picture when its light changes."""
    return normalise_contrast(grey * np.float32(1 / 255))


class View(NamedTuple):
    heading: tuple[float, float]  # yaw and pitch
    edges: Array

    @classmethod
    def of(cls, sighting: Sighting, pixels: Pixels) -> "View":
        # The sighting's own window was placed before it was known where the face had moved to.
        box, pose = sighting.box, cast(Pose, sighting.pose)
        window = cut_turned(pixels, box.centre, FACE_WINDOW * box.height, rotations.lean(pose))
        return cls(pose[:2], edges(window)[_HEAD].copy())


class Likeness(NamedTuple):
    alike: bool
    recognised: bool
    shortfall: float  # how far the correlation lies under that of one person's views


class Look:
    """A running mean of one face's views, for each of the ways that it has been turned."""

    def __init__(self, first: View) -> None:
        self._views: dict[tuple[int, ...], View] = {}
        self.remember(first)

    def remember(self, view: View) -> None:
        sector = tuple(round(angle / _SECTOR) for angle in view.heading)
        old = self._views.get(sector, view)
        yaw, pitch = (a + _NEW * (b - a) for a, b in zip(old.heading, view.heading, strict=True))
        self._views[sector] = View((yaw, pitch), old.edges + _NEW * (view.edges - old.edges))
        self._latest = view

    def likeness(self, view: View) -> Likeness:
        """By the better of the two views whose poses are nearest."""
        nearest = sorted(self._views.values(), key=lambda v: math.dist(v.heading, view.heading))[:2]
        correlation = max(_correlation(other.edges, view.edges) for other in nearest)
        usual = _USUAL - _LOST_PER_DEGREE * math.dist(nearest[0].heading, view.heading)
        shortfall = max(usual - correlation, 0)
        return Likeness(correlation > _ALIKE, correlation > _RECOGNISED, shortfall)

    def shows_in_part(self, view: View) -> bool:
        """Whether one side is as it was, as when a hand has come to cover the rest."""
        latest = self._latest.edges
        return any(_correlation(latest[side], view.edges[side]) > _ALIKE for side in _SIDES)


def _correlation(a: Array, b: Array) -> float:
    return float(np.vdot(a, b) / (math.sqrt(np.vdot(a, a) * np.vdot(b, b)) + 1e-6))
