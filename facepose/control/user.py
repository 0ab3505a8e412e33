"""Whether the face in view is the user's, where its rest is, and whether it is still."""

import math
from collections import deque
from collections.abc import Collection
from statistics import median
from typing import NamedTuple

from facepose.results import NO_FACE, UNSURE, Box, Pose, State

_LOST_AFTER = 0.75  # seconds without a face, whatever the tracker's hold
_STILL = 2.0  # degrees that a still head may wander
# Seconds that someone must stay in one place to be more than a passer-by. A head that trembles,
# or that faces far from the camera, is watched for longer before its pose is taken as the rest.
_STAY, _LONG_STAY, _FACING = 0.4, 2.0, 35.0
_IN_ONE_PLACE, _OUT_OF_THE_SEAT = 0.2, 1.0  # face heights
_BEHIND, _IN_FRONT = 0.6, 1.5  # the size of another face, as a share of the user's
_SIZE_MEMORY = 30.0  # seconds
_LOOKING_BACK = 2.0  # seconds to turn from the Recentre button to the middle of the screen


class _Glimpse(NamedTuple):
    time: float
    seen: Pose
    box: Box


class User:
    """After each `see`: `present` is true while a face that has been seen straight is followed.

    `rest` is the pose that counts as straight, as the camera sees it, and `pose` is measured from
    it. `neutral` holds the classes that count as straight; if empty, it takes the first one seen.
    """

    def __init__(self, neutral: Collection[str], rest: Pose | None = None) -> None:
        self.rest, self.neutral = rest, set(neutral)
        self.present = False
        self.pose: Pose | None = None
        self._rest_is_a_guess = rest is None
        self._recent: deque[_Glimpse] = deque()
        self._time = self._blind_until = -math.inf
        self._person: int | None = None
        self._seat: Box | None = None  # where this person was last seen straight
        self._size = 0.0  # the usual height of the user's face

    def recentre(self) -> None:
        """Take the rest again, from whoever sits still once there has been time to look back."""
        self._blind_until = self._time + _LOOKING_BACK
        self.rest, self._seat, self._size = None, None, 0.0
        self._recent.clear()

    def see(self, state: State) -> None:
        self._time = state.time
        gap = abs(state.time - self._recent[-1].time) if self._recent else math.inf
        lost = state.direction == NO_FACE or gap > _LOST_AFTER
        if state.face and state.person != self._person:
            self._person, self._seat, lost = state.person, None, True
        if lost:
            self._recent.clear()
        if state.face and state.direction != NO_FACE and state.time >= self._blind_until:
            self._recent.append(_Glimpse(state.time, state.seen or Pose(0, 0), state.face.box))
            while len(self._recent) > 1 and state.time - self._recent[1].time >= _LONG_STAY:
                self._recent.popleft()
            self._consider(state.face.box, state.direction, gap)
        self.present = bool(self._seat and not lost)
        seen = state.seen if self.present else None
        self.pose = seen.measured_from(self.rest) if seen and self.rest else None

    @property
    def in_the_seat(self) -> bool:
        """False once the face is far from where it was last straight, as when getting up."""
        if not (self._seat and self._recent):
            return False
        return _apart(self._recent[-1].box, self._seat) < _OUT_OF_THE_SEAT

    def still_for(self, seconds: float) -> bool:
        lately = self._lately(seconds)
        angles = zip(*((g.seen.yaw, g.seen.pitch, g.seen.roll or 0) for g in lately), strict=True)
        return bool(lately) and all(max(each) - min(each) <= _STILL for each in angles)

    def _consider(self, box: Box, direction: str, seconds: float) -> None:
        if self._seat:
            self._size += (box.height - self._size) * min(seconds, 1) / _SIZE_MEMORY
            self._seat = box if direction in self.neutral else self._seat
        elif box.height < _BEHIND * self._size or not self._stayed(_STAY):
            return
        elif self.rest is None or (self._rest_is_a_guess and box.height > _IN_FRONT * self._size):
            # The first rest may have been a portrait's, or of someone across the room.
            self._take_rest()
        elif direction != UNSURE and direction in (self.neutral or {direction}):
            self.neutral.add(direction)
            self._seat, self._size = box, self._size or box.height

    def _take_rest(self) -> None:
        now = self._recent[-1]
        plain = self.still_for(_STAY) and abs(now.seen.yaw) < _FACING
        if plain or self._stayed(_LONG_STAY):
            poses = [glimpse.seen for glimpse in self._lately(_STAY if plain else _LONG_STAY)]
            yaw, pitch, roll = (median(pose[i] or 0.0 for pose in poses) for i in range(3))
            self.rest, self._size = Pose(yaw, pitch, roll), now.box.height

    def _stayed(self, seconds: float) -> bool:
        lately = self._lately(seconds)
        return bool(lately) and all(_apart(g.box, lately[0].box) < _IN_ONE_PLACE for g in lately)

    def _lately(self, seconds: float) -> list[_Glimpse]:
        """The glimpses that span the last `seconds`, newest first; none if the face is newer."""
        lately = []
        for glimpse in reversed(self._recent):
            lately.append(glimpse)
            if lately[0].time - glimpse.time >= seconds - 1e-6:
                return lately
        return []


def _apart(box: Box, other: Box) -> float:
    """In face heights, across the picture or towards the camera."""
    across = math.dist(box.centre, other.centre)
    return max(across, 2 * abs(box.height - other.height)) / other.height
