"""Steady angles with no lag: optical flow carries quick movement, and the network removes drift.

The network judges each frame afresh, so it never drifts, but it jitters by about a degree.
Lucas–Kanade flow measures the turn between two frames far more finely, but its errors add up.
A Kalman filter joins the two. Lengths are in face heights from the middle of the face's box.
"""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from facepose.imaging.samples import Pixels
from facepose.imaging.window import cut
from facepose.results import Box, Pose

Array = NDArray[np.floating]

# The filter's variances, in square degrees.
_NETWORK_NOISE = 2.0
_DRIFT = 0.01  # of the flow, in a second
_FLOW_ERROR = 0.1  # in a turn of a degree or so: no head has exactly the shape of `_FACE`

# The flow has slipped if the network disagrees by this many degrees, and the face fits this badly.
_SURPRISE, _BAD_FIT = 4.0, 0.2
_PLAY = 1.5  # degrees; a smaller correction waits for a movement to hide in
_PLAIN_TURN = 0.6  # degrees in a frame; a much smaller movement may be noise, and hides nothing
_LONGEST_GAP = 0.5  # seconds

_SIDE = 80  # pixels each way in the copy of the face in which flow is measured
_SCALE = np.array([64, -64])  # its pixels in one face height, rightwards and upwards
_NECK = 0.5  # how far behind the face a head turns
_PLAIN_SLIDE = 0.1  # sets how far a face must move before its shape can tell a slide from a turn
_KEY_SECONDS, _KEY_REACH = 0.3, 0.02  # how long, and how far, one key frame serves


def _plain_face() -> Array:
    """(n, 3) points on a dome with a nose, in the axes of `Pose`."""
    x, y = np.meshgrid(np.linspace(-0.3, 0.3, 23), np.linspace(-0.38, 0.3, 25))
    dome = 0.3 * (np.sqrt(1 - (x / 0.4) ** 2 - (y / 0.7) ** 2) - 0.8)
    nose = 0.1 * np.exp(-((x / 0.08) ** 2) - ((y + 0.06) / 0.12) ** 2)
    return np.dstack([x, y, dome + nose])[np.hypot(x / 0.32, y / 0.42) < 1]


_FACE = _plain_face()


class SteadyPose:
    """Steadies the angles of one face. Poses are as the picture shows them."""

    _key: "_KeyFrame"
    _best: Array  # the filter's estimate of yaw, pitch and roll
    _variance: float
    _shown: Array

    def __init__(self) -> None:
        self._time = -math.inf

    def update(self, pixels: Pixels, box: Box, pose: Pose, time: float) -> Pose:
        """Take a frame, the face's box and the network's pose in it, and its time in seconds."""
        seconds, self._time = time - self._time, time
        judged = np.array([pose.yaw, pose.pitch, pose.roll or 0.0])
        turn = self._key.turn(pixels) if 0 <= seconds <= _LONGEST_GAP else None
        if turn is None:
            self._best, self._variance, self._shown = judged, _NETWORK_NOISE, judged
        else:
            self._filter(turn, judged, seconds)
            self._show(turn)
        if turn is None or self._key.moved > _KEY_REACH or time - self._key.time > _KEY_SECONDS:
            self._key = _KeyFrame(pixels, box, Pose(*self._best), time)
        yaw, pitch, roll = self._shown.tolist()
        return Pose(yaw, pitch, None if pose.roll is None else roll)

    def _filter(self, turn: Array, judged: Array, seconds: float) -> None:
        expected = self._best + turn
        slip = max(math.dist(judged, expected) - _SURPRISE, 0) * (self._key.misfit / _BAD_FIT) ** 2
        degrees = math.hypot(*turn)
        variance = (
            self._variance + _DRIFT * seconds + _FLOW_ERROR * (degrees + degrees**2) + slip**2
        )
        gain = variance / (variance + _NETWORK_NOISE)
        self._best, self._variance = expected + gain * (judged - expected), (1 - gain) * variance

    def _show(self, turn: Array) -> None:
        """Corrections are smaller than the turn that they join, so that a still head is still."""
        unnoticed = np.abs(turn) ** 5 / (turn**4 + _PLAIN_TURN**4)
        shown = self._shown + turn
        shown += np.clip(self._best - shown, -unnoticed, unnoticed)
        self._shown = np.clip(shown, self._best - _PLAY, self._best + _PLAY)


