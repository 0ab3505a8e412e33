"""How a person looks: the texture of the head, and the colours of face, hair and shoulders.

That tells the few people in one video apart. It is no face recognition, and is never stored.
"""

import math
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from facepose.imaging.contrast import normalise_contrast
from facepose.imaging.reading import Pixels
from facepose.imaging.window import grey, turned_copy
from facepose.nn import Array
from facepose.results import Detection, Pose

_FACE, _SIDE = 20, 48  # pixels high, in a copy of the head and shoulders
_HEAD = np.s_[8:28, 12:36]  # down to the mouth, which moves
_OVAL = np.clip(
    4 - 4 * np.hypot(*np.mgrid[-0.9:0.3:20j, -0.95:0.95:24j]), 0, 1
)  # leaves out the room
_SIDES = np.s_[:, :], np.s_[:, :10], np.s_[:, -10:]  # all of it, and what a hand or a cup may leave
_WHEN_HIDDEN = 2.0  # times the difference of one side, which stands for that of the whole
# Face, hair and shoulders, in face heights: the shift to the back in profile, down, wide, high.
_PARTS = (-0.1, 0.05, 0.45, 0.55), (0.3, -0.55, 0.55, 0.25), (0.3, 0.92, 1.4, 0.25)
_SAME_WINDOW = 0.04  # a change of the face's window that is too small to be another person

# How two views of one person differ. In one pose it depends on how much their face moves, which
# is learned as they are seen. The rest is for each degree between the poses.
_FIRST_SPREAD, _LEAST_SPREAD, _LEARNING = 0.04, 0.03, 0.3
_LOST_PER_DEGREE, _TEXTURE_PER_DEGREE = 0.015, 0.005
_SPREAD_PER_DEGREE = 0.015
# By part, the spread of the logarithm of brightness (beside the face's) and of colour.
_BRIGHTNESS_SPREADS, _COLOUR_SPREADS = np.array([0.1, 0.13, 0.1]), np.array([0.04, 0.15, 0.1])
_MOST_FOR_A_PART = 7.0  # A lamp or a passer-by may change any one of them.
_ANGLES_NOISE = 4.0  # degrees
_SECTOR = 10  # degrees of yaw and of pitch that share one remembered view


class Descriptors(NamedTuple):
    heading: tuple[float, float]  # yaw and pitch
    textures: list[Array]  # unit vectors
    brightness: Array
    colour: Array

    def degrees_to(self, other: "Descriptors") -> float:
        return max(math.dist(self.heading, other.heading) - _ANGLES_NOISE, 0)

    def texture_lost(self, other: "Descriptors", degrees: float) -> float:
        """How far the correlation lies under what a turn of so many degrees explains."""
        whole, *sides = (
            1 - float(np.vdot(*pair)) for pair in zip(self.textures, other.textures, strict=True)
        )
        return max(min(whole, _WHEN_HIDDEN * min(sides)) - _LOST_PER_DEGREE * degrees, 0)

    def difference(self, other: "Descriptors", own_spread: float, haste: float) -> float:
        """Twice the negative log-likelihood that both show one person, from 0 for a copy."""
        degrees = self.degrees_to(other) + haste
        spread = own_spread + _TEXTURE_PER_DEGREE * degrees
        texture = (self.texture_lost(other, degrees) / spread) ** 2 + 2 * math.log(
            spread / own_spread
        )
        parts = np.square((self.brightness - other.brightness) / _BRIGHTNESS_SPREADS)
        parts += np.square(np.abs(self.colour - other.colour).sum(axis=1) / _COLOUR_SPREADS)
        parts /= (1 + _SPREAD_PER_DEGREE * degrees) ** 2
        return float(texture + parts.clip(max=_MOST_FOR_A_PART).sum())


class Appearance:
    """A face in one frame. Its `descriptors` are worked out only if they are asked for."""

    def __init__(self, face: Detection, pixels: Pixels) -> None:
        self.face, self._pixels = face, pixels

    @cached_property
    def descriptors(self) -> Descriptors:
        box, pose = self.face.box, self.face.pose or Pose(0, 0)
        side = box.height * _SIDE / _FACE
        copy = turned_copy(self._pixels, box.centre, side, pose.lean, (_SIDE, _SIDE))
        edges = normalise_contrast(grey(copy)[_HEAD] * np.float32(1 / 255))
        sides = [(_OVAL * edges)[side].ravel() for side in _SIDES]
        textures = [side / (np.linalg.norm(side) + 1e-6) for side in sides]
        turn = math.sin(math.radians(pose.yaw))
        logs = np.log([_colour(copy, turn * back, *rest) + 12 for back, *rest in _PARTS])
        levels = logs.mean(axis=1)
        brightness = levels - levels[0] * np.array([0, 1, 1])
        return Descriptors(pose[:2], textures, brightness, logs - levels[:, None])


class Gallery:
    """One person's latest window, and a view of them for each way that they have been turned."""

    def __init__(self) -> None:
        self._views: dict[tuple[int, ...], Descriptors] = {}
        self._face: Detection | None = None
        self._spread, self._haste = _FIRST_SPREAD, 0.0

    def see(self, appearance: Appearance | None, remember: bool) -> None:
        if appearance is None:
            return
        before, self._face = self._face, appearance.face
        if before and before.pose and self._face.pose:
            self._haste = max(math.dist(before.pose[:2], self._face.pose[:2]) - _ANGLES_NOISE, 0)
        if remember or "descriptors" in vars(appearance):
            view = self._latest = appearance.descriptors
            if remember:
                lost = min(
                    (old.texture_lost(view, old.degrees_to(view)) for old in self._nearest(view)),
                    default=self._spread,
                )
                self._spread += _LEARNING * (max(lost, _LEAST_SPREAD) - self._spread)
                self._views[tuple(round(angle / _SECTOR) for angle in view.heading)] = view

    def difference(self, appearance: Appearance | None, in_view: bool) -> float:
        """From the latest view or one of the nearest in pose, whichever is most alike.

        A head that is `in_view` and turning fast may have turned further than its angles show.
        """
        if appearance is None or self._face is None:
            return 0.0
        window, relative = appearance.face.window, cv2.NORM_L1 | cv2.NORM_RELATIVE
        if cv2.norm(window, self._face.window, relative) < _SAME_WINDOW:
            return 0.0
        asked, haste = appearance.descriptors, self._haste * in_view
        return min(
            v.difference(asked, self._spread, haste) for v in (self._latest, *self._nearest(asked))
        )

    def _nearest(self, view: Descriptors) -> list[Descriptors]:
        return sorted(self._views.values(), key=lambda v: math.dist(v.heading, view.heading))[:2]


def _colour(copy: Pixels, x: float, y: float, width: float, height: float) -> Array:
    """The median of a part, by channel."""
    rows, columns = (
        slice(
            round(_SIDE / 2 + _FACE * (at - size / 2)), round(_SIDE / 2 + _FACE * (at + size / 2))
        )
        for at, size in ((y, height), (x, width))
    )
    part = copy[rows, columns]
    values = np.sort(part.reshape(len(part) * part.shape[1], -1), axis=0)
    return np.asarray(values[len(values) // 2], float)
