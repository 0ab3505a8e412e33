"""Steady angles with no lag: a complementary filter of optical flow and the network.

The network judges each frame afresh, so it never drifts. But it jitters by a degree, and a blink
or a grimace moves it by several. A head that really turns carries its whole face across the
picture, which Lucas–Kanade flow measures finely. So the angles follow the flow, and are drawn to
the network's only as far as the head is seen to move.
"""

import math
from statistics import median

import cv2
import numpy as np

from facepose.imaging.reading import Pixels
from facepose.imaging.window import cut_turned
from facepose.results import Box, Pose

_SIDE = 40  # pixels each way, in a copy of the face in which flow is measured
# Points on each side of the face, in face heights: most on its upper half, where bone is.
_HALF = [(-0.1, -0.3), (-0.26, -0.28), (-0.32, -0.04), (-0.08, -0.08), (-0.08, 0.1), (-0.27, 0.1)]
_POINTS = _SIDE * (0.5 + np.array(_HALF + [(-x, y) for x, y in _HALF], np.float32))
_NECK = 0.55  # face heights from the face to the axis that the head turns about
_ACROSS = 0.37  # face heights between the middles of the two sides

# All in degrees.
_NOISE = 0.45  # a movement of less than this may be the camera's noise
_MEMORY = 1.8  # of movement, over which the network's word comes to count
_PLAY = 2.0  # within which the angles are left alone while the head is still
_JUMP = 12.0  # a difference from the network, over two frames, that no expression explains
_KEY_REACH = 2.0  # of movement, after which the key frame is taken again

_CREEP = 6.0  # seconds in which a difference beyond the play fades
_KEY_SECONDS, _LONGEST_GAP = 0.25, 0.5


class SteadyPose:
    """Steadies one face. Poses are as the picture shows them. `speed` is in degrees a second."""

    def __init__(self) -> None:
        self._key: KeyFrame | None = None
        self._gap = 0.0
        self._angles, self._time, self.speed = [0.0, 0.0, 0.0], -math.inf, 0.0

    def update(self, pixels: Pixels, box: Box, pose: Pose, time: float) -> Pose:
        """Take a frame, the face's box and the network's pose in it, and its time in seconds."""
        seconds, self._time, before = time - self._time, time, self._angles
        judged = [pose.yaw, pose.pitch, pose.roll or 0.0]
        key = self._key if 0 < seconds <= _LONGEST_GAP else None
        turn = key.turn(pixels) if key else None
        if turn:
            # A grimace looks to flow like a small tilt, so a tilt hides no correction of a turn.
            moved = [math.hypot(*turn[:2])] * 2 + [math.hypot(*turn)]
            self._angles = [
                _filtered(angle + step, target, own, seconds)
                for angle, step, target, own in zip(before, turn, judged, moved, strict=True)
            ]
        gap, self._gap = self._gap, math.dist(self._angles, judged)
        if not turn or (gap + self._gap) / 2 > _JUMP:
            self._angles, self._gap, key = judged, 0.0, None
        self.speed = math.dist(before[:2], self._angles[:2]) / seconds if seconds > 0 else 0.0
        if not key or key.is_spent(time):
            self._key = KeyFrame(pixels, box, pose.lean, time)
        yaw, pitch, roll = self._angles
        return Pose(yaw, pitch, None if pose.roll is None else roll)


def _filtered(angle: float, target: float, moved: float, seconds: float) -> float:
    gap = target - angle
    beyond_play = gap - min(max(gap, -_PLAY), _PLAY)
    real = moved**5 / (moved**4 + _NOISE**4)
    # A correction hides in the movement, so it is never the larger of the two.
    pull = min(max(gap * min(real / _MEMORY, 1), -moved), moved)
    return angle + pull + beyond_play * seconds / _CREEP


class KeyFrame:
    """A copy of the face. The next few frames are compared with it, so noise cannot add up."""

    def __init__(self, pixels: Pixels, box: Box, lean: float, time: float) -> None:
        self._place, self._time, self._shape = (box.centre, box.height, lean), time, pixels.shape
        self._copy, self._turned = self._cut(pixels), (0.0, 0.0, 0.0)

    def is_spent(self, time: float) -> bool:
        return math.hypot(*self._turned) > _KEY_REACH or time - self._time > _KEY_SECONDS

    def turn(self, pixels: Pixels) -> list[float] | None:
        """The change in the three angles since the last frame, or None if flow cannot tell."""
        ends, found, _ = cv2.calcOpticalFlowPyrLK(
            self._copy, self._cut(pixels), _POINTS, None, winSize=(9, 9), maxLevel=1
        )
        if pixels.shape != self._shape or 2 * np.count_nonzero(found) < len(found):
            return None
        # A blink, a brow or the mouth moves only a few points, so the median ignores it.
        across, down = (ends - _POINTS).T.tolist()
        half = len(_HALF)
        tilt = median(right - left for left, right in zip(down[:half], down[half:], strict=True))
        shift = complex(median(across), median(down)) * -math.degrees(1 / _SIDE) / _NECK
        shift *= complex(math.cos(lean := math.radians(self._place[2])), math.sin(lean))
        before, self._turned = (
            self._turned,
            (shift.real, shift.imag, math.degrees(tilt / _SIDE / _ACROSS)),
        )
        return [now - then for now, then in zip(self._turned, before, strict=True)]

    def _cut(self, pixels: Pixels) -> Pixels:
        return cut_turned(pixels, *self._place, (_SIDE, _SIDE), halvings=1)