class _KeyFrame:
    """A copy of the face, with which the next few frames are compared.

    A motion is eight numbers: a rotation vector about the neck, a slide across and upwards, a
    zoom, and changes of brightness and contrast. Fitting the last five keeps them out of the turn.
    """

    def __init__(self, pixels: Pixels, box: Box, pose: Pose, time: float) -> None:
        side = box.height * _SIDE / _SCALE[0]
        self._region = Box(*map(round, Box.around(*box.centre, side, side)))
        self._copy = cut(pixels, self._region, (_SIDE, _SIDE))
        self._rotation, self._latest = pose.matrix, pose
        self.time = time
        self.moved = 0.0
        self.misfit = 0.0  # what the motion leaves unexplained, as a share of the face's contrast

        # Where each point of the face is, and how each part of a motion moves it.
        x, y, z = self._rotation @ _FACE.T
        zero, one = np.zeros_like(x), np.ones_like(x)
        across = np.array([zero, z + _NECK, -y, one, zero, x]) * _SCALE[0]
        down = np.array([-z - _NECK, zero, x, zero, one, y]) * _SCALE[1]
        self._places = np.column_stack([x, y]) * _SCALE + _SIDE / 2
        self._moves = np.dstack([across, down]).reshape(6, -1)

        # Its grey, and how each part of a motion changes that.
        smooth = _blurred(self._copy)
        self._greys = _greys_at(smooth, self._places)
        slope_x = _greys_at(cv2.Sobel(smooth, -1, 1, 0, scale=1 / 8), self._places)
        slope_y = _greys_at(cv2.Sobel(smooth, -1, 0, 1, scale=1 / 8), self._places)
        lighting = [one, self._greys - self._greys.mean()]
        self._jacobian = np.vstack([across * slope_x + down * slope_y, *lighting])

    def turn(self, pixels: Pixels) -> Array | None:
        """The change in the three angles since the last frame, or None if flow cannot tell."""
        copy = cut(pixels, self._region, (_SIDE, _SIDE))
        middle = np.full((1, 2), _SIDE / 2, np.float32)
        end, found, _ = cv2.calcOpticalFlowPyrLK(
            self._copy, copy, middle, middle.copy(), winSize=(31, 31), maxLevel=1
        )
        if not found.all():
            return None
        shift = (end - middle)[0] / _SCALE
        self.moved = math.hypot(*shift)
        spin = self._fitted(_blurred(copy), np.array([0, 0, 0, *shift, 0, 0, 0]))[:3]
        before = self._latest
        self._latest = Pose.from_matrix(cv2.Rodrigues(spin)[0] @ self._rotation)
        return np.array(self._latest, np.float64) - np.array(before, np.float64)

    def _fitted(self, picture: Array, motion: Array) -> Array:
        """Lucas–Kanade for the whole face as one solid thing, by Gauss–Newton steps."""
        # Only the nose's parallax tells a turn from a slide. In a tiny movement noise drowns
        # that, so a penalty on sliding makes it a turn, and the network mends any mistake.
        sliding = (_PLAIN_SLIDE / (self.moved + 1e-4)) ** 4
        penalty = np.diag([1, 1, 1, sliding, sliding, 1, 1, 1])
        for _ in range(3):
            places = self._places + (motion[:6] @ self._moves).reshape(-1, 2)
            errors = _greys_at(picture, places) - self._greys + motion[6:] @ self._jacobian[6:]
            # A blink or a moving mouth fits badly, and so counts for little.
            weighted = self._jacobian / (1 + (errors / (3 * np.abs(errors).mean() + 1)) ** 2)
            curvature = weighted @ self._jacobian.T + penalty
            motion = motion - np.linalg.solve(curvature, weighted @ errors + penalty @ motion)
        self.misfit = float(np.abs(errors).mean() / (self._greys.std() + 1))
        return motion


def _blurred(copy: Pixels) -> Array:
    return np.asarray(cv2.GaussianBlur(copy.astype(np.float32), (5, 5), 0.9))


def _greys_at(picture: NDArray[np.generic], places: Array) -> Array:
    across, down = places.T[:, None].astype(np.float32, order="C")
    greys = cv2.remap(np.asarray(picture), across, down, cv2.INTER_LINEAR)
    return np.asarray(greys[0])
