"""Whether the user is sitting there, ready to be obeyed."""

import math
from collections.abc import Collection

from facepose.motion.rest import RecentPoses
from facepose.results import NO_FACE, UNSURE, Box, Pose, State
from facepose.tracking.primary import is_much_larger

_LOST_AFTER = 0.75  # seconds without a face, whatever the tracker's hold
# Seconds that someone must stay in one place to be more than a passer-by. A head that trembles,
# or that faces far from the camera, is watched for longer before its pose is taken as the rest.
_STAY, _LONG_STAY, _FACING = 0.4, 2.0, 35.0
_IN_ONE_PLACE, _OUT_OF_THE_SEAT = 0.2, 1.0  # face heights
_LOOKING_BACK = 2.0  # seconds to turn from the Recentre button to the middle of the screen


class Presence:
    """After each `see`: `present` is true while a face that has been seen straight is followed.

    `rest` is the pose that counts as straight, as the camera sees it, and `pose` is measured from
    it. `neutral` holds the classes that count as straight; if empty, it takes the first one seen.
    """

    def __init__(self, neutral: Collection[str], rest: Pose | None = None) -> None:
        self.rest, self.neutral = rest, set(neutral)
        self.present = self.in_the_seat = False
        self.pose: Pose | None = None
        self.recent = RecentPoses(_LONG_STAY)
        self._time = self._seen = self._blind_until = -math.inf
        self._person: int | None = None
        self._seat: Box | None = None  # where this person was last seen straight
        self._stopped: tuple[Box, float] | None = None  # where they have stayed, and since when
        self._guessed_from: Box | None = None  # the face whose pose was taken for the rest

    def recentre(self) -> None:
        """Take the rest again, from whoever sits still once there has been time to look back."""
        self._blind_until = self._time + _LOOKING_BACK
        self.rest = self._seat = None

    def see(self, state: State) -> None:
        face, self._time = state.face, state.time
        lost = state.direction == NO_FACE or abs(state.time - self._seen) > _LOST_AFTER
        if face and state.person != self._person:
            self._person, self._seat, lost = state.person, None, True
            if self._guessed_from and is_much_larger(face.box.height, self._guessed_from.height):
                self.rest = None  # It was a portrait's, or of someone across the room.
        if lost or state.time < self._blind_until:
            self.recent.clear()
            self._stopped = None
        if face and state.direction != NO_FACE:
            self._seen = state.time
            self.recent.add(state.time, state.seen or Pose(0, 0))
            self._consider(face.box, state)
        self.present = bool(self._seat and not lost)
        seen = state.seen if self.present else None
        self.pose = seen.measured_from(self.rest) if seen and self.rest else None

    def _consider(self, box: Box, state: State) -> None:
        if not self._stopped or _apart(box, self._stopped[0]) >= _IN_ONE_PLACE:
            self._stopped = box, state.time
        stayed, direction = state.time - self._stopped[1] + 1e-6, state.direction
        if self._seat:
            self._seat = box if direction in self.neutral else self._seat
        elif stayed >= _STAY and self.rest is None:
            plain = self.recent.is_still(_STAY) and abs((state.seen or Pose(0, 0)).yaw) < _FACING
            if plain or stayed >= _LONG_STAY:
                self.rest = self.recent.rest(_STAY if plain else _LONG_STAY).pose
                self._guessed_from = box
        elif stayed >= _STAY and direction != UNSURE and direction in (self.neutral or {direction}):
            self.neutral.add(direction)
            self._seat = box
        # Someone who gets up leaves the place where they were last straight.
        self.in_the_seat = bool(self._seat and _apart(box, self._seat) < _OUT_OF_THE_SEAT)


def _apart(box: Box, other: Box) -> float:
    """In face heights, across the picture or towards the camera."""
    across = math.dist(box.centre, other.centre)
    return max(across, 2 * abs(box.height - other.height)) / other.height
